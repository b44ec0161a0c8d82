"""wellworn heal"""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ..runtime import Usage, load_workflow
from ..runtime.files import parse_json, read_text
from ..runtime.runner import naming
from ..runtime.runner.terminal import pairs, say
from .skill_type import SKILL

if TYPE_CHECKING:
    from ..scheduler import Healing


@click.command("heal")
@click.argument("skill", type=SKILL)
@click.argument("values", nargs=-1, metavar="[FIELD=VALUE]...")
@click.option("--no-agent", is_flag=True, help="Only relearn; never call a model.")
@click.option("--model", metavar="PROVIDER:ID", help="Let the agent try with this model if relearning fails.")
@click.option("--url", help="The address that the page has moved to.")
@click.option("--param", multiple=True, metavar="K=V", help="Set a parameter.")
@click.option("--public", multiple=True, metavar="NAME", help="The value of NAME= is no secret: store it.")
@click.option(
    "--last-good",
    type=click.Path(dir_okay=False, path_type=Path),
    help="JSON or JSON Lines from the last good run. Default: the evidence.",
)
@click.option("--accept", is_flag=True, help="Use the repair that was proposed, or one that would be.")
@click.option("--reject", "rejected", is_flag=True, help="Drop the repair that was proposed.")
def command(
    *, skill: Path, values: tuple[str, ...], no_agent: bool, model: str | None, url: str | None,
    param: tuple[str, ...], public: tuple[str, ...], last_good: Path | None, accept: bool, rejected: bool,
) -> int:  # fmt: skip
    """Repair a skill that is stale, withholds records or has lost a field.

    It first relearns with no model. The agent is next, if the skill came from one or --model is given. If that does
    not settle it, give a record's values as the page has them now, or null for a field that is gone:

    \b
      wellworn heal workflows/shop name='Copper kettle' price=299

    Exits 0 if the skill works afterwards, 1 if its data is partial or cannot be had now, and 2 if it stays stale.
    """
    from ..scheduler import Store, reject
    from ..scheduler.healing.answers import records_from
    from ..scheduler.healing.versions import folder_of

    if rejected:
        if accept or values:
            raise Usage("--reject takes no --accept and no values. Give it alone.")
        load_workflow(skill)
        with Store() as store:
            reject(store, folder_of(skill))
        say(f"The repair is dropped, and {skill} stays as it is.")
        return 0
    if no_agent and model:
        raise Usage("--model is for the agent, and --no-agent turns that off. Give one of them.")
    params = pairs([*param, *([] if url is None else [f"url={url}"])], "--param")
    good = read_last_good(last_good) if last_good else None
    records = records_from(load_workflow(skill), values)
    healing = heal_and_tell(
        skill, params=params, values=records, last_good=good, agent=not no_agent, model=model, accept=accept,
        public=public,
    )  # fmt: skip
    return healing.exit_code


def read_last_good(path: Path) -> Any:
    text = read_text(path)
    if path.suffix.lower() == ".jsonl":
        return [parse_json(line, path) for line in text.split("\n") if line.strip()]
    return parse_json(text, path)


def heal_and_tell(skill: Path, **options: Any) -> "Healing":
    from ..scheduler import heal
    from ..scheduler.healing.versions import folder_of

    healing = heal(skill, tell=say, **options)
    _tell(healing, folder_of(skill), asked=options.get("asked", True))
    return healing


def _tell(healing: "Healing", skill: Path, asked: bool) -> None:
    from ..scheduler.healing.advice import advice
    from ..scheduler.healing.diffs import data_diff, script_diff

    if asked:
        for problem in healing.outcome.problems[:3]:
            say(f"{healing.outcome.status}: {naming(skill, problem)}")
    if healing.by:
        say(script_diff(healing.old_script, healing.new_script) or "Only the saved pages were out of date.")
        say(data_diff(healing.old_data, healing.outcome.data))
    for reason in healing.reasons:
        say(reason)
    if asked or healing.status != "not-stale":
        say(_ending(healing, skill))
        for sentence in advice(healing, skill):
            say(sentence)


def _ending(healing: "Healing", skill: Path) -> str:
    from ..scheduler.healing.advice import heal_command
    from ..scheduler.healing.proposals import PROPOSAL

    place, outcome = shlex.quote(str(skill)), healing.outcome
    if healing.status == "healed":
        undo = f"`wellworn rollback {place}` undoes that."
        return f"Healed {skill} by {healing.by}, and verified it on fresh pages. {undo}"
    if healing.status == "proposed":
        accept, answer = (heal_command(healing, skill, word) for word in ("--accept", "FIELD=VALUE"))
        return (
            f"So the repair is only proposed, in {skill / PROPOSAL}. To use it: {accept}\n"
            f"If a value is wrong or missing, give it instead: {answer}"
        )
    if healing.status == "declined" and healing.is_held_back:
        return f"{skill} is unchanged. To look at it now: {heal_command(healing, skill)}"
    if healing.status == "declined":
        afresh = " Check the page in a browser; `learn --force` or `explore --force` starts afresh."
        return f"{skill} is unchanged." + ("" if healing.unsettled or healing.exit_code == 1 else afresh)
    if outcome.status != "ok":
        return f"{skill} is unchanged: a heal cannot mend that."
    nulls = {null.field: null.words for null in outcome.nulls if null.field in healing.unsettled}
    sentences = [f"{skill} works, so there is nothing to heal."]
    for name, words in nulls.items():
        sentences.append(f"{name} is null: the page has {repr(words) if words else 'nothing'} in its place.")
    return " ".join(sentences)
