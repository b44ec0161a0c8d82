"""Why a file is not read, in the same words for every format."""

from ... import limits
from ...outcome import Partial


def unknown_type(url: str) -> Partial:
    return Partial(
        f"{url} is a type of file that cannot be read. HTML, JSON, XML, PDF, CSV, XLSX, XLS and ODS can, "
        "also as the only file of a gzip or zip archive.",
        "unreadable",
    )


def locked(url: str) -> Partial:
    return Partial(f"{url} is locked with a password. Use a copy that opens without one.", "unreadable")


def damaged(url: str, kind: str, error: object) -> Partial:
    return Partial(f"{url} is cut short or is not a valid {kind} ({error}). Try again later.", "cut-short")


def check_cells(count: int, url: str) -> None:
    """Raises `Partial` if this many cells are past the limit."""
    if count > limits.CELLS:
        raise Partial(f"{url} has more than {limits.CELLS:,} cells, which is the limit.", "limit")
