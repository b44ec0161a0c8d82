"""What a trial has lost: it compares the store with the runs asked for, the alerts received and the skills' files."""

import itertools
import re
from collections import Counter
from pathlib import Path

from stall import RECORDS
from trial import Trial

from wellworn import scheduler as api
from wellworn.compiler.verify import is_edited, replay_evidence
from wellworn.runtime import Failure


def audit(trial: Trial) -> tuple[Counter[str], list[str]]:
    """Gives the counts, and the faults."""
    store, said, faults = trial.store, "\n".join(trial.site.alerts), list[str]()
    with store.reading() as db:
        if (verdict := db.exec_driver_sql("PRAGMA integrity_check").scalar()) != "ok":
            faults.append(f"The store is damaged: {verdict}")
    stored, changes = set[tuple[str, int, object]](), set[tuple[float, float]]()
    for name, asked in trial.asked.items():
        history = list(api.all_runs(store, name, with_data=True))
        stored.update((name, run.number, run.started) for run, _ in history)
        faults += [f"A run of {name} failed: {run.problems}" for run, _ in history if run.status != "ok"]
        if [run.number for run, _ in history] != list(range(1, asked + 1)):
            faults.append(f"{name} has {len(history)} runs, for {asked} that were asked for.")
        changes.update(itertools.pairwise(data[0]["price"] for _, data in history if data))
    told = [(float(old), float(new)) for old, new in re.findall(r"price ([\d.]+) → ([\d.]+)", said)]
    faults += [f"A stored run has gone: {run}" for run in trial.seen - stored]
    faults += [f"A change was stored and not told: {change}" for change in changes - set(told)]
    faults += [f"A change was told and not stored: {change}" for change in set(told) - changes]
    faults += [
        f"A false alarm: {line}" for line in said.splitlines() if re.search("is stale|is failing", line)
    ]
    for name in trial.broken:
        faults += _faults_of_a_heal(trial, name, said)
    counts = {f"kills: {victim}": count for victim, count in sorted(trial.kills.items())} | {
        "runs stored": len(stored),
        "pages asked for by runs that were cut off": len(trial.site.workers) - len(stored),
        "changes": len(changes),
        "changes told again": len(told) - len(set(told)),
        "skills to heal": len(trial.broken),
    }
    return Counter(counts), faults


def _is_whole(skill: Path) -> bool:
    try:
        return replay_evidence(skill).status == "ok" and not is_edited(skill)
    except Failure:
        return False


def _faults_of_a_heal(trial: Trial, name: str, said: str) -> list[str]:
    skill = trial.folder / name
    musts = {
        "does not pass its own test": _is_whole(skill),
        "does not give the site's records": api.status(trial.store, name).health == "ok"
        and api.data_of(trial.store, name) == RECORDS,
        "has not one version to go back to": len(api.versions(skill)) == 1,
        "has not one heal in its history": [heal.status for heal in api.heals(trial.store, name)].count(
            "healed"
        )
        == 1,
        "was not told as healed": f"{name} was healed" in said,
    }
    return [f"The skill {name} {fault}." for fault, holds in musts.items() if not holds]
