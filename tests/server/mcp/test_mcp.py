"""`wellworn mcp`, through the official client over stdio, with no model."""

import asyncio
import json
import os
import sys
import threading
import time

from kettles import KETTLES, only, page, path_of, stock
from mcp import Client, StdioServerParameters


def talk(folder, options, conversation):
    async def main():
        command = ["-m", "wellworn.cli", "mcp", *options]
        server = StdioServerParameters(command=sys.executable, args=command, cwd=folder, env=dict(os.environ))
        async with Client(server, read_timeout_seconds=120) as client:

            async def call(name, /, fails=False, **arguments):
                result = await client.call_tool(name, arguments)
                assert result.is_error == fails, result.content[0].text
                return result.content[0].text

            await conversation(client, call)

    asyncio.run(main())


def test_a_coding_agent_explores_compiles_and_runs(site, tmp_path, wellworn):
    stock(site, per_page=2)
    hits, birch = site.url("/search?q=Birch"), only(KETTLES[1::3])

    async def conversation(client, call):
        names = {tool.name for tool in (await client.list_tools()).tools}
        assert names >= {"start", "scrape", "extract", "map", "bash", "playbook", "compile", "run"}
        assert "e-commerce" in await call(
            "start", task="Kettles of a maker", urls=[site.url()], params={"maker": "Birch"}
        )
        assert "Glass kettle" in await call("scrape", url=hits)
        assert "is not on any" in await call("compile", True, name="by-maker", data=[{"name": "Gold kettle"}])
        assert 'call compile with data="/data/search.json"' in await call(
            "extract", url=hits, records=birch[:2]
        )
        assert "\n3\n" in await call("bash", command="jq length search.json")
        assert "Every run will" in await call("compile", name="by-maker", data="/data/search.json")
        assert not (tmp_path / "workflows").exists()
        assert "Wrote" in await call("compile", name="by-maker", data="/data/search.json")
        assert "already holds" in await call("compile", True, name="by-maker", data="/data/search.json")
        assert "Tin kettle" in await call("run", name="by-maker", params={"maker": "Cedar"})

        await call("start", task="The copper kettle", urls=[site.url()], json_schema={"name": "", "price": 0})
        await call("scrape", True, url=site.url(path_of(KETTLES[0])))  # No page has linked to it yet.
        await call("scrape", url=site.url("/all"))
        await call("scrape", url=site.url(path_of(KETTLES[0])))
        await call("compile", name="copper", data=only(KETTLES)[0])
        await call("review", accept=True)
        site[path_of(KETTLES[0])] = page("<div><u>Another thing</u></div>", "Shop")
        assert "wellworn heal" in await call("run", True, name="copper")

        site[path_of(KETTLES[0])] = page("<h1>Copper kettle</h1><div><u>$299.50</u> <q>$312.95</q></div>")
        assert "call heal with values" in await call("heal", True, name="copper")
        assert "not been shown" in await call("heal", True, name="copper", accept=True)
        assert "no field 'cost'" in await call("heal", True, name="copper", values={"cost": 1})
        assert "price: [" in await call("heal", name="copper", values={"price": 299.5})
        await call("run", True, name="copper")
        assert "Healed" in await call("heal", name="copper", accept=True)
        assert "299.5" in await call("run", name="copper")
        assert "nothing is broken" in await call("heal", name="copper")

    talk(tmp_path, ["--allow", site.origin], conversation)
    assert json.loads(wellworn("run", "workflows/by-maker").stdout) == birch


def test_a_run_names_its_nulls_and_withheld_records(site, tmp_path):
    def stall(*prices):
        names = ("Oak oar", "Tin cup", "Fog horn", "Sail twine")
        items = (f"<li><h2>{n}</h2><b class=price>{p}</b></li>" for n, p in zip(names, prices, strict=True))
        site["/"] = page(f"<ul class=goods>{''.join(items)}</ul>", "Stall")

    async def conversation(_client, call):
        stall("$61.50", "$4.25", "$19.75", "$7.10")
        await call("scrape", url=site.url())
        examples = [{"name": "Oak oar", "price": 61.5}, {"name": "Tin cup", "price": 4.25}]
        await call("compile", name="stall", data=examples, only_examples=True)
        await call("review", accept=True)
        stall("$61.50", "Sold out", "$19.75 $22.00", "$7.10")
        answer = await call("run", True, name="stall")
        assert "nulls: 1, withheld: 1" in answer
        assert "says 'Sold out'" in answer
        names = await call("bash", command="jq -c '[.[][].record.name]' stall-gaps.json")
        assert '["Tin cup","Fog horn"]' in names

    talk(tmp_path, ["--allow", site.origin], conversation)


