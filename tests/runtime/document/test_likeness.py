"""When two texts, names or addresses count as the same."""

import pytest

from wellworn.runtime.document import (
    file_type,
    fold,
    is_same_name,
    is_short_name,
    kind_of_link,
    name_likeness,
    normalise,
)


def test_what_nobody_sees_makes_no_difference():
    assert normalise("Ｋettle\u00a0 No.\u200b 5") == normalise("Kettle No. 5") != normalise("kettle no 5")


@pytest.mark.parametrize(
    ("one", "other"), [("In Stock!", "in-stock"), ("Top 10–15", "TOP 10-15"), ("Name ▲", "name")]
)
def test_case_and_punctuation_are_folded_away(one, other):
    assert fold(one) == fold(other)


@pytest.mark.parametrize(
    ("one", "other"),
    [("A+", "A-"), ("C#", "C"), ("1.5", "15"), ("-5", "5"), ("Price ($)", "Price (€)"), ("✓", "✗")],
)
def test_a_sign_that_changes_the_meaning_is_kept(one, other):
    assert fold(one) != fold(other)


def test_likeness_is_the_share_of_the_wanted_words():
    assert name_likeness("sale_price", "product-salePrices") == 1
    assert name_likeness("sale_price", "Price") == 0.5
    assert name_likeness("id", "video") == 0


def test_a_label_may_be_reworded_but_not_turned_round():
    assert is_same_name("Order No.", "ORDER NUMBERS")
    assert is_same_name("Posted", "Date posted")
    assert not is_same_name("USD to EUR", "EUR to USD")
    assert is_short_name("Title", "Book title")
    assert not is_short_name("Title", "Title holder")


def test_addresses_that_are_built_alike_are_of_one_kind():
    kind = kind_of_link("https://a.example/files/2025/one.PDF?v=1#top")
    assert kind == kind_of_link("/files/2026/two.pdf?v=2")
    assert kind not in map(
        kind_of_link, ["/files/2026/two.doc?v=2", "/news/2026/two.pdf?v=2", "/files/2026/two.pdf"]
    )
    assert [file_type(address) for address in ("https://a.example", "/v1.2", "/a.mp3?x=y.z")] == [
        "",
        "",
        ".mp3",
    ]
