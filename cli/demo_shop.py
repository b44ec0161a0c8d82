"""The demo's shop: two pages of kitchenware on loopback, in two designs."""

import threading
from collections.abc import Generator
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from socketserver import TCPServer
from typing import Any
from urllib.parse import parse_qs, urlsplit

_PAGE_SIZE = 3
_PRICES = {
    "Copper kettle": 349.5, "Oak chopping board": 42.0, "Linen apron": 28.9, "Cast iron skillet": 64.25,
    "Stoneware teapot": 37.8,
}  # fmt: skip

_PAGE = """<!doctype html>
<html lang="en"><head><meta charset="utf-8"><title>Hearth &amp; Larder</title></head>
<body><nav><a href="/">Hearth &amp; Larder</a></nav><main><h1>Kitchenware</h1>{list}{onward}</main></body></html>"""
_CARD = '<li class="product"><h2><a href="{link}">{name}</a></h2><span class="price">${price:.2f}</span></li>'
_TABLE = """<table class="catalogue"><thead><tr><th>Delivery</th><th>Price</th><th>Article</th></tr></thead>
<tbody>{rows}</tbody></table>"""
_ROW = '<tr><td>$4.95</td><td>${price:.2f}</td><td><a href="{link}">{name}</a></td></tr>'


@dataclass
class Shop:
    url: str = ""
    prices: dict[str, float] = field(default_factory=_PRICES.copy)
    redesigned: bool = False

    def page(self, number: int) -> str:
        products = list(self.prices.items())[(number - 1) * _PAGE_SIZE : number * _PAGE_SIZE]
        records = "".join(
            (_ROW if self.redesigned else _CARD).format(name=name, price=price, link=link_of(name))
            for name, price in products
        )
        more = number * _PAGE_SIZE < len(self.prices)
        return _PAGE.format(
            list=_TABLE.format(rows=records) if self.redesigned else f'<ul class="products">{records}</ul>',
            onward=f'<a rel="next" href="/?page={number + 1}">Next</a>' * more,
        )


def link_of(name: str) -> str:
    return f"/product/{name.lower().replace(' ', '-')}"


class _Server(ThreadingHTTPServer):
    def server_bind(self) -> None:
        TCPServer.server_bind(self)  # HTTPServer's own looks the host's name up, which can take seconds.


@contextmanager
def open_shop() -> Generator[Shop, None, None]:
    shop = Shop()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            address = urlsplit(self.path)
            number = parse_qs(address.query).get("page", ["1"])[0]
            if address.path != "/" or not number.isdecimal():
                self.send_error(404)
                return
            body = shop.page(int(number)).encode()
            self.send_response(200)
            self.send_header("Content-Type", "text/html; charset=utf-8")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, format: str, *args: Any) -> None:
            pass

    with _Server(("127.0.0.1", 0), Handler) as server:
        shop.url = f"http://127.0.0.1:{server.server_address[1]}/"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield shop
        finally:
            server.shutdown()
