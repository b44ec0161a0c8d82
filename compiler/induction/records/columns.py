"""Records that run across the page's own structure: a table's columns, and the items of parallel JSON lists."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

from ....runtime.document import Document, Element, items_of, text_of
from ....runtime.locators import Zipped, grid_of
from ...ground import JsonPlace, Keys, Place, member
from ..features import F
from ..fields import json_candidate
from ..ranker import Candidate
from .seeds import Seed

_MOST_INDEXES = 20
_MOST_COLUMNS = 60


def stands_in_a_column(page: Document, table: Element, seed: Seed) -> bool:
    """Whether the element is a table of which one column has more of the seed's values than any row has."""
    if page.kind != "html" or table.tag in ("thead", "tbody", "tr") or len(seed.holders) < 2:
        return False
    if table.tag != "table" and not 1 < len(table.select(":scope > *")) < 10 * _MOST_COLUMNS:
        return False
    grid = grid_of(page, table)
    width = max(map(len, grid.values()), default=0)
    rows = [cells for cells in grid.values() if len(cells) == width]
    if not 1 < width <= _MOST_COLUMNS or 2 * len(rows) < len(grid) or (table.tag != "table" and width < 3):
        return False

    if _are_cards(rows):
        return False

    def held(cells: Sequence[Element | None]) -> int:
        return sum(not holders.isdisjoint(cells) for holders in seed.holders.values())

    in_a_row = max(map(held, rows))
    in_a_column = max(map(held, zip(*rows, strict=True)))
    # The other values may be in the next tables, one for each section.
    goes_on = table.tag == "table" and in_a_row == 1 and _is_in_two_tables(seed)
    return goes_on or in_a_column > max(1, in_a_row)


def _are_cards(rows: list[list[Element | None]]) -> bool:
    """Whether each cell is a whole record: most rows begin with two cells that have the same several texts."""
    counts = [{len(list(cell.stripped_strings)) if cell else 0 for cell in cells[:2]} for cells in rows]
    return 2 * sum(len(own) == 1 and min(own) > 1 for own in counts) > len(rows)


def _is_in_two_tables(seed: Seed) -> bool:
    """Whether several values stand in tables, and no row has two."""
    rows = [{each for each in own if getattr(each, "tag", None) == "tr"} for own in seed.holders.values()]
    return sum(map(bool, rows)) > 1 and sum(map(len, rows)) == len(set[object]().union(*rows))


def has_labels(page: Document, table: Element) -> bool:
    """Whether a table's first column names its rows, and is not filled as the second one is."""
    pairs = [(cells[0], cells[1]) for cells in grid_of(page, table).values() if len(set(cells)) > 1]
    fillings = [(_filling(one), _filling(other)) for one, other in pairs if one and other]
    unlike = [one != other for one, other in fillings]
    has_figures = any(one[-1] for one, _ in fillings)
    return not has_figures or unlike[0] or 4 * sum(unlike) > len(unlike)


def _filling(cell: Element) -> tuple[str, bool, bool]:
    text = text_of(cell)
    return cell.tag, bool(text), any(map(str.isdigit, text))


def list_items(places: Sequence[Place]) -> list[JsonPlace]:
    """The places that are items of a JSON list which has a name."""
    in_json = (place for place in places if isinstance(place, JsonPlace))
    return [place for place in in_json if list(map(type, place.keys[-2:])) == [str, int]]


def parallel_lists(page: Document, seed: Seed) -> Iterator[Candidate]:
    """The candidates for lists of one length, which have the seed's values at one index."""
    by_index: dict[object, dict[str, JsonPlace]] = {}
    for name, places in seed.places.items():
        for place in list_items(places):
            key = place.source, place.keys[-1], len(place.chain()[-2])
            by_index.setdefault(key, {}).setdefault(name, place)
    most = max(map(len, by_index.values()), default=0)
    for found in [list(own.values()) for own in by_index.values() if len(own) == most][:_MOST_INDEXES]:
        ways = [place.keys[:-1] for place in found]
        steps = zip(*(way[:-1] for way in ways), strict=False)
        shared = len(list(takewhile(lambda keys: len(set(keys)) == 1, steps)))
        if isinstance(found[0].chain()[shared], list):  # such as a chart's series
            shared -= 1
        if shared >= 0 and _has_two_lists(found, shared):
            by = min((way[shared:] for way in ways), key=len)
            holder = json_candidate(page, found[0].source, _path(ways[0][:shared]), F.no_wrapper)
            yield replace(holder, locator=Zipped(holder.locator, by=_path(by)))


def _has_two_lists(found: list[JsonPlace], depth: int) -> bool:
    """Whether the values are in different lists, or their list has another of its length beside it."""
    if len({place.keys for place in found}) > 1:
        return True
    own, holder = found[0].chain()[-2], found[0].chain()[depth]
    others = (items_of(each) for each in holder.values() if each is not own)
    return len(own) > 1 and any(len(each) == len(own) for each in others)


def _path(keys: Keys) -> str:
    steps = (f"[{key}]" if isinstance(key, int) else f".{member(key)}" for key in keys)
    return "".join(steps).removeprefix(".") or "@"
