"""What a skill's pages were like, and what the checks make of that."""

import json
import shutil
import subprocess
import sys

import pytest
from learning import Learned
from nursery import BIRCH, PLANTS, old_list, only, page

from wellworn.explorer import Given, learn
from wellworn.runtime import load_workflow
from wellworn.runtime.checks import lookalikes

ROWS = only(PLANTS, "name", "price")
FILE = "evidence/baseline.json"


@pytest.fixture
def skill(site, tmp_path):
    site["/trees"] = old_list(PLANTS[:4], '<a rel="next" href="/trees?page=2">Next</a>')
    site["/trees?page=2"] = old_list(PLANTS[4:])
    learn([Given(site.url("/trees"), ROWS[:2])]).write(tmp_path / "skill")
    return tmp_path / "skill"


def baseline_in(skill):
    workflow = load_workflow(skill)
    return workflow.baselines.get(workflow.extractors["RECORDS"].fingerprint)


def test_it_has_shapes_and_paging_and_no_text_of_the_pages(skill):
    baseline = baseline_in(skill)
    assert (baseline.of("name").shape, baseline.of("price").shape) == ("words", "amount")
    assert (baseline.page_sizes, baseline.second_page) == ((4, 2), "?page=2")
    assert baseline.parts
    stored = (skill / FILE).read_text().lower()
    assert [word for word in ("birch", "plant", "48.5", "trees") if word in stored] == []


@pytest.mark.parametrize("content", [None, "{", "[1]", '{"1": {"fields": 2}}'])
def test_one_that_is_missing_or_broken_comes_from_the_saved_pages(skill, content):
    written = baseline_in(skill)
    (skill / FILE).unlink()
    if content:
        (skill / FILE).write_text(content)
    assert baseline_in(skill) == written
    shutil.rmtree(skill / "evidence/pages")  # It is remembered, so the pages are read once.
    assert baseline_in(skill) == written


def test_an_edited_field_gets_a_new_one(skill):
    script = (skill / "workflow.py").read_text()
    (skill / "workflow.py").write_text(
        script.replace('name=Field(css(".name"))', 'name=Field(css(".price"))')
    )
    assert baseline_in(skill).of("name").shape == "amount"
    assert load_workflow(skill).run().data[0]["name"] == "$48.50"


def test_a_skill_with_no_evidence_has_none_and_runs(skill):
    shutil.rmtree(skill / "evidence")
    assert baseline_in(skill) is None
    assert load_workflow(skill).run().data == ROWS


def test_a_replay_that_works_it_out_imports_no_compiler(skill):
    (skill / FILE).unlink()
    code = (
        "import json, sys; from wellworn.runtime import load_workflow; "
        f"known = load_workflow({str(skill)!r}).baselines; "
        "print(json.dumps([len(known), 'wellworn.compiler' in sys.modules]))"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert json.loads(done.stdout) == [1, False]


def shelf(rows, more=""):
    cards = (
        f"<li class=card><h3>{row['name']}</h3><b>${row['price']:.2f}</b>{row.get('note', '')}"
        for row in rows
    )
    return f"<ul>{''.join(cards)}{more}</ul>"


def test_a_word_in_a_part_that_records_had_is_data_when_no_other_record_has_that_part():
    first = [ROWS[0] | {"note": "<i>hardy</i>"}, *ROWS[1:]]
    later = shelf([ROWS[0] | {"note": "<i>sponsored</i>"}, *ROWS[1:]])
    assert Learned(shelf(first), ROWS[:2]).gives(later) == ROWS
    assert Learned(shelf(ROWS), ROWS[:2]).on(later).reason == "odd-records"


def test_advertisements_are_flagged_even_where_they_outnumber_the_records():
    paid = [row | {"note": "<i>Sponsored</i>"} for row in ROWS[2:]]
    assert "advertisement" in Learned(shelf(ROWS), ROWS[:2]).on(shelf([*ROWS[:2], *paid])).problems[0]


def test_a_value_is_doubted_in_a_region_that_it_did_not_stand_in():
    def plant(holder):
        return page(f"<h1>Silver birch</h1><{holder}><p class=price>$48.50</p></{holder}>")

    assert Learned(plant("aside"), {"price": 48.5}).gives(plant("aside")) == only([BIRCH], "price")[0]
    assert "sidebar" in Learned(plant("div"), {"price": 48.5}).on(plant("aside")).problems[0]


def test_a_known_neighbour_is_not_examined_again(monkeypatch):
    learned, examined = Learned(shelf(ROWS, "<li class=hint><p>Ask us</p>"), ROWS[:2]), []
    monkeypatch.setattr(lookalikes, "_reads_as_record", lambda _, other: examined.append(other.text))
    learned.gives(shelf(ROWS, "<li class=hint><p>Call us</p><li class=new><p>Visit us</p>"))
    assert examined == ["Visit us"]
