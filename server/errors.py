"""Every failure as a status and `{"error": ...}`.

400  Usage, or a request of the wrong shape      409  Stale, NoProposal
404  NoSuchMonitor, -Run, -Skill, -Draft         422  Declined: the request is sound, and no skill comes of it
403  Partial: the address guard                  424  Partial: the site. Missing: the server's key or program
429  Busy                                        503  StoreError, TooLong

Any other exception is a bug, 500. Its text goes to the log alone.
"""

import logging
from collections.abc import Mapping
from typing import Any, cast

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from ..compiler.needs import Declined
from ..runtime import Missing, Partial, Stale
from ..runtime.outcome import Failure
from ..scheduler import NoProposal, NoSuchMonitor, NoSuchRun, StoreError
from ..scheduler.history import TooLong
from ..scheduler.monitors import NoSuchReceiver
from .drafts import NoSuchDraft
from .masking import Mask
from .replies import Json
from .skill_store import NoSuchSkill
from .slots import Busy

log = logging.getLogger("wellworn")

_STATUSES: dict[type[Failure], int] = {
    NoSuchMonitor: 404, NoSuchRun: 404, NoSuchSkill: 404, NoSuchDraft: 404, NoSuchReceiver: 404,
    NoProposal: 409, Stale: 409, Declined: 422, Partial: 424,
    Missing: 424, Busy: 429, StoreError: 503, TooLong: 503,
}  # fmt: skip
_BUG = "wellworn failed in a way that it should not. The server's log tells more."
_STORE = "The server's store cannot be used now. Try again later; the server's log tells more."


class Error(BaseModel):
    """What happened and what to do next. `reason` is one word for a program, such as usage, missing, guard or down."""

    error: str
    reason: str | None = None


def refusal(status: int, message: str, headers: Mapping[str, str] | None = None) -> Json:
    return Json({"error": message}, status, headers)


def explained(error: BaseException, mask: Mask) -> tuple[int, dict[str, str]]:
    """The status and the body for any exception, also for one in a stream that has begun."""
    if not isinstance(error, Failure):
        log.error("bug: %r", error, exc_info=error)
        return 500, {"error": _BUG, "reason": "bug"}
    status = next((_STATUSES[kind] for kind in type(error).__mro__ if kind in _STATUSES), 400)
    if isinstance(error, StoreError):  # It names the database's host and user.
        log.error("%s", error)
        return status, {"error": _STORE, "reason": "store"}
    return 403 if error.reason == "guard" else status, {"error": mask(str(error)), "reason": error.reason}


def answer_failures(app: FastAPI, mask: Mask) -> None:
    async def answer(request: Request, error: Exception) -> Json:
        match error:
            case RequestValidationError():
                problems = dict.fromkeys(map(_in_words, error.errors()[:5]))
                return Json({"error": " ".join(problems), "reason": "usage"}, 400)
            case HTTPException():
                return refusal(error.status_code, mask(_of_routing(request, error)), error.headers)
            case ClientDisconnect():
                return refusal(400, "The caller has left.")
            case _:
                status, body = explained(error, mask)
                return Json(body, status, {"Retry-After": "5"} if status in (429, 503) else None)

    for kind in (RequestValidationError, HTTPException, ClientDisconnect, Failure, Exception):
        app.add_exception_handler(kind, answer)


def _of_routing(request: Request, error: HTTPException) -> str:
    if error.detail in ("Not Found", "Method Not Allowed"):
        return f"There is no route {request.method} {request.url.path:.200}. /openapi.json lists the routes."
    return error.detail


def _in_words(problem: Any) -> str:
    """Never with the value, which may be a key that the caller should not have sent."""
    place = ".".join(map(str, cast("list[Any]", problem["loc"])[1:]))[:120] or "The body"
    if problem["type"] == "missing":
        return f"{place} is required."
    if problem["type"] in ("model_attributes_type", "model_type", "dict_type"):
        return f"{place} must be a JSON object."
    if problem["type"] == "extra_forbidden":
        return f"{place} is not taken here. /openapi.json lists what is."
    return f"{place}: {problem['msg'].removeprefix('Value error, ').rstrip('.')}."
