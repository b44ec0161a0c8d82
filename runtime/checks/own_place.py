"""Where a lone record's value stood, which tells it from its like in a comment, a history or a teaser."""

import copy
import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import lru_cache, reduce
from itertools import islice, takewhile

from ..document import BLOCKS, Document, Element, Node, Text, children_of, label_of, per_page
from ..extract import Column, Field
from ..lexicon.lists import AND, OR
from ..locators import Css, Label, Locator, Nth
from ..readers import Boolean, shape_of
from .baseline import FieldBaseline
from .structure import Markup, digest, kind_of, markup_down_to

TEXTS_OF_A_THING = 3  # A block with so many tells of something, as a comment has a name, a time and a text.
_NEAR = 2  # levels from a value up to what holds its neighbours too
_LEVELS_OF_AN_ENTRY = 6
_MOST_MATCHES = 200
_LONGEST_CLAUSE = 10  # words


def confined(page: Document, field: Field, known: FieldBaseline) -> Field | None:
    """The field, confined to its learned place, if it has further matches that are all another thing's."""
    if not known.ways or (shown := _confinable(field, known)) is None:
        return None
    if not 0 < len(places := shown.places(page, page.root)) <= _MOST_MATCHES:
        return None
    own = [each for each in places if way_to(each) in known.ways]
    narrow = _to_its_own(page, shown, places, own, known) if own else _to_its_area(page, shown, places, known)
    if narrow is None:
        return None
    field = copy.copy(field)
    field.locators = tuple(narrow if each is shown else each for each in field.locators)
    return field


def _to_its_area(
    page: Document, shown: Label | Css, places: list[Element], known: FieldBaseline
) -> Locator | None:
    """The locator, kept to where the value stood, if it has gone from there and is found only in dated entries."""
    if not (areas := areas_on(page, known.areas)):
        return None
    around = lineage_of(areas)
    if not all(areas.isdisjoint(each.ancestors) and is_in_an_entry(each, around) for each in places):
        return None
    return replace(shown, within=", ".join(sorted(map(_path_to, areas))))


def _to_its_own(
    page: Document, shown: Label | Css, places: list[Element], own: list[Element], known: FieldBaseline
) -> Locator | None:
    """The locator, kept to the one of its `own` places that is the value's, if the others are another thing's."""
    if len(places) == 1:
        return None
    if len(own) > 1:
        own = [each for each in own if digest(words_before(each)) == known.lead_in]
    if len(own) != 1:
        return None
    others = [each for each in places if each != own[0]]
    block = block_without(own[0], lineage_of(others))
    if block == own[0] and isinstance(shown, Css):
        narrow = replace(shown, selector=_path_to(block))
    else:
        narrow = replace(shown, within=_path_to(block))
    was_cleared = isinstance(shown, Label) and block != own[0] and not narrow.contents(page, page.root)
    return narrow if was_cleared or all(_is_another_things(each, own[0], known) for each in others) else None


def _confinable(field: Field, known: FieldBaseline) -> Label | Css | None:
    """The locator of one shown value. A second price, or a second yes or no, may count wherever it stands."""
    shown = field.shown
    if known.kinds == ("price",) or isinstance(field.read, Boolean) or shown is None or shown.within:
        return None
    if isinstance(shown, Label):
        return None if any(isinstance(step, Nth) for step in shown.chain) else shown
    return shown if isinstance(shown, Css) and not (field.many or shown.chain) else None


def has_left_its_place(page: Document, column: Column, known: FieldBaseline) -> bool:
    """Whether the value's surroundings are still there without it, and it was found in a block of other texts."""
    shown = column.field.shown
    if not isinstance(shown, Label | Css) or not known.ways or not column.filled_scopes:
        return False
    places = shown.places(page, page.root)[:_MOST_MATCHES]
    if not places or any(way_to(each) in known.ways for each in places):
        return False
    areas = areas_on(page, known.areas)
    around = lineage_of(areas)
    is_far = all(areas.isdisjoint((each, *each.ancestors)) for each in places)
    return bool(areas) and is_far and all(_is_a_thing(block_without(each, around)) for each in places)


def is_in_an_entry(element: Element, lineage: Collection[Node]) -> bool:
    """Whether a block close around it, and outside the lineage, is dated as a comment or a change is.

    A date under a label is a fact, as in a box of facts.
    """
    blocks = [element, *takewhile(lambda each: each not in lineage, _ancestors(element))]
    block = blocks[:_LEVELS_OF_AN_ENTRY][-1]
    if block in lineage or sum(1 for _ in islice(block.stripped_strings, 2)) < 2:
        return False
    texts = (node for node in islice(block.descendants, _MOST_MATCHES) if isinstance(node, Text))
    return any(_tells_a_time(node) and not label_of(node, block) for node in texts)


