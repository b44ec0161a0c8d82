"""A draft: what a person has taught of one address, where they are looking, and the work that goes on for them."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass, replace
from datetime import date
from threading import RLock

from ...compiler import Skill, Task, Trace, teaching
from ...compiler.page_text import TextSkill
from ...compiler.teaching import Cursor, Pages, Taught
from ...compiler.values import spread
from ...runtime import Failure, Usage
from ...runtime.document import Document, is_harmless
from ...runtime.fetch import Picked, Request, Via, current_loop
from ...runtime.page_text import as_html
from ..examples import open_page
from ..recording import Credentials, Recorder, check_url, has_scheme, public_names, with_scheme
from ..snapshots import Assets
from .checking import Checked, checked
from .subjects import Subject, WholeText, is_a_shell, opened, subjects_on
from .text import checked_text, toggled
from .worker import Job, Worker

_PAUSE = 0.4  # seconds after a change, in case another follows
_UNDONE = 100  # changes
_OWN_PAGES = 5  # are fetched with the one that is asked for, so that a new detail shows in several records

# Done under the draft's lock with a job's result, unless the job has been stopped.
Finish = Callable[[], None]


@dataclass(frozen=True, slots=True)
class Version:
    """What is taught of the subject with this number."""

    subject: int
    taught: Taught | WholeText


class Draft:
    """Use it under its `lock`. A change shows at once, and is then checked on all pages in the background.

    `allowed` has the origins that may be private, and `slot` is held during each job. A change raises `Usage` or
    `Declined`, and then nothing has changed. A job's failure becomes the `problem`. `revision` counts all changes.
    """

    def __init__(
        self, address: str, *, allowed: Sequence[str], slot: AbstractContextManager[None], fetcher: Picked = "auto",
        max_pages: int | None = None, public: Sequence[str] = (),
    ) -> None:  # fmt: skip
        self.address, self._allowed, self._slot = address, allowed, slot
        check_url(url := address if has_scheme(address) else f"https://{address}")
        self.task = Task(
            urls=[url],
            fetcher=fetcher,
            max_pages=max_pages,
            public=public_names(public),
            today=str(date.today()),
        )
        Credentials().check(self.task)
        self.lock, self.revision, self.assets = RLock(), 0, Assets(allowed)
        self.trace = Trace(self.task)
        self.pages, self.subjects, self.notes = Pages(self.trace), list[Subject](), list[str]()
        self.version: Version | None = None
        self.earlier: list[Version] = []
        self.cursor, self.listed = Cursor(0), list[int]()
        self.changed_field: str | None = None
        self.check: Checked | None = None
        self.skill: Skill | TextSkill | None = None
        self.problem: Exception | None = None
        self._recorders: dict[Via, Recorder] = {}
        self._worker = Worker()
        self.resume()

    @property
    def doing(self) -> str | None:
        return self._worker.job.doing if self._worker.job else None

    @property
    def taught(self) -> Taught | WholeText:
        """Raises `Usage`."""
        if self.version is None:
            raise Usage("The page is not open yet.")
        return self.version.taught

    @property
    def shown(self) -> Document:
        """The page that is being looked at."""
        is_text, page = isinstance(self.taught, WholeText), self.pages[self.cursor.shown]
        return as_html(page) if is_text else page

    # Changes

    def click(self, element: int, name: str | None = None, words: str = "", *, as_link: bool = False) -> None:
        if isinstance(taught := self.taught, WholeText):
            return self._change(toggled(taught, self.shown, element))
        change = teaching.clicked(
            taught, self.pages, self.cursor, element, name=name, words=words, as_link=as_link
        )
        return self._change(*change)

    def set_value(self, name: str, text: str) -> None:
        self._change(*teaching.typed(self._records, self.pages, self.cursor, name, text))

    def add(self, name: str, text: str) -> None:
        self._change(*teaching.added(self._records, self.pages, self.cursor, name, text))

    def rename(self, name: str, new: str) -> None:
        self._change(self._records.renamed(name, new), new)

    def remove(self, name: str) -> None:
        self._change(self._records.without([name]))

    def watch_again(self, place: int) -> None:
        """The noise at this place is to be watched after all."""
        if not isinstance(text := self.taught, WholeText) or place >= len(text.noise):
            raise Usage(f"Nothing is ignored at place {place}.")
        self._change(replace(text, noise=text.noise[:place] + text.noise[place + 1 :]))

    def choose(self, subject: int) -> None:
        first = self.taught.first
        if subject >= len(self.subjects):
            raise Usage(f"There is no subject {subject}. They count from 0.")
        self._go_on_with(Version(subject, self.subjects[subject].begun(first)))

    def undo(self) -> None:
        if not self.earlier:
            raise Usage("There is nothing to undo.")
        self._put(self.earlier.pop())

    def limit(self, max_pages: int | None) -> None:
        if max_pages == 1 and self._records.details:
            raise Usage("With one page at most, no record's own page is read. Remove the details first.")
        self.task = self.task.model_copy(update={"max_pages": max_pages})
        self.skill = self.check = None
        self.resume()

    @property
    def _records(self) -> Taught:
        if not isinstance(taught := self.taught, Taught):
            raise Usage("A page's text has no fields. Choose a list or a record under Collect.")
        return taught

    def _change(self, taught: Taught | WholeText, name: str | None = None, record: int | None = None) -> None:
        assert self.version
        self.cursor = self.cursor if record is None else replace(self.cursor, record=record)
        self._go_on_with(Version(self.version.subject, taught))
        self.changed_field = name

    def _go_on_with(self, version: Version) -> None:
        self.earlier = [*self.earlier, *filter(None, [self.version])][-_UNDONE:]
        self._put(version)

    def _put(self, version: Version) -> None:
        taught = version.taught
        has_no_records = isinstance(taught, Taught) and taught.is_list and not taught.extractor
        if self.version is None or version.subject != self.version.subject or has_no_records:
            self.cursor, self.listed = Cursor(taught.first), [taught.first]
        self.version, self.changed_field, self.skill, self.check = version, None, None, None
        self.resume()

    # Looking

    def look_at(self, page: int, record: int | None = None) -> None:
        """At one of the `listed` pages, and perhaps a record there."""
        if page not in self.listed:
            raise Usage(f"Page number {page} is none of this draft's.")
        self.cursor = Cursor(page, record)
        self.revision += 1

    def follow(self, page: int, record: int, name: str | None = None) -> None:
        """Looks at a record's own page: the one that its field `name` links to, or else its usual link."""
        if page not in self.listed:
            raise Usage(f"Page number {page} is none of this draft's.")
        if self.task.max_pages == 1:
            raise Usage("With one page at most, no record's own page is read. Allow more pages first.")
        taught, urls = teaching.linked(self._records, self.pages, Cursor(page), name)
        if record >= len(urls) or not isinstance(url := urls[record], str):
            raise Usage("That record has no link to follow. Choose another.")

        def arrive(number: int) -> None:
            assert self.version
            self.version = replace(self.version, taught=replace(self._records, link=taught.link))
            self.cursor = Cursor(page, record, number)
            self.revision += 1

        if (had := self.pages.number_of(url)) is not None:
            return arrive(had)

        def fetch() -> Finish:
            number = self._open_linked(url, page)
            others = [
                each for each in spread(urls, _OWN_PAGES) if isinstance(each, str) and is_harmless(each)
            ]
            list(
                current_loop().overlap(lambda each: self._try_linked(each, page, number), others, _OWN_PAGES)
            )
            return lambda: (arrive(number), self.resume())[1]

        return self._start("Opening the record's page", fetch)

    def visit(self, url: str) -> None:
        """Looks at another page like a lone record's, which the skill is to read too."""
        if self._records.is_list:
            raise Usage("A list's other pages are found by themselves.")
        check_url(url)
        Credentials().check(self.task.model_copy(update={"urls": [url]}))
        via = self.trace.fetches[self._records.first].via

        def fetch() -> Finish:
            number = open_page(self._recorder("http"), Request(url, via=via), None)

            def arrive() -> None:
                self.cursor, self.listed = Cursor(number), [*self.listed, number]
                self.resume()

            return arrive

        self._start("Opening the page", fetch)

    def _open_linked(self, url: str, parent: int) -> int:
        """By plain HTTP, unless the list needed a browser and this page does too."""
        recorder, via = self._recorder("http"), self.trace.fetches[parent].via
        number = recorder.open(Request(url), source="link", parent=parent)
        if via == "browser" and is_a_shell(self.trace.page(number)):
            return recorder.open(Request(url, via=via), source="link", parent=parent)
        return number

    def _try_linked(self, url: str, parent: int, like: int) -> None:
        request = Request(url, via=self.trace.fetches[like].via)
        if self.trace.number_of(request) is None:
            with suppress(Failure):  # The check tells of it.
                self._recorder("http").visit(request, source="compiler", parent=parent)

    # Work

    def resume(self) -> None:
        """Starts what is left to do: opening the page, or checking what has been taught."""
        self.stop()
        taught = self.version and self.version.taught
        if taught is None:
            self._start("Opening the page", self._open)
        elif self.skill is None and isinstance(taught, WholeText):
            self._start("Looking for what changes by itself", lambda: self._check_text(taught))
        elif self.skill is None and isinstance(taught, Taught) and taught.fields:
            self._start("Checking on every page", lambda: self._check(taught))

    def stop(self) -> None:
        self._worker.stop()
        self.problem = None
        self.revision += 1

    def close(self) -> None:
        self._worker.close()

    def _open(self) -> Finish:
        task = self.task.model_copy(update={"urls": [with_scheme(self.address, self._allowed)]})
        self._recorders = {"http": (recorder := Recorder(Trace(task), allowed=self._allowed))}
        first, notes = opened(recorder, pages := Pages(recorder.trace))
        subjects = subjects_on(pages[first])
        version = Version(0, subjects[0].begun(first))

        def finish() -> None:
            self.task, self.trace, self.pages, self.subjects, self.notes = (
                task,
                recorder.trace,
                pages,
                subjects,
                notes,
            )
            self._put(version)

        return finish

    def _check(self, taught: Taught) -> Finish:
        current_loop().sleep(_PAUSE)
        check = checked(taught, self._recorder("http"), lambda: self._recorder("browser"))

        def finish() -> None:
            assert self.version
            link = check.taught.link if check.taught.details else self._records.link
            self.version = replace(self.version, taught=replace(check.taught, link=link))
            self.check, self.skill = check, check.skill
            self.listed = list(dict.fromkeys([*check.pages, *(() if taught.is_list else self.listed)]))
            self.cursor = self.cursor if self.cursor.fetch in self.listed else Cursor(taught.first)

        return finish

    def _check_text(self, text: WholeText) -> Finish:
        text, skill = checked_text(text, self.trace, self._allowed)

        def finish() -> None:
            assert self.version
            self.version, self.skill = replace(self.version, taught=text), skill

        return finish

    def _recorder(self, via: Via) -> Recorder:
        """The draft's own, or the one for a second try in a browser. It keeps its cookies from job to job."""
        if via not in self._recorders:
            trace = self.trace if via == "http" else Trace(self.task)
            self._recorders[via] = Recorder(trace, allowed=self._allowed)
        self._recorders[via].trace.task = self.task
        return self._recorders[via]

    def _start(self, doing: str, work: Callable[[], Finish]) -> None:
        def run(job: Job) -> None:
            finish, problem = None, None
            try:
                with self._slot:
                    finish = work()
            except Exception as error:
                problem = error
            finally:
                for recorder in self._recorders.values():
                    recorder.close()
            with self.lock:
                if not job.is_stopped:
                    self.stop()
                    self.problem = problem
                    if finish:
                        finish()

        self.stop()
        self._worker.start(Job(doing, run))
