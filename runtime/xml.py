"""XML as the same kind of tree as HTML, so that the same locators read feeds."""

from html.entities import html5
from xml.parsers import expat

from .dom import Element, Text

_DEPTH = 512  # What the HTML parser allows.


def parse_xml(body: bytes, charset: str | None) -> Element:
    """Raises `expat.ExpatError` or `ValueError`. External entities are never loaded."""
    open_elements = [Element("xml")]

    def start(tag: str, attributes: dict[str, str]) -> None:
        if len(open_elements) > _DEPTH:
            raise ValueError(f"it is nested more than {_DEPTH} deep")
        open_elements.append(Element(tag, attributes))

    def end(_tag: str) -> None:
        element = open_elements.pop()
        open_elements[-1].append(element)

    def text(data: str) -> None:
        open_elements[-1].append(Text(data))

    def html_entity(name: str, _is_parameter: bool) -> None:
        if f"{name};" not in html5:
            raise ValueError(f"it uses the unknown entity &{name};")
        text(html5[f"{name};"])

    def external_entity(*_: str | None) -> int:
        raise ValueError("it refers to an external entity")

    parser = expat.ParserCreate(charset)
    parser.buffer_text = True
    parser.UseForeignDTD(True)  # Feeds use HTML's entities without declaring them.
    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler, parser.SkippedEntityHandler = text, html_entity
    parser.ExternalEntityRefHandler = external_entity
    parser.Parse(body.lstrip(), True)
    return open_elements[0]
