"""From PROVIDER:ID to a LangChain chat model."""

import os
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any, NamedTuple, cast

from ...runtime import Missing, Usage
from ...runtime.fetch import origin_of
from ...runtime.fetch.guard import is_loopback

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel

_SECONDS = 600  # for one reply: a local model on a small machine is slow
_RETRIES = 2
_LOCAL_REPLY = 4_096  # tokens


class _Provider(NamedTuple):
    langchain_name: str
    package: str
    keys: tuple[str, ...]


_PROVIDERS = {
    "openai": _Provider("openai", "langchain-openai", ("OPENAI_API_KEY",)),
    "anthropic": _Provider("anthropic", "langchain-anthropic", ("ANTHROPIC_API_KEY",)),
    "google": _Provider("google_genai", "langchain-google-genai", ("GOOGLE_API_KEY", "GEMINI_API_KEY")),
}
_FORMS = "openai:ID, anthropic:ID or google:ID"


def model_name(given: str | None) -> str:
    if not (name := (given or os.environ.get("WELLWORN_MODEL", "")).strip()):
        raise Missing(
            f"No model is chosen. Set WELLWORN_MODEL or pass --model, as {_FORMS}. "
            "`wellworn learn` makes a skill from example values, with no model."
        )
    provider, _, identifier = name.partition(":")
    if provider not in _PROVIDERS or not identifier:
        raise Usage(
            f"{name!r} names no model. Write {_FORMS}; with OPENAI_BASE_URL, openai:ID reaches any compatible server."
        )
    return name


def is_local(name: str) -> bool:
    """Such a model is small as a rule. Left to itself, it may go on writing until its context is full."""
    origin = origin_of(os.environ.get("OPENAI_BASE_URL", ""))
    return name.startswith("openai:") and origin is not None and is_loopback(origin[1])


def chat_model(name: str) -> "BaseChatModel":
    """Makes no request. Raises `Missing` when the provider's package or key is not there."""
    short, _, identifier = name.partition(":")
    provider, options = _PROVIDERS[short], dict[str, Any]()
    if find_spec(provider.package.replace("-", "_")) is None:
        raise Missing(f"{name} needs another package. Install it with `pip install {provider.package}`.")
    key = next(filter(None, (os.environ.get(variable, "").strip() for variable in provider.keys)), None)
    if short == "openai" and (server := os.environ.get("OPENAI_BASE_URL")):
        if origin_of(server) is None:
            raise Usage(
                "OPENAI_BASE_URL is no http or https address. Set one such as http://localhost:8080/v1."
            )
        # Compatible servers have only chat completions, and a local one needs no key.
        options.update(base_url=server, use_responses_api=False)
        key = key or "none"
    if is_local(name):
        options.update(max_tokens=_LOCAL_REPLY)
    if key is None:
        local = ", or OPENAI_BASE_URL for a server of your own" * (short == "openai")
        raise Missing(f"{name} needs a key. Set {provider.keys[0]}{local}.")

    from langchain.chat_models import init_chat_model

    chat: BaseChatModel = cast("Any", init_chat_model)(
        identifier, model_provider=provider.langchain_name, api_key=key, timeout=_SECONDS, max_retries=_RETRIES,
        **options,
    )  # fmt: skip
    return chat


def describe_error(name: str, error: Exception) -> str:
    """A failed request to the model, in one line and with no key in it."""
    provider, said = _PROVIDERS[name.partition(":")[0]], " ".join(str(error).split()) or type(error).__name__
    for key in filter(None, (os.environ.get(variable, "").strip() for variable in provider.keys)):
        said = said.replace(key, "[key]") if len(key) > 7 else said
    status = getattr(error, "status_code", None)
    if status in (401, 403):
        advice = f"Check {provider.keys[0]}."
    elif status in (400, 404):
        advice = (
            "Check the model's name, that it supports tool calling, and that its context is large enough."
        )
    elif status is None and name.startswith("openai:") and os.environ.get("OPENAI_BASE_URL"):
        advice = "Check that a compatible server runs at OPENAI_BASE_URL."
    else:
        advice = "Try again later."
    return f"The request to {name} failed: {said.rstrip('.'):.300}. {advice}"
