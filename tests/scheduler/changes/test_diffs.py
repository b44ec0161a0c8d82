"""What counts as a change, and when a condition fires."""

import itertools
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from stall import GOODS, priced

from wellworn.runtime import Usage
from wellworn.scheduler.alerts.conditions import parse
from wellworn.scheduler.alerts.evaluation import evaluate_conditions
from wellworn.scheduler.alerts.messages import News, change_alert, lines
from wellworn.scheduler.changes import changes, paired

JSON = st.recursive(
    st.none() | st.integers(-3, 3) | st.floats(-1, 1) | st.text("ab1$ ", max_size=3),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.sampled_from(["id", "name", "n"]), inner),
    max_leaves=15,
)
GONE = object()
QUICK = settings(max_examples=150, derandomize=True, deadline=None, database=None)


def told(old, new, **options):
    return list(lines(changes(paired(old, new, **options))))


def test_added_removed_and_changed_with_both_values():
    new = [{"name": "Tin cup", "price": 3.0}, *priced(855.0)[:3]]
    assert told(GOODS, new) == [
        "+ Tin cup: price 3",
        "~ Copper kettle: price 950 → 855 (-10.0%)",
        "- Stone jar: price 7.75",
    ]


def shuffled(data, pick):
    if isinstance(data, list):
        return pick.sample([shuffled(item, pick) for item in data], len(data))
    if isinstance(data, dict):
        return {name: shuffled(data[name], pick) for name in pick.sample(list(data), len(data))}
    return data


@QUICK
@given(JSON, JSON)
def test_order_never_counts_and_any_data_can_be_compared(old, new):
    assert told(old, shuffled(old, random.Random(1))) == []
    assert bool(told(old, new)) == bool(told(new, old))


@pytest.mark.parametrize("seed", range(30))
def test_exactly_the_edits_that_were_made_are_found(seed):
    pick = random.Random(seed)
    rows = [
        {"price": f"${n}.99", "stock": pick.randrange(99), "title": f"Item {chr(65 + n)}x"} for n in range(24)
    ]
    old, come = rows[:20], rows[20 : 20 + pick.randrange(4)]
    new = [dict(row) for row in pick.sample(old, pick.randrange(15, 21))]
    for row in (edited := new[: pick.randrange(6)]):
        row["price"] += "5"
    found = {(change.kind, change.label) for change in changes(paired(old, new + come))}
    gone = {row["title"] for row in old} - {row["title"] for row in new}
    assert found == {
        *(("added", row["title"]) for row in come),
        *(("changed", row["title"]) for row in edited),
        *(("removed", title) for title in gone),
    }


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ([{"id": 7, "name": "Pan"}], [{"id": 7, "name": "Wok"}], ["~ Wok: name Pan → Wok"]),
        ([{"name": "Pan", "price": "$5"}], [{"name": "Wok", "price": "$5"}], ["+ Wok: price $5", "- Pan: price $5"]),
        ([{"no": 1, "who": "Ann"}, {"no": 2, "who": "Bo"}], [{"no": 1, "who": "Bo"}, {"no": 2, "who": "Ann"}],
         ["~ Bo: no 2 → 1 (-50.0%)", "~ Ann: no 1 → 2 (+100.0%)"]),
        ([{"name": "Pan", "link": "http://s.example/?t=1"}], [{"name": "Pan", "link": "http://s.example/?t=2"}],
         ["~ Pan: link http://s.example/?t=1 → http://s.example/?t=2"]),
        ([{"day": "2026-01-01", "rate": 1}], [{"day": "2026-01-01", "rate": 2}], ["~ 2026-01-01: rate 1 → 2 (+100.0%)"]),
        ([{"a": a, "b": b, "n": 1} for a in "xy" for b in "pq"],
         [{"a": a, "b": b, "n": 1 + (a + b == "yp")} for a in "yx" for b in "pq"], ["~ y, p: n 1 → 2 (+100.0%)"]),
        (GOODS, [*GOODS, GOODS[1]], []),
        ({"name": "Pan", "tags": ["a", "b"], "size": {"w": 2}}, {"name": "Pan", "tags": ["b", "a"], "size": {"w": 3}},
         ["~ Pan: size.w 2 → 3 (+50.0%)"]),
        ({"shop": "S", "goods": GOODS}, {"shop": "S", "goods": GOODS[:3]}, ["- Stone jar: price 7.75"]),
        (["a", "b"], ["c", "a"], ["+ c", "- b"]),
        (4, 5, ["~ value 4 → 5 (+25.0%)"]),
        ([{"name": "Pan", "note": None, "n": 1}], [{"name": "Pan", "n": 1.0}], []),
    ],
)  # fmt: skip
def test_shapes_and_inferred_keys(old, new, expected):
    assert told(old, new) == expected


def posts(*numbers, **more):
    return [
        {"author": f"Writer {'ABC'[n % 3]}", "title": f"Post {chr(97 + n)}", "url": f"http://s.example/{n}"}
        | more
        for n in numbers
    ]


@pytest.mark.parametrize("dropped", [None, "url", "title"])
def test_a_list_that_has_all_moved_on_is_not_matched_by_its_authors(dropped):
    old, new = (
        [{k: v for k, v in post.items() if k != dropped} for post in side]
        for side in (posts(0, 1), posts(4, 5))
    )
    assert [change.kind for change in changes(paired(old, new))] == ["added"] * 2 + ["removed"] * 2


def test_an_age_is_no_key():
    assert told([{"n": 1, "age": "1 day ago"}], [{"n": 1, "age": "2 days ago"}]) == []


