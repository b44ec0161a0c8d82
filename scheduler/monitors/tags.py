"""Tags, which group monitors and skills in lists. They are no settings, so a file of monitors leaves them be."""

import re
from collections.abc import Sequence
from typing import Any
from unicodedata import normalize

from sqlalchemy import Column, Connection, delete, func, insert, select

from ...runtime import Usage
from ..store import Store, monitor_row
from ..store.tables import monitor_tags, skill_tags

_TAG = re.compile(r"[^,]{1,40}")
_MOST = 20  # of one monitor or skill


def tag_monitors(
    store: Store, names: Sequence[str], add: Sequence[str] = (), remove: Sequence[str] = ()
) -> None:
    with store.editing() as (db, _):
        for name in names:
            _retag(db, monitor_tags.c.monitor, monitor_row(db, name)["id"], add, remove)


def tag_skills(
    store: Store, paths: Sequence[str], add: Sequence[str] = (), remove: Sequence[str] = ()
) -> None:
    with store.editing() as (db, _):
        for path in paths:
            _retag(db, skill_tags.c.skill, path, add, remove)


def tags_of_monitors(store: Store) -> dict[str, int]:
    """Each tag, with the number of its monitors."""
    tag = monitor_tags.c.tag
    with store.reading() as db:
        return dict(db.execute(select(tag, func.count()).group_by(tag).order_by(tag)).all())


def tags_by_skill(store: Store) -> dict[str, list[str]]:
    """By the skill's folder."""
    found: dict[str, list[str]] = {}
    with store.reading() as db:
        for skill, tag in db.execute(select(skill_tags).order_by(skill_tags.c.tag)):
            found.setdefault(skill, []).append(tag)
    return found


def _retag(
    db: Connection, column: Column[Any], owner: object, add: Sequence[str], remove: Sequence[str]
) -> None:
    table = column.table
    had = set(db.scalars(select(table.c.tag).where(column == owner)))
    tags = (had - set(map(_checked, remove))) | set(map(_checked, add))
    if len(tags) > _MOST:
        raise Usage(f"A monitor or a skill can have at most {_MOST} tags. Take one off first.")
    db.execute(delete(table).where(column == owner, table.c.tag.in_(had - tags)))
    for tag in tags - had:
        db.execute(insert(table), {column.name: owner, "tag": tag})


def _checked(given: str) -> str:
    tag = normalize("NFC", " ".join(given.lower().split()))
    if not (_TAG.fullmatch(tag) and tag.isprintable()):
        raise Usage(f"{given!r:.60} cannot be a tag. Use up to 40 characters, with no comma.")
    return tag
