"""The one way to heal a skill: the command line, the API and the daemon all come through here."""

from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, cast

from ...compiler import schema_problems
from ...compiler.page_text import reader_of
from ...explorer.recording import Tell, public_names
from ...explorer.token_usage import TokenUsage
from ...runtime import Failure, Outcome, Row, Usage, load_workflow
from ...runtime.fetch.paid_pages import sharing_paid_pages
from ...runtime.files import read_text
from ...runtime.runner import SCHEMA, SCRIPT, describe_bug
from ..monitors import folder_for, read_source, zipped
from ..skill_locks import lock
from ..store import Store, StoreError
from .addresses import is_for
from .advice import advice
from .budget import Budget
from .details import Details
from .diffs import data_diff, preview_of
from .errors import NoProposal
from .heal_records import Verdict, conclude, conclude_installed, note_before_install
from .history import History, opened
from .noise import relearn_noise
from .odd_records import note_of
from .proposals import use_proposal, withdraw, write_proposal
from .result import Ask, ForRun, Healing, Params
from .search import Search
from .versions import folder_of, install_version


@sharing_paid_pages()
def heal(
    skill: str | Path, *, params: Params | None = None, values: Sequence[Row] = (), last_good: Any = None,
    asked: bool = True, agent: bool = True, model: str | None = None, accept: bool = False,
    tell: Tell = lambda _: None, hold: str | None = None, allowed: Sequence[str] | None = None,
    book: Callable[[int], None] | None = None, public: Sequence[str] = (), store: Store | None = None,
    number: int | None = None, found: Outcome | None = None, run: ForRun | None = None,
) -> Healing:  # fmt: skip
    """Repair a skill that is stale, withholds records or has lost a field, and enter that in the `store`.

    `values` are records, or parts of them, as the site has them now. `asked` is false when a run has `found` the
    trouble. The agent is used if the skill came from one, or `model` is given. `accept` uses the repair that waits,
    or with none, one that would only be proposed; `hold` is a reason to do no more than propose. With `allowed`,
    only those origins may be private. `book` is told the agent's tokens, in place of this machine's count. `public`
    names the values in `params` that look like keys and may be stored. `number` is that of a monitor's heal.
    `run` is the one to mend; `params` then only say where its page has moved.
    """
    path = folder_of(skill)
    if store is None:
        load_workflow(path)  # A wrong path is told as such, and is not looked for in the store.
    with opened(store) as store, folder_for(store, path.resolve()) as folder, lock(folder):
        if number == conclude_installed(store, str(path.resolve()), read_text(folder / SCRIPT)):
            number = None
        # Whoever waited for the lock finds the skill healed, and leaves it alone.
        good = _checked_last_good(last_good, load_workflow(folder).schema, asked and not run, tell)
        params, own = params or {}, dict[str, object](run.params if run else ())
        ask = Ask(
            params={**own, **params}, kept=own.keys() - params.keys(), values=values, last_good=good, asked=asked,
            model=model, allowed=allowed, public=public_names(public), tell=tell,
        )  # fmt: skip
        history = History(store, str(path.resolve()), read_source(folder).version)
        if accept and not values and (waiting := history.waiting) and is_for(folder, waiting, ask.params):
            try:
                return use_proposal(history, folder, waiting, ask.params, allowed, tell)
            except NoProposal as lapsed:
                tell(str(lapsed))
                accept = False  # Nobody has seen the next repair.
        odd = None
        if found and found.reason == "odd-records":
            odd = note_of((record.field, record.shows) for record in found.withheld)
        if odd and not history.is_due(odd):
            why = "A repair awaits approval." if history.waiting else "A heal has tried such records lately."
            return Healing("declined", cast("Outcome", found), [why], found=found, is_held_back=True)
        number = number or history.begin(odd, run.monitor if run else None)
        budget = Budget(store, number, asked, book or TokenUsage().counter()) if agent else None
        try:
            if reader_of(load_workflow(folder)):
                healing = relearn_noise(folder, ask)
            else:
                with closing(Search(folder, ask, budget)) as search:
                    healing = search.run()
            has_news = accept or (asked and (not run or values or params))
            if healing.by and not has_news and history.has_rejected(healing.new_script):
                healing = _as_rejected(healing)
            elif healing.by:
                healing = _accept_or_propose(healing, folder, history, ask, accept, hold)
            verdict = _verdict(healing, path, history.key_for(number))
            if healing.by and healing.status == "healed":
                note_before_install(store, number, verdict)
                install_version(folder, healing.files)
        except Exception as error:
            with suppress(StoreError):
                why = str(error) if isinstance(error, Failure) else describe_bug(error)
                conclude(store, number, Verdict("declined", [why]))
            raise
    conclude(store, number, verdict)
    return healing


def _checked_last_good(good: Any, schema: Any, asked: bool, tell: Tell) -> Any:
    """The last good data, if it can be this skill's. In JSON Lines, one record looks like a list."""
    if good is None or not (problems := schema_problems(schema, good)):
        return good
    match good:
        case [_] if not schema_problems(schema, record := cast("Any", good)[0]):
            return record
        case _:
            problem = f"The last good data does not fit {SCHEMA} ({problems[0]})."
    if asked:
        raise Usage(f"{problem} Give the output of a run of this skill.")
    tell(f"{problem} The evidence is used instead.")
    return None


def _as_rejected(repair: Healing) -> Healing:
    why = "The only repair found is the one that was rejected."
    return Healing(
        "declined", repair.found or repair.outcome, [why], found=repair.found, params=repair.params,
        is_held_back=True,
    )  # fmt: skip


def _accept_or_propose(
    repair: Healing, folder: Path, history: History, ask: Ask, accept: bool, hold: str | None
) -> Healing:
    """Accept a verified repair, or only propose it if anything speaks against it."""
    is_answered = bool(ask.values)
    held = hold or (None if is_answered else history.hold(repair.new_script, asked=ask.asked))
    reasons = [] if accept else [*repair.reasons, *filter(None, [held])]
    if read_text(folder / SCRIPT) != repair.old_script:
        reasons = [f"{SCRIPT} was edited during the heal."]
    withdraw(folder, [repair.new_script, *history.scripts], ask.tell)
    if reasons:
        write_proposal(folder, repair.new_script)
    return replace(repair, status="proposed" if reasons else "healed", reasons=reasons)


def details_of(healing: Healing) -> Details:
    found = healing.found or healing.outcome
    return Details(
        {name: str(value) for name, value in healing.params.items()}, next(iter(found.problems), None), found.reason,
        list(healing.reasons), healing.unsettled, healing.gone, healing.guesses,
    )  # fmt: skip


def _verdict(healing: Healing, skill: Path, key: Sequence[str]) -> Verdict:
    details = asdict(details_of(healing))
    if not healing.by:
        reasons = [*healing.reasons, *advice(healing, skill)]
        return Verdict(healing.status, reasons, general=healing.is_general, details=details)
    compared = healing.old_data, healing.outcome.data, key
    verdict = Verdict(
        healing.status, list(healing.reasons), healing.by, healing.old_script, healing.new_script,
        data_diff(*compared), details=details,
    )  # fmt: skip
    if healing.status == "proposed":
        verdict.files, verdict.preview = zipped(healing.files), asdict(preview_of(*compared))
    return verdict
