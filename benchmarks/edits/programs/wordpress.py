"""A WordPress blog on MariaDB, edited through its REST API."""

import getpass
import shutil
from base64 import b64encode
from collections import Counter
from html import escape
from typing import Any

from content import PEOPLE
from markup import text_of
from program import PAGE_SIZE, Edit, Either, Program, Record, Task
from servers import call, free_port, output_of, php_server, running

_CATEGORIES = ("Gardens", "Home & craft", "News", "Travel")
_TAGS = ("autumn", "how to", "review", "wood")
_CONFIG = """<?php
define('DB_NAME', 'test');
define('DB_USER', 'blog');
define('DB_PASSWORD', '');
define('DB_HOST', 'localhost:{socket}');
define('DB_CHARSET', 'utf8mb4');
define('WP_HOME', '{origin}');
define('WP_SITEURL', '{origin}');
define('WP_ENVIRONMENT_TYPE', 'local');
define('WP_HTTP_BLOCK_EXTERNAL', true);
define('DISABLE_WP_CRON', true);
define('AUTOMATIC_UPDATER_DISABLED', true);
$table_prefix = 'wp_';
require_once ABSPATH . 'wp-settings.php';
"""
_OFFLINE = """<?php
add_filter('pre_http_request', fn() => new WP_Error('offline', 'No requests are sent.'));
add_filter('pre_wp_mail', '__return_false');
add_filter('wp_is_comment_flood', '__return_false', 99);
add_filter('wp_resource_hints', '__return_empty_array');
remove_action('wp_head', 'print_emoji_detection_script', 7);
"""
_INSTALL = f"""
define('WP_INSTALLING', true);
require 'wp-load.php';
require 'wp-admin/includes/upgrade.php';
wp_install('Field notes', 'owner', 'owner@example.org', true);
update_option('posts_per_page', {PAGE_SIZE});
update_option('show_avatars', 0);
update_option('permalink_structure', '/%year%/%monthnum%/%postname%/');
delete_option('rewrite_rules');
echo WP_Application_Passwords::create_new_application_password(1, ['name' => 'edits'])[0];
"""


