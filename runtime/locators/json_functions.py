"""The two functions that expressions have beyond JMESPath's own."""

from typing import Any

import jmespath
from jmespath.functions import Functions, signature

from ..document import entries_of, json_of


class _Functions(Functions):
    @signature({"types": []})
    def _func_entries(self, value: Any) -> Any:
        return entries_of(value)

    @signature({"types": []})
    def _func_from_json(self, value: Any) -> Any:
        return json_of(value)


OPTIONS = jmespath.Options(custom_functions=_Functions())
