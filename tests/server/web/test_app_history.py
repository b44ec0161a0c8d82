"""Plots, a record's and a run's pages, and the lists, in the browser."""

import json
import time

from chandler import learn, watch
from screen import column, expect, health, part, press

from wellworn.runtime import Outcome
from wellworn.runtime.outcome import NullValue
from wellworn.scheduler import add_run, statuses
from wellworn.scheduler.store import tables

DOWN = Outcome("partial", "down", problems=["The site answered HTTP 503."])


def saved(page, within, form):
    with page.expect_download() as download:
        press(within, form)
    return download.value.path().read_text()


def test_a_plot_hides_no_change_and_leads_to_its_runs_and_records(api, shop, visit):
    learn(api, shop.url)
    watch(api, every="1d")

    def ran(hours_ago, outcome):
        add_run(api.server.store, "goods", outcome, at=time.time() - hours_ago * 3600)

    def goods(**prices):
        usual = {f"Cleat {n}": n + 0.5 for n in range(30)} | {"Oar": 61.5, "Rope": 19.5, "=Bell": 7.5}
        data = [
            {"id": 2**60 + n, "name": name, "price": price}
            for n, (name, price) in enumerate((usual | prices).items())
        ]
        nulls = [NullValue("price", "Sold out", shop.url, row) for row in data if row["price"] is None]
        return Outcome(data=[row for row in data if row["price"] != "gone"], nulls=nulls)

    ran(26, goods())
    ran(12, goods(Oar=40.5))
    ran(9, DOWN)
    ran(6, goods(Oar=40.5, Rope=None, **{"=Bell": "gone"}))
    ran(3, Outcome("usage", "usage", problems=["There is no skill."]))
    page = visit(api.server.link, "monitors/goods")
    trends = part(page, "Over time")
    expect(column(part(page, "Runs"), 3)).to_have_text(["Cannot run", "Ok", "Site down", "Ok", "Ok"])
    with page.expect_response(lambda response: "days=1" in response.url):
        press(trends, "Day")
    expect(trends).to_contain_text("Of 33 records, price changed in 3, all shown.")
    expect(trends.locator(".chip")).to_have_text(["Oar40.5", "Rope—", "=Bell—"])
    trends.get_by_label("Plot other records").fill("oar")
    expect(trends.locator(".chip")).to_have_count(1)
    plot = page.get_by_role("group", name="Plot of price")
    plot.press("Home")
    expect(page.locator(".readout")).to_contain_text("Run 1 ›Oar61.5")  # It was carried into the day.
    gap = plot.locator(".gap").first.bounding_box()
    drawn = """(trace, x) => [...Array(400).keys()].some(
      (y) => trace.isPointInStroke({ x: x - trace.ownerSVGElement.getBoundingClientRect().x, y }))"""
    assert [plot.locator(".trace").evaluate(drawn, gap["x"] + by) for by in (-9, 9)] == [True, False]

    page.mouse.click(gap["x"] - gap["width"], gap["y"] + gap["height"] - 20)
    expect(page.get_by_role("heading", level=1)).to_have_text("Run 2")
    data = part(page, "Data")
    data.get_by_label("Search records").fill("l")
    expect(column(data, 2)).to_have_count(31)
    press(data, "price")
    press(data, "price")
    lines = saved(page, data, "CSV").splitlines()
    assert (lines[:2], len(lines)) == (["id,name,price", f"{2**60 + 29},Cleat 29,29.5"], 32)
    assert f"{2**60 + 32},'=Bell,7.5" in lines
    assert json.loads(saved(page, data, "JSON"))[0] == {"id": 2**60 + 29, "name": "Cleat 29", "price": 29.5}
    page.get_by_role("link", name="Later").click()
    expect(health(page)).to_have_text("Site down")
    expect(data).to_contain_text("This run gave no data.")
    page.get_by_role("link", name="Later").click()
    part(page, "Changes").get_by_role("link", name="Rope").click()
    expect(part(page, "History").get_by_role("listitem")).to_contain_text(
        ["19.5 → — “Sold out”", "First seen"]
    )
    expect(trends.locator(".ending")).to_have_count(1)

    # Many greater changes crowd out neither the latest nor, on the next page, the least.
    halved = {f"Cleat {n}": (n + 0.5) / 2 for n in range(20)} | {"Cleat 29": 29.25}
    ran(2, goods(**halved))
    ran(1, renamed := goods(**halved | {"Cleat 28": None}))
    renamed.data[0]["name"] = "Horn cleat"
    ran(0.5, renamed)
    page.get_by_role("link", name="goods").click()
    expect(trends.locator(".chip")).to_contain_text(["Cleat 28—"])
    press(trends, "Next")
    expect(trends).to_contain_text("13–24 of 25")
    press(trends, "Next")
    expect(trends.locator(".chip")).to_have_count(1)
    page.goto(f"{api.origin}/#/monitors/goods/runs/6")
    part(page, "Changes").get_by_role("link", name="Cleat 0", exact=True).click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Horn cleat")
    expect(part(page, "History").get_by_role("listitem")).to_have_count(3)

    with api.server.store.writing() as db:  # A long history opens on its last month.
        db.execute(tables.monitors.update().values(runs=5_000))
    with page.expect_response(lambda response: "plot?days=30" in response.url):
        page.get_by_role("link", name="goods").click()
    expect(trends).to_contain_text("1–12 of 25")


def test_lists_are_tagged_filtered_and_acted_on_at_once(api, shop, visit):
    learn(api, shop.url)
    for name in ("north", "south", "west"):
        watch(api, name)
    for price in (5, 6):
        add_run(api.server.store, "west", Outcome(data=[{"name": "Oar", "price": price}]))
    page = visit(api.server.link, "monitors")
    names, picked, form = (
        page.locator("tbody th a"),
        page.get_by_role("group", name="Selected"),
        page.get_by_role("dialog"),
    )
    expect(page.locator(".figures > div").first).to_contain_text("Changed, 24 hours1 of 3")
    expect(page.get_by_role("row", name="west")).to_contain_text("1 changed")
    for name in ("north", "south"):
        page.get_by_label(f"Select {name}").check()
    press(picked, "Tag")
    form.get_by_label("Add tags").fill("Coast, weekly")
    press(form, "Save")
    expect(page.get_by_role("row", name="north").locator(".tag")).to_have_text(["coast", "weekly"])
    press(picked, "Pause")
    expect(page.locator("tbody .pill")).to_have_text(["Healthy", "Paused", "Paused"])
    page.get_by_label("Select all").check()
    page.get_by_role("button", name="#coast").click()
    expect(names).to_have_text(["north", "south"])
    expect(picked).to_contain_text("2 selected")  # The one that is out of sight is let go.
    page.get_by_label("Select south").uncheck()
    press(picked, "Remove")
    press(form, "Remove")
    expect(names).to_have_text(["south"])
    assert [(each.name, each.tags) for each in statuses(api.server.store)] == [
        ("south", ["coast", "weekly"]),
        ("west", []),
    ]

    learn(api, shop.url)
    page.get_by_role("link", name="Skills").click()
    expect(names).to_have_text(["goods", "goods-2"])
    page.get_by_label("Select all").check()
    press(picked, "Tag")
    form.get_by_label("Add tags").fill("old")
    press(form, "Save")
    expect(page.locator("tbody .tag")).to_have_count(2)
    press(picked, "Remove")
    press(form, "Remove")
    expect(names).to_have_text(["goods"])
    learn(api, shop.url)
    assert [each["name"] for each in api.get("/v1/workflows?tag=old").json()["skills"]] == ["goods"]
