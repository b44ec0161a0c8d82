import threading
from base64 import b64decode

from chandler import GOODS, ok, two_prices
from loopback import Reply
from screen import cells, click_on, column, expect, health, part, press, snapshot, teach, verified

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
PICTURE = b64decode("R0lGODlhAgABAIAAAAAAAP///yH5BAEAAAAALAAAAAACAAEAAAICBAoAOw==")
LAMPS = [
    ("Arc lamp", 84.5, "Ash Works"), ("Bell lamp", 19.25, "Birch Works"), ("Cone lamp", 61.0, "Cedar Works"),
    ("Dome lamp", 12.75, "Deal Works"), ("Egg lamp", 33.5, "Elm Works"), ("Fan lamp", 47.0, "Fir Works"),
]  # fmt: skip


def lamp_shop(site, elsewhere):
    """Two pages of cards under stretched links. On the second, one price stands elsewhere and one note is no note."""

    def card(number, name, price):
        amount = f'<span class="price">${price:.2f}</span>'
        if name == "Egg lamp":
            amount = f'<span class="price">$5.00</span> <b class="full">${price:.2f}</b>'
        note = (
            '<i class="note ad">Sponsored</i>'
            if name == "Fan lamp"
            else f'<i class="note">Shade {name[0]}x</i>'
        )
        return f"""<li class="card"><img src="/p.gif"><h2><a href="/lamp/{number}">{name}</a></h2>{amount}{note}
            <button disabled>Ships in {number + 2} days</button></li>"""

    for page in (1, 2):
        cards = "".join(card(n, *LAMPS[n][:2]) for n in range(3 * page - 3, 3 * page))
        site[
            f"/lamps?page={page}"
        ] = f"""<!doctype html><title>Lamps</title><link rel="stylesheet" href="/a.css">
            <link rel="stylesheet" href="{elsewhere.url("/b.css")}"><script src="/run.js"></script>
            <meta http-equiv="refresh" content="600;url=/away"><body class="shop" onload="fetch('/ran')">
            <script>document.title = "ran"</script><main><h1>Lamps</h1><ul>{cards}</ul>
            {'<a rel="next" href="/lamps?page=2">Next</a>' if page == 1 else ""}</main>
            <form><input type="hidden" name="csrf" value="unseen-token"></form><iframe src="/framed"></iframe>
            <img src="{elsewhere.url("/q.gif")}" srcset="/large.gif 2x"><div class="veil">We use cookies</div>"""
    for number, (name, _, maker) in enumerate(LAMPS):
        site[f"/lamp/{number}"] = f"""<!doctype html><title>{name}</title><main><h1>{name}</h1>
            <dl><dt>Maker</dt><dd>{maker}</dd><dt>Watts</dt><dd>{number + 2}</dd></dl></main>"""
    css = {"Content-Type": "text/css"}
    site["/a.css"] = Reply(
        "@import 'cards.css'; .shop h1 { color: rgb(1, 2, 3); background: url(p.gif) }", headers=css
    )
    site["/cards.css"] = Reply(
        """.card { position: relative; height: 220px } .card a::after { content: ""; position: absolute; inset: 0 }
        .note { pointer-events: none } .veil { position: fixed; inset: 0; background: grey }""", headers=css,
    )  # fmt: skip
    site["/p.gif"] = Reply(PICTURE, headers={"Content-Type": "image/gif"})
    return site.url("/lamps?page=1")


def type_field(page, name, value):
    press(page, "Type a field")
    page.get_by_role("dialog").get_by_label("Name").fill(name)
    page.get_by_label("One of its values").fill(value)
    press(page, "Add")


