"""The words of a list's pager."""

from .table import Phrases, Words

NEXT = Words(
    en="next, older, less recent, more, load more, show more, view more",
    de="weiter, vor, nächste, nächster, nächstes, mehr",
    fr="suivant, suivante, suivants, suivantes",
    es="siguiente, siguientes",
    pt="próxima, próximo, seguinte",
    it="successiva, successivo, avanti",
    nl="volgende",
    sv="nästa",
    da="næste",
    no="neste",
    fi="seuraava",
    pl="następna, dalej",
    cs="další",
    sk="ďalšia",
    hu="következő",
    ro="următoarea",
    tr="sonraki, ileri",
    ru="далее, дальше, следующая, вперед, вперёд",
    uk="наступна",
    el="επόμενη",
    ja="次, 次へ, 次のページ, 次のページへ",
    zh="下一页, 下一頁, 下页",
    ko="다음",
    ar="التالي",
    he="הבא",
    fa="بعدی",
    hi="अगला",
    th="ถัดไป",
    vi="tiếp",
    id="berikutnya, selanjutnya",
)
PAGE = Words(
    en="page", de="seite", es="página", it="pagina", sv="sida", da="side", fi="sivu", pl="strona", cs="strana",
    tr="sayfa", ru="страница",
)  # fmt: skip
# Beside a word for next, as in "Go to next page" and "Older posts".
BESIDE_NEXT = Words(en="go, to, results, posts, entries")
# What a calendar moves on by, as a link's word or a parameter's name.
PERIODS = Words(
    en="month, week, day, year, date, calendar, cal", de="monat, woche, jahr, datum", fr="mois, semaine, jour, année",
    es="mes, semana, día, año, fecha", it="mese, settimana, giorno, anno", nl="maand, dag, jaar", pt="mês, ano",
)  # fmt: skip
# In a link that says "next", and leads to something else than the rest of a list.
NOT_A_PAGE = PERIODS | Words(
    en="article, post, story, chapter, lesson, episode, topic, thread, product",
    de="beitrag, kapitel", fr="chapitre, billet", es="artículo, capítulo", it="articolo, capitolo",
    nl="hoofdstuk", pt="artigo",
)  # fmt: skip
# On the first of several pages.
FIRST_OF_SEVERAL = Phrases(und=rf"{PAGE.pattern} 1 ?(?:/|[^\W\d]{{1,4}}) ?(?:[2-9]|[1-9]\d+)")
# Between the records that a page shows and the list's length.
RANGE_OF_A_TOTAL = Phrases(en=r"\b1 ?(?:-|–|to) ?(\d{1,6}) of (\d[\d,]{0,11})")
# The start of a control that loads more of a list.
LOAD_MORE = Phrases(
    en=r"(?:load|show|see|view) (?:\d+ )?more",
    de=r"(?:mehr|weitere)(?: \w+)? (?:laden|anzeigen)",
    fr="(?:voir|afficher|charger) plus",
    es="(?:ver|cargar|mostrar) m[áa]s",
    pt="(?:ver|mostrar|carregar) mais",
    it="(?:mostra|carica) altr[io]",
    nl="(?:toon|laad) meer|meer laden",
    sv="visa fler",
    ru="показать ещ[её]",
    ja="もっと見る",
    zh="加载更多",
)
# A part of each of those, which is quick to look for.
LOAD_MORE_HINTS = Words(
    en="more", de="mehr, weitere", fr="plus", es="más, mas", pt="mais", it="altr", nl="meer", sv="fler",
    ru="ещ", ja="もっと", zh="更多",
)  # fmt: skip
