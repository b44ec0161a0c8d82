"""A skill's evidence: a small sample of its pages, what the script makes of them, and the script's hash."""

import ast
import hashlib
import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import Any, cast
from urllib.parse import quote, quote_plus

from ...runtime.files import home, parse_json, read_text, replacing
from ...runtime.outcome import Missing, Outcome, Usage
from ...runtime.requests import FORM
from ...runtime.runner import (
    BASELINE,
    PRIVATE_DIGEST,
    SCRIPT,
    Record,
    baselines_as_text,
    baselines_of,
    finish_update,
    load_workflow,
    note_new_evidence,
    note_use,
    prune_private_evidence,
    stored_baselines,
)
from ...runtime.runner.output import as_json
from ..induction.records import with_new_markup
from ..plan import Plan
from ..slice import Part
from ..trace import (
    FILE,
    Confirm,
    Drop,
    Example,
    Fixed,
    LoggedIn,
    NoValue,
    Pin,
    ReadOnly,
    Replay,
    Steps,
    Task,
    Through,
    Trace,
    load_trace,
    replaced,
    swapped,
)
from .difference import differences
from .replay import loaded, passes, replayed

FOLDER = "evidence"
_OUTPUT = "output.json"
_HASH = "script.sha256"

_ROUNDS = 2  # Each takes one more page of a list.
_LINKED_PAGES = 3
_EXAMPLE_PAGES = 3
_OTHER_PAGES = 3  # of today's, and as many earlier ones
_TOKEN = r"(?!carriedtoken)(?=.*\d)(?=.*[A-Za-z])(?!/|\w+:/)[\w+/=.:~-]{16,}"
_EXAMPLE_ROWS = 20


@dataclass(frozen=True, slots=True)
class Evidence:
    """`output` is what the script gives on the trace's pages, and `baselines` the text of baseline.json."""

    trace: Trace
    output: Any
    script_hash: str
    baselines: str

    def files(self) -> dict[str, bytes]:
        """What goes in the skill. Pages that were had with credentials are put in $WELLWORN_HOME instead."""
        files = dict(self.trace.files()) | {_OUTPUT: as_json(self.output)}
        if self.trace.task.secrets or self.trace.all(LoggedIn):
            files = {PRIVATE_DIGEST: f"{_keep_away(files)}\n".encode()}
        files[BASELINE] = self.baselines.encode()
        files[_HASH] = f"{self.script_hash}\n".encode()
        return {f"{FOLDER}/{name}": content for name, content in files.items()}


def _keep_away(files: dict[str, bytes]) -> str:
    key = hashlib.sha256(files[FILE] + files[_OUTPUT]).hexdigest()
    for name, content in files.items():
        with replacing(home(FOLDER) / key / name) as file:
            file.write(content)
    note_new_evidence(home(FOLDER) / key)
    prune_private_evidence()
    return key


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
    trace: Trace, plan: Plan, parts: Sequence[Part], script: str, schema: Any, used: Sequence[int]
) -> Evidence:
    """The evidence of a script, from the trace that it was compiled from. `used` are the pages that it reads."""
    examples = _examples(trace, parts)
    kept = {hop.fetch for source in plan.sources for hop in source.hops}
    kept.update(each.fetch for each in [*examples, *trace.all(Pin), *plan.through] if each.fetch is not None)
    for follow in plan.follows:
        kept.update(follow.examples[:_LINKED_PAGES])
    for reading in plan.all_readings:
        is_lone = isinstance(reading.extractor, Record) and any(reading is top for top in plan.readings)
        kept.update(_other_pages(trace, reading.seen, kept, all_count=is_lone))
    sample, numbers, outcome = _sample_that_replays(trace, plan, script, schema, kept, used)
    for each in [*examples, *trace.all(Pin)]:
        sample.append(each if each.fetch is None else each.model_copy(update={"fetch": numbers[each.fetch]}))
    if lists := [each.model_copy(update={"fetch": numbers[each.fetch]}) for each in plan.through]:
        sample.append(Through(lists=lists))
    said = [each for kind in (Drop, LoggedIn, Confirm, ReadOnly, NoValue) for each in trace.all(kind)]
    for event in [*_steps(trace, plan), *trace.all(Fixed)[:1], *said]:
        sample.append(event)
    pages = [trace.page(number) for number in numbers if trace.fetches[number].ok]
    baselines = baselines_of(list(loaded(script, schema).extractors.values()), pages)
    text = baselines_as_text(baselines)
    if outcome.withheld:  # With a baseline, a run can tell that a value is only absent.
        outcome = loaded(script, schema, text).run(fetcher=Replay(sample))
    return Evidence(sample, outcome.data, script_hash(script), text)


