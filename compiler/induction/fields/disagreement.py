"""Why a field could not be learned: which example disagrees, what its record has instead, and what to do."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, cast

from ....runtime.extract import is_value
from ....runtime.identity import identifiers
from ...ground import AttrPlace, Place, Target, TextPlace, how_to_give, is_same
from ...values import shown, spread
from .cases import UNKNOWN, Case
from .choose import choose_field, why_refused

_MOST_EXAMPLES = 8
_TRIED_WITHOUT = 6
_KINDS: dict[type, str] = {
    str: "text",
    int: "a number",
    float: "a number",
    bool: "a yes or no",
    list: "a list",
}


def why_unread(name: str, cases: Sequence[Case]) -> str:
    """Sentences on a field that no reading gives every example of. `name` is its own, with no dots."""
    given = [case for case in cases if case.value is not UNKNOWN]
    if not any(case.items for case in given):
        return "no example has a value for it. Add a record that has one, or leave the field out."
    if any(isinstance(item, dict | list) for case in given for item in case.items):
        return "its examples are not built alike, or their records were not found. Give each the same fields."
    given = _telling(given)
    return (
        why_refused(name, cases) or _odd_one_out(name, given) or _unlike_kinds(given) or _no_rule(name, given)
    )


def _telling(cases: list[Case]) -> list[Case]:
    """A few of many examples, among them any whose value is not in its record."""
    absent = [case for case in spread(cases, 200) if not all(map(case.area.has, case.items))][:2]
    return [*(case for case in spread(cases, _MOST_EXAMPLES) if case not in absent), *absent]


def _odd_one_out(name: str, cases: list[Case]) -> str | None:
    """The words for the one example without which the others have a reading."""
    suspects = sorted(cases, key=lambda case: bool(case.items) and all(map(case.area.has, case.items)))
    for odd in suspects[:_TRIED_WITHOUT] if len(cases) > 1 else ():
        others = [case for case in cases if case is not odd]
        if chosen := choose_field(name, [*others, replace(odd, value=UNKNOWN, stranger=True)], hasty=True):
            where = _called(others[0]) if len(others) == 1 else "the other examples"
            return _disagreement(
                name, odd, chosen.values[-1], where, chosen.field.locators[0].find(odd.page, odd.scope)
            )
    return None


def _disagreement(name: str, odd: Case, found: Any, others: str, texts: Sequence[object]) -> str:
    said = f"{_called(odd)} has {shown(odd.value)}"
    if isinstance(found, tuple):
        found = list(cast("tuple[object, ...]", found))
    if absent := _absent(odd):
        said = f"{shown(absent[0])} is not on {odd.page.url}. It is given in {_called(odd)}"
    if not is_value(found):
        has = (
            f"{', '.join(map(shown, texts[:3]))}, which is not one value of that kind" if texts else "nothing"
        )
        way_on = "give null" if not texts else "give the field as text, just as the page has it"
        return (
            f"{said}, but in the place that fits {others} it shows {has}. {_where_else(odd)}"
            f"For that record {way_on}, or take another record as the example."
        )
    said += f", but in the place that fits {others} the page has {shown(found)}."
    if twin := next((other for other, value in odd.others.items() if is_same(value, found, odd.page)), None):
        return f"{said} The example gives that as {twin}: are the two swapped?"
    return f"{said} Give that, or if the page is wrong there, take another record as the example."


def _where_else(case: Case) -> str:
    places = [place for item in case.items[:1] for place in _places(case, item)]
    return f"Its value stands elsewhere, {_described(places[0])}. " if places else ""


def _unlike_kinds(cases: list[Case]) -> str | None:
    first, *rest = (case for case in cases if case.items)
    kind = _type_in_words(first)
    if (other := next((case for case in rest if _type_in_words(case) != kind), None)) is None:
        return None
    return (
        f"{_called(first)} has {kind}, {shown(first.value)}, and {_called(other)} has "
        f"{_type_in_words(other)}, {shown(other.value)}. Give them in one form."
    )


def _type_in_words(case: Case) -> str | None:
    return _KINDS.get(type(cast("object", case.items[0])))


def _no_rule(name: str, cases: list[Case]) -> str:
    """The words for examples of which no single one is at fault."""
    filled = [case for case in cases if case.items]
    if len(filled) > 1 and not any(_absent(case) or any(map(case.area.has, case.items)) for case in filled):
        first = filled[0]
        return (
            f"the other fields make records such as {shown(_text_of(first))}, and no example's value stands in its "
            f"record: {shown(first.value)} is {_place_of(replace(first, scope=first.page.root))}. "
            "Take this field from within the record, or leave it out."
        )
    for case in cases:
        for item in case.items:
            if not isinstance(item, bool) and not case.area.has(item):
                return _not_in_its_record(case, item)
    alone = [case for case in filled if not choose_field(name, [case], hasty=True, certain=True)]
    if not alone and len(cases) > 1:
        places = "; ".join(f"{_called(case)} has {shown(case.value)} {_place_of(case)}" for case in cases[:3])
        return (
            f"its examples stand in places that have nothing in common: {places}. "
            "Give only the examples of one kind, or make a field for each kind."
        )
    case = (alone or filled)[0]
    if len(case.items) > 1:
        return (
            f"each item of {shown(case.value)} is on {case.page.url}, but no one place has just these, in this "
            "order. Give all of the items that stand together, each as the page has it."
        )
    return (
        f"{shown(case.value)} stands {_place_of(case)}, and nothing there marks where such a value begins and ends. "
        "Give that whole text instead, or leave the field out."
    )


def _not_in_its_record(case: Case, value: Any) -> str:
    advice = how_to_give(case.area, value)
    if value in _absent(case):
        return f"{shown(value)} is not on {case.page.url}. {advice}"
    return f"{shown(value)} is on {case.page.url}, but not in {_called(case)}. {advice}"


def _absent(case: Case) -> list[Any]:
    """The example's values that are nowhere on its page."""
    page = replace(case, scope=case.page.root).area
    return [item for item in case.items if not isinstance(item, bool) and not page.has(item)]


def _places(case: Case, value: Any) -> list[Place]:
    return case.area.places(Target(value, case.area.kind_of(value)))


def _place_of(case: Case) -> str:
    places = [place for item in case.items[:1] for place in _places(case, item)]
    return _described(places[0]) if places else "in no place of its own"


def _described(place: Place) -> str:
    text = shown(" ".join(place.text.split()))
    if isinstance(place, TextPlace):
        return f"in the <{place.element.tag}> {text}"
    if isinstance(place, AttrPlace):
        return f"in the attribute {place.name}={text}"
    return f"at {'.'.join(map(str, place.keys[-3:]))}, in {text}"


def _text_of(case: Case) -> str:
    texts = (text for place, text in case.area.texts() if not isinstance(place, AttrPlace))
    return " ".join(" ".join(texts).split())


def _called(case: Case) -> str:
    """The example by its likeliest name, or else by its page."""
    kinds = identifiers([case.others])
    texts = {
        name: value for name, value in case.others.items() if isinstance(value, str) and case.area.has(value)
    }
    if name := min(
        texts, key=lambda name: ("://" in texts[name], kinds.get(name, len(kinds) + 9)), default=None
    ):
        return f"the example whose {name} is {shown(texts[name], 60)}"
    if case.is_record and (start := _text_of(case)):
        return f"the record {shown(start, 40)}"
    return f"the example on {case.page.url}"
