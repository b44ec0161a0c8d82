"""Looks at a page several times, and makes the skill for its text."""

import time
from collections.abc import Sequence
from contextlib import closing, suppress
from typing import Any

from ..compiler import Declined, Task, Trace
from ..compiler.page_text import (
    LITTLE_TEXT,
    TextSkill,
    compile_text,
    counted_link,
    length_of,
    may_show_the_time,
)
from ..runtime import Missing, Page, Partial, Stale, Usage
from ..runtime.checks import error_from_body, error_from_title
from ..runtime.fetch import Picked, Politeness, Request, Via, current_loop
from ..runtime.page_text import Noise, with_script_data
from .examples import has_scripts, open_page
from .recording import Credentials, Recorder, Tell, check_url, public_names

_PAUSE = 0.25  # seconds between looks, so that the first of them span more than a second
_FIRST_LOOKS, _MOST_LOOKS = 6, 12
_WALLS = ("logged-out", "bot-check", "rate-limited")


def learn_text(
    url: str, *, fetcher: Picked = "auto", ignore_robots: bool = False, public: Sequence[str] = (),
    allowed: Sequence[str] | None = None, known: Sequence[Noise] = (), earlier: Page | None = None,
    tell: Tell | None = None, proxy: str | None = None,
) -> TextSkill:  # fmt: skip
    """The skill for a page's text, or a feed's items. Raises `Declined`, `Usage` or `Missing`.

    With `allowed`, only those origins may be private. `known` is noise to keep if it is still on the page, and
    `earlier` is the page as it was when that was learned.
    """
    if fetcher == "firecrawl":
        raise Usage("A page's text is read by plain HTTP or in a browser. Leave out --fetcher firecrawl.")
    check_url(url)
    task = Task(
        urls=[url], ignore_robots=ignore_robots, fetcher=fetcher, public=public_names(public), proxy=proxy
    )
    Credentials().check(task)
    with closing(Recorder(Trace(task), allowed=allowed)) as recorder:
        return _learned(_Looks(recorder, known, earlier, tell or (lambda _: None)))


def _learned(looks: "_Looks") -> TextSkill:
    notes = looks.begin()
    skill = looks.compiled(_FIRST_LOOKS)
    # A box with few things to show may need several looks to show that it rotates.
    if not _is_steady(skill.looks) or any(words.startswith("a rotating") for words in skill.ignored):
        skill = looks.compiled(_MOST_LOOKS)
    if looks.visit_a_counted_page(skill.noise):
        skill = looks.compiled(len(looks.numbers) + 1)
    if not isinstance(data := skill.data, list) and may_show_the_time(data["text"], looks.last):
        seconds = max(62 - looks.last % 60 - (time.time() - looks.last), 0)
        looks.tell(
            f"The page shows the present time. Looking again in {seconds:.0f}s, in case it is a clock ..."
        )
        current_loop().sleep(seconds)
        skill = looks.compiled(len(looks.numbers) + 1)
    skill.notes.extend(notes)
    return skill


class _Looks:
    """Fetches one page again and again, each time as a new visitor, as runs do."""

    def __init__(self, recorder: Recorder, known: Sequence[Noise], earlier: Page | None, tell: Tell) -> None:
        self.numbers: list[int] = []
        self.tell = tell
        self.last = 0.0  # when the last look was taken
        self._recorder, self._trace, self._known, self._earlier = recorder, recorder.trace, known, earlier
        self._politeness = Politeness()  # It keeps robots.txt from one look to the next.
        self._via: Via = "browser" if self._trace.task.fetcher == "browser" else "http"

    def begin(self) -> list[str]:
        """Takes the first look, and settles whether the page needs a browser. Gives notes for the user."""
        first, notes = self._look(self._via), list[str]()
        length = length_of(page := self._trace.page(first))
        if self._trace.task.fetcher == "auto" and length < LITTLE_TEXT and has_scripts(page):
            self.tell("The page has little text. Looking in a browser ...")
            try:
                if length_of(self._trace.page(shown := self._look("browser"))) > length:
                    first, self._via = shown, "browser"
            except (Missing, Declined) as failure:
                notes.append(f"What the page's scripts add is not watched. {failure}")
        self.numbers.append(first)
        return notes + _checked(self._trace.page(first))

    def compiled(self, count: int) -> TextSkill:
        while len(self.numbers) < count:
            current_loop().sleep(_PAUSE)
            self.numbers.append(self._look(self._via))
        return compile_text(self._trace, self.numbers, time.time(), self._known, self._earlier)

    def visit_a_counted_page(self, noise: Sequence[Noise]) -> bool:
        """Opens one of the records that have a count of views, so that the next look may see it move."""
        if url := counted_link(self._trace.page(last := self.numbers[-1]), noise):
            with suppress(Partial, Stale):
                self._recorder.open(Request(url), source="link", parent=last)
        return url is not None

    def _look(self, via: Via) -> int:
        recorder, self.last = self._recorder, time.time()
        recorder.live.close()
        recorder.live = recorder.new_fetcher(self._politeness)
        return open_page(recorder, Request(self._trace.task.urls[0], via=via), None)


def _checked(page: Page) -> list[str]:
    """Raises `Declined` for a page that is plainly not the one that was meant. Gives a note on one that may not be."""
    if not (length := length_of(page)) and length_of(with_script_data(page)) <= LITTLE_TEXT:
        raise Declined(f"{page.url} has no text to watch. If its scripts add some, use --fetcher browser.")
    said = error_from_body(page)
    is_a_wall = said and said.kind in _WALLS and (length < LITTLE_TEXT or page.url != page.request.url)
    if error := error_from_title(page) or (said if is_a_wall else None):
        raise Declined(error.message)
    return [f"Check that this is the page that you meant: {said.message}"] if said else []


def _is_steady(looks: Sequence[Any]) -> bool:
    return all(look == looks[0] for look in looks)
