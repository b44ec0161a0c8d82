"""A shop whose shelves list books over several pages, each with a page of its own; and a register of filings."""

from dataclasses import dataclass, field

PER_PAGE = 3
TITLES = {
    "Poetry": ["Salt Hours", "Low Tide", "Winter Bees", "Night Ferry", "Paper Owls"],
    "Travel": ["Long Road", "Slow Rivers", "High Passes", "Old Harbours"],
    "Cookery": ["Plain Bread", "Green Soups"],
    "History": ["Iron Years", "Lost Canals", "Border Towns"],
}
_ALL = [title for titles in TITLES.values() for title in titles]


def page(title, content):
    return (
        f"<!doctype html><title>{title}</title><body><nav><a href='/'>Home</a> <a href='/about'>About</a></nav>"
        f"<main><h1>{title}</h1>{content}</main></body></html>"
    )


def price(title):
    return 11.25 + 7 * _ALL.index(title) % 23 + _ALL.index(title) % 2 / 2


def isbn(title):
    return f"978-0-{4100 + 37 * _ALL.index(title)}-7"


def path(title):
    return "/book/" + title.lower().replace(" ", "-")


def book(title):
    return {"title": title, "price": price(title)}


@dataclass
class Bookshop:
    site: object
    shelves: dict = field(default_factory=lambda: {name: list(TITLES[name]) for name in list(TITLES)[:3]})
    shown: dict = field(default_factory=dict)  # what stands in place of a book's price
    price_class: str = "price"

    def __post_init__(self):
        self.site["*"] = self._answer

    def shelf(self, name):
        return self.site.url(f"/shelf/{name.lower()}")

    def _answer(self, request):
        if request.path == "/":
            tiles = (
                f"<li class=tile><a href='/shelf/{name.lower()}'>{name}</a></li>" for name in self.shelves
            )
            return page("Bookshop", f"<ul class=shelves>{''.join(tiles)}</ul>")
        if request.path.startswith("/shelf/"):
            return self._shelf(request.path[7:].title(), int(request.target.partition("=")[2] or 1))
        title = next((title for title in _ALL if path(title) == request.path), None)
        facts = (
            f"<dl><dt>Binding</dt><dd>Paperback</dd><dt>ISBN</dt><dd>{isbn(title)}</dd></dl>" if title else ""
        )
        return page(title or "About", facts)

    def _shelf(self, name, number):
        titles = self.shelves[name]
        cards = "".join(
            f"<li class=card><h3><a href='{path(title)}'>{title}</a></h3>"
            f"<p class={self.price_class}>{self.shown.get(title, f'${price(title):.2f}')}</p></li>"
            for title in titles[(number - 1) * PER_PAGE : number * PER_PAGE]
        )
        onward = f"<a rel=next href='?page={number + 1}'>Next</a>" if len(titles) > number * PER_PAGE else ""
        return page(name, f"<ul class=books>{cards}</ul>{onward}" if titles else "<p>No products found.</p>")


FILINGS = [("8-K", "2025-12-04", None), ("10-Q", "2025-11-05", 812), ("10-Q", "2025-08-06", 655), ("8-K", "2025-06-20", None)]  # fmt: skip


def file(site, filings):
    rows = "".join(
        f"<tr><td>{form}</td><td>{day}</td><td><a href='/filings/{day}'>Open</a></td></tr>"
        for form, day, _ in filings
    )
    site["/filings"] = page(
        "Filings", f"<table><tr><th>Form</th><th>Filed</th><th>Link</th></tr>{rows}</table>"
    )
    for form, day, revenue in filings:
        figure = f"<dt>Revenue</dt><dd>${revenue}</dd>" if revenue else ""
        site[f"/filings/{day}"] = page("Report", f"<dl><dt>Form</dt><dd>{form}</dd>{figure}</dl>")
