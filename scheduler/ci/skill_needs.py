"""What a skill needs of the job that replays it."""

import ast
import re
import sys
from dataclasses import dataclass

from ...runtime import Usage, Workflow
from ...runtime.fetch import Via, proxy_variable
from ...runtime.runner import SCRIPT
from .settings import FIRECRAWL_KEY

# The workflow's own variables, and the prefixes that GitHub keeps for itself.
_TAKEN = r"(?i)(GITHUB|RUNNER|GH|GIT|SKILL)_.*|PATH|HOME"


@dataclass(frozen=True, slots=True)
class Needs:
    """What one skill needs of its job.

    `is_private` if it reads with a secret or behind a login, and `is_light` if the replay-only install runs it.
    """

    secrets: list[str]
    via: Via
    is_private: bool
    is_light: bool
    writes: bool


def needs_of(workflow: Workflow) -> Needs:
    secrets = sorted({*workflow.secrets, *filter(None, [proxy_variable(workflow.proxy)])})
    for secret in secrets:
        if re.fullmatch(_TAKEN, secret) or not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", secret):
            raise Usage(
                f"{workflow.folder} has a secret {secret!r}, which a workflow cannot pass on. Rename it."
            )
    if workflow.via == "firecrawl" and FIRECRAWL_KEY not in secrets:
        secrets.append(FIRECRAWL_KEY)
    nodes = list(ast.walk(ast.parse((workflow.folder / SCRIPT).read_bytes())))
    logs_in = any(isinstance(node, ast.Attribute) and node.attr == "log_in" for node in nodes)
    is_light = workflow.via == "http" and all(map(_comes_with_the_runtime, _imported(nodes)))
    return Needs(secrets, workflow.via, bool(workflow.secrets) or logs_in, is_light, workflow.writes)


def _imported(nodes: list[ast.AST]) -> list[str]:
    modules: list[str] = []
    for node in nodes:
        if isinstance(node, ast.Import):
            modules += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            modules.append(node.module or "")
    return modules


def _comes_with_the_runtime(module: str) -> bool:
    return module == "wellworn.runtime" or module.partition(".")[0] in sys.stdlib_module_names
