"""The repair of a skill that reads a page's text: its noise is learned again."""

from contextlib import closing
from pathlib import Path

from ...compiler import Declined, load_evidence
from ...compiler.page_text import reader_of
from ...compiler.verify import script_hash
from ...explorer import learn_text
from ...runtime import Outcome, PageText, Usage, load_workflow
from ...runtime.files import read_text
from ...runtime.runner import SCRIPT
from .result import Ask, Healing
from .script_edits import loses_comments


def relearn_noise(skill: Path, ask: Ask) -> Healing:
    """A script that a person has edited may lack some noise on purpose. So it gets a proposal, and only if they ask."""
    if ask.values:
        raise Usage("This skill reads a page's text, and has no fields to give values for. Leave them out.")
    script, evidence, workflow = read_text(skill / SCRIPT), load_evidence(skill), load_workflow(skill)
    with closing(workflow.fetcher(ask.params, allowed=ask.allowed)) as fetcher:
        found = workflow.run(ask.params, fetcher=fetcher)
    is_edited = script_hash(script) != evidence.script_hash
    if ask.kept or (not ask.asked and (found.status != "ok" or is_edited or ask.params)):
        return _unchanged(found, [])
    reader = reader_of(workflow)
    try:
        made = learn_text(
            str(workflow.arguments(ask.params)["url"]), fetcher=workflow.via, ignore_robots=workflow.ignore_robots,
            public=[*evidence.trace.task.public, *ask.public], allowed=ask.allowed, tell=ask.tell,
            proxy=workflow.proxy,
            known=reader.noise if isinstance(reader, PageText) else (), earlier=evidence.trace.page(0),
        )  # fmt: skip
    except Declined as declined:
        return _unchanged(found, [] if str(declined) in found.problems else [str(declined)])
    is_the_same = script_hash(made.script) == script_hash(script)
    if found.status == "ok" and (
        is_the_same or not (ask.asked or _has_more_noise(made.script, reader, skill))
    ):
        return _unchanged(found, [])
    reasons = [f"{SCRIPT} has been edited."] if is_edited or loses_comments(script, made.script) else []
    before = found.data if found.data and not ask.params else ask.last_good or evidence.output
    return Healing(
        "proposed", Outcome(data=made.data), reasons, "relearning", script, made.script,
        before, made.files(skill.resolve().name), found=found,
    )  # fmt: skip


def _has_more_noise(script: str, reader: object, skill: Path) -> bool:
    new = reader_of(load_workflow(skill, script))
    return (
        isinstance(new, PageText) and isinstance(reader, PageText) and not set(reader.noise) >= set(new.noise)
    )


def _unchanged(found: Outcome, reasons: list[str]) -> Healing:
    return Healing("declined" if found.status == "stale" else "not-stale", found, reasons, found=found)
