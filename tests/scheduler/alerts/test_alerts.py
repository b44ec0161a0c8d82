"""No false, repeated or lost alert, through real Apprise to a loopback receiver."""

import io
import json
import logging
import time
from threading import Event

import pytest
from loopback import Reply, in_turn, redirect
from stall import GOODS, ROW, SCRIPT, Inbox, listing, priced, write_skill

from wellworn.runtime import Outcome, Usage
from wellworn.scheduler import add_run, data_of, run_now, send_alerts, status, totals
from wellworn.scheduler.alerts import outbox
from wellworn.scheduler.history.retention import prune_history

DOWN = Outcome("partial", "down", problems=["The site is down."])
NEXT = '<a class="next" href="/2">Next</a>'
DAY = 86_400


def test_only_a_real_change_is_told(site, watched, serve, inbox):
    watched()
    for goods in (GOODS, GOODS, GOODS[::-1], priced(800), priced(800)):
        assert serve(listing(goods)).status == "ok"
    assert inbox.text == f"stall: 1 changed\n~ Copper kettle: price 950 → 800 (-15.8%)\n{site.url()}"


def test_a_failed_page_never_reads_as_removed_records(site, store, watched, serve, inbox):
    watched()
    site["/2"] = listing(GOODS[2:])
    serve(listing(GOODS[:2], NEXT))
    site["/2"] = Reply(status=403)
    assert (serve(listing(GOODS[:2], NEXT)).status, data_of(store, "stall", 2)) == ("partial", GOODS[:2])
    assert data_of(store, "stall") == GOODS
    site["/2"] = listing([GOODS[0], GOODS[3]])
    assert serve(listing(GOODS[1:3], NEXT)).status == "ok"
    assert inbox.alerts == []


def test_a_record_that_slips_to_an_earlier_page_during_a_run_has_not_gone(site, watched, serve, inbox):
    watched()
    site["/2"] = listing(GOODS[2:])
    serve(listing(GOODS[:2], NEXT))
    site["/2"] = listing(GOODS[3:])
    assert serve(in_turn(listing(GOODS[:2], NEXT), listing(GOODS[:3], NEXT))).records == 4
    assert inbox.alerts == []
    serve(listing(GOODS[:2], NEXT))
    assert inbox.text == f"stall: 1 removed\n- Oak board: price 18.25\n{site.url()}"


def test_what_is_missing_must_be_missing_twice(site, watched, serve, inbox):
    watched()
    site["/2"] = listing(GOODS[3:])
    serve(listing(GOODS[:3], NEXT))
    looks = (listing(goods, NEXT) for goods in (GOODS[:2], GOODS[1:3], GOODS[:3]))
    assert serve(in_turn(*looks)).records == 4
    assert serve(in_turn(listing(GOODS[:1]), listing())).records == 4
    assert inbox.alerts == []


def test_ignored_fields_and_conditions(watched, serve, inbox):
    watched(ignore=["price"])
    serve(listing())
    serve(listing(priced(1_000)))
    watched(when=["price drops 10%"])
    for price in (960, 930, 890, 880):
        serve(listing(priced(price)))
    assert inbox.text.startswith(
        "stall: 1 changed (price drops 10%)\n~ Copper kettle: price 1000 → 890 (-11.0%)\n"
    )
    assert len(inbox.alerts) == 1


def test_other_parameters_or_an_edit_to_the_script_are_no_change(site, skill, watched, serve, inbox):
    watched()
    serve(listing())
    write_skill(skill, site.url(), SCRIPT.replace("name=Field", 'also=Field(css(".name")), name=Field'))
    assert serve(listing()).status == "ok"
    site["/other"] = listing(GOODS[:1])
    watched(params={"url": site.url("/other")})
    assert serve(listing()).records == 1
    assert inbox.alerts == []


def test_a_skill_that_is_learned_again_reads_otherwise_or_something_else(site, skill, watched, serve, inbox):
    watched()
    serve(listing())
    write_skill(skill, site.url(), SCRIPT.replace(", read=number()", ""), {})
    assert serve(listing()).status == "ok"
    site["/other"] = listing([{"name": "Tin cup", "price": 3}])
    write_skill(skill, site.url("/other"))
    assert (serve(listing()).records, inbox.alerts) == (1, [])
    write_skill(skill, site.url("/other"), SCRIPT + "# A remark")
    site["/other"] = listing([{"name": "Tin cup", "price": 2}])
    serve(listing())
    assert "3 → 2 (-33.3%)\nThe skill has changed since" in inbox.text


