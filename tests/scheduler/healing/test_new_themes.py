"""A new theme for pages of one record, some of which lack a field."""

import pytest
from learning import response
from nursery import page

from wellworn.compiler.induction.relearn import Pages, relearn
from wellworn.explorer import Given
from wellworn.runtime import Field, Page, Record, Records, css, label, link, load_workflow
from wellworn.scheduler import heal

WALKS = {
    "/walks/fen": {"title": "Across Wicken Fen", "guide": "Ida Marsh", "themes": None, "reviews": None},
    "/walks/cliff": {"title": "Beachy Head cliffs", "guide": "Tom Reed", "themes": ["chalk", "sea birds"], "reviews": 1},
    "/walks/wood": {"title": "Epping beech woods", "guide": "Una Frost", "themes": ["fungi"], "reviews": 3},
}  # fmt: skip
NEW = {"title": "Romney salt marsh", "guide": "Abe Stone", "themes": ["sheep"], "reviews": None}


def links(walk):
    return " ".join(f'<a href="/theme/{len(each)}">{each}</a>' for each in walk["themes"] or ())


def plain(walk, themes="themes", more=""):
    count = {1: "1 review", 3: "3 reviews"}.get(walk["reviews"])
    return page(
        f'<h1 class="title">{walk["title"]}</h1><div class="about"><p class="guide">{walk["guide"]}</p>'
        + (f'<p class="{themes}">{links(walk)}</p>' if walk["themes"] else "")
        + f"{more}</div>"
        + (f'<h2 class="tally">{count}</h2>' if count else "")
    )


def wrapped(walk, themes="themes", more=""):
    return (
        plain(walk, themes, more)
        .replace("<main>", "<main><div class=sheet>")
        .replace("</main>", "</div></main>")
    )


def rebuilt(walk):
    count = {1: "One opinion", 3: "3 opinions"}.get(walk["reviews"])
    return page(
        f'<article><h2 class="walk-title">{walk["title"]}</h2><b class="guide-name">{walk["guide"]}</b>'
        + (f'<span class="theme-list">{links(walk)}</span>' if walk["themes"] else "")
        + (f'<h3 id="reviews">{count} on this walk</h3>' if count else "")
        + "</article>"
    )


def show(site, design, walks=WALKS):
    for path, walk in walks.items():
        site[path] = design(walk)


def run(site, skill, path):
    outcome = load_workflow(skill).run({"url": site.url(path)})
    return outcome.data | {"themes": outcome.data["themes"] or None} if outcome.status == "ok" else None


@pytest.fixture
def skill(site, skill_of):
    show(site, plain)
    return skill_of(*(Given(site.url(path), walk) for path, walk in WALKS.items()))


def test_an_optional_value_in_new_markup_is_not_null(site, skill):
    site["/walks/new"] = wrapped(NEW, "walk-themes")
    assert run(site, skill, "/walks/new") is None
    site["/walks/new"] = plain(NEW | {"themes": ["fungi"]}, "walk-themes")
    assert run(site, skill, "/walks/new") is None
    for more in ("<p class=share>Tell a friend</p>", "<p class=walk-themes>No themes</p>"):
        site["/walks/new"] = wrapped(NEW | {"themes": None}, more=more)
        assert run(site, skill, "/walks/new") == NEW | {"themes": None}


def test_other_saved_pages_show_the_fields_that_its_own_lacks(site, skill):
    show(site, rebuilt)
    assert heal(skill, asked=False).status == "healed"
    assert {path: run(site, skill, path) for path in WALKS} == WALKS


def test_saved_pages_that_are_gone_still_say_what_a_field_was_like(site, skill):
    for path in WALKS:
        del site[path]
    walk = NEW | {"reviews": 3}
    site["/walks/new"] = wrapped(walk).replace('class="tally"', 'id="reviews"')
    assert heal(skill, params={"url": site.url("/walks/new")}, asked=False).status == "healed"
    assert run(site, skill, "/walks/new") == walk


