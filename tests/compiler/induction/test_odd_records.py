"""One record that is not written as the examples were."""

import pytest
from learning import Learned
from rulings import day, each, link, rulings, table, weekly

from wellworn.compiler import Declined, Undecided
from wellworn.runtime import date
from wellworn.runtime.document import is_same_name, is_short_name
from wellworn.runtime.readers import Unreadable

FIRST, LATER = rulings(1, 6), rulings(2, 7)
ODD = LATER[3]


def without(rows, name):
    return [{key: value for key, value in row.items() if key != name} for row in rows]


def changed(**values):
    return [row | values if row is ODD else row for row in LATER]


def paragraphs(rows):
    return each(rows, lambda r, _: f"<p>{link(r)}<br>File: {r['number']}<br>Date Posted: {day(r)}</p>")


@pytest.mark.parametrize("layout", [table, paragraphs])
def test_a_record_with_a_second_link_is_not_guessed_at(layout):
    odd = layout(LATER).replace(link(ODD), link(ODD) + ' <a href="/files/9.pdf">Ash v. Elm</a>')
    assert Learned(layout(FIRST), FIRST).on(odd).status != "ok"


def test_a_cell_may_have_an_empty_link():
    odd = table(LATER).replace(link(ODD), '<a href="/files/old.pdf">&nbsp;</a>' + link(ODD))
    assert Learned(table(FIRST), FIRST).gives(odd) == LATER
    assert Learned(odd, LATER[:3]).data == LATER


def test_a_name_with_a_comma_is_not_a_list_of_names():
    first = [FIRST[0] | {"name": "Ash v. Elm, Inc."}, *FIRST[1:]]
    later = changed(name="Oak Assoc., LP v. Fir")
    assert Learned(table(first), first).gives(table(later)) == later


def test_a_document_may_be_of_another_type():
    later = changed(url="https://shop.example/files/1.doc")
    assert Learned(paragraphs(FIRST), FIRST).gives(paragraphs(later)) == later


def test_a_linked_number_may_gain_one_that_is_no_link():
    def rows(some):
        linked = "<tr><td>{date}<td><a class=file href={url}>{number}</a><td class=case>{name}"
        return f"<table>{each(some, lambda r, _: linked.format(**r))}</table>"

    odd = rows(LATER).replace(f"{ODD['number']}</a>", f"{ODD['number']}</a>, 22-1")
    assert Learned(rows(FIRST), FIRST).gives(odd) == changed(number=f"{ODD['number']}, 22-1")


def test_one_of_several_links_is_found_by_its_words():
    def meetings(rows, first=""):
        return each(rows, lambda r, n: f"<li>{day(r)} {first}<a href={r['url']}>Agenda</a>" + f" <a href=/files/{n}.pdf>Minutes</a>" * (n > 1))  # fmt: skip

    learned = Learned(meetings(FIRST), without(without(FIRST, "name"), "number"))
    later = learned.gives(meetings(LATER, "<a href=/files/notice.pdf>Notice</a> "))
    assert [row["url"] for row in later] == [row["url"] for row in LATER]


@pytest.mark.parametrize(
    ("line", "values"),
    [
        ("{number} - {name} ({date})", {"name": "Ash - Elm (USA) Ltd. v. Oak"}),
        ("{name}, {number} | {date}", {"name": "Ash, Jr. v. Elm, Inc."}),
        ("{number} {name} | {date}", {"number": "24-961-cr"}),
    ],
)
def test_a_line_is_cut_beside_its_figures(line, values):
    def lines(rows):
        return each(
            rows,
            lambda r, _: f"<p class=ruling><a href={r['url']}>{line.format(**r | {'date': day(r)})}</a></p>",
        )

    assert Learned(lines(FIRST), FIRST).gives(lines(changed(**values))) == changed(**values)


def test_a_dash_may_be_another():
    def lines(rows, dash):
        return each(rows, lambda r, n: f"<li><a href={r['url']}>{r['number']}{dash if n == 2 else ' - '}{r['name']}</a>")  # fmt: skip

    assert Learned(lines(FIRST, " - "), without(FIRST, "date")).gives(lines(LATER, " – ")) == without(
        LATER, "date"
    )


def homes(rows):
    def facts(row):
        beds = f"<li>{row['beds']} bed{'s' * (row['beds'] != '1')}" if row["beds"] else ""
        return f"<div class=home><h2>{row['street']}</h2><ul>{beds}<li>garden</ul><p>{row['place']}</p></div>"

    return each(rows, lambda row, n: facts(row | {"place": f"{10_115 + 7 * n} {row['town']}"}))


