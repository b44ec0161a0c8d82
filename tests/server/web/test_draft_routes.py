import re
import time

import pytest
from chandler import GOODS, ok, watch
from chromium import chromium_or_skip
from loopback import Reply
from office import pdf

from wellworn.runtime.document import parse_html
from wellworn.server import drafts


class Teacher:
    """Takes a draft's steps as the app does, and finds what to click in the snapshot."""

    def __init__(self, api, url, **options):
        self.api, self.path = (
            api,
            f"/v1/drafts/{ok(api.post('/v1/drafts', json={'url': url, **options}))['id']}",
        )
        self.at_rest()

    def at_rest(self):
        while (state := ok(self.api.get(self.path)))["doing"]:
            time.sleep(0.02)
        self.state = state
        return state

    def step(self, do, **more):
        self.state = ok(self.api.post(f"{self.path}/steps", json={"do": do, **more}))

    def snapshot(self):
        return self.api.stranger.get("/" + ok(self.api.post(f"{self.path}/snapshots"))["path"])

    def elements(self):
        tree = parse_html(self.snapshot().content, "utf-8")
        return {int(each.attr("data-wellworn")): each.text for each in tree.select("[data-wellworn]")}

    def click(self, words, **more):
        number = max(number for number, text in self.elements().items() if text == words)
        self.step("click", page=self.state["sheet"]["shown"]["number"], element=number, **more)

    def column(self, name):
        [column] = (each for each in self.state["sheet"]["columns"] if each["name"] == name)
        return [cell["value"] for cell in column["cells"]]

    def marked(self, name):
        [column], texts = (
            (each for each in self.state["sheet"]["columns"] if each["name"] == name),
            self.elements(),
        )
        return [texts[numbers[0]] for numbers in column["marks"].values()]

    def save(self, **more):
        assert self.at_rest()["problem"] is None
        return self.api.post(f"{self.path}/skill", json={"name": "goods", **more})


def each_good(template):
    return "".join(template.format(name, f"{price:.2f}") for name, price in GOODS.items())


