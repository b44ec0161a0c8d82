"""Changes in a text of several lines, and records that drop off a feed."""

import random

import pytest

from wellworn.scheduler.alerts import News, change_alert, lines
from wellworn.scheduler.changes import changes, ignoring_dropped, paired
from wellworn.scheduler.changes.alignment import stretches


def told(old, new):
    return list(lines(changes(paired({"text": old}, {"text": new}))))


def edited(pick, items, fresh):
    items = list(items)
    for _ in range(pick.randint(1, 6)):
        place = pick.randrange(len(items) + 1)
        items[place : place + pick.randint(0, 3)] = [fresh() for _ in range(pick.randint(0, 3))]
    return items


@pytest.mark.parametrize("size", [0, 8, 600])
def test_the_stretches_cover_both_sequences_and_the_same_ones_are_the_same(size):
    pick = random.Random(size)
    for _ in range(40):
        old = [pick.randrange(size + 1) for _ in range(size)]
        new = edited(pick, old, lambda: pick.randrange(size + 1))
        found = list(stretches(old, new))
        assert [i for _, left, _ in found for i in left] == list(range(len(old)))
        assert [j for _, _, right in found for j in right] == list(range(len(new)))
        same = [(old[i], new[j]) for is_same, *both in found if is_same for i, j in zip(*both, strict=True)]
        assert all(a == b for a, b in same)
        assert len(same) >= size - 18 or size < 20


def test_no_new_word_goes_untold():
    pick = random.Random(1)

    def line():
        return " ".join(f"w{pick.randrange(10**6)}x" for _ in range(pick.randint(1, 5)))

    for _ in range(100):
        old = [line() for _ in range(12)]
        new = edited(pick, old, line)
        new[0:1] = [f"{each} {line()}" for each in new[0:1]]
        said = " ".join(told("\n".join(old), "\n".join(new) + "\n"))
        assert all(word in said for word in set(" ".join(new).split()) ^ set(" ".join(old).split()))


def test_a_moved_passage_is_told_once_and_swapped_values_are_told():
    assert told("Pans\nJars\nLids\nCups\n", "Jars\nLids\nCups\nPans\n") == ["↕ Pans"]
    assert told("Pans\n$5\nJars\n$7\n", "Pans\n$7\nJars\n$5\n")


def test_an_age_that_was_a_clock_goes_on_growing_in_silence():
    assert told("Opened [clock] ago\n", "Opened yesterday\n") == []
    assert told("Opened [clock] ago\n", "Closed yesterday\n")


def test_an_alert_is_short_and_has_first_what_was_awaited():
    new = "".join(f"Clause {n} {'word ' * 500}\n" for n in range(50)) + "Now in stock\n"
    news = News(changes(paired({"text": "Terms\n"}, {"text": f"Terms\n{new}"})), ['"in stock" appears'])
    body = change_alert("terms", 2, news).body.splitlines()
    assert (body[0], body[-1], len(body)) == ("+ Now in stock", "… and 31 more: wellworn diff terms 2", 21)
    assert max(map(len, body)) < 700


def records(days, kind):
    more = {
        "dated": lambda day: {"date": f"2027-01-{day:02}"},
        "plain": lambda _: {},
        "priced": lambda day: {"date": f"2027-01-{day:02}", "price": 5},
    }[kind]
    return [{"title": f"Post {day}", "url": f"https://blog.example/{day}"} | more(day) for day in days]


@pytest.mark.parametrize(
    ("kind", "is_feed", "old", "new", "removed"),
    [
        ("dated", False, [5, 4, 3, 2], [7, 6, 5, 4], []),
        ("dated", False, [2, 3, 4, 5], [4, 5, 6, 7], []),
        ("dated", False, [3, 2, 1], [9, 8, 7], []),
        ("dated", False, [5, 4, 3, 2], [6, 5, 3, 2], [4]),
        ("dated", False, [5, 4, 3, 2], [7, 6, 5, 3], [4]),
        ("dated", False, [5, 4, 3, 2], [5, 4, 3], [2]),
        ("dated", True, [5, 4, 3, 2], [5, 4, 3], []),
        ("dated", True, [5, 4, 3, 2], [4, 3, 2], [5]),
        ("dated", True, [5, 1, 4, 3], [5, 4, 3], []),
        ("dated", True, [2, 1], [], [2, 1]),
        ("plain", False, [5, 4, 3, 2], [6, 5, 4, 3], []),
        ("plain", False, [5, 4, 3, 2], [5, 4, 3, 6], [2]),
        ("plain", False, [5, 4, 3, 2], [5, 4, 3], [2]),
        ("priced", False, [5, 4, 3, 2], [6, 5, 4, 3], [2]),
        ("priced", True, [5, 4, 3, 2], [5, 4, 3], [2]),
    ],
)
def test_only_the_oldest_items_of_a_feed_go_in_silence(kind, is_feed, old, new, removed):
    before, after = records(old, kind), records(new, kind)
    found = changes(ignoring_dropped(paired(before, after), before, after, is_feed=is_feed))
    assert [change.label for change in found if change.kind == "removed"] == [
        f"Post {day}" for day in removed
    ]
    assert sum(change.kind == "added" for change in found) == len(set(new) - set(old))
