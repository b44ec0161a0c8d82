"""The conditions of `--when`. They are parsed, and never evaluated as code.

condition = all ("or" all)*
all       = test ("and" test)*
test      = "not" test | "(" condition ")" | "new" | "added" | "removed" | "changed"
          | FIELD ("<" | "<=" | ">" | ">=" | "=" | "!=" | "contains") VALUE
          | FIELD ("drops" | "rises") ["by"] [NUMBER ["%"]] | FIELD "changes"
          | TEXT ("appears" | "disappears") | ("appears" | "disappears") TEXT
"""

import functools
import operator
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import Any, NoReturn

from ...runtime import Usage
from ...runtime.document import normalise
from ..changes import Flat, Hints

_TOKEN = re.compile(r"""\s*(?:"[^"]*"|'[^']*'|[<>=!]=|[<>=()%]|[^\s"'<>=!()%]+|\S)""")
_NUMBER = re.compile(r"[+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)")
_LONGEST, _DEEPEST = 1_000, 20
ORDERS: dict[str, Callable[[Any, Any], bool]] = {
    "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge,
}  # fmt: skip
_SPELLINGS = {"==": "=", "falls": "drops", "drop": "drops", "rise": "rises"}
_EVENTS = ("new", "added", "removed", "changed")
_VERBS = (*ORDERS, "=", "!=", "contains", "drops", "rises", "changes")
_SIGHTS = ("appears", "disappears")
_WORDS = {"true": True, "false": False, "null": None}


@dataclass(frozen=True, slots=True)
class Condition:
    """One test, or with `parts` an `and`, `or` or `not` of others."""

    verb: str
    field: str = ""
    value: Any = None
    percent: bool = False
    parts: tuple["Condition", ...] = ()

    def tests(self) -> Iterator["Condition"]:
        yield self
        for part in self.parts:
            yield from part.tests()

    def is_said_in(self, record: Flat | None) -> bool:
        """Whether a record shows the text of an `appears` or `disappears`, in any letter case and spacing."""
        shown = (value for name, value in (record or {}).items() if name != "hidden" and value is not None)
        return any(normalise(self.value).casefold() in normalise(str(value)).casefold() for value in shown)

    @property
    def is_numeric(self) -> bool:
        return self.verb in ("drops", "rises") or type(self.value) is float


@functools.lru_cache(1_024)
def parse(text: str) -> Condition:
    """Raises `Usage`."""
    if len(text) > _LONGEST:
        raise Usage(f"A condition can have at most {_LONGEST:,} characters. Give --when several times.")
    parser = _Parser(text)
    condition = parser.joined("or", 0)
    if parser.tokens:
        parser.fail("`and` or `or`")
    return condition


def hints_of(conditions: Sequence[str], last_key: Sequence[str] = ()) -> Hints:
    """What these conditions say about how records should be matched."""
    tests = [test for text in conditions for test in parse(text).tests()]
    changing = {test.field for test in tests if test.verb in ("changes", "drops", "rises")}
    return Hints(changing, any(test.verb in ("new", "added", "removed") for test in tests), last_key)


class _Parser:
    """A recursive-descent parser for the grammar above."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.tokens = [token.strip() for token in _TOKEN.findall(text)]

    def fail(self, wanted: str) -> NoReturn:
        found = repr(self.tokens[0]) if self.tokens else "the end"
        raise Usage(
            f"The condition {self.text!r} has {found} where {wanted} should be. "
            "Examples: 'price < 900', '\"unit price\" drops 10%', 'new and name contains \"oak\"', "
            "'\"In stock\" appears'."
        )

    def word(self, ahead: int = 0) -> str:
        word = self.tokens[ahead].lower() if ahead < len(self.tokens) else ""
        return _SPELLINGS.get(word, word)

    def takes(self, word: str) -> bool:
        return self.word() == word and bool(self.tokens.pop(0))

    def joined(self, verb: str, depth: int) -> Condition:
        parts: list[Condition] = []
        while not parts or self.takes(verb):
            parts.append(self.joined("and", depth) if verb == "or" else self.test(depth))
        return parts[0] if len(parts) == 1 else Condition(verb, parts=tuple(parts))

    def test(self, depth: int) -> Condition:
        if depth > _DEEPEST:
            self.fail("something simpler")
        if self.takes("("):
            inner = self.joined("or", depth + 1)
            return inner if self.takes(")") else self.fail("`)`")
        if self.word(1) not in _VERBS:
            if self.takes("not"):
                return Condition("not", parts=(self.test(depth + 1),))
            if (event := self.word()) in _EVENTS and self.takes(event):
                return Condition(event)
        if sight := self.sight():
            return sight
        if not re.match(r"""\w|(["']).+\1""", self.word()):
            self.fail("a field")
        field = self.tokens.pop(0)
        field = field[1:-1] if field[0] in "\"'" else field
        if (verb := self.word()) not in _VERBS:
            self.fail(f"one of {', '.join(_VERBS)}")
        self.takes(verb)
        if verb in ("drops", "rises"):
            if not self.takes("by") and not _NUMBER.fullmatch(self.word()):
                return Condition(verb, field, 0)
            if not _NUMBER.fullmatch(self.word()) or self.word().startswith("-"):
                self.fail("an amount, such as 50 or 10%")
            return Condition(verb, field, float(self.tokens.pop(0)), self.takes("%"))
        return Condition(verb, field, None if verb == "changes" else self.value(verb))

    def sight(self) -> Condition | None:
        """A test that a text appears or disappears, if that is next. The text needs no quotes if it is only words."""
        if (verb := self.word()) in _SIGHTS and self.word(1) not in _VERBS:
            self.takes(verb)
            text = self.value("contains")
        else:
            ahead = takewhile(
                lambda word: word not in ("and", "or", *_VERBS), map(self.word, range(len(self.tokens)))
            )
            if not (verb := next((word for word in ahead if word in _SIGHTS), "")):
                return None
            if self.word() == "text" and self.word(1)[:1] in "\"'":  # As in: text "In stock" appears.
                self.takes("text")
            text = self.value("contains")
            if not self.takes(verb):
                self.fail(f"`{verb}`")
        return Condition(verb, value=text) if normalise(text) else self.fail("some text")

    def value(self, verb: str) -> Any:
        word = self.word()
        if len(word) > 1 and word[0] in "\"'":
            return self.tokens.pop(0)[1:-1]
        if verb != "contains" and _NUMBER.fullmatch(word):
            return float(self.tokens.pop(0))
        if verb in ("=", "!=") and word in _WORDS:
            return _WORDS[self.tokens.pop(0).lower()]
        if verb in ORDERS and re.fullmatch(r"\d{4}-\d\d-\d\d", word):
            return self.tokens.pop(0)
        words: list[str] = []
        while (
            verb not in ORDERS
            and re.fullmatch(r"\w[\w-]*", self.word())
            and self.word() not in ("and", "or", *_SIGHTS)
        ):
            words.append(self.tokens.pop(0))
        if words:
            return " ".join(words)
        return self.fail("a plain number such as 1299.50, or a text in quotes,")
