"""Days that move with the calendar: from words such as "7 days ago" to the dates in a trace's requests and filters.

The compiler has no clock. It goes by the day on which the trace was made.
"""

import re
from collections.abc import Iterator
from datetime import date
from typing import TypeVar
from urllib.parse import unquote_plus

from ..runtime.days import HOW_TO_SAY_A_DAY, ISO, Day, day_meant, spelled
from ..runtime.readers import dates_in
from .emit import free_name
from .needs import Context, Declined, Doubt
from .plan import Plan
from .selection import parameter_for
from .trace import Answer, Condition, Days, Example, Fixed, Steps, Task, Through, Trace
from .values import scalars_of

E = TypeVar("E")

_SPELLINGS = (
    ISO, "YYYYMMDD", "YYYY/MM/DD", "YYYY.MM.DD", "DD.MM.YYYY", "D.M.YYYY", "MM/DD/YYYY", "DD/MM/YYYY", "M/D/YYYY",
    "D/M/YYYY", "DD-MM-YYYY", "MM-DD-YYYY", "YYYY-M-D", "YYYY/M/D", "DD-MMM-YYYY", "D MMM YYYY", "MMM D, YYYY",
)  # fmt: skip
_WHOLE_DAY = r"(?:T(?:00:00|23:59)[\d:.]*(?:Z|[-+]\d\d:\d\d)?)?"
_NAMES = {">": "after", ">=": "since", "<": "before", "<=": "until"}
_RECENT = 31  # days


def with_days(trace: Trace) -> Trace:
    """The trace with a date in place of the words for a day, in its parameters and its filters.

    The task's `days` then has each such parameter's words and spelling. Raises `Declined`.
    """
    if trace.task.today is None:
        return trace
    resolver = _Resolver(trace, date.fromisoformat(trace.task.today))
    events = [resolver.event(event) for event in trace.events]
    if not resolver.days:
        return trace
    task = trace.task.model_copy(update={"params": resolver.params, "days": resolver.days})
    view = trace.seen_as(task)
    view.events = [task, *events[1:]]
    return view


class _Resolver:
    def __init__(self, trace: Trace, today: date) -> None:
        self._trace, self._today = trace, today
        self._sent = "\n".join(_texts_sent(trace))
        self.params, self.days = dict(trace.task.params), dict(trace.task.days)
        for name, (words, spelling) in self.days.items():
            self.params[name] = Day(words, spelling).on(today)
        named = {name: words for event in trace.all(Days)[-1:] for name, words in event.named.items()}
        for name, value in (self.params | named).items():
            words, _, spelling = value.partition(" as ")
            # A site may take such words as they are.
            if (day := day_meant(words, today)) and (name in named or not _has(self._sent, value)):
                self._add(name, words, spelling.strip() or self._spelling(name, words, day))
            elif name in named:
                raise Declined(f"{name}: {value!r:.60} is no day. Write {HOW_TO_SAY_A_DAY}.")

    def _add(self, name: str, words: str, spelling: str) -> None:
        self.days[name], self.params[name] = (words, spelling), Day(words, spelling).on(self._today)

    def _spelling(self, name: str, words: str, day: date) -> str:
        """How the requests spell the day. If none has it, it is for a filter."""
        found = [
            spelling + match[1]
            for spelling in _SPELLINGS
            if (
                match := re.search(
                    rf"(?<!\d){re.escape(spelled(day, spelling))}({_WHOLE_DAY})(?!\d)", self._sent
                )
            )
        ]
        orders = {each[0]: each for each in reversed(found) if each[0] != "Y" and "MMM" not in each}
        if len(orders) > 1 and found[0] in orders.values() and day.day == day.month:
            options = " or ".join(f"'{words} as {each}'" for each in orders.values())
            raise Declined(
                f"{name}: {spelled(day, found[0])} does not show which is the month. Write {options}."
            )
        return found[0] if found else ISO

    def event(self, event: E) -> E:
        if isinstance(event, Steps):
            return event.model_copy(update={"where": list(map(self._condition, event.where))})
        if isinstance(event, Through):
            lists = [each.model_copy(update={"steps": self.event(each.steps)}) for each in event.lists]
            return event.model_copy(update={"lists": lists})
        return event

    def _condition(self, condition: Condition) -> Condition:
        """The condition with the date of a parameter, which is added if no other is that day."""
        if (name := parameter_for(condition, self._trace.task.params)) in self._trace.task.days:
            return condition.model_copy(update={"value": self.params[name or ""]})
        words = str(condition.value)
        if not (day := day_meant(words, self._today)) or not self._is_a_date(condition):
            return condition
        if str(day) not in (self.params[name] for name in self.days):
            self._add(free_name(_NAMES.get(condition.operator, "on"), self.params), words, ISO)
        return condition.model_copy(update={"value": str(day)})

    def _is_a_date(self, condition: Condition) -> bool:
        """Whether the field is given as a date. Raises `Declined` where comparing it with a day would mislead."""
        trace, field = self._trace, condition.field
        given = [*(each.expected for each in trace.all(Example)), *(each.data for each in trace.all(Answer))]
        given += [listed.record for each in trace.all(Through) for listed in each.lists]
        values = [str(value) for name, value in scalars_of(given) if f".{name}".endswith(f".{field}")]
        if other := next((value for value in values if not re.match(r"\d{4}-\d\d-\d\d", value)), None):
            if condition.operator not in _NAMES:
                return False
            raise Declined(
                f"{field} is text, such as {other!r:.60}, and cannot be compared with a day. "
                "Give its examples as YYYY-MM-DD.",
                [field],
            )
        if condition.operator in ("==", "!=", ">", "<=") and any(value[10:] for value in values):
            raise Declined(
                f"{field} has a time of day, so {condition.operator} would miscount the day itself. "
                "Compare it by >= or <, or give its examples as YYYY-MM-DD."
            )
        return True


