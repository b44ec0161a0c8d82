"""The forum django-machina, edited through its ORM."""

# Django has no types, and only the benchmark's environment has the program.
# pyright: reportAttributeAccessIssue=false, reportMissingImports=false
# pyright: reportUnknownArgumentType=false, reportUnknownMemberType=false, reportUnknownVariableType=false

from typing import Any

import machina
from django.apps import apps
from django.urls import include, path, reverse
from django_server import MIDDLEWARE, django_server, templates
from markup import text_of
from program import PAGE_SIZE, Edit, Program, Record, Task

_USERS = ("ann", "bo_li", "carla77", "dev")
_APPS = [
    *(f"django.contrib.{app}" for app in "auth contenttypes sessions messages staticfiles".split()),
    *"mptt haystack widget_tweaks machina".split(),
    *(
        f"machina.apps.{app}"
        for app in (
            "forum forum_conversation forum_conversation.forum_attachments forum_conversation.forum_polls "
            "forum_feeds forum_moderation forum_search forum_tracking forum_member forum_permission"
        ).split()
    ),
]


def _objects(model: str) -> Any:
    return apps.get_model(model).objects


class Site(Program):
    def start(self) -> None:
        cache = {"BACKEND": "django.core.cache.backends.locmem.LocMemCache"}
        server = django_server(
            self.folder,
            lambda: [path("", include("machina.urls"))],
            INSTALLED_APPS=_APPS,
            MIDDLEWARE=[*MIDDLEWARE, "machina.apps.forum_permission.middleware.ForumPermissionMiddleware"],
            TEMPLATES=templates(
                [machina.MACHINA_MAIN_TEMPLATE_DIR], ["machina.core.context_processors.metadata"]
            ),
            CACHES={"default": cache, "machina_attachments": cache},
            HAYSTACK_CONNECTIONS={"default": {"ENGINE": "haystack.backends.simple_backend.SimpleEngine"}},
            MACHINA_FORUM_TOPICS_NUMBER_PER_PAGE=PAGE_SIZE,
            MACHINA_TOPIC_POSTS_NUMBER_PER_PAGE=PAGE_SIZE,
        )
        self.origin = self.stack.enter_context(server)
        self.users = [_objects("auth.User").create(username=name) for name in _USERS]
        self.forum = _objects("forum.Forum").create(name="Workshop", type=0)
        for name in ("can_see_forum", "can_read_forum"):
            permission, _ = _objects("forum_permission.ForumPermission").get_or_create(codename=name)
            _objects("forum_permission.UserForumPermission").create(
                permission=permission, anonymous_user=True
            )

    def records(self) -> list[Record]:
        return [self._record(topic) for topic in self.forum.topics.all()]

    def _record(self, topic: Any) -> Record:
        address = reverse(
            "forum_conversation:topic", args=[self.forum.slug, self.forum.pk, topic.slug, topic.pk]
        )
        return {
            "topic": topic,
            "title": topic.subject,
            "url": self.origin + address,
            "author": topic.first_post.poster.username
            if topic.first_post.poster
            else topic.first_post.username,
            "started": topic.created.date().isoformat(),
            "replies": topic.posts_count - 1,
            "last_post": topic.last_post_on.date().isoformat(),
            "opening_post": text_of(topic.first_post.content.rendered),
            "type": topic.type,
            "locked": topic.is_locked,
        }

    def tasks(self, records: list[Record]) -> list[Task]:
        url = self.origin + reverse("forum:forum", args=[self.forum.slug, self.forum.pk])
        return [
            Task("topics", url, records, "title url author started replies last_post", "type locked"),
            Task("topics with details", url, records, "title replies opening_post", "author type locked"),
        ]

    def add(self, title: str) -> None:
        poster = self.pick.choice(self.users)
        topic = self.forum.topics.create(subject=title, poster=poster, type=0, status=0)
        self._post(topic, title, poster)
        self.forum.topics.filter(pk=topic.pk).update(created=topic.first_post.created)
        topic.refresh_from_db()
        self._reply(topic, self.pick.choice([0, 0, 1, 2, 3]))

    def delete(self, record: Record) -> None:
        record["topic"].delete()

    def rename(self, record: Record, title: str) -> None:
        record["topic"].subject = title
        record["topic"].save()
        self._update_first_post(record, subject=title)

    def edits(self) -> dict[str, Edit]:
        return {
            "pin": self._pin,
            "close or reopen": lambda record: self._update(record, status=int(not record["locked"])),
            "comment": lambda record: self._reply(record["topic"], self.pick.choice([1, 1, 11])),
            "remove comments": self._remove_replies,
            "clear a value": self._make_anonymous,
            "longer text": self._lengthen,
        }

    def _update(self, record: Record, **values: object) -> None:
        self.forum.topics.filter(pk=record["topic"].pk).update(**values)

    def _update_first_post(self, record: Record, **values: object) -> None:
        post = record["topic"].first_post
        for name, value in values.items():
            setattr(post, name, value)
        post.save()

    def _post(self, topic: Any, subject: str, poster: Any) -> None:
        post = topic.posts.create(subject=subject, poster=poster, content=self.content.sentence())
        topic.posts.filter(pk=post.pk).update(created=self.content.later())
        topic.update_trackers()

    def _reply(self, topic: Any, count: int) -> None:
        for _ in range(count):
            self._post(topic, f"Re: {topic.subject}", self.pick.choice(self.users))

    def _pin(self, record: Record) -> None:
        """Makes it an ordinary topic, a sticky one, or an announcement, which stands in a box on every page."""
        self._update(record, type=self.pick.choice([kind for kind in (0, 1, 2) if kind != record["type"]]))

    def _remove_replies(self, record: Record) -> None:
        for post in record["topic"].posts.order_by("created")[1:]:
            post.delete()

    def _make_anonymous(self, record: Record) -> None:
        self._update_first_post(record, poster=None, username="A guest")
        self._update(record, poster=None)

    def _lengthen(self, record: Record) -> None:
        first, one, two, last = (self.content.sentence() for _ in range(4))
        self._update_first_post(record, content=f"{first}\n\n- {one}\n- {two}\n\n{last}")
