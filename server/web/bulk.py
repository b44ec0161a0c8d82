"""Acting on several monitors or skills at once. If one of the names is unknown, nothing is done."""

from typing import Annotated, Literal

from fastapi import APIRouter
from pydantic import BaseModel, Field

from ... import scheduler
from ...scheduler.monitors import tag_monitors, tag_skills
from ..service import Served
from .catalogue import skill_named
from .request_limits import STRICT, Lines, Word

router = APIRouter(prefix="/v1", tags=["lists"])

Names = Annotated[list[Word], Field(min_length=1, max_length=500)]

_ACTIONS = {
    "pause": scheduler.pause, "resume": scheduler.resume, "run": scheduler.run_soon, "remove": scheduler.remove,
}  # fmt: skip


class Action(BaseModel):
    model_config = STRICT

    names: Names
    do: Literal["pause", "resume", "run", "remove"]
    """`run` leaves that to the daemon, and does not wait."""


class Tagging(BaseModel):
    """Tags are kept in lower case."""

    model_config = STRICT

    names: Names
    add: Lines = []
    remove: Lines = []


@router.post("/bulk/monitors", status_code=204)
def act_on_monitors(action: Action, service: Served) -> None:
    _ACTIONS[action.do](service.store, *action.names)


@router.post("/tags/monitors", status_code=204)
def retag_monitors(tagging: Tagging, service: Served) -> None:
    tag_monitors(service.store, tagging.names, tagging.add, tagging.remove)


@router.post("/tags/workflows", status_code=204)
def retag_workflows(tagging: Tagging, service: Served) -> None:
    paths = [skill_named(service, name).path for name in tagging.names]
    tag_skills(service.store, paths, tagging.add, tagging.remove)
