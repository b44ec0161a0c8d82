"""One page's example, replayed on a page of the same site that differs in some usual way."""

import json

import pytest
from learning import Learned, page, response

from wellworn.compiler.induction.fields import Case
from wellworn.compiler.induction.records import learn_record
from wellworn.runtime import Page

STEPS = ["Warm the milk in a pan.", "Stir in the oats.", "Simmer for five minutes.", "Serve with honey."]
LATER = ["Soak the beans overnight.", "Boil them hard.", "Fry the onion.", "Mix and bake."]
PROSE = [f"{word} the harbour board met, and talked at length about the dredging of the channel. " * 2 for word in ("Today", "Later", "Then", "Last")]  # fmt: skip
PROSE = [text.strip() for text in PROSE]


def ld(*things):
    return f'<script type="application/ld+json">{json.dumps({"@graph": things})}</script>'


def steps(texts):
    return [{"@type": "HowToStep", "text": text} for text in texts]


def sections(texts):
    return [
        {"@type": "HowToSection", "name": "The day before", "itemListElement": steps(texts[:2])},
        {"@type": "HowToSection", "name": "On the day", "itemListElement": steps(texts[2:])},
    ]


def recipe(**properties):
    return ld({"@type": "Recipe", "name": "Porridge", **properties})


def test_a_sections_name_is_kept_unless_the_example_leaves_it_out():
    plain = Learned(recipe(recipeInstructions=steps(STEPS)), {"method": STEPS})
    named = ["The day before", *LATER[:2], "On the day", *LATER[2:]]
    assert plain.gives(recipe(recipeInstructions=sections(LATER))) == {"method": named}

    bare = Learned(recipe(recipeInstructions=sections(STEPS)), {"method": STEPS})
    for later in (sections(LATER), steps(LATER), LATER):
        assert bare.gives(recipe(recipeInstructions=later)) == {"method": LATER}


def test_a_plain_value_may_become_a_thing():
    learned = Learned(recipe(author="Ann Lee"), {"cook": "Ann Lee"})
    assert learned.gives(recipe(author={"@type": "Person", "name": "Bo Li"})) == {"cook": "Bo Li"}


def test_a_thing_is_reached_by_its_id():
    def with_people(cook, editor):
        people = [
            {"@type": "Person", "@id": f"#{name}", "name": name} for name in dict.fromkeys([editor, cook])
        ]
        return ld({"@type": "Recipe", "name": "Porridge", "author": {"@id": f"#{cook}"}}, *people)

    learned = Learned(with_people("Ann Lee", "Ann Lee"), {"author": "Ann Lee"})
    assert learned.gives(with_people("Bo Li", "Ann Lee")) == {"author": "Bo Li"}


def test_a_list_of_one_word_may_grow():
    learned = Learned(recipe(recipeCategory=["Breakfast"]), {"course": "Breakfast"})
    assert learned.gives(recipe(recipeCategory=["Lunch", "Supper"])) == {"course": "Lunch, Supper"}


def test_the_subjects_name_outranks_the_title_for_search_engines():
    def titled(name, title):
        return page(f"<h1>{name}</h1>{ld({'@type': 'Recipe', 'name': name})}", f'<meta property="og:title" content="{title}">')  # fmt: skip

    learned = Learned(titled("Overnight porridge", "Overnight porridge"), {"title": "Overnight porridge"})
    assert learned.gives(titled("Baked butter beans", "Baked butter beans | Ferry Lane")) == {
        "title": "Baked butter beans"
    }


def article(paragraphs):
    return f'<h1>News</h1><div class="story">{"".join(f"<p>{text}</p>" for text in paragraphs)}</div>'


def test_a_teaser_is_no_paragraph():
    teaser = '<b>Read more:</b> <a href="/tides">Why the tides are late</a>'
    cited = 'The figures are in <a href="/report">the report</a>.'
    for example in (PROSE, [*PROSE[:2], teaser, *PROSE[2:]]):
        learned = Learned(article(example), {"body": PROSE})
        assert learned.gives(article([PROSE[0], teaser, cited])) == {
            "body": [PROSE[0], "The figures are in the report."]
        }


