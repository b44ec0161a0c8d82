"""What a script says is noise in a page's text."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Literal, NamedTuple, cast, get_args

from ..document import Document, Element, fold, text_of
from .columns import cells_under
from .forms import Form, form_of
from .passages import Passage

Box = Literal["rotating", "occasional", "order"]
Kind = Form | Box

ROTATING = "[rotating]"
PLACEHOLDER = re.compile(rf"\[(?:{'|'.join(get_args(Form))}|rotating)\]")


class Span(NamedTuple):
    """A stretch of the passage with this number."""

    passage: int
    start: int
    end: int


@dataclass(frozen=True)
class Noise:
    """One thing that differs from visit to visit. The text has its kind in its place, as in "[clock]".

    A clock, counter, timing or token is known by its form, and by the words that it stands `after` and `before`. It
    is looked for in the blocks that match `selector`, or if it is not there, wherever those words are. With no words
    it must stand by itself. With `column`, it is each cell under that header which holds nothing else.

    "rotating" is the one element that matches `selector`, and follows the text `after`. "occasional" is one that
    need not be there, and leaves nothing in its place. "order" is one whose children are sorted.

    If several things fit, one of them may be new content. Then none is noise, unless there may be `many`.
    """

    kind: Kind
    selector: str | None = None
    _: KW_ONLY
    after: str = ""
    before: str = ""
    column: str = ""
    many: bool = False

    def __post_init__(self) -> None:
        if self.kind not in (kinds := (*get_args(Form), *get_args(Box))):
            raise ValueError(f"noise({self.kind!r}) is of no known kind. There are: {', '.join(kinds)}")
        if not (self.selector or (not self.is_a_box and (self.after or self.before or self.column))):
            raise ValueError(
                f"noise({self.kind!r}) needs a selector{'' if self.is_a_box else ', after=, before= or column='}"
            )

    @property
    def is_a_box(self) -> bool:
        return self.kind in get_args(Box)

    def boxes(self, page: Document) -> list[Element]:
        """The elements that fit a box."""
        found: list[Element] = page.root.select(self.selector)
        return [box for box in found if not self.after or fold(text_before(box)).endswith(fold(self.after))]

    def cells(self, page: Document) -> list[Element]:
        """The cells of its column."""
        form = form_of(cast("Form", self.kind), page.language)
        return [
            cell for cell in cells_under(page, self.column, self.selector) if form.fullmatch(text_of(cell))
        ]

    def spans(self, page: Document, passages: Sequence[Passage]) -> list[Span]:
        """Where a clock, counter, timing or token stands."""
        in_place = list(self._spans(page, passages, self.selector))
        if in_place or not (self.selector and re.search(r"[^\W\d]{3}", self.after + self.before)):
            return in_place
        return list(self._spans(page, passages, None))

    def _spans(self, page: Document, passages: Sequence[Passage], selector: str | None) -> Iterator[Span]:
        form = form_of(cast("Form", self.kind), page.language)
        blocks = set(page.root.select(selector)) if selector else None
        for number, (text, block, _) in enumerate(passages):
            if (blocks is None or block in blocks) and self.after[:2] in text and self.before[:2] in text:
                yield from (Span(number, *found.span()) for found in form.finditer(text) if self._fits(found))

    def _fits(self, found: re.Match[str]) -> bool:
        text, (start, end) = found.string, found.span()
        if not (self.after or self.before):
            return not any(map(str.isalpha, text[:start] + text[end:]))
        lead, rest = (
            text[max(0, start - 2 * len(self.after) - 2) : start],
            text[end : end + 2 * len(self.before) + 2],
        )
        return _stems(lead).endswith(_stems(self.after)) and _stems(rest).startswith(_stems(self.before))


def _stems(words: str) -> str:
    """The same for "1 user online" as for "2 users online"."""
    return re.sub(r"(?<=\w\w)s\b", "", words.strip())


def text_before(element: Element) -> str:
    """The text of the nearest node before an element that has any."""
    for holder in (element, *element.ancestors):
        for node in holder.previous_siblings:
            if text := text_of(node) if isinstance(node, Element) else node.text.strip():
                return text
    return ""
