"""Asking an OpenAI-compatible server what it runs. Its host says nothing: one on loopback may be a gateway."""

import re
from dataclasses import dataclass
from typing import Any, cast
from urllib.parse import urlsplit

from openai import APIError, AsyncOpenAI

from .model_errors import is_unreachable

_SECONDS = 10
# Tokens that Ollama is asked for, unless it is set up for more. Its default of 4,096 does not hold the prompt and one
# page, and all that a model was trained for may not fit in memory.
_OLLAMA_CONTEXT = 16_384


@dataclass(frozen=True, slots=True)
class ServedModel:
    """What the server said. A model `is_small` if Ollama or llama.cpp runs it there. `ollama` is Ollama's address."""

    context: int | None = None
    is_small: bool = False
    ollama: str | None = None


async def discover(client: AsyncOpenAI, model: str, context: int | None) -> ServedModel:
    """Makes no request that costs tokens. `context` is the user's own figure. Raises the SDK's errors.

    Under a path of its own stands a gateway, which may pass any request on as a turn, so it is asked nothing.
    """
    client = client.with_options(timeout=_SECONDS)
    base = str(client.base_url).rstrip("/")
    root = base.removesuffix("/v1")
    if urlsplit(root).path:
        return ServedModel(context)
    running = await _get(client, f"{root}/api/ps")
    if "models" in running:
        shown = await client.post(f"{root}/api/show", body={"model": model}, cast_to=object)
        return _from_ollama(root, model, _as_dict(shown), running["models"] or [], context)
    listed = await _get(client, f"{base}/models")
    return _from_list(model, listed.get("data"), context)


def _from_ollama(
    root: str, model: str, shown: dict[str, Any], running: list[dict[str, Any]], context: int | None
) -> ServedModel:
    facts = _as_dict(shown.get("model_info"))
    trained = _count(facts.get(f"{facts.get('general.architecture')}.context_length"))
    if shown.get("remote_host") or model.endswith((":cloud", "-cloud")):
        return ServedModel(context or trained, is_small=False, ollama=root)
    if context is None:
        sizes = [int(size) for size in re.findall(r"(?m)^num_ctx\s+(\d+)", shown.get("parameters", ""))]
        for each in running:
            if each["name"] in (model, f"{model}:latest"):
                sizes.append(each.get("context_length", 0))
        context = max([_OLLAMA_CONTEXT, *sizes])
    return ServedModel(min(context, trained or context), is_small=True, ollama=root)


def _from_list(model: str, listed: object, context: int | None) -> ServedModel:
    entries = [_as_dict(entry) for entry in cast("list[object]", listed)] if isinstance(listed, list) else []
    entry = next((each for each in entries if each.get("id") == model), dict[str, Any]())
    if not entry and len(entries) == 1 and entries[0].get("owned_by") == "llamacpp":
        entry = entries[0]  # It answers to any name.
    # As llama.cpp, vLLM and others give it.
    stated = (
        _as_dict(entry.get("meta")).get("n_ctx") or entry.get("max_model_len") or entry.get("context_length")
    )
    return ServedModel(context or _count(stated), is_small=entry.get("owned_by") == "llamacpp")


async def _get(client: AsyncOpenAI, url: str) -> dict[str, Any]:
    """The JSON object at the address, or an empty one if the server has no such route."""
    try:
        return _as_dict(await client.get(url, cast_to=object))
    except APIError as error:
        if is_unreachable(error):
            raise
        return {}
    except ValueError:  # It is not the JSON that it claims to be.
        return {}


def _as_dict(value: object) -> dict[str, Any]:
    return cast("dict[str, Any]", value) if isinstance(value, dict) else {}


def _count(value: object) -> int | None:
    return value if isinstance(value, int) and value > 0 else None