class Site(Program):
    themes = ("twentytwentyone", "twentytwentytwo", "twentytwentythree")

    def start(self) -> None:
        self._start_database()
        port, self.root = free_port(), self.folder / "wordpress"
        self.origin = f"http://127.0.0.1:{port}"
        shutil.copytree("/usr/share/wordpress", self.root, ignore=shutil.ignore_patterns(".htaccess"))
        (self.root / "wp-config.php").write_text(
            _CONFIG.format(socket=self.folder / "socket", origin=self.origin)
        )
        (self.root / "wp-content/mu-plugins").mkdir()
        (self.root / "wp-content/mu-plugins/offline.php").write_text(_OFFLINE)
        self.login = b64encode(f"owner:{self._php(_INSTALL).split()[-1]}".encode()).decode()
        self.stack.enter_context(php_server(self.root, port, self.folder / "php.log"))
        self.categories = {
            self._api("POST", "categories", {"name": name})["id"]: name for name in _CATEGORIES
        }
        self.tags = {self._api("POST", "tags", {"name": name})["id"]: name for name in _TAGS}
        self.authors = {self._add_author(place, name): name for place, name in enumerate(PEOPLE)}
        self._api("DELETE", "posts/1?force=true")

    def _start_database(self) -> None:
        port = free_port()
        options = ["--no-defaults", f"--datadir={self.folder}/database", f"--user={getpass.getuser()}"]
        output_of(["mariadb-install-db", *options, "--innodb-log-file-size=8M"])
        listening = [f"--socket={self.folder}/socket", "--bind-address=127.0.0.1", f"--port={port}"]
        quick = ["--innodb-log-file-size=8M", "--innodb-flush-log-at-trx-commit=0"]
        command = ["/usr/sbin/mariadbd", *options, *listening, *quick]
        self.stack.enter_context(running(command, port, self.folder / "database.log"))
        grant = "CREATE USER blog@localhost; GRANT ALL ON test.* TO blog@localhost"
        output_of(["mariadb", "--no-defaults", f"--socket={self.folder}/socket", "--execute", grant])

    def _php(self, code: str) -> str:
        return output_of(["php", "-r", code], cwd=self.root)

    def _api(self, method: str, path: str, body: object = None) -> Any:
        return call(
            method, f"{self.origin}/wp-json/wp/v2/{path}", body, {"Authorization": f"Basic {self.login}"}
        )

    def _add_author(self, place: int, name: str) -> int:
        user = {"username": f"author{place}", "email": f"author{place}@example.org", "password": self.login}
        return self._api("POST", "users", user | {"name": name, "roles": ["author"]})["id"]

    def set_theme(self, name: str) -> None:
        self._php(f"require 'wp-load.php'; switch_theme('{name}');")

    def records(self) -> list[Record]:
        comments = Counter(
            comment["post"] for comment in self._api("GET", "comments?per_page=100&_fields=post")
        )
        fields = "id,title,link,date,excerpt,content,author,categories,tags,sticky,comment_status"
        posts = self._api("GET", f"posts?per_page=100&_fields={fields}")
        return [
            self._record(post, comments[post["id"]]) for post in sorted(posts, key=lambda p: not p["sticky"])
        ]

    def _record(self, post: Any, comments: int) -> Record:
        return {
            "id": post["id"],
            "title": text_of(post["title"]["rendered"]),
            "url": post["link"],
            "date": post["date"][:10],
            "summary": text_of(post["excerpt"]["rendered"]),
            "text": text_of(post["content"]["rendered"]),
            "author": self.authors[post["author"]],
            "categories": sorted(self.categories[number] for number in post["categories"]),
            "tags": sorted(self.tags[number] for number in post["tags"]),
            "comments": comments or Either(None, 0),
            "pinned": post["sticky"],
            "closed": post["comment_status"] == "closed",
        }

    def tasks(self, records: list[Record]) -> list[Task]:
        url = f"{self.origin}/"
        return [
            Task("posts", url, records, "title url date summary", "pinned"),
            Task("post", None, records, "title date author categories tags comments text", "closed"),
            Task(
                "posts with details",
                url,
                records,
                "title url author categories",
                "date tags comments text pinned closed",
            ),
        ]

    def add(self, title: str) -> None:
        post = {
            "title": title,
            "status": "publish",
            "date": self.content.later().isoformat(),
            "excerpt": self.content.sentence(),
            "content": "\n\n".join(self.content.sentence() for _ in range(self.pick.randint(1, 3))),
            "author": self.pick.choice(list(self.authors)),
            "categories": self.pick.sample(list(self.categories), self.pick.choice([1, 1, 1, 2])),
            "tags": self.pick.sample(list(self.tags), self.pick.randint(0, 2)),
        }
        self._comment(self._api("POST", "posts", post), self.pick.choice([0, 0, 1, 2]))

    def delete(self, record: Record) -> None:
        self._api("DELETE", f"posts/{record['id']}?force=true")

    def rename(self, record: Record, title: str) -> None:
        self._update(record, title=escape(title, quote=False))

    def edits(self) -> dict[str, Edit]:
        return {
            "pin": lambda record: self._update(record, sticky=not record["pinned"]),
            "second label": lambda r: self._update(r, categories=self.pick.sample(list(self.categories), 2)),
            "close or reopen": lambda r: self._update(r, comment_status="open" if r["closed"] else "closed"),
            "comment": self._comment_if_open,
            "remove comments": self._remove_comments,
            "clear a value": lambda record: self._update(record, tags=[]),
            "new date": lambda record: self._update(record, date=self.content.later().isoformat()),
            "longer text": lambda record: self._update(record, content=self.content.longer_html()),
        }

    def _update(self, record: Record, **values: object) -> None:
        self._api("POST", f"posts/{record['id']}", values)

    def _comment_if_open(self, record: Record) -> None:
        if not record["closed"]:
            self._comment(record, self.pick.choice([1, 1, 5]))

    def _comment(self, record: Record, count: int) -> None:
        for _ in range(count):
            comment = {"post": record["id"], "content": self.content.sentence(), "status": "approved"}
            self._api("POST", "comments", comment | {"date": self.content.later().isoformat()})

    def _remove_comments(self, record: Record) -> None:
        for comment in self._api("GET", f"comments?per_page=100&post={record['id']}"):
            self._api("DELETE", f"comments/{comment['id']}?force=true")
