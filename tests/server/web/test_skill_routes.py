import re

import pytest
from chandler import EXAMPLE, learn, ok, run, two_prices, watch
from loopback import Reply

from wellworn.explorer import Given
from wellworn.explorer import learn as learn_here
from wellworn.scheduler import heal_now


def test_a_skill_is_learned_listed_read_and_replayed(api, shop):
    learned = learn(api, shop.url)
    assert (learned["name"], learned["data"]) == ("goods", shop.rows)
    assert learn(api, shop.url)["name"] == "goods-2"
    listed = ok(api.get("/v1/workflows", params={"search": "GOODS", "limit": 1, "offset": 1}))
    assert (listed["total"], [each["name"] for each in listed["skills"]]) == (2, ["goods-2"])

    skill = ok(api.get("/v1/workflows/goods"))
    assert (skill["script"], skill["parameters"], skill["edited"]) == (
        learned["script"],
        {"url": shop.url},
        False,
    )
    price = skill["fields"][1]
    assert (price["field"], price["example"], price["url"]) == ("price", 84.5, shop.url)
    assert price["markup"] == '<span class="price">$84.50</span>'
    assert f"price=Field({price['locators'][0]}" in skill["script"].splitlines()[price["line"] - 1]

    shop.prices["=Oar lock"] = 7.5
    assert ok(api.post("/v1/workflows/goods/replay"))["data"] == shop.rows
    assert (
        api.post("/v1/workflows/goods/replay", json={"format": "csv"}).text.splitlines()[-1]
        == "'=Oar lock,7.5"
    )


def test_a_field_on_a_records_own_page_is_shown_there(api, site):
    items = "".join(f'<li><h2><a href="/p/{n}">Lamp {n}</a></h2></li>' for n in range(1, 5))
    site["/"] = f"<title>All</title><main><h1>Lamps</h1><ul>{items}</ul></main>"
    for n in range(1, 5):
        site[f"/p/{n}"] = (
            f'<title>A lamp</title><main><h1>Lamp {n}</h1><p class="maker">Works {n}{n}</p></main>'
        )
    learn(api, site.url(), [{"name": "Lamp 1", "made by": "Works 11"}])
    found = {
        each["field"]: (each["url"], each["example"]) for each in ok(api.get("/v1/workflows/goods"))["fields"]
    }
    assert (found["name"], found["made by"]) == ((site.url(), "Lamp 1"), (site.url("/p/1"), "Works 11"))


def test_a_fields_markup_is_that_of_the_element_which_its_steps_leave(api, shop):
    script = learn(api, shop.url)["script"].replace('css(".price")', 'css("h2, span").matching(".*[.].*")')
    (api.workflows / "goods" / "workflow.py").write_text(script)
    price = ok(api.get("/v1/workflows/goods"))["fields"][1]
    assert price["locators"][0] == 'css("h2, span").matching(".*[.].*")'
    assert price["markup"] == '<span class="price">$84.50</span>'


@pytest.mark.parametrize(("typed", "price"), [(True, 84.5), (False, "84.50")])
def test_texts_are_read_as_numbers_only_if_asked(api, shop, typed, price):
    learned = learn(api, shop.url, [{"name": "Brass lantern", "price": "84.50"}], typed=typed)
    assert learned["data"][0]["price"] == price


def test_a_blank_example_value_is_none_and_leaves_its_column_a_number(api, shop, site):
    site["/"] = shop.page(None).replace('<span class="price">$19.25</span>', "")
    values = [{"name": "Brass lantern", "price": "84.50"}, {"name": "Manila rope", "price": " "}]
    assert [row["price"] for row in learn(api, shop.url, values, typed=True)["data"]] == [
        84.5,
        None,
        61,
        12.75,
    ]


@pytest.mark.parametrize("price", [25.5, 19.5])
def test_a_question_is_asked_before_anything_is_kept(api, site, price):
    url, values = two_prices(site), [{"name": "Oak stool", "price": 40.5}]
    asked = learn(api, url, values, ask=True)
    assert (asked["name"], ok(api.get("/v1/workflows"))["total"]) == (None, 0)
    [question] = asked["questions"]
    answer = {"question": question["text"], "option": question["options"].index(price)}
    learned = learn(api, url, values, ask=True, answers=[answer])
    assert (learned["name"], learned["questions"], learned["data"][2]["price"]) == ("goods", [], price)
    beyond = {"examples": [{"url": url, "values": values}], "answers": [answer | {"option": 9}]}
    assert api.post("/v1/learn", json=beyond).status_code == 400


