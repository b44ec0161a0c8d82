"""Python's codecs for the character sets that pages name, and addresses in a page's character set."""

import codecs
import re
from contextlib import suppress
from urllib.parse import quote

from .dom import likeliest_text

# Where Python's codec of the same name is a smaller set than the one that browsers mean, or has another name.
_AS_BROWSERS_MEAN = {
    "shift_jis": "cp932", "euc_kr": "cp949", "gb2312": "gb18030", "gbk": "gb18030", "big5": "big5hkscs",
    "iso8859-1": "cp1252", "ascii": "cp1252", "windows-874": "cp874", "x-mac-cyrillic": "mac-cyrillic",
    "iso-8859-8-i": "iso8859-8",
}  # fmt: skip


def codec_of(label: str) -> str | None:
    """The name of the codec for a character set; None if there is none."""
    try:
        "".encode(name := codecs.lookup(_AS_BROWSERS_MEAN.get(label.lower(), label)).name)
    except (LookupError, ValueError):
        return None
    return _AS_BROWSERS_MEAN.get(name, name)


def decoded(body: bytes, charset: str | None) -> str:
    """A file's text. A server's charset is often only its default, so a byte-order mark or valid UTF-8 comes first."""
    if body.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return body.decode("utf-16", errors="replace")
    for codec in filter(None, ("utf-8-sig", charset and codec_of(charset))):
        with suppress(UnicodeDecodeError):
            return body.decode(codec)
    return likeliest_text(body)


def is_plainly_utf8(body: bytes) -> bool:
    """Whether bytes are UTF-8 and not just ASCII. Text in another character set hardly is by chance."""
    try:
        return not body.decode().isascii()
    except UnicodeDecodeError:
        return False


def for_requests(codec: str) -> str:
    """The codec in which a page's queries and forms are sent."""
    return "utf-8" if codec.startswith("utf") else codec


def with_encoded_query(address: str, codec: str) -> str:
    """The address with its query's letters as a browser sends them from a page in this codec."""
    start, mark, fragment = address.partition("#")
    path, question, query = start.partition("?")
    if query.isascii() or for_requests(codec) == "utf-8":
        return address

    def encoded(letters: re.Match[str]) -> str:
        return quote(letters[0], encoding=codec, errors="xmlcharrefreplace")

    return path + question + re.sub(r"[^\0-\x7f]+", encoded, query) + mark + fragment
