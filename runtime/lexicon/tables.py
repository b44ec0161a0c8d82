"""The words in a table's frame."""

from .table import Phrases, Words

# The label of a row that adds the others up.
TOTAL = Phrases(
    en="(?:grand |sub-?)?(?:totals?|sum)",
    de="(?:zwischen|gesamt)?summe|gesamt|insgesamt",
    it="totale",
    nl="totaal",
    sv="totalt|summa",
    pl="razem",
    ru="итого|всего",
    ja="合計",
    zh="合计",
    ko="합계",
)
# What a sortable column's header says for screen readers.
SORT_HINTS = Phrases(en="sort(?:ed)? (?:a|de)scending")
# With a colon, these open a note under a table.
NOTE_LABELS = Words(
    en="note, notes, source, sources, key, legend, abbreviation, abbreviations",
    de="Anmerkung, Anmerkungen, Hinweis, Quelle, Quellen",
    fr="remarque, remarques",
    es="nota, notas, fuente, fuentes",
    it="fonte, fonti",
    nl="bron, opmerking",
)
