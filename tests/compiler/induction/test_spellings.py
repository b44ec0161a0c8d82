"""Learning how a site writes signs, scales, counts, calendars, times and marks, and reading later pages."""

import pytest
from learning import Learned, page

from wellworn.compiler import Declined

NAMES = ["Alder Works", "Birch Mills", "Cedar Docks", "Damson Farm", "Elm Foundry"]


def listing(values, lang="en"):
    items = (
        f"<li><h2>{name}</h2><p class=v>{value}</p></li>" for name, value in zip(NAMES, values, strict=False)
    )
    return page(f"<ul class=firms>{''.join(items)}</ul>", lang=lang)


def table(values):
    rows = (f"<tr><td>{name}<td>{value}" for name, value in zip(NAMES, values, strict=False))
    return f"<table><tr><th>Firm<th>Value{''.join(rows)}</table>"


def rows(values):
    return [{"name": name, "value": value} for name, value in zip(NAMES, values, strict=False)]


def feed(times):
    items = (
        f"<item><title>{name}</title><pubDate>{time}</pubDate></item>"
        for name, time in zip(NAMES, times, strict=False)
    )
    return f"<?xml version='1.0'?><rss><channel>{''.join(items)}</channel></rss>"


@pytest.mark.parametrize(
    ("lang", "shown", "given", "later", "values"),
    [
        ("ja", ["▲710", "2,300", "45"], [-710, 2300], ["88", "▲1,020", "7"], [88, -1020, 7]),
        ("en", ["▼ 1.5%", "▲ 2.5%", "▼ 0.7%"], [-1.5], ["▲ 3.1%", "▼ 0.2%", "0.0%"], [3.1, -0.2, 0]),
        ("en", ["£71.00 DR", "£25.10 CR", "£3.00 CR"], [-71, 25.1], ["£8.00 CR", "£9.50 DR"], [8, -9.5]),
        ("de", ["71,50-", "25,10", "3,00"], [-71.5, 25.1], ["8,00", "1.009,50-"], [8, -1009.5]),
        ("ko", ["3억 2,500만원", "8,700만원", "2억원"], [325000000], ["1억 50만원", "9,900만원"], [100500000, 99000000]),
        ("ja", ["9,800円", "4,500円", "700円"], [9800], ["1万2,000円", "300円"], [12000, 300]),
        ("ja", ["4,980万円", "3,300万円", "900万円"], [4980, 3300], ["1億2,800万円", "750万円"], [12800, 750]),
        ("en", ["₹45 Lakh", "₹72.5 Lakh", "₹90 Lakh"], [4500000], ["₹1.2 Cr", "₹38 L"], [12000000, 3800000]),
        ("en", ["$3 million", "$7.5 million", "$9 million"], [3, 7.5], ["$1.2 billion", "$4 million"], [1200, 4]),
        ("pl", ["12 tys. zł", "450 tys. zł", "90 tys. zł"], [12000], ["1,2 mln zł", "5 tys. zł"], [1200000, 5000]),
        ("en", ["14 replies to “Oak”", "23 replies to “Ash”", "5 replies to “Yew”"], [14, 23],
         ["One reply to “Top 10”", "No replies yet", "7 replies to “2 cats”"], [1, 0, 7]),
        ("en", ["One vote", "23 votes", "5 votes"], [1, 23], ["Two votes", "1 vote"], [2, 1]),
        ("zh", ["114/11/03", "114/10/21", "113/02/17"], ["2025-11-03"], ["115/01/09"] * 2, ["2026-01-09"] * 2),
        ("ja", ["R7.11.3", "R7.10.21", "R6.2.17"], ["2025-11-03"], ["R8.1.9", "H31.4.1"], ["2026-01-09", "2019-04-01"]),
        ("th", ["3 พ.ย. 68", "21 ต.ค. 68", "17 ก.พ. 67"], ["2025-11-03"], ["9 ม.ค. 69"] * 2, ["2026-01-09"] * 2),
        ("th", ["23/11/2568", "21/10/2568", "17/02/2567"], ["2025-11-23"], ["09/01/2569"] * 2, ["2026-01-09"] * 2),
        ("en", ["Due 3 Nov 2025", "Due 21 Oct 2025", "Due 7 Feb 2026"], ["2025-11-03"],
         ["Sent 1 Jan 2026 · Due 9 Jan 2026", "Due 8 Jan 2026 (paid 2 Jan 2026)"], ["2026-01-09", "2026-01-08"]),
    ],
)  # fmt: skip
def test_a_spelling_that_the_examples_explain_is_learned(lang, shown, given, later, values):
    assert Learned(listing(shown, lang), rows(given)).gives(listing(later, lang)) == rows(values)


