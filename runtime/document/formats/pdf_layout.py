"""A PDF's lines as headings, paragraphs and tables, which run on from page to page."""

import re
from collections import Counter
from collections.abc import Iterator
from html import escape
from itertools import pairwise
from statistics import median

from .grid import html_of_line, html_of_rows, kind_of
from .pdf_lines import Line
from .pdf_notes import without_notes
from .pdf_pages import PrintedPage
from .pdf_sides import WORDS_OF_PROSE, sides_of
from .pdf_tables import Columns, rows_of

_MARGIN = 0.12  # of a page's height, where its running header and footer stand
_MARGIN_LINES = 3
_HEADING = 1.15  # times the size of most text
_TABLE_GAP = 3.5  # ems between two lines that end a table
_GAP = 1.5  # times the distance between rows, after which a line must fit their columns
_LINE_PITCH = 1.6  # ems, at most, between the lines of a paragraph
_LONE_LINES = 3  # in a row, inside a table
_LABEL = re.compile(r"[^:.,]{1,40}:(?: |\Z)|\W |\(?\w{1,2}[.)] ")


def html_of_pages(pages: list[PrintedPage]) -> str:
    lines, margins = _without_margins(pages)
    sizes = Counter[int]()
    for line in lines:
        sizes[round(line.size)] += len(line.text)
    usual = max(sizes, key=sizes.__getitem__, default=0)
    aslant = dict.fromkeys(text for page in pages for text in page.aslant)
    footer = "".join([*map(_html_of, margins), *(html_of_line([text]) for text in aslant)])
    return "".join(_blocks(lines, usual)) + (footer and f"<section>{footer}</section>")


def _html_of(line: Line) -> str:
    return html_of_line([cell.text for cell in line.cells])


def _without_margins(pages: list[PrintedPage]) -> tuple[list[Line], list[Line]]:
    """The lines that run on from page to page; and once each, the footers that would stand between them."""
    outer = [
        (number, line, _running_texts(line, number))
        for number, page in enumerate(pages)
        for edge, lines in ((page.top, page.lines), (page.bottom, page.lines[::-1]))
        for line in _in_the_margin(lines, edge, page.bottom - page.top)
    ]
    counts = Counter(text for _, _, texts in outer for text in texts)
    seen, left_out, footers = set[object](), set[int](), list[Line]()
    for number, line, texts in outer:
        repeated = {text for text in texts if counts[text] > 1}
        is_first_header = number == 0 and line.baseline < (pages[0].top + pages[0].bottom) / 2
        if repeated and not is_first_header:
            left_out.add(id(line))
            footers += [line] if seen.isdisjoint(repeated) else []
        seen |= repeated
    for number, page in enumerate(pages):
        for line in page.lines:
            line.page = number
    return [line for page in pages for line in page.lines if id(line) not in left_out], footers


def _in_the_margin(lines: list[Line], edge: float, height: float) -> list[Line]:
    """The first few of these lines that are near the edge, and are set apart by a gap or are no table's rows."""
    near = [line for line in lines[:_MARGIN_LINES] if abs(line.baseline - edge) < height * _MARGIN]
    gaps = [abs(one.baseline - other.baseline) for one, other in pairwise(lines)]
    usual = median(gaps) if gaps else 0
    while near and len(near[-1].cells) > 1 and len(near) <= len(gaps) and gaps[len(near) - 1] < usual * 1.4:
        near.pop()
    return near


def _running_texts(line: Line, page: int) -> set[object]:
    """What a line has in common with its repeats: its height and its text, in which one number may count the pages."""
    text, height = line.text, round(line.baseline / 4)
    numbers = re.finditer(r"(?<![\d.,])\d{1,4}(?![.,]?\d)", text)
    counted = ((height, text[: each.start()], int(each[0]) - page, text[each.end() :]) for each in numbers)
    return {(height, text), *counted}


def _blocks(lines: list[Line], usual_size: int) -> Iterator[str]:
    place, text = 0, list[Line]()
    while place < len(lines):
        end = _end_of_table(lines, place, usual_size)
        if end - place > 1:
            yield from _paragraphs(text, usual_size)
            yield from _table(lines[place:end], usual_size, text[-1].text if text else "")
            text = []
        else:
            text.append(lines[place])
        place = end
    yield from _paragraphs(text, usual_size)


