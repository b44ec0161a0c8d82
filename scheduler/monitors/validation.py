"""Validates a monitor against its skill when it is made, rather than at its first run."""

import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, cast
from unicodedata import normalize

from ...runtime import Usage, Workflow, load_workflow
from ...runtime.fetch import checked_proxy, origin_of
from ...runtime.fetch.secrets import check_no_secret_in
from ...runtime.files import parse_json, read_text
from ...runtime.keys import keys_in_parameters
from ...runtime.runner import evidence_folder, is_url_parameter
from ..alerts import check_receiver, hints_of
from ..changes import key_of, paired
from ..store import NoSuchMonitor, Store
from ..times import seconds_in
from .fields import Fields
from .overview import settings_of
from .schedule import local_zone
from .settings import Monitor
from .skills import folder_for, read_source

_NAME = re.compile(r"[^-./\\][^/\\]{0,99}")
SAMPLE = 50


class MonitorValidator:
    """Validates monitors. It loads each skill once, however many monitors it has."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._skills: dict[Path, tuple[Workflow, Fields, Any]] = {}
        self.versions: dict[Path, str] = {}
        self.hosts: dict[str, str] = {}
        self.keys: dict[str, list[str]] = {}  # by monitor, as far as its skill's examples tell

    def checked(self, monitor: Monitor) -> Monitor:
        """The monitor with its defaults filled in. Raises `Usage`."""
        workflow, fields, sample = self._skill(monitor.skill)
        skill = workflow.folder
        name = normalize("NFC", monitor.name.strip() or skill.name.lstrip("-.")[:100])
        check_settings(replace(monitor, name=name))
        zone = None if monitor.cron is None else monitor.timezone or local_zone()
        notify = list(dict.fromkeys(url.strip() for url in monitor.notify))
        called = {url: called for url, called in monitor.notify_names.items() if url in notify}
        monitor = replace(monitor, skill=skill, name=name, timezone=zone, notify=notify, notify_names=called)
        arguments = workflow.arguments(monitor.params)
        origins = (origin_of(str(value)) for name, value in arguments.items() if is_url_parameter(name))
        self.hosts[name] = next((origin[1] for origin in origins if origin), skill.name)
        _check_fields(monitor, fields)
        self._check_no_key(monitor, workflow)
        self.keys[name] = list(
            key_of(paired(None, sample, monitor.key, monitor.ignore, hints_of(monitor.when)))
        )
        return monitor

    def _check_no_key(self, monitor: Monitor, workflow: Workflow) -> None:
        """Raises `Usage` for a secret or a key in its parameters, unless the skill or the store has that already."""
        check_no_secret_in(workflow.secrets, " ".join(map(str, monitor.params.values())))
        for name, value in keys_in_parameters(monitor.params):
            is_a_secret = value[:1] == "$" and value[1:] in workflow.secrets
            if (
                is_a_secret
                or name in monitor.public
                or (name, value) in keys_in_parameters(workflow.defaults)
            ):
                continue
            with suppress(NoSuchMonitor):
                if (name, value) in keys_in_parameters(settings_of(self._store, monitor.name).params):
                    continue
            raise Usage(
                f"The value of {name}= looks like a key, and would be stored in the history database. If it is "
                f"secret, learn the skill with {name}=$NAME in its address and --secret NAME=ORIGIN, and write "
                f"{name}=$NAME here too (in single quotes). If it is public, add --public {name}."
            )

    def _skill(self, skill: Path) -> tuple[Workflow, Fields, Any]:
        """The skill, its fields, and the first records that it gave when it was learned."""
        if skill not in self._skills:
            workflow = load_workflow(skill.absolute())
            # A link is kept as it is, as it may be pointed at a new release.
            if ".." in workflow.folder.parts:
                workflow = load_workflow(skill.resolve())
            _ = workflow.validator
            sample = learned_data(workflow)
            if isinstance(sample, list):
                sample = cast("list[Any]", sample)[:SAMPLE]
            fields = Fields(workflow.schema, [pair.new or {} for pair in paired(None, sample)[:SAMPLE]])
            with folder_for(self._store, workflow.folder) as folder:
                self.versions[folder] = read_source(folder).version
            self._skills[skill] = workflow, fields, sample
        return self._skills[skill]


def learned_data(workflow: Workflow) -> Any:
    """What the skill gave when it was learned. None for one that was written by hand, and so has no evidence."""
    with suppress(Usage):
        path = evidence_folder(workflow.folder) / "output.json"
        return parse_json(read_text(path), path)


def check_settings(monitor: Monitor) -> None:
    """Raises `Usage` for what is wrong with a monitor whatever its skill."""
    _check_options(monitor, monitor.name)
    monitor.schedule(0).after(0)
    seconds_in(monitor.timeout, "timeout")
    if monitor.keep is not None:
        seconds_in(monitor.keep, "keep")
    for url in monitor.notify:
        check_receiver(url.strip(), None if monitor.allowed is None else tuple(monitor.allowed))


def _check_options(monitor: Monitor, name: str) -> None:
    """Raises `Usage` for a bad name, or for options that do not go together."""
    if not (_NAME.fullmatch(name) and name.isprintable()):
        raise Usage(
            f"{name!r:.60} cannot be a name. Use up to 100 characters, with no slash, and no - or . first."
        )
    if (monitor.every is None) == (monitor.cron is None):
        raise Usage("Give one of every and cron, such as --every 15m or --cron '0 9 * * *'.")
    checked_proxy(monitor.proxy)
    if monitor.timezone and monitor.cron is None:
        raise Usage("A timezone is for cron. An interval needs none.")
    if monitor.model and not (monitor.agent and monitor.heal):
        raise Usage("A model is for healing by the agent, which is turned off. Give one or the other.")
    if monitor.model is not None and not re.fullmatch(r"\w+:\S+", monitor.model):
        raise Usage(f"The model must be PROVIDER:ID, such as openai:gpt-5, not {monitor.model!r:.60}.")


def _check_fields(monitor: Monitor, fields: Fields) -> None:
    for name in (*monitor.key, *monitor.ignore):
        fields.kinds_of(name, "The key" if name in monitor.key else "`ignore`")
    if both := set(monitor.key) & set(monitor.ignore):
        raise Usage(f"{min(both)} is both the key and ignored. Choose one.")
    fields.check_conditions(monitor)