def test_a_list_with_details_is_taught_corrected_and_saved_once(api, site, make_site, visit):
    url = lamp_shop(site, elsewhere := make_site())
    page, frames = visit(api.server.link), []
    page.on("response", lambda answer: "/snapshots/" in answer.url and frames.append(answer))
    teach(page, url.removeprefix("http://"))
    expect(cells(page, "title")).to_have_text(["Arc lamp", "Bell lamp", "Cone lamp"])

    shown = snapshot(page)
    expect(shown.get_by_text("$19.25")).to_have_css("outline-style", "solid")
    expect(shown.locator("h1")).to_have_css("color", "rgb(1, 2, 3)")
    assert shown.locator("img").evaluate_all("all => all.map(each => each.naturalWidth)") == [2, 2, 2, 0]
    expect(shown.locator("script, iframe, [onload], [type=hidden]")).to_have_count(0)
    assert "unseen-token" not in frames[0].text()
    assert api.stranger.get(frames[0].url).status_code == 404
    assert (elsewhere.requests, {"/run.js", "/ran", "/framed", "/large.gif"} & set(site.visited)) == (
        [],
        set(),
    )

    click_on(page, "Ships in 3 days")
    expect(part(page, "Table").locator("th.changed")).to_have_count(1)
    press(page, "Undo")
    expect(part(page, "Table")).not_to_contain_text("Ships in")

    verified(page, "6 records on 2 pages")
    press(page, "Next page")
    cells(page, "price").nth(1).click()
    expect(page.get_by_role("form", name="Correct a cell")).to_contain_text("the right price of Egg lamp")
    click_on(page, "$33.50")
    expect(cells(page, "price")).to_have_text(["12.75", "33.50", "47.00"])
    cells(page, "note").nth(2).click()
    press(page, "None")
    expect(cells(page, "note")).to_have_text(["Shade Dx", "Shade Ex", "none"])

    press(page, "Add details")
    click_on(page, "Fir Works")
    expect(cells(page, "maker")).to_have_text(["Deal Works", "Elm Works", "Fir Works"])
    page.reload()
    click_on(page, "7")  # By chance, the list says "Ships in 7 days".
    expect(cells(page, "watts")).to_have_text(["5", "6", "7"])
    page.get_by_label("Skill's name").fill("lamps")
    press(page, "Save")
    expect(column(part(page, "Result"), 1)).to_have_count(6)
    tried = ok(api.post("/v1/conditions", json={"skill": "lamps", "when": ["price > 0"]}))
    assert (tried["is_of_a_run"], tried["conditions"][0]["holds"]) == (True, 6)

    press(page, "Go on teaching")
    page.get_by_title("Rename title").click()
    page.keyboard.insert_text("name")
    page.keyboard.press("Enter")
    press(page, "Remove url")
    expect(page.get_by_title("Rename url")).to_have_count(0)
    press(page, "Save")
    expect(part(page, "Result").locator("th").first).to_have_text("name")
    assert [skill["name"] for skill in ok(api.get("/v1/workflows"))["skills"]] == ["lamps"]
    site["/lamp/0"] = site.routes["/lamp/0"].replace("<dd>2", "<dd>9")
    replayed = ok(api.post("/v1/workflows/lamps/replay"))
    assert replayed["status"] == "ok"
    assert [(row["name"], row["price"], row["maker"]) for row in replayed["data"]] == LAMPS
    assert [row["watts"] for row in replayed["data"]] == [9, 3, 4, 5, 6, 7]
    assert [row["note"] for row in replayed["data"]][-2:] == ["Shade Ex", None]


def test_by_the_keyboard_alone_from_an_address_to_a_monitor(api, site, visit):
    def reach(control):
        control.wait_for()
        for _ in range(60):
            if control.evaluate("control => control === document.activeElement"):
                return page.keyboard.press("Enter")
            page.keyboard.press("Tab")
        raise AssertionError(f"The keyboard does not reach {control}.")

    def enter(*texts):
        for text in texts[:-1]:
            page.keyboard.insert_text(text)
            page.keyboard.press("Tab")
        page.keyboard.insert_text(texts[-1]) if texts[-1] else page.keyboard.press("Delete")
        page.keyboard.press("Enter")

    items = (
        f'<li><h2>{name}</h2><p class="by">{maker}</p><p>${price}</p></li>'
        for name, price, maker in LAMPS[:4]
    )
    site["/"] = f"<title>All</title><main><h1>Lamps</h1><ul>{''.join(items)}</ul></main>"
    page = visit(api.server.link)
    page.keyboard.press("/")
    enter(site.url())
    page.get_by_label("Collect").select_option(label="A list: I click its values")
    expect(page.get_by_text("There is nothing to save yet")).to_be_visible()
    expect(page.get_by_role("button", name="Save")).to_be_disabled()
    reach(page.get_by_role("button", name="Type a field"))
    enter("name", "Brass lamp")
    expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text("is not on this page")
    page.get_by_label("One of its values").select_text()
    enter("Bell lamp")
    expect(cells(page, "name")).to_have_count(4)
    reach(page.get_by_role("button", name="Type a field"))
    enter("maker", "Ash Works")
    reach(cells(page, "maker").nth(2).get_by_role("button"))
    expect(page.get_by_label("Value of maker")).to_be_focused()
    enter("")
    expect(cells(page, "maker")).to_have_text(["Ash Works", "Birch Works", "none", "Deal Works"])
    expect(cells(page, "maker").nth(2).get_by_role("button")).to_be_focused()
    for name in ("Save", "Watch this", "Start watching"):
        reach(page.get_by_role("button", name=name))
    expect(health(page)).to_have_text("New")
    page.get_by_role("link", name="127-0-0-1").press("Enter")
    expect(page.locator("mark")).to_have_text(["Arc lamp", "Ash Works"])


