"""The words for yes and no, and for in stock and sold out."""

from .table import Phrases, Words

CROSSES = "✗✘✕✖×❌"
TICKS = "✓✔✅"
YES = Words(
    und=f"1, {', '.join(TICKS)}",
    en="yes, y, true, on, open, in stock, ready to ship, available, available now, low stock, "
    "limited stock, "
    "limited availability, add to cart, add to basket, add to bag, buy now",
    de="ja, auf Lager, vorrätig, lieferbar, sofort lieferbar, verfügbar, in den Warenkorb",
    fr="oui, en stock, disponible, ajouter au panier",
    es="sí, si, añadir al carrito",
    it="disponibile",
    pt="sim, disponível, em estoque",
    nl="op voorraad, leverbaar",
    sv="i lager",
    da="på lager",
    pl="tak, dostępny",
    cs="skladem",
    ru="да, в наличии",
    ja="在庫あり, 在庫有り, カートに入れる, カートに追加",
    zh="有货, 有貨, 现货",
    ko="재고 있음",
)
NO = Words(
    und=f"0, {', '.join(CROSSES)}",
    en="no, n, false, off, closed, out of stock, sold out, not in stock, unavailable, not available, "
    "currently unavailable, no longer available, temporarily out of stock, discontinued",
    de="nein, ausverkauft, vergriffen, nicht auf Lager, nicht lieferbar, nicht verfügbar",
    fr="non, épuisé, rupture de stock, en rupture de stock, indisponible",
    es="agotado, no disponible, sin stock",
    it="esaurito, non disponibile",
    pt="não, esgotado, indisponível",
    nl="nee, uitverkocht, niet op voorraad",
    sv="slutsåld, slut, tillfälligt slut, slut i lager, slut på lager",
    da="udsolgt",
    nb="utsolgt",
    pl="nie, niedostępny",
    cs="vyprodáno",
    ru="нет, нет в наличии",
    ja="在庫なし, 売り切れ, 在庫切れ, 品切れ, 完売",
    zh="缺货, 无货, 缺貨, 售罄",
    ko="품절, 일시품절, 재고 없음",
)
# A whole text that says how many are left. Its group is the count, if it has one.
SOME_LEFT = Phrases(
    en=r"(?:hurry\W+)?(?:only |just )?(?:(\d+)\+?|(?:last )?one|last few|(?:a )?few)(?: (?:items?|units?|pieces?))? "
    r"(?:left|remaining|in stock|available)\b(?: in stock)?(?: [-–—(].*|\W*)",
    de=r"nur noch (\d+)(?: stück)?(?: verfügbar| auf lager| übrig)?\W*",
)
# They mean yes or no only as all of a text, or before a remark.
ANSWERS = Words(
    en="yes, no", de="ja, nein", fr="oui, non", es="sí", pt="sim, não", nl="nee", pl="tak, nie", ru="да, нет"
)
BARE = ANSWERS | Words(und="0, 1", en="y, true, on, open, n, false, off, closed", es="si", sv="slut")
# They may be said of anything, as in "More colours available". So only `FILLERS` may stand beside them.
VAGUE = Words(
    en="available, available now, unavailable, not available, currently unavailable, no longer available",
    de="verfügbar, lieferbar, nicht verfügbar",
    fr="disponible, indisponible",
    es="no disponible",
    it="disponibile, non disponibile",
    pt="disponível, indisponível",
    nl="leverbaar",
    pl="dostępny, niedostępny",
)
FILLERS = Words(
    en="now, yet, again, still, currently, temporarily, presently, longer, sorry, at, the, moment, time, "
    "online, immediately, today, this, item, product, is, it, for, to, order, "
    "delivery, dispatch, purchase, buy, only, units, items",
    de="wieder, derzeit, zurzeit, zur, zeit, momentan, leider, mehr, jetzt, sofort, noch, online, artikel, ist, stück",
    fr="de, à, actuellement, temporairement, nouveau, immédiatement, en, ligne, produit, article",
    es="ya, ahora, nuevo, producto",
    it="subito, di, nuovo, prodotto",
    pt="novamente, agora, produto",
    pl="produkt, ponownie, od, ręki",
)
NEGATIONS = Phrases(
    en=r"not|no|none|nothing|never|\w+n['’]t",
    de=r"nicht|kein\w*",
    fr=r"pas|plus(?! que)|non|aucun\w*",
    es="sin",
    pt="não|sem",
    nl="niet|geen",
    sv="ej|inte|slut",
    da="ikke",
    pl="nie|brak",
    cs="není|nejsou",
    ru="не|нет",
    ja="ません|ない|無し",
    zh="[没無无不未]",
    ko="없|않",
)
# They make it a wish, a forecast, a near miss, or true of another time or place.
HEDGES = Phrases(
    en=r"soon|shortly|when|whenever|once|if|notif\w+|alerts?|remind\w*|e-?mail|tell|know|check|see|expect\w*|due|"
    r"will|be|\w+['’]ll|may|might|should|coming|arriv\w+|await\w*|almost|nearly|usually|normally|often|likely|"
    r"was|were|previously|before|later|next|pre-?order\w*|back-?order\w*|supplier|manufacturer|other|"
    r"elsewhere|similar|alternatives?|some|partly|partially|risk|eta",
    de=r"bald|kürze|demnächst|wenn|sobald|benachrichtig\w+|voraussichtlich|wird|fast|beinahe|vorbestell\w+|lieferant\w*",
    fr=r"bientôt|prochainement|quand|lorsque|dès|alert\w+|prév\w+|sera|presque|précommande|fournisseur|retour",
    es=r"pronto|próximamente|cuando|av[ií]s\w+|casi|estará",
    it=r"presto|quando|quasi",
    pt=r"breve|quase",
    nl=r"binnenkort|zodra|wanneer|bijna|verwacht",
    sv=r"snart|nästan|när",
    da=r"næsten|når",
    pl=r"wkrótce|prawie|powiadom\w*",
    cs=r"brzy|téměř|dodavatele",
    ru=r"скоро|почти|когда|будет|ожидается",
    ja="予定|間近|次第|通知|お知らせ",
    zh="即将|预计|通知|提醒",
    ko="임박|예정|알림",
)
# After "in stock", they begin the time from which it is.
FROM_A_TIME = Phrases(
    en=r"from|on|by|after|within|tomorrow|in(?= (?:\d|an?\b|one|two|three))|\w+day(?<!today)|"
    r"jan\w*|feb\w*|mar(?:ch)?|apr\w*|june?|july?|aug\w*|sep\w*|oct\w*|nov\w*|dec\w*",
    de="ab|am|morgen",
    fr="partir|le|dans|sous|demain",
    es="el|mañana",
    nl="vanaf|over",
)
# A remark with one of these is about sending the thing, and not about having it.
DELIVERY = Phrases(
    en=r"\bship|deliver|dispatch|^order\b|collect|returns",
    de="versand|lieferung|lieferzeit",
    fr="expédi|livr",
    es="envío|entrega",
)
