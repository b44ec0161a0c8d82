"""The workflow that `init github-actions` writes, run step by step."""

import json
import shutil

import pytest
from actions_runner import GitHub, git
from ironmonger import PRICES, add_skill, cards, records, table
from loopback import Reply

pytestmark = pytest.mark.skipif(
    not all(map(shutil.which, ("git", "bash", "jq"))), reason="git, bash or jq is not installed"
)

CHEAPER = PRICES | {"Oak board": 39.5}
URL = "git+https://git.example/team/wellworn@abc123"
BRANCH = "wellworn/heal/wellworn/shop"
BLANK = "<html><body><main><h1>Our story</h1><p>We now make furniture to order.</p></main></body></html>"


@pytest.fixture
def hub(tmp_path, site, forked_cli):
    hub = GitHub(tmp_path, forked_cli)
    add_skill(site, hub.clone / "workflows/shop")
    return hub


@pytest.fixture
def start(hub, wellworn):
    """Writes the workflow and pushes it. Gives a function that runs the shop's job."""

    def start(*options):
        done = wellworn("init", "github-actions", *options, cwd=hub.clone)
        assert done.returncode == 0, done.stderr
        hub.push()
        return lambda *event: hub.run(*event)["shop"]

    return start


def data(hub, branch="main"):
    return json.loads(hub.show("data/shop.json", branch))


def test_a_year_in_the_life(hub, site, start):
    run = start("--install", URL)
    first = run()
    assert first.installs == [f"--no-deps {URL}", "LIST"]
    assert (first.passed, data(hub)) == (True, records()), first.log
    assert "shop: ok" in first.summary
    assert run().passed
    assert hub.commits == ["Update shop", "By hand"]

    site["/list"] = cards(CHEAPER)
    assert run().passed
    assert git(hub.origin, "diff", "--numstat", "main~", "main") == "1\t1\tdata/shop.json"

    site["/list"] = Reply(status=403)
    partial = run()
    assert (partial.passed, partial.heals, data(hub), hub.pulls) == (True, [], records(CHEAPER), [])
    assert "::warning::" in partial.log

    site["/list"], main = table(CHEAPER), git(hub.origin, "rev-parse", "main")
    stale = run()
    assert stale.passed, stale.log
    assert stale.installs == [*first.installs, URL]
    assert stale.heals == ["heal ./workflows/shop --no-agent --last-good ./data/shop.json token= key="]
    (pull,) = hub.pulls
    assert (pull["head"], pull["base"], pull["title"]) == (BRANCH, "main", "Heal shop")
    assert "\n    +++ b/workflow.py\n" in pull["body"]
    assert "the same as the last good data" in pull["body"]
    assert "workflows/shop/workflow.py" in git(hub.origin, "diff", "--name-only", "main", BRANCH)
    assert git(hub.origin, "rev-parse", "main") == main

    again = run("workflow_dispatch")
    assert (again.passed, again.heals, len(hub.pulls)) == (True, [], 1)
    assert "pull/1" in again.log

    git(hub.origin, "update-ref", "refs/heads/main", BRANCH)
    hub.pulls, site["/list"] = [pull | {"state": "merged"}], table()
    assert (run().passed, data(hub)) == (True, records())
    assert git(hub.origin, "for-each-ref", "refs/wellworn") == ""


def test_only_the_third_partial_run_in_a_row_fails(hub, site, start):
    run, passed = start(), []
    for page in Reply(status=403), cards(), *[Reply(status=403)] * 3:
        site["/list"] = page
        passed.append(run().passed)
    assert (passed, data(hub)) == ([True, True, True, True, False], records())


def test_a_push_that_loses_a_race_is_made_again_on_top(hub, start):
    run = start()
    (hub.clone / "notes.txt").write_text("mine")
    git(hub.clone, "add", "--all")
    git(hub.clone, "commit", "--message", "Meanwhile")
    git(hub.clone, "push", "origin", "main:refs/heads/rival")
    # The rival lands while the first push is on its way.
    (hook := hub.origin / "hooks/pre-receive").parent.mkdir(exist_ok=True)
    hook.write_text('#!/bin/sh\nrm "$0"\nenv -u GIT_QUARANTINE_PATH git update-ref refs/heads/main rival\n')
    hook.chmod(0o755)
    job = run()
    assert (job.passed, hub.commits) == (True, ["Update shop", "Meanwhile", "By hand"]), job.log
    assert (hub.show("notes.txt"), data(hub), "rejected" in job.log) == ("mine", records(), True)


