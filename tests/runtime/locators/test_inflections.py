"""Steps and labels whose words come in another number."""

import pytest
from learning import Learned, response

from wellworn.runtime import css, label
from wellworn.runtime.document import Document


def found(locator, body):
    page = Document(response(body))
    return locator.find(page, page.root)


COUNTED = [
    ("replies", "reply"),
    ("Antworten", "Antwort"),
    ("Beiträge", "Beitrag"),
    ("risposte", "risposta"),
    ("komentarzy", "komentarz"),
    ("комментариев", "комментарий"),
    ("opiniones recibidas", "opinión recibida"),
    ("Boxes left", "box left"),
]


@pytest.mark.parametrize(("several", "one"), COUNTED)
def test_a_count_survives_its_singular(several, one):
    def board(counts):
        return "".join(
            f'<div class="topic"><h2>Topic {"ABCD"[place]}</h2><p><a href="/u">kim</a> <a href="/t">{place + 2} h</a> '
            f'<a href="/r">{count} {one if count == 1 else several}</a></p></div>'
            for place, count in enumerate(counts)
        )

    learned = Learned(board([14, 37, 52]), [{"title": "Topic A", "n": 14}, {"title": "Topic B", "n": 37}])
    assert [row["n"] for row in learned.gives(board([14, 1, 52, 1]))] == [14, 1, 52, 1]


@pytest.mark.parametrize(("several", "one"), COUNTED)
def test_a_marker_has_either_number(several, one):
    assert found(css("main p").before(f" {several}"), f"<p>1 {one}</p>") == ["1"]
    assert found(css("main p").before(one), f"<p>8 {several}</p>") == ["8"]
    assert found(css("main p").matching(rf"(\d+) {several.split()[0]}"), f"<p>3 h, 1 {one}</p>") == ["1"]


@pytest.mark.parametrize(
    ("marker", "text"),
    [(" hours", "1 day"), (" beds", "1 bathroom"), (" grams", "1 grain"), ("miles", "1 minute")],
)
def test_another_unit_is_no_singular(marker, text):
    assert found(css("main p").before(marker), f"<p>{text}</p>") == []


@pytest.mark.parametrize(
    ("learned", "text", "value"),
    [
        ("Autoren", "Autor: Ann", ["Ann"]),
        ("Category", "Categories: Maps", ["Maps"]),
        ("Author", "Author(s): Ann", ["Ann"]),
        ("Replies", "Reply: 1", ["1"]),
        ("Rating", "Ratings: 212", []),
        ("Author", "Authorised: Ann", []),
    ],
)
def test_a_label_has_either_number(learned, text, value):
    assert found(label(learned), f"<p>{text}</p>") == value
    assert found(css("main p").after(f"{learned}: "), f"<p>{text}</p>") == value


@pytest.mark.parametrize(
    "nested",
    [
        '<b class="chip"><i class="chip">size</i> <i class="chip">large</i></b>',
        '<b class="chip">size <b class="chip">large</b></b>',
    ],
)
def test_an_item_with_parts_of_its_own_class_is_one_item(nested):
    plain = '<h1>Coat</h1><div><b class="chip">wool</b><b class="chip">grey</b>{}</div>'
    learned = Learned(plain.format(""), {"marks": ["wool", "grey"]})
    assert learned.gives(plain.format(nested)) == {"marks": ["wool", "grey", "size large"]}
