"""Watching a page from its address alone: the skill is made first, and then the monitor."""

import shutil
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import parse_qsl, unquote, urlsplit

from ...runtime import Usage, load_workflow
from ...runtime.fetch import FreePick, monitor_proxy
from ...runtime.files import parse_json, read_text
from ...runtime.runner import SCRIPT, evidence_folder
from ..alerts import lines, parse
from ..changes import changes, is_age, paired
from ..store import NoSuchMonitor, Store
from .editing import Watching, check_is_free, save
from .fields import Fields
from .overview import settings_of
from .settings import Monitor
from .validation import MonitorValidator, check_settings

if TYPE_CHECKING:
    from ...compiler.page_text import TextSkill

SKILLS = Path("workflows")

_TEXT_FIELDS = {"text", "hidden"}
_NEEDS_RECORDS = (
    "That is done with `wellworn learn`, whose skill you then watch. To watch the page's text, name no field."
)
_NAME = 56  # characters
_SHOWN = 5


@dataclass(frozen=True, slots=True)
class PageSkill:
    """Which page to make a skill for, and how. It goes into a folder of its own in `workflows`."""

    url: str
    workflows: Path = SKILLS
    fetcher: FreePick = "auto"
    ignore_robots: bool = False


def watch_page(
    store: Store, url: str, *, workflows: Path = SKILLS, fetcher: FreePick = "auto",
    ignore_robots: bool = False, replace: bool = False, tell: Callable[[str], None] | None = None, **settings: Any,
) -> Watching:  # fmt: skip
    """Make a skill for the page in a folder of `workflows`, and a monitor with the `settings` of a `Monitor`.

    The skill reads the page's text, unless the settings name fields or wait for records: then it is `learn`'s.
    One that is there already is used as it is. The result's `notes` say what is ignored, and `tell` is told of
    delays. Raises `Usage` or `Declined`, and then leaves nothing behind.
    """
    validator = MonitorValidator(store)
    with making_skills(store, tell) as maker:
        page = PageSkill(url, workflows, fetcher, ignore_robots)
        monitor = maker.monitor_for(page, Monitor(Path(), **settings), may_replace=replace)
        done = save(store, validator, [validator.checked(monitor)], replace=replace)
    done.notes += maker.notes
    return done


@dataclass(slots=True)
class SkillMaker:
    """Finds or makes the skills of pages. `made` are the new folders, and `notes` what to say of them."""

    store: Store
    tell: Callable[[str], None] | None
    made: list[Path] = field(default_factory=list[Path])
    notes: list[str] = field(default_factory=list[str])
    addresses: dict[str, str] = field(default_factory=dict[str, str])  # by the names that were tried

    def monitor_for(self, page: PageSkill, monitor: Monitor, *, may_replace: bool) -> Monitor:
        """The monitor with its name and its skill. Its settings are checked before the page is fetched."""
        from ...explorer.recording import check_url

        check_url(url := page.url.strip())
        page = replace(page, url=url)
        if monitor.params:
            raise Usage("A page's skill has no parameters. Write them into its address.")
        monitor = replace(monitor, name=monitor.name.strip() or self._name_for(url))
        check_settings(monitor)
        wanted, folder = _fields_wanted(monitor), None
        with suppress(NoSuchMonitor):
            folder = settings_of(self.store, monitor.name).skill
        if folder is None or not _fits(folder, page, wanted):
            if not may_replace:
                check_is_free(self.store, monitor.name)
            folders = _folders(page.workflows.absolute(), monitor.name)
            folder = next(each for each in folders if not each.exists() or _fits(each, page, wanted))
        if folder.exists():
            self.notes.append(f"The skill in {_shown(folder)} is used as it is.")
        else:
            with monitor_proxy(monitor.proxy):
                self._make(folder, page, monitor, wanted)
        self.notes += _notes_on_texts(monitor, folder)
        return replace(monitor, skill=folder)

    def _name_for(self, url: str) -> str:
        """A name from the address, which no monitor of another page has."""
        from ...compiler.emit import skill_name
        from ...runtime.keys import keys_in_parameters

        parts, keys = urlsplit(url), {value for _, value in keys_in_parameters({"url": url})}
        values = [value for _, value in parse_qsl(parts.query) if value not in keys]
        words = " ".join([(parts.hostname or "").removeprefix("www."), unquote(parts.path), *values])
        for folder in _folders(Path(), skill_name(skill_name(words)[:_NAME])):
            try:
                address = _address_of(settings_of(self.store, folder.name).skill) or url
            except NoSuchMonitor:
                address = url
            if self.addresses.setdefault(folder.name, str(address)) == url:
                return folder.name
        raise AssertionError

    def _make(self, folder: Path, page: PageSkill, monitor: Monitor, wanted: list[str] | None) -> None:
        from ...compiler import Declined
        from ...explorer import learn, learn_text

        options: dict[str, Any] = {
            "fetcher": page.fetcher, "ignore_robots": page.ignore_robots, "public": monitor.public,
            "allowed": monitor.allowed, "tell": self.tell,
        }  # fmt: skip
        if wanted is None:
            skill = learn_text(page.url, **options)
            said = list(_notes_on(skill, folder))
        else:
            try:
                skill = learn(page.url, wanted=wanted, **options)
            except Declined as declined:
                if not declined.invented:
                    raise
                raise Declined(f"{declined} {_NEEDS_RECORDS}") from None
            said = [f"Wrote {_shown(folder)}, which reads {_described(skill.data)}"]
        skill.write(folder)
        self.made.append(folder)
        self.notes += [*said, *skill.notes]


