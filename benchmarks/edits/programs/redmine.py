"""The issues of Redmine, edited through its REST API. Debian's build is readable only by root and www-data."""

import os
import shutil
from typing import Any

from content import PEOPLE
from program import PAGE_SIZE, Edit, Either, Program, Record, Task
from servers import call, free_port, running

_EMPTY_DATABASE = "/var/lib/dbconfig-common/sqlite3/redmine/instances/default/redmine_default"
_VERSIONS = ("1.4.2", "2.0", "Spring release")
_IN_PROGRESS, _CLOSED = 2, 5
_SERVE = f"""
require './config/environment'
Rails.logger.level = :error
Setting.rest_api_enabled = '1'
Setting.per_page_options = '{PAGE_SIZE},100'
Setting.notified_events = []
Setting.gravatar_enabled = '0'
admin = User.find_by_login('admin')
admin.update_columns(must_change_passwd: false)
File.write(ARGV[1], admin.api_key)
require 'thin'
# Redmine's own robots.txt forbids its lists of issues.
site = Rack::URLMap.new('/robots.txt' => proc {{ [200, {{}}, []] }}, '/' => Rails.application)
Thin::Server.start('127.0.0.1', ARGV[0].to_i, site)
"""


class Site(Program):
    def start(self) -> None:
        port, database, key = free_port(), self.folder / "redmine.db", self.folder / "key"
        shutil.copy(_EMPTY_DATABASE, database)
        settings = {"RAILS_ENV": "production", "DATABASE_URL": f"sqlite3:{database}"}
        options: dict[str, Any] = {"cwd": "/usr/share/redmine", "env": os.environ | settings}
        command = ["ruby", "-e", _SERVE, str(port), key]
        self.stack.enter_context(running(command, port, self.folder / "redmine.log", **options))
        self.origin, self.key = f"http://127.0.0.1:{port}", key.read_text()
        self._api("POST", "projects.json", {"project": {"name": "Tools", "identifier": "tools"}})
        self.users = {self._add_member(name): name.split()[0].lower() for name in PEOPLE}
        self.versions = [
            self._api("POST", "projects/tools/versions.json", {"version": {"name": name}})["version"]["id"]
            for name in _VERSIONS
        ]

    def _api(self, method: str, path: str, body: object = None, user: str = "admin") -> Any:
        headers = {"X-Redmine-API-Key": self.key, "X-Redmine-Switch-User": user}
        return call(method, f"{self.origin}/{path}", body, headers)

    def _add_member(self, name: str) -> int:
        first, last = name.split()
        login = first.lower()
        user = {"login": login, "firstname": first, "lastname": last, "mail": f"{login}@example.org"}
        number = self._api("POST", "users.json", {"user": user | {"password": self.key, "admin": True}})[
            "user"
        ]["id"]
        manager = next(role["id"] for role in self._api("GET", "roles.json")["roles"])
        self._api(
            "POST",
            "projects/tools/memberships.json",
            {"membership": {"user_id": number, "role_ids": [manager]}},
        )
        return number

    def records(self) -> list[Record]:
        return [
            self._record(issue) for issue in self._api("GET", "issues.json?status_id=*&limit=100")["issues"]
        ]

    def _record(self, issue: Any) -> Record:
        return {
            "number": issue["id"],
            "subject": issue["subject"],
            "url": f"{self.origin}/issues/{issue['id']}",
            "tracker": issue["tracker"]["name"],
            "status": issue["status"]["name"],
            "priority": issue["priority"]["name"],
            "author": issue["author"]["name"],
            "assignee": issue.get("assigned_to", {}).get("name"),
            "version": issue.get("fixed_version", {}).get("name"),
            "due": issue["due_date"],
            "done": issue["done_ratio"],
            "description": issue["description"].replace("\n* ", "\n") or None,
            "updated": issue["updated_on"],
        }

    def tasks(self, records: list[Record]) -> list[Task]:
        url = f"{self.origin}/projects/tools/issues"
        listed = [record for record in records if record["status"] != "Closed"]
        dashed = [_with_dashes(record) for record in records]
        return [
            Task("issues", url, listed, "number subject url tracker status priority assignee"),
            Task(
                "issue",
                None,
                dashed,
                "subject status priority author assignee version due done description",
                "updated",
            ),
            Task(
                "issues with details", url, listed, "subject author due description", "version done updated"
            ),
        ]

    def add(self, title: str) -> None:
        issue = {
            "project_id": "tools",
            "subject": title,
            "description": self.content.sentence(),
            "tracker_id": self.pick.randint(1, 3),
            "priority_id": self.pick.randint(1, 4),
            "assigned_to_id": self.pick.choice(["", *self.users]),
            "fixed_version_id": self.pick.choice(["", *self.versions]),
            "start_date": "2020-06-01",
            "due_date": self.pick.choice(["", self._due(), self._due()]),
            "done_ratio": self.pick.randrange(0, 100, 10),
        }
        added = self._api("POST", "issues.json", {"issue": issue}, self._someone())["issue"]
        self._comment({"number": added["id"]}, self.pick.choice([0, 0, 1, 2]))

    def delete(self, record: Record) -> None:
        self._api("DELETE", f"issues/{record['number']}.json")

    def rename(self, record: Record, title: str) -> None:
        self._update(record, subject=title)

    def edits(self) -> dict[str, Edit]:
        return {
            "close or reopen": lambda r: self._update(
                r, status_id=_IN_PROGRESS if r["status"] == "Closed" else _CLOSED
            ),
            "pin": lambda record: self._update(record, priority_id=5),
            "assign": lambda record: self._update(record, assigned_to_id=self.pick.choice(list(self.users))),
            "new milestone": lambda record: self._update(
                record, fixed_version_id=self.pick.choice(self.versions)
            ),
            "new date": lambda record: self._update(record, due_date=self._due()),
            "new figure": lambda record: self._update(record, done_ratio=self.pick.randrange(0, 101, 10)),
            "comment": lambda record: self._comment(record, self.pick.choice([1, 1, 6])),
            "clear a value": self._clear,
            "longer text": self._lengthen,
        }

    def _update(self, record: Record, **values: object) -> None:
        self._api("PUT", f"issues/{record['number']}.json", {"issue": values}, self._someone())

    def _someone(self) -> str:
        return self.pick.choice(list(self.users.values()))

    def _due(self) -> str:
        """A day long past or far ahead, so that the day of the run does not decide which issues are late."""
        return f"{self.pick.choice([2022, 2060])}-{self.pick.randint(1, 12):02}-{self.pick.randint(1, 28):02}"

    def _comment(self, record: Record, count: int) -> None:
        for _ in range(count):
            self._update(record, notes=self.content.sentence())

    def _clear(self, record: Record) -> None:
        field = self.pick.choice(["assigned_to_id", "fixed_version_id", "due_date", "description"])
        self._update(record, **{field: ""})

    def _lengthen(self, record: Record) -> None:
        first, one, two, last = (self.content.sentence() for _ in range(4))
        self._update(record, description=f"{first}\n\n* {one}\n* {two}\n\n{last}")


def _with_dashes(record: Record) -> Record:
    """An issue's own page has a dash where it has no assignee or version."""
    return record | {field: record[field] or Either(None, "-") for field in ("assignee", "version")}
