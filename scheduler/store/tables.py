"""The tables. Times are Unix seconds. A change here needs a revision in `migrations/`."""

from typing import Any

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    text,
)

HEAD = "0006"
VERSION_TABLE = "wellworn_version"

Row = dict[str, Any]

metadata = MetaData()
_JSON = JSON(none_as_null=True)
_ID = BigInteger().with_variant(Integer(), "sqlite")


def _count(name: str) -> Column[int]:
    return Column(name, BigInteger, nullable=False, server_default="0")


def _owner(*, primary_key: bool = False) -> Column[int]:
    owner = ForeignKey("monitors.id", ondelete="CASCADE")
    return Column("monitor", _ID, owner, nullable=False, primary_key=primary_key)


# One row. Every edit of a monitor counts up, so that a daemon need read only what is newer than it has seen.
# `beat` is when the leading daemon was last at work.
edits = Table("edits", metadata, _count("revision"), Column("beat", Double))

monitors = Table(
    "monitors",
    metadata,
    Column("id", _ID, primary_key=True),
    Column("name", Text, nullable=False, unique=True),
    Column("skill", Text, nullable=False, index=True),
    Column("settings", _JSON, nullable=False),
    Column("host", Text, nullable=False),  # of its start address
    Column("declared_in", Text),
    _count("revision"),
    _count("subject"),  # counts up when it begins to watch something else
    Column("paused", Boolean, nullable=False),
    Column("anchor", Double, nullable=False),  # Intervals are counted from here.
    Column("next_run", Double, nullable=False),
    Column("retry_at", Double),
    _count("attempt"),
    _count("runs"),
    Column("health", Text, nullable=False),
    Column("problem", Text),
    Column("last_run", Double),
    Column("last_ok", Double),
    Column("last_change", Double),
    # The last good run: its data, the skill's version, its size, its pages, and what its conditions remember.
    Column("digest", Text),
    Column("version", Text),
    _count("records"),
    Column("pages", _JSON),
    Column("marks", _JSON),
    # The last run that was compared, which may be partial: the snapshot that the next is compared with, what the
    # user is shown of it, and what the next comparison needs.
    Column("known", Text),
    Column("notes", _JSON),
    Column("memory", _JSON),
    # The present run of failures.
    _count("failures"),
    Column("failing_since", Double),
    Column("alerted_at", Double),
    _count("told_stale"),  # 1 once an alert has said that it needs a person, and is not just down
    _count("reminders"),
    Column("recovered_at", Double),
    _count("outages"),  # that were told, each soon after the one before
    Column("heal_at", Double),
    _count("heal_tries"),
    _count("tokens"),
    Column(
        "feed", Text, index=True, unique=True
    ),  # the secret in the address of its Atom feed, if that is on
    sqlite_autoincrement=True,  # A late result must not land on a new monitor with an old one's id.
)

runs = Table(
    "runs",
    metadata,
    _owner(primary_key=True),
    Column("number", BigInteger, primary_key=True, autoincrement=False),
    Column("due", Double, nullable=False),
    Column("started", Double, nullable=False),
    Column("seconds", Double, nullable=False),
    _count("attempt"),
    Column("status", Text, nullable=False),
    Column("reason", Text),
    Column("problems", _JSON),
    Column("drift", _JSON),
    _count("requests"),
    Column("skipped", Boolean, nullable=False),  # Its pages were unchanged, so the script did not run.
    Column("digest", Text),
    Column("known", Text),  # the snapshot that was compared, unless that is a good run's own data
    Column("notes", Text),  # the snapshot with its nulls and withheld records, and how it was compared
    _count("records"),
    _count("fresh"),  # 1 for a run that gave a baseline, or differs from the last one that was compared
    _count("added"),
    _count("removed"),
    _count("changed"),
    Index(
        "runs_fresh",
        "monitor",
        "fresh",
        "number",
        sqlite_where=text("fresh = 1"),
        postgresql_where=text("fresh = 1"),
    ),
    sqlite_with_rowid=False,
)

snapshots = Table(
    "snapshots",
    metadata,
    _owner(primary_key=True),
    Column("digest", Text, primary_key=True),
    Column("data", LargeBinary, nullable=False),  # JSON, through zlib: whole, or a delta from the base
    Column("base", Text),  # the digest of another of the monitor's snapshots
    _count("step"),
    Column("bulk", BigInteger),  # about the memory that it takes
)

outbox = Table(
    "outbox",
    metadata,
    Column("id", _ID, primary_key=True),
    _owner(),
    Column("receiver", Text, nullable=False),
    Column("kind", Text, nullable=False),
    Column("title", Text, nullable=False),
    Column("body", Text, nullable=False),
    Column("created", Double, nullable=False),
    _count("tries"),
    Column("error", Text),
    _count("run"),  # that caused it, or came last before it
    Index("outbox_monitor", "monitor"),
    Index("outbox_receiver", "receiver", "id"),
    sqlite_autoincrement=True,
)

# The alerts that have left the outbox, under the ids that they had there.
past_alerts = Table(
    "past_alerts",
    metadata,
    Column("id", _ID, primary_key=True, autoincrement=False),
    _owner(),
    _count("run"),
    Column("receiver", Text, nullable=False),  # its name, as its URL holds secrets
    Column("title", Text, nullable=False),
    Column("body", Text, nullable=False),
    Column("created", Double, nullable=False),
    _count("tries"),
    Column("sent", Double),  # None if its receiver was removed first
    Index("past_alerts_run", "monitor", "run"),
)

monitor_tags = Table(
    "monitor_tags", metadata, _owner(primary_key=True), Column("tag", Text, primary_key=True)
)
skill_tags = Table(
    "skill_tags", metadata, Column("skill", Text, primary_key=True), Column("tag", Text, primary_key=True)
)

# A heal outlives its monitor, as what it spent still counts.
heals = Table(
    "heals",
    metadata,
    Column("id", _ID, primary_key=True),
    Column("monitor", Text, nullable=False),
    Column("skill", Text, nullable=False, index=True),
    Column("version", Text, nullable=False),  # of the skill before it
    Column("started", Double, nullable=False, index=True),
    Column("status", Text, nullable=False),
    Column("healer", Text),
    Column("reasons", _JSON),
    Column("old_script", Text),
    Column("new_script", Text),
    Column("data_diff", Text),
    Column("files", LargeBinary),  # of a proposal, zipped
    Column("odd", _JSON),  # the withheld records that it was for
    Column("run_of", Text),  # the monitor for whose run a person asked for it
    Column("details", _JSON),
    Column("preview", _JSON),  # of a proposal's data
    Column("general", Boolean),  # The skill was stale as it was learned, so for every monitor.
    _count("tokens"),
    sqlite_autoincrement=True,
)

# With a store on a server, each skill's files, for a daemon that lacks its folder.
copies = Table(
    "copies",
    metadata,
    Column("skill", Text, primary_key=True),
    Column("version", Text, nullable=False),
    Column("files", LargeBinary, nullable=False),
)
