"""From a task in words to a verified skill."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ...compiler import Drop, Skill, Steps, Task, Tokens, Trace, check_parameter_name
from ...runtime import Usage
from ...runtime.fetch import origin_of
from ..examples import check_url
from ..home import new_trace
from ..recorder import Tell
from .models import chat_model, model_name

MAX_STEPS = 50
MAX_TOKENS = 500_000

# An address with a user name or a password, which may have any marks in it.
_SIGNED_IN = re.compile(r"(?i)https?://[^\s/:?#\[]*(?::(?!\d+[/?#,;)])\S*)?@[\w.\[\]:-]+")


@dataclass(frozen=True, slots=True)
class Explored:
    """With no `skill`, `problem` says why, and `fields` are the ones at fault, which the user may drop.

    `answer` is the agent's last one that fits the schema and whose values are all on fetched pages, or None.
    """

    skill: Skill | None
    answer: Any
    problem: str | None
    fields: Sequence[str]
    steps: int
    input_tokens: int
    output_tokens: int
    trace: Trace


def explore(
    prompt: str,
    *,
    urls: Sequence[str] = (),
    params: Mapping[str, str] | None = None,
    schema: dict[str, Any] | None = None,
    model: str | None = None,
    max_steps: int = MAX_STEPS,
    max_tokens: int | None = None,
    max_pages: int | None = None,
    ignore_robots: bool = False,
    drop: Sequence[str] = (),
    steps: Steps | None = None,
    briefing: str = "",
    tell: Tell | None = None,
) -> Explored:
    """Let an agent work the task out, and compile what it did. `briefing` goes to the model, not in the trace.

    `steps` are done to the list, whatever the model asks for.
    Before any fetch, raises `Usage` for bad input and `Missing` when there is no model or no key.
    """
    if not prompt.strip():
        raise Usage("The task is empty. Say what to collect, such as 'the name and price of each kettle'.")
    for url in urls:
        if origin_of(url) is None:
            raise Usage(f"{url!r} is no http or https address. Give it whole, such as https://shop.example/.")
    for url in [*urls, *_SIGNED_IN.findall(" ".join([prompt, *(params or {}).values()]))]:
        check_url(url)
    for name in params or ():
        check_parameter_name(name)
    chat = chat_model(model := model_name(model))
    task = Task(
        author="agent", prompt=prompt, urls=list(dict.fromkeys([*urls, *urls_in(prompt)])),
        params=dict(params or {}), json_schema=schema, max_pages=max_pages, ignore_robots=ignore_robots, model=model,
    )  # fmt: skip
    trace = new_trace(task)
    if drop:
        trace.append(Drop(fields=list(drop)))

    from .loop import converse

    work = converse(
        chat, trace, briefing, steps, max_steps, max_tokens or MAX_TOKENS, tell or (lambda _: None)
    )
    spent = trace.all(Tokens)
    return Explored(
        work.skill, work.answer, work.problem, work.fields, len(spent), sum(tokens.input for tokens in spent),
        sum(tokens.output for tokens in spent), trace,
    )  # fmt: skip


def urls_in(text: str) -> list[str]:
    """The addresses in a sentence, without its punctuation."""
    found = re.findall(r"""https?://(?:[^\s<>"`()]|\([^\s<>"()]*\))+""", text)
    return [url for url in (url.rstrip(".,;:!?'") for url in found) if origin_of(url)]
