"""wellworn watch"""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

import click

from ..runtime import Usage
from ..runtime.fetch import FreePick
from ..runtime.runner.terminal import pairs, say
from .skill_type import SKILL_OR_URL

if TYPE_CHECKING:
    from ..scheduler import Monitor, Watching


@click.command("watch")
@click.argument("skill", type=SKILL_OR_URL, required=False, metavar="[URL|SKILL]")
@click.option("--every", metavar="15m", help="Run at this interval, from 1s up.")
@click.option("--cron", metavar="EXPR", help="Run at these times, such as '0 9 * * mon-fri'.")
@click.option("--timezone", metavar="ZONE", help="For --cron. Default: this machine's.")
@click.option("--name", help="Default: the skill's, or from the address.")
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
@click.option("--proxy", metavar="URL", help="Use this proxy in place of the skill's. '$NAME' is a variable.")
@click.option("--no-heal", is_flag=True, help="Only alert when the skill is stale.")
@click.option("--no-agent", is_flag=True, help="Heal only by relearning; never call a model.")
@click.option("--model", metavar="PROVIDER:ID", help="Let the agent try with this model if relearning fails.")
@click.option("--approve", is_flag=True, help="Have each heal wait for `wellworn approve`.")
@click.option(
    "--fetcher",
    type=click.Choice(get_args(FreePick)),
    help="For a URL. auto: a browser if it has little text.",
)
@click.option(
    "--ignore-robots", is_flag=True, help="For a URL: do not obey robots.txt. Recorded in the skill."
)
@click.option("--daemon", is_flag=True, help="Then stay, and run all monitors as `wellworn daemon` does.")
@click.option("--replace", is_flag=True, help="Change the monitor of this name, and keep its history.")
@click.option("--test", is_flag=True, help="Send each receiver a test alert now. Exits 1 if one fails.")
@click.option(
    "--file", type=click.Path(dir_okay=False, path_type=Path), help="Declare monitors in this YAML file."
)
def command(
    *, skill: str | None, file: Path | None, replace: bool, test: bool, daemon: bool, **options: Any
) -> int:
    """Watch a page's text or a skill's data on a schedule, and alert when it changes.

    \b
      wellworn watch https://shop.example/terms --every 1h --notify ntfys://ntfy.sh/my-topic
      wellworn watch https://shop.example/p/1 --every 1h --when '"In stock" appears'
      wellworn watch workflows/shop --every 1h --when 'price drops 10%'

    `wellworn daemon` does the running.
    """
    given = {name: value for name, value in options.items() if value not in (None, (), False)}
    if (skill is None) == (file is None) or (file and given):
        raise Usage(
            "Give a URL or a skill with --every or --cron, or else only --file, with the settings in it."
        )
    from ..scheduler.monitor_notes import notes

    done = _watch_file(file, replace) if file else _watch_one(skill or "", given, replace)
    for note in notes(done.monitors):
        say(note)
    if not daemon:
        say("It runs while `wellworn daemon` does." if skill else "They run while `wellworn daemon` does.")
    if test and _test(done.monitors):
        return 1
    if daemon:
        from .daemon import command as run_daemon

        return click.get_current_context().invoke(run_daemon, file=file)
    return 0


def _watch_file(file: Path, replace: bool) -> "Watching":
    from ..scheduler import Store, watch_file

    done = watch_file(Store(), file, replace=replace, tell=say)
    for note in done.notes:
        say(note)
    for verb, names in (
        ("Added", done.added),
        ("Changed", done.changed),
        ("No longer listed, so paused", done.paused),
    ):
        if names:
            say(f"{verb}: {', '.join(names) if len(names) <= 10 else f'{len(names):,} monitors'}.")
    if not (done.added or done.changed or done.paused):
        say(f"The monitors are as {file} says already.")
    return done


def _watch_one(subject: str, given: dict[str, Any], replace: bool) -> "Watching":
    from ..scheduler import Monitor, Store, watch, watch_page

    url = [f"url={given.pop('url')}"] if "url" in given else []
    given["params"] = pairs([*given.pop("param", ()), *url], "--param")
    given |= {name: not given.pop(f"no_{name}", False) for name in ("heal", "agent")}
    if "://" in subject:
        done = watch_page(Store(), subject, replace=replace, tell=say, **given)
    elif given.keys() & {"fetcher", "ignore_robots"}:
        raise Usage("--fetcher and --ignore-robots are for a URL. A skill fetches as it was learned.")
    elif (
        re.fullmatch(r"[\w-]+(\.[\w-]+)+(:\d+)?(/.*)?", subject)
        and not Path(subject.partition("/")[0]).exists()
    ):
        raise Usage(f"There is no skill at {subject}. If it is a page, begin it with https://.")
    else:
        done = watch(Store(), Monitor(Path(subject), **given), replace=replace)
    for note in done.notes:
        say(note)
    [monitor] = done.monitors
    say(f"Watching {monitor.name} {monitor.times}.")
    if not monitor.key and (key := done.keys[monitor.name]):
        say(f"Its records are matched by {' and '.join(key)}. --key sets another field.")
    return done


def _test(monitors: "list[Monitor]") -> int:
    from ..scheduler.alerts import masked, send_test

    errors = {url: send_test(url) for url in dict.fromkeys(url for each in monitors for url in each.notify)}
    for url, error in errors.items():
        say(f"The test alert failed: {error}" if error else f"{masked(url)} accepted a test alert.")
    return int(any(errors.values()))