@pytest.mark.parametrize("signed", ["▲{}", "{} DR", "{}-", "({})", "↓ {}"])
@pytest.mark.parametrize("line", ["{}", "Net result for the whole past year: {}"])
def test_a_sign_that_no_example_explains_costs_its_record(signed, line):
    plain = [line.format(value) for value in ("710", "230", "45", "98")]
    outcome = Learned(listing(plain), rows([710, 230])).on(
        listing([*plain[:3], line.format(signed.format(98))])
    )
    assert (outcome.reason, outcome.data) == ("odd-records", rows([710, 230, 45]))


def test_no_cut_is_learned_that_drops_another_records_sign():
    shown = ["$710", "$230", "$45 DR", "$98", "$17"]
    try:
        data = Learned(listing(shown), rows([710, 230])).data
    except Declined:
        data = []
    assert {"name": NAMES[2], "value": 45} not in data


def test_a_figure_among_others_keeps_its_sign():
    line = "{} stars {} points {} forks".format
    learned = Learned(listing([line(11, 710, 31), line(12, 230, 32), line(13, 45, 33)]), rows([710, 230]))
    assert learned.gives(listing([line(14, -8, 34), line(15, 19, 35)])) == rows([-8, 19])


@pytest.mark.parametrize(
    ("zone", "given", "later"),
    [
        ("GMT", "2025-11-03T23:15:00", "2025-12-02T04:30:00"),
        ("+0100", "2025-11-03T23:15:00", "2025-12-01T20:30:00-08:00"),
        ("+0100", "2025-11-03T23:15:00+01:00", "2025-12-01T20:30:00-08:00"),
        ("-0500", "2025-11-04T04:15:00Z", "2025-12-02T04:30:00Z"),
        ("-0500", "2025-11-04T04:15:00", "2025-12-02T04:30:00"),
    ],
)
def test_times_are_given_as_the_examples_give_them(zone, given, later):
    learned = Learned(feed([f"{day} Nov 2025 23:15:00 {zone}" for day in ("03", "11", "19")]), rows([given]))
    assert learned.gives(feed(["01 Dec 2025 20:30:00 -0800"] * 2)) == rows([later] * 2)


def test_an_iso_time_is_not_cut_from_its_offset():
    learned = Learned(
        feed([f"2025-11-{day}T23:15:00Z" for day in (13, 17, 19)]), rows(["2025-11-13T23:15:00"])
    )
    assert learned.gives(feed(["2025-12-01T20:30:00+09:00"] * 2)) == rows(["2025-12-01T11:30:00"] * 2)


@pytest.mark.parametrize(
    "mark",
    [
        "<sup><a href=#n>[7]</a></sup>", "<sup>†</sup>", "<a href=#fn2><sup>2</sup></a>", "<sup>[note 1]</sup>",
        "<sup>3</sup>", "<a class=footnote-ref href=#f>1</a>", "<sup>[citation needed]</sup>", "*", "‡", "[4]", "¹",
        "<sup>[a]</sup><sup>[2]</sup>", "<sup>1,2</sup>", "<sup>(b)</sup>",
    ],
)  # fmt: skip
@pytest.mark.parametrize("values", [["Norway", "Chile", "Ghana"], [12.5, 48.1, 7.9]], ids=["text", "number"])
def test_a_footnote_mark_is_no_part_of_the_value(mark, values):
    marked = [values[0], f"{values[1]}{mark}", values[2]]
    assert Learned(table(values), rows(values[:2])).gives(table(marked)) == rows(values)


@pytest.mark.parametrize(
    ("shown", "text"),
    [
        ("Hall of 40 m<sup>2</sup>", "Hall of 40 m2"), ("Area in km²", "Area in km²"), ("Grade A*", "Grade A*"),
        ("Report [2024]", "Report [2024]"), ("The 21<sup>st</sup>", "The 21st"), ("Fix argv[1]", "Fix argv[1]"),
        ("Brand<sup>®</sup>", "Brand®"), ("E = mc<sup>2</sup>", "E = mc2"), ("M*A*S*H*", "M*A*S*H*"),
        ("Chile<sup>[1]</sup>, Peru", "Chile, Peru"),
    ],
)  # fmt: skip
def test_what_only_looks_like_a_mark_stays(shown, text):
    values = ["Norway", "Chile", "Ghana"]
    assert (
        Learned(table(values), rows(values[:2])).gives(table(["Norway", shown, "Ghana"]))[1]["value"] == text
    )


def test_a_typed_star_is_a_mark_where_the_page_explains_it():
    learned = Learned(listing(["Oslo", "Lima", "Accra"]), rows(["Oslo", "Lima"]))
    starred = listing(["Oslo", "Lima*", "Accra"])
    assert learned.gives(starred)[1]["value"] == "Lima*"
    assert learned.gives(starred.replace("</ul>", "</ul><p>* Until June</p>"))[1]["value"] == "Lima"


