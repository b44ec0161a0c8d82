"""Watching a page from its address alone."""

import itertools
import random
import secrets
import time
from types import SimpleNamespace

import pytest
from loopback import Reply, redirect

from wellworn.compiler import Declined, replay_evidence
from wellworn.explorer import page_text
from wellworn.runtime import Usage
from wellworn.scheduler import Daemon, diff, heal, run_now, send_alerts, status, watch_file, watch_page
from wellworn.scheduler.alerts import lines

TERMS = (
    "<p>You may return any item within 30 days of its delivery, and we pay for the postage.</p>"
    "<p>We keep your address for as long as you have an account with us, and give it to nobody.</p>"
    "<p>These terms are under the law of Scotland, and its courts settle any dispute about them.</p>"
)
TIPS = ["Descale your kettle monthly", "Oil a board before its first use", "Never soak an iron pan"]
LOGIN = '<title>Sign in</title><h1>Welcome</h1><form><input name="user"><input type="password"></form>'


def page(main=TERMS, more="", footer="Kettle & Co"):
    return (
        '<!doctype html><html lang="en"><title>Terms</title><nav><a href="/">Home</a></nav>'
        f"<main><h1>Terms of sale</h1>{main}</main>{more}<footer><p>{footer}</p></footer></html>"
    )


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    """Nothing waits: sleeping moves this clock on."""
    clock = SimpleNamespace(now=1_799_000_110.0)  # 3 January 2027, 18:15:10 UTC
    clock.time = lambda: clock.now
    clock.sleep = lambda seconds: setattr(clock, "now", clock.now + seconds)
    clock.shown = lambda form: time.strftime(form, time.gmtime(clock.now))
    monkeypatch.setattr(page_text, "time", clock)
    monkeypatch.setattr(page_text, "current_loop", lambda: clock)
    return clock


@pytest.fixture
def watching(site, store, inbox, tmp_path):
    """Watches a page, and makes its first run. `after(page)` gives the lines of the alerts that the next one sends."""

    def after(shown=None):
        site["/terms"] = shown or site.routes["/terms"]
        inbox.alerts.clear()
        run_now(store, "terms")
        send_alerts(store)
        return [
            line
            for alert in inbox.alerts
            for line in alert["message"].splitlines()
            if line != site.url("/terms")
        ]

    def start(shown, **settings):
        site["/terms"] = shown
        settings = {"name": "terms", "every": "1h", "notify": [inbox.url]} | settings
        done = watch_page(store, site.url("/terms"), workflows=tmp_path / "workflows", **settings)
        assert after() == []
        skill = done.monitors[0].skill
        return SimpleNamespace(
            after=after, notes="\n".join(done.notes), skill=skill, script=skill / "workflow.py"
        )

    return start


@pytest.mark.parametrize(
    ("edited", "told"),
    [
        (
            page(TERMS.replace("30 days", "14 days")),
            [
                "~ You may return any item within [-30-]{+14+} days of its delivery, and we pay for the postage."
            ],
        ),
        (page(f"{TERMS}<ul><li>No refunds<li>No calls</ul>"), ["+ No refunds", "+ No calls"]),
        (page(more='<aside class="notice ad">A fee of $5 applies.</aside>'), ["+ A fee of $5 applies."]),
        (page(f"{TERMS}<div hidden>We may sell it.</div>"), ["+ (hidden) We may sell it."]),
        (page(f"{TERMS}<table><tr><td>Fee<td><td>$5</table>"), ["+ Fee | | $5"]),
        (page(f'{TERMS}<a href="/f/fees-2.pdf?s=1">Fees</a>'), ["+ Fees (fees-2.pdf)"]),
        (page(footer="Kettle Ltd"), ["~ Kettle [-& Co-]{+Ltd+}"]),
        (
            page(
                TERMS.replace("<p>", '<div class="x">\n')
                .replace("</p>", "</div>")
                .replace(", and", ",<br>and")
            ),
            [],
        ),
    ],
)
def test_every_change_of_the_text_is_told_with_its_words_marked(watching, store, edited, told):
    assert watching(page()).after(edited) == told
    assert list(lines(diff(store, "terms").changes)) == told


