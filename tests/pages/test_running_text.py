"""The paragraphs of an article, learned from a plain one and read from one with more in it."""

import pytest
from learning import Learned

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
        '<div class="box"><p>Get our letter every Friday.</p></div>',
        "<video><p>Your browser cannot play this.</p></video>",
        '<p class="photo-caption">The mill in 1912.</p>',
        '<p>Read more: <a href="/weir">The weir is open</a></p>',
    ],
)
def test_an_inset_is_no_paragraph(inset):
    learned = Learned(story(*FIRST), {"text": FIRST})
    assert learned.gives(story(LATER[0], inset, *LATER[1:])) == {"text": LATER}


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
