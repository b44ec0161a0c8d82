"""The places that have an example's value only by chance, and that no locator may go by."""

import re
from collections.abc import Iterable, Iterator, Sequence

from ....runtime.document import OTHER_THINGS, Element, Node, regions_of
from ....runtime.locators import DISABLED
from ....runtime.readers import currency_in, stock_meaning
from ...ground import AttrPlace, JsonPlace, Place, Target, TextPlace
from ..features import NONE, F, Features
from ..ranker import Candidate
from .cases import Case, FieldSpec
from .menus import is_in_a_menu, link_list_of
from .names import value_in_stock
from .place_names import is_named, labels_of
from .trial import Reading, Trial
from .weak_values import are_weak

_ANOTHER_WORD = r"(?! [a-z]{1,4} [A-Z])[ _-][^\W\d]"  # but not as in "Emma by Jane Austen"
_MOST_WORDS_BESIDE = 6  # more are running text


def borne_out(trial: Trial, lead: int, candidates: Iterable[Candidate]) -> Iterator[Candidate]:
    """The candidates whose place is no coincidence, each with what its place lacks."""
    judged: dict[object, Features | None] = {}
    for candidate in candidates:
        if (place := candidate.place) not in judged:
            judged[place] = _features_of(trial, lead, place) if isinstance(place, Place) else NONE
        if (features := judged[place]) is not None:
            yield candidate.plus(features)


def fits_by_chance(trial: Trial, lead: int, place: object, reading: Reading) -> bool:
    """Whether all that it gives of the examples is one digit, from a place that is not named for the field.

    Such places can be found for each example in turn: "v2.0" for a count of 2, and a form's value for 1.
    """
    if reading.fits or trial.spec.kind != "number" or not isinstance(place, Place):
        return False
    if _has_two_digits(trial.targets[lead][0]) or not are_weak(reading.values[i] for i in reading.right):
        return False
    is_bare_figure = any(map(str.isdigit, place.text)) and not currency_in(place.text)
    return is_bare_figure and not is_named(trial.cases[lead], place, trial.spec)


def without_coincidences(
    cases: Sequence[Case], spec: FieldSpec, candidates: list[Candidate]
) -> list[Candidate]:
    """The candidates for the first case's value whose place is no coincidence."""
    trial = Trial(cases, spec)
    return [
        each
        for each in candidates
        if not (isinstance(each.place, Place) and is_coincidence(trial, 0, each.place))
    ]


def why_by_chance(trial: Trial) -> str | None:
    """The words for a value whose every place is a coincidence, or None if it has another place or none."""
    lead = trial.filled[0]
    case, target, name = trial.cases[lead], trial.targets[lead][0], trial.spec.name
    places = case.area.places(target)
    if not all(is_coincidence(trial, lead, place) for place in places):
        return None
    if trial.spec.kind == "boolean" and trial.is_weak:
        return (
            f"nothing on {case.page.url} that is named like {name} says {str(target.value).lower()}. Add an example "
            f"for which it is {str(not target.value).lower()}, name the field as the page labels it, or give the "
            "page's own words as its value."
        )
    if trial.spec.kind == "boolean" and not places:
        return "no text of the page changes with it. Add examples, or give the page's own words as its value."
    if not places:
        return None
    if _is_a_menus(trial, lead, place := places[0]):
        return (
            f"{target.value!r} stands only in a menu of {case.page.url}, which other pages have too. "
            "Give the value as the page's own content has it, or leave the field out."
        )
    return (
        f"{target.value!r} may stand on {case.page.url} by chance, as in {' '.join(place.text.split())!r:.60}, and "
        f"nothing there is named like {name}. Add an example with another value, or name the field as the page does."
    )


def _features_of(trial: Trial, lead: int, place: Place) -> Features | None:
    case = trial.cases[lead]
    if is_coincidence(trial, lead, place):
        return None
    may_be_chance = trial.is_weak or trial.is_small or trial.spec.kind == "boolean"
    features = F.unnamed.when(may_be_chance and not is_named(case, place, trial.spec))
    entry = _possible_entry(trial, lead, place)
    return features + F.menu.when(entry and link_list_of(case.page, entry))


def _possible_entry(trial: Trial, lead: int, place: Place) -> Element | None:
    """The place's element, if that is outside the record and the examples are too few to tell it from a menu's."""
    if not isinstance(place, TextPlace) or trial.spec.kind == "link" or len(trial.given) > 2:
        return None
    case, element = trial.cases[lead], place.element
    return None if case.is_record and case.scope in (element, *element.ancestors) else element


def _is_a_menus(trial: Trial, lead: int, place: Place) -> bool:
    """Whether it is in a list of links around the content, or in one that repeats a link of the content's own."""
    case, entry = trial.cases[lead], _possible_entry(trial, lead, place)
    if entry is None or link_list_of(case.page, entry) is None:
        return False
    if is_in_a_menu(case.page, entry):
        return True
    target = trial.targets[lead][0]
    return not trial.spec.many and any(_stands_alone(case, each, target) for each in case.area.places(target))


def _stands_alone(case: Case, place: Place, target: Target) -> bool:
    """Whether the value is all of an element of the content, which is in no list of links."""
    if not isinstance(place, TextPlace) or not target.equals(place.text.strip(), case.page):
        return False
    is_content = case.page.shows(place.element) and _regions_apart(case, place) <= {"header"}
    return is_content and link_list_of(case.page, place.element) is None


