"""An added example teaches a skill more, and costs it nothing that it knew."""

import pytest
from learning import page

from wellworn.compiler import Declined, load_evidence, replay_evidence
from wellworn.explorer import Given, learn_more
from wellworn.runtime import load_workflow


def added(workflow, *examples):
    skill = learn_more(workflow.folder, examples)
    skill.write(workflow.folder, replace=True)
    assert replay_evidence(workflow.folder).problems == []
    return load_workflow(workflow.folder)


def data_of(workflow, **params):
    outcome = workflow.run(params)
    assert outcome.status == "ok", outcome.problems
    return outcome.data


def tour(name, guide, fee, driver=None):
    return (
        f'<li class="tour"><h2>{name}</h2><p class="guide">{guide}</p>' * bool(guide)
        + f'<li class="tour"><h2>{name}</h2>' * (not guide)
        + f'<p class="driver">{driver or guide}</p><p class="fee">{fee}</p></li>'
    )


def tours(*items, after=""):
    return page(f'<h1>Tours</h1><ul class="tours">{"".join(items)}</ul>{after}')


WALKS = [
    tour("Harbour walk", "Ana", "$12.50"),
    tour("Castle hill", "Bo", "$20.00"),
    tour("Salt flats", "Cy", "$31.00", driver="Dag"),
    tour("Old town", "Eli", "$8.25"),
]
FIRST = {"name": "Harbour walk", "guide": "Ana", "fee": 12.5}


def test_a_field_keeps_its_values_though_another_reading_now_looks_better(site, learned):
    site["/"] = tours(*WALKS)
    workflow = learned(Given(site.url(), [FIRST]))
    before = data_of(workflow)
    unguided = [tour(f"Bus {n}", None, "$5.00", driver="Flo") for n in "ABCDEFG"]
    site["/"] = tours(*WALKS, *unguided)
    after = data_of(added(workflow, Given(site.url(), [{"name": "Bus A", "fee": 5}])))
    assert after[:4] == before
    assert before[2]["guide"] == "Cy"


def test_what_was_kept_is_no_example_and_can_be_corrected(site, learned):
    site["/"] = tours(*WALKS)
    workflow = learned(Given(site.url(), [FIRST]))
    site["/"] = tours(*WALKS, *(tour(f"Bus {n}", None, "$5.00", driver="Flo") for n in "ABCDEFG"))
    workflow = added(workflow, Given(site.url(), [{"name": "Bus A", "fee": 5}]))
    workflow = added(workflow, Given(site.url(), [{"name": "Salt flats", "guide": "Dag"}]))
    assert [row["guide"] for row in data_of(workflow)[:5]] == ["Ana", "Bo", "Dag", "Eli", "Flo"]


def test_a_correction_says_what_else_it_changes(site, learned):
    site["/"] = tours(*WALKS, tour("Light house", "Gus", "$9.00", driver="Hal"))
    folder = learned(Given(site.url(), [FIRST])).folder
    skill = learn_more(folder, [Given(site.url(), [{"name": "Salt flats", "guide": "Dag"}])])
    assert any("guide from 'Gus' to 'Hal'" in note for note in skill.notes)


def room(name, rate):
    return page(
        f'<article class="room"><h1>{name}</h1><div class="box">{rate}</div><p>Sleeps two</p></article>'
    )


PLAIN, OFFER, MEMBER = (
    '<span class="rate">${}</span>',
    '<b class="offer">${}</b>',
    '<i class="members">${}</i> <small>with a card</small>',
)


def test_each_added_example_leaves_the_earlier_states_known(site, learned):
    site["/room"] = room("Loft", PLAIN.format("80.50"))
    workflow = learned(Given(site.url("/room"), {"name": "Loft", "rate": 80.5}))
    for state, rate in ((OFFER, 61.5), (MEMBER, 55.25)):
        site["/room"] = room("Loft", state.format(rate))
        workflow = added(workflow, Given(site.url("/room"), {"rate": rate}))
    for state in (PLAIN, OFFER, MEMBER):
        site["/room"] = room("Loft", state.format("70.75"))
        assert data_of(workflow) == {"name": "Loft", "rate": 70.75}


def test_a_state_that_only_a_later_page_showed_is_still_known_when_it_has_passed(site, learned):
    onward = '<a rel="next" href="/?page=2">Next</a>'
    unpriced = '<li class="tour"><h2>Night ride</h2><p class="guide">Io</p><em class="ask">Ask us</em></li>'
    site["/"], site["/?page=2"] = tours(*WALKS[:2], after=onward), tours(WALKS[3], unpriced)
    workflow = learned(Given(site.url(), [FIRST]))
    site["/?page=2"] = tours(WALKS[3], tour("River boat", "Jo", "$14.00"))
    for _ in range(2):
        workflow = added(workflow, Given(site.url(), [{"name": "Castle hill", "fee": 20}]))
        assert data_of(workflow)[-1]["name"] == "River boat"
    evidence = load_evidence(workflow.folder)
    assert evidence.output[-1]["name"] == "River boat"
    assert any(b"Night ride" in body for body in evidence.trace.bodies.values())
    site["/?page=2"] = tours(WALKS[3], unpriced)
    assert data_of(workflow)[-1] == {"name": "Night ride", "guide": "Io", "fee": None}


def test_an_example_on_a_later_page_does_not_keep_that_page_as_it_was(site, learned):
    site["/"] = tours(*WALKS[:2], after='<a rel="next" href="/?page=2">Next</a>')
    site["/?page=2"] = tours(WALKS[3])
    workflow = learned(Given(site.url(), [FIRST]))
    workflow = added(workflow, Given(site.url("/?page=2"), [{"name": "Old town", "fee": 8.25}]))
    site["/?page=2"] = tours(tour("River boat", "Jo", "$14.00"))
    skill = learn_more(workflow.folder, [Given(site.url(), [{"name": "Castle hill", "fee": 20}])])
    assert [row["name"] for row in skill.data] == ["Harbour walk", "Castle hill", "River boat"]


REDESIGNED = page(
    "<table><thead><tr><th>Trip<th>Led by<th>Cost</thead><tbody><tr><td>Castle hill<td>Bo<td>$21.00"
    "<tr><td>Old town<td>Eli<td>$8.25</table>"
)


def test_after_a_redesign_an_example_with_all_fields_replaces_the_earlier_pages(site, learned):
    site["/"] = tours(*WALKS)
    workflow = learned(Given(site.url(), [FIRST]))
    site["/"] = REDESIGNED
    with pytest.raises(Declined):
        learn_more(workflow.folder, [Given(site.url(), [{"name": "Castle hill"}])])
    workflow = added(workflow, Given(site.url(), [{"name": "Castle hill", "guide": "Bo", "fee": 21}]))
    assert data_of(workflow)[1] == {"name": "Old town", "guide": "Eli", "fee": 8.25}
    assert len(load_evidence(workflow.folder).trace.bodies) == 1
