import gzip
import itertools
import time
from email.utils import formatdate

import pytest
from loopback import Reply, in_turn, redirect
from shop_pages import LAMP, item, verdict

from wellworn.runtime import limits, load_workflow
from wellworn.runtime.fetch import Politeness

POST = "return ITEM.on(run.post(url, form={'q': 'lamp'}))"


def hang_up(request):
    raise ConnectionAbortedError


@pytest.mark.parametrize("status", [301, 302, 303, 307, 308])
def test_redirects_are_followed(site, replay, status):
    site["/"], site["/a/b"] = redirect("/a/b", status), redirect("../lamp?x=a b", status)
    site["/lamp"] = item()
    assert replay().data == LAMP
    assert site.visited[-1] == "/lamp?x=a%20b"


def test_a_redirect_keeps_bytes_that_are_not_utf8(site, replay):
    site["/"], site["/lamp"] = redirect("/lamp?q=caf\xe9"), item()
    assert replay().data == LAMP
    assert site.visited[-1].lower() == "/lamp?q=caf%e9"


def test_a_redirect_loop_ends(site, replay):
    site["/"] = redirect("/")
    assert verdict(replay()) == (1, "limit")
    assert len(site.visited) == limits.REDIRECTS + 1


@pytest.mark.parametrize(("status", "method", "body"), [(303, "GET", b""), (307, "POST", b"q=lamp")])
def test_a_redirected_post(site, replay, status, method, body):
    site["/"], site["/found"] = redirect("/found", status), item()
    assert replay(POST).data == LAMP
    assert (site.requests[-1].method, site.requests[-1].body) == (method, body)


def test_headers_and_forms_do_not_follow_a_redirect_to_another_origin(site, make_site, replay):
    other = make_site({"/lamp": item()})
    site["/"] = redirect(other.url("/lamp"), 307)
    named = f"other_url: str = {other.url()!r}"
    first = "run.get(other_url + 'lamp')\n"
    assert (
        replay(first + "return ITEM.on(run.get(url, headers={'X-Key': 'k'}))", parameters=named).data == LAMP
    )
    assert "X-Key" not in other.requests[-1].headers
    assert verdict(replay(first + POST, parameters=named)) == (1, "guard")
    assert {request.method for request in other.requests} == {"GET"}


@pytest.mark.parametrize("failure", [Reply(status=500), Reply(status=503), Reply(status=429)])
def test_a_passing_failure_is_retried_with_growing_waits(site, replay, waits, failure):
    site["/"] = in_turn(failure, failure, item())
    assert replay().data == LAMP
    assert 0 < waits[0] < waits[1]


@pytest.mark.parametrize(("status", "tries"), [(500, limits.RETRIES + 1), (403, 1), (404, 1)])
def test_retries_are_bounded(site, replay, status, tries):
    site["/"] = Reply(status=status)
    replay()
    assert len(site.visited) == tries


def test_a_body_that_breaks_off_is_retried(site, replay):
    short = Reply(item(), headers={"Content-Length": 999, "Connection": "close"})
    site["/"] = in_turn(short, item())
    assert replay().data == LAMP
    site["/"] = short
    assert verdict(replay()) == (1, "cut-short")


@pytest.mark.parametrize("route", [Reply(status=503), hang_up])
def test_a_post_is_sent_once(site, replay, route):
    site["/"] = route
    assert verdict(replay(POST)) == (1, "down")
    assert site.visited == ["/"]


def test_retry_after_is_obeyed(site, replay, waits):
    site["/"] = in_turn(Reply(status=429, headers={"Retry-After": 7}), item())
    assert (replay().data, waits) == (LAMP, [7])


@pytest.mark.parametrize("asked", ["soon", "-1", "Mon, 01 Jan 99999 00:00:00 GMT"])
def test_a_senseless_retry_after_is_ignored(site, replay, asked):
    site["/"] = in_turn(Reply(status=503, headers={"Retry-After": asked}), item())
    assert replay().data == LAMP


