"""`learn --fetcher auto` looks in a browser, and compiles what it finds to the cheapest route."""

import shutil
import sys
from pathlib import Path

import pytest
from loopback import Reply
from scripted_sites import GOODS, SIZE, api, app, cards, endless, hidden, on_scroll

from wellworn import runtime
from wellworn.compiler import Declined, replay_evidence
from wellworn.explorer import Given, learn
from wellworn.runtime import limits
from wellworn.scheduler import heal

SOME = GOODS[:25]


@pytest.mark.parametrize("served", [False, True])
def test_infinite_scroll_compiles_to_its_json_api(site, learned, served):
    workflow = learned(Given(endless(site, goods := list(GOODS), served=served), GOODS[:2]))
    assert (workflow.via, workflow.defaults["url"]) == ("http", site.url("/api/goods?page=1"))
    goods += [{"name": f"Yew peg {letter}", "price": 1.5} for letter in "ABCDEFGHIJKL"]
    assert workflow.run().data == goods


def test_a_frame_compiles_to_its_own_page(site, learned):
    site["/"], site["/inner"] = '<h1>Shop</h1><iframe src="/inner"></iframe>', f"<ul>{cards(GOODS[:5])}</ul>"
    workflow = learned(Given(site.url(), GOODS[:2]))
    assert (workflow.via, workflow.defaults["url"], workflow.run().data) == (
        "http",
        site.url("/inner"),
        GOODS[:5],
    )


def test_xhr_that_needs_its_pages_cookie_is_sent_after_that_page(site, learned):
    code = "fetch('/api').then(r => r.json()).then(d => add([d]))"
    site["/"] = Reply(app(code), headers={"Set-Cookie": "visit=1"})
    site["/api"] = lambda request: GOODS[0] if request.headers["Cookie"] else Reply(status=403)
    workflow = learned(Given(site.url(), GOODS[0]))
    assert (workflow.via, workflow.run().data) == ("http", GOODS[0])


@pytest.mark.parametrize(
    "code",
    [
        "fetch('/api').then(r => r.json()).then(d => add(d.items.slice(0, 4)))",
        "fetch('/api?since=' + Date.now()).then(r => r.json()).then(d => add(d.items.slice(0, 4)))",
        "document.cookie = 'shop=outlet'; fetch('/outlet').then(r => r.json()).then(add)",
    ],
    ids=["filtered-by-the-page", "the-time", "a-cookie-that-the-page-sets"],
)
def test_xhr_that_would_give_other_data_is_not_used(site, learned, code):
    site["/"] = app(code)
    site["/api"] = lambda request: {"items": GOODS[: 4 if request.query else 8]}
    site["/outlet"] = lambda request: GOODS[:4] if request.headers["Cookie"] else GOODS[4:8]
    workflow = learned(Given(site.url(), GOODS[:2]))
    assert (workflow.via, workflow.run().data) == ("browser", GOODS[:4])


def only_in_a_browser(goods):
    take = f"const goods = {hidden(goods)}, take = () => add(goods.splice(0, {SIZE}));"
    press = "const button = document.querySelector('button'); button.onclick = () =>"
    return {
        "scroll()": app(f"{take} {on_scroll('take()')} take()"),
        'text="Load more", repeat=True': app(
            f"{take} take(); {press} {{ take(); button.hidden = !goods.length }}",
            after="<button>Load more</button>",
        ),
        'next_click("button", text="Next")': app(
            f"{take} take(); {press} {{ list.innerHTML = ''; take(); button.disabled = !goods.length }}",
            after="<button>Next</button>",
        ),
    }


