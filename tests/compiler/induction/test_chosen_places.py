"""Of several places that have an example's value, the one that is learned goes on having it."""

import json

from learning import Learned, page

from wellworn.explorer import Given, learn
from wellworn.runtime import load_workflow

FIRST = "The kettle leaks at the spout after a week."
LATER = "The lid rattles when the water boils."


def test_a_threads_text_is_read_where_it_is_shown():
    def thread(source, shown):
        return page(
            f'<h1>Kettle</h1><div class="comment"><div class="rendered">{shown}</div>'
            f'<div class="source is-hidden">{source}</div></div>',
            f'<meta property="og:description" content="{source}">',
        )

    learned = Learned(thread(FIRST, f"<p>{FIRST}</p>"), {"title": "Kettle", "description": FIRST})
    later = thread(
        "See [the manual](/m) for **more** on this.",
        '<p>See <a href="/m">the manual</a> for more on this.</p>',
    )
    assert learned.gives(later)["description"] == "See the manual for more on this."


def test_a_shown_text_leads_its_description_for_search_engines():
    def notice(text):
        head = f'<meta name="description" content="{text[:50]}">'
        return page(f'<h1>Kettle</h1><section class="notice"><p>{text}</p></section>', head)

    learned = Learned(notice(FIRST), {"description": FIRST})
    assert learned.gives(notice(f"{LATER} {FIRST}")) == {"description": f"{LATER} {FIRST}"}


def test_the_first_post_leads_its_description_for_search_engines():
    def thread(text):
        head = f'<meta property="og:description" content="{text[:50]}">'
        return page(
            "".join(f'<div class="post">{post}</div>' for post in (text, "Mine too, since May.")), head
        )

    learned = Learned(thread(FIRST), {"description": FIRST})
    assert learned.gives(thread(f"{LATER} {FIRST}")) == {"description": f"{LATER} {FIRST}"}


def test_the_posts_of_a_thread_are_not_joined_to_one_text():
    def threads(*posts):
        cards = (
            f'<article class="thread"><h2>Thread {name}</h2>'
            + "".join(f'<section><div class="said">{text}</div></section>' for text in texts)
            + "</article>"
            for name, texts in zip(("one", "two", "three", "four"), posts, strict=True)
        )
        return "".join(cards)

    content = threads([FIRST], [LATER], ["The handle is loose.", "Mine is too."], ["It is blue."])
    learned = Learned(content, [{"name": "Thread one", "text": FIRST}, {"name": "Thread two", "text": LATER}])
    assert learned.data[2]["text"] == "The handle is loose."


def test_a_repeated_column_name_is_told_by_the_header_above_it():
    def rates(names, *rows):
        head = "".join(f"<th>{name}</th>" for name in names * 2)
        body = "".join("<tr>" + "".join(f"<td>{cell}</td>" for cell in row) + "</tr>" for row in rows)
        return (
            '<table><thead><tr><th rowspan="2">Currency</th><th colspan="2">We buy</th><th colspan="2">We sell</th>'
            f"</tr><tr>{head}</tr></thead><tbody>{body}</tbody></table>"
        )

    rows = [
        ("Euro", 1.11, 1.12, 1.13, 1.14),
        ("Krona", 2.11, 2.12, 2.13, 2.14),
        ("Yen", 3.11, 3.12, 3.13, 3.14),
    ]
    examples = [{"currency": "Euro", "rate": 1.14}, {"currency": "Krona", "rate": 2.14}]
    learned = Learned(rates(["Card", "Cash"], *rows), examples)
    assert [row["rate"] for row in learned.gives(rates(["Cash", "Card"], *rows))] == [1.13, 2.13, 3.13]


def test_a_name_in_another_fields_part_is_no_witness():
    def topics(*repliers):
        rows = zip(("Kettles", "Spouts", "Lids"), ("ann", "bo", "cy"), repliers, strict=True)
        return "".join(
            f'<div class="topic"><h2>{title}</h2><p class="opened"><a href="/u/{by}">{by}</a></p>'
            f'<p class="last-reply"><a href="/u/{last}">{last}</a> <time>2026-03-0{day}</time></p></div>'
            for day, (title, by, last) in enumerate(rows, 1)
        )

    examples = [
        {"title": "Kettles", "starter": "ann", "last_reply": "2026-03-01"},
        {"title": "Spouts", "starter": "bo", "last_reply": "2026-03-02"},
    ]
    learned = Learned(topics("ann", "bo", "cy"), examples)
    assert [row["starter"] for row in learned.gives(topics("ann", "dee", "cy"))] == ["ann", "bo", "cy"]


