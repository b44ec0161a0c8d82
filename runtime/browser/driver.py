"""Acts on a Playwright page. Firecrawl's browser is sent this very file, so it imports nothing of ours."""

import asyncio
import re
import time
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

Data = dict[str, Any]

_QUIET_SECONDS = 0.25  # seconds with no change, after which a page is taken to be done
_LONGEST_SETTLE = 4  # the longest wait for a page that keeps changing, or for another site's answer
_POLLING_AFTER = 10  # after which new requests are taken for polling, and are not waited for
_EVALUATE_TRIES = 2
_FIND_SECONDS = 10  # for a control to appear
_FIND_OPTIONAL_SECONDS = 1


class Stop(Exception):
    """An action cannot go on. Its arguments are a kind (missing, limit, incomplete or guard) and a message."""


class OpenRequests:
    """A page's requests that are under way, with their addresses and starts, and when that last `changed`."""

    def __init__(self) -> None:
        self.open: dict[Any, tuple[str, float]] = {}
        self.changed = 0.0
        self._ended = asyncio.Event()
        self.status: int | None = None  # of the last page that the job has opened

    def begin(self, request: Any, url: str) -> None:
        self.changed = time.monotonic()
        self.open[request] = url, self.changed

    def end(self, request: Any) -> None:
        if self.open.pop(request, None):
            self.changed = time.monotonic()
            self._ended.set()

    async def next_end(self, seconds: float) -> None:
        self._ended.clear()
        with suppress(asyncio.TimeoutError):
            await asyncio.wait_for(self._ended.wait(), seconds)


async def perform(page: Any, job: Data, requests: OpenRequests | None = None) -> Data:
    """Go to the job's `url`, if it has one, and do its `actions`. Gives the page, and how many were `done`.

    A caller that gives `requests` keeps them up to date.
    """
    driver = _Driver(page, job, requests or OpenRequests())
    for event, listener in (listeners := {} if requests else driver.listeners()).items():
        page.on(event, listener)
    try:
        await asyncio.wait_for(driver.run(), job["seconds"])
    except Stop as stop:
        driver.result["error"] = list(stop.args)
    except asyncio.TimeoutError:  # noqa: UP041 (Firecrawl's Python may be older than ours.)
        return driver.result | {"error": ["limit", f"it took more than {job['seconds']:g} seconds"]}
    except Exception as error:
        return driver.result | {"error": ["down", str(error).partition("\n")[0]]}
    finally:
        for event, listener in listeners.items():
            page.remove_listener(event, listener)
    html = await driver.html(page.main_frame)
    controls = await driver.controls(page.main_frame, []) if job["controls"] else []
    return driver.result | {"status": driver.status(), "url": page.url, "html": html, "controls": controls}