def test_a_refusal_names_the_fields_to_drop(api, shop):
    values = [EXAMPLE[0] | {"colour": "Vermilion"}]
    refused = api.post("/v1/learn", json={"examples": [{"url": shop.url, "values": values}]})
    assert (refused.status_code, refused.json()["fields"]) == (422, ["colour"])
    assert learn(api, shop.url, values, drop=["colour"])["data"] == shop.rows


def test_a_run_that_is_not_ok_says_so_in_either_format(api, shop):
    learn(api, shop.url)
    shop.design = "table"
    stale = ok(api.post("/v1/workflows/goods/replay"))
    assert (stale["status"], stale["exit_code"], stale["data"]) == ("stale", 2, None)
    assert api.post("/v1/workflows/goods/replay", json={"format": "csv"}).status_code == 409
    shop.site["/"] = Reply(status=403)
    assert api.post("/v1/workflows/goods/replay", json={"format": "csv"}).status_code == 424


def test_a_replay_names_its_nulls_and_withheld_records(api, shop):
    learn(api, shop.url)
    shop.site["/"] = shop.page(None).replace("$19.25", "Sold out").replace("$61.00", "$61.00 $70.00")
    replayed = ok(api.post("/v1/workflows/goods/replay"))
    [null], [withheld] = replayed["nulls"], replayed["withheld"]
    assert (replayed["reason"], replayed["null_count"], replayed["withheld_count"]) == ("odd-records", 1, 1)
    assert null == {"field": "price", "words": "Sold out", "url": shop.url, "record": replayed["data"][1]}
    assert (withheld["field"], withheld["record"]["name"]) == ("price", "Oak oar")


def test_a_heal_is_rolled_back_once(api, shop):
    script = learn(api, shop.url)["script"]
    assert ok(api.post("/v1/workflows/goods/heal"))["status"] == "not-stale"
    shop.design = "table"
    healed = ok(api.post("/v1/workflows/goods/heal"))
    assert (healed["status"], healed["by"], healed["tokens"]) == ("healed", "relearning", 0)
    assert ok(api.post("/v1/workflows/goods/replay"))["data"] == shop.rows
    [version] = ok(api.get("/v1/workflows/goods/heals"))["versions"]
    assert (version["script"], version["script_diff"]) == (script, healed["script_diff"])
    restore = f"/v1/workflows/goods/versions/{version['number']}/restore"
    assert [api.post(restore).status_code for _ in range(2)] == [204, 409]
    assert ok(api.get("/v1/workflows/goods"))["script"] == script


def test_a_heal_heeds_a_monitor_that_asks_for_approval(api, shop):
    script = learn(api, shop.url)["script"]
    watch(api, approve=True)
    shop.design = "table"
    assert ok(api.post("/v1/workflows/goods/heal"))["status"] == "proposed"
    assert ok(api.get("/v1/workflows/goods"))["script"] == script
    assert "column(" in ok(api.get("/v1/workflows/goods/heals"))["proposal"]["script_diff"]
    assert ok(api.post("/v1/workflows/goods/heal", json={"accept": True}))["status"] == "healed"
    assert (ok(api.get("/v1/workflows/goods/heals"))["proposal"], run(api)["status"]) == (None, "ok")


@pytest.fixture
def proposal(api, shop):
    """The address of a repair that awaits approval."""
    learn(api, shop.url)
    watch(api, approve=True)
    shop.design = "table"
    ok(api.post("/v1/workflows/goods/heal"))
    return f"/v1/workflows/goods/heals/{ok(api.get('/v1/workflows/goods/heals'))['proposal']['id']}"


def statuses(api):
    return [heal["status"] for heal in ok(api.get("/v1/workflows/goods/heals"))["heals"]]


def test_a_proposal_is_approved_once_by_its_own_number(api, shop, proposal):
    assert api.post("/v1/workflows/goods/heals/99/approve").status_code == 409
    assert api.post(proposal.replace("goods", "other") + "/approve").status_code == 404
    assert [api.post(f"{proposal}/approve").status_code for _ in range(2)] == [204, 409]
    assert (statuses(api), ok(api.post("/v1/workflows/goods/replay"))["data"]) == (["healed"], shop.rows)


def test_a_rejected_proposal_changes_nothing_and_cannot_be_approved(api, proposal):
    assert api.post("/v1/workflows/goods/heals/99/reject").status_code == 409
    assert [api.post(f"{proposal}/{verb}").status_code for verb in ("reject", "approve")] == [204, 409]
    assert (statuses(api), ok(api.post("/v1/workflows/goods/replay"))["status"]) == (["rejected"], "stale")
    assert not (api.workflows / "goods" / "workflow.proposed.py").exists()


