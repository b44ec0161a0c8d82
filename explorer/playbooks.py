"""Playbooks: advice for a kind of task, as Agent Skills folders. A compiled skill loads as one too."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from importlib.resources import files
from pathlib import Path
from typing import Any, cast

from ..compiler.skill import MANUAL
from ..runtime import Usage
from ..runtime.fetch import lowest_rate, origin_of, parse_rate
from ..runtime.files import home, read_text
from ..runtime.runner import SCHEMA, SCRIPT

_LARGEST = 100_000  # bytes
_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.*?)\n---[ \t]*(?:\n|\Z)", re.DOTALL)


@dataclass(frozen=True, slots=True)
class SiteNotes:
    """A file of a playbook's sites/ folder. It is for its `domains`, or else for the domain that it is named after.

    `rate` is the limit for requests to them.
    """

    name: str
    domains: tuple[str, ...]
    text: str
    rate: str | None = None


@dataclass(frozen=True, slots=True)
class Playbook:
    """Advice for one kind of task, with its notes on sites."""

    name: str
    description: str
    body: str
    category: str = ""
    sites: tuple[SiteNotes, ...] = ()
    least_sources: int = 1

    def text(self, instructions: str = "") -> str:
        parts = [self.body]
        if self.sites:
            names = ", ".join(f"{self.name}/{site.name}" for site in self.sites)
            parts.append(
                f"Notes on sites, which come with a site's first page or from the playbook tool: {names}"
            )
        if instructions:
            parts.append(f"The user adds, and this goes before the above: {instructions}")
        return "\n\n".join(parts)

    def site(self, name: str) -> str:
        for site in self.sites:
            if site.name == name.removeprefix("sites/").removesuffix(".md"):
                return site.text
        names = ", ".join(site.name for site in self.sites) or "none"
        raise Usage(f"{self.name} has no notes on {name!r:.80}. It has: {names}.")


class PlaybookLibrary:
    """The built-in playbooks, those in $WELLWORN_HOME/playbooks, and those in `folders`. A later one wins."""

    def __init__(self, folders: Iterable[str | Path] = ()) -> None:
        self._folders = [Path(folder) for folder in folders]
        for folder in self._folders:
            if not folder.is_dir():
                raise Usage(f"There is no folder {folder} to take playbooks from.")

    @cached_property
    def playbooks(self) -> dict[str, Playbook]:
        built_in = Path(str(files(f"{__name__.partition('.')[0]}.skills")))
        found = [
            read_playbook(manual.parent)
            for folder in (built_in, home("") / "playbooks", *self._folders)
            for manual in sorted([*folder.glob(MANUAL), *folder.glob(f"*/{MANUAL}")])
        ]
        return {playbook.name: playbook for playbook in found}

    def named(self, name: str) -> Playbook:
        if name not in self.playbooks:
            raise Usage(f"There is no playbook {name!r:.80}. There are: {', '.join(self.playbooks)}.")
        return self.playbooks[name]

    def notes_on(self, url: str) -> list[str]:
        return [site.text for site in self._sites_for(url)]

    def rate_for(self, url: str) -> str | None:
        """The lowest rate limit that any notes set for this address."""
        return lowest_rate(site.rate for site in self._sites_for(url))

    def _sites_for(self, url: str) -> list[SiteNotes]:
        host = "." + (origin_of(url) or ("", ""))[1]
        sites = (site for playbook in self.playbooks.values() for site in playbook.sites)
        return [site for site in sites if any(host.endswith(f".{domain}") for domain in site.domains)]


def read_playbook(folder: Path) -> Playbook:
    """Raises `Usage`."""
    keys, body = _split(folder / MANUAL)
    if not isinstance(description := keys.get("description"), str):
        raise Usage(
            f"{folder / MANUAL} needs front matter with a name and a description, between lines of ---."
        )
    metadata = cast("dict[str, Any]", found) if isinstance(found := keys.get("metadata"), dict) else {}
    category, least = str(metadata.get("category", "")), str(metadata.get("least-sources", ""))
    if (folder / SCRIPT).is_file() and (folder / SCHEMA).is_file():
        category, body = "compiled", _of_a_skill(body, read_text(folder / SCHEMA))
    return Playbook(
        str(keys.get("name") or folder.resolve().name), " ".join(description.split()), body, category,
        tuple(map(_site_notes, sorted(folder.glob("sites/*.md")))), int(least) if least.isdecimal() else 1,
    )  # fmt: skip


def _of_a_skill(manual: str, schema: str) -> str:
    """The way to the data, without what concerns only those who run the script."""
    kept = re.sub(r"(?ms)^## (?:Install|Output)\n.*?(?=^## )|^## Exit codes.*", "", manual)
    kept = re.sub(r"(?ms)(?<=^## Run\n).*?```.*?```", "", kept).strip()
    opening = "A script has collected such data before. Go the same way."
    return f"{opening}\n\n{kept}\n\nIts schema: {' '.join(schema.split())}"


def _site_notes(path: Path) -> SiteNotes:
    keys, body = _split(path)
    given = keys.get("domains") or path.stem
    names = cast("list[Any]", given) if isinstance(given, list) else re.split(r"[,\s]+", str(given))
    domains = tuple(str(name).lower().removeprefix("www.") for name in names if name)
    try:
        rate = parse_rate(keys["rate"]) if "rate" in keys else None
    except Usage as error:
        raise Usage(f"In {path}: {error}") from None
    return SiteNotes(path.stem, domains, body, rate)


def _split(path: Path) -> tuple[dict[str, Any], str]:
    import yaml

    if path.is_file() and path.stat().st_size > _LARGEST:
        raise Usage(
            f"{path} is larger than {_LARGEST // 1000} kB, which is too much for a prompt. Shorten it."
        )
    text = read_text(path)
    if (front := _FRONT_MATTER.match(text)) is None:
        return {}, text.strip()
    try:
        keys = yaml.safe_load(front[1])
    except yaml.YAMLError as error:
        raise Usage(
            f"The front matter of {path} is not valid YAML: {' '.join(str(error).split())}."
        ) from None
    return cast("dict[str, Any]", keys) if isinstance(keys, dict) else {}, text[front.end() :].strip()