def _tells_a_time(node: Text) -> bool:
    words = node.data.split()
    if not any(map(str.isdigit, node.data)) or len(words) > _LONGEST_CLAUSE + 5:
        return False
    is_marked = isinstance(node.parent, Element) and node.parent.closest("time, relative-time") is not None
    return is_marked or any(shape_of(" ".join(words[at:])) == "date" for at in range(len(words)))


def way_to(element: Element) -> str:
    """The digest of the way down to an element, whose own classes may tell a state such as "missing"."""
    above = _way_along(markup_down_to(element)[:-1])
    return digest(f"{above} {element.tag}".lstrip())


def way_into(element: Element) -> str:
    """The digest of each tag and first class, from the page's body down to the element."""
    *above, own = markup_down_to(element)
    return _way_through(_way_along(tuple(above)), own)


def area_around(element: Element) -> Element:
    """What holds an element and its near neighbours."""
    text = element.text.strip()
    wider = list(islice((each for each in _ancestors(element)[:8] if each.text.strip() != text), _NEAR))
    return wider[-1] if wider else element


@per_page
def areas_on(page: Document, ways: frozenset[str]) -> set[Element]:
    """The page's elements that one of these ways leads into."""
    return {element for element, way in _ways(page) if way in ways}


def lineage_of(elements: Collection[Element]) -> set[Node]:
    """The elements and all that holds one."""
    return {each for element in elements for each in (element, *element.ancestors)}


def block_without(element: Element, lineage: Collection[Node]) -> Element:
    """The largest block around an element that is not in the lineage of some others."""
    return [element, *takewhile(lambda each: each not in lineage, _ancestors(element))][-1]


def _is_another_things(other: Element, own: Element, known: FieldBaseline) -> bool:
    """Whether it stands in a block of its own, or after other words than the value does."""
    block = block_without(other, lineage_of([own]))
    if way_to(other) not in known.ways and (_is_a_thing(block) or is_in_an_entry(other, lineage_of([own]))):
        return True
    words = words_before(other)
    if not words or words.split()[0] in AND | OR or (block == other and len(_clauses_before(other)) < 2):
        return False  # The same statement goes on, as in "from 3 May to 5 May".
    return digest(words) != known.lead_in == digest(words_before(own))


def words_before(element: Element) -> str:
    """The words of the clause that leads up to an element, less names and figures: "Added by on"."""
    words = [word for word in _clauses_before(element)[-1].split() if word.rstrip(":：").isalpha()]
    own = " ".join([*words[:1], *(word for word in words[1:] if not word[0].isupper())])
    return own if len(words) <= _LONGEST_CLAUSE else ""


def _clauses_before(element: Element) -> list[str]:
    """The text outside links between an element and the start of its line, or the last one like it."""
    texts: list[str] = []
    for node in element.previous_siblings:
        if isinstance(node, Element) and (node.tag in BLOCKS or kind_of(node) == kind_of(element)):
            break
        if isinstance(node, Text) or (isinstance(node, Element) and node.tag != "a"):
            texts.insert(0, node.text)
    return re.split(r"[.,;]\s|[|·•(]", " ".join(texts))


def _is_a_thing(block: Element) -> bool:
    return sum(any(map(str.isalnum, text)) for text in block.stripped_strings) >= TEXTS_OF_A_THING


def _ancestors(element: Element) -> list[Element]:
    return [each for each in element.ancestors if isinstance(each, Element) and each.tag != "html"]


@lru_cache(256)
def _way_along(way: tuple[Markup, ...]) -> str:
    return reduce(_way_through, [markup for markup in way if markup[0] != "html"], "")


@lru_cache(4096)
def _way_through(way: str, markup: Markup) -> str:
    tag, classes = markup
    first = "".join(classes.split()[:1]) if classes and tag != "body" else ""
    return digest(f"{way} {tag} {''.join(filter(str.isalpha, first))}")


def _ways(page: Document) -> Iterator[tuple[Element, str]]:
    pending = [(body, "") for body in page.root.select("body")]
    while pending:
        element, above = pending.pop()
        yield element, (way := _way_through(above, (element.tag, element.attr("class"))))
        pending += ((child, way) for child in children_of(element))


def _path_to(element: Element) -> str:
    """A selector for just this element."""
    lineage = reversed([element, *_ancestors(element)])
    places = (sum(isinstance(node, Element) for node in each.previous_siblings) + 1 for each in lineage)
    return " > ".join(["html", *(f":nth-child({place})" for place in places)])
