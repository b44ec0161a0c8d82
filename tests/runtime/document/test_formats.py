"""Files and odd answers as pages: learned from one edition, and replayed on the next."""

import json
from datetime import date
from functools import partial

import pytest
from learning import Learned, response
from office import delimited, ods, pdf, placed, printed, xls, xlsx, zipped

from wellworn.runtime import limits
from wellworn.runtime.document import Document, text_of
from wellworn.runtime.outcome import Partial

HEADER = ["Item", "Price", "Since"]
BEFORE = [
    ["Copper kettle", 20.25, date(2026, 3, 14)], ["Oak stool, low", 57.5, date(2026, 1, 20)],
    ["Café lamp", 33.75, date(2025, 11, 30)], ["Clay jug", 12.4, date(2026, 2, 17)],
]  # fmt: skip
AFTER = [["Tin <b> & pail", 8.15, date(2026, 4, 1)], ["Copper kettle", 18.5, date(2026, 3, 14)], *BEFORE[2:]]
WRITERS = {
    "csv": delimited,
    "semicolons": partial(delimited, separator=";", encoding="cp1252"),
    "tsv": partial(delimited, separator="\t", encoding="utf-16"),
    "xlsx": xlsx,
    "xls": xls,
    "ods": ods,
    "pdf": pdf,
    "ruled pdf": partial(pdf, ruled=True),
}


def records(rows):
    return [{"item": item, "price": price, "since": str(since)} for item, price, since in rows]


def cells(body):
    return [list(map(text_of, row.select("th, td"))) for row in Document(response(body)).root.select("tr")]


@pytest.mark.parametrize("write", WRITERS.values(), ids=WRITERS)
def test_a_table_is_learned_and_its_next_edition_replayed(write):
    learned = Learned(write([HEADER, *BEFORE]), records(BEFORE)[:2])
    assert learned.data == records(BEFORE)
    assert learned.gives(write([HEADER, *AFTER])) == records(AFTER)
    moved = [[price, "Kent", item, since] for item, price, since in [HEADER, *AFTER]]
    assert learned.gives(write([["Price", "County", "Item", "Since"], *moved[1:]])) == records(AFTER)
    assert learned.on(write([["Item", "Since"], *(row[::2] for row in AFTER)])).status == "stale"


def test_examples_mean_their_own_table_and_sheet():
    def book(rows):
        def edit(book):
            for row in [HEADER, *AFTER[:1]]:
                (book["Old"] if "Old" in book else book.create_sheet("Old")).append(row)

        return xlsx(
            [HEADER, *rows, [], ["Postage"], ["Item", "Weight", "Zone"], ["Parcel", 2.5, "North"]], edit
        )

    learned = Learned(book(BEFORE), records(BEFORE)[:2])
    assert (learned.data, learned.gives(book(BEFORE[1:]))) == (records(BEFORE), records(BEFORE[1:]))


def test_examples_mean_the_table_that_has_them_all():
    summary = [["Best seller", "Now", "From"], BEFORE[0], AFTER[0], [], ["All goods"]]
    assert Learned(xlsx([*summary, HEADER, *BEFORE]), records(BEFORE)[:2]).data == records(BEFORE)


def test_a_terminals_colours_are_no_part_of_a_cell():
    assert cells(b"Item,Price\n\x1b[32mKettle\x1b[0m,20\nLamp,33\n")[1] == ["Kettle", "20"]


def test_a_header_alone_is_an_empty_list_and_a_notice_is_not():
    learned = Learned(delimited([HEADER, *BEFORE]), records(BEFORE)[:2])
    assert learned.gives(xlsx([HEADER])) == []
    assert learned.on(xlsx([["Closed", "Try later"]])).status != "ok"


def test_an_example_deep_in_a_table_of_common_values_is_found():
    rows = [{"part": f"P-{number}", "town": "Kent", "count": 1} for number in range(450)]
    assert Learned(delimited([rows[0], *(row.values() for row in rows)]), [rows[0], rows[-1]]).data == rows


def test_a_labelled_figure_in_a_pdf_is_followed_to_another_line():
    learned = Learned(pdf(lines=["Harbour dues", "Mooring fee: $41.50", "Crane hire: $90.00"]), {"fee": 41.5})
    later = pdf(lines=["Harbour dues", "Pilotage: $12.00", "Crane hire: $95.00", "Mooring fee: $44.00"])
    assert learned.gives(later) == {"fee": 44}


def test_a_pdfs_table_runs_on_over_pages_without_their_headers_and_footers():
    rows = [HEADER, *([f"Part {number}", f"{number}.50", "2026-03-14"] for number in range(90))]
    assert cells(pdf(rows, ["Price list"])) == rows


