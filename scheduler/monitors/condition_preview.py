"""What a form needs to build conditions: a skill's fields, and what each condition makes of the data at hand."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from ...runtime import Usage, load_workflow
from ..alerts import holding
from ..changes import paired
from .fields import FieldKind, Fields
from .settings import Monitor
from .validation import SAMPLE, learned_data

_NAMED = 3


@dataclass(frozen=True, slots=True)
class ConditionPreview:
    """`problem` says why it would be refused. `holds` counts the records that meet it, and `labels` has some."""

    problem: str | None
    holds: int
    labels: list[str]


@dataclass(frozen=True, slots=True)
class Preview:
    """`is_of_a_run` is false if the data is that from which the skill was learned."""

    fields: dict[str, FieldKind]
    conditions: list[ConditionPreview]
    is_of_a_run: bool


def preview(monitor: Monitor, conditions: Sequence[str], data: Any) -> Preview:
    """`data` is the monitor's last, or None."""
    workflow = load_workflow(monitor.skill)
    pairs = paired(None, learned_data(workflow) if data is None else data, monitor.key)
    fields = Fields(workflow.schema, [pair.new or {} for pair in pairs[:SAMPLE]])

    def previewed(text: str) -> ConditionPreview:
        try:
            fields.check_conditions(replace(monitor, when=[text]))
        except Usage as problem:
            return ConditionPreview(str(problem), 0, [])
        held = holding(text, pairs)
        return ConditionPreview(None, len(held), [pair.label for pair in held[:_NAMED] if pair.label])

    offered = fields.comparable()
    for name in monitor.ignore:
        offered.pop(name, None)
    return Preview(offered, list(map(previewed, conditions)), data is not None)
