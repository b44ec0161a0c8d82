"""Lists that go through files: `extract`, the shell, and answers that name a file."""

import json
import random

import pytest
from exploring import explore
from kettles import KETTLES, cards, only, page, path_of, stock
from loopback import Reply
from scripted_model import extract, format_output, scrape, tool

from wellworn.compiler import Called

NEW = {"name": "Paper kettle", "price": 3.45, "maker": "Birch", "weight": 75}
FILE = "/data/all.json"


@pytest.fixture
def url(site):
    stock(site, per_page=4)
    return site.url("/all")


def by_price(kettles):
    return only(sorted(kettles, key=lambda kettle: kettle["price"]))


def test_three_records_give_the_list_and_its_skill(url, site, script, replayed):
    model = script(scrape(url), extract(url, only(KETTLES[:3])), format_output(FILE))
    result = explore("List the kettles", urls=[url])
    assert f"Saved 9 records of name, price to {FILE}" in model.heard[1]
    assert "Gooseneck" not in json.dumps(model.requests)
    assert result.data == json.loads(result.files[FILE]) == only(KETTLES)
    assert site.visited.count("/all?page=2") == 1
    assert [call.tool for call in result.trace.all(Called)] == ["scrape", "extract", *["format_output"] * 2]
    stock(site, [*KETTLES, NEW], per_page=3)
    assert replayed(result) == only([*KETTLES, NEW])


def test_500_records_cost_about_as_much_as_20(make_site, script):
    def tokens(count):
        rows = [
            {"name": f"Kettle {n:03}", "price": 10 + n * 1.25, "maker": "Ash", "weight": n}
            for n in range(count)
        ]
        stock(site := make_site(), rows, per_page=20)
        url = site.url("/all")
        script(scrape(url), extract(url, only(rows[:3])), format_output(FILE), counted=True)
        result = explore("List the kettles", urls=[url])
        assert result.data == only(rows)
        return result.usage.input_tokens

    assert tokens(500) < 1.05 * tokens(20)


@pytest.mark.parametrize(("sites", "steps"), [(1, 2), (2, 3)])
def test_extract_can_end_a_task_that_is_about_one_site(url, make_site, script, replayed, sites, steps):
    script(scrape(url), extract(url, only(KETTLES[:3]), is_answer=True), format_output(FILE))
    result = explore("List the kettles", urls=[url, make_site().url()][:sites])
    assert (replayed(result), result.usage.steps) == (only(KETTLES), steps + 1)  # with the review


@pytest.mark.parametrize("provider", ["llama.cpp", "ollama"])
def test_the_stumbles_of_a_small_model(url, script):
    invented = extract(url, [{"name": "Kettle A", "price": "$45"}], where=["price < 100"])
    unasked = extract(url, only(KETTLES[:3]), where=["price < 100"], is_answer=True)
    model = script(
        invented, "I've called the 'extract' function.", json.dumps(unasked.arguments), format_output(FILE)
    )
    result = explore("List the kettles", urls=[url])
    assert "Kettle A" not in json.dumps(model.requests)
    assert "Copper kettle" in model.heard[0]
    assert "call extract now" in model.heard[1]
    assert ["response_format" in request for request in model.requests] == [False, False, True]
    assert model.requests[2]["tools"] == model.requests[0]["tools"]
    assert list(model.requests[2]["response_format"]["json_schema"]["schema"]["properties"]) == [
        "url",
        "records",
    ]
    assert "does not name the filter price < 100" in json.dumps(model.reviews[0])
    assert "The task does not name the filter price < 100." in result.notes


def test_records_for_a_page_that_was_not_read_bring_the_page(url, site, script):
    model = script(scrape(site.url()), extract(url, [{"name": "Kettle A"}]))
    explore("List the kettles", urls=[url])
    assert model.heard[1].startswith("Error")
    assert "Copper kettle" in model.heard[1]


def test_fields_on_each_records_own_page(url, script, replayed):
    details = [scrape(url.replace("/all", path_of(kettle))) for kettle in KETTLES[:2]]
    script(scrape(url), details, extract(url, only(KETTLES[:2], "name", "weight")), format_output(FILE))
    assert replayed(explore("Weigh the kettles", urls=[url])) == only(KETTLES, "name", "weight")


