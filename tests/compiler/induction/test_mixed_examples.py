"""Examples whose values are from different records, and lists whose first records are not like the later ones."""

import pytest
from learning import Learned

from wellworn.compiler import Declined

BOATS = [("Grey heron", 20.25), ("Swift", 57.5), ("Old tug", 30.5), ("Marsh wren", 12.4), ("Dory", 4.5), ("Teal", 80.5)]  # fmt: skip
ROWS = [{"boat": name, "hire": hire} for name, hire in BOATS]


def each(template, boats):
    return "".join(template.format(n=name, p=f"€{hire:.2f}", i=i) for i, (name, hire) in enumerate(boats, 1))


LAYOUTS = {
    "cards": lambda boats: f"<ul class=fleet>{each('<li class=boat><h3>{n}</h3><p class=rate>{p}</p>', boats)}</ul>",
    "a table": lambda boats: f"<table><tr><th>Boot<th>Miete{each('<tr><td>{n}<td>{p}', boats)}</table>",
    "a table with no header": lambda boats: f"<table>{each('<tr><td>{n}<td>{p}', boats)}</table>",
    "a grid": lambda boats: f"<div class=row>{each('<div class=col-4><article class=boat-{i}><a href=/b/{i}>{n}</a><div><b>{p}</b></div></article></div>', boats)}</div>",
    "no wrapper": lambda boats: f"<div class=fleet>{each('<h3>{n}</h3><p class=rate>{p}</p>', boats)}</div>",
    "terms": lambda boats: f"<dl>{each('<dt>{n}<dd>{p}', boats)}</dl>",
    "lines": lambda boats: f"<ul>{each('<li>{n} - {p}', boats)}</ul>",
    "two rows each": lambda boats: f"<table>{each('<tr class=head><td>{n}<tr><td class=rate>{p}', boats)}</table>",
    "JSON": lambda boats: {"fleet": [{"title": name, "cost": hire} for name, hire in boats]},
    "a feed": lambda boats: f"<?xml version='1.0'?><rss><channel>{each('<item><title>{n}</title><cost>{p}</cost></item>', boats)}</channel></rss>",
}  # fmt: skip


