"""A skill's baselines: evidence/baseline.json, which is worked out from the script and the saved pages alone."""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any
from zlib import crc32, decompress
from zlib import error as BrokenArchive

from ..checks import Baseline, baseline_from
from ..document import Document
from ..extract import Extraction, is_value
from ..fetch import Request, Response
from ..files import home, replacing
from ..outcome import Failure
from .private_evidence import EVIDENCE, evidence_folder, note_use
from .records import Record, Records

BASELINE = "baseline.json"

Baselines = dict[str, Baseline]  # by the fingerprint of a `Record` or `Records`

_GZIP = 31  # zlib's `wbits` for that format


def baseline_of(extractor: Record | Records, pages: Iterable[Document]) -> Baseline:
    """The baseline of one extractor, from those of the pages that it reads whole."""
    return baseline_from(list(_extractions(extractor, pages)), extractor.options)


def baselines_of(extractors: Sequence[Record | Records], pages: Sequence[Document]) -> Baselines:
    """The baselines of a script's extractors on its saved pages."""
    return {extractor.fingerprint: baseline_of(extractor, pages) for extractor in extractors}


def baselines_as_text(baselines: Baselines) -> str:
    """The content of baseline.json, which has a line for each extractor."""
    lines = (f'  "{key}": {json.dumps(baseline.as_json())}' for key, baseline in baselines.items())
    return "{\n" + ",\n".join(lines) + "\n}\n"


def stored_baselines(skill: Path) -> str:
    """The content of a skill's baseline.json, or "" if it has none."""
    return _content(skill / EVIDENCE / BASELINE)


def load_baselines(skill: Path, extractors: Sequence[Record | Records], stored: str) -> Baselines:
    """The `stored` baselines. One that they lack comes from the saved pages, and is remembered in $WELLWORN_HOME.

    A skill with no saved pages has none, and its checks then go by each page alone.
    """
    note_use(skill)
    baselines = parse_baselines(stored)
    lacking = [extractor for extractor in extractors if extractor.fingerprint not in baselines]
    if lacking:
        with suppress(Failure, OSError, ValueError, LookupError, TypeError, AttributeError, BrokenArchive):
            baselines |= _from_evidence(evidence_folder(skill), lacking)
    return baselines


def _from_evidence(folder: Path, extractors: Sequence[Record | Records]) -> Baselines:
    trace = (folder / "trace.jsonl").read_bytes()
    key = crc32(" ".join(extractor.fingerprint for extractor in extractors).encode())
    name = f"{crc32(trace):08x}{key:08x}.json"
    with suppress(Failure):
        if remembered := parse_baselines(_content(home("baselines") / name)):
            return remembered
    baselines = baselines_of(extractors, list(_saved_pages(folder, trace)))
    with suppress(Failure, OSError), replacing(home("baselines") / name) as file:
        file.write(baselines_as_text(baselines).encode())
    return baselines


def _saved_pages(folder: Path, trace: bytes) -> Iterator[Document]:
    for event in map(json.loads, filter(bytes.strip, trace.splitlines())):
        if event["type"] == "fetch" and event.get("body") and 200 <= event.get("status", 200) < 300:
            body = decompress((folder / "pages" / f"{Path(event['body']).name}.gz").read_bytes(), _GZIP)
            response = Response(event.get("final_url") or event["url"], 200, event.get("headers", {}), body)
            yield Document(response, Request(event["url"]))


def _extractions(extractor: Record | Records, pages: Iterable[Document]) -> Iterator[Extraction]:
    """What it reads on each page on which most records have all that they must."""
    for page in pages:
        try:
            found = extractor.extract(page)
        except Failure:
            continue
        required = [column.values for column in found.columns if column.field.is_required]
        if any(map(_has_a_value, found.rows)) and all(map(_are_mostly_read, required)):
            yield found


def _has_a_value(row: dict[str, Any]) -> bool:
    return any(value not in (None, []) for value in row.values())


def _are_mostly_read(values: list[Any]) -> bool:
    return 2 * sum(not is_value(value) for value in values) <= len(values)


def _content(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8", errors="replace")
    except OSError:
        return ""


def parse_baselines(text: str) -> Baselines:
    """The baselines in a file's content. A broken one has none, as the saved pages give them again."""
    try:
        return {key: Baseline.from_json(data) for key, data in json.loads(text).items()}
    except (ValueError, KeyError, TypeError, AttributeError):
        return {}
