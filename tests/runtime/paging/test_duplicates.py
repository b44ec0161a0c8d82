"""Records that stand twice, and equal rows that are two records."""

import pytest

RECORDS = "Records(css('li'), name=Field(css('b')), seen=Field(css('i'), read=number()))"


def item(name, link=None, seen=5, marks="", more=""):
    title = f"<b>{name}</b>" if link is None else f'<a href="{link}"><b>{name}</b></a>'
    return f"<li {marks}>{title} <i>{seen}</i> {more}</li>"


def linked(names):
    return [item(name, f"/t/{name}") for name in names]


def by(name, author):
    return item(name, more=f'<a href="/u/{author}">{author}</a>')


@pytest.fixture
def names(site, replay):
    """Serves these pages of one list, and gives the names that a run reads."""

    def run(*pages, records=RECORDS):
        for number, items in enumerate(pages, 1):
            onward = f'<a href="/?page={number + 1}">Next</a>' * (number < len(pages))
            site[f"/?page={number}" if number > 1 else "/"] = (
                items
                if isinstance(items, dict)
                else f"<html><body><ul>{''.join(items)}</ul>{onward}</body></html>"
            )
        outcome = replay(
            f"rows = {records}\nreturn [row for page in run.pages(run.get(url)) for row in rows.on(page)]"
        )
        assert outcome.problems == []
        return "".join(row["name"] for row in outcome.data)

    return run


ONCE = {
    "pinned above its page": ([linked("eab"), linked("cd"), linked("ef")], "eabcdf"),
    "pinned on its own page": ([[item("b", "/t/b", marks='class="top"', more="Pinned"), *linked("abc")]], "bac"),
    "pinned with a link to all such": ([[item("e", "/t/e").replace(">", '><a href="/pins">📌</a>', 1), *linked("ab")], linked("cde")], "eabcd"),
    "pinned on every page": ([linked("zab"), linked("zcd"), linked("ze")], "zabcde"),
    "pushed on, with another count": ([linked("abc"), [item("c", "/t/c", seen=6), *linked("d")]], "abcd"),
    "with a session in its link": ([[item("a", "/t?n=1&sid=f0"), item("b", "/t?n=2&sid=f0")], [item("b", "/t?n=2"), item("c", "/t?n=3")]], "abc"),
    "by its id": ([[item("a", marks='id="top-71"'), item("b", marks='id="n-80"')], [item("a", marks='id="n-71"'), item("c", marks='id="n-9"')]], "abc"),
}  # fmt: skip
TWICE = {
    "no link": ([[item("a"), item("b"), item("a")], [item("b"), item("c")]], "ababc"),
    "other links": ([[item("a", "/t/1"), item("a", "/t/2")], [item("a", "/t/3")]], "aaa"),
    "a link that others share": ([[by("a", "kim"), by("b", "kim"), by("a", "kim")]], "aba"),
    "a kind of link that others share": ([[by("a", "lee"), by("b", "kim"), by("c", "kim"), by("a", "lee")]], "abca"),
    "twice in a row": ([linked("abbc")], "abbc"),
    "other figures of the same things": ([linked("ab"), [item("a", "/t/a", seen=8), item("b", "/t/b", seen=9)]], "abab"),
    "another day": ([[item("a", "/t/a", more="3 May"), item("a", "/t/a", more="9 May"), *linked("b")]], "aab"),
    "other ids": ([[item("a", "/t/a", marks='data-id="71"'), item("a", "/t/a", marks='data-id="75"')]], "aa"),
    "ids that count the rows": ([[item(n, marks=f'id="r{p}"') for p, n in enumerate(page)] for page in ("abc", "ab")], "abcab"),
}  # fmt: skip


@pytest.mark.parametrize("kind", ONCE | TWICE)
def test_a_record_is_given_once_only_if_its_link_or_id_says_so(names, kind):
    pages, expected = (ONCE | TWICE)[kind]
    assert names(*pages) == expected


def test_a_script_may_keep_them(names):
    assert names(linked("aba"), records=RECORDS.replace("name=", "allow('extras'), name=")) == "aba"


@pytest.mark.parametrize(("key", "expected"), [("id", "abc"), ("size", "abbc")])
def test_records_in_json(names, key, expected):
    first = {"items": [{key: 7, "name": "a"}, {key: 4, "name": "b"}], "next": "/?page=2"}
    second = {"items": [{key: 4, "name": "b"}, {key: 9, "name": "c"}]}
    assert names(first, second, records="Records(path('items'), name=Field(path('name')))") == expected


def test_a_script_may_change_its_rows_before_the_next_page_is_read(site, replay):
    site["/"] = f'<html><body><ul>{"".join(linked("zab"))}</ul><a href="/?page=2">Next</a></body></html>'
    site["/?page=2"] = f"<html><body><ul>{''.join(linked('zc'))}</ul></body></html>"
    pages = "run.pages(run.get(url))"
    outcome = replay(
        f"rows = {RECORDS}\nreturn [row.pop('name') for page in {pages} for row in rows.on(page)]"
    )
    assert outcome.data == list("zabc")


def test_a_run_lets_go_of_the_pages_of_a_list_that_it_has_read(site, replay):
    site["/"] = f"<html><body><ul>{''.join(linked('ab'))}</ul></body></html>"
    outcome = replay(
        f"""
        import weakref
        rows, first = {RECORDS}, run.get(url)
        read, kept = [row for page in run.pages(first) for row in rows.on(page)], weakref.ref(first)
        del first
        return {{"records": len(read), "is_kept": kept() is not None}}
        """
    )
    assert outcome.data == {"records": 2, "is_kept": False}
