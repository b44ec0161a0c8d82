"""Serving an app on a port, with the monitors' daemon beside it."""

import logging
import os
import signal
import socket
import time
from collections.abc import Callable
from threading import Thread
from typing import Any, Self
from urllib.parse import quote

import uvicorn

from ..runtime import Usage
from ..scheduler import Daemon, Store
from ..scheduler.workers import ADVICE, can_run_workers
from .agent import health
from .app import create_app
from .service import Service
from .settings import TOKEN, Settings

PORT = 3000
_GRACE_SECONDS = 5  # for requests under way. One that waits for a silent site must not keep the process.


class Server:
    """The app on a port, with the daemon. `with Server(settings) as server:` serves on other threads, and
    `serve_until_signal` suits a command.

    Port 0 takes any that is free. With no `store`, it opens and closes the usual one. `agent` is as for
    `create_app`.
    """

    def __init__(
        self, settings: Settings, store: Store | None = None, *, host: str = "127.0.0.1", port: int = PORT,
        daemon: bool = True, **agent: Any,
    ) -> None:  # fmt: skip
        self.store, self._owns_store = store or Store(), store is None
        self.app = create_app(settings, self.store, **agent)
        self.service: Service = self.app.state.service
        self.daemon = Daemon(self.store) if daemon and can_run_workers() else None
        if daemon and not self.daemon:
            logging.getLogger("wellworn").warning(
                "No monitor will run, as the daemon needs Linux or macOS. %s", ADVICE
            )
        self._socket = _listening(host, port)
        self.port: int = self._socket.getsockname()[1]
        shown = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
        self.origin = f"http://[{shown}]:{self.port}" if ":" in shown else f"http://{shown}:{self.port}"
        # A browser sends no fragment, so the token reaches no log.
        self.link = f"{self.origin}/#token={quote(settings.token, safe='')}"
        self._uvicorn = uvicorn.Server(
            uvicorn.Config(
                self.app, log_config=None, access_log=False, server_header=False, proxy_headers=False, ws="none",
                lifespan="off",
            )
        )  # fmt: skip
        self._threads: list[Thread] = []
        self._crash: list[BaseException] = []

    @property
    def greeting(self) -> str:
        """For the operator. A token from the environment is not shown, since this may go to a log."""
        if os.environ.get(TOKEN, "").strip() == self.service.settings.token:
            return f"Serving at {self.origin}/ for callers that have ${TOKEN}."
        return f"Serving at {self.link}\nThe link signs a browser in. Set {TOKEN} for a token that outlasts a restart."

    def __enter__(self) -> Self:
        self._begin("server", lambda: self._uvicorn.run([self._socket]))
        if self.daemon:
            self._begin("daemon", self.daemon.run)
        return self

    def __exit__(self, *_: object) -> None:
        if not self._uvicorn.should_exit:
            self.stop()
        serving, *others = self._threads
        serving.join(_GRACE_SECONDS)
        for thread in others:
            thread.join()
        self._socket.close()
        if self._owns_store:
            self.store.close()
        if self._crash:
            raise self._crash[0]

    def stop(self) -> None:
        """Cancel the agents and drafts, and let the monitors' runs end. A second call does not wait for those."""
        self._uvicorn.force_exit, self._uvicorn.should_exit = self._uvicorn.should_exit, True
        for job in self.service.runs.copy():
            job.cancel()
        for key in self.service.drafts.all():
            self.service.drafts.remove(key)
        if self.daemon:
            self.daemon.stop()

    def serve_until_signal(self) -> None:
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda _number, _frame: self.stop())
        with self:
            # The first run would wait for the model's SDK to be imported.
            Thread(target=health, args=(self.service,), daemon=True).start()
            while not self._uvicorn.should_exit and all(thread.is_alive() for thread in self._threads):
                time.sleep(0.1)

    def _begin(self, name: str, work: Callable[[], None]) -> None:
        """If either half fails, both stop: a server whose monitors have silently stopped would look healthy."""

        def run() -> None:
            try:
                work()
            except BaseException as error:
                self._crash.append(error)

        self._threads.append(thread := Thread(target=run, name=f"wellworn-{name}", daemon=True))
        thread.start()


def _listening(host: str, port: int) -> socket.socket:
    try:
        made = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError, TypeError) as error:
        why = os.strerror(number) if (number := getattr(error, "errno", 0) or 0) > 0 else "no such address"
        raise Usage(
            f"Cannot listen on {host}, port {port}: {why}. Choose another --port or --host."
        ) from None
    made.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # Else each answer waits 40 ms for an ACK.
    return made
