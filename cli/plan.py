"""wellworn plan"""

from pathlib import Path
from typing import Any

import click

from ..explorer.agent import create_agent
from ..runtime.runner.terminal import say
from .listing import write
from .task_options import task_options


@click.command("plan")
@task_options
def command(*, task: str, model: str | None, playbooks: tuple[Path, ...], **inputs: Any) -> int:
    """Show how an agent would go about a task. It costs one request to the model, and nothing is fetched.

    \b
      wellworn plan 'Compare the prices of three hosting companies'
    """
    result = create_agent(model, playbooks=playbooks).plan(task, **inputs)
    write([result.output.encode(errors="replace")])
    say(f"{result.usage}." if result.has_answer else f"No plan was made. {result.problem}")
    return 0 if result.has_answer else 1
