"""Details, steps, parameters, forms and several sites."""

import gzip
import threading

import pytest
from catalogue import SIZE, Shop, cards, detail, html, only
from loopback import Reply
from shapes import LINKED, SHAPES

from wellworn.compiler import Declined, Steps, load_evidence
from wellworn.explorer import Given, learn
from wellworn.runtime import Usage


@pytest.fixture
def skill(shop, make_site, learned):
    """Learns a shape, and gives its workflow and the function for the right data."""

    def run(name):
        shape = SHAPES[name](shop, make_site)
        return learned(*shape.examples, **shape.options), shape.expected

    return run


def verdict(outcome):
    return outcome.status, outcome.data


@pytest.mark.parametrize("name", SHAPES)
def test_a_skill_gives_the_right_data_after_the_site_has_changed(shop, skill, name):
    workflow, expected = skill(name)
    assert verdict(workflow.run()) == ("ok", expected())
    shop.stock(19)
    for place, item in enumerate(shop.items):
        item["price"] += 11.5 * (place % 3 + 1)
    assert verdict(workflow.run()) == ("ok", expected())


def test_detail_pages_are_fetched_at_the_same_time(shop, skill):
    workflow, expected = skill("details")
    together = threading.Barrier(2, timeout=20)
    for item in shop.items[:2]:
        shop.site[f"/item/{item['id']}"] = lambda request, item=item: (together.wait(), detail(item))[1]
    assert verdict(workflow.run()) == ("ok", expected())


@pytest.mark.parametrize("reply", [Reply(status=404), Reply(status=403), "<h1>Too many requests</h1>"])
def test_a_detail_page_that_fails_is_partial(shop, skill, reply):
    workflow, expected = skill("details")
    shop.site["/item/705"] = reply
    assert verdict(workflow.run()) == ("partial", expected()[:5] + expected()[6:])


@pytest.mark.parametrize(
    ("reply", "said"),
    [
        (Reply(status=404), "answered HTTP 404"),
        ("<p>This page does not exist.</p>", "says that the page is gone"),
    ],
)
def test_a_detail_page_that_is_gone_while_learning_is_noted(shop, reply, said):
    shop.site["/item/705"] = reply
    skill = learn([Given(shop.serve(), shop.rows("name", "maker")[:2])])
    assert len(skill.data) == 9
    assert f"/item/705 {said}" in skill.notes[0]


def test_redesigned_detail_pages_are_stale(shop, skill):
    workflow, _ = skill("details")
    for item in shop.items:
        shop.site[f"/item/{item['id']}"] = html(f"<p>Made by {item['maker']}</p>", item["name"])
    assert verdict(workflow.run()) == ("stale", None)


def test_an_example_may_lack_a_detail(shop, learned):
    rows = shop.rows(*LINKED)
    assert learned(Given(shop.serve(), [rows[2], rows[0]])).run().data == rows


def test_a_field_that_some_detail_pages_lack_is_noted(shop):
    notes = learn([Given(shop.serve(), shop.rows(*LINKED)[:2])]).notes
    assert [note.partition(",")[0] for note in notes] == ["colour is missing in 3 of 10 records"]


def test_links_that_change_something_are_not_tried_for_details(shop):
    shop.site["/list"] = html(cards(shop.items).replace("<h2>", '<a href="/cart/add?id=1">Buy</a><h2>'))
    with pytest.raises(Declined, match="maker: 'Nobody' is not on"):
        learn([Given(shop.site.url("/list"), [shop.rows()[0] | {"maker": "Nobody"}])])
    assert shop.site.visited == ["/list", "/item/700"]


def test_a_mistyped_detail_is_shown_against_the_records_own_page(shop):
    with pytest.raises(Declined, match=r"/item/700. The nearest text is 'Alder Works'"):
        learn([Given(shop.serve(), [{"name": "Copper kettle", "maker": "Alder Wroks"}])])


def test_one_page_at_most_does_not_look_for_details(shop):
    with pytest.raises(Declined, match="maker"):
        learn([Given(shop.serve(), shop.rows("name", "maker")[:2])], max_pages=1)
    assert shop.site.visited == ["/list"]


def test_details_of_a_long_list_leave_little_evidence(site, learned):
    shop = Shop(site, 60 * SIZE)
    workflow = learned(Given(shop.serve(), shop.rows(*LINKED)[:2]))
    assert len(list((workflow.folder / "evidence/pages").iterdir())) <= 10
    assert verdict(workflow.run()) == ("ok", shop.rows(*LINKED))


@pytest.mark.parametrize(("name", "requests"), [("details_of_the_cheapest", 3 + 2), ("first_few", 2)])
def test_only_the_pages_of_kept_records_are_fetched(skill, name, requests):
    assert skill(name)[0].run().requests == requests


@pytest.mark.parametrize("name", ["dearest", "sum", "count", "details_of_the_cheapest"])
def test_no_rank_or_sum_is_given_over_a_part_of_the_list(shop, skill, name):
    workflow, _ = skill(name)
    shop.site["/list?page=3"] = Reply(status=403)
    assert verdict(workflow.run()) == ("partial", None)


def test_a_filters_value_can_be_a_parameter(shop, skill):
    outcome = skill("where_a_parameter")[0].run({"budget": "200", "text": "Oak"})
    assert verdict(outcome) == ("ok", [shop.rows()[1]])


@pytest.mark.parametrize(
    ("steps", "message"),
    [
        (Steps(sort="cost"), "no field 'cost'.*name, price"),
        (Steps(aggregate="sum", of="name"), "name is text"),
    ],
)
def test_a_step_that_cannot_work_is_declined(shop, steps, message):
    with pytest.raises(Declined, match=message):
        learn([Given(shop.serve(), shop.rows()[:2])], steps=steps)


