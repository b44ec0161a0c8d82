"""The price to pay, where some records or pages are on sale."""

import pytest
from learning import Learned, response

from wellworn.compiler.induction.fields import Case, choose_field
from wellworn.compiler.needs import Declined
from wellworn.runtime.document import Document

NAMES = ["Oar", "Main sail", "Tide clock", "Deck lamp", "Anchor", "Fender"]
USUAL = '<span class="amount">{now} €</span>'
SALES = [
    "<s>{was} €</s> <strong>{now} €</strong>",
    '<span class="price-before">{was} €</span> <span class="hot">{now} €</span>',
    '<span class="amount">statt {was} €</span> <em>{now} €</em>',
    '<span class="amount" style="text-decoration: line-through">{was} €</span> <b>{now} €</b>',
]
PRICES = [12.5, 310.0, 42.25, 18.9, 96.0, 7.75]


def card(markup, name, price):
    return f"<li><h3>{name}</h3>{markup.format(now=f'{price:.2f}', was=f'{price + 10:.2f}')}<p>Brass</p></li>"


def shop(*markups):
    return f"<ul>{''.join(map(card, markups, NAMES, PRICES))}</ul>"


@pytest.mark.parametrize("sales", [(sale, USUAL) for sale in SALES] + [SALES[:2]])
@pytest.mark.parametrize("spelled", [float, "{:.2f}".format, "{:.2f} €".format])
def test_records_on_sale_that_nobody_labelled_give_the_price_to_pay(sales, spelled):
    learned = Learned(
        shop(USUAL, USUAL, sales[0], USUAL, sales[1], USUAL), [{"name": "Oar", "preis": spelled(12.5)}]
    )
    assert [row["preis"] for row in learned.data] == list(map(spelled, PRICES))


@pytest.mark.parametrize("sale", SALES)
def test_a_sibling_on_sale_teaches_where_its_price_stands(sale):
    def product(markup, price):
        shown = markup.format(now=price, was="99.00")
        return Document(response(f'<h1>Oar</h1><div class="buy">{shown}<p>Brass, made to last</p></div>'))

    own, sibling = product(USUAL, "12.50"), product(sale, "42.25")
    chosen = choose_field("price", [Case(own, own.root, 12.5), Case(sibling, sibling.root, stranger=True)])
    assert chosen.values == (12.5, 42.25)


def test_a_fee_that_a_record_lacks_is_not_filled_with_its_sale_price():
    fee = USUAL + '<i class="fee">3.00 €</i>'
    learned = Learned(shop(fee, fee, SALES[0], fee, fee, fee), [{"name": "Oar", "deposit": 3}])
    assert [row["deposit"] for row in learned.data] == [3, 3, None, 3, 3, 3]


@pytest.mark.parametrize("sale", SALES)
def test_a_former_price_is_learned_only_beside_the_one_to_pay(sale):
    listed = shop(*[sale] * 6)
    with pytest.raises(Declined, match=r"22\.50 € is a former price, and the one to pay is 12\.50 €"):
        Learned(listed, [{"name": "Oar", "preis": 22.5}])
    with pytest.raises(Declined, match="former price"):
        Learned(card(sale, "Oar", 12.5), {"preis": 22.5})
    both = Learned(listed, [{"name": "Oar", "vorher": 22.5, "preis": 12.5}])
    assert both.data[1] == {"name": "Main sail", "vorher": 320, "preis": 310}