def test_a_unit_may_be_singular_and_a_town_have_several_words():
    first = [
        {"street": f"{tree} Road", "beds": beds, "town": town}
        for tree, beds, town in [
            ("Ash", "2", "Ulm"),
            ("Elm", None, "Kiel"),
            ("Oak", "4", "Bonn"),
            ("Fir", "3", "Jena"),
        ]
    ]
    later = [first[0] | {"beds": "1", "town": "Frankfurt am Main"}, *first[1:]]
    assert Learned(homes(first), first).gives(homes(later)) == later


def test_a_missing_figure_does_not_slip_to_its_neighbour():
    rows = [{"name": name, "area": f"{50 + n} m²" if n != 4 else None} for n, name in enumerate("ABCDEF")]

    def flat(row, n):
        area = f"<dl><dd>{row['area']}<dt>Floor space</dl>" if row["area"] else ""
        return f"<div class=flat><h2>{row['name']}</h2><div class=facts>{area}<dl><dd>{n + 1}<dt>Rooms</dl></div></div>"

    assert Learned(each(rows, flat), rows[:3]).data == rows


def test_a_figure_is_found_by_its_icon():
    rows = [{"name": name, "rooms": n + 1 if n != 4 else None} for n, name in enumerate("ABCDEF")]

    def flat(row, _):
        rooms = f'<li><i class="fa fa-bed"></i> {row["rooms"]}' if row["rooms"] else ""
        return f'<div class=flat><h2>{row["name"]}</h2><ul>{rooms}<li><i class="fa fa-bath"></i> 9</ul></div>'

    assert Learned(each(rows, flat), rows[:3]).data == rows


def test_a_number_is_counted_from_the_end_where_a_line_before_it_may_lack():
    def card(row, place):
        judge = "<div>Hale</div>" * (place != 4)
        return f"<div class=case><div>{link(row)}</div>{judge}<div>No{row['number']}x</div><div>Granted</div></div>"

    rows = [{"name": row["name"], "number": f"No{row['number']}x"} for row in FIRST]
    assert Learned(each(FIRST, card), rows[:3]).data == rows


def test_the_next_label_ends_a_value():
    def lines(rows):
        return each(rows, lambda r, _: f"<p><b>{r['name']}</b><br>Judge: {r['judge']} Filed: 1/2/2024</p>")

    first = [
        {"name": row["name"], "judge": judge}
        for row, judge in zip(FIRST, ["Oak", "Elm", "Fir"], strict=False)
    ]
    later = [*first, {"name": "Ash v. Yew", "judge": "Per Curiam"}]
    assert Learned(lines(first), first).gives(lines(later)) == later


@pytest.mark.parametrize("markup", ["<h4>%s</h4>", "<p><b>%s</b></p>"])
def test_a_date_heading_may_be_in_another_style(markup):
    def weeks(rows):
        return weekly(rows, lambda w: f"<h3>{day(w[0])}</h3><ul>" + each(w, lambda r, _: f"<li>{r['number']} {link(r)}") + "</ul>")  # fmt: skip

    odd = weeks(LATER).replace(f"<h3>{day(ODD)}</h3>", markup % day(ODD))
    assert Learned(weeks(FIRST), FIRST).gives(odd) == LATER


def test_a_note_after_the_link_is_asked_about():
    rows = [{"name": row["name"], "number": f"S{n} {row['number']}"} for n, row in enumerate(FIRST)]
    items = each(
        rows, lambda r, n: f"<li>{r['number']} <a href=/{n}>{r['name']}</a>" + ", 350 P3d 273" * (n == 4)
    )
    [question] = Learned(items, rows[:3]).skill.questions
    assert rows[4]["number"] in question.options


def test_a_name_after_its_number_may_have_figures():
    def lines(rows):
        return each(rows, lambda r, _: f"<li><a href={r['url']}>{r['number']} {r['name']}</a>")

    later = without(changed(name="3M Co. v. 21 Club"), "date")
    assert Learned(lines(FIRST), without(FIRST, "date")).gives(lines(later)) == later


def test_a_day_with_no_rulings_is_no_record():
    odd = table(LATER).replace("</tr>", "</tr><tr><td>June 25, 2024<td><td>No opinions issued.</tr>", 1)
    assert Learned(table(FIRST), FIRST).gives_once_healed(odd) == LATER


def test_a_number_is_cut_at_its_label_and_not_at_any_full_stop():
    def lines(rows, label="No. "):
        return each(
            rows, lambda r, n: f"<li>{link(r)}, {label if n == 3 else 'No. '}{r['number']} ({day(r)})"
        )

    learned = Learned(lines(FIRST), FIRST)
    assert learned.gives(lines(LATER).replace(day(ODD), day(ODD, "%b. %d, %Y"))) == LATER
    bare = learned.on(lines(LATER, ""))
    assert bare.status != "ok" or bare.data == LATER