def test_one_record_of_a_list_is_found_wherever_it_has_moved(shop, skill):
    workflow, expected = skill("one_record_of_a_list")
    wanted = expected()
    shop.items.append(shop.items.pop(2))
    assert verdict(workflow.run()) == ("ok", wanted)
    shop.site["/list?page=3"] = Reply(status=403)
    assert verdict(workflow.run()) == ("partial", None)
    del shop.site["/list?page=3"], shop.items[-1]
    assert verdict(workflow.run()) == ("stale", None)


@pytest.mark.parametrize("name", [name for name in SHAPES if name.startswith("parameter_in")])
def test_a_parameter_is_encoded_for_its_place(shop, skill, name):
    workflow, _ = skill(name)
    shop.items[4]["name"] = words = 'Tee & café / 50% "a+b"?#{x}='
    assert verdict(workflow.run({"words": words})) == ("ok", [shop.rows()[4]])


def test_a_parameter_is_kept_on_later_pages(shop, learned):
    def listing(request):
        words, number = request.query["q"], int(request.query.get("page", 1))
        found = [item for item in shop.items if words in item["name"]]
        onward = f'<a href="?q={words}&amp;page={number + 1}">Next</a>' * (3 * number < len(found))
        return html(cards(found[3 * number - 3 : 3 * number]) + onward)

    shop.stock(30)
    shop.site["/find"] = listing
    rows = [row for row in shop.rows() if "as" in row["name"]]
    workflow = learned(Given(shop.site.url("/find?q=as"), rows[:2]), params={"words": "as"})
    assert workflow.run({"words": "l"}).data == [row for row in shop.rows() if "l" in row["name"]]


@pytest.mark.parametrize("name", ["number", "date", "text"])
def test_a_parameter_may_share_its_name_with_a_reader(shop, learned, name):
    workflow = learned(Given(shop.site.url("/item/700"), shop.rows()[0]), params={name: "700"})
    assert workflow.run({name: "704"}).data == shop.rows()[4]


def test_a_parameter_that_would_change_nothing_is_declined(shop):
    with pytest.raises(Declined, match="brand='acme' is in no address"):
        learn([Given(shop.site.url("/item/700"), shop.rows()[0])], params={"brand": "acme"})


@pytest.mark.parametrize(
    ("name", "advice"), [("Max-Price", "max_price"), ("page", "my_page"), ("for", "my_for")]
)
def test_a_parameter_needs_a_python_name(shop, name, advice):
    with pytest.raises(Usage, match=f"Try '{advice}'"):
        learn([Given(shop.site.url("/item/700"), shop.rows()[0])], params={name: "700"})


def all_text(folder):
    files = [path for path in folder.rglob("*") if path.is_file()]
    return b"".join(gzip.decompress(f.read_bytes()) if f.suffix == ".gz" else f.read_bytes() for f in files)


def test_the_tokens_of_a_next_button_are_in_none_of_the_skills_files(shop, learned):
    def listing(request):
        number = int(request.form.get("to", 1))
        if number > 1 and request.form["csrf"] != f"0f3a-secret-of-page-{number - 1}":
            return Reply(status=403)
        token = f'<input type="hidden" name="csrf" value="0f3a-secret-of-page-{number}">'
        onward = f'<form method="post">{token}<button name="to" value="{number + 1}">Next</button></form>'
        return html(cards(shop.page(number)) + onward * (number < shop.last))

    shop.stock(30)
    shop.site["/list"] = listing
    workflow = learned(Given(shop.site.url("/list"), shop.rows()[:2]))
    assert b"secret" not in all_text(workflow.folder)
    assert (len(load_evidence(workflow.folder).output), workflow.run().data) == (3 * SIZE, shop.rows())


def test_a_forms_token_is_in_none_of_the_skills_files(shop, learned):
    [first] = SHAPES["parameter_in_a_submitted_form"](shop, None).examples
    workflow = learned(first, Given(first.url, [shop.rows()[1]], submit={"q": "Oak"}))
    text = all_text(workflow.folder)
    assert [token[3:-2].encode() in text for token in shop.tokens] == [False, False]
    assert b"carriedtoken" in text
    assert b"visit=" not in text


@pytest.mark.parametrize("name", ["lists_of_two_sites", "one_record_of_each_site"])
def test_one_site_of_several_that_fails_is_partial(shop, skill, name):
    workflow, expected = skill(name)
    shop.rival.site.routes = {"*": Reply(status=403)}
    assert verdict(workflow.run()) == ("partial", [row for row in expected() if row in only(shop.items)])


def test_one_site_of_several_that_is_redesigned_is_stale(shop, skill):
    workflow, _ = skill("lists_of_two_sites")
    shop.rival.site["/prices"] = html(cards(shop.rival.items))
    assert verdict(workflow.run()) == ("stale", None)


def test_a_field_that_cannot_be_compiled_can_be_dropped(shop, learned):
    given = Given(shop.serve(), [row | {"verdict": "A bargain"} for row in shop.rows()[:2]])
    with pytest.raises(Declined) as declined:
        learn([given])
    assert declined.value.fields == ["verdict"]
    assert learned(given, drop=["verdict"]).run().data == shop.rows()


def test_dropping_a_field_that_no_example_has_is_a_typo(shop):
    with pytest.raises(Usage, match=r"prize.*name, price"):
        learn([Given(shop.serve(), shop.rows()[:2])], drop=["prize"])
