"""A monitor goes on alerting beside withheld records, unreached pages and nulls."""

import itertools
import json
import random
import time

import pytest
from stall import GOODS, listing, priced, with_odd_prices, write_skill

from wellworn.runtime import Outcome
from wellworn.runtime.outcome import NullValue, WithheldRecord
from wellworn.scheduler import Daemon, add_run, data_of, diff, run_soon, runs, send_alerts, series, status
from wellworn.scheduler.history.retention import prune_history

KETTLE, PAN, BOARD, JAR = GOODS
CUP = {"name": "Tin cup", "price": 3.0}
DAY = 86_400


def odd(data, *names, shows="$5 or $7"):
    """A run that withholds the goods of these names. None stands for a record with no certain value."""
    withheld = [
        WithheldRecord(name and "price", "price has two figures", shows, "", {"name": name, "price": None})
        for name in names
    ]
    return Outcome("partial", "odd-records", data, ["Records are withheld."], withheld=withheld)


def cut_short(data, problem="Page 2 is down."):
    return Outcome("partial", "down", data, [problem])


def with_null(words, data=None):
    """A run in which the pan has no price. It is in the data, unless other data is given."""
    row = PAN | {"price": None}
    return Outcome(data=data or [KETTLE, row, BOARD, JAR], nulls=[NullValue("price", words, "", row)])


@pytest.fixture
def tell(store, watched, inbox):
    """Stores a run, and gives the text of the alerts that it sent."""

    def run(outcome, **options):
        inbox.alerts.clear()
        add_run(store, "stall", outcome if isinstance(outcome, Outcome) else Outcome(data=outcome), **options)
        send_alerts(store)
        return inbox.text

    watched()
    return run


@pytest.mark.parametrize("database", ["sqlite", "postgres"], indirect=True)
def test_an_odd_record_is_told_once_and_the_others_go_on(store, tell):
    tell(GOODS)
    assert tell(odd([KETTLE, BOARD, JAR], "Iron pan")).splitlines()[:2] == [
        "stall: 1 withheld",
        '? Iron pan is withheld ("$5 or $7"): price has two figures',
    ]
    assert [tell(odd([KETTLE, BOARD, JAR], "Iron pan", shows=f"${n} or $9")) for n in (1, 1, 2, 3)] == [
        ""
    ] * 4
    shown = status(store, "stall")
    assert (shown.health, shown.failures, shown.records, shown.withheld[0].shows) == ("ok", 0, 3, "$3 or $9")
    assert tell(odd([priced(800)[0], BOARD], "Iron pan")).splitlines() == [
        "stall: 1 removed, 1 changed", "~ Copper kettle: price 950 → 800 (-15.8%)", "- Stone jar: price 7.75",
    ]  # fmt: skip
    assert [change.label for change in diff(store, "stall").changes] == ["Copper kettle", "Stone jar"]
    assert [value for _, value in series(store, "stall", search="kettle")[1].points][-1] == 800
    assert data_of(store, "stall") == GOODS
    assert (
        tell([priced(800)[0], PAN | {"price": 30}, BOARD])
        == "stall: 1 changed\n~ Iron pan: price 40.5 → 30 (-25.9%)"
    )


def test_a_record_that_is_odd_on_and_off_is_told_again_only_after_a_day(tell):
    start, strange = time.time() - 9 * DAY, odd([KETTLE, BOARD, JAR], "Iron pan")
    steps = [(0, GOODS), (1, strange), (2, GOODS), (3, strange), (4, GOODS), (2 * DAY, strange)]
    assert [bool(tell(outcome, at=start + at)) for at, outcome in steps] == [
        False,
        True,
        False,
        False,
        False,
        True,
    ]


def test_a_nameless_record_hides_only_what_went_missing_with_it(tell):
    tell(GOODS)
    assert tell(odd(GOODS, None, shows="Try our app")).startswith("stall: 1 withheld\n? A record is withheld")
    assert tell(odd(GOODS[:3], None, shows="Try our card")).startswith("stall: 1 removed")
    assert [tell(odd(GOODS[:2], None, None, shows=shows)) for shows in ("?", "??")] == ["", ""]
    assert tell(GOODS[:3]) == ""


def test_a_nameless_record_is_known_by_what_it_shows(tell):
    tell(GOODS)
    told = tell(odd(GOODS[:2], None, shows="Sponsored Oak board 18.25"))
    assert told.startswith("stall: 1 removed, 1 withheld\n- Stone jar: price 7.75\n? Oak board is withheld")


