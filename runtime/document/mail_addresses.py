"""Puts back the mail addresses that a page hides from robots, as its script does for a visitor."""

from contextlib import suppress

from .dom import Element, Node, Text


def reveal_mail_addresses(root: Node) -> None:
    """Undoes Cloudflare's and Joomla's hiding. What cannot be decoded stays as it is."""
    for link in root.select('a[href*="/cdn-cgi/l/email-protection#"]'):
        with suppress(ValueError):
            link.attrs["href"] = "mailto:" + _from_cloudflare((link.attr("href") or "").partition("#")[2])
    for hidden in root.select("[data-cfemail]"):
        with suppress(ValueError):
            hidden.replace_with(Text(_from_cloudflare(hidden.attr("data-cfemail") or "")))
    for hidden in root.select("joomla-hidden-mail[first][last]"):
        with suppress(ValueError):
            hidden.replace_with(_from_joomla(hidden))


def _from_cloudflare(code: str) -> str:
    """The first byte is the key with which the others are scrambled."""
    key, *scrambled = bytes.fromhex(code)
    return bytes(byte ^ key for byte in scrambled).decode()


def _from_joomla(hidden: Element) -> Node:
    import base64

    text, first, last = (
        base64.b64decode(hidden.attr(name) or "").decode() for name in ("text", "first", "last")
    )
    shown = Text(text or f"{first}@{last}")
    if hidden.attr("is-link") != "1":
        return shown
    return Element("a", {"href": f"mailto:{first}@{last}"}, children=[shown])