@pytest.mark.parametrize("way", only_in_a_browser([]))
def test_a_list_that_needs_the_browser_is_read_to_its_end(site, learned, way, tmp_path, python):
    site["/"] = only_in_a_browser(SOME)[way]
    workflow = learned(Given(site.url(), GOODS[:2]))
    assert (workflow.via, way in workflow.script) == ("browser", True), workflow.script
    site["/"] = only_in_a_browser(GOODS[:33])[way]
    outcome = workflow.run()
    assert (outcome.problems, outcome.data) == ([], GOODS[:33])
    for tool in (["check"], ["format", "--diff"]):
        done = python("-m", "ruff", *tool, "--isolated", "--no-cache", workflow.folder / "workflow.py")
        assert done.returncode == 0, done.stdout + done.stderr


def test_a_list_in_a_frame_is_scrolled_there(site, learned, tmp_path, python):
    site["/"] = '<h1>Shop</h1><iframe id="goods" height="600" src="/inner"></iframe>'
    site["/inner"] = only_in_a_browser(SOME)["scroll()"]
    workflow = learned(Given(site.url(), GOODS[:2]))
    assert 'scroll(frame="#goods")' in workflow.script
    assert workflow.run().data == SOME
    shutil.copytree(Path(runtime.__file__).parent, tmp_path / "wellworn/runtime")
    (tmp_path / "pyrightconfig.json").write_text('{"typeCheckingMode": "strict", "include": ["skill-1"]}')
    done = python("-m", "pyright", "--pythonpath", sys.executable, "--project", tmp_path)
    assert done.returncode == 0, done.stdout


def test_max_pages_limits_the_scrolling(site, learned):
    site["/"] = only_in_a_browser(GOODS)["scroll()"]
    outcome = learned(Given(site.url(), GOODS[:2]), max_pages=2).run()
    assert (outcome.status, outcome.data) == ("ok", GOODS[:20])


def test_a_records_own_page_is_opened_in_a_browser_only_if_it_needs_one(site, learned):
    goods = [good | {"maker": f"{good['name'].split()[1].title()} Works"} for good in GOODS[:3]]
    links = "list.querySelectorAll('h2').forEach((h, n) => h.innerHTML = `<a href='/good/${n}'>${h.innerText}</a>`)"
    site["/"] = app(f"add({hidden(GOODS[:3])}); {links}")
    for number, good in enumerate(goods):
        site[f"/good/{number}"] = (
            f"<h1>A good</h1><p class='maker'></p><script>document.querySelector('p').innerText = {hidden(good['maker'])}</script>"
        )
    workflow = learned(Given(site.url(), goods[:2]))
    assert ("run.render(address)" in workflow.script, workflow.run().data) == (True, goods)


@pytest.mark.parametrize("options", [{"fetcher": "http"}, {"fetcher": "auto", "max_pages": 1}])
def test_no_browser_is_started_when_the_user_rules_it_out(site, options):
    with pytest.raises(Declined):
        learn([Given(endless(site, GOODS), GOODS[:2])], **options)
    assert site.visited == ["/"]


def test_plain_html_is_not_opened_in_a_browser(site, learned):
    site["/"], site["/api"] = app("fetch('/api')", goods=GOODS[:5]), api(GOODS)
    assert learned(Given(site.url(), GOODS[:2])).via == "http"
    assert "/api" not in site.visited


def test_a_missing_browser_is_exit_78(site, wellworn):
    command = ["learn", endless(site, GOODS), "name=Alder kettle", "--all", "--out", "goods"]
    done = wellworn(*command, "--fetcher", "browser", env={"WELLWORN_BROWSER": "no-such-program"})
    assert (done.returncode, "WELLWORN_BROWSER" in done.stderr) == (78, True)
    done = wellworn(*command, env={"WELLWORN_BROWSER": "no-such-program"})
    assert (done.returncode, "may need its scripts" in done.stderr) == (1, True)


