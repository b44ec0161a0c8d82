"""The site that is watched, which also receives the alerts."""

import itertools
import json
import select
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

GOODS = {"Copper kettle": 950, "Iron pan": 40.5, "Oak board": 18.25, "Stone jar": 7.75}
RECORDS = [{"name": name, "price": price} for name, price in GOODS.items()]


class Stall(ThreadingHTTPServer):
    """`/by/PID` has a new price for each request, and `/` can be redesigned."""

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.origin, self.price_class = f"http://127.0.0.1:{self.server_port}", "price"
        self.prices = itertools.count(1)
        self.workers: list[int] = []  # who asked for each price
        self.visits: list[float] = []  # to the other page
        self.posts: list[float] = []  # of alerts, whether or not they were accepted
        self.alerts: list[str] = []

    def handle_error(self, request: object, client_address: object) -> None:
        """Its clients die all the time."""


class _Handler(BaseHTTPRequestHandler):
    server: Stall  # pyright: ignore[reportIncompatibleVariableOverride]

    def do_GET(self) -> None:
        goods, price_class = GOODS, self.server.price_class
        if self.path.startswith("/by/"):
            goods, price_class = GOODS | {"Copper kettle": next(self.server.prices)}, "price"
            self.server.workers.append(int(self.path.removeprefix("/by/")))
            time.sleep(0.02)
        elif self.path == "/":
            self.server.visits.append(time.time())
        else:
            self.send_error(404)
            return
        items = "".join(
            f'<li><a class="name">{name}</a> <b class="{price_class}">{price:.2f}</b></li>'
            for name, price in goods.items()
        )
        self._answer(f"<!doctype html><title>Stall</title><main><h1>Goods</h1><ul>{items}</ul></main>")

    def do_POST(self) -> None:
        """An alert has arrived only if its sender is there to be told so."""
        alert = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.posts.append(time.time())
        time.sleep(0.01)
        if not select.select([self.connection], [], [], 0)[0]:
            self.server.alerts.append(f"{alert['title']}\n{alert['message']}")
            self._answer("")

    def _answer(self, page: str) -> None:
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write(page.encode())

    def log_message(self, format: str, *args: object) -> None:
        pass
