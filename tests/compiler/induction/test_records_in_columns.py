"""Records that are a table's columns, or the items of parallel JSON lists."""

import random

import pytest
from learning import Learned

from wellworn.compiler import Declined

PLANS = [
    {"plan": "Dinghy", "price": 9, "berths": 2, "storage": "10 GB", "towing": False},
    {"plan": "Sloop", "price": 29, "berths": 15, "storage": "250 GB", "towing": True},
    {"plan": "Ketch", "price": 79, "berths": 40, "storage": "1 TB", "towing": True},
]
LATER = [
    PLANS[0] | {"towing": True},
    {"plan": "Cutter", "price": 19, "berths": 6, "storage": "50 GB", "towing": False},
    PLANS[1] | {"price": 35},
    PLANS[2] | {"berths": 60},
]
MARKS = {
    "ticks and dashes": ("✓", "—"),
    "words": ("Yes", "No"),
    "ticks and blanks": ("✔", ""),
    "named icons": ('<svg aria-label="Included"></svg>', '<svg aria-label="Not included"></svg>'),
    "font icons": ('<i class="fa fa-check"></i>', '<i class="fa fa-times"></i>'),
    "an icon or a dash": ('<svg class="icon-check"><path d="M0 1"/></svg>', "–"),
    "words for screen readers": (
        '<svg></svg><span class="sr-only">Yes</span>',
        '<span class="sr-only">No</span>',
    ),
}


def features(plans, marks=("✓", "—")):
    return [
        ("Price", [f"${plan['price']}/mo" for plan in plans]),
        ("Berths", [plan["berths"] for plan in plans]),
        ("Log storage", [plan["storage"] for plan in plans]),
        ("Moorings", [plan["berths"] + 100 for plan in plans]),
        ("Towing", [marks[not plan["towing"]] for plan in plans]),
        ("Weather", [marks[0]] * len(plans)),
    ]


def rows(some, label="th"):
    return "".join(
        f"<tr><{label}>{name}</{label}>{''.join(f'<td>{c}</td>' for c in cells)}</tr>" for name, cells in some
    )


def head(plans, corner=""):
    return (
        f"<thead><tr><th>{corner}</th>"
        + "".join(f"<th>{plan['plan']}</th>" for plan in plans)
        + "</tr></thead>"
    )


def plain(plans, some):
    return f'<table class="compare">{head(plans)}<tbody>{rows(some)}</tbody></table>'


def sections(plans, some):
    title = f'<tr class="part"><td colspan="{len(plans) + 1}">{{}}</td></tr>'
    body = title.format("Harbour") + rows(some[:3], "td") + title.format("At sea") + rows(some[3:], "td")
    return f"<table>{head(plans, 'Feature')}{body}</table>"


def tables(plans, some):
    parts = (("Harbour", some[:3]), ("At sea", some[3:]))
    return "".join(f'<table class="compare">{head(plans, title)}{rows(own)}</table>' for title, own in parts)


def boxes(plans, some):
    lines = [("", [plan["plan"] for plan in plans]), *some]
    line = '<div class="line"><div class="what">{}</div>{}</div>'
    cells = (line.format(name, "".join(f"<div>{cell}</div>" for cell in own)) for name, own in lines)
    return f'<div class="compare">{"".join(cells)}</div>'


def explained(plans, some):
    note = "<p>What you get in this plan for each boat that is registered with us</p>"
    return plain(plans, [(name + note, cells) for name, cells in some])


def moved(plans, marks=("✓", "—")):
    some = [*features(plans, marks), ("Crew", [7] * len(plans))]
    random.Random(4).shuffle(some)
    return some


@pytest.mark.parametrize("layout", [plain, sections, tables, boxes, explained])
@pytest.mark.parametrize("examples", [slice(3), slice(1, 2)], ids=["all", "one"])
def test_columns_are_read_after_a_plan_is_added_and_the_rows_move(layout, examples):
    learned = Learned(layout(PLANS, features(PLANS)), PLANS[examples])
    assert learned.data == PLANS
    assert learned.gives(layout(LATER, moved(LATER))) == LATER


@pytest.mark.parametrize("marks", MARKS.values(), ids=MARKS)
def test_a_yes_or_no_may_be(marks):
    learned = Learned(plain(PLANS, features(PLANS, marks)), PLANS[:2])
    assert learned.gives(plain(LATER, moved(LATER, marks))) == LATER


@pytest.mark.parametrize("lost", ["Berths", "Towing"])
@pytest.mark.parametrize("marks", ["ticks and dashes", "ticks and blanks", "an icon or a dash"])
def test_a_row_that_has_gone_is_not_read_from_its_neighbour(lost, marks):
    learned = Learned(plain(PLANS, features(PLANS, MARKS[marks])), PLANS)
    rest = [row for row in features(LATER, MARKS[marks]) if row[0] != lost]
    assert learned.on(plain(LATER, rest)).status == "stale"


