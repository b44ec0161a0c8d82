"""How a page may lay out its records. Each layout is learned from three records, then read with other data."""

import datetime
import json

import pytest
from learning import Learned

NAMES = (
    "Tide clock,Brass bell,Rope fender,Chart case,Signal lamp,Oak cleat,Deck brush,Sail twine,Fog horn".split(
        ","
    )
)


def goods(start, count):
    return [{"name": NAMES[(start + n) % 9], "price": 20.5 + 13 * (start + n)} for n in range(count)]


def each(rows, template, between=""):
    return between.join(template.format(n=row["name"], p=f"${row['price']:.2f}") for row in rows)


def table(rows):
    return f"<table><tr><th>Item<th>Cost</tr>{each(rows, '<tr><td>{n}<td>{p}</tr>')}</table>"


CARD = '<div class="card"><h3>{n}</h3><span class="cost">{p}</span></div>'
AD = '<div class="card ad"><h3>Boat insurance</h3><a href="/quote">Get a quote</a></div>'

LAYOUTS = {
    "cards": lambda rows: f'<div class="grid">{each(rows, CARD)}</div>',
    "cards in rows of two": lambda rows: "".join(f'<div class="row">{each(rows[n : n + 2], CARD)}</div>' for n in range(0, len(rows), 2)),
    "cards among ads": lambda rows: f'<div class="grid">{each(rows[:2], CARD)}{AD}{each(rows[2:], CARD)}{AD}</div>',
    "cards beside recommendations": lambda rows: f'<section id="all">{each(rows, CARD)}</section><aside>{each(goods(40, 2), CARD)}</aside>',
    "cards and a hidden copy": lambda rows: f'<div class="grid">{each(rows, CARD)}</div><div class="grid" hidden>{each(rows, CARD)}</div>',
    "cards, some folded away": lambda rows: f'<div class="grid">{each(rows[:4], CARD)}</div><div class="grid" hidden>{each(rows[4:], CARD)}</div>',
    "a table": table,
    "several tables": lambda rows: f"<h2>Deck</h2>{table(rows[:3])}<h2>Cabin</h2>{table(rows[3:])}",
    "a table that repeats its header": lambda rows: table(rows[:4]).removesuffix("</table>") + table(rows[4:]).removeprefix("<table>"),
    "a table with a total": lambda rows: table(rows).replace("</table>", "<tfoot><tr><td>Total<td>$999.00</tr></tfoot></table>"),
    "two rows a record": lambda rows: "<table>" + each(rows, '<tr class="top"><td>{n}</tr><tr><td class="cost">{p}</tr>') + "</table>",
    "a definition list": lambda rows: f"<dl>{each(rows, '<dt>{n}<dd>{p}')}</dl>",
    "headings and paragraphs": lambda rows: each(rows, "<h3>{n}</h3><p>{p}</p>"),
    "paragraphs between rules": lambda rows: "<div>" + each(rows, "<p>{n}</p><p>{p}</p>", "<hr>") + "</div>",
    "bare text after a link": lambda rows: "<div>" + each(rows, '<a href="/g">{n}</a> {p}<br>') + "</div>",
    "one text a record": lambda rows: f"<ul>{each(rows, '<li>{n} - {p}')}</ul>",
    "a JSON API": lambda rows: {"data": {"items": [{"title": r["name"], "cost": {"amount": r["price"]}} for r in rows]}},
    "JSON rows as arrays": lambda rows: {"rows": [[r["name"], r["price"]] for r in rows]},
    "JSON records under their ids": lambda rows: {f"id{7000 + int(r['price'])}": r for r in rows},
    "JSON in groups": lambda rows: {"groups": [{"items": rows[:3]}, {"items": rows[3:]}]},
    "JSON in a script": lambda rows: f"<script>window.STATE = {json.dumps({'list': rows})};</script>",
    "RSS": lambda rows: '<?xml version="1.0"?><rss xmlns:g="g"><channel><title>All</title>' + each(rows, "<item><title>{n}</title><g:price>{p}</g:price></item>") + "</channel></rss>",
    "Atom": lambda rows: '<?xml version="1.0"?><feed xmlns="a">' + each(rows, "<entry><title>{n}</title><summary>&lt;b&gt;{p}&lt;/b&gt;</summary></entry>") + "</feed>",
}  # fmt: skip


@pytest.mark.parametrize("layout", LAYOUTS)
def test_all_records_are_read_from(layout):
    learned = Learned(LAYOUTS[layout](goods(0, 6)), goods(0, 3))
    assert learned.data == goods(0, 6), learned.skill.script
    assert learned.gives(LAYOUTS[layout](goods(3, 8))) == goods(3, 8)


@pytest.mark.parametrize("layout", ["cards", "a table", "a definition list", "a JSON API"])
def test_one_example_is_enough_for(layout):
    assert Learned(LAYOUTS[layout](goods(0, 6)), goods(2, 1)).data == goods(0, 6)


