"""The tickets and roadmap of Trac, edited through its Python API."""

import sys
from datetime import UTC, datetime, timedelta
from importlib import import_module
from pathlib import Path
from typing import Any
from urllib.parse import quote

from program import PAGE_SIZE, Edit, Either, Program, Record, Task
from servers import free_port, output_of, running

_USERS = ("ann", "bo.li", "carla", "dev77")
_TYPES = ("defect", "enhancement", "task")
_PRIORITIES = ("blocker", "critical", "major", "minor", "trivial")  # In the order of a query's results.
_KEYWORDS = ("crash", "docs", "easy", "patch")
_MILESTONES = ("1.4.2", "2.0", "Spring release", "Translations")
_COLUMNS = ("id", "summary", "status", "type", "owner", "priority", "milestone")
_SETTINGS = f"""
[trac]
default_dateinfo_format = absolute
default_language = en_US
default_timezone = UTC
[query]
items_per_page = {PAGE_SIZE}
[ticket-custom]
hours = text
hours.label = Estimated hours
"""


class Site(Program):
    def start(self) -> None:
        port, home, settings = free_port(), self.folder / "trac", self.folder / "trac.ini"
        settings.write_text(_SETTINGS)
        scripts = Path(sys.executable).parent
        output_of(
            [scripts / "trac-admin", home, "initenv", "Tools", "sqlite:db/trac.db", f"--config={settings}"]
        )
        self.model: Any = import_module("trac.ticket.model")
        self.env: Any = import_module("trac.env").Environment(str(home))
        self.stack.callback(self.env.shutdown)
        self._create_milestones()
        command = [scripts / "tracd", "--single-env", "--hostname=127.0.0.1", f"--port={port}", home]
        self.stack.enter_context(running(command, port, self.folder / "trac.log"))
        self.origin = f"http://127.0.0.1:{port}"

    def _create_milestones(self) -> None:
        for sample in self.model.Milestone.select(self.env):
            sample.delete()
        for name in _MILESTONES:
            milestone = self.model.Milestone(self.env)
            milestone.name, milestone.due, milestone.description = name, self._due(), self.content.sentence()
            milestone.insert()

    def records(self) -> list[Record]:
        numbers = self.env.db_query("SELECT id FROM ticket")
        records = [self._record(self.model.Ticket(self.env, number)) for (number,) in numbers]
        return sorted(records, key=lambda record: (_PRIORITIES.index(record["priority"]), record["number"]))

    def _record(self, ticket: Any) -> Record:
        return {
            "ticket": ticket,
            "number": ticket.id,
            "summary": ticket["summary"],
            "url": f"{self.origin}/ticket/{ticket.id}",
            "status": ticket["status"],
            "type": ticket["type"],
            "priority": ticket["priority"],
            "reporter": ticket["reporter"],
            "owner": ticket["owner"] or None,
            "milestone": ticket["milestone"] or None,
            "on_roadmap": ticket["milestone"] in [milestone.name for milestone in self._open_milestones()],
            "created": ticket["time"].date().isoformat(),
            "keywords": (ticket["keywords"] or "").split(),
            "hours": float(ticket["hours"]) if ticket["hours"] else None,
            "description": (ticket["description"] or "").replace("\n * ", "\n") or None,
            "changes": len(ticket.get_changelog()),
        }

    def tasks(self, records: list[Record]) -> list[Task]:
        columns = "".join(f"&col={column}" for column in _COLUMNS)
        return [
            Task(
                "query",
                f"{self.origin}/query?status=!closed{columns}&order=priority",
                [record for record in records if record["status"] != "closed"],
                "number summary url status type owner priority milestone",
            ),
            Task(
                "ticket",
                None,
                records,
                "summary status created reporter owner priority milestone keywords hours description",
                "changes",
            ),
            Task(
                "roadmap",
                f"{self.origin}/roadmap",
                [self._progress(milestone, records) for milestone in self._open_milestones()],
                "name url due tickets closed",
            ),
        ]

    def _open_milestones(self) -> list[Any]:
        return self.model.Milestone.select(self.env, include_completed=False)

    def _progress(self, milestone: Any, records: list[Record]) -> Record:
        """A milestone as the roadmap shows it: with no counts if it has no tickets."""
        states = [record["status"] for record in records if record["milestone"] == milestone.name]
        return {
            "name": milestone.name,
            "url": f"{self.origin}/milestone/{quote(milestone.name)}",
            "due": milestone.due and milestone.due.date().isoformat(),
            "tickets": len(states) or Either(None, 0),
            "closed": states.count("closed") if states else Either(None, 0),
        }

    def add(self, title: str) -> None:
        owner = self.pick.choice(["", *_USERS])
        ticket = self.model.Ticket(self.env)
        ticket.populate(
            {
                "summary": title,
                "description": self.content.sentence(),
                "reporter": self.pick.choice(_USERS),
                "owner": owner,
                "status": self.pick.choice(["assigned", "accepted"]) if owner else "new",
                "type": self.pick.choice(_TYPES),
                "priority": self.pick.choice(_PRIORITIES[1:]),
                "component": "component1",
                "milestone": self.pick.choice(["", *_MILESTONES]),
                "keywords": self._keywords(self.pick.choice([0, 1, 1, 2])),
                "hours": self.pick.choice(["", self._hours(), self._hours()]),
            }
        )
        ticket.insert(self._later())
        self._comment(ticket, self.pick.choice([0, 0, 1, 2]))

    def delete(self, record: Record) -> None:
        record["ticket"].delete()

    def rename(self, record: Record, title: str) -> None:
        self._update(record, summary=title)

    def edits(self) -> dict[str, Edit]:
        return {
            "close or reopen": self._close_or_reopen,
            "pin": lambda r: self._update(r, priority="major" if r["priority"] == "blocker" else "blocker"),
            "assign": self._assign,
            "second label": lambda record: self._update(record, keywords=self._keywords(2)),
            "new figure": lambda record: self._update(record, hours=self._hours()),
            "comment": lambda record: self._comment(record["ticket"], self.pick.choice([1, 1, 11])),
            "remove comments": self._remove_comments,
            "clear a value": self._clear,
            "longer text": self._lengthen,
            "new milestone": lambda record: self._update(record, milestone=self.pick.choice(_MILESTONES)),
            "new date": self._reschedule,
            "complete a milestone": self._complete_or_resume,
        }

    def _update(self, record: Record, **values: str) -> None:
        for name, value in values.items():
            record["ticket"][name] = value
        record["ticket"].save_changes(self.pick.choice(_USERS), when=self._later())

    def _later(self) -> datetime:
        return self.content.later().replace(tzinfo=UTC)

    def _due(self) -> datetime:
        """A time long past or far ahead, so that the day of the run does not decide which milestones are late."""
        start = datetime(self.pick.choice([2022, 2060]), 1, 1, 18, tzinfo=UTC)
        return start + timedelta(days=self.pick.randrange(700))

    def _keywords(self, count: int) -> str:
        return " ".join(self.pick.sample(_KEYWORDS, count))

    def _hours(self) -> str:
        return f"{self.pick.randint(1, 80) / 2:g}"

    def _close_or_reopen(self, record: Record) -> None:
        if record["status"] == "closed":
            self._update(record, status="reopened", resolution="")
        else:
            self._update(record, status="closed", resolution=self.pick.choice(["fixed", "wontfix"]))

    def _assign(self, record: Record) -> None:
        status = "closed" if record["status"] == "closed" else "assigned"
        self._update(record, owner=self.pick.choice(_USERS), status=status)

    def _comment(self, ticket: Any, count: int) -> None:
        for _ in range(count):
            ticket.save_changes(self.pick.choice(_USERS), self.content.sentence(), self._later())

    def _remove_comments(self, record: Record) -> None:
        for time, _, field, _, text, _ in record["ticket"].get_changelog():
            if field == "comment" and text:
                record["ticket"].delete_change(cdate=time, when=self._later())

    def _clear(self, record: Record) -> None:
        field = self.pick.choice(["owner", "milestone", "keywords", "hours", "description"])
        self._update(record, **{field: ""})

    def _lengthen(self, record: Record) -> None:
        first, one, two, last = (self.content.sentence() for _ in range(4))
        self._update(record, description=f"{first}\n\n * {one}\n * {two}\n\n{last}")

    def _milestone_of(self, record: Record) -> Any:
        """The ticket's milestone, or any if it has none."""
        return self.model.Milestone(self.env, record["milestone"] or self.pick.choice(_MILESTONES))

    def _reschedule(self, record: Record) -> None:
        milestone = self._milestone_of(record)
        milestone.due = self.pick.choice([None, self._due(), self._due()])
        milestone.update()

    def _complete_or_resume(self, record: Record) -> None:
        milestone = self._milestone_of(record)
        milestone.completed = None if milestone.completed else self._later()
        milestone.update()