def _texts_sent(trace: Trace) -> Iterator[str]:
    """The addresses, bodies and typed values that the author chose."""
    for fetch in trace.fetches:
        if fetch.source != "compiler":
            yield unquote_plus(f"{fetch.url} {fetch.request_body or ''}")
            yield from (fetch.submitted or {}).values()
            yield from (str(action.get("value", "")) for action in fetch.actions)


def _has(text: str, words: str) -> bool:
    return re.search(rf"(?<!\w){re.escape(words)}(?!\w)", text) is not None


def doubt_fixed_days(context: Context, plan: Plan) -> None:
    """Tell of each date near the trace's day that the script would send, or filter by, for ever.

    One that a model worked out keeps the skill from being written. One that the user gave is only noted.
    """
    task = context.trace.task
    if task.today is None or context.trace.all(Fixed):
        return
    today, said = date.fromisoformat(task.today), " ".join([task.prompt, *map(unquote_plus, task.urls)])
    given = {day for _, days in dates_in(said, None, "en") for day in days}
    for text, day in dict(_fixed_days(plan, task, today)).items():
        words = _words_for((day - today).days)
        doubt = f"Every run will use the date {text}, which is {words}."
        if task.author == "agent" and str(day) not in given and text not in said:
            remedy = f'If it should move on, add days={{"since": "{words}"}}; if not, fixed=true.'
            context.doubts.append(Doubt("frozen", doubt, remedy))
        elif task.author != "agent" and abs((day - today).days) <= _RECENT:
            context.notes.append(f"{doubt} For a date that moves on, add --param date='{words}'.")


def _fixed_days(plan: Plan, task: Task, today: date) -> Iterator[tuple[str, date]]:
    """The dates in the script's own text, each with the day nearest to today that it can mean."""
    conditions = (each for steps in plan.all_steps for each in steps.where)
    texts = [str(each.value) for each in conditions if not parameter_for(each, task.params)]
    texts += [source.url for source in plan.sources]
    texts += [repr([hop.arguments, hop.keywords]) for hop in plan.hops]
    text = re.sub(r"(?<!\d)(20\d\d)([01]\d)([0-3]\d)(?!\d)", r"\1-\2-\3", unquote_plus(" ".join(texts)))
    for match, days in dates_in(text, None, "en"):
        day = min(map(date.fromisoformat, days), key=lambda each: abs(each - today))
        if abs((day - today).days) <= 366:
            yield match[0].strip(), day


def _words_for(offset: int) -> str:
    near = {0: "today", -1: "yesterday", 1: "tomorrow"}
    return near.get(offset, f"in {offset} days" if offset > 0 else f"{-offset} days ago")
