"""Keeps the server's paths and keys out of the messages that go to callers."""

import os
import re
import sys
import tempfile
from pathlib import Path

from ..runtime.files import home
from .settings import Settings

_SECRET_NAME = re.compile(
    r"(?i)key|token|secret|passw|credential|webhook|(base|api)_url|(?<!no)_proxy|database|broker"
)
_SHORTEST_SECRET = 8  # A shorter value, such as "true", would be found where it is not meant.
_REST = r"""(?:[/\\][^\s'"`,;:)]*[^\s'"`,;:).])?"""
# What a name stands for inside the server's network is not the caller's to know.
_GUARD = re.compile(r"the private address \S+, which you did not name")
_NOT_ALLOWED = "a private address, which this server may not reach unless it is started with --allow ORIGIN"


class Mask:
    """Masks a message when called. It is for wellworn's own words: collected data never goes through it."""

    def __init__(self, settings: Settings) -> None:
        values = {value.strip() for name, value in os.environ.items() if _SECRET_NAME.search(name)}
        secrets = (each for each in {settings.token, *values} if len(each) >= _SHORTEST_SECRET)
        self._secrets = sorted(secrets, key=len, reverse=True)
        folders = (
            settings.workflows, home(""), Path(), Path("~").expanduser(), Path(tempfile.gettempdir()), Path(sys.prefix),
            Path(sys.base_prefix), Path(__file__).parents[1],
        )  # fmt: skip
        roots = {str(form) for each in folders for form in (each.absolute(), each.resolve()) if form.name}
        either = "|".join(map(re.escape, sorted(roots, key=len, reverse=True)))
        self._skills = re.compile(rf"(?<![\w.-]){re.escape(str(settings.workflows.resolve()))}[/\\]")
        self._paths = re.compile(rf"(?<![\w.-])(?:{either})(?![\w-]){_REST}")

    def __call__(self, message: str) -> str:
        for secret in self._secrets:
            message = message.replace(secret, "[hidden]")
        message = _GUARD.sub(_NOT_ALLOWED, message)
        return self._paths.sub("[a path on the server]", self._skills.sub("", message))

    def with_skill(self, path: str, name: str, message: str) -> str:
        """The masked message, in which the skill at this path goes by its name."""
        return self(message.replace(path, name))
