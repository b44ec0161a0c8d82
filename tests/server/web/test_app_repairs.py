from chandler import EXAMPLE, GOODS, learn, ok, run, watch
from loopback import Reply
from screen import click_on, column, expect, part, press

from wellworn.compiler.trace import Condition, Steps
from wellworn.explorer import Given
from wellworn.explorer import learn as learn_here
from wellworn.scheduler import heal_now

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True}
WAITING = "A repair awaits your approval"


def heals(page):
    return part(page, "Heals").locator(".pill")


def confirm(page, verb):
    press(page, verb)
    press(page.get_by_role("dialog"), verb)


def script_of(api):
    return (api.workflows / "goods" / "workflow.py").read_text()


def test_only_what_was_shown_is_used_and_a_no_holds(api, shop, visit):
    learned = learn(api, shop.url)["script"]
    watch(api, approve=True)
    shop.prices["Oak oar"] = 55.0
    run(api)
    shop.design, shop.prices = "table", {"Anchor": 120.0, **shop.prices}
    run(api)
    heal_now(api.server.store, "goods")
    page = visit(api.server.link, "skills")
    expect(page.get_by_role("row", name="goods")).to_contain_text("Awaits approval")
    page.get_by_role("link", name="goods").click()
    repair = part(page, WAITING)
    expect(repair.get_by_role("listitem")).to_have_text(["AddedAnchorprice120"])

    shop.site["/"] = lambda request: shop.page(request).replace("Price", "Now").replace("Article", "Item")
    press(repair, "Approve")
    expect(page.get_by_text("The repair no longer fits the site")).to_be_visible()
    assert script_of(api) == learned

    press(page, "Heal")
    press(repair, "5 records")
    expect(column(repair, 1)).to_have_text(["Anchor", *GOODS])
    expect(part(page, "Monitors")).to_contain_text("Awaits approval")
    confirm(page, "Reject")
    ok(api.patch("/v1/monitors/goods", json={"approve": False}))
    press(page, "Heal")
    question = part(page, "The heal needs your help")
    expect(question).to_contain_text("The only repair found is the one that was rejected.")
    expect(heals(page)).to_have_text(["No repair found", "Rejected", "Lapsed"])

    question.get_by_label("price", exact=True).fill("120")
    press(question, "Try this")
    press(repair, "Approve")
    expect(part(page, "workflow.py")).to_contain_text('column("Now")')
    assert run(api)["added"] == 1


def oar(prices='<p class="price">$61.00</p>'):
    return f"<!doctype html><title>Chandler</title><main><h1>Oak oar</h1>{prices}</main>"


def test_a_declined_heal_and_a_moved_page_lead_on_and_the_history_stays(api, site, visit):
    site["/oar"] = oar()
    learn(api, site.url("/oar"), {"name": "Oak oar", "price": 61.0})
    watch(api)
    run(api)
    site["/oar"] = oar(prices='<p class="q">$55.50</p><p class="z">$58.25</p>')
    run(api)
    heal_now(api.server.store, "goods")
    page = visit(api.server.link, "skills/goods", **PHONE)
    repair, question = part(page, WAITING), part(page, "The heal needs your help")
    expect(question).to_contain_text("Is one of these the price?")
    press(question, "Yes, 55.5")
    expect(repair.get_by_role("listitem")).to_contain_text(["61.0 → 55.5"])

    press(repair, "Correct a value")
    form = part(page, "Give the values")
    form.get_by_label("price", exact=True).fill("7")
    press(form, "Try this")
    expect(form).to_contain_text("price=7 is not on")
    press(form, "Click the values")
    click_on(page, "Oak oar", tap=True)
    expect(page.get_by_text("'Oak oar' is none")).to_be_visible()
    click_on(page, "$58.25", tap=True)
    expect(form.get_by_label("price", exact=True)).to_have_value("58.25")
    assert page.evaluate("() => document.documentElement.scrollWidth") <= PHONE["viewport"]["width"]
    press(form, "Try this")
    expect(repair.get_by_role("listitem")).to_contain_text(["61.00 → 58.25"])
    press(repair, "Approve")
    expect(heals(page).first).to_have_text("Used")
    expect(page.get_by_role("alert")).to_have_count(0)
    assert run(api)["changed"] == 1

    site.routes = {
        "/oar": Reply(status=404),
        "/new/oar": oar(prices='<p class="q">$55.50</p><p class="z">$50.25</p>'),
    }
    run(api)
    press(page, "Heal")
    moved = part(page, "Where is the page now?")
    moved.get_by_label("New address").fill(site.url("/new/oar"))
    press(moved, "Try this")
    press(repair, "Approve")
    expect(part(page, "About")).to_contain_text("/new/oar")
    assert run(api)["changed"] == 1
    [prices] = ok(api.get("/v1/monitors/goods/series"))
    assert {61.0, 58.25, 50.25} <= {point[1] for point in prices["points"]}


