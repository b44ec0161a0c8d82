"""A field of a JSON page whose value stands in the HTML of a string, and is read there as on a page."""

import copy
from collections.abc import Sequence
from dataclasses import replace

from ....runtime.extract import Field
from ....runtime.locators import Inside, markup_at
from ...ground import Target, area_of, fragments_of
from ...values import scalars_of
from .cases import Case

_VALUES_TRIED = 3


def string_holding(cases: Sequence[Case]) -> str | None:
    """The expression for the HTML that has the first example, if no plain member of the JSON has it."""
    case = next((case for case in cases if case.items), None)
    if case is None or case.scope is not case.page.root or not (fragments := fragments_of(case.page)):
        return None
    values = [value for _, value in scalars_of(case.value)[:_VALUES_TRIED]]
    places = (
        place for value in values for place in case.area.places(Target(value, case.area.kind_of(value)))
    )
    if not values or any("</" not in place.text for place in places):
        return None
    holding = (each for each in fragments if all(map(area_of(case.page, each.tree).has, values)))
    return next((each.expression for each in holding if not each.is_spread), None)


def cases_inside(expression: str, cases: Sequence[Case]) -> list[Case]:
    return [replace(case, scope=markup_at(case.page, case.scope, expression)) for case in cases]


def field_inside(expression: str, field: Field) -> Field:
    """The field of that HTML, as one of the JSON page."""
    outer = copy.copy(field)
    outer.locators = tuple(
        Inside(expression, replace(each, read=None, veto=True), read=each.read, veto=each.veto)
        for each in field.locators
    )
    return outer