def _other_pages(trace: Trace, seen: list[int], kept: set[int], *, all_count: bool) -> list[int]:
    """A few more of the pages that were `seen`: those whose markup shows another state, then any if `all_count`."""
    left = {trace.page(number): number for number in seen if number not in kept}
    telling = with_new_markup(left, [trace.page(number) for number in seen if number in kept])
    if all_count:
        telling += [page for page in left if page not in telling]
    today = [left[page] for page in telling if not trace.fetches[left[page]].earlier]
    earlier = [left[page] for page in telling if trace.fetches[left[page]].earlier]
    return today[:_OTHER_PAGES] + earlier[:_OTHER_PAGES]


def _sample_that_replays(
    trace: Trace, plan: Plan, script: str, schema: Any, kept: set[int], used: Sequence[int]
) -> tuple[Trace, dict[int, int], Outcome]:
    """A trace of the `kept` pages and enough of the `used` ones, the number that each has there, and its run."""
    today = trace.task.today if trace.task.days else None  # Else learning again would change the files.
    task = trace.task.model_copy(update={"rate": plan.rate or trace.task.rate, "today": today})
    readable = [number for number in dict.fromkeys(used) if trace.fetches[number].ok]
    kept, rounds = set(kept), 0
    now = datetime.now() if "ago=True" in script else None  # Its ages must give the same dates on any day.
    while True:
        tokens = _tokens(trace, plan, kept)
        sample, numbers = _sample(trace, task, kept, tokens, now)
        outcome, replay = replayed(script, schema, sample, task.arguments)
        left, rounds = [number for number in readable if number not in kept], rounds + 1
        if not left or (rounds > _ROUNDS and passes(outcome)):
            return sample, numbers, outcome
        if rounds > _ROUNDS:  # A check needs more, such as a record that stands far down the list.
            kept.update(left[: len(kept)])
            continue
        # Each list's next page, and a record's own, so that every part of the script has something to read.
        missed = (swapped(request, _placeholders(tokens, back=True)) for request in replay.missed)
        reached = set(map(trace.number_of, missed))
        onward = [number for number in left if number in reached]
        kept.update(onward[: len(plan.sources)], onward[-1:])


def _steps(trace: Trace, plan: Plan) -> list[Steps]:
    """The steps that were asked for, or else those that were inferred."""
    return trace.all(Steps)[-1:] or list(filter(None, [plan.stated]))


def _tokens(trace: Trace, plan: Plan, kept: set[int]) -> list[str]:
    """The tokens that become placeholders wherever they stand: those carried, and those in forms."""
    carried = [token for source in plan.sources for token in source.tokens]
    has_forms = any(fetch.submitted is not None or FORM in fetch.request_headers for fetch in trace.fetches)
    return [*carried, *_hidden_tokens(trace, kept)] if has_forms else carried


def _examples(trace: Trace, parts: Sequence[Part]) -> list[Example]:
    """A person's examples are all kept, for `learn --add`. An agent's answer may cover the whole list."""
    most = _EXAMPLE_PAGES if trace.task.author == "agent" else None
    given: list[Example] = []
    for part in parts:
        for number, expected in _by_page(part.inner)[:most] if part.inner else part.examples[:most]:
            rows = cast("list[Any]", expected)[:_EXAMPLE_ROWS] if isinstance(expected, list) else expected
            given.append(Example(fetch=number, expected=rows))
    return given + [reply for reply in trace.all(Example) if reply.reply and not reply.kept]


def _by_page(parts: Sequence[Part]) -> list[tuple[int, Any]]:
    """The examples of the parts that are read on linked pages, as one for each page."""
    pages: dict[int, Any] = {}
    for part in parts:
        for number, expected in part.examples:
            own = {part.key: expected[:_EXAMPLE_ROWS]} if part.key else expected
            pages[number] = pages.get(number, {}) | own if isinstance(own, dict) else own
    return list(pages.items())


