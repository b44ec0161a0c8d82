"""Learning a record, or a list of records, from examples. Each may hold the other."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from ....runtime.extract import Doubt, Field, is_outside
from ....runtime.locators import Inside
from ....runtime.runner import Member, Record, Records, Row
from ...ground import fragments_of, unmatched
from ...values import scalars_of, spread
from ..features import F
from ..fields import UNKNOWN, Case, Chosen, Hint, cases_inside, choose_field, choose_pinned, why_refused
from .alignment import Alignment, alignments
from .groups import is_group, is_part
from .learned import Ambiguity, Learned, Unread
from .levels import levels_of
from .rows import rows_on
from .scoring import Scored, best_of, scored
from .seeds import cases_of, identity
from .strays import Classifier
from .unlabelled import alike_records, learn_with_unlabelled, varied_records

# For some field names, what the user's schema or a reviewer has chosen.
Choices = Mapping[str, Hint]

_FIRST_EXAMPLES = 8  # of each sample. Those that come out wrong join them.
_ROUNDS = 4
_PAGES = 6


def learn_record(
    cases: Sequence[Case], choices: Choices, prefix: str = "", *, hasty: bool = False
) -> Learned[Record]:
    """A record with a field for each name in the cases' values, which are example records or UNKNOWN."""
    learned = Learned(Record())
    names = dict.fromkeys(name for case in cases for name in case.fields)
    for name in names:
        own = [_for_field(case, name) for case in cases]
        if (member := _learn_member(prefix + name, own, choices, learned, hasty)) is not None:
            learned.extractor.fields[name] = member
    learned.features *= 1 / max(1, len(names))
    return learned


def learn_pages(labelled: Sequence[Case], others: Sequence[Case], choices: Choices) -> Learned[Record]:
    """One record a page, for many pages of one kind."""
    first = spread(others, _PAGES)
    return learn_with_unlabelled(lambda cases: learn_record(cases, choices), labelled, others, first)


def _for_field(case: Case, name: str) -> Case:
    if not (record := case.fields):
        return case
    others = {other: value for other, value in record.items() if other != name}
    return replace(case, value=record.get(name, UNKNOWN), others=others)


def _learn_member(
    name: str, cases: list[Case], choices: Choices, into: Learned[Record], hasty: bool
) -> Member | None:
    """A field, an inner record or an inner list. Its features and doubts are added to `into`."""
    items = [item for case in cases for item in case.items]
    inner: Learned[Record] | Learned[Records] | None = None
    if any(isinstance(case.value, dict) for case in cases):
        inner = learn_record(cases, choices, f"{name}.", hasty=hasty)
    elif any(isinstance(item, dict) for item in items):
        inner = learn_records(cases, choices, f"{name}.")
    elif not any(isinstance(item, list) for item in items):
        own_name = name.rpartition(".")[2]
        taken = [each.locators[0] for each in into.extractor.fields.values() if isinstance(each, Field)]
        hint = choices.get(own_name, Hint())
        if hint.explains_nulls:
            cases = [case for case in cases if case.value is not None]
        if chosen := choose_pinned(own_name, cases, hint) or choose_field(
            own_name, cases, hint.allowed, hasty=hasty, keep_rival=not hasty, taken=taken
        ):
            into.features += chosen.features
            into.picks_one |= chosen.picks_one
            into.ambiguities += _first_ambiguity(name, cases, chosen)
            if chosen.other_label:
                into.other_labels[own_name] = chosen.other_label.text
            return hint.applied(chosen.field)
    if inner is None:
        into.unread.append(_unread(name, cases))
        into.features += F.unread_field
        return None
    into.features += inner.features
    into.unread += inner.unread
    return inner.extractor if inner.extractor.fields else None


def _first_ambiguity(name: str, cases: list[Case], chosen: Chosen) -> list[Ambiguity]:
    for place, case in enumerate(cases):
        options = dict.fromkeys(values[place] for values in (chosen.values, *chosen.rivals))
        clear = tuple(option for option in options if not isinstance(option, Doubt))
        if len(clear) > 1 and case.value is UNKNOWN:
            return [Ambiguity(name, case.page, case.scope, clear)]
    return []


def _unread(name: str, cases: Sequence[Case]) -> Unread:
    if why_refused(name.rpartition(".")[2], cases):
        return Unread(name, cases[0].page, None, cases)
    for case in cases:
        area = replace(case, scope=case.page.root).area
        for _, value in spread(scalars_of(case.value), 200):
            if not area.has(value):
                return Unread(name, case.page, value, cases)
    return Unread(name, cases[0].page, None, cases)


