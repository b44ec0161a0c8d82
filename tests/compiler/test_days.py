"""A parameter that is a day, such as today or seven days ago: in an address, a form or a filter."""

import random
import time
from datetime import date, timedelta

import pytest
from exploring import explore
from learning import page
from scripted_model import format_output, scrape

from wellworn.compiler import Declined, Steps, replay_evidence
from wellworn.compiler.selection import parse_condition
from wellworn.explorer import Given, learn
from wellworn.runtime import Usage, load_workflow
from wellworn.runtime.days import Day, day_meant, spelled
from wellworn.scheduler import heal

LEARNED = date(2026, 3, 17)
ITEM = '<li class="tide"><b>Tide of day {day:%j}</b> <time>{day:%d %B %Y}</time></li>'


@pytest.fixture
def set_day(monkeypatch):
    def to(day):
        moment = time.mktime(day.timetuple()) + 43_200
        monkeypatch.setattr(time, "time", lambda: moment)

    to(LEARNED)
    return to


def days(first, last):
    return [last - timedelta(back) for back in range((last - first).days + 1)]


def tides(first, last):
    return [{"name": f"Tide of day {day:%j}", "date": str(day)} for day in days(first, last)]


def listing(first, item=ITEM):
    return page(f"<ul>{''.join(item.format(day=day) for day in days(first, date.today()))}</ul>")


def serve_since(site, form="%Y-%m-%d", item=ITEM):
    def answer(request):
        asked = (request.form if request.body else request.query)["from"]
        return listing(date(*time.strptime(asked, form)[:3]), item)

    site["/tides"] = answer


@pytest.mark.parametrize(
    "form", ["%Y-%m-%d", "%d.%m.%Y", "%m/%d/%Y", "%Y%m%d", "%Y-%m-%dT00:00:00Z", "after:%Y-%m-%d"]
)
def test_a_day_in_an_address_moves_on_in_the_sites_spelling(site, tmp_path, set_day, form):
    serve_since(site, form)
    url = site.url(f"/tides?from={LEARNED - timedelta(7):{form}}".replace(":", "%3A"))
    learn([Given(url, tides(LEARNED - timedelta(1), LEARNED))], params={"since": "7 days ago"}).write(
        tmp_path / "s"
    )
    set_day(later := date(2026, 4, 2))
    workflow = load_workflow(tmp_path / "s")
    assert workflow.run().data == tides(date(2026, 3, 26), later)
    assert workflow.run({"since": "yesterday"}).data == tides(date(2026, 4, 1), later)
    assert workflow.run({"since": "2026-03-30"}).data == tides(date(2026, 3, 30), later)
    assert replay_evidence(tmp_path / "s").problems == []
    with pytest.raises(Usage, match="'last spring' is no day"):
        workflow.run({"since": "last spring"})


def test_a_day_may_be_folders_of_a_path(site, tmp_path, set_day):
    site["/2026/03/17/"], site["/2026/04/02/"] = (
        listing(date(2026, 3, 15)),
        lambda _: listing(date(2026, 3, 31)),
    )
    learn([Given(site.url("/2026/03/17/"), tides(LEARNED, LEARNED))], params={"day": "today"}).write(
        tmp_path / "s"
    )
    set_day(later := date(2026, 4, 2))
    assert load_workflow(tmp_path / "s").run().data == tides(date(2026, 3, 31), later)


def test_a_day_in_a_form_moves_on_also_after_a_heal(site, tmp_path, set_day):
    serve_since(site, "%d.%m.%Y")
    site["/"] = page('<form action="/tides" method="post"><input name="from"><button>Go</button></form>')
    given = Given(site.url("/"), tides(LEARNED - timedelta(1), LEARNED), submit={"from": "10.03.2026"})
    learn([given], params={"since": "1 week ago"}).write(skill := tmp_path / "s")
    set_day(date(2026, 3, 19))
    serve_since(site, "%d.%m.%Y", '<li class="ebb"><h3>Tide of day {day:%j}</h3><i>{day:%d %B %Y}</i></li>')
    assert heal(skill, agent=False).status == "healed"
    set_day(later := date(2026, 4, 2))
    assert load_workflow(skill).run().data == tides(date(2026, 3, 26), later)
    assert replay_evidence(skill).problems == []