@pytest.mark.parametrize("shown", ["Chile†", "Chile<sup>†</sup>"])
def test_a_mark_that_an_example_keeps_is_kept(shown):
    assert Learned(table([shown, "Peru", "Ghana"]), rows(["Chile†"])).data == rows(
        ["Chile†", "Peru", "Ghana"]
    )


def test_entities_that_json_gains_are_decoded():
    learned = Learned(rows(["Oak pier", "Ash gate", "Yew walk"]), rows(["Oak pier"]))
    later = rows(["Ann&#8217;s pier", "Salt &amp; <b> pepper", "R&D?a=1&copy=2"])
    assert learned.gives(later) == rows(["Ann’s pier", "Salt & <b> pepper", "R&D?a=1&copy=2"])


@pytest.mark.parametrize("first", ["Use &amp; here", "Q&A"])
def test_entities_stay_where_json_is_not_escaped(first):
    learned = Learned(rows([first, "Ash gate", "Yew walk"]), rows([first, "Ash gate"]))
    assert learned.gives(later := rows(["Write &lt; for less", "Ash gate"])) == later


def test_a_count_is_not_found_in_a_date():
    with pytest.raises(Declined):
        Learned("<h1>Pier</h1><p>Seen on 14 March 2025, 09:37</p>", {"name": "Pier", "faults": 14})
    assert Learned("<h1>Pier</h1><p>14 March 2025</p>", {"year": 2025}).data == {"year": 2025}


def test_a_link_that_shows_its_address_gives_its_text():
    def files(*names):
        return "".join(f"<p class=file><a href='{name.replace(' ', '%20')}'>{name}</a></p>" for name in names)

    learned = Learned(files("a1.zip", "b2.zip", "c3.zip"), [{"file": "a1.zip"}])
    assert learned.gives(files("d4.zip", "old maps.zip")) == [{"file": "d4.zip"}, {"file": "old maps.zip"}]


def test_a_zone_that_differs_on_the_learned_page_is_converted_there_too():
    shown = ["03 Nov 2025 23:15:00 GMT", "04 Nov 2025 23:15:00 GMT", "05 Nov 2025 23:15:00 -0500"]
    times = ["2025-11-03T23:15:00", "2025-11-04T23:15:00", "2025-11-06T04:15:00"]
    assert Learned(feed(shown), rows(times[:2])).data == rows(times)
    times = ["2025-11-03T23:15:00+00:00", "2025-11-04T23:15:00+00:00", "2025-11-05T23:15:00-05:00"]
    assert Learned(feed(shown), rows(times[:2])).data == rows(times)


@pytest.mark.parametrize(
    ("shown", "values"),
    [
        (["950", "870", "1.2k", "43"], [950, 870, 1200, 43]),
        (["950", "870", "(120)", "43"], [950, 870, -120, 43]),
    ],
)
def test_a_spelling_that_only_other_records_have_is_learned_if_it_is_plain(shown, values):
    assert Learned(listing(shown), rows(values[:2])).data == rows(values)


def test_a_figure_is_not_found_in_the_geometry_of_a_drawing():
    drawing = "<svg><filter id=tint>" + "<feFuncA tableValues='1 1'/>" * 20 + "</filter></svg>"
    learned = Learned(f"{drawing}<h2 class=replies-title>1 reply so far</h2>", {"replies": 1})
    assert learned.gives(f"{drawing}<h2 class=replies-title>4 replies so far</h2>") == {"replies": 4}


@pytest.mark.parametrize(
    "around", ["<i>△</i> {}", "<span>-</span>{}", "{} <abbr>CR</abbr>", "{} million", "{}<b>万</b>"]
)
def test_a_sign_or_scale_just_outside_the_figures_element_costs_its_record(around):
    plain = [f"<span class=n>{value}</span>" for value in (710, 230, 45, 98)]
    learned = Learned(listing(plain), rows([710, 230]))
    script = learned.skill.script.replace('css(".v")', 'css(".n")')
    outcome = learned.on(listing([*plain[:3], around.format(plain[3])]), script)
    assert (outcome.reason, outcome.data) == ("odd-records", rows([710, 230, 45]))


def test_an_arrow_beside_every_example_is_no_sign():
    votes = [f"<a href=#up>▲</a> <span class=n>{value}</span>" for value in (710, 230, 45, 98)]
    assert Learned(listing(votes[:3]), rows([710, 230])).gives(listing(votes)) == rows([710, 230, 45, 98])


def test_a_header_or_a_label_may_gain_a_footnote():
    mark, values = "<sup><a href=#n>[1]</a></sup>", [12.5, 48.1, 7.9]
    assert Learned(table(values), rows(values[:2])).gives(
        table(values).replace("Value", f"Value{mark}")
    ) == rows(values)
    facts = "<h1>Tarn</h1><table><tr><th>Area{}<td>12.5<tr><th>Depth<td>31</table>".format
    assert Learned(facts(""), {"area": 12.5}).gives(facts(mark)) == {"area": 12.5}
