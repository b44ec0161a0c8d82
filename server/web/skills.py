"""The server's skills: listing, reading, replaying and removing them."""

import shutil
import tempfile
from collections import Counter
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal

from fastapi import APIRouter, HTTPException, Response
from pydantic import BaseModel

from ...compiler import Steps, load_evidence
from ...compiler.review import procedure_in
from ...compiler.selection import in_words
from ...compiler.verify import script_hash
from ...runtime import Missing, Outcome, Usage, load_workflow
from ...runtime.files import home, read_text
from ...runtime.outcome import MOST_REPORTED, NullValue, Status, WithheldRecord
from ...runtime.runner import SCRIPT
from ...runtime.runner.output import formatted
from ...scheduler import Store
from ...scheduler.healing.approvals import forget_heals
from ...scheduler.monitors import came_from_agent, skills_in_trouble, tag_skills, tags_by_skill
from ..replies import Json
from ..service import Served
from .catalogue import NamedSkill, catalogue, skill_named
from .field_locations import Place, field_locations
from .last_runs import forget_runs, note_run, staleness
from .request_limits import STRICT, Limit, Offset, Params, Search, Tag
from .troubles import trouble_of

router = APIRouter(prefix="/v1/workflows", tags=["skills"])

Author = Literal["examples", "agent"]
Condition = Literal["stale", "waiting"]


@dataclass(frozen=True, slots=True)
class SkillInBrief:
    """`modified` is None if its script is not on this machine. One that is `waiting` has a repair to approve."""

    name: str
    summary: str
    author: Author
    modified: datetime | None
    monitors: int
    trouble: Condition | None
    tags: list[str]


@dataclass(frozen=True, slots=True)
class SkillList:
    """`tags` counts the skills of each, in the whole list."""

    total: int
    skills: list[SkillInBrief]
    tags: dict[str, int]


@dataclass(frozen=True, slots=True)
class SkillInFull:
    """`parameters` has each one's default. One that `writes` replays a click or a POST that may change something.

    `procedure` has what a run does, as it was learned: a line of Markdown a step.
    """

    name: str
    summary: str
    author: Author
    prompt: str
    script: str
    schema: Any
    parameters: dict[str, str | None]
    via: Literal["http", "browser", "firecrawl"]
    writes: bool
    needs_secret: bool
    edited: bool
    fields: list[Place]
    procedure: list[str]


class Replay(BaseModel):
    model_config = STRICT

    params: Params = {}
    format: Literal["json", "csv"] = "json"
    """CSV has no place for problems, so a run that is not ok is then an error."""


@dataclass(frozen=True, slots=True)
class Replayed:
    """`data` is None unless the status is ok or partial.

    `nulls` and `withheld` have the first hundred of those that the counts count.
    """

    status: Status
    exit_code: int
    reason: str | None
    data: Any
    problems: list[str]
    drift: list[str]
    nulls: list[NullValue]
    null_count: int
    withheld: list[WithheldRecord]
    withheld_count: int
    requests: int
    seconds: float


def replayed(skill: NamedSkill, outcome: Outcome) -> Replayed:
    withheld = [replace(each, why=skill.masked(each.why)) for each in outcome.withheld[:MOST_REPORTED]]
    return Replayed(
        outcome.status, outcome.exit_code, outcome.reason, outcome.data,
        list(map(skill.masked, outcome.problems)), list(map(skill.masked, outcome.drift)),
        outcome.nulls[:MOST_REPORTED], len(outcome.nulls), withheld, len(outcome.withheld),
        outcome.requests, round(outcome.seconds, 3),
    )  # fmt: skip


@router.get("")
def list_workflows(
    service: Served, search: Search = "", tag: Tag = "", limit: Limit = 50, offset: Offset = 0
) -> SkillList:
    """Compiled skills, by name: those in the server's folder, and those of monitors that were made elsewhere."""
    known, troubles = catalogue(service), skills_in_trouble(service.store)
    by_path = tags_by_skill(service.store)
    tags = {name: by_path.get(skill.path, []) for name, (skill, _) in known.items()}
    names = sorted(
        name for name in known if search.casefold() in name.casefold() and tag in ("", *tags[name])
    )
    page = [_in_brief(*known[name], troubles, tags[name]) for name in names[offset : offset + limit]]
    return SkillList(len(names), page, Counter(sorted(each for own in tags.values() for each in own)))


