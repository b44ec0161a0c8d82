"""`wellworn review`."""

import json
from pathlib import Path

from kettles import page


def shelf(*rows):
    items = (f'<li><h2>{n}</h2><p class="price">${a}</p><p class="club">${b}</p></li>' for n, a, b in rows)
    return page(f"<ul>{''.join(items)}</ul>")


def test_it_shows_a_skill_and_corrects_a_field(site, wellworn, tmp_path):
    site["/"] = shelf(("Copper", 30, 30), ("Glass", 45, 45), ("Iron", 52, 52))
    assert wellworn("learn", site.url(), "name=Copper", "price=30", "--all", "--out", "s").returncode == 0
    assert 'also at [3] "$30"' in wellworn("review", "s").stdout
    assert '<p class="club">$30</p>' in wellworn("review", "s", "--look", "3").stdout
    before = Path(tmp_path, "s/workflow.py").read_text()
    assert wellworn("review", "s", "price", "css:h2").returncode == 1
    assert Path(tmp_path, "s/workflow.py").read_text() == before
    assert wellworn("review", "s", "price", "3").returncode == 0
    site["/"] = shelf(("Copper", 31, 28), ("Glass", 45, 41))
    assert [row["price"] for row in json.loads(wellworn("run", "s").stdout)] == [28, 41]