def test_a_branch_that_takes_no_push_fails_the_job(hub, start):
    run = start()
    (hook := hub.origin / "hooks/pre-receive").parent.mkdir(exist_ok=True)
    hook.write_text("#!/bin/sh\nexit 1\n")
    hook.chmod(0o755)
    assert not (job := run()).passed
    assert "protected" in job.log


def test_exit_2_without_a_report_heals_nothing(hub, start):
    run = start()
    hub.before_wellworn("exit 2")
    job = run()
    assert (job.passed, job.heals, "no report" in job.log) == (False, [], True)


def test_a_failing_skill_hides_no_other_and_names_stay_text(hub, site, start):
    odd = "-a $(touch owned) `b` 'c' \"d\" #e: *é"
    add_skill(site, hub.clone / odd, "/odd")
    add_skill(site, hub.clone / "workflows/aged", "/aged")
    start("--", "workflows", odd)
    site["/aged"], site["/odd"] = BLANK, table({"::error::x ##[error]y @all": 5.5} | PRICES)
    jobs = hub.run()
    passed = {name: job.passed for name, job in jobs.items()}
    assert passed == {"aged": False, "shop": True, "a-touch-owned-b-c-d-e-é": True}, jobs
    assert (data(hub), list(hub.folder.rglob("owned"))) == (records(), [])
    (pull,) = hub.pulls
    assert [line[:4] for line in pull["body"].splitlines() if "@all" in line] == ["    "]
    assert "##[" not in "".join(job.log for job in jobs.values())


def test_a_heal_that_was_turned_down_comes_back_only_by_hand(hub, site, start):
    run = start()
    site["/list"] = table()
    hub.pulls = [{"head": BRANCH, "state": "open", "isCrossRepository": True, "url": "a fork's"}]
    assert run().passed
    hub.pulls = [hub.pulls[1] | {"state": "closed"}]
    job = run()
    assert (job.passed, job.heals, "turned down" in job.log) == (False, [], True)
    assert run("workflow_dispatch").passed
    assert [pull["state"] for pull in hub.pulls] == ["closed", "open"]


def test_a_heal_is_kept_on_its_branch_where_pull_requests_are_forbidden(hub, site, start):
    run = start()
    site["/list"] = table()
    (hub.folder / "pulls.forbidden").touch()
    job = run()
    assert (job.passed, "Settings > Actions" in job.log, data(hub, BRANCH)) == (False, True, records())
    assert git(hub.origin, "for-each-ref", "refs/wellworn") == ""


def test_a_doubtful_heal_says_so_and_foreign_data_does_not_stop_it(hub, site, start):
    script = hub.clone / "workflows/shop/workflow.py"
    script.write_text(script.read_text() + "\nEDITED = True\n")
    (hub.clone / "data").mkdir()
    (hub.clone / "data/shop.json").write_text('[{"title": "of an earlier schema"}]')
    run = start()
    site["/list"] = table()
    assert (job := run()).passed, job.log
    (pull,) = hub.pulls
    assert (pull["title"], "has been edited" in pull["body"]) == ("Heal shop (check closely)", True)
    assert "EDITED = True" in hub.show("workflows/shop/workflow.py", BRANCH)
    assert "proposed" not in git(hub.origin, "ls-tree", "-r", BRANCH)


def test_the_agent_gets_one_attempt_and_only_the_heal_sees_its_key(hub, site, start):
    hub.secrets["OPENAI_API_KEY"] = "the-key"
    run = start("--model", "openai:small")
    hub.before_wellworn("[[ $1 != heal ]] || exit 2")

    def heals(*event):
        job = run(*event)
        assert job.calls[0].endswith("token= key=")
        return [call.split()[2] for call in job.heals if call.endswith("token= key=the-key")]

    site["/list"] = BLANK
    assert [heals(), heals(), heals("workflow_dispatch")] == [
        ["--model=openai:small"], ["--no-agent"], ["--model=openai:small"],
    ]  # fmt: skip
    # A run that works forgets earlier days' attempts, and not today's.
    git(hub.origin, "update-ref", "refs/wellworn/wellworn/shop/agent-2001-01-01", "main")
    (hub.folder / "bin/date").write_text("#!/bin/sh\necho 2001-01-01\n")
    (hub.folder / "bin/date").chmod(0o755)
    site["/list"] = cards()
    assert run().passed
    assert (
        git(hub.origin, "for-each-ref", "--format=%(refname:lstrip=4)", "refs/wellworn") == "agent-2001-01-01"
    )


