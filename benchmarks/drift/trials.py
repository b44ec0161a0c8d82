"""Learn a shop, change it, run the skill, and heal it with no model if it is stale."""

import shutil
import threading
from collections import Counter
from collections.abc import Generator, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs, urlsplit

from mutations import MUTATIONS, Group
from sites import Shop

from wellworn.compiler import Declined
from wellworn.explorer import Given, learn
from wellworn.runtime import load_workflow
from wellworn.scheduler import heal


@dataclass(frozen=True)
class Trial:
    """`verdict` is right, healed (right after a heal), flagged (exit 1 or 2), silent or crashed."""

    seed: int
    mutation: str
    group: Group
    verdict: str
    note: str = ""


class _Server(ThreadingHTTPServer):
    shop: Shop


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        assert isinstance(self.server, _Server)
        address = urlsplit(self.path)
        if address.path != "/shop":
            self.send_error(404)
            return
        body = self.server.shop.page(int(parse_qs(address.query).get("page", ["1"])[0])).encode()
        self.send_response(200)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: Any) -> None:
        pass


@contextmanager
def _serving() -> Generator[_Server, None, None]:
    with _Server(("127.0.0.1", 0), _Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


def trials(seeds: Iterable[int], scratch: Path, only: str = "") -> Iterator[Trial]:
    """Every mutation that applies, on each seed's shop. A shop that cannot be learned is flagged throughout."""
    with _serving() as server:
        origin = f"http://127.0.0.1:{server.server_port}"
        for seed in seeds:
            server.shop = Shop(seed)
            truth, learned, problem = server.shop.truth(origin), scratch / str(seed), ""
            try:
                learn([Given(f"{origin}/shop", truth[:2] if server.shop.is_list else truth)]).write(learned)
            except Declined as declined:
                problem = f"not learned: {declined}"
            for place, (name, (group, change)) in enumerate(MUTATIONS.items()):
                server.shop = shop = Shop(seed)
                if only in name and change(shop) is not False:
                    if problem:
                        yield Trial(seed, name, group, "flagged", problem)
                        continue
                    skill = Path(shutil.copytree(learned, scratch / f"{seed}-{place}"))
                    yield Trial(
                        seed, name, group, *_judged(skill, None if group == "loss" else shop.truth(origin))
                    )


def _judged(skill: Path, truth: Any) -> tuple[str, str]:
    """With no `truth`, the page has lost the data, and any exit 0 is wrong."""
    outcome, verdict, notes = load_workflow(skill).run(), "right", list[str]()
    if outcome.status == "stale" or outcome.reason == "odd-records":
        notes = [*outcome.problems, *heal(skill, agent=False).reasons]
        outcome, verdict = load_workflow(skill).run(), "healed"
    if outcome.status != "ok":
        return "flagged" if outcome.exit_code <= 2 else "crashed", " ".join(notes or outcome.problems)
    if outcome.data == truth:
        return verdict, " ".join(notes)
    return "silent", f"{'healed' if notes else 'unhealed'}: {outcome.data!s:.200} is not {truth!s:.200}"


def rates(results: list[Trial]) -> dict[str, tuple[int, int]]:
    """Each headline figure, as so many of so many."""
    data, markup = (Counter(t.verdict for t in results if t.group == group) for group in ("data", "markup"))
    return {
        "silent": (sum(trial.verdict == "silent" for trial in results), len(results)),
        "false alarms on data-only changes": (data["flagged"] + data["healed"], data.total()),
        "markup-only changes that end right": (markup["right"] + markup["healed"], markup.total()),
    }
