"""A text's element gains a label, a badge or another line."""

import pytest
from learning import Learned

SAILINGS = [
    ("Harbour loop", "1h 10min", "Calm water all the way."),
    ("Seal rocks", "2h 45min", "Bring a coat."),
    ("North light", "3h 5min", "Lands for an hour."),
    ("Oyster beds", "1h 30min", "Tasting is included."),
    ("Night crossing", "4h 20min", "Cabins cost more."),
]
ROWS = [dict(zip(("name", "takes", "about"), each, strict=True)) for each in SAILINGS]


def listed(**second):
    rows = [row | second if place == 1 else row for place, row in enumerate(ROWS)]
    card = '<li class="trip"><h2>{name}</h2><div class="takes">{takes}</div><div class="about">{about}</div></li>'
    return f"<ul>{''.join(card.format(**row) for row in rows)}</ul>"


@pytest.fixture(scope="module")
def learned():
    return Learned(listed(), ROWS[:3])


@pytest.mark.parametrize(
    "takes",
    ["<div>Adults only</div><div>2h 45min</div>", "2h 45min<br>weather permitting", "<h4>Time</h4>2h 45min"],
)
def test_a_code_is_told_from_other_lines_by_its_pattern(learned, takes):
    assert learned.gives(listed(takes=takes)) == ROWS


def test_a_value_of_another_pattern_is_given_whole(learned):
    assert learned.gives(listed(takes="All day"))[1]["takes"] == "All day"


@pytest.mark.parametrize(
    "change",
    [
        {"name": 'Seal rocks <span class="ribbon">Popular</span>'},
        {"name": "<div>Route</div>Seal rocks"},
        {"name": "Seal rocks <small>from pier 2</small>"},
        {"takes": "<div>2h 45min</div><div>3h 15min</div>"},
    ],
)
def test_a_record_whose_value_gains_a_part_is_withheld(learned, change):
    outcome = learned.on(listed(**change))
    assert outcome.reason == "odd-records"
    assert outcome.data == [ROWS[0], *ROWS[2:]]


@pytest.mark.parametrize(
    ("field", "markup", "text"),
    [
        ("name", "<em>Seal</em> rocks", "Seal rocks"),
        ("name", 'Seal rocks <span class="emoji">🦭</span>', "Seal rocks 🦭"),
        ("name", '<span class="new-wrapper">Seal rocks</span>', "Seal rocks"),
        ("about", 'Bring a coat. <div class="box">No dogs.</div>', "Bring a coat. No dogs."),
    ],
)
def test_markup_within_a_text_is_no_new_part(learned, field, markup, text):
    assert learned.gives(listed(**{field: markup}))[1][field] == text
