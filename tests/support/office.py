"""The same rows as each kind of file, written by libraries that the product does not read with."""

import csv
import datetime
import io
import zipfile
from xml.sax.saxutils import escape

import openpyxl
import xlwt
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Paragraph, SimpleDocTemplate, Table


def delimited(rows, separator=",", encoding="utf-8"):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue().encode(encoding)


def xlsx(rows, edit=lambda book: None):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    edit(book)
    book.save(file := io.BytesIO())
    return file.getvalue()


def xls(rows, number_format="General"):
    book, day = xlwt.Workbook(), xlwt.easyxf(num_format_str="DD/MM/YYYY")
    sheet, other = book.add_sheet("Sheet"), xlwt.easyxf(num_format_str=number_format)
    for down, row in enumerate(rows):
        for across, value in enumerate(row):
            sheet.write(down, across, value, day if isinstance(value, datetime.date) else other)
    book.save(file := io.BytesIO())
    return file.getvalue()


def ods(rows, number_type="float"):
    def cell(value):
        if isinstance(value, datetime.date):
            stored = f'"date" office:date-value="{value}"'
        else:
            stored = '"string"' if isinstance(value, str) else f'"{number_type}" office:value="{value}"'
        return f"<table:table-cell office:value-type={stored}><text:p>{escape(str(value))}</text:p></table:table-cell>"

    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    table = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
    content = (
        f'<office:document-content {spaces}><office:body><office:spreadsheet><table:table table:name="Sheet">'
        f"{table}</table:table></office:spreadsheet></office:body></office:document-content>"
    )
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    return zipped({"mimetype": kind, "META-INF/manifest.xml": "<manifest/>", "content.xml": content})


def zipped(files):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(
                name, content, zipfile.ZIP_STORED if name == "mimetype" else zipfile.ZIP_DEFLATED
            )
    return file.getvalue()


def printed(*pages):
    """A PDF of pages that are rows of (x, text), set at fixed places with no table behind them."""
    canvas = Canvas(file := io.BytesIO())
    for rows in pages:
        for down, row in enumerate(rows):
            for x, text in row:
                canvas.drawString(x, 600 - 16 * down, text)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def placed(*tables):
    """A PDF of one page, with each table where its `left` and `top` say."""
    canvas = Canvas(file := io.BytesIO())

    def draw(rows, left=50, top=600, pitch=18, size=10, rules=None, first_ruled=0):
        style = [("FONTSIZE", (0, 0), (-1, -1), size)]
        style += [(rules, (0, first_ruled), (-1, -1), 0.5, "black")] if rules else []
        table = Table(rows, colWidths=80, rowHeights=pitch, style=style)
        table.drawOn(canvas, left, top - table.wrapOn(canvas, 0, 0)[1])

    for table in tables:
        draw(**table)
    canvas.save()
    return file.getvalue()


def pdf(rows=(), lines=(), ruled=False, **options):
    """Paragraphs, then a table whose header is repeated on each page. Each page has a footer with its number."""

    def footer(canvas, document):
        if rows or lines:
            canvas.drawString(250, 30, f"Page {document.page}")
        canvas.rect(10, 10, 5, 5)

    parts = [Paragraph(escape(line), getSampleStyleSheet()["BodyText"]) for line in lines]
    style = [("GRID", (0, 0), (-1, -1), 0.5, "black")] if ruled else []
    parts.append(
        Table([list(map(str, row)) for row in rows or [[""]]], style=style, repeatRows=1, spaceBefore=30)
    )
    SimpleDocTemplate(file := io.BytesIO(), **options).build(parts, onFirstPage=footer, onLaterPages=footer)
    return file.getvalue()
