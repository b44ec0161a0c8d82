"""With no schema, a skill still has each field that the task names."""

import pytest
from kettles import KETTLES, only, stock
from scripted_model import extract, format_output, scrape

from wellworn.compiler import Task, Trace
from wellworn.explorer import create_agent
from wellworn.explorer.tools.requested_fields import left_out

TASK = "The name, price and weight of every kettle"


@pytest.mark.parametrize(
    ("prompt", "fields", "lacking"),
    [
        (TASK, "name price", "weight"),
        ("Get each kettle's name, maker, and price.", "name price", "maker"),
        (
            "List all jobs (title, company, closing date) at https://jobs.example/a,b",
            "title company",
            "closing_date",
        ),
        ("Find the price & the shipping cost", "price", "shipping_cost"),
        ("Name, Preis und Gewicht von jedem Kessel", "name preis", "gewicht"),
        (TASK, "title cost weight_g", ""),
        ("Names, prices and availability", "productName price available", ""),
        ("The date and time of each talk", "datetime", ""),
        ("Go to the shop and get the price", "price", ""),
        ("Find the cheapest kettle and its price", "name price", ""),
        ("The price of kettles and toasters", "price", ""),
        ("List name and price, cheapest first", "name price", ""),
        ("Name and price, in euros, sorted by price and age", "name price", ""),
        ("Get the name and price, nothing else", "name price", ""),
        ("Grab the price and convert the currency", "price", ""),
        ("Log in and list my orders", "orders", ""),
        ("Get the name, and say which is cheapest", "name", ""),
    ],
)
def test_the_fields_that_a_task_lists(prompt, fields, lacking):
    assert left_out(Trace(Task(prompt=prompt)), [dict.fromkeys(fields.split(), 1)], []) == lacking.split()


def test_an_answer_that_lacks_one_is_printed_and_makes_no_skill_until_it_is_dropped(site, script, wellworn):
    stock(site)
    url, answer = site.url("/all"), format_output(only(KETTLES))
    script(scrape(url), answer, answer)
    done = wellworn("explore", TASK, "--url", url)
    assert (done.returncode, "Tin kettle" in done.stdout, "--drop weight" in done.stderr) == (1, True, True)
    script(scrape(url), answer)
    assert wellworn("explore", TASK, "--url", url, "--drop", "weight").returncode == 0


def test_a_field_that_was_tried_and_given_up_counts_in_any_wording(site, script):
    stock(site)
    url, rows = site.url("/all"), only(KETTLES[:3])
    tried = extract(url, [row | {"weight": None} for row in rows])
    script(scrape(url), tried, extract(url, rows, is_answer=True), format_output("/data/all.json"))
    result = create_agent(dotenv=False).run("Every kettle with its weight", urls=[url])
    assert (result.skill, result.fields, len(result.data)) == (None, ["weight"], len(KETTLES))


def test_the_model_can_mend_it(site, script, replayed):
    stock(site)
    url, whole = site.url("/all"), only(KETTLES, "name", "price", "maker")
    script(scrape(url), format_output(only(KETTLES)), format_output(whole))
    result = create_agent(dotenv=False).run("The name, price and maker of every kettle", urls=[url])
    assert (replayed(result), result.gaps) == (whole, [])


def test_the_model_can_say_that_words_name_no_field(site, script, replayed):
    stock(site)
    url, rows = site.url("/all"), only(KETTLES)
    model = script(scrape(url), format_output(rows), format_output(rows, no_fields=["cheap_kettles"]))
    result = create_agent(dotenv=False).run("Cheap kettles, name and price", urls=[url])
    assert 'no_fields=["cheap_kettles"]' in model.heard[1]
    assert replayed(result) == rows
    assert any("cheap_kettles for no field" in note for note in result.notes)
