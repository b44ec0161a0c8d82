"""What the compiler makes of the ways in which an agent gets to its data."""

import itertools

import pytest
from exploring import explore
from kettles import KETTLES, cards, only, page, path_of, product, stock
from loopback import Reply
from scripted_model import format_output, scrape

from wellworn.compiler import compile_trace, load_trace, replay_evidence
from wellworn.runtime import load_workflow

NEW = {"name": "Paper kettle", "price": 3.45, "maker": "Birch", "weight": 75}


def cheapest(kettles):
    return only(sorted(kettles, key=lambda kettle: kettle["price"]))


@pytest.fixture
def compiled(script, tmp_path):
    """Explores with these turns, the last of which must be accepted, and gives a function that runs the skill."""

    def build(task, *turns, **options):
        model = script(*turns)
        explored = explore(task, **options)
        assert explored.skill, (explored.problem, model.heard)
        assert not [said for said in model.heard if said.startswith("Error")]
        explored.skill.write(folder := tmp_path / "skill")
        assert replay_evidence(folder).status == "ok"
        assert compile_trace(load_trace(explored.trace.folder)).files("skill") == explored.skill.files(
            "skill"
        )

        def run(status="ok", **params):
            outcome = load_workflow(folder).run(params)
            assert outcome.status == status, (outcome.problems, explored.skill.script)
            return outcome.data

        run.skill = explored.skill
        return run

    return build


def test_dead_ends_and_the_way_there_are_left_out(site, compiled):
    stock(site)
    turns = [scrape(site.url(path)) for path in ("/", "/about", "/all")]
    run = compiled("List the kettles", *turns, format_output(only(KETTLES)), urls=[site.url()])
    site.requests.clear()
    assert run() == only(KETTLES)
    assert site.visited == ["/all"]


def test_a_list_inside_an_object(site, compiled):
    stock(site, per_page=4)
    answer = {"heading": "All kettles", "kettles": only(KETTLES[:3])}
    run = compiled(
        f"List {site.url('/all')}", scrape(site.url("/all")), format_output(answer, only_examples=True)
    )
    assert run() == {"heading": "All kettles", "kettles": only(KETTLES)}


def test_an_object_keeps_the_order_of_its_keys(site, compiled):
    stock(site)
    answer = {"kettles": only(KETTLES), "heading": "All kettles"}
    run = compiled(f"List {site.url('/all')}", scrape(site.url("/all")), format_output(answer))
    assert list(run().items()) == list(answer.items())


@pytest.mark.parametrize("wrapped", [False, True])
@pytest.mark.parametrize("per_page", [3, 4])
def test_several_pages_of_a_list(site, compiled, per_page, wrapped):
    shape = (lambda rows: {"kettles": rows}) if wrapped else list
    stock(site, per_page=per_page)
    turns = [scrape(site.url(path)) for path in ("/all", "/all?page=2", "/all?page=3")]
    run = compiled("List the kettles", *turns, format_output(shape(only(KETTLES))), urls=[site.url("/all")])
    stock(site, [*KETTLES, NEW], per_page=2)
    assert run() == shape(only([*KETTLES, NEW]))


def test_one_record_as_the_example_of_a_list(site, compiled):
    stock(site, per_page=4)
    answer = format_output(only(KETTLES)[0], only_examples=True)
    assert compiled(f"List {site.url('/all')}", scrape(site.url("/all")), answer)() == only(KETTLES)


def test_a_list_of_plain_values(site, compiled):
    stock(site)
    names = [kettle["name"] for kettle in KETTLES]
    run = compiled(f"Name the kettles at {site.url('/all')}", scrape(site.url("/all")), format_output(names))
    stock(site, [NEW, *KETTLES])
    assert run() == [NEW["name"], *names]


