"""The types that bound the requests of these routes."""

from typing import Annotated

from fastapi import Path, Query
from pydantic import ConfigDict, Field

HIGHEST = 2**53  # Databases overflow at 2**63, and JavaScript counts exactly up to here.

Word = Annotated[str, Field(min_length=1, max_length=200)]
Line = Annotated[str, Field(max_length=8_000)]
Lines = Annotated[list[Line], Field(max_length=20)]
Params = Annotated[dict[Word, Line | bool | int | float], Field(max_length=50)]

Id = Annotated[int, Path(ge=1, le=HIGHEST)]
Number = Annotated[int | None, Query(ge=1, le=HIGHEST)]
Limit = Annotated[int, Query(ge=1, le=500)]
Offset = Annotated[int, Query(ge=0, le=HIGHEST)]
Search = Annotated[str, Query(max_length=100, description="A part of the name, in any letter case")]
Tag = Annotated[str, Query(max_length=100, description="Only those with this tag")]

STRICT = ConfigDict(extra="forbid", allow_inf_nan=False, use_attribute_docstrings=True)


def as_texts(params: Params) -> dict[str, str]:
    return {
        name: str(given).lower() if isinstance(given, bool) else str(given) for name, given in params.items()
    }