SHAPES = {
    "json": lambda: {
        "items": [{"name": name, "offer": {"price": f"{price:.2f}"}} for name, price in GOODS.items()]
    },
    "xml": lambda: Reply(
        f"""<?xml version="1.0"?><goods>{each_good('<good price="{1}"><name>{0}</name></good>')}</goods>""",
        headers={"Content-Type": "application/xml"},
    ),
    "no wrapper": lambda: f"<main><dl>{each_good('<dt>{}</dt><dd>{}</dd>')}</dl></main>",
    "pdf": lambda: Reply(
        pdf([["Article", "Price"], *([name, f"{price:.2f}"] for name, price in GOODS.items())]),
        headers={"Content-Type": "application/pdf"},
    ),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_two_clicks_teach_a_list_of_any_shape(api, site, shape):
    site["/"] = SHAPES[shape]()
    teacher = Teacher(api, site.url())
    teacher.step("collect", place=teacher.state["subjects"].index("A list: I click its values"))
    for words, name in (("Manila rope", "thing"), ("61.00", "amount")):
        teacher.click(words)
        teacher.step("rename", field=teacher.state["sheet"]["changed"], name=name)
    assert teacher.marked("amount") == [f"{price:.2f}" for price in GOODS.values()]
    assert {row["thing"]: float(row["amount"]) for row in ok(teacher.save())["data"]} == GOODS


def test_a_field_moves_and_a_saved_skill_is_replaced_only_on_purpose(api, site):
    rows = (
        f'<li><h2>{n}</h2><p class="price">${p + 1}</p><p class="club">${p}</p></li>'
        for n, p in GOODS.items()
    )
    site["/"] = (
        f"<title>Goods</title><main><h1>Gear</h1><ul>{''.join(rows)}</ul></main><footer>Since 1931</footer>"
    )
    teacher = Teacher(api, site.url())
    teacher.click("$19.25", field="price")
    teacher.click("Gear")  # It stands over all the records.
    assert teacher.column("price") == list(GOODS.values())
    assert teacher.column(teacher.state["sheet"]["changed"]) == ["Gear"] * 4
    refused = api.post(f"{teacher.path}/steps", json={"do": "set", "field": "price", "value": "77"})
    assert (refused.status_code, refused.json()["error"]) == (422, "77 is not in this record. Give it as the page shows it.")  # fmt: skip

    assert [row["price"] for row in ok(teacher.save())["data"]] == list(GOODS.values())
    assert teacher.save().json()["reason"] == "taken"
    ok(teacher.save(replace=True))
    watch(api)
    assert "The monitor goods runs" in teacher.save(replace=True).json()["error"]
    teacher.step("remove", field="price")
    teacher.step("stop")
    assert "not verified" in teacher.save(name="other").json()["error"]
    assert [path.name for path in api.workflows.iterdir()] == ["goods"]


def test_a_lone_record_is_corrected_on_another_page(api, site):
    page = "<title>{0}</title><main><h1>{0}</h1><p class='price'>$12.50</p><p class='maker'>{1}</p></main>"
    site["/a"], site["/b"] = page.format("Oak stool", "Ash Works"), page.format("Wool rug", "Ask us")
    teacher = Teacher(api, site.url("/a"))
    teacher.click("Ash Works")
    teacher.step("visit", url=site.url("/b"))
    teacher.at_rest()
    assert teacher.column("maker") == ["Ask us"]
    teacher.step("set", field="maker", value=" ")
    assert ok(teacher.save())["data"] == {"name": "Oak stool", "price": 12.5, "maker": "Ash Works"}
    site["/a"] = page.format("Oak stool", "Ask us")
    replayed = ok(api.post("/v1/workflows/goods/replay"))
    assert (replayed["status"], replayed["data"]["maker"]) == ("ok", None)


def test_a_page_that_its_script_makes_is_clicked_in_a_browser_and_read_from_its_api(api, site):
    chromium_or_skip()
    site["/api"] = [{"name": name, "price": price} for name, price in GOODS.items()]
    site["/"] = """<title>Goods</title><main><ul></ul></main><script>
        fetch("/api").then((answer) => answer.json()).then((goods) => document.querySelector("ul").innerHTML =
          goods.map(({ name, price }) => `<li><h2>${name}</h2><p>$${price}</p></li>`).join(""))</script>"""
    teacher = Teacher(api, site.url())
    teacher.step("remove", field="price")
    teacher.click("$19.25")
    saved = ok(teacher.save())
    assert {row["title"]: row["price"] for row in saved["data"]} == GOODS
    assert site.url("/api") in saved["script"]


def test_a_snapshot_is_inert_and_its_address_is_short_lived(api, site, make_site, monkeypatch):
    closed = make_site()
    site["/moved.png"] = Reply(status=302, headers={"Location": closed.url("/p.png")})
    site[
        "/"
    ] = f"""<title>Goods</title><base href="{site.url("/")}"><link rel="preconnect" href="{closed.origin}">
        <style>@import url({closed.url("/a.css")}); h2 {{ background: url('/moved.png') }}</style>
        <main><ul>{each_good('<li onclick="go()"><h2>{}</h2><p style="cursor: url(/c.png)">${}</p></li>')}</ul></main>
        <a href="javascript:go()">Go</a><svg><script>go()</script><image href="/i.png"/></svg><object data="/o"></object>
        <video poster="/v.png" src="/v.mp4"></video><form action="/f"><input type="HIDDEN" value="unseen"></form>"""
    teacher = Teacher(api, site.url())
    answer = teacher.snapshot()
    assert "Brass lantern" in answer.text
    assert re.findall(r"go\(\)|unseen|127\.0|\.png|\.mp4|\"/\w", answer.text) == []
    assert {"default-src 'none'", "sandbox allow-same-origin"} < set(answer.headers["content-security-policy"].split("; "))  # fmt: skip
    assert "/moved.png" in site.visited
    assert closed.requests == []
    assert api.stranger.get(answer.url).status_code == 404
    monkeypatch.setattr(drafts, "SNAPSHOT_SECONDS", -1)
    assert teacher.snapshot().status_code == 404


def test_a_proposed_field_that_does_not_hold_on_a_later_page_is_taken_back(api, site):
    def page(goods, more=""):
        rows = (
            f'<li><h2>{name}</h2><p class="price">$9.5{n}</p>{sizes}</li>'
            for n, (name, sizes) in enumerate(goods)
        )
        return f"<title>Goods</title><main><ul>{''.join(rows)}</ul>{more}</main>"

    weight = '<p class="weight">{} kg</p>'.format
    site["/"] = page(
        [(name, weight(n + 1.5)) for n, name in enumerate(GOODS)], '<a rel="next" href="/2">Next</a>'
    )
    site["/2"] = page([("Tin whistle", weight(0.5)), ("Tar", weight("2 to 9.5")), ("Cleat", weight(3.5))])
    teacher = Teacher(api, site.url())
    assert [column["name"] for column in teacher.state["sheet"]["columns"]] == ["title", "price"]
    assert list(teacher.state["sheet"]["left_out"]) == ["weight"]
    assert len(ok(teacher.save())["data"]) == 7