@pytest.mark.parametrize("wrapped", [False, True])
@pytest.mark.parametrize("seen", [3, 9])
def test_a_list_of_plain_values_on_several_pages(site, script, seen, wrapped):
    shape = (lambda names: {"names": names}) if wrapped else list
    stock(site, per_page=3)
    names = [kettle["name"] for kettle in KETTLES]
    turns = [scrape(site.url(path)) for path in ("/all", "/all?page=2", "/all?page=3")][: seen // 3]
    model = script(
        *turns,
        format_output(shape(names[:seen]), only_examples=seen < 9),
        format_output(only(KETTLES[:3], "name")),
    )
    assert explore(f"Name the kettles at {site.url('/all')}").skill.data == only(KETTLES, "name")
    assert "Give each as a record" in model.heard[-1]


@pytest.mark.parametrize("fields", [("name", "price", "weight"), ("weight",)])
@pytest.mark.parametrize("visited", [1, 3])
def test_a_list_with_detail_pages(site, compiled, visited, fields):
    stock(site, per_page=5)
    details = [scrape(site.url(path_of(kettle))) for kettle in KETTLES[:visited]]
    answer = format_output(only(KETTLES[:visited], *fields), only_examples=True)
    run = compiled("Weigh the kettles", scrape(site.url("/all")), details, answer, urls=[site.url("/all")])
    stock(site, [NEW, *KETTLES], per_page=5)
    assert run() == only([NEW, *KETTLES], *fields)


def test_detail_pages_from_several_pages_of_a_list(site, compiled):
    stock(site, KETTLES[:4], per_page=2)
    paths = ["/", "/all", *map(path_of, KETTLES[:2]), "/all?page=2", *map(path_of, KETTLES[2:4])]
    answer = format_output(only(KETTLES[:4], "name", "weight"))
    run = compiled("Weigh the kettles", [scrape(site.url(path)) for path in paths], answer, urls=[site.url()])
    stock(site, per_page=2)
    assert run() == only(KETTLES, "name", "weight")


@pytest.mark.parametrize("word", ["birch", "glass"])
def test_a_search_and_then_its_first_hit(site, compiled, word):
    stock(site)
    turns = [scrape(site.url(path)) for path in ("/", f"/search?q={word}", path_of(KETTLES[1]))]
    answer = format_output({"name": "Glass kettle", "weight": 880})
    run = compiled(
        f"Weigh the first hit for {word}", *turns, answer, urls=[site.url()], params={"word": word}
    )
    assert run(word="cedar") == {"name": "Travel kettle", "weight": 460}
    assert run(word="tin kettle") == {"name": "Tin kettle", "weight": 395}


def test_a_hit_other_than_the_first_is_sent_back(site, script):
    stock(site)
    turns = [scrape(site.url(path)) for path in ("/search?q=birch", path_of(KETTLES[4]))]
    script(*turns, format_output({"name": "Gooseneck kettle", "weight": 930}))
    explored = explore("Weigh a birch kettle", urls=[site.url()], params={"word": "birch"})
    assert explored.skill is None
    assert "not the first hit" in explored.problem
    assert explored.data == {"name": "Gooseneck kettle", "weight": 930}


def test_a_search_whose_hits_are_the_data(site, compiled):
    stock(site)
    answer = format_output(only(KETTLES[1::3]))
    run = compiled(
        "Search", scrape(site.url("/search?q=Birch")), answer, urls=[site.url()], params={"word": "Birch"}
    )
    assert run(word="tin kettle") == only(KETTLES[-1:])


def test_a_parameter_that_changes_nothing_is_sent_back(site, script):
    stock(site)
    answer = format_output(only(KETTLES[1::3]))
    model = script(scrape(site.url("/search?q=birch")), answer, scrape(site.url("/search?q=Birch")), answer)
    assert explore("Search", urls=[site.url()], params={"word": "Birch"}).skill
    assert "changing it would change nothing" in model.heard[1]


def test_a_search_whose_hit_is_fetched_by_its_id(site, compiled):
    numbered = [kettle | {"id": 700 + place} for place, kettle in enumerate(KETTLES)]
    site["/find"] = lambda r: {
        "hits": only([k for k in numbered if k["maker"] == r.query["q"]], "id", "name")
    }
    for kettle in numbered:
        site[f"/item/{kettle['id']}"] = kettle
    turns = [scrape(site.url(path)) for path in ("/find?q=Birch", "/item/701")]
    answer = format_output({"name": "Glass kettle", "weight": 880})
    run = compiled("Weigh it, at /item/ID", *turns, answer, urls=[site.url()], params={"maker": "Birch"})
    assert run(maker="Cedar") == {"name": "Travel kettle", "weight": 460}


def test_a_search_at_each_of_two_shops(make_site, compiled):
    one, other = make_site(), make_site()
    stock(one)
    stock(
        other, [kettle | {"price": kettle["price"] + 1, "weight": kettle["weight"] + 5} for kettle in KETTLES]
    )
    turns = [scrape(s.url(path)) for s in (one, other) for path in ("/search?q=birch", path_of(KETTLES[1]))]
    answer = format_output([{"price": 42.25, "weight": 880}, {"price": 43.25, "weight": 885}])
    run = compiled("Compare", turns, answer, urls=[one.url(), other.url()], params={"word": "birch"})
    assert run(word="iron") == [{"price": 118.75, "weight": 2350}, {"price": 119.75, "weight": 2355}]


def test_a_taste_on_the_home_page_is_not_taken_for_the_list(site, compiled):
    stock(site)
    site["/"] = page(cards(KETTLES[:3]) + '<a href="/all">All kettles</a>')
    answer = format_output(only(KETTLES[:3]), only_examples=True)
    run = compiled(
        "List the kettles", scrape(site.url()), scrape(site.url("/all")), answer, urls=[site.url()]
    )
    assert run() == only(KETTLES)


def test_two_lists_of_one_site_are_both_read(site, compiled):
    site["/metal"] = page('<h1>Metal</h1><a href="/other">Other kettles</a>' + cards(KETTLES[:4]))
    site["/other"] = page("<h1>Other</h1>" + cards(KETTLES[4:]))
    turns = [scrape(site.url(path)) for path in ("/metal", "/other")]
    assert compiled("List them", *turns, format_output(only(KETTLES)), urls=[site.url("/metal")])() == only(
        KETTLES
    )


@pytest.mark.parametrize("listed", [False, True])
def test_one_product_however_the_model_words_it(site, compiled, listed):
    stock(site)
    url, record = site.url(path_of(KETTLES[0])), only(KETTLES)[0]
    answer = format_output([record] if listed else record, only_examples=True)
    assert compiled("Get the price", scrape(url), answer, urls=[url])() == ([record] if listed else record)


def test_a_named_product_stays_that_product(site, compiled):
    stock(site)
    turns = [scrape(site.url(path)) for path in ("/all", path_of(KETTLES[0]))]
    answer = {"name": "Copper kettle", "weight": 1210}
    run = compiled("Weigh the copper one", *turns, format_output(answer), urls=[site.url("/all")])
    stock(site, [NEW, *KETTLES])
    assert run() == answer


def test_the_newest_product_is_found_anew(site, compiled):
    stock(site)
    turns = [scrape(site.url(path)) for path in ("/all", path_of(KETTLES[0]))]
    answer = format_output({"name": "Copper kettle", "weight": 1210})
    run = compiled("Weigh the newest kettle", *turns, answer, urls=[site.url("/all")])
    stock(site, [NEW, *KETTLES])
    assert run() == {"name": "Paper kettle", "weight": 75}


def test_the_detail_page_of_the_cheapest_is_not_frozen(site, compiled):
    stock(site, per_page=5)
    turns = [scrape(site.url(path)) for path in ("/all", "/all?page=2", path_of(KETTLES[-1]))]
    answer = format_output({"name": "Tin kettle", "price": 12.35, "weight": 395})
    run = compiled("Weigh the cheapest kettle", *turns, answer, urls=[site.url("/all")])
    stock(site, [NEW, *KETTLES], per_page=5)
    assert run() == {"name": "Paper kettle", "price": 3.45, "weight": 75}


@pytest.mark.parametrize("where", ["json", "link"])
def test_a_token_carried_into_the_next_address(site, compiled, where):
    tokens, issued = (f"tk{number}f9a8c7d6e5b4a3210" for number in itertools.count(1)), []

    def start(request):
        issued.append(next(tokens))
        if where == "json":
            return {"session": {"token": issued[-1]}, "prices": "/prices?token=TOKEN"}
        return page(f'<a class="prices" href="/prices?token={issued[-1]}">Prices</a>')

    site["/start"] = start
    site["/prices"] = lambda r: {"items": KETTLES} if r.query["token"] == issued[-1] else Reply(status=403)
    run = compiled(
        "List the prices", scrape(site.url("/start")), lambda _: scrape(site.url(f"/prices?token={issued[-1]}")),
        format_output(only(KETTLES)), urls=[site.url("/start")],
    )  # fmt: skip
    assert run() == only(KETTLES)
    assert len(issued) == 2
    assert not [name for name, content in run.skill.files("skill").items() if issued[0].encode() in content]
    assert not [body for body in run.skill.evidence.trace.bodies.values() if issued[0].encode() in body]


@pytest.fixture
def shops(make_site):
    layouts = [
        '<h1>Copper kettle</h1><p class="seller">{}</p><b class="price">${}</b>',
        "<h2>Copper kettle</h2><table><tr><th>Sold by<td>{}<tr><th>Price<td>{} USD</table>",
        '<h1>Copper kettle</h1><div id="shop">{}</div><div id="cost">Now {}</div>',
    ]
    offers = [
        {"shop": "Ash", "price": 349.5},
        {"shop": "Beech", "price": 329.25},
        {"shop": "Cork", "price": 349.5},
    ]
    sites = [
        make_site({"/kettle": page(layout.format(offer["shop"], f"{offer['price']:.2f}"))})
        for layout, offer in zip(layouts, offers, strict=True)
    ]
    return sites, [site.url("/kettle") for site in sites], offers


def test_three_shops_joined(shops, compiled):
    sites, urls, offers = shops
    run = compiled("Compare the prices", list(map(scrape, urls)), format_output(offers), urls=urls)
    assert run() == offers
    sites[1]["/kettle"] = Reply("No", status=403)
    assert run("partial") == [offers[0], offers[2]]


@pytest.mark.parametrize("fields", [("price",), ("url", "price")])
def test_shops_with_the_same_price_are_each_read(shops, compiled, fields):
    sites, urls, offers = shops
    rows = only([offer | {"url": url} for offer, url in zip(offers, urls, strict=True)], *fields)
    run = compiled("Compare the prices", list(map(scrape, urls)), format_output(rows), urls=urls)
    sites[2]["/kettle"] = sites[2].routes["/kettle"].replace("349.50", "301.00")
    assert [row["price"] for row in run()] == [349.5, 329.25, 301]


def test_shops_under_keys_of_their_own(shops, compiled):
    sites, urls, offers = shops
    answer = {offer["shop"].lower(): offer["price"] for offer in offers}
    run = compiled("Compare the prices", list(map(scrape, urls)), format_output(answer), urls=urls)
    sites[2]["/kettle"] = sites[2].routes["/kettle"].replace("349.50", "301.00")
    assert run() == answer | {"cork": 301}


def test_shops_in_a_list_inside_an_object(shops, compiled):
    _, urls, offers = shops
    answer = {"product": "Copper kettle", "offers": offers}
    assert (
        compiled("Compare the prices", list(map(scrape, urls)), format_output(answer), urls=urls)() == answer
    )


def test_the_cheapest_of_three_shops(shops, compiled):
    sites, urls, offers = shops
    answer = format_output(offers, sort="price", top=1)
    run = compiled("Where is it cheapest?", list(map(scrape, urls)), answer, urls=urls)
    sites[2]["/kettle"] = sites[2].routes["/kettle"].replace("349.50", "301.00")
    assert run() == [{"shop": "Cork", "price": 301}]


def test_the_winner_among_shops_is_not_frozen(shops, script):
    _, urls, offers = shops
    model = script(
        list(map(scrape, urls)),
        format_output(offers[1]),
        format_output(offers, sort="price", top=1),
        reviewing=True,
    )
    assert len(explore("Where is it cheapest?", urls=urls).skill.plan.sources) == 3
    assert "sort" in model.heard[-1]


def test_two_pages_of_one_site_that_the_user_named(site, compiled):
    stock(site)
    site["/p/1"], site["/p/2"] = map(product, KETTLES[:2])
    urls = [site.url("/p/1"), site.url("/p/2")]
    run = compiled("Get the prices", list(map(scrape, urls)), format_output(only(KETTLES[:2])), urls=urls)
    site["/p/2"] = product(KETTLES[1] | {"price": 40.0})
    assert [row["price"] for row in run()] == [349.5, 40]


def test_the_lists_of_two_shops(site, make_site, compiled):
    other = make_site({"/all": page(cards(KETTLES[5:]))})
    stock(site, KETTLES[:5], per_page=3)
    urls = [site.url("/all"), other.url("/all")]
    answer = format_output(only(KETTLES[:2] + KETTLES[5:6]), only_examples=True)
    assert compiled("List the kettles", list(map(scrape, urls)), answer, urls=urls)() == only(KETTLES)


@pytest.mark.parametrize("per_page", [99, 3])
@pytest.mark.parametrize("said", [True, False])
def test_the_three_cheapest(site, compiled, said, per_page):
    stock(site, per_page=per_page)
    paths = ["/all"] if said or per_page > 9 else ["/all", "/all?page=2", "/all?page=3"]
    answer = (
        format_output(only(KETTLES[:3]), sort="price", top=3)
        if said
        else format_output(cheapest(KETTLES)[:3])
    )
    run = compiled(
        "The 3 cheapest kettles", [scrape(site.url(p)) for p in paths], answer, urls=[site.url("/all")]
    )
    assert run() == cheapest(KETTLES)[:3]
    stock(site, [*KETTLES, NEW], per_page)
    assert run() == cheapest([*KETTLES, NEW])[:3]


@pytest.mark.parametrize("options", [{}, {"sort": "price", "top": 1}])
def test_the_cheapest_as_one_record(site, compiled, options):
    stock(site)
    answer = format_output(cheapest(KETTLES)[0], **options)
    schema = {"type": "object", "required": ["name", "price"]}
    run = compiled(
        "The cheapest kettle", scrape(site.url("/all")), answer, urls=[site.url("/all")], schema=schema
    )
    stock(site, [*KETTLES, NEW])
    assert run() == only([NEW])[0]


@pytest.mark.parametrize("options", [{}, {"where": ["price < 40"]}, {"where": "price < 40"}])
def test_a_filter(site, compiled, options):
    stock(site, per_page=3)
    turns = [scrape(site.url(path)) for path in ("/all", "/all?page=2", "/all?page=3")]
    cheap = only(kettle for kettle in KETTLES if kettle["price"] < 40)
    run = compiled("Kettles under $40", turns, format_output(cheap, **options), urls=[site.url("/all")])
    stock(site, [NEW, *KETTLES], per_page=3)
    assert run() == only([NEW]) + cheap


def test_a_filter_whose_bound_is_a_parameter(site, compiled):
    stock(site)
    answer = format_output(only(KETTLES[:3]), where=["price < 40"])
    run = compiled(
        "Cheap kettles", scrape(site.url("/all")), answer, urls=[site.url("/all")], params={"most": "40"}
    )
    assert run(most="20") == only(KETTLES[-1:])


def test_a_pick_that_nothing_explains_is_sent_back(site, script):
    stock(site)
    model = script(scrape(site.url("/all")), format_output(only(KETTLES[1:8:3])))
    explored = explore("The prettiest kettles", urls=[site.url("/all")])
    assert explored.skill is None
    assert "no filter or rank explains" in model.heard[1]


@pytest.mark.parametrize("key", ["sum_price", "total"])
def test_a_sum(site, compiled, key):
    stock(site, per_page=4)
    schema = (
        {"type": "object", "properties": {key: {"type": "number"}}, "required": [key]}
        if key == "total"
        else None
    )
    answer = format_output(only(KETTLES[:3]), aggregate="sum", of="price")
    run = compiled(
        "Add up the prices", scrape(site.url("/all")), answer, urls=[site.url("/all")], schema=schema
    )
    assert run() == {key: 986.7}
    site["/all?page=2"] = Reply("No", status=403)
    assert run("partial") is None


def test_a_json_api_with_a_cursor(site, compiled):
    def api(request):
        start = int(request.query.get("after", "c0")[1:])
        return {
            "items": KETTLES[start : start + 4],
            "next_cursor": f"c{start + 4}" if start + 4 < 9 else None,
        }

    site["/api"] = api
    turns = [scrape(site.url(path)) for path in ("/api", "/api?after=c4", "/api?after=c8")]
    run = compiled("List the kettles", *turns, format_output(only(KETTLES)), urls=[site.url("/api")])
    assert run() == only(KETTLES)
    assert len(run.skill.plan.sources) == 1


def test_max_pages_is_kept(site, compiled):
    stock(site, per_page=3)
    answer = format_output(only(KETTLES[:3]), only_examples=True)
    run = compiled("List the kettles", scrape(site.url("/all")), answer, urls=[site.url("/all")], max_pages=2)
    assert run() == only(KETTLES[:6])


def test_a_lone_value(site, compiled):
    stock(site)
    url = site.url(path_of(KETTLES[0]))
    run = compiled("The price", scrape(url), format_output("349.5"), urls=[url], schema={"type": "number"})
    assert run(url=site.url(path_of(KETTLES[1]))) == 42.25


def test_a_list_that_leads_on_to_another_gives_no_record_twice(site, script):
    site["/metal"] = page(cards(KETTLES[:4]) + '<a href="/other">Rhagor o degellau</a>')
    site["/other"] = page(cards(KETTLES[4:]))
    turns = [scrape(site.url(path)) for path in ("/metal", "/other")]
    script(*turns, format_output(only(KETTLES)), format_output(only(KETTLES[:3]), only_examples=True))
    assert explore("List them", urls=[site.url("/metal")]).skill.data == only(KETTLES)
