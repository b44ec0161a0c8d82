"""The words around a price, and those in the name of one."""

from .table import Phrases, Words

# Before an amount that is not, or is no longer, what there is to pay.
FORMER_PRICE = Phrases(
    en=r"was|rrp|msrp|formerly|previously|compare at|(?:list|original|old|previous|former) price(?: was)?",
    de="uvp|statt",
    fr="avant",
    es="antes",
)
# Before a former price only if another price stands beside it.
REGULAR_PRICE = Phrases(en="regular price(?: was)?")
SAVINGS = Phrases(en="(?:you )?save", de="spare?n?")
NOW = Words(en="now")  # before the price of a sale
# In a heading over the page's own price.
BUYING = Words(
    en="price, sale, offer, buy, choose, select, stock", de="preis", fr="prix", es="precio", it="prezzo"
)
OFF = Words(en="off")
CHARGES = Phrases(en="shipping|delivery|postage|deposit", de="versand(?:kosten)?", fr="livraison", es="envío")
FREE = Words(en="free", de="gratis, kostenlos", fr="gratuit")
# Between the two ends of a range.
UP_TO = Words(en="to", de="bis", fr="à")

# A script names the qualifier that it learned, and refuses any other. So a word that is added to these four tables
# makes stale the skills whose pages have it.
PRICE_QUALIFIERS = Phrases(
    en=r"was|rrp|msrp|(?:you )?save|(?:list|regular|original) price(?: was)?|off|deposit|up to|payments?|"
    r"instal+ments?|orders? over|(?<!free )(?:shipping|delivery|postage)(?=:? \W?\d)|"
    r"(?:shipping|delivery) (?:over|from)|ex(?:cl)?\.? (?:vat|tax)",
    de=r"uvp|statt|spare?n?|zzgl\.? mwst",
    fr="avant",
    es="antes",
    und="usd|cad|aud|nzd|mxn|sgd|hkd",
)
PER_WHAT = Words(en="mo, month, yr, year, week, day, hour, hr, lb, oz", de="monat, jahr, stunde", und="kg")
# What a unit price is for, beside the units of measure; and what may stand before one.
PIECES = Words(
    en="piece, pc, item, unit, each, ea, count, ct, litre, liter, metre, meter",
    de="stück, stk, st, kilogramm, gramm",
    fr="pièce, unité, mètre, kilo",
    es="unidad, ud, litro",
    it="pezzo, pz",
    nl="stuk",
    ja="個, 本, 枚",
)
UNIT_PRICE = Words(en="unit price", de="grundpreis, entspricht", fr="soit, prix unitaire", ja="単価")
MULTIBUY = Phrases(en=r"(?:\d+|two|three) (for|x)")
TIME_UNITS = Words(en="minute, hour, day, week, month")
PER = Words(en="per, a, an", de="pro")

# In a class, a key or a field's name.
_COMPARED = Words(en="compare, original")
# In a price's class, these say that it is struck out: the first as whole words, the second as any part.
STRUCK_PRICE_WORDS = Words(en="old, was")
STRUCK_PRICE_PARTS = _COMPARED | Words(en="crossed, strike")
# These name a former figure even without the word for a price.
FORMER_FIGURE_NAMES = STRUCK_PRICE_WORDS | _COMPARED | Words(en="previous, rrp, msrp")
FORMER_PRICE_NAMES = (
    FORMER_FIGURE_NAMES
    | STRUCK_PRICE_PARTS
    | Words(en="orig, struck, list, regular, prev, former, before, full, retail")
)
SALE_PRICE_NAMES = Words(en="sale, special, discount, discounted, promo, deal, reduced, now")
# Between a price and a number that says how much it is for.
QUANTITY = Words(en="from, each, pack, packs, box, set, min, inc, incl", de="ab, inkl", fr="dès", es="desde")