def noisy(clock, price="$20.25", main=TERMS):
    visits, turns = itertools.count(998), itertools.cycle(range(3))

    def shown(_request):
        turn = next(turns)
        more = (
            f"<p>Kettle: {price}</p><p>It is {clock.shown('%a, %d %b %Y %H:%M:%S GMT')} here. Open 09:00 to 17:00.</p>"
            f'<div class="box"><h3>Tip</h3><p>{TIPS[turn]}</p></div>'
            f'<aside><a href="/{turn}"><b>{["Pan", "Jar", "Board"][turn]}</b> <i>${turn + 7}</i></a></aside>'
            f'<ul id="friends">{"".join(f"<li>{name}" for name in (["Ann", "Bo", "Cy"] * 2)[turn : turn + 3])}</ul>'
        )
        footer = f"You are visitor {next(visits):,} · Request {secrets.token_hex(12)} · Page: 3ms"
        return page(main, more, footer)

    return shown


def test_noise_is_learned_shown_and_silent_and_hides_nothing_beside_it(watching, clock):
    watch = watching(noisy(clock))
    for words in (
        "a clock: It is Sun, 03 Jan",
        "a counter: You are visitor 998",
        "a token",
        "a timing",
        TIPS[0],
        "order",
    ):
        assert words in watch.notes
    assert "will alert" not in watch.notes
    assert replay_evidence(watch.skill).status == "ok"
    clock.sleep(40 * 86_400 + 12_345)
    assert [watch.after(), watch.after()] == [[], []]
    assert watch.after(noisy(clock, "$19.00"))[0].endswith("Kettle: [-$20.25-]{+$19.00+}")
    clause = '<div class="box"><h3>Fees</h3><p>It is 18:00 when we close.</p></div>'
    assert watch.after(noisy(clock, "$19.00", TERMS + clause)) == ["+ Fees", "+ It is 18:00 when we close."]


def test_noise_that_is_deleted_from_the_script_alerts_and_stays_deleted(
    watching, clock, store, site, inbox, tmp_path
):
    watch = watching(noisy(clock))
    kept = [line for line in watch.script.read_text().splitlines() if '"counter"' not in line]
    watch.script.write_text(edited := "\n".join(kept))
    watch.after()
    assert "You are visitor [-" in watch.after()[0]
    again = watch_page(
        store, site.url("/terms"), workflows=tmp_path / "other", name="terms", every="1h", notify=[inbox.url]
    )
    assert (again.added, again.changed, again.monitors[0].skill) == ([], [], watch.skill)
    assert heal(watch.skill, asked=False).status == "not-stale"
    assert watch.script.read_text() == edited


@pytest.mark.parametrize(
    "live",
    [
        "<p>Price: {n}</p>",
        "<p>Viewed at ${n}.50</p>",
        "<p>{n} signatures</p>",
        "<p>Gold {n} {way}</p>",
        "<b>{n}</b>",
    ],
)
def test_a_live_figure_is_not_noise(watching, live):
    figures = itertools.count(100)
    watch = watching(lambda _: page(TERMS + live.format(n=(n := next(figures)), way=["up", "down"][n % 2])))
    assert "noise(" not in watch.script.read_text()
    assert "will alert" in watch.notes
    assert len(watch.after()) == 1


@pytest.mark.parametrize(
    "spelled",
    [
        lambda n: f"<p>Page generated in 0.0{n} seconds with {n % 7} queries.</p>",
        lambda n: f"<dl><dt>Visits<dd>{n}<dt>Staff<dd>12</dl>",
        lambda n: f"<p>{n % 2 + 1} user{'s' * (n % 2)} online</p>",
        lambda n: f"<p>Sale ends in {n // 9}h {n % 60}s</p>",
        lambda n: f"<p>Stand: Sonntag, {n % 28 + 1}. Mai 2027 um 10:00:{n % 60:02} MEZ</p>",
        lambda n: f"<p>Shipping is free. <em>{TIPS[n % 3]}</em></p>",
        lambda n: '<div class="promo">Buy our hats</div>' * (n % 2),
        lambda n: Reply(
            page(f"{TERMS}<p>Ref {(ref := secrets.token_hex(16))}</p>"), headers={"Set-Cookie": f"s={ref}"}
        ),
    ],
)
def test_more_kinds_of_noise(watching, spelled):
    turns = itertools.count(10)
    watch = watching(
        lambda _: shown if isinstance(shown := spelled(next(turns)), Reply) else page(TERMS + shown)
    )
    assert [watch.after(), watch.after()] == [[], []]


