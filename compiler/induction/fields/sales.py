"""Prices on sale: the former one, and the one to pay beside it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from ....runtime.document import (
    Document,
    Element,
    Node,
    is_former_price,
    name_words,
    names_former_price,
    per_page,
    regions_of,
    text_of,
)
from ....runtime.readers import Raw, figures_in, is_price, prices_in, qualifier_in
from ...ground import Target, TextPlace, area_of
from .atoms import classes_of
from .cases import Case
from .names import fits_name, is_of_a_state, names_one_price
from .trial import Reading, Trial

_NEAR = 3  # levels from a former price up to what holds the one to pay
_LONGEST = 60  # characters of a price with its label


@dataclass(frozen=True, slots=True)
class Sale:
    """A former price and the one to pay, as the page spells them, and the element that holds both."""

    former: str
    live: str
    holder: Element


def former_price_alone(trial: Trial) -> Sale | None:
    """The sale of which an example gives the former price, while none of its fields has the one to pay."""
    if names_one_price(trial.spec.name) or trial.spec.kind not in ("number", "text"):
        return None
    for index in trial.filled:
        case, target = trial.cases[index], trial.targets[index][0]
        if not (target.amounts or is_price(str(target.value))):
            continue
        shown = [place for place in case.area.places(target) if isinstance(place, TextPlace)]
        others = [place.element for place in shown if not _is_former(case, place.element)]
        if len(others) == len(shown):
            continue
        for sale in list(_sales_in(case)) or _sales_in(replace(case, scope=case.page.root)):
            is_taken = any(_is_in(value, sale.live, case) for value in case.others.values())
            are_copies = all(sale.holder in (each, *each.ancestors) for each in others)  # for screen readers
            if _is_in(target.value, sale.former, case) and are_copies and not is_taken:
                return sale
    return None


def with_prices_to_pay(trial: Trial, best: Reading) -> list[Case] | None:
    """The cases, with the price to pay as the value of each unlabelled one on sale in which the best misses it.

    None if there is no such case, or if the field is not for the price to pay.
    """
    if not trial.unlabelled or not _is_the_price_to_pay(trial):
        return None
    cases = list(trial.cases)
    for index in trial.unlabelled:
        case = cases[index]
        sales = [sale for sale in _sales_in(case) if case.is_record or _stands_alike(trial, best, sale)]
        if len(sales) != 1 or _is_in(best.values[index], sales[0].live, case):
            continue
        if (value := _as_the_examples(trial, best, sales[0].live, index)) is not None:
            cases[index] = replace(case, value=value)
    return cases if any(new is not old for new, old in zip(cases, trial.cases, strict=True)) else None


def _is_the_price_to_pay(trial: Trial) -> bool:
    """Whether the examples are prices, named as just that or the only ones of their records."""
    if trial.spec.many or trial.has_nulls or names_one_price(trial.spec.name):
        return False
    is_named = all(fits_name("price", word) for word in name_words(trial.spec.name))
    for index in trial.filled:
        case, value = trial.cases[index], trial.targets[index][0].value
        live = [text_of(each) for each in _prices_in(case.page, case.scope) if _is_to_pay(case, each)]
        own = [price for price in live if _is_in(value, price, case)]
        if not own or not (is_named or own == live) or any(is_of_a_state("", name) for name in case.others):
            return False
    return True


def _as_the_examples(trial: Trial, best: Reading, price: str, index: int) -> Raw | None:
    """The price as a number, as its figures or as it stands, whichever the examples are."""
    if trial.spec.kind == "number":
        value = trial.value(index, [price], best.reader)
        return value if isinstance(value, int | float) else None
    return (
        price if all(is_price(str(value)) for value in trial.given) else next(iter(figures_in(price)), None)
    )


def _stands_alike(trial: Trial, best: Reading, sale: Sale) -> bool:
    """Whether a sale on another page stands in the markup that holds the example's price."""
    if not isinstance(best.place, TextPlace):
        return False
    own = [_path(each) for each in islice((best.place.element, *best.place.element.ancestors), _NEAR)]
    return _path(sale.holder) in own or _path(sale.holder.parent) in own[1:]


def _path(node: Node | None) -> list[tuple[str, list[str]]]:
    lineage = (node, *node.ancestors) if node else ()
    return [(each.tag, classes_of(each)[:1]) for each in lineage if isinstance(each, Element)][:-2]


def _is_in(value: Any, price: str, case: Case) -> bool:
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        return False
    return Target(value, "text" if isinstance(value, str) else "number").is_in(price, case.page)


def _sales_in(case: Case) -> Iterator[Sale]:
    """Each former price of the scope's own that has just one other price near it."""
    every, holders = _prices_in(case.page, case.scope), set[Node]()
    for former in every:
        if not _is_former(case, former):
            continue
        old = prices_in(text_of(former))[0]
        for holder in islice(former.ancestors, _NEAR):
            live = [each for each in every if holder in (each, *each.ancestors) and _is_to_pay(case, each)]
            prices = {price for each in live for price in prices_in(case.page.text(each))} - {old}
            if len(prices) == 1 and isinstance(holder, Element) and holder not in holders:
                holders.add(holder)
                yield Sale(old, min(prices), holder)
            if prices or holder == case.scope:
                break


def _prices_in(page: Document, scope: Any) -> list[Element]:
    return _priced(page, scope) if page.kind == "html" and isinstance(scope, Node) else []


@per_page
def _priced(page: Document, scope: Node) -> list[Element]:
    """The smallest elements that have a price, but for those in the regions around the scope's own content."""
    found: dict[Element, None] = {}
    for node, text in area_of(page, scope).nodes:
        if re.search(r"\d", text):
            around = (each for each in islice(node.ancestors, 2) if isinstance(each, Element))
            short = (each for each in around if len(text_of(each)) <= _LONGEST)
            if price := next((each for each in short if prices_in(text_of(each))), None):
                found[price] = None
    own = regions_of(page, scope) | {"basket"}
    return [each for each in found if regions_of(page, each) <= own]


def _is_former(case: Case, element: Element) -> bool:
    return is_former_price(case.page, element) or any(map(names_former_price, classes_of(element)))


def _is_to_pay(case: Case, element: Element) -> bool:
    text = case.page.text(element)
    is_shown = case.page.shows(element) and bool(prices_in(text))
    return is_shown and not _is_former(case, element) and not qualifier_in(text, "$")
