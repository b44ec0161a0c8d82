"""What a review shows, and that each kind of answer changes the script as it says."""

import random

import pytest
from learning import Learned, declared, page, response

from wellworn.compiler import Declined, compile_trace, load_trace
from wellworn.compiler.ground import address_of, area_of, place_at
from wellworn.compiler.review import (
    AtPlace,
    ValueOn,
    answered,
    as_lines,
    by_locator,
    markup_around,
    review_of,
)
from wellworn.runtime import Usage
from wellworn.runtime.document import Document

NAMES = ["Oak oar", "Tin cup", "Fog horn", "Sail twine", "Brass bell"]
FIGURES = [61.5, 14.25, 19.75, 27.1, 88.4]

# Each has two figures in a record. The first function gives the page, and the words are a locator for the second.
LAYOUTS = {
    "cards": (
        lambda rows: "<ul>" + "".join(f"<li><h2>{n}</h2><p class=price>${a}</p><p class=club>${b}</p>" for n, a, b in rows) + "</ul>",
        "css:.club",
    ),
    "twins": (
        lambda rows: "<ul>" + "".join(f"<li><h2>{n}</h2><p class=price>${a}</p><p class=price>${b}</p>" for n, a, b in rows) + "</ul>",
        "css:.price:last-child",
    ),
    "table": (
        lambda rows: "<table><tr><th>Name<th>Price<th>Club" + "".join(f"<tr><td>{n}<td>${a}<td>${b}" for n, a, b in rows) + "</table>",
        "column:Club",
    ),
    "no wrapper": (
        lambda rows: "<div>" + "".join(f"<h2>{n}</h2><p>Price: <b>${a}</b></p><p>Club: <i>${b}</i></p>" for n, a, b in rows) + "</div>",
        "label:Club",
    ),
    "json": (
        lambda rows: {"items": [{"name": n, "price": a, "club": {"sum": b}} for n, a, b in rows]},
        "path:club.sum",
    ),
}  # fmt: skip
TODAY = list(zip(NAMES, FIGURES, FIGURES, strict=True))
LATER = [(name, figure + 5, figure + 1) for name, figure in zip(NAMES, FIGURES, strict=True)]
EXAMPLES = [{"name": name, "price": figure} for name, figure, _ in TODAY[:2]]


def answer(learned, given):
    learned.skill = answered(learned.skill.trace, learned.skill, given, compile_trace)


def field_of(learned, name):
    return next(field for field in review_of(learned.skill).fields if field.name == name)


@pytest.mark.parametrize("how", ["place", "locator"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_field_is_moved_to_the_place_that_was_meant(layout, how, tmp_path):
    build, locator = LAYOUTS[layout]
    learned = Learned(build(TODAY), EXAMPLES)
    price = field_of(learned, "price")
    second = max([price.place, *price.rivals], key=lambda p: (p.address.element, len(p.address.keys or ())))
    answer(
        learned,
        AtPlace("price", second.fetch, second.address) if how == "place" else by_locator("price", locator),
    )
    assert [row["price"] for row in learned.gives(build(LATER))] == [club for _, _, club in LATER]
    assert field_of(learned, "price").place.address == second.address
    for trace in (learned.skill.trace, learned.skill.evidence.trace):
        for name, content in trace.files():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_bytes(content)
        assert compile_trace(load_trace(tmp_path)).script == learned.skill.script


def test_a_place_with_another_value_corrects_the_example():
    offer = "<h1>Oak oar</h1><dl><dt>Shop price<dd>${}<dt>Club price<dd>${}</dl>".format
    learned = Learned(offer(80.5, 61.5), {"name": "Oak oar", "price": 80.5})
    assert field_of(learned, "price").place.label == "Shop price"
    saved = learned.skill.trace.page(0)
    ours = next(place for place, text in area_of(saved, saved.root).texts() if text == "$61.5")
    answer(learned, AtPlace("price", 0, address_of(saved, ours)))
    assert learned.gives(offer(90.5, 55.5)) == {"name": "Oak oar", "price": 55.5}


def test_a_value_in_another_record_settles_a_field():
    build = LAYOUTS["cards"][0]
    learned = Learned(build([*TODAY[:4], LATER[4]]), EXAMPLES)
    answer(learned, ValueOn("price", 0, "89.4"))
    assert learned.gives(build(LATER))[0]["price"] == 62.5


@pytest.mark.parametrize(
    ("given", "refusal", "words"),
    [
        (by_locator("price", "css:h2"), Declined, "finds .'Oak oar'., where the value is 61.5"),
        (by_locator("price", "css:p[[["), Usage, "no valid css"),
        (by_locator("price", "path:a.["), Usage, "no valid path"),
        (by_locator("cost", "css:p"), Usage, "It has: name, price"),
        (ValueOn("price", 0, "12.5", "Fog horn"), Declined, "12.5"),
        (ValueOn("price", 0, "12.5", "o"), Usage, "Name the record"),
    ],
)
def test_an_answer_that_does_not_hold_leaves_no_mark(given, refusal, words):
    learned = Learned(LAYOUTS["cards"][0](TODAY), EXAMPLES)
    events = list(learned.skill.trace.events)
    with pytest.raises(refusal, match=words):
        answer(learned, given)
    assert learned.skill.trace.events == events


def test_the_odd_record_is_shown_with_its_words_and_markup():
    cards = [f"<li><h2>{name}</h2><p class=price>${figure}</p>" for name, figure, _ in TODAY]
    cards[3] = "<li><h2>Sail twine</h2><p class=note>Ask\nus</p>"
    skill = Learned(f"<ul>{''.join(cards)}</ul>", EXAMPLES).skill
    [odd] = (review := review_of(skill)).odd
    assert (odd.values, odd.place.text) == ({"name": "Sail twine", "price": None}, "Sail twine Ask us")
    assert skill.trace.page(0).root.select_one(odd.place.address.css).select_one(".note")
    assert '<p class="note">' in markup_around(skill.trace, odd.place)
    assert (review.count, [page.records for page in review.pages]) == (5, [5])
    assert not any("\n" in line for line in as_lines(review))


@pytest.mark.parametrize("seed", range(5))
def test_every_place_is_found_again_by_its_address(seed):
    chance = random.Random(seed)

    def tree(depth, wrap):
        return wrap([tree(depth - 1, wrap) for _ in range(chance.randint(1, 3))] if depth else None)

    def markup(parts):
        tag = chance.choice(["div", "section", "span"])
        return f'<{tag} title="t{chance.random()}">w{chance.random()}{"".join(parts or ())}</{tag}>'

    data = tree(3, lambda parts: {"parts": parts} if parts else chance.random())
    for content in (page(tree(3, markup), declared(data)), data, f'<?xml version="1.0"?>{tree(3, markup)}'):
        saved = Document(response(content))
        for place, _ in area_of(saved, saved.root).texts():
            assert place_at(saved, address_of(saved, place)) == place
