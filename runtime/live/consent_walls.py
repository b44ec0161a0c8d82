"""Passes a consent wall by its refusing button, where that is a plain form or link. Nothing is ever accepted."""

from typing import cast

from ..document import Document, is_consent_wall, may_be_a_wall, notice_buttons
from ..fetch import HttpClient, Request, Response, is_same_site, origin_of
from ..outcome import Partial, PartialReason
from ..requests import submission

_TYPED = "textarea, input:not([type=hidden], [type=submit], [type=button], [type=checkbox], [type=radio])"


class ConsentWalls:
    """Fetches pages, and refuses cookies where a wall asks. Where that has not helped, it is not tried again."""

    def __init__(self, client: HttpClient) -> None:
        self._http = client
        self._closed: set[object] = set()

    def fetch(self, request: Request) -> Response:
        response = self._http.fetch(request)
        if request.method != "GET" or origin_of(request.url) in self._closed:
            return response
        if not (wall := _wall(request, response)) or not (refusal := _refusal(wall)):
            return response
        try:
            answer = self._http.fetch(refusal)
        except Partial as failure:
            message = f"{request.url} shows a consent wall, and refusing it failed: {failure}"
            raise Partial(message, cast("PartialReason", failure.reason)) from None
        is_back = answer.status == 200 and answer.url == request.url != refusal.url and not request.headers
        answer = answer if is_back else self._http.fetch(request)
        if _wall(request, answer):
            self._closed.add(origin_of(request.url))
        return answer


def _wall(request: Request, response: Response) -> Document | None:
    is_html = "html" in response.headers.get("content-type", "")
    if not is_html or not may_be_a_wall(request.url, response.url, response.body):
        return None
    return page if is_consent_wall(page := Document(response, request)) else None


def _refusal(page: Document) -> Request | None:
    """What the refusing button sends, if that goes to the wall's own site and has nothing to type."""
    for button in notice_buttons(page, "refuse"):
        form, link = button.closest("form"), (button.attr("href") or "").strip()
        if link and link[0] != "#":
            request = Request(page.absolute(link))
        elif form and button.matches(
            "button:not([type=button], [formaction]), [type=submit]:not([formaction])"
        ):
            if form.select_one(_TYPED):
                continue
            request = submission(page, form, {}, button)
        else:
            continue
        if origin_of(request.url) and is_same_site(request.url, page.url):
            return request
    return None
