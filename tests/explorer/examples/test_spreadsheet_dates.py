import pytest
from learning import response

from wellworn.explorer import learn, read_examples
from wellworn.explorer.examples import from_pairs
from wellworn.explorer.examples.spreadsheet_dates import with_the_pages_dates
from wellworn.runtime import Usage
from wellworn.runtime.document import Document


def column(tmp_path, *cells):
    (path := tmp_path / "x.csv").write_text("url,day\n" + "".join(f"https://a.example/,{c}\n" for c in cells))
    return [row["day"] for row in read_examples(path)[0].expected]


@pytest.mark.parametrize(
    "cells",
    [
        ("3/25/2026", "4/3/2026"), ("25/03/26", "03/04/26"), ("25.03.2026", "03.04.2026"), ("25-Mar-26", "3-Apr-26"),
        ("2026/3/25", "2026/4/3"), ("2026-03-25 00:00:00", "2026-04-03 00:00:00"),
    ],
)  # fmt: skip
def test_dates_as_a_spreadsheet_saves_them(tmp_path, cells):
    assert column(tmp_path, *cells, "") == ["2026-03-25", "2026-04-03", None]


def test_times_versions_and_doubt(tmp_path):
    assert column(tmp_path, "3/25/2026 2:05 PM", "")[0] == "2026-03-25T14:05:00"
    assert column(tmp_path, "1.2.10", "1.3.11") == ["1.2.10", "1.3.11"]
    with pytest.raises(Usage, match="under day: 3/4/2026 could be 2026-04-03 or 2026-03-04"):
        column(tmp_path, "3/4/2026", "5/5/2026")


def test_lists_on_the_command_line():
    given = from_pairs("https://a.example/", ['a=["x", 2]', "b=[draft]", 'c="[1]"'], as_list=False)
    assert given.expected == {"a": ["x", 2], "b": "[draft]", "c": "[1]"}


@pytest.mark.parametrize(
    ("cells", "shown", "last"),
    [
        (("46106", "46115"), "{} March 2026", "2026-03-27"),
        (("46106.5868", "46115.5868"), "2026-03-{} 14:05", "2026-03-27T14:05:00"),
        (("25 Mar 2026", "3 Apr 2026"), "{}/03/2026", "2026-03-27"),
        (("25. März 2026", "3. April 2026"), "2026-03-{}", "2026-03-27"),
        (('"Wednesday, March 25, 2026"', '"Friday, April 3, 2026"'), "{}.03.2026", "2026-03-27"),
    ],
)
def test_the_page_tells_that_a_cell_is_a_date(site, tmp_path, cells, shown, last):
    april = shown.replace("March", "April").replace("03", "04").format("03")
    assert days_learned(site, tmp_path, cells, [shown.format(25), april, shown.format(27)])[-1] == last


@pytest.mark.parametrize(
    ("shown", "day"), [("3 April 2026", "2026-04-03"), ("3 April 2026, 4 March 2026", "03/04/2026")]
)
def test_the_page_tells_the_day_from_the_month_if_it_has_just_one_of_them(shown, day):
    assert with_the_pages_dates({"day": "03/04/2026"}, Document(response(f"<p>{shown}</p>"))) == {"day": day}


@pytest.mark.parametrize(
    "cells", ['url,price,stock\n{},"1,220.25","1,400"', "url;price;stock\n{};1.220,25;1.400"]
)
def test_one_columns_decimal_mark_settles_anothers(tmp_path, cells):
    (path := tmp_path / "x.csv").write_text(cells.format("https://a.example/"))
    assert read_examples(path)[0].expected == {"price": 1220.25, "stock": 1400}


def test_a_number_that_the_page_has_stays_one(site, tmp_path):
    shown = ["<i>46106</i> 2026-03-25", "<i>46115</i> 2026-04-03", "<i>12</i> 2026-04-09"]
    assert days_learned(site, tmp_path, ["46106", "46115"], shown) == [46106, 46115, 12]


def days_learned(site, tmp_path, cells, shown):
    names = ["Glazing", "Baking", "Weaving"]
    items = (f"<li><h2>{name}</h2><p>{day}</p></li>" for name, day in zip(names, shown, strict=True))
    site["/classes"] = f"<!doctype html><title>Classes</title><ul>{''.join(items)}</ul>"
    rows = (f"{site.url('/classes')},{name},{cell}\n" for name, cell in zip(names, cells, strict=False))
    (path := tmp_path / "x.csv").write_text("url,name,day\n" + "".join(rows), "utf-8")
    return [row["day"] for row in learn(read_examples(path)).data]
