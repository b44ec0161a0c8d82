"""From a trace's examples or its answer to the parts that are learned one by one."""

from ...runtime.fetch import origin_of
from ..needs import Declined
from ..plan import Shape
from ..trace import Answer, Example, Trace
from ..values import scalars_of, without_fields
from .answer import slice_answer
from .parts import Part
from .source_pages import from_first_page


def slice_trace(trace: Trace) -> tuple[Shape, list[Part]]:
    """The shape of the data, and its parts. Examples make one part for each site."""
    dropped = set(trace.dropped)
    if answers := trace.all(Answer):
        return slice_answer(trace, without_fields(answers[-1].data, dropped))
    sites: dict[object, Part] = {}
    for example in trace.all(Example):
        if not example.reply:
            _, host, port = origin_of(trace.fetches[example.fetch].url) or ("", "", 0)
            site = host.removeprefix("www."), None if port in (80, 443) else port
            expected = without_fields(example.expected, dropped)
            sites.setdefault(site, Part([])).examples.append((example.fetch, expected))
    parts = list(sites.values())
    if not any(scalars_of(part.rows) for part in parts):
        raise Declined("No example has a value left to learn from. Give at least one, as the page shows it.")
    if trace.task.author == "agent":
        # This is the evidence of a skill whose answer may have begun on a later page.
        parts = [from_first_page(trace, part) for part in parts]
    return "one" if len(parts) == 1 else "list", parts
