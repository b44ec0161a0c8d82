"""A page of its own states each value several times, in words that differ. Which is the field?"""

import json

import pytest
from nursery import page

from wellworn.explorer import Given
from wellworn.runtime import load_workflow
from wellworn.scheduler import heal

LEAD = (
    "Leeks stand through the hardest winter, and ask for little more than a deep hole and some water in June."
)
PARTS = ["2 large leeks, washed", "30 g salted butter", "1 litre of stock", "3 floury potatoes"]


def markup(kind, **properties):
    return f'<script type="application/ld+json">{json.dumps({"@type": kind, **properties})}</script>'


def meta(name, content):
    return f'<meta property="{name}" content="{content}">'


def items(texts, tag="li"):
    return "".join(f"<{tag}>{text}</{tag}>" for text in texts)


def text_on(topic):
    return [
        f"In {month}, {topic} " + "want light and some patience. " * 4 + "Wait."
        for month in "MAY JUNE JULY MARCH".split()
    ]


@pytest.fixture
def relearn(site, skill_of, healed):
    def run(before, example, after):
        site["/"] = before
        skill = skill_of(Given(site.url(), example))
        site["/"] = after
        return healed(skill)

    return run


def test_what_the_page_declares_of_its_subject_outranks_copies(relearn):
    head = markup("Recipe", name="Leek soup", author="Ida Moss") + markup("Article", author="Web Team")
    after = page("<h2>Leek soup</h2><p>Ida Moss</p>", head + meta("author", "Web Team"))
    before = page('<h1>Bean stew</h1><p class="author">Tom Reed</p>')
    assert relearn(before, {"title": "Bean stew", "author": "Tom Reed"}, after) == {
        "title": "Leek soup",
        "author": "Ida Moss",
    }


def test_the_sites_name_is_no_author(site, skill_of, unchanged):
    site["/"] = page('<h1>Bean stew</h1><p class="author">Tom Reed</p>')
    skill = skill_of(Given(site.url(), {"dish": "Bean stew", "author": "Tom Reed"}))
    site["/"] = page("<h1>Leek soup</h1>", meta("author", "nursery.example.com"))
    assert unchanged(skill).outcome.data == {"dish": "Leek soup", "author": None}


def test_a_title_is_the_heading_that_the_tab_begins_with(relearn):
    before = page("<h1>Bean stew</h1>")
    after = page('<h2 class="x9">Leek soup</h2><h2>Shop</h2>', meta("og:title", "Leek soup | Nursery"))
    assert relearn(before, {"title": "Bean stew"}, after) == {"title": "Leek soup"}


def test_a_preview_that_is_cut_short_leads_to_the_whole_text(relearn):
    old = "Beans climb whatever they are given, and crop for three months if they are picked every other day."
    before = page(f'<h1>On beans</h1><p class="standfirst">{old}</p>')
    after = page(f'<h1>On leeks</h1><div class="x9">{LEAD}</div>', markup("Article", description=LEAD[:80]))
    assert relearn(before, {"summary": old}, after) == {"summary": LEAD}


def test_a_declared_list_leads_to_the_one_on_show_with_its_quantities(relearn):
    old = ["1 onion", "200 g beans", "2 bay leaves"]
    bare = ["large leeks, washed", "salted butter", "litre of stock", "floury potatoes"]
    before = page(f'<h1>Stew</h1><ul class="needs">{items(old)}</ul>')
    after = page(f'<h1>Soup</h1><ol class="x9">{items(PARTS)}</ol>', markup("Recipe", recipeIngredient=bare))
    assert relearn(before, {"ingredients": old}, after) == {"ingredients": PARTS}


def test_a_long_notice_is_not_the_running_text(site, skill_of, unchanged):
    old, new = text_on("beans"), text_on("leeks")
    before = page(f'<h1>On beans</h1><div class="story">{items(old, "p")}</div>')
    boxes = f'<div class="x1">{items(new[:1], "p")}<div class="x2">{items(new[1:], "p")}</div></div>'
    notice = '<div class="cookie-bar">' + items(text_on("cookies") * 2, "p") + "</div>"
    site["/"] = before
    skill = skill_of(Given(site.url(), {"text": old}))
    site["/"] = page(f"<h1>On leeks</h1>{boxes}{notice}")
    assert unchanged(skill).status == "declined"


def test_a_signature_is_left_out_if_it_was_before(relearn):
    old, new = text_on("beans"), text_on("leeks")
    before = page(f'<div class="story">{items(old, "p")}<p><em>Tom Reed grows beans.</em></p></div>')
    after = page(f'<div class="x1">{items(new, "p")}<p><em>Ida Moss grows leeks.</em></p></div>')
    assert relearn(before, {"text": old}, after) == {"text": new}


def test_the_one_count_beside_known_names_is_found_and_repeated_headers_are_not(site, skill_of):
    names = ["Harbour Lane", "Old Market", "Station Yard", "Town Hall"]
    cards = "".join(
        f'<li class="lot"><b>{name}</b> <i class="free">{n}</i></li>' for n, name in enumerate(names, 7)
    )
    site["/"] = page(f"<ul>{cards}</ul>")
    skill = skill_of(Given(site.url(), [{"name": names[0], "free": "7"}, {"name": names[1], "free": "8"}]))
    rows = [f'<div class="r"><u>{name}</u><span>{n}</span></div>' for n, name in enumerate(names, 31)]
    head = '<div class="r"><u>Parkhaus</u><span>Plätze</span></div>'
    site["/"] = page("".join([head, *rows[:2], head, *rows[2:]]))
    data = heal(skill).outcome.data
    assert data in (None, [{"name": name, "free": str(n)} for n, name in enumerate(names, 31)])
    site["/"] = page("".join(rows))
    assert heal(skill).outcome.data == [{"name": name, "free": str(n)} for n, name in enumerate(names, 31)]


@pytest.mark.parametrize(
    "box", ['<div class="category">{}</div>', "<div><p>Categories:</p><div>{}</div></div>"]
)
def test_a_list_that_has_one_link_today_is_read_link_by_link(site, skill_of, healed, box):
    def links(*names):
        return ", ".join(f'<a href="/about/{name}">{name}</a>' for name in names)

    site["/"] = page(f'<h1>Bean stew</h1><p class="filed">{links("Winter", "Pulses")}</p>')
    skill = skill_of(Given(site.url(), {"dish": "Bean stew", "categories": ["Winter", "Pulses"]}))
    site["/"] = page(f"<h2>Bean stew</h2>{box.format(links('Soups'))}")
    assert healed(skill)["categories"] == ["Soups"]
    site["/"] = page(f"<h2>Bean stew</h2>{box.format(links('Soups', 'Spring'))}")
    assert load_workflow(skill).run().data["categories"] == ["Soups", "Spring"]


def test_the_sites_name_is_no_title_and_links_are_not_run_together(relearn):
    def post(title, content):
        return f"<html><head><title>{title} – Plot notes</title></head><body>{content}</body></html>"

    def links(*names):
        return ", ".join(f'<a rel="tag" href="/category/{name.lower()}">{name}</a>' for name in names)

    old = f'<h1 class="post-title">Bean stew</h1><p class="categories">{links("Pulses", "Winter")}</p>'
    new = (
        '<p class="site-title">Plot notes</p><h1 class="entry-title">Leek soup</h1>'
        f'<span class="category-links">{links("Soups", "Spring")}</span>'
    )
    example = {"title": "Bean stew", "categories": ["Pulses", "Winter"]}
    assert relearn(post("Bean stew", old), example, post("Leek soup", new)) == {
        "title": "Leek soup",
        "categories": ["Soups", "Spring"],
    }
