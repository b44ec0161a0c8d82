"""A page with no records is stale, unless it says that there are none."""

import re
from dataclasses import KW_ONLY, dataclass
from itertools import islice

from ..dom import Element, Text, lines_of
from ..locators import Embedded, Locator, Path
from ..page import Page

_THINGS = (
    "results?|match(?:es)?|records?|rows|items?|products?|entries|listings?|posts?|jobs?|data|hits|"
    "positions?|openings?|vacancies|events?|articles?|offers?|filings?|notices?|opinions?"
)
_SAYS_NONE = (
    rf"(?<![\d.,$€£])\b(?:no|0|zero) (?:\w+ ){{0,2}}(?:{_THINGS})\b|\bno (?:\w+ ){{1,3}}(?:found|match|yet)|"
    r"\bnothing (?:was )?(?:found|here|to show|match)|did(?: not|n't) match any|(?:could(?: not|n't)|"
    r"can't) find (?:any|\w+ matching)|not hiring|"
    r"\b(?:keine|0) (?:\w+ )?(?:ergebnisse|treffer|einträge|produkte|artikel|angebote)|nichts gefunden|"
    r"\b(?:aucun|0) (?:résultat|produit|article)|\b(?:sin|no hay|0) resultados|no se (?:han )?encontra|"
    r"nessun risultato|nenhum resultado|geen resultaten|brak wyników|inga resultat|ничего не найдено|"
    r"見つかりません|該当する\w+(?:ありません|ございません)|(?<!\d)0\s?件|没有找到|결과가 없습니다"
)
_INSTEAD = r"popular|(?:may|might) (?:also )?like|recommended|suggest|instead|best ?sellers"
_ELSEWHERE = "header, nav, footer, aside, [class*=cart], [class*=basket], select"


@dataclass(frozen=True, slots=True)
class Empty:
    """Where on the page a message such as "No results" counts as the list being empty."""

    _: KW_ONLY
    within: str

    def is_announced(self, page: Page) -> bool:
        areas: list[Element] = page.root.select(self.within) if page.kind == "html" else []
        lines = (
            line.lower().replace("’", "'")
            for area in areas
            for line in lines_of(area, _ELSEWHERE, page.unseen.tops)
        )
        return any(
            len(line) < 200 and re.search(_SAYS_NONE, line) and not re.search("cart|basket", line)
            for line in lines
        )


def follows_no_results(first: object, claimed: int | None) -> bool:
    """Whether the records only stand in for an empty list, as after "No results. Popular products:"."""
    if not isinstance(first, Element):
        return False
    texts = (
        node for node in islice(first.preceding, 40) if isinstance(node, Text) and not node.data.isspace()
    )
    words = " ".join(node.data for node in islice(texts, 4)).lower().replace("’", "'")
    if not re.search(_INSTEAD, words):
        return False
    return claimed == 0 or bool(re.search(_SAYS_NONE, words) and not re.search("cart|basket", words))


def is_empty_data(locator: Locator, page: Page) -> bool:
    """Whether a JSON list is there with nothing in it, or a feed with no entries."""
    if isinstance(locator, Path):
        return locator.value(page, page.root) == []
    if isinstance(locator, Embedded):
        return [] in locator.values(page, page.root)
    if page.kind == "xml":
        return bool(page.root.select_one("rss > channel, feed")) and not page.root.select_one("item, entry")
    return False
