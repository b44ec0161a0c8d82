"""The skills of an MCP server's folder, which a client gives by name."""

from pathlib import Path

from ...compiler.emit import skill_name
from ...explorer.agent import Settings
from ...runtime import Usage, Workflow
from ...runtime.runner import SCRIPT, is_url_parameter


def folder_for(workflows: Path, name: str) -> Path:
    if name != skill_name(name):
        raise Usage(f"{name!r:.80} cannot be a skill's name. Use one such as {skill_name(name)}.")
    return workflows / name


def existing_folder(workflows: Path, name: str) -> Path:
    if not ((folder := folder_for(workflows, name)) / SCRIPT).is_file():
        names = ", ".join(sorted(script.parent.name for script in workflows.glob(f"*/{SCRIPT}")))
        raise Usage(f"There is no skill {name} in {workflows}. There are: {names or 'none'}.")
    return folder


def allowed_for(workflow: Workflow, settings: Settings) -> list[str]:
    """The origins that may be private: the user's, and the skill's own."""
    return [*settings.allow, *(str(url) for name, url in workflow.defaults.items() if is_url_parameter(name))]
