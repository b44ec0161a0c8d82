"""A MediaWiki of towns on SQLite, edited through its Action API."""

import os
import re
from datetime import date, datetime
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from content import PEOPLE
from program import PAGE_SIZE, Edit, Program, Record, Task
from servers import call, free_port, output_of, php_server

_ROOT = Path("/usr/share/mediawiki")
_CATEGORIES = ("Market towns", "Ports", "Spa towns")
_SETTINGS = f"""
$wgDefaultSkin = file_get_contents(__DIR__ . '/skin');
$wgCategoryPagingLimit = {PAGE_SIZE};
$wgArticlePath = '/index.php/$1';
$wgCacheDirectory = __DIR__ . '/cache';
$wgLocalisationCacheConf['store'] = 'array';
$wgPingback = false;
$wgUseInstantCommons = false;
$wgEnableEmail = false;
$wgJobRunRate = 100;
$wgRateLimits = [];
$wgGroupPermissions['*']['move'] = true;
$wgGroupPermissions['*']['delete'] = true;
$wgGroupPermissions['*']['suppressredirect'] = true;
"""
_INFOBOX = """<table class="infobox wikitable" style="float: right">
<caption>{{PAGENAME}}</caption>
{{#if: {{{population|}}} | <tr><th>Population</th><td>{{{population}}}</td></tr> }}
{{#if: {{{founded|}}} | <tr><th>Founded</th><td>{{{founded}}}</td></tr> }}
{{#if: {{{mayor|}}} | <tr><th>Mayor</th><td>{{{mayor}}}</td></tr> }}
<tr><th>Railway station</th><td>{{{station}}}</td></tr>
</table>"""
_NOTICE = '<table class="ambox"><tr><td>This article needs more sources. (March 2024)</td></tr></table>'
_ARTICLE = """{notice}{{{{Infobox town
|population={population}
|founded={founded}
|mayor={mayor}
|station={station}
}}}}
{text}
== References ==
<references />
{categories}"""
_LIST = """These are the towns of the county.
{{| class="wikitable sortable"
! Town !! Population !! Founded !! Railway station
{rows}|}}
<references />"""
_ROW = "|-\n| [[{name}]] || {population} || {founded} || {station}\n"


