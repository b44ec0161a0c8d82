"""A skill's evidence: a small sample of its pages, what the script makes of them, and the script's hash."""

import ast
import hashlib
import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any
from urllib.parse import quote, quote_plus

from ..runtime.fetch import Request, Response
from ..runtime.files import parse_json, read_text
from ..runtime.outcome import Outcome, Partial, Usage
from ..runtime.output import as_json
from ..runtime.script import SCRIPT, load_workflow
from .difference import differences
from .trace import Drop, Example, Replay, Steps, Trace, load_trace
from .verify import replayed

FOLDER = "evidence"
_OUTPUT = "output.json"
_HASH = "script.sha256"

_FIRST_PAGES = 4  # the route, and the list's first pages
_LINKED_PAGES = 4
_EXAMPLE_ROWS = 20


@dataclass(frozen=True, slots=True)
class Evidence:
    trace: Trace
    output: Any
    script_hash: str

    def files(self) -> dict[str, bytes]:
        own = {_OUTPUT: as_json(self.output), _HASH: f"{self.script_hash}\n".encode()}
        return {f"{FOLDER}/{name}": content for name, content in (dict(self.trace.files()) | own).items()}


def script_hash(script: str | bytes) -> str:
    """A hash of the syntax tree, which formatting, comments and the Python version leave as it is."""
    parts = [
        (
            type(node).__name__,
            [value for _, value in ast.iter_fields(node) if isinstance(value, str | int | float)],
        )
        for node in ast.walk(ast.parse(script))
    ]
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()


def gather(
    trace: Trace,
    script: str,
    schema: Any,
    needed: Iterable[int],
    examples: Sequence[Example],
    tokens: Sequence[str] = (),
) -> Evidence:
    """`needed` are the pages of the routes. Carried `tokens` become placeholders wherever they stand."""
    kept = {*needed, *(example.fetch for example in examples)}
    used = list(dict.fromkeys(replayed(script, schema, trace)[1].used))
    kept |= set(used[:_FIRST_PAGES])
    while True:  # The pages that these link to, so that each part of the script has something to read.
        sample, numbers = _sample(trace, kept, tokens)
        outcome, replay = replayed(script, schema, sample)
        more = [number for request in replay.missed if (number := trace.number_of(request)) is not None]
        if (
            (len(kept) >= _FIRST_PAGES + _LINKED_PAGES
            and outcome.data
            and outcome.status == "ok")
            or not set(more) - kept
        ):
            break
        kept |= set(more[-_LINKED_PAGES:] if len(more) < 3 else more[1 : 1 + _LINKED_PAGES])
    for example in examples:
        expected = (
            example.expected[:_EXAMPLE_ROWS] if isinstance(example.expected, list) else example.expected
        )
        sample.append(Example(fetch=numbers[example.fetch], expected=expected, reply=example.reply))
    for event in [*trace.all(Steps)[-1:], *trace.all(Drop)]:
        sample.append(event)
    return Evidence(sample, outcome.data, script_hash(script))


def _sample(trace: Trace, kept: set[int], tokens: Sequence[str]) -> tuple[Trace, dict[int, int]]:
    def masked(text: bytes) -> bytes:
        for place, token in enumerate(tokens, 1):
            for spelling in (token, quote_plus(token), quote(token), token.replace("/", "\\/")):
                text = text.replace(spelling.encode(), b"carriedtoken%d" % place)
        return text

    def words(text: str) -> str:
        return masked(text.encode()).decode() if tokens else text

    sample, numbers = Trace(trace.task), dict[int, int]()
    for number in sorted(kept):
        fetch = trace.fetches[number]
        sent = fetch.request
        headers = tuple((name, words(value)) for name, value in sent.headers)
        request = Request(words(sent.url), sent.method, sent.body and masked(sent.body), headers)
        result: Response | Partial = Partial(fetch.error or "", "down")
        if fetch.body:
            result = trace.response(number)
            result = replace(result, url=words(result.url), body=masked(result.body))
        parent = None if fetch.parent is None else numbers.get(fetch.parent)
        numbers[number] = sample.record(
            request, result, source=fetch.source, parent=parent, submitted=fetch.submitted
        )
    return sample, numbers


def load_evidence(skill: Path) -> Evidence:
    folder = skill / FOLDER
    if not folder.is_dir():
        raise Usage(
            f"{skill} has no {FOLDER} folder, and so no saved pages. Restore it, or learn the skill again."
        )
    output = parse_json(read_text(folder / _OUTPUT), folder / _OUTPUT)
    return Evidence(load_trace(folder), output, read_text(folder / _HASH).strip())


def replay_evidence(skill: Path) -> Outcome:
    """Replay the saved pages, offline. Data other than what they gave before is stale."""
    workflow = load_workflow(skill)
    evidence = load_evidence(workflow.folder)
    outcome = workflow.run(fetcher=Replay(evidence.trace))
    if outcome.status == "ok" and outcome.data != evidence.output:
        outcome.fail(
            "stale",
            "changed",
            f"The saved pages now give other data: {next(differences(evidence.output, outcome.data))}.",
        )
    return outcome


def is_edited(skill: Path) -> bool:
    """Whether the script is no longer the one that wellworn wrote."""
    folder = load_workflow(skill).folder
    return script_hash((folder / SCRIPT).read_bytes()) != load_evidence(folder).script_hash
