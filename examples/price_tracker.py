"""Learn one product's page, then read any product's price, today and after it has changed."""

from pathlib import Path

from localsite import serve, wellworn

PRODUCTS = {"kettle": ["Copper kettle", 1349.5], "stool": ["Oak stool", 89.0], "lamp": ["Brass lamp", 215.9]}


def shop(path: str, query: dict[str, str]) -> str | None:
    if (product := PRODUCTS.get(path.removeprefix("/products/"))) is None:
        return None
    name, price = product
    return f"""<html><body><nav><a href="/products/stool">Our pick</a></nav>
        <h1>{name}</h1><p class="price">${price:,.2f}</p><p class="delivery">Delivery from $4.90</p>
        </body></html>"""


site = serve(shop)
wellworn(
    f"learn {site}/products/kettle name='Copper kettle' price=1349.50 --param product=kettle "
    "--out workflows/price-tracker --force"
)
wellworn("run workflows/price-tracker")

PRODUCTS["lamp"][1] = 199.0
Path("workflows/products.csv").write_text("product\nkettle\nstool\nlamp\n", encoding="utf-8")
wellworn("run workflows/price-tracker --params workflows/products.csv")
