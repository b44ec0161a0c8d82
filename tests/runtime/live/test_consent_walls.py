"""A consent wall is passed by its refusing button, and never by accepting."""

import pytest
from loopback import redirect

from wellworn.runtime import Partial, Run
from wellworn.runtime.live import LiveFetcher

TEXT = "<h1>Before you continue</h1><p>We and our 245 partners use cookies.</p>"
ACCEPT = '<button name="agree" value="1">Accept all</button>'
REJECT = '<button name="reject" value="1">Reject all</button>'
PAGE = "<h1>Kettle</h1><p>$12</p>"


def form(*parts):
    return f'<form method="post" action="/save"><input type="hidden" name="token" value="t">{"".join(parts)}</form>'


def behind(site, wall, *, in_place=False):
    barred = wall if in_place else redirect("/consent")
    site["/p"] = lambda request: PAGE if request.headers["Cookie"] else barred
    site["/consent"], site["/save"] = wall, redirect("/p", headers={"Set-Cookie": "choice=made"})


def posted(site):
    return [request.body for request in site.requests if request.method == "POST"]


@pytest.mark.parametrize("in_place", [False, True])
@pytest.mark.parametrize(
    ("buttons", "sent"),
    [
        (form(ACCEPT, REJECT), [b"token=t&reject=1"]),
        (
            form(ACCEPT) + form('<input type="submit" name="no" value="Tout refuser">'),
            [b"token=t&no=Tout+refuser"],
        ),
        (form(ACCEPT) + '<a href="/save">Continue without accepting →</a>', []),
    ],
)
def test_a_wall_is_refused_once(site, buttons, sent, in_place):
    behind(site, TEXT + buttons, in_place=in_place)
    run = Run(LiveFetcher())
    assert [run.get(site.url("/p")).response.body.decode() for _ in range(2)] == [PAGE, PAGE]
    assert (posted(site), site.visited.count("/save")) == (sent, 1)


@pytest.mark.parametrize("other", ["", "<button>Reject and subscribe</button>", f"<input name=mail>{REJECT}"])
def test_a_wall_with_no_plain_refusal_is_named_and_not_answered(site, other):
    behind(site, TEXT + form(ACCEPT, other))
    with pytest.raises(Partial, match="consent wall") as raised:
        Run(LiveFetcher()).get(site.url("/p"))
    assert (raised.value.reason, posted(site)) == ("consent-wall", [])


@pytest.mark.parametrize(
    "page",
    [
        f"{PAGE}<div>We use cookies.{form(REJECT)}</div>",
        f"<ul><li>Lunch with Ann{form('<button>Decline</button>')}</ul><div>We use cookies.{form(ACCEPT)}</div>",
    ],
)
def test_nothing_is_pressed_on_a_page_that_is_no_wall(site, page):
    site["/p"] = page
    Run(LiveFetcher()).get(site.url("/p"))
    assert site.visited == ["/p"]
