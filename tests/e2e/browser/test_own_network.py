"""Chromium's own requests: workers and WebSockets work, and the limits hold for what it sends itself."""

import gzip
import os
import signal
import ssl
import subprocess
import threading
import time
from contextlib import suppress

import pytest
from loopback import Reply, in_turn, redirect
from proxies import Proxy
from websockets.sync.server import serve

from wellworn.runtime import Partial, limits
from wellworn.runtime.browser import chromium as thread_of_chromium
from wellworn.runtime.fetch import Request
from wellworn.runtime.fetch.environment import certificates
from wellworn.runtime.live import LiveFetcher
from wellworn.runtime.runner.batch import run_batch

ANSWER = "return Record(answer=Field(css('#answer'))).on(run.render(url))"


def page(script):
    return f'<p id="answer"></p><script>const say = text => answer.textContent = text; {script}</script>'


def code(text):
    return Reply(text, headers={"Content-Type": "text/javascript"})


@pytest.fixture
def shown(site, workflow_of):
    """What a page with this script says, or why the run has failed."""

    def run(script, *allowed, options=""):
        site["/"] = page(script)
        workflow = workflow_of(ANSWER, options=options)
        fetcher = workflow.fetcher(allowed=[site.origin, *allowed])
        outcome = workflow.run({"url": site.url()}, fetcher=fetcher)
        fetcher.close()
        return outcome.data["answer"] if outcome.status == "ok" else outcome.reason

    return run


@pytest.fixture
def echo():
    """A WebSocket server that answers in capitals, a little late. It keeps what it has `heard`."""

    def talk(connection):
        with suppress(Exception):
            for message in connection:
                server.heard.append((connection.request.headers["User-Agent"], message))
                time.sleep(0.3)
                connection.send(message.upper())

    with serve(talk, "127.0.0.1", 0) as server:
        server.heard, server.origin = [], f"http://127.0.0.1:{server.socket.getsockname()[1]}"
        server.opened = f"const socket = new WebSocket('ws{server.origin[4:]}');"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server


def test_workers_fetch_for_the_page_under_our_name_and_robots_txt(site, shown):
    site["/robots.txt"], site["/data"] = "User-agent: *\nDisallow: /closed", "Alder"
    work = "fetch('/closed').catch(() => fetch('/data')).then(r => r.text()).then(t => setTimeout(() => port.postMessage(t), 400))"
    site["/own.js"] = code(f"const port = self; {work}")
    site["/shared.js"] = code(f"onconnect = ({{ports: [port]}}) => {work}")
    assert shown("new Worker('/own.js').onmessage = e => say(e.data)") == "Alder"
    assert shown("new SharedWorker('/shared.js').port.onmessage = e => say(e.data)") == "Alder"
    assert "/closed" not in site.visited
    assert {request.headers["User-Agent"] for request in site.requests} == {"wellworn/0.1"}


def test_a_web_socket_and_an_event_stream_fill_the_page(site, shown, echo):
    talk = f"{echo.opened} socket.onopen = () => socket.send('birch'); socket.onmessage = e => say(e.data); socket.onclose = () => say('Closed')"
    assert shown(talk) == "Closed"  # Its origin is private, and was not named.
    assert (shown(talk, echo.origin), echo.heard) == ("BIRCH", [("wellworn/0.1", "birch")])

    def events():
        yield b"data: Cedar\n\n"
        site.closed.wait()

    site["/events"] = Reply(events(), headers={"Content-Type": "text/event-stream"})
    assert shown("new EventSource('/events').onmessage = e => say(e.data)") == "Cedar"


def test_a_secret_does_not_leave_by_a_web_socket_or_a_redirect(
    site, make_site, shown, echo, workflow_of, monkeypatch
):
    monkeypatch.setenv("KEY", key := "k3y-of-the-shop")
    options = f"(secrets={{'KEY': {site.origin!r}}})"
    talk = f"{echo.opened} socket.onopen = () => {{ socket.send('{key}'); socket.send('oak') }}; socket.onmessage = e => say(e.data)"
    assert shown(talk, echo.origin, options=options) == "OAK"
    assert [message for _, message in echo.heard] == ["oak"]

    other = make_site({"/p": page("say('Other')")})
    post = f"fetch('{other.url()}', {{method: 'POST', body: new Blob(['{key}'])}}).catch(() => say('Kept'))"
    assert (shown(post, other.origin, options=options), other.requests) == ("Kept", [])
    site["/away"] = redirect(other.url("/p"))
    workflow = workflow_of(
        f"run.log_in({site.origin!r}, headers={{'X-Key': 'Basic me:$KEY'}})", ANSWER, options=options
    )
    fetcher = workflow.fetcher(allowed=[site.origin, other.origin])
    workflow.run({"url": site.url("/away")}, fetcher=fetcher)
    assert site.requests[-1].headers["X-Key"].startswith("Basic ")
    assert [request.headers["X-Key"] for request in other.requests] == [None, None]