@contextmanager
def making_skills(
    store: Store, tell: Callable[[str], None] | None = None
) -> Generator[SkillMaker, None, None]:
    """The skills that are made in this block are deleted again if it fails."""
    maker = SkillMaker(store, tell)
    try:
        yield maker
    except BaseException:
        for folder in maker.made:
            shutil.rmtree(folder, ignore_errors=True)
        raise


def _fields_wanted(monitor: Monitor) -> list[str] | None:
    """The fields that its skill's records must have, or None if the page's text will do."""
    tests = [test for text in monitor.when for test in parse(text).tests()]
    names = list(dict.fromkeys([*(test.field for test in tests if test.field), *monitor.key]))
    awaits_records = any(test.verb in ("new", "added", "removed") for test in tests)
    return names if awaits_records or not _TEXT_FIELDS.issuperset(names) else None


def _folders(parent: Path, name: str) -> Iterator[Path]:
    from ...compiler.emit import skill_name

    stem = skill_name(skill_name(name)[:_NAME])
    yield parent / stem
    yield from (parent / f"{stem}-{number}" for number in count(2))


def _address_of(folder: Path) -> object:
    return load_workflow(folder).defaults.get("url") if (folder / SCRIPT).is_file() else None


def _fits(folder: Path, page: PageSkill, wanted: Sequence[str] | None) -> bool:
    """Whether the folder has a skill that reads this page in the way that is asked for."""
    from ...compiler.page_text import reader_of
    from ...runtime import PageText

    try:
        workflow = load_workflow(folder)
        if workflow.defaults.get("url") != page.url or page.fetcher not in ("auto", workflow.via):
            return False
        if wanted is None:
            return reader_of(workflow) is not None
        for name in wanted:
            Fields(workflow.schema).kinds_of(name, "")
    except Usage:
        return False
    return not isinstance(reader_of(workflow), PageText)


def _shown(folder: Path) -> Path:
    return folder.relative_to(Path.cwd()) if folder.is_relative_to(Path.cwd()) else folder


def _described(data: Any) -> str:
    match data:
        case [first, *others]:
            return f"{len(others) + 1:,} record{'s' if others else ''}, such as {first!r:.300}"
        case _:
            return f"{data!r:.300}"


def _notes_on(skill: "TextSkill", folder: Path) -> Iterator[str]:
    """What the skill reads and ignores, and what it could not tell for noise."""
    data: Any = skill.data
    if isinstance(data, list):
        yield f"Wrote {_shown(folder)}, which reads the feed's {len(skill.data):,} items."
    else:
        passages = [*data["text"].splitlines(), *data["hidden"].splitlines()]
        yield f"Wrote {_shown(folder)}, which reads the page's text: {len(passages):,} passages."
        if aging := next(filter(is_age, passages), None):
            yield f"An age that only grows is no change, as in: {aging[:80]}"
    if skill.ignored:
        yield "\n  ".join([f"It ignores these, unless you delete their lines in {SCRIPT}:", *skill.ignored])
    if live := list(lines(changes(paired(skill.looks[-2], data)) or changes(paired(skill.looks[0], data)))):
        yield "\n  ".join(
            [
                "These changed between two looks. They are not taken for noise, so they will alert:",
                *live[:_SHOWN],
            ]
        )


def _notes_on_texts(monitor: Monitor, folder: Path) -> Iterator[str]:
    """Says which awaited texts are already as they are awaited, as a slip in typing one would never be noticed."""
    try:
        data = parse_json(read_text(path := evidence_folder(folder) / "output.json"), path)
    except Usage:
        return
    records = [pair.new or {} for pair in paired(None, data)]
    for test in (test for text in monitor.when for test in parse(text).tests()):
        if test.verb in ("appears", "disappears"):
            is_there = any(test.is_said_in(record) for record in records)
            if is_there == (test.verb == "appears"):
                state = "is on the page already" if is_there else "is not on the page"
                steps = "gone and come back" if is_there else "come and gone"
                yield f'"{test.value}" {state}, so you are told only once it has {steps}.'
