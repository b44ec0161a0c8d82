"""Lists that go on over several pages."""

import pytest
from catalogue import SIZE, Shop, cards, html, product, table
from loopback import Reply, redirect
from pagers import PAGERS, token

from wellworn.compiler import Declined
from wellworn.explorer import Given, learn


def example(shop, pager="rel_next"):
    return Given(expected=shop.rows()[:2], **PAGERS[pager](shop))


@pytest.mark.parametrize("pager", PAGERS)
def test_a_list_is_read_to_its_real_end(shop, learned, pager):
    workflow = learned(example(shop, pager))
    for count in (10, 23, 16, 3):
        shop.stock(count)
        outcome = workflow.run()
        assert (outcome.problems, outcome.data) == ([], shop.rows())


@pytest.mark.parametrize("pager", PAGERS)
def test_a_list_that_had_one_page_is_whole_when_it_has_grown(site, learned, pager):
    shop = Shop(site, 3)
    workflow = learned(example(shop, pager))
    shop.stock(14)
    outcome = workflow.run()
    assert (outcome.problems, outcome.data) == ([], shop.rows())


@pytest.mark.parametrize("pager", PAGERS)
def test_max_pages_is_kept_in_the_skill(shop, learned, pager):
    outcome = learned(example(shop, pager), max_pages=2).run()
    assert (outcome.problems, outcome.data, outcome.requests) == ([], shop.rows()[: 2 * SIZE], 2)


@pytest.mark.parametrize("pager", ["rel_next", "json_echoed_page", "json_cursor", "post_button"])
def test_one_page_at_most_fetches_no_other(shop, learned, pager):
    workflow = learned(example(shop, pager), max_pages=1)
    assert len(shop.site.visited) == 1
    outcome = workflow.run()
    assert (outcome.problems, outcome.data) == ([], shop.rows()[:SIZE])


@pytest.mark.parametrize(
    "instead",
    ['<button class="load" onclick="more()">Load more</button>', '<a href="#" data-to="2">Next</a>'],
)
@pytest.mark.parametrize("pager", ["rel_next", "japanese"])
def test_a_lost_next_link_is_never_ok(shop, learned, pager, instead):
    workflow = learned(example(shop, pager))
    shop.serve(lambda number: instead)
    assert workflow.run().status == "stale"


@pytest.mark.parametrize("pager", ["rel_next", "japanese", "repeated_last_page"])
def test_a_list_that_shrank_to_one_full_page_is_ok_with_a_note(shop, learned, pager):
    workflow = learned(example(shop, pager))
    shop.stock(SIZE)
    outcome = workflow.run()
    assert (outcome.problems, outcome.data, len(outcome.drift)) == ([], shop.rows(), 1)


@pytest.mark.parametrize("number", [2, 3])
@pytest.mark.parametrize("redirected", [False, True])
def test_a_next_link_that_leads_back_to_the_start_is_partial(shop, learned, number, redirected):
    workflow = learned(example(shop))
    first = html(cards(shop.page(1)) + '<a rel="next" href="/list?page=2">Next</a>')
    shop.site[f"/list?page={number}"] = redirect("/list?page=1") if redirected else first
    outcome = workflow.run()
    assert (outcome.status, outcome.data) == ("partial", shop.rows()[: (number - 1) * SIZE])


ENDS = {
    "notice": lambda shop: html("<p>No products found.</p>"),
    "blank": lambda shop: html(""),
    "gone": lambda shop: Reply(status=404),
    "repeat": lambda shop: html(cards(shop.page(1))),
}


@pytest.mark.parametrize("end", ENDS)
def test_page_numbers_end_only_as_they_were_learned_to(shop, learned, end):
    shop.site["/list"] = lambda request: (
        html(cards(items)) if (items := shop.page(int(request.query["page"]))) else ENDS[end](shop)
    )
    workflow = learned(Given(shop.site.url("/list?page=1"), shop.rows()[:2]))
    for count in (SIZE, 2 * SIZE, 10):
        shop.stock(count)
        assert ((outcome := workflow.run()).problems, outcome.data) == ([], shop.rows())
    others = [page(shop) for name, page in ENDS.items() if name not in (end, "notice")]
    for second in (*others, html(table(shop.page(2)))):
        shop.site["/list?page=2"] = second
        assert ((outcome := workflow.run()).status, outcome.data) == ("partial", shop.rows()[:SIZE])