def test_a_skill_that_changes_the_site_is_not_run_again_by_a_heal(hub, site, start):
    script = hub.clone / "workflows/shop/workflow.py"
    script.write_text(script.read_text().replace("@workflow", "@workflow(writes=True)"))
    run = start()
    site["/list"] = table()
    job = run()
    assert (job.passed, job.heals, "heal it yourself" in job.log) == (False, [], True)


def test_a_batch_with_a_failed_row_replaces_nothing(hub, site, start):
    site["/other"] = cards(CHEAPER)
    (hub.clone / "pages.csv").write_text(f"url\n{site.url('/list')}\n{site.url('/other')}\n")
    run = start("--params", "pages.csv", "--format", "csv")
    assert run().passed
    assert len(hub.show("data/shop.csv").splitlines()) == 9
    site["/other"] = Reply(status=403)
    assert (run().passed, hub.commits) == (True, ["Update shop", "By hand"])


@pytest.fixture
def members_only(hub):
    """The shop's skill reads with a secret."""
    script = hub.clone / "workflows/shop/workflow.py"
    marked = "@workflow(secrets={'SHOP_TOKEN': 'https://shop.example'})"
    script.write_text(script.read_text().replace("@workflow", marked))
    hub.secrets["SHOP_TOKEN"] = "Zk3v-shop-t0ken"


def test_what_is_read_with_a_secret_stays_out_of_a_public_repository(hub, site, start, members_only):
    add_skill(site, hub.clone / "workflows/open", "/open")
    run, visits = start(), site.visited.count("/list")
    jobs = hub.run()
    assert (jobs["open"].passed, hub.commits) == (True, ["Update open", "By hand"])
    assert (jobs["shop"].passed, jobs["shop"].calls, jobs["shop"].summary) == (False, [], "")
    assert "--publish" in jobs["shop"].log
    (hub.folder / "pulls.repository").unlink()  # GitHub does not answer.
    assert (run().passed, site.visited.count("/list")) == (False, visits)
    assert git(hub.origin, "for-each-ref", "--format=%(refname)") == "refs/heads/main"

    hub.set_visibility("private")
    assert (run().passed, data(hub)) == (True, records())


def test_the_user_can_say_that_it_may_be_public(hub, start, members_only):
    assert (start("--publish", "workflows/shop")().passed, data(hub)) == (True, records())


def test_a_gateways_key_goes_only_with_its_address(hub, site, start, monkeypatch):
    with monkeypatch.context() as here:
        here.setenv("OPENAI_BASE_URL", gateway := site.url("/gateway"))
        run = start("--model", "openai:small")
    assert gateway not in hub.show(".github/workflows/wellworn.yml")
    hub.secrets["OPENAI_API_KEY"], site["/list"] = "the-key", BLANK
    hub.before_wellworn("[[ $1 != heal ]] || exit 2")
    job = run()
    assert (job.passed, job.calls, "gh secret set OPENAI_BASE_URL" in job.log) == (False, [], True)

    hub.secrets["OPENAI_BASE_URL"], hub.variables["WELLWORN_USER_AGENT"] = gateway, "Shop watch"
    run()
    healing = hub.environment_of("heal")
    assert (healing["OPENAI_BASE_URL"], healing["WELLWORN_USER_AGENT"]) == (gateway, "Shop watch")
    assert {
        "OPENAI_API_BASE",
        "WELLWORN_TIMEOUT",
    } & healing.keys() == set()  # They are not there, even empty.
    assert site.requests[-1].headers["User-Agent"] == "Shop watch"
    assert "OPENAI_BASE_URL" not in hub.environment_of("run")


def test_a_new_advertisement_is_left_out_in_a_pull_request(hub, site, start):
    run = start()
    site["/list"] = cards(PRICES | {"Rust remover": 5}).replace(
        "Rust remover", "Rust remover<small>Sponsored</small>", 1
    )
    job = run()
    assert (job.passed, len(hub.pulls), data(hub, BRANCH)) == (True, 1, records()), job.log


def test_odd_records_that_cannot_be_mended_are_not_tried_on_every_run(hub, site, start):
    run = start("--model", "openai:scripted")
    site["/list"] = cards().replace(f"{PRICES['Oak board']:.2f}", "3.10 or 4.20", 1)
    jobs = [run(), run()]
    assert [(job.passed, len(job.heals)) for job in jobs] == [(True, 1), (True, 0)], jobs[0].log
    assert "--no-agent" in jobs[0].heals[0]
