"""Mends the faults that feeds have and feed readers forgive. One that is cut short stays so."""

import re
from html import escape
from xml.parsers import expat

_ROOT = re.compile(r"<(rss|feed|rdf:RDF|urlset|sitemapindex)[\s>]")
_FORBIDDEN = re.compile(r"[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_KEPT = r"<!\[CDATA\[.*?(?:\]\]>|\Z)|<!--.*?(?:-->|\Z)"
_LOOSE = re.compile(
    rf"{_KEPT}|&(?:amp|lt|gt|quot|apos);|&#(\d{{1,8}}|x[\da-fA-F]{{1,8}});|(&|<(?![A-Za-z_/!?]))", re.DOTALL
)
# The elements in which people put HTML without escaping it.
_TEXTS = re.compile(
    rf"{_KEPT}|(<(title|description|summary|content|content:encoded)\b[^<>]*(?<!/)>)(.*?)(</\2>|\Z)",
    re.DOTALL,
)


def mended(text: str) -> str:
    """The XML without what stands around its root, and with what is no markup escaped."""
    if (root := _ROOT.search(text, 0, 4_096)) and "<!ENTITY" not in text[: root.start()]:
        content, end, _ = text[root.start() :].rpartition(f"</{root[1]}>")
        text = (content + end) or text
    elif "<!ENTITY" in text:  # Its own entities would be taken for text.
        return text
    return _TEXTS.sub(_well_formed, _LOOSE.sub(_escaped, _FORBIDDEN.sub(" ", text)))


def _escaped(found: re.Match[str]) -> str:
    if number := found[1]:
        code = int(number[1:], 16) if number[0] == "x" else int(number)
        is_allowed = code <= 0x10FFFF and not 0xD800 <= code <= 0xDFFF and not _FORBIDDEN.match(chr(code))
        return found[0] if is_allowed else " "
    return escape(found[2]) if found[2] else found[0]


def _well_formed(found: re.Match[str]) -> str:
    """The element, with its HTML as text if that is no XML, as an unclosed <br> is not."""
    if "<" not in (content := found[3] or "") or re.search(r"</?(?:item|entry)\b", content):
        return found[0]
    try:
        expat.ParserCreate().Parse(f"<a>{content}</a>", True)
    except expat.ExpatError:
        return found[1] + escape(content) + found[4]
    return found[0]
