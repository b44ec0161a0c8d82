"""The search for a repair, by the cheapest step first. It verifies what it finds, and installs nothing."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from ...compiler import Skill, Trace, load_evidence
from ...compiler.emit import quoted, with_left_out
from ...compiler.skill import MANUAL
from ...compiler.verify import script_hash
from ...explorer.recording import Recorder
from ...runtime import Missing, Outcome, Page, Usage, load_workflow
from ...runtime.document import kind_of_link
from ...runtime.fetch import origin_text
from ...runtime.files import read_text
from ...runtime.runner import SCHEMA, SCRIPT, is_url_parameter
from .addresses import as_defaults
from .agent import NothingBroken, ask_agent
from .budget import Budget
from .errors import NoRepair
from .evidence import renewed_evidence
from .keys import check_no_new_key
from .moved import new_addresses
from .objections import about_the_certain_values, about_the_records, about_the_reviewed_values
from .observed_run import ObservedRun, baselines_in
from .other_pages import fails_on_them, renewal_from_them
from .repair import Repairer
from .result import Ask, Healer, Healing, Params
from .same_records import has_same_records
from .saved_pages import SavedPages
from .script_edits import loses_comments, with_defaults


class Search:
    """For one heal of one skill. With no `budget`, the agent is not asked.

    `chosen` are the arguments that differ from the script's defaults, and `kept` those of them that must not
    become defaults. `found` is the run that is to be mended, and `params` are its arguments, if they are not to
    become the defaults.
    """

    def __init__(self, skill: Path, ask: Ask, budget: Budget | None) -> None:
        self.skill, self.ask, self.budget = skill, ask, budget
        self.script = read_text(skill / SCRIPT)
        self.workflow = load_workflow(skill, self.script)
        self.arguments = self.workflow.arguments(ask.params)
        self.chosen = {n: v for n, v in self.arguments.items() if v != self.workflow.defaults.get(n)}
        self.kept = {name: value for name, value in self.chosen.items() if name in ask.kept}
        self.evidence = load_evidence(skill)
        self.good = self.evidence.output if ask.last_good is None else ask.last_good
        given = [*self.arguments.items(), *self.workflow.defaults.items()]
        self.urls = [str(value) for name, value in given if is_url_parameter(name)]
        task = self.evidence.trace.task.model_copy(
            update={
                "ignore_robots": self.workflow.ignore_robots,
                "rate": self.workflow.rate,
                "proxy": self.workflow.proxy,
            }
        )
        self.recorder = Recorder(Trace(task), self.urls, allowed=ask.allowed)
        self.saved = SavedPages(skill, self.script, self.evidence)
        self.learned_works = self.has_new_key = self.is_own_page_gone = False
        self.params: Params = {}
        self.found = self.saved.before

    def close(self) -> None:
        self.recorder.close()

    def run(self) -> Healing:
        """Run the skill as it was learned and as it is asked for, and look for a repair if it needs one."""
        asked = self.ask.asked
        if self.workflow.writes and not asked:
            why = (
                "The skill changes something on the site, and a heal would run it again. Use `wellworn heal`."
            )
            return Healing("declined", Outcome("stale", "changed"), [why])
        self.has_new_key = self._has_new_key()
        learned = ObservedRun(self.skill, self.script, self.recorder)
        given = ObservedRun(self.skill, self.script, self.recorder, self.chosen) if self.chosen else learned
        self.found, self.learned_works = given, learned.gives_data
        self.is_own_page_gone = learned.outcome.reason == "gone" and not self.has_new_key
        if (
            asked
            and given.outcome.status == "ok"
            and self.learned_works
            and self.saved.before.script != self.script
        ):
            # The saved pages have something to leave out, so the skill's test fails.
            return self._repair_from(self.saved.before.script, "relearning", [])
        if unneeded := self._with_new_evidence(learned, given) or self._choose_run(learned, given):
            return unneeded
        healing = self._first_repair(learned.outcome)
        is_changed = learned.outcome.reason == given.outcome.reason == "changed"
        is_general = healing.status == "declined" and is_changed
        return replace(healing, found=self.found.outcome, is_general=is_general, params=self._shown_params)

    def _choose_run(self, learned: ObservedRun, given: ObservedRun) -> Healing | None:
        """Settle which run is repaired, and with which arguments. Returns the result if neither is to be."""
        values, may_move = self.ask.values, self._may_change_defaults
        if may_move and given.gives_data and not self.learned_works:
            self.found = learned
        elif given.gives_data:
            self.params = self.chosen
            if not (values or given.odd or (self.ask.asked and given.lacking)):
                return Healing("not-stale", given.outcome, unsettled=given.unknown, params=self.chosen)
        elif self.learned_works and fails_on_them(self.saved, learned, given, self.recorder):
            self.params, self.learned_works = self.chosen, False
        elif (values or self._is_for_a_run) and self.learned_works and given.outcome.reason == "changed":
            self.params = self.chosen
        elif given.outcome.status != "stale":
            return Healing("not-stale", given.outcome)
        elif learned.outcome.status != "stale" and (not may_move or given.outcome.reason == "gone"):
            return Healing("declined", given.outcome, [self._doubt_about_the_arguments()])
        elif not may_move and self._is_another_page_of_its_kind(learned.outcome, given.outcome):
            self.params = self.chosen
        elif values and self.kept:  # They are those of this run's page.
            self.params = self.kept
        elif self.has_new_key:  # The skill is repaired as it was learned, so that the key stays out of it.
            self.arguments, self.chosen, self.found = self.workflow.arguments({}), {}, learned
        return None

    def _with_new_evidence(self, learned: ObservedRun, given: ObservedRun) -> Healing | None:
        """The script as it is with today's pages as its evidence, if that is all that the run needs."""
        if self.ask.values or self.has_new_key:
            return None
        if not (renewal := renewal_from_them(self.saved, learned, given, self.recorder)):
            return None
        own = ObservedRun(self.skill, self.script, self.recorder, {}, renewal.baselines)
        given = ObservedRun(self.skill, self.script, self.recorder, self.chosen, renewal.baselines)
        if not own.outcome.status == given.outcome.status == "ok":
            return None
        files = self._files(own, None, renewal.pages, script_hash(self.script) != self.evidence.script_hash)
        try:
            given = self._verified(self.script, self.chosen, baselines_in(files))
        except NoRepair:
            return None
        return Healing(
            "proposed", given.outcome, [], "relearning", self.script, self.script, self.ask.last_good, files,
            found=self.found.outcome, params=self.chosen,
        )  # fmt: skip

    @property
    def _is_for_a_run(self) -> bool:
        """Whether there are arguments, and all of them are to be kept out of the script."""
        return bool(self.kept) and self.kept == self.chosen

    @property
    def _may_change_defaults(self) -> bool:
        return self.ask.asked and not self._is_for_a_run

    def _is_another_page_of_its_kind(self, learned: Outcome, given: Outcome) -> bool:
        """Whether the page that the skill was learned on is gone, and the given one has an address built like it."""
        if (learned.reason, given.reason) != ("gone", "changed") or self.has_new_key:
            return False
        urls = [name for name in self.chosen if is_url_parameter(name)]
        return all(_build(self.chosen[name]) == _build(self.workflow.defaults.get(name)) for name in urls)

    @property
    def _shown_params(self) -> Params:
        return {} if self.has_new_key else self.chosen

    def _doubt_about_the_arguments(self) -> str:
        how = "still works" if self.learned_works else "cannot be checked now"
        return f"The skill {how} as it was learned. Check the {' and '.join(self.chosen)} given."

    def _has_new_key(self) -> bool:
        """Whether the arguments hold a key that must not be stored. Raises `Usage` instead if a person asked."""
        try:
            check_no_new_key(self.evidence.trace, self.workflow, self.arguments, self.ask.public)
        except Usage:
            if self._may_change_defaults:
                raise
            return True
        return False

    def _first_repair(self, learned: Outcome) -> Healing:
        """Try relearning. If that proves nothing, ask the agent; and if that fails too, fall back on a guess."""
        guess, failure = None, None
        for defaults in self._defaults_to_try(learned):
            repairer = self._repairer()
            try:
                guess = self._mended(repairer, defaults, "relearning")
            except NoRepair as reason:
                failure = failure or reason
                continue
            if not any(repairer.doubts.values()):
                return guess
            break
        reasons = [f"Relearning declined: {self._without_repeating(failure)}."] if failure else []
        if self.budget and self._is_for_the_agent():
            try:
                return self._by_agent(self.budget, guess)
            except NothingBroken as reason:
                status = "not-stale" if self.found.outcome.status == "ok" else "declined"
                return Healing(status, self.found.outcome, [f"The agent found nothing broken: {reason}."])
            except NoRepair as reason:
                reasons.append(f"The agent made no repair: {reason}.")
                guess, failure = (None, reason) if reason.gone else (guess, failure)
            except Missing:
                if not guess:
                    raise
        if guess:
            return guess
        is_working = self.found.outcome.status == "ok" and not self.ask.values
        healing = Healing(
            "not-stale" if is_working else "declined", self.found.outcome, [] if is_working else reasons
        )
        if failure is None:
            return healing
        return replace(healing, unsettled=failure.fields, gone=failure.gone, guesses=failure.guesses)

    def _without_repeating(self, failure: NoRepair) -> str:
        """Why there is no repair, in other words than those of the run, which are shown beside it."""
        if not self.found.outcome.problems or str(failure) != self.found.problem:
            return str(failure)
        is_gone = self.found.outcome.reason == "gone"
        return (
            "no other address of the page is known" if is_gone else "no other way to read the page settles it"
        )

    def _is_for_the_agent(self) -> bool:
        """Whether it may be asked. A null is not worth it unless a person names a model; nor are wrong arguments."""
        if (
            self.ask.values
            or (self.has_new_key and self.params)
            or (self.learned_works and not self.found.gives_data)
        ):
            return False
        is_its_own = self.evidence.trace.task.author == "agent" and self.found.outcome.status != "ok"
        return bool(self.ask.model) or is_its_own

    def _repairer(self, review: ObservedRun | None = None, gone: Collection[str] = ()) -> Repairer:
        mends_nulls = self.ask.asked or not self.found.gives_data
        return Repairer(
            self.saved, self.recorder, self.good, self.params, self.ask.values, review, mends_nulls, gone
        )

    def _defaults_to_try(self, learned: Outcome) -> Iterator[Params]:
        """New defaults for the script: none; the user's; the addresses that its page may have moved to."""
        if self.found.gives_data or (self.params and self.params == self.chosen):
            yield {}
            return
        new = {} if self._is_for_a_run else self.chosen
        if learned.status == "stale" and not (new and learned.reason == "gone"):
            yield {}
        if new:
            yield new
        elif learned.reason == "gone":
            yield from ({"url": url} for url in self._moved_to())

    def _moved_to(self) -> Iterator[str]:
        """The addresses on the site that show the records of the page that is gone."""
        if not self.saved.before.exchanges:
            return
        request, _ = self.saved.before.exchanges[0]
        number = self.evidence.trace.number_of(request)
        if number is None or request.url != self.arguments.get("url"):
            return
        for url in new_addresses(self.evidence.trace.page(number), self.good, self.recorder):
            try:
                run = self._repairer().repair(with_defaults(self.script, {"url": url}))
            except NoRepair:
                continue
            if has_same_records(self.good, run.outcome.data):
                yield url

    def _mended(self, repairer: Repairer, defaults: Params, by: Healer) -> Healing:
        """The repair that changes only what broke in the skill's own script. Raises `NoRepair`."""
        new = {n: v for n, v in as_defaults(self.workflow, defaults).items() if n not in self.kept}
        run = repairer.repair(with_defaults(self.script, new))
        if not run.gives_data and not run.works:
            if run.outcome.status == "stale":
                raise NoRepair(run.problem)
            return Healing("not-stale", run.outcome)
        is_unchanged = script_hash(run.script) == script_hash(self.script)
        if is_unchanged and self.ask.values and run.outcome.status == "ok":
            return Healing("not-stale", run.outcome)
        if is_unchanged or not run.works or (self.found.odd and not self._withholds_fewer(run)):
            why = run.problem if run.outcome.problems else "no other place has the value"
            raise repairer.unmended or NoRepair(why, run.unknown)
        doubts = [f"It is not proved: {doubt}." for some in repairer.doubts.values() for doubt in some]
        if self.found.gives_data and not self.ask.values:
            doubts += about_the_certain_values(self.found, run)
        if repairer.review:
            doubts += about_the_reviewed_values(repairer.review, run)
        return self._repair_from(run.script, by, doubts, repairer)

    def _withholds_fewer(self, run: ObservedRun) -> bool:
        return bool(self.ask.values) or len(run.outcome.withheld) < len(self.found.outcome.withheld)

    def _by_agent(self, budget: Budget, guess: Healing | None) -> Healing:
        """The skill's own script, with the fields that the agent has reviewed. Or else a proposal."""
        found = self.found.outcome
        finding = ask_agent(
            self.skill, self.workflow, self.arguments, self.evidence, self.found, self.ask, budget
        )
        made, gone = finding.skill, finding.gone
        own = load_workflow(self.skill, made.script)
        if set(own.parameters) != set(self.workflow.parameters):
            raise NoRepair("its script takes other parameters")
        review = ObservedRun(self.skill, made.script, self.recorder, baselines=made.evidence.baselines)
        defaults = {} if self.params else self.chosen
        if found.reason == "gone":
            defaults = {name: value for name, value in own.defaults.items() if is_url_parameter(name)}
        healing = None
        with suppress(NoRepair):
            healing = self._mended(self._repairer(review, gone), defaults, "the agent")
        if not (healing and healing.by):
            if gone:  # The agent's own script would not fit the schema.
                raise NoRepair(f"it found no {' or '.join(gone)} on the site", gone, gone)
            if guess:
                return guess
            healing = self._whole_skill(made)
        return replace(healing, reasons=[*finding.doubts, *healing.reasons])

    def _whole_skill(self, made: Skill) -> Healing:
        # A skill from examples stays one, so that its next heal asks for a model again.
        task = made.evidence.trace.task.model_copy(update={"author": self.evidence.trace.task.author})
        made.evidence.trace.task = made.evidence.trace.events[0] = task
        files = made.files(self.skill.resolve().name)
        del files[SCHEMA]
        run = self._verified(made.script, {}, baselines_in(files))
        why = "It is a new script, and no repair of the skill's own: check that it still does the same task."
        reasons = [why, *about_the_records(self.saved.before, run, self.evidence, self.good, by_agent=True)]
        return Healing(
            "proposed", run.outcome, reasons, "the agent", self.script, made.script, self.good, files
        )

    def _verified(
        self, script: str, params: Params, baselines: str | None = None, redesigned: Collection[str] = ()
    ) -> ObservedRun:
        """A run on pages that are fetched anew, and that the repair was not fitted to. Paid ones are reused."""
        with closing(self.recorder.new_fetcher()) as fetcher:
            run = ObservedRun(self.skill, script, fetcher, params, baselines, redesigned)
        if not run.works:
            raise NoRepair(f"the repair does not hold on fresh pages: {run.problem}")
        return run

    def _repair_from(
        self, script: str, by: Healer, doubts: list[str], repairer: Repairer | None = None
    ) -> Healing:
        """The verified repair with this script, with all the reasons why a person must look at it."""
        redesigned, revisited = (repairer.redesigned, repairer.revisited) if repairer else ((), {})
        run = given = self._verified(script, self.params, None, redesigned)
        if self.params and not self.is_own_page_gone:
            run = self._verified(script, {}, None, redesigned)
        is_edited = script_hash(self.script) != self.evidence.script_hash
        reasons = list(doubts)
        if is_edited or loses_comments(self.script, script):
            reasons.append(f"{SCRIPT} has been edited.")
        if not self.found.gives_data and not self.params:
            good = self.evidence.output if self.kept else self.good
            reasons += about_the_records(
                self.saved.before, run, self.evidence, good, by_agent=by == "the agent"
            )
        if not self.found.gives_data and self.learned_works and not (self.params and self.ask.values):
            reasons.append("The skill still works as it was learned.")
        files = self._files(run, None if self.has_new_key or given is run else given, revisited, is_edited)
        outcome, before = self._to_compare(given, redesigned)
        return Healing("proposed", outcome, reasons, by, self.script, script, before, files)

    def _to_compare(self, run: ObservedRun, redesigned: Collection[str]) -> tuple[Outcome, Any]:
        """What the repair gives for the run that was to be mended, and the last good data of the same arguments."""
        own = {n: v for n, v in self.chosen.items() if v != run.workflow.defaults.get(n)}
        if run.workflow.defaults != self.workflow.defaults:
            own = self.kept
        if not own or not (self.kept or self.ask.last_good is not None):
            return run.outcome, self.good
        if not run.params:
            try:
                run = self._verified(run.script, own, None, redesigned)
            except NoRepair:
                return run.outcome, self.evidence.output
        return run.outcome, self.ask.last_good

    def _files(
        self,
        run: ObservedRun,
        other: ObservedRun | None,
        revisited: Mapping[str, Sequence[Page]],
        edited: bool,
    ) -> dict[str, bytes]:
        """The skill's files after a repair: script, evidence, and SKILL.md if it is outdated."""
        evidence = renewed_evidence(self.saved, run, other, revisited)
        if edited:  # The edits are still in the script, so the next heal must spare them too.
            evidence = replace(evidence, script_hash=self.evidence.script_hash)
        files = {**evidence.files(), SCRIPT: run.script.encode()}
        if (self.skill / MANUAL).is_file():
            manual = with_left_out(written := read_text(self.skill / MANUAL), run.extractors.values())
            for name, old in self.workflow.defaults.items():
                was, now = quoted(str(old)), quoted(str(run.workflow.defaults[name]))
                for words in (f"| `{name}` | ", f"`{name}`, by default "):
                    manual = manual.replace(words + was, words + now)
            if manual != written:
                files[MANUAL] = manual.encode()
        return files


def _build(url: object) -> tuple[object, ...]:
    return origin_text(str(url)), kind_of_link(str(url))
