"""Random edits: the kinds that every program has, and the program's own."""

from collections.abc import Callable

from program import PAGE_SIZE, Edit, Program, Record

THEME = "change the theme"
_MOST_RECORDS = 3 * PAGE_SIZE


class Editor:
    def __init__(self, site: Program) -> None:
        self._site, self._pick, self._content = site, site.pick, site.content
        self._theme = ""

    def refill(self) -> None:
        """Replaces the site's records by up to three pages of new ones, in any theme."""
        self._delete(self._site.records())
        self._add(self._pick.randint(3, _MOST_RECORDS - 3))
        if self._site.themes:
            self._change_theme()

    def edit(self, records: list[Record]) -> str:
        """Makes one edit, of any kind that fits these records, and gives its kind."""
        of_list = self._list_edits(records)
        of_record = self._record_edits() if records else {}
        kind = self._pick.choice([*of_list, *of_record])
        if kind in of_list:
            of_list[kind]()
        else:
            of_record[kind](self._pick.choice(records))
        return kind

    def _list_edits(self, records: list[Record]) -> dict[str, Callable[[], None]]:
        edits: dict[str, Callable[[], None]] = {"add": lambda: self._add(1)}
        if len(records) + PAGE_SIZE <= _MOST_RECORDS:
            edits["grow past a page"] = lambda: self._add(PAGE_SIZE + (not records))
        if len(records) > PAGE_SIZE:
            edits["shrink to a page"] = lambda: self._shrink(records)
        if records:
            edits["empty the list"] = lambda: self._delete(records)
        if records and self._site.themes:
            edits[THEME] = self._change_theme
        return edits

    def _record_edits(self) -> dict[str, Edit]:
        return {
            "delete": self._site.delete,
            "rename": lambda record: self._site.rename(record, self._content.title()),
            "long title": lambda record: self._site.rename(record, self._content.long_title()),
            "odd title": lambda record: self._site.rename(record, self._content.odd_title()),
            **self._site.edits(),
        }

    def _add(self, count: int) -> None:
        for _ in range(count):
            self._site.add(self._content.title())

    def _delete(self, records: list[Record]) -> None:
        for record in records:
            self._site.delete(record)

    def _shrink(self, records: list[Record]) -> None:
        self._delete(self._pick.sample(records, len(records) - self._pick.randint(1, PAGE_SIZE)))

    def _change_theme(self) -> None:
        self._theme = self._pick.choice([theme for theme in self._site.themes if theme != self._theme])
        self._site.set_theme(self._theme)