class _Driver:
    """Does one job's actions, and waits for the page to settle after each."""

    def __init__(self, page: Any, job: Data, requests: OpenRequests) -> None:
        self._page, self._job, self._scripts = page, job, job["scripts"]
        self._requests = requests
        requests.status = None
        self.result: Data = {"done": 0, "begun": 0}

    def listeners(self) -> Data:
        def began(request: Any) -> None:
            if request.resource_type in ("document", "script", "xhr", "fetch", "stylesheet"):
                self._requests.begin(request, request.url)

        def ended(request: Any) -> None:
            self._requests.end(request)

        def answered(response: Any) -> None:
            if response.request.is_navigation_request() and response.frame == self._page.main_frame:
                self._requests.status = response.status

        return {"request": began, "requestfinished": ended, "requestfailed": ended, "response": answered}

    def status(self) -> int | None:
        return self._requests.status

    async def run(self) -> None:
        self._page.set_default_timeout(self._job["seconds"] * 1000 + 1000)
        if self._job["url"]:
            await self._page.goto(self._job["url"], wait_until="domcontentloaded")
        else:
            await self._evaluate(self._page.main_frame, "watch")
        if self._job["url"] or not self._job["actions"]:
            await self._settle()
        if (self._requests.status or 200) >= 400:
            return
        for action in self._job["actions"]:
            await getattr(self, f"_{action['do']}")(await self._frame(action), action)
            self.result["done"] += 1

    async def _evaluate(self, frame: Any, script: str, argument: object = None) -> Any:
        for _ in range(_EVALUATE_TRIES):
            with suppress(Exception):  # The page has gone on to another.
                return await frame.evaluate(self._scripts[script], argument)
            await self._settle()
        return await frame.evaluate(self._scripts[script], argument)

    async def _settle(self, quiet: float | None = None) -> None:
        """Wait until the page has had no request under way, no work to do and no change for `quiet` seconds."""
        quiet = _QUIET_SECONDS if quiet is None else quiet
        started = changed = idle = time.monotonic()
        before = None
        while True:
            while self._is_loading(started):
                await self._requests.next_end(0.25)
                idle = time.monotonic()
            states: list[Any] = []
            for frame in self._page.frames:
                with suppress(Exception):  # It is going to another page.
                    states.append(await asyncio.wait_for(frame.evaluate(self._scripts["state"]), 1))
            now = time.monotonic()
            if not states:
                idle = now
            is_busy = not states or any(busy for busy, *_ in states) or self._is_loading(started)
            if is_busy or states != before:
                before, changed = states, now
            left = quiet - (now - max(changed, self._requests.changed))
            if (left <= 0 and not is_busy) or now - idle > _LONGEST_SETTLE:
                return
            await asyncio.sleep(0.03 if is_busy else left)

    def _is_loading(self, since: float) -> bool:
        now, site = time.monotonic(), _site(self._page.url)
        return any(
            began - since < _POLLING_AFTER and (_site(url) == site or now - began < _LONGEST_SETTLE)
            for url, began in self._requests.open.values()
        )

    async def _frame(self, action: Data) -> Any:
        frame = self._page.main_frame
        for selector in filter(None, action.get("frame", "").split(" >> ")):
            element = await (await self._find(frame, {"selector": selector})).element_handle()
            if (frame := await element.content_frame()) is None:
                raise Stop("missing", f"{selector} is no frame")
        return frame

    def _locator(self, frame: Any, action: Data) -> Any:
        found = frame.locator(f"css={action['selector']}").filter(visible=True)
        if "text" in action:
            spaced = r"\s+".join(re.escape(word) for word in action["text"].split())
            found = found.filter(has_text=re.compile(rf"^\s*{spaced}\s*$"))
        return found.first

    async def _find(self, frame: Any, action: Data) -> Any:
        seconds = _FIND_OPTIONAL_SECONDS if action.get("optional") else _FIND_SECONDS
        control, until = (
            self._locator(frame, action),
            time.monotonic() + min(seconds, self._job["seconds"] / 2),
        )
        while not await control.count():
            if time.monotonic() > until:
                raise Stop("missing", f"{_named(action)} was not found")
            await asyncio.sleep(0.05)
        return control

    async def _press(self, control: Any, action: Data) -> None:
        await control.evaluate(self._scripts["same_tab"])
        until = time.monotonic() + _FIND_SECONDS
        while not await control.is_enabled():
            if time.monotonic() > until:
                raise Stop("missing", f"{_named(action)} is disabled")
            await asyncio.sleep(0.05)
        is_free = False
        with suppress(Exception):
            if not await control.evaluate(self._scripts["covered"]):
                await control.click(trial=True, timeout=_FIND_SECONDS * 300)
                is_free = True
        self.result["begun"] += 1
        # Under a cookie notice it is pressed as a keyboard would, so the notice need not be answered.
        await (control.click(no_wait_after=True) if is_free else control.dispatch_event("click"))
        await self._settle()

    async def _click(self, frame: Any, action: Data) -> None:
        if action.get("repeat"):
            # A short list needs no such control. But where another says the like, it has been renamed.
            if not await self._locator(frame, action).count():
                for line in await self._lines(frame):
                    if len(line) < 200 and re.fullmatch(self._job["more"], line):
                        raise Stop("missing", f"{_named(action)} was not found, and the page says {line!r}")

            async def once() -> bool:
                control = self._locator(frame, action)
                if there := await control.count() and await control.is_enabled():
                    await self._press(control, action)
                return bool(there)

            return await self._to_the_end(frame, action, once)
        try:
            control = await self._find(frame, action)
        except Stop:
            if action.get("optional"):
                return None
            raise
        return await self._press(control, action)

    async def _fill(self, frame: Any, action: Data) -> None:
        box = await self._find(frame, action)
        if "origins" in action:
            for origin in await box.evaluate(self._scripts["destinations"]):
                if any(origin != own for own in action["origins"]):
                    message = f"a secret of {action['origins'][0]} would go to {origin}, so it was not typed"
                    raise Stop("guard", message)
        await box.fill(action["value"], timeout=_FIND_SECONDS * 1000)
        await box.press("End")  # Some boxes listen for keys only.
        if action.get("enter"):
            self.result["begun"] += 1
            await box.press("Enter", no_wait_after=True)
        await self._settle()

    async def _select(self, frame: Any, action: Data) -> None:
        box = await self._find(frame, action)
        try:
            await box.select_option(action["value"], timeout=_FIND_SECONDS * 300)
        except Exception:
            raise Stop("missing", f"{_named(action)} has no option {action['value']!r}") from None
        await self._settle()

    async def _scroll(self, frame: Any, action: Data) -> None:
        async def once() -> bool:
            await self._evaluate(frame, "scroll", False)
            await self._settle()
            return True

        async def hurry() -> bool:
            """Says whether the page has only grown, and so can be scrolled on without a pause or a closer look."""
            await self._evaluate(frame, "scroll_on")
            await self._settle(0)
            return await self._evaluate(frame, "has_grown")

        await self._to_the_end(frame, action, once, None if "times" in action else hurry)

    async def _to_the_end(self, frame: Any, action: Data, once: Any, hurry: Any = None) -> None:
        """Do it again while the page grows. `hurry` is a quicker way, for as long as that works."""
        lines = await self._lines(frame)
        for _ in range(action.get("times", self._job["most"])):
            if hurry and await hurry():
                continue
            if not await once():
                return
            before, lines = lines, await self._lines(frame)
            lost = set(before).difference(lines)
            if len(lost) >= 5 and "times" not in action:
                await self._evaluate(frame, "scroll", True)
                await self._settle()
                back = lost.intersection(await self._lines(frame))
                if 2 * len(back) > len(lost) or 2 * len(lost) > len(before):
                    raise Stop(
                        "incomplete", "its list drops records as it goes on, so no one page has them all"
                    )
            if len(lines) <= len(before):
                return
        if "times" not in action:
            raise Stop("limit", f"its list goes on past the limit of {self._job['most']} pages")

    async def _lines(self, frame: Any) -> list[str]:
        text: str = await self._evaluate(frame, "text")
        return [line for line in text.split("\n") if any(map(str.isalpha, line))]

    async def _wait(self, frame: Any, action: Data) -> None:
        if "text" not in action:
            await asyncio.sleep(action.get("seconds", 1))
        until = time.monotonic() + action.get("seconds", min(30, self._job["seconds"] / 2))
        while "text" in action:
            texts = [await self._evaluate(one, "text") for one in (frame, *frame.child_frames)]
            if " ".join(action["text"].casefold().split()) in " ".join(" ".join(texts).casefold().split()):
                break
            if time.monotonic() > until:
                raise Stop("missing", f"the words {action['text']!r} did not appear")
            await asyncio.sleep(0.1)
        await self._settle()

    async def html(self, frame: Any) -> str:
        for child in _loaded(frame):
            with suppress(Exception):  # It has just been taken out.
                element = await child.frame_element()
                kept = [await self.html(child), await element.evaluate(self._scripts["frame"])]
                await element.evaluate(self._scripts["keep_frame"], kept)
        return await self._evaluate(frame, "snapshot", frame != self._page.main_frame)

    async def controls(self, frame: Any, path: list[str]) -> list[Data]:
        own: list[Data] = await self._evaluate(frame, "controls")
        found = [control | {"frame": " >> ".join(path) or None} for control in own]
        for child in _loaded(frame):
            with suppress(Exception):
                if selector := await (await child.frame_element()).evaluate(self._scripts["frame"]):
                    found += await self.controls(child, [*path, selector])
        return found


def _loaded(frame: Any) -> list[Any]:
    return [child for child in frame.child_frames if child.url and not child.url.startswith("chrome-error:")]


def _site(url: str) -> list[str]:
    return (urlsplit(url).hostname or "").split(".")[-2:]


def _named(action: Data) -> str:
    return action["selector"] + (f" saying {action['text']!r}" if "text" in action else "")
