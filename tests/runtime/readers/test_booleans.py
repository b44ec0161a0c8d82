"""A known phrase for yes or no among other words."""

import pytest

from wellworn.runtime import boolean
from wellworn.runtime.readers import NoValue


@pytest.mark.parametrize(
    "text",
    [
        *[
            "Back in stock",
            "Only 3 left in stock",
            "In stock (22 available)",
            "Hurry, only 2 left!",
            "12 in stock",
        ],
        *[
            "In stock and ready to ship",
            "In stock – ships on Monday",
            "Yes, it's in stock",
            "Available again",
        ],
        *["In stock, order within 2 hours", "Plenty in stock", "Availability: In stock", "✔ 5 available"],
        *[
            "Only 4 left in stock - order soon.",
            "In stock, ships in 2 days",
            "In stock now!",
            "In stock today",
        ],
        *[
            "Wieder auf Lager",
            "De nouveau en stock",
            "Weer op voorraad",
            "Снова в наличии",
            "残り3点 在庫あり",
        ],
        *["Auf Lager, Lieferzeit 1-2 Tage", "Nur noch 2 auf Lager", "In stock (10+)", "In stock: 12"],
        *[
            "In stock (can be backordered)",
            "Sofort verfügbar, Lieferzeit: 1-3 Tage",
            "Yes (since 2020)",
            "Yes[1]",
        ],
    ],
)
def test_yes(text):
    assert boolean()(text) is True
    assert boolean(negated=True)(text) is False


@pytest.mark.parametrize(
    "text",
    [
        *[
            "Not in stock",
            "No longer in stock",
            "0 in stock",
            "Sorry, this item is sold out",
            "Sold out online",
        ],
        *[
            "Out of stock – notify me when available",
            "Sold out, back in stock soon",
            "Not currently available",
        ],
        *["This isn't available", "Leider ausverkauft", "Derzeit nicht auf Lager", "Ej i lager", "没有货"],
        *["Plus en stock", "Niet leverbaar", "Ikke på lager", "Tillfälligt slut", "Currently unavailable."],
        *["No, sorry", "Out-of-stock item", "Not yet available"],
    ],
)
def test_no(text):
    assert boolean()(text) is False


@pytest.mark.parametrize(
    "text",
    [
        *["Back in stock soon", "Notify me when in stock", "In stock on 5 March", "In stock (from 5 March)"],
        *["Expected back in stock", "In stock in 3 days", "Available for pre-order", "Available from May"],
        *["More colours available", "Almost sold out", "Never out of stock", "In stock: no", "In stock: 0"],
        *["In stock online, sold out in stores", "Is it in stock?", "No reviews yet", "Open box", "Ask us"],
        *["Bald wieder auf Lager", "Bientôt disponible", "Lieferbar ab Mai", "In stock at supplier"],
        *["Back in stock Friday", "Available on backorder", "Free delivery not available", "Sold out soon"],
        *[
            "In stock: 12 March",
            "2 sizes sold out",
            "No. 5",
            "In stock (pre-order)",
            "Restocking: back in stock in a week",
        ],
    ],
)
def test_other_words_are_no_value(text):
    with pytest.raises(NoValue):
        boolean()(text)


def test_the_sites_own_words_are_known_among_others_too():
    read = boolean(true=["On the shelf"], false=["On loan"])
    assert [read(text) for text in ["Back on the shelf", "On loan until 5 May", "Not on the shelf"]] == [
        True,
        False,
        False,
    ]
    with pytest.raises(NoValue):
        read("On the shelf soon")
