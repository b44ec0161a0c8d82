"""The skill for a page's text or a feed's items: its script, its schema and its evidence."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from ...runtime import Workflow
from ...runtime.clipping import clipped
from ...runtime.document import Document
from ...runtime.fetch import lowest_rate
from ...runtime.page_text import (
    BASELINE_NAME,
    FeedItems,
    Noise,
    PageText,
    as_html,
    baseline_of_text,
    is_feed,
    passages_in,
    with_script_data,
)
from ...runtime.runner import SCHEMA, SCRIPT, baselines_as_text
from ...runtime.runner.output import as_json
from ..emit import DIALECT, Group, Name, call, expression, import_line, literal, manual, quoted, templates
from ..skill import MANUAL, check_destination, install
from ..trace import Replay, SiteRate, Trace
from ..verify import Evidence, data_of, loaded, script_hash
from .boxes import learn_boxes
from .counters import learn_columns, learn_since
from .spans import learn_spans

LITTLE_TEXT = 300  # characters

_SHOWN = 80  # characters of an example of some noise
_KINDS = {
    "rotating": "a rotating box",
    "occasional": "a rotating box that comes and goes",
    "order": "the order of a list",
}


@dataclass(frozen=True, slots=True)
class TextSkill:
    """`looks` has the data that the script gives on each look, and `ignored` each of its `noise` in words."""

    script: str
    schema: dict[str, Any]
    evidence: Evidence
    looks: list[Any]
    noise: list[Noise]
    ignored: list[str]
    notes: list[str]

    @property
    def data(self) -> Any:
        return self.looks[-1]

    def files(self, name: str) -> dict[str, bytes]:
        is_a_feed, [fetch] = isinstance(self.data, list), self.evidence.trace.fetches
        summary = _summary(is_a_feed)
        text = manual(
            name, self.evidence.trace.task, self.data, summary=summary, secrets={},
            description=f"Collects {summary} at {urlsplit(fetch.url).hostname}. Use it to see what that says now.",
            parameters={"url": fetch.url}, needs="" if fetch.via == "http" else "its browser extra, Chromium, ",
            procedure=[
                "Fetch `url`." if fetch.via == "http" else "Open `url` in a browser.",
                "Read each item." if is_a_feed else "Read all of its text, with a line for each passage.",
                *(f"Leave out {quoted(words)}." for words in self.ignored),
            ],
        )  # fmt: skip
        return {
            MANUAL: text.encode(),
            SCHEMA: as_json(self.schema),
            **self.evidence.files(),
            SCRIPT: self.script.encode(),
        }

    def write(self, folder: str | Path, *, replace: bool = False) -> None:
        check_destination(folder := Path(folder), replace=replace)
        install(folder, self.files(folder.resolve().name))


def reader_of(workflow: Workflow) -> PageText | FeedItems | None:
    """What reads the page, if this is such a skill."""
    return next((value for value in workflow.names.values() if isinstance(value, PageText | FeedItems)), None)


def compile_text(
    trace: Trace,
    numbers: Sequence[int],
    now: float,
    known: Sequence[Noise] = (),
    earlier: Document | None = None,
) -> TextSkill:
    """The skill for the page that these fetches looked at, at the Unix time `now`. Raises `Declined`.

    Of the `known` noise it keeps what is still on the page. The page as it was `earlier` shows slow counters.
    """
    pages, baselines, noise = [trace.page(number) for number in numbers], "{}\n", list[Noise]()
    if pages[0].kind == "xml" and is_feed(pages[0].response.body):
        without = _unsteady_fields(pages)
        reader = call("FeedItems", without=without) if without else call("FeedItems")
        ignored, schema = [f"each item's {name}" for name in without], _feed_schema(without)
    else:
        options = {"scripts": True} if _is_a_shell(pages[0]) else {}
        pages = list(map(with_script_data, pages)) if options else pages
        noise = _noise(pages, now, known)
        noise += learn_since(as_html(earlier), as_html(pages[-1]), noise, now) if earlier else []
        reader = replace(call("PageText", *noise, **options), always_spread=bool(noise))
        ignored, schema = [noise_in_words(each, pages) for each in noise], _text_schema()
        baselines = baselines_as_text(
            {BASELINE_NAME: baseline_of_text(pages[-1], PageText(*noise).read(pages[-1])[0])}
        )
    script = _script(trace, numbers[-1], reader)
    workflow = loaded(script, schema, baselines)
    looks = [data_of(workflow.run(fetcher=Replay(trace, {numbers[-1]: number}))) for number in numbers]
    sample = Trace(trace.task)
    sample.record(trace.fetches[numbers[-1]].request, trace.response(numbers[-1]), source="user")
    evidence = Evidence(sample, looks[-1], script_hash(script), baselines)
    return TextSkill(script, schema, evidence, looks, noise, ignored, [])


def length_of(page: Document) -> int:
    """The characters that a page shows below its title."""
    shown = (each for each in passages_in(as_html(page)) if not each.is_hidden and each.block.tag != "title")
    return sum(len(each.text) for each in shown)


def _is_a_shell(page: Document) -> bool:
    """Whether it has little text, and more data in its scripts, from which a browser would make the rest."""
    return (length := length_of(page)) < LITTLE_TEXT and length_of(with_script_data(page)) > max(
        3 * length, LITTLE_TEXT
    )


def _noise(pages: Sequence[Document], now: float, known: Sequence[Noise]) -> list[Noise]:
    looks = list(map(as_html, pages))
    lost = [PageText(*known).read(look)[1] for look in looks]
    noise = [each for each in known if not all(each in some for some in lost)]
    noise += learn_boxes(looks, noise)
    noise += list(learn_columns(looks, noise))
    return noise + learn_spans(looks, noise, now)


def _unsteady_fields(pages: Sequence[Document]) -> list[str]:
    """The id or the date, where a feed makes it anew for every item on each look."""
    looks = [{(row["title"], row["text"]): row for row in FeedItems().on(page)} for page in pages]
    items = set(looks[0]).intersection(*looks)
    return [
        name
        for name in ("id", "date")
        if items and all(len({look[item][name] for look in looks}) > 1 for item in items)
    ]


def noise_in_words(noise: Noise, pages: Sequence[Document]) -> str:
    example = next((text for page in pages for text in _examples(noise, as_html(page))), "")
    example = clipped(example, _SHOWN)
    return _KINDS.get(noise.kind, f"a {noise.kind}") + (
        f": {example}" if example else f" at {noise.selector}"
    )


def _examples(noise: Noise, page: Document) -> Iterator[str]:
    if noise.is_a_box:
        yield from (" ".join(each.text for each in passages_in(page, box)) for box in noise.boxes(page))
        return
    if noise.column:
        yield f"the column {noise.column}"
        return
    passages = passages_in(page)
    for number, start, end in noise.spans(page, passages):
        yield f"{noise.after} {passages[number].text[start:end]} {noise.before}".strip()


def _summary(is_a_feed: bool) -> str:
    return "the items of a feed" if is_a_feed else "the text of a page"


def _script(trace: Trace, number: int, reader: Group) -> str:
    fetch, task = trace.fetches[number], trace.task
    is_a_feed = reader.opening.startswith("FeedItems")
    name = "FEED" if is_a_feed else "PAGE"
    rate = lowest_rate([task.rate, *(site.rate for site in trace.all(SiteRate))])
    settings = {"ignore_robots": task.ignore_robots, "rate": rate, "proxy": task.proxy}
    options = {key: value for key, value in settings.items() if value}
    page = call("run.get" if fetch.via == "http" else "run.render", Name("url"), redirects=True)
    returns = "list[Row]" if is_a_feed else "Row"
    values: dict[str, Any] = {
        "summary": _summary(is_a_feed),
        "constants": [(name, expression(reader, 0, len(name) + 3))],
        "decorator": expression(call("workflow", **options), 0, 1) if options else "workflow",
        "signature": f"def collect(\n    run: Run,\n    url: str = {literal(fetch.url)},\n) -> {returns}:",
        "body": f"    return {name}.on({expression(page)})",
    }
    template = templates().get_template("workflow.py.jinja")
    return template.render(values, imports=import_line(template.render(values, imports="")))


def _object(kind: object, *names: str) -> dict[str, Any]:
    properties = {name: {"type": kind} for name in names}
    return {
        "type": "object",
        "properties": properties,
        "required": list(names),
        "additionalProperties": False,
    }


def _text_schema() -> dict[str, Any]:
    return {"$schema": DIALECT, **_object("string", "text", "hidden")}


def _feed_schema(without: Sequence[str]) -> dict[str, Any]:
    names = [name for name in ("id", "title", "url", "date", "text") if name not in without]
    return {"$schema": DIALECT, "type": "array", "items": _object(["string", "null"], *names)}
