"""Steps that get from what a locator finds to the value."""

import re
from collections.abc import Iterator
from itertools import groupby, product

from ...runtime.checks.shape import shape_of
from ...runtime.checks.witnesses import is_exact
from ...runtime.locators.steps import (
    LONGEST_NOTE,
    After,
    Amount,
    Before,
    Dropping,
    Joined,
    Matching,
    Nth,
    Split,
    Step,
    Unescaped,
    Unnumbered,
    WithoutHeadings,
    is_beside_a_currency,
)
from ...runtime.page import Page
from ...runtime.readers import Raw
from ...runtime.readers.prices import SIGNS
from ..ground import Target, squash
from .weights import W

Chain = tuple[Step, ...]
Chains = Iterator[tuple[Chain, float]]

AMOUNT = r"\d+(?:[.,]\d+)*"
_SEPARATORS = (",", ";", "|", "/", "·", "•", "\n", " and ", " & ", " und ", " - ", ">", " ")
_NUMBERED = r"N(?:os?|r)\. ?"
_LINKING_WORD = r" [a-zà]{1,4} "
_MOST_SPANS = 2
_MOST_NOTES = 2
_LONGEST_CUT = 3_000


def chains_for_one(found: list[Raw], target: Target, page: Page, first_match: float) -> Chains:
    for start, texts, cost in _beginnings(found):
        holders = [place for place, text in enumerate(texts) if target.is_in(text, page)]
        for place in holders[:2]:
            by_count = W.nth_match + 0.1 * place if place else first_match
            picks: list[tuple[Chain, float]] = [((), 0.0), ((Nth(place),), by_count)]
            if len(texts) > 1 and target.kind == "text" and _is_patterned(value := str(texts[place])):
                yield (*start, Matching(_shape(value, keep_letters=False), whole=True)), cost + W.pattern
            if place and place == len(texts) - 1:
                picks.append(((Nth(-1),), W.nth_match + 0.15))
            for (pick, pick_cost), (cut, cut_cost) in product(picks, list(_cuts(texts[place], target, page))):
                yield start + pick + cut, cost + pick_cost + cut_cost
                if cut and not pick:
                    yield (*start, *cut, Nth(0)), cost + cut_cost + first_match
        if len(texts) == 1 and holders and target.kind == "text":  # Another example may have several.
            yield from (((*start, Joined(separator)), cost + W.join + W.cut) for separator in (", ", " "))
            if str(texts[0]).endswith("."):  # A second paragraph is more of the same text.
                yield (*start, Joined()), cost + W.cut
        if not holders and len(texts) > 1 and target.kind == "text":
            for separator in (" ", ", " if ", " in str(target.value) else ",", "; ", " > ", " / ", " | "):
                if squash(separator.join(map(str, texts))) == target.squashed:
                    yield (*start, Joined(separator)), cost + W.join - 1.2 * (separator != " ")
                    break


def chains_for_many(found: list[Raw], targets: list[Target], page: Page, lines_of_a_page: bool) -> Chains:
    beginnings = list(_beginnings(found))
    if len(beginnings) > 1:
        beginnings.append(((step := Unescaped(lines=True),), step(found), W.unescape + 0.3))
    if len(targets) > 3 and isinstance(found[0], str):  # Kept even where it drops nothing yet.
        cost = 0.0 if len(found) > len(targets) else W.ready_for_headings if lines_of_a_page else 1.0
        beginnings.append(((step := WithoutHeadings(),), step(found), cost))
    if steps := _boilerplate(found, targets):
        beginnings.append((steps, through(steps, found), W.by_its_words * len(steps)))
    for start, texts, cost in list(beginnings):
        if (bare := (step := Unnumbered())(texts)) != texts:
            beginnings.append(((*start, step), bare, cost + W.unescape))
    for start, texts, cost in beginnings:
        if len(texts) >= len(targets) and (
            first := next((t for t in texts if targets[0].is_in(t, page)), None)
        ):
            for cut, cut_cost in _cuts(first, targets[0], page):
                if any(getattr(step, "only", False) for step in cut):
                    continue
                # An item that lacks the marker would drop out of the list unnoticed.
                drops = any(not getattr(step, "optional", False) for step in cut)
                yield start + cut, cost + cut_cost + W.cut_in_a_list * bool(cut) + W.drops_items * drops
        if 0 < len(texts) < len(targets):
            yield (*start, Split()), cost + W.cut / 2 + (-0.05 if _are_people(targets) else 0.05)
            for rank, separator in enumerate(_SEPARATORS):
                if any(separator in str(text) for text in texts):
                    split = Split(separator)
                    yield (*start, split), cost + W.cut / 2 + 0.1 * rank
                    if separator == "\n":
                        for tidy in (
                            (Unnumbered(),),
                            (WithoutHeadings(),),
                            (Unnumbered(), WithoutHeadings()),
                        ):
                            yield (*start, split, *tidy), cost + W.cut + W.unescape * len(tidy)
                    if (parts := split(texts)) and targets[0].is_in(parts[0], page) and len(texts) == 1:
                        start_at = [*targets[0].spans(str(texts[0]), page), (0, 0)][0][0]
                        for step, more in _markers(str(texts[0])[:start_at], After):
                            yield (*start, *step, split), cost + W.cut / 2 + 0.1 * rank + more


