"""The steps of a heal, cheapest first, and what decides whether its result is used."""

import ast
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal, cast
from urllib.parse import urlsplit

from ...compiler import Steps, Trace, load_evidence, schema_problems
from ...compiler.emit import quoted, with_left_out
from ...compiler.skill import MANUAL
from ...compiler.verify import script_hash
from ...explorer.recording import Recorder, Tell, public_names
from ...explorer.token_usage import TokenUsage
from ...runtime import Outcome, Usage, load_workflow
from ...runtime.fetch.paid_pages import sharing_paid_pages
from ...runtime.files import read_text
from ...runtime.runner import SCHEMA, SCRIPT, is_url_parameter
from ..skill_locks import lock
from .addresses import as_defaults
from .agent import ask_agent
from .errors import NoRepair
from .evidence import renewed_evidence
from .keys import check_no_new_key
from .moved import new_addresses
from .observed_run import ObservedRun
from .paging import lost_pages
from .proposals import agent_proposal, propose, withdraw
from .repair import Repairer
from .same_records import has_same_records, is_identifiable_record
from .script_edits import calls_of, loses_comments, with_defaults
from .versions import folder_of, install_version

Params = Mapping[str, object]
Healer = Literal["relearning", "the agent"]


@dataclass(slots=True)
class Healing:
    """The result of a heal. `outcome` is the run that decided it, and `reasons` say why it is not "healed".

    `files` are a repair's. `is_general` says that the skill is stale whatever its parameters.
    """

    status: Literal["healed", "proposed", "declined", "not-stale"]
    outcome: Outcome
    reasons: list[str] = field(default_factory=list[str])
    by: Healer | None = None
    old_script: str = ""
    new_script: str = ""
    old_data: Any = None
    files: dict[str, bytes] = field(default_factory=dict[str, bytes], repr=False)
    is_general: bool = False

    @property
    def exit_code(self) -> int:
        return self.outcome.exit_code if self.status in ("healed", "not-stale") else 2


@sharing_paid_pages()
def heal(
    skill: str | Path, *, params: Params | None = None, last_good: Any = None, asked: bool = True,
    agent: bool = True, model: str | None = None, accept: bool = False, tell: Tell = lambda _: None,
    hold: str | None = None, allowed: Sequence[str] | None = None, book: Callable[[int], None] | None = None,
    public: Sequence[str] = (),
) -> Healing:  # fmt: skip
    """Repair a skill if it is stale, and only then.

    `asked` is false when a run found it stale. The agent is used if the skill came from one, or `model` is
    given. `accept` uses a repair that would otherwise only be proposed, and `hold` is a reason to do no more
    than propose. With `allowed`, only those origins may be private. `book` is told the agent's tokens: the most
    before it starts, and then what it used. With none, they go into this machine's ledger. `public` names the
    values in `params` that look like keys and may be stored.
    """
    schema = load_workflow(skill := folder_of(skill)).schema
    last_good = None if last_good is None else _checked_last_good(last_good, schema, asked, tell)
    with lock(skill):  # Whoever waited here finds the skill healed, and leaves it alone.
        attempt = _Heal(
            skill, params or {}, last_good, accept, tell, hold, allowed, book, public_names(public)
        )
        with closing(attempt.recorder):
            return attempt.run(asked, agent, model)


def _checked_last_good(good: Any, schema: Any, asked: bool, tell: Tell) -> Any:
    """The last good data, if it can be this skill's. In JSON Lines, one record looks like a list."""
    if not (problems := schema_problems(schema, good)):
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