def test_a_column_of_counters_hides_no_other_column(watching):
    views = itertools.count(7)

    def shown(replies):
        row = '<tr><td>Kettles<td>{}<td class="views">{}'
        head = "<tr><th>Topic<th>Replies<th>Views"
        return lambda _: page(f"<table>{head}{row.format(replies, next(views))}{row.format(1, 2)}</table>")

    watch = watching(shown(3))
    assert watch.after() == []
    assert watch.after(shown(4)) == ["~ Kettles | [-3-]{+4+} | [counter]"]


@pytest.mark.parametrize(
    ("head", "row"),
    [
        ("<table><tr><th>Topic<th>Replies<th>Views", "<tr><td>{}<td>{}<td>{}"),
        (
            "<div><div>Topic</div><div>Replies</div><div>Views</div></div>",
            "<div><div>{}</div><div>{}</div><div>{}</div></div>",
        ),
        ("<ul>", "<li>{}<p>{} replies</p><p>{} views</p>"),
    ],
)
def test_views_are_a_counter_if_a_visit_to_their_record_moves_them(watching, site, head, row):
    views = {"Kettles": 7, "Pans": 20}

    def visited(_request):
        views["Kettles"] += 1
        return page()

    def shown(replies):
        links = {name: f'<a href="/topic/{name}">{name}</a>' for name in views}
        return lambda _: page(
            head + "".join(row.format(links[n], replies, views[n]) for n in views) + "</table>"
        )

    assert "It ignores" not in watching(shown(3)).notes  # The topics' pages are not there yet.
    site["/topic/Kettles"] = visited
    site["/terms"] = shown(3)
    made = page_text.learn_text(site.url("/terms"))
    assert made.data["text"].count("[counter]") == 2
    assert made.data["text"].count("3") == 2


def test_a_counter_too_slow_to_be_seen_at_first_is_learned_once_it_keeps_rising(watching, store, inbox):
    def shown(visitors, left):
        return page(
            f"{TERMS}<p>Online: {left} left</p><p>Price: {visitors}</p>", footer=f"Visitors: {visitors}"
        )

    watch = watching(shown(100, 9))
    assert watch.after(shown(101, 8))
    assert watch.after(shown(103, 7))
    Daemon(store).run_once()
    assert 'It now ignores noise("counter"' in inbox.text
    assert watch.after() == []
    told = watch.after(shown(104, 6))
    assert [line.rpartition("› ")[2].strip("~ ") for line in told] == [
        "Online: [-7-]{+6+} left",
        "Price: [-103-]{+104+}",
    ]


def test_a_login_is_known_although_most_of_the_page_is_a_menu_that_stays(watching):
    menu = "".join(f'<div><a href="/{n}">Department number {n}</a></div>' for n in range(30))
    assert watching(page(menu + TERMS)).after(page(f"{menu}<p>Please log in to continue.</p>")) == []


def test_a_live_list_is_not_a_rotating_box(watching):
    names, turns = ["".join(letters) for letters in itertools.permutations("abcd")], itertools.count()

    def shown(_request):
        return page(
            TERMS
            + "<ul>"
            + "".join(f"<li>{name} joined" for name in names[next(turns) :][:4][::-1])
            + "</ul>"
        )

    assert [line[0] for line in watching(shown).after()] == ["+", "-"]


