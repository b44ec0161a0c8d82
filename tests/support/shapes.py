"""Every shape of skill. Each serves a shop, and gives the examples, the options, and what a run must give."""

import secrets
from dataclasses import dataclass, field
from html import escape
from urllib.parse import unquote

from catalogue import Shop, cards, detail, html, only, table
from loopback import Reply
from pagers import PAGERS

from wellworn.compiler import Steps
from wellworn.compiler.selection import parse_condition
from wellworn.explorer import Given

SHAPES = {}


@dataclass
class Shape:
    examples: list
    expected: object
    """A function, since the shop's stock may change."""
    options: dict = field(default_factory=dict)


def shape(function):
    SHAPES[function.__name__] = function
    return function


def paged(name):
    return lambda shop, make_site: Shape([Given(expected=shop.rows()[:2], **PAGERS[name](shop))], shop.rows)


def stepped(expected, names=("name", "price"), params=None, where=(), **steps):
    def serve(shop, make_site):
        options = {"steps": Steps(where=list(map(parse_condition, where)), **steps), "params": params}
        return Shape(
            [Given(shop.serve(), shop.rows(*names)[:2])], lambda: expected(shop.rows(*names)), options
        )

    return serve


def by_price(rows):
    return sorted(rows, key=lambda row: row["price"])


LINKED = ("name", "price", "maker", "colour")

SHAPES |= {
    "where": stepped(lambda rows: [row for row in rows if row["price"] < 70], where=["price < 70"]),
    "where_a_parameter": stepped(
        lambda rows: [row for row in rows if row["price"] <= 70.5 and "l" in row["name"]],
        params={"budget": "70.50", "text": "l"},
        where=["price <= 70.50", "name contains l"],
    ),
    "first_few": stepped(lambda rows: [r for r in rows if r["price"] > 50][:4], where=["price > 50"], top=4),
    "dearest": stepped(lambda rows: by_price(rows)[::-1][:3], sort="price", descending=True, top=3),
    "sum": stepped(lambda rows: {"sum_price": sum(r["price"] for r in rows)}, aggregate="sum", of="price"),
    "least": stepped(lambda rows: {"min_price": by_price(rows)[0]["price"]}, aggregate="min", of="price"),
    "count": stepped(
        lambda rows: {"count": sum(row["price"] > 50 for row in rows)},
        where=["price > 50"],
        aggregate="count",
    ),
    "details": stepped(list, LINKED),
    "details_of_the_cheapest": stepped(lambda rows: by_price(rows)[:2], LINKED, sort="price", top=2),
    "where_a_detail": stepped(
        lambda rows: [row for row in rows if row["price"] > 30 and row["colour"] != "green"],
        LINKED,
        where=["price > 30", "colour != green"],
    ),
}


@shape
def one_record(shop, make_site):
    def expected():
        return only(shop.items, "name", "price", "maker")[0]

    return Shape([Given(shop.site.url("/item/700"), expected())], expected)


@shape
def one_record_of_a_list(shop, make_site):
    return Shape([Given(shop.serve(), shop.rows()[2])], lambda: shop.rows()[2])


@shape
def details_with_their_links(shop, make_site):
    def expected():
        return [
            {"name": item["name"], "url": shop.site.url(f"/item/{item['id']}"), "maker": item["maker"]}
            for item in shop.items
        ]

    return Shape([Given(shop.serve(), expected()[:1])], expected)


@shape
def details_where_some_have_no_link(shop, make_site):
    def listing(request):
        body = cards(shop.items)
        return html(body.replace('<a href="/item/703">', "<a>"))

    def expected():
        return [{"name": i["name"], "maker": None if i["id"] == 703 else i["maker"]} for i in shop.items]

    shop.site["/list"] = listing
    return Shape([Given(shop.site.url("/list"), expected()[:2])], expected)


@shape
def details_in_json(shop, make_site):
    shop.site["/api"] = lambda request: [
        {"name": i["name"], "self": f"/api/one?id={i['id']}"} for i in shop.items
    ]
    shop.site["/api/one"] = lambda request: shop.items[int(request.query["id"]) - 700]
    return Shape(
        [Given(shop.site.url("/api"), shop.rows("name", "maker")[:2])], lambda: shop.rows("name", "maker")
    )


def matching(shop, words):
    return [item for item in shop.items if words in item["name"]]


def searched(shop, example):
    return Shape([example], lambda: only(matching(shop, "as")), {"params": {"words": "as"}})


@shape
def parameter_in_the_query(shop, make_site):
    shop.site["/find"] = lambda request: html(cards(matching(shop, request.query["q"])))
    return searched(shop, Given(shop.site.url("/find?lang=en&q=as"), only(matching(shop, "as"))[:2]))


