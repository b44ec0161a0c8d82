"""The shop django-oscar, edited through its ORM."""

# Django has no types, and only the benchmark's environment has the program.
# pyright: reportAttributeAccessIssue=false, reportMissingImports=false
# pyright: reportUnknownArgumentType=false, reportUnknownMemberType=false, reportUnknownVariableType=false

import shutil
from decimal import Decimal
from pathlib import Path
from typing import Any

import oscar
from django.apps import apps
from django.urls import include, path
from django.utils.text import Truncator
from django_server import MIDDLEWARE, django_server, templates
from markup import text_of
from oscar import defaults
from program import PAGE_SIZE, Edit, Either, Program, Record, Task

_COLOURS = ("Black", "Moss green", "Red", "Sky blue", "White")
_WITHOUT_CDN = '{% extends "oscar/base.html" %}{% block cdn_scripts %}{% endblock %}'


def _objects(model: str) -> Any:
    return apps.get_model(model).objects


class Site(Program):
    def start(self) -> None:
        (self.folder / "templates/oscar").mkdir(parents=True)
        (self.folder / "templates/oscar/base.html").write_text(_WITHOUT_CDN)
        (self.folder / "media").mkdir()
        shutil.copy(
            Path(oscar.__file__).parent / "static/oscar/img/image_not_found.jpg", self.folder / "media"
        )
        processors = [
            "oscar.apps.search.context_processors.search_form",
            "oscar.core.context_processors.metadata",
        ]
        settings = {name: value for name, value in vars(defaults).items() if name.isupper()} | {
            "INSTALLED_APPS": [*oscar.INSTALLED_APPS, "sorl.thumbnail"],
            "MIDDLEWARE": [*MIDDLEWARE, "oscar.apps.basket.middleware.BasketMiddleware"],
            "TEMPLATES": templates([self.folder / "templates"], processors),
            "HAYSTACK_CONNECTIONS": {"default": {"ENGINE": "oscar_search.Engine"}},
            "LANGUAGES": [("en-us", "English")],
            "OSCAR_PRODUCTS_PER_PAGE": PAGE_SIZE,
        }
        self.origin = self.stack.enter_context(
            django_server(
                self.folder, lambda: [path("", include(apps.get_app_config("oscar").urls[0]))], **settings
            )
        )
        self.kind = _objects("catalogue.ProductClass").create(name="Homeware")
        self.kind.attributes.create(name="Colour", code="colour", type="text")
        self.partner = _objects("partner.Partner").create(name="Warehouse")

    def records(self) -> list[Record]:
        return [self._record(product) for product in _objects("catalogue.Product").all()]

    def _record(self, product: Any) -> Record:
        stock = product.stockrecords.get()
        count = 0 if stock.price is None else stock.num_in_stock
        return {
            "product": product,
            "name": product.title,
            "url": self.origin + product.get_absolute_url(),
            "price": None if stock.price is None else float(stock.price),
            "in_stock": count > 0,
            "available": count or Either(None, 0),
            "upc": product.upc or None,
            "colour": getattr(product.attr, "colour", None),
            "description": text_of(product.description),
            "reviews": product.num_approved_reviews,
            "related": [other.title for other in product.sorted_recommended_products],
        }

    def tasks(self, records: list[Record]) -> list[Task]:
        url = f"{self.origin}/catalogue/"
        # The list shows a name's first four words, and all of it as the link's title.
        listed = [r | {"name": Either(Truncator(r["name"]).words(4, " …"), r["name"])} for r in records]
        return [
            Task("catalogue", url, listed, "name url price in_stock", "reviews"),
            Task(
                "product",
                None,
                records,
                "name price in_stock available upc colour description reviews",
                "related",
            ),
            Task(
                "catalogue with details",
                url,
                listed,
                "name price upc colour reviews",
                "available description related",
            ),
        ]

    def add(self, title: str) -> None:
        product = _objects("catalogue.Product").create(
            title=title,
            product_class=self.kind,
            description=self.content.sentence(),
            upc=f"HW-{self.pick.randrange(10**7, 10**8)}",
        )
        product.stockrecords.create(
            partner=self.partner,
            partner_sku=product.upc,
            price=Decimal(self.pick.randrange(300, 40_000)) / 100,
            num_in_stock=0 if self.pick.random() < 0.15 else self.pick.randint(1, 60),
        )
        if self.pick.random() < 0.8:
            product.attr.colour = self.pick.choice(_COLOURS)
            product.save()
        self._review(product, self.pick.choice([0, 0, 0, 1, 2]))

    def delete(self, record: Record) -> None:
        record["product"].delete()

    def rename(self, record: Record, title: str) -> None:
        self._update(record, title=title)

    def edits(self) -> dict[str, Edit]:
        return {
            "sell out": lambda record: self._update_stock(record, num_in_stock=0),
            "restock": self._restock,
            "discount": self._discount,
            "new figure": lambda r: self._update_stock(
                r, price=Decimal(self.pick.randrange(10**5, 10**6)) / 100
            ),
            "clear a value": self._clear,
            "comment": lambda record: self._review(record["product"], self.pick.choice([1, 1, 4])),
            "remove comments": self._remove_reviews,
            "longer text": lambda record: self._update(record, description=self.content.longer_html()),
            "related records": self._recommend,
        }

    def _update(self, record: Record, **values: object) -> None:
        _objects("catalogue.Product").filter(pk=record["product"].pk).update(**values)

    def _update_stock(self, record: Record, **values: object) -> None:
        record["product"].stockrecords.update(**values)

    def _restock(self, record: Record) -> None:
        self._update_stock(record, num_in_stock=self.pick.choice([1, self.pick.randint(2, 2000)]))

    def _discount(self, record: Record) -> None:
        share = Decimal(self.pick.choice([0, 50, 70, 85])) / 100
        self._update_stock(record, price=round(Decimal(record["price"] or 20) * share, 2))

    def _clear(self, record: Record) -> None:
        match self.pick.choice(["price", "upc", "colour", "description"]):
            case "price":
                self._update_stock(record, price=None)
            case "upc":
                self._update(record, upc=None)
            case "colour":
                record["product"].attribute_values.all().delete()
            case _:
                self._update(record, description="")

    def _review(self, product: Any, count: int) -> None:
        for _ in range(count):
            product.reviews.create(
                title=self.content.title(),
                body=self.content.sentence(),
                score=self.pick.randint(1, 5),
                name="A customer",
                status=product.reviews.model.APPROVED,
            )

    def _remove_reviews(self, record: Record) -> None:
        for review in record["product"].reviews.all():
            review.delete()

    def _recommend(self, record: Record) -> None:
        others = list(_objects("catalogue.Product").exclude(pk=record["product"].pk).order_by("pk"))
        record["product"].recommended_products.set(self.pick.sample(others, min(2, len(others))))
