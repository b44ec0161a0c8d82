"""The `wellworn` command."""

import gc
import sys
from typing import NoReturn


def main() -> NoReturn:
    gc.disable()  # Importing makes no garbage. `exit_with` turns it on again.
    from .group import wellworn

    if sys.argv[1:] in (["-h"], ["--help"], ["--version"]):  # These need none of the runtime.
        wellworn.main()
    from ..runtime.runner.terminal import exit_with

    exit_with(wellworn)
