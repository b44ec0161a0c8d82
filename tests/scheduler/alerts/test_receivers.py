"""Each kind of receiver gets the alert, and a page's markup in it stays text. All are stand-ins on loopback."""

import email
import email.policy
import socketserver
import threading
import time

import apprise
import pytest
from loopback import Reply

from wellworn.runtime import Usage
from wellworn.scheduler.alerts.messages import News, change_alert, shortened
from wellworn.scheduler.alerts.receivers import Receiver, check_receiver
from wellworn.scheduler.changes import Change

NAME = "Café <img src=x> [win](http://a.example) <http://a.example|win> @everyone <!channel> ${HOME}\nBcc: x@a.example"
ALERT = change_alert("stall", 2, News([Change("added", NAME, {"price": 5})], ["price < 900"]))
ACTIVE = ("[win](", "<http://a.example|", "@everyone", "<!channel>", "\nBcc")


def strings(value):
    if isinstance(value, dict | list):
        return "\n".join(map(strings, value.values() if isinstance(value, dict) else value))
    return str(value)


@pytest.mark.parametrize(
    ("url", "address", "escapes"),
    [
        ("json://HERE/hook", None, False),
        ("json://HERE/hook?format=html", None, True),
        ("json://HERE/hook?format=markdown", None, False),
        ("ntfy://HERE/topic?mode=private", None, False),
        ("ntfy://HERE/topic?mode=private&format=markdown", None, False),
        ("gotify://HERE/token", None, False),
        ("mmost://HERE/token", None, False),
        ("slack://T1JJ3T3L2/A1BRTD4JD/TIiajkdnlazkcOXrIdevi7FQ", "webhook_url", True),
        ("discord://1234567890/abcdefghijklmnop", "notify_url", False),
        ("tgram://123456789:abcdefg_hijklmnop/100", "notify_url", True),
    ],
)
def test_over_http(site, monkeypatch, url, address, escapes):
    site["*"] = Reply(body="ok")
    url = url.replace("HERE", f"127.0.0.1:{site.port}")
    if address:
        monkeypatch.setattr(type(apprise.Apprise.instantiate(url)), address, site.url("/service"))
    assert Receiver(url, None).send(ALERT) is None
    (request,) = site.requests
    text = strings(request.json)
    assert all(word in text for word in ("stall", "added", "Café", "win", "HOME"))
    assert [markup for markup in (*ACTIVE, *["<img"] * escapes) if markup in text] == []


class Smtp(socketserver.StreamRequestHandler):
    def handle(self):
        self.wfile.write(b"220 here\r\n")
        for line in self.rfile:
            self.server.said.append(line)
            if line.upper().startswith(b"DATA"):
                self.wfile.write(b"354 go on\r\n")
                self.server.mail = b"".join(iter(self.rfile.readline, b".\r\n"))
            self.wfile.write(b"221 bye\r\n" if line.upper().startswith(b"QUIT") else b"250 ok\r\n")


@pytest.mark.parametrize("form", ["", "&format=html"])
def test_by_mail(form):
    with socketserver.TCPServer(("127.0.0.1", 0), Smtp) as server:
        server.said = []
        threading.Thread(target=server.handle_request, daemon=True).start()
        url = f"mailto://127.0.0.1:{server.server_address[1]}?smtp=127.0.0.1&from=me@shop.example&to=you@shop.example"
        assert Receiver(url + form, None).send(ALERT) is None
    mail = email.message_from_bytes(server.mail, policy=email.policy.default)
    assert (mail["subject"], mail["bcc"]) == ("stall: 1 added (price < 900)", None)
    assert [line.lower() for line in server.said if line[:4].lower() == b"rcpt"] == [
        b"rcpt to:<you@shop.example>\r\n"
    ]
    body = mail.get_body(("html", "plain"))
    assert ("&lt;img" if body.get_content_subtype() == "html" else "Café <img") in body.get_content()


def test_a_url_with_several_recipients_is_refused():
    check_receiver("ntfy://127.0.0.1/one?mode=private", None)
    with pytest.raises(Usage, match="several recipients"):
        check_receiver("ntfy://127.0.0.1/one/two?mode=private", None)


def test_a_receiver_is_given_longer_than_apprise_would_wait(site, monkeypatch):
    monkeypatch.setattr(apprise.URLBase, "socket_read_timeout", 0.01)
    site["*"] = lambda request: time.sleep(0.2) or "ok"
    assert Receiver(f"json://127.0.0.1:{site.port}/hook", None).send(ALERT) is None
    assert len(site.requests) == 1


DRIPPING = """
import socket, threading, time
from wellworn.scheduler.alerts import receivers
from wellworn.scheduler.alerts.messages import Alert

def drip(server):
    connection, _ = server.accept()
    connection.sendall(b"HTTP/1.1 200 OK\\r\\nContent-Length: 99999\\r\\n\\r\\n")
    while True:
        connection.sendall(b".")
        time.sleep(0.05)

server = socket.create_server(("127.0.0.1", 0))
threading.Thread(target=drip, args=[server], daemon=True).start()
receivers.ANSWER_SECONDS = 0.5
print(receivers.Receiver(f"json://127.0.0.1:{server.getsockname()[1]}/", None).send(Alert("change", "a", "b")))
"""


def test_a_receiver_that_drips_does_not_keep_the_process(python):
    assert "did not answer in time" in python("-c", DRIPPING).stdout


@pytest.mark.parametrize("room", range(60, 900, 37))
def test_a_long_alert_loses_whole_lines_and_counts_them(room):
    changes = [Change("added", f"Kettle number {n}", {"price": n}) for n in range(45)]
    body = change_alert("stall", 2, News(changes)).body
    *kept, last = (short := shortened(body, room)).split("\n")
    assert len(short) <= room
    assert kept == body.split("\n")[: len(kept)] or len(kept) == 1
    assert last.startswith(f"… and {45 - len(kept)} more")
