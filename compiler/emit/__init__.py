"""Writes a plan as the files of a skill: workflow.py, schema.json and SKILL.md."""

from .literals import Group, Name, call, expression, literal
from .names import check_parameter_name, free_name, site_name
from .procedure import procedure, quoted
from .schema import (
    DIALECT,
    aggregate_name,
    enums_of,
    read_schema,
    record_fields,
    schema_from,
    schema_of,
    schema_problems,
    schema_without,
    unshown_fields,
)
from .script import emit_script, import_line, secrets_used, templates
from .skill_md import describe, manual, skill_name, with_left_out, words_for

__all__ = [
    "DIALECT", "Group", "Name", "aggregate_name", "call", "check_parameter_name", "describe", "emit_script",
    "enums_of", "expression", "free_name", "import_line", "literal", "manual",
    "procedure", "quoted", "read_schema", "record_fields", "schema_from", "schema_of",
    "schema_problems", "schema_without", "secrets_used", "site_name", "skill_name", "templates",
    "unshown_fields", "with_left_out", "words_for",
]  # fmt: skip
