"""The last words of field names that say that a field tells records apart."""

from .table import Words

ID_NAMES = Words(
    en="id, pid, itemid, productid, articleid, ticker, symbol",
    und="uuid, guid, sku, isbn, asin, ean, gtin, doi",
)
CODE_NAMES = Words(en="code, number, num, no, ref, reference, key, slug", de="nr, nummer", es="numero")
# Whole names of a column that counts the rows, if its figures are small.
POSITION_NAMES = Words(en="no, rank, position, place, row, row_number, line_number", de="nr")
# Whole names of what a record is called, the likeliest first.
TITLE_NAMES = Words(en="name, title, headline")
# Whole names of a record's own id, link or name, and not those of its author, say.
OWN_NAMES = Words(en="id, url, link") | TITLE_NAMES
# The few by which a script may pick one object of a JSON list, such as a product's variant, the surest first.
IDENTIFYING_KEYS = Words(en="sku, id, code, name, title, size")
