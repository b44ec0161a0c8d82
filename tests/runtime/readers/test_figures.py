"""Numbers with a sign, a scale or a remark beside them."""

import pytest
from babel.numbers import format_compact_decimal, get_decimal_symbol

from wellworn.runtime import number
from wellworn.runtime.document import Document
from wellworn.runtime.fetch import Response
from wellworn.runtime.readers import NoValue, Unreadable, figures_in

PLAIN, DOLLARS, SCALED = number(decimal="."), number(decimal=".", unit="$"), number(decimal=".", scaled=True)


def page_in(language):
    return Document(Response("https://shop.example/", 200, {}, f"<html lang={language}>".encode()))


def is_unsure(read, text, page=None):
    with pytest.raises(Unreadable) as refusal:
        read(text, page)
    return not isinstance(refusal.value, NoValue)


@pytest.mark.parametrize(
    "text",
    [
        *[
            "▲71",
            "△ 71",
            "▼71",
            "71 ▼",
            "↓71%",
            "🔻 $71",
            "$71 DR",
            "71.00Dr",
            "CR 71",
            "$71.00 (CR)",
            "71.00 S",
        ],
        *[
            "71-",
            "71 -",
            "71 €-",
            "71−",
            "(71)",
            "（71）",
            "—71",
            "Down 71%",
            "$71 debit",
            "マイナス71",
            "minus 71",
        ],
        *["(71) [1]", "(71)*", "71.00 CR."],
        *["Debit 71.00", "71 (loss)", "ー71", "➖71", "71.00 Dr balance"],
    ],
)
def test_a_sign_that_was_not_learned_is_never_read_as_a_plain_positive(text):
    assert is_unsure(PLAIN, text)


@pytest.mark.parametrize(
    ("read", "text", "value"),
    [
        (number(negative=["▲"]), "▲71", -71),
        (number(positive=["▲"]), "▲ 71", 71),
        (number(unit="$", negative=["DR"], positive=["CR"]), "$71.50 DR", -71.5),
        (number(unit="$", negative=["DR"], positive=["CR"]), "$71.50 CR", 71.5),
        (number(decimal=",", negative=["-"]), "1.071,50-", -1071.5),
        (number(qualifier="▼"), "▼71", 71),
        (PLAIN, "▼ -7.1%", -7.1),
        (PLAIN, "▲ +7.1%", 7.1),
        (PLAIN, "－71", -71),
        (PLAIN, "1 credit", 1),
        (PLAIN, "Rs. 499/-", 499),
        (PLAIN, "$500 down", 500),
        (PLAIN, "71 dB", 71),
        (PLAIN, "71 reviews →", 71),
    ],
)
def test_a_sign_is_read_if_it_was_learned_or_is_spelled_out(read, text, value):
    assert read(text) == value


@pytest.mark.parametrize(
    ("read", "text", "value"),
    [
        (number(decimal=".", unit="円"), "1億2,800万円", 128_000_000),
        (PLAIN, "2億5千万円", 250_000_000),
        (PLAIN, "3千5百万", 35_000_000),
        (PLAIN, "1万2345", 12_345),
        (PLAIN, "1.5万亿元", 1_500_000_000_000),
        (PLAIN, "3억 2,500만원", 325_000_000),
        (PLAIN, "１．２万", 12_000),
        (PLAIN, "₹1 crore 20 Lakhs", 12_000_000),
        (PLAIN, "-2.5 million", -2_500_000),
        (SCALED, "₹1.25 Cr", 12_500_000),
        (SCALED, "Rs. 45 L", 4_500_000),
        (SCALED, "2 L", 2),
        (PLAIN, "約1.2万人", 12_000),
        (number(decimal=",", unit="€"), "1,2 Mio. €", 1_200_000),
        (number(decimal=".", unit="万"), "1億2,800万円", 12_800),
        (number(decimal=".", unit="million"), "$1.2 billion", 1200),
        (number(decimal=".", unit="m"), "5m", 5),
    ],
)
def test_a_scale_multiplies(read, text, value):
    assert repr(read(text)) == repr(value)


