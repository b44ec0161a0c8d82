"""Clicking a heal's values: a skill's page as it is now, and what a click on it gives."""

from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import APIRouter, HTTPException
from pydantic import BaseModel, Field

from ...explorer.snapshots import Assets, snapshot_of
from ...runtime import load_workflow
from ...runtime.fetch import monitor_proxy, proxy_in_use
from ...scheduler.healing.pointing import clicked_value, pages_now
from ..service import Served
from .catalogue import skill_named
from .healing import WhichRun
from .request_limits import HIGHEST, STRICT, Line, Word

router = APIRouter(prefix="/v1", tags=["healing"])


@dataclass(frozen=True, slots=True)
class PageNow:
    """The `fields` are read on it. Its snapshot is at `path`, which needs no token, and works once, within a minute."""

    id: str
    url: str
    fields: list[str]
    path: str


class ForField(WhichRun):
    field: Word | None = None
    """The page is one that this field is read on. By default, it is the one that is in trouble."""


class Click(BaseModel):
    model_config = STRICT

    field: Word
    element: Annotated[int, Field(ge=0, le=HIGHEST)]
    words: Line = ""


@dataclass(frozen=True, slots=True)
class Value:
    value: Any


@router.post("/workflows/{name}/pages", status_code=201)
def open_page(name: str, service: Served, asked: ForField | None = None) -> PageNow:
    """Run the skill, and keep one of its pages to click on."""
    skill, asked = skill_named(service, name), asked or ForField()
    run = asked.of(skill)
    with service.jobs, skill.opened() as folder, monitor_proxy(run.proxy):
        pages = pages_now(folder, run.params | run.addresses, run.allowed)
        shown = next((each for each in pages if asked.field in each.fields), pages[0])
        assets = Assets(service.settings.allow, proxy_in_use(load_workflow(folder).proxy))
        secret = service.drafts.offer(snapshot_of(shown.page, assets))
    return PageNow(
        service.pages.add(shown), service.mask(shown.page.url), list(shown.fields), f"snapshots/{secret}"
    )


@router.post("/pages/{id}/values")
def read_click(id: str, click: Click, service: Served) -> Value:
    """The value that a click gives a field, for a heal's `values`."""
    with service.pages.lock:
        if (shown := service.pages.get(id)) is None:
            raise HTTPException(404, "The server no longer has that page. Open it again.")
        return Value(clicked_value(shown, click.field, click.element, click.words))
