"""The plan in words: SKILL.md."""

import re
from collections.abc import Iterable
from urllib.parse import urlsplit

from ...runtime.extract import LeaveOut
from ...runtime.runner import Record, Records
from ..plan import Plan
from ..trace import Task
from .procedure import procedure, quoted
from .script import secrets_used, templates
from .summary import summary

_LEFT_OUT = "## Left out"


def skill_name(words: str) -> str:
    """A name that the Agent Skills specification allows."""
    return re.sub(r"[^a-z0-9]+", "-", words.lower()).strip("-")[:64].rstrip("-") or "skill"


def words_for(url: str) -> str:
    """What to name a skill for this address by: its host and its first folder."""
    parts = urlsplit(url)
    return f"{(parts.hostname or '').removeprefix('www.')} {parts.path.strip('/').partition('/')[0]}"


def describe(plan: Plan, task: Task, name: str) -> str:
    environment = templates()
    environment.filters["quoted"] = quoted  # pyright: ignore[reportUnknownMemberType]
    manual = environment.get_template("SKILL.md.jinja").render(
        name=skill_name(name),
        summary=summary(plan),
        author=task.author,
        prompt=task.prompt,
        parameters={source.url_parameter: source.url for source in plan.sources} | task.params,
        secrets=secrets_used(plan, task),
        needs=_needs(plan),
        procedure=procedure(plan, task),
    )
    return with_left_out(manual, [reading.extractor for reading in plan.all_readings])


def with_left_out(manual: str, extractors: Iterable[Record | Records]) -> str:
    """SKILL.md with a section that names these extractors' exclusions, in place of any that it had."""
    manual = re.sub(rf"(?ms)^{_LEFT_OUT}\n.*?(?=^## |\Z)", "", manual)
    lines = [_exclusion(each) for extractor in extractors for each in extractor.exclusions]
    if not lines:
        return manual
    section = "\n".join([_LEFT_OUT, "", "Each is a `leave_out` in `workflow.py`.", "", *lines, "", ""])
    before, heading, after = manual.partition("## Exit codes")
    return before + section + heading + after if heading else f"{manual}\n{section}"


def _exclusion(exclusion: LeaveOut) -> str:
    conditions = {"matches": exclusion.selector, "says": exclusion.saying, "stands under": exclusion.under}
    words = " and ".join(f"{verb} {quoted(value)}" for verb, value in conditions.items() if value)
    what = exclusion.what if re.fullmatch(r"[\w ]+", exclusion.what) else quoted(exclusion.what)
    return f"- {what[:1].upper()}{what[1:]}: what {words}."


def _needs(plan: Plan) -> str:
    hops = [hop for source in plan.sources for hop in source.hops if hop.verb == "render"]
    if any("via" in hop.keywords for hop in hops):
        return "a key in FIRECRAWL_API_KEY, "
    return "its browser extra, Chromium, " if hops or any(login.actions for login in plan.logins) else ""