def test_a_day_in_a_filter_is_a_parameter(site, tmp_path, set_day):
    site["/tides"] = lambda _: listing(date(2026, 3, 1))
    steps = Steps(where=[parse_condition("date >= 3 days ago")])
    learn([Given(site.url("/tides"), tides(LEARNED, LEARNED))], steps=steps).write(tmp_path / "s")
    set_day(later := date(2026, 4, 2))
    assert load_workflow(tmp_path / "s").run().data == tides(date(2026, 3, 30), later)
    assert load_workflow(tmp_path / "s").run({"since": "start of the month"}).data == tides(
        date(2026, 4, 1), later
    )
    assert replay_evidence(tmp_path / "s").problems == []


def test_words_that_the_site_itself_takes_stay_words(site, set_day):
    site["/tides"] = listing(date(2026, 3, 15))
    skill = learn([Given(site.url("/tides?when=today"), tides(LEARNED, LEARNED))], params={"when": "today"})
    assert 'when: str = "today"' in skill.script


def test_a_day_that_is_not_the_examples_is_refused_and_a_fixed_one_is_noted(site, set_day):
    serve_since(site)
    examples = [Given(site.url("/tides?from=2026-03-11"), tides(LEARNED, LEARNED))]
    with pytest.raises(Declined, match="'7 days ago' is 2026-03-10 on 2026-03-17"):
        learn(examples, params={"since": "7 days ago"})
    assert any("--param date='6 days ago'" in note for note in learn(examples).notes)


def test_a_date_that_does_not_show_its_order_needs_its_spelling(site, set_day):
    serve_since(site, "%d/%m/%Y")
    examples = [Given(site.url("/tides?from=03/03/2026"), tides(LEARNED, LEARNED))]
    with pytest.raises(Declined, match="'2 weeks ago as DD/MM/YYYY'"):
        learn(examples, params={"since": "2 weeks ago"})
    assert (
        'day("2 weeks ago", "DD/MM/YYYY")'
        in learn(examples, params={"since": "2 weeks ago as DD/MM/YYYY"}).script
    )


@pytest.mark.parametrize("days", [{}, {"since": "7 days ago"}])
def test_a_date_that_the_agent_worked_out_is_not_frozen(site, script, set_day, days):
    serve_since(site)
    answer = tides(date(2026, 3, 10), LEARNED)
    script(scrape(site.url("/tides?from=2026-03-10")), *[format_output(answer, days=days)] * 3)
    skill = explore(f"The last week's tides at {site.url('/tides')}, which takes ?from=DATE").skill
    if days:
        assert 'since: str = day("7 days ago")' in skill.script
        assert skill.doubts == []
    else:
        assert skill is None or any(doubt.blocks and "2026-03-10" in doubt.text for doubt in skill.doubts)


def test_a_month_back_is_a_day_of_that_month():
    assert day_meant("1 month ago", date(2024, 3, 31)) == date(2024, 2, 29)
    assert day_meant("in 1 month", date(2024, 11, 30)) == date(2024, 12, 30)
    assert day_meant("9999 years ago", LEARNED) is None


def test_a_date_in_the_sites_spelling_is_sent_as_it_is():
    rng = random.Random(7)
    for spelling in ["YYYYMMDD", "D.M.YYYY", "MM/DD/YYYY", "DD-MMM-YYYY", "MMM D, YYYY"] * 40:
        text = spelled(day := LEARNED + timedelta(rng.randrange(-4_000, 4_000)), spelling)
        assert Day(text, spelling).on(LEARNED) == Day(str(day), spelling).on(LEARNED) == text
