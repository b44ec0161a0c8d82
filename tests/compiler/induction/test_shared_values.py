"""Values that are not in their record: its position, and the date of its group."""

import pytest
from learning import Learned

from wellworn.compiler import Declined

BOATS = "Petrel,Curlew,Gannet,Fulmar,Skua,Tern,Puffin,Shag,Eider".split(",")


def ranked(names, start=1):
    return [{"rank": rank, "name": name} for rank, name in enumerate(names, start)]


def chart(names, item='<li class="boat"><a href="/boats/{id}">{name}</a></li>'):
    items = (
        item.format(name=name, id=BOATS.index(name) + 1, rank=rank) for rank, name in enumerate(names, 1)
    )
    return f'<ol class="chart">{"".join(items)}</ol>'


@pytest.mark.parametrize("examples", [slice(3), slice(1), slice(3, 4)])
def test_a_rank_that_is_not_printed_is_counted_and_not_taken_from_an_id(examples):
    learned = Learned(chart(BOATS[:6]), ranked(BOATS[:6])[examples])
    assert learned.gives(chart(BOATS[::-1])) == ranked(BOATS[::-1])


def test_a_printed_rank_is_read_with_its_ties():
    item = '<li class="boat"><b>{rank}.</b> <a href="/boats/{id}">{name}</a></li>'
    learned = Learned(chart(BOATS[:6], item), ranked(BOATS[:3]))
    later = learned.gives(chart(BOATS[:4], item).replace("<b>3.", "<b>2."))
    assert [row["rank"] for row in later] == [1, 2, 2, 4]


def test_one_boats_rank_follows_it():
    learned = Learned(chart(BOATS[:6]), {"name": "Gannet", "rank": 3})
    assert learned.gives(chart(BOATS[::-1])) == {"name": "Gannet", "rank": 7}


def test_a_rank_that_miscounts_is_refused_with_the_right_one():
    with pytest.raises(Declined, match="'Fulmar' is record 4 of its list, not 2"):
        Learned(chart(BOATS), ranked(["Petrel", "Fulmar"]))


GROUPS = {
    "after its list": '<ul class="boats">{items}</ul><p class="sailed">{date}</p>',
    "at the foot of a box": '<section class="day"><ul>{items}</ul><footer>Sailed on <time>{date}</time></footer></section>',
    "at the head of a box": '<section class="day"><h3>{date}</h3><ul>{items}</ul></section>',
}


def log(days, group):
    boxes = (
        group.format(date=f"{day} May 2026", items="".join(f'<li class="boat">{name}</li>' for name in names))
        for day, names in days.items()
    )
    return f'<div class="log">{"".join(boxes)}</div>'


def sailings(days):
    return [{"name": name, "date": f"2026-05-{day}"} for day, names in days.items() for name in names]


DAYS = {14: BOATS[:2], 13: BOATS[2:5], 11: BOATS[5:7]}
LATER = {17: BOATS[7:8], 16: BOATS[:3], 14: BOATS[3:5]}


@pytest.mark.parametrize("group", GROUPS.values(), ids=GROUPS)
@pytest.mark.parametrize("examples", [slice(3), slice(1), slice(3, 4)])
def test_a_groups_date_may_stand(group, examples):
    learned = Learned(log(DAYS, group), sailings(DAYS)[examples])
    assert learned.data == sailings(DAYS)
    assert learned.gives(log(LATER, group)) == sailings(LATER)


@pytest.mark.parametrize(
    ("group", "date"),
    [("at the foot of a box", "<time>17 May 2026</time>"), ("at the head of a box", "<h3>14 May 2026</h3>")],
)
def test_a_group_with_no_date_does_not_get_its_neighbours(group, date):
    learned = Learned(log(DAYS, GROUPS[group]), sailings(DAYS)[:3])
    outcome = learned.on(log(LATER, GROUPS[group]).replace(date, ""))
    assert outcome.reason == "odd-records"
    assert outcome.data and all(row in sailings(LATER) for row in outcome.data)
