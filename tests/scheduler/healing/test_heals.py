"""A stale monitor goes up the ladder, within the caps, and a person hears of it once."""

import sys
import time

import pytest
from loopback import Reply
from scripted_model import format_output, scrape
from sqlalchemy import insert, select, update
from stall import GOODS, listing, priced, redesigned, until

from wellworn import scheduler as api
from wellworn.explorer import Given, learn
from wellworn.runtime import Partial
from wellworn.scheduler.daemon.heal_processes import HealProcesses
from wellworn.scheduler.healing import budget, proposals
from wellworn.scheduler.healing.heal_records import take_due
from wellworn.scheduler.healing.monitored import attempt
from wellworn.scheduler.healing.versions import install_version
from wellworn.scheduler.store import tables

HOPELESS = "<!doctype html><main><h1>Goods</h1><p>Ask at the counter.</p></main>"
NEW_GOODS = [
    {"name": f"{kind} willow", "price": n + 8.5} for n, kind in enumerate(["Goat", "Crack", "Weeping", "Bay"])
]
CARD = "<div class='c'><p class='q'>{name}</p><p class='w'>{price:.2f}</p><u>1{price:.2f}</u></div>"
BEYOND_RELEARNING = f"<!doctype html><main>{''.join(CARD.format(**good) for good in NEW_GOODS)}</main>"


@pytest.fixture
def skill(site, tmp_path):
    site["/"] = listing()
    learn([Given(site.url(), GOODS[:2])]).write(tmp_path / "stall")
    return tmp_path / "stall"


@pytest.fixture
def break_site(store, serve):
    """A stale run and its heal, in this process. Gives the heal."""

    def run(page):
        assert serve(page).status == "stale"
        api.heal_now(store, "stall")
        api.send_alerts(store)
        return api.heals(store, "stall")[0]

    return run


def test_the_daemon_heals_a_skill_once_for_all_of_its_monitors(site, store, watched, daemon, inbox):
    for name in ("stall", "twin"):
        watched(name=name, every="1s")
    daemon()
    until(lambda: api.count(store, health="ok") == 2)
    site["/"] = redesigned()
    until(lambda: inbox.alerts and api.count(store, health="ok") == 2)
    assert [heal.status for heal in api.heals(store) if heal.by] == ["healed"]
    assert [title.partition(" ")[2] for title in inbox.titles] == ["was healed"]


def test_once_heals_and_stores_the_fresh_data(site, store, watched, serve, inbox):
    watched()
    serve(listing())
    site["/"] = redesigned(priced(1))
    api.run_soon(store, "stall")
    assert api.Daemon(store).run_once() == 2
    assert (api.data_of(store, "stall"), inbox.titles) == (
        priced(1),
        ["stall was healed", "stall: 1 changed"],
    )


def test_a_heal_whose_process_is_killed_is_made_again(site, store, watched, serve, inbox, monkeypatch):
    watched()
    serve(redesigned())
    spawn = HealProcesses._spawn

    def killed_once(self, heal):
        monkeypatch.setattr(HealProcesses, "_spawn", spawn)
        (child := spawn(self, heal)).kill()
        return child

    monkeypatch.setattr(HealProcesses, "_spawn", killed_once)
    api.Daemon(store).run_once()
    assert (api.data_of(store, "stall"), inbox.titles) == (GOODS, ["stall was healed"])


@pytest.mark.parametrize("is_installed", [False, True])
def test_a_heal_cut_off_at_its_install_is_told_once(store, watched, serve, inbox, monkeypatch, is_installed):
    def cut_off(folder, files):
        if is_installed:
            install_version(folder, files)
        raise SystemExit

    watched()
    serve(redesigned())
    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(sys.modules[api.heal.__module__], "install_version", cut_off)
        api.heal_now(store, "stall")
    for _ in range(2):
        api.heal_now(store, "stall")
    assert (serve(redesigned()).status, inbox.titles) == ("ok", ["stall was healed"])
    assert [(heal.status, heal.by) for heal in api.heals(store) if heal.by] == [("healed", "relearning")]


