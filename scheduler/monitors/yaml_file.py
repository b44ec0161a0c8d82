"""Monitors declared in a YAML file. Every value is read as text, so `01234` and `no` stay as they are."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, cast, get_args

import yaml

from ...runtime import Failure, Usage
from ...runtime.fetch import FreePick
from ...runtime.files import read_text
from ..store import Store, StoreError
from .editing import Watching, save
from .pages import SKILLS, PageSkill, SkillMaker, making_skills
from .settings import Monitor
from .validation import MonitorValidator

_TEXTS = ("name", "skill", "url", "every", "cron", "timezone", "keep", "timeout", "model", "fetcher", "proxy")
_LISTS = ("notify", "when", "key", "ignore", "public")
_SWITCHES = ("heal", "agent", "approve", "ignore_robots")
_TRUTHS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_NOTHING = ("", "~", "null")


class _InvalidEntry(Exception):
    """A mistake in the file, with its line."""

    def __init__(self, node: yaml.Node, problem: object) -> None:
        super().__init__(f"line {node.start_mark.line + 1}: {problem}")


def watch_file(
    store: Store, file: Path, *, replace: bool = False, tell: Callable[[str], None] | None = None
) -> Watching:
    """Make the store agree with the file, or change nothing. A monitor that has left the file is paused.

    An entry with a `url` and no `skill` watches that page, by a skill in `workflows` beside the file.
    """
    with making_skills(store, tell) as maker:
        done = _apply(store, file, maker, replace=replace)
    done.notes += maker.notes if done.added or done.changed else []
    return done


def _apply(store: Store, file: Path, maker: SkillMaker, *, replace: bool) -> Watching:
    validator, wanted, text = MonitorValidator(store), dict[str, Monitor](), read_text(file)
    folder = file.resolve().parent
    try:
        root = cast("Any", yaml).compose(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
        if root is None:
            raise Usage(f"{file} is empty. To pause all of its monitors, write `monitors: []`.")
        for node, settings in _entries(root):
            try:
                monitor = validator.checked(_monitor(settings, folder, maker))
            except StoreError:
                raise
            except (Failure, RuntimeError) as problem:
                raise _InvalidEntry(node, problem) from None
            if wanted.setdefault(monitor.name, monitor) is not monitor:
                raise _InvalidEntry(
                    node, f"There are two monitors called {monitor.name}. Give each its own name."
                )
    except _InvalidEntry as wrong:
        raise Usage(f"{file}, {wrong}") from None
    except yaml.MarkedYAMLError as error:  # Its own message quotes the line, which may hold a token.
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        advice = "Indent with spaces, and put quotes around a value that has * or : or #."
        raise Usage(f"{file}, line {line}, is not valid YAML: {error.problem}. {advice}") from None
    except (yaml.YAMLError, RecursionError):
        raise Usage(f"{file} is not valid YAML: it has a control character, or nests too deep.") from None
    return save(store, validator, list(wanted.values()), replace=replace, file=folder / file.resolve().name)


def _monitor(settings: dict[str, Any], folder: Path, maker: SkillMaker) -> Monitor:
    how = {name: settings.pop(name) for name in ("fetcher", "ignore_robots") if name in settings}
    if "skill" in settings:
        return Monitor(folder / Path(settings.pop("skill")).expanduser(), **settings)
    if not (url := settings["params"].pop("url", None)):
        raise Usage("This monitor needs a `skill:`, its folder, or the `url:` of a page to watch.")
    if how.get("fetcher", "auto") not in get_args(FreePick):
        raise Usage("fetcher must be auto, http or browser.")
    return maker.monitor_for(
        PageSkill(url, folder / SKILLS, **how), Monitor(folder, **settings), may_replace=True
    )


def _entries(root: yaml.Node) -> Iterator[tuple[yaml.Node, dict[str, Any]]]:
    top = _mapping(root, ("monitors", "defaults"))
    if "monitors" not in top:
        raise _InvalidEntry(root, "The file needs `monitors:`, with an entry for each.")
    defaults = _settings(top["defaults"]) if "defaults" in top else {}
    listed = top["monitors"]
    named = (
        [("", n) for n in listed.value] if isinstance(listed, yaml.SequenceNode) else _mapping(listed).items()
    )
    for name, node in named:
        own: dict[str, Any] = ({"name": name} if name else {}) | _settings(node)
        inherited = dict(defaults)
        if "every" in own or "cron" in own:
            inherited |= {"every": None, "cron": None} | ({} if own.get("cron") else {"timezone": None})
        own["params"] = (defaults.get("params") or {}) | (own.get("params") or {})
        yield node, {name: value for name, value in (inherited | own).items() if value is not None}


def _settings(node: yaml.Node) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for name, value in _mapping(node, (*_TEXTS, "params", *_LISTS, *_SWITCHES)).items():
        if isinstance(value, yaml.ScalarNode) and not value.style and value.value in _NOTHING:
            found[name] = None
        elif name == "params":
            found[name] = {param: _text(inner) for param, inner in _mapping(value).items()}
        elif name in _LISTS:
            items = value.value if isinstance(value, yaml.SequenceNode) else [value]
            found[name] = [_text(item).strip() for item in items]
        elif name in _SWITCHES:
            if (truth := _TRUTHS.get(_text(value).lower())) is None:
                raise _InvalidEntry(value, f"{name} must be true or false.")
            found[name] = truth
        else:
            found[name] = _text(value).strip()
    if url := found.pop("url", None):
        found["params"] = (found.get("params") or {}) | {"url": url}
    return found


def _mapping(node: yaml.Node, known: tuple[str, ...] | None = None) -> dict[str, yaml.Node]:
    if not isinstance(node, yaml.MappingNode):
        raise _InvalidEntry(
            node, f"Expected lines of `NAME: VALUE`{f', such as `{known[0]}:`' if known else ''}."
        )
    found: dict[str, yaml.Node] = {}
    for key, value in node.value:
        name = _text(key).lower() if known else _text(key)
        if known and name not in known:
            shown = repr(name) if name.isidentifier() else "This"  # It may be a notify URL.
            raise _InvalidEntry(key, f"{shown} is not a setting. There are: {', '.join(known)}.")
        if name in found:
            raise _InvalidEntry(key, f"{name} is given twice. Remove one.")
        found[name] = value
    return found


def _text(node: yaml.Node) -> str:
    if not isinstance(node, yaml.ScalarNode):
        raise _InvalidEntry(node, "Expected one plain value. If it has : or [ or {, put quotes around it.")
    return node.value