def test_a_clock_with_no_seconds_is_told_from_a_time_that_happens_to_be_now(watching, clock):
    def shown(doors):
        main = f"{TERMS}<p>Local time: {clock.shown('%H:%M')}</p><p>Doors: {doors}</p>"
        return page(main, footer=clock.shown("%A, %d %B %Y"))

    watch = watching(lambda _: shown("18:15"))
    clock.sleep(90_000)
    assert watch.after() == []
    assert watch.after(lambda _: shown("19:15")) == ["~ Local time: [clock] › Doors: [-18:15-]{+19:15+}"]


def test_ages_that_grow_are_silent_also_beside_a_new_passage(watching, store):
    def posts(*ages):
        return page(
            "".join(f"<h2>Post {len(ages) - n}</h2><p>{age}</p>" for n, age in enumerate(ages)) + TERMS
        )

    watch = watching(posts("2 minutes ago", "1 hour ago"))
    assert "2 minutes ago" in watch.notes
    assert watch.after(posts("1 hour ago", "2 hours ago")) == []
    assert status(store, "terms").noise == {"text": "ages"}
    assert watch.after(posts("1 hour ago", "yesterday", "2 days ago")) == ["+ Post 3", "+ 1 hour ago"]


@pytest.mark.parametrize(
    "trouble",
    [
        Reply("Back soon", status=503),
        Reply("<h1>Nothing here</h1>", status=404),
        page("<p>Something went wrong. Please try again later.</p>"),
        page("<p>Please log in to continue.</p>"),
        "<title>Palvelu</title><p>Palvelussa on häiriö.</p>",
        redirect("/login"),
        page()[:260],
        "<html><body></body></html>",
    ],
)
def test_an_error_page_is_no_change(watching, site, store, trouble):
    site["/login"] = LOGIN
    watch = watching(page(), heal=True)
    assert watch.after(trouble) == []
    assert status(store, "terms").health != "ok"
    assert watch.after(page()) == []


def test_the_words_of_an_outage_are_a_change_where_the_page_is_still_itself(watching):
    assert (
        len(watching(page("<p>All systems are go.</p>")).after(page("<p>Scheduled maintenance tonight.</p>")))
        == 1
    )


def test_after_a_redesign_the_watch_goes_on_and_its_noise_is_learned_again(watching, store, inbox):
    turns = itertools.cycle(TIPS)

    def redesigned(terms):
        return lambda _: (
            f'<title>Legal</title><div id="app"><h2>Our terms</h2>{terms}<q class="hint">{next(turns)}</q>'
            f"<div>Now {time.strftime('%H:%M:%S')}</div></div>"
        )

    watch = watching(lambda _: page(more=f'<p id="tip">{next(turns)}</p>'))
    assert watch.after(redesigned(TERMS))
    Daemon(store).run_once()
    assert 'It now ignores noise("rotating", ".hint")' in inbox.text
    assert [watch.after(), watch.after()] == [[], []]
    assert len(watch.after(redesigned(TERMS.replace("Scotland", "Wales")))) == 1


def test_a_text_appears_or_disappears(watching):
    watch = watching(
        page(f"{TERMS}<p>Sold out</p>"),
        when=['"in stock" appears', "disappears 'Scotland'", "Fee disappears"],
    )
    assert '"Fee" is not on the page' in watch.notes
    assert watch.after(page(f"{TERMS}<p>Soon</p><p hidden>In stock</p>")) == []
    assert "{+In stock+}" in watch.after(page(f"{TERMS}<p>In\n<b>stock</b></p>"))[0]
    assert watch.after(page(f"{TERMS}<p>In stock: 3</p>")) == []
    assert "[-Scotland-]" in watch.after(page(TERMS.replace("Scotland", "Wales")))[0]


def test_json(watching, clock):
    def shown(price):
        return lambda _: {
            "now": clock.now,
            "took": random.random(),
            "items": [{"name": "Pan", "price": price}],
        }

    watch = watching(shown(7))
    clock.sleep(500)
    assert watch.after() == []
    assert watch.after({"error": "Try again later"}) == []
    assert watch.after(shown(8)) == ["~ items › name: Pan | price: [-7-]{+8+}"]


def test_plain_text(watching):
    def shown(text):
        return Reply(text, headers={"Content-Type": "text/plain"})

    assert watching(shown("Pins:\na <b> 1\nc 2\n")).after(shown("Pins:\na <b> 1\nd 3\nc 2\n")) == ["+ d 3"]


