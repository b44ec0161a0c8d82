"""Adding steps to a plan: those that were asked for, or else those that explain the answer."""

from collections.abc import Sequence
from typing import Any

from ...runtime.runner import Row
from ..ground import pairing
from ..needs import Context, Declined
from ..plan import Plan
from ..prompt import said_in
from ..slice import Part
from ..trace import Answer, Fixed, Steps
from ..values import rows_of
from .inference import infer_steps
from .placing import place_steps
from .steps import check_steps, frozen_by, in_words, unmet_wishes


def add_steps(context: Context, plan: Plan, parts: Sequence[Part], results: Sequence[Any]) -> None:
    """Sets the plan's steps. For each reading, `results` has what it gives without any, and `parts` its examples."""
    trace = context.trace
    given, is_answer = trace.all(Steps), bool(trace.all(Answer))
    readings = list(zip(plan.readings, parts, results, strict=True))
    if given and given[-1] != Steps():
        _add_given(plan, given[-1], results)
        plan.stated = given[-1]
        context.doubts += frozen_by(trace, given[-1], [row for each in results for row in rows_of(each)])
    for reading, part, rows in readings:
        if reading.is_list and is_answer and not given and not part.inner:
            steps = _explain(context, part, rows)
            place_steps(reading, steps, rows)
            plan.stated = plan.stated or (None if part.single or steps == Steps() else steps)
        reading.single |= part.single and reading.is_list
    if is_answer and not given and not trace.through:
        for words in dict.fromkeys(in_words(steps) for steps in plan.all_steps):
            context.notes.append(f"Inferred from the task and the answer: {words}. Check that this is meant.")
    addresses = [trace.fetches[hop.fetch].url for hop in plan.hops]
    context.doubts += unmet_wishes(said_in(trace.task), plan.all_steps, addresses)


def _add_given(plan: Plan, steps: Steps, results: Sequence[Any]) -> None:
    lists = [pair for pair in zip(plan.readings, results, strict=True) if pair[0].is_list or pair[0].follow]
    if plan.shape == "list":
        plan.steps = steps
        for result in results:
            check_steps(steps, rows_of(result))
    elif len(lists) == 1:
        [(reading, rows)] = lists
        place_steps(reading, steps, rows_of(rows))
    else:
        raise Declined("Filters, ranks and sums need one list of records. Give the examples as a list.")


def _explain(context: Context, part: Part, rows: list[Row]) -> Steps:
    """The steps that pick the answer's records from the rows. Raises `Declined`."""
    picked = [
        place for place in pairing(part.rows, rows, context.trace.page(part.first)) if place is not None
    ]
    if found := infer_steps(rows, picked, said_in(context.trace.task)):
        context.doubts += [found.doubt] if found.doubt and not context.trace.all(Fixed) else []
        return found.steps
    if sorted(picked) != list(range(len(picked))):
        raise Declined(
            f"The answer has {len(picked)} of the list's {len(rows)} records, and no filter or rank "
            "explains which. Say how they were picked, or that they are only examples."
        )
    context.notes.append(f"The answer has the first {len(picked)} records; the skill gives all {len(rows)}.")
    return Steps()
