"""A record that a run withholds is given, and the run is ok, once that record is added as an example."""

import pytest
from learning import page

from wellworn.compiler import replay_evidence
from wellworn.explorer import Given, learn_more
from wellworn.runtime import load_workflow

SEEDS = [("Sweet pea", 2.25), ("Runner bean", 3.5), ("Red kale", 1.75), ("Wild rocket", 2.95), ("Leek", 4.15), ("Dill", 1.05)]  # fmt: skip
ROWS = [{"name": name, "price": price} for name, price in SEEDS]
CARDS = [f'<li class="seed"><h3>{name}</h3><p class="cost">£{price:.2f}</p></li>' for name, price in SEEDS]


def odd(inner, opening='<li class="seed">'):
    return f"{opening}<h3>Chard</h3>{inner}</li>"


ODD = {
    "the first of a range": (odd('<p class="cost">£2.10 – £6.30</p>'), 2.1),
    "the last of a range": (odd('<p class="cost">£2.10 – £6.30</p>'), 6.3),
    "a range that is to be null": (odd('<p class="cost">£2.10 – £6.30</p>'), None),
    "two prices": (odd('<p class="cost">£6.30</p><p class="cost">£2.10</p>'), 2.1),
    "a price for each": (odd('<p class="cost">3 for £6.30</p>'), 6.3),
    "a sign": (odd('<p class="cost">▲£2.10</p>'), -2.1),
    "another currency": (odd('<p class="cost">€2.10</p>'), 2.1),
    "another place": (odd('<div class="deal"><strong>£2.10</strong></div>'), 2.1),
    "a place that is no price": (odd('<div class="deal">Save <strong>£2.10</strong></div>'), None),
    "an advertisement": (odd('<p class="cost">£2.10</p><small>Sponsored</small>', '<li class="seed ad">'), 2.1),
    "another wrapper": (odd('<p class="cost">£2.10</p>', '<li class="bundle">'), 2.1),
    "other markup": ('<li class="seed"><h2>Chard</h2><b>£2.10</b></li>', 2.1),
}  # fmt: skip


def shelf(cards, after=""):
    return page(f'<h1>Seeds</h1><ul class="seeds">{"".join(cards)}</ul>{after}')


def added(workflow, url, expected):
    learn_more(workflow.folder, [Given(url, expected)]).write(workflow.folder, replace=True)
    assert replay_evidence(workflow.folder).status == "ok"
    return load_workflow(workflow.folder).run()


@pytest.mark.parametrize("kind", ODD)
def test_in_a_list(site, learned, kind):
    card, price = ODD[kind]
    site["/"] = shelf(CARDS)
    workflow = learned(Given(site.url(), ROWS[:2]))
    site["/"] = shelf([*CARDS[:3], card, *CARDS[3:]])
    outcome = added(workflow, site.url(), {"name": "Chard", "price": price})
    assert (outcome.status, outcome.data) == ("ok", [*ROWS[:3], {"name": "Chard", "price": price}, *ROWS[3:]])


def test_on_a_later_page(site, learned):
    site["/"], site["/?page=2"] = shelf(CARDS[:3], '<a rel="next" href="/?page=2">Next</a>'), shelf(CARDS[3:])
    workflow = learned(Given(site.url(), ROWS[:2]))
    site["/?page=2"] = shelf([*CARDS[3:], ODD["two prices"][0]])
    [withheld] = workflow.run().withheld
    outcome = added(workflow, withheld.url, {"name": "Chard", "price": 2.1})
    assert (outcome.status, outcome.data) == ("ok", [*ROWS, {"name": "Chard", "price": 2.1}])


@pytest.mark.parametrize(("changed", "names"), [(4, ["price"]), (4, ["name", "price"]), (1, ["price"])])
def test_on_a_records_own_page(site, learned, changed, names):
    site["/"] = shelf(f'<li><a href="/s/{place}">{name}</a></li>' for place, (name, _) in enumerate(SEEDS))
    for place, (name, price) in enumerate(SEEDS):
        site[f"/s/{place}"] = page(f'<h1>{name}</h1><p class="cost">£{price:.2f}</p>')
    workflow = learned(Given(site.url(), ROWS[:2]))
    rows = [*ROWS[:changed], ROWS[changed] | {"price": 7.25}, *ROWS[changed + 1 :]]
    site[f"/s/{changed}"] = page(f'<h1>{SEEDS[changed][0]}</h1><p class="cost">£7.25 – £9.00</p>')
    [withheld] = workflow.run().withheld
    outcome = added(workflow, withheld.url, {name: rows[changed][name] for name in names})
    assert (outcome.status, outcome.data) == ("ok", rows)


def test_one_of_two_is_settled_at_a_time(site, learned):
    site["/"] = shelf(CARDS)
    workflow = learned(Given(site.url(), ROWS[:2]))
    site["/"] = shelf(
        [*CARDS, ODD["another place"][0], ODD["the first of a range"][0].replace("Chard", "Sorrel")]
    )
    outcome = added(workflow, site.url(), {"name": "Chard", "price": 2.1})
    assert (outcome.reason, outcome.data) == ("odd-records", [*ROWS, {"name": "Chard", "price": 2.1}])
    assert added(workflow, site.url(), {"name": "Sorrel", "price": None}).status == "ok"
