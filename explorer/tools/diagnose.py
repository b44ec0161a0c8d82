"""The `diagnose` tool, for a heal: nothing is broken, or some fields have left the site."""

from typing import Annotated, ClassVar

from pydantic import BeforeValidator, Field

from ...compiler import Drop
from ...compiler.emit import schema_without
from ...runtime import Usage
from .answers import wanted_schema
from .context import ToolContext
from .tool import Arguments, listed


class _Arguments(Arguments):
    why: str = Field(min_length=1, description="What the page shows.")
    gone: Annotated[list[str], BeforeValidator(listed)] = Field(
        [], description="Fields that the site no longer shows anywhere. With none: the script is not broken."
    )


class Diagnose:
    name: ClassVar[str] = "diagnose"
    description: ClassVar[str] = (
        "Say that the old script is right and the page has no data just now, or that a field is gone. "
        "Never put another value in a field's place."
    )
    arguments: ClassVar[type[Arguments]] = _Arguments

    def __init__(self, context: ToolContext) -> None:
        self._context = context

    def __call__(self, arguments: _Arguments) -> str:
        context, schema = self._context, wanted_schema(self._context.trace)
        if not context.shown and not context.failed_urls:
            raise Usage("You have not seen the page. Scrape it first.")
        for name in arguments.gone:
            if schema_without(schema, {name.rpartition(".")[2]}) == schema:
                raise Usage(f"The schema has no field {name!r:.80}.")
        context.diagnosis, context.review = context.masked(" ".join(arguments.why.split()))[:400], None
        if not arguments.gone:
            context.accepted, context.refusal = True, "The agent found nothing broken."
            return "Accepted."
        context.trace.append(Drop(fields=arguments.gone))
        return "Noted. Now answer with the other fields, if there are any."