def _end_of_table(lines: list[Line], start: int, usual_size: int) -> int:
    """The place after the last line of the table that begins here."""
    end = start + 1
    if len(lines[start].cells) == 1:
        return end
    for place in range(start + 1, len(lines)):
        line, before = lines[place], lines[place - 1]
        table = lines[max(start, end - 30) : end]
        is_near = line.panel == before.panel and _is_within_reach(line, before, table)
        if line.page == before.page and not is_near:
            break
        if len(line.cells) > 1:
            is_interrupted = place > end or line.page != before.page or _follows_a_gap(line, table)
            if is_interrupted and not (_repeats(line, lines[start]) or Columns(table).fit(line)):
                break
            end = place + 1
            continue
        is_a_heading, columns = line.size > max(usual_size, lines[start].size) * _HEADING, Columns(table)
        if place - end >= _LONE_LINES or is_a_heading or not columns.fit(line):
            break
        if place == end and line.page == before.page and columns.is_a_rest(line, table):
            end = place + 1
    return end


def _is_within_reach(line: Line, before: Line, table: list[Line]) -> bool:
    pitches = [
        below.baseline - above.baseline for above, below in pairwise(table) if above.page == below.page
    ]
    return line.baseline - before.baseline <= max(_TABLE_GAP * line.size, 1.2 * max(pitches, default=0))


def _follows_a_gap(line: Line, table: list[Line]) -> bool:
    """Whether a line stands well apart from the rows of figures before it."""
    rows, gap = table[-3:], line.baseline - table[-1].baseline
    if len(rows) < 3 or rows[0].page != line.page or gap < _GAP * (rows[2].baseline - rows[0].baseline) / 2:
        return False
    return all(any(kind_of(cell.text) == "figure" for cell in row.cells) for row in rows)


def _repeats(line: Line, header: Line) -> bool:
    return line.text == header.text


def _table(lines: list[Line], usual_size: int, title: str) -> Iterator[str]:
    cells = [cell.text for line in lines for cell in line.cells]
    is_prose = sum(len(text.split()) >= WORDS_OF_PROSE for text in cells) > 0.7 * len(cells)
    if is_prose and all(kind_of(text) == "text" for text in cells) and not any(line.rules for line in lines):
        for column in Columns(lines).as_text(lines):
            yield from _paragraphs(column, usual_size)
    elif sides := sides_of(lines):
        for side in sides:
            yield from _blocks(side, usual_size)
    else:
        own, notes = without_notes(lines)
        yield html_of_rows(rows_of(own), title)
        yield from _paragraphs(notes, usual_size)


def _paragraphs(lines: list[Line], usual_size: int) -> Iterator[str]:
    """A line is a paragraph, unless it goes on from one that was full."""
    margin = max((line.cells[-1].right for line in lines), default=0)
    paragraphs: list[list[Line]] = []
    for line in lines:
        if paragraphs and _goes_on(paragraphs[-1][-1], line, margin):
            paragraphs[-1].append(line)
        else:
            paragraphs.append([line])
    for first, *rest in paragraphs:
        text = escape(" ".join(line.text for line in (first, *rest)), quote=False)
        if len(first.cells) > 1:
            yield _html_of(first)
        else:
            yield f"<h2>{text}</h2>" if first.size > usual_size * _HEADING else f"<p>{text}</p>"


def _goes_on(before: Line, line: Line, margin: float) -> bool:
    if (
        len(before.cells) + len(line.cells) > 2
        or abs(before.size - line.size) > 0.5
        or _LABEL.match(line.text)
    ):
        return False
    is_next = before.page != line.page or line.baseline - before.baseline < _LINE_PITCH * line.size
    room = margin - before.cells[0].right - (len(line.text.split()[0]) + 2) * line.size * 0.6
    is_running = line.text[0].islower() or (len(before.text) > 60 and not before.text[-1].isdigit())
    return is_next and room < 0 and is_running and len(before.text.split()) >= WORDS_OF_PROSE
