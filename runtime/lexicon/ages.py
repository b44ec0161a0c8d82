"""The forms of an age, such as "3 hours ago". They come from CLDR; the tables have what sites write and it lacks."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from .table import Words
from .time_units import DAY, HOUR, MINUTE, MONTH, SECOND, WEEK, YEAR

ROUGHLY = Words(
    en="about, over, almost, less than, more than", de="etwa, ca", fr="environ", es="cerca de", ru="около"
)
# In place of the count.
ONE = Words(
    en="a, an, one, a few, few, several", de="einem, einer, wenigen, ein paar", fr="un, une, quelques",
    es="un, una, unos", pt="um, uma, alguns", it="un, una, pochi", nl="een", ru="несколько",
)  # fmt: skip
JUST_NOW = Words(
    en="just now, moments ago, a moment ago", de="gerade eben, soeben, gerade", fr="à l'instant",
    es="ahora mismo, justo ahora, hace un momento", pt="agora mesmo", it="proprio ora, poco fa",
    nl="zojuist, zonet", sv="just nu, nyss", pl="przed chwilą", cs="právě teď", ru="только что", uk="щойно",
    tr="az önce", id="baru saja", vi="vừa xong", ja="たった今", zh="刚刚, 剛剛", ko="방금, 방금 전",
)  # fmt: skip
# After a length of time, beside CLDR's own word.
AGO = Words(pt="atrás", es="atrás")
# Beside CLDR's spelling of the same unit.
SPELLINGS = {"か月": ("ヶ月", "ヵ月", "カ月"), "小时": ("个小时",)}
# After an age's words, they make it a length of something: "il y a 2 ans de garantie".
OF = Words(fr="de, d", es="de", pt="de")

Unit = Literal["second", "minute", "hour", "day", "week", "month", "year"]
_UNITS: dict[Unit, int] = {
    "second": SECOND, "minute": MINUTE, "hour": HOUR, "day": DAY, "week": WEEK, "month": MONTH, "year": YEAR,
}  # fmt: skip
_NAMED: list[tuple[Unit, int]] = [
    ("second", 0), ("day", 0), ("day", 1), ("day", 2), ("week", 1), ("month", 1), ("year", 1),
]  # fmt: skip
_COUNTS = (1, 2, 3, 5, 11, 21, 100)  # which meet each plural form
# Locales that spell ages otherwise than their language's main one: "3 hrs ago".
_REGIONAL = ("en_CA", "en_AU", "pt_PT", "es_MX", "zh_Hant_HK")


@dataclass(frozen=True, slots=True)
class Form:
    """A text that stands for `count` units of so many seconds: that long ago, or else just that long."""

    text: str
    count: int
    unit: int
    is_age: bool


def locales(*, latin: bool) -> list[str]:
    """Those of all countries' official languages that are written in Latin letters, or those that are not."""
    from babel import localedata
    from babel.core import get_global

    names: set[str] = set(_REGIONAL)
    for languages in get_global("territory_languages").values():
        for name, use in languages.items():
            if use.get("official_status") in ("official", "de_facto_official") and localedata.exists(name):
                names.add(name)
    likely = get_global("likely_subtags")
    in_full = {name: name if len(name) > 5 else likely.get(name.partition("_")[0], "") for name in names}
    return sorted(name for name in names if ("Latn" in in_full[name]) == latin)


def forms(locale: str) -> Iterator[Form]:
    """A locale's ages and lengths of time, with a count of each plural form."""
    from babel import Locale
    from babel.dates import format_timedelta, get_relative_name

    known = Locale.parse(locale)
    for unit, count in _NAMED:
        if name := get_relative_name(unit, -count, locale=known):
            yield Form(name, count, _UNITS[unit], is_age=True)
    for count in {known.plural_form(count): count for count in _COUNTS}.values():
        for unit, size in _UNITS.items():
            for width in ("long", "short", "narrow"):
                for is_age in (True, False):
                    # The threshold keeps it from choosing a greater unit.
                    text = format_timedelta(-count * size, unit, 1_000, is_age, width, known)
                    yield Form(text, count, size, is_age)
