"""Alerts are set up, tried and followed in the browser: to a real mail server, and to a webhook that is slow."""

import shutil
import threading

import pytest
from chandler import learn, ok
from loopback import Reply
from mail_server import PASSWORD, USER, MailServer
from screen import expect, health, part, press
from served import Served

SECRET = "t0ken-of-the-hook"


class SlowHook:
    """It gives its `status` only while it is let `go`."""

    def __init__(self, site):
        self.url, self.go, self.status, self.site = (
            site.url(f"/{SECRET}?key=a%26b"),
            threading.Event(),
            200,
            site,
        )
        site["*"] = lambda _: self.go.wait(50) and Reply(status=self.status)


@pytest.fixture
def mail(tmp_path):
    if not shutil.which("openssl"):
        pytest.skip("openssl is not installed")
    with MailServer(tmp_path) as server:
        yield server


@pytest.fixture
def hook(make_site):
    yield (made := SlowHook(make_site()))
    made.go.set()


@pytest.fixture
def api(tmp_path, site, mail, hook):
    with Served(
        tmp_path, daemon=True, allow=[site.origin, hook.site.origin, f"http://127.0.0.1:{mail.port}"]
    ) as api:
        yield api


def fill(within, values):
    for label, value in values.items():
        within.get_by_label(label, exact=True).fill(value)


def test_from_a_condition_to_an_alert_that_has_arrived(api, site, mail, hook, visit, monkeypatch):
    def stock(oar):
        site["/"] = [{"name": "Oar", "unit price": oar}, {"name": "Rope", "unit price": 19.25}]
        return site.routes["/"]

    learn(api, site.url(), stock(61.5))
    page, answers = visit(api.server.link, "skills/goods"), []
    page.on("response", lambda response: "/v1/" in response.url and answers.append(response.url))
    press(page, "Watch this")
    form = page.get_by_role("dialog")
    press(form, "Add a condition")
    form.get_by_label("What").select_option(label="unit price")
    form.get_by_label("How", exact=True).select_option(label="is below")
    fill(form, {"Value": "50"})
    expect(form).to_contain_text("This held already when the skill was learned, for Rope.")

    press(form, "Add a receiver")
    form.get_by_label("Security").select_option("ssl")
    login = {"User name": USER, "Password": "wrong"}
    fill(form, {"Send to": "me+oars@home.example", "Mail server": f"127.0.0.1:{mail.port}"} | login)
    press(form, "Send a test")
    expect(form).to_contain_text("does not use that kind of security on that port")
    form.get_by_label("Security").select_option("starttls")
    press(form, "Send a test")
    expect(form).to_contain_text("has a certificate that is not trusted")
    monkeypatch.setenv("SSL_CERT_FILE", str(mail.certificate))
    press(form, "Send a test")
    expect(form).to_contain_text("did not accept the user name and password")
    fill(form, {"Password": PASSWORD})
    press(form, "Send a test")
    expect(form).to_contain_text("It accepted a test alert.")
    assert (mail.recipients, mail.messages[0]["Subject"]) == (
        ["me+oars@home.example"],
        "A test from wellworn",
    )
    press(form, "Start watching")
    expect(health(page)).to_have_text("Healthy")

    receivers = part(page, "Alerts go to")
    press(receivers, "Add")
    form.get_by_label("Service").select_option("Webhook")
    fill(form, {"Call it": "Stock room", "Address": hook.url})
    press(form, "Add")
    expect(receivers.locator("li b")).to_have_text(["Mail", "Stock room"])
    room = receivers.get_by_role("listitem").filter(has_text="Stock room")
    press(room, "Test")
    expect(room).to_contain_text("Waiting for its answer")
    hook.go.set()
    expect(room).to_contain_text("It accepted a test alert.")
    assert [(each.path, each.query) for each in hook.site.requests] == [(f"/{SECRET}", {"key": "a&b"})]

    hook.go.clear()
    stock(45.5)
    press(page, "Run now")
    runs = part(page, "Runs")
    expect(runs).to_contain_text("Sent to MailOn its way to Stock room")  # The slow one delays no other.
    assert "Oar: unit price 61.5 → 45.5" in mail.messages[1].get_body(["plain"]).get_content()
    hook.status = 503
    hook.go.set()
    expect(health(page)).to_have_text("Alerts stuck")
    expect(page.locator(".notice").first).to_contain_text("Stock room: json://… answered HTTP 503.")
    page.get_by_role("link", name="Monitors 1 needing attention").click()
    expect(page.locator(".notice")).to_contain_text("The alerts of goods are stuck.")
    expect(page.get_by_role("button", name="Healthy")).to_have_count(0)
    assert [api.get(f"/v1/monitors?health={each}").json()["total"] for each in ("ok", "healthy")] == [1, 0]
    page.locator(".notice").get_by_role("link").click()

    press(room, "Replace")
    expect(form.get_by_label("Service")).to_have_value("Webhook")
    hook.site["/mended"] = Reply()
    fill(form, {"Address": hook.site.url("/mended")})
    press(form, "Replace")
    expect(health(page)).to_have_text("Healthy")
    assert hook.site.requests[-1].json["title"] == 'goods: 1 changed ("unit price" < 50)'
    press(page, "Edit")
    expect(form).to_contain_text("This holds already for Oar and Rope.")
    expect(form.locator(".condition option:checked")).to_have_text(["unit price", "is below"])
    expect(form.get_by_label("Value", exact=True)).to_have_value("50")
    press(form, "Save")
    press(receivers.get_by_role("listitem").first, "Remove")
    press(form, "Remove")
    expect(receivers.locator("li b")).to_have_text(["Stock room"])

    runs.get_by_role("link").first.click()
    alerts = part(page, "Alerts")
    expect(alerts).to_contain_text("~ Oar: unit price 61.5 → 45.5 (-26.0%)")
    expect(alerts.locator("li li")).to_contain_text(["SentMail", "SentStock room"])
    told = "".join(api.get(url).text for url in set(answers)) + page.content()
    assert [word for word in ("Stock room", SECRET, "mended", "w%2540rd", "oars") if word in told] == [
        "Stock room"
    ]
    assert ok(api.get("/v1/overview"))["totals"]["attention"] == 0


