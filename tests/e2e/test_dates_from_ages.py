import json
from datetime import date, timedelta

from wellworn.compiler.verify import replay_evidence
from wellworn.explorer import Given, learn
from wellworn.runtime import OutputFile, load_workflow
from wellworn.scheduler import Monitor, Store, diff, run_now, runs, watch

NAMES = ("Cook", "Driver", "Welder", "Nurse")


def jobs(*ages, language="en"):
    rows = (
        f'<li class="job"><h2>{n}</h2><p class="when">{age}</p></li>'
        for n, age in zip(NAMES, ages, strict=True)
    )
    return f'<html lang="{language}"><meta charset="utf-8"><body><main><ul>{"".join(rows)}</ul></main></body></html>'


def ago(days):
    return str(date.today() - timedelta(days))


def learned(site, folder):
    learn([Given(site.url(), [{"name": "Cook", "posted": ago(3)}])]).write(folder)
    return load_workflow(folder)


def test_an_age_is_learned_as_a_date_and_saved_pages_keep_their_day(site, tmp_path):
    site["/"] = jobs("vor 3 Tagen", "gestern", "vor 2 Wochen", "25. März 2020", language="de")
    data = learned(site, tmp_path / "jobs").run().data
    assert [row["posted"] for row in data] == [ago(3), ago(1), ago(14), "2020-03-25"]
    assert replay_evidence(tmp_path / "jobs").status == "ok"
    trace = tmp_path / "jobs/evidence/trace.jsonl"
    trace.write_text(trace.read_text().replace(f'"{ago(0)}T', f'"{ago(100)}T'))
    assert ago(103) in replay_evidence(tmp_path / "jobs").problems[0]


def test_an_exact_date_is_read_rather_than_its_age(site, tmp_path):
    site["/"] = jobs(*(f'<time datetime="{ago(n)}">{n} days ago</time>' for n in (3, 4, 5, 6)))
    assert learned(site, tmp_path / "jobs").dates_from_ages == []


def test_wobble_is_no_change_and_a_fresh_start_is(site, tmp_path):
    site["/"] = jobs("Posted 3 days ago", "Posted 6 days ago", "Posted 2 weeks ago", "Posted 2 months ago")
    file = OutputFile(learned(site, tmp_path / "jobs"), tmp_path / "jobs.json", merge=True)
    with Store() as store:
        watch(store, Monitor(tmp_path / "jobs", every="1h"))
        run_now(store, "jobs"), file.run()
        site["/"] = jobs("Posted 4 days ago", "Posted 1 week ago", "Posted 3 weeks ago", "Posted 2 days ago")
        run_now(store, "jobs"), file.run()
        assert [change.label for change in diff(store, "jobs").changes] == ["Nurse"]
        assert sum(run.changed for run in runs(store, "jobs")) == 1
    assert [row["posted"] for row in json.loads(file.path.read_text())] == [ago(3), ago(6), ago(14), ago(2)]