def test_a_pdfs_cells_are_told_by_where_they_stand():
    towns = [["Name", "Town", "Due"], *([f"Berth {letter}", "Hull", "12.50"] for letter in "ABCDE")]
    touching = [*towns, ["Northern outer quay", "York", "9.00"]]
    assert cells(printed([zip((50, 156, 260), row, strict=True) for row in touching])) == touching
    led = [[(50, f"{name} . . . . . . . . . ."), (200, town), (260, due)] for name, town, due in towns]
    assert cells(printed(led)) == towns
    shifted = [zip((50, 150, 300 if place > 3 else 260), row, strict=True) for place, row in enumerate(towns)]
    assert cells(printed(shifted)) == towns


def test_a_text_that_flows_beside_a_table_is_no_column():
    prose = [
        "The dues were last raised in the",
        "spring, when the quay was made",
        "longer and the crane was sold to",
    ]
    towns = [["Name", "Due"], ["Berth A", "12.50"], ["Berth B", "9.00"]]
    rows = [zip((50, 300, 400), (text, *row), strict=True) for text, row in zip(prose, towns, strict=True)]
    assert cells(printed(rows)) == towns


GOODS = [["Item", "Price"], ["Kettle", "20.25"], ["Stool", "57.50"], ["Lamp", "33.75"], ["Jug", "12.40"]]
POSTAGE = [["Zone", "Fee"], ["North", "4.10"], ["South", "5.20"], ["Isles", "9.30"], ["Abroad", "15.00"]]


def goods_in(body):
    """The rows that a run gives, when it was taught the first two."""
    examples = [{"item": item, "price": float(price)} for item, price in GOODS[1:3]]
    return [[row["item"], f"{row['price']:.2f}"] for row in Learned(body, examples).gives(body)]


@pytest.mark.parametrize(
    ("left", "right"),
    [
        ({"rules": "GRID"}, {"rules": "GRID"}),
        ({"rules": "LINEBELOW"}, {"rules": "LINEBELOW"}),
        ({"pitch": 18}, {"pitch": 14}),
        ({}, {"top": 564}),
    ],
    ids=["frames", "rules", "their own rows", "their own headers"],
)
def test_two_tables_side_by_side_are_two(left, right):
    body = placed({"rows": GOODS, **left}, {"rows": POSTAGE, "left": 300, **right})
    assert (cells(body), goods_in(body)) == (GOODS + POSTAGE, GOODS[1:])


@pytest.mark.parametrize("rules", [None, "GRID", "LINEBELOW"])
def test_one_table_with_two_columns_of_names_stays_one(rules):
    rows = [goods + postage for goods, postage in zip(GOODS, POSTAGE, strict=True)]
    assert cells(placed({"rows": rows, "rules": rules})) == rows


def test_a_list_in_two_parts_across_the_page_is_one_list():
    body = placed({"rows": GOODS}, {"rows": [GOODS[0], *POSTAGE[1:4]], "left": 300})
    assert goods_in(body) == GOODS[1:] + POSTAGE[1:4]


@pytest.mark.parametrize(
    ("rules", "note", "size"),
    [
        (None, ["Source: ledger", "Page 4"], 10),
        (None, ["(a)", "With tax"], 10),
        (None, ["Checked", "by the clerk", "in May"], 8),
        ("GRID", ["Updated", "2026"], 10),
    ],
)
def test_a_note_under_a_table_is_no_row_and_a_row_with_no_figure_is(rules, note, size):
    table = {"rows": [*GOODS, ["Pail", "on request"]], "rules": rules}
    body = placed(table, {"rows": [note], "top": 492, "size": size})
    assert cells(body) == table["rows"]
    assert note[1] in text_of(Document(response(body)).root)


def test_the_first_row_is_no_part_of_a_header_that_has_no_rule_under_it():
    assert cells(placed({"rows": GOODS, "rules": "LINEBELOW", "first_ruled": 1})) == GOODS


def test_rows_that_come_apart_from_their_table_are_not_lost_in_silence():
    def parted(*rest):
        rows = [
            [(x, str(cell)) for x, cell in zip((50, 200, 300), row, strict=True)] for row in (HEADER, *BEFORE)
        ]
        return printed([*rows, *[[]] * 5, *rest])

    learned = Learned(parted(), records(BEFORE)[:2])
    more = [[(50, name), (200, "8.15"), (300, "2026-04-01")] for name in ("Tin pail", "Iron pan", "Wool rug")]
    assert "Wool rug" in str(learned.on(parted(*more)).problems)


def test_titles_and_notes_are_no_rows():
    table = [HEADER, *([str(cell) for cell in row] for row in BEFORE)]
    rows = [["Price list"], [], *table, [], ["Source: our own books"]]
    assert cells(delimited(rows)) == cells(xlsx(rows)) == table


