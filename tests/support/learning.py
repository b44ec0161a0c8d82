"""Learning from a page and replaying on its successor, through the whole compiler and with no network."""

import json

from wellworn.compiler import Example, Task, Trace, compile_trace
from wellworn.compiler.induction.records import with_exclusions
from wellworn.compiler.trace.trace import Replay
from wellworn.compiler.verify.replay import loaded
from wellworn.runtime.document import Document
from wellworn.runtime.fetch import Request, Response
from wellworn.runtime.runner.baselines import parse_baselines
from wellworn.scheduler.healing.script_edits import with_extractor

URL = "https://shop.example/goods"


def page(content, head="", lang="en"):
    return (
        f'<!doctype html><html lang="{lang}"><head><meta charset="utf-8"><title>Ferry Lane</title>{head}</head>'
        '<body><header><a href="/">Ferry Lane</a><nav><a href="/help">Help</a> <a href="/bag">Bag (0)</a></nav>'
        f"</header><main>{content}</main><footer><p>Returns within 30 days</p></footer></body></html>"
    )


def declared(thing):
    return f'<script type="application/ld+json">{json.dumps(thing)}</script>'


def declaring(kind="Recipe", **properties):
    return page("<p>Welcome</p>", declared({"@type": kind, **properties}))


def response(content, status=200, url=URL):
    if isinstance(content, bytes):
        return Response(url, status, {"content-type": "application/octet-stream"}, content)
    if not isinstance(content, str):
        return Response(url, status, {"content-type": "application/json"}, json.dumps(content).encode())
    kind = "application/xml" if content.startswith("<?xml") else "text/html; charset=utf-8"
    body = content if content.startswith(("<?xml", "<!doctype", "<html")) else page(content)
    return Response(url, status, {"content-type": kind}, body.encode())


class Learned:
    def __init__(self, content, expected, **task):
        trace = Trace(Task(urls=[URL], max_pages=1, **task))
        trace.append(Example(fetch=trace.record(Request(URL), response(content)), expected=expected))
        self.skill = compile_trace(trace)
        self.data = self.skill.data

    def on(self, content, script=None, **how):
        later = Trace(Task())
        later.record(Request(URL), response(content, **how))
        workflow = loaded(script or self.skill.script, self.skill.schema, self.skill.evidence.baselines)
        return workflow.run(fetcher=Replay(later))

    def gives(self, content, script=None):
        outcome = self.on(content, script)
        assert outcome.status == "ok", (outcome.problems, script or self.skill.script)
        return outcome.data

    def excluding(self, content):
        """The script with the exclusions that a heal would add for this page, which must be flagged without them."""
        assert self.on(content).reason in ("changed", "odd-records")
        script = self.skill.script
        [(name, old)] = loaded(script, True).extractors.items()
        baseline = parse_baselines(self.skill.evidence.baselines)[old.fingerprint]
        new = with_exclusions(old, [Document(response(content))], baseline=baseline)
        return with_extractor(script, name, script, old, new)

    def gives_once_healed(self, content):
        return self.gives(content, self.excluding(content))
