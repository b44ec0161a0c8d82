"""The server at a glance."""

from dataclasses import dataclass

from fastapi import APIRouter, Request

from ...explorer.token_usage import Asked
from ...scheduler import Totals, statuses, totals
from ...scheduler.monitors import tags_of_monitors
from ..service import Served

router = APIRouter(prefix="/v1", tags=["monitors"])

_NAMED = 5


@dataclass(frozen=True, slots=True)
class Overview:
    """The tokens in `totals` are those of monitors' own heals, and `asked` has all others on this machine.

    `stuck` names the first monitors whose alerts are stuck, and `tags` counts the monitors of each. `demo` is for
    `wellworn demo --serve`.
    """

    totals: Totals
    asked: Asked
    demo: dict[str, str] | None
    stuck: list[str]
    tags: dict[str, int]


@router.get("/overview")
def overview(service: Served, request: Request) -> Overview:
    stuck = [each.name for each in statuses(service.store, health="stuck", limit=_NAMED)]
    demo = getattr(request.app.state, "demo", None)
    return Overview(
        totals(service.store), service.token_usage.tokens(), demo, stuck, tags_of_monitors(service.store)
    )