def test_a_message_on_a_web_socket_needs_the_same_consent_as_a_post(site, echo):
    def permit(request):
        if request.method == "POST":
            raise Partial("No.", "guard")

    site["/"] = page(f"{echo.opened} socket.onopen = () => {{ socket.send('buy'); say('Sent') }}")
    fetcher = LiveFetcher(named=[site.origin, echo.origin])
    with fetcher.router.with_request_check(permit):
        assert b">Sent<" in fetcher.fetch(Request(site.url(), via="browser")).body
    assert echo.heard == []


def test_nothing_is_fetched_on_a_guess(site, shown):
    rules = '{"prefetch": [{"urls": ["/a"]}], "prerender": [{"urls": ["/b"]}]}'
    add = "document.head.append(Object.assign(document.createElement"
    script = f"{add}('script'), {{type: 'speculationrules', text: '{rules}'}})); {add}('link'), {{rel: 'prefetch', href: '/c'}}));"
    assert (shown(f"{script} setTimeout(say, 500, 'Fine')"), site.visited) == ("Fine", ["/"])


def test_a_run_finds_nothing_of_the_one_before(site, make_site, shown):
    site["/kept"] = lambda _: Reply(str(len(site.requests)), headers={"Cache-Control": "max-age=999"})
    site["/kept.js"] = lambda _: Reply(
        f"var made = {len(site.requests)}", headers={"Cache-Control": "max-age=999"}
    )
    look = """(async () => {
      const found = [document.cookie, name, localStorage.a, sessionStorage.a, ...await indexedDB.databases(), ...await caches.keys()];
      await new Promise(onload => document.head.append(Object.assign(document.createElement("script"), {src: "/kept.js", onload})));
      await fetch("/kept"); await caches.open("a"); indexedDB.open("a");
      (onpagehide = () => document.cookie = name = localStorage.a = sessionStorage.a = "a=1")();
      say(`${found.filter(Boolean).length} things, ${history.length} pages`);
    })(); setTimeout(() => {}, 400)"""
    assert [shown(look) for _ in range(3)] == ["0 things, 2 pages"] * 3
    assert (site.visited.count("/kept"), site.visited.count("/kept.js")) == (3, 3)


def test_so_many_requests_at_once_and_frames_are_told_apart(site, make_site, workflow_of):
    under_way, most = [], []

    def slow(request):
        under_way.append(request)
        most.append(len(under_way))
        time.sleep(0.1)
        under_way.remove(request)
        return Reply(request.headers["Cookie"], headers={"Cache-Control": "no-store"})

    site["/slow"] = slow
    site["/frame"] = (
        "<script>Promise.all([1, 2, 3].map(n => fetch('/slow?' + n))).then(all => all[0].text()).then(t => parent.answer.textContent = t)</script>"
    )
    site["/"] = page("document.cookie = 'n=' + location.search.slice(1)") + '<iframe src="/frame"></iframe>'
    outcomes = run_batch(workflow_of(ANSWER), [{"url": site.url(f"/?{n}")} for n in range(2)], 2)
    assert ([outcome.data for _, outcome in outcomes], max(most) <= 2) == (
        [{"answer": "n=0"}, {"answer": "n=1"}],
        True,
    )


def test_a_get_is_tried_again_and_a_post_is_never_sent_twice(site, make_site, shown):
    other = make_site(
        {"/flaky": in_turn(Reply(status=503), Reply("Elm", headers={"Access-Control-Allow-Origin": "*"}))}
    )
    assert shown(f"fetch('{other.url('/flaky')}').then(r => r.text()).then(say)", other.origin) == "Elm"

    def hang_up(_):
        raise ConnectionResetError

    site["/order"] = hang_up
    assert shown("fetch('/order', {method: 'POST', body: '1'}).catch(() => say('Failed'))") == "down"
    assert site.visited.count("/order") == 1