def test_each_services_form_makes_a_url_that_apprise_reads_as_meant(api, visit):
    import apprise

    typed = {
        "Mail": {"to": "me@home.example", "server": "smtp.example.com", "security": "ssl", "user": "me@gmail.com", "password": PASSWORD, "from": ""},
        "Slack": {"url": "https://hooks.slack.com/services/T1JJ3T3L2/A1BRTD4JD/TIiajkdnlazkcOXrIdevi7FQ"},
        "Discord": {"url": "https://discord.com/api/webhooks/1234567890/abcdefghij-klm_nop"},
        "Telegram": {"token": "123456789:abcdefg_hijklmnop", "chat": "-100200"},
        "ntfy": {"url": "https://ntfy.sh/my-topic"},
        "Webhook": {"url": "https://me:pass@hooks.example:8443/a/b/?format=x"},
    }  # fmt: skip
    urls = visit(api.server.link).evaluate(
        """async (typed) => {
          const { SERVICES } = await import("./static/services.js");
          return Object.entries(typed).map(([name, values]) => SERVICES[name].url(values));
        }""",
        typed,
    )
    mail, slack, discord, telegram, ntfy, webhook = map(apprise.Apprise.instantiate, urls)  # None is sent to.
    assert (mail.smtp_host, mail.port, mail.secure_mode) == ("smtp.example.com", 465, "ssl")
    assert (mail.user, mail.password, mail.from_addr[1]) == ("me@gmail.com", PASSWORD, "me@gmail.com")
    assert (slack.token_b, discord.webhook_token) == ("A1BRTD4JD", "abcdefghij-klm_nop")
    assert (telegram.bot_token, telegram.targets) == ("123456789:abcdefg_hijklmnop", [(-100200, None)])
    assert (ntfy.secure, ntfy.host, ntfy.topics) == (True, "ntfy.sh", ["my-topic"])
    assert (webhook.secure, webhook.password, webhook.port) == (True, "pass", 8443)
    assert (webhook.fullpath, webhook.params) == ("/a/b/", {"format": "x"})
