import datetime
from contextlib import suppress

import pytest
from babel.dates import format_date
from babel.numbers import format_currency, get_decimal_symbol
from hypothesis import given, settings
from hypothesis import strategies as st

from wellworn.runtime import boolean, choice, date, number
from wellworn.runtime.readers import Unreadable

quick = settings(max_examples=120, derandomize=True, deadline=None, database=None)
days = st.dates(datetime.date(1900, 1, 1), datetime.date(2099, 12, 31))
POINT, COMMA = number(decimal="."), number(decimal=",")
LANGUAGES = "en en_GB de fr es it pt nl sv da pl cs ru uk tr fi".split()


@pytest.mark.parametrize(
    ("read", "text", "value"),
    [
        (POINT, "$1,349.95", 1349.95),
        (POINT, "₹1,23,456", 123456),
        (POINT, "CHF 1'349.–", 1349),
        (POINT, "Rs.499", 499),
        (POINT, "S/.499", 499),
        (POINT, "$.99", 0.99),
        (POINT, "٣٤٩", 349),
        (POINT, "85 m2", 85),
        (POINT, "5 m", 5),
        (POINT, "Sale - $20", 20),
        (POINT, "(349 reviews)", 349),
        (POINT, "−$5", -5),
        (POINT, "-Rs. 500", -500),
        (POINT, "€ - 5", -5),
        (POINT, "—", None),
        (POINT, 7.5, 7.5),
        (COMMA, "1.349,- €", 1349),
        (COMMA, "1\u202f349,5 kr", 1349.5),
        (number(), "1,349.5", 1349.5),
        (number(unit="kg"), "1.5 kg", 1.5),
        (number(raised_cents=True), "$349 95", 349.95),
        (number(raised_cents=True), "$349⁹⁵", 349.95),
        (number(parentheses=True), "($349)", -349),
        (number(parentheses=True), "$(1,349.50)", -1349.5),
        (number(parentheses=True), "(349) USD", -349),
        (date(), "2026-03-04T23:30:00-05:00", "2026-03-04"),
        (date(), "Wed, 04 Mar 2026 10:00:00 GMT", "2026-03-04"),
        (date(), "March 4th, 2026", "2026-03-04"),
        (date(), "Mar-04-26", "2026-03-04"),
        (date(), "2026年3月4日", "2026-03-04"),
        (date(), "25/12/2026", "2026-12-25"),
        (date("dmy"), "Posted 03/04/2026", "2026-04-03"),
        (date("mdy"), "Mon 03-04-26", "2026-03-04"),
        (date("unix"), 1772582400000, "2026-03-04"),
        (date(time=True), "4 March 2026, 12:05 am", "2026-03-04T00:05:00"),
        (date(time=True), "4 March 2026, 3:45\u202fPM", "2026-03-04T15:45:00"),
        (date(time=True), "2026/03/04 3:45 p. m.", "2026-03-04T15:45:00"),
        (date(time=True), "2026年3月4日 午後3:45", "2026-03-04T15:45:00"),
        (boolean(), "In Stock!", True),
        (boolean(), "✔\ufe0f", True),
        (boolean(), "https://schema.org/OutOfStock", False),
        (boolean(), "✗ Sold out", False),
        (boolean(), False, False),
        (boolean(negated=True), "Sold out", True),
        (boolean(true=["Ships today"]), "SHIPS TODAY", True),
        (boolean(true=["✓ Wi-Fi"], false=["✗ Wi-Fi"]), "✗ WiFi", False),
        (choice({"Like new": "used"}), "like-new", "used"),
        (choice({"A+": 1, "A": 2, "A-": 3}), "a-", 3),
        (choice({"C": "c", "C++": "cpp"}), "C++", "cpp"),
    ],
)
def test_values(read, text, value):
    assert repr(read(text)) == repr(value)


@pytest.mark.parametrize(
    ("read", "text"),
    [
        *((POINT, text) for text in ["12,50", "1.349,95", "2 for $349", "$10–20", "1.2k", "£1.2m", "3 mn"]),
        *((POINT, text) for text in ["5½", "349⁹⁵", "1e5", "(349)", "$(349)", "349-", "Call us", "9" * 30]),
        (POINT, True),
        (POINT, float("nan")),
        (COMMA, "12.50"),
        (number(), "1,349"),
        (number(unit="kg"), "900 g"),
        (number(unit="$"), "C$5"),
        *(
            (date(), text)
            for text in ["03/04/2026", "26-03-14", "31 February 2026", "March 2026", "yesterday"]
        ),
        *((date(), text) for text in ["3–5 March 2026", "March 3-15, 2026", "2026-03-04 to 2026-03-05"]),
        (date("mdy"), "25/12/2026"),
        (date("unix"), -1234567890),
        (date(time=True), "4 March 2026"),
        *((boolean(), text) for text in ["Back in stock soon", "✗ Available", -1, ""]),
        (choice({"A": 1}), "A+"),
        (choice({"1.5": "small"}), "15"),
    ],
)
def test_what_could_be_misread_is_refused(read, text):
    with pytest.raises(Unreadable):
        read(text)


@quick
@given(
    st.integers(-(10**11), 10**11),
    st.sampled_from([*LANGUAGES, "de_CH", "en_IN", "pt_BR", "nb", "ja"]),
    st.sampled_from(["USD", "EUR", "GBP", "CHF", "SEK", "BRL", "INR"]),
)
def test_money_in_any_locale(cents, locale, currency):
    text = format_currency(cents / 100, currency, locale=locale)
    assert number(decimal=get_decimal_symbol(locale))(text) == cents / 100


@quick
@given(st.integers(0, 10**11))
def test_a_price_in_the_other_format_is_never_misread(cents):
    with pytest.raises(Unreadable):
        COMMA(f"${cents / 100:,.2f}")


@quick
@given(days, st.sampled_from([*LANGUAGES, "ja", "zh", "ko"]), st.sampled_from(["medium", "long", "full"]))
def test_dates_in_any_language(day, locale, length):
    assert date("dmy", language=locale[:2])(format_date(day, length, locale)) == day.isoformat()


@quick
@given(days, st.sampled_from(["%d/%m/%Y", "%m/%d/%Y", "%Y.%m.%d"]))
def test_with_no_order_a_date_is_right_or_refused(day, spelling):
    try:
        assert date()(day.strftime(spelling)) == day.isoformat()
    except Unreadable:
        assert day.day <= 12


@quick
@given(st.text("0123456789٣²⁹ .,'-−/:()$kMayp年\u202f", max_size=24) | st.text(max_size=12))
def test_any_text_gives_a_value_or_is_refused(text):
    readers = [(number(), int | float), (number(raised_cents=True, parentheses=True), int | float)]
    for read, kind in [*readers, (date(time=True), str), (date("unix"), str), (boolean(), bool)]:
        with suppress(Unreadable):
            assert isinstance(read(text), kind | None)
