"""Learn one product at three shops that have nothing in common, and see what happens when one is down."""

import json
from pathlib import Path

from localsite import serve, wellworn

pages: dict[str, object] = {
    "Hearth": '<h1>Copper kettle</h1><p class="seller">Hearth</p><span class="price">€349.50</span>',
    "Kessel": "<table><tr><th>Händler</th><td>Kessel</td></tr><tr><th>Preis</th><td>329,90 €</td></tr></table>",
    "Potter": {"store": "Potter", "offer": {"amount": 355.0}},
}
prices = {"Hearth": 349.5, "Kessel": 329.9, "Potter": 355.0}


def shop(name: str) -> str:
    return serve(lambda path, query: pages[name] if path == "/kettle" else None)


examples = [
    {"url": f"{shop(name)}/kettle", "expected": {"shop": name, "price": prices[name]}} for name in pages
]
Path("workflows").mkdir(exist_ok=True)
Path("workflows/kettle.json").write_text(json.dumps(examples, indent=2), encoding="utf-8")

wellworn("learn --examples workflows/kettle.json --out workflows/kettle --force")
wellworn("run workflows/kettle --format csv")

pages["Kessel"] = 403
wellworn("run workflows/kettle --format csv", exits=1)
