"""The commands, and monitors declared in a file."""

import json
import re
import time
from pathlib import Path

import pytest
from click.testing import CliRunner
from loopback import Reply
from stall import listing, priced, until

from wellworn import scheduler as api
from wellworn.cli.group import wellworn as group
from wellworn.explorer import Given, learn
from wellworn.runtime import Usage
from wellworn.scheduler.alerts.conditions import parse
from wellworn.scheduler.store import heartbeat as beat

FILE = """\
defaults:
  every: 15m
  keep: 90d
monitors:
  - skill: stall
    when: price < 900
  - name: 0123
    skill: stall
    cron: "0 9 * * mon-fri"
    timezone: Europe/Oslo
    heal: no
"""


@pytest.fixture
def command():
    """Runs a command in this process, and gives all that it printed."""

    def run(*words, code=0):
        done = CliRunner().invoke(group, list(map(str, words)), standalone_mode=False, catch_exceptions=False)
        assert done.return_value == code
        return done.stdout + done.stderr

    return run


def test_watch_run_and_read(site, store, skill, inbox, wellworn, command, tmp_path):
    done = wellworn("watch", "stall", "--every", "1s", "--notify", inbox.url, "--when", "price < 900")
    assert (done.returncode, done.stdout, done.stderr.splitlines()[0]) == (0, "", "Watching stall every 1s.")
    for price in (950, 850):
        site["/"] = listing(priced(price))
        api.run_soon(store, "stall")
        assert (done := wellworn("daemon", "--once", cwd=skill)).returncode == 0
    assert inbox.titles == ["stall: 1 changed (price < 900)"]
    assert [run["changed"] for run in json.loads(command("history", "stall", "--json"))] == [0, 1]
    assert json.loads(listed := command("status", "--json"))[0]["health"] == "ok"
    assert "s3cr3t" not in listed + command("status") + done.stderr
    assert "~ Copper kettle: price 950 → 850" in command("diff", "stall")
    assert command("history", "stall").endswith("1 changed\n")
    command("history", "stall", "--data", "--output", tmp_path / "all.csv")
    assert len((tmp_path / "all.csv").read_text().splitlines()) == 9
    command("pause", "stall")
    assert "paused" in command("status", "stall")
    command("resume", "stall")
    assert "No repair" in command("approve")
    command("remove", "stall")
    assert "no monitors" in command("status")


def test_a_health_check_finds_a_dead_daemon_and_a_dead_receiver(
    store, watched, serve, inbox, daemon, command
):
    watched()
    assert "No daemon" in command("status", "--check", code=1)
    assert "No daemon" in command("status")
    running = daemon()
    until(lambda: api.count(store, health="ok"))
    assert command("status", "--check") == ""
    inbox.status = 500
    serve(listing(priced(1)))
    assert command("status", "--check", code=1) == "stall: 1 unsent alert. json://… answered HTTP 500.\n"
    running.stop()
    until(lambda: not api.is_daemon_running(store))
    beat.set_heartbeat(store, time.time() - 61)  # as one that was killed leaves it
    assert not api.is_daemon_running(store)


def test_a_receiver_can_be_tried_at_once(skill, inbox, command):
    words = "watch", skill, "--every", "1h", "--notify", inbox.url, "--test", "--replace"
    assert "accepted a test alert" in command(*words)
    inbox.status = 403
    assert "answered HTTP 403" in command(*words, code=1)
    assert inbox.titles == ["A test from wellworn"]


def test_watch_says_what_may_be_spent(skill, command):
    assert "tokens" not in command("watch", skill, "--every", "1h")
    (skill / "evidence").mkdir()
    (skill / "evidence" / "trace.jsonl").write_text('{"type": "task", "author": "agent"}\n')
    assert "100,000 tokens an attempt and 500,000 a day" in command("watch", skill, "--every", "1h")
    assert "tokens" not in command("watch", skill, "--every", "1h", "--no-agent", "--replace")


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--every", "2h"], "--replace"),
        (["--name", "a/b", "--every", "1h"], "cannot be a name"),
        ([], "one of every and cron"),
        (["--every", "1h", "--when", "prize < 9"], "It has: name, price"),
        (["--every", "1h", "--when", "price = cheap"], "not a text"),
        (["--every", "1h", "--when", "price < 9", "--ignore", "price"], "would never hold"),
        (["--every", "1h", "--key", "sku"], "which the skill lacks"),
        (["--every", "1h", "--param", "brand=x"], "no parameter"),
        (["--every", "1h", "--notify", "https://hooks.example/s3cr3t"], "A webhook is jsons://"),
        (["--every", "1h", "--model", "openai:x", "--no-agent"], "turned off"),
    ],
)
def test_a_wrong_monitor_is_refused(skill, command, options, words):
    command("watch", skill, "--every", "1h")
    with pytest.raises(Usage, match=words) as refusal:
        command("watch", skill, *options)
    assert "s3cr3t" not in str(refusal.value)


@pytest.mark.parametrize(
    ("words", "env", "code"),
    [
        (["history", "nobody"], {}, 64),
        (["status"], {"WELLWORN_DATABASE": "mysql://me:s3cr3t@127.0.0.1/x"}, 64),
        (["status"], {"WELLWORN_DATABASE": "postgresql://me:s3cr3t@/x?host=/nowhere"}, 64),
        (["worker"], {}, 78),
    ],
)
def test_exit_codes(wellworn, words, env, code):
    done = wellworn(*words, env=env)
    assert (done.returncode, "s3cr3t" in done.stderr) == (code, False)


