"""Routes the requests that need more than plain HTTP: secrets, a login, the browser or Firecrawl."""

import re
from collections.abc import Callable, Generator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, partial
from typing import TYPE_CHECKING

from ..document import Document
from ..fetch import Browsed, HttpClient, Request, Response, is_same_site, origin_of
from ..fetch.access import Access, Login
from ..fetch.secrets import Secrets
from ..lexicon.credentials import SESSION_HEADERS
from ..login import Authenticator
from ..outcome import Failure, Partial
from .consent_walls import ConsentWalls

if TYPE_CHECKING:
    from ..browser import Renderer
    from ..fetch.firecrawl import Firecrawl

_CREDENTIAL = re.compile(f"(?i).*{SESSION_HEADERS.pattern}.*")
_GRANTED = r'(?i)"((?:access|refresh|id|auth|session)_?token|jwt)"\s*:\s*"([^"]+)"'


def _renderer(client: HttpClient, exploring: bool, connect: "Callable[[], Firecrawl] | None") -> "Renderer":
    from ..browser import Renderer

    return Renderer(client, exploring, connect)


class Router:
    """Sends each request by its route, logged in if need be, and masks the secrets in its answer."""

    def __init__(
        self, client: HttpClient, exploring: bool, connect: "Callable[[], Firecrawl] | None"
    ) -> None:
        self._http, self._exploring = client, exploring
        self._renderer = cache(partial(_renderer, client, exploring, connect))
        self._walls = ConsentWalls(client)
        self._authenticators: dict[Login, Authenticator] = {}

    def close(self) -> None:
        if self._renderer.cache_info().currsize:
            self._renderer().close()

    def fetch(self, request: Request) -> Response:
        secrets = Secrets(request.access)
        if secrets.access.secrets:
            self._http.watch = secrets.check_leak
        send = partial(self._send, secrets)
        with _masking(secrets):
            for fixed in (login for login in secrets.access.logins if login.headers):
                self._http.headers[origin_of(fixed.url)] = secrets.headers_of(fixed)
            login = _login_for(request) if request.via != "firecrawl" else None
            response = self._authenticator(login, secrets).fetch(request, send) if login else send(request)
        response = self._with_credentials(response, secrets.access)
        return secrets.masked_response(_as_text_if_secret(response, secrets))

    def shows(self, request: Request) -> bool:
        """Whether a tab is open at this request's answer, so that further actions repeat none."""
        return self._renderer().shows(request)

    @contextmanager
    def with_request_check(self, permit: Callable[[Request], None]) -> Generator[None]:
        """Meanwhile, `permit` may refuse what a page sends, by raising `Partial`."""
        self._http.permit = permit
        try:
            yield
        finally:
            self._http.permit = None

    def log_in(self, login: Login, access: Access) -> None:
        """Log in now, to see that it works."""
        secrets = Secrets(access)
        self._http.watch = secrets.check_leak
        with _masking(secrets):
            self._authenticator(login, secrets).log_in()

    def save_session(self, login: Login, access: Access, landing: Response) -> None:
        """A login has been done step by step in the browser. Keep its session."""
        self._renderer().signed_in(landing)
        cookies = self._http.jar.cookies()
        authenticator = self._authenticator(login, Secrets(access))
        self._http.jar.add(cookies)  # over those of an earlier session
        authenticator.save_session(landing)

    def _authenticator(self, login: Login, secrets: Secrets) -> Authenticator:
        if login not in self._authenticators:
            self._authenticators[login] = Authenticator(login, self._http, secrets, self._renderer)
        return self._authenticators[login]

    def _send(self, secrets: Secrets, request: Request) -> Response:
        if request.via == "http":
            return self._walls.fetch(secrets.revealed(request))
        from ..browser import UnexpectedPage

        try:
            return self._renderer().render(request, secrets)
        except UnexpectedPage as unexpected:
            if unexpected.reason == "logged-out" and _login_for(request):
                return replace(unexpected.response, status=401)
            raise Partial(str(unexpected), unexpected.reason) from None  # pyright: ignore[reportArgumentType]

    def _with_credentials(self, response: Response, access: Access) -> Response:
        """The response with every credential listed as a cookie, so that a trace masks them wherever they stand."""
        held = [(cookie["name"], cookie["value"]) for cookie in self._http.jar.cookies()]
        if response.browsed:
            held += _tokens_in(response.browsed)
        access.cookies.update(value for _, value in held)
        lines = [response.headers.get("set-cookie", ""), *(f"{name}={value}" for name, value in held)]
        return replace(response, headers={**response.headers, "set-cookie": "\n".join(filter(None, lines))})


def _tokens_in(browsed: Browsed) -> list[tuple[str, str]]:
    """The names and values of the credentials in a browser's requests, responses and storage."""
    tokens: list[tuple[str, str]] = []
    for exchange in browsed.traffic:
        tokens += [header for header in exchange.request.headers if _CREDENTIAL.fullmatch(header[0])]
        tokens += re.findall(_GRANTED, exchange.response.body[:20_000].decode(errors="replace"))
    for origin in browsed.storage:
        tokens += [
            (i["name"], i["value"]) for i in origin["localStorage"] if _CREDENTIAL.fullmatch(i["name"])
        ]
    return tokens


@contextmanager
def _masking(secrets: Secrets) -> Generator[None]:
    try:
        yield
    except Failure as failure:
        failure.args = (secrets.masked(str(failure)),)
        raise failure from None


def _login_for(request: Request) -> Login | None:
    """That of the request's own site. A workflow that reads one site may log in at another."""
    if not request.access or not (logins := [one for one in request.access.logins if not one.headers]):
        return None
    own = [login for login in logins if origin_of(login.url) == origin_of(request.url)]
    own = own or [login for login in logins if is_same_site(login.url, request.url)]
    starts = {origin_of(url) for url in request.access.addresses} - {origin_of(login.url) for login in logins}
    return own[-1] if own else logins[-1] if starts == {origin_of(request.url)} else None


def _as_text_if_secret(response: Response, secrets: Secrets) -> Response:
    """A file that holds a secret, as its HTML: in its bytes the secret may be packed, or a mask break it."""
    page = Document(response)
    if page.format not in ("pdf", "workbook", "csv") or response.status != 200:
        return response
    texts = (body.decode(errors="replace") for body in (response.body, page.body))
    if all(secrets.masked(text) == text for text in texts):
        return response
    headers = {**response.headers, "content-type": "text/html; charset=utf-8"}
    return replace(response, headers=headers, body=page.body)
