"""What the answers in a trace mean for the compiler: other values in the examples, and hints for the learner."""

from dataclasses import replace
from typing import Any, cast

from ...runtime.locators import Column, Css, Embedded, Label, Locator, OnPage, Path
from ..emit import enums_of
from ..induction.fields import Hint, Pointed
from ..trace import Answer, Correction, Example, NoValue, Pin, Trace

_ATTRIBUTES = ("href", "src", "content", "datetime", "title", "value", "alt")


def with_corrections(trace: Trace) -> Trace:
    """The trace, with each correction made in the examples before it."""
    if not trace.all(Correction):
        return trace
    view = trace.seen_as(trace.task)
    view.events = []
    for event in trace.events:
        if isinstance(event, Correction):
            view.events = [_corrected(earlier, event) for earlier in view.events]
        else:
            view.events.append(event)
    return view


def _corrected(event: Any, correction: Correction) -> Any:
    def changed(data: Any) -> Any:
        if data == correction.record:
            return correction.record | {correction.field: correction.value}
        if isinstance(data, dict):
            return {name: changed(inner) for name, inner in cast("dict[str, Any]", data).items()}
        return list(map(changed, cast("list[Any]", data))) if isinstance(data, list) else data

    if isinstance(event, Example):
        return event.model_copy(update={"expected": changed(event.expected)})
    return Answer(data=changed(event.data)) if isinstance(event, Answer) else event


def hints_in(trace: Trace) -> dict[str, Hint]:
    """For each field's own name, what the user's schema allows, and where a reviewer says it is."""
    allowed = dict(enums_of(trace.task.json_schema))
    hints = {name: Hint(values) for name, values in allowed.items()}
    for pin in trace.all(Pin):
        name = pin.field.rpartition(".")[2]
        if pin.fetch is not None and pin.address:
            hints[name] = Hint(allowed.get(name, ()), Pointed(trace.page(pin.fetch), pin.address))
        else:
            hints[name] = Hint(allowed.get(name, ()), locators_of(pin))
    for sign in trace.all(NoValue):
        hints[sign.field] = with_no_value(hints.get(sign.field, Hint()), sign)
    return hints


def with_no_value(hint: Hint, sign: NoValue) -> Hint:
    if sign.selector:
        return replace(hint, passed_over=(*hint.passed_over, sign.selector))
    return replace(hint, blank=(*hint.blank, sign.words))


def locators_of(pin: Pin) -> tuple[Locator, ...]:
    """What a reviewer's locator may stand for, the plainest first. The examples tell which."""
    match pin.kind:
        case "css":
            own = [Css(pin.text), *(Css(pin.text, attr=name) for name in _ATTRIBUTES)]
        case "label":
            own = [Label(pin.text), Label(pin.text, "a", attr="href")]
        case "column":
            own = [Column(pin.text), Column(pin.text, "a", attr="href")]
        case _:
            own = [Path(pin.text), Embedded("script", pin.text), Embedded("script", pin.text, anywhere=True)]
    return (*own, OnPage(own[0]))
