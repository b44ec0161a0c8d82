"""$WELLWORN_HOME: where full traces, sessions and earlier versions of skills are kept."""

import os
from collections.abc import Generator
from contextlib import contextmanager
from pathlib import Path

from ..outcome import Usage


def home(part: str) -> Path:
    if not (chosen := os.environ.get("WELLWORN_HOME")):
        from platformdirs import user_data_dir

        chosen = user_data_dir("wellworn", appauthor=False)
    with writing_in_home(chosen):
        (folder := Path(chosen, part)).mkdir(parents=True, exist_ok=True, mode=0o700)
    return folder


@contextmanager
def writing_in_home(path: str | Path) -> Generator[None, None, None]:
    """Turns a failure to write there into a `Usage` that says what to do."""
    try:
        yield
    except OSError as error:
        raise Usage(
            f"{path} cannot be written: {error.strerror}. Free some space or allow writing there, or set "
            "WELLWORN_HOME to another folder."
        ) from None
