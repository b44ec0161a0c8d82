"""Filters, sorts and aggregates: those that the user asked for, and those that explain an answer."""

from .conditions import holds, parameter_for, parse_condition, parse_steps, parse_value
from .inference import Inferred, infer_steps
from .plan_steps import add_steps
from .steps import check_steps, frozen_by, in_words, kept_by, steps_beyond, unmet_wishes

__all__ = [
    "Inferred", "add_steps", "check_steps", "frozen_by", "holds", "in_words", "infer_steps", "kept_by",
    "parameter_for", "parse_condition", "parse_steps", "parse_value", "steps_beyond", "unmet_wishes",
]  # fmt: skip
