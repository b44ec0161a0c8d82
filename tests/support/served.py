"""The real server, under uvicorn on loopback, with a client that has its token.

    with Served(tmp_path, allow=[site.origin]) as api:
        api.post("/v1/run", json={...})      # any method of an httpx.Client
        api.server.store, api.server.link, api.origin, api.token, api.workflows

Set the environment (a scripted model, $WELLWORN_HOME) first. Other options are those of `Settings` or of `Server`.
"""

import dataclasses
import json
import shutil
from contextlib import contextmanager

import httpx
from chromium import chromium_or_skip

from wellworn.runtime.browser.chromium import _FEATURES_OFF
from wellworn.server import Server, Settings

PATIENCE = 60_000  # milliseconds
_SETTINGS = {field.name for field in dataclasses.fields(Settings)}


class Served:
    def __init__(self, folder, *, daemon=False, **options):
        own = {name: options.pop(name) for name in _SETTINGS & options.keys()}
        settings = Settings(**{"workflows": folder / "workflows", **own})
        self.server = Server(settings, port=0, daemon=daemon, **options)
        self.origin, self.token, self.workflows = self.server.origin, settings.token, settings.workflows
        self.headers = {"Authorization": f"Bearer {self.token}"}
        plain = {"base_url": self.origin, "timeout": 120, "trust_env": False, "verify": False}
        self.client = httpx.Client(headers=self.headers, **plain)
        self.stranger = httpx.Client(**plain)

    def __getattr__(self, name):
        return getattr(self.client, name)

    def events(self, path, body):
        """Every event of a stream."""
        with self.client.stream("POST", path, json=body) as response:
            assert response.status_code == 200, response.read()
            return list(events_in(response))

    def __enter__(self):
        self.server.__enter__()
        return self

    def __exit__(self, *exception):
        self.client.close()
        self.stranger.close()
        self.server.__exit__(*exception)


@contextmanager
def browser():
    """Chromium, in which no name resolves. Playwright keeps an event loop on this thread until it is closed."""
    program = shutil.which("chromium") or chromium_or_skip()  # People use the app in no headless shell.
    from playwright.sync_api import expect, sync_playwright

    options = [
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server",
        "--disable-background-networking", f"--disable-features={','.join(_FEATURES_OFF)}",
    ]  # fmt: skip
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=options)


def events_in(response):
    return (json.loads(line[6:]) for line in response.iter_lines() if line.startswith("data: "))
