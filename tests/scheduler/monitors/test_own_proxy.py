"""A proxy for one skill or one monitor. Its password is never stored or shown."""

import pytest
from proxies import Proxy

from wellworn import scheduler as api
from wellworn.explorer import learn
from wellworn.explorer.examples import Given
from wellworn.runtime import Missing, Usage, load_workflow
from wellworn.scheduler.healing.monitored import heal_now

PAGE = '<h1>Lamp</h1><p>Price: <b class="{}">$20.25</b></p>'


@pytest.fixture
def proxy(site, make_site, monkeypatch):
    """It leads to a copy of the site, so whatever the site itself is asked has gone round it."""
    copy = make_site({"/": PAGE.format("price")})
    with Proxy("http", copy.port) as proxy:
        proxy.copy = copy
        monkeypatch.setenv("SHOP_PROXY", proxy.url)
        monkeypatch.setenv("no_proxy", "*")
        yield proxy


def stored(*folders):
    return b"".join(file.read_bytes() for folder in folders for file in folder.rglob("*") if file.is_file())


def test_a_skill_is_learned_and_run_through_its_proxy(site, proxy, tmp_path, home, monkeypatch):
    learn([Given(site.url(), {"price": 20.25})], proxy="$SHOP_PROXY").write(folder := tmp_path / "lamp")
    workflow = load_workflow(folder)
    assert (workflow.run().data, site.requests) == ({"price": 20.25}, [])
    assert b"of-the-proxy" not in stored(folder, home)

    monkeypatch.setenv("SHOP_PROXY", proxy.url.replace("me:", "you:"))
    refused = workflow.run()
    assert (refused.status, "407" in refused.problems[0], "of-the-proxy" in str(refused)) == (
        "partial",
        True,
        False,
    )
    monkeypatch.setenv("SHOP_PROXY", proxy.url.replace("%40", "/"))
    with pytest.raises(Usage, match=r"^\$SHOP_PROXY is no proxy's address[^0-9]*5h[^0-9]*$"):
        workflow.run()
    monkeypatch.delenv("SHOP_PROXY")
    with pytest.raises(Missing, match="SHOP_PROXY"):
        workflow.run()
    assert site.requests == []


def test_a_monitor_runs_and_heals_through_its_proxy_and_leaves_the_skill_without(
    site, proxy, store, tmp_path
):
    site["/"] = PAGE.format("price")
    learn([Given(site.url(), {"name": "Lamp", "price": 20.25})]).write(folder := tmp_path / "lamp")
    site.requests.clear()
    with pytest.raises(Usage, match="has a login") as refusal:
        api.watch(store, api.Monitor(folder, every="1h", proxy=proxy.url))
    assert "of-the-proxy" not in str(refusal.value)

    api.watch(store, api.Monitor(folder, every="1h", proxy="$SHOP_PROXY", agent=False))
    assert api.run_now(store, "lamp").status == "ok"
    proxy.copy["/"] = "<h1>Lamp</h1><div>Now <i>$20.25</i></div>"
    assert api.run_now(store, "lamp").status == "stale"
    heal_now(store, "lamp")
    assert (api.run_now(store, "lamp").status, site.requests, load_workflow(folder).proxy) == ("ok", [], None)
