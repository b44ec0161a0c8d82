import csv
import io
import json
import shutil
import time
from xml.etree import ElementTree

import pytest
from chandler import EXAMPLE, learn, ok, run, watch

from wellworn.explorer import Given
from wellworn.explorer import learn as learn_here
from wellworn.runtime import Outcome
from wellworn.scheduler import Monitor, add_run, heal_now, settings_of, watch_file
from wellworn.scheduler import watch as watch_here
from wellworn.scheduler.history import long_lists


@pytest.fixture
def watched(api, shop):
    learn(api, shop.url)
    watch(api, approve=True)
    run(api)


def test_monitors_are_paged_searched_and_filtered(api, shop):
    learn(api, shop.url)
    for name in "abcde":
        watch(api, f"shop-{name}")
    assert ok(api.post("/v1/monitors/shop-d/pause"))["health"] == "paused"
    run(api, "shop-b")

    def listed(**query):
        found = ok(api.get("/v1/monitors", params=query))
        return found["total"], "".join(each["name"][-1] for each in found["monitors"])

    assert listed(limit=2, offset=2) == (5, "cd")
    assert listed(order="health", skill="goods") == (5, "baced")
    assert (listed(health="paused"), listed(search="P-E"), listed(search="%")) == (
        (1, "d"),
        (1, "e"),
        (0, ""),
    )
    assert [len(each["recent"]) for each in ok(api.get("/v1/monitors?recent=3"))["monitors"]] == [
        0,
        1,
        0,
        0,
        0,
    ]
    assert ok(api.post("/v1/monitors/shop-d/resume"))["health"] == "new"
    ok(api.delete("/v1/monitors/shop-a"))
    assert ok(api.get("/v1/overview"))["totals"]["monitors"] == 4
    assert (
        api.post("/v1/monitors", json={"skill": "goods", "name": "shop-b", "every": "1h"}).status_code == 409
    )


def test_a_long_list_is_run_and_read_in_other_processes(api, shop, watched, monkeypatch):
    url, spawn, children = "/v1/monitors/goods", long_lists.spawn_isolated, []
    paths = ["diff?limit=1", "plot", "export?data=true&format=json", "diff?new=9"]

    def spawned(store):
        children.append(spawn(store))
        return children[-1]

    def killed(store):
        (child := spawn(store)).kill()
        return child

    shop.prices["Oak oar"] = 55.0
    with monkeypatch.context() as patch:
        patch.setattr(long_lists, "_HEAVY", 0)
        patch.setattr(long_lists, "spawn_isolated", spawned)
        assert run(api)["changed"] == 1
        answers = [api.get(f"{url}/{path}") for path in paths]
        assert "Oak oar" in api.get(ok(api.put(f"{url}/feed"))["path"]).text
        assert ([each.status_code for each in answers], len(children)) == ([200, 200, 200, 404], 6)
        patch.setattr(long_lists, "spawn_isolated", killed)
        refused = api.get(f"{url}/plot")
        assert (refused.status_code, refused.json()["reason"]) == (503, "limit")
    assert [api.get(f"{url}/{path}").text for path in paths] == [each.text for each in answers]


def test_history_as_runs_diffs_series_and_files(api, shop, watched):
    shop.prices["Oak oar"] = 55.0
    del shop.prices["Manila rope"]
    assert [run(api)["changed"] for _ in range(2)] == [1, 0]
    url = "/v1/monitors/goods"
    assert [each["number"] for each in ok(api.get(f"{url}/runs?before=3"))] == [2, 1]
    assert [each["number"] for each in ok(api.get(f"{url}/runs?changes_only=true"))] == [2]
    diff = ok(api.get(f"{url}/diff?limit=1"))
    assert (diff["total"], [each["fields"] for each in diff["changes"]]) == (2, [{"price": [61.0, 55.0]}])
    assert (ok(api.get(f"{url}/data")), len(ok(api.get(f"{url}/data?run=1")))) == (shop.rows, 4)
    lines = {
        each["label"]: [number for _, number in each["points"]]
        for each in ok(api.get(f"{url}/series?days=1"))
    }
    assert (lines["Oak oar"], lines[""]) == ([61.0, 55.0, 55.0], [4, 3, 3])
    rows = list(csv.DictReader(io.StringIO(api.get(f"{url}/export?data=true").text)))
    assert [row["price"] for row in rows if row["name"] == "Oak oar"] == ["61.0", "55.0", "55.0"]
    assert [
        json.loads(line)["number"] for line in api.get(f"{url}/export?format=jsonl").text.splitlines()
    ] == [1, 2, 3]
    assert [api.get(f"{url}/{rest}").status_code for rest in ("data?run=9", "diff?new=9")] == [404, 404]


