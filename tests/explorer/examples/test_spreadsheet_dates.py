import pytest

from wellworn.explorer import read_examples
from wellworn.explorer.examples import from_pairs
from wellworn.runtime import Usage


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
