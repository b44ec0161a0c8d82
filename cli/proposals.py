"""Showing what `learn` proposes, and letting the user choose on a terminal."""

import json
import shutil
import sys
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, cast

import click

from ..compiler import Declined
from ..compiler.proposals import Proposal
from ..runtime import Usage
from ..runtime.runner.terminal import pairs, say

_ROWS = 5
_NARROWEST = 20
_HELP = "Enter takes it. Or: keep NAME..., drop NAME..., rename OLD=NEW..., undo, next, quit."


def choose(proposals: Iterator[Proposal], *, only_lists: bool = False) -> Proposal | None:
    """The proposal that the user settles on; with no terminal, the best."""
    proposals = (each for each in proposals if each.subject == "list" or not only_lists)
    if not (seen := list(islice(proposals, 1))):
        raise Declined("The page has no list. Leave --all out, or give the values of one of its records.")
    show(seen[0])
    if not (sys.stdin.isatty() and sys.stderr.isatty()):
        return seen[0]
    say(_HELP)
    place, edits = 0, [seen[0]]
    while True:
        verb, *words = click.prompt(">", "", show_default=False, prompt_suffix=" ", err=True).replace(
            ",", " "
        ).split() or ["yes"]
        match verb.casefold():
            case "yes" | "y":
                return edits[-1]
            case "quit" | "q":
                return None
            case "next" | "n":
                seen += filter(None, [next(proposals, None)])
                place = (place + 1) % len(seen)
                edits = [seen[place]]
                if place == 0:
                    say("There are no more proposals. This is the first again.")
            case "undo" | "u":
                edits = edits[:-1] or edits
            case _:
                try:
                    edits.append(_edited(edits[-1], verb.casefold(), words))
                except Usage as error:
                    say(str(error))
                    continue
        show(edits[-1])


def _edited(proposal: Proposal, verb: str, words: list[str]) -> Proposal:
    if words and verb in ("keep", "k"):
        return proposal.keep(*words)
    if words and verb in ("drop", "d"):
        return proposal.drop(*words)
    if words and verb in ("rename", "r"):
        return proposal.rename(pairs(words, "rename"))
    raise Usage(_HELP)


def show(proposal: Proposal) -> None:
    """The first records: as a table if that fits, and otherwise with a line for each column."""
    count = len(proposal.scopes)
    if proposal.subject == "list":
        say(f"The page has a list of {count} record{'' if count == 1 else 's'}:")
    else:
        say(f"The page is about one {proposal.subject}:")
    width = shutil.get_terminal_size().columns - 1
    columns = [[column.name, *map(_spelled, column.values[:_ROWS])] for column in proposal.columns]
    lines = [*zip(*columns, strict=True)]
    if count == 1 or sum(min(max(map(_width, column)), _NARROWEST) + 2 for column in columns) > width:
        lines = [column[:3] for column in columns]
    for line in _table(lines, width):
        say(line)


def _spelled(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(map(_spelled, cast("list[Any]", value)))
    return " ".join(value.split()) if isinstance(value, str) else "-" if value is None else json.dumps(value)


def _table(lines: Sequence[Sequence[str]], width: int) -> Iterator[str]:
    """The lines with their cells aligned. The widest columns are cut until all fit."""
    widths = [min(width, max(map(_width, column))) for column in zip(*lines, strict=True)]
    while sum(widths) + 2 * len(widths) > width and max(widths) > _NARROWEST:
        widths[widths.index(max(widths))] -= 1
    for line in lines:
        cells = (_cut(cell, own) for cell, own in zip(line, widths, strict=True))
        yield "".join(f"  {cell}" for cell in cells).rstrip()


def _cut(text: str, width: int) -> str:
    """The text in just this width. Of an address, the end says most."""
    if _width(text) > width:
        is_address = text.startswith(("http://", "https://"))
        text = text[-width:] if is_address else text[:width]
        while _width(text) >= width:
            text = text[1:] if is_address else text[:-1]
        text = f"…{text}" if is_address else f"{text}…"
    return text + " " * (width - _width(text))


def _width(text: str) -> int:
    return sum(1 + (unicodedata.east_asian_width(character) in "WF") for character in text)