def _boilerplate(found: list[Raw], targets: list[Target]) -> Chain:
    """Steps that drop a few short notes among the items, each by its first words."""
    wanted = {target.squashed for target in targets}
    notes = [str(text) for text in found if squash(str(text)) not in wanted]
    leads = [re.match(r"[^\W\d]+(?: [^\W\d]+){0,3}:|[^\W\d]{3,}(?: [^\W\d]+)?", note) for note in notes]
    steps = tuple(dict.fromkeys(Dropping(lead[0]) for lead in leads if lead))
    are_notes = all(leads) and all(len(note) < LONGEST_NOTE for note in notes)
    return steps if are_notes and len(steps) <= _MOST_NOTES < len(targets) else ()


def through(chain: Chain, found: list[Raw]) -> list[Raw]:
    for step in chain:
        found = step(found)
    return found


def first_of_several(target: Target) -> Target | None:
    """The first item of a text such as "Soup, Dinner", which a page may hold as a list."""
    items = re.split(r"[,;](?!\d)| [>/|] ", str(target.value))
    is_a_list = target.kind == "text" and len(items) > 1 and all(0 < len(item.split()) < 6 for item in items)
    return Target(items[0].strip(), "text") if is_a_list else None


def is_name(target: Target) -> bool:
    """Whether it may be a person's or an agency's name, of which a text may list several."""
    words = str(target.value).split()
    is_short = len(words) == 1 or (1 < len(words) < 5 and words[0][0].isupper() and words[-1][0].isupper())
    return target.kind == "text" and is_short and not re.search(r"\d", str(target.value))


def _are_people(targets: list[Target]) -> bool:
    return all(map(is_name, targets)) and any(" " in str(target.value) for target in targets)


def _beginnings(found: list[Raw]) -> Iterator[tuple[Chain, list[Raw], float]]:
    yield (), found, 0.0
    if any(isinstance(text, str) and re.search(r"&#?\w+;|</?[a-zA-Z][^<>]*>", text) for text in found[:50]):
        yield (step := Unescaped(),), step(found), W.unescape


def _cuts(raw: Raw, target: Target, page: Page) -> Chains:
    text = str(raw)
    if target.kind in ("number", "date", "boolean"):  # Their readers pass over the words around them.
        strays = len(re.findall(r"[^\W\d_]{2,}", text)) - 1 - (target.kind == "date")
        yield (), W.each_stray_word * min(10, max(0, strays))
    if len(text) > _LONGEST_CUT + 3 * len(str(target.value)):
        return
    for start, end in target.spans(text, page)[:_MOST_SPANS]:
        before, value, after = text[:start], text[start:end], text[end:]
        respelled = W.respelled * (target.kind == "text" and squash(value) != target.squashed)
        if not before.strip() and not after.strip():
            yield (), respelled
            continue
        if target.kind == "number" and (not before.strip(f"-− {SIGNS}") or before[-1] != "-"):
            # The sign and the currency stay with the number.
            before = re.sub(rf"[-−]?[{SIGNS}]?[-−]?\Z", "", before)
        is_prose = target.kind == "text" and shape_of(value) == "words"
        # The more that is cut away, the likelier it is that the value stands there by chance.
        share = respelled + min(1.5, 0.02 * len(before + after)) * (len(before + after) > len(value))
        for (left, left_cost), (right, right_cost) in product(
            list(_markers(before, After, is_prose)), list(_markers(after, Before, is_prose))
        ):
            cost = share + max(left_cost, right_cost) + 0.4 * min(left_cost, right_cost)
            yield left + right, cost
            if left and right:
                yield right + left, cost + 0.05
        is_price = target.kind == "text" and is_exact(value) and is_beside_a_currency(before, after)
        if is_price:
            yield (Amount(),), share + W.amount
        for pattern, cost in _patterns(before, value, after):
            is_code = target.kind == "text" and not is_price
            yield (Matching(pattern, whole=is_code),), share + cost
            if is_code:
                yield (Matching(pattern),), share + cost + W.cut
        for separator in (*_SEPARATORS[:6], " - "):
            mark = separator.strip() or "\n"
            if before.rstrip().endswith(mark) and after.lstrip().startswith(mark):
                yield (Split(separator), Nth(len(Split(separator)([before])))), share + W.cut + 0.8


