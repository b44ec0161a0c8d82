"""Examples as people type and save them."""

import pytest

from wellworn.explorer import Given, read_examples
from wellworn.explorer.examples.given import from_pairs
from wellworn.runtime import Usage

URL = "https://shop.example/list"
ROWS = [{"name": "Café, small", "price": 1349.5, "sku": "0123"}, {"name": "NO", "price": 20, "sku": "17"}]


@pytest.fixture
def read(tmp_path):
    def run(suffix, text):
        (file := tmp_path / f"examples.{suffix}").write_bytes(text.replace("URL", URL).encode())
        return read_examples(file)

    return run


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        ("csv", 'url,name,price,sku\nURL,"Café, small",1349.5,0123\nURL,NO,20,17\n'),
        ("csv", 'url,name,price,sku\nURL,"Café, small","1,349.50",0123\n,NO,20,17\n'),
        ("csv", 'url,name,price,sku\nURL,"Café, small",1.3495E+03,0123\nURL,NO,2.00E+01,17\n'),
        ("csv", "\ufeffMy examples\r\n\r\nUrl;name;price;sku\r\nURL;Café, small;1.349,5;0123\r\nURL;NO;20;17\r\n;;;\r\n"),
        ("tsv", "name\tprice\tsku\turl\nCafé, small\t1\xa0349,50\t0123\tURL\nNO\t20\t17\tURL"),
        ("yml", "url: URL\nexpected:\n- {name: 'Café, small', price: 1349.5, sku: 0123}\n- {name: NO, price: 20, sku: '17'}"),
        ("txt", '\ufeff{"Url": " URL", "expected": [{"name": "Caf\\u00e9, small", "price": 1349.5, "sku": "0123"},'
                '{"name": "NO", "price": 20, "sku": "17"}]}'),
    ],
)  # fmt: skip
def test_every_spelling_gives_the_same_examples(read, suffix, text):
    assert read(suffix, text) == [Given(URL, ROWS)]


def test_a_row_for_each_page_is_a_record_for_each(read):
    examples = read("csv", "url,stocked,note\nURL/1,TRUE,\nURL/2,false,new\n")
    assert [given.expected for given in examples] == [
        {"stocked": True, "note": None},
        {"stocked": False, "note": "new"},
    ]


@pytest.mark.parametrize("cell", ["1,349", "$5.50", "25.13.2026", "020 7946 000"])
def test_what_may_not_be_a_number_stays_as_the_page_spells_it(read, cell):
    assert read("csv", f"url;value\nURL;{cell}") == [Given(URL, {"value": cell})]


@pytest.mark.parametrize(
    ("suffix", "text", "message"),
    [
        ("json", "[]", "has no examples"),
        ("yaml", "", "has no examples"),
        ("csv", "url,name\n", "has no examples"),
        ("csv", "url\nURL", "has no examples"),
        ("csv", "name,price\nLamp,3", "no header row that names a url column"),
        ("csv", "url,price\nURL,3\nTotal,3", "line 3, has 'Total' for its url"),
        ("json", '[{"url": "URL", "expected": {"a": 1}},]', "is not valid JSON"),
        ("json", '[{"url": "URL", "name": "Lamp"}]', 'example 1 needs a "url" and an "expected"'),
        ("json", '[{"url": "URL", "expected": ["Lamp"]}]', "must be a record"),
        ("json", '[{"url": "URL", "expected": {"a": 1}, "from": {}}]', "unknown key 'from'"),
        ("json", '[{"url": "https://me:secret@shop.example/", "expected": {"a": 1}}]', "holds a user name"),
        ("yaml", "- url: URL\n  expected: {a: 1, a: 2}", "line 2, has a key twice"),
    ],
)
def test_a_file_that_cannot_be_understood_is_refused_with_the_cause(read, suffix, text, message):
    with pytest.raises(Usage, match=message):
        read(suffix, text)


def test_values_on_the_command_line():
    words = ["name=Tea = good", "price=3.50", 'code="12"', "sku=17", "name=Jam", "sku=A-9"]
    assert from_pairs(URL, words, as_list=False).expected == [
        {"name": "Tea = good", "price": 3.5, "code": "12", "sku": "17"},
        {"name": "Jam", "sku": "A-9"},
    ]
