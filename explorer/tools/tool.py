"""What a tool is, with no word of LangChain: a name, a description, typed arguments and a call that gives text."""

import json
from collections.abc import Mapping
from typing import Any, ClassVar, Protocol, cast

from pydantic import BaseModel, ValidationError, model_validator

from ...compiler import Called
from ...runtime import Failure, Usage
from .context import ToolContext
from .reviewing import accept

_UNSAID = ("title", "default", "$defs", "minLength", "minItems", "minimum")


class Arguments(BaseModel):
    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, given: Any) -> Any:
        """Models send null for an option that they do not want."""
        if not isinstance(given, dict):
            return given
        return {name: value for name, value in cast("dict[str, Any]", given).items() if value is not None}


class Described(Protocol):
    """What a model is told of a tool."""

    name: ClassVar[str]
    description: ClassVar[str]
    arguments: ClassVar[type[Arguments]]


class Tool(Described, Protocol):
    """A tool that can be called."""

    def __call__(self, arguments: Any) -> str:
        """What went wrong is a result that begins with "Error", or a `Failure`, which `call` makes into one."""
        ...


def listed(given: object) -> object:
    """For a list argument: models send its one item bare, or the whole list as a string of JSON."""
    if not isinstance(given, str):
        return [cast("object", given)] if isinstance(given, dict) else given
    if not given:
        return []
    try:
        return listed(json.loads(given)) if given.lstrip()[:1] in ("[", "{") else [given]
    except (ValueError, RecursionError):
        return [given]


def keyed(given: object) -> object:
    """For an object argument, which some models can send only as a string of JSON."""
    try:
        return json.loads(given or "{}") if isinstance(given, str) else given
    except (ValueError, RecursionError):
        return given


def parsed(tool: Described, given: Mapping[str, Any]) -> Any:
    """Raises `Usage`."""
    try:
        return tool.arguments.model_validate(dict(given))
    except ValidationError as error:
        faults = {".".join(map(str, fault["loc"][:1])): fault["msg"] for fault in error.errors()}
        said = "; ".join(f"{name}: {message}" for name, message in faults.items())
        raise Usage(f"wrong arguments for {tool.name} ({said}). Call it again.") from None


def call(context: ToolContext, tool: Tool, given: Mapping[str, Any], worker: str | None = None) -> str:
    """Run a tool, on the recorder's thread."""
    try:
        result = _result(context, tool, parsed(tool, given), worker)
    except Failure as failure:
        result = f"Error: {failure}"
    return recorded(context, tool.name, given, result, worker)


def _result(context: ToolContext, tool: Tool, arguments: Arguments, worker: str | None) -> str:
    """The tool's result, unless the call is one that led to the open review: then it accepts that."""
    before = context.review
    if before and not worker and before.turn == context.turn:
        return "Error: not run, as you made this call before you saw the review. Answer that first."
    if before and not worker and before.is_repeated_by(arguments):
        return accept(context, before)
    result = tool(arguments)
    if context.review and context.review is not before and not worker:
        context.review.calls.append(arguments)
    return result


def recorded(
    context: ToolContext, name: str, given: Mapping[str, Any], result: str, worker: str | None = None
) -> str:
    """Put a call in the trace, and give its result as a model may see it."""
    result = context.masked(result.encode(errors="replace").decode())
    error = result[:300] if is_error(result) else None
    context.trace.append(
        Called(tool=name, arguments=context.masked(json.dumps(given)), worker=worker, error=error)
    )
    return result


def is_error(result: str) -> bool:
    return result.startswith("Error")


def schema_of(tool: Described) -> dict[str, Any]:
    """The arguments' JSON Schema, without the words that tell a model nothing. It is sent on every step."""
    whole = tool.arguments.model_json_schema()

    def lean(schema: dict[str, Any]) -> dict[str, Any]:
        if "$ref" in schema:
            schema = whole["$defs"][schema["$ref"].rpartition("/")[2]]
        kept = {key: value for key, value in schema.items() if key not in _UNSAID}
        if "properties" in kept:
            kept["properties"] = {name: lean(inner) for name, inner in kept["properties"].items()}
        if "items" in kept:
            kept["items"] = lean(kept["items"])
        return kept

    return lean(whole)
