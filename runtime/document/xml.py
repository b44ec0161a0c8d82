"""XML as the same kind of tree as HTML, so that the same locators read feeds."""

import re
from html.entities import html5
from xml.parsers import expat

from .charsets import decoded
from .dom import Element, Text

_DEPTH = 512  # What the HTML parser allows.
_ENTITY = re.compile(rb"<!\[CDATA\[.*?(?:\]\]>|\Z)|&(\w+;)", re.DOTALL)


def parse_xml(body: bytes, charset: str | None) -> Element:
    """The tree. Raises `expat.ExpatError`, `ValueError` or `RecursionError`. External entities are never loaded."""
    body = _ENTITY.sub(_by_number, body)
    try:
        return _tree((body.decode(charset) if charset else body).lstrip())
    except (expat.ExpatError, UnicodeDecodeError) as error:
        from .xml_repair import mended

        try:
            return _tree(mended(decoded(body, charset)).lstrip())
        except expat.ExpatError:
            raise error from None


def _tree(xml: str | bytes) -> Element:
    open_elements = [Element("xml")]

    def start(tag: str, attributes: dict[str, str]) -> None:
        if len(open_elements) > _DEPTH:
            raise RecursionError(f"it is nested more than {_DEPTH} deep")
        open_elements.append(Element(tag, attributes))

    def end(_tag: str) -> None:
        element = open_elements.pop()
        open_elements[-1].append(element)

    def text(data: str) -> None:
        open_elements[-1].append(Text(data))

    def unknown_entity(name: str, _is_parameter: bool) -> None:
        raise ValueError(f"it uses the unknown entity &{name};")

    def external_entity(*_: str | None) -> int:
        raise ValueError("it refers to an external entity")

    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler, parser.SkippedEntityHandler = text, unknown_entity
    parser.ExternalEntityRefHandler = external_entity
    parser.Parse(xml, True)
    return open_elements[0]


def _by_number(match: re.Match[bytes]) -> bytes:
    """One of HTML's entities as character references, as feeds use them without declaring them."""
    characters = html5.get((match[1] or b"").decode(), "")
    return b"".join(b"&#%d;" % ord(character) for character in characters) or match[0]
