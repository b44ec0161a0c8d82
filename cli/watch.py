"""wellworn watch"""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ..runtime import Usage
from ..runtime.runner.terminal import pairs, say
from .skill_type import SKILL

if TYPE_CHECKING:
    from ..scheduler import Monitor


@click.command("watch")
@click.argument("skill", type=SKILL, required=False)
@click.option("--every", metavar="15m", help="Run at this interval, from 1s up.")
@click.option("--cron", metavar="EXPR", help="Run at these times, such as '0 9 * * mon-fri'.")
@click.option("--timezone", metavar="ZONE", help="For --cron. Default: this machine's.")
@click.option("--name", help="Default: the skill's.")
@click.option("--url", help="Start from this address instead.")
@click.option("--param", multiple=True, metavar="K=V", help="Set a parameter.")
@click.option("--public", multiple=True, metavar="NAME", help="A key in --url or --param that is no secret.")
@click.option("--notify", multiple=True, metavar="URL", help="Send alerts to this Apprise URL.")
@click.option(
    "--when", multiple=True, metavar="EXPR", help="Alert only when this becomes true: 'price < 900'."
)
@click.option("--key", multiple=True, metavar="FIELD", help="What tells records apart. Default: inferred.")
@click.option("--ignore", multiple=True, metavar="FIELD", help="A field whose changes do not count.")
@click.option("--keep", metavar="90d", help="Delete runs older than this. Default: keep all.")
@click.option("--timeout", metavar="10m", help="Cut a run off after this long.")
@click.option("--no-heal", is_flag=True, help="Only alert when the skill is stale.")
@click.option("--no-agent", is_flag=True, help="Heal only by relearning; never call a model.")
@click.option("--model", metavar="PROVIDER:ID", help="Let the agent try with this model if relearning fails.")
@click.option("--approve", is_flag=True, help="Have each heal wait for `wellworn approve`.")
@click.option("--replace", is_flag=True, help="Change the monitor of this name, and keep its history.")
@click.option("--test", is_flag=True, help="Send each receiver a test alert now. Exits 1 if one fails.")
@click.option(
    "--file", type=click.Path(dir_okay=False, path_type=Path), help="Declare monitors in this YAML file."
)
def command(skill: Path | None, file: Path | None, replace: bool, test: bool, **options: Any) -> int:
    """Run a skill on a schedule, and alert when its data changes. `wellworn daemon` does the running."""
    given = {name: value for name, value in options.items() if value not in (None, (), False)}
    if (skill is None) == (file is None) or (file and given):
        raise Usage("Give a skill with --every or --cron, or else only --file, with the settings in it.")
    from ..scheduler import Monitor, Store, watch
    from ..scheduler.monitor_notes import notes

    if file:
        from ..scheduler import watch_file

        done = watch_file(Store(), file, replace=replace)
        for verb, names in (
            ("Added", done.added),
            ("Changed", done.changed),
            ("No longer listed, so paused", done.paused),
        ):
            if names:
                say(f"{verb}: {', '.join(names) if len(names) <= 10 else f'{len(names):,} monitors'}.")
        if not (done.added or done.changed or done.paused):
            say(f"The monitors are as {file} says already.")
    else:
        url = [f"url={given.pop('url')}"] if "url" in given else []
        params = pairs([*given.pop("param", ()), *url], "--param")
        switches: dict[str, Any] = {name: not given.pop(f"no_{name}", False) for name in ("heal", "agent")}
        done = watch(Store(), Monitor(skill or Path(), params=params, **switches, **given), replace=replace)
        say(f"Watching {done.monitors[0].name} {done.monitors[0].times}.")
        if not done.monitors[0].key and (key := done.keys[done.monitors[0].name]):
            say(f"Its records are matched by {' and '.join(key)}. --key sets another field.")
    for note in notes(done.monitors):
        say(note)
    say("It runs while `wellworn daemon` does." if skill else "They run while `wellworn daemon` does.")
    return _test(done.monitors) if test else 0


def _test(monitors: "list[Monitor]") -> int:
    from ..scheduler.alerts import masked, send_test

    errors = {url: send_test(url) for url in dict.fromkeys(url for each in monitors for url in each.notify)}
    for url, error in errors.items():
        say(f"The test alert failed: {error}" if error else f"{masked(url)} accepted a test alert.")
    return int(any(errors.values()))
