"""Tasks in users' own words, each with the data that it should give for any state of its program."""

from collections.abc import Callable
from dataclasses import dataclass
from operator import itemgetter

from program import Record


@dataclass(frozen=True)
class Prompt:
    """`path` is where the agent starts, and `columns` what the user calls the fields.

    `truth` picks from the program's records. Their order counts only if the task asks for one.
    """

    name: str
    words: str
    path: str
    columns: str
    truth: Callable[[list[Record]], list[Record]]
    ordered: bool = False


def _where(test: Callable[[Record], object]) -> Callable[[list[Record]], list[Record]]:
    return lambda records: [record for record in records if test(record)]


def _ranked(records: list[Record], field: str, *, falling: bool = False) -> list[Record]:
    having = [record for record in records if record[field] is not None]
    return sorted(having, key=itemgetter(field), reverse=falling)


PROMPTS: dict[str, list[Prompt]] = {
    "datasette": [
        Prompt(
            "not-refused",
            "Every building permit that hasn't been refused, with what it costs.",
            "/city/permits",
            "project,cost,status",
            _where(lambda r: r["status"] != "refused"),
        ),
        Prompt(
            "dearest",
            "Quali sono i tre progetti più costosi? Mi servono nome, richiedente e costo, dal più caro.",
            "/city/permits",
            "project,applicant,cost",
            lambda records: _ranked(records, "cost", falling=True)[:3],
            ordered=True,
        ),
        Prompt(
            "last-permit",
            "I check the city's permit register each morning. What's the last permit that came in (highest id)?",
            "/",
            "id,project,filed",
            lambda records: records[-1:],
        ),
    ],
    "gitea": [
        Prompt(
            "bugs",
            "Open issues in owner/tools that are labelled bug",
            "/owner/tools/issues?state=open",
            "title,url",
            _where(lambda r: r["open"] and "bug" in r["labels"]),
        ),
        Prompt(
            "newest-issue",
            "Wer hat das neueste offene Issue angelegt, und was steht in seiner Beschreibung?",
            "/owner/tools/issues?state=open",
            "title,author,description",
            lambda records: [record for record in records if record["open"]][:1],
        ),
        Prompt(
            "by-milestone",
            "Go through each milestone and list the issues that are still open in it.",
            "/owner/tools/milestones",
            "milestone,title",
            _where(lambda r: r["open"] and r["milestone"]),
        ),
    ],
    "machina": [
        Prompt(
            "unanswered",
            "threads in the Workshop forum nobody has replied to yet",
            "/",
            "title,url",
            _where(lambda r: r["replies"] == 0),
        ),
        Prompt(
            "all-topics",
            "Geef alle onderwerpen van het forum Workshop, met wie ze begon en het aantal reacties.",
            "/",
            "title,author,replies",
            list,
        ),
        Prompt(
            "busy-threads",
            "For Workshop threads with at least 2 replies, I'd like the text of the opening post.",
            "/",
            "title,replies,opening_post",
            _where(lambda r: r["replies"] >= 2),
        ),
    ],
    "mediawiki": [
        Prompt(
            "largest-town",
            "人口が最も多い町の名前と人口、町長を教えてください。",
            "/index.php/List_of_towns",
            "name,population,mayor",
            lambda records: _ranked(records, "population", falling=True)[:1],
        ),
        Prompt(
            "old-towns",
            "Towns founded before 1900, oldest first",
            "/index.php/List_of_towns",
            "name,founded",
            lambda records: [r for r in _ranked(records, "founded") if r["founded"] < "1900"],
            ordered=True,
        ),
        Prompt(
            "mayors",
            "Who is the mayor of each town in this category, and does it have a railway station (true/false)?",
            "/index.php/Category:Towns",
            "name,mayor,station",
            list,
        ),
    ],
    "oscar": [
        Prompt(
            "cheapest",
            "Los tres productos más baratos que estén en stock, del más barato al más caro.",
            "/catalogue/",
            "url,price",
            lambda records: [r for r in _ranked(records, "price") if r["in_stock"]][:3],
            ordered=True,
        ),
        Prompt(
            "codes",
            "I need the UPC of everything under £200",
            "/catalogue/",
            "upc,price",
            _where(lambda r: r["price"] is not None and r["price"] < 200),
        ),
        Prompt(
            "sold-out",
            "How many of the shop's products can't be bought right now?",
            "/catalogue/",
            "count",
            lambda records: [{"count": sum(not record["in_stock"] for record in records)}],
        ),
    ],
    "redmine": [
        Prompt(
            "not-ann",
            "Open Tools issues that aren't Ann Lee's to do",
            "/projects/tools/issues",
            "number,subject,assignee",
            _where(lambda r: r["status"] != "Closed" and r["assignee"] != "Ann Lee"),
        ),
        Prompt(
            "bug-deadlines",
            "Para cada bug aberto, quero o assunto, quem o criou e a data prevista.",
            "/projects/tools/issues",
            "subject,author,due",
            _where(lambda r: r["status"] != "Closed" and r["tracker"] == "Bug"),
        ),
        Prompt(
            "anything-new",
            "Has anyone filed a new issue? Show me the most recent one that's open.",
            "/projects/tools",
            "number,subject",
            lambda records: [record for record in records if record["status"] != "Closed"][:1],
        ),
    ],
    "trac": [
        Prompt(
            "defects",
            "all the open defects, with priority and owner",
            "/query?status=!closed",
            "number,summary,priority,owner",
            _where(lambda r: r["status"] != "closed" and r["type"] == "defect"),
        ),
        Prompt(
            "estimates",
            "Для каждого открытого тикета: название, кто его создал и оценка в часах.",
            "/query?status=!closed",
            "summary,reporter,hours",
            _where(lambda r: r["status"] != "closed"),
        ),
        Prompt(
            "roadmap",
            "From the roadmap, each milestone's tickets that are not closed yet.",
            "/roadmap",
            "milestone,summary",
            _where(lambda r: r["status"] != "closed" and r["on_roadmap"]),
        ),
    ],
    "wordpress": [
        Prompt("posts", "Everything this blog has published", "/", "title,date,url", list),
        Prompt(
            "last-post",
            "Le titre, l'auteur et la date du dernier article publié.",
            "/",
            "title,author,date",
            lambda records: _ranked(records, "date", falling=True)[:1],
        ),
        Prompt(
            "by-others",
            "Posts by anyone except Bo Li",
            "/",
            "title,author",
            _where(lambda r: r["author"] != "Bo Li"),
        ),
    ],
}