@pytest.mark.parametrize(
    "text", ["1万5", "1억 2,800", "12 千葉", "3万～5万", "₹45 L", "五百円", "1万円 2万円"]
)
def test_a_scale_that_is_unclear_is_refused(text):
    assert is_unsure(PLAIN, text)


@pytest.mark.parametrize("language", "de fr es it pt nl pl cs sv fi tr ru uk el id vi hi th ja zh ko".split())
@pytest.mark.parametrize("length", ["short", "long"])
def test_scales_are_those_of_the_pages_language(language, length):
    page, mark = page_in(language), get_decimal_symbol(language)
    for amount in (45_000, 2_300_000, 7_000_000_000):
        text = format_compact_decimal(amount, format_type=length, locale=language, fraction_digits=2)
        assert number(decimal=mark, scaled=True)(text, page) == amount, text


def test_a_short_scale_that_was_not_learned_is_refused():
    assert is_unsure(number(decimal=","), "1,2 mln", page_in("pl"))
    assert is_unsure(number(decimal=","), "12 rb terjual", page_in("id"))


@pytest.mark.parametrize(
    ("read", "text", "value"),
    [
        *(
            (PLAIN, f"30.4{mark}", 30.4)
            for mark in ["*", "†", "[3]", " [12]", "[a]", "[note 2]", "[1][2]", "²", "(1)"]
        ),
        (PLAIN, "30¹", 30),
        (PLAIN, "30 m²", 30),
        (PLAIN, "[30]", 30),
        (PLAIN, "30,412 (2021 census)", 30412),
        (PLAIN, "30,412 (+2.1%)", 30412),
        (PLAIN, "Open (5.9%) 304 (29) Open (5.9%) 304 (29)", 304),
        (PLAIN, "120 120", 120120),
        (PLAIN, "€30 (about $33)", 30),
        (DOLLARS, "$30 (approx. €27)", 30),
        (DOLLARS, "$30 (500 g)", 30),
        (DOLLARS, "$30 ↓20%", 30),
        (number(decimal=".", unit="kg"), "3.2 kg (7 lb 1 oz)", 3.2),
        (number(decimal=".", unit="kg"), "7 lb (3.2 kg)", 3.2),
        (number(decimal=".", unit="kg"), "3.2 kg / 7 lb", 3.2),
        (number(decimal=".", unit="°C"), "−5 °C [23 °F]", -5),
    ],
)
def test_a_remark_beside_the_figure_is_passed_over(read, text, value):
    assert read(text) == value


@pytest.mark.parametrize(
    ("read", "text"),
    [
        (DOLLARS, "$20 (now $15)"),
        (PLAIN, "£20 (£15)"),
        (PLAIN, "20 (now 15)"),
        (DOLLARS, "$20 (now 15)"),
        (DOLLARS, "€27 ($30)"),
        (DOLLARS, "$5 / 100 g"),
        (PLAIN, "4.5 (120 reviews)"),
        (PLAIN, "10³"),
        (number(decimal=".", unit="ft"), "5 ft 10 in"),
        (number(decimal=".", unit="kg"), "3 kg (4 kg packed)"),
    ],
)
def test_a_second_figure_that_may_be_the_value_is_not_passed_over(read, text):
    assert is_unsure(read, text)


@pytest.mark.parametrize("text", ["Sold out", "Price on request", "一時品切れ", "n/a"])
def test_words_with_no_figure_are_no_value(text):
    with pytest.raises(NoValue):
        DOLLARS(text)


def test_a_price_as_text_does_not_lose_its_sign():
    assert figures_in("$71.00 DR") == figures_in("▲¥710") == []
    assert figures_in("₹710 ↓20%") == figures_in("Rs. 710/-") == ["710"]