def test_numbering_is_dropped_and_sentences_are_kept():
    def method(lines):
        return f'<h1>Porridge</h1><p class="method">{"<br>".join(lines)}</p>'

    learned = Learned(method(f"{n}. {text}" for n, text in enumerate(STEPS, 1)), {"method": STEPS})
    later = ["1. Soak the beans.", "Drain them. Boil them.", "2.5 litres will do."]
    assert learned.gives(method(later)) == {"method": ["Soak the beans.", *later[1:]]}


def test_a_bold_paragraph_opens_a_section():
    def post(needs):
        items = "".join(f"<p>{item}</p>" for item in needs)
        return f"<h1>Post</h1><div><p>We love this.</p><p><b>You need</b></p>{items}<p><b>Method</b></p><p>Stir.</p></div>"

    learned = Learned(
        post(["2 eggs", "1 cup of milk", "salt"]), {"needs": ["2 eggs", "1 cup of milk", "salt"]}
    )
    assert learned.gives(post(["oats", "water"])) == {"needs": ["oats", "water"]}


def test_names_are_split_at_the_last_and_too():
    learned = Learned(
        '<p class="byline">Ann Lee, Bo Li and Cy Orr</p>', {"by": ["Ann Lee", "Bo Li", "Cy Orr"]}
    )
    assert learned.gives('<p class="byline">Di Fox and Ed Yu</p>') == {"by": ["Di Fox", "Ed Yu"]}


def test_markup_stands_in_only_for_a_text_that_is_still_shown():
    def story(tag, shown, described):
        return page(
            f'<h1>News</h1><p class="{tag}">{shown}</p>', f'<meta name="description" content="{described}">'
        )

    first, later = "The channel will be dredged in May.", "The ferry gets a second engine."
    learned = Learned(story("intro", first, first), {"summary": first})
    assert learned.gives(story("lede", later, later)) == {"summary": later}
    outcome = learned.on(story("lede", later, "Ferry Lane: news from the harbour."))
    assert outcome.status == "stale"


def test_a_second_linking_word_is_a_doubt():
    learned = Learned('<h1 class="book">Emma by Jane Austen</h1>', {"title": "Emma", "author": "Jane Austen"})
    assert learned.gives('<h1 class="book">Dracula by Bram Stoker</h1>')["title"] == "Dracula"
    assert learned.on('<h1 class="book">Death by Water by Kenzaburo Oe</h1>').status == "stale"


@pytest.mark.parametrize(("sale", "status"), [(None, "ok"), (0, "ok"), ("19.50", "ok"), ("5.00", "stale")])
def test_a_sale_price_that_joins_json_is_noticed(sale, status):
    learned = Learned({"item": {"name": "Jug", "price": 19.5}}, {"name": "Jug", "price": 19.5})
    assert learned.on({"item": {"name": "Jug", "price": 19.5, "sale_price": sale}}).status == status


@pytest.mark.parametrize("built", ["Story_lede__gqard", "story-head_lede__LjYky", "lede___klvMC"])
def test_a_css_modules_class_outlasts_a_build(built):
    def story(name, text):
        return f'<h1>News</h1><div><p>Monday</p><p class="{name}">{text}</p><p>More</p></div>'

    learned = Learned(story(built, "The channel is dredged."), {"lede": "The channel is dredged."})
    assert learned.gives(story(built[:-5] + "x7Kq2", "It rains.")) == {"lede": "It rains."}


def learned_from(template, examples):
    """From several pages of one template, each with other values."""
    pages = [Page(response(template(**values))) for values in examples]
    cases = [Case(p, p.root, {k: v for k, v in values.items() if k != "extra"}) for p, values in zip(pages, examples, strict=True)]  # fmt: skip
    record = learn_record(cases, {}).extractor
    return lambda **values: record.on(Page(response(template(**values))))


def spaced(kind, phone, extra=""):
    rows = [*([("Fax", extra)] if extra else []), ("Sort", kind), ("Call", phone)]
    return "<table>" + "".join(f"<tr><td>{k}<td>&nbsp;<td>{v}" for k, v in rows) + "</table>"


def bare(kind, phone, extra=""):
    pairs = [*([("Fax", extra)] if extra else []), ("Sort", kind), ("Call", phone)]
    return "<div>" + "".join(f"<div>{k}</div><div>{v}</div>" for k, v in pairs) + "</div>"


