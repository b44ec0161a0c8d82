"""Giving each step to the list that has its field, so that links are followed only for the records that are kept."""

from collections.abc import Sequence

from ...runtime.runner import Row
from ..plan import Follow, Reading
from ..trace import Steps
from ..values import rows_of
from .steps import check_steps


def place_steps(reading: Reading, steps: Steps, rows: Sequence[Row]) -> None:
    """Adds the steps to a list or to those that its links lead to. `rows` are what it gives without them.

    A count goes with the sort, and so to the list that has the sort's field. Raises `Declined`.
    """
    if (follow := reading.follow) is None:
        check_steps(steps, rows)
        reading.steps = steps
        return
    for inner in follow.readings:
        if inner.is_list and inner.key:
            theirs, steps = share_of(steps, inner.field_names, inner.key, reading.field_names)
            if theirs != Steps():
                place_steps(inner, theirs, [each for row in rows for each in rows_of(row[inner.key])])
    check_steps(steps, rows)
    if flat := follow.flattened:
        pushed = [condition for condition in steps.where if condition.field in flat.field_names]
        if pushed and not (flat.steps and flat.steps.top):
            place_steps(flat, Steps(where=pushed), rows)
            steps = steps.model_copy(update={"where": [each for each in steps.where if each not in pushed]})
    _around_the_link(reading, follow, steps)


def share_of(
    steps: Steps, names: Sequence[str], key: str | None, outer: Sequence[str]
) -> tuple[Steps, Steps]:
    """The steps for the list `key`, which has the fields `names`, and the rest.

    A field is called `key.name`, or just by its name if that is none of the `outer` list's.
    """

    def own(name: str | None) -> str | None:
        if name is None or name in outer:
            return None
        inner = name.removeprefix(f"{key}.")
        return inner if inner != name or name.partition(".")[0] in names else None

    theirs = [each.model_copy(update={"field": name}) for each in steps.where if (name := own(each.field))]
    rest = [each for each in steps.where if not own(each.field)]
    if not own(steps.sort or steps.of):
        return Steps(where=theirs), steps.model_copy(update={"where": rest})
    renamed = {"where": theirs, "sort": own(steps.sort), "of": own(steps.of) or steps.of}
    return steps.model_copy(update=renamed), Steps(where=rest)


def _around_the_link(reading: Reading, follow: Follow, steps: Steps) -> None:
    """Puts before the link what needs only the list's own fields, and the rest after it."""
    before, own = reading.steps or Steps(), reading.own_names
    if before.top or before.sort:  # These pick the links, so they come first.
        follow.after = steps
        return
    early = [*before.where, *(condition for condition in steps.where if condition.field in own)]
    late = [condition for condition in steps.where if condition.field not in own]
    ranks_early = not late and (steps.sort in own if steps.sort else not follow.flattened)
    if ranks_early:
        reading.steps = Steps(where=early, sort=steps.sort, descending=steps.descending, top=steps.top)
        follow.after = Steps(aggregate=steps.aggregate, of=steps.of, called=steps.called)
    else:
        reading.steps, follow.after = Steps(where=early), steps.model_copy(update={"where": late})