def is_coincidence(trial: Trial, lead: int, place: Place) -> bool:
    """Whether it is an entry of the site's menu, or has a weak value that nothing bears out."""
    case, spec, targets = trial.cases[lead], trial.spec, trial.targets[lead]
    if _is_a_menus(trial, lead, place):
        return True
    is_small = spec.kind == "number" and (trial.is_weak or not _has_two_digits(targets[0]))
    if is_small and (_is_in_a_code(case, place, targets[0]) or _is_in_another_value(trial, case, place)):
        return trial.is_weak or not is_named(case, place, spec)
    if spec.kind == "boolean" and _is_another_stock(trial, case, place):
        return True
    if not trial.is_weak or is_named(case, place, spec):
        return False
    if spec.kind == "boolean" or not _regions_apart(case, place).isdisjoint(
        (*OTHER_THINGS, "footer", "basket")
    ):
        return True
    is_figure = any(map(str.isdigit, str(targets[0].value)))
    return (_is_stray_figure if is_figure else _is_stray_word)(case, place, targets[0])


def _is_another_stock(trial: Trial, case: Case, place: Place) -> bool:
    """Whether it is a suggested product's, or says the opposite of the example, as a button left on a page does."""
    if "suggestions" in _regions_apart(case, place):
        return True
    in_stock = value_in_stock(trial.spec.name)
    if in_stock is None or not isinstance(place, TextPlace) or place.element.closest(DISABLED):
        return False
    return trial.is_weak and stock_meaning(place.text.strip()) is (case.value != in_stock)


def _regions_apart(case: Case, place: Place) -> frozenset[str]:
    """The regions that the place stands in, and its record does not."""
    if isinstance(place, JsonPlace):
        return frozenset()
    own = regions_of(case.page, case.scope) if isinstance(case.scope, Node) else frozenset[str]()
    return regions_of(case.page, place.element) - own


def _sides(case: Case, place: Place, target: Target) -> list[tuple[str, str]]:
    """What stands before and after the value, for each time that the place has it."""
    text = case.page.text(place.element) if isinstance(place, TextPlace) else place.text
    return [(text[:start], text[end:]) for start, end in target.spans(text, case.page)] or [("", "")]


def _is_in_a_code(case: Case, place: Place, target: Target) -> bool:
    """Whether the figure is only a piece of a code, such as "3-22-0145" or the class "col-md-3"."""
    is_text = isinstance(place, TextPlace) or case.page.kind != "html"
    joined = r"\d[-/.:]\0|\0[-.:]\d" if is_text else r"[\w-]\0|\0[\w-]"
    return all(re.search(joined, f"{before}\0{after}") for before, after in _sides(case, place, target))


def _is_in_another_value(trial: Trial, case: Case, place: Place) -> bool:
    """Whether one digit stands in a text that is another field's value, as the 2 of a milestone "v2.0" does."""
    text = place.text.strip()
    is_more = text in case.beside and not text.isdecimal()
    return trial.is_small and is_more and not is_named(case, place, trial.spec)


def _is_stray_figure(case: Case, place: Place, target: Target) -> bool:
    """Whether it is unseen, a piece of a code or of running text, or one digit that other words give a meaning."""
    if _is_in_a_code(case, place, target):
        return True
    if case.page.kind == "html" and not isinstance(place, TextPlace):
        return not (isinstance(place, AttrPlace) and place.name == "href" and _has_two_digits(target))
    for before, after in _sides(case, place, target):
        words = len(re.findall(r"[^\W\d]{2,}", f"{before} {after}"))
        if _has_two_digits(target) or currency_in(f"{before[-4:]}1{after[:4]}"):
            if words <= _MOST_WORDS_BESIDE:
                return False
        elif not words and not _has_a_caption(case, place):
            return False
    return True


def _has_two_digits(target: Target) -> bool:
    return sum(map(str.isalnum, str(target.value).removesuffix(".0"))) > 1


def _has_a_caption(case: Case, place: Place) -> bool:
    """Whether it stands in a line of words, as in "Ships in <b>4</b> days", or under a label of a whole page."""
    if not isinstance(place, TextPlace) or place.element == case.scope or place.element.parent is None:
        return False
    if not case.is_record and labels_of(case.page, case.scope, place.element):
        return True
    own_texts = (child.text for child in place.element.parent.children if not isinstance(child, Element))
    return any(re.search(r"[^\W\d]{2}", text) for text in own_texts)


def _is_stray_word(case: Case, place: Place, target: Target) -> bool:
    """Whether it is only one word of a name, of running text or of something unseen, as "New" of "New arrivals"."""
    is_line = isinstance(place, TextPlace) and not place.element.closest("a, button, title, h1, h2, h3, h4")
    is_own_name = isinstance(place, TextPlace) and (
        place.element.closest("h1") or place.text.strip() in case.beside
    )
    for before, after in _sides(case, place, target):
        if is_own_name and not before:  # A product's name may begin with its brand.
            return False
        is_among_words = re.search(r"[^\W\d][ _-]\Z", before) or re.match(_ANOTHER_WORD, after)
        if not is_among_words or (is_line and len(f"{before} {after}".split()) <= 2 * _MOST_WORDS_BESIDE):
            return False
    return True
