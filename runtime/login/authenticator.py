"""Keeps a run logged in: with the kept session while it lasts, else by logging in, and never often."""

import math
import re
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from ..checks import error_from_body, error_from_title, failure_of
from ..document import Document, Element
from ..fetch import HttpClient, Request, Response, cookie_key
from ..fetch.access import Login
from ..fetch.actions import Action, Click, Fill
from ..fetch.secrets import Secrets
from ..lexicon.logins import SIGN_OUT
from ..outcome import Partial, Stale, failure_of_status
from ..requests import default_button, submission
from .sessions import Session, SessionFile

if TYPE_CHECKING:
    from ..browser import Renderer

_LOG_OUT = f"(?i){SIGN_OUT.pattern}"
_GUARDED_SECONDS = 3_600
_PLACES_KEPT = 200


def password_box(page: Document) -> Element | None:
    boxes: list[Element] = page.root.select("input[type=password]") if page.kind == "html" else []
    return next(filter(page.shows, boxes), None)


def has_logout_control(page: Document) -> bool:
    """Whether a page offers to log out. It may be in a menu that is closed."""
    if page.kind != "html" or not re.search(_LOG_OUT, page.response.body.decode(errors="replace")):
        return False
    controls = page.root.select("a, button, form")
    said = (c.attr("action") or "" if c.tag == "form" else f"{c.attr('href')} {c.text:.40}" for c in controls)
    return any(re.search(_LOG_OUT, words) for words in said)


def _is_forbidden(response: Response) -> bool:
    """As an API says that a session is over, and as it may for other reasons."""
    load_error = response.browsed and response.browsed.load_error
    return response.status == 403 or bool(load_error and load_error.reason == "logged-out")


def _submits(action: Action) -> bool:
    return isinstance(action, Click) or (isinstance(action, Fill) and action.enter)


