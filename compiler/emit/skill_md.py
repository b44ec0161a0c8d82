"""The plan in words: SKILL.md."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, cast
from urllib.parse import urlsplit

from ...runtime.clipping import clipped
from ...runtime.extract import LeaveOut
from ...runtime.runner import Record, Records
from ..plan import Plan
from ..selection import in_words
from ..trace import Task
from .procedure import procedure, quoted
from .script import secrets_used, templates
from .summary import summary

_LEFT_OUT = "## Left out"
_LONGEST_DESCRIPTION = 1_023  # characters, before a full stop
_LONGEST_TASK, _LONGEST_PART = 400, 180
_LONGEST_VALUE = 80
_FIELDS_ANSWERED = 6
_SIGNS = {"<=": " at most ", ">=": " at least ", "<": " below ", ">": " above ", "`": "'"}
_ESCAPED = {mark: f"\\u{ord(mark):04x}" for mark in "`<>"}
_TYPES: dict[type, str] = {str: "text", int: "number", float: "number", bool: "true or false"}


def skill_name(words: str) -> str:
    """A name that the Agent Skills specification allows."""
    return re.sub(r"[^a-z0-9]+", "-", words.lower()).strip("-")[:64].rstrip("-") or "skill"


def words_for(url: str) -> str:
    """What to name a skill for this address by: its host and its first folder."""
    parts = urlsplit(url)
    return f"{(parts.hostname or '').removeprefix('www.')} {parts.path.strip('/').partition('/')[0]}"


def describe(plan: Plan, task: Task, name: str, data: Any) -> str:
    """The skill's manual. `data` is what it gave, of which a sample is shown unless it was had with credentials."""
    defaults = task.params | {name: words for name, (words, _) in task.days.items()}
    text = manual(
        name,
        task,
        data,
        description=_description(plan, task),
        summary=summary(plan),
        parameters={source.url_parameter: source.url for source in plan.sources} | defaults,
        procedure=procedure(plan, task),
        needs=_needs(plan),
        secrets=secrets_used(plan, task),
        is_private=bool(task.secrets or plan.logins),
        answer=_answer(plan),
    )
    return with_left_out(text, [reading.extractor for reading in plan.all_readings])


def manual(
    name: str, task: Task, data: Any, *, description: str, summary: str, parameters: Mapping[str, Any],
    procedure: Sequence[str], needs: str, secrets: Mapping[str, str], is_private: bool = False, answer: str = "",
) -> str:  # fmt: skip
    """SKILL.md, for any kind of skill. One with no `answer` has no fields: it reads a page's text or a feed."""
    environment = templates()
    environment.filters["quoted"] = quoted  # pyright: ignore[reportUnknownMemberType]
    return environment.get_template("SKILL.md.jinja").render(
        name=skill_name(name),
        description=_plain(description, _LONGEST_DESCRIPTION),
        summary=summary,
        author=task.author,
        prompt=task.prompt,
        parameters=parameters,
        days=task.days,
        secrets=secrets,
        needs=needs,
        browser="browser" in needs,
        is_private=is_private,
        sample=_as_json(_sample(data, is_private)),
        procedure=procedure,
        answer=answer,
    )


def _description(plan: Plan, task: Task) -> str:
    """What an agent chooses the skill by: the task, the fields, the site, the filter and the parameters."""
    steps = "; ".join(filter(None, map(in_words, plan.all_steps)))
    sentences = [
        (task.prompt, _LONGEST_TASK),
        (f"Collects {summary(plan, _LONGEST_PART)}", _LONGEST_PART + 20),
        (steps and f"Steps: {steps}", _LONGEST_PART),
        (f"Parameters: {', '.join(task.params)}" if task.params else "", _LONGEST_PART // 2),
    ]
    said = (_plain(text, longest) for text, longest in sentences if text)
    return " ".join(
        [*said, "Use it when current values of these are needed. It runs a fixed script, with no model."]
    )


def _plain(text: str, longest: int) -> str:
    """The text as one sentence that cannot end a YAML string or the front matter, and has no tag."""
    for sign, words in _SIGNS.items():
        text = text.replace(sign, words)
    text = "".join(each if each.isprintable() else " " for each in text.replace('"', "'").replace("\\", "/"))
    text = clipped(" ".join(re.sub("-{3,}", "-", text).split()), longest)
    return text if text.endswith((".", "?", "!", "…", "。")) else f"{text}."


def _sample(data: Any, is_private: bool) -> Any:
    """The first items of each list, with long texts cut. Of private data, each value's type."""
    if isinstance(data, dict):
        return {name: _sample(value, is_private) for name, value in cast("dict[str, Any]", data).items()}
    if isinstance(data, list):
        return [_sample(item, is_private) for item in cast("list[Any]", data)[: 1 if is_private else 2]]
    if is_private:
        return _TYPES.get(type(cast("object", data)))
    return clipped(data, _LONGEST_VALUE) if isinstance(data, str) else data


def _as_json(data: Any) -> str:
    """JSON in which no text can end a code block, open a tag or hide from its reader."""
    text = json.dumps(data, ensure_ascii=False, indent=2)
    return "".join(
        json.dumps(each)[1:-1] if not each.isprintable() and each != "\n" else _ESCAPED.get(each, each)
        for each in text
    )


def _answer(plan: Plan) -> str:
    """The arguments with which a person answers a heal."""
    names = [name for name in plan.readings[0].field_names if re.fullmatch(r"\w+", name)]
    return " ".join(f"{name}=VALUE" for name in names[:_FIELDS_ANSWERED] or ["FIELD"])


def with_left_out(text: str, extractors: Iterable[Record | Records]) -> str:
    """SKILL.md with a section that names these extractors' exclusions, in place of any that it had."""
    text = re.sub(rf"(?ms)^{_LEFT_OUT}\n.*?(?=^## |\Z)", "", text)
    lines = [_exclusion(each) for extractor in extractors for each in extractor.exclusions]
    if not lines:
        return text
    section = "\n".join([_LEFT_OUT, "", "Each is a `leave_out` in `workflow.py`.", "", *lines, "", ""])
    before, heading, after = text.partition("## Exit codes")
    return before + section + heading + after if heading else f"{text}\n{section}"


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
