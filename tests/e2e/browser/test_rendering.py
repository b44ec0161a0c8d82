"""`run.render`: actions, and the guard, robots.txt and limits around all that a page does."""

import pytest
from loopback import Reply, redirect
from scripted_sites import GOODS, app, endless, hidden, on_scroll

from wellworn.runtime import limits
from wellworn.runtime.browser import driver

NAMES = "Records(css('li'), name=Field(css('h2')))"
ANSWER = "Record(answer=Field(css('#answer')))"


def test_actions_reach_into_another_origins_frame_and_a_shadow_tree(site, make_site, workflow_of):
    other = make_site()
    other[
        "/"
    ] = """<input name="q"><select><option>Small<option>Large</select><button>Go</button><div></div><script>
        document.querySelector("button").onclick = () => setTimeout(() => document.querySelector("div").attachShadow({mode: "open"})
          .innerHTML = `<p id="answer">${document.querySelector("select").value} ${document.querySelector("input").value}</p>`, 700)</script>"""
    site["/"] = f'<iframe name="shop" src="{other.url().replace("127.0.0.1", "localhost")}"></iframe>'
    workflow = workflow_of(
        "here = {'frame': 'iframe[name=shop]'}",
        "typed = fill('input', 'oak \"1\"', **here), select('select', 'Large', **here)",
        "page = run.render(url, click('#notice', optional=True), *typed, click('button', text='Go', **here), wait(text='large oak'))",
        f"return {ANSWER}.on(page)",
    )
    fetcher = workflow.fetcher(allowed=[site.origin, f"http://localhost:{other.port}"])
    assert workflow.run({"url": site.url()}, fetcher=fetcher).data == {"answer": 'Large oak "1"'}


def test_what_styles_hide_or_strike_out_is_not_read(site, workflow_of):
    site["/s.css"] = Reply(
        ".a {display: none} .b {text-decoration: line-through}", headers={"Content-Type": "text/css"}
    )
    site["/"] = '<link rel="stylesheet" href="/s.css"><p class="a">$1</p><p class="b">$2</p><p>$3</p>'
    workflow = workflow_of("return Record(price=Field(css('p'), read=number())).on(run.render(url))")
    assert workflow.run({"url": site.url()}).data == {"price": 3}


def test_a_page_reaches_no_private_origin_that_the_user_did_not_name(site, make_site, workflow_of):
    other = make_site({"*": "Inside"})
    site["/hop"] = redirect(other.url("/by-redirect"))
    site[
        "/"
    ] = f"""<p id="answer">Fine</p><script src="{other.url()}"></script><iframe src="{other.url()}"></iframe><img src="{other.url()}">
        <link rel="prefetch" href="{other.url()}"><script>fetch("{other.url()}"); fetch("/hop"); navigator.sendBeacon("{other.url()}");
        new WebSocket("ws://127.0.0.1:{other.port}"); open("{other.url()}"); new Worker(URL.createObjectURL(new Blob(["fetch('{other.url()}')"])))</script>"""
    workflow = workflow_of(f"return {ANSWER}.on(run.render(url))")
    assert workflow.run({"url": site.url()}).data == {"answer": "Fine"}
    assert workflow.run({"url": site.url("/hop")}).reason == "guard"
    assert ("/hop" in site.visited, other.requests) == (True, [])


@pytest.mark.parametrize("path", ["/", "/api"])
def test_robots_txt_holds_for_the_page_and_its_xhr(site, workflow_of, path):
    site["/robots.txt"] = f"User-agent: *\nDisallow: {path}"
    outcome = workflow_of(f"return {NAMES}.on(run.render(url))").run({"url": endless(site, GOODS)})
    assert (outcome.status, outcome.reason) == ("partial", "robots")
    assert not any(target.startswith("/api") for target in site.visited)


@pytest.mark.parametrize(("status", "reason"), [(500, "down"), (403, "refused")])
def test_a_list_that_fails_halfway_is_not_ok(site, workflow_of, status, reason):
    site["/api/goods?page=2"] = Reply(status=status)
    outcome = workflow_of(f"return {NAMES}.on(run.render(url, scroll()))").run({"url": endless(site, GOODS)})
    assert (outcome.status, outcome.reason, outcome.data) == ("partial", reason, None)


