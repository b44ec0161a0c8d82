"""Pass 6, verify: run the emitted script on the saved pages."""

from collections.abc import Mapping
from typing import Any

from ..runtime.outcome import Outcome
from ..runtime.script import Workflow, load_workflow
from .trace import Replay, Trace


def loaded(script: str, schema: Any) -> Workflow:
    """A script that is not in a folder yet."""
    workflow = load_workflow("skill", script)
    workflow.schema = schema
    return workflow


def replayed(
    script: str, schema: Any, trace: Trace, params: Mapping[str, object] | None = None
) -> tuple[Outcome, Replay]:
    replay = Replay(trace)
    return loaded(script, schema).run(params, fetcher=replay), replay
