"""Texts that say that there is no value, and titles that are struck out."""

import pytest
from learning import Learned

from wellworn.runtime.lexicon.booleans import NEGATIONS
from wellworn.runtime.lexicon.field_names import NOT_SET

JOBS = [("Oil the gate", "Ada Quill"), ("Paint the shed", "Bo Marsh"), ("Mend the fence", "Cy Fenn")]
ROWS = [{"title": title, "keeper": keeper} for title, keeper in JOBS]


def jobs(*more, struck=None):
    links = [(f"<a href=/job/{title[0]}>{title}</a>", title, keeper) for title, keeper in (*JOBS, *more)]
    rows = (
        f"<tr><td>{f'<s>{link}</s>' if title == struck else link}</td><td>{keeper}</td></tr>"
        for link, title, keeper in links
    )
    return f"<h1>Chores</h1><table><tr><th>Title</th><th>Keeper</th></tr>{''.join(rows)}</table>"


@pytest.fixture(scope="module")
def learned():
    return Learned(jobs(), ROWS)


@pytest.mark.parametrize("words", ["—", "N/A", "(not set)", "- no selection -", "Unassigned"])
def test_a_placeholder_is_null_and_is_named(learned, words):
    outcome = learned.on(jobs(("Rake the yard", words)))
    assert (outcome.status, outcome.data[3]["keeper"], outcome.nulls[0].words) == ("ok", None, words)


@pytest.mark.parametrize("name", ["NA", "No keeper", "None Such", "(Dee Roe)"])
def test_a_text_that_only_resembles_one_is_a_value(learned, name):
    assert learned.gives(jobs(("Rake the yard", name)))[3]["keeper"] == name


def test_a_denial_of_the_field_in_other_markup_is_null(learned):
    assert learned.gives(jobs(("Rake the yard", "<em>No keeper</em>")))[3]["keeper"] is None


def test_a_placeholder_stays_where_the_schema_forbids_null(learned):
    assert learned.gives(jobs(("-", "Dee Roe")))[3] == {"title": "-", "keeper": "Dee Roe"}


def test_the_examples_decide_what_a_dash_is():
    page = jobs(("Rake the yard", "-"))
    assert Learned(page, ROWS).data[3]["keeper"] is None
    taught = Learned(page, [*ROWS, {"title": "Rake the yard", "keeper": "-"}])
    assert taught.gives(page)[3]["keeper"] == "-"


def test_a_struck_out_link_still_names_its_record_and_a_struck_out_value_is_gone(learned):
    assert learned.gives(jobs(struck="Paint the shed")) == ROWS
    assert learned.gives(jobs(("Rake the yard", "<s>Dee Roe</s>")))[3]["keeper"] is None


def test_a_list_is_empty_if_it_denies_its_own_subject(learned):
    assert learned.gives("<h1>Chores</h1><p>Your filter leaves 0 chores</p>") == []
    assert learned.on("<h1>Chores</h1><p>No connection</p>").status == "stale"


def test_counting_does_not_slip_to_a_neighbour_where_a_value_is_left_out():
    def item(title, keeper):
        own = f"<span class=who>{keeper}</span>" if keeper else ""
        return (
            f"<li><h3>{title}</h3><span class=size>Small</span>{own}<span class=place>North field</span></li>"
        )

    page = f"<ul>{''.join(item(*job) for job in (*JOBS, ('Rake the yard', None)))}</ul>"
    assert Learned(page, ROWS).data[3]["keeper"] is None


def test_the_tables_that_are_searched_in_lower_case_have_no_capitals():
    assert NOT_SET.pattern.islower()
    assert NEGATIONS.pattern.islower()
