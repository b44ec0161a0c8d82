"""When a failing monitor is worth an alert: once, then ever more rarely, and once when it works again."""

import shlex
from collections.abc import Sequence

from ...runtime.lexicon.time_units import DAY, HOUR
from ..store.tables import Row
from ..times import format_duration
from .messages import Alert, Kind, one_line

IN_A_ROW = 3
_REMINDERS = (DAY, 7 * DAY, 30 * DAY)  # The last one repeats.
_PROBLEM = 600
_SOON = 6 * HOUR


def _outages(state: Row) -> int:
    is_soon = (state["failing_since"] or 0) - (state["recovered_at"] or 0) < _SOON
    return state["outages"] if is_soon else 0


def _is_too_early(state: Row, in_a_row: int) -> bool:
    """A site that comes and goes all night has to be away for longer each time, from its third outage on."""
    outages = _outages(state)
    return state["failures"] < (in_a_row if outages < 2 else IN_A_ROW * 2 ** min(outages - 1, 8))


def failure_alert(state: Row, status: str, now: float) -> Alert | None:
    """After a failed run. `state` is the monitor's row, in which an alert is noted."""
    name, problem = state["name"], state["problem"]
    if state["health"] == "healing":  # The heal will tell.
        return None
    if state["alerted_at"] is None:
        if _is_too_early(state, IN_A_ROW if status in ("partial", "stale") else 0):
            return None
        count = f"{state['failures']} scheduled runs in a row have failed." if state["failures"] > 1 else ""
        return noted_alert(state, now, "failure", f"{name} is failing", [count, problem])
    if now - state["alerted_at"] < _REMINDERS[min(state["reminders"], len(_REMINDERS) - 1)]:
        return None
    state["reminders"] += 1
    lasted = f"It has not worked for {format_duration(now - (state['failing_since'] or now))}."
    body = [lasted, problem]
    if state["health"] == "waiting":
        body.append(f"A repair waits for `wellworn approve {shlex.quote(name)}`.")
    return noted_alert(state, now, "reminder", f"{name} is still failing", body)


def stale_alert(state: Row, now: float, reasons: Sequence[str]) -> Alert | None:
    """When no heal will come, or one has failed. It is news after an outage too, as waiting will not end it."""
    if state["told_stale"] or _is_too_early(state, 0):
        return None
    state["told_stale"] = 1
    advice = (
        f"Look at the page, then run `wellworn heal {shlex.quote(state['skill'])}`, or learn the skill again."
    )
    body = [state["problem"] or "", *reasons, advice]
    return noted_alert(state, now, "failure", f"{state['name']} is stale, and was not healed", body)


def recovery_alert(state: Row, now: float) -> Alert | None:
    if state["alerted_at"] is None:
        return None
    lasted = format_duration(now - (state["failing_since"] or now))
    state.update(outages=_outages(state) + 1, recovered_at=now)
    return Alert("recovery", f"{state['name']} has recovered", f"It works again, after {lasted}.")


def noted_alert(state: Row, now: float, kind: Kind, title: str, body: Sequence[str]) -> Alert:
    """Make an alert, and note its time in the monitor's row."""
    state["alerted_at"] = now
    return Alert(kind, title, "\n".join(one_line(line, _PROBLEM) for line in body if line))
