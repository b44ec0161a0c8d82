"""The parts of an XLSX file (ECMA-376), so that one sheet can change and the others stay byte for byte.

A library that loads a workbook and saves it again drops what it does not know, such as charts and formulas' results.
"""

import io
import posixpath
import re
import zipfile
from collections.abc import Iterable
from html import escape
from itertools import count
from typing import BinaryIO
from xml.etree.ElementTree import fromstring

_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN = f"{_SCHEMAS}/spreadsheetml/2006/main"
_RELATION = f"{_SCHEMAS}/officeDocument/2006/relationships"
_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml"
_DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
_RELATIONS = f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">'

_TYPES, _BOOK, _BOOK_RELATIONS = "[Content_Types].xml", "xl/workbook.xml", "xl/_rels/workbook.xml.rels"
_EMPTY = {
    _TYPES: f'<Types xmlns="{_SCHEMAS}/package/2006/content-types">'
    '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
    '<Default Extension="xml" ContentType="application/xml"/>'
    f'<Override PartName="/{_BOOK}" ContentType="{_TYPE}.sheet.main+xml"/>'
    f'<Override PartName="/xl/styles.xml" ContentType="{_TYPE}.styles+xml"/></Types>',
    "_rels/.rels": f'{_RELATIONS}<Relationship Id="rId1" Type="{_RELATION}/officeDocument" Target="{_BOOK}"/>'
    "</Relationships>",
    _BOOK: f'<workbook xmlns="{_MAIN}" xmlns:r="{_RELATION}"><bookViews><workbookView/></bookViews>'
    "<sheets></sheets></workbook>",
    _BOOK_RELATIONS: f'{_RELATIONS}<Relationship Id="rId1" Type="{_RELATION}/styles" Target="styles.xml"/>'
    "</Relationships>",
    "xl/styles.xml": f'<styleSheet xmlns="{_MAIN}">'
    '<fonts count="1"><font><sz val="11"/><name val="Calibri"/></font></fonts><fills count="2">'
    '<fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>'
    '<borders count="1"><border/></borders><cellStyleXfs count="1"><xf/></cellStyleXfs>'
    '<cellXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0"/></cellXfs>'
    '<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>',
}
_EMPTY_SHEET = (
    f'<worksheet xmlns="{_MAIN}"><dimension ref="A1"/><sheetViews><sheetView workbookViewId="0">'
    '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>'
    '<sheetFormatPr defaultColWidth="22" defaultRowHeight="15"/><sheetData/></worksheet>'
)


class Workbook:
    """`content` is the file, or nothing for a new one."""

    def __init__(self, content: bytes) -> None:
        if content:
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                self._parts = {name: archive.read(name) for name in archive.namelist()}
        else:
            self._parts = {name: (_DECLARATION + text).encode() for name, text in _EMPTY.items()}

    def __getitem__(self, part: str) -> str:
        return self._parts[part].decode()

    def __setitem__(self, part: str, text: str) -> None:
        self._parts[part] = text.encode()

    def sheet(self, name: str) -> tuple[str, str] | None:
        """The name, in the workbook's own capitals, and the part of the sheet that is called so."""
        for sheet in fromstring(self._parts[_BOOK]).iterfind("{*}sheets/{*}sheet"):
            if sheet.attrib["name"].casefold() == name.casefold():
                relation = next(value for key, value in sheet.items() if key.endswith("}id"))
                return sheet.attrib["name"], self._related(_BOOK, "")[relation]
        return None

    def add_sheet(self, name: str) -> str:
        """Add an empty sheet after the others, and give its part."""
        taken = {sheet.get("sheetId") for sheet in fromstring(self._parts[_BOOK]).iterfind("{*}sheets/*")}
        number = next(
            n for n in count(1) if str(n) not in taken and f"xl/worksheets/sheet{n}.xml" not in self._parts
        )
        relations = self._related(_BOOK, "")
        relation = next(f"rId{n}" for n in count(1) if f"rId{n}" not in relations)
        target = f"worksheets/sheet{number}.xml"
        self._append(
            _BOOK, "sheets", f'sheet xmlns:r="{_RELATION}" name="{escape(name)}" sheetId="{number}" r:id="{relation}"'
        )  # fmt: skip
        self._append(
            _BOOK_RELATIONS, "Relationships",
            f'Relationship Id="{relation}" Type="{_RELATION}/worksheet" Target="{target}"',
        )  # fmt: skip
        self._append(_TYPES, "Types", f'Override PartName="/xl/{target}" ContentType="{_TYPE}.worksheet+xml"')
        self[f"xl/{target}"] = _DECLARATION + _EMPTY_SHEET
        return f"xl/{target}"

    def tables_in(self, sheet: str) -> Iterable[str]:
        """The parts that define the ranges of a sheet that are formatted as tables."""
        return self._related(sheet, "/table").values()

    def save(self, file: BinaryIO) -> None:
        """Formulas are worked out when it is next opened. The same parts always give the same bytes."""
        for chain in self._related(_BOOK, "/calcChain").values():  # It may list cells that have gone.
            del self._parts[chain]
            for part in (_TYPES, _BOOK_RELATIONS):
                self[part] = re.sub(r"<[^<>]*calcChain[^<>]*/>", "", self[part])
        if "fullCalcOnLoad" not in self[_BOOK]:
            self[_BOOK] = re.sub(r"<(?:\w+:)?calcPr\b", r'\g<0> fullCalcOnLoad="1"', self[_BOOK])
        with zipfile.ZipFile(file, "w") as archive:
            for name, content in self._parts.items():
                archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, compresslevel=3)

    def _related(self, part: str, kind: str) -> dict[str, str]:
        """The parts that a part refers to, by id, whose type ends so."""
        folder, name = posixpath.split(part)
        relations = fromstring(self._parts.get(f"{folder}/_rels/{name}.rels", b"<none/>"))
        return {
            each.attrib["Id"]: posixpath.normpath(posixpath.join("/", folder, each.attrib["Target"]))[1:]
            for each in relations
            if each.attrib["Type"].endswith(kind)
        }

    def _append(self, part: str, parent: str, element: str) -> None:
        self[part] = re.sub(
            rf"</(\w+:|){parent}>", lambda end: f"<{end[1]}{element}/>{end[0]}", self[part], count=1
        )
