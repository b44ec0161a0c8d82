"""A lone page whose own box for a value says that there is none, while something new stands elsewhere."""

import pytest
from learning import Learned

TICKET = {"title": "Mend the pier", "owner": "Ada Quill", "release": "Spring tide", "due": "2025-11-03"}
RELEASE = '<a class="release" href="/r/2">Spring tide</a>'
EDIT = "<p><button>Edit</button></p>"
EVENT = '<div class="event"><b>Bo</b> logged <em>3</em> hours on <u>2025-10-01</u></div>'


def ticket(release=RELEASE, due="2025-11-03", project="<span>Harbour</span>", more=""):
    boxes = "".join(
        f'<section><h4>{caption}</h4>{control}<div class="values">{value}</div></section>'
        for caption, control, value in [
            ("Release", EDIT, release),
            ("Project", EDIT, project),
            ("Due date", "", due),
        ]
    )
    return f'<h1>Mend the pier</h1><p class="owner">Ada Quill</p>{more}<div class="facts">{boxes}</div>'


@pytest.fixture(scope="module")
def learned():
    return Learned(ticket(), TICKET)


@pytest.mark.parametrize(
    ("name", "words"), [("release", "No release"), ("release", "None"), ("due", "Not set")]
)
def test_what_is_new_elsewhere_is_another_thing(learned, name, words):
    outcome = learned.on(ticket(**{name: words}, more=EVENT))
    assert (outcome.exit_code, outcome.data) == (0, TICKET | {name: None})
    assert [(null.field, null.words) for null in outcome.nulls] == [(name, words)]


@pytest.mark.parametrize(
    "changed",
    [
        ticket(release="", project="<span>None</span>", more="<p class=tag>Spring tide</p>"),
        ticket(release="<b>Never Again</b>"),
        ticket(release="<span hidden>No release</span>", more="<p class=tag>Spring tide</p>"),
        ticket(due="See above", more="<p class=when>2025-11-03</p>"),
    ],
    ids=["another box", "a name with a negation", "hidden words", "no denial"],
)
def test_a_value_that_may_have_moved_is_still_doubted(learned, changed):
    assert learned.on(changed).exit_code == 2