@pytest.mark.parametrize("layout", ["cards", "a table", "a JSON API"])
def test_equal_records_are_kept(layout):
    twins = goods(0, 2) * 2
    assert Learned(LAYOUTS[layout](goods(0, 6)), goods(0, 3)).gives(LAYOUTS[layout](twins)) == twins


@pytest.mark.parametrize("template", [CARD, "<h3>{n}</h3><p>{p}</p>", "<dt>{n}<dd>{p}"])
def test_a_missing_field_does_not_slip_to_the_neighbour(template):
    def shop(rows):
        bare = template.partition("<span")[0].partition("<p>")[0].partition("<dd>")[0] + "</div>" * (
            template == CARD
        )
        return "".join(each([row], template) if row["price"] else bare.format(n=row["name"]) for row in rows)

    first, later = goods(0, 5), goods(4, 5)
    first[1]["price"] = later[0]["price"] = later[3]["price"] = None
    assert Learned(shop(first), first[:3]).gives(shop(later)) == later


def grouped(groups):
    return "".join(
        f'<h2 class="place">{place}</h2><div class="grid">{each(rows, CARD)}</div>'
        for place, rows in groups.items()
    )


def test_a_group_heading_goes_with_each_of_its_records():
    def flat(groups):
        return [row | {"place": place} for place, rows in groups.items() for row in rows]

    first, later = {"Deck": goods(0, 3), "Cabin": goods(3, 2)}, {"Mast": goods(5, 1), "Hold": goods(6, 3)}
    assert Learned(grouped(first), flat(first)[:2]).gives(grouped(later)) == flat(later)


def test_records_may_hold_records():
    def nested(groups):
        return [{"place": place, "goods": rows} for place, rows in groups.items()]

    first = {"Deck": goods(0, 3), "Cabin": goods(3, 2), "Bow": goods(5, 2)}
    later = {"Mast": goods(5, 1), "Hold": goods(6, 3)}
    assert Learned(grouped(first), nested(first)[:2]).gives(grouped(later)) == nested(later)


def test_a_nested_list_gives_the_level_of_the_examples():
    def tree(parts):
        return (
            "<ul class='toc'>"
            + "".join(
                f"<li><a href='/{p}'>{p}</a><ul><li><a href='/{p}/1'>{p} one</a><li><a href='/{p}/2'>{p} two</a></ul>"
                for p in parts
            )
            + "</ul>"
        )

    learned = Learned(tree(["Knots", "Tides", "Flags"]), [{"part": "Knots"}, {"part": "Tides"}])
    assert learned.gives(tree(["Sails", "Ropes"])) == [{"part": "Sails"}, {"part": "Ropes"}]


def test_a_page_field_may_stand_beside_a_list():
    def shop(title, rows):
        return f"<h1>{title}</h1>{table(rows)}"

    learned = Learned(shop("Spring list", goods(0, 5)), {"title": "Spring list", "goods": goods(0, 2)})
    assert learned.gives(shop("Autumn list", goods(2, 4))) == {"title": "Autumn list", "goods": goods(2, 4)}


def test_a_badge_and_a_sites_own_words_become_booleans():
    def shop(rows):
        return "".join(
            f'<div class="card"><h3>{r["name"]}</h3>{"<em class=sale-badge>Sale!</em>" * r["on_sale"]}'
            f'<p class="ready">{"Ships today" if r["ready"] else "Made to order"}</p></div>'
            for r in rows
        )

    rows = [{"name": name, "on_sale": n % 2 == 0, "ready": n % 3 == 0} for n, name in enumerate(NAMES)]
    assert Learned(shop(rows[:6]), rows[:4]).gives(shop(rows[::-1])) == rows[::-1]


def test_a_sale_price_in_other_markup_is_the_price():
    def shop(rows):
        sale = '<div class="card"><h3>{n}</h3><span class="list">$999.00</span><span class="deal">{p}</span></div>'
        return "".join(each([row], sale if row["price"] % 2 < 1 else CARD) for row in rows)

    assert Learned(shop(goods(0, 6)), goods(0, 3)).gives(shop(goods(3, 6))) == goods(3, 6)


def price(row):
    return f"${row['price']:.2f}"


def rows_of(cells):
    return "<table>" + "".join("<tr>" + "".join(f"<td>{cell}" for cell in row) for row in cells) + "</table>"


def test_a_value_may_be_two_cells():
    people = [("Ada", "Finch", 31), ("Tom", "van Dyke", 45), ("Li", "Wen", 28)]
    learned = Learned(rows_of(people), [{"name": "Ada Finch", "age": 31}])
    assert learned.data == [{"name": f"{first} {last}", "age": age} for first, last, age in people]


def test_a_pages_own_words_for_nothing_are_null_where_an_example_says_so():
    cells = [("Tide clock", "Brass"), ("Rope fender", "N/A"), ("Chart case", "Oak"), ("Fog horn", "N/A")]
    learned = Learned(
        rows_of(cells),
        [{"name": "Tide clock", "material": "Brass"}, {"name": "Rope fender", "material": None}],
    )
    assert [row["material"] for row in learned.data] == ["Brass", None, "Oak", None]