def test_a_skill_that_needs_the_browser_heals(site, learned):
    site["/"] = page = only_in_a_browser(SOME[:15])['text="Load more", repeat=True']
    workflow = learned(Given(site.url(), GOODS[:2]))
    site["/"] = page.replace('class="good"', 'class="item"').replace("h2", "h3").replace('"price"', '"cost"')
    healing = heal(workflow.folder, agent=False)
    assert (healing.status, healing.outcome.data) == ("healed", SOME[:15])
    assert replay_evidence(workflow.folder).problems == []

    site["/"] = site.routes["/"].replace("Load more", "Show more")
    healing = heal(workflow.folder, agent=False)
    assert (healing.status, healing.outcome.status) == ("declined", "stale")


def test_graphql_is_paged_by_its_cursor(site, learned):
    def answer(request):
        start = int((request.json["variables"]["after"] or "c0")[1:])
        about = {"endCursor": f"c{start + SIZE}", "hasNextPage": start + SIZE < len(GOODS)}
        return {"data": {"goods": {"nodes": GOODS[start : start + SIZE], "pageInfo": about}}}

    ask = "fetch('/graphql', {method: 'POST', headers: {'Content-Type': 'application/json; charset=utf-8'}, body: JSON.stringify({query: 'query Goods', variables: {after}})})"
    load = on_scroll(
        f"const {{goods}} = (await (await {ask}).json()).data; add(goods.nodes); after = goods.pageInfo.endCursor"
    )
    site["/"], site["/graphql"] = app(f"let after = null; {load} more()"), answer
    workflow = learned(Given(site.url(), GOODS[:2]))
    assert (workflow.via, workflow.writes, workflow.run().data) == ("http", False, GOODS)


def test_a_button_that_loads_html_compiles_to_its_requests(site, learned):
    code = "let page = 1; document.querySelector('button').onclick = async () => list.insertAdjacentHTML('beforeend', await (await fetch('/more?offset=' + 10 * page++)).text())"
    site["/"] = app(code, after="<button>Load more</button>", goods=GOODS[:SIZE])
    site["/more"] = lambda request: (
        cards(GOODS[(start := int(request.query["offset"])) : start + SIZE]) or "<p>No more</p>"
    )
    workflow = learned(Given(site.url(), GOODS[:2]))
    assert (workflow.via, workflow.run().data) == ("http", GOODS)


def test_pages_that_a_link_leads_to_are_rendered_too_and_share_their_scripts(site, learned, monkeypatch):
    def page(request):
        number = int(request.query.get("page", 1))
        onward = f'<a rel="next" href="/?page={number + 1}">Next</a>' * (number < 3)
        return app(
            f"add({hidden(SOME[SIZE * (number - 1) : SIZE * number])})",
            '<script src="/app.js"></script>',
            onward,
        )

    monkeypatch.setattr(limits, "TABS", 1)
    site["/"], site["/app.js"] = page, Reply("", headers={"Cache-Control": "max-age=60"})
    workflow = learned(Given(site.url(), GOODS[:2]))
    site.requests.clear()
    assert (workflow.run().data, site.visited.count("/app.js")) == (SOME, 1)


def test_a_menu_that_has_the_values_is_not_taken_for_the_list(site, learned):
    menu = "".join(f'<p><a href="/good/{n}">{good["name"]}</a></p>' for n, good in enumerate(GOODS[:8]))
    site["/"] = app(f"add({hidden(GOODS[:3])})", after=f"<nav>{menu}</nav>")
    for number, good in enumerate(GOODS[:8]):
        site[f"/good/{number}"] = f'<h1>A good</h1><p class="price">${good["price"]}</p>'
    assert learned(Given(site.url(), GOODS[:2])).run().data == GOODS[:3]


def test_scrolling_is_found_when_only_a_script_file_tells_of_it(site, learned):
    endless(site, GOODS, served=True)
    page, _, code = site.routes["/"].partition("<script>")
    site["/"] = f'{page}<script src="/app.js"></script>'
    site["/app.js"] = Reply(code.removesuffix("</script>"), headers={"Content-Type": "text/javascript"})
    workflow = learned(Given(site.url(), GOODS[:2]))
    assert (workflow.via, workflow.run().data) == ("http", GOODS)
