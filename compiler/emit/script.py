"""Pass 5, emit: the plan as workflow.py."""

import symtable
from collections.abc import Iterator
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from ... import runtime
from ...runtime.days import Day
from ...runtime.fetch.secrets import mentioned
from ..plan import Plan
from ..trace import Task
from .body import Body
from .literals import WIDTH, call, expression, fits, literal
from .summary import summary

_RUNTIME = "wellworn.runtime"
_KINDS: dict[str, type[str | int | float]] = {"str": str, "int": int, "float": float}


@cache
def templates() -> Environment:
    return Environment(
        loader=PackageLoader("wellworn.templates", "."),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )


def emit_script(plan: Plan, task: Task) -> str:
    body = Body(plan, task)
    values: dict[str, Any] = {
        "summary": summary(plan, WIDTH - len('"""Collects .')),
        "constants": [(name, expression(value, 0, len(name) + 3)) for name, value in body.constants.items()],
        "decorator": _decorator(plan, task),
        "signature": _signature(plan, task, body),
        "body": "\n".join(body.lines),
    }
    template = templates().get_template("workflow.py.jinja")
    return template.render(values, imports=import_line(template.render(values, imports="")))


def _decorator(plan: Plan, task: Task) -> str:
    used = secrets_used(plan, task)
    options = {
        "ignore_robots": task.ignore_robots,
        "secrets": used,
        "writes": bool(plan.writes),
        "rate": plan.rate,
        "proxy": task.proxy,
    }
    given = {name: value for name, value in options.items() if value}
    return expression(call("workflow", **given), 0, 1) if given else "workflow"


def secrets_used(plan: Plan, task: Task) -> dict[str, str]:
    said = repr([plan.logins, [(s.url, [(h.arguments, h.keywords) for h in s.hops]) for s in plan.sources]])
    return {name: task.secrets[name] for name in mentioned(said, task.secrets)}


def _signature(plan: Plan, task: Task, body: Body) -> str:
    parameters = ["run: Run"]
    for name, value in ({source.url_parameter: source.url for source in plan.sources} | task.params).items():
        kind = body.kinds.get(name, "str")
        default = expression(Day(*task.days[name])) if name in task.days else literal(_KINDS[kind](value))
        parameters.append(f"{name}: {'str' if name in task.days else kind} = {default}")
    if fits(line := f"def collect({', '.join(parameters)}) -> {body.returns}:"):
        return line
    return (
        "def collect(\n"
        + "".join(f"    {parameter},\n" for parameter in parameters)
        + f") -> {body.returns}:"
    )


def import_line(code: str) -> str:
    """The imports of the names that this code uses and does not define."""
    used = set(_globals_used(symtable.symtable(code, "workflow.py", "exec")))
    names = sorted(used.intersection(runtime.__all__), key=lambda name: (name.islower(), name.lower()))
    line = f"from {_RUNTIME} import {', '.join(names)}"
    if len(line) > WIDTH:
        line = f"from {_RUNTIME} import (\n" + "".join(f"    {name},\n" for name in names) + ")"
    return f"from itertools import islice\n\n{line}" if "islice" in used else line


def _globals_used(table: symtable.SymbolTable) -> Iterator[str]:
    yield from (s.get_name() for s in table.get_symbols() if s.is_global() and s.is_referenced())
    for child in table.get_children():
        yield from _globals_used(child)