@pytest.mark.parametrize("marks", ["ticks and blanks", "an icon or a dash"])
def test_ticks_that_are_drawn_anew_do_not_become_noes(marks):
    learned = Learned(plain(PLANS, features(PLANS, MARKS[marks])), PLANS)
    outcome = learned.on(plain(LATER, features(LATER, ('<img src="/yes.png">', '<img src="/no.png">'))))
    assert outcome.status == "stale"


def test_a_cell_that_spans_plans_is_each_ones():
    learned = Learned(plain(PLANS, features(PLANS)), PLANS)
    later = plain(PLANS, features(PLANS)).replace("<td>250 GB</td><td>1 TB</td>", '<td colspan="2">5 TB</td>')
    assert [plan["storage"] for plan in learned.gives(later)] == ["10 GB", "5 TB", "5 TB"]


def test_a_row_that_lacks_a_cell_is_given_to_no_plan():
    learned = Learned(plain(PLANS, features(PLANS)), PLANS)
    assert learned.on(plain(PLANS, features(PLANS)).replace("<td>15</td>", "")).status == "stale"


def test_a_label_that_two_sections_have_is_read_in_its_own():
    def page(plans, order):
        own = {"Harbour": [plan["berths"] for plan in plans], "At sea": [plan["price"] for plan in plans]}
        body = "".join(
            f'<tr><th colspan="9">{title}</th></tr>{rows([("Limit", own[title])])}' for title in order
        )
        return f"<table>{head(plans)}{body}</table>".replace('colspan="9"', f'colspan="{len(plans) + 1}"')

    def limits(plans):
        return [{"plan": plan["plan"], "limit": plan["berths"]} for plan in plans]

    learned = Learned(page(PLANS, ["Harbour", "At sea"]), limits(PLANS))
    assert learned.gives(page(LATER, ["At sea", "Harbour"])) == limits(LATER)


def test_a_table_with_no_labels_has_a_record_in_its_first_column():
    def page(plans):
        lines = ["<th>{plan}", "<td>{berths} berths", "<td>${price}"]
        return (
            "<table>" + "".join("<tr>" + "".join(map(line.format_map, plans)) for line in lines) + "</table>"
        )

    def wanted(plans):
        return [{name: plan[name] for name in ("plan", "berths", "price")} for plan in plans]

    assert Learned(page(PLANS), wanted(PLANS)[1:]).gives(page(LATER)) == wanted(LATER)


def test_one_plan_is_found_by_its_name_when_another_comes_before_it():
    learned = Learned(plain(PLANS, features(PLANS)), {"plan": "Sloop", "price": 29, "berths": 15})
    assert learned.gives(plain(LATER, moved(LATER))) == {"plan": "Sloop", "price": 35, "berths": 15}


def test_values_of_two_plans_are_refused():
    with pytest.raises(Declined, match="berths"):
        Learned(plain(PLANS, features(PLANS)), [PLANS[0], PLANS[1] | {"berths": 40}])


def test_two_cards_above_one_another_are_no_column():
    cards = [
        f'<div class="card"><h3>Boat {name}</h3><p>${20 + 7 * n}</p></div>' for n, name in enumerate("ABCDEF")
    ]
    grid = "".join(f'<div class="row">{"".join(cards[n : n + 3])}</div>' for n in (0, 3))
    with pytest.raises(Declined):
        Learned(f'<div class="grid">{grid}</div>', [{"name": "Boat B", "price": 48}])


def notices(start, count):
    kinds = ["buoy", "wreck", "light", "buoy"]
    numbers = range(start, start - count, -1)
    return [
        {"code": f"NM-{n:04}", "kind": kinds[n % 4], "issued": f"2026-05-{n:02}", "size": 900 + 7 * n}
        for n in numbers
    ]


def parallel(some):
    lists = {name: [row[name] for row in some] for name in ("code", "issued", "kind", "size")}
    return {
        "port": "Hull",
        "tags": ["north", "tidal"],
        "notices": {"recent": lists | {"flag": [0] * len(some)}, "files": []},
    }


def series(some):
    def column(name):
        return [row[name] for row in some]

    return {
        "chart": [
            {
                "code": column("code"),
                "kind": column("kind"),
                "values": {"quote": [{"issued": column("issued"), "size": column("size")}]},
            }
        ]
    }


@pytest.mark.parametrize("layout", [parallel, series])
@pytest.mark.parametrize("examples", [slice(3), slice(4, 5)], ids=["three", "one"])
def test_parallel_lists_are_records(layout, examples):
    learned = Learned(layout(notices(20, 8)), notices(20, 8)[examples])
    assert learned.data == notices(20, 8)
    for count in 11, 2, 1, 0:
        assert learned.gives(layout(notices(23, count))) == notices(23, count)


def test_one_record_from_the_middle_of_parallel_lists_stays_that_record():
    wanted = notices(20, 8)[3]
    assert Learned(parallel(notices(20, 8)), wanted).gives(parallel(notices(23, 11))) == wanted


@pytest.mark.parametrize("short", ["code", "size"])
def test_lists_that_differ_in_length_are_not_paired(short):
    learned, later = Learned(parallel(notices(20, 8)), notices(20, 3)), parallel(notices(23, 11))
    del later["notices"]["recent"][short][4]
    assert learned.on(later).status == "stale"
