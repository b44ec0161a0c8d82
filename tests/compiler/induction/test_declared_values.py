"""JSON-LD and meta tags, which one site spells in several ways."""

import json

import pytest
from learning import Learned, declaring, page

STEPS = ["Chop the leeks.", "Boil them well.", "Serve it hot."]
LATER = ["Peel the roots.", "Salt & roast them.", "Mash it all.", "Eat."]


@pytest.mark.parametrize("separator", [",", ", ", " > "])
def test_a_text_that_joins_a_list_is_learned(separator):
    learned = Learned(declaring(recipeCategory=["Dinner", "Soup"]), {"kind": f"Dinner{separator}Soup"})
    assert learned.gives(declaring(recipeCategory=["Bun", "Tea"])) == {"kind": f"Bun{separator}Tea"}
    assert learned.gives(declaring(recipeCategory="Cake")) == {"kind": "Cake"}


@pytest.mark.parametrize(
    "step", ["<p>{text}</p>", "{text}<br>", "&lt;p&gt;{text}&lt;/p&gt;", "{text}\r\n", "{n}. {text}\n"]
)
def test_the_lines_of_one_string_are_a_list(step):
    def recipe(texts):
        each = (step.format(n=n, text=text.replace("&", "&amp;")) for n, text in enumerate(texts, 1))
        return declaring(recipeInstructions="".join(each))

    assert Learned(recipe(STEPS), {"steps": STEPS}).gives(recipe(LATER)) == {"steps": LATER}


def test_a_text_that_is_escaped_twice_is_read_plain():
    learned = Learned(declaring(name="Leek soup"), {"name": "Leek soup"})
    assert learned.gives(declaring(name="Mac &amp;amp; cheese")) == {"name": "Mac & cheese"}

    def described(text):
        return page("<p>Welcome</p>", f'<meta name="description" content="{text}">')

    learned = Learned(described("A winter soup."), {"about": "A winter soup."})
    assert learned.gives(described("Fish &amp;amp; chips.")) == {"about": "Fish & chips."}


def test_a_property_may_go_by_its_other_name():
    learned = Learned(declaring("Product", gtin13="4006381333931"), {"code": "4006381333931"})
    assert learned.gives(declaring("Product", gtin12="036000291452")) == {"code": "036000291452"}


def test_a_review_is_an_article_too():
    learned = Learned(declaring("NewsArticle", headline="The pier"), {"title": "The pier"})
    assert learned.gives(declaring("Review", headline="The play")) == {"title": "The play"}


def test_the_first_shared_picture_is_the_pages():
    def pictures(*names):
        return page(
            "<p>Welcome</p>", "".join(f'<meta property="og:image" content="/{n}.jpg">' for n in names)
        )

    learned = Learned(pictures("a"), {"photo": "https://shop.example/a.jpg"})
    assert learned.gives(pictures("b", "c")) == {"photo": "https://shop.example/b.jpg"}


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Cy Ng, Di Ho und Ed Wu", ["Cy Ng", "Di Ho", "Ed Wu"]),
        ("Cy Ng & Di Ho", ["Cy Ng", "Di Ho"]),
        ("Ana Ortega y Soler", ["Ana Ortega y Soler"]),
    ],
)
def test_names_are_split_however_they_are_joined(text, names):
    learned = Learned(declaring("Article", author="Ann Lee, Bo Li"), {"by": ["Ann Lee", "Bo Li"]})
    assert learned.gives(declaring("Article", author=text)) == {"by": names}


def test_of_two_declared_things_the_heading_names_the_pages_own():
    def recipes(*each):
        things = [{"@type": "Recipe", "name": name, "recipeIngredient": items} for name, items in each]
        one_after_another = ",\n".join(map(json.dumps, things))
        return page(
            f"<h1>{each[-1][0]}</h1>", f'<script type="application/ld+json">{one_after_another}</script>'
        )

    learned = Learned(recipes(("Leek soup", STEPS)), {"needs": STEPS})
    assert learned.gives(recipes(("Dressing", STEPS), ("Beet salad", LATER))) == {"needs": LATER}


@pytest.mark.parametrize(
    ("declared", "shown", "price"),
    [(15.990000000000002, "15.99", "15.99"), ("15.9900", "15.99", "15.99"), (128000, "1,28,000", "128000")],
)
def test_a_declared_price_agrees_with_the_shown_one_however_it_is_padded(declared, shown, price):
    def product(declared, shown):
        return declaring("Product", offers={"price": declared}).replace(
            "Welcome", f'<b class="price">${shown}</b>'
        )

    assert Learned(product("12.50", "12.50"), {"price": "12.50"}).gives(product(declared, shown)) == {
        "price": price
    }


def test_a_code_that_equals_another_by_chance_is_not_held_to_it():
    def product(sku, model):
        return declaring("Product", sku=sku).replace("Welcome", f"Model: <b>{model}</b>")

    assert Learned(product("AB-100", "AB-100"), {"sku": "AB-100"}).gives(product("77123", "CD-200")) == {
        "sku": "77123"
    }


@pytest.mark.parametrize("example", [(12.5, 12.5), (12.5, 20), (None, 12.5)])
def test_data_with_a_sale_price_gives_what_the_customer_pays(example):
    def product(sale, usual):
        return {"product": {"price": usual, "salePrice": sale}}

    learned = Learned(product(*example), {"price": 12.5})
    assert learned.gives(product(15, 20)) == {"price": 15}
    assert learned.gives(product(None, 30)) == {"price": 30}


def test_a_day_in_utc_is_not_held_to_the_local_day():
    def story(shown, stamp):
        return page(
            f'<p class="date">{shown}</p>', f'<meta property="article:published_time" content="{stamp}">'
        )

    learned = Learned(story("May 3, 2026", "2026-05-03T14:00:00Z"), {"date": "2026-05-03"})
    assert learned.gives(story("May 9, 2026", "2026-05-10T02:30:00Z")) == {"date": "2026-05-09"}


def test_a_declared_list_that_lacks_most_of_what_is_shown_is_not_trusted():
    def recipe(declared, shown):
        items = "".join(f"<li>{text}</li>" for text in shown)
        return declaring(recipeInstructions=declared).replace(
            "<p>Welcome</p>", f'<ol class="steps">{items}</ol>'
        )

    learned = Learned(recipe(STEPS, STEPS), {"instructions": STEPS})
    assert learned.on(recipe(LATER[:1], LATER)).status == "stale"
