"""A model on loopback, whose replies a test writes in advance.

    model = ScriptedModel(make_site(), scrape(site.url()), format_output({"name": "Lamp"}))
    wellworn("explore", "Get the name", "--url", site.url(), env=model.env)

A turn is a tool call, a list of them, prose as a string, a `Reply`, or a function from the request to one of those.
After the last turn, the model answers in prose. It accepts a review by repeating its call, and that request goes to
`reviews`. With `reviewing`, the test's own turns answer reviews, for as long as there are any.

`provider` is one of `model_servers.SERVERS`. With any, a test sees each request in the shape of chat completions.
"""

from dataclasses import dataclass

from model_servers import SERVERS


@dataclass
class Call:
    name: str
    arguments: object
    """A dict, or a string that is sent as it is."""


def scrape(url, **options):
    return Call("scrape", {"url": url, **options})


def format_output(data, **options):
    return Call("format_output", {"data": data, **options})


def extract(url, records, **options):
    return Call("extract", {"url": url, "records": records, **options})


def report(text, **options):
    return Call("report", {"text": text, **options})


def review(**arguments):
    return Call("review", arguments)


def tool(name, /, **arguments):
    return Call(name, arguments)


class ScriptedModel:
    """`workers` maps some words of each worker's task to its turns. With `counted`, usage is true to the size."""

    def __init__(self, site, *turns, provider="gateway", workers=None, counted=False, reviewing=False):
        self.site, self.turns, self.workers = site, list(turns), workers or {}
        self.requests, self.reviews, self.reviewing, self._last = [], [], reviewing, None
        self.server = SERVERS[provider](site, self._next_turn, counted=counted)
        self.env: dict[str, str] = {
            "WELLWORN_MODEL": f"{self.server.prefix}:scripted",
            self.server.variable: site.url(self.server.base),
            f"{self.server.prefix.upper()}_API_KEY": "not-a-key",
        }

    @property
    def heard(self):
        """What the tools and the re-prompts have said to the model, as of its last request."""
        return heard_in(self.requests[-1])

    def asked(self, words):
        """The requests of the conversation whose task has these words."""
        return [request for request in self.requests if words in _task_in(request)]

    def _next_turn(self, request):
        turns = next((own for words, own in self.workers.items() if words in _task_in(request)), self.turns)
        is_a_review = "review with accept=true" in (request["messages"][-1]["content"] or "")
        if is_a_review and not (self.reviewing and turns):
            self.reviews.append(request)
            return [Call("review", {"accept": True})] if isinstance(self._last, str) else self._last
        self.requests.append(request)
        turn = turns.pop(0) if turns else "I have nothing to add."
        turn = turn(request) if callable(turn) else turn
        turn = [turn] if isinstance(turn, Call) else turn
        if turns is self.turns and isinstance(turn, list | str):  # A `Reply` that is held never ends.
            self._last = turn
        return turn


def heard_in(request):
    return [m["content"] for m in request["messages"][2:] if m["role"] != "assistant"]


def tools_in(request):
    return [each["function"]["name"] for each in request["tools"]]


def _task_in(request):
    return next(message["content"] for message in request["messages"] if message["role"] == "user")
