"""The trace format, and the compiler that turns a trace into a skill."""

from .emit import check_parameter_name, read_schema, schema_problems
from .needs import Declined, Doubt, Need, NeedList, NeedPages, Question, Undecided, Unsettled
from .pipeline import compile_trace
from .skill import Skill, check_destination
from .slice import check_grounded
from .trace import (
    Answer,
    Called,
    Condition,
    Credits,
    Drop,
    Example,
    Fetch,
    Fixed,
    Found,
    Reported,
    Steps,
    Task,
    Through,
    Tokens,
    Trace,
    load_trace,
)
from .verify import Evidence, accept_output, load_evidence, replay_evidence

__all__ = [
    "Answer", "Called", "Condition", "Credits", "Declined", "Doubt", "Drop", "Evidence", "Example", "Fetch", "Fixed",
    "Found", "Need", "NeedList", "NeedPages", "Question", "Reported", "Skill", "Steps", "Task", "Through", "Tokens",
    "Trace", "Undecided", "Unsettled", "accept_output",
    "check_destination", "check_grounded", "check_parameter_name",
    "compile_trace", "load_evidence", "load_trace", "read_schema", "replay_evidence", "schema_problems",
]  # fmt: skip
