"""Pass 5, emit: the plan as workflow.py."""

import ast
import re
from collections.abc import Iterator
from functools import cache
from typing import Any, cast
from urllib.parse import urlsplit

from jinja2 import Environment, PackageLoader, StrictUndefined

from .. import runtime
from ..runtime.field import Field
from ..runtime.records import Record, Records
from .literals import WIDTH, Name, call, expression, literal
from .plan import Carried, Hop, Param, Plan, Reading, Source
from .schema import aggregate_name
from .trace import Condition, Steps, Task

Lines = list[str]

_RUNTIME = "wellworn.runtime"


@cache
def templates() -> Environment:
    loader = PackageLoader("wellworn.templates", ".")
    return Environment(
        loader=loader,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )


def plain_words(text: str) -> str:
    """A name from a user or a page, cut down to what is harmless in a docstring and in Markdown."""
    return " ".join(re.sub(r"[^\w.,:/ -]|-{3,}|_{2,}", " ", text).split())


def summary(plan: Plan) -> str:
    names = [name for source in plan.sources for reading in source.readings for name in field_names(reading)]
    hosts = dict.fromkeys(urlsplit(source.url).hostname or "" for source in plan.sources)
    fields = list(dict.fromkeys(filter(None, map(plain_words, names)))) or ["data"]
    return f"{_listed(fields)} from {_listed(list(map(plain_words, hosts)))}"


def _listed(words: list[str]) -> str:
    words = [word[:40] for word in words[:6]] + ["more"] * (len(words) > 6)
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def field_names(reading: Reading) -> list[str]:
    detail = reading.detail
    own = [name for name in reading.extractor.fields if not detail or detail.shown or name != detail.link]
    return own + list(detail.record.fields if detail else ())


def import_line(code: str) -> str:
    """The import of the runtime's names that this code uses."""
    tree = ast.parse(code)
    bound = {node.arg for node in ast.walk(tree) if isinstance(node, ast.arg)}
    used = {
        node.id for node in ast.walk(tree) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)
    }
    names = sorted(
        used.intersection(runtime.__all__) - bound, key=lambda name: (name.islower(), name.lower())
    )
    line = f"from {_RUNTIME} import {', '.join(names)}"
    return (
        line
        if len(line) <= WIDTH
        else f"from {_RUNTIME} import (\n" + "".join(f"    {name},\n" for name in names) + ")"
    )


def emit_script(plan: Plan, task: Task) -> str:
    writer = _Writer(plan, task)
    body = writer.body()
    kinds = {stand.name: stand.kind for stand in writer.params}
    defaults = {source.url_parameter: source.url for source in plan.sources} | task.params
    parameters = ["run: Run"] + [
        f"{name}: {kinds.get(name, 'str')} = {literal(value if kinds.get(name, 'str') == 'str' else float(value) if kinds[name] == 'float' else int(value))}"
        for name, value in defaults.items()
    ]
    fits = len(f"def collect({', '.join(parameters)}) -> object:") <= WIDTH
    values: dict[str, Any] = {
        "summary": summary(plan),
        "constants": [
            (name, expression(value, 0, len(name) + 3)) for name, value in writer.constants.items()
        ],
        "ignore_robots": task.ignore_robots,
        "parameters": ", ".join(parameters) if fits else "".join(f"\n    {p}," for p in parameters) + "\n",
        "body": "\n".join(_indented(body)),
    }
    template = templates().get_template("workflow.py.jinja")
    return template.render(values, imports=import_line(template.render(values, imports="")))


def _indented(lines: Lines) -> Lines:
    return [f"    {line}" if line else "" for statement in lines for line in statement.split("\n")]


def _comprehension(target: str, *clauses: str, room: int) -> str:
    line = f"{target}[{' '.join(clauses)}]"
    return (
        line
        if len(line) <= room and "\n" not in line
        else "\n".join([f"{target}[", *_indented(list(clauses)), "]"])
    )


