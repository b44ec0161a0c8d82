"""Lists in which a few examples must not be taken for more, or for less, than the list."""

import json

import pytest
from learning import Learned, page
from rulings import day, each, link, rulings, table, weekly

SIDE = '<div id=sidebar><ul><li><a href="/files/rules.pdf">Rules, 2024</a><li><a href="/files/fees.pdf">Fees</a></ul></div>'


def only(rows, *names):
    return [{name: row[name] for name in names} for row in rows]


def cells(row, _=0):
    return f"<tr><td>{day(row)}<td>{row['number']}<td>{link(row)}</tr>"


LAYOUTS = {
    "paragraphs under bold dates": lambda rows: '<p>See <a href="/files/guide.pdf">the guide</a>, please.</p>' + weekly(rows, lambda w: f"<p><b>{day(w[0])}</b></p>" + each(w, lambda r, _: f"<p>{r['number']} {link(r)}</p>")),
    "rows under a date row": lambda rows: "<table>" + weekly(rows, lambda w: f"<tr><td colspan=2><b>{day(w[0])}</b>" + each(w, lambda r, _: f"<tr><td>{r['number']}<td>{link(r)}")) + "</table>",
    "a header in a table of its own": lambda rows: "<table><tr><td><b>Date</b><td><b>Number</b><td><b>Case</b></table>" + table(rows, ""),
    "lines under dates, in one font": lambda rows: "<font>" + weekly(rows, lambda w: f"<b>{day(w[0])}</b><br><br>" + each(w, lambda r, _: f"{link(r)} - {r['number']}<br><br>")) + "</font>",
    "striped pairs of rows in a layout": lambda rows: "<table><tr><td><table id=all7>" + each(rows, lambda r, n: f"<tr class='{'shaded' * (n % 2 == 0)}'><td class=c>{r['number']}<td class=c>{link(r)}<tr><td colspan=2>{day(r)}") + "</table></table>",
    "lists under dates": lambda rows: weekly(rows, lambda w: f"<h3>{day(w[0])}</h3><ul>" + each(w, lambda r, _: f"<li>{r['number']} {link(r)}") + "</ul>"),
    "days in JSON": lambda rows: {"days": [{"day": row["date"], "cases": only(rows[n : n + 3], "name", "number", "url")} for n, row in enumerate(rows) if n % 3 == 0]},
    "the year in a heading": lambda rows: "<h2>Rulings of 2024</h2><table>" + each(rows, lambda r, _: f"<tr><td>{day(r, '%b %d')}<td>{r['number']}<td>{link(r)}") + "</table>",
    "the month in a heading": lambda rows: weekly(rows, lambda w: f"<h3>{day(w[0], '%B %Y')}</h3>" + each(w, lambda r, _: f"<div class=case><i>{day(r, '%a %d')}</i> <b>{r['number']}</b> {link(r)}</div>")),
    "the first few in JSON-LD": lambda rows: f"<script type=application/ld+json>{json.dumps(rows[:10])}</script>" + table(rows),
    "dates with no-break spaces": lambda rows: "<table>" + each(rows, lambda r, n: f"<tr><td><i hidden>{n}000</i>{day(r).replace(' ', '&nbsp;')}<td>{r['number']}<td>{link(r)}") + "</table>",
}  # fmt: skip


@pytest.mark.parametrize("examples", [1, 3])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_all_records_and_no_others_are_read_from(layout, examples):
    first, later = rulings(1, 10)[2:], rulings(2, 12)  # The first week has a single ruling.
    if layout == "days in JSON":
        first = rulings(1, 9)
    learned = Learned(LAYOUTS[layout](first), first[:examples])
    assert learned.data == first
    assert learned.gives(LAYOUTS[layout](later)) == later


LINES = {
    "line breaks": lambda rows: "<p>" + each(rows, lambda r, _: f"{day(r)} | {r['number']} | {r['name']}<br>") + "</p>",
    "empty lines": lambda rows: "<div id=all>" + each(rows, lambda r, _: f"{r['name']}<br>Case: {r['number']}<br>Filed: {day(r)}<br><br>") + "</div>",
    "a log": lambda rows: "<pre>DATE        NUMBER   CASE\n" + each(rows, lambda r, _: f"{r['date']}  {r['number']:8} {r['name']}\n") + "</pre>",
}  # fmt: skip


@pytest.mark.parametrize("layout", LINES)
def test_records_may_be_bare_text_between(layout):
    first, later = (only(rulings(seed, 9), "name", "number", "date") for seed in (1, 2))
    assert Learned(LINES[layout](first), first[:3]).gives(LINES[layout](later)) == later


