"""When a heal acts, when it only proposes, and how it is undone."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
from loopback import Reply, in_turn, redirect
from nursery import BIRCH, PLANTS, nameless_plant, new_list, new_plant, old_list, old_plant, only, page

from wellworn.cli.authoring import write_skill
from wellworn.compiler import compile_trace, load_evidence, load_trace, replay_evidence
from wellworn.compiler.skill import files_in
from wellworn.compiler.verify.evidence import is_edited
from wellworn.explorer import Given, learn_more
from wellworn.runtime import Usage, load_workflow
from wellworn.scheduler import Store, heal, heals, reject, rollback, versions


@pytest.mark.parametrize(
    ("reply", "code"), [(old_plant(PLANTS[1]), 0), (Reply(status=403), 1), ("<h1>Too many requests</h1>", 1)]
)
def test_only_a_stale_skill_is_healed(site, plant_skill, unchanged, reply, code):
    site["/birch"] = reply
    healing = unchanged(plant_skill, model="openai:never-called")
    assert (healing.status, healing.exit_code) == ("not-stale", code)


def test_a_repair_must_hold_on_pages_fetched_anew(site, plant_skill, unchanged):
    site["/birch"] = in_turn(new_plant(), page("<h1>Silver birch</h1>"))
    assert "does not hold on fresh pages" in unchanged(plant_skill).reasons[0]


def test_heal_shows_both_diffs_and_rollback_undoes_it(site, plant_skill, wellworn):
    before = files_in(plant_skill)
    site["/birch"] = new_plant(BIRCH | {"price": 52})
    done = wellworn("heal", plant_skill)
    assert (done.returncode, done.stdout) == (0, "")
    assert '-    price=Field(css(".price")' in done.stderr
    assert '+    price=Field(label("Price")' in done.stderr
    assert "Silver birch: price 48.5 → 52" in done.stderr
    assert wellworn("rollback", plant_skill).returncode == 0
    assert files_in(plant_skill) == before
    assert wellworn("rollback", plant_skill).returncode == 64


def test_rollback_spares_later_edits(site, plant_skill, healed):
    before = files_in(plant_skill)
    site["/birch"] = new_plant()
    healed(plant_skill)
    with (plant_skill / "workflow.py").open("a") as script:
        script.write("# mine\n")
    with pytest.raises(Usage, match="--force"):
        rollback(plant_skill)
    rollback(plant_skill, force=True)
    assert files_in(plant_skill) == before


def test_run_with_heal_writes_the_fresh_data(site, list_skill, wellworn, tmp_path):
    site["/trees"] = new_list()
    done = wellworn("run", list_skill, "--heal", "--output", "data.json", "--report", "report.json")
    assert done.returncode == 0
    assert json.loads((tmp_path / "data.json").read_text()) == only(PLANTS, "name", "price")
    assert json.loads((tmp_path / "report.json").read_text())["status"] == "ok"


def test_run_with_heal_stays_stale_when_there_is_no_repair(site, list_skill, wellworn):
    site["/trees"] = page("<h1>Trees</h1><p>We have a new look.</p>")
    done = wellworn("run", list_skill, "--heal")
    assert (done.returncode, done.stdout) == (2, "")
    assert "Relearning declined" in done.stderr


@pytest.mark.parametrize(
    "words", [["missing"], ["skill", "--param", "colour=red"], ["skill", "--last-good", "no.json"]]
)
def test_wrong_usage_is_not_stale(plant_skill, wellworn, words):
    assert wellworn("heal", *words).returncode == 64


def test_a_healed_skill_takes_further_examples(site, list_skill, healed):
    site["/trees"] = new_list()
    healed(list_skill)
    more = learn_more(list_skill, [Given(site.url("/trees"), only(PLANTS[-1:], "name", "price"))])
    assert more.data == only(PLANTS, "name", "price")


def test_a_second_redesign_is_healed_from_the_refreshed_evidence(site, plant_skill, healed):
    site["/birch"] = new_plant(PLANTS[1])
    healed(plant_skill)
    assert load_evidence(plant_skill).output == PLANTS[1]
    site["/birch"] = page("<h1>Dog rose</h1><b>$12.25</b><i>60 cm</i>")
    assert healed(plant_skill) == PLANTS[1]


def test_two_heals_at_once_make_one_version(site, list_skill):
    before = files_in(list_skill)
    site["/trees"] = new_list()
    with ThreadPoolExecutor(2) as pool:
        statuses = sorted(healing.status for healing in pool.map(heal, [list_skill] * 2))
    assert statuses == ["healed", "not-stale"]
    assert replay_evidence(list_skill).status == "ok"
    rollback(list_skill)
    assert files_in(list_skill) == before


@pytest.mark.parametrize(
    ("old", "new"),
    [("    first =", "    print('mine')\n    first ="), ("    price=", "    # mine\n    price=")],
)
def test_an_edited_script_gets_a_proposal_beside_it(site, list_skill, unchanged, old, new):
    script = list_skill / "workflow.py"
    assert old in script.read_text()
    script.write_text(script.read_text().replace(old, new))
    site["/trees"] = new_list()
    healing = unchanged(list_skill)
    assert (healing.status, healing.exit_code) == ("proposed", 2)
    assert load_workflow(list_skill / "workflow.proposed.py").run().data == only(PLANTS, "name", "price")


def test_an_accepted_proposal_keeps_the_edits(site, plant_skill, healed):
    script = plant_skill / "workflow.py"
    script.write_text(script.read_text() + "MINE = 1\n")
    site["/birch"] = new_plant()
    assert heal(plant_skill).status == "proposed"
    assert healed(plant_skill, accept=True) == BIRCH
    assert "MINE = 1" in script.read_text()
    assert is_edited(plant_skill)
    assert not (plant_skill / "workflow.proposed.py").exists()


@pytest.mark.parametrize(
    ("path", "asked", "status"),
    [
        ("/brich", True, "declined"),
        ("/brich", False, "declined"),
        ("/rose", False, "declined"),
        ("/rose", True, "proposed"),
    ],
)
def test_a_wrong_address_does_not_rewrite_a_skill_that_works(
    site, plant_skill, unchanged, path, asked, status
):
    site["/rose"] = new_plant(PLANTS[1])
    assert unchanged(plant_skill, params={"url": site.url(path)}, asked=asked).status == status


def test_a_wrong_parameter_does_not_rewrite_a_skill(site, skill_of, unchanged):
    site.routes |= {"/plants/birch": old_plant(), "*": new_plant(PLANTS[1])}
    skill = skill_of(Given(site.url("/plants/birch"), BIRCH), params={"kind": "birch"})
    assert unchanged(skill, params={"kind": "brich"}, asked=False).status == "declined"


@pytest.mark.parametrize("design", [old_plant, new_plant])
def test_a_heal_onto_another_address(site, plant_skill, healed, unchanged, design):
    site.routes = {"/a": design(PLANTS[1]), "/b": design()}
    assert unchanged(plant_skill, params={"url": site.url("/a")}).status == "proposed"
    assert healed(plant_skill, params={"url": site.url("/b")}) == BIRCH
    assert site.url("/b") + '"' in (plant_skill / "SKILL.md").read_text()


def test_a_redirect_must_lead_to_the_same_record(site, plant_skill, healed, unchanged):
    site.routes = {"/birch": redirect("/b"), "/b": new_plant(PLANTS[1])}
    assert unchanged(plant_skill).status == "declined"
    site["/b"] = new_plant().replace("<main>", "<main><h1>Trees</h1>")
    assert healed(plant_skill) == BIRCH


def test_a_moved_page_is_found_by_its_own_sites_links(site, make_site, plant_skill, healed):
    other = make_site({"*": new_plant()})
    links = f'<a href="{other.url()}">Silver birch</a>'
    links += '<a href="/p/1">Silver birch bark</a><a href="/p/2">Our silver birch tree</a>'
    site.routes = {"/": page(links), "/p/1": new_plant(PLANTS[1]), "/p/2": new_plant()}
    assert healed(plant_skill) == BIRCH
    assert load_workflow(plant_skill).defaults["url"] == site.url("/p/2")
    assert other.requests == []


def test_a_page_that_is_gone_is_not_replaced_by_a_neighbour(site, plant_skill, unchanged):
    site.routes = {"/": page('<a href="/p/1">Silver birch bark</a>'), "/p/1": old_plant(PLANTS[1])}
    assert unchanged(plant_skill).status == "declined"


def test_a_new_address_keeps_the_parameter_in_it(site, skill_of, healed, unchanged):
    site["/plants/birch"] = old_plant()
    skill = skill_of(Given(site.url("/plants/birch"), BIRCH), params={"kind": "birch"})
    site.routes = {"/p/birch": new_plant(), "/p/rose": new_plant(PLANTS[1]), "/p/1": new_plant()}
    assert "{kind}" in unchanged(skill, params={"url": site.url("/p/1")}, accept=True).reasons[0]
    assert healed(skill, params={"url": site.url("/p/birch")}) == BIRCH
    assert load_workflow(skill).run({"kind": "rose"}).data == PLANTS[1]


def test_a_password_does_not_become_a_default(site, plant_skill):
    site.routes = {"/b": new_plant()}
    with pytest.raises(Usage, match="password"):
        heal(plant_skill, params={"url": site.url("/b").replace("//", "//bob:sesame@")})


@pytest.mark.parametrize(("left", "status"), [(2, "proposed"), (6, "healed")])
def test_a_list_that_lost_its_pages_in_a_redesign(site, skill_of, left, status):
    site["/trees"] = old_list(PLANTS[:3], '<a rel="next" href="/trees/2">Next</a>')
    site["/trees/2"] = old_list(PLANTS[3:])
    skill = skill_of(Given(site.url("/trees"), only(PLANTS[:2], "name", "price")))
    site.routes = {"/trees": new_list(PLANTS[:left])}
    assert heal(skill).status == status


def test_an_edited_proposal_is_set_aside(site, plant_skill):
    script, proposal = plant_skill / "workflow.py", plant_skill / "workflow.proposed.py"
    script.write_text(script.read_text() + "MINE = 1\n")
    for design in (new_plant(), page("<h1>Silver birch</h1><b>$48.50</b><i>180 cm</i>")):
        site["/birch"] = design
        heal(plant_skill)
    assert list(plant_skill.glob("*proposed*")) == [proposal]
    for number, accept in enumerate([False, True], 1):
        proposal.write_text(edited := f"{proposal.read_text()}# edit {number}\n")
        heal(plant_skill, accept=accept, tell=(told := []).append)
        assert (kept := plant_skill / f"workflow.proposed.{number}.py").read_text() == edited
        assert str(kept) in told[0]


def test_rollback_spares_the_manual(site, plant_skill, healed):
    manual = plant_skill / "SKILL.md"
    site["/birch"] = new_plant()
    healed(plant_skill)
    manual.write_text(mine := manual.read_text() + "Mine.\n")
    rollback(plant_skill)
    assert manual.read_text() == mine
    site.routes = {"/b": new_plant()}
    healed(plant_skill, params={"url": site.url("/b")})  # This heal writes the manual too.
    manual.write_text(manual.read_text() + "More.\n")
    with pytest.raises(Usage, match=r"SKILL\.md has changed"):
        rollback(plant_skill)
    rollback(plant_skill, force=True)
    assert manual.read_text() == mine


def test_a_skill_that_is_written_where_one_was_removed_has_no_heals(site, plant_skill, healed, tmp_path):
    learned = shutil.copytree(plant_skill / "evidence", tmp_path / "learned")
    site["/birch"] = new_plant()
    healed(plant_skill)
    shutil.rmtree(plant_skill)
    write_skill(compile_trace(load_trace(learned)), plant_skill, replace=False)
    with Store() as store:
        assert (versions(plant_skill), heals(store, plant_skill)) == ([], [])


def test_the_script_keeps_its_mode(site, plant_skill, healed):
    (script := plant_skill / "workflow.py").chmod(0o750)
    mode = script.stat().st_mode
    site["/birch"] = new_plant()
    healed(plant_skill)
    assert script.stat().st_mode == mode
    rollback(plant_skill)
    assert script.stat().st_mode == mode


def test_last_good_data_must_fit_the_schema(site, plant_skill):
    site["/birch"] = new_plant()
    with pytest.raises(Usage, match=r"does not fit schema\.json"):
        heal(plant_skill, last_good={"name": 1})
    assert heal(plant_skill, last_good=[BIRCH]).old_data == BIRCH
    rollback(plant_skill)
    assert heal(plant_skill, last_good=["a"], asked=False, tell=(told := []).append).old_data == BIRCH
    assert "evidence is used instead" in told[0]


def test_a_redirect_to_another_id_is_followed_for_the_same_record(site, skill_of, healed, unchanged):
    site["/item/1041"] = old_plant()
    skill = skill_of(Given(site.url("/item/1041"), BIRCH))
    site.routes = {"/item/1041": redirect("/item/2977"), "/item/2977": old_plant(PLANTS[1])}
    assert unchanged(skill).exit_code == 2
    site["/item/2977"] = new_plant()
    assert healed(skill) == BIRCH


def test_an_undone_repair_comes_back_by_no_route_unless_it_is_accepted(site, list_skill, healed, unchanged):
    site["/trees"] = new_list()
    healed(list_skill)
    rollback(list_skill)
    assert [unchanged(list_skill, asked=asked).status for asked in (False, True)] == ["proposed"] * 2
    with Store() as store:
        reject(store, list_skill)
        assert unchanged(list_skill, asked=False).status == "declined"
        assert [each.status for each in heals(store)] == ["declined", "rejected", "lapsed", "rolled-back"]
    assert healed(list_skill, accept=True) == only(PLANTS, "name", "price")


def test_accepting_uses_the_script_that_was_shown_or_none(site, plant_skill, unchanged):
    site["/birch"] = nameless_plant("<span>$39.25</span>")
    shown = unchanged(plant_skill).new_script
    site["/birch"] = new_plant()
    later = unchanged(plant_skill, accept=True, hold="Look first.")
    assert (later.status, later.new_script != shown) == ("proposed", True)
    site["/birch"] = new_plant(more="<p class='price'>$48.50</p>")
    assert heal(plant_skill, accept=True).status == "healed"
    assert (plant_skill / "workflow.py").read_text() == later.new_script


def test_a_run_on_another_page_heals_a_skill_whose_own_page_is_gone(site, plant_skill):
    site.routes = {"/rose": new_plant(PLANTS[1])}
    rose = {"url": site.url("/rose")}
    assert heal(plant_skill, params=rose, asked=False).status == "healed"
    workflow = load_workflow(plant_skill)
    assert (workflow.run(rose).data, workflow.run().reason) == (PLANTS[1], "gone")
    assert replay_evidence(plant_skill).problems == []
