"""PDF: the words and ruled lines of each page, with their positions, as PDFium reads them."""

import base64
import ctypes
import hashlib
import math
import re
import threading
import zlib
from collections.abc import Iterator
from contextlib import closing, suppress
from itertools import pairwise
from typing import Any, cast

import pypdfium2
import pypdfium2.raw

from ... import limits
from ...fetch import too_large
from ...outcome import Partial
from .pdf_layout import html_of_pages
from .pdf_lines import Rule, Word
from .pdf_pages import PrintedPage, page_of
from .refusals import damaged, locked

_pdfium, _raw = cast("Any", pypdfium2), cast("Any", pypdfium2.raw)
_LOCK = threading.Lock()  # PDFium is not thread-safe.
_KEPT = 4  # Learning reads the same file several times.
_recent: dict[bytes, str] = {}

_MOST_SEGMENTS = 2_000  # A longer path is a drawing.
_THICKEST_RULE = 3
_SOFT_HYPHEN = 2  # PDFium's code for a hyphen at the end of a line


def html_of_pdf(body: bytes, url: str) -> str:
    key = hashlib.sha256(body).digest()
    with _LOCK:
        if key not in _recent:
            _recent[key] = html_of_pages(_pages(body, url))
            if len(_recent) > _KEPT:
                del _recent[next(iter(_recent))]
        return _recent[key]


def _pages(body: bytes, url: str) -> list[PrintedPage]:
    if b"%%EOF" not in body[-4_096:]:  # PDFium would show what there is of it.
        raise damaged(url, "PDF", "its end is missing")
    _check_unpacked_size(body, url)
    try:
        with closing(_pdfium.PdfDocument(body)) as document:
            if len(document) > limits.PAGES:
                raise Partial(f"{url} has more than {limits.PAGES:,} pages, which is the limit.", "limit")
            pages = [_page(document, number) for number in range(len(document))]
    except _pdfium.PdfiumError as error:
        is_locked = error.err_code in (_raw.FPDF_ERR_PASSWORD, _raw.FPDF_ERR_SECURITY)
        raise locked(url) if is_locked else damaged(url, "PDF", error) from None
    if not any(page.lines for page in pages):
        message = (
            f"{url} has no text: it is a scan or a picture. Use a copy with text, such as one after OCR."
        )
        raise Partial(message, "unreadable")
    return pages


def _check_unpacked_size(body: bytes, url: str) -> None:
    """Raises `Partial` if the compressed streams are past the limit. Pictures are never unpacked, and do not count."""
    room, view = limits.BODY_BYTES, memoryview(body)
    for stream in re.finditer(rb">>\s*stream\r?\n", body):
        about = body[max(0, stream.start() - 1_000) : stream.start()].rpartition(b" obj")[2]
        if not re.search(rb"/Subtype\s*/Image|/EmbeddedFile", about):
            with suppress(zlib.error, ValueError):
                packed = view[stream.end() : body.find(b"endstream", stream.end())]
                if b"/ASCII85Decode" in about:
                    packed = base64.a85decode(bytes(packed).strip(), adobe=True)
                room -= len(zlib.decompressobj().decompress(packed, room + 1))
            if room < 0:
                raise too_large(url)


def _page(document: Any, number: int) -> PrintedPage:
    with closing(document[number]) as page, closing(page.get_textpage()) as text:
        return page_of(list(_words(text.raw)), list(_rules(page.raw)), page.get_bbox())


def _words(text: Any) -> Iterator[Word]:
    """The runs of characters that touch each other."""
    box, word = _raw.FS_RECTF(), None
    for index in range(_raw.FPDFText_CountChars(text)):
        code = _raw.FPDFText_GetUnicode(text, index)
        character = "-" if code == _SOFT_HYPHEN else chr(code) if 8 < code <= 0x10FFFF else "\ufffd"
        if character.isspace():
            if word and not _raw.FPDFText_IsGenerated(text, index):
                word.has_a_space = True
            if word:
                word.is_ended = True
            continue
        _raw.FPDFText_GetLooseCharBox(text, index, box)
        corners = box.left, box.bottom, box.right, box.top
        is_new = word and not word.is_ended and not word.abuts(corners) and _begins_a_run(text, index)
        if word is None or is_new or not word.add(character, corners):
            yield (word := _word_at(text, index, character, corners))


def _begins_a_run(text: Any, index: int) -> bool:
    """Whether the character is drawn by another operation than the one before, as the first of a cell is."""
    before, own = (
        ctypes.cast(_raw.FPDFText_GetTextObject(text, at), ctypes.c_void_p).value for at in (index - 1, index)
    )
    return before != own


def _word_at(text: Any, index: int, character: str, corners: Rule) -> Word:
    matrix, x, y = _raw.FS_MATRIX(), ctypes.c_double(), ctypes.c_double()
    _raw.FPDFText_GetMatrix(text, index, matrix)
    _raw.FPDFText_GetCharOrigin(text, index, x, y)
    size = _raw.FPDFText_GetFontSize(text, index)
    angle = round(math.degrees(math.atan2(matrix.b, matrix.a)) / 10) * 10 + 180 * (size < 0)
    return Word(
        character, corners, (x.value, y.value), abs(size) * math.hypot(matrix.c, matrix.d), angle % 360
    )


def _rules(page: Any) -> Iterator[Rule]:
    """The straight lines that are drawn, or filled as thin boxes."""
    fill, stroke = ctypes.c_int(), ctypes.c_int()
    for index in range(_raw.FPDFPage_CountObjects(page)):
        path = _raw.FPDFPage_GetObject(page, index)
        if _raw.FPDFPageObj_GetType(path) != _raw.FPDF_PAGEOBJ_PATH:
            continue
        _raw.FPDFPath_GetDrawMode(path, fill, stroke)
        for points in _outlines(path):
            for part in pairwise(points) if stroke.value else [points]:
                xs, ys = zip(*part, strict=True)
                thin, long = sorted((max(xs) - min(xs), max(ys) - min(ys)))
                if thin <= _THICKEST_RULE < long:
                    yield min(xs), min(ys), max(xs), max(ys)


def _outlines(path: Any) -> list[list[tuple[float, float]]]:
    """The points of each figure in a path, on the page."""
    count, matrix, x, y = (
        _raw.FPDFPath_CountSegments(path),
        _raw.FS_MATRIX(),
        ctypes.c_float(),
        ctypes.c_float(),
    )
    _raw.FPDFPageObj_GetMatrix(path, matrix)
    outlines: list[list[tuple[float, float]]] = []
    for index in range(count if count <= _MOST_SEGMENTS else 0):
        segment = _raw.FPDFPath_GetPathSegment(path, index)
        _raw.FPDFPathSegment_GetPoint(segment, x, y)
        if not outlines or _raw.FPDFPathSegment_GetType(segment) != _raw.FPDF_SEGMENT_LINETO:
            outlines.append([])
        outlines[-1].append(
            (
                matrix.a * x.value + matrix.c * y.value + matrix.e,
                matrix.b * x.value + matrix.d * y.value + matrix.f,
            )
        )
    return outlines
