"""The words of alerts and diffs. They quote pages, so each value is kept short, on one line and inert."""

import re
import shlex
import sys
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal

import orjson

from ...runtime.clipping import clipped
from ...runtime.document import is_picture
from ...runtime.readers import PRICE, Unreadable
from ..changes import Change, Noise, Null, PassageChange, Withheld, amount
from .conditions import parse

Kind = Literal["change", "failure", "reminder", "recovery", "heal", "proposal", "overflow"]

_LINES, _VALUE, _FIELDS, _WORDS, _NOTED = 20, 200, 8, 80, 5
_SIGNS = {"added": "+", "removed": "-", "changed": "~"}
_MARKS = {"same": ("", ""), "removed": ("[-", "-]"), "added": ("{+", "+}")}  # as wdiff and git have them
_PASSAGE, _AROUND = 600, 80  # characters of a passage in an alert, and of what stays on each side of a change
_MORE = re.compile(r"… and ([\d,]+) more(: .*)")
_UNSEEN = re.compile(r"[\s\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]+")
# Chat services act on @everyone and <!channel> even in plain text, and some show [words](URL) as a link.
# A word joiner stops that, and is not seen.
_ACTIVE = re.compile(r"(?<![\w/])@(?=[\w&!])|@(?=everyone|here)|<(?=[!@#]|\w+:)|\](?=\()")


@dataclass(frozen=True, slots=True)
class Alert:
    """One message to a monitor's receivers."""

    kind: Kind
    title: str
    body: str


@dataclass(slots=True)
class News:
    """What one run has to tell. `conditions` are those that fired, and `skipped` the nulls that a sum or rank lacks."""

    changes: Sequence[Change]
    conditions: Sequence[str] = ()
    withheld: Sequence[Withheld] = ()
    skipped: Sequence[Null] = ()
    page: str = ""
    is_edited: bool = False
    is_partial: bool = False


def one_line(text: str, longest: int = _VALUE) -> str:
    return clipped(_UNSEEN.sub(" ", text).strip(), longest)


def inert(text: str) -> str:
    return _ACTIVE.sub("\\g<0>\u2060", text)


def shortened(body: str, room: int) -> str:
    """As many of its first lines as fit, and then how many more there are."""
    if len(body) <= room:
        return body
    lines = body.split("\n")
    sizes = [_records_in(line) for line in lines]
    command = found[2] if (found := _MORE.search(body)) else ""
    for kept in range(len(lines) - 1, 0, -1):
        more = sum(sizes[kept:])
        text = "\n".join([*lines[:kept], f"… and {more:,} more{command}" if more else "…"])
        if len(text) <= room:
            return text
    rest = f"\n… and {more:,} more" if (more := sum(sizes[1:])) else ""
    return one_line(lines[0], max(room - len(rest), 1)) + rest


def _records_in(line: str) -> int:
    if found := _MORE.fullmatch(line):
        return int(found[1].replace(",", ""))
    return int(line.startswith((*_SIGNS.values(), "↕", "?")))


def _shown(value: Any, start: int = 0) -> str:
    if isinstance(value, float):
        return str(value).removesuffix(".0")
    if not isinstance(value, str):
        return "none" if value is None else one_line(orjson.dumps(value).decode())
    return one_line(f"…{value[start:]}" if start else value, 1_000 if value.startswith("http") else _VALUE)


def _with_words(shown: str, words: str | None) -> str:
    return f'{shown} ("{one_line(words, _WORDS)}")' if words else shown