class Authenticator:
    """Does one login for one client, and renews its session. `renderer` gives the client's browser."""

    def __init__(
        self, login: Login, client: HttpClient, secrets: Secrets, renderer: Callable[[], "Renderer"]
    ) -> None:
        self._login, self._http, self._secrets, self._renderer = login, client, secrets, renderer
        typed = [value for _, value in login.fields] + [a.value for a in login.actions if isinstance(a, Fill)]
        self._file = SessionFile(login.url, [secrets.typed(value, login=True) for value in typed])
        self._session = Session()
        self._is_verified = False  # that the session was alive during this run
        self._is_untried = False  # It is new, and no page has been had with it.
        self._saw_logout_control = False
        client.name(login.url)
        self._use_session(self._file.load())

    def fetch(self, request: Request, send: Callable[[Request], Response]) -> Response:
        """The answer to a request, as one who is logged in gets it."""
        once = request.method != "GET" or any(map(_submits, request.actions))
        if not self._session.began:
            self._renew(0.0)
        elif request.actions and once and not self._is_verified:  # Find out before anything is clicked.
            self.fetch(replace(request, actions=()), send)
        elif once and not self._is_verified and not self._login_page_shows_session():
            self._renew(self._session.began)
        began = self._session.began
        response = send(request)
        if not self._is_logged_in(request, response):
            if self._is_untried and began == self._session.began:
                raise self._still_logged_out(request)
            self._renew(began)
            if once:
                message = f"The session lapsed at {request.url}, which is not sent twice. Run it again."
                raise Partial(message, "logged-out")
            if not self._is_logged_in(request, response := send(request)):
                raise self._still_logged_out(request)
        if self._is_untried or "set-cookie" in response.headers or response.browsed:
            self._update()
        self._is_verified, self._is_untried = True, False
        return response

    def log_in(self) -> None:
        """Log in now, whatever session is kept."""
        self._renew(self._session.began)

    def save_session(self, landing: Response, before: Response | None = None) -> None:
        """Keep the session that a login has just begun."""
        marked = has_logout_control(Document(landing)) and not (
            before and has_logout_control(Document(before))
        )
        storage = landing.browsed.storage if landing.browsed else []
        refusals = self._file.load().refusals
        self._session = Session(
            self._http.jar.cookies(), storage, marked, began=time.time(), refusals=refusals
        )
        self._is_verified = self._is_untried = True
        self._file.save(self._session)

    def _is_logged_in(self, request: Request, response: Response) -> bool:
        page = Document(response, request)
        if response.status >= 500 or response.status == 429:
            return True  # There is no telling, and a login would not help.
        if self._session.marked and has_logout_control(page) and response.status < 400:
            self._saw_logout_control = True
            return True
        if self._demands_login(page) or (_is_forbidden(response) and not self._is_verified):
            return False
        # Some sites show a visitor the same page with other prices, so an old session has to be proved.
        if self._is_verified and not (self._saw_logout_control and self._links_to_login(page)):
            return True
        if self._is_untried or (response.status < 400 and self._requires_login(request)):
            return True
        return self._login_page_shows_session()

    def _requires_login(self, request: Request) -> bool:
        """Whether this page is refused to a client with no session. A yes is cached for a while."""
        place, session = request.url.partition("?")[0], self._session
        if time.time() < session.guarded.get(place, 0):
            return True
        if request.method != "GET":
            return False
        request = replace(request, actions=())
        if request.via == "http":
            answer = self._http.anonymous().fetch(self._secrets.revealed(request))
        else:
            with closing(self._renderer().anonymous()) as renderer:
                answer = renderer.render(request, self._secrets)
        if guarded := _is_forbidden(answer) or self._demands_login(Document(answer, request)):
            recent = dict(list(session.guarded.items())[-_PLACES_KEPT:])
            self._save(replace(session, guarded=recent | {place: time.time() + _GUARDED_SECONDS}))
        return guarded

    def _demands_login(self, page: Document) -> bool:
        if page.response.status == 401:
            return True
        asked, landed, login = (urlsplit(url)[:3] for url in (page.request.url, page.url, self._login.url))
        if password_box(page) is None:
            return landed == login != asked and login[2].strip("/") != "" and bool(self._login.actions)
        said = error_from_body(page)
        return not has_logout_control(page) and (
            landed != asked or landed == login or bool(said and said.kind == "logged-out")
        )

    def _links_to_login(self, page: Document) -> bool:
        links: list[Element] = page.root.select("a[href], form[action]") if page.kind == "html" else []
        path = urlsplit(self._login.url).path
        return any(
            urlsplit(page.absolute(e.attr("href") or e.attr("action") or "")).path == path for e in links
        )

    def _login_page_shows_session(self) -> bool:
        response = self._load(self._login.url)
        page, moved = Document(response), response.url != self._login.url
        if response.status >= 400:
            return False
        return (
            has_logout_control(page)
            if self._session.marked
            else moved and not password_box(page) and not self._login.actions
        )

    def _use_session(self, session: Session) -> None:
        self._session = session
        self._http.jar.add(session.cookies)
        if session.storage:
            self._renderer().storage = session.storage

    def _update(self) -> None:
        """Keep the session's cookies as the site renews them. Others would carry one run's state into the next."""
        session, now = self._session, {cookie_key(cookie): cookie for cookie in self._http.jar.cookies()}
        cookies = [now.get(cookie_key(cookie), cookie) for cookie in session.cookies]
        changed = [c["value"] for c in cookies] != [c["value"] for c in session.cookies]
        if changed or (self._is_untried and session.refusals):
            self._save(
                replace(session, cookies=cookies, refusals=0 if self._is_untried else session.refusals)
            )

    def _save(self, session: Session) -> None:
        self._session = session
        if (kept := self._file.load()).began == session.began and not kept.pause:
            self._file.save(session)

    def _renew(self, expired: float) -> None:
        with self._file.locked():
            kept = self._file.load()
            if kept.began and kept.began != expired:  # Another run has logged in since.
                self._is_verified = True
                return self._use_session(kept)
            if kept.pause:
                raise self._paused_error("The last login did not work", kept)
            self._file.save(kept)  # If a refusal could not be noted, every run would try the password again.
            self._http.jar.drop(self._session.cookies)
            before, landing = self._by_browser() if self._login.actions else self._by_form()
            page = Document(landing)
            failure = failure_of_status(landing.status, self._login.url)
            if failure and failure.reason in ("down", "rate-limited"):
                raise failure
            if landing.status in (400, 401, 403, 422) or (
                password_box(page) and not has_logout_control(page)
            ):
                raise self._refused(f"{self._login.url} refused the login", Session())
            return self.save_session(landing, before)

    def _past_a_400(self, landing: Response, *, was_redirected: bool) -> Response:
        """The page after a good login may itself fail. Gives one that shows the session, if any does."""
        if landing.status != 400 or landing.url == self._login.url:
            return landing
        for url in (landing.url, self._login.url):
            again = self._load(url)
            is_the_landing = was_redirected and again.url == landing.url
            if again.status < 400 and (is_the_landing or has_logout_control(Document(again))):
                return again
        return landing

    def _load(self, url: str) -> Response:
        if self._login.actions:
            return self._renderer().render(Request(url, via="browser"), self._secrets)
        return self._http.fetch(Request(url))

    def _by_browser(self) -> tuple[Response | None, Response]:
        renderer = self._renderer()
        renderer.close()
        renderer.storage = []
        request = Request(self._login.url, via="browser", actions=self._login.actions)
        landing = renderer.render(request, self._secrets, login=True)
        return None, self._past_a_400(landing, was_redirected=False)  # A browser does not tell.

    def _by_form(self) -> tuple[Response, Response]:
        url, fields = self._login.url, dict(self._login.fields)
        page = Document(self._http.fetch(Request(url)), Request(url))
        if failure := failure_of_status(page.response.status, url) if page.response.status != 401 else None:
            raise failure
        forms: list[Element] = page.root.select("form") if page.kind == "html" else []
        fitting = [
            form for form in forms if fields.keys() <= {box.attr("name") for box in form.select("[name]")}
        ]
        if not fitting:
            said = error_from_title(page) or error_from_body(page)
            if said and said.kind not in ("gone", "logged-out"):
                raise failure_of(said)
            raise Stale(
                f"{page.url} has no login form with the fields {', '.join(fields)}. Learn the login again."
            )
        # The form to register has more password fields.
        form = min(fitting, key=lambda form: len(form.select("input[type=password]")))
        typed = {name: self._secrets.typed(value, login=True) for name, value in fields.items()}
        request = submission(page, form, typed, default_button(form))
        for place in (page.url, request.url):
            self._secrets.check_destination(" ".join(fields.values()), place)
        if request.method != "POST":
            raise Stale(
                f"The login form on {page.url} would put the password in an address, so it was not sent."
            )
        origin = "://".join(urlsplit(page.url)[:2])
        landing = self._http.fetch(replace(request, headers=(*request.headers, ("Origin", origin))))
        if landing.url != request.url:
            landing = self._past_a_400(landing, was_redirected=True)
        return page.response, landing

    def _still_logged_out(self, request: Request) -> Partial:
        """The session may be good for other pages, so it is kept."""
        self._is_untried = False
        return self._refused(f"{request.url} still asks for a login after logging in", self._session)

    def _refused(self, why: str, session: Session) -> Partial:
        if not (kept := self._file.load()).pause:
            self._file.save(kept := replace(session, refusals=kept.refusals + 1, refused=time.time()))
        self._session = kept
        return self._paused_error(why, kept)

    def _paused_error(self, why: str, session: Session) -> Partial:
        names = ", ".join(self._secrets.access.secrets) or "what is typed"
        return Partial(
            f"{why}. Check {names}. The same values are not tried for {math.ceil(session.pause / 60)} minutes, "
            f"unless you delete {self._file.path}.",
            "logged-out",
        )
