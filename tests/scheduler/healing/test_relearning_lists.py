"""A redesigned list on which none of the last good records is left."""

from random import Random

import pytest
from nursery import PLANTS, old_list, only, page

from wellworn.explorer import Given
from wellworn.runtime import load_workflow

WORDS = "harbour ferry council school bridge library market river museum garden station theatre".split()
VERBS = "opens closes expands moves returns changes".split()


def notices(site, seed, count=8):
    random = Random(seed)
    return [
        {
            "title": f"{words[0].title()} {random.choice(VERBS)} near the {words[1]}",
            "ref": f"PN{seed}-{random.randrange(1000, 9999)}",
            "url": site.url(f"/{'notice' if seed == 1 else 'n'}/{random.randrange(10**6)}"),
        }
        for words in (random.sample(WORDS, 2) for _ in range(count))
    ]


def each(rows, template):
    return "".join(template.format(place=place, **row) for place, row in enumerate(rows))


@pytest.fixture
def skill(site, skill_of):
    old = notices(site, 1)
    rows = each(old, '<tr><td class="c1">{ref}<td class="c2"><a href="{url}">{title}</a></tr>')
    site["/notices"] = page(f'<table id="old">{rows}</table>')
    return skill_of(Given(site.url("/notices"), old[:3]))


CARD = '<article class="x"><a href="/tags/{place}">#</a><h3><a href="{url}">{title}</a></h3><p>{ref}</p></article>'
DESIGNS = {
    "a heading, with another link beside it": lambda rows: f"<div>{each(rows, CARD)}</div>",
    "a first card that stands apart": lambda rows: f"<header><div>{each(rows[:1], CARD)}</div></header><div>{each(rows[1:], CARD)}</div>",
    "headers in new words": lambda rows: "<table><tr><th>Subject<th>Notice no.</tr>" + each(rows, '<tr><td><a href="{url}">{title}</a><td>{ref}</tr>') + "</table>",
    "a row of notes under each": lambda rows: "<table>" + each(rows, '<tr><td><a href="{url}">{title}</a><td>{ref}<tr><td colspan=2>Ask at the desk.') + "</table>",
}  # fmt: skip


@pytest.mark.parametrize("design", DESIGNS)
def test_the_parts_that_values_play_find_them_in(site, skill, healed, design):
    site["/notices"] = page(DESIGNS[design](new := notices(site, 2)))
    assert healed(skill) == new


def test_another_code_does_not_stand_in_for_one_that_is_gone(site, skill, unchanged):
    site["/notices"] = page(each(notices(site, 2), CARD.replace("{ref}", "4400{place}71")))
    assert unchanged(skill).status == "declined"


def test_a_small_box_beside_the_main_list_is_not_the_list(site, skill, unchanged):
    rows = notices(site, 2, 23)
    pictures = each(
        rows[3:], "<li><i>Picture {place}</i><u>Photo desk</u><s>Archive</s><b>Buy a print</b></li>"
    )
    site["/notices"] = page(f"<ul>{pictures}</ul><div>{each(rows[:3], CARD)}</div>")
    assert unchanged(skill).status == "declined"


def test_one_piece_does_not_stand_in_for_a_value_that_was_put_together(site, skill_of, unchanged):
    rows = [
        {"ref": f"21-10{40 + n}", "one": one.title(), "other": other.title()}
        for n, (one, other) in enumerate(zip(WORDS[:6], WORDS[6:], strict=True))
    ]
    cells = each(rows, "<tr><td>{ref}<td>{one}<td>{other}</tr>")
    site["/cases"] = page(f"<table><tr><th>No<th>Appellant<th>Appellee</tr>{cells}</table>")
    examples = [{"ref": row["ref"], "name": "{one} v. {other}".format(**row)} for row in rows]
    skill = skill_of(Given(site.url("/cases"), examples))
    site["/cases"] = page(each(rows, "<div class=case><b>{ref}</b><h3 class=name>{other}</h3></div>"))
    assert unchanged(skill).status == "declined"