@pytest.mark.parametrize("pager", ["opaque_german", "opaque_rel_next", "post_button", "postback"])
@pytest.mark.parametrize("size", [3, 4, 6])
def test_a_pager_that_now_needs_a_script_is_never_ok(shop, learned, pager, size):
    given = example(shop, pager)
    workflow = learned(given)
    button = '<button type="button" onclick="more()">Load more</button>'
    shop.site[given.url.removeprefix(shop.site.origin)] = html(cards(shop.items[:size]) + button)
    assert workflow.run().status == "stale"


@pytest.mark.parametrize("pager", ["json_cursor", "json_next_address", "json_link_header"])
def test_a_lost_cursor_is_never_ok(shop, learned, pager):
    workflow = learned(example(shop, pager))
    whole = shop.site.routes["/api"]

    def without_cursor(request):
        reply = whole(request)
        if isinstance(reply, Reply):
            return reply.body
        return {key: value for key, value in reply.items() if isinstance(value, list)}

    shop.site["/api"] = without_cursor
    assert workflow.run().status == "stale"


def test_the_size_of_a_page_is_counted_with_the_records_as_they_are_learned_in_the_end(shop, learned):
    rows = [row | {"stock": 2 + 7 * place} for place, row in enumerate(shop.rows())]  # 2 is also in the pager
    for item, row in zip(shop.items, rows, strict=True):
        shop.site[f"/item/{item['id']}"] = html(
            f"<dl><dt>Stock</dt><dd>{row['stock']}</dd></dl>", row["name"]
        )
    workflow = learned(Given(shop.serve(), rows[:2]))
    shop.stock(0)
    shop.items = [product(0)]
    assert ((outcome := workflow.run()).data, outcome.drift) == (rows[:1], [])


def test_a_restyled_next_link_is_still_followed(shop, learned):
    workflow = learned(example(shop))
    shop.serve(lambda number: f'<a class="b7" href="?page={number + 1}">Suivant</a>')
    assert workflow.run().data == shop.rows()


def test_a_later_page_that_fails_is_partial(shop, learned):
    workflow = learned(example(shop))
    shop.site["/list?page=3"] = Reply(status=403)
    outcome = workflow.run()
    assert (outcome.status, outcome.data) == ("partial", shop.rows()[: 2 * SIZE])


def test_a_later_page_that_fails_while_learning_gives_no_skill(shop):
    given = example(shop)
    shop.site["/list?page=2"] = Reply(status=403)
    with pytest.raises(Declined, match=r"page=2 answered HTTP 403"):
        learn([given])


def test_an_example_may_be_from_a_later_page(shop, learned):
    rows = shop.rows()
    assert learned(Given(shop.serve(), [rows[0], rows[9]])).run().data == rows


@pytest.mark.parametrize("words", ["{} results", "Showing 1–4 of {}", "{} Artikel gefunden"])
def test_fewer_records_than_the_page_claims_is_partial(shop, learned, words):
    url = shop.serve(before=lambda: f'<p class="count">{words.format(10)}</p>')
    workflow = learned(Given(url, shop.rows()[:2]))
    assert workflow.run().status == "ok"
    shop.stock(7)
    outcome = workflow.run()
    assert (outcome.status, outcome.data) == ("partial", shop.rows())


def test_a_claimed_total_vouches_for_a_list_that_shrank_to_one_full_page(shop, learned):
    url = shop.serve(before=lambda: f'<p class="count">{len(shop.items)} results</p>')
    workflow = learned(Given(url, shop.rows()[:2]))
    shop.stock(SIZE)
    outcome = workflow.run()
    assert (outcome.problems, outcome.data) == ([], shop.rows())


