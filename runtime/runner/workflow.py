"""A workflow: a function of a `Run` and some parameters, with the schema that its data must fit."""

import inspect
import math
import os
import sys
from collections.abc import Callable, Iterable, Mapping
from datetime import date
from functools import cached_property
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any, NoReturn, cast, overload

import orjson

from ..days import Day, dated
from ..fetch import Fetcher, Politeness, Via, checked_proxy, origin_of, parse_rate, proxy_in_use
from ..live import LiveFetcher
from ..outcome import Failure, NullValue, Outcome, Partial, Stale, Usage
from ..readers import Date
from .baselines import Baselines, load_baselines, stored_baselines
from .nullable import Nullable
from .records import Record, Records, Row
from .run import Run
from .updates import SCRIPT, finish_update

SCHEMA = "schema.json"

_GAPS = (["minItems"], ["minProperties"], ["required"], ["contains"], ["anyOf"], ["oneOf"])
_SWITCHES = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}

Collect = Callable[..., object]
Params = dict[str, object]


class Workflow:
    """`secrets` has the origin of each variable that it may use. One that `writes` is never run again unasked.

    `rate`, such as "5/s", limits the requests to each site, of all runs together. `proxy` is the address
    of its own proxy, or "$NAME" for the variable that holds it.
    """

    def __init__(
        self, collect: Collect, ignore_robots: bool = False, secrets: Mapping[str, str] | None = None,
        writes: bool = False, rate: str | float | None = None, proxy: str | None = None,
    ) -> None:  # fmt: skip
        self._collect = collect
        self.ignore_robots, self.secrets, self.writes = ignore_robots, dict(secrets or {}), writes
        self.rate = None if rate is None else parse_rate(rate)
        self.proxy = checked_proxy(proxy)
        self.folder = Path(collect.__code__.co_filename).parent
        finish_update(self.folder)
        self.names: Mapping[str, object] = collect.__globals__  # what the script defines
        parameters = list(inspect.signature(collect).parameters.values())[1:]
        self._kinds = {p.name: _type_name(p) for p in parameters}
        self.defaults = {p.name: p.default for p in parameters if p.default is not p.empty}

    @property
    def parameters(self) -> list[str]:
        return list(self._kinds)

    @property
    def extractors(self) -> dict[str, Record | Records]:
        """The script's constants that are a `Record` or `Records`, by name."""
        return {name: value for name, value in self.names.items() if isinstance(value, Record | Records)}

    @property
    def dates_from_ages(self) -> list[str]:
        """The fields whose date may be worked out from an age, and so is not exact."""
        members = [each for extractor in self.extractors.values() for each in extractor.fields.items()]
        names: list[str] = []
        for name, member in members:
            if isinstance(member, Record | Records):
                members += member.fields.items()
            elif isinstance(member.read, Date) and member.read.ago:
                names.append(name)
        return names

    @cached_property
    def baselines(self) -> Baselines:
        return load_baselines(self.folder, list(self.extractors.values()), stored_baselines(self.folder))

    @property
    def via(self) -> Via:
        """The most that a run needs, as far as the script's own code says."""
        codes = [f.__code__ for f in (self._collect, *self.names.values()) if isinstance(f, FunctionType)]
        for code in codes:
            codes += [inner for inner in code.co_consts if isinstance(inner, CodeType)]
        if any("render" in code.co_names and "firecrawl" in code.co_consts for code in codes):
            return "firecrawl"
        return "browser" if any({"render", "fill"}.intersection(code.co_names) for code in codes) else "http"

    def fetcher(
        self, params: Mapping[str, object] | None = None, politeness: Politeness | None = None,
        allowed: Iterable[str] | None = None,
    ) -> LiveFetcher:  # fmt: skip
        """The live fetcher for one run. Close it afterwards."""
        return self._fetcher(_urls(self.arguments(params or {})), politeness, allowed)

    def _fetcher(
        self, urls: list[str], politeness: Politeness | None, allowed: Iterable[str] | None
    ) -> LiveFetcher:
        named = [*urls, *self.secrets.values()]
        return LiveFetcher(
            politeness, ignore_robots=self.ignore_robots, named=named, allowed=allowed,
            rate_for=(lambda _url: self.rate) if self.rate else None, proxy=proxy_in_use(self.proxy),
        )  # fmt: skip

    def run(
        self, params: Mapping[str, object] | None = None, *, fetcher: Fetcher | None = None,
        politeness: Politeness | None = None, known: Callable[[Row], bool] | None = None,
    ) -> Outcome:  # fmt: skip
        """Replay once. Raises `Usage` for a wrong parameter; everything else is told in the outcome.

        A list is left after a page whose records are all `known`.
        """
        today = getattr(fetcher, "today", None) or date.today()  # Saved pages are of their own day.
        arguments = dated(self.arguments(params or {}), today)
        urls, access, own = _urls(arguments), None, None
        if fetcher is None:
            fetcher = own = self._fetcher(urls, politeness, None)
        if self.secrets:
            from ..fetch.access import Access

            access = Access(self.secrets, _urls(self.defaults))
        chosen = [arguments[name] for name in params or ()]
        concurrency = politeness and politeness.concurrency
        run = Run(fetcher, urls, concurrency, chosen, access, self.baselines, self._nullable, known)
        data = None
        try:
            data = self._collect(run, **arguments)
            self._validate(data, run)
        except Failure as failure:
            # A page that lacks its data because a script did not load has not changed.
            blame = failure.reason == "changed" and run.load_error
            run.note(Partial(f"{blame} {failure}", cast("Any", blame.reason)) if blame else failure)
            data = None
        except Exception as error:
            if isinstance(error, TypeError) and "NoneType" in str(error) and run.nulls:
                run.note(_unexpected(run.nulls[0], "the script cannot work with that"))
            else:
                run.outcome.fail("bug", "bug", describe_bug(error))
        finally:
            if own:
                own.close()
        return run.finish(data)

    def arguments(self, params: Mapping[str, object]) -> dict[str, object]:
        """The defaults with these parameters over them, each converted to its declared type."""
        arguments = dict(self.defaults)
        for name, value in params.items():
            if name not in self._kinds:
                raise Usage(
                    f"The skill has no parameter {name!r}. It has: {', '.join(self._kinds) or 'none'}."
                )
            arguments[name] = _converted(name, value, self._kinds[name])
            if isinstance(default := self.defaults.get(name), Day):
                arguments[name] = day = Day(str(value), default.spelling)
                day.on(date.today())
        if len(arguments) < len(self._kinds):
            raise Usage(f"Give --param {min(self._kinds.keys() - arguments.keys())}=VALUE.")
        for name in params:
            blank = f"{{{name}}}"
            if blank in str(self.defaults.get("url")) and blank not in str(arguments["url"]):
                raise Usage(f"The parameter {name} would be ignored, as the address has no {blank} in it.")
        return arguments

    @cached_property
    def schema(self) -> Any:
        path = self.folder / SCHEMA
        try:
            return orjson.loads(path.read_text(encoding="utf-8-sig"))
        except FileNotFoundError:
            raise Usage(f"{path} is missing. Restore it, or learn the skill again.") from None
        except (OSError, ValueError) as error:
            raise Usage(f"{path} cannot be read ({error}). Restore it, or learn the skill again.") from None

    @cached_property
    def validator(self) -> Any:
        import jsonschema_rs

        try:
            return jsonschema_rs.validator_for(self.schema, offline=True)
        except (ValueError, jsonschema_rs.ReferencingError) as error:
            problem = str(error).partition("\n")[0]
            raise Usage(f"{self.folder / SCHEMA} is not a usable JSON Schema: {problem}") from None

    @cached_property
    def _nullable(self) -> Nullable:
        return Nullable(self.schema)

    def _validate(self, data: object, run: Run) -> None:
        """The data of a partial run may have gaps, but what is there must fit."""
        if self.validator.is_valid(data):
            return
        for error in self.validator.iter_errors(data):
            if run.has_gaps and (error.instance is None or error.schema_path[-1:] in _GAPS):
                continue
            if error.instance is None and run.nulls:
                raise _unexpected(run.nulls[0], f"{SCHEMA} does not allow that")
            place = "".join(f"[{step!r}]" for step in error.instance_path)
            raise Stale(f"data{place} does not fit {SCHEMA}: {error.message[-200:]}.")

    def main(self) -> NoReturn:
        """Run as a script, with the options of `wellworn run`."""
        from .command import run_script

        run_script(self)


