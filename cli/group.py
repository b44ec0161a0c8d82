"""The subcommands. Each is a module, imported only when it is used."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem

COMMANDS = {
    "demo": "Watch the whole loop on a small bundled shop.",
    "learn": "Learn a skill from a few example values, with no model.",
    "explore": "Let an agent work a task out, and compile what it did.",
    "plan": "Show how an agent would go about a task, and fetch nothing.",
    "compile": "Compile a trace into a skill.",
    "review": "Show where a skill reads each field, and correct it.",
    "run": "Replay a skill and print its data.",
    "test": "Replay a skill's saved pages, offline.",
    "heal": "Repair a stale skill.",
    "rollback": "Undo a skill's last heal.",
    "watch": "Watch a page or a skill on a schedule, and alert when it changes.",
    "daemon": "Run the monitors as they fall due.",
    "status": "Show each monitor's health.",
    "history": "List or export a monitor's runs.",
    "diff": "Show what changed between two runs of a monitor.",
    "feed": "Give a monitor an Atom feed of its changes.",
    "pause": "Stop running a monitor for now.",
    "resume": "Run a paused monitor again.",
    "remove": "Delete a monitor.",
    "approve": "Accept or reject a heal that waits for approval.",
    "worker": "Run monitors for a cluster's daemon.",
    "serve": "Serve the HTTP API and the web app.",
    "mcp": "Serve the agent's tools to a coding agent, over stdio.",
    "init": "Write a GitHub Actions workflow or a starter project.",
    "doctor": "Check the keys, the browser and the model.",
}


class _Commands(click.Group):
    """A click group that imports a command's module when it is asked for."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f"{__package__}.{cmd_name}").command if cmd_name in COMMANDS else None

    def invoke(self, ctx: click.Context) -> Any:
        from ..runtime.installation import needing_full_install

        with needing_full_install():
            return super().invoke(ctx)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

    def shell_complete(self, ctx: click.Context, incomplete: str) -> "list[CompletionItem]":
        """Click's own would import every command."""
        from click.shell_completion import CompletionItem

        names = [
            CompletionItem(name, help=text) for name, text in COMMANDS.items() if name.startswith(incomplete)
        ]
        return names + click.Command.shell_complete(self, ctx, incomplete)


@click.group("wellworn", cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="wellworn")
def wellworn() -> None:
    """Web data collection that is explored once and replayed for ever."""
