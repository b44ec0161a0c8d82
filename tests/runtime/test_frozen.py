"""`frozen` classes compare, hash and print as frozen dataclasses do. Stored baselines are named by such prints."""

from dataclasses import KW_ONLY, dataclass, field, replace
from itertools import product

from wellworn.runtime.frozen import frozen


def values_made_by(decorator):
    @decorator
    class Base:
        pass

    @decorator
    class Thing(Base):
        name: str
        _: KW_ONLY
        words: list = field(default_factory=list, hash=False)
        note: str = field(default="", compare=False, repr=False)

    class Twin(Thing):
        pass

    @decorator
    class Table:
        entries: dict

        def __hash__(self):
            return len(self.entries)

    one = Thing("it's")
    return [
        Base(),
        Base(),
        one,
        Twin("it's"),
        Thing("b"),
        replace(one, note="n"),
        replace(one, words=[1]),
        Table({}),
        7,
    ]


def test_it_behaves_as_a_frozen_dataclass():
    ours, theirs = values_made_by(frozen), values_made_by(dataclass(frozen=True))
    assert list(map(repr, ours)) == list(map(repr, theirs))
    assert [a == b for a, b in product(ours, ours)] == [a == b for a, b in product(theirs, theirs)]
    assert len(set(ours)) == len(set(theirs)) == 7