def test_a_line_of_links_is_not_one_item():
    old = Page(response(f'<h1>Epping</h1><p class="x1">{links(WALKS["/walks/wood"])}</p>'))
    new = Page(response(f'<h1>Romney</h1><p class="themes">Filed in {links(NEW)}</p>'))
    record = Record(title=Field(css("h1")), themes=Field(css(".x1 a"), many=True))
    [row] = relearn(record, Pages([old], [new]), []).extractor.rows(new, [new.root])
    assert row["themes"] == ["sheep"]


def test_the_words_around_a_name_in_the_pages_title_prove_it():
    def titled(name, body):
        return Page(response(f"<html><title>{name} – Ramblers</title><body>{body}</body></html>"))

    old = titled("Across Wicken Fen", '<p class="x1">Across Wicken Fen</p>')
    new = titled(
        "Romney salt marsh", '<h1 class="y2">Romney salt marsh</h1><h1 class="y3">Join our walks</h1>'
    )
    relearned = relearn(Record(title=Field(css(".x1"))), Pages([old], [new]), [])
    assert (relearned.extractor.rows(new, [new.root]), relearned.doubts) == ([{"title": NEW["title"]}], [])


def test_a_field_that_another_saved_page_has_lost_is_not_passed_over(site, skill):
    show(site, lambda walk: rebuilt(walk | {"reviews": None}))
    assert heal(skill, asked=False).status == "proposed"


def test_a_skill_whose_own_page_lacks_the_broken_field_is_healed(site, skill):
    show(site, lambda walk: wrapped(walk, "walk-themes"), WALKS | {"/walks/new": NEW})
    assert heal(skill, params={"url": site.url("/walks/new")}, asked=False).status == "healed"
    assert run(site, skill, "/walks/new") == NEW


def test_a_script_that_survives_gets_new_evidence(site, skill_of):
    walks = {path: walk for path, walk in WALKS.items() if walk["themes"]}
    show(site, plain, walks)
    skill = skill_of(*(Given(site.url(path), walk) for path, walk in walks.items()))
    script, bare = (skill / "workflow.py").read_text(), NEW | {"themes": None, "reviews": 3}
    show(site, lambda walk: plain(walk, more="<i>Bring boots</i>"), walks | {"/walks/new": bare})
    assert run(site, skill, "/walks/new") is None
    assert heal(skill, params={"url": site.url("/walks/new")}, asked=False).status == "healed"
    assert ((skill / "workflow.py").read_text(), run(site, skill, "/walks/new")) == (script, bare)


def test_relearning_does_not_count_its_way_to_another_fact():
    keepers = {"Start Point": "Ida Marsh", "Needles": "Tom Reed", "Wolf Rock": None}
    pages = []
    for name, keeper in keepers.items():
        row = f"<tr><th>Keeper</th><td>{keeper}</td></tr>" if keeper else ""
        facts = f"<table><tr><th>Tower</th><td>Granite</td></tr>{row}<tr><th>Owner</th><td>The Crown</td></tr></table>"
        pages.append(Page(response(f"<h1>{name}</h1>{facts}")))
    record = Record(name=Field(css("h1")), keeper=Field(label("Keeper")))
    good = [{"name": name, "keeper": keeper} for name, keeper in keepers.items()]
    relearned = relearn(record, Pages(pages[:2], pages), good).extractor
    assert [relearned.rows(each, [each.root])[0] for each in pages] == good


def test_a_page_that_names_a_known_record_in_its_sidebar_is_not_that_record():
    def entry(name, tag):
        return f'<{tag} class="walk"><h2 class="title"><a href="/walks/{name[:3]}">{name}</a></h2></{tag}>'

    before = [walk["title"] for walk in WALKS.values()]
    now = ["Romney salt marsh", "Malham tarn circuit", "Dunwich shingle beach", "Over Kinder Scout"]
    old = Page(response("".join(entry(name, "li") for name in before)))
    content = "".join(entry(name, "article") for name in now)
    aside = f'<aside><a class="title" href="/walks/Acr">{before[0]}</a></aside>'
    new = Page(response(f"<html><body><div><main>{content}</main>{aside}</div></body></html>"))
    records = Records(css("li.walk"), title=Field(css("h2")), url=Field(css("a", attr="href"), read=link))
    relearned = relearn(records, Pages([old], [new]), []).extractor
    assert [row["title"] for row in relearned.unchecked(new, new.root)] == now
