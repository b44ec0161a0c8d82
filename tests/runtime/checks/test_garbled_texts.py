"""Character sets, and mail addresses that a page hides."""

import base64

import pytest
from learning import URL, Learned

from wellworn.compiler import Example, Task, Trace, compile_trace
from wellworn.compiler.trace.trace import Replay
from wellworn.compiler.verify.replay import loaded
from wellworn.runtime.document import Document
from wellworn.runtime.fetch import Request, Response
from wellworn.runtime.requests import form_request, submission, with_value

GREEK = ["Το λιμάνι άνοιξε ξανά σήμερα", "Νέο ωράριο στη βιβλιοθήκη", "Η αγορά αλλάζει πλατεία"]
FRENCH = ["La jetée rouvre", "Fête du marché", "Été à la bibliothèque"]
PLAIN = ["The pier opens", "Market day", "Library hours"]
CHINESE = ["码头今天重新开放", "图书馆调整开放时间", "集市搬到新的广场"]


def listing(texts):
    return "<html><body><ul>" + "".join(
        f"<li class=n><h2>{text}</h2><p>No. {9 + n}</p>" for n, text in enumerate(texts)
    )


def served(html, codec, label, url=URL):
    kind = f"text/html; charset={label}" if label else "text/html"
    return Response(url, 200, {"content-type": kind}, html.encode(codec))


def replayed(learned_on, example, later, url=URL, params=None, later_params=None):
    trace, replay = Trace(Task(urls=[url], max_pages=1, params=params or {})), Trace(Task())
    trace.append(Example(fetch=trace.record(Request(url), learned_on), expected=[{"title": example}]))
    skill = compile_trace(trace)
    replay.record(Request(later.url), later)
    workflow = loaded(skill.script, skill.schema, skill.evidence.baselines)
    return workflow.run(later_params, fetcher=Replay(replay))


@pytest.mark.parametrize(
    ("texts", "before", "after"),
    [
        (GREEK, ("cp1253", "windows-1253"), ("cp1253", None)),
        (GREEK, ("cp1253", None), ("utf-8", "utf-8")),
        (CHINESE, ("gbk", None), ("gb18030", "gb18030")),
        (FRENCH, ("utf-8", "utf-8"), ("cp1252", "iso-8859-1")),
    ],
)
def test_a_character_set_may_be_unnamed_or_change(texts, before, after):
    outcome = replayed(served(listing(texts), *before), texts[0], served(listing(texts), *after))
    assert (outcome.status, outcome.data) == ("ok", [{"title": text} for text in texts])


@pytest.mark.parametrize(
    ("first", "texts", "before", "after"),
    [
        (GREEK, GREEK, ("cp1253", "windows-1253"), ("cp1253", "iso-8859-1")),
        (GREEK, GREEK, ("cp1253", "windows-1253"), ("cp1253", "utf-8")),
        (GREEK, GREEK, ("utf-8", "utf-8"), ("utf-8", "windows-1251")),
        (GREEK, GREEK, ("utf-8", "utf-8"), ("cp1253", "windows-1252")),
        (CHINESE, CHINESE, ("gbk", "gbk"), ("gbk", "euc-kr")),
        (PLAIN, FRENCH, ("utf-8", "iso-8859-1"), ("utf-8", "iso-8859-1")),
        (PLAIN, FRENCH, ("utf-8", "utf-8"), ("cp1252", "utf-8")),
        (PLAIN, [text.encode().decode("cp1252") for text in FRENCH], ("utf-8", "utf-8"), ("utf-8", "utf-8")),
    ],
)
def test_mojibake_is_never_given(first, texts, before, after):
    outcome = replayed(served(listing(first), *before), first[0], served(listing(texts), *after))
    assert outcome.status == "stale"
    assert "garbled" in str(outcome.problems)


def test_one_garbled_text_costs_its_record():
    learned = Learned(listing(PLAIN), [{"title": PLAIN[0]}])
    outcome = learned.on(listing([*PLAIN, "Annâ€™s stall", "IRMÃ” à São Tomé", "„groß“"]))
    assert (outcome.reason, len(outcome.data), len(outcome.withheld)) == ("odd-records", 5, 1)