def test_the_client_heals_a_skill_with_what_the_page_shows(site, tmp_path):
    site["/"] = page("<h1>Nimbus Pro</h1><p class=price>$24.00</p>", "Plans")

    async def conversation(_client, call):
        await call("scrape", url=site.url())
        await call("compile", name="plan", data={"name": "Nimbus Pro", "price": 24})
        await call("review", accept=True)
        assert "nothing is broken" in await call("heal", name="plan")
        site["/"] = page("<h1>Nimbus Pro</h1><b class=y>$290.00</b> or <b class=m>$29.00</b>", "Plans")
        await call("heal", True, name="plan", accept=True)
        assert 'price: [2] "$29.00"' in await call("heal", name="plan", values=[{"price": 29}])
        await call("run", True, name="plan")
        assert "Healed" in await call("heal", name="plan", accept=True)
        assert '"price": 29' in await call("run", name="plan")

    talk(tmp_path, ["--allow", site.origin], conversation)


def test_the_client_stays_within_what_the_user_allowed(site, make_site, tmp_path):
    stock(site)
    stock(other := make_site())

    async def conversation(client, call):
        await call("scrape", url=site.url("/all"))
        await call("compile", name="kettles", data=only(KETTLES[:3]), only_examples=True)
        await call("review", accept=True)
        assert "private address" in await call("run", True, name="kettles", params={"url": other.url("/all")})
        assert "no parameter" in await call("run", True, name="kettles", params={"colour": "red"})
        assert "There are: kettles" in await call("run", True, name="absent")
        assert "cannot be a skill's name" in await call("compile", True, name="../out", data=only(KETTLES))
        assert "wrong arguments" in await call("scrape", True)
        assert "no tool" in await call("browse", True)
        await call("start", task="Look inside", urls=[other.url()])
        assert "--allow ORIGIN" in await call("scrape", True, url=other.url())

    talk(tmp_path, ["--allow", site.origin], conversation)
    assert other.requests == []
    assert [path.name for path in tmp_path.iterdir()] == ["workflows"]


def test_each_tool_says_what_it_may_do(tmp_path, monkeypatch):
    monkeypatch.setenv("WELLWORN_SEARCH", "ddgs")  # It is listed, and never called.

    async def conversation(client, call):
        hints = {tool.name: tool.annotations for tool in (await client.list_tools()).tools}

        def named(hint, value):
            return {name for name, each in hints.items() if getattr(each, hint) is value}

        assert named("read_only_hint", True) == {"scrape", "extract", "search", "map", "playbook"}
        assert hints.keys() - named("destructive_hint", False) - {"interact"} == {
            "compile",
            "review",
            "run",
            "heal",
        }
        assert named("open_world_hint", False) == {"bash", "playbook"}

    talk(tmp_path, [], conversation)


def test_a_long_call_tells_its_progress_and_stops_when_it_is_cancelled(site, tmp_path, monkeypatch):
    monkeypatch.setenv("WELLWORN_TIMEOUT", "600")  # Only the cancellation can end a request.
    stock(site, per_page=3)
    listing, hung_up = site.routes["/all"], threading.Event()

    def endless():
        try:
            while not site.closed.is_set():
                yield b" "
                time.sleep(0.02)
        finally:
            hung_up.set()

    site["/all?page=3"] = lambda request: endless()
    extract = {"url": site.url("/all"), "records": only(KETTLES[:3])}

    async def conversation(client, call):
        told, is_stuck = [], asyncio.Event()

        async def on_progress(progress, total, message):
            told.append((progress, message))
            if len(told) > 1 and message == "extract: pages fetched: 2" and "/all?page=3" in site.visited:
                is_stuck.set()

        await call("start", task="All kettles", urls=[site.url("/all")])
        slow = asyncio.create_task(client.call_tool("extract", extract, progress_callback=on_progress))
        await asyncio.wait_for(is_stuck.wait(), 60)
        assert told[0][0] < told[1][0]
        assert "\n2\n" in await call("bash", command="echo 2")  # Other calls go on meanwhile.
        assert not hung_up.is_set()
        slow.cancel()
        assert await asyncio.to_thread(hung_up.wait, 60)

        site["/all?page=3"] = listing
        assert "Saved 9 records" in await call("extract", **extract)

    talk(tmp_path, ["--allow", site.origin], conversation)
