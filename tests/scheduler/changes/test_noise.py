"""Ages that grow and tokens of the visit are no change, and nothing else is taken for them."""

import itertools
import random

import pytest
from babel.dates import format_timedelta

from wellworn.runtime import Outcome
from wellworn.scheduler import add_run, diff, send_alerts, status
from wellworn.scheduler.changes import changes, paired

HOUR = 3_600


def is_news(then, now, field="note"):
    return bool(changes(paired(*([{"id": n, field: text} for n in (7, 9)] for text in (then, now)))))


def token(seed, length=32):
    return "".join(random.Random(seed).choices("0123456789abcdef", k=length))


@pytest.mark.parametrize(
    "locale", "ar cs de el fa fi he hi hu id ja ko nl pl ro ru sv th tr uk vi zh zh_Hant".split()
)
def test_an_age_grows_in_any_language(locale):
    seconds = (
        45,
        60,
        300,
        HOUR,
        2 * HOUR,
        5 * HOUR,
        24 * HOUR,
        72 * HOUR,
        340 * HOUR,
        2_200 * HOUR,
        18_000 * HOUR,
    )
    ages = [format_timedelta(-each, add_direction=True, locale=locale) for each in seconds]
    assert [(then, now) for then, now in itertools.pairwise(ages) if is_news(then, now)] == []
    assert is_news(ages[5], ages[2])


@pytest.mark.parametrize(
    "texts",
    [
        [
            "just now",
            "a minute ago",
            "5 mins ago",
            "about an hour ago",
            "23 hrs. ago",
            "Yesterday",
            "last week",
        ],
        ["Posted 59m ago", "Posted 1h ago", "Posted today", "Posted 30+ days ago", "Posted 2 months ago"],
        ["59\xa0minutes ago", "2\xa0hours, 5\xa0minutes ago", "1\xa0day, 3\xa0hours ago"],
        ["#12 opened 3 days ago, updated 2 hours ago", "#12 opened 3 days ago, updated 5 hours ago"],
        ["gerade eben", "vor 2 Stunden, 5 Minuten", "gestern", "vor 6 Tagen", "vor einer Woche"],
        ["à l’instant par Zoé", "il y a 3 semaines par Zoé", "il y a un mois par Zoé"],
        ["3 horas atrás", "há 2 dias"],
        ["только что", "час назад", "2 часа назад", "вчера"],
        ["たった今", "3時間前", "昨日", "2ヶ月前"],
        ["发布于3小时前", "发布于2天前"],
    ],
)
def test_an_age_grows_as_sites_write_it(texts):
    assert [(then, now) for then, now in itertools.pairwise(texts) if is_news(then, now)] == []


@pytest.mark.parametrize(
    ("then", "now"),
    [
        ("5 days ago", "2 minutes ago"), ("2 hours ago", "1 hour ago"), ("yesterday", "just now"),
        ("Listed 2 days ago", "Sold 3 days ago"), ("3 replies, 2 days ago", "4 replies, 3 days ago"),
        ("3 hours", "4 hours"), ("Ships now", "Ships today"), ("Ships in 5 days", "Ships in 2 days"),
        ("Il y a 4 places libres", "Il y a 9 places libres"), ("Il y a 2 ans de garantie", "Il y a 3 ans de garantie"),
        ("Hace 3 grados", "Hace 9 grados"), ("Há 2 unidades", "Há 8 unidades"), ("vor 3 Zeugen", "vor 4 Zeugen"),
        ("-3 d", "-4 d"), ("3 May", "4 May"), ("残り3個", "残り4個"),
    ],
)  # fmt: skip
def test_what_only_resembles_a_growing_age_is_news(then, now):
    assert is_news(then, now)


@pytest.mark.parametrize(
    "link",
    ["/lot/4;jsessionid={}", "/lot/4;JSESSIONID={}.node1?tab=2", "/lot?id=4&PHPSESSID={}", "/lot?sid={}&id=4",
     "/(S({}))/lot.aspx?id=4", "/lot/4?_wpnonce={:.10}", "/4.jpg?Expires=17{:.8}&Signature={}"],
)  # fmt: skip
def test_a_named_token_is_no_change_and_the_rest_of_its_link_is(link):
    then, now = ("https://s.example" + link.format(token(n), token(n)) for n in (1, 2))
    assert not is_news(then, now)
    assert is_news(then, "https://s.example" + link.replace("4", "5").format(token(2), token(2)))