def test_a_condition_on_a_field_that_the_skill_has_lost_is_not_silent(site, skill, watched, serve, inbox):
    watched(when=["price < 900"])
    serve(listing())
    schema = {"type": "array", "items": ROW | {"properties": {"name": {}, "cost": {}}}}
    write_skill(skill, site.url(), SCRIPT.replace("price=Field", "cost=Field"), schema)
    assert [serve(listing()).exit_code for _ in range(2)] == [64, 64]
    watched(when=["cost < 900"])
    serve(listing())
    serve(listing(priced(800)))
    assert inbox.titles == ["stall is failing", "stall has recovered", "stall: 1 changed (cost < 900)"]
    assert "It has: name, cost." in inbox.text


@pytest.mark.parametrize(
    ("price", "refusal"), [("$1,049.00", None), ("1.299 €", "could mean two"), ("Ask us", "holds no number")]
)
def test_a_price_that_was_learned_as_text(site, store, skill, watched, inbox, price, refusal):
    write_skill(skill, site.url(), schema={"type": "object", "properties": {"price": {"type": "string"}}})
    (skill / "evidence").mkdir()
    (skill / "evidence" / "output.json").write_text(json.dumps({"price": price}))
    if refusal:
        with pytest.raises(Usage, match=refusal):
            watched(when=["price < 900"])
        return
    watched(when=["price < 900", "price > 2000"])
    for text in (price, "$20.25", "$5 or $7", "$6 or $7"):
        add_run(store, "stall", Outcome(data={"price": text}))
    send_alerts(store)
    assert inbox.titles == ["stall: 1 changed (price < 900)", "stall: price cannot be compared"]
    assert "$1,049.00 → $20.25 (-98.1%)" in inbox.text


def test_an_outage_that_ends_in_a_redesign_is_told_as_that(store, watched, inbox):
    watched(heal=False)
    stale = Outcome("stale", "changed", problems=["It is all different."])
    for outcome in (DOWN, DOWN, DOWN, stale, DOWN, stale):
        add_run(store, "stall", outcome)
    send_alerts(store)
    assert inbox.titles == ["stall is failing", "stall is stale, and was not healed"]


def test_failures_are_told_at_the_third_then_rarely_and_recovery_once(store, watched, inbox):
    watched()
    start, good = time.time() - 100 * DAY, Outcome(data=GOODS)
    for place, outcome in enumerate([good, DOWN, DOWN, good, DOWN, DOWN]):
        add_run(store, "stall", outcome, at=start + place)
    assert totals(store).unsent_alerts == 0
    for half_day in range(1, 90):
        add_run(store, "stall", DOWN, at=start + half_day * DAY / 2)
    add_run(store, "stall", good)
    add_run(store, "stall", good)
    send_alerts(store)
    assert inbox.titles == ["stall is failing", *["stall is still failing"] * 3, "stall has recovered"]
    assert "3 scheduled runs in a row have failed.\npartial: The site is down." in inbox.text


def test_a_site_that_comes_and_goes_all_night_is_told_twice_until_it_stays_away(store, watched, inbox):
    watched()
    for outcome in [DOWN, DOWN, DOWN, Outcome(data=GOODS)] * 10 + [DOWN] * 6:
        add_run(store, "stall", outcome)
    send_alerts(store)
    assert inbox.titles == ["stall is failing", "stall has recovered"] * 2 + ["stall is failing"]


def test_a_moved_skill_is_told_once_and_keeps_its_baseline(skill, watched, serve, inbox):
    watched()
    serve(listing())
    moved = skill.rename(skill.with_name("moved"))
    assert [serve(listing()).exit_code for _ in range(2)] == [64, 64]
    watched(moved, name="stall")
    serve(listing(priced(1)))
    assert inbox.titles == ["stall is failing", "stall has recovered", "stall: 1 changed"]
    assert "--replace" in inbox.text


@pytest.mark.parametrize("database", ["sqlite", "postgres"], indirect=True)
def test_a_dead_receiver_loses_nothing_and_holds_up_no_other(
    store, watched, serve, inbox, make_site, monkeypatch
):
    # As a program's log. caplog also listens to loggers that pass nothing on.
    monkeypatch.setattr(logging.root, "handlers", [logging.StreamHandler(log := io.StringIO())])
    other = Inbox(make_site())
    watched(notify=[inbox.url, other.url])
    inbox.status = 500
    for price in (1, 2, 3):
        serve(listing(priced(price)))
    shown = status(store, "stall")
    assert (len(other.alerts), shown.unsent_alerts, shown.alert_error) == (
        2,
        2,
        "json://… answered HTTP 500.",
    )
    assert "answered HTTP 500" in log.getvalue()
    assert "s3cr3t" not in log.getvalue() + repr(shown)
    inbox.status = 200
    send_alerts(store)
    send_alerts(store)
    assert inbox.text == other.text