def test_the_last_good_values_come_from_history(watched, serve, break_site):
    watched()
    serve(listing(NEW_GOODS))
    heal = break_site(redesigned(NEW_GOODS))
    assert (heal.status, heal.by, heal.data_diff) == (
        "healed",
        "relearning",
        "The data is the same as the last good data.",
    )


def test_what_cannot_be_healed_is_told_at_once_and_once(store, watched, serve, break_site, inbox, model):
    watched()
    serve(listing())
    assert break_site(HOPELESS).status == "declined"
    assert inbox.titles == ["stall is stale, and was not healed"]
    for _ in range(4):
        serve(HOPELESS)
    assert (api.status(store, "stall").health, api.data_of(store, "stall"), model.requests) == (
        "stale",
        GOODS,
        [],
    )
    serve(listing())
    assert inbox.titles[1:] == ["stall has recovered"]


def test_a_blip_is_not_told(site, store, watched, serve, inbox):
    watched()
    assert serve(Reply(status=404)).status == "stale"
    site["/"] = listing()
    api.heal_now(store, "stall")
    serve(listing())
    assert (api.heals(store)[0].status, inbox.alerts) == ("not-stale", [])


@pytest.mark.parametrize("database", ["sqlite", "postgres"], indirect=True)
def test_a_heal_waits_for_approval(site, store, skill, watched, serve, break_site, inbox):
    watched(approve=True)
    script = (skill / "workflow.py").read_text()
    heal = break_site(redesigned())
    assert break_site(redesigned()) == heal
    assert (api.status(store, "stall").health, (skill / "workflow.py").read_text()) == ("waiting", script)
    site["/"] = Reply(status=403)
    with pytest.raises(Partial, match="still waits"):
        api.approve(store, "stall")
    site["/"] = redesigned()
    api.approve(store, "stall", heal.id)
    assert api.script_of(store, "stall") == heal.new_script == api.versions(skill)[0].successor
    assert (serve(redesigned()).status, (skill / "workflow.proposed.py").exists()) == ("ok", False)
    assert inbox.titles == ["stall is stale, and a repair awaits approval", "stall was healed"]


@pytest.mark.parametrize("then", ["run", "approve", "reject"])
def test_an_approval_cut_off_after_its_install_is_entered(store, watched, serve, inbox, monkeypatch, then):
    watched(approve=True)
    serve(redesigned())
    api.heal_now(store, "stall")
    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(proposals, "conclude", lambda *_, **__: sys.exit())
        api.approve(store, "stall")
    if then == "approve":
        api.approve(store, "stall")
    elif then == "reject":
        with pytest.raises(api.NoProposal):
            api.reject(store, "stall")
    assert (serve(redesigned()).status, inbox.titles[1:]) == ("ok", ["stall was healed"])
    assert [heal.status for heal in api.heals(store)] == ["healed"]


def test_a_proposal_lapses_when_the_skill_is_healed_by_hand(store, skill, watched, serve, break_site):
    watched(approve=True)
    break_site(redesigned())
    assert api.heal(skill).status == "healed"
    assert (serve(redesigned()).status, api.heals(store, waiting=True)) == ("ok", [])


def test_a_rejected_repair_is_not_proposed_again(store, skill, watched, break_site, inbox):
    watched(approve=True)
    break_site(redesigned())
    api.reject(store, "stall")
    assert break_site(redesigned()).status == "declined"
    assert (len(inbox.alerts), (skill / "workflow.proposed.py").exists()) == (1, False)


@pytest.mark.parametrize("what", ["script", "site"])
def test_an_outdated_proposal_is_not_used(site, store, skill, watched, break_site, what):
    watched(approve=True)
    break_site(redesigned())
    script = (skill / "workflow.py").read_text() + "# Mine\n" * (what == "script")
    (skill / "workflow.py").write_text(script)
    site["/"] = listing() if what == "site" else redesigned()
    with pytest.raises(api.NoProposal, match="dropped"):
        api.approve(store, "stall")
    assert ((skill / "workflow.py").read_text(), api.heals(store)[0].status) == (script, "lapsed")


