"""The issue tracker of Gitea, edited through its REST API."""

import os
import shutil
import sys
from pathlib import Path
from typing import Any

from program import PAGE_SIZE, Edit, Either, Program, Record, Task
from servers import call, free_port, output_of, running

_GITEA = Path(sys.prefix, "gitea/bin/gitea")
_USERS = ("ann", "bo-li", "carla")
_LABELS = ("bug", "docs", "good first issue", "question")
_MILESTONES = ("Spring release", "v2.0")
_SETTINGS = """
RUN_MODE = prod
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = {port}
ROOT_URL = http://127.0.0.1:{port}/
OFFLINE_MODE = true
DISABLE_SSH = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
[security]
INSTALL_LOCK = true
[ui]
ISSUE_PAGING_NUM = {page_size}
[time]
DEFAULT_UI_LOCATION = UTC
[picture]
DISABLE_GRAVATAR = true
ENABLE_FEDERATED_AVATAR = false
[indexer]
ISSUE_INDEXER_TYPE = db
[cron]
ENABLED = false
[cron.update_checker]
ENABLED = false
[actions]
ENABLED = false
[log]
LEVEL = Warn
"""


class Site(Program):
    def start(self) -> None:
        port, home = free_port(), self.folder / "gitea"
        home.mkdir()
        (home / "app.ini").write_text(_SETTINGS.format(port=port, page_size=PAGE_SIZE))
        options: dict[str, Any] = {"cwd": home, "env": {"HOME": str(home), "PATH": os.environ["PATH"]}}
        if os.geteuid() == 0:  # Gitea does not run as root.
            options["user"] = "nobody"
            self.folder.chmod(0o711)
            shutil.chown(home, "nobody")
            shutil.chown(home / "app.ini", "nobody")
        gitea = [_GITEA, "--work-path", home, "--config", home / "app.ini"]
        output_of([*gitea, "migrate"], **options)
        account = ["--username", "owner", "--email", "owner@example.org", "--random-password", "--admin"]
        said = output_of([*gitea, "admin", "user", "create", *account, "--access-token"], **options)
        self.token = said.partition("Access token was successfully created... ")[2].split()[0]
        self.stack.enter_context(running([*gitea, "web"], port, self.folder / "gitea.log", **options))
        self.origin = f"http://127.0.0.1:{port}"
        self._create_repository()

    def _create_repository(self) -> None:
        self._api("POST", "/user/repos", {"name": "tools"})
        for user in _USERS:
            account = {"username": user, "email": f"{user}@example.org", "password": self.token}
            self._api("POST", "/admin/users", account | {"must_change_password": False})
            self._repo("PUT", f"/collaborators/{user}", {"permission": "write"})
        self.labels = [self._repo("POST", "/labels", {"name": n, "color": "#207de5"})["id"] for n in _LABELS]
        self.milestones = [self._repo("POST", "/milestones", {"title": title})["id"] for title in _MILESTONES]

    def _api(self, method: str, path: str, body: object = None, user: str = "owner") -> Any:
        headers = {"Authorization": f"token {self.token}", "Sudo": user}
        return call(method, f"{self.origin}/api/v1{path}", body, headers)

    def _repo(self, method: str, path: str, body: object = None, user: str = "owner") -> Any:
        return self._api(method, f"/repos/owner/tools{path}", body, user)

    def _issue(self, method: str, record: Record, path: str = "", body: object = None) -> Any:
        return self._repo(method, f"/issues/{record['number']}{path}", body)

    def records(self) -> list[Record]:
        issues = self._repo("GET", "/issues?state=all&limit=50")
        return [self._record(issue) for issue in sorted(issues, key=lambda issue: -issue["number"])]

    def _record(self, issue: Any) -> Record:
        return {
            "number": issue["number"],
            "title": issue["title"],
            "url": issue["html_url"],
            "author": issue["user"]["login"],
            "open": issue["state"] == "open",
            "labels": sorted(label["name"] for label in issue["labels"]),
            "milestone": issue["milestone"] and issue["milestone"]["title"],
            "due": issue["due_date"] and issue["due_date"][:10],
            "comments": issue["comments"],
            "description": issue["body"].replace("\n- ", "\n") or Either(None, "No description provided."),
            "assignee": issue["assignee"] and issue["assignee"]["login"],
            "pinned": issue["pin_order"] > 0,
        }

    def tasks(self, records: list[Record]) -> list[Task]:
        # With no state, it shows the closed issues once none is open.
        url = f"{self.origin}/owner/tools/issues?state=open"
        listed = [r | {"comments": r["comments"] or Either(None, 0)} for r in records if r["open"]]
        return [
            Task("issues", url, listed, "title url author labels milestone comments", "due assignee pinned"),
            Task(
                "issue",
                None,
                records,
                "title open author labels milestone due comments",
                "description assignee pinned",
            ),
            Task(
                "issues with details",
                url,
                listed,
                "title number description",
                "labels milestone due comments assignee pinned",
            ),
        ]

    def add(self, title: str) -> None:
        issue: dict[str, object] = {
            "title": title,
            "body": self.content.sentence(),
            "labels": self.pick.sample(self.labels, self.pick.choice([0, 1, 1, 2])),
            "milestone": self.pick.choice([0, *self.milestones]),
        }
        if self.pick.random() < 0.5:
            issue["due_date"] = self._due()
        added = self._repo("POST", "/issues", issue, self.pick.choice(_USERS))
        self._comment(added, self.pick.choice([0, 0, 1, 2]))

    def delete(self, record: Record) -> None:
        self._issue("DELETE", record)

    def rename(self, record: Record, title: str) -> None:
        self._update(record, title=title)

    def edits(self) -> dict[str, Edit]:
        return {
            "close or reopen": lambda record: self._update(
                record, state="closed" if record["open"] else "open"
            ),
            "pin": self._pin,
            "second label": lambda r: self._issue(
                "POST", r, "/labels", {"labels": self.pick.sample(self.labels, 2)}
            ),
            "comment": lambda record: self._comment(record, self.pick.choice([1, 1, 11])),
            "remove comments": self._remove_comments,
            "clear a value": self._clear,
            "new date": lambda record: self._update(record, due_date=self._due()),
            "assign": lambda record: self._update(record, assignees=[self.pick.choice(_USERS)]),
            "longer text": self._lengthen,
        }

    def _update(self, record: Record, **values: object) -> None:
        self._issue("PATCH", record, body=values)

    def _due(self) -> str:
        return f"{self.content.later():%Y-%m-%d}T12:00:00Z"

    def _pin(self, record: Record) -> None:
        if record["pinned"]:
            self._issue("DELETE", record, "/pin")
        elif self._repo("GET", "/new_pin_allowed")["issues"]:
            self._issue("POST", record, "/pin")

    def _comment(self, record: Record, count: int) -> None:
        for _ in range(count):
            comment = {"body": self.content.sentence()}
            self._repo("POST", f"/issues/{record['number']}/comments", comment, self.pick.choice(_USERS))

    def _remove_comments(self, record: Record) -> None:
        for comment in self._issue("GET", record, "/comments"):
            self._repo("DELETE", f"/issues/comments/{comment['id']}")

    def _clear(self, record: Record) -> None:
        match self.pick.choice(["labels", "milestone", "due", "description"]):
            case "labels":
                self._issue("DELETE", record, "/labels")
            case "milestone":
                self._update(record, milestone=0)
            case "due":
                self._update(record, unset_due_date=True)
            case _:
                self._update(record, body="")

    def _lengthen(self, record: Record) -> None:
        first, one, two, last = (self.content.sentence() for _ in range(4))
        self._update(record, body=f"{first}\n\n- {one}\n- {two}\n\n{last}")