def learn_records(samples: Sequence[Case], choices: Choices, prefix: str = "") -> Learned[Records] | None:
    """The list in the samples, whose values are some of their records, or UNKNOWN. None if there is no such list."""
    learned = _learn_list(samples, choices, prefix)
    first = next((sample for sample in samples if sample.items), None)
    if (learned and not learned.unread) or first is None or first.scope is not first.page.root:
        return learned
    for expression, *_ in fragments_of(first.page):
        inner = _learn_list(cases_inside(expression, samples), choices, prefix)
        if inner and (learned is None or len(inner.unread) < len(learned.unread)):
            records = Records(Inside(expression, inner.extractor.locator), inner.extractor.fields)
            learned = replace(inner, extractor=records)
    return learned


def _learn_list(samples: Sequence[Case], choices: Choices, prefix: str) -> Learned[Records] | None:
    labelled = [sample for sample in samples if sample.items]
    rows = [spread(s.items, _FIRST_EXAMPLES) if place < _PAGES else [] for place, s in enumerate(labelled)]
    learned: Learned[Records] | None = None
    for _ in range(_ROUNDS):
        if (best := _best_locator(labelled, rows, choices, prefix)) is None:
            break
        learned = _with_fields(best, _examples(best.alignment, rows), samples, choices, prefix)
        more = [_with_missed(learned.extractor, *pair) for pair in zip(labelled, rows, strict=True)]
        if more == rows:
            break
        rows = more
    return learned


def _with_missed(records: Records, sample: Case, tried: list[Row]) -> list[Row]:
    """The examples that were learned from, and a few of the sample's others that come out wrong."""
    rows = records.unchecked(sample.page, sample.scope) if sample.is_record else rows_on(sample.page, records)
    wrong = unmatched(sample.items, rows, sample.page, records.fields)
    chosen = set(map(id, tried + spread([row for row in wrong if row not in tried], 5)))
    return [row for row in sample.items if id(row) in chosen]


def _examples(alignment: Alignment, rows: Sequence[list[Row]]) -> list[Case]:
    flat = [row for some in rows for row in some]
    return [replace(case, value=row) for case, row in zip(alignment.examples, flat, strict=True)]


def _best_locator(
    samples: Sequence[Case], rows: Sequence[list[Row]], choices: Choices, prefix: str
) -> Scored | None:
    """Drafts the fields at each level, takes the level's best locator by that draft, and ranks those."""
    levels = levels_of(alignments(samples, rows))
    most = max((level[0].inside for level in levels), default=0)
    tried: list[tuple[Scored, Learned[Record]]] = []
    for level in levels:
        outside = most - level[0].inside
        if tried and outside > most / 2:
            break
        examples = _examples(level[0], rows)
        draft = learn_record([*examples, *alike_records(examples, level)], choices, prefix, hasty=True)
        if not all(map(is_outside, draft.extractor.fields.values())):
            classifier = Classifier(Records(level[0].candidate.locator, draft.extractor.fields), examples)
            best = best_of([scored(alignment, classifier) for alignment in level], F.missed_records)
            # A doubtful class speaks for another selector, not for a part of the record in its place.
            best = replace(best, features=best.features.without(F.one_state))
            tried.append((best.plus(draft.features + F.value_outside * outside), draft))
    options = _with_sizes(tried)
    return best_of(options, F.shorter_list) if options else None


def _with_sizes(tried: list[tuple[Scored, Learned[Record]]]) -> list[Scored]:
    """The options, with a feature for each whose scopes are parts of another's records, or groups of them."""
    # What no option reads may be on each record's own page.
    fewest = min((len(draft.unread) for _, draft in tried), default=0)
    complete = [(option, draft) for option, draft in tried if len(draft.unread) == fewest]
    sized: list[tuple[Scored, Learned[Record]]] = []
    for option, draft in tried:
        is_small = any(is_part(option, outer, picks_one=its.picks_one) for outer, its in complete)
        sized.append((option.plus(F.record_parts.when(is_small)), draft))
    inner = [
        (option, draft.extractor.fields.values()) for option, draft in sized if len(draft.unread) == fewest
    ]
    return [
        option.plus(F.group.when(any(is_group(option, *each, picks_one=draft.picks_one) for each in inner)))
        for option, draft in sized
    ]


def _with_fields(
    best: Scored, examples: list[Case], samples: Sequence[Case], choices: Choices, prefix: str
) -> Learned[Records]:
    """Chooses the fields again, now that there are other records to try them on."""
    taken = {identity(case.page, case.scope) for case in examples}
    others = [
        case for case in cases_of(best.locator, samples) if identity(case.page, case.scope) not in taken
    ]
    record = learn_with_unlabelled(
        lambda cases: learn_record(cases, choices, prefix), examples, others, varied_records(others)
    )
    records = Records(best.locator, record.extractor.fields)
    return Learned(records, record.features, record.unread, record.ambiguities)