@pytest.mark.parametrize("link", ["/p/{name};jsessionid={token}", "/{token}/p/{name}"])
def test_a_withheld_record_is_known_though_its_link_and_its_age_have_moved_on(tell, link):
    old, new = (
        [
            {"name": name, "url": link.format(name=name, token=token), "listed": f"{days} days ago"}
            for name in ("Ash", "Elm", "Oak", "Yew")
        ]
        for token, days in (("9f8e7d6c5b4a3f2e1d", 2), ("a1b2c3d4e5f6a7b8c9", 3))
    )
    tell(old)
    withheld = [WithheldRecord("price", "why", "Yew", "", new.pop())]
    assert tell(Outcome("partial", "odd-records", new, withheld=withheld)).startswith("stall: 1 withheld\n")


def test_a_withheld_record_that_leaves_no_data_is_told_at_once_and_once(tell):
    tell(GOODS)
    assert [tell(odd(None, "Iron pan")).partition("\n")[0] for _ in range(4)] == [
        "stall is failing",
        "",
        "",
        "",
    ]


def test_a_record_that_the_first_run_withheld_is_not_new(watched, tell):
    watched(when=["new"])
    assert [
        tell(outcome) for outcome in (odd(GOODS[:3], "Stone jar"), odd(GOODS[:3], "Stone jar"), GOODS)
    ] == [""] * 3
    assert tell(odd(GOODS, "Tin cup")).startswith("stall: 1 withheld")
    assert tell([*GOODS, CUP]).startswith("stall: 1 added (new)")


def test_an_unreached_record_has_not_gone_and_its_change_is_told_later(store, tell):
    tell(GOODS)
    assert tell(cut_short([CUP, *priced(800)[:2]])).splitlines() == [
        "stall: 1 added, 1 changed", "+ Tin cup: price 3", "~ Copper kettle: price 950 → 800 (-15.8%)",
        "The run was partial, so only the records that it reached were compared.",
    ]  # fmt: skip
    assert status(store, "stall").health == "failing"
    assert tell([CUP, *priced(800)[:2], BOARD | {"price": 20}]).splitlines() == [
        "stall: 1 removed, 1 changed", "~ Oak board: price 18.25 → 20 (+9.6%)", "- Stone jar: price 7.75",
    ]  # fmt: skip


def test_a_change_that_a_partial_run_saw_can_be_undone(tell):
    tell(GOODS)
    tell(cut_short(priced(800)[:2]))
    assert "800 → 950" in tell(GOODS)


def test_what_the_first_runs_did_not_reach_is_not_added(tell):
    assert tell(cut_short(GOODS[:2])) == ""
    assert tell(cut_short([CUP, *GOODS[:2]])).startswith("stall: 1 added")
    assert tell([CUP, *GOODS]) == ""


def test_the_inner_lists_and_sites_that_were_not_reached_stay(tell):
    whole = {"north": [{"name": "Pans", "goods": GOODS}], "south": {"rate": 4}, "fee": 2}
    tell(whole)
    assert tell(cut_short({"north": [{"name": "Pans", "goods": priced(1)[:1]}], "south": None})).startswith(
        "stall: 1 changed\n~ Pans / Copper kettle: price 950 → 1"
    )
    assert tell(whole | {"north": [{"name": "Pans", "goods": priced(1)}]}) == ""


@pytest.mark.parametrize("when", [[], ["price drops 10%"]])
def test_a_value_that_becomes_null_is_told_with_the_pages_words(store, watched, tell, when):
    watched(when=when)
    tell(GOODS)
    assert tell(with_null("Ask us")) == 'stall: 1 changed\n~ Iron pan: price 40.5 → none ("Ask us")'
    assert tell(with_null("Ask us")) == ""
    assert tell(with_null("Withdrawn")).endswith('price none ("Ask us") → none ("Withdrawn")')
    assert diff(store, "stall").changes[0].words == {"price": ("Ask us", "Withdrawn")}
    assert data_of(store, "stall")[1] == PAN | {"price": None}
    assert 'none ("Withdrawn") → 20' in tell([KETTLE, PAN | {"price": 20}, BOARD, JAR])


def test_a_null_in_a_field_that_no_condition_names_is_not_told(watched, tell):
    watched(when=["new"])
    assert [tell(GOODS), tell(with_null("Ask us"))] == ["", ""]