def test_one_line_of_many_is_not_the_whole_list():
    rows = only(rulings(1, 6), "name", "number")
    lines = "<p class=all>" + each(rows, lambda r, _: f"{r['number']} – {r['name']} – open<br>")
    assert Learned(lines, rows[:1]).data == rows


def test_the_lists_of_an_object_are_not_taken_for_one():
    rows = rulings(1, 6)
    data = {"upcoming": rows[:3], "past": rows[3:]}
    assert Learned(data, rows[:2]).data == rows[:3]


def links(rows, last=""):
    return f"<div id=content><ul>{each(rows, lambda r, _: f'<li>{link(r)}')}{last}</ul></div>{SIDE}"


@pytest.mark.parametrize("names", [("name",), ("url",), ("name", "url")])
def test_links_in_a_sidebar_and_to_the_archive_are_no_records(names):
    first, later, archive = rulings(1, 6), rulings(2, 7), '<li><a href="/files/">Archive</a>'
    assert Learned(links(first, archive), only(first[:3], *names)).data == only(first, *names)
    assert Learned(links(first), only(first[:3], *names)).gives_once_healed(links(later, archive)) == only(
        later, *names
    )


def test_one_field_is_not_every_link_of_a_card():
    rows = rulings(1, 6)
    cards = each(rows, lambda r, n: f'<div class=card>{link(r)} <a href="/share/{n}">Share</a></div>')
    assert Learned(cards, only(rows[:3], "url")).data == only(rows, "url")


def test_links_that_sort_a_table_are_no_records():
    rows = rulings(1, 6)
    head = '<thead><tr><th class=cell><a href="?by=name">Case</a><th class=cell><a href="?by=day">Date</a></thead>'
    body = each(rows, lambda r, _: f"<tr><td class=cell>{link(r)}<td class=cell>{day(r)}")
    assert Learned(f"<table>{head}{body}</table>", only(rows[:3], "url")).data == only(rows, "url")


def test_a_list_of_one_record_is_still_a_list():
    first, later = rulings(1, 1), rulings(2, 7)
    assert (
        Learned(f"<div id=rulings>{table(first)}</div>", first).gives(f"<div id=rulings>{table(later)}</div>")
        == later
    )


def test_a_pager_in_the_last_row_is_no_record():
    first, later = (only(rulings(seed, 5), "name", "number") for seed in (1, 2))
    pager = "<tr><td colspan=2><table><tr><td>1<td><a href=#2>2</a></table>"

    def grid(rows, last=""):
        body = each(rows, lambda r, _: f"<tr><td>{r['number']}<td>{r['name']}")
        return f"<table><tr><th>Number<th>Name{body}{last}</table>"

    assert Learned(grid(first), first).gives(grid(later, pager)) == later


def section(name, rows, hidden=""):
    cards = each(rows, lambda r, _: f"<div class=ruling>{link(r)} <b>{r['number']}</b> <i>{day(r)}</i></div>")
    return f"<div id={name} {hidden}>{cards}</div>"


@pytest.mark.parametrize("hidden", ["", "hidden"])
def test_records_in_a_new_section_or_tab_do_not_go_unnoticed(hidden):
    first, later = rulings(1, 5), rulings(2, 8)
    learned = Learned(section("published", first), first)
    outcome = learned.on(section("published", later[:5]) + section("unpublished", later[5:], hidden))
    assert outcome.reason == "odd-records"
    assert later[5]["name"] in str(outcome.problems)
    assert learned.gives(section("published", later) + section("latest", later[:2], hidden)) == later


def test_rows_that_a_script_folds_away_do_not_go_unnoticed():
    first, later = rulings(1, 5), rulings(2, 8)
    folded = each(later[5:], cells).replace("<tr>", "<tr style='display:none'>")
    outcome = Learned(table(first), first).on(table(later[:5]).replace("</table>", f"{folded}</table>"))
    assert outcome.reason == "odd-records"
    assert later[5]["name"] in str(outcome.problems)


def test_records_that_differ_only_in_their_day_are_told_apart():
    rows = [{"body": ("Council", "Parks Board")[n == 2], "date": f"2024-03-{n + 10}"} for n in range(5)]
    items = each(rows, lambda r, _: f"<li>{day(r, '%B %d')} - {r['body']}")
    assert Learned(f"<h2>2024 meetings</h2><ul>{items}</ul>", rows).data == rows


def test_the_author_is_told_of_what_is_left_out():
    rows = rulings(1, 6)
    odd = f"<div class=ruling><h3>Ash v. Elm</h3><u>22-17</u> <u>{day(rows[0])}</u></div>"
    learned = Learned(page(section("all", rows).replace("</div></div>", f"</div>{odd}</div>")), rows)
    assert any("Ash v. Elm" in note and "left out" in note for note in learned.skill.notes)


