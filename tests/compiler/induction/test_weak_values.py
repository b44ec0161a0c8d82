"""Values that any page may have by chance are learned only from a place that bears them out."""

import pytest

from wellworn.compiler.induction.fields import are_weak, is_weak


@pytest.mark.parametrize("value", [True, False, None, 0, 4, 14.0, 4.5, "7", "New", "Sold out", ["News"], ()])
def test_a_value_is_weak(value):
    assert is_weak(value)


@pytest.mark.parametrize(
    "value", [120, 12.4, "A-17", "2026-03-01", "Clay jug", "Engineering", ["oak", "ash"]]
)
def test_a_value_is_not_weak(value):
    assert not is_weak(value)


def test_values_that_differ_are_not_weak_together():
    assert are_weak([True, True, None])
    assert not are_weak([True, False])
