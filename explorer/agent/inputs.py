"""One run's inputs, and checking them before anything is fetched or spent."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal, TypedDict, cast, get_args

from pydantic import BaseModel

from ...compiler import Steps, Task, check_destination, check_parameter_name, read_schema
from ...compiler.emit import DIALECT, schema_from
from ...compiler.skill import MANUAL
from ...runtime import Missing, Usage
from ...runtime.fetch import checked_proxy, origin_of, parse_rate
from ...runtime.fetch.firecrawl import has_firecrawl
from ...runtime.fetch.paid_pages import PaidPages, current_paid_pages
from ...runtime.fetch.secrets import check_no_secret_in, declared
from ...runtime.files import read_text
from ..playbooks import PlaybookLibrary, read_playbook
from ..recording import check_url, public_names
from ..tools import FILE_BYTES, FOR_WORKERS, ROOT, File, Files, provider, urls_in
from .models import Model
from .settings import Settings, Subagent

Format = Literal["json", "markdown", "csv"]

_PROMPT = 100_000  # characters
_FILES = 50_000_000  # bytes
_TOOLS = (*FOR_WORKERS, "interact", "spawn_agents", "report")
# An address with a user name or a password, which may have any marks in it.
_SIGNED_IN = re.compile(r"(?i)https?://[^\s/:?#\[]*(?::(?!\d+[/?#,;)])\S*)?@[\w.\[\]:-]+")


class Inputs(TypedDict, total=False):
    """The keywords of a run. docs/agent.md describes each. The last five are for repairing a skill."""

    urls: Sequence[str]
    schema: Mapping[str, Any] | list[Any] | type[BaseModel] | Path | None
    columns: Sequence[str] | None
    format: Format | None
    files: Mapping[str, str | bytes] | Sequence[str | Path]
    skills: Sequence[str | Path]
    skill_instructions: Mapping[str, str]
    subagents: Sequence[Subagent]
    export_skill: bool | str | Path
    params: Mapping[str, str] | None
    model: str | Model | None
    subagent_model: str | Model | None
    max_steps: int | None
    max_tokens: int | None
    max_pages: int | None
    ignore_robots: bool
    rate: str | float | None
    proxy: str | None
    public: Sequence[str]
    drop: Sequence[str]
    steps: Steps | None  # done to the list, whatever the model asks for
    is_repair: bool  # The model may say that nothing is broken, or that a field is gone.
    briefing: str  # goes to the model, and not into the trace
    book: Callable[[int], None]  # is told the tokens so far, in place of this machine's count


@dataclass(frozen=True, slots=True)
class RunSpec:
    """Checked inputs. `settings` are the agent's, with this run's own over them."""

    settings: Settings
    task: Task
    format: Format
    columns: Sequence[str]
    files: Files
    library: PlaybookLibrary
    skills: Sequence[str]
    instructions: Mapping[str, str]
    export: bool | Path
    drop: Sequence[str]
    steps: Steps | None
    briefing: str
    book: Callable[[int], None] | None
    is_repair: bool
    paid: PaidPages = field(
        default_factory=current_paid_pages
    )  # of the heal that asks for this run, if one does


def check_inputs(settings: Settings, prompt: str, inputs: Inputs) -> RunSpec:
    """Raises `Usage`, or `Missing` for a key or a secret that is not set."""
    if unknown := inputs.keys() - Inputs.__annotations__.keys():
        raise Usage(f"There is no input {min(unknown)!r}. There are: {', '.join(Inputs.__annotations__)}.")
    for name in ("urls", "columns", "files", "skills", "drop"):
        if isinstance(inputs.get(name), str | Path):
            raise Usage(f"{name} takes a list, also of one item.")
    if settings.restricted:
        _check_restricted(settings, inputs)
    settings, columns = _overridden(settings, inputs), list(inputs.get("columns") or ())
    if (form := inputs.get("format") or ("csv" if columns else "json")) not in get_args(Format):
        raise Usage(f"The format is json, markdown or csv, not {form!r}.")
    export = inputs.get("export_skill", True)
    if isinstance(export := Path(export) if isinstance(export, str) else export, Path):
        check_destination(export)
    library, skills = _library(settings, inputs.get("skills", ()))
    instructions = inputs.get("skill_instructions") or {}
    for name in (*skills, *instructions, *(name for each in settings.subagents for name in each.skills)):
        library.named(name)
    _check_tools(settings)
    return RunSpec(
        settings, _task(settings, prompt, inputs, _schema(inputs.get("schema"), columns)), form, columns,
        _files(inputs.get("files", ())), library, skills, instructions, export, inputs.get("drop", ()),
        inputs.get("steps"), inputs.get("briefing", ""), inputs.get("book"), inputs.get("is_repair", False),
    )  # fmt: skip


def _check_restricted(settings: Settings, inputs: Inputs) -> None:
    models = [
        inputs.get("model"),
        inputs.get("subagent_model"),
        *(s.model for s in inputs.get("subagents", ())),
    ]
    refused = {
        "a model's address or key": any(isinstance(model, Model) for model in models),
        "a schema's path": isinstance(inputs.get("schema"), Path),
        "a file's path": bool(inputs.get("files")) and not isinstance(inputs.get("files"), Mapping),
        "a folder for the skill": not isinstance(inputs.get("export_skill", True), bool),
        "a playbook's path": any(isinstance(skill, Path) for skill in inputs.get("skills", ())),
        "ignore_robots": inputs.get("ignore_robots"),
        "a proxy": inputs.get("proxy"),
        f"more than {settings.all_steps} steps": (inputs.get("max_steps") or 0) > settings.all_steps,
        f"more than {settings.max_tokens:,} tokens": (inputs.get("max_tokens") or 0) > settings.max_tokens,
    }
    if what := next(filter(refused.get, refused), None):
        raise Usage(f"This agent does not take {what} from its callers.")


def _overridden(settings: Settings, inputs: Inputs) -> Settings:
    names = ("model", "subagent_model", "max_steps", "max_tokens")
    own = {name: value for name in names if (value := inputs.get(name)) is not None}
    subagents = {each.name: each for each in (*settings.subagents, *inputs.get("subagents", ()))}
    return replace(settings, subagents=list(subagents.values()), **own)


def _check_tools(settings: Settings) -> None:
    provider()
    if unknown := set(settings.tools or ()) - {*_TOOLS, "format_output", "review"}:
        raise Usage(f"There is no tool {min(unknown)!r}. There are: {', '.join(_TOOLS)}.")
    for subagent in settings.subagents:
        if not re.fullmatch(r"[\w-]{1,64}", subagent.name):
            raise Usage(
                f"{subagent.name!r:.80} cannot be a subagent's name. Use letters, digits and hyphens."
            )
        if unknown := set(subagent.tools or ()) - set(FOR_WORKERS):
            raise Usage(
                f"{subagent.name} cannot have {min(unknown)!r}. A worker's tools: {', '.join(FOR_WORKERS)}."
            )
        if subagent.max_steps is not None and subagent.max_steps < 1:
            raise Usage(f"{subagent.name} needs at least one step.")


def _task(settings: Settings, prompt: str, inputs: Inputs, schema: dict[str, Any] | None) -> Task:
    urls, params = [url.strip() for url in inputs.get("urls") or ()], dict(inputs.get("params") or {})
    if not prompt.strip():
        raise Usage("The task is empty. Say what to collect, such as 'the name and price of each kettle'.")
    if len(prompt) > _PROMPT:
        raise Usage(f"The task is longer than {_PROMPT:,} characters. Give the bulk of it as a file.")
    for url in urls:
        if origin_of(url) is None:
            raise Usage(f"{url!r} is no http or https address. Give it whole, such as https://shop.example/.")
    for url in [*urls, *_SIGNED_IN.findall(" ".join([prompt, *params.values()]))]:
        check_url(url)
    for name in params:
        check_parameter_name(name)
    if (pages := inputs.get("max_pages")) is not None and pages < 1:
        raise Usage("max_pages must be at least 1.")
    check_no_secret_in(secrets := declared(settings.secrets), " ".join([prompt, *urls, *params.values()]))
    if settings.fetcher == "firecrawl" and not has_firecrawl():
        raise Missing("Firecrawl needs a key. Set FIRECRAWL_API_KEY.")
    rate = inputs.get("rate")
    task = Task(
        author="agent", prompt=prompt.encode(errors="replace").decode(),
        urls=list(dict.fromkeys([*urls, *urls_in(prompt)])), params=params, json_schema=schema, max_pages=pages,
        ignore_robots=inputs.get("ignore_robots", False), secrets=secrets, fetcher=settings.fetcher,
        rate=None if rate is None else parse_rate(rate), proxy=checked_proxy(inputs.get("proxy")),
        public=[*public_names(settings.public), *public_names(inputs.get("public", ()))],
    )  # fmt: skip
    settings.credentials.check(task)
    return task


def _schema(given: Any, columns: list[str]) -> dict[str, Any] | None:
    if columns and given is not None:
        raise Usage("Give a schema or columns, not both.")
    if len(set(columns)) < len(columns) or not all(map(str.strip, columns)):
        raise Usage("Each column needs a name of its own.")
    if columns:
        fields: dict[str, Any] = {name: {} for name in columns}
        row = {"type": "object", "properties": fields, "required": columns, "additionalProperties": False}
        return {"$schema": DIALECT, "type": "array", "items": row}
    if isinstance(given, type) and issubclass(given, BaseModel):
        given = given.model_json_schema()
    if isinstance(given, Path):
        return read_schema(given)
    return None if given is None else schema_from(cast("Any", given), "The schema")


def _files(given: Mapping[str, str | bytes] | Sequence[str | Path]) -> Files:
    files = Files()
    named = given.items() if isinstance(given, Mapping) else ((Path(p).name, _read(Path(p))) for p in given)
    for name, content in named:
        content = content.encode(errors="replace") if isinstance(content, str) else content
        if not re.fullmatch(r"[^/\\\x00-\x1f]{1,200}", name) or name in (".", ".."):
            raise Usage(f"{name!r:.80} cannot be a file's name. Give one with no folder, such as shops.csv.")
        if ROOT + name in files:
            raise Usage(f"Two files are called {name}. Rename one.")
        files[ROOT + name] = File(content, "user")
        if len(content) > FILE_BYTES or sum(len(file.content) for file in files.values()) > _FILES:
            raise _too_large(name)
    return files


def _read(path: Path) -> str:
    if path.is_file() and path.stat().st_size > FILE_BYTES:
        raise _too_large(path.name)
    return read_text(path)


def _too_large(name: str) -> Usage:
    return Usage(
        f"{name} passes the limit of {FILE_BYTES // 10**6} MB a file, or {_FILES // 10**6} MB in all."
    )


def _library(settings: Settings, skills: Sequence[str | Path]) -> tuple[PlaybookLibrary, list[str]]:
    """A name that is no playbook's may be a folder, or a compiled skill in ./workflows."""
    library, names = PlaybookLibrary(settings.playbooks), list[str]()
    for skill in skills:
        folders = (
            ()
            if settings.restricted or skill in library.playbooks
            else (Path(skill), Path("workflows", skill))
        )
        if folder := next((folder for folder in folders if (folder / MANUAL).is_file()), None):
            playbook = read_playbook(folder)
            library.playbooks[skill := playbook.name] = playbook
        names.append(str(skill))
    return library, list(dict.fromkeys(names))
