import re

from chandler import GOODS, learn, run, watch
from screen import column, expect, health, part, press, teach

from wellworn.runtime import Outcome
from wellworn.runtime.outcome import NullValue, WithheldRecord
from wellworn.scheduler import Monitor, add_run
from wellworn.scheduler import watch as watch_here

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True}


def test_watch_change_stale_approve_and_roll_back(serve, shop, visit):
    api = serve(daemon=True)
    page = visit(api.server.link)
    teach(page, shop.url)
    press(page, "Save")
    press(page, "Watch this")
    page.get_by_role("dialog").get_by_label("Name").fill("goods")
    page.get_by_label("Ask me before a repair is used").check()
    press(page, "Start watching")
    expect(health(page)).to_have_text("Healthy")

    shop.prices |= {"Oak oar": 54.9, "Tin whistle": 4.5}
    press(page, "Run now")
    changes = part(page, "Changes").get_by_role("listitem")
    expect(changes).to_have_text(["ChangedOak oarprice61.0 → 54.9 −10%", "AddedTin whistleprice4.5"])
    expect(page.locator(".plot .trace")).to_have_count(5)
    page.get_by_role("group", name="Plot of price").press("Home")
    expect(page.locator(".readout")).to_contain_text("Oak oar61.00")
    page.keyboard.press("End")
    expect(page.locator(".readout")).to_contain_text("Oak oar54.90")

    shop.design = "table"
    press(page, "Run now")
    expect(health(page)).to_have_text("Awaits approval")
    expect(column(part(page, "Runs"), 3).first).to_have_text("Stale")
    page.get_by_role("link", name="Review the repair").click()
    script, repair = part(page, "workflow.py"), part(page, "A repair awaits your approval")
    press(repair, "Script")
    expect(repair.locator(".line.good", has_text='column("Price")')).to_be_visible()
    expect(script).to_contain_text('css(".price")')
    press(repair, "Approve")
    expect(script).to_contain_text('column("Price")')
    expect(part(page, "Where each field was found")).to_contain_text("<td>$84.50</td>")
    expect(part(page, "Monitors")).to_contain_text("Healthy")

    shop.design = "cards"
    press(page, "Roll back")
    press(page.get_by_role("dialog"), "Roll back")
    expect(script).to_contain_text('css(".price")')
    expect(part(page, "Heals")).to_contain_text("Rolled back")
    press(page, "Run")
    expect(column(part(page, "This run"), 1)).to_have_text([*GOODS, "Tin whistle"])


def test_withheld_records_nulls_the_key_and_noise_are_shown(api, shop, visit):
    learn(api, shop.url)
    watch(api)
    oar, rope, bell = ({"name": name, "price": 9, "added": "2 days ago"} for name in ("Oar", "Rope", "Bell"))
    add_run(api.server.store, "goods", Outcome(data=[oar, rope, bell]))
    data = [oar | {"added": "3 days ago"}, rope | {"price": None}]
    nulls = [NullValue("price", "<b>Ask us</b>", shop.url, data[1])]
    withheld = [WithheldRecord("price", "It has two figures.", "Bell $5 $7", shop.url, {"name": "Bell"})]
    outcome = Outcome("partial", "odd-records", data, ["Bell is odd."], nulls=nulls, withheld=withheld)
    add_run(api.server.store, "goods", outcome)
    page = visit(api.server.link, "monitors/goods")
    expect(part(page, "Changes").get_by_role("listitem")).to_have_text(
        ["ChangedRopeprice9 → — “<b>Ask us</b>”"]
    )
    expect(part(page, "Not in the data").get_by_role("listitem")).to_have_text(
        ["WithheldBellIt has two figures.It shows “Bell $5 $7”", "No valueRopeprice — “<b>Ask us</b>”"]
    )
    expect(part(page, "Settings")).to_contain_text("Records matched bynameIgnoredGrowing ages in added")
    expect(column(part(page, "Last good data"), 1)).to_have_text(["Oar", "Rope"])
    expect(part(page, "Runs")).to_contain_text("1 changedBell is odd.")
    page.get_by_role("link", name="Repair it").click()
    expect(page.get_by_text("The monitor goods withholds records.")).to_be_visible()


def test_the_list_is_paged_filtered_and_walked_by_keys(api, shop, visit):
    learn(api, shop.url)
    watch_here(
        api.server.store, *(Monitor(api.workflows / "goods", f"shop-{n:02}", every="1h") for n in range(30))
    )
    page = visit(api.server.link)
    names = page.locator("tbody th a")
    expect(names).to_have_count(25)
    press(page, "Next")
    expect(names).to_have_text([f"shop-{n}" for n in range(25, 30)])
    page.keyboard.press("/")
    page.keyboard.type("p-1")
    expect(names).to_have_count(10)
    page.get_by_role("searchbox").blur()
    for key in ("j", "j", "j", "k", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_role("heading", level=1)).to_have_text("shop-11")
    receivers = part(
        page, "Alerts go to"
    )  # It was made on the server, so these could not be saved from here.
    expect(receivers).to_contain_text("Change these with wellworn watch")
    expect(receivers.get_by_role("button")).to_have_count(0)

    page.get_by_role("button", name="Pause").press("Enter")
    expect(page.get_by_role("button", name="Resume")).to_be_focused()
    press(page, "Edit")
    page.get_by_label("How often").select_option(label="Another schedule…")
    page.get_by_label("Interval or cron").fill("0 9 * * mon")
    press(page, "Save")
    expect(part(page, "Settings")).to_contain_text("At 0 9 * * mon")
    page.go_back()
    expect(names).to_have_count(10)
    page.get_by_role("button", name="Paused").click()
    names.get_by_text("shop-11").click()
    press(page, "Remove")
    press(page.get_by_role("dialog"), "Remove")
    expect(page.get_by_text("1–25 of 29")).to_be_visible()
    page.keyboard.type("gs")
    expect(page.get_by_role("row", name="goods")).to_contain_text("29 monitors")


