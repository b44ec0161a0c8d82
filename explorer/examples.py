"""Examples as people give them: on the command line, or in a JSON, YAML or CSV file."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, cast
from urllib.parse import urlsplit

from ..compiler.generalise.steps import typed
from ..runtime import Usage
from ..runtime.fetch import Request, origin_of
from ..runtime.files import parse_json, read_text, table_rows
from ..runtime.requests import form_request, json_request

Row = dict[str, Any]

_KEYS = ("url", "expected", "form", "json", "submit")
_DEEPEST = 20


@dataclass(frozen=True, slots=True)
class Given:
    """`expected` is one record, or some of the page's records.

    The page is `url` itself; or the answer to posting `form` or `json` to it; or what its own form leads to
    when `submit` is typed in.
    """

    url: str
    expected: Row | list[Row]
    form: Row | None = None
    json: Any = None
    submit: dict[str, str] | None = None

    def __post_init__(self) -> None:
        check_url(self.url)

    @property
    def request(self) -> Request:
        if self.form is not None:
            return form_request(self.url, self.form.items())
        return Request(self.url) if self.json is None else json_request(self.url, self.json)


def check_url(url: str) -> None:
    if origin_of(url) is None:
        raise Usage(f"{url!r} is not a web address. Begin it with https:// or http://.")
    if urlsplit(url).username is not None:
        raise Usage(
            "The address holds a user name or password, which would be stored in the skill. Remove it."
        )


def from_pairs(url: str, words: Sequence[str], *, as_list: bool) -> Given:
    """FIELD=VALUE words. A field that comes again begins the next record."""
    rows: list[Row] = [{}]
    for word in words:
        name, equals, value = word.partition("=")
        if not name or not equals:
            raise Usage(
                f"{word!r} is not FIELD=VALUE. Put quotes around a value with spaces: name='Copper kettle'."
            )
        if name in rows[-1]:
            rows.append({})
        rows[-1][name] = typed(value)
    if not rows[0]:
        raise Usage("Give some values as the page shows them, such as name='Copper kettle' price=349.50.")
    return Given(url, _even(rows, words) if as_list or len(rows) > 1 else rows[0])


def _even(rows: list[Row], words: Iterable[str] = ()) -> list[Row]:
    """A column with any text in it is text: an id such as 1234 beside A-17 is no number."""
    spelled = {(name, typed(value)): value for name, _, value in (word.partition("=") for word in words)}
    texts = {name for row in rows for name, value in row.items() if isinstance(value, str) and value}
    return [
        {
            name: spelled.get((name, value), value)
            if name in texts and type(value) in (int, float)
            else value
            for name, value in row.items()
        }
        for row in rows
    ]


def read_examples(path: Path) -> list[Given]:
    text = read_text(path)
    if path.suffix.lower() in (".yaml", ".yml"):
        entries = _yaml(text, path)
    elif text.lstrip()[:1] in ("[", "{") or path.suffix.lower() == ".json":
        entries = parse_json(text, path)
    else:
        return _from_table(text, path)
    entries = cast("list[Any]", entries if isinstance(entries, list) else [entries])
    if not entries:
        raise Usage(f'{path} has no examples. It needs a list of {{"url": ..., "expected": ...}}.')
    return [_entry(entry, f"{path}, example {number}") for number, entry in enumerate(entries, 1)]


def _yaml(text: str, path: Path) -> Any:
    import yaml

    def plain(node: Any, depth: int) -> Any:
        # YAML's own guesses would turn NO into false, 0123 into 83 and 12:30 into 750.
        if depth > _DEEPEST:
            raise Usage(f"{path} is nested more than {_DEEPEST} deep.")
        if isinstance(node, yaml.MappingNode):
            pairs = {str(key.value): plain(value, depth + 1) for key, value in node.value}
            if len(pairs) < len(node.value):
                raise Usage(f"{path}, line {node.start_mark.line + 1}, has a key twice.")
            return pairs
        if isinstance(node, yaml.SequenceNode):
            return [plain(item, depth + 1) for item in node.value]
        return (
            None
            if node is None or (node.value in ("", "~") and not node.style)
            else node.value
            if node.style
            else _cell(node.value)
        )

    try:
        if any(isinstance(event, yaml.AliasEvent) for event in cast("Any", yaml).parse(text)):
            raise Usage(f"{path} uses a YAML alias (*name). Write the values out.")
        return plain(cast("Any", yaml).compose(text, yaml.SafeLoader), 0)
    except (yaml.YAMLError, RecursionError) as error:
        raise Usage(f"{path} is not valid YAML: {' '.join(str(error).split())}") from None


def _cell(text: str) -> Any:
    return None if not text else typed(text.lower() if text in ("TRUE", "FALSE", "True", "False") else text)


def _from_table(text: str, path: Path) -> list[Given]:
    """The first column called url is the page. Several rows for one page are a list."""
    pages: dict[str, list[Row]] = {}
    words: list[str] = []
    for line, cells in table_rows(text, path, lambda name: name.casefold() == "url", "a url column"):
        url = cells.pop(next(name for name in cells if name.casefold() == "url"))
        if not url and not pages:
            raise Usage(f"{path}, line {line}, has no url.")
        pages.setdefault(url or next(reversed(pages)), []).append(
            {name: _cell(cell) for name, cell in cells.items()}
        )
        words += [f"{name}={cell}" for name, cell in cells.items()]
    if not pages:
        raise Usage(f"{path} has a header, and no rows.")
    rows = iter(_even([row for some in pages.values() for row in some], words))
    as_list = any(len(some) > 1 for some in pages.values())
    return [Given(url, [next(rows) for _ in some] if as_list else next(rows)) for url, some in pages.items()]


def _entry(entry: Any, where: str) -> Given:
    fields = (
        {str(key).strip().casefold(): value for key, value in cast("Row", entry).items()}
        if isinstance(entry, dict)
        else {}
    )
    if not isinstance(fields.get("url"), str) or "expected" not in fields:
        raise Usage(
            f'{where} needs a "url" and an "expected": one record, or a list of some of the page\'s records.'
        )
    if unknown := [key for key in fields if key not in _KEYS]:
        raise Usage(f"{where} has the unknown key {unknown[0]!r}. The keys are: {', '.join(_KEYS)}.")
    expected = fields["expected"]
    rows = cast("list[Any]", expected if isinstance(expected, list) else [expected])
    if not all(isinstance(row, dict) and row for row in rows):
        raise Usage(
            f'{where}: "expected" must be a record such as {{"name": "Copper kettle"}}, or a list of records.'
        )
    _check_values(expected, where, 0)
    if sum(key in fields for key in _KEYS[2:]) > 1 or not all(
        isinstance(fields.get(key, {}), dict) for key in ("form", "submit")
    ):
        raise Usage(f'{where} may have one of "form", "json" and "submit", each with names and values.')
    if "submit" in fields:
        fields["submit"] = {name: str(value) for name, value in fields["submit"].items()}
    return Given(**fields | {"url": fields["url"].strip()})


def _check_values(value: Any, where: str, depth: int) -> None:
    if depth > _DEEPEST:
        raise Usage(f"{where} is nested more than {_DEEPEST} deep.")
    if isinstance(value, dict | list):
        for inner in cast("Any", [*value, *value.values()] if isinstance(value, dict) else value):
            _check_values(inner, where, depth + 1)
    elif isinstance(value, str) and re.search("[\ud800-\udfff]", value):
        raise Usage(f"{where} has half of a Unicode pair in {value!r:.60}.")
    elif isinstance(value, int | float) and not abs(value) < 2**63:
        raise Usage(f"{where} has a number that is too long. Put it in quotes.")
