"""The paragraphs of an article, learned from a plain one and read from one with more in it."""

import json

import pytest
from learning import Learned, response

from wellworn.runtime import css
from wellworn.runtime.document import Document

FIRST = [f"The {what} was rebuilt over the winter. " * 4 for what in ("pier", "slipway", "lock", "weir")]
LATER = [f"The {what} reopens to visitors in May. " * 4 for what in ("mill", "granary", "kiln", "forge")]
FIRST, LATER = ([text.strip() for text in texts] for texts in (FIRST, LATER))


def story(*parts):
    body = "".join(part if part.startswith("<") else f"<p>{part}</p>" for part in parts)
    return f'<h1>News</h1><div class="story">{body}</div>'


@pytest.mark.parametrize(
    "inset",
    [
        "<figure><img src=a.jpg><figcaption><p>The mill in 1912.</p></figcaption></figure>",
        '<div class="box"><p>Get our letter every Friday.</p><input type=email></div>',
        '<div class="wide"><img src=a.jpg><p>The mill in 1912.</p></div>',
        '<div class="ad">Boats for hire, from ten pounds a day.</div>',
        '<ul><li><a href="/weir">The weir is open</a><li><a href="/lock">The lock is shut</a></ul>',
        "<video><p>Your browser cannot play this.</p></video>",
        '<p class="photo-caption">The mill in 1912.</p>',
        '<p><a href="/app"><b>Get our app</b></a></p>',
        '<p>Read more: <a href="/weir">The weir is open</a></p>',
    ],
)
def test_an_inset_is_no_paragraph(inset):
    learned = Learned(story(*FIRST), {"text": FIRST})
    assert learned.gives(story(LATER[0], inset, *LATER[1:])) == {"text": LATER}


GAINED = {
    "<ol><li>Bring boots<li>Leave dogs at home</ol>": ["Bring boots", "Leave dogs at home"],
    "<blockquote>It was worth the wait.</blockquote>": ["It was worth the wait."],
    "<blockquote><p>It was worth the wait.</p></blockquote>": ["It was worth the wait."],
    "<figure><table><tr><td>Adults<td>4 €<tr><td>Children<td>2 €</table></figure>": [
        "Adults 4 €",
        "Children 2 €",
    ],
    '<div class="hint"><b>Note:</b> the path is steep.</div>': ["Note: the path is steep."],
    "<section><h3>Note</h3><div>The path is steep.</div></section>": ["The path is steep."],
}
SHORT = ["Tickets are sold at the gate.", "The last tour is at four.", "Bags must be left outside."]


@pytest.mark.parametrize("block", GAINED)
@pytest.mark.parametrize("first", [FIRST, SHORT], ids=["long", "short"])
def test_a_text_keeps_a_block_that_it_gains(block, first):
    as_list, as_one = (
        Learned(story(*first), {"text": first}),
        Learned(story(*first), {"text": " ".join(first)}),
    )
    for place in (0, 1, len(first)):
        page = story(*first[:place], block, *first[place:])
        whole = [*first[:place], *GAINED[block], *first[place:]]
        assert as_list.gives(page) == {"text": whole}
        assert all(part in as_one.gives(page)["text"] for part in whole)


@pytest.mark.parametrize("block", GAINED)
def test_a_script_that_reads_only_paragraphs_is_flagged_for_a_new_kind_of_block(block):
    note = '<div class="credit">Told to us by the miller.</div>'
    learned = Learned(story(FIRST[0], note, *FIRST[1:]), {"text": FIRST})
    assert learned.gives(story(LATER[0], note, *LATER[1:])) == {"text": LATER}
    outcome = learned.on(story(LATER[0], block, *LATER[1:]))
    assert outcome.status == "stale" or set(GAINED[block]) < set(outcome.data["text"])


def test_each_text_of_a_list_keeps_its_own_blocks():
    def notes(extra=""):
        texts = [f"<p>{one}</p>{extra * (one == SHORT[1])}<p>Ask for number {len(one)}.</p>" for one in SHORT]
        return "".join(
            f"<article><h2>Note {'ABC'[n]}</h2><div>{text}</div></article>" for n, text in enumerate(texts)
        )

    examples = [
        {"title": f"Note {'AB'[n]}", "text": [SHORT[n], f"Ask for number {len(SHORT[n])}."]} for n in (0, 1)
    ]
    rows = Learned(notes(), examples).gives(notes("<ul><li>Not on Sundays</ul>"))
    assert [len(row["text"]) for row in rows] == [2, 3, 2]


