"""Lists as editors type them, and what turns up in a list later."""

import pytest
from learning import Learned
from rulings import HEADER, day, each, link, rulings, table, weekly

PAGER = '<p>Page: <a href="?p=1">1</a> <a href="?p=2">2</a> of 2</p>'
PLAIN_HEADER = "<tr><td><b>Date</b><td><b>No.</b><td><b>Case</b></tr>"


def spanned(week):
    first = f"<td rowspan={len(week)}>{day(week[0])}"
    return each(week, lambda r, n: f"<tr>{first * (not n)}<td>{r['number']}<td>{link(r)}</tr>")


LAYOUTS = {
    "a date that spans its rows": lambda rows: f"<table>{HEADER}{weekly(rows, spanned)}</table>",
    "the same, with no header": lambda rows: f"<table>{weekly(rows, spanned)}</table>",
    "headings of several kinds": lambda rows: "".join(("<h3>%s</h3>", "<p><b>%s</b></p>", "<h4>%s</h4>")[n // 3 % 3] % day(rows[n]) + "<ul>" + each(rows[n : n + 3], lambda r, _: f"<li>{r['number']} {link(r)}") + "</ul>" for n in range(0, len(rows), 3)),
    "a link in two halves": lambda rows: table(rows).replace(rows[4]["name"], f'{rows[4]["name"][:2]}</a><a href="{rows[4]["url"]}">{rows[4]["name"][2:]}'),
    "rows of notes": lambda rows: table(rows, after=lambda n: "<tr><td colspan=3>Rehearing denied" * (n % 4 == 3)),
    "an empty link that comes later": lambda rows: table(rows, after=lambda n: '<a href="/old.pdf"> </a>' * (n == 10)),
    "older tables with plain headers": lambda rows: f"{table(rows[:4])}<div class=old>{table(rows[4:], PLAIN_HEADER)}</div>",
    "a second table with no header": lambda rows: table(rows[:5]) + table(rows[5:], ""),
    "a second table with reworded headers": lambda rows: table(rows[:5]) + table(rows[5:], "<tr><th>Date filed<th>File<th>Case name</tr>"),
    "lines under a bold date": lambda rows: weekly(rows, lambda w: f"<p><b>{day(w[0])}</b><br>" + each(w, lambda r, _: f"{r['number']} {link(r)}<br>")),
    "lists within a list": lambda rows: "<ul>" + weekly(rows, lambda w: f"<li>{day(w[0])}<ul>" + each(w, lambda r, _: f"<li>{link(r)} <em>{r['number']}</em>") + "</ul>") + "</ul>",
    "a pager that comes after the last run": lambda rows: "<div>" + each(rows, lambda r, _: f"<h3>{link(r)}</h3><p>{r['number']}</p><time>{day(r)}</time>") + PAGER * (len(rows) > 10) + "</div>",
}  # fmt: skip


@pytest.mark.parametrize("layout", LAYOUTS)
def test_all_records_are_read_from(layout):
    first, later = rulings(1, 9), rulings(2, 12)
    learned = Learned(LAYOUTS[layout](first), first[:3])
    assert learned.data == first
    assert learned.gives(LAYOUTS[layout](later)) == later


def test_a_table_about_something_else_does_not_borrow_a_header():
    rows = rulings(1, 9)
    learned = Learned(table(rows), rows[:3])
    assert learned.on(table(rows[:5]) + table(rows[5:], "<tr><th>Heard<th>No.<th>Case</tr>")).status != "ok"


def test_a_week_with_no_records_is_no_empty_list():
    rows = rulings(1, 9)
    weeks = weekly(rows, lambda w: f"<h4>{day(w[0])}</h4><ul>{each(w, lambda r, _: f'<li>{link(r)}')}</ul>")
    none = "<h4>May 15, 2024</h4><ul><li>No opinions issued.</ul>"
    learned = Learned(table(rows), rows[:3])
    assert learned.on(none + weeks).status == "stale"
    assert learned.gives(none) == []


GOODS = [
    {"name": name, "price": 20.5 + len(name)}
    for name in ("Bell", "Cleat", "Fender", "Fog horn", "Tide clock")
]


def card(row, mark="", more="", price='<span class="cost">${:.2f}</span>'):
    return f'<div class="card {mark}"><h3>{row["name"]}</h3>{price.format(row["price"])}{more}</div>'


def grid(rows=GOODS, extra=""):
    return f'<div class="grid">{"".join(map(card, rows[:2]))}{extra}{"".join(map(card, rows[2:]))}</div>'


RADIO = {"name": "Ship's radio", "price": 99.5}


@pytest.mark.parametrize("advert", [card(RADIO, "sponsored"), card(RADIO, more="<small>Sponsored</small>")])
def test_an_advert_that_is_new_is_flagged_until_the_script_names_it(advert):
    learned = Learned(grid(), GOODS[:3])
    assert "Ship's radio" in learned.on(grid(extra=advert)).problems[0]
    assert learned.gives_once_healed(grid(extra=advert)) == GOODS


def test_a_record_that_is_called_like_an_advert_stays():
    rows = [*GOODS, {"name": "Advertisement", "price": 5.5}]
    assert Learned(grid(), GOODS[:3]).gives(grid(rows)) == rows


def test_adverts_that_the_examples_count_as_records_stay():
    rows, content = [*GOODS[:2], RADIO, *GOODS[2:]], grid(extra=card(RADIO, "sponsored"))
    assert Learned(content, rows).gives(content) == rows


@pytest.mark.parametrize("instead", ["", "<em>Sold out</em>"])
def test_one_record_that_lacks_a_field_has_null(instead):
    outcome = Learned(grid(), GOODS[:3]).on(grid(extra=card(RADIO, price=instead)))
    assert (outcome.exit_code, outcome.data) == (0, [*GOODS[:2], RADIO | {"price": None}, *GOODS[2:]])


def test_a_value_that_may_have_moved_is_withheld():
    on_sale = card(RADIO, price='<b class="deal">${:.2f}</b>')
    assert Learned(grid(), GOODS[:3]).on(grid(extra=on_sale)).reason == "odd-records"


def test_a_template_that_was_not_filled_in_is_partial():
    outcome = Learned(grid(), GOODS[:3]).on(grid([row | {"name": "{{ item.name }}"} for row in GOODS]))
    assert (outcome.exit_code, outcome.reason) == (1, "down")
