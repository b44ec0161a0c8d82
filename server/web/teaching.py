"""Teaching by clicking: drafts, their snapshots, and saving one as a skill."""

from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import APIRouter, HTTPException, Response
from pydantic import BaseModel, Field

from ...compiler.emit import skill_name, words_for
from ...explorer.recording import with_scheme
from ...explorer.snapshots import snapshot_of
from ...explorer.teaching import Draft, Sheet, sheet_of
from ...runtime import Outcome
from ...runtime.fetch import FreePick
from ..addresses import check_reachable
from ..errors import explained
from ..replies import Json
from ..service import Served, Service
from .catalogue import skill_named
from .last_runs import note_run
from .request_limits import STRICT, Line, Number, Word
from .teaching_steps import MaxPages, Step, take

router = APIRouter(prefix="/v1", tags=["teaching"])


class Address(BaseModel):
    model_config = STRICT

    url: Line
    """With no scheme, it is https, or http if only that answers."""


class Options(BaseModel):
    model_config = STRICT

    fetcher: FreePick = "auto"
    max_pages: MaxPages | None = None
    public: Annotated[list[Word], Field(max_length=100)] = []
    """Names in the address whose values look like keys, and may be stored."""


class NewDraft(Address, Options):
    pass


class Saving(BaseModel):
    model_config = STRICT

    name: Word
    replace: bool = False
    """Replace a skill of that name, unless a monitor runs it."""


@dataclass(frozen=True, slots=True)
class DraftInBrief:
    id: str
    url: str


@dataclass(frozen=True, slots=True)
class Verified:
    """The compiled script gives `count` records by this `procedure`."""

    count: int
    procedure: list[str]
    notes: list[str]


@dataclass(frozen=True, slots=True)
class DraftInFull(DraftInBrief):
    """While it is `doing` something, ask again. It can be saved, as `name` or another, once it is `verified`.

    `subject` is the place of what is collected among the `subjects`. `sheet` is None until the page is open.
    """

    revision: int
    doing: str | None
    problem: str | None
    notes: list[str]
    name: str
    opened_with: Options
    subjects: list[str]
    subject: int | None
    can_undo: bool
    verified: Verified | None
    sheet: Sheet | None


@dataclass(frozen=True, slots=True)
class Snapshot:
    """`path` shows page number `page`. It needs no token, and works once, within a minute."""

    page: int
    path: str


@dataclass(frozen=True, slots=True)
class Saved:
    name: str
    data: Any
    script: str


def _in_full(service: Service, key: str, draft: Draft) -> DraftInFull:
    problem = draft.problem and explained(draft.problem, service.mask)[1]["error"]
    url, skill, verified = draft.task.urls[0], draft.skill, None
    options = Options.model_validate(draft.task.model_dump(include=set(Options.model_fields)))
    if skill:
        count = draft.check.review.count if draft.check else 1
        steps = draft.check.review.procedure if draft.check else []
        verified = Verified(count, steps, list(map(service.mask, skill.notes)))
    return DraftInFull(
        key, url if draft.version else draft.address, draft.revision, draft.doing, problem,
        list(map(service.mask, draft.notes)), skill_name(words_for(url)), options,
        [subject.words for subject in draft.subjects], draft.version and draft.version.subject, bool(draft.earlier),
        verified, sheet_of(draft),
    )  # fmt: skip


@router.post("/addresses")
def complete_address(asked: Address, service: Served) -> Address:
    """The address with its scheme."""
    with service.jobs:
        return Address(url=with_scheme(asked.url.strip(), service.settings.allow))


@router.get("/drafts")
def list_drafts(service: Served) -> list[DraftInBrief]:
    """The one that was used last comes first."""
    return [DraftInBrief(key, draft.address) for key, draft in service.drafts.all().items()]


@router.post("/drafts", status_code=201)
def open_draft(asked: NewDraft, service: Served) -> DraftInBrief:
    """Begin to teach an address. The page is fetched in the background."""
    check_reachable([address := asked.url.strip()], service.settings.allow)
    draft = Draft(
        address, allowed=service.settings.allow, slot=service.jobs, fetcher=asked.fetcher,
        max_pages=asked.max_pages, public=asked.public,
    )  # fmt: skip
    return DraftInBrief(service.drafts.add(draft), address)


@router.get(
    "/drafts/{id}", response_model=DraftInFull, responses={204: {"description": "It is still at `revision`"}}
)
def read_draft(id: str, service: Served, revision: Number = None) -> Response:
    with (draft := service.drafts.get(id)).lock:
        return Response(status_code=204) if revision == draft.revision else Json(_in_full(service, id, draft))


@router.post("/drafts/{id}/steps", response_model=DraftInFull)
def take_step(id: str, step: Step, service: Served) -> Response:
    """A step that is refused changes nothing."""
    with (draft := service.drafts.get(id)).lock:
        take(step, draft)
        return Json(_in_full(service, id, draft))


@router.post("/drafts/{id}/snapshots", status_code=201)
def make_snapshot(id: str, service: Served) -> Snapshot:
    """The page that is shown, for a frame."""
    with (draft := service.drafts.get(id)).lock:
        number, page = draft.cursor.shown, draft.shown
    with service.jobs:
        return Snapshot(number, f"snapshots/{service.drafts.offer(snapshot_of(page, draft.assets))}")


@router.post("/drafts/{id}/skill", response_model=Saved)
def save_draft(id: str, asked: Saving, service: Served) -> Response:
    """A name that is taken is a 409 with the reason `taken`. The draft stays, and may be saved again."""
    with (draft := service.drafts.get(id)).lock:
        if (skill := draft.skill) is None:
            raise HTTPException(409, "The draft is not verified yet, so it cannot be saved.")
    if service.shelf.has(name := skill_name(asked.name)):
        if watching := skill_named(service, name).monitors(1):
            raise HTTPException(
                409, f"The monitor {watching[0].name} runs the skill {name}. Choose another name."
            )
        if not asked.replace:
            return Json({"error": f"There is a skill called {name} already.", "reason": "taken"}, 409)
    service.shelf.put(skill, name)
    note_run(service.shelf.path(name), Outcome(data=skill.data))  # Its evidence has only a few records.
    return Json(Saved(name, skill.data, skill.script))


@router.delete("/drafts/{id}", status_code=204)
def discard_draft(id: str, service: Served) -> None:
    """Its work is stopped. A skill that was saved from it stays."""
    service.drafts.get(id)
    service.drafts.remove(id)
