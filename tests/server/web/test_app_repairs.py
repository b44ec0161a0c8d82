from chandler import EXAMPLE, GOODS, learn, ok, run, two_prices, watch
from loopback import Reply
from screen import click_on, column, expect, health, part, press

from wellworn.compiler.trace import Condition, Steps
from wellworn.explorer import Given
from wellworn.explorer import learn as learn_here
from wellworn.scheduler import Monitor, heal_now
from wellworn.scheduler import watch as watch_here

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True}
WAITING = "A repair awaits your approval"


def heals(page):
    return part(page, "Heals").locator(".pill")


def confirm(page, verb):
    press(page, verb)
    press(page.get_by_role("dialog"), verb)


def give_address(page, url):
    page.get_by_label("New address").fill(url.removeprefix("http://"))
    press(part(page, "Where is the page now?"), "Try this")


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
    expect(question.get_by_label("name", exact=True)).to_be_hidden()
    press(question, "Yes, 55.5")
    expect(repair.get_by_role("listitem")).to_contain_text(["61.0 → 55.5"])

    press(repair, "Correct a value")
    form = part(page, "Give the values")
    form.get_by_label("price", exact=True).fill("7")
    press(form, "Try this")
    expect(form).to_contain_text("price=7 is not on")
    press(form, "Click the values")
    form.get_by_label("Field to click").select_option("price")
    click_on(page, "Oak oar", tap=True)
    expect(page.get_by_text("'Oak oar' is none")).to_be_visible()
    click_on(page, "$58.25", tap=True)
    expect(form.get_by_label("price", exact=True)).to_have_value("58.25")
    assert page.evaluate("() => document.documentElement.scrollWidth") <= PHONE["viewport"]["width"]
    press(form, "Done")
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
    press(page, "Give the new address")
    give_address(page, site.url("/nwe/oar"))
    expect(page.get_by_role("alert")).to_contain_text("/nwe/oar answered HTTP 404")
    give_address(page, site.url("/new/oar"))
    press(repair, "Approve")
    expect(part(page, "What a run does")).to_contain_text("/new/oar")
    assert run(api)["changed"] == 1
    [prices] = ok(api.get("/v1/monitors/goods/series"))
    assert {61.0, 58.25, 50.25} <= {point[1] for point in prices["points"]}


def test_a_monitors_own_page_moves_unless_the_server_made_it(api, site, visit):
    site["/oar"], site["/spare"] = oar(), oar('<p class="price">$40.00</p>')
    learn(api, site.url("/oar"), {"name": "Oak oar", "price": 61.0})
    page = visit(api.server.link, "skills/goods")
    press(page, "Watch this")
    page.get_by_role("dialog").get_by_text("Parameters").click()
    page.get_by_label("url", exact=True).fill(site.url("/spare").removeprefix("http://"))
    press(page, "Start watching")
    expect(health(page)).to_have_text("New")
    run(api)
    site["/spare"], site["/sale"] = Reply(status=404), oar('<p class="price">$35.00</p>')
    run(api)
    page.go_back()
    press(page, "Heal")
    give_address(page, site.url("/sale"))
    expect(part(page, "Monitors")).to_contain_text("Healthy")
    expect(part(page, "Where is the page now?")).to_have_count(0)
    assert ok(api.get("/v1/monitors/goods/diff"))["changes"][0]["fields"] == {"price": [40.0, 35.0]}

    own = Monitor(api.workflows / "goods", name="own", every="1h", params={"url": site.url("/spare")})
    watch_here(api.server.store, own)
    run(api, "own")
    page.reload()
    press(page, "Heal")
    expect(part(page, "Where is the page now?")).to_contain_text("is changed where the monitor was made")
    expect(page.get_by_label("New address")).to_have_count(0)
    site["/spare"] = oar()
    run(api, "own")
    expect(part(page, "Where is the page now?")).to_have_count(0)


def test_two_questions_are_both_answered_before_the_heal_goes_on(api, site, visit):
    def news(each, *rows):
        return f"<title>News</title><main><h1>News</h1>{''.join(each.format(*row.split('|')) for row in rows)}</main>"

    site["/"] = news(
        '<article><h2>{}</h2><time>March {}, 2026</time><span class="by">{}</span></article>',
        "Harbour opens again|3|Ann Lee", "Storm due on Friday|4|Bo Park", "Ferry fares rise|5|Cy Ward",
    )  # fmt: skip
    learn(api, site.url(), [{"title": "Harbour opens again", "date": "2026-03-03", "author": "Ann Lee"}])
    site["/"] = news(
        "<div class=t><p class=a>{}</p><p class=b>{}</p><p class=c>{} April 2026</p><p class=d>{}</p><p class=e>{}</p></div>",
        "Boats and the sea|Lighthouse is painted|13|Di Moss|Al Finn", "Food and drink news|Fish market moves|14|Ed Nash|Bea Cole",
        "Sport in the town|Regatta is put off|15|Flo Orr|Cal Dunn",
    )  # fmt: skip
    page = visit(api.server.link, "skills/goods")
    for words in ("Run", "Heal", "Yes, Lighthouse is painted", "Yes, Al Finn", "3 records"):
        press(page, words)
    expect(column(part(page, WAITING), 3)).to_have_text(["Al Finn", "Bea Cole", "Cal Dunn"])
    expect(heals(page)).to_have_text(["Awaits approval", "No repair found"])


def test_a_skill_that_works_is_corrected_from_its_runs_records(api, site, visit):
    learn(api, two_prices(site), [{"name": "Clay vase", "price": 25.5}])
    page = visit(api.server.link, "skills/goods")
    for words in ("Run", "Correct a value", "Click the values"):
        press(page, words)
    click_on(page, "Clay vase")
    expect(page.get_by_label("Field to click")).to_have_value("price")
    click_on(page, "19.5")
    expect(page.get_by_label("price", exact=True)).to_have_value("19.5")
    press(page, "Done")
    expect(part(page, WAITING).get_by_role("listitem")).to_contain_text(["25.5 → 19.5"])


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
    (api.workflows / "goods" / "workflow.py").write_text("import nothing_here")
    press(page, "Try again")
    expect(page.get_by_role("alert")).to_contain_text("No module named 'nothing_here'")
    confirm(page, "Remove")
    expect(page.get_by_text("There are no skills yet")).to_be_visible()
    page.route("**/static/skills.js", lambda route: route.abort())
    page.reload()
    expect(page.get_by_role("alert")).to_contain_text("The app could not be loaded")
