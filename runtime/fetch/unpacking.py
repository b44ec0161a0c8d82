"""A gzip file, or a zip archive of one file, stands for what it holds."""

import gzip
import io
import zipfile
import zlib
from dataclasses import replace

from .. import limits
from ..outcome import Partial
from .fetcher import Response, too_large

_LAYERS = 2  # Some servers compress a gzip file once more, and do not say so.


def unpacked(response: Response) -> Response:
    """The response with the file that its body holds. Any other archive, such as a workbook, stays as it is."""
    body = response.body
    try:
        for _ in range(_LAYERS):
            body = _gunzipped(body) if body.startswith(b"\x1f\x8b") else _only_file(body)
            if len(body) > limits.BODY_BYTES:
                raise too_large(response.url)
    except (OSError, EOFError, zlib.error, zipfile.BadZipFile) as error:
        message = f"{response.url} is cut short or is not a valid archive ({error}). Try again later."
        raise Partial(message, "cut-short") from None
    return replace(response, body=body)


def _gunzipped(body: bytes) -> bytes:
    with gzip.open(io.BytesIO(body)) as file:
        return file.read(limits.BODY_BYTES + 1)


def _only_file(body: bytes) -> bytes:
    if not body.startswith(b"PK\x03\x04"):
        return body
    with zipfile.ZipFile(io.BytesIO(body)) as archive:
        files = [
            each for each in archive.infolist() if not each.is_dir() and "__MACOSX/" not in each.filename
        ]
        is_plain = all(
            each.compress_type <= zipfile.ZIP_DEFLATED and not each.flag_bits & 1 for each in files
        )
        if len(files) != 1 or not is_plain:
            return body
        with archive.open(files[0]) as file:
            return file.read(limits.BODY_BYTES + 1)
