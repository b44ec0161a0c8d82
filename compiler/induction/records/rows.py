"""A list's rows on a page, which many steps of the compiler ask for."""

from ....runtime.document import Document, per_page
from ....runtime.runner import Records, Row


def rows_on(page: Document, records: Records) -> list[Row]:
    """The unchecked rows. Lists that differ only in their checks share them, so they must not be changed."""
    known = _rows_by_list(page)
    key = records.locator, tuple(records.fields.items()), tuple(records.exclusions)
    if key not in known:
        known[key] = records.unchecked(page, page.root)
    return known[key]


@per_page
def _rows_by_list(_page: Document) -> dict[object, list[Row]]:
    return {}
