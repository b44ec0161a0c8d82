"""What a skill collects, in a few words that are harmless in a docstring, in YAML and in Markdown."""

import re
from urllib.parse import urlsplit

from .plan import Plan


def summary(plan: Plan) -> str:
    names = (_plain(name) for reading in plan.readings for name in reading.field_names)
    hosts = (_plain(urlsplit(source.url).hostname or "") for source in plan.sources)
    fields = list(dict.fromkeys(filter(None, names))) or ["data"]
    return f"{_listed(fields)} from {_listed(list(dict.fromkeys(hosts)))}"


def _plain(text: str) -> str:
    return " ".join(re.sub(r"[^\w.,:/ -]|-{3,}|_{2,}", " ", text).split())[:40].strip()


def _listed(words: list[str]) -> str:
    words = words[:6] + ["more"] * (len(words) > 6)
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))