@pytest.mark.parametrize("label", ["Shift_JIS", "x-sjis", "windows-31j"])
def test_links_and_forms_are_sent_in_the_pages_encoding(label):
    html = "<a href='/茶/?q=髙級&amp;x=&#x1F375;#茶'></a><form action=/s><input name=q></form>"
    page = Document(served(html, "cp932", label))
    query = "".join(f"%{byte:02X}" for byte in "級".encode("cp932"))
    link = page.absolute(page.root.select_one("a").attr("href"))
    assert link.startswith("https://shop.example/茶/?q=%") and link.endswith(f"{query}&x=%26%23127861%3B#茶")
    assert submission(page, page.root.select_one("form"), {"q": "級"}).url.endswith(f"/s?q={query}")


def test_a_forms_other_fields_keep_their_encoding_on_its_next_page():
    first = form_request(URL, [("q", "茶"), ("page", 1)], "gbk")
    assert with_value(first, "page", 2).body == b"q=%B2%E8&page=2"


def test_a_parameter_is_sent_in_the_sites_encoding():
    first, later = (served(listing(CHINESE), "gbk", "gbk", f"{URL}?q={q}") for q in ("%B2%E8", "%BE%C6"))
    outcome = replayed(first, CHINESE[0], later, first.url, {"q": "茶"}, {"q": "酒"})
    assert (outcome.status, len(outcome.data)) == ("ok", 3)


@pytest.mark.parametrize("declared", ["Shift_JIS", "EUC-JP"])
def test_a_feed_is_read_in_the_encoding_that_it_declares(declared):
    xml = f"<?xml version='1.0' encoding='{declared}'?><rss><title>港</title></rss>"
    assert Document(Response(URL, 200, {"content-type": "text/xml"}, xml.encode(declared))).root.text == "港"


ADDRESSES = ["ann@pier.example", "bo.li@pier.example", "cy@pier.example"]


def scrambled(address):
    return bytes([0x5A, *(byte ^ 0x5A for byte in address.encode())]).hex()


def in_joomla(address):
    first, last, text = (base64.b64encode(part.encode()).decode() for part in (*address.split("@"), address))
    return f"<joomla-hidden-mail is-link=1 first='{first}' last='{last}' text='{text}'>Hidden</joomla-hidden-mail>"


def in_cloudflare(address):
    code = scrambled(address)
    return (
        f"<a href='/cdn-cgi/l/email-protection#{code}'><span data-cfemail={code}>[email protected]</span></a>"
    )


@pytest.mark.parametrize("hidden", [in_cloudflare, in_joomla])
def test_a_hidden_address_is_put_back(hidden):
    links = [f"<a href='mailto:{address}'>{address}</a>" for address in ADDRESSES]
    rows = [{"mail": address, "link": f"mailto:{address}"} for address in ADDRESSES]
    assert Learned(listing(links), rows[:2]).gives(listing(map(hidden, ADDRESSES))) == rows


@pytest.mark.parametrize(
    "shown",
    [
        "ann [at] pier [dot] example",
        "a***@pier.example",
        "Show address",
        "<i data-cfemail=zz>[email protected]</i>",
    ],
)
def test_a_placeholder_for_an_address_is_never_given(shown):
    outcome = Learned(listing(ADDRESSES), [{"mail": ADDRESSES[0]}]).on(listing([shown, *ADDRESSES[1:]]))
    assert (outcome.reason, outcome.data) == ("odd-records", [{"mail": address} for address in ADDRESSES[1:]])


def test_entities_are_right_in_any_character_set():
    html = listing(["Pier &rarr; gate", "Caf&eacute; hours", "Market day"]) + "<footer>©</footer>"
    mislabelled = served(html, "utf-8", "iso-8859-1")
    assert replayed(mislabelled, "Market day", mislabelled).status == "ok"
