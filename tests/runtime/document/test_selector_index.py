"""Asking a page's vocabulary gives what asking its tree would."""

import random

from wellworn.runtime.document.dom import parse_html
from wellworn.runtime.document.selector_index import SelectorIndex
from wellworn.runtime.document.visibility import HIDDEN

SELECTORS = [
    HIDDEN,
    '[class*="sale" i], .now, del, [class$=own]',
    "[class*=pag] :is(.current, .active), [style*=red]",
    "[role=button], b[role], [hidden] > b, :only-child:not(div, b, del), [role=dialog]",
    '#top, [role] :not(b), [id^=S]:not([role], del), [style*="color: red"] + *',
]
CLASSES = ["", "hidden", "hidden md:b", "d-none", "On-SALE", "now", "a\tnow\n", "known", "pager", "current"]
STYLES = ["", "display:none", "DISPLAY: NONE", "color: red", "visibility:hidden"]
OTHERS = ["", "", "hidden", "HIDDEN id=S:1", "role=button", "role=dialog", "role=list", "open", "id=top"]


def test_on_random_trees():
    pick, found = random.Random(7), 0
    for _ in range(300):
        tags = (pick.choice(["div", "del", "dialog", "b"]) for _ in range(pick.randrange(6)))
        html = "".join(
            f'<{tag} class="{pick.choice(CLASSES)}" style="{pick.choice(STYLES)}" {pick.choice(OTHERS)}>'
            for tag in tags
        )
        tree = parse_html(html.encode(), None)
        for selectors in SELECTORS:
            assert SelectorIndex(tree).select(selectors) == tree.select(selectors), html
            assert set(SelectorIndex(tree).in_any_order(selectors)) == set(tree.select(selectors)), html
            found += bool(tree.select(selectors))
    assert 100 < found < 1_300
