"""Lists whose records are columns or parallel lists, or have a position or a group's date, after a redesign."""

from nursery import page

from wellworn.explorer import Given
from wellworn.runtime import load_workflow

TREES = [
    {"name": name, "price": 31 + 17 * place, "height": f"{120 + 35 * place} cm"}
    for place, name in enumerate(["Silver birch", "Field maple", "Hornbeam", "Rowan", "Wild cherry", "Alder"])
]
CARD = '<div class="tree"><h3>{name}</h3><p class="cost">£{price}</p><p class="tall">{height}</p></div>'


def each(rows, template):
    return "".join(map(template.format_map, rows))


def columns(rows, mark="old", labels=("Price", "Height")):
    return page(
        f'<table id="{mark}"><tr><td>{each(rows, "<th>{name}")}<tr><th>{labels[0]}{each(rows, "<td>£{price}")}'
        f"<tr><th>{labels[1]}{each(rows, '<td>{height}')}</table>"
    )


def cards(rows):
    return page(f'<div class="trees">{each(rows, CARD)}</div>')


def test_a_row_with_a_new_label_is_found_again(site, skill_of, healed):
    site["/trees"] = columns(TREES[:4])
    skill = skill_of(Given(site.url("/trees"), TREES[:2]))
    site["/trees"] = columns(TREES, "new", ("Cost per tree", "Size at delivery"))
    assert healed(skill) == TREES


def test_cards_may_become_columns_and_columns_cards(site, skill_of, healed):
    site["/trees"] = cards(TREES[:4])
    skill = skill_of(Given(site.url("/trees"), TREES[:2]))
    site["/trees"] = columns(TREES[:5])
    assert healed(skill) == TREES[:5]
    site["/trees"] = page(each(TREES, "<article><h2>{name}</h2><b>£{price}</b> <i>{height}</i></article>"))
    assert healed(skill) == TREES


def test_parallel_lists_are_found_under_new_keys(site, skill_of, healed):
    def lists(rows, *keys):
        return {key: [row[name] for row in rows] for key, name in zip(keys, TREES[0], strict=True)}

    site["/trees"] = {"stock": lists(TREES[1:], "name", "price", "height")}
    skill = skill_of(Given(site.url("/trees"), TREES[1:3]))
    site["/trees"] = {"data": {"trees": lists(TREES, "title", "cost", "size")}}
    assert healed(skill) == TREES


def test_a_rank_goes_on_across_pages_and_through_a_redesign(site, skill_of, healed):
    def serve(rows, card):
        onward = '<a rel="next" href="/trees/2">Next</a>'
        site["/trees"], site["/trees/2"] = page(each(rows[:3], card) + onward), page(each(rows[3:], card))

    def ranked(rows):
        return [{"rank": rank} | row for rank, row in enumerate(rows, 1)]

    serve(TREES, CARD)
    skill = skill_of(Given(site.url("/trees"), [ranked(TREES)[0], ranked(TREES)[4]]))
    serve(TREES[::-1], CARD)
    assert load_workflow(skill).run().data == ranked(TREES[::-1])
    serve(TREES, "<article><h2>{name}</h2><b>£{price}</b> <i>{height}</i></article>")
    assert healed(skill) == ranked(TREES)


def test_a_date_after_its_group_is_found_again(site, skill_of, healed):
    def log(group, item):
        days = (("9 May 2026", TREES[:2]), ("7 May 2026", TREES[2:5]), ("2 May 2026", TREES[5:]))
        return page("".join(group.format(each(rows, item), day) for day, rows in days))

    dates = ["2026-05-09"] * 2 + ["2026-05-07"] * 3 + ["2026-05-02"]
    wanted = [tree | {"planted": day} for tree, day in zip(TREES, dates, strict=True)]
    site["/trees"] = log('{}<p class="when">{}</p>', CARD)
    skill = skill_of(Given(site.url("/trees"), wanted[:3]))
    site["/trees"] = log("<section>{}<small>{}</small></section>", CARD.replace('"tree"', '"sapling"'))
    assert healed(skill) == wanted