@pytest.mark.parametrize("by_worker", [False, True])
def test_a_body_that_is_too_large_or_cut_short_is_never_ok(site, shown, monkeypatch, by_worker):
    monkeypatch.setattr(limits, "BODY_BYTES", 100_000)
    monkeypatch.setattr(limits, "RETRIES", 0)
    site["/large"] = Reply(gzip.compress(b" " * 200_000), headers={"Content-Encoding": "gzip"})
    site["/short"] = Reply(
        iter([b"4\r\n[1, \r\n"]), headers={"Transfer-Encoding": "chunked", "Content-Type": "application/json"}
    )
    for path, reason in (("/large", "limit"), ("/short", "cut-short")):
        work = f"fetch('{site.url(path)}').then(r => r.text()).catch(() => 0)"
        site["/w.js"] = code(f"{work}.then(() => postMessage(1))")
        script = (
            "new Worker('/w.js').onmessage = () => say('Fine')"
            if by_worker
            else f"{work}.then(() => say('Fine'))"
        )
        assert shown(script) == reason


def test_a_recorded_answer_keeps_its_bytes(site):
    bodies = {"/latin": "Größe".encode("latin-1"), "/long": b"x" + "é".encode() * 600_000}
    for path, body in bodies.items():
        site[path] = Reply(body, headers={"Content-Type": "text/plain"})
    site["/"] = page("fetch('/latin'); fetch('/long')")
    response = LiveFetcher(named=[site.origin], exploring=True).fetch(Request(site.url(), via="browser"))
    recorded = {
        each.request.url.removeprefix(site.origin): each.response.body
        for each in response.browsed.traffic[1:]
    }
    assert [recorded[path] == body for path, body in bodies.items()] == [True, True]


def test_a_request_that_the_page_gives_up_is_not_waited_for(site, shown, monkeypatch):
    monkeypatch.setenv("WELLWORN_TIMEOUT", "8")
    site["/never"] = lambda _: site.closed.wait() and ""
    work = "fetch('/never', {signal: AbortSignal.timeout(500)}).catch(() => %s('Fine'))"
    site["/w.js"] = code(work % "postMessage")
    assert shown(f"{work % 'say'}; new Worker('/w.js')") == "Fine"


@pytest.mark.parametrize("scheme", ["http", "socks5h"])
def test_the_browser_uses_the_skills_proxy(site, make_site, shown, echo, monkeypatch, scheme):
    copy = make_site(
        {"/": page("fetch('/data', {method: 'POST'}).then(r => r.text()).then(say)"), "/data": "Yew"}
    )
    with Proxy(scheme, copy.port) as proxy:
        monkeypatch.setenv("SHOP_PROXY", proxy.url)
        assert (shown("", options="(proxy='$SHOP_PROXY')"), site.requests) == ("Yew", [])
        copy["/"] = (
            page(f"fetch('{echo.origin}').catch(() => say('Refused'))")
            + f'<script src="{echo.origin}"></script>'
        )
        assert shown("", options="(proxy='$SHOP_PROXY')") == "Refused"
        assert all(str(site.port) in target for target in proxy.asked)


def test_the_users_own_certificates_are_trusted_and_no_others(site, make_site, shown, tmp_path, monkeypatch):
    command = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=shop -addext subjectAltName=IP:127.0.0.1"
    subprocess.run(
        [*command.split(), "-keyout", "key.pem", "-out", "site.pem"],
        cwd=tmp_path,
        capture_output=True,
        check=True,
    )
    (tls := ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)).load_cert_chain(
        tmp_path / "site.pem", tmp_path / "key.pem"
    )
    secure = make_site({"/say.js": code("say('Trusted')")}, tls=tls)
    script = f"say('Not trusted'); document.write('<script src={secure.url('/say.js')}><\\/script>')"
    assert (shown(script, secure.origin), secure.requests) == ("Not trusted", [])
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "site.pem"))
    certificates.cache_clear()
    try:
        assert shown(script, secure.origin) == "Trusted"
    finally:
        certificates.cache_clear()


@pytest.mark.parametrize(
    ("part", "sign"),
    [
        ("driver", signal.SIGKILL),
        ("driver", signal.SIGSTOP),
        ("browser", signal.SIGKILL),
        ("browser", signal.SIGSTOP),
    ],
)
def test_a_dead_or_frozen_browser_is_replaced_within_the_run(site, shown, chromium, monkeypatch, part, sign):
    monkeypatch.setitem(thread_of_chromium.__globals__, "_FROZEN_AFTER", 4)
    browser = thread_of_chromium().submit(thread_of_chromium().browser(chromium)).result()
    process = browser.driver.get_pid() if part == "driver" else browser.process_id
    site["/data"] = lambda _: (os.kill(process, sign) or "") if site.visited.count("/data") == 1 else "Fir"
    assert shown("fetch('/data').then(r => r.text()).then(say)") == "Fir"
    thread_of_chromium().submit(browser.stop()).result()