@pytest.fixture
def visit(store, watched, inbox):
    """Stores a run whose links are made from a pattern, and gives the alerts that it sent."""

    def run(link, names=("Anvil", "Bellows", "Tongs")):
        inbox.alerts.clear()
        rows = [{"name": name, "url": "https://s.example" + link.replace("NAME", name)} for name in names]
        add_run(store, "stall", Outcome(data=rows))
        send_alerts(store)
        return inbox.titles

    watched()
    return run


@pytest.mark.parametrize(
    "link", ["/v1/{}/NAME", "/NAME/{}", "/get?f=NAME&k={}", "/NAME?x={:.10}", "/NAME?_=179000000{n}"]
)
def test_a_random_part_that_is_new_with_each_visit_is_ignored_and_shown(store, visit, link):
    assert [visit(link.format(token(n), n=n)) for n in range(4)] == [[]] * 4
    assert (status(store, "stall").noise, diff(store, "stall", 4).ignored) == ({"url": "tokens"},) * 2
    assert visit(link.format(token(9), n=9), ("Anvil", "Bellows", "Tongs", "Vice")) == ["stall: 1 added"]
    assert [change.label for change in diff(store, "stall").changes] == ["Vice"]


def test_a_hash_that_changes_after_staying_the_same_is_told(store, visit):
    told = [visit(f"/files/{token(n, 40)}/NAME.zip") for n in (1, 1, 2, 2, 3)]
    assert told == [[], [], ["stall: 3 changed"], [], ["stall: 3 changed"]]
    assert status(store, "stall").noise == {}


def test_a_token_that_once_stayed_the_same_is_told_twice_at_most(visit):
    assert sum(len(visit(f"/NAME?k={token(n)}")) for n in (0, 0, 1, 2, 3, 4, 5)) == 2


@pytest.mark.parametrize(
    ("link", "then", "now"),
    [("/NAME?release={}", "1.2.3", "2.0.0rc1"), ("/{}/NAME", "2026-12-31", "2027-01-01"), ("/NAME?p={}", "1", "2"),
     ("/NAME?at={}", "20261231T120000Z", "20270101T120000Z"), ("/NAME?sid={}", "3", "4"),
     ("/commit/{}/NAME", token(1, 40), token(2, 40)), ("/NAME?rev={}", token(1), token(2)),
     ("/NAME.{}.js", token(1), token(2)), ("/NAME?session={}", "Spring2027", "Autumn2027")],
)  # fmt: skip
def test_a_version_a_date_or_a_commit_is_told_even_in_the_second_run(visit, link, then, now):
    assert [visit(link.format(part)) for part in (then, now)] == [[], ["stall: 3 changed"]]


def test_a_lone_link_to_another_thing_is_told(visit):
    assert [visit(f"/lot/{token(n)}", ["Latest"]) for n in (1, 2)] == [[], ["stall: 1 changed"]]


def test_one_records_hash_is_told_among_others_that_stay():
    old, new = ([{"id": n, "url": f"/f/{token(n + (n == 2) * m)}/a.zip"} for n in range(3)] for m in (0, 50))
    assert len(changes(paired(old, new))) == 1


@pytest.mark.parametrize(
    ("when", "told"),
    [("name changes", 2), ("changed", 0), ("name contains week", 1), ("price > 0 and changed", 0)],
)
def test_what_a_condition_names_is_never_noise(store, watched, inbox, when, told):
    watched(when=[when], key=["price"])
    for age in ("2 days ago", "3 days ago", "1 week ago"):
        add_run(store, "stall", Outcome(data=[{"name": age, "price": 5}]))
    send_alerts(store)
    assert len(inbox.alerts) == told
    assert ("3 days ago → 1 week ago" in inbox.text) == bool(told)
