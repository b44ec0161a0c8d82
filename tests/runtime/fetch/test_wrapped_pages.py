"""Pages that come packed, falsely labelled, or behind a page that only leads on."""

import gzip

import pytest
from loopback import Reply
from office import zipped
from shop_pages import LAMP, item, verdict

from wellworn.runtime import limits


@pytest.mark.parametrize("pack", [gzip.compress, lambda body: zipped({"lamp.html": body})])
def test_an_archive_stands_for_its_one_file(site, replay, monkeypatch, pack):
    site["/"] = body = pack(item().encode() + b" " * 20_000)
    assert replay().data == LAMP
    monkeypatch.setattr(limits, "BODY_BYTES", 10_000)
    assert verdict(replay()) == (1, "limit")
    site["/"] = body[:40]
    assert verdict(replay()) == (1, "cut-short")


@pytest.mark.parametrize("encoding", ["gzip", "UTF-8", "none"])
def test_a_false_content_encoding_is_ignored(site, replay, encoding):
    site["/"] = Reply(item(), headers={"Content-Encoding": encoding})
    assert replay().data == LAMP


def refresh(content):
    return f'<meta http-equiv="Refresh" content="{content}">'


@pytest.mark.parametrize(
    "page",
    [refresh("0; URL='/lamp'"), refresh("3;url=lamp") + "Moved", Reply(headers={"Refresh": "0;url=/lamp"})],
)
def test_a_refresh_is_followed(site, replay, page):
    site["/"], site["/lamp"] = page, item()
    assert replay().data == LAMP


@pytest.mark.parametrize(
    "head", [refresh("600; url=/away"), refresh("5"), f"<noscript>{refresh('0; url=/away')}</noscript>"]
)
def test_a_page_that_is_there_to_be_read_is_not_left(site, replay, head):
    site["/"] = head + item()
    assert (replay().data, site.visited) == (LAMP, ["/"])


def test_a_refresh_is_guarded_and_counted_as_a_redirect_is(site, make_site, replay):
    other = make_site({"/": item()})
    site["/"] = refresh(f"0; url={other.url()}")
    assert (verdict(replay()), other.requests) == ((1, "guard"), [])
    site["/"], site["/back"] = refresh("0; url=/back"), refresh("0; url=/")
    assert verdict(replay()) == (1, "limit")
