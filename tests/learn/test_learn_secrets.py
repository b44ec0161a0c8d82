"""Cookies stay out of what is stored, and so does a key in an address."""

import gzip

import pytest
from catalogue import cards, html
from loopback import Reply, redirect

from wellworn.explorer import Given, learn
from wellworn.runtime import Usage

SESSION = "9f8Ae7d6c5b4a3921100"


def stored(folder):
    files = [path for path in folder.rglob("*") if path.is_file()]
    return b"".join(gzip.decompress(p.read_bytes()) if p.suffix == ".gz" else p.read_bytes() for p in files)


def test_a_cookie_that_pages_and_links_repeat_is_not_stored(shop, learned, tmp_path, monkeypatch):
    def listing(request):
        number = int(request.query.get("page", 1))
        if SESSION not in (request.headers["Cookie"] or ""):
            return redirect("/list", headers={"Set-Cookie": f"sid={SESSION}; Path=/", "set-cookie": "seen=1"})
        if number > 1 and request.query["sid"] != SESSION:
            return Reply(status=403)
        onward = f'<a rel="next" href="?page={number + 1}&sid={SESSION}">Next</a>' * (number < shop.last)
        return html(f'<script>var sid = "{SESSION}"</script>{cards(shop.page(number))}{onward}')

    monkeypatch.setenv("WELLWORN_HOME", str(tmp_path / "home"))
    shop.site["/list"] = listing
    workflow = learned(Given(shop.site.url("/list"), shop.rows()[:2]))
    assert workflow.run().data == shop.rows()
    for folder in (workflow.folder, tmp_path / "home"):
        assert b"var sid" in (kept := stored(folder))
        assert SESSION.encode() not in kept


def test_a_cookie_that_remembers_what_was_asked_for_is_left_in_the_page(site, learned):
    page = html('<p class="sku">AB12CD34EF56GH</p>', "Lamp")
    site["/AB12CD34EF56GH"] = Reply(page, headers={"Set-Cookie": "viewed=AB12CD34EF56GH"})
    record = {"name": "Lamp", "sku": "AB12CD34EF56GH"}
    assert learned(Given(site.url("/AB12CD34EF56GH"), record)).run().data == record


@pytest.mark.parametrize("name", ["api_key", "apiKey", "access_token", "client_secret", "x-api-key"])
def test_a_credential_in_the_address_is_refused_before_anything_is_stored(shop, home, name):
    with pytest.raises(Usage, match="--secret") as refusal:
        learn([Given(f"{shop.serve()}?{name}=k7788990011", shop.rows()[:2])])
    assert ("k7788" in str(refusal.value), shop.site.requests, stored(home)) == (False, [], b"")


@pytest.mark.parametrize(("name", "params"), [("key", {}), ("api_key", {"api_key": "k7788990011"})])
def test_a_key_that_may_be_public_is_pointed_out(shop, name, params):
    given = Given(f"{shop.serve()}?keyword=homeware&{name}=k7788990011", shop.rows()[:2])
    [note] = learn([given], params=params).notes
    assert f"{name}=$NAME" in note