def _hidden_tokens(trace: Trace, kept: set[int]) -> Iterator[str]:
    """The tokens in the forms of these pages, and of the pages whose forms led to them."""
    parents = {trace.fetches[number].parent for number in kept if trace.fetches[number].submitted is not None}
    for page in map(trace.page, sorted(kept | {number for number in parents if number is not None})):
        if page.kind != "html":
            continue
        for control in page.root.select("form input[type=hidden][value]"):
            if re.fullmatch(_TOKEN, value := control.attr("value")):
                yield value


def _placeholders(tokens: Sequence[str], *, back: bool = False) -> list[tuple[str, str]]:
    """Each spelling of each token with its placeholder; or, for the way back, each placeholder with its token."""
    named = [(token, f"carriedtoken{place:03}") for place, token in enumerate(dict.fromkeys(tokens), 1)]
    if back:
        return [(name, quote_plus(token)) for token, name in named]
    return [
        (spelling, name)
        for token, name in named
        for spelling in (token, quote_plus(token), quote(token), token.replace("/", "\\/"))
    ]


def _sample(
    trace: Trace, task: Task, kept: set[int], tokens: Sequence[str], now: datetime | None
) -> tuple[Trace, dict[int, int]]:
    """A trace of these pages alone, and the number that each has there."""
    swaps = _placeholders(tokens)
    sample, numbers = Trace(task), dict[int, int]()
    for number in sorted(kept):
        fetch, page = trace.fetches[number], trace.response(number)
        page = replace(page, fetched=page.fetched or now)
        numbers[number] = sample.record(
            swapped(fetch.request, swaps),
            replace(page, url=replaced(page.url, swaps), body=replaced(page.body, swaps)),
            source=fetch.source,
            parent=None if fetch.parent is None else numbers.get(fetch.parent),
            submitted=fetch.submitted,
            earlier=fetch.earlier,
        )
    return sample, numbers


def load_evidence(skill: Path) -> Evidence:
    finish_update(skill)
    folder = skill / FOLDER
    if not folder.is_dir():
        raise Usage(
            f"{skill} has no {FOLDER} folder, and so no saved pages. Restore it, or learn the skill again."
        )
    script = read_text(folder / _HASH).strip()
    if (folder / PRIVATE_DIGEST).is_file():
        key = read_text(folder / PRIVATE_DIGEST).strip()
        if not key.isalnum() or not (folder := home(FOLDER) / key).is_dir():
            raise Missing(
                f"The saved pages of {skill} were had with a secret, so they stayed in $WELLWORN_HOME/{FOLDER} "
                "where it was learned. Copy that folder here, or learn the skill again."
            )
    output = parse_json(read_text(folder / _OUTPUT), folder / _OUTPUT)
    return Evidence(load_trace(folder), output, script, stored_baselines(skill))


def replay_evidence(skill: Path) -> Outcome:
    """Replay the saved pages, offline. Data other than what they gave before is stale."""
    workflow = load_workflow(skill)
    evidence = load_evidence(workflow.folder)
    outcome = workflow.run(evidence.trace.task.arguments, fetcher=Replay(evidence.trace))
    if outcome.reason == "odd-records" and outcome.data == evidence.output:
        return Outcome(
            data=outcome.data, nulls=outcome.nulls, withheld=outcome.withheld
        )  # As when it was learned.
    if outcome.status == "ok" and outcome.data != evidence.output:
        outcome.fail(
            "stale",
            "changed",
            f"The saved pages now give other data: {next(differences(evidence.output, outcome.data))}.",
        )
    return outcome


def accept_output(skill: Path) -> str | None:
    """Keep what the script now gives on the saved pages as the data to expect, if it passes its checks.

    Gives the first difference, or None if nothing was changed.
    """
    workflow = load_workflow(skill)
    evidence = load_evidence(workflow.folder)
    outcome = workflow.run(evidence.trace.task.arguments, fetcher=Replay(evidence.trace))
    if not passes(outcome) or outcome.data == evidence.output:
        return None
    for name, content in replace(evidence, output=outcome.data).files().items():
        if name.endswith((_OUTPUT, PRIVATE_DIGEST)):
            with replacing(workflow.folder / name) as file:
                file.write(content)
    note_use(workflow.folder)
    return next(differences(evidence.output, outcome.data))


def is_edited(skill: Path) -> bool:
    """Whether the script is no longer the one that wellworn wrote."""
    folder = load_workflow(skill).folder
    return script_hash((folder / SCRIPT).read_bytes()) != load_evidence(folder).script_hash