@pytest.mark.parametrize(
    "saved", [FILE, "\ufeff" + FILE.replace("\n", "\r\n"), "---\n# Ours\n" + FILE.replace("every", "Every")]
)
def test_a_file_declares_monitors(store, skill, tmp_path, saved):
    (file := tmp_path / "monitors.yaml").write_bytes(saved.encode())
    assert api.watch_file(store, file).added == ["stall", "0123"]
    assert [s.schedule for s in api.statuses(store)] == ["at 0 9 * * mon-fri (Europe/Oslo)", "every 15m"]
    assert (api.settings_of(store, "0123").heal, api.settings_of(store, "0123").keep) == (False, "90d")
    assert api.watch_file(store, file).changed == []


def test_the_conditions_in_the_manual_parse():
    docs = Path(__file__).parents[3] / "docs"
    table = (docs / "alerts.md").read_text().partition("| Condition |")[2].partition("\n\n")[0]
    conditions = [text for row in table.splitlines()[2:] for text in re.findall("`(.*?)`", row.split("|")[1])]
    assert len(set(map(parse, conditions))) > 8


def test_a_monitor_that_leaves_the_file_keeps_its_history(store, skill, tmp_path):
    (file := tmp_path / "monitors.yaml").write_text(FILE)
    api.watch_file(store, file)
    api.run_now(store, "0123")
    file.write_text("monitors:\n  stall: {skill: stall, every: 1m}")
    done = api.watch_file(store, file)
    assert (done.changed, done.paused, api.status(store, "0123").health) == (["stall"], ["0123"], "paused")
    file.write_text(FILE)
    api.watch_file(store, file)
    assert (api.status(store, "0123").health, api.status(store, "0123").runs) == ("ok", 1)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("heal: no", "hael: no", "line 11: 'hael' is not a setting"),
        ("heal: no", "heal: maybe", "true or false"),
        ("heal: no", "skill: stall", "given twice"),
        ("heal: no", "notify: [json://s3cr3t", "not valid YAML"),
        ('"0 9 * * mon-fri"', "*/5 * * * *", "put quotes"),
        ("name: 0123", "name: stall", "two monitors"),
        ("price < 900", "cost < 900", "line 5: A condition names the field"),
        (FILE, "", "is empty"),
        (FILE, "- a", "Expected lines"),
    ],
)
def test_a_wrong_file_changes_nothing(store, skill, tmp_path, old, new, words):
    (file := tmp_path / "monitors.yaml").write_text(FILE.replace(old, new))
    with pytest.raises(Usage, match=words) as refusal:
        api.watch_file(store, file)
    assert (api.count(store), "s3cr3t" in str(refusal.value)) == (0, False)


def test_a_skill_that_has_gone_does_not_keep_the_daemon_from_starting(store, skill, tmp_path, daemon, caplog):
    (file := tmp_path / "monitors.yaml").write_text(FILE + "  - skill: gone\n")
    with pytest.raises(Usage, match="line 12"):
        api.Daemon(store, file=file).run()
    api.watch(store, api.Monitor(skill, every="1h"))
    daemon(file=file)
    until(lambda: api.count(store, health="ok") and "stay as they were" in caplog.text)


def test_the_daemon_follows_its_file_and_outlasts_a_typo(store, skill, tmp_path, daemon, caplog):
    (file := tmp_path / "monitors.yaml").write_text(FILE)
    caplog.set_level("INFO", "wellworn")
    daemon(file=file)
    until(lambda: api.count(store, health="ok"))
    file.write_text(FILE + "  - skil: stall\n")
    until(lambda: "stay as they were" in caplog.text)
    file.write_text(FILE + "  - {skill: stall, name: third, model: 'openai:x'}\n")
    until(lambda: "If third goes stale" in caplog.text)
    until(lambda: api.count(store, health="ok") == 2)


def test_conditions_are_checked_against_data_that_was_read_with_a_secret(
    site, watched, tmp_path, monkeypatch
):
    monkeypatch.setenv("STALL_TOKEN", "Zk3v-stall-t0ken")
    site["/"] = listing()
    skill = learn(
        [Given(site.url(), priced(950)[:2])],
        secrets={"STALL_TOKEN": site.origin},
        headers={"X-Key": "$STALL_TOKEN"},
    )
    skill.write(folder := tmp_path / "members")
    assert not (folder / "evidence/output.json").exists()
    with pytest.raises(Usage, match="'Copper kettle', which holds no number"):
        watched(folder, when=["name < 5"])


def test_a_key_in_a_monitors_address_is_refused_unless_it_is_public(site, store, watched, inbox):
    params = {"url": site.url("/private?key=Zk3v9Qx1LmP0aT7b")}
    with pytest.raises(Usage, match="--public key") as refusal:
        watched(params=params)
    assert (api.statuses(store), "Zk3v" in str(refusal.value)) == ([], False)
    watched(params=params, public=["key"])
    watched(params=params, heal=False)  # What is stored already may stay.
    for page in (listing(), listing(priced(1)), Reply(status=404)):
        site["/private"] = page
        api.run_now(store, "stall")
    api.send_alerts(store)
    assert inbox.titles == ["stall: 1 changed", "stall is stale, and was not healed"]
    assert ("/private?key=…" in inbox.text, "Zk3v" in inbox.text + repr(api.runs(store, "stall"))) == (
        True,
        False,
    )
