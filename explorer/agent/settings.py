"""An agent's settings, which hold for all of its runs."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import get_args

from ...runtime import Usage
from ...runtime.fetch import Picked, origin_of
from ..recording import Credentials
from ..tools import PAGE_TOKENS
from .models import Model

MAIN_STEPS = 50
MAX_TOKENS = 500_000
MAX_CREDITS = 100
MAX_SECONDS = 1_800


@dataclass(frozen=True, slots=True)
class Subagent:
    """A kind of worker that the main agent can pick by `name`. What is None is as for any worker."""

    name: str
    description: str
    instructions: str = ""
    model: str | Model | None = None
    tools: Sequence[str] | None = None
    skills: Sequence[str] = ()
    max_steps: int | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Settings:
    """An agent's models, tools, limits and access.

    The limits are for a whole run, with its workers. With no `max_steps`, they may add theirs to the main 50.

    When `restricted`, each run's inputs are a stranger's: only the origins in `allow` may be private, no input may
    be a path or a `Model`, and no limit can be raised.
    """

    model: str | Model | None = None
    subagent_model: str | Model | None = None
    subagents: Sequence[Subagent] = ()
    playbooks: Sequence[str | Path] = ()
    tools: Sequence[str] | None = None
    max_steps: int | None = None
    max_tokens: int = MAX_TOKENS
    max_credits: int = MAX_CREDITS
    max_seconds: float = MAX_SECONDS
    max_workers: int = 6
    worker_steps: int = 10
    page_tokens: int = PAGE_TOKENS
    fetcher: Picked = "auto"
    secrets: Mapping[str, str] = field(default_factory=dict[str, str])
    public: Sequence[str] = ()
    headers: Mapping[str, str] = field(default_factory=dict[str, str])
    login: str | None = None
    user: str | None = None
    confirm: Callable[[str], bool] | None = None
    lookups: bool | Callable[[str], bool] = False
    restricted: bool = False
    allow: Sequence[str] = ()

    def __post_init__(self) -> None:
        least = {
            "max_steps": 1, "max_tokens": 1, "max_credits": 0, "max_seconds": 0.001, "max_workers": 0,
            "worker_steps": 1, "page_tokens": 500,
        }  # fmt: skip
        for name, bound in least.items():
            if (value := getattr(self, name)) is not None and not value >= bound:
                raise Usage(f"{name} is {value}, and must be at least {bound}.")
        if self.fetcher not in get_args(Picked):
            raise Usage(f"The fetcher is auto, http, browser or firecrawl, not {self.fetcher!r}.")
        for origin in self.allow:
            if origin_of(origin) is None:
                raise Usage(f"{origin!r} is no origin. Give one such as http://localhost:3000.")

    @property
    def credentials(self) -> Credentials:
        return Credentials(self.headers, self.login, self.user)

    @property
    def all_steps(self) -> int:
        return self.max_steps or MAIN_STEPS + self.max_workers * self.worker_steps
