"""Evaluates the conditions of `--when`: for which records one has just become true."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from ...runtime.readers import DecimalMark, Unreadable
from ..changes import Pair, amount, decimal_mark_in, minding
from .conditions import ORDERS, Condition, parse

# What a monitor remembers of a record beyond the last good data, by the record's key: the value that each `drops` or
# `rises` counts from, the last number of a field that has none now, and all that was read of a record that has gone.
Marks = dict[str, dict[str, Any]]

MOST_MARKS = 5_000  # records, or as many as differ in one run


@dataclass(slots=True)
class Fired:
    """The records that conditions fired for.

    `conditions` are those that fired. `unclear` has each field whose number can no longer be made out. `nulls` are
    the other records in which a field that a condition names has become null, or has other words in its place.
    """

    pairs: list[Pair] = field(default_factory=list[Pair])
    conditions: list[str] = field(default_factory=list[str])
    marks: Marks = field(default_factory=Marks)
    unclear: dict[str, str] = field(default_factory=dict[str, str])
    nulls: list[Pair] = field(default_factory=list[Pair])


@dataclass(frozen=True, slots=True)
class _Case:
    """One record's values, before and after.

    `then` and `now` have what each test reads. `then` is None for a record that was never seen.
    """

    pair: Pair
    then: dict[str, Any] | None
    now: dict[str, Any]


def evaluate_conditions(conditions: Sequence[str], pairs: Sequence[Pair], marks: Marks) -> Fired:
    """The records for which a condition has just become true, and the marks to keep for the next run.

    A drop counts from the highest value since the record's last alert, so a slow slide is caught too.
    """
    tests = [test for text in conditions for test in parse(text).tests()]
    moves = [test for test in tests if test.verb in ("drops", "rises") and test.value]
    reader, fired = _ValueReader(tests, pairs), Fired(marks=dict(marks))
    named = {test.field for test in tests}
    for pair in pairs:
        if pair.old == pair.new and not pair.changed_fields():
            continue
        case, unclear = reader.case_of(pair, fired.marks.pop(pair.key, None))
        fired.unclear |= unclear
        if has_fired := [text for text in conditions if _fires(parse(text), case)]:
            fired.conditions += [text for text in has_fired if text not in fired.conditions]
            fired.pairs.append(minding(_from_marks(case, moves), named))
        elif not named.isdisjoint(_emptied_fields(pair)):
            fired.nulls.append(pair)
        if pair.new is None:
            fired.marks[pair.key] = case.then or {}
        elif kept := _kept(case, reader.tests, [] if has_fired else moves):
            fired.marks[pair.key] = kept
    fired.marks = dict(list(fired.marks.items())[-max(MOST_MARKS, len(pairs)) :])
    return fired


def holding(text: str, pairs: Sequence[Pair]) -> list[Pair]:
    """The records for which a condition is true as they are, so that it will not fire until it has been false."""
    condition = parse(text)
    if condition.verb == "appears":
        return [pair for pair in pairs if condition.is_said_in(pair.new)]
    tests = list(condition.tests())
    reader, named = _ValueReader(tests, pairs), {test.field for test in tests if test.field}
    unchanged = (replace(pair, old=pair.new, words={}) for pair in pairs if named & {*(pair.new or ())})
    return [pair for pair in unchanged if _holds(condition, reader.case_of(pair, None)[0])]


def _emptied_fields(pair: Pair) -> list[str]:
    """The fields that have changed to null."""
    return [name for name, (_, now) in pair.changed_fields().items() if now is None]


class _ValueReader:
    """Reads the values that tests compare out of records, with one decimal mark for each field."""

    def __init__(self, tests: Sequence[Condition], pairs: Sequence[Pair]) -> None:
        self.tests = list(
            {_slot(test): test for test in tests if test.field and test.verb != "changes"}.values()
        )
        self._decimals: dict[str, DecimalMark | None] = {}
        for test in self.tests:
            values = ((side or {}).get(test.field) for pair in pairs for side in (pair.old, pair.new))
            self._decimals[test.field] = decimal_mark_in(values)

    def case_of(self, pair: Pair, known: dict[str, Any] | None) -> tuple[_Case, dict[str, str]]:
        """The pair's values over the record's `known` marks, and the fields that have just become unreadable."""
        was_unclear: dict[str, str] = {}
        is_unclear: dict[str, str] = {}
        then = known if pair.old is None else (known or {}) | self._read(pair.old, was_unclear)
        now = (then or {}) if pair.new is None else self._read(pair.new, is_unclear)
        return _Case(pair, then, now), {
            name: text for name, text in is_unclear.items() if name not in was_unclear
        }

    def _read(self, record: Any, unclear: dict[str, str]) -> dict[str, Any]:
        values: dict[str, Any] = {}
        for test in self.tests:
            value = record.get(test.field)
            try:
                read = amount(value, self._decimals[test.field]) if test.is_numeric else value
            except Unreadable as why:
                read, unclear[test.field] = None, f"{value!r:.80}, which {why}"
            if read is not None:
                values[_slot(test)] = read
        return values


def _from_marks(case: _Case, moves: Sequence[Condition]) -> Pair:
    """The pair to report. Where a drop or rise counted from a mark, that is its old value."""
    pair, starts = case.pair, dict[str, Any]()
    for test in moves:
        if _fires(test, case) and (start := _start(test, case)) != (case.then or {}).get(_slot(test)):
            starts[test.field] = start
    return replace(pair, old={**pair.old, **starts}) if pair.old and starts else pair


def _slot(test: Condition) -> str:
    return f"{'#' if test.is_numeric else '='}{test.field}"


def _mark(test: Condition) -> str:
    return f"{test.verb} {test.value}{'%' if test.percent else ''} {test.field}"


def _start(test: Condition, case: _Case) -> Any:
    then = case.then or {}
    return then.get(_mark(test), then.get(_slot(test)))


def _moved(test: Condition, case: _Case) -> float | None:
    """How far the value has gone the way of a `drops` or `rises`."""
    start, now = _start(test, case), case.now.get(_slot(test))
    return None if start is None or now is None else start - now if test.verb == "drops" else now - start


def _kept(case: _Case, reads: Sequence[Condition], moves: Sequence[Condition]) -> dict[str, Any]:
    lost = (_slot(test) for test in reads if test.is_numeric and _slot(test) not in case.now)
    kept = {slot: (case.then or {}).get(slot) for slot in lost}
    kept |= {
        _mark(test): _start(test, case) for test in moves if (by := _moved(test, case)) is None or by > 0
    }
    return {name: value for name, value in kept.items() if value is not None}


def _fires(condition: Condition, case: _Case) -> bool:
    if condition.verb == "or":  # One side that stays true must not silence the other.
        return any(_fires(part, case) for part in condition.parts)
    if case.pair.new is None and case.pair.noise:  # It has only dropped off a feed.
        return False
    if case.pair.new is None and not any(
        test.verb in ("removed", "disappears") for test in condition.tests()
    ):
        return False
    if not _holds(condition, case):
        return False
    if case.then is None:
        return True
    values = {slot: value for slot, value in case.then.items() if slot[0] in "#="}
    return not _holds(condition, _Case(Pair("", "", {}, {}), values, values))


def _holds(test: Condition, case: _Case) -> bool:
    old, new = case.pair.old, case.pair.new
    match test.verb:
        case "and" | "or":
            return (all if test.verb == "and" else any)(_holds(part, case) for part in test.parts)
        case "not":
            return not _holds(test.parts[0], case)
        case "new":
            return case.then is None
        case "added":
            return old is None
        case "removed":
            return new is None
        case "appears":
            return test.is_said_in(new) and not test.is_said_in(old)
        case "disappears":
            return test.is_said_in(old) and not test.is_said_in(new)
        case "changed" | "changes":
            fields = minding(case.pair, [test.field]).changed_fields()
            return test.field in fields if test.field else bool(fields)
        case "drops" | "rises":
            if (by := _moved(test, case)) is None or by <= 0:
                return False
            return by >= (test.value * abs(_start(test, case)) / 100 if test.percent else test.value) - 1e-9
        case _:
            return _compares(test, case.now.get(_slot(test)))


def _compares(test: Condition, now: Any) -> bool:
    """Whether a value passes a test that compares it with a constant."""
    match test.verb:
        case "contains":
            texts: list[Any] = now if type(now) is list else [now]  # pyright: ignore[reportUnknownVariableType]
            return any(_folded(test.value) in _folded(text) for text in texts if isinstance(text, str))
        case "=":
            return _folded(now) == _folded(test.value)
        case "!=":  # No number is not "a number other than 0".
            return _folded(now) != _folded(test.value) and not (test.is_numeric and now is None)
        case _:
            alike = now is not None if test.is_numeric else isinstance(now, str)
            return alike and ORDERS[test.verb](now, test.value)


def _folded(value: Any) -> Any:
    return value.casefold() if isinstance(value, str) else value