class _Heal:
    """One heal of one skill. `chosen` are the arguments that differ from the script's defaults."""

    def __init__(
        self, skill: Path, params: Params, last_good: Any, accept: bool, tell: Tell, hold: str | None,
        allowed: Sequence[str] | None, book: Callable[[int], None] | None, public: Sequence[str],
    ) -> None:  # fmt: skip
        self.hold, self.allowed, self.book, self.public = hold, allowed, book, public
        self.skill, self.accept, self.tell = skill, accept, tell
        self.script = read_text(skill / SCRIPT)
        self.workflow = load_workflow(skill, self.script)
        self.arguments = self.workflow.arguments(params)
        self.chosen = {n: v for n, v in self.arguments.items() if v != self.workflow.defaults.get(n)}
        self.evidence = load_evidence(skill)
        self.good = self.evidence.output if last_good is None else last_good
        given = [*self.arguments.items(), *self.workflow.defaults.items()]
        self.urls = [str(value) for name, value in given if is_url_parameter(name)]
        task = self.evidence.trace.task.model_copy(
            update={"ignore_robots": self.workflow.ignore_robots, "rate": self.workflow.rate}
        )
        self.recorder = Recorder(Trace(task), self.urls, allowed=allowed)
        self.repairer = Repairer(skill, self.script, self.evidence, self.good, self.recorder)
        self.learned_works = False

    @property
    def purpose(self) -> str:
        return repr((self.script, self.arguments))

    def run(self, asked: bool, agent: bool, model: str | None) -> Healing:
        """Run the skill as it was learned and as it is asked for, and repair it if it is stale."""
        if self.workflow.writes and not asked:
            why = (
                "The skill changes something on the site, and a heal would run it again. Use `wellworn heal`."
            )
            return Healing("declined", Outcome("stale", "changed"), [why])
        has_new_key = self._has_new_key(asked)
        learned = self.workflow.run(fetcher=self.recorder)
        given = self.workflow.run(self.chosen, fetcher=self.recorder) if self.chosen else learned
        self.learned_works = learned.status == "ok"
        if asked and given.status == "ok" and (healing := self._for_the_saved_pages()):
            return healing
        needs_new_defaults = asked and given.status == "ok" and not self.learned_works
        if given.status != "stale" and not needs_new_defaults:
            return Healing("not-stale", given)
        stale = given if given.status == "stale" else learned
        if learned.status != "stale" and (not asked or given.reason == "gone"):
            return Healing("declined", stale, [self._doubt_about_the_arguments()])
        if has_new_key:  # The skill is repaired as it was learned, so that the key stays out of it.
            self.arguments, self.chosen, stale = self.workflow.arguments({}), {}, learned
        healing = self._first_repair(learned, stale, agent, model)
        healing.is_general = healing.status == "declined" and learned.reason == given.reason == "changed"
        return healing

    def _doubt_about_the_arguments(self) -> str:
        how = "still works" if self.learned_works else "cannot be checked now"
        return f"The skill {how} as it was learned. Check the {' and '.join(self.chosen)} given."

    def _for_the_saved_pages(self) -> Healing | None:
        """The repair of a working skill whose saved pages have something to leave out, so that its test fails."""
        if not self.learned_works or self.repairer.before.script == self.script:
            return None
        self.learned_works = False
        return self._install_or_propose(self._verified(self.repairer.before.script), "relearning")

    def _has_new_key(self, asked: bool) -> bool:
        """Whether the arguments hold a key that must not be stored. Raises `Usage` instead if a person `asked`."""
        try:
            check_no_new_key(self.evidence.trace, self.workflow, self.arguments, self.public)
        except Usage:
            if asked:
                raise
            return True
        return False

    def _first_repair(self, learned: Outcome, stale: Outcome, agent: bool, model: str | None) -> Healing:
        """Try relearning, then a waiting proposal of the agent's, then the agent."""
        reasons: list[str] = []
        for defaults in self._defaults_to_try(learned):
            try:
                return self._by_relearning(defaults)
            except NoRepair as reason:
                reasons = reasons or [f"Relearning declined: {reason}."]
        if self.accept and (files := agent_proposal(self.skill, self.purpose)):
            try:
                return self._install_or_propose(self._verified(files[SCRIPT].decode()), "the agent", files)
            except NoRepair as reason:
                reasons.append(f"The agent's proposal is not used: {reason}.")
        if agent and not self.learned_works and (model or self.evidence.trace.task.author == "agent"):
            try:
                return self._by_agent(stale, model)
            except NoRepair as reason:
                reasons.append(f"The agent made no repair: {reason}.")
        return Healing("declined", stale, reasons)

    def _defaults_to_try(self, learned: Outcome) -> Iterator[Params]:
        """New defaults for the script: none; the user's; the addresses that its page may have moved to."""
        if learned.status == "stale" and not (self.chosen and learned.reason == "gone"):
            yield {}
        if self.chosen:
            yield self.chosen
        elif learned.reason == "gone":
            yield from ({"url": url} for url in self._moved_to())

    def _moved_to(self) -> Iterator[str]:
        """The addresses on the site that show the records of the page that is gone."""
        if not self.repairer.before.exchanges:
            return
        request, _ = self.repairer.before.exchanges[0]
        number = self.evidence.trace.number_of(request)
        if number is None or request.url != self.arguments.get("url"):
            return
        for url in new_addresses(self.evidence.trace.page(number), self.good, self.recorder):
            try:
                run = self.repairer.repair(with_defaults(self.script, {"url": url}))
            except NoRepair:
                continue
            if has_same_records(self.good, run.outcome.data):
                yield url

    def _by_relearning(self, defaults: Params) -> Healing:
        run = self.repairer.repair(with_defaults(self.script, as_defaults(self.workflow, defaults)))
        if run.works:
            return self._install_or_propose(self._verified(run.script), "relearning")
        if run.outcome.status != "stale":
            return Healing("not-stale", run.outcome)
        raise NoRepair(run.problem)

    def _verified(self, script: str) -> ObservedRun:
        """A run on pages that are fetched anew, and that the repair was not fitted to. Paid ones are reused."""
        with closing(self.recorder.new_fetcher()) as fetcher:
            run = ObservedRun(self.skill, script, fetcher)
        if not run.works:
            raise NoRepair(f"the repair does not hold on fresh pages: {run.problem}")
        return run

    def _by_agent(self, stale: Outcome, model: str | None) -> Healing:
        old = self.evidence.trace
        made = ask_agent(
            self.skill,
            self.workflow,
            self.arguments,
            self.evidence,
            stale,
            model,
            self.tell,
            self.allowed,
            self.book or TokenUsage().counter(),
            self.public,
        )
        if set(load_workflow(self.skill, made.script).parameters) != set(self.workflow.parameters):
            raise NoRepair("its script takes other parameters")
        # A skill from examples stays one, so that its next heal asks for a model again.
        task = made.evidence.trace.task.model_copy(update={"author": old.task.author})
        made.evidence.trace.task = made.evidence.trace.events[0] = task
        files = made.files(self.skill.resolve().name)
        del files[SCHEMA]
        return self._install_or_propose(self._verified(made.script), "the agent", files)

    def _install_or_propose(
        self, run: ObservedRun, by: Healer, files: dict[str, bytes] | None = None
    ) -> Healing:
        """Install a verified repair, or only propose it if anything speaks against it."""
        healing = Healing("healed", run.outcome, [], by, self.script, run.script, self.good)
        edited = script_hash(self.script) != self.evidence.script_hash
        if read_text(self.skill / SCRIPT) != self.script:
            healing.reasons.append(f"{SCRIPT} was edited during the heal.")
        elif not self.accept:
            healing.reasons += self._objections(run, edited, by)
        healing.files = files or self._files(run, edited)
        if healing.reasons:
            propose(self.skill, files or {SCRIPT: run.script.encode()}, self.purpose, self.tell)
            return replace(healing, status="proposed")
        install_version(self.skill, healing.files)
        withdraw(self.skill, run.script.encode(), self.tell)
        return healing

    def _objections(self, run: ObservedRun, edited: bool, by: Healer) -> Iterator[str]:
        """The reasons why a person must look at the repair."""
        if edited or loses_comments(self.script, run.script):
            yield f"{SCRIPT} has been edited."
        if by == "relearning":
            yield from (f"It is a guess: {doubt}." for doubt in self.repairer.doubts)
        steps = self.evidence.trace.all(Steps)
        is_whole = isinstance(self.evidence.output, list) and (not steps or steps[-1] == Steps())
        yield from lost_pages(self.repairer.before, run, len(self.good) if is_whole else None)
        # The agent can take any record on a page for the page's own, such as one that is offered instead.
        may_be_other_records = _route(run) != _route(self.repairer.before) or (
            by == "the agent" and is_identifiable_record(self.good)
        )
        if may_be_other_records and not has_same_records(self.good, run.outcome.data):
            yield f"{run.exchanges[0][1].url} does not show the records that the skill gave before."
        elif self.learned_works:
            yield "The skill still works as it was learned."
        if self.hold:
            yield self.hold

    def _files(self, run: ObservedRun, edited: bool) -> dict[str, bytes]:
        """The skill's files after a repair by relearning: script, evidence, and SKILL.md if it is outdated."""
        evidence = renewed_evidence(self.evidence.trace, self.repairer.before, run)
        if edited:  # The edits are still in the script, so the next heal must spare them too.
            evidence = replace(evidence, script_hash=self.evidence.script_hash)
        files = {**evidence.files(), SCRIPT: run.script.encode()}
        if (self.skill / MANUAL).is_file():
            manual = with_left_out(written := read_text(self.skill / MANUAL), run.extractors.values())
            for name, old in self.workflow.defaults.items():
                manual = manual.replace(
                    f"| {quoted(str(old))} |", f"| {quoted(str(run.workflow.defaults[name]))} |"
                )
            if manual != written:
                files[MANUAL] = manual.encode()
        return files


def _route(run: ObservedRun) -> object:
    """What decides where a run gets its data: its first address, its defaults and its forms."""
    start = urlsplit(run.exchanges[0][1].url if run.exchanges else "")
    forms = [ast.unparse(call) for call in calls_of(run.script, "submit")]
    return (
        start.netloc.removeprefix("www."),
        start.path.rstrip("/"),
        start.query,
        run.workflow.defaults,
        forms,
    )
