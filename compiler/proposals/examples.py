"""The examples that teach the learner a proposal, and the columns that it does not bear out."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from ...runtime.document import normalise
from ...runtime.extract import Absent, Doubt
from ...runtime.runner import Records, Row
from ..ground import is_same
from ..induction.fields import Case
from ..induction.records import Learned, learn_records
from ..values import rows_of, spread, without_fields
from .proposal import Proposal

_EXAMPLES = 3
_ROUNDS = 3
_FOUND = 0.85  # If the learner finds fewer of the rows, those that it misses are no strays.
_UNREAD = "no one rule reads it in every record"
_MISREAD = "its rule reads something else in some records"


@dataclass(slots=True)
class Lesson:
    """`expected` is the example to learn from. `left_out` says why, for each column that it lacks."""

    expected: Row | list[Row]
    left_out: dict[str, str] = field(default_factory=dict[str, str])
    surplus: Sequence[str] = ()

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys(name for row in rows_of(self.expected) for name in row))

    @property
    def notes(self) -> list[str]:
        notes = [
            f"{name} is left out: {why}. To have it, give its value with `wellworn learn --add`."
            for name, why in self.left_out.items()
        ]
        if self.surplus:
            notes.append(f"Only the first columns are taken, and not {', '.join(self.surplus):.300}.")
        return notes

    def leave_out(self, names: Sequence[str], why: str) -> None:
        self.left_out |= dict.fromkeys(names, why)
        self.expected = without_fields(self.expected, set(names))


def lesson_for(proposal: Proposal) -> Lesson:
    """A few of a list's rows, and those that the learner gets wrong without them; or a lone record as it is."""
    rows, page = proposal.rows, proposal.page
    if proposal.subject != "list":
        return Lesson(rows[0], surplus=proposal.surplus)
    examples = {place: _filled(rows[place]) for place in _telling(rows)}
    left_out: dict[str, str] = {}
    for rounds_left in reversed(range(_ROUNDS)):
        expected = _expected(examples, left_out)
        if not any(expected) or (learned := learn_records([Case(page, page.root, expected)], {})) is None:
            break
        left_out |= {unread.name: _UNREAD for unread in learned.unread}
        read = learned.extractor.unchecked(page, page.root)
        pairs = _pairs(rows, read)
        mistakes = _mistakes(proposal, rows, pairs, learned)
        if len(read) < _FOUND * len(rows):
            mistakes |= {place: set(_filled(row)) for place, row in enumerate(rows) if place not in pairs}
        new = {
            frozenset(names): place
            for place, names in mistakes.items()
            if names - examples.get(place, {}).keys()
        }
        if not new or not rounds_left:
            wrong = (n for at, row in pairs.items() for n in row if _is_wrong(proposal, rows[at], n, row[n]))
            left_out |= dict.fromkeys(wrong, _MISREAD)
            break
        for names, place in spread(list(new.items()), _EXAMPLES):
            examples[place] = _filled(rows[place]) | {name: rows[place][name] for name in sorted(names)}
    return Lesson(_expected(examples, left_out), left_out, proposal.surplus)


def _filled(row: Row) -> Row:
    return {name: value for name, value in row.items() if value is not None}


def _expected(examples: dict[int, Row], left_out: dict[str, str]) -> list[Row]:
    rows = (
        {n: value for n, value in examples[place].items() if n not in left_out} for place in sorted(examples)
    )
    return sorted(rows, key=lambda row: -len(row))  # The first one's order is that of the columns.


def _telling(rows: Sequence[Row]) -> list[int]:
    """Some rows of the usual kind from all over the list, and one for each column that those lack."""
    kinds = [frozenset(_filled(row)) for row in rows]
    usual = {
        name
        for name, count in Counter(name for kind in kinds for name in kind).items()
        if 2 * count > len(rows)
    }
    distinct = {repr(rows[place]): place for place in reversed(range(len(rows)))}
    whole = [place for place in sorted(distinct.values()) if usual <= kinds[place]]
    chosen = whole[:: max(1, -(-len(whole) // _EXAMPLES))]
    for name in rows[0]:
        if not any(name in kinds[place] for place in chosen):
            chosen += [place for place, kind in enumerate(kinds) if name in kind][:2]
    return chosen


def _pairs(rows: list[Row], read: list[Row]) -> dict[int, Row]:
    """What the learner has read for each of the proposed rows, by the column that tells most of them apart."""
    best: dict[int, Row] = {}
    for name in read[0] if read else ():
        keys = [str(row[name]) for row in rows]
        counts, by_key = Counter(keys), {str(row[name]): row for row in read if row[name] is not None}
        found = {place: by_key[key] for place, key in enumerate(keys) if counts[key] == 1 and key in by_key}
        best = max(best, found, key=len)
    is_in_step = len(read) == len(rows) and all(read[place] is row for place, row in best.items())
    return dict(enumerate(read)) if is_in_step else best


def _mistakes(
    proposal: Proposal, rows: list[Row], pairs: dict[int, Row], learned: Learned[Records]
) -> dict[int, set[str]]:
    """For each row, the columns that the learner misses, misreads or is unsure of."""
    unsure = [(each.name, learned.extractor.rows(each.page, [each.scope])[0]) for each in learned.ambiguities]
    found: dict[int, set[str]] = {}
    for place, read in pairs.items():
        row = rows[place]
        names = {name for name in read if _is_wrong(proposal, row, name, read[name])}
        names |= {name for name in read if _is_null(read[name]) and row[name] is not None}
        found[place] = names | {name for name, other in unsure if other == read}
    return found


def _is_null(value: Any) -> bool:
    return value is None or value == [] or isinstance(value, Absent)


def _is_wrong(proposal: Proposal, row: Row, name: str, read: Any) -> bool:
    """Whether the value is in doubt, is not the proposed one, or is another column's where this one has none."""
    if _is_null(read) or isinstance(read, Doubt):
        return not _is_null(read)
    if row[name] is None:
        return any(is_same(value, read, proposal.page) for value in _filled(row).values())
    if row[name] == read or is_same(row[name], read, proposal.page):
        return False
    ours, theirs = normalise(str(row[name])), normalise(str(read))
    return not (isinstance(read, str) and not read.startswith("http") and (ours in theirs or theirs in ours))
