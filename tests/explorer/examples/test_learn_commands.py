"""`learn`, `compile` and `test` as a user types them, with good input and bad."""

import json

import pytest
from loopback import Reply

from wellworn.compiler import load_trace
from wellworn.explorer import Given, learn
from wellworn.runtime import Usage

KETTLE = ("name=Copper kettle", "price=20.25")


def test_learn_run_test_and_compile(shop, wellworn, tmp_path, home):
    steps = ("--where", "price > 30", "--sort", "-price", "--top", "3")
    done = wellworn("learn", shop.serve(), *KETTLE, "--all", *steps)
    assert (done.returncode, done.stdout) == (0, "")
    [folder] = (tmp_path / "workflows").iterdir()
    assert f"wellworn run workflows/{folder.name}" in done.stderr
    assert json.loads(wellworn("run", folder).stdout) == sorted(shop.rows(), key=lambda r: -r["price"])[:3]

    shop.site.close()
    assert wellworn("test", folder).returncode == 0
    [trace] = (home / "traces").iterdir()
    assert wellworn("compile", trace, "--out", "again").returncode == 0
    script = tmp_path / "again/workflow.py"
    assert script.read_text() == (folder / "workflow.py").read_text()

    script.write_text(script.read_text().replace("[:3]", "[:2]"))
    broken = wellworn("test", "again")
    assert (broken.returncode, "had 3 items, and has 2" in broken.stderr) == (2, True)


def test_a_parameter_in_the_address(shop, wellworn):
    assert (
        wellworn("learn", shop.site.url("/item/700"), *KETTLE, "--param", "id=700", "--out", "s").returncode
        == 0
    )
    assert json.loads(wellworn("run", "s", "--param", "id=703").stdout) == shop.rows()[3]


@pytest.mark.parametrize(
    ("words", "code", "message"),
    [
        (["learn"], 64, "wellworn learn --help"),
        (["learn", "shop.example", *KETTLE], 64, "Begin it with https://"),
        (["learn", "/item/700", "name="], 64, "Give some values"),
        (["learn", "/item/700", "name=Copper", "kettle"], 64, "Put quotes around"),
        (["learn", "/item/700", "name=Coper kettle"], 1, "The nearest text is 'Copper kettle'"),
        (["learn", "/item/700", *KETTLE, "verdict=Fine"], 1, "--drop verdict"),
        (["learn", "/missing", *KETTLE], 1, "HTTP 404. Check the address"),
        (["learn", "/refused", *KETTLE], 1, "HTTP 403"),
        (["learn", "/item/700", *KETTLE, "--where", "cheap"], 64, "such as 'price < 900'"),
        (["learn", "/item/700", *KETTLE, "--aggregate", "mean:price"], 64, "min:FIELD"),
        (["learn", "/item/700", *KETTLE, "--add"], 64, "There is no skill at"),
        (["learn", "--examples", "none.json"], 64, "none.json cannot be read"),
        (["test", "nowhere"], 64, "There is no skill at nowhere"),
        (["compile", "nowhere", "--out", "s"], 64, "nowhere cannot be read"),
    ],
)
def test_bad_input_gives_one_message_and_no_folder(shop, wellworn, tmp_path, words, code, message):
    shop.site["/refused"] = Reply(status=403)
    done = wellworn(*(shop.site.url(word) if word.startswith("/") else word for word in words))
    assert (done.returncode, done.stdout, list(tmp_path.iterdir())) == (code, "", [])
    assert message in done.stderr
    assert len(done.stderr.splitlines()) <= 2


def test_an_address_that_cannot_be_reached(site, wellworn, tmp_path):
    site.close()
    done = wellworn("learn", site.url(), *KETTLE)
    assert (done.returncode, list(tmp_path.iterdir())) == (1, [])
    assert site.origin in done.stderr


def test_a_folder_is_replaced_only_if_it_is_a_skill_and_that_is_asked_for(shop, wellworn, tmp_path):
    command = ("learn", shop.site.url("/item/700"), *KETTLE, "--out", "s")
    (tmp_path / "s").mkdir()
    (notes := tmp_path / "s/notes.txt").write_text("mine")
    assert wellworn(*command, "--force").returncode == 64
    (script := tmp_path / "s/workflow.py").write_text("# mine")
    again = wellworn(*command)
    assert (again.returncode, "--force" in again.stderr, script.read_text()) == (64, True, "# mine")
    assert shop.site.requests == []
    assert wellworn(*command, "--force").returncode == 0
    assert ("Field" in script.read_text(), notes.read_text()) == (True, "mine")
    assert [path.name for path in tmp_path.iterdir()] == ["s"]


@pytest.fixture
def trace(shop, home):
    learn([Given(shop.site.url("/item/700"), shop.rows()[0])], max_pages=1)
    return next((home / "traces").iterdir())


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda text: text + '{"type": "click"}\n', "line 4, is broken: the event type 'click' is unknown"),
        (lambda text: text[:-20], "line 3, is broken"),
        (lambda text: text + "[]\n", "line 4, is broken"),
        (lambda text: text.replace('"version": 1', '"version": 9'), "format version 9"),
        (lambda text: text.replace('"fetch": 0', '"fetch": 5'), "refers to fetch 5"),
        (lambda text: text.replace('"status": 200', '"status": "fine"'), "status: Input should be"),
        (lambda text: text.partition("\n")[2], "one task, on its first line"),
        (lambda text: "", "is empty"),
    ],
)
def test_a_broken_trace_is_told_by_its_line(trace, change, message):
    file = trace / "trace.jsonl"
    file.write_text(change(file.read_text()))
    with pytest.raises(Usage, match=f"{message}.*Learn or explore again"):
        load_trace(trace)


def test_a_trace_with_a_damaged_page_makes_no_skill(trace, wellworn, tmp_path):
    next((trace / "pages").iterdir()).write_bytes(b"junk")
    done = wellworn("compile", trace, "--out", "s")
    assert (done.returncode, "line 2, is broken" in done.stderr, list(tmp_path.iterdir())) == (64, True, [])


def test_learning_from_no_example_is_wrong_usage():
    with pytest.raises(Usage, match="at least one example"):
        learn([])