class _Writer:
    def __init__(self, plan: Plan, task: Task) -> None:
        self._plan, self._task = plan, task
        self._indent = 4 if len(plan.sources) == 1 else 8
        self.constants: dict[str, Record | Records] = {}
        self.params: list[Param] = []

    def body(self) -> Lines:
        plan = self._plan
        if len(plan.sources) == 1:
            return self._source(plan.sources[0], plan.steps)
        lines: Lines = []
        returns = "list[Row]" if plan.shape == "list" else "Row"
        for source in plan.sources:
            lines += [f"def {source.name}() -> {returns}:", *_indented(self._source(source, None)), ""]
        self._indent = 4
        lines.append(
            self._assigned("found", call("run.sites", *(Name(source.name) for source in plan.sources)))
        )
        if plan.shape == "list":
            lines.append("rows = [row for rows in found for row in rows or []]")
            steps, result = self._steps(plan.steps)
            return [*lines, *steps, f"return {result}"]
        keys = [reading.key for source in plan.sources for reading in source.readings if reading.key]
        lines += ["data: Row = {}", "for part in found:"]
        if len(set(keys)) == len(keys):
            return [*lines, "    data |= part or {}", "return data"]
        merge = [
            "for key, value in (part or {}).items():",
            "    data[key] = data[key] + value if key in data else value",
        ]
        return [*lines, *_indented(merge), "return data"]

    def _assigned(self, variable: str, value: Any) -> str:
        return f"{variable} = {self._code(value, len(variable) + 3)}"

    def _code(self, value: Any, used: int) -> str:
        return expression(value, 0, self._indent + used)

    def _constant(self, source: Source, name: str, value: Record | Records) -> str:
        name = re.sub(r"[^A-Z0-9]+", "_", name.upper()).strip("_")
        name = name if name[:1].isalpha() else "RECORDS"
        name = f"{source.name.upper()}_{name}" if len(self._plan.sources) > 1 else name
        name = next(
            free for free in (name, *(f"{name}_{n}" for n in range(2, 999))) if free not in self.constants
        )
        self.constants[name] = value
        return name

    def _filled(self, value: Any) -> Any:
        if isinstance(value, Param):
            self.params.append(value)
            return Name(value.name)
        if isinstance(value, Carried):
            return Name(f"carried[{literal(value.name)}]")
        if isinstance(value, dict):
            return {key: self._filled(inner) for key, inner in cast("dict[str, Any]", value).items()}
        return (
            [self._filled(inner) for inner in cast("list[Any]", value)] if isinstance(value, list) else value
        )

    def _hop(self, source: Source, hop: Hop) -> Iterator[str]:
        if hop.carries:
            yield f"carried = {self._constant(source, 'carried', hop.carries)}.on(first)"
        before = [Name("first")] if hop.verb == "submit" else []
        yield self._assigned(
            "first",
            call(f"run.{hop.verb}", *before, *self._filled(hop.arguments), **self._filled(hop.keywords)),
        )

    def _source(self, source: Source, steps: Steps | None) -> Lines:
        lines = [line for hop in source.hops for line in self._hop(source, hop)]
        shape = self._plan.shape
        if shape == "object":
            if len(source.readings) > 1:
                lines.append("data: Row = {}")
            for reading in source.readings:
                more, result = self._reading(source, reading)
                listed = f"[{result}]" if isinstance(reading.extractor, Record) or reading.single else result
                value = result if reading.key is None else f"{{{literal(reading.key)}: {listed}}}"
                lines += [*more, f"data |= {value}" if len(source.readings) > 1 else f"return {value}"]
            return lines + ["return data"] * (len(source.readings) > 1)
        reading = source.readings[0]
        more, result = self._reading(source, reading)
        if shape == "value":
            result += f"[{literal(next(iter(reading.extractor.fields)))}]"
        elif shape == "list" and (isinstance(reading.extractor, Record) or reading.single):
            result = f"[{result}]"
        if steps:
            then, final = self._steps(steps)
            more, result = [*more, *([f"rows = {result}"] if result != "rows" else []), *then], final
        if result == "rows" and more[-1].startswith("rows = "):
            return [*lines, *more[:-1], f"return {more[-1].removeprefix('rows = ')}"]
        return [*lines, *more, f"return {result}"]

    def _reading(self, source: Source, reading: Reading) -> tuple[Lines, str]:
        """The statements, and the expression that then holds the data."""
        if isinstance(reading.extractor, Record):
            return [], f"{self._constant(source, 'record', reading.extractor)}.on(first)"
        name, lines = self._constant(source, reading.key or "records", reading.extractor), list[str]()
        steps = reading.steps
        if reading.paged:
            options = {"next": reading.next, "max_pages": self._task.max_pages}
            lines.append(
                self._assigned(
                    "pages", call("run.pages", Name("first"), **{k: v for k, v in options.items() if v})
                )
            )
            lines.append(
                _comprehension(
                    "rows = ",
                    "row",
                    "for page in pages",
                    f"for row in {name}.on(page)",
                    room=WIDTH - self._indent,
                )
            )
        else:
            lines.append(f"rows = {name}.on(first)")
        if detail := reading.detail:
            used = (
                {steps.sort, steps.of, *(condition.field for condition in steps.where)}
                if steps
                else set[str | None]()
            )
            if (
                steps and not steps.aggregate and not used & detail.record.fields.keys()
            ):  # Fetch only what is kept.
                early, result = self._steps(steps)
                lines, steps = [*lines, *early, *([f"rows = {result}"] if result != "rows" else [])], None
            record = self._constant(source, "detail", detail.record)
            address = f"row[{literal(detail.link)}]" if detail.shown else f"row.pop({literal(detail.link)})"
            field = reading.extractor.fields[detail.link]
            unlinked = [f"if address is None:\n    return row | dict.fromkeys({record}.fields)"] * (
                isinstance(field, Field) and (field.optional or field.rare)
            )
            function = [f"address = {address}", *unlinked, f"return row | {record}.on(run.get(address))"]
            lines += [
                "",
                f"def with_{record.lower()}(row: Row) -> Row:",
                *_indented(function),
                "",
                f"rows = run.each(rows, with_{record.lower()})",
            ]
        more, result = self._steps(steps)
        if reading.single:
            gone = call("Stale", "The list no longer has the record that was learned.", "gone")
            return [
                *lines,
                *more,
                "if not run.whole(rows):",
                *_indented([f"raise {self._code(gone, 10)}"]),
            ], "rows[0]"
        return lines + more, result

    def _steps(self, steps: Steps | None) -> tuple[Lines, str]:
        if steps is None:
            return [], "rows"
        room = WIDTH - self._indent
        lines = ["rows = run.whole(rows)"] * bool(steps.sort or steps.top or steps.aggregate)
        for condition in steps.where:
            lines.append(
                _comprehension(
                    "rows = ", "row", "for row in rows", f"if {self._condition(condition)}", room=room
                )
            )
        if steps.sort:
            value = f"row[{literal(steps.sort)}]"
            if self._may_lack(steps.sort):
                lines.append(
                    _comprehension("rows = ", "row", "for row in rows", f"if {value} is not None", room=room)
                )
            lines.append(f"rows.sort(key=lambda row: {value}{', reverse=True' * steps.descending})")
        rows = f"rows[:{steps.top}]" if steps.top else "rows"
        if not steps.aggregate:
            return lines, rows
        if steps.aggregate == "count":
            return lines, f'{{"count": len({rows})}}'
        value = f"row[{literal(steps.of)}]"
        known = [f"if {value} is not None"] * self._may_lack(steps.of or "")
        lines.append(_comprehension("values = ", value, f"for row in {rows}", *known, room=room))
        result = (
            "round(sum(values), 9)"
            if steps.aggregate == "sum"
            else f"{steps.aggregate}(values, default=None)"
        )
        return lines, f"{{{literal(aggregate_name(steps))}: {result}}}"

    def _may_lack(self, name: str) -> bool:
        readings = [reading for source in self._plan.sources for reading in source.readings]
        fields = [r.extractor.fields.get(name) for r in readings]
        return any(not isinstance(field, Field) or field.optional or field.rare for field in fields)

    def _condition(self, condition: Condition) -> str:
        value = f"row[{literal(condition.field)}]"
        stand = next(
            (name for name, given in self._task.params.items() if given == str(condition.value)), None
        )
        other = literal(condition.value)
        if stand and not isinstance(condition.value, bool):
            other = self._filled(Param(stand, "str" if isinstance(condition.value, str) else "float")).source
        if isinstance(condition.value, bool):
            return f"{value} is {condition.value == (condition.operator == '==')}"
        test = (
            f"{other} in {value}"
            if condition.operator == "contains"
            else f"{value} {condition.operator} {other}"
        )
        return (
            f"{value} is not None and {test}"
            if condition.operator != "==" and self._may_lack(condition.field)
            else test
        )
