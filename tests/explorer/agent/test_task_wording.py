"""What is taken from the words of a task, and what the user is told about it."""

import pytest
from exploring import explore
from kettles import KETTLES, only, stock
from scripted_model import format_output, scrape

from wellworn.runtime import Usage

ALL = only(KETTLES)


def by_price(rows):
    return sorted(rows, key=lambda row: row["price"])


@pytest.mark.parametrize(
    ("task", "answer", "data", "note"),
    [
        ("Kettles that ship for $5", ALL[:5], ALL, "the skill gives all 9"),
        ("Les cinq premières bouilloires", ALL[:5], ALL[:5], "answer: keep the first 5."),
        (
            "All fields of the 3 cheapest",
            by_price(ALL)[:3],
            by_price(ALL)[:3],
            "lowest first; keep the first 3",
        ),
        ("All kettles, sorted by price", by_price(ALL[:5]), by_price(ALL), "answer: sort by price"),
        ("All kettles, sorted by name", ALL[:5], ALL, "does not sort"),
        ("All kettles under $400", ALL[:5], ALL, "'under $400', and the skill has no such filter"),
        ("Kettles under $20", ALL[-1:], ALL[-1:], "answer: keep price < 20."),
    ],
)
def test_guesses_and_gaps_are_told(site, script, task, answer, data, note):
    stock(site, per_page=5)
    script([scrape(site.url(path)) for path in ("/all", "/all?page=2")], format_output(answer))
    skill = explore(task, urls=[site.url("/all")]).skill
    assert skill.data == data
    assert note in " ".join(map(str, [*skill.notes, *skill.doubts]))


@pytest.mark.parametrize(("path", "where"), [("/all", ["price < 400"]), ("/all?max=400", [])])
def test_a_bound_that_is_met_needs_no_note(site, script, path, where):
    stock(site)
    script(scrape(site.url(path)), format_output(ALL[:3], where=where, only_examples=True))
    skill = explore("All kettles under $400", urls=[site.url(path)]).skill
    assert (skill.notes, skill.doubts) == ([], [])


@pytest.mark.parametrize(
    ("task", "answer"),
    [("All kettles of our top 5 brands", ALL[:5]), ("Kettles by price", by_price(ALL)[:4])],
)
def test_a_count_that_may_be_chance_makes_no_skill(site, script, task, answer):
    stock(site)
    script(scrape(site.url("/all")), format_output(answer))
    result = explore(task, urls=[site.url("/all")])
    assert (result.skill, "or only some" in result.problem) == (None, True)


@pytest.mark.parametrize("in_task", [True, False])
@pytest.mark.parametrize("login", ["bob:sesame", "bob:se/sa#me", "sesame"])
def test_an_address_with_a_password_is_refused(site, script, home, login, in_task):
    model, url = script(), site.url("/all").replace("//", f"//{login}@")
    with pytest.raises(Usage):
        explore(f"All kettles at {url}." if in_task else "All kettles", urls=[] if in_task else [url])
    assert (model.requests, list(home.glob("traces/*"))) == ([], [])


def test_a_key_in_an_address_reaches_no_model(site, script):
    model = script()
    with pytest.raises(Usage, match="--secret"):
        explore(f"All kettles at {site.url('/all?api_key=k7788990011')}")
    assert model.requests == []


def test_an_at_sign_in_a_path_is_no_password(site, script):
    stock(site)
    site["/@bob"] = site.routes["/all"]
    script(scrape(site.url("/@bob")), format_output(ALL))
    assert explore(f"All kettles at {site.url('/@bob')}").skill.data == ALL


def test_a_refused_answer_is_the_headline(site, script):
    stock(site)
    script(scrape(site.url("/all")), format_output({"name": "Gold kettle"}), *["That is all."] * 4)
    headline = explore("A kettle", urls=[site.url("/all")]).problem.splitlines()[0]
    assert "Gold kettle" in headline
    assert "tool call" not in headline