@pytest.mark.parametrize(
    ("verb", "after", "status"), [("approve", "healed", "ok"), ("reject", "rejected", "stale")]
)
def test_a_heal_is_decided_once_and_by_its_id(api, shop, watched, verb, after, status):
    shop.design = "table"
    run(api)
    heal_now(api.server.store, "goods")
    proposal = ok(api.get("/v1/workflows/goods/heals"))["proposal"]
    assert api.post("/v1/workflows/goods/heal", json={"accept": True}).status_code == 409
    ids = [proposal["id"] + 1, proposal["id"], proposal["id"]]
    assert [api.post(f"/v1/monitors/goods/heals/{each}/{verb}").status_code for each in ids] == [
        409,
        204,
        409,
    ]
    repairs = ok(api.get("/v1/workflows/goods/heals"))
    assert (repairs["proposal"], repairs["heals"][0]["status"], run(api)["status"]) == (None, after, status)


def test_an_edit_keeps_the_history_and_the_rest_of_the_settings(api, shop, watched):
    edited = ok(
        api.patch(
            "/v1/monitors/goods", json={"cron": "0 9 * * *", "timezone": "Europe/Oslo", "when": ["new"]}
        )
    )
    assert (edited["schedule"], edited["when"]) == ("at 0 9 * * * (Europe/Oslo)", ["new"])
    edited = ok(api.patch("/v1/monitors/goods", json={"every": "2h"}))
    assert (edited["schedule"], edited["when"], edited["approve"], edited["runs"]) == (
        "every 2h",
        ["new"],
        True,
        1,
    )
    assert api.patch("/v1/monitors/goods", json={"when": ["weight < 3"]}).status_code == 400
    assert settings_of(api.server.store, "goods").allowed == [shop.site.origin]


def test_monitors_made_elsewhere_show_with_their_skills_and_no_path(api, shop, tmp_path):
    store, hook = api.server.store, f"json://127.0.0.1:{shop.site.port}/hook/s3cret"
    learn(api, shop.url)
    for place in ("one", "two"):  # Three skills have the same folder's name.
        learn_here([Given(shop.url, EXAMPLE)]).write(tmp_path / place / "goods")
    watch_here(store, Monitor(tmp_path / "one/goods", "by-hand", every="1h", notify=[hook]))
    watch_here(store, Monitor(api.workflows / "goods", "on-shelf", every="1h"))
    (tmp_path / "monitors.yaml").write_text("monitors:\n  declared: {skill: two/goods, every: 1h}\n")
    watch_file(store, tmp_path / "monitors.yaml")

    skills = {each["name"]: each["skill"] for each in ok(api.get("/v1/monitors"))["monitors"]}
    assert (skills["on-shelf"], len(set(skills.values()))) == ("goods", 3)
    assert {
        each["name"]: each["monitors"] for each in ok(api.get("/v1/workflows"))["skills"]
    } == dict.fromkeys(skills.values(), 1)
    assert ok(api.post(f"/v1/workflows/{skills['by-hand']}/replay"))["data"] == shop.rows
    assert api.patch("/v1/monitors/by-hand", json={"notify": [hook]}).status_code == 403
    assert api.post("/v1/monitors/by-hand/receivers", json={"url": f"{hook}2"}).status_code == 403
    assert api.delete("/v1/monitors/by-hand/receivers/json").status_code == 403
    assert api.patch("/v1/monitors/declared", json={"every": "2h"}).status_code == 409

    shutil.rmtree(tmp_path / "one")
    assert f"no skill at {skills['by-hand']}" in run(api, "by-hand")["problems"][0]
    for url in (
        "monitors?recent=5", "monitors/by-hand", "monitors/declared", "monitors/by-hand/runs", "monitors/by-hand/export",
        "workflows", f"workflows/{skills['by-hand']}", f"workflows/{skills['by-hand']}/heals", f"workflows/{skills['declared']}",
    ):  # fmt: skip
        answer = api.get(f"/v1/{url}")
        assert (answer.status_code < 500, str(tmp_path) in answer.text, "s3cret" in answer.text) == (
            True,
            False,
            False,
        ), url


@pytest.mark.parametrize(
    "wrong",
    [
        {"skill": "../workflows/goods"}, {"model": "openai:big"}, {"allowed": None}, {"notify": ["json://hooks.example/${HOME}"]},
        {"every": "soon"}, {"cron": "0 9 * * *"}, {"params": {"colour": "red"}}, {"name": "a/b"},
    ],
)  # fmt: skip
def test_a_monitor_that_is_wrong_or_asks_too_much_is_not_made(api, shop, wrong):
    learn(api, shop.url)
    assert api.post("/v1/monitors", json={"skill": "goods", "every": "1h"} | wrong).status_code in (400, 404)
    assert ok(api.get("/v1/monitors"))["total"] == 0


