import csv
import json
import os
import random
import sqlite3
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import openpyxl
import pytest
from loopback import Reply
from openpyxl.chart import BarChart, Reference
from openpyxl.styles import Font
from openpyxl.worksheet.table import Table
from python_calamine import CalamineWorkbook
from shop_pages import listing

from wellworn.runtime import Outcome, OutputFile, Usage, load_workflow
from wellworn.runtime.files import destination
from wellworn.runtime.runner.output import formatted

LIST = "return ITEMS.on(run.get(url))"
PAGES = "return [row for page in run.pages(run.get(url)) for row in ITEMS.on(page)]"
ENDINGS = ["json", "jsonl", "csv", "sqlite", "xlsx"]
ODD_TEXTS = [
    "=1+1", "007", "'); DROP TABLE t; --", " a\r\nb\t", "\x1b[2J", "_x0041_", "<&>\"", "1E5", "2026-03-04", "😀", "#N/A",
]  # fmt: skip


@pytest.fixture
def skill(write_skill):
    return load_workflow(write_skill(PAGES))


@pytest.fixture
def save(skill):
    def save(path, data, status="ok", **options):
        table = {"table": "t"} if path.suffix in (".sqlite", ".xlsx") else {}
        file = OutputFile(skill, path, **table | options)
        file.save(Outcome(status, data=data))
        return file.merged

    return save


def query(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        database.row_factory = sqlite3.Row
        return [dict(row) for row in database.execute(statement)]


def read(path):
    if path.suffix == ".sqlite":
        return query(path, "SELECT * FROM t")
    if path.suffix == ".xlsx":
        header, *rows = (
            CalamineWorkbook.from_path(path).get_sheet_by_name("t", load_merged_cells=False).to_python()
        )
        return [dict(zip(header, row, strict=True)) for row in rows]
    with path.open(encoding="utf-8-sig", newline="") as file:
        if path.suffix == ".csv":
            return list(csv.DictReader(file))
        return json.load(file) if path.suffix == ".json" else list(map(json.loads, file))


def offers(**prices):
    return [{"name": name, "price": price} for name, price in prices.items()]


@pytest.mark.parametrize("ending", ["sqlite", "xlsx"])
def test_text_stays_text(save, tmp_path, ending):
    rows = [{'a "b"': text, "=n": 1.5, "tags": ["x"], "yes": True} for text in ODD_TEXTS]
    save(path := tmp_path / f"x.{ending}", rows)
    assert read(path) == [row | {"tags": '["x"]'} for row in rows]
    save(path, rows[:1])
    assert len(read(path)) == 1
    if ending == "xlsx":
        assert [cell.data_type for cell in openpyxl.load_workbook(path)["t"][2]] == ["s", "n", "s", "b"]


def test_what_a_cell_cannot_hold(save, tmp_path):
    save(path := tmp_path / "x.xlsx", [{"id": 2**60 + 1}])
    with pytest.raises(Usage, match="32,767 characters"):
        save(path, [{"id": "x" * 32_768}])
    assert read(path) == [{"id": str(2**60 + 1)}]


@pytest.mark.parametrize("ending", ENDINGS)
def test_a_merge_keeps_every_record_and_tells_each_once(save, tmp_path, ending):
    path, chance, latest, first_seen = tmp_path / f"x.{ending}", random.Random(1), {}, {}
    for _ in range(8):
        prices = {name: chance.choice([1, 2.5]) for name in chance.sample(ODD_TEXTS, 4)}
        merged = save(path, offers(**prices), key="name", plain_csv=True)
        assert [row["name"] for row in merged.new] == [name for name in prices if name not in latest]
        assert merged.changed == sum(latest.get(name, price) != price for name, price in prices.items())
        latest |= prices
        first_seen |= {row["name"]: row["_first_seen"] for row in merged.new}
        held = [(row["name"], float(row["price"]), row["_first_seen"]) for row in read(path)]
        assert held == [(name, price, first_seen[name]) for name, price in latest.items()]


@pytest.mark.parametrize("ending", ENDINGS)
def test_a_failed_or_forgetful_run_loses_nothing(save, tmp_path, ending):
    save(path := tmp_path / f"x.{ending}", offers(a=1, b=2), merge=True)
    before = path.read_bytes()
    save(path, None, "stale", merge=True)
    save(path, [], merge=True)
    save(path, offers(a=None), "partial", merge=True)
    save(path, offers(c=3), "partial", stop_at_known=True)
    with pytest.raises(Usage, match="Add --merge"):
        save(path, offers(c=3))
    with pytest.raises(Usage, match="have no 'id'"):
        save(path, [{"id": 1}], merge=True)
    assert path.read_bytes() == before
    assert save(path, offers(c=3), "partial", merge=True).total == 3


@pytest.mark.parametrize("ending", ENDINGS)
def test_a_file_of_another_kind_is_refused_and_kept(skill, tmp_path, ending):
    (path := tmp_path / f"x.{ending}").write_bytes(b"\xff\xfe" * 200)
    with pytest.raises(Usage, match=path.name):
        OutputFile(skill, path, merge=True)
    assert path.read_bytes() == b"\xff\xfe" * 200


@pytest.mark.parametrize("ending", ["csv", "sqlite", "xlsx"])
def test_runs_at_the_same_time_all_count(save, tmp_path, ending):
    path = tmp_path / f"x.{ending}"
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: save(path, [{"id": n}], merge=True), range(8)))
    assert sorted(int(row["id"]) for row in read(path)) == list(range(8))


