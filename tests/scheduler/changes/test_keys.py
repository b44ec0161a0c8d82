"""Which field records are matched by."""

import pytest

from wellworn.scheduler.alerts import hints_of
from wellworn.scheduler.changes import changes, key_of, paired

TITLES = ["Roof leaks", "Gate will not shut", "Lift is stuck", "No hot water"]


def compared(old, new, when=(), last_key=()):
    pairs = paired(old, new, hints=hints_of(when, last_key))
    return list(key_of(pairs)), sorted(change.kind for change in changes(pairs))


def numbered(field, numbers, titles=TITLES, called="title"):
    return [{field: number, called: title} for number, title in zip(numbers, titles, strict=True)]


@pytest.mark.parametrize(
    ("field", "numbers"),
    [("number", [1, 2, 3, 4]), ("ticket_no", [4, 3, 2, 1]), ("ref", ["TN/07", "TN/11", "TN/12", "TN/30"]),
     ("job", ["#1", "#2", "#3", "#4"]), ("job", ["FIX-7", "FIX-9", "FIX-10", "FIX-21"]), ("id", [1, 2, 3, 4])],
)  # fmt: skip
@pytest.mark.parametrize("called", ["title", "betreff"])
def test_a_number_outlasts_a_new_title(field, numbers, called):
    old = numbered(field, numbers, called=called)
    new = numbered(field, numbers, [*TITLES[:3], "Boiler has failed"], called)
    assert compared(None, old)[0] == [field]
    assert compared(old, new, last_key=[field]) == ([field], ["changed"])


def test_a_number_outlasts_a_link_that_is_made_of_the_title():
    old, new = (
        [row | {"url": "https://s.example/" + row["title"].replace(" ", "-")} for row in rows]
        for rows in (
            numbered("number", [1, 2, 3, 4], t) for t in (TITLES, [*TITLES[:3], "No hot water upstairs"])
        )
    )
    assert compared(old, new) == (["number"], ["changed"])


def test_a_number_of_any_name_joins_an_edited_title_and_no_other():
    old = numbered("vorgang", [3, 8, 9, 14])
    for title, kinds in (("No hot water upstairs", ["changed"]), ("Bins are full", ["added", "removed"])):
        assert compared(old, numbered("vorgang", [3, 8, 9, 14], [*TITLES[:3], title]))[1] == kinds


@pytest.mark.parametrize("field", ["number", "id", "no", "rank", "platz"])
def test_a_position_is_no_id(field):
    old, new = (
        numbered(field, [1, 2, 3, 4]),
        numbered(field, [1, 2, 3, 4], [*TITLES[:2], "Bins are full", TITLES[2]]),
    )
    assert compared(old, new) == (["title"], ["added", "changed", "removed"])


def test_a_position_that_has_shown_itself_stays_one():
    old, new = (
        numbered("number", [1, 2, 3, 4]),
        numbered("number", [1, 2, 3, 4], [*TITLES[:3], "Bins are full"]),
    )
    assert compared(old, new, last_key=["title"]) == (["title"], ["added", "removed"])


def test_a_field_whose_change_is_awaited_is_no_key():
    old = [{"name": name, "url": f"https://s.example/{name}-1.zip"} for name in ("ash", "elm", "oak")]
    new = [old[0] | {"url": "https://s.example/ash-2.zip"}, *old[1:]]
    assert compared(old, new, ["url changes"]) == (["name"], ["changed"])
    old, new = ([{"name": "Ash", "price": price}, {"name": "Elm", "price": 3}] for price in (9, 5))
    assert compared(old, new, ["name changes", "price drops"]) == (["name"], ["changed"])


def test_links_alone_are_matched_without_their_tokens():
    old, new = (
        [{"url": f"https://s.example/{n};jsessionid={session}"} for n in numbers]
        for numbers, session in (((1, 2), "A1B2C3D4E5F6A7B8"), ((1, 2, 3), "9F8E7D6C5B4A3F2E"))
    )
    assert compared(old, new) == (["url"], ["added"])


def test_a_record_on_two_pages_is_one_whatever_its_tokens():
    rows = [{"url": f"https://s.example/{n % 2};jsessionid={n}A1B2C3D4E5F6"} for n in range(5)]
    assert compared(rows[:2], rows[2:])[1] == []


@pytest.mark.parametrize(
    ("old", "new", "when", "kinds"),
    [
        ({"fare": 80}, {"fare": 45}, [], ["changed"]),
        ({"fare": 80, "seats": "Few left"}, {"fare": 45, "seats": "Plenty"}, ["fare drops"], ["changed"]),
        ({"name": "Night train", "fare": 80}, {"name": "Night train (offer)", "fare": 45}, [], ["changed"]),
        ({"title": "Roof leaks"}, {"title": "Lift is stuck"}, [], ["added", "removed"]),
        ({"betreff": "Bericht Mai"}, {"betreff": "Bericht Juni"}, ["new"], ["added", "removed"]),
    ],
)
def test_a_list_of_one_record_is_matched_with_itself_unless_it_has_another(old, new, when, kinds):
    assert compared([old], [new], when)[1] == kinds