def test_a_hanging_site_is_stopped_and_a_question_is_answered(api, site, visit):
    asked, url = threading.Event(), two_prices(site)
    whole, site["/two"] = site.routes["/two"], lambda _: (asked.set(), site.closed.wait(120), "")[2]
    page = visit(api.server.link)
    teach(page, f"{url}o")
    expect(page.get_by_role("alert")).to_contain_text("answered HTTP 404")
    press(page, "Change the address")
    expect(page.get_by_role("textbox", name="Page", exact=True)).to_have_value(f"{url}o")
    teach(page, url)
    assert asked.wait(60)
    expect(page.get_by_text("Opening the page")).to_be_visible()
    page.reload()
    press(page, "Stop")
    expect(page.get_by_text("The page was not opened")).to_be_visible()
    site["/two"] = whole
    press(page, "Try again")  # Its thread is free again, although the first request has had no answer.
    page.get_by_label("Collect").select_option(label="A list: I click its values")
    expect(page.get_by_text("No fields yet")).to_be_visible()
    click_on(page, "Oak stool")
    expect(cells(page, "title")).to_have_count(3)
    type_field(page, "price", "40.5")
    expect(part(page, "Saving")).to_contain_text("Which is the price of Clay vase?")
    press(part(page, "Saving"), "19.5")
    expect(cells(page, "price")).to_have_text(["40.5", "12.5", "19.5"])
    verified(page, "3 records")

    page.get_by_role("link", name="Explore").first.click()
    part(page, "Go on with a draft").get_by_role("link", name=url).click()
    expect(cells(page, "price")).to_have_count(3)
    press(page, "Discard")
    press(page.get_by_role("dialog"), "Discard")
    expect(page.get_by_role("button", name="Open the page")).to_be_visible()
    assert (ok(api.get("/v1/drafts")), ok(api.get("/v1/workflows"))["total"]) == ([], 0)


def test_on_a_phone_a_document_is_taught_and_a_pages_text_is_watched(api, site, visit):
    rows = "".join(f"{name};{price:.2f}\n" for name, price in GOODS.items())
    site["/goods.csv"] = Reply(f"Article;Price\n{rows}", headers={"Content-Type": "text/csv"})
    page = visit(api.server.link, **PHONE)
    teach(page, site.url("/goods.csv"))
    press(page, "Remove price")
    expect(page.get_by_title("Rename price")).to_have_count(0)
    click_on(page, "19.25", tap=True)
    expect(cells(page, "price")).to_have_text(["84.50", "19.25", "61.00", "12.75"])
    cells(page, "price").first.tap()
    expect(page.get_by_role("button", name="None")).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth") == 360

    def terms(_):
        return f"""<title>Terms</title><main><h1>Terms</h1><p>Returns are free.</p><p class="tip">{tip}</p></main>
            <footer>You are visitor {1000 + len(site.requests)}</footer>"""

    site["/terms"], tip = terms, "Descale your kettle"
    page.get_by_role("link", name="Explore").first.tap()
    teach(page, site.url("/terms"))
    page.get_by_label("Collect").select_option(label="All of the page's text")
    ignored = page.get_by_role("list", name="Ignored").get_by_role("listitem")
    expect(ignored).to_contain_text(["a counter: You are visitor"])
    click_on(page, tip, tap=True)
    expect(ignored).to_have_count(2)
    press(page, "Save")
    expect(page.get_by_role("button", name="Watch this")).to_be_visible()
    tip = "Oil your hinges"
    text = ok(api.post("/v1/workflows/127-0-0-1-terms/replay"))["data"]["text"]
    assert text.splitlines()[2:] == ["Returns are free.", "[rotating]", "You are visitor [counter]"]