def test_a_proposal_that_no_longer_fits_the_site_lapses(api, shop, proposal):
    shop.design = "story"
    refused = api.post(f"{proposal}/approve")
    assert (refused.status_code, "no longer fits" in refused.text, statuses(api)) == (409, True, ["lapsed"])


def test_values_settle_a_heal_that_declined(api, site):
    site["/"] = '<title>Oar</title><main><h1>Oak oar</h1><p class="price">$61.00</p></main>'
    learn(api, site.url(), {"name": "Oak oar", "price": 61.0})
    site["/"] = (
        '<title>Oar</title><main><h1>Oak oar</h1><p class="q">$55.50</p><p class="z">$58.25</p></main>'
    )
    heal = "/v1/workflows/goods/heal"
    declined = ok(api.post(heal))
    assert (declined["status"], declined["reasons"][-1].endswith("price=VALUE")) == ("declined", True)
    for wrong in ("colour=red", "price=cheap", "price"):
        assert api.post(heal, json={"values": [wrong]}).status_code == 400
    assert ok(api.post(heal, json={"values": ["price=7"]}))["status"] == "declined"
    assert ok(api.post(heal, json={"values": ["price=58.25"]}))["status"] == "healed"
    assert ok(api.post("/v1/workflows/goods/replay"))["data"] == {"name": "Oak oar", "price": 58.25}


def test_a_heal_for_a_stale_monitor_starts_from_its_last_good_data(api, shop):
    learn(api, shop.url)
    watch(api, heal=False)
    shop.prices["Oak oar"] = 55.0
    run(api)
    shop.design = "table"
    run(api)
    assert (
        ok(api.post("/v1/workflows/goods/heal"))["data_diff"] == "The data is the same as the last good data."
    )


def test_a_monitors_own_page_moves_and_it_goes_on_from_its_last_data(api, shop, site, make_site):
    script = learn(api, shop.url)["script"]
    site["/old"] = shop.page
    watch(api, params={"url": site.url("/old")})
    run(api)
    site["/old"], site["/new"], shop.prices["Oak oar"] = Reply(status=404), shop.page, 55.0
    assert run(api)["reason"] == "gone"

    def moved(url):
        return api.post("/v1/workflows/goods/heal", json={"addresses": {"url": url}})

    assert (moved((other := make_site({})).url()).status_code, other.requests) == (403, [])
    assert ok(moved(site.url("/typo")))["status"] == "declined"
    assert ok(api.get("/v1/monitors/goods"))["params"] == {"url": site.url("/old")}
    assert ok(moved(site.url("/new")))["status"] == "not-stale"
    last = ok(api.get("/v1/monitors/goods/runs"))[0]
    assert (last["changed"], ok(api.get("/v1/workflows/goods"))["script"]) == (1, script)


def test_a_repair_for_a_monitors_parameters_is_judged_by_them_and_lapses_on_recovery(api, shop, site):
    learn(api, shop.url)
    site["/rope"] = lambda request: shop.page(request).replace("Brass lantern", "Hemp rope")
    watch(api, params={"url": site.url("/rope")}, approve=True)
    run(api)
    shop.design = "table"
    run(api)
    heal_now(api.server.store, "goods")
    first = ok(api.get("/v1/workflows/goods/heals"))["proposal"]
    ok(api.post("/v1/workflows/goods/heal", json={"values": ["name=Hemp rope"], "propose": True}))
    second = ok(api.get("/v1/workflows/goods/heals"))["proposal"]
    for proposal in (first, second):
        assert (proposal["preview"]["data"][0]["name"], proposal["preview"]["total"]) == ("Hemp rope", 0)
    assert (second["run_of"], "/rope" in second["script_diff"]) == ("goods", False)
    shop.design = "cards"
    run(api)
    assert statuses(api) == ["lapsed", "lapsed"]


def test_a_runs_parameter_stays_out_of_the_script_also_when_its_page_moves(api, shop, site):
    site["/kinds/lights"] = site["/kinds/rope"] = shop.page
    given = Given(site.url("/kinds/lights"), EXAMPLE)
    learn_here([given], params={"kind": "lights"}).write(api.workflows / "goods")
    watch(api, params={"kind": "rope"})
    run(api)
    site.routes = {"/shop/lights": shop.page, "/shop/rope": shop.page}
    run(api)
    moved = {"addresses": {"url": site.url("/shop/rope")}}
    assert ok(api.post("/v1/workflows/goods/heal", json=moved))["status"] == "healed"
    parameters = ok(api.get("/v1/workflows/goods"))["parameters"]
    assert (parameters, run(api)["status"]) == ({"kind": "lights", "url": site.url("/shop/{kind}")}, "ok")