@pytest.mark.parametrize("given_to", ["extract", "format_output"])
@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"sort": "price", "top": 2}, lambda rows: by_price(rows)[:2]),
        (
            {"where": "price < 40", "sort": "-price"},
            lambda rows: [r for r in by_price(rows) if r["price"] < 40][::-1],
        ),
        ({"aggregate": "min", "of": "price"}, lambda rows: {"min_price": by_price(rows)[0]["price"]}),
        ({"aggregate": "count"}, lambda rows: {"count": len(rows)}),
    ],
)
def test_steps_compile(url, site, script, replayed, given_to, options, expected):
    first, then = (options, {}) if given_to == "extract" else ({}, options)
    script(scrape(url), extract(url, only(KETTLES[:3]), **first), format_output(FILE, **then))
    result = explore("Some kettles", urls=[url])
    assert result.data == expected(KETTLES)
    stock(site, [*KETTLES, NEW], per_page=4)
    assert replayed(result) == expected([*KETTLES, NEW])


@pytest.mark.parametrize("seed", range(6))
def test_an_answer_is_the_same_with_a_skill_and_without(url, script, seed):
    pick = random.Random(seed).choice
    first = {"where": pick([[], ["price > 30"]]), "sort": pick(["", "price"]), "top": pick([0, 0, 6])}
    then = {"where": pick([[], ["price < 200"]]), "sort": pick(["", "-price"]), "top": pick([0, 2])}
    answers = []
    for export in (True, False):
        script(scrape(url), extract(url, only(KETTLES[:3]), **first), *[format_output(FILE, **then)] * 2)
        answers.append(explore("Some kettles", urls=[url], export_skill=export).data)
    assert answers[0] == answers[1] != []


def test_a_file_inside_an_object_with_a_schema_and_a_parameter(url, site, script, replayed):
    hits = site.url("/search?q=Birch")
    answer = format_output({"heading": "Results", "hits": "/data/search.json"})
    script(scrape(hits), extract(hits, json.dumps(only(KETTLES[1:5:3]))), answer)
    schema = {"heading": "", "hits": [{"name": "", "price": 0}]}
    result = explore("Search", urls=[site.url()], params={"word": "Birch"}, schema=schema)
    assert replayed(result, word="cedar") == {
        "heading": "Results",
        "hits": only(KETTLES[3:6:2] + KETTLES[8:]),
    }


@pytest.mark.parametrize(
    ("records", "options", "reason"),
    [
        ([{"name": "Copper kettle", "price": 9.99}], {}, "9.99 is not on any fetched page"),
        (["Copper kettle"], {}, "a list of objects"),
        ([], {}, "a list of objects"),
        (only(KETTLES[:2]), {"sort": "cost"}, "no field 'cost'"),
    ],
)
def test_a_bad_extract_goes_back_and_leaves_no_mark(url, script, records, options, reason):
    model = script(
        scrape(url), extract(url, records, **options), format_output(FILE), extract(url, only(KETTLES[:3])),
        format_output(FILE),
    )  # fmt: skip
    assert explore("List the kettles", urls=[url]).skill.data == only(KETTLES)
    assert reason in model.heard[1]
    assert f"There is no file {FILE}" in model.heard[2]


def test_a_list_with_a_failing_page_is_not_saved_short(url, site, script):
    site["/all?page=2"] = Reply("No", status=403)
    model = script(scrape(url), extract(url, only(KETTLES[:3])))
    result = explore("List the kettles", urls=[url])
    assert "later pages could not be had" in model.heard[1]
    assert (result.files, result.data) == ({}, None)


def test_extract_tells_of_empty_fields(site, script):
    site["/all"] = page(cards(KETTLES).replace('<span class="maker">Cedar</span>', ""))
    rows = [*only(KETTLES[:2], "name", "maker"), {"name": "Travel kettle", "maker": None}]
    model = script(scrape(site.url("/all")), extract(site.url("/all"), rows), format_output(FILE))
    explore("List them", urls=[site.url("/all")])
    assert "maker is empty in 3 of them" in model.heard[1]


def test_one_invented_value_among_computed_ones_is_found(url, script):
    command = """jq 'map(.price *= 3) + [{name: "Gold kettle"}]' all.json > more.json"""
    script(
        scrape(url),
        extract(url, only(KETTLES[:3])),
        tool("bash", command=command),
        format_output("/data/more.json"),
    )
    result = explore("Treble them", urls=[url])
    assert (result.data, result.problem.count("is not on")) == (None, 1)
    assert "Gold kettle" in result.problem


