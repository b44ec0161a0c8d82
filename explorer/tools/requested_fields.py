"""Fields that the task asks for in words, and that the answer lacks. With a schema, that is checked instead."""

import re
from collections.abc import Iterable, Iterator
from typing import Any, cast

from ...compiler import Trace
from ...runtime.document import are_related_words, name_words, stem_of_word
from ...runtime.lexicon.enumerations import ARTICLES, BOUNDARY_WORDS, NO_FIELDS_AFTER
from ...runtime.lexicon.lists import CONJUNCTIONS

_LONGEST = 3  # words in a name

Name = tuple[str, ...]


def left_out(trace: Trace, data: Any, tried: Iterable[str], no_fields: Iterable[str] = ()) -> list[str]:
    """`tried` are fields that the model gave earlier, and that could not be read. `no_fields` are words of the task
    that only look like a field's name, as the model says.
    """
    if trace.task.json_schema:
        return []
    prompt = re.sub(r"https?://\S+", ".", trace.task.prompt).casefold()
    given = set(map(name_words, _keys(data)))
    fields = given.union(map(name_words, trace.dropped))
    stems = set(map(stem_of_word, name_words(prompt)))
    lacking: dict[Name, str] = {}
    for key in (each.rpartition(".")[2] for each in tried):
        name = name_words(key)
        if name and stem_of_word(name[0]) in stems and not _is_among(name, fields):
            lacking[name] = key
    fields.update(map(name_words, no_fields))
    for names in _enumerations(prompt):
        unmet = [name for name in names if not _is_among(name, fields)]
        # A field that the task does not name may be the model's own word for one that it does.
        spare = [field for field in given if not _is_among(field, names)]
        if len(spare) < len(unmet) < len(names):
            lacking |= {name: "_".join(name) for name in unmet}
    return list(lacking.values())


def _keys(data: Any) -> Iterator[str]:
    if isinstance(data, dict):
        for key, value in cast("dict[str, Any]", data).items():
            yield from [key, *_keys(value)]
    elif isinstance(data, list):
        for item in cast("list[Any]", data)[:20]:
            yield from _keys(item)


def _is_among(name: Name, others: Iterable[Name]) -> bool:
    words = [word for other in others for word in other if word not in BOUNDARY_WORDS]
    return any(are_related_words(own, word) for own in name for word in words)


def _enumerations(prompt: str) -> Iterator[list[Name]]:
    """The names in each "a, b and c" or "a, b, c". In "a, and b", b is as a rule another thing to do."""
    for phrase in _phrases(prompt):
        before, joined, after = phrase.partition("&")
        parts = [*before.split(","), *after.partition(",")[0].split("&")]
        names = [tuple(part.split()[-_LONGEST:]) for part in parts if part.strip()]
        if len(names) > (1 if joined and not before.rstrip().endswith(",") else 2):
            yield names


def _phrases(prompt: str) -> Iterator[str]:
    """The stretches between full stops and bounding words, with & for "and" and no articles."""
    plain = re.sub(r"\([^(),]*\)|(?<=\w)[-_](?=\w)", " ", prompt)  # without remarks such as (in grams)
    words, opening = list[str](), ""
    for token in [*re.findall(r"[^\W_]+(?:['’]s\b)?|\S", plain), "."]:
        if token in CONJUNCTIONS or token == ",":
            words.append("," if token == "," else "&")
        elif token in ARTICLES and words[-1:] in ([], [","], ["&"]):
            continue
        elif token.isalpha() and token not in BOUNDARY_WORDS and token not in ARTICLES:
            words.append(token)
        else:
            if opening not in NO_FIELDS_AFTER:
                # Before an article stands a verb.
                yield " ".join(words[:-1] if token in ARTICLES else words)
            words, opening = [], token