def test_a_list_that_drops_its_first_records_is_not_ok(site, workflow_of):
    turn = on_scroll("if (goods.length) { list.innerHTML = ''; add(goods.splice(0, 10)) }")
    site["/"] = app(f"const goods = {hidden(GOODS)}; {turn} more()")
    outcome = workflow_of(f"return {NAMES}.on(run.render(url, scroll()))").run({"url": site.url()})
    assert (outcome.status, outcome.reason) == ("partial", "incomplete")


@pytest.mark.parametrize(
    ("page", "status", "reason"),
    [
        ("<h1>Shop</h1><button>Other</button>", "stale", "changed"),
        (Reply("<h1>Lost</h1>", 404), "stale", "gone"),
        ("<h1>Just a moment</h1>", "partial", "bot-check"),
        ('<h1>Shop</h1><script src="/app.js"></script>', "partial", "down"),
    ],
)
def test_a_lost_control_is_told_from_a_page_that_is_not_the_page(
    site, workflow_of, monkeypatch, page, status, reason
):
    monkeypatch.setattr(driver, "_FIND_SECONDS", 0.2)
    site["/"], site["/app.js"] = page, Reply(status=503)
    outcome = workflow_of("run.render(url, click('button', text='Prices'))").run({"url": site.url()})
    assert (outcome.status, outcome.reason) == (status, reason)


def test_a_page_that_never_ends_is_given_up_and_the_next_works(site, workflow_of, monkeypatch):
    site["/"], site["/fine"] = "<script>while (true);</script>", '<p id="answer">Fine</p>'
    workflow = workflow_of(f"return {ANSWER}.on(run.render(url))")
    with monkeypatch.context() as patch:
        patch.setattr(limits, "BROWSER_SECONDS", 1)
        assert workflow.run({"url": site.url()}).reason == "limit"
    assert workflow.run({"url": site.url("/fine")}).status == "ok"


def test_cookies_pass_between_plain_requests_and_the_browser(site, workflow_of):
    site["/a"] = Reply("<p>A</p>", headers={"Set-Cookie": "plain=1"})
    site["/b"] = "<script>document.cookie = 'browser=2'</script><p>B</p>"
    site["/c"] = lambda request: f'<p id="answer">{sorted(request.headers["Cookie"].split("; "))}</p>'
    workflow = workflow_of(
        "run.get(url + 'a'); run.render(url + 'b')", f"return {ANSWER}.on(run.get(url + 'c'))"
    )
    assert workflow.run({"url": site.url()}).data == {"answer": "['browser=2', 'plain=1']"}
    sent = next(request.headers for request in site.requests if request.path == "/b")
    assert (sent["Cookie"], sent["User-Agent"]) == ("plain=1", "wellworn/0.1")


@pytest.mark.parametrize("lazy_from", [0, 24, 99])
def test_a_long_list_is_scrolled_to_its_end_and_what_fills_in_on_the_way_is_read(
    site, workflow_of, lazy_from
):
    """Its first records fill in by a scroll listener, its later ones by an observer, or none does."""
    site["/"] = f"""<ul id="list"></ul><p id="end">End</p><script>
      const fill = e => e.firstChild.textContent = "Good " + e.id;
      const seen = new IntersectionObserver(all => all.forEach(e => e.isIntersecting && fill(e.target)));
      if (!{lazy_from}) onscroll = () => [...list.children].filter(e => Math.abs(e.getBoundingClientRect().top) < 900).forEach(fill);
      new IntersectionObserver(([e]) => {{
        for (let n = 0; n < 8 && e.isIntersecting && list.children.length < 40; n++) {{
          const id = list.children.length;
          list.insertAdjacentHTML("beforeend", `<li id="${{id}}" style="height: 900px"><h2></h2>${{"Words ".repeat(99)}}</li>`);
          if (id < ({lazy_from} || 1)) fill(list.lastChild); else if ({lazy_from}) seen.observe(list.lastChild);
        }}
      }}).observe(end)</script>"""
    outcome = workflow_of(f"return {NAMES}.on(run.render(url, scroll()))").run({"url": site.url()})
    assert outcome.data == [{"name": f"Good {number}"} for number in range(40)]