def test_a_null_that_moves_a_sum_is_named(site, skill, watched, tell):
    write_skill(skill, site.url(), schema={"type": "object", "properties": {"total": {"type": "number"}}})
    watched(when=["total > 2000"])
    tell({"total": 100})
    assert tell(with_null("Ask us", {"total": 60})).splitlines()[1:] == [
        "~ total 100 → 60 (-40.0%)", 'Left out, as it has no value: Iron pan: price is none ("Ask us")',
    ]  # fmt: skip
    assert tell(with_null("Ask us", {"total": 70})) == ""


def test_pruning_keeps_what_the_next_run_is_compared_with(store, watched, tell):
    watched(keep="1d")
    for place, outcome in enumerate([GOODS, GOODS, odd(priced(800)[:3], "Stone jar"), cut_short(None)]):
        tell(outcome, at=time.time() - 9 * DAY + place)
    prune_history(store)
    assert [(run.number, run.withheld_count) for run in runs(store, "stall")] == [(4, 0), (3, 1), (2, 0)]
    assert tell(priced(800)) == ""


def test_the_commands_show_nulls_and_withheld_records(tell, wellworn):
    tell(GOODS)
    outcome = odd([KETTLE, row := PAN | {"price": None}, BOARD], "Stone jar")
    outcome.nulls = [NullValue("price", "Ask us", "", row)]
    tell(outcome)
    for command in (["status"], ["diff", "stall"]):
        shown = wellworn(*command)
        assert 'Stone jar is withheld ("$5 or $7"): price has two figures' in shown.stdout + shown.stderr
        assert 'Iron pan: price is none ("Ask us")' in shown.stdout + shown.stderr
    assert wellworn("history", "stall").stdout.endswith("1 changed, 1 withheld, 1 null\n")
    assert "Ask us" in wellworn("history", "stall", "--format", "csv").stdout
    last = json.loads(wellworn("history", "stall", "--data").stdout)[-1]
    assert (last["nulls"], last["data"]) == (
        [{"record": "Iron pan", "field": "price", "words": "Ask us"}],
        outcome.data,
    )


def test_nulls_and_withheld_records_come_from_a_worker_process(site, store, skill, watched, serve, inbox):
    write_skill(skill, site.url(), schema={"type": "array", "items": {"type": "object"}})
    watched(when=["price drops 10%"], heal=False)
    serve(listing())
    site["/"] = with_odd_prices(priced(800))
    run_soon(store, "stall")
    Daemon(store).run_once()
    assert inbox.titles == ["stall: 2 changed (price drops 10%), 1 withheld"]
    assert all(
        words in inbox.text for words in ("950 → 800", '40.5 → none ("Ask us")', "? Stone jar is withheld")
    )
    serve(listing(priced(800)))
    assert len(inbox.alerts) == 1


@pytest.mark.parametrize("seed", range(4))
def test_the_changes_that_are_told_add_up_to_the_site(store, tell, seed):
    pick, shop = random.Random(seed), {f"Item {letter}": 10 for letter in "abcdefgh"}
    believed = dict(shop)
    for step in range(25):
        rows = [{"name": name, "price": price} for name, price in shop.items()]
        names = pick.sample(sorted(shop), 2)
        partial = [odd([row for row in rows if row["name"] not in names], *names), cut_short(rows[:3])]
        outcome = Outcome(data=rows) if step in (0, 24) else pick.choice([Outcome(data=rows), *partial])
        run = add_run(store, "stall", outcome)
        for change in diff(store, "stall", run.number).changes:
            assert (change.label in shop, change.label in believed) == (
                change.kind != "removed",
                change.kind != "added",
            )
            believed[change.label] = change.record["price"]
            if change.kind == "removed":
                del believed[change.label]
        if step < 24:
            shop |= {names[0]: pick.randrange(20), f"New {chr(97 + step)}": 5}
            del shop[pick.choice(sorted(shop))]
    assert believed == shop


def test_data_of_any_shape_can_be_partial(store, watched):
    shapes = [
        ["a", None],
        [[1], 2],
        5,
        "text",
        {"name": None, "rows": [{"name": "Oar"}]},
        [],
        {},
        GOODS,
        [None],
    ]
    nulls = [NullValue("name", "Unknown", "", {"name": None})]
    for place, (old, new) in enumerate(itertools.pairwise(shapes)):
        watched(name=(name := f"shape-{place}"))
        for outcome in (
            odd(old, "Oar", None),
            cut_short(new),
            odd(new, "Oar"),
            cut_short(old),
            Outcome(data=new),
        ):
            outcome.nulls = nulls
            add_run(store, name, outcome)
        assert (len(runs(store, name)), data_of(store, name), diff(store, name, 5, 4).new.status) == (
            5,
            new,
            "ok",
        )
