"""Readers turn what a locator found into the field's value, or refuse to guess."""

from .dates import Date
from .numbers import Number
from .prices import Money
from .reader import Link, Raw, Reader, Text, Unreadable
from .words import Boolean, Choice

__all__ = ["Boolean", "Choice", "Date", "Link", "Money", "Number", "Raw", "Reader", "Text", "Unreadable"]