@pytest.mark.parametrize(
    "sign",
    [
        '<p class="count">10 results</p>',
        '<button type="button" onclick="more()">Load more</button>',
        '<div class="pagination"><span>1</span> <a href="#" onclick="show(2)">2</a></div>',
    ],
)
def test_a_list_that_goes_on_out_of_reach_is_declined_until_the_user_settles_for_less(shop, learned, sign):
    shop.site["/list"] = html(cards(shop.page(1)) + sign)
    given = Given(shop.site.url("/list"), shop.rows()[:2])
    with pytest.raises(Declined, match="--max-pages 1"):
        learn([given])
    outcome = learned(given, max_pages=1).run()
    assert (outcome.problems, outcome.data) == ([], shop.rows()[:SIZE])


def test_a_dead_next_button_means_nothing_where_the_total_is_all_there(shop, learned):
    shop.site["/list"] = html(f'<p class="count">4 results</p>{cards(shop.page(1))}<a href="#">Next</a>')
    assert learned(Given(shop.site.url("/list"), shop.rows()[:2])).run().status == "ok"


def test_a_slide_shows_next_button_is_not_the_lists(shop, learned):
    url = shop.serve(before=lambda: '<div><img src="/1.jpg" alt=""><button type="button">Next</button></div>')
    workflow = learned(Given(url, shop.rows()[:2]))
    shop.stock(3)
    assert workflow.run().status == "ok"


def test_a_next_chapter_that_appears_later_is_not_read_as_a_page(shop, learned):
    shop.site["/list"], shop.site["/garden"] = html(cards(shop.page(1))), html(cards(shop.page(2)), "Garden")
    workflow = learned(Given(shop.site.url("/list"), shop.rows()[:2]))
    shop.site["/list"] = html(cards(shop.page(1)) + '<a href="/garden">Next</a>')
    outcome = workflow.run()
    assert (outcome.problems, outcome.data) == ([], shop.rows()[:SIZE])


def test_an_id_that_is_named_like_a_page_number_is_not_counted_up(shop, learned):
    shop.site["/"] = lambda request: html(
        cards(shop.page(int(request.query["p"]) - 40)), f"Set {request.query['p']}"
    )
    assert learned(Given(shop.site.url("/?p=41"), shop.rows()[:2])).run().data == shop.rows()[:SIZE]


def test_a_guessed_cursor_that_the_site_ignores_is_stale(site, learned):
    rows = Shop(site).rows()
    site["/api"] = {"items": rows[:3], "next_cursor": None}
    workflow = learned(Given(site.url("/api"), rows[:2]))
    site["/api"] = {"items": rows[:SIZE], "next_cursor": "b7"}
    assert workflow.run().status == "stale"


@pytest.mark.parametrize("sign", [{"has_more": True}, {"totalPages": 3}, {"meta": {"total": 10}}])
def test_an_api_that_says_there_is_more_out_of_reach_is_declined(shop, sign):
    shop.site["/api"] = {"items": shop.rows()[:SIZE], **sign}
    with pytest.raises(Declined, match="--max-pages 1"):
        learn([Given(shop.site.url("/api"), shop.rows()[:2])])


def test_the_next_chapter_and_another_order_are_not_the_next_page(shop, learned):
    links = (
        f'<a href="/garden">Next</a> <a href="/list?sort=price">Cheapest</a> <a href="/v/{token(1)}">Sale</a>'
    )
    shop.site["/list"] = html(cards(shop.page(1)) + links)
    shop.site["/list?sort=price"] = html(cards(shop.page(1)[::-1]) + links)
    shop.site["/garden"] = html(cards(shop.page(2)), "Garden")
    shop.site[f"/v/{token(1)}"] = html(cards(shop.page(3)) + links)
    assert learned(Given(shop.site.url("/list"), shop.rows()[:2])).run().data == shop.rows()[:SIZE]


def test_a_long_list_is_fetched_once_and_leaves_little_evidence(site, learned):
    shop = Shop(site, 200 * SIZE - 1)
    workflow = learned(example(shop))
    assert len(site.visited) == len(set(site.visited)) == 200
    assert len(list((workflow.folder / "evidence/pages").iterdir())) <= 4
    assert workflow.run().data == shop.rows()