def test_values_may_be_the_bare_texts_between_elements():
    crew = [("Ada Finch", "Port Ellen"), ("Tom Reed", "Oban"), ("Li Wen Hao", "Fort William")]
    shop = "".join(
        f'<p class="crew"><i class="who"></i>{name}<img src="/pin.png"><b>{n}</b>{port}</p>'
        for n, (name, port) in enumerate(crew)
    )
    learned = Learned(shop, [{"name": name, "port": port} for name, port in crew[:2]])
    assert learned.data == [{"name": name, "port": port} for name, port in crew]


def test_a_field_may_come_in_three_kinds_of_markup():
    marks = ['<b class="usual">{}</b>', '<u class="deal">{}</u>', '<s>$99.00</s><em class="last">{}</em>']

    def shop(rows):
        return "".join(
            f'<div class="card"><h3>{row["name"]}</h3><p>Ref 7</p>{marks[n % 3].format(price(row))}<p>Buy</p></div>'
            for n, row in enumerate(rows)
        )

    assert Learned(shop(goods(0, 6)), goods(0, 3)).gives(shop(goods(2, 7))) == goods(2, 7)


def filings(count):
    cases = [
        "Finch v. Reed",
        "State v. Okafor Hale",
        "In re Estate of Wen",
        "Acme Corp v. Lind",
        "Doe v. Harbour Board",
    ]
    return [
        {
            "name": cases[n % 5],
            "date": datetime.date(2026, 3, 28 - n // 2),
            "url": f"https://shop.example/op/{n}7.pdf",
        }
        for n in range(count)
    ]


ITEM = '<p><a href="{url}">{name}</a></p>'
DATED = {
    "a link in onclick": lambda n: "<table><tr onclick=\"window.open('{url}')\"><td>{name}<td>{date:%b %d, %y}</table>",
    "bare text first": lambda n: '{date:%m/%d/%Y} <a href="{url}">PDF</a> {name}<br>',
    "bare text between rules": lambda n: '{name}<br><a href="{url}">PDF</a> {date}<hr>',
    "bare text as a heading": lambda n: "<br>{date:%B %d, %Y}<br>" * (n % 2 == 0) + ITEM,
}  # fmt: skip


@pytest.mark.parametrize("layout", DATED)
def test_dated_filings_are_read_from(layout):
    shop = "<div>" + "".join(DATED[layout](n).format(**row) for n, row in enumerate(filings(10))) + "</div>"
    rows = [row | {"date": row["date"].isoformat()} for row in filings(10)]
    assert Learned(shop, rows[:3]).data == rows


def test_a_name_is_read_from_its_cell_where_it_has_no_link():
    cells = [(f'<a href="/{name[0]}">{name}</a>' if n != 4 else name, 10 + n) for n, name in enumerate(NAMES)]
    assert [row["name"] for row in Learned(rows_of(cells), [{"name": NAMES[0], "stock": 10}]).data] == NAMES


@pytest.mark.parametrize("grouped", [False, True])
def test_one_example_finds_its_row_inside_many_well_named_wrappers(grouped):
    rows = [
        {"user": f"user{n:02}", "mail": f"u{n}@ferry.example", "team": ("Deck", "Galley")[n // 4]}
        for n in range(8)
    ]

    def table(some):
        cells = "".join(
            f"<tr><td>{r['user']}<td>{r['mail']}" + f"<td>{r['team']}" * (not grouped) for r in some
        )
        return f"<table><thead><tr><th>User<th>Mail{'<th>Team' * (not grouped)}<tbody>{cells}</table>"

    groups = (
        f'<div class="team"><h3>{some[0]["team"]}</h3>{table(some)}</div>' for some in (rows[:4], rows[4:])
    )
    content = "".join(groups) if grouped else table(rows)
    for name in ("results", "form", "listing", "inner", "content", "middle", "outer", "container"):
        content = f'<div id="{name}">{content}</div><div><p>About the {name}</p></div>'
    assert Learned(content, rows[1:2]).data == rows


def test_the_only_item_under_a_letter_is_the_record():
    def index(*groups):
        lists = ("".join(f'<li><a href="/g/{len(n)}{n[0]}">{n}</a></li>' for n in names) for names in groups)
        sections = (
            f'<div class="letter"><h3>{names[0][0]}</h3><ul>{items}</ul></div>'
            for names, items in zip(groups, lists, strict=True)
        )
        return f'<h1>Index</h1><div class="index">{"".join(sections)}</div>'

    def rows(*names):
        return [{"name": name, "url": f"https://shop.example/g/{len(name)}{name[0]}"} for name in names]

    names = ["Brass bell", "Chart case", "Deck brush", "Fog horn", "Oak cleat"]
    learned = Learned(index(*([name] for name in names)), rows(*names[:3]))
    later = index(["Brass bell", "Bilge pumps"], ["Chart case"], ["Fog horn"])
    assert learned.gives(later) == rows("Brass bell", "Bilge pumps", "Chart case", "Fog horn")
