"""An address that is made of a JSON record's ids, as an API's or an archive's is."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from urllib.parse import unquote, urlsplit

from ...runtime.extract import Field
from ...runtime.locators import Filled, Locator
from ...runtime.readers import Link, Raw
from ..induction.fields import Case, choose_field

_PART = re.compile(r"(?<=[/=])[^/?&=#]+(?![^/?&#])")  # a path's segment, or a query's value
_MOST_IDS = 3
_TELLING = 3  # characters of a value that is unlikely to be in an address by chance


@dataclass(frozen=True, slots=True)
class HeldId:
    """A record's `value` that an address has as `text`, from `start` on: as it is, or without its hyphens."""

    start: int
    text: str
    value: Raw


def ids_held(record: Case, url: str) -> list[HeldId]:
    """The parts of the address that are values of the record, in order. A file's name may add an extension."""
    if record.page.kind != "json":
        return []
    values = [raw for _, _, raw in record.area.json_leaves() if type(raw) in (str, int)]
    spelled = {str(raw).replace("-", ""): raw for raw in values} | {str(raw): raw for raw in values}
    held: list[HeldId] = []
    for part in _PART.finditer(url, len("{}://{}".format(*urlsplit(url)[:2]))):
        texts = [text for text in (part[0], part[0].rpartition(".")[0]) if text and unquote(text) in spelled]
        held += [HeldId(part.start(), text, spelled[unquote(text)]) for text in texts[:1]]
    return held


def address_from_ids(record: Case, others: Sequence[Case]) -> Field | None:
    """The field that makes the record's value, an address, of those of its ids that differ between records."""
    url: str = record.value
    found: list[tuple[HeldId, Field]] = []
    for held in ids_held(record, url):
        chosen = choose_field("id", [replace(record, value=str(held.value)), *others], certain=True)
        if chosen and (not others or len(set(map(str, chosen.values))) > 1):
            found.append((held, chosen.field))
    found = [pair for pair in found if len(pair[0].text) >= _TELLING] or found[-1:]
    if not 0 < len(found) <= _MOST_IDS:
        return None
    for held, _ in reversed(found):
        url = f"{url[: held.start]}{{}}{url[held.start + len(held.text) :]}"
    parts = [_spelled(field.locators[0], held) for held, field in found]
    locator = parts[0].into(url) if len(parts) == 1 else Filled(url, *(part.into("{}") for part in parts))
    optional, rare = any(field.optional for _, field in found), any(field.rare for _, field in found)
    return Field(locator, read=Link(), optional=optional, rare=rare)


def _spelled(locator: Locator, held: HeldId) -> Locator:
    return locator if unquote(held.text) == str(held.value) else locator.split("-").joined("")