def test_the_dates_that_leave_no_doubt_settle_the_order_of_the_others(site, skill_of, healed):
    old = [row | {"date": f"2024-01-{13 + n}"} for n, row in enumerate(notices(site, 1))]
    rows = each(old, '<tr><td>{ref}<td><a href="{url}">{title}</a><td class="date">{date}</tr>')
    site["/notices"] = page(f'<table id="old">{rows}</table>')
    skill = skill_of(Given(site.url("/notices"), old[:3]))
    days = [4, 5, 20, 21, 22, 23, 24, 25]
    new = [row | {"date": f"2024-03-{day:02}"} for day, row in zip(days, notices(site, 2), strict=True)]
    shown = [row | {"date": f"03/{day:02}/2024"} for day, row in zip(days, new, strict=True)]
    site["/notices"] = page(each(shown, CARD.replace("</p>", '</p><span class="date">{date}</span>')))
    assert healed(skill) == new


@pytest.mark.parametrize("control", ["", "<button>Load more</button>"])
def test_a_lost_pager_whose_pages_are_in_the_path(site, skill_of, healed, control):
    paths = ["/trees/", "/trees/page/2/", "/trees/page/3/"]
    for n, (path, following) in enumerate(zip(paths, [*paths[1:], None], strict=True)):
        site[path] = old_list(
            PLANTS[2 * n : 2 * n + 2], f'<a rel="next" href="{following}">Next</a>' if following else ""
        )
    skill = skill_of(Given(site.url("/trees/"), only(PLANTS[:2], "name", "price")))
    for n, path in enumerate(paths):
        site[path] = old_list(PLANTS[2 * n : 2 * n + 2], control if n < 2 else "")
    assert healed(skill) == only(PLANTS, "name", "price")
    later = load_workflow(skill).run({"url": site.url(paths[1])})
    assert later.data == only(PLANTS[2:], "name", "price")


def test_a_records_lines_are_not_taken_for_the_records(site, skill_of, healed):
    rows = [plant | {"code": f"TR-9{n}373"} for n, plant in enumerate(only(PLANTS, "name", "price"))]
    cells = each(rows, "<tr><td>{name}</td><td>${price:.2f}</td><td>{code}</td></tr>")
    site["/"] = page(f"<table><tr><th>Item</th><th>Price</th><th>Item no.</th></tr>{cells}</table>")
    skill = skill_of(Given(site.url(), rows[:2]))
    card = '<li class="entry"><h3 class="title">{name}</h3><span class="amount">${price:.2f}</span><span class="code">{code}</span></li>'
    site["/"] = page(f"<ul>{each(rows, card)}</ul>")
    assert healed(skill) == rows


def test_a_long_list_is_relearned_from_a_sample_and_the_records_that_it_misreads(site, skill_of, healed):
    rows = [{"name": f"{WORDS[at % 12].title()} walk {at}", "price": 10.5 + at} for at in range(400)]

    def table(head, cells):
        body = "".join(f"<tr>{cells(row)}</tr>" for row in rows)
        return page(f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>")

    def redesigned(row):
        note = "<small>2 left</small> " if row is rows[137] else ""
        return f"<td>{note}<b>${row['price']:.2f}</b><td>{row['name']}"

    site["/walks"] = table("<th>Name<th>Price", lambda row: f"<td>{row['name']}<td>${row['price']:.2f}")
    skill = skill_of(Given(site.url("/walks"), rows[:3]))
    site["/walks"] = table("<th>Cost<th>Walk", redesigned)
    assert healed(skill) == rows


def test_two_values_are_not_run_together_unasked(site, skill_of, unchanged):
    def posts(*bylines):
        links = ("".join(f" <a class=name href=/{name[:2]}>{name}</a>" for name in each) for each in bylines)
        cards = (
            f"<li class=post><h2>On pier {n}</h2><p class=author>By{by}</p>" for n, by in enumerate(links)
        )
        return page(f"<ul>{''.join(cards)}</ul>")

    site["/"] = posts(["Ida Moss"], ["Tom Reed"], ["Ann Lee"])
    skill = skill_of(Given(site.url(), [{"title": "On pier 0", "author": "Ida Moss"}]))
    site["/"] = posts(["Ida Moss"], ["Tom Reed"], ["Ann Lee"], ["Ann Lee", "Bo Li"])
    assert "runs 2 values together" in str(unchanged(skill).reasons)
