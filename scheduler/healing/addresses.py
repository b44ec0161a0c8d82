"""Pointing a script at the address that the user gave, without losing its parameters."""

from collections.abc import Mapping
from datetime import date
from pathlib import Path
from typing import Any

from ...compiler import Declined, Task, Trace
from ...compiler.navigation import route_to
from ...explorer.recording import check_url
from ...runtime import Usage, Workflow, load_workflow
from ...runtime.days import dated
from ...runtime.fetch import Request, Response
from ...runtime.runner import is_url_parameter
from .errors import NoRepair


def as_defaults(workflow: Workflow, chosen: Mapping[str, object]) -> dict[str, object]:
    """The chosen values, with each {name} that the old address had put into the new one. Raises `NoRepair`."""
    arguments, defaults = dated({**workflow.defaults, **chosen}, date.today()), dict(chosen)
    for name in filter(is_url_parameter, chosen):
        check_url(url := str(chosen[name]))
        old = str(workflow.defaults.get(name))
        lost = {n: str(v) for n, v in arguments.items() if f"{{{n}}}" in old and f"{{{n}}}" not in url}
        defaults[name] = template = _template(url, lost)
        for parameter, value in lost.items():
            if f"{{{parameter}}}" not in template:
                raise NoRepair(
                    f"it is not clear where {parameter}={value} stands in {url}. "
                    f"Give the address with {{{parameter}}} in that place"
                )
    return defaults


def with_parameters(
    workflow: Workflow, addresses: Mapping[str, str], params: Mapping[str, str]
) -> dict[str, str]:
    """The new addresses of a run with these `params`, each with {name} where a value stands. Raises `Usage`."""
    try:
        templates = as_defaults(workflow, {**params, **addresses})
    except NoRepair as reason:
        raise Usage(f"The address cannot be used: {reason}.") from None
    return {name: str(templates[name]) for name in addresses}


def is_for(skill: Path, proposal: Any, params: Mapping[str, object]) -> bool:
    """Whether a proposal, given by its row, can be the one for these arguments: it has no other new defaults."""
    old, new = load_workflow(skill), load_workflow(skill, proposal.new_script)
    chosen = {name: value for name, value in old.arguments(params).items() if value != old.defaults.get(name)}
    try:
        return not chosen or new.defaults in (old.defaults, old.defaults | as_defaults(old, chosen))
    except NoRepair:
        return False


def _template(url: str, params: dict[str, str]) -> str:
    """The address as the compiler would write it."""
    trace = Trace(Task(author="examples", urls=[url], params=params))
    number = trace.record(Request(url), Response(url, 200, {}, b""), source="user")
    try:
        return route_to(trace, number, "site", "url").url
    except Declined:
        return url
