"""Nulls and withheld records over a whole run: its pages, its steps, and what the command says of them."""

import json
from dataclasses import fields

import pytest
from learning import page

from wellworn.compiler import Steps, replay_evidence
from wellworn.explorer import Given, learn
from wellworn.runtime import load_workflow
from wellworn.runtime.runner.command import RunOptions, execute

NAMES = ["Alto", "Basso", "Canto", "Diva", "Eco", "Fuga", "Giga", "Hymn"]
ROWS = [{"name": f"{name} flute", "price": 110 + 17 * n} for n, name in enumerate(NAMES)]
MAKERS = ["Aho", "Berg", "Cato", "Dahl", "Eide", "Falk", "Gran", "Holm"]


def card(n, price=None):
    price = f"<b class=amount>${ROWS[n]['price']}.00</b>" if price is None else price
    return f"<li class=flute><h3><a href=/flute/{n}>{ROWS[n]['name']}</a></h3>{price}</li>"


def own_page(n, maker=None):
    maker = f"<p class=maker>{MAKERS[n]} workshop</p>" if maker is None else maker
    return page(
        f"<h1>{ROWS[n]['name']}</h1>{maker}<p class=length>{40 + n} cm</p><p class=weight>{300 + n} g</p>"
    )


def serve(site, prices=None, makers=None):
    cards = [card(n, (prices or {}).get(n)) for n in range(8)]
    site["/flutes"] = page(f"<ul>{''.join(cards[:7])}</ul><a rel=next href=/flutes?page=2>Next</a>")
    site["/flutes?page=2"] = page(f"<ul>{cards[7]}</ul>")
    for n in range(8):
        site[f"/flute/{n}"] = own_page(n, (makers or {}).get(n))


@pytest.fixture
def learned(site, tmp_path):
    def make(*examples, **options):
        serve(site, options.pop("prices", None))
        skill = learn(list(examples) or [Given(site.url("/flutes"), ROWS[:3])], **options)
        skill.write(tmp_path / "skill")
        return skill

    return make


def run(skill, **options):
    given = {field.name: None for field in fields(RunOptions)} | {"param": (), "key": ()} | options
    return execute(lambda: load_workflow(skill), RunOptions(**given))


@pytest.mark.parametrize(("price", "code"), [("", 0), ("<b class=amount>Slut</b>", 0), ("<u>$5.00</u>", 1)])
def test_a_last_page_with_one_odd_record_is_not_stale(learned, site, tmp_path, price, code):
    learned()
    serve(site, {7: price})
    outcome = load_workflow(tmp_path / "skill").run()
    assert (outcome.exit_code, outcome.data) == (code, [*ROWS[:7], ROWS[7] | {"price": None}][: 8 - code])


def test_the_command_names_nulls_and_withheld_records(learned, site, tmp_path, capfd):
    learned()
    serve(site, {1: "<b class=amount>Slutsåld</b>", 2: "<u>$5.00</u>"})
    assert run(tmp_path / "skill", format="csv", report=tmp_path / "report.json") == 1
    out, err = capfd.readouterr()
    assert out.splitlines()[2:4] == ["Basso flute,", "Diva flute,161.0"]
    assert "'Basso flute'" in err and "'Slutsåld'" in err and "Canto flute $5.00" in err
    assert "wellworn heal" in err and "again later" not in err
    report = json.loads((tmp_path / "report.json").read_text())
    assert (report["reason"], report["null_count"], report["withheld_count"]) == ("odd-records", 1, 1)
    assert (report["nulls"][0]["words"], report["withheld"][0]["record"]["name"]) == (
        "Slutsåld",
        "Canto flute",
    )


def test_a_page_that_the_user_named_and_that_is_gone_is_not_advised_to_heal(learned, site, tmp_path, capfd):
    learned(Given(site.url("/flute/0"), {"name": "Alto flute", "length": 40}))
    (urls := tmp_path / "urls.csv").write_text(f"url\n{site.url('/flute/1')}\n{site.url('/flute/99')}\n")
    assert run(tmp_path / "skill", params=urls) == run(tmp_path / "skill", url=site.url("/flöte")) == 2
    assert "heal" not in capfd.readouterr().err
    site["/flute/1"] = page("<h2>All new</h2>")
    assert run(tmp_path / "skill", params=urls) == 2
    assert "wellworn heal" in capfd.readouterr().err


