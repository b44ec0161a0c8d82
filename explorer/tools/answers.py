"""Reading the model's answer, and holding it against the user's schema and against the skill made from it."""

import json
import re
from typing import Any, cast

from ...compiler import Declined, Skill, Steps, Through, Trace, schema_problems
from ...compiler.emit import record_fields, schema_without, unshown_fields
from ...compiler.ground import is_same
from ...compiler.values import without_fields
from ...compiler.verify import replayed
from .completeness import lists_in


def wanted_schema(trace: Trace) -> dict[str, Any] | None:
    return schema_without(trace.task.json_schema, {name.rpartition(".")[2] for name in trace.dropped})


def answer_in(trace: Trace, given: Any) -> Any:
    """The data without the dropped fields. Many models send it as a string of JSON. Raises `Declined`."""
    data = given
    try:
        if isinstance(given, str):
            text = re.sub(r"\A```(?:json)?|```\Z", "", given.strip()).strip()
            schema = wanted_schema(trace)
            if text[:1] in ("{", "[") or (schema and schema_problems(schema, given) and text[:1].isdigit()):
                data = json.loads(text)
        json.dumps(data, allow_nan=False, ensure_ascii=False).encode()
        return without_fields(data, set(trace.dropped))
    except (ValueError, RecursionError) as error:
        raise Declined(f"The data is not valid JSON: {error}.") from None


def wanted_of(trace: Trace, through: Through) -> dict[str, Any]:
    """The values of the items that led to a list, which the user wants in each of its records."""
    names = record_fields(wanted_schema(trace))
    return {name: value for each in through.lists for name, value in each.record.items() if name in names}


def as_shown(trace: Trace, data: Any, steps: Steps | None) -> Any:
    """The data without the fields that it has only for the steps' sake."""
    return without_fields(data, set(unshown_fields(wanted_schema(trace), steps or Steps())))


def check_fits(trace: Trace, data: Any, *, sample: bool = False, is_a_figure: bool = False) -> None:
    """Raises `Declined`. A `sample` of a list need not have the length that the schema asks of the whole.

    A figure, such as a count, may be the one record of a list.
    """
    schema = wanted_schema(trace)
    if is_a_figure and record_fields(schema):
        data = [data]
    if schema and (problems := schema_problems(_of_any_length(schema) if sample else schema, data)):
        raise Declined("\n".join(["The data does not fit the schema.", *problems]))


def _of_any_length(schema: Any) -> Any:
    if not isinstance(schema, dict):
        return schema
    keys = cast("dict[str, Any]", schema).items()
    return {key: _of_any_length(inner) for key, inner in keys if key not in ("minItems", "maxItems")}


def check_given(trace: Trace, skill: Skill, data: Any) -> None:
    """Raises `Declined` unless the skill's data holds the whole answer."""
    as_example = (type(data), type(skill.data)) == (dict, list)
    # A relative link in the answer is compared from the page that it stands on.
    pages = (trace.page(source.hops[-1].fetch) for source in skill.plan.sources)
    got = (
        [skill.data] if skill.plan.through and (type(data), type(skill.data)) == (list, dict) else skill.data
    )
    if not any(is_same([data] if as_example else data, got, page) for page in pages):
        raise Declined(
            f"No script was found that gives all of the answer. The best gives {skill.data!r:.300}"
        )


def check_same(trace: Trace, skill: Skill, data: Any) -> None:
    """Raises `Declined` unless the skill's data is the answer, and no more."""
    check_given(trace, skill, data)
    got, wanted = (sum(map(len, lists_in(each))) for each in (skill.data, data))
    if got != wanted and not skill.plan.through:  # That list may lead to more than the agent saw.
        raise Declined(f"The answer has {wanted:,} records, and the best script gives {got:,}.")


def check_read_once(trace: Trace, skill: Skill) -> None:
    """Raises `Declined` if one of the skill's lists pages on into another, whose records would come twice."""
    if len(skill.plan.sources) > 1 and skill.plan.shape == "list":
        hops = [hop.fetch for source in skill.plan.sources for hop in source.hops]
        used = replayed(skill.script, skill.schema, trace)[1].used
        for number in (source.hops[-1].fetch for source in skill.plan.sources):
            if used.count(number) > hops.count(number):
                raise Declined(
                    f"{trace.fetches[number].url} is also reached from another of the lists, so it would be read "
                    "twice. Leave its records out, and say that the rest are only examples."
                )


def is_for_the_user(declined: Declined) -> bool:
    """Whether only an option of the user's can mend it."""
    return any(option in str(declined) for option in ("--max-pages", "--yes", "--fetcher"))


def without_hints(refusal: str) -> str:
    """The nearest text may be hidden on the page, and a model would copy it whether it is right or not."""
    return re.sub(r""" The nearest text is (['"])(?:\\.|(?!\1)[^\\])*\1\.""", "", refusal)