def _unexpected(null: NullValue, why: str) -> Partial:
    said = f"is {null.words!r}" if null.words else "has no value"
    return Partial(f"{null.field} {said} on {null.url}, and {why}. Learn the skill again.", "odd-records")


def _urls(arguments: Mapping[str, object]) -> list[str]:
    return [str(value) for name, value in arguments.items() if is_url_parameter(name)]


def is_url_parameter(name: str) -> bool:
    return name == "url" or name.endswith("_url")


def _type_name(parameter: inspect.Parameter) -> str:
    """The name of a parameter's type: as it is declared, else that of its default."""
    default: object = parameter.default
    kind = cast("object", type(default) if parameter.annotation is parameter.empty else parameter.annotation)
    return str(getattr(kind, "__name__", kind)).removesuffix(" | None")


def _converted(name: str, value: object, kind: str) -> object:
    if value is None or isinstance(value, (list, dict)):
        raise Usage(f"The parameter {name} needs one plain value, not {value!r:.60}.")
    text = str(value).lower() if isinstance(value, bool) else str(value)
    if is_url_parameter(name) and origin_of(text := text.strip()) is None:
        raise Usage(f"{text!r} is not a web address. Begin it with https:// or http://.")
    try:
        text.encode()
        if kind == "bool":
            return _SWITCHES[text.strip().lower()]
        if kind == "int":
            return int(text.removesuffix(".0"))  # as data frames write it
        if kind == "float" and not math.isfinite(float(text)):
            raise ValueError(text)
        if kind == "float":
            return float(text)
    except (ValueError, KeyError):
        needs = {"bool": "true or false", "int": "a whole number", "float": "a number"}.get(
            kind, "UTF-8 text"
        )
        raise Usage(f"The parameter {name} needs {needs}, not {text!r}.") from None
    return text


