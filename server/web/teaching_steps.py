"""The steps that a person takes in a draft, as requests."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field

from ...explorer.teaching import Draft
from ...runtime import Usage
from .request_limits import HIGHEST, STRICT, Line, Word

Count = Annotated[int, Field(ge=0, le=HIGHEST)]
MaxPages = Annotated[int, Field(ge=1, le=100_000)]


class _Step(BaseModel):
    model_config = STRICT


class Click(_Step):
    """Adds a field, or says where `field` is. In a page's text, it leaves the element out or watches it again."""

    do: Literal["click"]
    page: Count
    """The number of the page that is shown. A click on another is refused."""
    element: Count
    """The element's `data-wellworn` in the snapshot."""
    words: Line = ""
    """The text node that was hit."""
    field: Word | None = None
    link: bool = False
    """Take the link's address, and not its text."""


class Value(_Step):
    """`set` corrects a field in the record that is looked at: a blank value means none. `add` adds a field."""

    do: Literal["set", "add"]
    field: Word
    value: Line


class Rename(_Step):
    do: Literal["rename"]
    field: Word
    name: Word


class Remove(_Step):
    do: Literal["remove"]
    field: Word


class Look(_Step):
    """`look` shows one of the sheet's pages. `follow` shows the own page of a record there, by the link in `field`."""

    do: Literal["look", "follow"]
    page: Count
    record: Count | None = None
    field: Word | None = None


class Visit(_Step):
    """Shows another page like a lone record's."""

    do: Literal["visit"]
    url: Line


class Pick(_Step):
    """`collect` begins anew with one of the `subjects`. `watch` takes back one of the things that are `ignored`."""

    do: Literal["collect", "watch"]
    place: Count


class Limit(_Step):
    do: Literal["limit"]
    max_pages: MaxPages | None = None


class Control(_Step):
    do: Literal["undo", "stop", "resume"]


Step = Annotated[
    Click | Value | Rename | Remove | Look | Visit | Pick | Limit | Control, Field(discriminator="do")
]


def take(step: Step, draft: Draft) -> None:
    match step:
        case Click():
            if step.page != draft.cursor.shown:
                raise Usage("Another page is shown by now. Click again.")
            draft.click(step.element, step.field, step.words, as_link=step.link)
        case Value(do="set"):
            draft.set_value(step.field, step.value)
        case Value():
            draft.add(step.field.strip(), step.value)
        case Rename():
            draft.rename(step.field, step.name.strip())
        case Remove():
            draft.remove(step.field)
        case Look(do="look"):
            draft.look_at(step.page, step.record)
        case Look():
            draft.follow(step.page, step.record or 0, step.field)
        case Visit():
            draft.visit(step.url.strip())
        case Pick(do="collect"):
            draft.choose(step.place)
        case Pick():
            draft.watch_again(step.place)
        case Limit():
            draft.limit(step.max_pages)
        case Control():
            {"undo": draft.undo, "stop": draft.stop, "resume": draft.resume}[step.do]()
