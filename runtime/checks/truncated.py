"""An HTML page that stops in the middle parses without complaint, and may end in half a price."""

import re
from collections import Counter
from collections.abc import Iterator

from ..document import Document
from ..extract import Extraction
from .baseline import Baseline
from .finding import Finding

_NEED_CLOSING = (b"div", b"table", b"ul", b"ol", b"main", b"section", b"article", b"script", b"span", b"dl")
_TAG = rb"<(/(?:%s)|(?:%s)(?=[\s>]))" % ((b"|".join(_NEED_CLOSING),) * 2)
_CODE = rb"<(?:!--(?:[^-]++|-(?!->))*+(?:-->)?|(script)\b(?:[^<]++|<(?!/script))*+)"


def check_truncation(found: Extraction, _: Baseline) -> Iterator[Finding]:
    if is_truncated(found.page):
        yield Finding("cut-short", f"{found.page.url} stops in the middle. Try again later.")


def is_truncated(page: Document) -> bool:
    """Whether an HTML page ends inside a tag or a text, or with elements still open."""
    body = page.body
    if page.kind != "html" or b"</html>" in body[-256:]:
        return False
    body = re.sub(_CODE, lambda code: b"<script " if code[1] else b" ", body.lower())
    if b"</html" in body or b"</body" in body:
        return False
    if re.match(rb"</?[a-z][^>]*\Z", body[body.rfind(b"<") :]):
        return True
    if b"<html" in body and not body.rstrip().endswith(b">"):
        return True
    tags = Counter(re.findall(_TAG, body))
    return any(tags[tag] > tags[b"/" + tag] for tag in _NEED_CLOSING)