@shape
def parameter_in_the_path(shop, make_site):
    shop.site["*"] = lambda request: (
        html(cards(matching(shop, unquote(request.path.split("/")[2]))))
        if request.path.startswith("/find/") and request.path.endswith("/all")
        else Reply(status=404)
    )
    return searched(shop, Given(shop.site.url("/find/as/all"), only(matching(shop, "as"))[:2]))


@shape
def parameter_in_a_form(shop, make_site):
    shop.site["/find"] = lambda request: html(cards(matching(shop, request.form["q"])))
    return searched(
        shop, Given(shop.site.url("/find"), only(matching(shop, "as"))[:2], form={"q": "as", "v": 2})
    )


@shape
def parameter_in_json(shop, make_site):
    shop.site["/find"] = lambda request: {"hits": only(matching(shop, request.json["filter"]["words"][0]))}
    body = {"filter": {"words": ["as"], "exact": False}, "limit": 100}
    return searched(shop, Given(shop.site.url("/find"), only(matching(shop, "as"))[:2], json=body))


@shape
def parameter_in_a_submitted_form(shop, make_site):
    """The form's token is good once, and only with the cookie that came with it."""
    shop.tokens, unspent = [], set()

    def form(request):
        shop.tokens.append(token := f"k9+{secrets.token_urlsafe(18)}/=")
        unspent.add((token, cookie := f"visit={secrets.token_hex(8)}"))
        fields = f'<input type="hidden" name="csrf" value="{token}"><input name="q"><button>Find</button>'
        return Reply(
            html(f'<form method="post" action="/find">{fields}</form>'), headers={"Set-Cookie": cookie}
        )

    def find(request):
        if (key := (request.form["csrf"], request.headers["Cookie"])) not in unspent:
            return Reply(status=403)
        unspent.remove(key)
        return html(cards(matching(shop, request.form["q"])))

    shop.site["/search"], shop.site["/find"] = form, find
    return searched(shop, Given(shop.site.url("/search"), only(matching(shop, "as"))[:2], submit={"q": "as"}))


def rival_of(shop, make_site):
    shop.rival = Shop(make_site(), 5, first=40)
    shop.rival.site["/prices"] = lambda request: html(table(shop.rival.items))
    return shop.rival


@shape
def lists_of_two_sites(shop, make_site):
    rival = rival_of(shop, make_site)
    examples = [Given(shop.serve(), shop.rows()[:2]), Given(rival.site.url("/prices"), rival.rows()[:2])]
    return Shape(examples, lambda: shop.rows() + rival.rows())


@shape
def cheapest_of_two_sites(shop, make_site):
    both = lists_of_two_sites(shop, make_site)
    return Shape(both.examples, lambda: by_price(both.expected())[:3], {"steps": Steps(sort="price", top=3)})


@shape
def one_record_of_each_site(shop, make_site):
    rival = rival_of(shop, make_site)
    rival.site["/offer"] = lambda request: detail(rival.items[0]).replace("price", "amount")
    examples = [
        Given(shop.site.url("/item/700"), shop.rows()[0]),
        Given(rival.site.url("/offer"), rival.rows()[0]),
    ]
    return Shape(examples, lambda: [shop.rows()[0], rival.rows()[0]])


ODD_NAMES = ['say "hi"', "it's {{ 7 * 7 }}", 'a\nb\\"""', "class", "价格 | `x`", "---", "__debug__"]
ODD_VALUES = ['"); raise SystemExit("', "{% raw %} {0} '''", "back\\slash\\", "两个\u2028词 <b>"]


def odd_rows(shop):
    return [
        {name: f"{ODD_VALUES[(item['id'] + n) % 3]} {item['id']}x{n}" for n, name in enumerate(ODD_NAMES)}
        for item in shop.items
    ]


@shape
def hostile_labels(shop, make_site):
    def listing(request):
        head = "".join(f"<th>{escape(name)}</th>" for name in ODD_NAMES)
        body = "".join(
            f"<tr>{''.join(f'<td>{escape(v)}</td>' for v in row.values())}</tr>" for row in odd_rows(shop)
        )
        return html(f"<table><tr>{head}</tr>{body}</table>")

    shop.site["/odd"] = listing
    return Shape([Given(shop.site.url("/odd"), odd_rows(shop)[:2])], lambda: odd_rows(shop))


@shape
def hostile_keys_and_values(shop, make_site):
    value, name = "\n".join(ODD_VALUES), ODD_NAMES[2]

    def rows():
        return [row | {name: value if place % 2 else "plain"} for place, row in enumerate(odd_rows(shop))]

    shop.site["/odd"] = lambda request: {ODD_NAMES[0]: rows() if request.json[name] == value else []}
    steps = Steps(where=[{"field": name, "operator": "==", "value": value}], sort=ODD_NAMES[1])
    return Shape(
        [Given(shop.site.url("/odd"), rows()[:2], json={name: value})],
        lambda: sorted(rows()[1::2], key=lambda row: row[ODD_NAMES[1]]),
        {"steps": steps, "params": {"label": value}},
    )