@pytest.mark.parametrize(("name", "hire"), [(0, 1), (2, 1), (1, 4)], ids=["next", "previous", "far"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_value_from_another_record_is_refused(layout, name, hire):
    mixed = {"boat": BOATS[name][0], "hire": BOATS[hire][1]}
    for example in ([mixed], [ROWS[5], mixed], mixed):
        with pytest.raises(Declined, match=f"hire: {BOATS[hire][1]} belongs to another record than"):
            Learned(LAYOUTS[layout](BOATS), example)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_value_that_another_record_has_too_is_not(layout):
    boats = [("Grey heron", 57.5), *BOATS[1:]]
    assert len(Learned(LAYOUTS[layout](boats), [ROWS[1]]).data) == 6


@pytest.mark.parametrize(
    "facts",
    [
        "<table><tr><th>Name<td>Swift<tr><th>Port<td>Kiel<tr><th>Hire<td>€57.50</table>",
        "<ul><li>Name: Swift<li>Deposit: €100.00<li>Hire: €57.50</ul>",
        "<section><h2>Swift</h2><p>A dinghy</p></section><section><h2>Hire</h2><p>€57.50</p></section>",
    ],
)
def test_the_facts_of_one_thing_are_one_record(facts):
    assert Learned(facts, ROWS[1]).data == ROWS[1]


@pytest.mark.parametrize(
    "menu",
    [
        '<ul><li><a href="/sail">Segeln</a><li><a href="/row">Rudern</a><li><a href="/motor">Motor</a></ul>',
        '<div><a href="/k/1">Segeln</a> <a href="/k/2">Rudern</a> <a href="/k/3">Motor</a></div>',
        "<select><option>Segeln<option>Rudern<option>Motor</select>",
    ],
)
@pytest.mark.parametrize("kind", ["Rudern", "Motor"])
def test_an_entry_of_a_menu_is_not_the_heading_of_the_records_beside_it(menu, kind):
    content = f"<div class=side>{menu}</div><div class=goods>{LAYOUTS['cards'](BOATS)}</div>"
    for example in ({"kind": kind, "boats": ROWS[1:3]}, {"kind": kind, **ROWS[1]}):
        with pytest.raises(Declined, match=f"kind: '{kind}' is one entry of a menu"):
            Learned(content, [example])


def test_the_entry_that_a_menu_marks_as_the_current_one_may_be():
    menu = '<ul><li><a href="/sail">Segeln</a><li class=current-kind><a href="/row">Rudern</a><li><a href="/m">Motor</a></ul>'  # fmt: skip
    learned = Learned(
        f"<div>{menu}</div><div>{LAYOUTS['cards'](BOATS)}</div>", [{"kind": "Rudern", **ROWS[1]}]
    )
    assert learned.data == [{"kind": "Rudern", **row} for row in ROWS]


@pytest.mark.parametrize("fields", [("boat", "hire"), ("boat",)])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_list_that_is_learned_with_one_record_gives_all_when_it_has_grown(layout, fields):
    rows = [{name: row[name] for name in fields} for row in ROWS]
    assert Learned(LAYOUTS[layout](BOATS[:1]), rows[:1]).gives(LAYOUTS[layout](BOATS)) == rows


@pytest.mark.parametrize(
    ("holder", "usual", "other"),
    [
        ("ul class=fleet", "li class='frei boot'", "li class='belegt boot'"),
        ("ul class=fleet", "li class=disponible", "li class=agotado"),
        ("div class=boats", "div class='moored boat'", "div class='boat pinned'"),
        ("div class=fleet", "div class='card--plain card'", "div class='card card--wide'"),
        ("div id=fleet", "article class='region-north post'", "article class='post region-south'"),
        ("div class=fleet", "div class='promoted-item item'", "div class=item"),
    ],
)
def test_a_class_that_all_records_have_today_is_not_needed_to_be_one(holder, usual, other):
    def fleet(openings):
        cards = (
            f"<{opening}><h3>{name}</h3><p class=rate>€{hire:.2f}</p></{opening.split()[0]}>"
            for opening, (name, hire) in zip(openings, BOATS, strict=True)
        )
        return f"<{holder}>{''.join(cards)}</{holder.split()[0]}>"

    assert Learned(fleet([usual] * 6), ROWS[:2]).gives(fleet([other, usual, usual] * 2)) == ROWS


def test_a_row_is_the_record_though_its_cells_repeat():
    cells = "<tr><td>{n}<td class='rate day'>{p}<td class='rate day'>€9.00<td class=deposit>€1{i}.00"
    rows = [row | {"deposit": 11 + place} for place, row in enumerate(ROWS)]
    assert Learned(f"<table>{each(cells, BOATS)}</table>", rows[:3]).data == rows


def test_two_fields_that_are_equal_in_the_examples_are_withheld_where_they_part():
    days = [(3, 3), (4, 4), (5, 5), (6, 19), (7, 7), (8, 21)]
    lines = (
        f"<tr><td class=trip><a href=/t/{out}>{name}</a><small>2024-05-{out:02}</small><td class=x>2024-05-{back:02}"
        for (name, _), (out, back) in zip(BOATS, days, strict=True)
    )
    rows = [
        {"boat": name, "left": f"2024-05-{out:02}", "returned": f"2024-05-{back:02}"}
        for (name, _), (out, back) in zip(BOATS, days, strict=True)
    ]
    learned = Learned(f"<table>{''.join(lines)}</table>", rows[:3])
    assert learned.data == [row for row in rows if row["left"] == row["returned"]]
    assert set(learned.skill.questions[0].options) == {"2024-05-06", "2024-05-19"}


def test_a_record_that_is_given_twice_stays_twice():
    places = (0, 1, 1, 2)
    cards = "".join(f"<li><a href=/b/{n}>{BOATS[n][0]}</a> <b>€{BOATS[n][1]:.2f}</b>" for n in places)
    rows = [ROWS[n] | {"url": f"https://shop.example/b/{n}"} for n in places]
    assert Learned(f"<ul>{cards}</ul>", rows[:3]).data == rows
