"""A repair that waits in the store, with its script beside the skill's. Edits to that are never lost."""

import logging
from collections.abc import Collection, Sequence
from contextlib import closing
from itertools import count
from pathlib import Path
from typing import Any, NoReturn

from ...compiler import load_evidence
from ...explorer.recording import Tell
from ...runtime import Partial, load_workflow
from ...runtime.files import replacing
from ..monitors import unzipped
from ..store.tables import heals
from .errors import NoProposal
from .heal_records import Verdict, conclude, lapse, run_stale_again
from .history import History
from .observed_run import ObservedRun, baselines_in
from .result import Healing, Params
from .versions import install_version

log = logging.getLogger("wellworn")

PROPOSAL = "workflow.proposed.py"


def write_proposal(skill: Path, script: str) -> None:
    with replacing(skill / PROPOSAL) as file:
        file.write(script.encode())


def withdraw(skill: Path, written: Collection[str], tell: Tell = log.warning) -> None:
    """Remove the proposal's file. If it is none of the scripts that heals have `written`, it is set aside instead."""
    proposal = skill / PROPOSAL
    if proposal.is_file() and proposal.read_bytes().decode(errors="replace") not in written:
        names = (proposal.with_suffix(f".{number}.py") for number in count(1))
        proposal.rename(kept := next(name for name in names if not name.exists()))
        tell(f"{PROPOSAL} had edits, which this repair lacks. They are kept in {kept}.")
    proposal.unlink(missing_ok=True)


def use_proposal(
    history: History, folder: Path, row: Any, params: Params, allowed: Sequence[str] | None, tell: Tell
) -> Healing:
    """Install the very files that were proposed, if they still work. The caller holds the lock.

    Raises `NoProposal` if the repair has lapsed, and `Partial` if the site cannot be had now.
    """
    if history.version != row.version:
        _drop(history, folder, row, "The skill has changed since the repair was proposed.", tell)
    files, workflow = unzipped(row.files), load_workflow(folder, row.new_script)
    with closing(workflow.fetcher(params, allowed=allowed)) as fetcher:
        run = ObservedRun(folder, row.new_script, fetcher, params, baselines_in(files))
    if not run.works and (run.outcome.status == "stale" or run.outcome.reason == "odd-records"):
        _drop(history, folder, row, f"The repair no longer fits the site: {run.problem}.", tell)
    if not run.works and run.outcome.reason != "linked-page":
        raise Partial(f"The repair cannot be checked now, and still waits. {run.problem}.", "down")
    before = load_evidence(folder).output
    withdraw(folder, history.scripts, tell)
    install_version(folder, files)
    verdict = Verdict(
        "healed", [], row.healer, row.old_script, row.new_script, row.data_diff, details=row.details
    )
    conclude(history.store, row.id, verdict, expected="proposed")
    return Healing("healed", run.outcome, [], row.healer, row.old_script, row.new_script, before)


def _drop(history: History, folder: Path, row: Any, why: str, tell: Tell) -> NoReturn:
    withdraw(folder, history.scripts, tell)
    with history.store.editing() as (db, revision):
        lapse(db, row.skill, heals.c.id == row.id)
        run_stale_again(db, row.skill, revision)
    raise NoProposal(f"{why} It is dropped, and the next heal looks again.")