def test_a_page_whose_data_is_only_in_its_scripts(watching):
    def shown(stock):
        items = ", ".join(f'{{"name": "Kettle {n}", "stock": {stock if n == 3 else 1}}}' for n in range(20))
        return f'<title>Shop</title><div id="app"></div><script>window.goods = [{items}];</script>'

    assert watching(shown(5), fetcher="http").after(shown(0)) == [
        "~ goods › name: Kettle 3 | stock: [-5-]{+0+}"
    ]


def test_a_feed_tells_new_items_and_not_those_that_drop_off(watching, store):
    def feed(*numbers):
        items = "".join(
            f"<item><title>Post {n}</title><link>https://blog.example/{n}</link></item>" for n in numbers
        )
        body = f"<rss><channel><lastBuildDate>{random.random()}</lastBuildDate>{items}</channel></rss>"
        return Reply(body, headers={"Content-Type": "application/rss+xml"})

    watch = watching(feed(4, 3, 2, 1))
    assert watch.after(feed(5, 4, 3)) == ["+ Post 5 https://blog.example/5"]
    assert [change.kind for change in diff(store, "terms").changes] == ["added"]
    assert watch.after(feed(5, 3)) == ["- Post 4 https://blog.example/4"]
    assert watch.after("<h1>Service unavailable</h1>") == []


@pytest.mark.parametrize(
    ("shown", "settings", "said"),
    [
        (Reply(status=404), {}, "HTTP 404"),
        (LOGIN, {}, "asks for a login"),
        ("<title>App</title><div></div>", {}, "has no text"),
        (page(), {"every": "soon"}, "every"),
        (page(), {"ignore": ["colour"]}, "lacks"),
    ],
)
def test_a_refusal_leaves_nothing_behind(watching, tmp_path, shown, settings, said):
    with pytest.raises((Usage, Declined), match=said):
        watching(shown, **settings)
    assert list(tmp_path.glob("workflows/*")) == []


def test_a_file_of_monitors_takes_pages(site, store, tmp_path):
    site["/a"] = site["/a/"] = page()
    file = tmp_path / "monitors.yaml"
    file.write_text(
        f"defaults:\n  every: 1h\nmonitors:\n  - url: {site.url('/a')}\n  - url: {site.url('/a/')}\n"
    )
    assert watch_file(store, file).added == ["127-0-0-1-a", "127-0-0-1-a-2"]
    site.close()
    again = watch_file(store, file)
    assert (again.added, again.changed, again.paused) == ([], [], [])


def test_the_command(site, wellworn):
    site["/terms"] = page()
    words = "watch", site.url("/terms"), "--every", "1h"
    first, second = wellworn(*words), wellworn(*words)
    assert (first.returncode, second.returncode) == (0, 0)
    assert "Wrote workflows/127-0-0-1-terms, which reads the page's text: 7 passages." in first.stderr
    assert "is used as it is" in second.stderr
    assert "--replace" in wellworn(*words[:-1], "2h").stderr
    assert "begin it with https://" in wellworn("watch", "shop.example/terms", "--every", "1h").stderr


def test_a_condition_on_a_field_makes_a_skill_with_that_field(watching):
    watch = watching(page('<p class="price">$20.25</p><button>Add to cart</button>'), when=["price < 18"])
    assert "PageText" not in watch.script.read_text()
    assert (
        "price 20.25 → 16.75"
        in watch.after(page('<p class="price">$16.75</p><button>Add to cart</button>'))[0]
    )


def test_a_bare_age_is_read_as_the_time_that_it_counts_from(watching):
    def idle(age, since, delivery="3 days"):
        return page(
            f"<p>Idle: <span title='2024-03-01 {since}'>{age}</span><p>Ships in <b>{delivery}</b>{TERMS}"
        )

    watch = watching(idle("59 min.", "10:00"))
    assert watch.after(idle("2 hours", "10:00")) == []
    assert len(watch.after(idle("0 min.", "12:30", "5 days"))) == 2