def _moved(old: Any, new: Any, words: tuple[str | None, str | None]) -> str:
    start = 0
    if isinstance(old, str) and isinstance(new, str) and max(len(old), len(new)) > _VALUE:
        same = next(
            (n for n, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), min(len(old), len(new))
        )
        start = max(0, same - _VALUE // 4)  # A long text is shown from where it differs.
    then, now = _with_words(_shown(old, start), words[0]), _with_words(_shown(new, start), words[1])
    return f"{then} → {now}{_share(old, new)}"


def _share(*values: Any) -> str:
    with suppress(Unreadable):
        old, new = (amount(v) if not isinstance(v, str) or re.fullmatch(PRICE, v) else None for v in values)
        if old is not None and new is not None and old > 0:
            return f" ({new / old - 1:+.1%})"
    return ""


def tally(changes: Sequence[Change]) -> str:
    counts = Counter(change.kind for change in changes)
    return ", ".join(f"{counts[kind]:,} {kind}" for kind in _SIGNS if counts[kind]) or "no change"


def _link(change: Change) -> str | None:
    links = {
        name: value for name, value in change.record.items() if str(value).startswith(("http://", "https://"))
    }
    return links.get("url") or next((url for url in links.values() if not is_picture(url)), None)


def _passage_line(passage: PassageChange, field: str, longest: int) -> str:
    words: list[str] = []
    for place, (mark, text) in enumerate(passage.words):
        if mark == "same" and len(text) > 3 * _AROUND:
            text = f"{text[:_AROUND]} … {text[-_AROUND:] if place < len(passage.words) - 1 else ''}"
        opening, closing = _MARKS[mark] if passage.kind == "changed" else ("", "")
        follows_its_old = mark == "added" and place and passage.words[place - 1][0] == "removed"
        space = " " if text[:1].isspace() and not follows_its_old else ""
        words.append(f"{space}{opening}{text.lstrip()}{closing}")
    about = [f"({one_line(field)})"] if field != "text" else []
    about += [f"{one_line(passage.above, _WORDS)} ›"] if passage.above else []
    return " ".join([_SIGNS.get(passage.kind, "↕"), *about, one_line("".join(words), longest)])


def lines(changes: Sequence[Change], longest: int = sys.maxsize) -> Iterator[str]:
    """A line for each record, or for each passage of a page's text. Passages are cut at `longest` characters."""
    for change in changes:
        if change.label or not change.fields or not all(map(change.passages.get, change.fields)):
            yield _record_line(change, longest)
            continue
        for name, passages in change.passages.items():
            yield from (_passage_line(passage, name, longest) for passage in passages)


def _field_change(change: Change, name: str, longest: int) -> str:
    if passages := change.passages.get(name):
        return one_line(" ".join(_passage_line(passage, "text", longest) for passage in passages), longest)
    return _moved(*change.fields[name], change.words.get(name, (None, None)))


def _record_line(change: Change, longest: int) -> str:
    """A record's link comes last, where no punctuation can be taken for a part of it."""
    link = _link(change)
    if change.kind == "changed":
        parts = [f"{one_line(name)} {_field_change(change, name, longest)}" for name in change.fields]
        link = None if any(link == new for _, new in change.fields.values()) else link
    else:
        told = (each for each in change.record.items() if each[1] not in (None, change.label, link))
        parts = [f"{one_line(name)} {_shown(value)}" for name, value in told]
        for name, (then, now) in change.words.items():
            parts.append(f"{one_line(name)} {_with_words('none', now or then)}")
    if len(parts) > _FIELDS:
        parts[_FIELDS:] = ["…"]
    details = "; ".join(parts)
    words = ": ".join(filter(None, ["" if change.label == link else one_line(change.label), details]))
    return " ".join(filter(None, [_SIGNS[change.kind], words, link and _shown(link)]))


def null_line(null: Null) -> str:
    what = _with_words(f"{one_line(null.field)} is none", null.words)
    return f"{one_line(null.record)}: {what}" if null.record else what


def withheld_line(record: Withheld) -> str:
    why = one_line(record.why, 600).rstrip(".")
    return f'? {one_line(record.record) or "A record"} is withheld ("{one_line(record.shows)}"): {why}'


def ignored_line(noise: Mapping[str, Noise], fields: Sequence[str] = ()) -> str:
    """What is ignored, in words: whole `fields`, and the noise in others."""
    kinds = {
        "ages": "growing ages",
        "tokens": "random tokens",
        "spacing": "spacing",
        "dropped": "oldest items leaving",
    }
    return one_line(
        ", ".join(
            [
                *fields,
                *(
                    f"{kinds[kind]} {'' if kind == 'dropped' else 'in '}{name}"
                    for name, kind in noise.items()
                ),
            ]
        ),
        1_000,
    )


def _awaited_first(told: list[str], conditions: Sequence[str]) -> list[str]:
    """The lines, with those first that have a text which a condition waited for."""
    tests = [test for text in conditions for test in parse(text).tests() if test.value and not test.field]
    return sorted(told, key=lambda line: not any(test.is_said_in({"text": line}) for test in tests))


def change_alert(name: str, run: int, news: News) -> Alert:
    changes, command = news.changes, f"wellworn diff {shlex.quote(name)} {run}"
    told = list(lines(changes[:_LINES], _PASSAGE))
    body = _awaited_first(told, news.conditions)[:_LINES] if len(told) > _LINES else told
    if more := len(told[_LINES:]) + len(changes[_LINES:]):
        body.append(f"… and {more:,} more: {command}")
    body += [f"Left out, as it has no value: {null_line(null)}" for null in news.skipped[:_NOTED]]
    body += map(withheld_line, news.withheld[:_NOTED])
    if (more := len(news.skipped[_NOTED:]) + len(news.withheld[_NOTED:])) > 0:
        body.append(f"… and {more:,} more: {command}")
    if news.withheld:
        body.append("A withheld record is told once, and is compared again when it can be read.")
    if news.is_partial:
        body.append("The run was partial, so only the records that it reached were compared.")
    if news.is_edited and changes:
        body.append("The skill has changed since the last good run, which may be the cause.")
    if news.page and (news.withheld or not all(map(_link, changes[:_LINES]))):
        body.append(_shown(news.page))
    because = f" ({one_line(' or '.join(news.conditions), 80)})" if news.conditions else ""
    counts = [tally(changes) + because] if changes else []
    if news.withheld:
        counts.append(f"{len(news.withheld):,} withheld")
    return Alert("change", f"{name}: {', '.join(counts)}", "\n".join(body))


def unclear_alert(name: str, field: str, text: str) -> Alert:
    body = f"{one_line(field)} is {one_line(text)}. No condition on its number can hold while it reads like that."
    return Alert("reminder", f"{name}: {one_line(field)} cannot be compared", body)