def test_receivers_keep_their_names_and_an_alert_that_was_dropped_says_so(api, shop, make_site):
    learn(api, shop.url)
    hook, url = f"json://127.0.0.1:{shop.site.port}/hook", "/v1/monitors/goods"
    watch(api, notify=[f"{hook}/1"])
    stranger = make_site()
    elsewhere = {"url": f"json://127.0.0.1:{stranger.port}/"}
    added = [{"url": f"{hook}/2"}, {"url": f"{hook}/2"}, {"url": "nonsense"}, elsewhere]
    assert [api.post(f"{url}/receivers", json=each).status_code for each in added] == [204, 400, 400, 400]
    assert (api.post("/v1/receivers/test", json=elsewhere).status_code, stranger.requests) == (400, [])
    for price in (5, 6):
        add_run(
            api.server.store, "goods", Outcome(data=[{"name": "Oar", "price": price}]), at=time.time() - 600
        )
    assert ok(api.get("/v1/overview"))["stuck"] == ["goods"]  # No daemon sends them.
    assert [api.delete(f"{url}/receivers/json").status_code for _ in range(2)] == [204, 404]
    assert [(each["name"], each["waiting"]) for each in ok(api.get(url))["receivers"]] == [("json 2", 1)]
    alerts = ok(api.get(f"{url}/alerts?run=1&run=2"))
    assert [(each["receiver"], each["state"]) for each in alerts] == [
        ("json", "dropped"),
        ("json 2", "waiting"),
    ]
    ok(api.patch(url, json={"notify": []}))
    assert "hook" not in str(settings_of(api.server.store, "goods").stored())


def lines_of(api, *snapshots, **query):
    """The plots of the monitor `goods`, once it has had this data."""
    for data in snapshots:
        add_run(api.server.store, "goods", Outcome(data=data))
    found = ok(api.get("/v1/monitors/goods/series", params=query))
    return {(each["label"], each["field"]): [number for _, number in each["points"]] for each in found}


def test_a_price_in_a_text_is_plotted_and_a_code_is_not(api, shop):
    learn(api, shop.url)
    watch(api, key=["name"])
    oar = {"name": "Oar", "sku": "ABC123", "size": "2 m"}
    prices = ("1.299,00 €", "Sold out", "999,50 €")
    lines = lines_of(api, *([oar | {"price": price}] for price in prices))
    assert (lines.pop(("Oar", "price")), list(lines)) == ([1299, None, 999.5], [("", "records")])


def test_an_inner_record_is_found_and_followed_wherever_it_moves(api, shop):
    learn(api, shop.url)
    watch(api)
    sizes = [{"name": f"Size {n}", "price": n + 0.5} for n in range(30)]
    later = [*sizes[:-1], {"name": "Size 29", "price": 3.5}][::-1]
    lines = lines_of(api, {"name": "Rope", "sizes": sizes}, {"name": "Rope", "sizes": later})
    assert (len(lines), lines["Size 29", "price"]) == (12, [29.5, 3.5])
    assert lines_of(api, search="SIZE 7") == {("Size 7", "price"): [7.5, 7.5]}


def test_a_page_is_watched_and_has_a_feed_only_while_it_is_asked_for(api, site, make_site):
    site["/terms"] = "<h1>Terms</h1><p>Returns are free for 30 days.</p>"
    asked = {"url": site.url("/terms"), "name": "terms", "every": "1h"}
    made = ok(api.post("/v1/monitors", json=asked))
    assert (made["skill"], str(api.workflows) in str(made)) == ("terms", False)
    assert api.post("/v1/monitors", json=asked | {"every": "2h"}).status_code == 409
    other = make_site({"/": "<p>Private</p>"})
    assert api.post("/v1/monitors", json={"url": other.url(), "every": "1h"}).is_client_error
    assert other.requests == []
    run(api, "terms")
    site["/terms"] = "<h1>Terms</h1><p>Returns are free for 14 days.</p><p>&lt;script&gt;\x0b&#xfffe;</p>"
    run(api, "terms")

    assert api.stranger.put("/v1/monitors/terms/feed").status_code == 401
    path = ok(api.put("/v1/monitors/terms/feed"))["path"]
    assert ok(api.put("/v1/monitors/terms/feed"))["path"] == path
    answer = api.stranger.get(path)
    assert answer.headers["content-type"] == "application/atom+xml"
    [content] = ElementTree.fromstring(answer.content).findall("{*}entry/{*}content")
    assert content.text.startswith("<p>~ Returns are free for [-30-]{+14+} days.</p><p>+ &lt;script&gt;")
    assert path.split("/")[-1][:32] not in answer.text + api.get("/v1/monitors/terms").text
    assert api.stranger.get(f"/feeds/{'x' * 32}.atom").status_code == 404
    api.delete("/v1/monitors/terms/feed")
    assert ok(api.put("/v1/monitors/terms/feed"))["path"] != path
    assert api.stranger.get(path).status_code == 404
