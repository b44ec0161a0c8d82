"""Who answers a task: a named model, or a stand-in that makes its recorded calls again."""

import json
from collections.abc import Generator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path

from loopback import Site
from prompts import Prompt
from runs import Result
from scripted_model import Call, ScriptedModel

_FOLDER = Path(__file__).with_name("replies")


def record(result: Result) -> None:
    lines = [json.dumps(call, ensure_ascii=False) for call in json.loads(result.calls)]
    (_FOLDER / f"{result.name}.jsonl").write_text("\n".join(lines) + "\n", encoding="utf-8")


def named_model(name: str, prompt: Prompt, origin: str) -> AbstractContextManager[Mapping[str, str]]:
    return nullcontext({"WELLWORN_MODEL": name})


@contextmanager
def recorded_model(prompt: Prompt, origin: str) -> Generator[Mapping[str, str], None, None]:
    lines = (_FOLDER / f"{prompt.name}.jsonl").read_text(encoding="utf-8").replace("{origin}", origin)
    with Site() as server:
        calls = [Call(*json.loads(line)) for line in lines.splitlines()]
        yield ScriptedModel(server, *calls, counted=True, reviewing=True).env
