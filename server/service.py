"""What the routes of one server share. A route gets it by an argument `service: Served`."""

from dataclasses import dataclass, field
from typing import Annotated

from fastapi import Depends, Request

from ..explorer.agent import Agent, Job
from ..explorer.token_usage import TokenUsage
from ..scheduler import Store
from .drafts import Drafts
from .masking import Mask
from .open_pages import OpenPages
from .settings import Settings
from .skill_store import SkillStore
from .slots import ConcurrencyLimit


@dataclass(frozen=True, slots=True)
class Service:
    """The parts of one server. Work that may ask a model takes one of `agents`; other work that fetches, one of
    `jobs`.
    """

    settings: Settings
    store: Store
    agent: Agent
    shelf: SkillStore  # The starter projects that users have written out call it by this name.
    mask: Mask
    agents: ConcurrencyLimit
    jobs: ConcurrencyLimit
    token_usage: TokenUsage = field(default_factory=TokenUsage)
    drafts: Drafts = field(default_factory=Drafts)
    pages: OpenPages = field(default_factory=OpenPages)
    runs: set[Job] = field(default_factory=set[Job])  # those that are going on


async def _service(request: Request) -> Service:
    return request.app.state.service


Served = Annotated[Service, Depends(_service)]
