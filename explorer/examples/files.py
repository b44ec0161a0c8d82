"""Examples in a JSON, YAML or CSV file."""

import re
from pathlib import Path
from typing import Any, cast

from ...compiler.selection import parse_steps
from ...runtime import Row, Usage
from ...runtime.fetch import origin_of
from ...runtime.files import parse_json, read_text, table_rows
from ...runtime.files.spreadsheet_numbers import decimal_marks, is_semicolon_table, plain_number
from .given import Given, GivenList, typed_rows, value_or_list
from .spreadsheet_dates import iso_dates

_KEYS = ("url", "expected", "form", "json", "submit", "through")
_LIST_KEYS = ("url", "record", "where", "sort", "top")
_DEEPEST = 20


def read_examples(path: Path) -> list[Given]:
    text = read_text(path)
    if path.suffix.lower() in (".yaml", ".yml"):
        entries = _yaml(text, path)
    elif text.lstrip()[:1] in ("[", "{") or path.suffix.lower() == ".json":
        entries = parse_json(text, path)
    else:
        return _from_table(text, path)
    entries = cast("list[Any]", entries if isinstance(entries, list) else [entries])
    if not any(entries):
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
        if node is None or (node.value == "~" and not node.style):
            return None
        return node.value if node.style else _cell(node.value)

    try:
        if any(isinstance(event, yaml.AliasEvent) for event in cast("Any", yaml).parse(text)):
            raise Usage(f"{path} uses a YAML alias (*name). Write the values out.")
        return plain(cast("Any", yaml).compose(text, yaml.SafeLoader), 0)
    except (yaml.YAMLError, RecursionError) as error:
        raise Usage(f"{path} is not valid YAML: {' '.join(str(error).split())}") from None


def _cell(text: str) -> Any:
    return (
        None
        if not text
        else value_or_list(text.lower() if text in ("TRUE", "FALSE", "True", "False") else text)
    )


def _from_table(text: str, path: Path) -> list[Given]:
    """The first column called url is the page; left empty, it is the one above. Several rows for a page are a list."""
    urls: list[str] = []
    rows: list[dict[str, str]] = []
    for line, cells in table_rows(text, path, lambda name: name.casefold() == "url", "a url column"):
        url = cells.pop(next(name for name in cells if name.casefold() == "url")) or "".join(urls[-1:])
        if origin_of(url) is None:
            raise Usage(
                f"{path}, line {line}, has {url!r} for its url. Give a web address, or remove the line."
            )
        urls.append(url)
        rows.append(cells)
    if not rows or not rows[0]:
        raise Usage(f"{path} has no examples. It needs a url column, a column for each field, and some rows.")
    for name in rows[0]:
        for row, cell in zip(
            rows, iso_dates([row[name] for row in rows], f"{path}, under {name}"), strict=True
        ):
            row[name] = cell
    _respell_numbers(rows, path, has_semicolons=is_semicolon_table(text, len(rows)))
    pages: dict[str, list[Row]] = {}
    for url, record in zip(urls, typed_rows(rows, _cell), strict=True):
        pages.setdefault(url, []).append(record)
    return [Given(url, some if len(pages) < len(rows) else some[0]) for url, some in pages.items()]


def _respell_numbers(rows: list[dict[str, str]], path: Path, *, has_semicolons: bool) -> None:
    """Rewrite each column of a spreadsheet's numbers as Python spells them. Raises `Usage` if one is ambiguous.

    A column that could have either decimal mark has that of the others, as one program saved them all.
    """
    marks = {name: decimal_marks(row[name] for row in rows) for name in rows[0]}
    settled = {own[0] for own in marks.values() if len(own) == 1}
    for name, own in marks.items():
        column = [row[name] for row in rows]
        possible = settled if len(own) > 1 and len(settled) == 1 else own
        readings = {tuple(plain_number(cell, mark) for cell in column) for mark in possible}
        if len(readings) == 1:
            for row, cell in zip(rows, readings.pop(), strict=True):
                row[name] = cell
        elif readings and has_semicolons and (dotted := [c for c in column if "." in c]):
            raise Usage(
                f"{path}: {dotted[0]} under {name} could be {dotted[0].replace('.', '')} or a fraction. "
                "Write it with no thousands mark, or with a fourth decimal."
            )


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
    if not all(isinstance(row, dict) and row != {} for row in rows):
        raise Usage(
            f'{where}: "expected" must be a record such as {{"name": "Copper kettle"}}, or a list of records.'
        )
    _check_values(expected, where, 0)
    if sum(key in fields for key in _KEYS[2:5]) > 1 or not all(
        isinstance(fields.get(key, {}), dict) for key in ("form", "submit")
    ):
        raise Usage(f'{where} may have one of "form", "json" and "submit", each with names and values.')
    if "submit" in fields:
        fields["submit"] = {
            name: "" if value is None else str(value) for name, value in fields["submit"].items()
        }
    if through := fields.pop("through", None):
        lists = cast("list[Any]", through if isinstance(through, list) else [through])
        fields["through"] = [_list(each, f'{where}, "through"') for each in lists]
    return Given(**fields | {"url": fields["url"].strip()})


def _list(entry: Any, where: str) -> GivenList:
    """An address, or one with what picks its records."""
    fields = cast("Row", entry) if isinstance(entry, dict) else {"url": entry}
    url, record, conditions, sort, top = (fields.get(key) for key in _LIST_KEYS)
    conditions = cast(
        "list[Any]", conditions if isinstance(conditions, list) else [conditions] if conditions else []
    )
    are_texts = all(isinstance(each, str) for each in (url, sort or "", *conditions))
    is_a_count = top is None or (type(top) is int and top > 0)
    if not (are_texts and is_a_count and isinstance(record or {}, dict)) or fields.keys() - set(_LIST_KEYS):
        raise Usage(
            f'{where} takes the address of a list, or one such as {{"url": ..., "record": {{"form": "10-Q"}}, '
            '"where": ["form == 10-Q"], "sort": "-filed", "top": 1}.'
        )
    _check_values(record, where, 0)
    return GivenList(str(url).strip(), record or {}, parse_steps(conditions, sort, top))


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
