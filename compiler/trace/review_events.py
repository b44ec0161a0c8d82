"""The events of a trace that keep a reviewer's answers."""

from typing import Annotated, Any, Literal

from pydantic import Field

from ..ground import Address
from .events import BaseEvent

LocatorKind = Literal["css", "label", "column", "path"]


class Pin(BaseEvent):
    """Where a field is read: at the `address` on page number `fetch`, or by a locator of this `kind` and `text`.

    It counts only while it gives every example. A later one for the field replaces it.
    """

    type: Literal["pin"] = "pin"
    field: str
    fetch: Annotated[int, Field(ge=0)] | None = None
    address: Address | None = None
    kind: LocatorKind | None = None
    text: str = ""


class NoValue(BaseEvent):
    """What matches the CSS `selector`, or has just these `words`, is no value of the field."""

    type: Literal["no-value"] = "no-value"
    field: str
    selector: str = ""
    words: str = ""


class Correction(BaseEvent):
    """In the examples before it, this `record` has another `value` for the field."""

    type: Literal["correction"] = "correction"
    record: dict[str, Any]
    field: str
    value: Any