def _markers(side: str, step: type[After] | type[Before], is_prose: bool = False) -> Chains:
    """Ways to drop `side`, the text on one side of the value. A value that `is_prose` may hold the marker too."""
    if not side.strip():
        yield (), 0.0
        return
    leading = step is After
    # Neither the first comma nor the last ends "Ash, Inc., 22-17, 2024": the first before a figure does.
    sign = re.match(r" ?([,(|–-]) ?(?:No\. ?|#)?(?=\d)", side) if is_prose and not leading else None
    if sign and sign[1] in side[sign.end() :]:
        yield (Matching(rf"^(.+?){_literal(sign[0])}\d"),), W.cut - 0.15
    if is_prose and leading and re.fullmatch(r" [-–|] ", dash := side[-3:]) and side.count(dash) == 2:
        yield (After(dash), After(dash)), W.cut - 0.15  # The last dash may be the value's own.
    for marker, cost in _markers_in(side, leading, is_prose).items():
        if is_prose and re.fullmatch(rf",|{_LINKING_WORD}", marker) and shape_of(side.strip()) == "words":
            yield (step(marker, only=True),), cost - 0.05
        # Of several markers, take the one that leaves the value whole.
        usual = not leading
        prefers_last = _prefers_last(marker, side, leading, is_prose)
        if_absent = W.word_as_marker if re.search(r"\w", marker) else 0.3
        if is_prose and not leading and marker.strip() in ("(", ";"):
            if_absent = -0.05  # Another value may have no remark.
        if is_prose and not leading and marker in (" - ", " – ") and side.count(marker) == 2:
            yield (step(marker, last=True),) * 2, cost - 0.02  # The value may hold a dash too.
        for last in (usual, not usual):
            for optional in (False, True):
                yield (
                    (step(marker, last=last, optional=optional),),
                    cost + 0.1 * (last != prefers_last) + if_absent * optional,
                )


def _prefers_last(marker: str, side: str, leading: bool, is_prose: bool) -> bool:
    """Words may come to hold a sign such as a comma, and a date or a code will not. So cut next to the latter."""
    if leading and re.fullmatch(_NUMBERED, marker):
        return True
    words = re.findall(r"\w+", side)
    beside_words = not re.search(r"\d", "".join(words[-2:] if leading else words[:2]))
    if not re.search(r"\w", marker) and marker.strip() not in ("", ":") and is_prose != beside_words:
        return is_prose != leading
    return not leading and marker.strip() in ("|", "-", "–")