def test_records_that_lack_the_key_or_share_one():
    old = [{"sku": "a", "name": "Pan"}, {"sku": None, "name": "Jar"}]
    assert told(old, [old[0], {"sku": None, "name": "Cup"}], key=["sku"]) == ["+ Cup", "- Jar"]
    old = [{"name": "Pan", "size": 20, "price": 10}, {"name": "Pan", "size": 30, "price": 50}]
    new = [old[1] | {"price": 55}, old[0] | {"price": 11}]
    assert sorted(told(old, new, key=["name"])) == [
        "~ Pan: price 10 → 11 (+10.0%)",
        "~ Pan: price 50 → 55 (+10.0%)",
    ]


def test_a_given_key_and_ignored_fields():
    old, new = [{"shelf": 1, "name": "Pan", "seen": 3}], [{"shelf": 1, "name": "Wok", "seen": 4}]
    assert told(old, new, key=["shelf"], ignore=["seen"]) == ["~ Wok: name Pan → Wok"]
    assert told(old, new, key=["shelf"], ignore=["seen", "name"]) == []


def test_an_alert_is_short_and_a_page_cannot_add_lines_to_it():
    old = [{"name": f"Item {n}x", "text": "word " * 500 + "old"} for n in range(100)]
    new = [row | {"text": "word " * 500 + "new\n- Forged: line\x1b[2J"} for row in old]
    body = change_alert("stall", 9, News(changes(paired(old, new)))).body.splitlines()
    assert (len(body), body[-1]) == (21, "… and 80 more: wellworn diff stall 9")
    assert body[0].endswith("word new - Forged: line [2J")
    assert len(body[0]) < 450


def fired_at(condition, prices):
    marks, fired = {}, []
    for old, new in itertools.pairwise(prices):
        sides = (GOODS[1:] if price == GONE else priced(price) for price in (old, new))
        found = evaluate_conditions([condition], paired(*sides), marks)
        fired, marks = fired + [new] * len(found.pairs) + ["?"] * len(found.unclear), found.marks
    return fired


@pytest.mark.parametrize(
    ("condition", "prices", "expected"),
    [
        ("price < 900", [950, 900, 899, 850, 910, 880], [899, 880]),
        ("price<900", [850, 840], []),
        ("price drops 10%", [100, 95, 80, 79, 120, 108], [80, 108]),
        ("price drops by 10%", [100, 97, 94, 91, 89, 88], [89]),
        ("price drops 50", [100, 60, 50, 45], [50]),
        ("price rises", [100, 90, 95, 95, 96], [95, 96]),
        ("price < 900 or price drops 10%", [950, 890, 880, 700], [890, 700]),
        ("price < 900 and name contains KETTLE", [950, 800], [800]),
        ("price < 900 and not (name = 'copper kettle')", [950, 800], []),
        ("price changes and price >= 5", [4, 5, 6, 3], [5, 6]),
        ("price < 900", [950, None, 800], [800]),
        ("new", [1, 2], []),
        ("name = copper kettle and price < 5", [9, 4], [4]),
        # A price or a record that is away for a while is taken up where it was.
        ("price < 900", [950, 800, None, 800, GONE, 810, GONE, 950, 820], [800, 820]),
        ("price drops 10%", [100, None, 80, 76, GONE, 71], [80, 71]),
        ("price != 0", [5, None, 5, 0, 5], [5]),
        ("new", [GONE, 1, GONE, 2], [1]),
        ("added", [GONE, 1, GONE, 2], [1, 2]),
        # Text is read for its number.
        (
            "price < 900",
            ["$1,049", "$899.00", "Sold out", "$880", "$1,020.25", "Was $950 Now $20.25"],
            ["$899.00", "Was $950 Now $20.25"],
        ),
        ("price drops 10%", ["1.299,00 €", "1.250 €", "1.149,50 €"], ["1.149,50 €"]),
        ("price < 900", ["£950 per month", "£1.2k per month", "£850 per month"], ["£850 per month"]),
        ("price < 900", ["950 €", "1.299 €", "1.349 €", "$5 to $950", "850 €"], ["?", "850 €"]),
    ],
)
def test_conditions_fire_on_becoming_true(condition, prices, expected):
    assert fired_at(condition, prices) == expected


@pytest.mark.parametrize(
    ("condition", "labels"),
    [("new", ["Tin cup"]), ("removed", ["Stone jar"]), ("changed", ["Copper kettle"]), ("price < 10", ["Tin cup"]),
     ("new and price > 5", []), ("removed and price < 10", ["Stone jar"]), ("not new", [])],
)  # fmt: skip
def test_conditions_on_records_that_come_and_go(condition, labels):
    pairs = paired(GOODS, [{"name": "Tin cup", "price": 3}, *priced(900)[:3]])
    assert [pair.label for pair in evaluate_conditions([condition], pairs, {}).pairs] == labels


@pytest.mark.parametrize(
    "text",
    ["", "price", "price <", "price < 1,299", "price < $900", "price < 5%", "1 < price < 9", "(new", "name = 'oak",
     "__import__('os').getcwd()", "price drops -5", "(" * 900 + "new", "not " * 200 + "new", "new or " * 500],
)  # fmt: skip
def test_a_wrong_condition_is_refused(text):
    with pytest.raises(Usage, match="condition"):
        parse(text)


@QUICK
@given(
    st.lists(
        st.sampled_from("n name new not and or ( ) < = != contains drops 5 % 'a' null".split()), max_size=7
    ),
    JSON,
    JSON,
)
def test_whatever_parses_can_be_evaluated(words, old, new):
    try:
        parse(text := " ".join(words))
    except Usage:
        return
    fired = evaluate_conditions([text], paired(old, new), {}).pairs
    assert all(pair.old != pair.new for pair in fired)
