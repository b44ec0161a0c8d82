"""An example as a person gives it: an address, and some of the values there."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from ...compiler import Steps
from ...compiler.selection import parse_value
from ...compiler.values import scalars_of
from ...runtime import Row, Usage
from ...runtime.fetch import Request
from ...runtime.files import parse_json
from ...runtime.requests import form_request, json_request
from ..recording import check_url


@dataclass(frozen=True, slots=True)
class GivenList:
    """A list whose links lead to the examples' pages. Each run follows those of the records that `steps` leave.

    `record` has values that the list shows for one record, such as those that the steps name.
    """

    url: str
    record: Row = field(default_factory=dict[str, Any])
    steps: Steps = field(default_factory=Steps)

    def __post_init__(self) -> None:
        check_url(self.url)


@dataclass(frozen=True, slots=True)
class Given:
    """One example: a page, and the values that are expected from it.

    `expected` is one record, or some of the page's records.

    The page is `url` itself; or the answer to posting `form` or `json` to it; or what its own form leads to
    when `submit` is typed in. `through` are the lists that lead to it, the outermost first.
    """

    url: str
    expected: Row | list[Row]
    form: Row | None = None
    json: Any = None
    submit: dict[str, str] | None = None
    through: Sequence[GivenList] = ()

    def __post_init__(self) -> None:
        check_url(self.url)

    @property
    def request(self) -> Request:
        if self.form is not None:
            return form_request(self.url, self.form.items())
        return Request(self.url) if self.json is None else json_request(self.url, self.json)

    @property
    def sent(self) -> list[tuple[str, Any]]:
        """The values in `form`, `json` and `submit`, each with its innermost name."""
        fields = scalars_of([self.form, self.json, self.submit])
        return [(name.rpartition(".")[2], value) for name, value in fields]


def from_pairs(url: str, words: Sequence[str], *, as_list: bool) -> Given:
    """FIELD=VALUE words. A field that comes again begins the next record."""
    rows: list[dict[str, str]] = [{}]
    for word in words:
        name, equals, value = word.partition("=")
        if not name or not equals:
            raise Usage(
                f"{word!r} is not FIELD=VALUE. Put quotes around a value with spaces: name='Copper kettle'."
            )
        if name in rows[-1]:
            rows.append({})
        rows[-1][name] = value
    if not any(value for row in rows for value in row.values()):
        raise Usage("Give some values as the page shows them, such as name='Copper kettle' price=349.50.")
    records = typed_rows(rows)
    return Given(url, records if as_list or len(rows) > 1 else records[0])


def value_or_list(text: str) -> Any:
    """A value, or a JSON list of plain values, such as ["red", "blue"]. A text such as [draft] stays one."""
    if text.strip().startswith("["):
        with suppress(Usage):
            items: list[Any] = parse_json(text, "")
            if all(
                isinstance(item, str) or (isinstance(item, int | float) and abs(item) < 2**63)
                for item in items
            ):
                return items
    return parse_value(text)


def typed_rows(rows: Sequence[dict[str, str]], read: Callable[[str], Any] = value_or_list) -> list[Row]:
    """A column with any text in it is text: an id such as 1234 beside A-17 is no number. A blank is none."""
    rows = [{name: cell if cell.strip() else "" for name, cell in row.items()} for row in rows]
    texts = {name for row in rows for name, cell in row.items() if cell and isinstance(read(cell), str)}
    return [
        {
            name: cell if name in texts and type(read(cell)) in (int, float) else read(cell)
            for name, cell in row.items()
        }
        for row in rows
    ]