def test_keys(save, tmp_path):
    job = {"author_id": 1, "title": "Cook", "url": "https://a.example/1?utm_source=3fa85f6457174562"}
    path = tmp_path / "jobs.json"
    assert save(path, [job], merge=True).key == ["url"]
    again = save(path, [job | {"url": "https://a.example/1?utm_source=b3fc2c963f66afa6"}], merge=True)
    assert (again.new, again.changed) == ([], 0)
    with pytest.raises(Usage, match=r"--key.*title, city"):
        save(tmp_path / "other.json", [{"title": "Cook", "city": "Oslo"}], merge=True)


def test_records_that_share_a_key_or_lack_one_are_all_kept(save, tmp_path):
    rows = [*offers(a=1), *offers(a=2), {"name": None, "price": 3}]
    path = tmp_path / "x.csv"
    assert save(path, rows, key="name").total == 3
    assert save(path, rows, key="name").new == []
    assert save(path, [*offers(a=4), {"name": None, "price": 5}], key="name").total == 5


def test_a_database_keeps_what_is_its_users(save, tmp_path):
    save(path := tmp_path / "x.sqlite", offers(a=1), merge=True)
    query(path, "ALTER TABLE t ADD COLUMN note")
    query(path, "UPDATE t SET note = 'buy'")
    query(path, "CREATE TABLE own AS SELECT 'mine' AS note")
    query(path, "CREATE UNIQUE INDEX once ON t (price)")
    save(path, offers(a=2, b=3), merge=True)
    with pytest.raises(Usage, match="UNIQUE"):
        save(path, offers(a=9, c=3), merge=True)
    with pytest.raises(Usage, match="has the column 'note'"):
        save(path, offers(a=1), table="own")
    assert [(row["price"], row["note"]) for row in read(path)] == [(2, "buy"), (3, None)]
    assert query(path, "SELECT * FROM own") == [{"note": "mine"}]


def test_a_workbook_keeps_what_is_its_users(save, tmp_path):
    save(path := tmp_path / "x.xlsx", offers(a=1), merge=True)
    book = openpyxl.load_workbook(path)
    book["t"]["D1"], book["t"]["D2"], book["t"]["B2"].font = "twice", "=B2*2", Font(bold=True)
    book["t"].add_table(Table(displayName="offers", ref="A1:D2"))
    (chart := BarChart()).add_data(Reference(book["t"], 2, 1, 2, 2))
    book.create_sheet("own").add_chart(chart)
    book.save(path)
    with zipfile.ZipFile(path) as archive:
        own = {part: archive.read(part) for part in ("xl/worksheets/sheet2.xml", "xl/charts/chart1.xml")}
    save(path, offers(a=2, b=3), merge=True)
    save(path, offers(z=9), table="Q&A")
    with zipfile.ZipFile(path) as archive:
        assert own == {part: archive.read(part) for part in own}
    sheet = (book := openpyxl.load_workbook(path))["t"]
    assert [row[:2] + row[3:] for row in sheet.values][1:] == [("a", 2, "=B2*2"), ("b", 3, None)]
    assert (sheet["B2"].font.bold, sheet.tables["offers"].ref) == (True, "A1:D3")
    assert (book.sheetnames, book["Q&A"]["B2"].value) == (["t", "own", "Q&A"], 9)