def test_receivers_that_hang_hold_up_no_other(store, watched, serve, inbox, make_site):
    hung, released = make_site(), Event()
    hung["*"] = lambda request: "ok" if released.wait(30) else Reply(status=500)
    accept = inbox.site.routes[path := "/hook/s3cr3t-t0ken"]
    inbox.site[path] = lambda request: released.set() or accept(request)
    watched(notify=[*(f"json://127.0.0.1:{hung.port}/{n}" for n in range(9)), inbox.url])
    serve(listing())
    serve(listing(priced(1)))
    assert (len(inbox.alerts), len(hung.requests), status(store, "stall").unsent_alerts) == (1, 9, 0)


def test_an_alert_that_is_always_refused_does_not_block_the_later_ones(store, watched, serve, inbox):
    accept = inbox.site.routes[path := "/hook/s3cr3t-t0ken"]
    inbox.site[path] = lambda request: (
        Reply(status=400) if "→ 2 " in request.json["message"] else accept(request)
    )
    watched()
    for price in (1, 2, 3, 3, 3):
        serve(listing(priced(price)))
    assert ("2 → 3" in inbox.text, status(store, "stall").unsent_alerts) == (True, 1)


def test_a_mended_url_gets_what_waited(store, watched, serve, inbox):
    watched(notify=[inbox.url + "-typo"])
    serve(listing())
    serve(listing(priced(1)))
    watched()
    send_alerts(store)
    assert inbox.titles == ["stall: 1 changed"]


@pytest.mark.parametrize("database", ["sqlite", "postgres"], indirect=True)
def test_a_backlog_is_bounded_and_arrives_in_few_messages(store, watched, inbox, monkeypatch):
    monkeypatch.setattr(outbox, "MOST_UNSENT", 20)
    watched()
    for price in range(1, 32):
        add_run(store, "stall", Outcome(data=priced(price)))
    prune_history(store)
    send_alerts(store)
    assert inbox.titles == ["20 alerts"]
    assert "earlier alerts could not be sent" in inbox.text
    assert all(f"→ {price} " in inbox.text for price in range(13, 32))


def test_a_token_can_stay_in_the_environment(store, watched, serve, inbox, monkeypatch):
    watched(notify=[inbox.url.replace("s3cr3t-t0ken", "${HOOK_TOKEN}")])
    serve(listing())
    serve(listing(priced(1)))
    assert "$HOOK_TOKEN is not set" in status(store, "stall").alert_error
    monkeypatch.setenv("HOOK_TOKEN", "s3cr3t-t0ken")
    send_alerts(store)
    assert len(inbox.alerts) == 1


def test_a_strangers_monitor_reaches_only_the_allowed_origins(site, store, watched):
    watched(allowed=[], notify=[])
    assert (run_now(store, "stall").reason, site.requests) == ("guard", [])
    watched(allowed=[site.origin], notify=[])
    assert run_now(store, "stall").status == "ok"


def test_so_do_its_alerts(site, store, watched, serve, inbox, make_site):
    for url in (inbox.url, "json://shop.example/${HOME}", "syslog://"):
        with pytest.raises(Usage, match=r"private address|variables|own desktop"):
            watched(allowed=[site.origin], notify=[url])
    bouncer = make_site({"*": redirect(inbox.site.url("/hook/s3cr3t-t0ken"), 307)})
    watched(allowed=[site.origin, bouncer.origin], notify=[url := f"json://127.0.0.1:{bouncer.port}/"])
    serve(listing())
    serve(listing(priced(1)))
    assert (len(bouncer.requests), inbox.site.requests) == (1, [])
    assert "private address" in status(store, "stall").alert_error
    watched(allowed=[site.origin, bouncer.origin, inbox.site.origin], notify=[url])
    send_alerts(store)
    assert len(inbox.alerts) == 1


def test_with_no_receiver_a_run_by_hand_tells_the_log(watched, serve, caplog):
    watched(notify=[])
    serve(listing())
    with caplog.at_level("INFO", "wellworn"):
        serve(listing(priced(800)))
    assert "alert: stall: 1 changed" in caplog.text