def test_records_own_pages_cost_a_value_or_a_record_and_only_most_are_stale(learned, site, tmp_path):
    rows = [
        ROWS[n] | {"maker": f"{MAKERS[n]} workshop", "length": 40 + n, "weight": 300 + n} for n in range(8)
    ]
    learned(Given(site.url("/flutes"), rows[:3]))
    workflow = load_workflow(tmp_path / "skill")
    serve(site, {4: ""}, {5: "", 6: "<q>Gran workshop</q>"})
    outcome = workflow.run()
    assert outcome.data == [*rows[:4], rows[4] | {"price": None}, rows[5] | {"maker": None}, rows[7]]
    assert [null.record for null in outcome.nulls] == outcome.data[4:6]
    assert (outcome.reason, [each.record for each in outcome.withheld]) == (
        "odd-records",
        [rows[6] | {"maker": None}],
    )
    for maker in ("", "<q>Some workshop</q>"):
        serve(site, makers=dict.fromkeys(range(8), maker))
        assert workflow.run().status == "stale"


def test_a_records_own_page_may_lack_all_that_is_read_there_unless_most_do(learned, site, tmp_path):
    rows = [ROWS[n] | {"maker": f"{MAKERS[n]} workshop"} for n in range(8)]
    learned(Given(site.url("/flutes"), rows[:3]))
    workflow = load_workflow(tmp_path / "skill")
    serve(site, makers={5: ""})
    outcome = workflow.run()
    assert (outcome.exit_code, outcome.data) == (0, [*rows[:5], rows[5] | {"maker": None}, *rows[6:]])
    serve(site, makers=dict.fromkeys(range(5), ""))
    assert workflow.run().status == "stale"


@pytest.mark.parametrize(
    ("left", "price", "code"), [(1, "<b class=amount> </b>", 0), (1, "", 2), (3, "<b class=amount> </b>", 2)]
)
def test_a_blank_in_a_list_of_one_or_two_is_no_lost_field(learned, site, tmp_path, left, price, code):
    learned()
    site["/flutes"] = page(f"<ul>{''.join(card(n, price) for n in range(left))}</ul>")
    del site["/flutes?page=2"]
    assert load_workflow(tmp_path / "skill").run().exit_code == code


@pytest.mark.parametrize(
    ("steps", "data"),
    [
        (Steps(aggregate="sum", of="price"), {"sum_price": sum(row["price"] for row in ROWS[1:])}),
        (Steps(sort="price", top=1), [ROWS[1]]),
    ],
)
def test_a_sum_or_a_rank_names_the_nulls_that_it_skips_and_needs_every_record(
    learned, site, tmp_path, steps, data
):
    learned(steps=steps)
    workflow = load_workflow(tmp_path / "skill")
    serve(site, {0: ""})
    outcome = workflow.run()
    assert (outcome.exit_code, outcome.data) == (0, data)
    assert [null.record["name"] for null in outcome.nulls] == ["Alto flute"]
    serve(site, {0: "<u>$5.00</u>"})
    assert ((outcome := workflow.run()).reason, outcome.data) == ("odd-records", None)


def test_the_first_records_need_only_those_before_them(learned, site, tmp_path):
    learned(steps=Steps(top=2), max_pages=1)
    workflow = load_workflow(tmp_path / "skill")
    serve(site, {5: "<u>$5.00</u>"})
    assert ((outcome := workflow.run()).exit_code, outcome.data) == (0, ROWS[:2])
    serve(site, {1: "<u>$5.00</u>"})
    assert ((outcome := workflow.run()).reason, outcome.data) == ("odd-records", None)


def test_a_script_that_cannot_take_a_null_is_no_bug(learned, site, tmp_path):
    skill = learned(steps=Steps(aggregate="sum", of="price"))
    serve(site, {0: ""})
    script = skill.script.replace('run.having(run.whole(rows), "price")', "run.whole(rows)")
    outcome = load_workflow(tmp_path / "skill", script).run()
    assert (outcome.reason, outcome.data) == ("odd-records", None)


def test_an_odd_record_at_learning_is_noted_and_its_saved_pages_pass(learned, tmp_path):
    skill = learned(prices={7: "<b class=amount>$5.0.0</b>"})
    assert skill.data == ROWS[:7] and any("withheld" in note for note in skill.notes)
    assert replay_evidence(tmp_path / "skill").status == "ok"
