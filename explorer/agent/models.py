"""From PROVIDER:ID to a LangChain chat model."""

import os
import warnings
from dataclasses import dataclass, field
from importlib.util import find_spec
from typing import Any, NamedTuple, cast

from ...runtime import Missing, Usage
from ...runtime.fetch import origin_of
from .chat import REPLY_SECONDS, Api, Chat, by_responses
from .model_errors import is_out_of_quota, is_too_long, message_of, status_of

_OPENAI_HOST = "api.openai.com"


class _Provider(NamedTuple):
    """A provider's package, environment variables and API."""

    langchain_name: str
    package: str
    keys: tuple[str, ...]
    server: str
    api: Api


PROVIDERS = {
    "openai": _Provider("openai", "langchain-openai", ("OPENAI_API_KEY",), "OPENAI_BASE_URL", "responses"),
    "anthropic": _Provider(
        "anthropic", "langchain-anthropic", ("ANTHROPIC_API_KEY",), "ANTHROPIC_BASE_URL", "anthropic"
    ),
    "google": _Provider(
        "google_genai",
        "langchain-google-genai",
        ("GOOGLE_API_KEY", "GEMINI_API_KEY"),
        "GOOGLE_GEMINI_BASE_URL",
        "gemini",
    ),
}
MODEL_FORMS = " or ".join(", ".join(f"{name}:ID" for name in PROVIDERS).rsplit(", ", 1))


@dataclass(frozen=True, slots=True)
class Model:
    """PROVIDER:ID, with what would otherwise come from the environment. `context` is its size in tokens.

    With a `base_url`, the provider's key in the environment is not used: it is for another server.
    """

    name: str
    base_url: str | None = None
    api_key: str | None = field(default=None, repr=False)
    context: int | None = None


def model_name(given: str | None) -> str:
    if not (name := (given or os.environ.get("WELLWORN_MODEL", "")).strip()):
        raise Missing(
            f"No model is chosen. Set WELLWORN_MODEL or pass --model, as {MODEL_FORMS}. "
            "`wellworn learn` makes a skill from example values, with no model."
        )
    provider, _, identifier = name.partition(":")
    if provider not in PROVIDERS or not identifier:
        raise Usage(
            f"{name!r} names no model. Write {MODEL_FORMS}; "
            "with OPENAI_BASE_URL, openai:ID reaches any compatible server."
        )
    return name


def chat_model(given: str | Model | None) -> Chat:
    """Makes no request. Raises `Missing` when there is no model, or its package or key is not there."""
    model = given if isinstance(given, Model) else Model(given or "")
    short, _, identifier = (name := model_name(model.name)).partition(":")
    provider = PROVIDERS[short]
    if find_spec(provider.package.replace("-", "_")) is None:
        raise Missing(f"{name} needs another package. Install it with `pip install 'wellworn[{short}]'`.")
    key, api, options = _key_for(model, provider), provider.api, dict[str, Any]()
    if server := model.base_url or os.environ.get(provider.server):
        if (origin := origin_of(server)) is None:
            where = "base_url" if model.base_url else provider.server
            raise Usage(f"{where} is no http or https address. Set one such as http://localhost:8080/v1.")
        options.update(base_url=server)
        if short == "openai" and origin[1] != _OPENAI_HOST:  # A server of one's own may need no key.
            api, key = "chat-completions", key or "none"
            options.update(use_responses_api=False)
    elif short == "openai" and server == "":  # As CI gives a secret that is not set. The SDK would use it.
        options.update(base_url=f"https://{_OPENAI_HOST}/v1")
    if key is None:
        own = ", or OPENAI_BASE_URL for a server of your own" if short == "openai" else ""
        raise Missing(f"{name} needs a key. Set {provider.keys[0]}{own}.")
    context = model.context or _context_in_the_environment()

    client = _client(short, identifier, api, options | {"api_key": key})
    return Chat(name, by_responses(client) if api == "responses" else client, api, server, key, context)


def _key_for(model: Model, provider: _Provider) -> str | None:
    """The model's own key, or else the provider's in the environment, which is not for another server."""
    if model.api_key or model.base_url:
        return model.api_key or None
    return next(filter(None, (os.environ.get(variable, "").strip() for variable in provider.keys)), None)


def _client(provider: str, identifier: str, api: Api, options: dict[str, Any]) -> Any:
    """LangChain's chat model, with the SDK's own retries off."""
    if provider == "google":
        # On each HTTP error, LangChain calls an async method of its response as if it were plain.
        warnings.filterwarnings("ignore", "coroutine 'ClientResponse.json' was never awaited")
    # Google's counts the first try. `Budget` makes the others.
    options = options | {"timeout": REPLY_SECONDS, "max_retries": 1 if provider == "google" else 0}
    if api == "chat-completions":
        from .compatible import CompatibleModel

        return CompatibleModel(model=identifier, **options)
    from langchain.chat_models import init_chat_model

    return cast("Any", init_chat_model)(
        identifier, model_provider=PROVIDERS[provider].langchain_name, **options
    )


def describe_failure(chat: Chat, error: Exception) -> str:
    """A failed request and what to do about it, in one line and with no key in it."""
    said = message_of(error)
    if len(chat.key) > 7:
        said = said.replace(chat.key, "[key]")
    said = f"{said.rstrip('.'):.300}"
    status, provider = status_of(error), PROVIDERS[chat.provider]
    if is_out_of_quota(error):
        return (
            f"No quota is left for {chat.name}: {said}. Add credit or raise the limit of the account that "
            f"{provider.keys[0]} belongs to, or choose another model."
        )
    if is_too_long(error):
        advice = "Set WELLWORN_CONTEXT to the tokens that it takes in one request, or choose a model that takes more."
    elif status in (401, 403):
        advice = f"Check {provider.keys[0]}."
    elif status == 404 and chat.server:
        advice = f"Check the model's name, and {provider.server}."
    elif status in (400, 404):
        advice = "Check the model's name, and that it supports tool calling."
    elif status in (None, 405, 501) and chat.server:
        advice = f"Check that a compatible server runs at {provider.server}."
    else:
        advice = "Try again later."
    return f"The request to {chat.name} failed: {said}. {advice}"


def _context_in_the_environment() -> int | None:
    if (given := os.environ.get("WELLWORN_CONTEXT", "").strip()) and not (
        given.isdecimal() and int(given) >= 2_000
    ):
        raise Usage(f"WELLWORN_CONTEXT is {given!r}. Set it to the model's context in tokens, such as 32000.")
    return int(given) if given else None
