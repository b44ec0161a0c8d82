"""A page of the trace as a model is shown it: one part, what was cut, and how its list goes on."""

from ...compiler.induction.records import claimed_total
from ...compiler.values import scalars_of
from ...runtime import Page, Usage
from ...runtime.checks import error_from_title
from ...runtime.clipping import clipped
from ...runtime.document import is_consent_wall, json_ld_in, types_of
from ...runtime.paging import next_url, sign_of_more
from .context import ToolContext
from .excerpts import parts_about, parts_of, stems_of
from .markdown import text_for
from .untrusted_text import as_untrusted, quoted_url

_DECLARED_LINES = 15
_DECLARED_WIDTH = 600


def shown(context: ToolContext, number: int, query: str = "", part: int = 1) -> str:
    """Raises `Failure` for a file that is no text, or a part that is not there."""
    page = context.trace.page(number)
    text, notes = text_for(page), list[str]()
    context.shown[number] = None
    parts, about = parts_of(text, context.page_tokens), ""
    if query and len(parts) > 1:
        if found := parts_about(text, query, context.page_tokens):
            parts, about = found, " of the passages that match the query"
            notes.append("The rest of the page was cut. To read it in order, leave the query out.")
        else:
            notes.append("No passage has the query's words, so the page is shown in order.")
    if part > len(parts):
        raise Usage(f"There is no part {part}: the last is {len(parts)}.")
    if len(parts) > 1:
        notes.insert(0, f"This is part {part} of {len(parts)}{about}; the others were cut.")
        if part < len(parts):
            notes[0] += f" To read on, scrape it again with part={part + 1}, or with a query."
    if declared := _declared(page, query):
        notes += ["Its JSON-LD, which visitors do not see, has:", as_untrusted("\n".join(declared))]
    return "\n".join([quoted_url(page.url), as_untrusted(parts[part - 1]), *notes, *_remarks(page, text)])


def _declared(page: Page, query: str) -> list[str]:
    """The page's declared values whose names have a word of the query."""
    if not (stems := stems_of(query)) or page.kind != "html":
        return []
    lines = [
        clipped(f"{'/'.join(types_of(thing))}.{name}: {value}", _DECLARED_WIDTH)
        for thing in json_ld_in(page, page.root).tops
        for name, value in scalars_of(thing)
        if "@" not in name and any(stem in name.casefold() for stem in stems)
    ]
    lines = list(dict.fromkeys(lines))
    more = len(lines) - _DECLARED_LINES
    return lines if more <= 0 else [*lines[:_DECLARED_LINES], f"... and {more:,} more: name fewer keys."]


def _remarks(page: Page, text: str) -> list[str]:
    if notice := error_from_title(page):
        return [f"This is not the content, but a notice ({notice.kind}). Take no data from it."]
    if is_consent_wall(page):
        return [
            "This is a consent wall that could not be refused. To accept it, by interact, needs the user's yes."
        ]
    if not text.strip():
        return ["The page has no text. It may need a browser."]
    remarks = (
        [f"The page claims {total:,} records in all."] if (total := claimed_total(page) or 0) > 1 else []
    )
    if url := next_url(page):
        remarks.append(f"Next page: {quoted_url(url)}\nFor a list, extract reads that and all later pages.")
    elif sign_of_more(page):
        remarks.append("If this is a list, it may go on past this page.")
    return remarks
