"""`PageText`, as scripts use it."""

from collections.abc import Sequence

from ..checks import failure_of
from ..document import Document, Element
from ..extract import Row
from ..paging import Page
from .noise import ROTATING, Noise, Span
from .passages import Passage, as_html, passages_in, with_script_data
from .recognition import BASELINE_NAME, trouble_with


class PageText:
    """All of a page's text but its `noise`, with a line for each passage.

    `text` is what a visitor sees, and `hidden` what is folded away or struck out. With `scripts`, the data in
    the page's scripts counts as text too.
    """

    def __init__(self, *noise: Noise, scripts: bool = False) -> None:
        self.noise, self.scripts = noise, scripts

    def on(self, page: Page) -> Row:
        """Raises a `Failure` for an error page or a login that stands in the page's place."""
        whole = with_script_data(page) if self.scripts else page
        passages, lost = self.read(whole)
        if finding := trouble_with(whole, passages, page.baselines.get(BASELINE_NAME)):
            raise failure_of(finding)
        for noise in lost:
            where = noise.after or noise.before or noise.column or noise.selector
            page.drift[f"The {noise.kind} noise at {where!r} is not on the page as it was learned."] = None
        return {
            "text": "".join(f"{each.text}\n" for each in passages if not each.is_hidden),
            "hidden": "".join(f"{each.text}\n" for each in passages if each.is_hidden),
        }

    def read(self, page: Document) -> tuple[list[Passage], list[Noise]]:
        """The passages, and the noise that was not found."""
        page, lost = as_html(page), list[Noise]()
        instead, unordered = dict[Element, str](), set[Element]()
        for noise in (noise for noise in self.noise if noise.is_a_box):
            if len(boxes := noise.boxes(page)) != 1 and not (boxes and noise.many):
                lost += [noise] if boxes or noise.kind != "occasional" else []
            elif noise.kind == "order":
                unordered.update(boxes)
            else:
                instead |= dict.fromkeys(boxes, ROTATING if noise.kind == "rotating" else "")
        for noise in (noise for noise in self.noise if noise.column and not noise.is_a_box):
            instead |= (cells := dict.fromkeys(noise.cells(page), f"[{noise.kind}]"))
            lost += [] if cells else [noise]
        passages = passages_in(page, instead=instead, unordered=unordered)
        in_words = [noise for noise in self.noise if not (noise.is_a_box or noise.column)]
        lost += _mask(page, passages, in_words)
        return passages, lost


def _mask(page: Document, passages: list[Passage], in_words: Sequence[Noise]) -> list[Noise]:
    """Puts placeholders into the passages, and gives the noise that was not found."""
    marked, lost = dict[int, list[tuple[Span, str]]](), list[Noise]()
    for noise in in_words:
        if len(spans := noise.spans(page, passages)) != 1 and not (spans and noise.many):
            lost.append(noise)
            continue
        for span in spans:
            marked.setdefault(span.passage, []).append((span, noise.kind))
    for number, marks in marked.items():
        passages[number] = passages[number]._replace(text=_masked(passages[number].text, marks))
    return lost


def _masked(text: str, marks: Sequence[tuple[Span, str]]) -> str:
    parts, done = list[str](), 0
    for span, kind in sorted(marks):
        if span.start >= done:
            parts += [text[done : span.start], f"[{kind}]"]
        done = max(done, span.end)
    return "".join([*parts, text[done:]])
