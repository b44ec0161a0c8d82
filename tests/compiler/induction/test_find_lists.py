"""Finding a page's lists with no examples."""

import json

import pytest
from learning import response

from wellworn.compiler.induction.fields import Case
from wellworn.compiler.induction.records import find_lists
from wellworn.runtime import Page

GOODS = [
    {"name": f"{wood} stool", "price": f"${20 + 7 * n}.50", "maker": f"{wood} Works"}
    for n, wood in enumerate("Alder Birch Cedar Elm Fir Hazel Larch Oak".split())
]
NEWS = "<ul class=news><li><b>May</b> Open day<li><b>June</b> Closed for repairs</ul>"


def each(template, rows=GOODS):
    return "".join(template.format(**row) for row in rows)


def lists_in(content, known):
    page = Page(response(content))
    return find_lists([Case(page, page.root)], known)


def names_in(found):
    """The names in each case that has any, as a header row has none."""
    names = ([row["name"] for row in GOODS if case.area.has(row["name"])] for case in found.cases)
    return list(filter(None, names))


WRAPPED = {
    "cards": NEWS + each("<div class=card><h3>{name}</h3><b>{price}</b><i>{maker}</i></div>"),
    "a table": NEWS
    + f"<table><tr><th>Item<th>Cost<th>By{each('<tr><td>{name}<td>{price}<td>{maker}')}</table>",
    "an API": {"filters": [{"by": "wood"}], "data": {"items": GOODS}},
    "a script": NEWS + f"<script>window.STATE = {json.dumps({'list': GOODS})};</script>",
}


@pytest.mark.parametrize("layout", WRAPPED)
def test_the_list_comes_first_although_no_known_record_is_left(layout):
    gone = [{"name": f"Lamp {n}", "price": "$5.00", "maker": f"Maker {n}"} for n in range(6)]
    assert names_in(lists_in(WRAPPED[layout], gone)[0]) == [[row["name"]] for row in GOODS]


def test_a_menu_is_no_list():
    menu = "".join(f"<li><a href=/{n}>Shop {n}</a> <b>New</b> <i>Sale</i>" for n in range(40))
    found = lists_in(f"<nav><ul>{menu}</ul></nav>{WRAPPED['cards']}", GOODS)
    assert (len(found[0].cases), found[0].is_main) == (8, True)
    assert max(len(one.cases) for one in found) < 40


def test_a_box_of_news_is_minor_beside_the_main_list():
    found = {len(one.cases): one for one in reversed(lists_in(WRAPPED["cards"], GOODS))}
    assert (found[8].is_main, found[8].is_minor) == (True, False)
    assert (found[2].is_main, found[2].is_minor) == (False, True)
