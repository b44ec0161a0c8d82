"""A lone record's value has its like elsewhere on the page: in a history, a comment or another line."""

import pytest
from learning import Learned, page

PARCEL = {"name": "Parcel for Leeds", "carrier": "Northern Freight", "sender": "Ada Quill"}
CHANGE = (
    "<div class=entry><h3>Changed by <b class=sender>Bo Marsh</b></h3>"
    "<table><tr><th>Carrier:</th><td>{}</td></tr></table></div>"
)


def parcel(carrier="Northern Freight", history="", sender="Ada Quill", depot="", name="Parcel for Leeds"):
    rows = {"Carrier": carrier, "Depot": depot, "Weight": "12 kg"}
    facts = "".join(f"<tr><th>{n}:</th><td>{v}</td></tr>" for n, v in rows.items() if v is not None)
    byline = f"<p>From <b class=sender>{sender}</b></p>" if sender else ""
    return (
        f"<div class=head><h1>{name}</h1>{byline}</div><table class=facts>{facts}</table>"
        f"<div class=log>{history}</div>"
    )


@pytest.fixture(scope="module")
def learned():
    return Learned(parcel(), PARCEL)


@pytest.mark.parametrize("carrier", ["Coast Haulage", None])
def test_the_learned_place_decides_between_a_value_and_its_history(learned, carrier):
    later = parcel(carrier or "", CHANGE.format("Northern Freight") * 2, depot="Hull")
    assert learned.gives(later) == PARCEL | {"carrier": carrier}


@pytest.mark.parametrize("gone", [{"carrier": None}, {"sender": None}])
def test_a_value_that_has_gone_is_not_taken_from_the_history(learned, gone):
    outcome = learned.on(parcel(history=CHANGE.format("Northern Freight"), **gone))
    assert outcome.status == "stale"
    assert "may be another thing's" in outcome.problems[0]


def test_a_label_that_the_examples_history_repeats_is_kept_to_its_block():
    learned = Learned(parcel(history=CHANGE.format("Sea Post → Northern Freight")), PARCEL)
    assert 'label("Carrier", within=".facts")' in learned.skill.script
    assert learned.gives(parcel(None, CHANGE.format("Sea Post") * 3))["carrier"] is None


def test_a_second_value_beside_the_first_is_still_doubted(learned):
    assert learned.on(parcel(sender="Ada Quill</b>, <b class=sender>Bo Marsh")).status == "stale"


def test_a_comment_is_not_taken_for_a_value_that_has_gone(learned):
    comment = "<div class=note><i>Bo Marsh</i><u>Monday</u><p>Left at the door</p></div>"
    assert learned.gives(parcel(sender=None, history=comment))["sender"] is None
    assert learned.on(parcel(sender=None, history="<i>Cy Fenn</i>")).status == "stale"


def test_the_words_before_a_date_tell_it_from_a_later_one():
    def notice(*lines):
        times = "".join(f"<p>{words} <time>{day}</time></p>" for words, day in lines)
        return f"<h1>Road closed at Wick</h1><div>{times}</div>"

    row = {"title": "Road closed at Wick", "day": "2025-03-14"}
    learned = Learned(notice(("Posted", "14 March 2025")), row)
    assert learned.gives(notice(("Revised", "2 May 2025"), ("Posted", "14 March 2025"))) == row


def test_a_remark_in_a_heading_is_not_its_value():
    def task(remark):
        return (
            f"<h1>Paint the shed</h1><div><h2>Description {remark}</h2><div>Two coats, in green.</div></div>"
        )

    row = {"title": "Paint the shed", "description": "Two coats, in green."}
    assert Learned(task(""), row).gives(task("<a href=/diff>(changed by bo)</a>")) == row


def test_a_value_that_has_gone_and_stands_only_in_a_dated_entry_is_null(learned):
    entry = CHANGE.format("Northern Freight").replace("</h3>", " on 2 May 2025</h3>")
    assert learned.gives(parcel(None, entry))["carrier"] is None


def test_a_byline_is_preferred_to_a_log_and_its_date_is_told_from_a_later_one():
    def report(name, day, later=None):
        revised = f" Revised on <span class=day>{later}</span>." if later else ""
        log = "".join(f"<tr><td>{each}</td><td>{name}</td></tr>" for each in (later, day) if each)
        return (
            f"<h1>Leak at Wick</h1><p class=by>Filed by {name} on <span class=day>{day}</span>.{revised}</p>"
            f"<table><tr><th>Date</th><th>User</th></tr>{log}</table>"
        )

    learned = Learned(report("Ada Quill", "2025-03-14"), {"title": "Leak at Wick", "created": "2025-03-14"})
    assert learned.gives(report("Bo Marsh", "2025-04-01", "2025-05-02"))["created"] == "2025-04-01"


def test_a_summary_does_not_stand_for_a_text_that_has_gained_paragraphs():
    first = "The ferry leaves at nine and is back before the tide turns."

    def post(summary, *paragraphs):
        body = f"<h1>Timetable</h1><div class=post><small>By Ada</small><p>{'</p><p>'.join(paragraphs)}</p></div>"
        return page(body, f'<meta name=description content="{summary}">')

    learned = Learned(post(first, first), {"title": "Timetable", "text": first})
    assert learned.on(post(f"{first} Dogs travel...", first, "Dogs travel free.")).status == "stale"