def test_a_row_with_only_a_month_is_no_record():
    odd = table(LATER).replace("</tr>", "</tr><tr><td><b>June 2024</b><td><td></tr>", 1)
    assert Learned(table(FIRST), FIRST).gives_once_healed(odd) == LATER


def test_a_name_after_two_dashes_may_have_a_third():
    def lines(rows):
        return each(rows, lambda r, _: f"<li><a href={r['url']}>{day(r)} - {r['number']} - {r['name']}</a>")

    later = changed(name="Ash - Elm Ltd. v. Oak")
    assert Learned(lines(FIRST), FIRST).gives(lines(later)) == later


def test_a_summary_of_two_paragraphs_is_not_cut_to_one():
    rows = [{"name": row["name"], "summary": f"Appeal {n} is denied."} for n, row in enumerate(FIRST)]
    cases = each(
        rows, lambda r, n: f"<h4>{r['name']}</h4><p>{r['summary']}</p>" + "<p>Costs follow.</p>" * (n == 4)
    )
    assert Learned(cases, rows[:3]).data[4]["summary"] == "Appeal 4 is denied. Costs follow."


def test_a_badge_does_not_become_the_name():
    rows = [{"name": row["name"], "number": row["number"]} for row in FIRST]

    def cards(badge):
        return each(rows, lambda r, _: f'<div class=card>{badge}<div><p class="mt-2">{r["name"]}</p><p class="mt-4">{r["number"]}</p></div></div>')  # fmt: skip

    assert Learned(cards(""), rows).gives(cards('<div><p class="p-1">New</p></div>')) == rows


def test_headers_and_labels_may_be_reworded():
    header = "<tr><th>Date filed<th>NUMBER<th>Cases</tr>"
    assert Learned(table(FIRST), FIRST).gives(table(LATER, header)) == LATER
    sortable = "<tr><th>Date<span class=sr-only>Sort ascending</span><th>No.<th>Case title</tr>"
    assert (
        Learned(table(FIRST, "<tr><th>Date<th>No.<th>Title</tr>"), FIRST).gives(table(LATER, sortable))
        == LATER
    )
    learned = Learned(paragraphs(FIRST), FIRST)
    assert learned.gives(paragraphs(LATER).replace("Date Posted:", "Date:")) == LATER
    assert learned.gives(paragraphs(LATER).replace("File:", "Files:", 1)) == LATER


@pytest.mark.parametrize(
    ("one", "other"),
    [("Price", "Old price"), ("Case", "Case No."), ("Price ($)", "Price (€)"), ("Date", "Date of birth")],
)
def test_other_words_are_another_label(one, other):
    assert not is_same_name(one, other)
    assert not is_short_name(one, other)


def judged(rows, label="Judge"):
    def card(row, place):
        judge = f"<p><b>{label if place == 4 else 'Judge'}:</b> {row['judge']}</p>" if row["judge"] else ""
        return f"<div class=case><h3>{row['name']}</h3><p><b>Court:</b> North</p>{judge}</div>"

    return each(rows, card)


def test_a_label_that_varies_is_never_a_silent_null():
    judges = ["Hale", None, "Dunn", "Pike", "Fox", "Lowe"]
    rows = [{"name": row["name"], "judge": judge} for row, judge in zip(FIRST, judges, strict=True)]
    learned = Learned(judged(rows), rows)
    assert learned.gives(judged(rows, "JUDGES")) == rows
    outcome = learned.on(judged(rows, "Presiding Judge"))
    assert outcome.reason == "odd-records"
    assert "Presiding Judge" in str(outcome.problems)
    assert any("Presiding Judge" in n for n in Learned(judged(rows, "Presiding Judge"), rows[:3]).skill.notes)
    assert Learned(judged(rows, "Presiding Judge"), rows).data == rows


def test_a_month_may_be_in_another_language():
    assert date("mdy")("3. Februar 2024") == "2024-02-03"


@pytest.mark.parametrize("typed", ["Marsh 3, 2024", "Jume 3, 2024", "3 listopad 2024", "Room 3, 2024"])
def test_a_month_is_not_guessed(typed):
    with pytest.raises(Unreadable):
        date()(typed)


def test_dates_that_are_not_on_the_page_are_not_learned_as_choices():
    with pytest.raises(Declined):
        Learned(table(FIRST).replace(", 2024", ""), FIRST)


def test_an_example_that_is_day_first_and_month_first_is_asked_about():
    rows = [{"name": row["name"], "date": f"2024-09-0{9 - n}"} for n, row in enumerate(FIRST)]
    with pytest.raises(Undecided) as raised:
        Learned(each(rows, lambda r, _: f"<li><b>{r['name']}</b> {day(r, '%m/%d/%Y')}"), rows[:1])
    assert [set(question.options) for question in raised.value.questions] == [{"2024-09-08", "2024-08-09"}]
