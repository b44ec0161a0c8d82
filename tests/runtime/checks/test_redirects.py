import pytest
from learning import URL, Learned
from loopback import redirect
from shop_pages import LAMP, item, verdict

from wellworn.runtime.checks.redirects import leads_elsewhere

SHOP = "http://shop.example"


@pytest.mark.parametrize(
    ("asked", "landed"),
    [
        ("/item/1", "/item/1/"),
        ("/item/1", "/de-DE/item/1?from=old"),
        ("/item/1", "/item/1-copper-kettle"),
        ("/item/1", "/item/1/copper-kettle"),
        ("/item/1", "/view?id=1"),
        ("/item/1/copper-kettle", "/item/1/kettle"),
        ("/copper-kettle-p4711.html", "/kettle/4711"),
        ("/item.php?id=7", "/products/7"),
        ("/item/p1234", "/products/p1234-kettle"),
        ("/2024/05/Copper_Kettle", "/blog/copper-kettle"),
        ("/v1/items", "/v2/items"),
        ("/list", "/list/page/1"),
        ("/list/page/9", "/list"),
        ("/list/index.html", "/shop/list"),
        ("/", "/start"),
    ],
)
def test_redirects_to_the_same_thing(asked, landed):
    assert not leads_elsewhere(SHOP + asked, "https://www.shop.example" + landed)


@pytest.mark.parametrize(
    ("asked", "landed"),
    [
        ("/item/1", "/item/2"),
        ("/item/1", "/item/12"),
        ("/p/123", "/p/124"),
        ("/item/1", "/kettles?page=1"),
        ("/item/123/reviews", "/item/124/reviews"),
        ("/item.php?id=7", "/item.php?id=8"),
        ("/kettles/copper-kettle", "/kettles"),
        ("/shop/12/345", "/shop/12"),
        ("/2024/05/kettles", "/2024/05/stools"),
        ("/list", "/sale"),
    ],
)
def test_redirects_to_another_thing(asked, landed):
    assert leads_elsewhere(SHOP + asked, SHOP + landed)


def test_another_things_page_is_gone_unless_the_script_expects_a_redirect(site, replay):
    site["/item/1"], site["/item/2"] = redirect("/item/2", 301), item()
    assert verdict(replay(url=site.url("/item/1"))) == (2, "gone")
    assert replay("return ITEM.on(run.get(url, redirects=True))", url=site.url("/item/1")).data == LAMP


def test_a_redirect_to_a_login_is_not_gone(site, replay):
    site["/item/1"], site["/login"] = redirect("/login"), "<form><input type=password></form>"
    assert verdict(replay(url=site.url("/item/1"))) == (1, "logged-out")


def test_a_redirect_from_one_name_to_another_is_gone(site, replay):
    site["/lamp"], site["/sale"] = redirect("/sale"), item("Desk lamp")
    assert ((outcome := replay(url=site.url("/lamp"))).status, outcome.drift) == ("ok", [])
    site["/sale"] = item("Stool")
    assert verdict(replay(url=site.url("/lamp"))) == (2, "gone")


def goods(heading):
    items = (f"<li class=good><h2>{name}</h2></li>" for name in ("Oak oar", "Tin cup", "Fog horn"))
    return f"<h1>{heading}</h1><ul>{''.join(items)}</ul>"


@pytest.mark.parametrize(
    ("path", "heading", "reason"),
    [
        ("/store/range", "What we sell", None),
        ("/store/range", "Clearance", "gone"),
        ("/find?q=all", "What we sell", "gone"),
        ("/", "What we sell", "gone"),
    ],
)
def test_a_learned_page_has_moved_if_it_keeps_its_heading(path, heading, reason):
    learned = Learned(goods("What we sell"), [{"name": "Oak oar"}, {"name": "Tin cup"}])
    outcome = learned.on(goods(heading), url=URL.replace("/goods", path))
    assert (outcome.reason, outcome.data) == (reason, None if reason else learned.data)
