"""Files through the command line: with no examples, healed, and behind a list's links."""

import json
import re

from ironmonger import add_skill
from office import pdf, xlsx

ROWS = [["Copper kettle", 20.25], ["Oak stool", 57.5], ["Linen lamp", 33.75], ["Clay jug", 12.4]]


def test_a_workbook_is_learned_from_its_address_and_healed(site, wellworn):
    site["/prices"] = xlsx([["Price list"], [], ["Item", "Price"], *ROWS])
    assert wellworn("learn", site.url("/prices"), "--out", "prices").returncode == 0
    site["/prices"] = xlsx([["Product", "Cost"], *ROWS])
    done = wellworn("run", "prices", "--heal")
    assert json.loads(done.stdout) == [{"item": item, "price": price} for item, price in ROWS]


def test_a_figure_is_read_in_the_file_that_each_record_links_to(site, wellworn, tmp_path):
    def publish(revenues):
        site["/cover"] = pdf()  # A link that leads to a scan is passed over.
        links = (
            f'<li><h2>{name} report</h2><a href="/cover">Cover</a> <a href="/{name}.pdf">PDF</a></li>'
            for name in revenues
        )
        site["/"] = f"<h1>Reports</h1><ul>{''.join(links)}</ul>"
        for name, revenue in revenues.items():
            site[f"/{name}.pdf"] = pdf([["Line", "Amount"], ["Revenue", revenue], ["Costs", 901.3]])
        return [{"title": f"{name} report", "revenue": revenue} for name, revenue in revenues.items()]

    revenues = {"Autumn": 1420.7, "Summer": 1311.2, "Spring": 1204.5}
    (tmp_path / "examples.json").write_text(
        json.dumps([{"url": site.url(), "expected": publish(revenues)[:2]}])
    )
    done = wellworn("learn", "--examples", "examples.json", "--out", "reports")
    assert done.returncode == 0, done.stderr
    expected = publish({"Winter": 1555.9} | revenues)
    assert json.loads(wellworn("run", "reports").stdout) == expected
    site["/Winter.pdf"] = pdf()
    done = wellworn("run", "reports")
    assert (done.returncode, json.loads(done.stdout), "it is a scan" in done.stderr) == (
        1,
        expected[1:],
        True,
    )


def test_a_secret_that_a_file_repeats_is_masked(site, wellworn, tmp_path):
    key = "k7Qw29xLm4Tz81Rb"
    site["/"] = xlsx([["Item", "Price"], *ROWS, [f"Key {key}", 1.5]])
    options = ["--secret", f"KEY={site.origin}", "--header", "X-Key: $KEY", "--out", "prices"]
    assert wellworn("learn", site.url(), *options, env={"KEY": key}).returncode == 0
    assert json.loads(wellworn("run", "prices", env={"KEY": key}).stdout)[-1]["item"] == "Key $KEY"


def test_a_replay_of_html_loads_no_reader_of_files(site, python, tmp_path):
    add_skill(site, tmp_path / "shop")
    done = python("-X", "importtime", "shop/workflow.py")
    assert done.returncode == 0 and "formats.detection" in done.stderr
    assert not re.search(
        r"pdfium|calamine|xlrd|formats\.(?:grid|delimited)|unpacking|xml_repair", done.stderr
    )