class Site(Program):
    themes = ("vector", "vector-2022", "monobook", "timeless")

    def start(self) -> None:
        port, settings = free_port(), self.folder / "LocalSettings.php"
        self.origin = f"http://127.0.0.1:{port}"
        environment = os.environ | {"MW_CONFIG_FILE": str(settings)}
        options = {
            "dbtype": "sqlite", "dbpath": self.folder, "confpath": self.folder, "server": self.origin,
            "scriptpath": "", "pass": "for-this-run-only", "skins": "Vector,MonoBook,Timeless",
            "extensions": "Cite,ParserFunctions",
        }  # fmt: skip
        install = [word for name, value in options.items() for word in (f"--{name}", str(value))]
        output_of(
            ["php", _ROOT / "maintenance/install.php", *install, "County wiki", "Owner"], env=environment
        )
        settings.write_text(settings.read_text() + _SETTINGS)
        self.set_theme(self.themes[0])
        self.stack.enter_context(php_server(_ROOT, port, self.folder / "php.log", env=environment))
        self._write("Template:Infobox town", _INFOBOX)
        for name in ("Towns", *_CATEGORIES):
            self._write(f"Category:{name}", f"{name} of the county.")

    def _api(self, action: str, **values: object) -> Any:
        form = {"action": action, "format": "json", "formatversion": 2, **values}
        if action != "query":
            form["token"] = "+\\"  # That of a visitor who is not logged in.
        answer = call("POST", f"{self.origin}/api.php", urlencode(form).encode())
        if "error" in answer:
            raise RuntimeError(f"{action} failed: {answer['error']}")
        return answer

    def _write(self, title: str, text: str) -> None:
        self._api("edit", title=title, text=text)

    def set_theme(self, name: str) -> None:
        (self.folder / "skin").write_text(name)

    def records(self) -> list[Record]:
        """Also brings the page that lists them up to date, as its editors would."""
        answer = self._api(
            "query", generator="categorymembers", gcmtitle="Category:Towns", gcmlimit=50,
            prop="info|revisions", inprop="url", rvprop="content", rvslots="main",
        )  # fmt: skip
        pages = sorted(answer.get("query", {}).get("pages", []), key=lambda page: page["title"].upper())
        records = [_record(page) for page in pages]
        rows = "".join(_ROW.format(name=record["name"], **record["source"]) for record in records)
        self._write("List of towns", _LIST.format(rows=rows))
        return records

    def tasks(self, records: list[Record]) -> list[Task]:
        wiki = f"{self.origin}/index.php"
        return [
            Task(
                "table", f"{wiki}/List_of_towns", records, "name url population founded station", "footnote"
            ),
            Task("article", None, records, "name population founded mayor station categories", "source"),
            Task(
                "category with details",
                f"{wiki}/Category:Towns",
                records,
                "name url population mayor",
                "source",
            ),
        ]

    def add(self, title: str) -> None:
        source = {
            "notice": "",
            "population": self._population(),
            "founded": self._founded(),
            "mayor": self.pick.choice([*PEOPLE, ""]),
            "station": self.pick.choice(["Yes", "No"]),
            "text": self.content.sentence(),
            "categories": self._categories(self.pick.randint(0, 1)),
        }
        self._write(title, _ARTICLE.format(**source))

    def delete(self, record: Record) -> None:
        self._api("delete", title=record["name"])

    def rename(self, record: Record, title: str) -> None:
        allowed = re.sub(r"[<>|]", "-", title)
        self._api("move", to=allowed, noredirect=1, **{"from": record["name"]})

    def edits(self) -> dict[str, Edit]:
        return {
            "new figure": lambda record: self._update(record, population=self._population()),
            "new date": lambda record: self._update(record, founded=self._founded()),
            "close or reopen": lambda record: self._update(
                record, station="No" if record["station"] else "Yes"
            ),
            "second label": lambda record: self._update(record, categories=self._categories(2)),
            "clear a value": self._clear,
            "footnote": self._add_footnote,
            "longer text": lambda record: self._update(
                record, notice=_NOTICE, text=self.content.longer_html()
            ),
        }

    def _update(self, record: Record, **values: str) -> None:
        self._write(record["name"], _ARTICLE.format(**record["source"] | values))

    def _population(self) -> str:
        return f"{int(10 ** self.pick.uniform(2, 6.3)):,}"

    def _founded(self) -> str:
        day = date.fromordinal(self.pick.randint(date(1750, 1, 1).toordinal(), date(1990, 1, 1).toordinal()))
        return f"{day.day} {day:%B %Y}"

    def _categories(self, others: int) -> str:
        return "".join(f"[[Category:{name}]]" for name in ["Towns", *self.pick.sample(_CATEGORIES, others)])

    def _clear(self, record: Record) -> None:
        field = self.pick.choice(["population", "founded", "mayor"])
        self._update(record, **{field: "" if field == "mayor" else self.pick.choice(["", "Unknown"])})

    def _add_footnote(self, record: Record) -> None:
        field = self.pick.choice(["population", "founded"])
        if record[field] and not record["footnote"]:
            self._update(record, **{field: f"{record['source'][field]}<ref>County records, page 12.</ref>"})


def _record(page: Any) -> Record:
    """A town's values, from the wikitext of its page. `source` has the parts of `_ARTICLE`."""
    wikitext = page["revisions"][0]["slots"]["main"]["content"]
    source = dict(re.findall(r"^\|(\w+)=(.*)$", wikitext, re.MULTILINE))
    shown = {name: re.sub(r"<ref>.*</ref>|^Unknown$", "", value) or None for name, value in source.items()}
    source["notice"] = wikitext.partition("{{")[0]
    source["text"] = wikitext.partition("}}\n")[2].partition("\n==")[0]
    source["categories"] = wikitext.rpartition("\n")[2]
    return {
        "name": page["title"],
        "url": page["fullurl"],
        "population": shown["population"] and int(shown["population"].replace(",", "")),
        "founded": shown["founded"] and datetime.strptime(shown["founded"], "%d %B %Y").date().isoformat(),
        "mayor": shown["mayor"],
        "station": shown["station"] == "Yes",
        "categories": re.findall(r"Category:([^\]]+)", source["categories"]),
        "footnote": "<ref>" in wikitext,
        "source": source,
    }
