"""What a page says in or beside its list, in the place of records."""

from .currencies import SIGNS
from .table import Phrases, Words

_THINGS = (
    "results?|match(?:es)?|records?|rows|items?|products?|entries|listings?|posts?|data|hits|goods|documents?|"
    "events?|articles?|offers?|notices?|jobs?|positions?|openings?|vacancies|"
    "issues|tickets|tasks|bugs|topics|threads|discussions|pages"
)
NO_RESULTS = Phrases(
    en=rf"(?<![\d.,{SIGNS}])(?:no|0|zero) (?:\w+ ){{0,2}}(?:{_THINGS})|"
    r"no (?:\w+ ){1,3}(?:found|match\w*|yet|available|published|posted|issued|released|scheduled|today)|"
    r"(?:contains|there are(?: currently)?) no \w+|"
    r"nothing (?:was )?(?:found|here|assigned|to (?:show|display|list)|match\w*)|did(?: not|n't) match any|"
    r"(?:could(?: not|n't)|can't) find (?:any\w*|\w+ matching)|"
    "(?:category|collection|list|catalog(?:ue)?|shop|store) is (?:currently )?empty",
    de=r"(?:keine|0) (?:\w+ )?(?:ergebnisse|treffer|einträge|produkte|artikel|angebote)|nichts gefunden|"
    r"keine (?:\w+ ){1,3}(?:gefunden|vorhanden|verfügbar)",
    fr=r"(?:aucun|0) (?:résultat|produit|article)s?|aucune? (?:\w+ ){1,3}(?:trouv|disponible|ne corr)\w*",
    es=r"(?:sin|no hay|0) resultados|no se (?:han )?encontra\w+|no hay (?:\w+ )?(?:productos|artículos|ofertas)",
    it="nessun (?:risultato|prodotto|articolo)",
    pt="nenhum (?:resultado|produto|item)",
    nl=r"geen (?:resultaten|producten|artikelen|vacatures)|geen (?:\w+ ){1,2}gevonden",
    pl="brak (?:wyników|produktów|ofert)|nie znaleziono",
    sv="inga (?:resultat|produkter|träffar)",
    no="ingen (?:produkter|varer|resultater|treff)",
    fi="ei tuloksia",
    tr="(?:sonuç|ürün) bulunamadı",
    cs="žádné (?:výsledky|produkty)",
    ru=r"ничего не найдено|(?:товар|результат)\w* не найден\w*|нет (?:товаров|результатов)",
    ja=r"\w*(?:見つかりません|該当する\w+(?:ありません|ございません)|(?<!\d)0\s?件)\w*",
    zh=r"\w*(?:[暂暫][无無][商数结結]|没有找到)\w*",
    ko=r"\w*결과가 없습니다",
)
# Before a noun, these say that there is none of it.
NONE_OF = Words(
    und="0", en="no, zero", de="kein, keine", fr="aucun, aucune, pas de", es="sin, no hay", nl="geen"
)
# With one of these, such a notice is about something other than the page's list.
OTHER_LISTS = Phrases(
    en=r"cart|basket|there are no (?:reviews|comments|ratings)|"
    r"(?:wish|watch|compar\w+|shopping) ?list|no \w+ (?:needed|required)",
    de=r"\w*(?:bewertung|kommentar)\w*",
    fr="avis|commentaires?",
    nl=r"beoordeling\w*|geen reviews",
)
# Over what is shown in place of an empty list.
INSTEAD = Phrases(en=r"popular|(?:may|might) (?:also )?like|recommended|suggest\w*|instead|best ?sellers")
# A heading of suggestions that has one of these speaks to the visitor, and so heads none of the list's own records.
TO_THE_VISITOR = Words(en="you, also, recently, these", de="auch", fr="aussi", es="también", it="ti")

# A link at a list's end that leads to another list has a word for where to, and no others but these.
LINK_TARGETS = Words(
    en="archive, archives, archived, more, all, older, newer, next, previous, back, parent",
    de="archiv, mehr, alle, weitere, zurück",
)
LINK_VERBS = Words(en="view, see, show, read, load")
LINK_FILLERS = Words(
    en="to, top, the, of, page, directory, posts, entries, items, results, news, events, years",
    de="anzeigen, zum",
)
