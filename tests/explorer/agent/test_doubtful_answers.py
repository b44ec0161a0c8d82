import pytest
from kettles import KETTLES, only, page, stock
from scripted_model import extract, format_output, scrape

from wellworn.explorer import create_agent


def explored(url, **inputs):
    return create_agent(dotenv=False).run("The kettle's price", urls=[url], **inputs)


@pytest.fixture
def sale(site):
    site["/"] = page('<h1>Tin kettle</h1><p><del>$1,484.90</del> <b class="now">$373.05</b></p>')
    return site.url()


def test_a_struck_out_price_is_sent_back(sale, script):
    model = script(scrape(sale), format_output({"price": 1484.9}), format_output({"price": 373.05}))
    result = explored(sale)
    assert "price only struck out" in model.heard[-1]
    assert (result.skill.data, result.gaps) == ({"price": 373.05}, [])


def test_a_struck_out_price_with_one_decimal_is_sent_back(site, script):
    site["/"] = page('<h1>Tin kettle</h1><p><del>$12.5</del> <b class="now">$9.5</b></p><p>125 sold</p>')
    model = script(scrape(site.url()), format_output({"price": 12.5}), format_output({"price": 9.5}))
    assert explored(site.url()).skill.data == {"price": 9.5}
    assert "price only struck out" in model.heard[-1]


def test_no_skill_is_made_if_the_model_holds_to_it(sale, script):
    script(scrape(sale), *[format_output({"price": 1484.9})] * 2)
    result = explored(sale)
    assert result.skill is None
    assert "is a former price" in result.problem


def test_a_former_price_may_be_struck_out(sale, script):
    script(scrape(sale), format_output(data := {"price": 373.05, "old_price": 1484.9}))
    assert explored(sale).skill.data == data


def test_a_skill_made_with_a_file_says_that_it_does_not_read_it(sale, script):
    script(scrape(sale), format_output({"price": 373.05}))
    assert "does not read your files" in " ".join(explored(sale, files={"wanted.csv": "Tin kettle"}).notes)


def test_extract_says_where_to_look_for_a_field_that_no_record_has(site, script):
    stock(site)
    url, records = site.url("/all"), [row | {"weight": None} for row in only(KETTLES[:3])]
    model = script(scrape(url), extract(url, records))
    explored(url)
    assert "No record has a value for weight. If it is on the records' own pages" in model.heard[1]


def test_an_apis_count_beside_next_is_its_total(site, script):
    site["/"] = {"count": 9, "next": site.url("/?page=2"), "results": KETTLES[:3]}
    model = script(scrape(site.url()))
    explored(site.url())
    assert "claims 9 records" in model.heard[0]


@pytest.mark.parametrize("provider", ["llama.cpp", "ollama"])
def test_a_small_model_that_answers_in_words_is_held_to_the_form_of_an_answer(sale, script):
    model = script(scrape(sale), *["It costs $373.05."] * 3, '{"data": {"price": 373.05}}')
    assert explored(sale, schema={"price": 0}).skill.data == {"price": 373.05}
    assert model.requests[-1]["response_format"]["json_schema"]["schema"]["required"] == ["data"]


def test_a_model_that_gives_up_on_a_forbidden_page_is_not_asked_again(sale, site, script):
    site["/robots.txt"] = "User-agent: *\nDisallow: /"
    model = script(scrape(sale), "The site forbids it.")
    assert "The site forbids it." in explored(sale).problem
    assert len(model.requests) == 2
