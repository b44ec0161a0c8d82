"""What kind of thing an address leads to."""

import re

from ..lexicon.actions import DOUBTFUL_PATH

_PICTURES = (".jpg", ".jpeg", ".png", ".gif", ".webp", ".svg", ".avif")
_ATTACHMENTS = (".pdf", ".doc", ".docx", ".xls", ".xlsx", ".zip", ".mp3")
_READABLE = (".pdf", ".xls", ".xlsx", ".ods", ".csv", ".tsv")
# What a record may link to as its document.
DOCUMENT_TYPES = (*_ATTACHMENTS, *_READABLE)
# What is never taken for another page of a site.
DOWNLOAD_TYPES = (*_ATTACHMENTS, *_PICTURES, ".mp4")
_PICTURE = rf"(?i)(?:{'|'.join(map(re.escape, _PICTURES))})\b"


def is_placeholder_link(href: str) -> bool:
    """Whether it stands in place of an address: a bare #, a script or inline data."""
    return href == "#" or href[:11].lower().startswith(("javascript:", "data:"))


def leads_nowhere(href: str) -> bool:
    """Whether a link leads to no other page: it is a placeholder, or names a place on its own page."""
    return href.startswith("#") or is_placeholder_link(href)


def is_harmless(url: str) -> bool:
    """Whether a link may be followed unasked: it looks like a page, not like a download or an action."""
    return not _may_act(url) and file_type(url) not in DOWNLOAD_TYPES


def is_readable_file(url: str) -> bool:
    """Whether a link leads to a file that can be read as a page, and does not look like an action."""
    return file_type(url) in _READABLE and not _may_act(url)


def _may_act(url: str) -> bool:
    return bool(re.search(rf"(?i)[/?&=._]{DOUBTFUL_PATH.pattern}", "?".join(_path_and_query(url))))


def is_picture(address: str) -> bool:
    """Whether it names a picture's file anywhere, as a resizing service does in its query."""
    return bool(re.search(_PICTURE, address))


def file_type(address: str) -> str:
    """The ending of its file's name, such as ".pdf"; "" if it has none."""
    ending = re.search(r"(?i)(?<=[^/])\.[a-z][a-z\d]{1,3}\Z", _path_and_query(address)[0])
    return ending[0].lower() if ending else ""


def kind_of_link(address: str) -> tuple[str, ...]:
    """What addresses that are built alike share: the folders without their figures, the file type, the query's keys."""
    path, query = _path_and_query(address)
    folders = path.rstrip("/").rpartition("/")[0]
    return re.sub(r"\d+", "", folders), file_type(address), *re.findall(r"(\w+)=", query)


def _path_and_query(address: str) -> tuple[str, str]:
    path, _, query = address.partition("#")[0].partition("?")
    return re.sub(r"\A(?:\w+:)?//[^/]*", "", path), query
