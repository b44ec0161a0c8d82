"""How a page says how many records its list has."""

from .table import Phrases, Words

# What is counted, as in "134 results".
RECORDS = Phrases(
    en=r"results?|items?|products?|records?|rows?|entr(?:y|ies)|match(?:es)?|listings?|hits?|articles?",
    de=r"ergebnis(?:se)?|treffer|produkte?|artikel|einträge|angebote?",
    fr=r"résultats?|produits?",
    es=r"resultados?|productos?",
    it=r"risultat[oi]|prodotti",
    nl=r"resultaten",
    pl=r"wyników",
    ru=r"результат\w*|товар\w*",
    ja=r"件",
)
PLURAL_ENDINGS = Words(en="ies, es, s", de="se")
# The words of "1 to 20 of 134".
TO = Words(en="to", de="bis", fr="à", es="a")
OF = Words(en="of", de="von", fr="sur, de", it="di", nl="van", sv="av", da="af", ru="из")
FOUND = Phrases(
    en=r"found|returned|there are|results(?=:)|total|showing|listed|available",
    de=r"gefunden|insgesamt",
    fr=r"trouv\w+",
    es=r"encontr\w+",
    nl=r"gevonden",
    ja=r"全\d+件",
)
# Beside these, a figure is an estimate or the size of a page.
NO_TOTAL = Phrases(
    en=r"about|approx\w*|over|more than|(?:per|a) page|(?:top|last|latest|first|show) \d+",
    de=r"etwa|ca(?=\.)|pro seite",
    fr=r"par page",
)
# Keys in JSON: those that can only be the list's length, and those that may be.
TOTAL_KEYS = Phrases(
    en=rf"total(?:_?(?:count|size|elements|{RECORDS.pattern}))?|num_?found|nb_?hits",
)
COUNT_KEYS = Phrases(en=r"(?!.*page)(?:.*total.*|.*count)")