def test_scraped_text_stays_text_and_fits_a_phone(api, site, visit):
    words = [
        '<img src="/x" onerror="alert(1)">', "</td><script>alert(2)</script>", "javascript:alert(3)", "W" * 400,
        "data:text/html,<b>4</b>", "\u202egnp.exe", "https://shop.example/fine",
    ]  # fmt: skip
    field = "<b onclick=alert(5)>"

    def stock(price):
        site["/"] = [{"name": word, field: price + n, "id": 2**60 + n} for n, word in enumerate(words)]
        return site.routes["/"]

    learn(api, site.url(), stock(10.5)[:2])
    watch(api, key=["name"])
    run(api)
    stock(20.5)
    run(api)
    page = visit(api.server.link, "monitors/goods", **PHONE)
    data = part(page, "Last good data")
    expect(column(data, 1)).to_have_text(words)
    expect(column(data, 3).nth(1)).to_have_text(str(2**60 + 1))
    expect(part(page, "Changes").locator("li b")).to_have_text(words)
    expect(part(page, "Over time").locator(".chip bdi")).to_have_text(words)
    outward = page.locator("main a:not([href^='#/'])").evaluate_all(
        "links => links.map(a => a.href + ' ' + a.rel)"
    )
    assert set(outward) == {"https://shop.example/fine noopener noreferrer"}

    for place, shown in (("monitors/goods", field), ("skills/goods", words[0]), ("monitors", "7 records"), ("skills", "1 monitor"), ("explore", "Open the page")):  # fmt: skip
        page.goto(f"{api.origin}/#/{place}")
        expect(page.locator("main")).to_contain_text(shown)
        expect(page.locator("main :is(img, script, [onclick])")).to_have_count(0)
        assert page.evaluate("() => document.documentElement.scrollWidth") <= PHONE["viewport"]["width"], (
            place
        )


def test_signing_in_and_the_states_with_nothing_to_show(api, shop, visit):
    page = visit(f"{api.origin}/#token=of-an-earlier-start")
    expect(page.get_by_text("The last token no longer works")).to_be_visible()
    for token, then in (
        ("wrong", "That is not this server's token"),
        (api.server.link, "What do you want to collect?"),
    ):
        page.get_by_label("Token").fill(token)
        press(page, "Sign in")
        expect(page.get_by_text(then)).to_be_visible()
    assert "token" not in page.url
    for place, words in (
        ("monitors", "Nothing is being watched yet"), ("monitors/none", "There is no such monitor"),
        ("skills/none", "There is no such skill"), ("constructor", "There is no such page"), ("skills/%E0", "There is no such page"),
    ):  # fmt: skip
        page.goto(f"{api.origin}/#/{place}")
        expect(page.get_by_role("heading", name=words)).to_be_visible()

    learn(api, shop.url)
    page.route(calls := re.compile("/v1/"), lambda route: route.abort())
    page.get_by_role("link", name="Skills").click()
    expect(page.get_by_role("alert")).to_contain_text("The server does not answer")
    page.unroute(calls)
    press(page, "Try again")
    expect(page.get_by_role("link", name="goods")).to_be_visible()
    press(page, "Sign out")
    expect(page.get_by_label("Token")).to_be_visible()
    assert page.evaluate("() => localStorage.length") == 0


def test_the_theme_follows_the_system_until_it_is_chosen(api, visit):
    page = visit(api.server.link, color_scheme="dark")
    expect(page.locator("html")).to_have_css("background-color", "rgb(21, 20, 18)")
    press(page, "Switch between light and dark")
    page.reload()
    expect(page.locator("html")).to_have_css("background-color", "rgb(248, 246, 242)")


def test_any_record_of_a_long_list_is_found_plotted_and_opened(api, shop, visit):
    learn(api, shop.url)
    watch(api)
    for more in (0, 1):
        goods = [
            {"name": f"Cleat {n}", "holes": 2, "price": n + more + 0.5, "sizes": [{"size": "small"}]}
            for n in range(300)
        ]
        add_run(api.server.store, "goods", Outcome(data=goods))
    page = visit(api.server.link, "monitors/goods")
    trends, data = part(page, "Over time"), part(page, "Last good data")
    expect(trends.locator(".chip")).to_have_count(12)
    trends.get_by_label("Plot other records").fill("cleat 271")
    expect(trends.locator(".chip")).to_have_text(["Cleat 271272.5"])
    trends.get_by_label("Plot other records").fill("anchor")
    expect(trends).to_contain_text("No record with a number matches")
    data.get_by_label("Search records").fill("cleat 271")
    expect(column(data, 1)).to_have_text(["Cleat 271"])
    data.get_by_text("1 record").press("Enter")
    expect(data.locator("details td")).to_have_text(["small"])