def captioned(kind, phone, extra=""):
    pairs = [*([(extra, "fax")] if extra else []), (kind, "school"), (phone, "office")]
    return "<ul>" + "".join(f"<li><b>{v}</b> {k}</li>" for v, k in pairs) + "</ul>"


@pytest.mark.parametrize("template", [spaced, bare, captioned])
def test_words_beside_a_value_hold_it_when_a_line_is_added(template):
    read = learned_from(
        template, [{"kind": "Public", "phone": "555-0101"}, {"kind": "Private", "phone": "555-0142"}]
    )
    assert read(kind="Naval", phone="555-0177", extra="555-0199") == {"kind": "Naval", "phone": "555-0177"}


def test_a_phone_number_is_found_by_its_shape():
    def card(phone, extra=""):
        return f'<div class="card"><p>4 Quay St</p>{extra and f"<p>{extra}</p>"}<p>{phone}</p></div>'

    read = learned_from(card, [{"phone": "(01) 555-0101"}, {"phone": "(02) 555-0142", "extra": "Old town"}])
    assert read(phone="(03) 555-0177</p><p>Open late") == {"phone": "(03) 555-0177"}


def test_a_label_may_turn_plural_but_not_into_a_count():
    learned = Learned("<p>Author: Ann Lee</p><p>Rating: 4</p>", {"author": "Ann Lee", "rating": 4})
    assert learned.gives("<p>Authors: Bo Li, Cy Orr</p><p>Rating: 3</p>")["author"] == "Bo Li, Cy Orr"
    assert learned.on("<p>Author: Bo Li</p><p>Ratings: 120</p>").status == "stale"


def test_a_former_date_is_not_the_date():
    learned = Learned('<h1>Regatta</h1><p class="date">March 25, 2026</p>', {"date": "2026-03-25"})
    assert learned.on('<h1>Regatta</h1><p class="date">Postponed (was March 25, 2026)</p>').status == "stale"


@pytest.mark.parametrize(
    ("shown", "value", "later"),
    [
        ("1.2k stars", 1200, {"987 stars": 987, "14k stars": 14_000, "1.05M stars": 1_050_000}),
        ("$2.5 billion", 2_500_000_000, {"$870 million": 870_000_000, "$1.1T": 1_100_000_000_000}),
        ("3,4 Mio. Aufrufe", 3_400_000, {"812 Aufrufe": 812}),
        ("1.5万", 15_000, {"2.31億": 231_000_000}),
    ],
)
def test_a_figure_in_thousands_or_millions_is_learned(shown, value, later):
    learned = Learned(f'<h1>Tide clock</h1><p class="size">{shown}</p>', {"size": value})
    for text, size in later.items():
        assert learned.gives(f'<h1>Bell</h1><p class="size">{text}</p>') == {"size": size}


def test_a_picture_may_come_in_several_crops():
    learned = Learned(recipe(image="https://shop.example/a.jpg"), {"photo": "https://shop.example/a.jpg"})
    crops = ["https://shop.example/b.jpg", "https://shop.example/b-4x3.jpg"]
    assert learned.gives(recipe(image=crops)) == {"photo": crops[0]}


def test_one_name_in_markup_may_become_several():
    def story(by):
        return page("<h1>News</h1>", f'<meta name="author" content="{by}">')

    learned = Learned(story("Ann Lee"), {"authors": ["Ann Lee"]})
    assert learned.gives(story("Bo Li, Jr., Cy Orr und Di Fox")) == {
        "authors": ["Bo Li, Jr.", "Cy Orr", "Di Fox"]
    }


def test_markup_alone_is_not_trusted_once_two_witnesses_are_lost():
    def offer(price, witnesses):
        shown = f'<p class="price">${price}</p><i data-price="{price}"></i>' * witnesses
        return "<h1>Jug</h1>" + ld({"@type": "Product", "offers": {"price": price}}) + shown

    learned = Learned(offer("19.50", True), {"price": 19.5})
    assert learned.gives(offer("21.00", True)) == {"price": 21}
    assert learned.on(offer("19.50", False)).status == "stale"


def test_invisible_spaces_are_no_part_of_a_value():
    learned = Learned('<h1>Order</h1><p class="ref">25-601</p>', {"ref": "25-601"})
    assert learned.gives('<h1>Order</h1><p class="ref">\ufeff25-633\u200b</p>') == {"ref": "25-633"}
