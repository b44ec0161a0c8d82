"""Checking steps against a list's records and against the task, and saying them in words."""

import re
from collections.abc import Collection, Iterator, Sequence

from ...runtime.extract import Doubt as Unclear
from ...runtime.readers import is_quantity, shape_of
from ...runtime.runner import Row
from ..needs import Declined, Doubt
from ..prompt import bounds_in, figures_in, has_text, rank_in, said_in, singles_out
from ..trace import Fixed, Steps, Trace
from .conditions import ORDERING, holds, rank_of

_ENOUGH_TO_TELL = 3  # records, by which it shows that each has a text of its own
_ISO_DATE = re.compile(r"\d{4}-\d\d")
# Three parts or more, which are no groups of thousands and do not end in a year.
_VERSION = re.compile(r"(?i)v\d+(?:\.\d+)+\S*|(?!\d+(?:\.\d{3})+\Z)(?!\d+\.\d+\.\d{4})\d+(?:\.\d+){2,}\S*")


def check_steps(steps: Steps, rows: Sequence[Row]) -> None:
    """Raises `Declined` if a step names no field, or treats a text as a number or a number as a text."""
    for condition in steps.where:
        _check_field(rows, condition.field, "" if condition.operator == "contains" else condition.value)
    if steps.sort:
        _check_field(rows, steps.sort, None)
    for name in filter(
        None, [steps.sort, *(each.field for each in steps.where if each.operator in ORDERING)]
    ):
        _check_order(name, [row[name] for row in rows if isinstance(row[name], str)])
    if steps.aggregate not in (None, "count"):
        _check_field(rows, steps.of or "", 0)


def _check_field(rows: Sequence[Row], name: str, compared_with: object) -> None:
    """`compared_with` is None where the field's values are compared with each other."""
    if rows and name not in rows[0]:
        raise Declined(
            f"There is no field {name!r} to filter, sort or add up. There are: {', '.join(rows[0])}."
        )
    values = [row[name] for row in rows if row[name] is not None]
    several = dict if compared_with == "" else (dict, list)
    if any(isinstance(value, several) for value in values):
        raise Declined(f"{name} holds several values, so it cannot be compared or added up.")
    _check_type(name, values, compared_with)


def _check_type(name: str, values: list[object], compared_with: object) -> None:
    if texts := [value for value in values if isinstance(value, str)]:
        if isinstance(compared_with, int | float):
            raise Declined(
                f"{name} is text, such as {texts[0]!r}. Give its examples as numbers, or quote the value."
            )
    elif values and isinstance(compared_with, str) and not isinstance(values[0], list):
        raise Declined(f"{name} is not text, but such as {values[0]!r}, so it cannot be compared with one.")


def _check_order(name: str, texts: list[str]) -> None:
    """Raises `Declined` for amounts or dates as the page spells them, whose order is not that of their letters."""
    if all(map(_ISO_DATE.match, texts)) or all(map(_VERSION.fullmatch, texts)):
        return
    units = {re.sub(r"[\W\d]", "", text) for text in texts}
    is_measured = len(units) > 1 and all(map(is_quantity, texts))  # such as "2 hours ago" and "1 day ago"
    if set(map(shape_of, texts)) == {"amount"} or (is_measured and "date" not in map(shape_of, texts)):
        raise Declined(f"{name} is text, such as {texts[0]!r}. Give its examples as numbers or dates.")
    dates = [text for text in texts if shape_of(text) == "date"]
    if 2 * len(dates) > len(texts):
        raise Declined(
            f"{name} is text, such as {dates[0]!r}. To go by its date, give its examples as YYYY-MM-DD."
        )


def in_words(steps: Steps) -> str:
    said = [f"keep {c.field} {c.operator} {c.value!r}" for c in steps.where]
    if steps.sort:
        said.append(f"sort by {steps.sort}, {'highest' if steps.descending else 'lowest'} first")
    if steps.top:
        said.append(f"keep the first {steps.top}")
    if steps.aggregate:
        said.append(f"give the {steps.aggregate} of {steps.of or 'the records'}")
    return "; ".join(said)


def kept_by(steps: Steps, rows: Sequence[Row], names: Collection[str], *, beyond_top: int = 0) -> list[int]:
    """The places of the rows that the steps may leave, as far as their fields `names` tell. Raises `Declined`."""
    where = [condition for condition in steps.where if condition.field in names]
    sort = steps.sort if steps.sort in names else None
    clear: list[Row] = [
        {name: None if isinstance(value, Unclear) else value for name, value in row.items()} for row in rows
    ]
    check_steps(Steps(where=where, sort=sort), clear)
    try:
        places = [place for place, row in enumerate(clear) if all(holds(each, row) for each in where)]
        if sort:
            values = {
                place: rank_of(clear[place][sort]) for place in places if clear[place][sort] is not None
            }
            places = sorted(values, key=values.__getitem__, reverse=steps.descending)
    except TypeError:
        raise Declined("A field has both text and numbers, so it cannot be compared.") from None
    is_decided = where == steps.where and sort == steps.sort
    return places[: steps.top + beyond_top] if steps.top and is_decided else places


def steps_beyond(steps: Steps, names: Collection[str], key: str | None = None) -> Steps:
    """The conditions that are left for linked pages by a list with these fields, as the nested list `key` has them."""
    left = [condition for condition in steps.where if condition.field not in names]
    return Steps(
        where=[each.model_copy(update={"field": each.field.removeprefix(f"{key}.")}) for each in left]
    )


def frozen_by(trace: Trace, steps: Steps, rows: Sequence[Row]) -> Iterator[Doubt]:
    """A doubt for each of an agent's conditions that keeps one record by a text which the task does not name."""
    if trace.task.author != "agent" or trace.all(Fixed):
        return
    said = said_in(trace.task)
    for each in steps.where:
        texts = [text for row in rows if isinstance(text := row.get(each.field), str)]
        is_a_key = len(set(texts)) == len(texts) >= _ENOUGH_TO_TELL
        if each.operator != "==" or not is_a_key or (value := str(each.value)) not in texts:
            continue
        if not (has_text(said, value) or singles_out(said, value, set(texts) - {value})):
            yield Doubt(
                "frozen",
                f"Every run would keep only the record whose {each.field} is {value!r}, of today's {len(rows)}.",
                "To pick it anew on each run, give sort and top. If this very record is meant, give fixed=true.",
            )


def unmet_wishes(said: str, taken: Sequence[Steps], addresses: Sequence[str]) -> Iterator[Doubt]:
    """Doubts about a bound or an order that the task seems to name, and that is in no step and in no address."""
    met: list[object] = [value for steps in taken for value in (steps.top, *(c.value for c in steps.where))]
    for address in addresses:
        met += figures_in(re.sub(r"\A\w+://[^/]*", "", address))
    for bound, figure in bounds_in(said):
        if figure not in met:
            text = (
                f"The task says {bound!r}, and the skill has no such filter: it may give other records too."
            )
            yield Doubt("guess", text, "Give where.")
    if (order := rank_in(said)) and not any(steps.sort or steps.aggregate for steps in taken):
        yield Doubt(
            "guess",
            f"The task says {order!r}, and the skill does not sort: it keeps the site's order.",
            "Give sort.",
        )
