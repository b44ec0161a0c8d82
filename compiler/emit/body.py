"""The statements of a script's `collect` function, and the constants that they name."""

from collections.abc import Generator
from contextlib import contextmanager
from dataclasses import replace
from itertools import pairwise
from typing import Any, cast

from ...runtime.extract import Field
from ...runtime.fetch.actions import Fill, Select
from ...runtime.readers import Text
from ...runtime.runner import Record, Records, Row
from ..plan import Carried, Follow, Hop, Param, Plan, Reading, Source
from ..selection import parameter_for
from ..trace import Condition, Steps, Task
from .literals import Name, call, comprehension, expression, literal
from .names import constant_name, free_name
from .schema import aggregate_name

_ROWS = Name("rows")


class Body:
    """`kinds` has the Python type of each parameter that the `lines` use, and `returns` that of the data."""

    def __init__(self, plan: Plan, task: Task) -> None:
        self._plan, self._task = plan, task
        self._indent = 4
        self.lines: list[str] = []
        self.constants: dict[str, Record | Records] = {}
        self._functions: set[str] = set()
        self.kinds: dict[str, str] = {}
        for login in plan.logins:
            how = [dict(login.fields)] if login.fields else login.actions
            headers = {"headers": dict(login.headers)} if login.headers else {}
            self._statement("", call("run.log_in", login.url, *how, **headers))
        if len(plan.sources) == 1:
            self._return(self._shown(self._source(plan.sources[0], plan.steps)))
        else:
            self._sites()

    @property
    def returns(self) -> str:
        plan, reading = self._plan, self._plan.readings[0]
        steps = plan.steps or reading.last_steps
        listed = plan.shape == "list" or (plan.shape == "one" and reading.is_list)
        if plan.shape == "value":
            return "object"
        return "list[Row]" if listed and not (steps and steps.aggregate) else "Row"

    # Writing

    def _line(self, source: str = "") -> None:
        self.lines.append(" " * self._indent + source if source else "")

    def _statement(self, start: str, value: Any) -> None:
        self._line(start + expression(value, self._indent, len(start)))

    def _assign(self, variable: str, value: Any) -> None:
        if value != Name(variable):
            self._statement(f"{variable} = ", value)

    def _return(self, value: Any) -> None:
        self._statement("return ", value)

    @contextmanager
    def _block(self, header: str) -> Generator[None]:
        self._line(header)
        self._indent += 4
        yield
        self._indent -= 4

    def _constant(self, source: Source, words: str, value: Record | Records) -> str:
        name = constant_name(
            f"{source.name} {words}" if len(self._plan.sources) > 1 else words, self.constants
        )
        self.constants[name] = value
        return name

    def _filled(self, value: Any) -> Any:
        if isinstance(value, Param):
            self.kinds[value.name] = value.kind
            return Name(value.name)
        if isinstance(value, Carried):
            return Name(f"carried[{literal(value.name)}]")
        if isinstance(value, Fill | Select):
            return replace(value, value=self._filled(value.value))
        if isinstance(value, dict):
            return {key: self._filled(inner) for key, inner in cast("dict[str, Any]", value).items()}
        if isinstance(value, list):
            return [self._filled(inner) for inner in cast("list[Any]", value)]
        return value

    # Sites and requests. A method that gives a value has written the statements that it depends on.

    def _sites(self) -> None:
        plan = self._plan
        for source in plan.sources:
            with self._block(f"def {source.name}() -> {'list[Row]' if plan.shape == 'list' else 'Row'}:"):
                self._return(self._source(source, None))
            self._line()
        self._assign("found", call("run.sites", *(Name(source.name) for source in plan.sources)))
        if plan.shape == "list":
            rows = comprehension("row", "for part in found", "for row in part or []")
            self._return(self._shown(self._steps(rows, plan.steps)))
            return
        keys = [reading.key for reading in plan.readings if reading.key]
        self._line("data: Row = {}")
        with self._block("for part in found:"):
            if len(set(keys)) == len(keys):
                self._line("data |= part or {}")
            else:
                with self._block("for key, value in (part or {}).items():"):
                    self._line("data[key] = data[key] + value if key in data else value")
        self._return(Name("data"))

    def _source(self, source: Source, steps: Steps | None) -> Any:
        page = "first" if any(reading.pages for reading in source.readings) else "page"
        for hop, after in pairwise(source.hops):
            self._statement(
                "page = " if after.carries or after.verb == "submit" else "", self._request(source, hop)
            )
        self._assign(page, self._request(source, source.hops[-1]))
        if self._plan.shape == "object":
            return self._object(source, page)
        reading = source.readings[0]
        value = self._reading(source, reading, page)
        if self._plan.shape == "value":
            return Name(f"{value.source}[{literal(next(iter(reading.extractor.fields)))}]")
        return self._steps([value] if self._plan.shape == "list" and not reading.is_list else value, steps)

    def _request(self, source: Source, hop: Hop) -> Any:
        if hop.carries:
            self._line(f"carried = {self._constant(source, 'carried', hop.carries)}.on(page)")
        before = [Name("page")] if hop.verb == "submit" else []
        return call(f"run.{hop.verb}", *before, *self._filled(hop.arguments), **self._filled(hop.keywords))

    def _object(self, source: Source, page: str) -> Any:
        if several := len(source.readings) > 1:
            self._line("data: Row = {}")
        for reading in source.readings:
            value = self._reading(source, reading, page)
            value = [value] if reading.key is not None and not reading.is_list else value
            if not several:
                return value if reading.key is None else {reading.key: value}
            self._statement("data |= " if reading.key is None else f"data[{literal(reading.key)}] = ", value)
        return Name("data")

    # Records

    def _reading(self, source: Source, reading: Reading, page: str, *, is_linked: bool = False) -> Any:
        steps, follow = reading.steps or Steps(), reading.follow
        late = follow.after if follow and follow.after else Steps()
        if isinstance(reading.extractor, Record):
            name = self._constant(source, "detail" if is_linked else "record", reading.extractor)
            if not follow:
                return Name(f"{name}.on({page})")
            return self._steps(self._followed(source, reading, follow, Name(f"{name}.on({page})")), late)
        name = self._constant(source, reading.key or ("items" if is_linked else "records"), reading.extractor)
        is_first_enough = reading.single and not (late.where or late.sort or (follow and follow.flattened))
        top = steps.top or (1 if is_first_enough else None)
        rows = self._listed(
            reading, name, page, steps.model_copy(update={"top": top}) if follow else steps, top
        )
        if follow:
            rows = self._steps(self._followed(source, reading, follow, rows), late)
        if not reading.single:
            return rows
        self._assign("rows", rows)
        is_checked = (late if follow else steps).sort
        with self._block("if not rows:" if is_checked else "if not run.whole(rows):"):
            self._statement("raise ", call("Stale", "The list no longer has the record.", "gone"))
        return Name("rows[0]")

    def _listed(self, reading: Reading, name: str, page: str, steps: Steps, top: int | None) -> Any:
        """The rows of the list `name` after these steps. Only the first `top` are needed."""
        is_first_few = bool(top) and not steps.sort
        if (pages := reading.pages) is None:
            rows: Any = Name(f"{name}.on({page})")
            lazy = False
        else:
            options = {
                "next": pages.next, "size": pages.size, "decoys": pages.decoys, "end": pages.end,
                "second": pages.second, "max_pages": self._task.max_pages,
            }  # fmt: skip
            self._assign("pages", call("run.pages", Name(page), **{k: v for k, v in options.items() if v}))
            # The first few need only the first pages, and records' own pages are read as the list comes in.
            lazy = is_first_few or bool(reading.follow and not steps.sort)
            rows = comprehension("row", "for page in pages", f"for row in {name}.on(page)", lazy=lazy)
        rows, rest = self._filtered(rows, steps.where, lazy=lazy), steps.model_copy(update={"where": []})
        if not is_first_few:
            return self._steps(rows, rest)
        self._assign("rows", rows)
        return self._steps(call("run.first", _ROWS, top), rest.model_copy(update={"top": None}))

    def _followed(self, source: Source, reading: Reading, follow: Follow, rows: Any) -> Any:
        """The rows, each with what its link leads to; or a lone record with that."""
        is_lone = isinstance(reading.extractor, Record)
        if not is_lone:
            self._assign("rows", rows)
        last = follow.readings[-1]
        words = last.key or ("items" if follow.flattened else "detail")
        function = free_name(f"with_{constant_name(words, ()).lower()}", self._functions)
        self._functions.add(function)
        self._line()
        with self._block(f"def {function}(row: Row) -> {'list[Row]' if follow.flattened else 'Row'}:"):
            own = self._address(reading, follow)
            self._return(self._linked(source, follow, own))
        self._line()
        if is_lone:
            return call(function, rows)
        results = call("run.each", _ROWS, Name(function))
        return call("run.flatten", results) if follow.flattened else results

    def _address(self, reading: Reading, follow: Follow) -> str | None:
        """Takes a row's address. Gives the expression for its fields that are in the data, if any is."""
        link, kept = literal(follow.link), reading.own_names
        pops = bool(kept) and follow.hidden == [follow.link]
        self._line(f"address = row.pop({link})" if pops else f"address = row[{link}]")
        own = "row" if kept else None
        if kept and follow.hidden and not pops:
            self._assign(own := "data", {name: Name(f"row[{literal(name)}]") for name in kept})
        if _may_lack(reading, follow.link):
            with self._block("if address is None:"):
                blanks: Row = {}
                for inner in follow.readings:
                    blanks |= {inner.key: []} if inner.key else dict.fromkeys(inner.field_names)
                self._statement(
                    f"return {own} | " if own and not follow.flattened else "return ",
                    [] if follow.flattened else blanks,
                )
        return own

    def _linked(self, source: Source, follow: Follow, own: str | None) -> Any:
        """What the page at `address` gives, joined with the fields `own`."""
        options = ", redirects=True" if follow.redirects else ""
        options += ', via="firecrawl"' if follow.via == "firecrawl" else ""
        page = f"run.{'get' if follow.via == 'http' else 'render'}(address{options})"
        if len(follow.readings) > 1 or isinstance(follow.readings[0].extractor, Records):
            name = "first" if any(inner.pages for inner in follow.readings) else "page"
            self._line(f"{name} = {page}")
            page = name
        joined = [own] if own else []
        for inner in follow.readings:
            if len(joined) > 1:
                self._line(f"data = {' | '.join(joined)}")
                joined = ["data"]
            value = self._reading(source, inner, page, is_linked=True)
            if inner is follow.flattened:
                if not joined:
                    return value
                self._assign("rows", value)
                return call("run.join", Name(joined[0]), _ROWS)
            if inner.key is None:
                joined.append(expression(value, self._indent, 0))
            else:
                self._assign("rows", value)
                joined.append(f"{{{literal(inner.key)}: rows}}")
                if inner is not follow.readings[-1]:
                    self._line(f"data = {' | '.join(joined)}")
                    joined = ["data"]
        return Name(" | ".join(joined))

    # Filters, ranks and sums

    def _steps(self, rows: Any, steps: Steps | None) -> Any:
        if steps is None:
            return rows
        rows = self._filtered(rows, steps.where)
        if not (steps.sort or steps.top or steps.aggregate):
            return rows
        self._assign("rows", rows)
        kept = "run.whole(rows)"
        if steps.sort:
            value = self._in_order(steps.sort, f"row[{literal(steps.sort)}]")
            self._assign("rows", call("run.having", _ROWS, steps.sort))
            order = {"reverse": True} if steps.descending else {}
            ranked = call("sorted", Name(kept), key=Name(f"lambda row: {value}"), **order)
            if not (steps.top or steps.aggregate):
                return ranked
            self._assign("rows", ranked)
            kept = "rows"
        kept += f"[:{steps.top}]" if steps.top else ""
        if not steps.aggregate:
            return Name(kept)
        return self._aggregate(kept, steps)

    def _shown(self, rows: Any) -> Any:
        if not self._plan.unshown or self.returns != "list[Row]":
            return rows
        self._assign("rows", rows)
        return call("run.without", _ROWS, *self._plan.unshown)

    def _aggregate(self, kept: str, steps: Steps) -> Any:
        """The count, sum, least or greatest of the rows that the expression `kept` gives."""
        if steps.aggregate == "count":
            return {aggregate_name(steps): Name(f"len({kept})")}
        value = f"row[{literal(steps.of)}]"
        self._assign("rows", call("run.having", Name(kept), steps.of))
        self._assign("values", comprehension(value, "for row in rows"))
        figure = (
            "round(sum(values), 9)"
            if steps.aggregate == "sum"
            else f"{steps.aggregate}(values, default=None)"
        )
        return {aggregate_name(steps): Name(figure)}

    def _filtered(self, rows: Any, conditions: list[Condition], *, lazy: bool = False) -> Any:
        for condition in conditions:
            self._assign("rows", rows)
            rows = comprehension("row", "for row in rows", *self._tests(condition), lazy=lazy)
        return rows

    def _tests(self, condition: Condition) -> list[str]:
        value, other = f"row[{literal(condition.field)}]", literal(condition.value)
        if isinstance(condition.value, bool):
            return [f"if {value} is {'' if condition.operator == '==' else 'not '}{condition.value}"]
        if name := parameter_for(condition, self._task.params):
            other = self._filled(Param(name, "str" if isinstance(condition.value, str) else "float")).source
        if condition.operator in ("==", "!="):
            return [f"if {value} {condition.operator} {other}"]
        if condition.operator == "contains":
            return [f"if {value} is not None", f"and {other} in {value}"]
        left, right = (self._in_order(condition.field, each) for each in (value, other))
        return [f"if {value} is not None", f"and {left} {condition.operator} {right}"]

    def _in_order(self, name: str, value: str) -> str:
        """The expression by which a value of this field is ranked."""
        fields = [
            each.extractor.fields[name] for each in self._plan.all_readings if name in each.extractor.fields
        ]
        is_text = fields and all(isinstance(each, Field) and isinstance(each.read, Text) for each in fields)
        return f"run.natural({value})" if is_text else value


def _may_lack(reading: Reading, name: str) -> bool:
    """Whether the script says that some records have no such value."""
    field = reading.extractor.fields[name]
    return isinstance(field, Field) and (field.optional or field.rare)
