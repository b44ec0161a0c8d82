"""Columns in tables with blank and spanning cells, whether those were there when it was learned or came later."""

import pytest
from learning import Learned

NAMES = ("room", "morning", "evening", "weekday", "weekend")
HEAD = "<thead><tr><th>Room<th>Early class<th>Late class<th>Mon-Fri<th>Sat-Sun</thead>"
PLAIN = [
    ("Attic", "Yoga", "Chess", 12, 16),
    ("Barn", "Judo", "Choir", 15, 18),
    ("Cellar", "Clay", "Tango", 19, 29),
    ("Dome", "Latin", "Darts", 22, 31),
]
# The markup of the table's first rows, and their values.
ODD = {
    "down": (
        "<tr><td rowspan=2>Hall<td>Harp<td rowspan=2>Film<td>$7<td>$9<tr><td>Flute<td>$8<td>$10",
        [("Hall", "Harp", "Film", 7, 9), ("Hall", "Flute", "Film", 8, 10)],
    ),
    "figures across": ("<tr><td>Hall<td>Harp<td>Film<td colspan=2>$7", [("Hall", "Harp", "Film", 7, 7)]),
    "words across": ("<tr><td>Hall<td colspan=2>Harp<td>$7<td>$9", [("Hall", "Harp", "Harp", 7, 9)]),
    "both": (
        "<tr><td>Hall<td rowspan=2 colspan=2>Harp<td>$7<td>$9<tr><td>Loft<td>$8<td>$10",
        [("Hall", "Harp", "Harp", 7, 9), ("Loft", "Harp", "Harp", 8, 10)],
    ),
    "to the end of its group": (
        "<tbody><tr><td rowspan=0>Hall<td>Harp<td>Film<td>$7<td rowspan=9>$9<tr><td>Flute<td>Jazz<td>$8</tbody>",
        [("Hall", "Harp", "Film", 7, 9), ("Hall", "Flute", "Jazz", 8, 9)],
    ),
    "blank": ("<tr><td>Hall<td><td>Film<td>&nbsp;<td>$9", [("Hall", None, "Film", None, 9)]),
    "a name that reaches on": ("<tr><td colspan=2>Hall<td>Film<td>$7<td>$9", [("Hall", None, "Film", 7, 9)]),
    "words that reach over a figure": (
        "<tr><td>Hall<td>Harp<td colspan=2>Film<td>$9",
        [("Hall", "Harp", "Film", None, 9)],
    ),
}


def table(first="", head=HEAD):
    rest = "".join("<tr><td>{}<td>{}<td>{}<td>${}<td>${}".format(*row) for row in PLAIN)
    return f"<h1>Rooms</h1><table>{head}{first}{rest}</table>"


def rows(values):
    return [dict(zip(NAMES, row, strict=True)) for row in values]


@pytest.mark.parametrize("kind", ODD)
def test_a_plain_table_gains_such_a_row(kind):
    markup, values = ODD[kind]
    assert Learned(table(), rows(PLAIN[:2])).gives(table(markup)) == rows(values + PLAIN)


@pytest.mark.parametrize("kind", ODD)
@pytest.mark.parametrize("examples", ["odd", "plain"])
def test_such_a_row_is_there_from_the_start(kind, examples):
    markup, values = ODD[kind]
    learned = Learned(table(markup), rows(values + PLAIN[:1] if examples == "odd" else PLAIN[:2]))
    assert learned.data == rows(values + PLAIN)
    assert learned.gives(table()) == rows(PLAIN)


def test_a_header_gains_a_row_that_groups_its_columns():
    head = (
        "<thead><tr><th rowspan=2>Room<th colspan=2>Classes<th colspan=2>Hire"
        "<tr><th>Early class<th>Late class<th>Mon-Fri<th>Sat-Sun</thead>"
    )
    assert Learned(table(), rows(PLAIN[:2])).gives(table(head=head)) == rows(PLAIN)