def test_csv_that_a_spreadsheet_has_saved(save, tmp_path):
    (path := tmp_path / "x.csv").write_bytes("\ufeffnote;name;price\r\nbuy;'=a;1\r\n;;\r\n".encode())
    assert save(path, offers(**{"=a": 2}), key="name").new == []
    assert path.read_bytes() == "\ufeffnote;name;price;_first_seen\r\nbuy;'=a;2;\r\n".encode()


def publish(site, *pages):
    for number, names in enumerate(pages, 1):
        more = f'<a rel="next" href="/?page={number + 1}">Next</a>' if number < len(pages) else ""
        site["/" if number == 1 else f"/?page={number}"] = listing(names, more, sum(map(len, pages)))


def test_paging_stops_at_a_page_of_known_records(site, skill, write_skill, tmp_path):
    file = OutputFile(skill, tmp_path / "x.jsonl", stop_at_known=True)
    publish(site, "Pab", "cde", "fgh", "ij")
    assert (file.run().requests, file.merged.total) == (4, 11)
    publish(site, "Pxy", "zab", "cde", "fgh", "ij")  # P is pinned.
    site["/?page=2"] = Reply(status=503)
    assert (file.run().status, file.merged) == ("partial", None)
    publish(site, "Pxy", "zab", "cde", "fgh", "ij")
    outcome = file.run()
    assert (outcome.status, outcome.requests) == ("ok", 3)
    assert [row["name"] for row in file.merged.new] == list("xyz")
    ranking = load_workflow(write_skill(f"return run.whole({PAGES.removeprefix('return ')})"))
    assert OutputFile(ranking, file.path, stop_at_known=True).run().status == "usage"


def test_a_script_merges_a_batch_and_prints_what_is_new(site, write_skill, python, tmp_path):
    site["/a"], site["/b"] = listing("xy"), Reply(status=404)
    (tmp_path / "urls.csv").write_text(f"url\n{site.url('/a')}\n{site.url('/b')}\n")
    words = write_skill(LIST), "--params", "urls.csv", "--output", "x.sqlite", "--table", "t", "--print-new"
    assert python(*words).returncode == 2
    site["/b"] = listing("x")
    done = python(*words)
    assert [json.loads(line)["params.url"] for line in done.stdout.splitlines()] == [site.url("/b")]
    assert "by params.url and name: 1 new, 0 changed, 3 in all" in done.stderr


def test_an_unknown_ending_is_refused_before_any_request(site, write_skill, python, skill):
    done = python(write_skill(LIST), "--output", "x.parquet")
    assert (done.returncode, site.requests) == (64, [])
    assert ".parquet, which is not known" in done.stderr
    with pytest.raises(Usage, match="--format says json"):
        OutputFile(skill, "x.sqlite", format="json")


def test_a_terminal_gets_no_escape_codes():
    data = [{"name": "\x1b]0;x\x07\x9b2J\rÛ"}]
    ours, theirs = os.openpty()
    with destination(Path(os.ttyname(theirs))) as file:
        file.writelines([formatted(data, "csv", None), formatted(data, "jsonl", None)])
    shown = b""
    while not shown.endswith(b"}\r\n"):
        shown += os.read(ours, 1000)
    os.close(ours), os.close(theirs)
    _, cell, line = filter(None, shown.decode().splitlines())
    assert (cell, json.loads(line)) == (r'"\u001b]0;x\u0007\u009b2J\u000dÛ"', data[0])
    assert line.isprintable()
