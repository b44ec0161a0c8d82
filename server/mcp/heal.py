"""The `heal` tool. The client is the agent: it gives what the page shows, and reviews the repair."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated, Any, ClassVar

from pydantic import BeforeValidator, Field

from ...compiler.review import as_lines, review_of_folder
from ...compiler.skill import files_in, install
from ...explorer.agent import Settings
from ...explorer.tools import Arguments, as_untrusted, listed
from ...runtime import Usage, load_workflow
from .skills import allowed_for, existing_folder

if TYPE_CHECKING:
    from ...scheduler import Healing

_HOLD = "It rests on the values that an MCP client gave."
_DIFF = 3_000  # characters


class _Arguments(Arguments):
    name: str = Field(description="A skill's name.")
    params: dict[str, str | int | float] = Field({}, description="Its parameters, by name.")
    values: Annotated[list[dict[str, Any]], BeforeValidator(listed)] = Field(
        [],
        description="If asked for: a record or two as the page has them now, with null for a field that is gone.",
    )
    accept: bool = Field(False, description="Use the repair that you were shown.")


class Heal:
    name: ClassVar[str] = "heal"
    description: ClassVar[str] = (
        "Repair a skill that is stale or withholds records. Try it with no values first."
    )
    arguments: ClassVar[type[Arguments]] = _Arguments

    def __init__(self, workflows: Path, settings: Settings) -> None:
        self._workflows, self._settings = workflows, settings
        self._shown: tuple[_Arguments, str] | None = None  # the call that proposed a repair, and its script

    def __call__(self, arguments: _Arguments) -> str:
        from ...scheduler import heal
        from ...scheduler.healing.answers import check_fields

        workflow = load_workflow(folder := existing_folder(self._workflows, arguments.name))
        check_fields(workflow, arguments.values)
        allowed = allowed_for(workflow, self._settings)
        if arguments.accept or (self._shown and self._shown[0] == arguments):
            params = self._accepted(arguments.name, folder).params
            healing = heal(folder, params=params, agent=False, allowed=allowed, accept=True)
        else:
            hold = _HOLD if arguments.values else None
            healing = heal(
                folder,
                params=arguments.params,
                values=arguments.values,
                agent=False,
                allowed=allowed,
                hold=hold,
            )
        self._shown = (arguments, healing.new_script) if healing.status == "proposed" else None
        return "\n".join(_told(healing, folder))

    def _accepted(self, name: str, folder: Path) -> _Arguments:
        """The call whose repair waits. One that the client was not shown is a person's to accept."""
        from ...scheduler.healing.proposals import PROPOSAL

        waiting = (folder / PROPOSAL).read_bytes() if (folder / PROPOSAL).is_file() else None
        if self._shown is None or (self._shown[0].name, self._shown[1].encode()) != (name, waiting):
            self._shown = None
            raise Usage("You have not been shown a repair that waits. Call heal without accept.")
        return self._shown[0]


def _told(healing: "Healing", folder: Path) -> list[str]:
    from ...scheduler.healing.diffs import data_diff, script_diff

    reasons = [*healing.outcome.problems[:3], *(reason for reason in healing.reasons if reason != _HOLD)]
    if healing.by:
        diff = script_diff(healing.old_script, healing.new_script)[:_DIFF]
        reasons = [diff, data_diff(healing.old_data, healing.outcome.data), *reasons]
    if healing.status == "healed":
        return ["Healed, and verified on fresh pages.", as_untrusted("\n".join(reasons))]
    if healing.status == "proposed":
        return [
            "A repair is proposed. Review it: it will run on later days, and each field must mean what it did.",
            as_untrusted("\n".join([*_review(healing, folder), *reasons])),
            "If it is right, call heal with accept=true. If not, call it with the right values.",
        ]
    if healing.status == "not-stale" and healing.outcome.status == "ok":
        return ["The skill works, so nothing is broken."]
    lines = ["Error: the skill is unchanged.", as_untrusted("\n".join(reasons))]
    if healing.gone:
        lines.append(f"These fields seem to have left the site: {', '.join(healing.gone)}.")
    if healing.status == "declined":
        lines.append(
            "Scrape its page, and call heal with values. If the page has moved, give params with url."
        )
    return lines


def _review(healing: "Healing", folder: Path) -> list[str]:
    with TemporaryDirectory() as scratch:
        kept = {name: content for name, content in files_in(folder).items() if "/" not in name}
        install(draft := Path(scratch, folder.name), kept | healing.files)
        return as_lines(review_of_folder(draft)[0])
