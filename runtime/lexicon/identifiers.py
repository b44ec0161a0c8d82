"""The last words of field names that say that a field tells records apart."""

from .table import Words

ID_NAMES = Words(
    en="id, pid, itemid, productid, articleid, ticker, symbol",
    und="uuid, guid, sku, isbn, asin, ean, gtin, doi",
)
CODE_NAMES = Words(en="code, number, num, no, ref, reference, key, slug", de="nr, nummer", es="numero")
# Whole names of a column that counts the rows, if its figures are small.
POSITION_NAMES = Words(
    en="no, rank, ranking, position, pos, place, index, row, row_number, line_number",
    de="nr, rang, platz", fr="classement", es="puesto, posicion, posición", it="posizione", pt="posição",
    nl="plaats, positie", pl="miejsce, pozycja", ru="место, позиция", ja="順位", zh="排名", ko="순위",
)  # fmt: skip
# Whole names of what a record is called, the likeliest first.
TITLE_NAMES = Words(en="name, title, headline")
# Whole names of a record's own id, link or name, and not those of its author, say.
OWN_NAMES = Words(en="id, url, link") | TITLE_NAMES
# The few by which a script may pick one object of a JSON list, such as a product's variant, the surest first.
IDENTIFYING_KEYS = Words(en="sku, id, code, name, title, size")
