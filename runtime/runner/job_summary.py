"""How a run went, on the summary page of a GitHub Actions job."""

import html
from pathlib import Path
from typing import Any, cast

from ..outcome import Outcome
from .odd_records import null_notes
from .terminal import say

# GitHub drops a step's summary of more than 1 MiB.
_LINES = 20
_WIDTH = 500


def add_job_summary(path: Path, skill: Path | None, outcome: Outcome, rows: int) -> None:
    """`rows` are those of a batch. All text stands in HTML blocks of one line each, where Markdown is not read."""
    reason = f" ({outcome.reason})" if outcome.reason not in (None, outcome.status) else ""
    title = f"{skill.resolve().name if skill else 'wellworn'}: {outcome.status}{reason}"
    records = (
        len(cast("list[Any]", data)) if isinstance(data := outcome.data, list) else int(data is not None)
    )
    amount = _counted(rows, "row") if rows else _counted(records, "record")
    facts = [amount, _counted(outcome.requests, "request"), f"{outcome.seconds:.1f} s"]
    notes = [*outcome.problems, *(f"drift: {note}" for note in outcome.drift)]
    notes += (f"null: {note}" for note in null_notes(outcome))
    if len(notes) > _LINES:
        notes[_LINES:] = [f"... and {len(notes) - _LINES} more"]
    blocks = [f"<h3>{_text(title)}</h3>", f"<p>{', '.join(facts)}</p>"]
    if notes:
        blocks.append(f"<ul>{''.join(f'<li><code>{_text(note)}</code></li>' for note in notes)}</ul>")
    try:
        with path.open("a", encoding="utf-8", errors="replace") as file:
            file.write("\n" + "\n".join(blocks) + "\n\n")
    except OSError as error:
        say(f"note: the job summary cannot be written to {path}: {error.strerror}.")


def _counted(number: int, thing: str) -> str:
    return f"1 {thing}" if number == 1 else f"{number:,} {thing}s"


def _text(text: str) -> str:
    return html.escape(" ".join(text.split())[:_WIDTH])
