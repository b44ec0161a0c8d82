import threading
from pathlib import Path

import pytest
from loopback import Reply
from shop_pages import LAMP, item, listing, verdict

from wellworn.runtime import limits, load_workflow
from wellworn.runtime.fetch import Politeness, host_limits, politeness

EACH = "run.each(range({}), lambda n: ITEM.on(run.get(f'{{url}}{{n}}'))['name'])"


class Crowd:
    """A route that answers only when `size` requests are waiting, and notes the most that ever were."""

    def __init__(self, size):
        self.barrier = threading.Barrier(size, timeout=20)
        self.inside, self.most = [], 0

    def __call__(self, request):
        self.inside.append(request)
        self.barrier.wait()
        threading.Event().wait(0.02)  # Time for one too many to arrive.
        self.most = max(self.most, len(self.inside))
        self.inside.remove(request)
        return item(request.path[1:])


@pytest.mark.parametrize(
    ("loopback", "concurrency", "width"),
    [(False, None, limits.REQUESTS_A_HOST), (False, 8, 8), (True, 2, 2), (True, None, limits.CONCURRENCY)],
)
def test_requests_at_a_time(site, write_skill, monkeypatch, loopback, concurrency, width):
    monkeypatch.setattr(politeness, "is_loopback", lambda host: loopback)
    monkeypatch.setattr(
        host_limits, "_SLOW_SECONDS", 60
    )  # On a busy machine, the site would seem to struggle.
    site["/robots.txt"], site["*"] = "", (crowd := Crowd(width))
    outcome = load_workflow(write_skill(f"return {EACH.format(16)}")).run(politeness=Politeness(concurrency))
    assert (outcome.data, crowd.most) == ([str(n) for n in range(16)], width)


@pytest.mark.parametrize("status", [400, 403, 404, 410, 500])
def test_a_linked_page_that_fails_is_left_out(site, replay, status):
    site["/0"], site["/1"], site["/2"] = item("a"), Reply(status=status), item("c")
    outcome = replay(f"return {EACH.format(3)}")
    assert (outcome.exit_code, outcome.data) == (1, ["a", "c"])


def test_linked_pages_that_changed_are_stale_and_end_the_others(site, replay):
    site["/robots.txt"] = ""
    site["*"] = lambda request: (
        "<h1>Lamp</h1>" if int(request.path[1:]) < 20 else site.closed.wait() and item()
    )
    outcome = replay(f"return {EACH.format(200)}")
    assert (*verdict(outcome), outcome.data) == (2, "changed", None)
    site["/"] = item()
    assert replay().data == LAMP


def test_each_within_each(site, replay):
    site["/robots.txt"], site["*"] = "", lambda request: item(request.path[1:])
    assert replay(f"return run.each(range(20), lambda _: {EACH.format(3)})").data == [["0", "1", "2"]] * 20


def test_a_bug_inside_each_is_a_bug(replay):
    assert replay("return run.each([1, 0], lambda n: 1 / n)").exit_code == 70


@pytest.mark.parametrize(
    ("page", "code", "data"),
    [
        (item(), 0, [LAMP, LAMP]),
        (Reply(status=503), 1, [LAMP, None]),
        (Reply(status=410), 1, [LAMP, None]),
        ("<p>", 2, None),
    ],
)
def test_sites(site, make_site, replay, page, code, data):
    site["/"], other = item(), make_site({"/": page})
    outcome = replay(
        "return run.sites(lambda: ITEM.on(run.get(url)), lambda: ITEM.on(run.get(other_url)))",
        parameters=f"other_url: str = {other.url()!r}",
        schema={"items": {"type": "object"}},
    )
    assert (outcome.exit_code, outcome.data) == (code, data)


def test_sites_that_are_all_gone_are_stale(replay):
    outcome = replay("return run.sites(lambda: run.get(url + 'a'), lambda: run.get(url + 'b'))")
    assert (outcome.exit_code, outcome.reason) == (2, "gone")


@pytest.mark.parametrize(("total", "code", "data"), [(2, 0, 2), (3, 1, None)])
def test_a_result_that_needs_the_whole_list(site, replay, total, code, data):
    site["/"] = listing("ab", total=total)
    outcome = replay("return len(run.whole(ITEMS.on(run.get(url))))")
    assert (outcome.exit_code, outcome.data) == (code, data)


def test_items_are_read_while_later_ones_are_still_being_fetched(site, replay):
    read = threading.Event()
    site["/item"] = lambda request: read.set() or "<p>Item</p>"
    site["/later"] = lambda request: "<p>Later</p>" if read.wait(20) else Reply(status=403)
    site["/"] = "<p>First</p>"
    pages = "(run.get(url + path) for path in ('', 'later'))"
    outcome = replay(f"return run.each({pages}, lambda page: run.get(url + 'item').response.status)")
    assert outcome.data == [200, 200]


@pytest.mark.skipif(not Path("/proc/self/fd").is_dir(), reason="It counts open files as Linux lists them.")
def test_a_thread_that_has_fetched_leaves_no_files_open(site, write_skill):
    site["*"] = lambda request: item("Lamp")
    workflow = load_workflow(write_skill(f"return {EACH.format(2)}"))

    def files_after(threads):
        for _ in range(threads):
            (thread := threading.Thread(target=workflow.run)).start()
            thread.join()
        return len(list(Path("/proc/self/fd").iterdir()))

    before = files_after(1)
    assert files_after(20) < before + 20