def _markers_in(side: str, leading: bool, is_prose: bool) -> dict[str, float]:
    """What stands next to the value, ever more of it, with the cost of cutting there."""
    tokens = re.findall(r"\s+|[^\W\d_]+|\d+|.", side[-80:] if leading else side[:80], re.DOTALL)
    tokens = tokens[::-1] if leading else tokens
    markers: dict[str, float] = {}
    for count in range(1, min(len(tokens), 7) + 1):
        if tokens[count - 1].isdigit():
            break
        marker = "".join(tokens[:count][::-1] if leading else tokens[:count])
        words = len(re.findall(r"[^\W\d_]+", marker))
        if not marker.strip():
            markers[marker] = W.cut_at_space + W.part_of_a_named_value * is_prose
        elif words or not marker.strip(" ")[1:]:
            if leading and re.fullmatch(_NUMBERED, marker):
                cost = W.cut - 0.3
            elif re.fullmatch(_LINKING_WORD, marker):
                cost = W.cut + W.linking_word
            elif leading and marker.rstrip().endswith(":") and words == 1:
                cost = W.cut - 0.3  # A label is safer than its colon alone.
            elif marker.strip() == side.strip() and words < 4 and _is_a_caption(marker, leading, is_prose):
                cost = W.cut - 0.1  # "By" before a name, or the unit after a figure
            elif not leading and re.fullmatch(r" [A-Z][a-z]+:", marker):
                cost = W.cut + W.linking_word  # The next label ends the value.
            else:  # Other words may be data.
                cost = W.cut + (W.word_as_marker + 0.3 * words if words else 0)
                cost += W.part_of_a_named_value * bool(words and is_prose and not leading)
            spaced = not words and len(marker) == 3  # " - " does not stand inside a word
            markers.setdefault(
                marker if spaced or (words == 1 and len(marker.strip()) < 5) else marker.strip(),
                cost - 0.1 * spaced,
            )
        else:  # A line may have more abbreviations, and so more full stops.
            is_abbreviation = leading and marker == ". " and re.search(r"[^\W\d]\. \Z", side)
            markers.setdefault(marker.strip(), W.cut + (W.word_as_marker if is_abbreviation else 0.05))
    return markers


def _is_a_caption(words: str, leading: bool, is_prose: bool) -> bool:
    """Words after a name, or before a bracket, are more of the page's data."""
    return not words.rstrip().endswith("(") if leading else words.islower() or not is_prose


def _patterns(before: str, value: str, after: str) -> Iterator[tuple[str, float]]:
    if re.fullmatch(AMOUNT, value):
        yield AMOUNT, W.amount + 0.1 if re.fullmatch(r"[^\w:#,;|]{0,5}|\W?,-", before + after) else W.pattern
        if unit := re.match(rf" ?[^\W\d]{{1,12}}| ?[{SIGNS}%]", after):
            yield f"({AMOUNT}){_literal(unit[0].removesuffix('s') or unit[0])}", W.pattern - 0.4
    elif re.search(r"\d", value) and len(value) < 40 and len(value.split()) < 5:
        # A number that opens a line may change its shape, or gain a suffix as in 24-961-cr.
        opens = not before and after[:1] == " " and " " not in value
        is_telling = _is_patterned(value) and not (opens and re.match(r" [^\w\s] ", after))
        suffix = r"[\w-]*" if opens and shape_of(value) == "code" else ""
        cost = W.pattern + W.wordy_pattern * (shape_of(value) == "words" and " " in value)
        yield _shape(value, keep_letters=False) + suffix, cost - W.telling_pattern * is_telling
        yield _shape(value, keep_letters=True), cost + 0.2
        if " " not in value:
            yield r"[\w-]*\d[\w-]*" if re.fullmatch(r"[\w-]+", value) else r"\S*\d\S*", W.pattern + 0.3
    if not after and re.search(r"\S \S*\d \Z", before) and not re.search(r"\d", value):
        yield r"\d+ (\D+)$", W.pattern + 0.4  # A town after its postcode may have several words.
    if value.startswith(("http", "/")):
        yield r"""(?:https?:)?/[^\s'"()]+""", W.pattern


def _is_patterned(text: str) -> bool:
    """Whether its shape alone may tell it from its neighbours, as a phone number's does."""
    return len(text) < 25 and shape_of(text) != "words" and len(re.findall(r"\d+", text)) > 2


def _literal(text: str) -> str:
    return re.sub(r"[.^$*+?{}\[\]\\|()]", r"\\\g<0>", text)


def _shape(value: str, keep_letters: bool) -> str:
    def kind(character: str) -> str:
        if character.isdigit():
            return r"\d+"
        if character.isascii() and character.isalpha() and not keep_letters:
            return "[A-Z]+" if value.isupper() else "[A-Za-z]+"
        return ""

    return "".join(pattern or _literal("".join(run)) for pattern, run in groupby(value, kind))