def test_a_tag_is_not_confused_with_a_title_that_loses_its_link():
    jobs = {"Payroll Analyst": "Finance", "Brand Designer": "Design", "Data Steward": "Platform"}

    def listing(closed=None):
        cards = []
        for number, (role, team) in enumerate(jobs.items()):
            title = f'<a class="font-bold" href="/jobs/{number}">{role}</a>'
            if role == closed:
                title = f'<span class="font-bold">{role}</span>'
            cards.append(
                f'<li><div class="grow">{title}<p>Remote</p></div><div><span class="px-2">{team}</span></div></li>'
            )
        return f'<ul class="jobs">{"".join(cards)}</ul>'

    rows = [{"role": role, "team": team} for role, team in jobs.items()]
    assert Learned(listing(), rows[:2]).gives(listing(closed="Brand Designer")) == rows


def test_an_embedded_videos_name_is_not_the_pages_title():
    def recipe(dish, video):
        return (
            f'<h2 class="dish">{dish}</h2><div itemscope itemtype="https://schema.org/VideoObject">'
            f'<meta itemprop="name" content="{video}"></div>'
        )

    learned = Learned(
        recipe("Lentil and Leek Soup", "Lentil and Leek Soup"), {"title": "Lentil and Leek Soup"}
    )
    assert learned.gives(recipe("Flatbread", "flatbread_final_v2")) == {"title": "Flatbread"}


def test_a_list_that_has_one_item_today_gives_all_once_it_has_more():
    def recipe(label, *tags):
        items = "".join(f'<li><a href="/tag/{tag}">{tag}</a></li>' for tag in tags)
        script = f"<script>window.state = {json.dumps({'topics': tags})};</script>"
        return f'<h1>Rye bread</h1><div><a href="/tags">{label}</a>: <ul>{items}</ul></div>{script}'

    learned = Learned(recipe("Topic", "Sourdough"), {"name": "Rye bread", "topics": ["Sourdough"]})
    assert learned.gives(recipe("Topics", "Sourdough", "Winter"))["topics"] == ["Sourdough", "Winter"]


def ticket(follower, assignee):
    return f"<h1>Leak</h1><table><tr><th>Followed by<td>{follower}<tr><th>Assigned to<td>{assignee}</table>"


def test_of_two_labels_with_one_value_that_with_the_names_stem_is_read():
    learned = Learned(ticket("Ida Moss", "Ida Moss"), {"title": "Leak", "assignee": "Ida Moss"})
    assert learned.gives(ticket("Ida Moss", "Tom Reed"))["assignee"] == "Tom Reed"
    assert not learned.skill.notes


def test_two_labels_that_fit_as_well_are_told_of():
    [note] = Learned(ticket("Ida Moss", "Ida Moss"), {"title": "Leak", "owner": "Ida Moss"}).skill.notes
    assert "Followed by" in note and "Assigned to" in note


def test_a_links_words_are_no_second_address():
    def listing(*names):
        return "<pre>" + "".join(f'<a href="{name}">{name[:12]}</a>\n' for name in names) + "</pre>"

    rows = [{"name": name, "url": f"https://shop.example/{name}"} for name in ("a.pdf", "b.txt", "c.zip")]
    learned = Learned(listing("a.pdf", "b.txt", "c.zip"), rows)
    later = learned.gives(listing("a.pdf", "b.txt", "minutes-of-the-board.pdf"))
    assert later[2]["url"] == "https://shop.example/minutes-of-the-board.pdf"


def test_a_number_after_a_word_in_the_address_is_a_parameter(site, tmp_path):
    site["/v2/issue2"], site["/v2/issue7"] = (page(f"<h1>{title}</h1>") for title in (FIRST, LATER))
    learn([Given(site.url("/v2/issue2"), {"title": FIRST})], params={"id": "2"}).write(tmp_path / "issue")
    assert load_workflow(tmp_path / "issue").run({"id": "7"}).data == {"title": LATER}


def test_a_price_is_not_told_from_a_cards_other_paragraphs_by_having_a_figure():
    def cards(blurb):
        return "".join(
            f'<article><h3>{name}</h3><p class="text-sm">{blurb}</p><div class="mt-auto"><p>${price}.50</p></div></article>'
            for price, name in enumerate(["Kettle", "Stool", "Lamp", "Basket"], 20)
        )

    learned = Learned(cards(FIRST), [{"name": "Kettle", "price": 20.5}, {"name": "Stool", "price": 21.5}])
    assert learned.gives(cards("It has lasted us 12 years.")) == learned.data
