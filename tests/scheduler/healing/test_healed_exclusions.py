"""What turns up in a record's markup is flagged, and a heal names it in the script."""

import json

import pytest
from nursery import BIRCH, PLANTS, old_list, old_plant, only, page

from wellworn.compiler import replay_evidence
from wellworn.compiler.skill import files_in
from wellworn.compiler.verify.evidence import script_hash
from wellworn.explorer import Given
from wellworn.runtime import load_workflow
from wellworn.scheduler import heal, rollback

ROWS = only(PLANTS, "name", "price")
LOAN = '<a class="name" href="/loans">Loans</a><b class="price">$1.00</b>'
ADVERT = f'<li class="plant sponsored">{LOAN}</li>'


def with_item(item):
    return old_list().replace("</ul>", f"{item}</ul>")


def with_block(block):
    return old_list().replace("</main>", f"{block}</main>")


def list_in(content):
    return content[content.index("<ul") : content.index("</ul>") + 5]


@pytest.mark.parametrize(
    ("later", "line", "words"),
    [
        (with_item(ADVERT), 'leave_out("advertisements", ".sponsored")', "- Advertisements: what matches"),
        (
            with_item(f'<li class="plant">{LOAN}<small>Sponsored</small></li>'),
            'leave_out("advertisements", "small", saying="Sponsored")',
            'and says `"Sponsored"`',
        ),
        (
            with_block(f"<div><h2>You may also like</h2>{list_in(old_list(PLANTS[:2]))}</div>"),
            'leave_out("suggestions", under="You may also like")',
            "- Suggestions: what stands under",
        ),
    ],
    ids=["class", "label", "heading"],
)
def test_a_heal_names_it_and_changes_nothing_else(site, list_skill, healed, later, line, words):
    before = files_in(list_skill)
    assert b"leave_out" not in before["workflow.py"] + before["SKILL.md"]
    site["/trees"] = later
    assert healed(list_skill, agent=False) == ROWS
    script = (list_skill / "workflow.py").read_text()
    assert f"    {line},\n" in script
    rest = script.replace(f"    {line},\n", "").partition("RECORDS =")[2]
    assert rest == before["workflow.py"].decode().partition("RECORDS =")[2]
    assert words in (list_skill / "SKILL.md").read_text()
    rollback(list_skill)
    assert files_in(list_skill) == before


def test_from_the_command_line(site, list_skill, wellworn):
    site["/trees"] = with_item(ADVERT)
    done = wellworn("run", list_skill)
    assert (done.returncode, json.loads(done.stdout)) == (1, ROWS)
    assert "'Loans" in done.stderr and "seems to be an advertisement" in done.stderr
    assert '+    leave_out("advertisements", ".sponsored"),' in wellworn("heal", list_skill).stderr
    assert wellworn("run", list_skill).returncode == 0


def test_a_baskets_price_is_named(site, plant_skill, healed):
    site["/birch"] = old_plant().replace(
        "<main>", '<div class="minicart"><p class="price">$0.00</p></div><main>'
    )
    assert healed(plant_skill, agent=False) == BIRCH
    assert 'leave_out("the basket", ".minicart *")' in (plant_skill / "workflow.py").read_text()


def test_a_record_in_the_last_good_data_is_kept(site, list_skill, healed):
    site["/trees"], rows = with_item(ADVERT), [*ROWS, {"name": "Loans", "price": 1}]
    assert healed(list_skill, agent=False, last_good=rows) == rows


@pytest.fixture
def unnamed(site, skill_of):
    """A skill whose saved page has a total that its script does not name, and that has no baseline."""
    rows = "".join(f"<tr><td>{row['name']}<td>${row['price']:.2f}" for row in ROWS)
    site["/trees"] = page(f"<table><tr><th>Name<th>Price{rows}<tr><td>Total<td>$193.90</table>")
    skill = skill_of(Given(site.url("/trees"), ROWS[:2]))
    lines = (skill / "workflow.py").read_text().splitlines(keepends=True)
    script = "".join(line for line in lines if "leave_out(" not in line)
    (skill / "workflow.py").write_text(script)
    (skill / "evidence/script.sha256").write_text(script_hash(script))
    (skill / "evidence/baseline.json").unlink()
    assert load_workflow(skill).run().reason == "odd-records"
    return skill


def test_a_script_that_relied_on_a_hidden_exclusion_heals(unnamed, healed):
    assert healed(unnamed, agent=False) == ROWS


def test_it_heals_after_a_redesign_too(site, unnamed, healed):
    site["/trees"] = old_list()
    assert healed(unnamed, agent=False) == ROWS


def test_it_heals_when_only_its_saved_pages_need_that(site, unnamed):
    rows = "".join(f"<tr><td>{row['name']}<td>${row['price']:.2f}" for row in ROWS)
    site["/trees"] = page(f"<table><tr><th>Name<th>Price{rows}</table>")
    assert load_workflow(unnamed).run().data == ROWS
    assert heal(unnamed, agent=False).status == "healed"
    assert replay_evidence(unnamed).problems == []