def test_heal_mends_the_run_that_was_stale_a_rollback_holds_and_a_new_skill_starts_afresh(
    api, shop, site, visit
):
    site["/kinds/rope"] = lambda request: shop.page(request).replace("Brass lantern", "Hemp rope")
    site["/kinds/lights"] = shop.page
    learn_here([Given(site.url("/kinds/lights"), EXAMPLE)], params={"kind": "lights"}).write(
        api.workflows / "goods"
    )
    shop.design = "table"
    page = visit(api.server.link, "skills/goods")
    press(page, "Run")
    page.get_by_role("dialog").get_by_label("kind").fill("rope")
    press(page.get_by_role("dialog"), "Run")
    expect(page.get_by_role("alert")).to_contain_text("A run with kind=rope found")
    press(page, "Heal")
    expect(column(part(page, "Healed by relearning, with no model"), 1).first).to_have_text("Hemp rope")
    expect(part(page, "Versions")).to_contain_text("Version 2")
    assert ok(api.get("/v1/workflows/goods"))["parameters"]["kind"] == "lights"

    confirm(page, "Roll back")
    expect(heals(page)).to_have_text(["Rolled back"])
    watch(api)
    run(api)
    heal_now(api.server.store, "goods")
    expect(part(page, WAITING)).to_contain_text("This repair was undone or rejected before.")
    press(page, "Approve")
    expect(heals(page)).to_have_text(["Used", "Rolled back"])

    ok(api.delete("/v1/monitors/goods"))
    confirm(page, "Remove")
    expect(page.get_by_text("There are no skills yet")).to_be_visible()
    learn(api, shop.url)
    page.goto(f"{api.origin}/#/skills/goods")
    expect(part(page, "Versions").get_by_role("listitem")).to_have_text(["Version 1In use"])
    expect(part(page, "Heals")).to_have_count(0)


def test_a_skill_says_its_filter_that_it_is_stale_and_why_it_does_not_load(api, shop, visit):
    given = Given(shop.url, [{"name": "Manila rope", "price": 19.25}])
    steps = Steps(where=[Condition(field="price", operator="<", value=70)], sort="price")
    learn_here([given], steps=steps).write(api.workflows / "goods")
    page = visit(api.server.link, "skills/goods")
    expect(part(page, "What a run does")).to_contain_text("Keep the records where price is below 70")
    shop.prices["Oak oar"] = 55.0
    press(page, "Run")
    expect(part(page, "This run")).to_be_visible()
    shop.design = "table"
    press(page, "Run")
    expect(page.get_by_role("alert")).to_contain_text("no longer fits the site")
    page.get_by_role("link", name="Skills").first.click()
    expect(page.get_by_role("row", name="goods")).to_contain_text("sort by price, lowest first.Stale")
    page.get_by_role("link", name="goods").click()
    press(page, "Heal")
    press(page, "0 changes")
    expect(page.get_by_text("The data is the same as the last good data.")).to_be_visible()

    (api.workflows / "goods" / "workflow.py").write_text("def (")
    expect(page.get_by_role("alert")).to_contain_text("goods/workflow.py does not load")
    confirm(page, "Remove")
    expect(page.get_by_text("There are no skills yet")).to_be_visible()
