"""Makes the skill for a page's text, whose noise it learns from several looks at the page."""

from .boxes import box_at
from .counters import counted_link
from .skill import LITTLE_TEXT, TextSkill, compile_text, length_of, noise_in_words, reader_of
from .spans import may_show_the_time

__all__ = [
    "LITTLE_TEXT",
    "TextSkill",
    "box_at",
    "compile_text",
    "counted_link",
    "length_of",
    "may_show_the_time",
    "noise_in_words",
    "reader_of",
]