def _in_brief(
    skill: NamedSkill, monitors: int, troubles: dict[str, Condition], tags: list[str]
) -> SkillInBrief:
    folder, summary, modified = Path(skill.path), "", None
    with suppress(Usage, OSError):  # Its own page says what is wrong.
        summary = _summary(folder, read_text(folder / SCRIPT))
        modified = datetime.fromtimestamp((folder / SCRIPT).stat().st_mtime, UTC)
    trouble = troubles.get(skill.path)
    if trouble == "stale" or (not trouble and staleness(folder)):
        trouble = "stale" if (found := trouble_of(skill)) and found.is_stale else None
    return SkillInBrief(skill.name, summary, _author(folder), modified, monitors, trouble, tags)


def _summary(folder: Path, script: str) -> str:
    """What the skill collects, and which of the records it keeps in which order."""
    first = script[3:].partition("\n")[0].partition('"""')[0].strip() if script.startswith('"""') else ""
    steps = _steps_of(folder, script)
    return f"{first} {steps[:1].upper()}{steps[1:]}." if steps else first


@lru_cache(1_024)
def _steps_of(folder: Path, script: str) -> str:
    """Empty for a script that has been edited, of which the trace says nothing."""
    with suppress(Usage, Missing, SyntaxError):
        evidence = load_evidence(folder)
        if (steps := evidence.trace.all(Steps)) and evidence.script_hash == script_hash(script):
            return in_words(steps[-1])
    return ""


def _author(folder: Path) -> Author:
    return "agent" if came_from_agent(folder) else "examples"


@router.get("/{name}", response_model=SkillInFull)
def read_workflow(name: str, service: Served) -> Response:
    with skill_named(service, name).opened() as folder:
        script, evidence = read_text(folder / SCRIPT), None
        workflow = load_workflow(folder, script)
        with suppress(Usage, Missing):  # A script that a person wrote has none.
            evidence = load_evidence(folder)
        defaults = {each: workflow.defaults.get(each) for each in workflow.parameters}
        # Pages that were had with a secret stay on the server.
        trace = evidence.trace if evidence and not workflow.secrets else None
        return Json(
            SkillInFull(
                name, _summary(folder, script), _author(folder), evidence.trace.task.prompt if evidence else "", script,
                workflow.schema, {each: None if usual is None else str(usual) for each, usual in defaults.items()},
                workflow.via, workflow.writes, bool(workflow.secrets),
                bool(evidence and evidence.script_hash != script_hash(script)),
                field_locations(script, workflow, trace), procedure_in(folder),
            )
        )  # fmt: skip


@router.post("/{name}/replay", response_model=Replayed, responses={200: {"content": {"text/csv": {}}}})
def replay_workflow(name: str, service: Served, replay: Replay | None = None) -> Response:
    """Run it once, with no model. A run that is partial or stale is an answer too: read its `status`."""
    skill, replay = skill_named(service, name), replay or Replay()
    with service.jobs, skill.opened() as folder:
        workflow = load_workflow(folder)
        with closing(workflow.fetcher(replay.params, allowed=service.settings.allow)) as fetcher:
            outcome = workflow.run(replay.params, fetcher=fetcher)
        if not replay.params:
            note_run(Path(skill.path), outcome)
        result = replayed(skill, outcome)
        if replay.format == "json":
            return Json(result)
        if result.status != "ok":
            raise HTTPException(409 if result.status == "stale" else 424, result.problems[0])
        return Response(formatted(result.data, "csv", workflow.schema), media_type="text/csv")


@router.delete("/{name}", status_code=204)
def remove_workflow(name: str, service: Served) -> None:
    """Its folder is moved to $WELLWORN_HOME/removed, and its heals are forgotten. One that has monitors stays."""
    if watching := (skill := skill_named(service, name)).monitors(1):
        raise HTTPException(
            409, f"The monitor {watching[0].name} runs this skill. Remove its monitors first."
        )
    try:
        shutil.move(skill.path, tempfile.mkdtemp(dir=home("removed")))
    except OSError as error:
        raise HTTPException(409, f"{name} cannot be moved: {error.strerror}.") from None
    service.shelf.forget(Path(skill.path))


def forget_skill(store: Store, folder: Path) -> None:
    """Drop what is known of the skill that was in this folder, so that the next one there inherits nothing."""
    forget_heals(store, folder)
    forget_runs(folder)
    tag_skills(store, [str(folder)], remove=tags_by_skill(store).get(str(folder), ()))