@pytest.mark.parametrize("by_name", [True, False])
def test_a_rollback_is_not_undone(store, skill, watched, break_site, by_name):
    watched()
    heal = break_site(redesigned())
    api.roll_back(store, "stall") if by_name else api.rollback(skill)
    assert (break_site(redesigned()).status, api.script_of(store, "stall")) == ("proposed", heal.old_script)


def test_the_agent_heals_when_asked_for_and_its_tokens_are_shown(site, store, watched, serve, model):
    watched(model="openai:scripted")
    model.turns = [scrape(site.url()), format_output(NEW_GOODS)]
    site["/"] = BEYOND_RELEARNING
    api.Daemon(store).run_once()
    assert (api.heals(store)[0].by, api.data_of(store, "stall")) == ("the agent", NEW_GOODS)
    assert api.status(store, "stall").tokens == api.totals(store).tokens_today == 330


def test_the_agent_is_tried_once_a_day_and_then_given_up(
    store, watched, break_site, model, home, monkeypatch
):
    """Each heal has a new home, as on a standby's machine, so only the store can be counting."""
    watched(model="openai:scripted")
    paid = []
    for half_day in range(8):
        monkeypatch.setenv("WELLWORN_HOME", str(home / str(half_day)))
        paid.append(bool(break_site(HOPELESS).tokens))
        with store.writing() as db:
            db.execute(update(tables.heals).values(started=tables.heals.c.started - 43_300))
    assert paid == [True, False] * budget.AGENT_TRIES + [False] * 2


def test_all_monitors_share_the_days_tokens(store, watched, break_site, model):
    watched(model="openai:scripted")
    spent = {
        "monitor": "x",
        "skill": "x",
        "version": "x",
        "started": time.time(),
        "status": "declined",
        "tokens": 400_001,
    }
    with store.writing() as db:
        db.execute(insert(tables.heals), spent)
    assert ("500,000" in break_site(HOPELESS).reasons[1], model.requests) == (True, [])


def test_a_strangers_heal_reaches_no_private_address(site, store, watched):
    watched(allowed=[], notify=[])
    site.requests.clear()
    api.heal_now(store, "stall")
    assert (api.heals(store)[0].status, site.requests) == ("not-stale", [])


def with_odd_price(words):
    return listing().replace(f"{GOODS[1]['price']:.2f}", words, 1)


def test_the_daemon_leaves_out_a_new_advertisement_at_once(site, store, watched, serve, inbox):
    watched()
    serve(listing())
    site["/"] = listing([*GOODS, {"name": "Moss killer", "price": 5}]).replace(
        "Moss killer", "Moss killer</X><small>Sponsored</small>"
    )
    api.run_soon(store, "stall")
    api.Daemon(store).run_once()
    assert ([heal.status for heal in api.heals(store)], api.runs(store, "stall")[0].status) == (
        ["healed"],
        "ok",
    )


def test_a_lasting_odd_record_gets_two_attempts_and_only_the_second_is_paid(store, watched, serve, model):
    watched(model="openai:scripted")
    serve(listing())
    paid = []
    for _ in range(6):
        assert serve(with_odd_price("3.10 or 4.20")).reason == "odd-records"
        with store.writing() as db:
            due = db.scalars(select(tables.heals.c.id).where(tables.heals.c.status == "due")).all()
        for number in due:
            take_due(store, number)
            attempt(store, number)
            paid.append(bool(api.heals(store)[0].tokens))
        with store.writing() as db:
            db.execute(update(tables.heals).values(started=tables.heals.c.started - 43_300))
    assert (paid, api.status(store, "stall").health) == ([False, True], "ok")
