"""A unit price in brackets is not the price. Any other price in brackets may be."""

import pytest

from wellworn.runtime.readers import Money, Number, Unreadable

EUROS = Number(decimal=",", unit="€")


@pytest.mark.parametrize(
    "remark",
    [
        "0,95 € / Stück",
        "9,50 €/kg",
        "1,90 €* / 100 ml",
        "Grundpreis: 2,10 € pro m²",
        "1 kg = 9,50 €",
        "soit 3 €/L",
    ],
)
def test_a_unit_price_is_passed_over(remark):
    assert EUROS(f"4,75 € ({remark})") == 4.75
    assert Money()(f"4,75 € ({remark})") == "4,75 €"


@pytest.mark.parametrize(
    "text",
    [
        "4,75 € (3,95 €)",
        "4,75 € (jetzt 3,95 € / Stück)",
        "4,75 € (3,95 € / Stück ab 10)",
        "4,75 € (3,95 € / Mitglied)",
        "4,75 € (Aktion = 3,95 €)",
        "statt 4,75 € (0,95 € / Stück)",
    ],
)
def test_a_price_that_may_be_the_one_to_pay_is_not(text):
    with pytest.raises(Unreadable):
        EUROS(text)
