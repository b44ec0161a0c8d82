"""A search engine for Oscar's catalogue that lists all products. Haystack's own for the ORM gives no later pages."""

# Haystack has no types, and only the benchmark's environment has it.
# pyright: reportMissingImports=false, reportUntypedBaseClass=false
# pyright: reportUnknownMemberType=false, reportUnknownVariableType=false

import warnings
from typing import Any

from haystack.backends.simple_backend import SimpleEngine, SimpleSearchBackend

warnings.filterwarnings("ignore", ".* is not implemented in this backend")  # It has no index to update.


class _Backend(SimpleSearchBackend):
    def search(self, query_string: str, **options: Any) -> dict[str, Any]:
        found = super().search("*", **options)
        return found | {"results": found["results"][options.get("start_offset") : options.get("end_offset")]}


class Engine(SimpleEngine):
    backend = _Backend