@overload
def workflow(collect: Collect, /) -> Workflow: ...
@overload
def workflow(
    *,
    ignore_robots: bool = False,
    secrets: Mapping[str, str] | None = None,
    writes: bool = False,
    rate: str | float | None = None,
    proxy: str | None = None,
) -> Callable[[Collect], Workflow]: ...
def workflow(collect: Collect | None = None, /, **options: Any) -> Any:
    """Marks the function that collects the data. It takes a `Run`, then the parameters."""

    def mark(collect: Collect) -> Workflow:
        return Workflow(collect, **options)

    return mark(collect) if collect else mark


def load_workflow(skill: str | Path, source: str | None = None) -> Workflow:
    """The workflow of a skill's folder. `source` stands in for its script."""
    script = Path(skill) if Path(skill).suffix == ".py" and Path(skill).is_file() else Path(skill, SCRIPT)
    try:
        code = script.read_bytes() if source is None else source
    except OSError as error:
        problem = f"There is no skill at {skill}: {script} cannot be read ({error.strerror})."
        raise Usage(f"{problem} Make one with `wellworn learn` or `wellworn explore`.") from None
    names: dict[str, Any] = {"__name__": "workflow", "__file__": str(script)}
    try:
        exec(compile(code, str(script), "exec"), names)
    except Exception as error:
        raise Usage(
            f"{script} does not load: {type(error).__name__}: {error}. Mend it, or learn it again."
        ) from None
    found = [value for value in names.values() if isinstance(value, Workflow)]
    if len(found) != 1:
        raise Usage(f"{script} needs exactly one function marked @workflow, and has {len(found)}.")
    return found[0]


def describe_bug(error: BaseException) -> str:
    import traceback

    if os.environ.get("WELLWORN_DEBUG"):
        traceback.print_exception(error, file=sys.stderr)
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if frame.filename.endswith(SCRIPT)]
    frame = (own or frames)[-1]
    return (
        f"{type(error).__name__}: {error} ({frame.filename}, line {frame.lineno}). Unless you edited that line, "
        "this is a bug in wellworn: set WELLWORN_DEBUG=1 for the details, and please report it."
    )
