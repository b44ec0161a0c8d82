"""Nothing that may write is done or compiled without the user's yes."""

import pytest
from scripted_model import format_output, scrape
from scripted_sites import GOODS, app, hidden, interact

from wellworn.explorer.recording.consent import Consent
from wellworn.runtime import Partial
from wellworn.runtime.fetch import Request
from wellworn.runtime.fetch.actions import Click, Fill, Scroll

SHOP = "https://shop.example"


@pytest.mark.parametrize("answers", [[False, False], [True, False], [True, True]])
def test_the_user_is_asked_before_the_click_and_before_it_is_compiled(site, explore, written, answers):
    code = "document.querySelector('button').onclick = async () => add([await (await fetch('/cart', {method: 'POST', body: '{}', headers: {'Content-Type': 'application/json'}})).json()])"
    site["/"], site["/cart"], replies = app(code, "<button>Add to cart</button>"), GOODS[0], iter(answers)
    turns = interact(("click", "Add to cart"), url=site.url()), format_output(GOODS[0])
    result, model = explore(site.url(), *turns, confirm=lambda _: next(replies))
    assert site.visited.count("/cart") == answers[0]
    if all(answers):
        workflow = written(result.skill)
        assert (workflow.writes, workflow.run().data, site.visited.count("/cart")) == (True, GOODS[0], 2)
    else:
        assert (result.skill, "--yes" in (result.problem if answers[0] else model.heard[0])) == (None, True)


def test_what_writes_is_held_back_whatever_its_control_says(site, explore):
    site["/"] = """<h1>Orders</h1><button onclick="fetch('/orders/7', {method: 'DELETE'})">Weg damit</button>
        <button onclick="fetch('/rpc', {method: 'POST'})">Yes</button><a href="/orders/7/delete">Bin</a>
        <form method="post" action="/contact"><input name="note" placeholder="Note"></form>"""
    turns = [
        interact(("click", "Weg damit"), url=site.url()),
        interact(("click", "Yes")),
        interact(("click", "Bin")),
        scrape(site.url("/orders/7/delete")),
        interact(("fill", "Note", "Hello", True), url=site.url()),
    ]
    _, model = explore(site.url(), *turns)
    assert ["--yes" in heard for heard in model.heard[: len(turns)]] == [True] * len(turns), model.heard
    assert set(site.visited) == {"/"}


@pytest.mark.parametrize(
    ("actions", "label", "sent", "passes"),
    [
        ([Click("#a")], "Prices", Request(f"{SHOP}/graphql", "POST", b'{"query": "query P { a }"}'), True),
        ([Click("#a")], "Prices", Request(f"{SHOP}/graphql", "POST", b'{"query": "mutation { a }"}'), False),
        ([Click("#a")], "OK", Request(f"{SHOP}/consent/save", "POST"), True),
        ([Click("#a")], "OK", Request(f"{SHOP}/cookies/7/add-to-cart", "POST"), False),
        ([Click("#a")], "OK", Request(f"{SHOP}/sessions/7/cancel", "POST"), False),
        ([Click("#a")], "OK", Request(f"{SHOP}/authors/7", "POST"), False),
        ([Click("#a")], "Accept", Request(f"{SHOP}/offers/7", "POST"), False),
        ([Click("#a")], "Prices", Request("https://counter.example/hit", "POST"), True),
        ([Click("#a")], "Load more", Request(f"{SHOP}/goods", "POST"), True),
        ([Scroll()], "", Request(f"{SHOP}/goods", "POST"), True),
        ([Scroll()], "", Request(f"{SHOP}/messages/7", "PATCH"), False),
        ([Fill("#a", "oak"), Click("#b")], "Search", Request(f"{SHOP}/found", "POST"), True),
        ([Fill("#a", "oak"), Click("#b")], "Next", Request(f"{SHOP}/apply", "POST"), False),
        ([Fill("#a", "oak", enter=True)], "Email", Request("https://forms.example/f/7", "POST"), False),
        ([Fill("#a", "ann", enter=True)], "Email", Request(f"{SHOP}/login", "POST"), True),
    ],
)
def test_which_requests_pass_unasked(actions, label, sent, passes):
    consent = Consent(None, Request(SHOP, via="browser", actions=tuple(actions)), label, logging_in=False)
    if passes:
        consent.check_request(sent)
        assert consent.refused == {}
    else:
        with pytest.raises(Partial, match="--yes"):
            consent.check_request(sent)


def test_a_click_that_sends_nothing_is_no_write_whatever_it_says(site, explore, written):
    code = f"document.querySelector('button').onclick = () => add({hidden(GOODS[:1])})"
    site["/"] = app(code, "<button>Pay yearly and save</button>")
    result, _ = explore(site.url(), interact(("click", "Pay"), url=site.url()), format_output(GOODS[0]))
    workflow = written(result.skill)
    assert (workflow.writes, workflow.run().data) == (False, GOODS[0])


@pytest.mark.parametrize(("label", "method"), [("Save", "GET"), ("Weiter so", "POST")])
def test_a_click_whose_request_was_held_back_is_not_compiled(site, explore, label, method):
    send = f"fetch('/rpc', {{method: '{method}'}})"
    code = f"document.querySelector('button').onclick = () => {{ add({hidden(GOODS[:1])}); {send} }}"
    site["/"] = app(code, f"<button>{label}</button>")
    result, _ = explore(site.url(), interact(("click", label), url=site.url()), format_output(GOODS[0]))
    assert (result.skill, "--yes" in result.problem, set(site.visited)) == (None, True, {"/"})


def walled(*buttons):
    tell = "fetch('/choice/' + e.target.id, {method: 'POST'})"
    code = f"document.querySelector('#wall').onclick = e => {{ {tell}; wall.remove(); add({hidden(GOODS[:1])}) }}"
    shown = "".join(f'<button id="{name}">{label}</button>' for name, label in buttons)
    return app(code, f'<div id="wall"><p>Wir nutzen Cookies.</p>{shown}</div>')


def test_a_scripted_wall_is_refused_in_exploring_and_on_replay(site, explore, written):
    site["/"] = walled(("yes", "Alle akzeptieren"), ("no", "Alle ablehnen"))
    site["/choice/no"] = {}
    result, _ = explore(site.url(), scrape(site.url()), format_output(GOODS[0]))
    workflow = written(result.skill)
    assert (workflow.writes, workflow.run().data) == (False, GOODS[0])
    assert set(site.visited) == {"/", "/choice/no"}


def test_cookies_are_not_accepted_unasked(site, explore):
    site["/"] = walled(("yes", "Alle akzeptieren"))
    _, model = explore(site.url(), interact(("click", "Alle"), url=site.url()))
    assert ("accept cookies" in model.heard[0], set(site.visited)) == (True, {"/"})
