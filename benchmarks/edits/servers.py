"""Running a program on loopback, and calling its API."""

import json
import socket
import subprocess
import time
from collections.abc import Generator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any
from urllib.error import HTTPError
from urllib.request import Request, urlopen

Command = Sequence[str | Path]

_START_SECONDS = 120


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def output_of(command: Command, **options: Any) -> str:
    """Runs a command to its end. `options` are those of `subprocess.run`."""
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, **options)
    if done.returncode:
        raise RuntimeError(f"{command[0]} failed: {done.stdout[-2000:]}{done.stderr[-2000:]}")
    return done.stdout


@contextmanager
def running(command: Command, port: int, log: Path, **options: Any) -> Generator[None, None, None]:
    """Starts a server, waits until it listens on the port, and ends it afterwards."""
    with log.open("wb") as file, subprocess.Popen(command, stdout=file, stderr=file, **options) as server:
        try:
            deadline = time.monotonic() + _START_SECONDS
            while not _is_listening(port):
                if server.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(f"{command[0]} did not start: {log.read_text()[-2000:]}")
                time.sleep(0.1)
            yield
        finally:
            server.terminate()


def php_server(root: Path, port: int, log: Path, **options: Any) -> AbstractContextManager[None]:
    """PHP's built-in server. It takes one request at a time, so an edit is complete before the next page."""
    settings = [
        "-d",
        "opcache.enable_cli=1",
        "-d",
        "opcache.validate_timestamps=0",
        "-d",
        "allow_url_fopen=0",
    ]
    return running(["php", *settings, "-S", f"127.0.0.1:{port}", "-t", root], port, log, **options)


def call(method: str, url: str, body: object = None, headers: Mapping[str, str] | None = None) -> Any:
    """Sends bytes as a form, or any other body as JSON, and gives the JSON answer."""
    request = Request(url, method=method, headers=dict(headers or {}))
    if isinstance(body, bytes):
        request.data = body
    elif body is not None:
        request.data = json.dumps(body).encode()
        request.add_header("Content-Type", "application/json")
    try:
        with urlopen(request) as answer:
            return json.loads(answer.read() or "null")
    except HTTPError as error:
        raise RuntimeError(f"{method} {url} answered {error.code}: {error.read()[:2000]!r}") from None


def _is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