LONE = {
    "under a heading": "<h1>Tour</h1><div><h2>About</h2></div>{}<div><h2>Prices</h2></div><p>Ask at the gate.</p>",
    "in a wrapper": '<h1>Tour</h1><div class="about">{}</div><p>Ask at the gate.</p>',
    "after a mark": '<h1>Tour</h1><div id="about"></div>{}<h2>Prices</h2><p>Ask at the gate.</p>',
}


@pytest.mark.parametrize("place", LONE)
def test_one_paragraph_that_grows_is_whole_or_flagged(place):
    learned = Learned(LONE[place].format(f"<p>{SHORT[0]}</p>"), {"about": SHORT[0]})
    for block, parts in (GAINED | {f"<p>{SHORT[2]}</p>": SHORT[2:]}).items():
        outcome = learned.on(LONE[place].format(f"<p>{SHORT[1]}</p>{block}"))
        if outcome.status == "ok" and "<h3>" not in block:  # A heading opens another section.
            assert all(part in outcome.data["about"] for part in [SHORT[1], *parts]), block
            assert "gate" not in outcome.data["about"]


def test_a_text_with_a_list_can_be_learned():
    block, items = next(iter(GAINED.items()))
    learned = Learned(story(*FIRST[:2], block, *FIRST[2:]), {"text": [*FIRST[:2], *items, *FIRST[2:]]})
    assert learned.gives(story(*LATER)) == {"text": LATER}


def test_a_text_that_moves_into_a_wrapper_is_still_whole():
    learned = Learned(story(*FIRST), {"text": FIRST})
    wrapped = "<div>" + "".join(f"<p>{text}</p>" for text in LATER[1:]) + "</div>"
    assert learned.gives(story(LATER[0], wrapped)) == {"text": LATER}


@pytest.mark.parametrize("tag", ["em", "strong"])
def test_leaving_out_a_note_keeps_a_paragraph_with_one_stressed_word(tag):
    note = f"<p><{tag}>This story is being updated.</{tag}></p>"
    learned = Learned(story(*FIRST[:2], note, *FIRST[2:]), {"text": FIRST})
    stressed = LATER[0].replace("mill", f"<{tag}>mill</{tag}>", 1)
    assert learned.gives(story(stressed, note, *LATER[1:])) == {"text": LATER}


def test_a_short_paragraph_before_a_quotation_is_kept():
    later = [LATER[0], "She said:", *LATER[1:]]
    assert Learned(story(*FIRST), {"text": FIRST}).gives(story(*later)) == {"text": later}


def test_an_example_of_one_paragraph_gives_each_of_several():
    assert Learned(story(FIRST[0]), {"text": FIRST[:1]}).gives(story(*LATER)) == {"text": LATER}


def test_a_word_processors_class_is_not_relied_on():
    pasted = story(*(f'<p class="MsoNormal">{text}</p>' for text in FIRST))
    assert Learned(pasted, {"text": FIRST}).gives(story(*LATER)) == {"text": LATER}


def test_the_shown_paragraphs_are_read_and_not_their_copy_in_one_string():
    def declared(shown, body):
        thing = json.dumps({"@type": "NewsArticle", "articleBody": "\n".join(body)})
        return f'{story(*shown)}<script type="application/ld+json">{thing}</script>'

    learned = Learned(declared(FIRST, FIRST), {"text": FIRST})
    assert learned.gives(declared(LATER, [LATER[0], "A heading", *LATER[1:]])) == {"text": LATER}


def test_a_script_that_drops_a_note_keeps_a_paragraph_that_begins_like_it():
    long = f"Advertisement is how this one begins. {LATER[0]}"
    document = Document(response(story(LATER[0], "Advertisement", long)))
    assert css("main p").dropping("Advertisement", whole=True).find(document, document.root) == [
        LATER[0],
        long,
    ]
