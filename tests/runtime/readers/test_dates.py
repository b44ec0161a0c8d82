"""Dates of other calendars, in other time zones, and beside a second date."""

import pytest

from wellworn.runtime import date
from wellworn.runtime.readers import NoValue, Unreadable


@pytest.mark.parametrize(
    ("read", "text", "day"),
    [
        (date(), "令和元年5月7日", "2019-05-07"),
        (date("ymd"), "平成31年4月30日（火）", "2019-04-30"),
        (date(), "昭和６４年１月７日", "1989-01-07"),
        (date(), "2025年（令和7年）11月3日", "2025-11-03"),
        (date(), "令和7(2025)年11月3日", "2025-11-03"),
        (date(calendar="japanese"), "R7.11.3", "2025-11-03"),
        (date(calendar="japanese"), "H30/01/09", "2018-01-09"),
        (date(), "中華民國114年11月3日", "2025-11-03"),
        (date(calendar="minguo"), "114-11-03", "2025-11-03"),
        (date("ymd", calendar="minguo"), "99/11/03", "2010-11-03"),
        (date(language="th"), "3 พฤศจิกายน พ.ศ. 2568", "2025-11-03"),
        (date(language="th", calendar="buddhist"), "3 พ.ย. 68", "2025-11-03"),
        (date(language="th", calendar="buddhist"), "29 ก.พ. 2567", "2024-02-29"),
        (date(language="th", calendar="buddhist"), "3 พ.ย. 2025", "2025-11-03"),
        (date("dmy", calendar="buddhist"), "03/11/2568", "2025-11-03"),
        (date(language="hi"), "3 नवंबर 2025", "2025-11-03"),
    ],
)
def test_other_calendars(read, text, day):
    assert read(text) == day


@pytest.mark.parametrize(
    ("read", "text"),
    [
        (date("ymd"), "R07.11.03"),
        (date(), "114/11/03"),
        (date("dmy"), "03/11/2568"),
        (date(), "3 พฤศจิกายน 2568"),
        (date(), "2568-11-03"),
        (date(language="th"), "3 พ.ย. 68"),
    ],
)
def test_a_year_of_a_calendar_that_was_not_learned_is_refused(read, text):
    with pytest.raises(Unreadable):
        read(text)


UTC, BERLIN, AS_GIVEN = (
    date(time=True, zone="+00:00"),
    date(time=True, zone="+01:00"),
    date(time=True, offset=True),
)


@pytest.mark.parametrize(
    ("read", "text", "time"),
    [
        (date(time=True), "Mon, 03 Nov 2025 21:15:00 -0800", "2025-11-03T21:15:00"),
        (UTC, "Mon, 03 Nov 2025 21:15:00 GMT", "2025-11-03T21:15:00"),
        (UTC, "Mon, 03 Nov 2025 21:15:00 EST", "2025-11-04T02:15:00"),
        (UTC, "2025-11-03T01:15:00.250+05:30", "2025-11-02T19:45:00"),
        (UTC, "Nov 3, 2025, 9:15 pm (UTC+2)", "2025-11-03T19:15:00"),
        (UTC, "Mon Nov 3 21:15:00 -0300 2025", "2025-11-04T00:15:00"),
        (UTC, "2025-11-03T09:00-08:00", "2025-11-03T17:00:00"),
        (UTC, "3 Nov 2025 09:00-11:00", "2025-11-03T09:00:00"),
        (BERLIN, "3 Nov 2025 21:15 MEZ", "2025-11-03T21:15:00"),
        (BERLIN, "3 Jun 2025 21:15 +0200", "2025-06-03T21:15:00+02:00"),
        (AS_GIVEN, "Mon, 03 Nov 2025 21:15:00 -0800", "2025-11-03T21:15:00-08:00"),
        (date(time=True, offset=True, zone="Z"), "3 Nov 2025 21:15 +0100", "2025-11-03T20:15:00Z"),
        (date("unix", time=True, offset=True, zone="Z"), "1762204500", "2025-11-03T21:15:00Z"),
    ],
)
def test_a_time_is_the_same_instant_in_any_zone(read, text, time):
    assert read(text) == time


@pytest.mark.parametrize(("read", "text"), [(UTC, "3 Nov 2025 21:15 IST"), (AS_GIVEN, "3 Nov 2025 21:15")])
def test_a_zone_is_not_guessed(read, text):
    with pytest.raises(Unreadable, match="time zone"):
        read(text)


@pytest.mark.parametrize(
    ("read", "text"),
    [
        (date(), "3 Nov 2025 (updated 9 Dec 2025)"),
        (date(), "2025-11-03 · 2026-01-05"),
        (date(), "3 Nov 2025 by Ann and Bo, due 9 Dec 2025"),
        (date(), "Monday, 3 November 2025 · closes 2026-01-05"),
        (date(label="filed"), "No. 7 filed 2025-11-03 by Ann 2026-01-05"),
        (date(language="fr", label="publié le"), "Publié le 3 novembre 2025, mis à jour le 9 décembre 2025"),
        (date(), "3 Nov 2025 (brought up to date on 9 Dec 2025)"),
        (date(label="due on"), "Sent on 1 Oct 2025, due on 3 Nov 2025"),
    ],
)
def test_of_two_dates_the_one_in_the_learned_place_is_read(read, text):
    assert read(text) == "2025-11-03"


def test_a_time_is_that_of_its_own_date():
    assert (
        date(time=True, label="ends")("Starts 1 Nov 2025 09:00, ends 3 Nov 2025 17:30")
        == "2025-11-03T17:30:00"
    )


@pytest.mark.parametrize(
    "text",
    [
        *["3 Nov 2025 – 9 Dec 2025", "3 Nov 2025 until Tuesday 9 Dec 2025", "3 Nov 2025, 9 Dec 2025"],
        *[
            "3 Nov 2025 (moved to 9 Dec 2025)",
            "3 Nov 2025 10:00 am - 9 Dec 2025",
            "2025年11月3日から2025年12月9日",
        ],
        *["Updated 9 Dec 2025, posted 3 Nov 2025", "3 Nov 2025 new date: 9 Dec 2025"],
        *["3 Nov 2025, put off to the 9 Dec 2025", "3 Nov 2025 to the end of 9 Dec 2025"],
    ],
)
def test_a_span_or_a_replaced_date_is_refused(text):
    with pytest.raises(Unreadable, match="several dates"):
        date()(text)


def test_words_with_no_figure_are_no_value():
    with pytest.raises(NoValue):
        date()("To be announced")