@pytest.mark.parametrize("as_date", [False, True])
def test_a_long_retry_after_closes_only_that_site(site, make_site, write_skill, as_date):
    asked = formatdate(time.time() + 3600, usegmt=True) if as_date else 3600
    site["/"] = in_turn(Reply(status=429, headers={"Retry-After": asked}), item())
    workflow, politeness = load_workflow(write_skill()), Politeness()
    assert [verdict(workflow.run(politeness=politeness)) for _ in range(2)] == [(1, "rate-limited")] * 2
    assert site.visited == ["/"]
    assert workflow.run({"url": make_site({"/": item()}).url()}, politeness=politeness).data == LAMP


def test_a_site_that_hangs_times_out(site, replay, monkeypatch):
    monkeypatch.setenv("WELLWORN_TIMEOUT", "0.1")
    site["/"] = lambda request: site.closed.wait() and item()
    assert verdict(replay(options="(ignore_robots=True)")) == (1, "down")


def test_a_body_that_trickles_times_out(site, replay, monkeypatch):
    monkeypatch.setenv("WELLWORN_TIMEOUT", "0.1")
    site["/"] = lambda request: (b" " for _ in iter(lambda: site.closed.wait(0.01), True))
    assert verdict(replay(options="(ignore_robots=True)")) == (1, "down")


def test_the_run_has_a_time_limit(site, replay, monkeypatch):
    site["/"] = item()
    monkeypatch.setattr(limits, "RUN_SECONDS", limits.RUN_SECONDS)
    body = "run.get(url)\nfrom wellworn.runtime import limits\nlimits.RUN_SECONDS = 0\nrun.get(url)"
    assert verdict(replay(body)) == (1, "limit")


@pytest.mark.parametrize("kind", ["announced", "endless", "gzip bomb"])
def test_the_size_cap(site, replay, monkeypatch, kind):
    monkeypatch.setattr(limits, "BODY_BYTES", 1_000_000)
    big = item().encode() + b" " * 5_000_000
    site["/"] = {
        "announced": big,
        "endless": itertools.repeat(b" " * 65_536),
        "gzip bomb": Reply(gzip.compress(big), headers={"Content-Encoding": "gzip"}),
    }[kind]
    assert verdict(replay()) == (1, "limit")


def test_a_compressed_page_in_a_legacy_encoding(site, replay):
    headers = {"Content-Encoding": "gzip", "Content-Type": "text/html; charset=windows-1251"}
    site["/"] = Reply(gzip.compress(item("Лампа").encode("cp1251")), headers=headers)
    assert replay().data["name"] == "Лампа"


def test_trailers_do_not_hide_the_headers(site, replay):
    page = item("Лампа").encode("cp1251")
    chunked = b"%x\r\n%s\r\n0\r\nServer-Timing: db;dur=5\r\n\r\n" % (len(page), page)
    headers = {"Transfer-Encoding": "chunked", "Content-Type": "text/html; charset=windows-1251"}
    site["/"] = Reply(iter([chunked]), headers=headers)
    assert replay().data["name"] == "Лампа"


def test_the_user_agent_is_honest_and_can_be_set(site, replay, monkeypatch):
    replay()
    assert site.requests[-1].headers["User-Agent"].startswith("wellworn/")
    monkeypatch.setenv("WELLWORN_USER_AGENT", "price-watch (me@shop.example)")
    replay()
    assert site.requests[-1].headers["User-Agent"] == "price-watch (me@shop.example)"


def test_cookies_last_for_one_run(site, write_skill):
    site["/"] = redirect("/lamp", headers={"Set-Cookie": "visit=1"})
    site["/lamp"] = item()
    workflow, politeness = load_workflow(write_skill()), Politeness()
    assert [workflow.run(politeness=politeness).data for _ in range(2)] == [LAMP, LAMP]
    assert [request.headers["Cookie"] for request in site.requests[1:]] == [None, "visit=1"] * 2


def test_accept_and_accept_language_are_sent_unless_the_script_has_its_own(site, replay):
    site["/"] = item()
    replay()
    usual = site.requests[-1].headers
    assert (usual["Accept"].split(",")[0], usual["Accept-Language"]) == ("text/html", "en-US,en;q=0.9")
    replay("return ITEM.on(run.get(url, headers={'accept-language': 'de'}))")
    own = site.requests[-1].headers
    assert (own.get_all("Accept-Language"), own["Accept"]) == (["de"], usual["Accept"])
