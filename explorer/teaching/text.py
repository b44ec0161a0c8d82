"""Teaching which parts of a page's text are not to be watched."""

import time
from collections.abc import Sequence
from dataclasses import replace

from ...compiler import Declined, Trace
from ...compiler.ground import TextPlace
from ...compiler.page_text import TextSkill, box_at, compile_text
from ...compiler.teaching import numbering_of
from ...runtime.document import Document, Element
from ...runtime.page_text import Noise, passages_in
from ..page_text import learn_text
from .subjects import WholeText


def elements_of(noise: Noise, page: Document) -> list[Element]:
    """Those of an HTML page that hold this noise."""
    if noise.is_a_box:
        return noise.boxes(page)
    if noise.column:
        return noise.cells(page)
    passages = passages_in(page)
    return [passages[span.passage].block for span in noise.spans(page, passages)]


def toggled(text: WholeText, page: Document, number: int) -> WholeText:
    """A click on element `number` leaves that out, or watches it again. Raises `Usage` or `Declined`."""
    place = numbering_of(page).place(number)
    assert isinstance(place, TextPlace)
    lineage = {place.element, *place.element.ancestors}
    kept = tuple(noise for noise in text.noise if lineage.isdisjoint(elements_of(noise, page)))
    if kept != text.noise:
        return replace(text, noise=kept)
    if not passages_in(page, place.element) or (noise := box_at(page, place.element)) is None:
        raise Declined("That cannot be left out. Click a smaller part that has some text.")
    return replace(text, noise=(*text.noise, noise))


def checked_text(text: WholeText, trace: Trace, allowed: Sequence[str]) -> tuple[WholeText, TextSkill]:
    """The skill. The first time, the page is looked at several times, and the noise that shows is added."""
    if text.looked is None:
        task = trace.task
        fetcher = "browser" if trace.fetches[text.first].via == "browser" else "http"
        looked = learn_text(
            task.urls[0], fetcher=fetcher, public=task.public, allowed=allowed, known=text.noise
        )
        return WholeText(text.first, tuple(looked.noise), looked), looked
    if text.noise == tuple(text.looked.noise):
        return text, text.looked
    skill = compile_text(text.looked.evidence.trace, [0], time.time(), text.noise)
    return replace(text, noise=tuple(skill.noise)), skill
