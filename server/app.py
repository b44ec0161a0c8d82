"""The ASGI app: the guards around the agent's routes, wellworn's own, and the web app's files."""

import asyncio
import mimetypes
from functools import partial
from pathlib import Path
from typing import Any

from fastapi import APIRouter, FastAPI, Request, Response, Security
from fastapi.middleware.cors import CORSMiddleware
from fastapi.responses import FileResponse
from fastapi.security import HTTPBearer
from fastapi.staticfiles import StaticFiles

from ..explorer import create_agent
from ..explorer.snapshots import POLICY
from ..scheduler import Store
from ..scheduler.history import atom
from . import web
from .agent import Health, own_version
from .agent import health as health_of
from .agent import router as agent_router
from .errors import Error, answer_failures
from .guards import Guards, has_token
from .masking import Mask
from .replies import Json
from .service import Served, Service
from .settings import Settings
from .skill_store import SkillStore
from .slots import ConcurrencyLimit

STATIC = Path(__file__).with_name("static")


def create_app(settings: Settings, store: Store, **agent: Any) -> FastAPI:
    """`agent` is passed to `create_agent`: its model, limits and playbooks. The app runs no monitors itself."""
    service = Service(
        settings, store, create_agent(dotenv=False, restricted=True, allow=settings.allow, **agent),
        SkillStore(settings.workflows, partial(web.skills.forget_skill, store)), Mask(settings),
        ConcurrencyLimit(settings.max_agents, "agents"), ConcurrencyLimit(settings.max_jobs, "jobs"),
    )  # fmt: skip
    app = FastAPI(
        title="wellworn", version=own_version(), docs_url=None, redoc_url=None, redirect_slashes=False,
        summary="Web data collection that is explored once and replayed for ever.",
        generate_unique_id_function=lambda route: route.name,
    )  # fmt: skip
    app.state.service = service
    answer_failures(app, service.mask)
    app.add_middleware(Guards, settings=settings)
    if settings.cors:
        origins = [origin.rstrip("/").lower() for origin in settings.cors]
        app.add_middleware(
            CORSMiddleware, allow_origins=origins, allow_methods=["*"], allow_headers=["Authorization"]
        )
    app.include_router(_front)
    for router in (agent_router, *web.ROUTERS):
        app.include_router(
            router, dependencies=[Security(HTTPBearer(auto_error=False))],
            responses={"default": {"model": Error, "description": "A refusal or a failure"}},
        )  # fmt: skip
    # web-agent's spec has this base.
    app.include_router(agent_router, prefix="/api", include_in_schema=False)
    mimetypes.add_type("text/javascript", ".js")  # Windows may say text/plain, which a browser will not run.
    app.mount("/static", StaticFiles(directory=settings.pages or STATIC))
    return app


_front = APIRouter()
_ATOM = "application/atom+xml"
_FEED: dict[int | str, dict[str, Any]] = {200: {"content": {_ATOM: {}}}, "default": {"model": Error}}
_SNAPSHOT: dict[int | str, dict[str, Any]] = _FEED | {200: {"content": {"text/html": {}}}}


@_front.get("/feeds/{secret}.atom", response_class=Response, responses=_FEED)
def read_feed(secret: str, service: Served) -> Response:
    """A monitor's changes. The secret in the address stands in for the token."""
    return Response(atom(service.store, secret), media_type=_ATOM)


@_front.get("/snapshots/{secret}", response_class=Response, responses=_SNAPSHOT)
def read_snapshot(secret: str, service: Served) -> Response:
    """A page to click on. The secret in the address stands in for the token, once."""
    headers = {"Content-Security-Policy": POLICY, "X-DNS-Prefetch-Control": "off"}
    return Response(service.drafts.take(secret), media_type="text/html", headers=headers)


@_front.get("/", response_model=Health, responses={200: {"content": {"text/html": {}}}})
async def health(request: Request, service: Served) -> Response:
    """The server's health, or the web app for a browser. It needs no token."""
    if "text/html" in request.headers.get("accept", ""):
        return FileResponse((service.settings.pages or STATIC) / "index.html")
    if has_token(request.headers, service.settings):
        return Json(await asyncio.to_thread(health_of, service))
    return Json({"status": "ok"})
