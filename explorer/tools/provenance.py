"""Where an answer's values are from. One that is on no page may have another source, which no skill can repeat."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any, NamedTuple

from ...compiler import Declined, check_grounded
from ...compiler.slice import is_on
from ...compiler.values import scalars_of, without_positions
from ...runtime.document import normalise
from .context import ToolContext

_QUOTED = re.compile(r'"((?:[^"\\\n]|\\.)*)"')
_NUMBER = re.compile(r"-?\d+(?:\.\d+)?(?:e[+-]?\d+)?")


def shell_step(command: str) -> str:
    return (
        f"The answer comes from the shell step `{' '.join(command.split()):.200}`, and shell steps do not compile. "
        "A filter, sort, top N or aggregate does, as an option of extract."
    )


class _Text:
    """A text in which values are looked for."""

    def __init__(self, text: str) -> None:
        self._text = text

    @cached_property
    def _words(self) -> str:
        return normalise(self._text.replace('\\"', '"').replace('""', '"'))

    @cached_property
    def _numbers(self) -> set[float]:
        spellings = (self._text, re.sub(r"(?<=\d),(?=\d{3}\b)", "", self._text), self._text.replace(",", "."))
        return {abs(float(number)) for text in spellings for number in _NUMBER.findall(text)}

    @cached_property
    def _cells(self) -> set[str]:
        """Its lines, cells and quoted strings, which spare a search of the whole for most values."""
        return {*_QUOTED.findall(self._text), *map(str.strip, re.split(r"[\n,;\t]", self._text))}

    def has(self, value: Any) -> bool:
        if not isinstance(value, str):
            return abs(value) in self._numbers
        return value in self._cells or normalise(value) in self._words


class _Source(NamedTuple):
    """A text that is no page, and why values from it do not compile."""

    obstacle: str
    text: _Text
    is_shell: bool = False


def obstacles(context: ToolContext, data: Any) -> list[str]:
    """Why no skill can give these values, if they are not all on pages. Raises `Declined` for one from nowhere."""
    try:
        check_grounded(context.trace, data)
    except Declined:
        pass
    else:
        return []
    trace, others = context.trace, list(_other_sources(context))
    pages = [number for number, fetch in enumerate(trace.fetches) if fetch.ok]
    typed = _Text("\n".join(command for command, _ in context.shell))  # `echo` makes nothing true.
    used: list[_Source] = []
    lost: dict[str, Any] = {}

    def source_of(value: Any, among: Iterable[_Source]) -> _Source | None:
        return next((s for s in among if s.text.has(value) and not (s.is_shell and typed.has(value))), None)

    for name, value in scalars_of(without_positions(data)):
        # A source that already stands in the way is asked first, as looking through every page is slow.
        if isinstance(value, bool) or name in lost or source_of(value, used):
            continue
        if (at := next((number for number in pages if is_on(trace.page(number), value)), None)) is not None:
            pages.insert(0, pages.pop(pages.index(at)))
        elif source := source_of(value, others):
            used.append(source)
        else:
            lost[name] = value
    if lost or not used:
        check_grounded(trace, lost)
    return [source.obstacle for source in used]


def _other_sources(context: ToolContext) -> Iterator[_Source]:
    for path, file in context.files.items():
        if file.made_by == "user":
            why = f"The answer has values from the file {path}, and a skill reads only pages."
            yield _Source(why, _Text(file.text))
    if context.snippets:
        why = "The answer has values from search results, which differ from run to run. Those of a page would compile."
        yield _Source(why, _Text("\n".join(context.snippets)))
    for command, output in reversed(context.shell):
        yield _Source(shell_step(command), _Text(output), is_shell=True)
