"""An OpenAI-compatible server on loopback, whose replies a test writes in advance.

    model = ScriptedModel(make_site(), scrape(site.url()), format_output({"name": "Lamp"}))
    wellworn("explore", "Get the name", "--url", site.url(), env=model.env)

A turn is a tool call, a list of them, prose as a string, a `Reply`, or a function from the request's JSON to
one of those. After the last turn, the model answers in prose.
"""

import json
from dataclasses import dataclass

from loopback import Reply

INPUT_TOKENS, OUTPUT_TOKENS = 100, 10  # what each turn claims to have cost


@dataclass
class Call:
    name: str
    arguments: object
    """A dict, or a string that is sent as it is."""


def scrape(url, **options):
    return Call("scrape", {"url": url, **options})


def format_output(data, **options):
    return Call("format_output", {"data": data, **options})


class ScriptedModel:
    def __init__(self, site, *turns):
        self.turns = list(turns)
        self.requests = []
        """The JSON of each request."""
        self.env = {
            "WELLWORN_MODEL": "openai:scripted",
            "OPENAI_BASE_URL": site.url("/v1"),
            "OPENAI_API_KEY": "not-a-key",
        }
        site["/v1/chat/completions"] = self._respond

    @property
    def heard(self):
        """What the tools and the re-prompts have said to the model, as of its last request."""
        return [m["content"] for m in self.requests[-1]["messages"][2:] if m["role"] != "assistant"]

    def _respond(self, request):
        self.requests.append(request.json)
        turn = self.turns.pop(0) if self.turns else "I have nothing to add."
        turn = turn(request.json) if callable(turn) else turn
        if isinstance(turn, Reply):
            return turn
        message = {"role": "assistant", "content": turn if isinstance(turn, str) else None}
        if not isinstance(turn, str):
            message["tool_calls"] = [
                {
                    "id": f"call_{len(self.requests)}_{place}",
                    "type": "function",
                    "function": {
                        "name": call.name,
                        "arguments": call.arguments
                        if isinstance(call.arguments, str)
                        else json.dumps(call.arguments),
                    },
                }
                for place, call in enumerate(turn if isinstance(turn, list) else [turn])
            ]
        reason = "stop" if isinstance(turn, str) else "tool_calls"
        return {
            "id": f"turn_{len(self.requests)}",
            "object": "chat.completion",
            "created": 0,
            "model": "scripted",
            "choices": [{"index": 0, "message": message, "finish_reason": reason}],
            "usage": {
                "prompt_tokens": INPUT_TOKENS,
                "completion_tokens": OUTPUT_TOKENS,
                "total_tokens": INPUT_TOKENS + OUTPUT_TOKENS,
            },
        }
