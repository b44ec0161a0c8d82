"""Every list of natural-language words: a module a subject, a table a concept, by language.

Import a table from its module, as in `from ..lexicon.prices import FORMER_PRICE`, so that a replay loads only
the subjects that it needs. `table.py` has the two kinds of table.
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:  # Public modules, which are loaded only where they are needed.
    from . import (
        actions,
        ages,
        booleans,
        consent,
        credentials,
        currencies,
        dates,
        enumerations,
        error_pages,
        field_names,
        identifiers,
        list_notices,
        lists,
        logins,
        names,
        noise,
        numbers,
        paging,
        parameters,
        prices,
        regions,
        table,
        tables,
        tasks,
        time_units,
        totals,
    )

__all__ = [
    "actions", "ages", "booleans",
    "consent", "credentials", "currencies", "dates", "enumerations", "error_pages",
    "field_names", "identifiers", "list_notices", "lists", "logins", "names", "noise", "numbers", "paging",
    "parameters", "prices", "regions", "table", "tables", "tasks", "time_units", "totals",
]  # fmt: skip
