"""The words that change what a number means."""

from functools import cache
from typing import Any, Literal

from .table import Phrases, Words

# By power of ten: the words that can be nothing else, in any case.
SCALES = {
    2: Words(zh="百", ko="백"),
    3: Words(en="thousand", zh="千", ko="천"),
    4: Words(zh="万, 萬", ko="만"),
    5: Words(en="lakh, lakhs, lac, lacs"),
    6: Words(en="million, millions", de="millionen"),
    7: Words(en="crore, crores"),
    8: Words(zh="億, 亿", ko="억"),
    9: Words(en="billion", de="milliarde, milliarden", fr="milliard, milliards"),
    12: Words(en="trillion", ja="兆", ko="조"),
}
# The same for short forms, in the case in which they are written. Many may also be a unit.
SHORT_SCALES = {
    3: Words(en="k, K", de="Tsd", ru="тыс"),
    6: Words(en="m, M, mn", de="Mio", ru="млн"),
    9: Words(en="B, bn", de="Mrd", ru="млрд"),
    12: Words(en="T, tn"),
}
RUPEE_SCALES = {5: Words(en="L"), 7: Words(en="Cr, cr")}
RUPEES = Words(und="₹, INR", en="Rs")
# A number before one of these is not what its digits say, whether or not the scale is known.
MAGNITUDES = Phrases(
    en=r"(?:[kKMB]|mn|bn|(?i:thousand|[mbt]r?illi[oa]\w*|lakhs?|crores?))(?!\w)",
    de=r"(?:[MT]io|Mrd|Tsd)(?!\w)",
    es=r"(?i:mil)(?!\w)",
    ru=r"(?i:тыс|млн)(?!\w)",
    zh="[万萬億亿千]",
    ko="[만억]",
)
# The same after a currency's sign. Elsewhere they may be units.
MAGNITUDES_OF_MONEY = Words(en="m, b, t, T, MM, mm, tn, trn, mln, Cr, L")
# Marks of a direction. Japanese accounts write a loss with the triangle that elsewhere means a rise.
MINUS = "-−"
DASHES = f"{MINUS}–‒‑‐﹣－"  # Each is a minus where it touches a figure.
RISES, FALLS = "▲△▴▵↑⇧⬆↗⏶🔺🔼", "▼▽▾▿↓⇩⬇↘⏷🔻🔽"
# Before or after a figure, these may stand for its sign.
DEBIT, CREDIT = Words(en="DR, Dr, dr, DB, Db"), Words(en="CR, Cr, cr")
SIGNS_BEFORE = Phrases(
    en=r"minus|neg(?:ative|\.)|down|(?:loss|deficit)(?: of)?|debit",
    und="ー|➖",
    de="verlust",
    fr="moins",
    es="menos",
    ja="マイナス|赤字",
    zh="负|亏损",
)
# The same after an amount of money only, as in "12,00 S", and unlike in "1 credit".
SIGNS_AFTER_MONEY = Phrases(
    en="(?i:debit|credit|loss|deficit|overdrawn)|OD|[DC]",
    de="[SH]|Soll|Haben",
    fr="débit|crédit",
    ja="の?赤字",
)
# Small counts as they are spelled before their noun, as in "One comment".
_FROM_TWO = "two three four five six seven eight nine ten eleven twelve".split()
COUNT_WORDS = {
    0: Words(
        en="no, zero",
        de="kein, keine",
        fr="aucun, aucune",
        es="ningún, ninguna, sin",
        it="nessun, nessuna",
        pt="nenhum, nenhuma",
        nl="geen",
    ),
    1: Words(en="one", de="ein, eine", fr="un, une", es="un, una", it="uno", pt="um, uma", nl="een, één"),
    **{count: Words(en=word) for count, word in enumerate(_FROM_TWO, 2)},
}
# Things that are counted, and so do not come in thousandths.
COUNTED_THINGS = Words(
    en="reviews, ratings, votes, comments, views, results, items, sold, in stock, followers, downloads",
    de="bewertungen",
    fr="avis",
    es="reseñas, opiniones",
    it="recensioni",
)
# By what they measure. Scripts store these names.
UNITS: dict[Literal["weight", "length", "area", "volume", "duration"], Phrases] = {
    "weight": Phrases(und="[mk]?g|t", en="lbs?|oz"),
    "length": Phrases(und="[mck]?m", en="in|ft|mi|miles"),
    "area": Phrases(und="[ck]?m[²2]|ha", en=r"sq\.? ?(?:ft|mi?|km)|(?:ft|mi)[²2]|acres"),
    "volume": Phrases(und="[mcd]?l", en=r"fl\.? oz|gal"),
    "duration": Phrases(en="min(?:ute)?s?|h|h(?:ou)?rs?|days?|weeks?"),
}


@cache
def scales_in(language: str) -> dict[str, int]:
    """By CLDR, what each of a language's words after a figure multiplies it by, as "mln" does in Polish."""
    from babel import Locale, UnknownLocaleError

    try:
        formats: Any = Locale.parse(language.replace("-", "_")).compact_decimal_formats
    except (ValueError, UnknownLocaleError):
        return {}
    scales: dict[str, int] = {}
    for by_count in formats.values():
        for by_size in by_count.values():
            for size, form in by_size.items():
                if (
                    word := " ".join(form.suffix[0].replace("'", "").split()).rstrip(".")
                ) and "0" in form.pattern:
                    scales[word] = int(size) // 10 ** (form.pattern.partition(";")[0].count("0") - 1)
    return scales