def test_the_author_is_told_when_one_field_cannot_tell_the_records():
    names = "Ash Birch Cedar Elm Fir Hazel Larch Oak".split()
    learned = Learned(
        f"<ul>{each(names, lambda name, _: f'<li>{name}')}</ul>", [{"name": n} for n in names[:5:2]]
    )
    assert len(learned.data) == len(names)
    assert any("between the examples" in note and "Birch" in note for note in learned.skill.notes)


ONE_FIELD = {
    "a table": lambda rows: table(rows),
    "a table with no header": lambda rows: table(rows, ""),
    "cards of plain lines": lambda rows: each(rows, lambda r, _: f"<div class=card><p>{r['number']}<p>{link(r)}<p>{day(r)}</div>"),
    "cards with a linked picture": lambda rows: each(rows, lambda r, _: f"<div class=card><a href='{r['url']}'><img src=/a.png></a>{link(r)} <b>{r['number']}</b></div>"),
}  # fmt: skip


@pytest.mark.parametrize("examples", [1, 2])
@pytest.mark.parametrize("name", ["number", "url"])
@pytest.mark.parametrize("layout", ONE_FIELD)
def test_one_field_gives_one_value_for_each_record(layout, name, examples):
    rows = rulings(1, 6)
    assert Learned(ONE_FIELD[layout](rows), only(rows[:examples], name)).data == only(rows, name)


def test_many_examples_that_are_all_of_one_section_mean_that_section():
    def sections(**rows):
        lists = {
            name: each(own, lambda r, _: f"<li>{link(r)} <b>{r['number']}</b>") for name, own in rows.items()
        }
        return "".join(f"<h2>{name}</h2><ul>{items}</ul>" for name, items in lists.items())

    first, later = (only(rulings(seed, 12), "name", "number", "url") for seed in (1, 2))
    learned = Learned(sections(Published=first[:6], Withdrawn=first[6:]), first[:6])
    assert learned.gives(sections(Pending=later[:3], Published=later[3:9])) == later[3:9]


def test_a_header_in_the_records_own_cells_is_no_record():
    rows = [
        {"name": name, "port": port} for name, port in [("Ada", "Oban"), ("Tom", "Leith"), ("Li", "Wick")]
    ]
    body = each(rows, lambda r, _: f"<tr><td>{r['name']}<td>{r['port']}")
    assert Learned(f"<table><tr><td><b>Name</b><td><b>Port</b>{body}</table>", rows[:2]).data == rows


def post(number, look=""):
    return (
        f"<article class='{look}'><h2><a href=/p/{number}>Notes on pier {number}</a></h2><footer class=about>"
        f"<span class=day>2024-03-1{number}</span> <b class=author>Writer {number}</b></footer></article>"
    )


def blog(lead, listed, around="div"):
    older = "".join(f"<li>{post(number, 'entry')}" for number in listed)
    return f"<{around}>{post(lead)}</{around}><section><h2>Older</h2><ol class=posts>{older}</ol></section>"


def posts(*numbers):
    return [{"title": f"Notes on pier {number}", "date": f"2024-03-1{number}"} for number in numbers]


def test_a_record_that_is_set_above_its_list_is_one_of_it():
    learned = Learned(blog(4, [3, 2, 1]), posts(2))
    assert learned.data == posts(4, 3, 2, 1)
    assert learned.gives(blog(5, [4, 3, 2])) == posts(5, 4, 3, 2)


@pytest.mark.parametrize("content", [blog(2, [3, 2, 1]), blog(4, [3, 2, 1], "aside")], ids=["copy", "aside"])
def test_what_stands_above_a_list_is_no_record_as_a(content):
    assert Learned(content, posts(3)).data == posts(3, 2, 1)


def test_a_sidebars_copy_of_the_list_is_not_the_list():
    names = ["Grey Heron", "Marsh Tern", "Little Auk", "Storm Petrel", "Black Scoter", "Great Skua"]
    rows = [{"title": name, "url": f"https://shop.example/{name.split()[1]}"} for name in names]

    def blog(count):
        links = [f'href="{row["url"]}">{row["title"]}</a>' for row in rows[:count]]
        posts = "".join(f"<article><h2><a {link}</h2><p>Seen at dawn.</p></article>" for link in links)
        latest = "".join(f'<li><a class="latest-title" {link}</li>' for link in links[:4])
        return f'<div>{posts}</div><aside><ul class="latest">{latest}</ul></aside>'

    assert Learned(blog(4), rows[:3]).gives(blog(6)) == rows