def test_an_error_is_no_number_and_an_exponent_is_one():
    learned = Learned(delimited([HEADER, *BEFORE]), records(BEFORE)[:2])
    prices = {"#DIV/0!": None, "1.22025E+03": 1220.25, "5e-02": 0.05, "7.5": 7.5}
    rows = [[item, price, since] for (item, _, since), price in zip(BEFORE, prices, strict=True)]
    assert [row["price"] for row in learned.gives(delimited([HEADER, *rows]))] == list(prices.values())


def test_a_row_with_an_unquoted_separator_is_withheld():
    learned = Learned(delimited([HEADER, *BEFORE]), records(BEFORE)[:2])
    outcome = learned.on(delimited([HEADER, *BEFORE]) + b"Bolt,12,9.50,2026-01-01\n")
    assert (outcome.reason, outcome.data) == ("odd-records", records(BEFORE))


def test_a_workbook_shows_percentages_and_errors_and_not_its_hidden_sheets():
    def edit(book):
        book.active["B2"].number_format = "0.0%"
        book.create_sheet("Old").append(["Secret", "Plan"])
        book["Old"].sheet_state = "hidden"

    rows, shown = [["Tax", "Rate"], ["VAT", 0.075]], [["Tax", "Rate"], ["VAT", "7.5%"]]
    assert cells(xlsx([*rows, ["Duty", "#N/A"]], edit)) == [*shown, ["Duty", "#N/A"]]
    assert cells(xls(rows, "0.0%")) == cells(ods(rows, "percentage")) == shown


@pytest.mark.parametrize(
    ("write", "reason", "words"),
    [
        (pdf, "unreadable", "it is a scan"),
        (lambda: pdf(lines=["Dues"], encrypt="word"), "unreadable", "locked with a password"),
        (lambda: b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\x01\x02\x03\x04", "unreadable", "type of file"),
        (lambda: zipped({"word/document.xml": "<a/>", "b.xml": "<b/>"}), "unreadable", "type of file"),
        (lambda: pdf(BEFORE)[:900], "cut-short", "valid PDF"),
        (lambda: xlsx(BEFORE)[:900], "cut-short", "valid workbook"),
        (lambda: xls(BEFORE)[:900], "cut-short", "valid workbook"),
        (lambda: xlsx(BEFORE, lambda book: book.active.cell(10**6, 10**4, "far")), "limit", "cells"),
    ],
)
def test_a_file_that_cannot_be_read_says_why(write, reason, words):
    with pytest.raises(Partial, match=words) as raised:
        cells(write())
    assert raised.value.reason == reason


@pytest.mark.parametrize("write", [xlsx, ods, pdf])
def test_the_size_limit_holds_for_what_a_file_unpacks_to(write, monkeypatch):
    body = write([["The same words", "and again"]] * 300)
    monkeypatch.setattr(limits, "BODY_BYTES", len(body) + 1_000)
    with pytest.raises(Partial, match="unpacks to more than"):
        cells(body)


@pytest.mark.parametrize(
    "wrapper",
    ["show(%s);", "/**/ typeof f === 'function' && f(%s)", ")]}',\n%s", "for (;;);%s", "var data = %s;"],
)
def test_json_is_read_out_of_its_wrapper(wrapper):
    assert Document(response((wrapper % json.dumps(records(BEFORE))).encode())).root == records(BEFORE)


def feed(title, before=b"", after=b""):
    items = b"<item><title>%s</title></item><item><title>Last</title></item>" % title
    return before + b'<?xml version="1.0" encoding="utf-8"?><rss><channel>%s</channel></rss>' % items + after


@pytest.mark.parametrize(
    ("body", "title"),
    [
        (feed(b"Parks & gardens &amp; caf&eacute;s"), "Parks & gardens & cafés"),
        (feed(b"1 < 2 <![CDATA[& 3 &amp;]]>"), "1 < 2 & 3 &amp;"),
        (feed(b"One\x0btwo&#11;three"), "One two three"),
        (feed("Le café de la gare a fermé".encode("cp1252")), "Le café de la gare a fermé"),
        (feed(b"One<br>two"), "One<br>two"),
        (feed(b"News", b"\xef\xbb\xbf\n", b"<script>cached()</script>"), "News"),
    ],
)
def test_an_ill_formed_feed_is_mended_unless_it_is_cut_short(body, title):
    assert list(map(text_of, Document(response(body)).root.select("title"))) == [title, "Last"]
    with pytest.raises(Partial, match="cut short"):
        Document(response(body.partition(b"</channel>")[0])).root.select("title")