def test_a_watched_text_follows_its_page(api, site):
    page = (
        "<title>Terms</title><main><h1>Terms</h1>" + "<p>Goods are sent within {0} days of an order.</p>" * 9
    )
    site["/terms"] = page.format("five")
    skill = ok(api.post("/v1/monitors", json={"url": site.url("/terms"), "name": "terms", "every": "1h"}))[
        "skill"
    ]
    run(api, "terms")
    site.routes = {"/legal": page.format("nine")}
    run(api, "terms")
    moved = ok(api.post(f"/v1/workflows/{skill}/heal", json={"addresses": {"url": site.url("/legal")}}))
    assert (moved["status"], moved["preview"]["total"], run(api, "terms")["changed"]) == ("healed", 1, 1)


def test_clicks_give_values_of_each_fields_type_on_the_page_that_it_is_read_on(api, site):
    items = (f'<li><h2><a href="/p/{n}">Lamp {n}{n}</a></h2><b>{n}.249,50 €</b></li>' for n in range(1, 5))
    site["/"] = f"<title>All</title><main><h1>Lamps</h1><ul>{''.join(items)}</ul></main>"
    for n in range(1, 5):
        site[f"/p/{n}"] = f'<title>A lamp</title><main><h1>A lamp</h1><p class="maker">Works {n}7</p></main>'
    values = {"name": "Lamp 11", "price": 1249.5, "url": site.url("/p/1"), "maker": "Works 17"}
    learn(api, site.url(), [values])

    def clicked(field, words):
        page = ok(api.post("/v1/workflows/goods/pages", json={"field": field}))
        found = re.search(rf'data-wellworn="(\d+)"[^<]*>({words})<', api.get(f"/{page['path']}").text)
        click = {"field": field, "element": int(found[1]), "words": found[2]}
        return ok(api.post(f"/v1/pages/{page['id']}/values", json=click))["value"]

    assert (clicked("name", "Lamp 22"), clicked("price", "2.249,50 €")) == ("Lamp 22", 2249.5)
    assert clicked("url", "Lamp 22") == site.url("/p/2")
    assert re.fullmatch(r"Works \d7", clicked("maker", "Works .."))  # on whichever record's page came first
    assert api.post("/v1/pages/none/values", json={"field": "name", "element": 1}).status_code == 404


def test_a_removed_skill_is_set_aside_and_a_watched_one_stays(api, shop, home):
    script = learn(api, shop.url)["script"]
    watch(api)
    assert api.delete("/v1/workflows/goods").status_code == 409
    ok(api.delete("/v1/monitors/goods"))
    ok(api.delete("/v1/workflows/goods"))
    assert api.get("/v1/workflows/goods").status_code == 404
    assert [file.read_text() for file in home.glob("removed/*/goods/workflow.py")] == [script]


def test_a_script_that_a_person_wrote_or_broke_can_be_opened(api, tmp_path):
    (folder := api.workflows / "mine").mkdir(parents=True)
    (folder / "schema.json").write_text("true")
    (folder / "workflow.py").write_text(
        "from wellworn.runtime import workflow\n@workflow\ndef collect(run, word): return word\n"
    )
    skill = ok(api.get("/v1/workflows/mine"))
    assert (skill["fields"], skill["parameters"]) == ([], {"word": None})
    assert ok(api.post("/v1/workflows/mine/replay", json={"params": {"word": "hi"}}))["data"] == "hi"
    (folder / "workflow.py").write_text("def (")
    broken = api.get("/v1/workflows/mine")
    assert (broken.status_code, ok(api.get("/v1/workflows"))["total"]) == (400, 1)
    assert "mine/workflow.py does not load" in broken.text
    assert str(tmp_path) not in broken.text


def test_a_private_site_that_is_not_allowed_gets_no_request(api, shop, make_site):
    other = make_site({"/": shop.page})
    learn(api, shop.url)
    assert (
        "--allow" in api.post("/v1/learn", json={"examples": [{"url": other.url(), "values": EXAMPLE}]}).text
    )
    assert (
        ok(api.post("/v1/workflows/goods/replay", json={"params": {"url": other.url()}}))["reason"] == "guard"
    )
    watch(api, params={"url": other.url()})
    assert run(api)["reason"] == "guard"
    assert other.requests == []
