"""What the examples share: a site on 127.0.0.1, and running wellworn as a person would type it."""

import json
import shlex
import subprocess
import sys
import threading
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


def serve(pages: Callable[[str, dict[str, str]], object]) -> str:
    """Serve `pages(path, query)`, which gives HTML, data for JSON, an error's status, or None. Gives the origin."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            address = urlsplit(self.path)
            page = pages(address.path, dict(parse_qsl(address.query)))
            if page is None or isinstance(page, int):
                self.send_error(page or 404)
                return
            self.send_response(200)
            self.send_header(
                "Content-Type", "text/html; charset=utf-8" if isinstance(page, str) else "application/json"
            )
            self.end_headers()
            self.wfile.write((page if isinstance(page, str) else json.dumps(page)).encode())

        def log_message(self, format: str, *args: object) -> None:
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return f"http://127.0.0.1:{server.server_port}"


def wellworn(command: str, *, exits: int = 0) -> None:
    print(f"\n$ wellworn {command}", flush=True)
    code = subprocess.run(
        [sys.executable, "-m", "wellworn.cli", *shlex.split(command)], check=False
    ).returncode
    print(f"(exit {code})", flush=True)
    if code != exits:
        sys.exit(f"This example expects exit {exits}.")
