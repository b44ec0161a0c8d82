"""The words in a field's name, a class or a key that say which value it is."""

from .prices import FORMER_FIGURE_NAMES
from .table import Phrases, Words

# A neighbour of the value, which equals it until it matters.
OTHER_FIGURES = FORMER_FIGURE_NAMES | Words(en="high, low, max, min, whole, integer")
# The same, beside the word for a price.
OTHER_PRICES = Words(en="base, standard, unit, per, total, lowest, member, net")
PRICE_WORDS = Words(en="price")
# Beside the words for a sale price: what is there only while a price is reduced, is not, or has no cents.
PRICE_STATES = Words(en="new, regular, normal, whole, integer", und="ins")
USUAL_PRICE_KEY = Phrases(en="(?:regular|base)?_?price")

# A text that is written for sharing or for statistics.
COPIES = Words(en="share, sharing, social, tracking, analytics", und="pin, pinterest, seo, gtm")
# Every page has one of these that it does not show.
GENERIC_NAMES = Words(en="title, description")
# A text that may list several names.
BYLINE = Phrases(
    en=r"by|(?:author|byline|creator|writer|editor|reporter)\w*", de=r"autor\w*", fr=r"auteur\w*"
)
# What stands before an author's name.
BYLINE_LEADS = Phrases(
    en="(?:(?:written|posted|published|words|story|recipe) )?by", de="(?:geschrieben )?von", fr="(?:[ée]crit )?par",
    es="(?:escrito )?por", it="di", nl="door", sv="av", da="af",
)  # fmt: skip
# A yes-or-no field with such a word is true where the page says "Sold out".
NEGATIVE = Phrases(en=r"out|no|not|sold|off|closed|un\w*|dis(?!po)\w*", fr="rupture")

# The keys that say what kind of thing an object of a JSON list holds.
KIND_KEYS = Words(
    en="key, label, type, kind, rel, color, colour, currency, symbol, slug", und="__typename, option1"
)
KEY_AND_VALUE = Phrases(en="(?:key|name|label) value")
# These lists are in no order that lasts. In others, such as results or releases, the first may be what is meant.
UNORDERED_LISTS = Words(en="variants, variations, skus, options, sizes, models, plans, editions")

# Figures with such a name are spelled like numbers, and count nothing.
UNCOUNTED = Words(
    en="zip, postcode, postal, phone, tel, fax, version, docket, case, model", de="plz, telefon"
)
# What a column, a class or a key may call the price to pay.
PRICE_NAMES = Words(en="price, cost", de="preis", fr="prix", es="precio", it="prezzo", pt="preço", nl="prijs")
# The key of the figure in an object that also has its unit.
FIGURE_KEYS = Words(en="amount, value")
# The usual name for the first of these tags that a record in RSS, Atom or a sitemap has.
FEED_NAMES = {"url": Words(und="link, loc"), "date": Words(und="pubdate, published, updated, lastmod")}

# What a page shows in place of a text that it does not have.
# These say that there is no value, whatever the field. "NA" may be a country, and "Unknown" an author.
NOT_SET = Phrases(
    und="[-–—]{1,3}",
    en="n/a|none|nobody|no one|(?:not |un)(?:set|assigned|specified)",
    de=r"kein(?:e[rs]?)?|niemand|k\. ?a\.|nicht (?:zugewiesen|gesetzt|angegeben)",
    fr="aucune?|non (?:assignée?|définie?|renseignée?)",
    es="ningun[oa]|sin asignar",
)
NO_VALUE = Phrases(en="n/?a|none|null|unknown|tb[ad]", und=r"[-–—.?]*")

# Names for one thing.
SYNONYMS = (
    Words(en="name, title, headline"),
    Words(en="price, cost, amount"),
    Words(en="description, summary, abstract, intro, lead, subtitle"),
    Words(en="author, byline, creator"),
    Words(en="brand, manufacturer, maker"),
    Words(en="url, link"),
    Words(en="image, picture, photo"),
)
# Names for whether a thing can be bought.
AVAILABILITY = Words(
    en="stock, instock, outofstock, available, availability, unavailable, avail, sold, soldout, inventory, buyable, "
    "purchasable, orderable, saleable, salable",
    de="lager, lieferbar, lieferstatus, lieferbarkeit, verfügbar, verfuegbar, verfügbarkeit, vorrätig, ausverkauft, "
    "vorraetig, vergriffen, bestellbar, erhältlich",
    fr="disponible, disponibilité, dispo, indisponible, épuisé, epuise, rupture",
    es="disponibilidad, existencias, agotado",
    it="disponibile, disponibilità, esaurito",
    pt="estoque, disponível, disponibilidade, esgotado, indisponível",
    nl="voorraad, leverbaar, uitverkocht",
    sv="lagerstatus, slutsåld",
    da="udsolgt",
    nb="utsolgt",
    pl="dostępny, dostępność, niedostępny",
    cs="skladem, dostupnost, vyprodáno",
    ru="наличие, наличии",
    ja="在庫, 在庫あり, 在庫なし, 在庫切れ, 在庫状況, 売り切れ, 品切れ",
    zh="库存, 有货, 缺货, 无货",
)
# A line with such a name says how its thing stands, which may be whether it can be bought.
STATUS = Words(en="status, state, delivery, shipping, dispatch", de="lieferzeit", fr="livraison")
# These say what sort of line tells a thing, and not which thing.
REMARKS = Words(en="info, message, msg, note, notice, label, badge, level, indicator")
# Looser than synonyms: a page may use one of these where a field has another.
RELATED_NAMES = (
    *SYNONYMS,
    AVAILABILITY,
    Words(en="quantity, qty, stock, inventory, available, left, remaining"),
    Words(en="comment, reply, replies, response, answer"),
    Words(en="rating, star, score"),
    Words(en="vote, point, score, like"),
    Words(en="number, id, rank, position"),
    Words(en="topic, category, categories, section, tag"),
)
# In a field's name, these say nothing of what it is about.
EMPTY_NAME_WORDS = Words(en="is, has, in, on, of, out, no, not, for, to, can, num, count, total")
# They say what a part of a page is built of, and not what it holds.
MARKUP_WORDS = Words(
    en="data, test, testid, field, views, item, items, list, value, text, content, wrapper, container, inner, "
    "block, class, id, the, of, product, article",
    und="qa, cy, js, og",
)