def test_looking_at_a_file_does_not_block_the_skill(url, script):
    model = script(
        scrape(url),
        extract(url, only(KETTLES[:3])),
        tool("bash", command="jq length all.json"),
        format_output(FILE),
    )
    assert explore("List the kettles", urls=[url]).skill
    assert "\n9\n" in model.heard[2]


@pytest.mark.parametrize(
    ("command", "answer", "data"),
    [
        (
            "jq '[.[].name | ascii_upcase][-2:]' all.json > loud.json",
            "/data/loud.json",
            ["STONE KETTLE", "TIN KETTLE"],
        ),
        ("jq '.[-1].price * 2' all.json", {"pair": 24.7}, {"pair": 24.7}),
    ],
)
def test_a_shell_step_gives_an_answer_and_is_named_as_why_there_is_no_skill(
    url, script, command, answer, data
):
    turns = extract(url, only(KETTLES[:3])), tool("bash", command=command), *[format_output(answer)] * 2
    model = script(scrape(url), *turns)
    result = explore("Work it out", urls=[url])
    assert (result.data, result.skill, len(model.requests)) == (data, None, 5)
    assert f"shell step `{command}`" in result.problem
    assert "an option of extract" in model.heard[-1]


@pytest.mark.parametrize("answer", ["/data/made.json", {"price": 77.77}])
def test_the_shell_does_not_make_an_invented_value_true(url, script, answer):
    script(
        scrape(url),
        tool("bash", command="""echo '{"price": 77.77}' | tee made.json"""),
        format_output(answer),
    )
    result = explore("The price", urls=[url])
    assert result.data is None
    assert "77.77 is not on any fetched page" in result.problem


def test_the_shell_has_the_users_files_and_nothing_of_this_machine(url, site, script, tmp_path, monkeypatch):
    monkeypatch.setenv("KETTLE_KEY", "hidden-value")
    (secret := tmp_path / "outside.txt").write_text("hidden-value")
    (given := tmp_path / "wanted.csv").write_text("\ufeffname\nGlass kettle\n")
    commands = [
        "head -1 wanted.csv | wc -c",
        f"env; cat {secret}; curl {url}",
        "seq 100000",
        "while :; do :; done",
    ]
    model = script(*(tool("bash", command=command) for command in commands))
    explore("Look", urls=[url], files=[given])
    assert "Glass kettle" in model.requests[0]["messages"][1]["content"]
    assert "\n5\n" in model.heard[0]
    assert "hidden-value" not in json.dumps(model.requests)
    assert site.requests == []
    assert "The rest was cut" in model.heard[2]
    assert model.heard[3].startswith("Error: exit code")


def test_values_of_the_users_file_are_answered_and_do_not_compile(url, site, script):
    answer = format_output({"name": "Glass kettle", "price": 42.25, "budget": 50.5})
    script(scrape(url), scrape(site.url(path_of(KETTLES[1]))), answer, answer)
    result = explore("Compare", urls=[url], files={"budget.csv": "name;budget\nGlass kettle;50,5\n"})
    assert result.data["budget"] == 50.5
    assert "/data/budget.csv" in result.problem


@pytest.mark.parametrize("provider", ["llama.cpp"])
def test_a_small_model_that_talks_after_extract_is_held_to_the_file(url, script, replayed):
    rows = only(KETTLES, "name", "price")
    model = script(scrape(url), extract(url, rows[:3]), "I have the kettles.", json.dumps({"data": FILE}))
    assert replayed(explore("List the kettles", urls=[url])) == rows
    assert model.requests[3]["response_format"]["json_schema"]["schema"]["properties"] == {
        "data": {"enum": [FILE]}
    }


@pytest.mark.parametrize(("task", "count"), [("List the kettles", None), ("Die ersten drei", 3)])
def test_a_top_three_that_nobody_asked_for_cuts_nothing_off(url, script, replayed, task, count):
    rows = only(KETTLES, "name", "price")
    script(scrape(url), extract(url, rows[:3], top=3), format_output(FILE))
    assert replayed(explore(task, urls=[url])) == rows[:count]
