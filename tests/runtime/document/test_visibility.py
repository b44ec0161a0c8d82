"""Looking around a few elements gives what searching the whole page does."""

import random

from wellworn.runtime.document import Visibility
from wellworn.runtime.document.dom import parse_html
from wellworn.runtime.document.selector_index import SelectorIndex

SHEET = ".folded{display:none} .was{text-decoration:line-through}"
TAGS = ["div", "span", "b", "del", "sup", "dialog", "template"]
MARKS = [
    *[""] * 6,
    *(f"class={name}" for name in ("hidden", "folded", "was", "sr-only", "price", "old-price", "footnote")),
    *("hidden", "open", "style=display:none", "style=font-size:0"),
]


def markup(pick, depth):
    if depth == 0 or pick.random() < 0.3:
        return pick.choice(["Kettle ", "[1]", "$5"])
    tag, inner = pick.choice(TAGS), "".join(markup(pick, depth - 1) for _ in range(pick.randrange(1, 3)))
    return f"<{tag} {pick.choice(MARKS)}>{inner}</{tag}>"


def answers(visibility, element):
    within = element.parent and element.parent.parent
    return (
        visibility.text(element),
        visibility.texts([element]),
        visibility.lines(element),
        visibility.strikes(element),
        visibility.hides(element),
        visibility.hides(element, within),
    )


def test_on_random_trees():
    pick, kinds = random.Random(3), set()
    for _ in range(150):
        html = f"<body {pick.choice(MARKS)}>{markup(pick, 4)}"
        tree = parse_html(html.encode(), None)
        whole, shared = (Visibility(SelectorIndex(tree), [SHEET], looks) for looks in (0, 12))
        for element in pick.sample(elements := tree.select("*"), len(elements)):
            expected = answers(whole, element)
            assert answers(Visibility(SelectorIndex(tree), [SHEET], 100), element) == expected, html
            assert answers(shared, element) == expected, html  # It runs out of looks on the way.
            kinds.add(expected[3:])
    assert len(kinds) == 6
