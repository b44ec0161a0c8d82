"""A refusal names the example that disagrees, what the page has, and a way on."""

import pytest
from learning import Learned

from wellworn.compiler import Declined
from wellworn.explorer.tools.answers import without_hints

BOATS = [("Grey heron", 20.25, "3 May"), ("Swift", 57.5, "4 May"), ("Old tug", 30.5, "9 June"), ("Dory", 4.5, "2 July")]  # fmt: skip
PAGE = "<ul class=fleet>" + "".join(
    f"<li class=boat><h3>{name}</h3><p class=rate>€{hire:.2f}</p><p class=dep>Deposit €{3 * hire:.2f}</p>"
    f"<time>{day} 2026</time>"
    for name, hire, day in BOATS
)
HERON, SWIFT, TUG = ({"boat": name, "hire": hire, "deposit": 3 * hire} for name, hire, _ in BOATS[:3])


@pytest.mark.parametrize(
    ("examples", "words"),
    [
        ([HERON | {"hire": 20}], r"nearest text is '€20.25'. Give the figure in full"),
        ([HERON | {"day": "05/03/2026"}], r"spells that day '3 May 2026'. Give it as '2026-05-03'"),
        ([HERON, SWIFT | {"boat": "Swiftt"}], r"'Swiftt' is not on .* the page has 'Swift'"),
        ([HERON, SWIFT | {"hire": None}], r"whose boat is 'Swift' has null, .* the page has 57.5"),
        (
            [HERON, SWIFT, TUG | {"hire": 91.5, "deposit": 30.5}],
            r"whose boat is 'Old tug' has 91.5, .* has 30.5. .* as deposit: are the two swapped",
        ),
        ([HERON | {"hire": None}], r"hire: no example has a value for it"),
        ([SWIFT, SWIFT], r"is given twice"),
        ({"pan": "Tin kettle", "cost": 444.4, "maker": "Acme"}, r"Nor is any other .* 'Ferry Lane'. Check the address"),
    ],
)  # fmt: skip
def test_the_cause_is_named(examples, words):
    with pytest.raises(Declined, match=words):
        Learned(PAGE, examples)


def test_a_model_is_told_the_way_on_without_the_nearest_text():
    with pytest.raises(Declined) as refusal:
        Learned('<h1>Ida\'s "old" tug. Swift</h1>', {"boat": 'Ida\'s "olde" tug. Swift'})
    assert without_hints(str(refusal.value)).endswith("/goods. Copy the value as the page spells it.")
