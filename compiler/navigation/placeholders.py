"""Putting parameters and carried tokens in place of their values, in an address or a JSON body."""

import re
from typing import Any, cast
from urllib.parse import quote, quote_plus

from ..needs import Declined
from ..plan import Carried, Param
from ..trace import Task

# By the value that each stands for.
Placeholders = dict[str, Param | Carried]


def placeholders_of(task: Task) -> Placeholders:
    return {value: Param(name) for name, value in task.params.items()}


def url_template(
    url: str, placeholders: Placeholders, encoding: str = "utf-8"
) -> tuple[str, dict[str, Param | Carried]]:
    """The address with {name} for each value: as a whole path segment or query value, else as a word of one."""
    origin, fill = re.match(r"\w+://[^/?#]*", url), dict[str, Param | Carried]()
    start, rest = (origin[0], url[origin.end() :]) if origin else ("", url)
    for value, placeholder in sorted(placeholders.items(), key=lambda pair: -len(pair[0])):
        encoded = (quote(value, safe=""), quote_plus(value), quote(value, safe="/,:@"), value)
        encoded += tuple(each(value, "", encoding, "xmlcharrefreplace") for each in (quote, quote_plus))
        spellings = "|".join(map(re.escape, dict.fromkeys(encoded)))
        for pattern in (
            rf"(?:(?<=[?&]{re.escape(placeholder.name)}=))(?:{spellings})(?=[&#]|\Z)",
            rf"(?<=[/=])(?:{spellings})(?=[/?&#]|\Z)",
            rf"(?:(?<![A-Za-z0-9{{?&])|(?<=%[23][0-9A-F]))(?:{spellings})(?![A-Za-z0-9=}}])",
            rf"(?<=[A-Za-z]{{3}})(?=\d)(?:{spellings})(?=(?:\.[a-z]+)?(?:[?#]|\Z))",  # as in /issue12
        ):
            if value and (places := len(re.findall(pattern, rest))):
                if places > 1 and isinstance(placeholder, Param) and len(value) < 4:
                    raise Declined(
                        f"{placeholder.name}={value} stands in {url} more than once. Give a value that stands once."
                    )
                rest, fill[placeholder.name] = re.sub(pattern, f"{{{placeholder.name}}}", rest), placeholder
                break
    return start + rest, fill


def json_template(value: Any, placeholders: Placeholders) -> Any:
    """The data with a placeholder for each text or number that is all of a parameter's or token's value."""
    if isinstance(value, dict):
        return {
            key: json_template(inner, placeholders) for key, inner in cast("dict[str, Any]", value).items()
        }
    if isinstance(value, list):
        return [json_template(inner, placeholders) for inner in cast("list[Any]", value)]
    if isinstance(placeholder := placeholders.get(str(value)), Param) and type(value) in (int, float):
        return Param(placeholder.name, type(value).__name__)
    return placeholders.get(value, value) if isinstance(value, str) else value
