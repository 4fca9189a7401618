"""What a newly started passdown sees."""

import uuid

import orjson

from passdown.config import Config
from passdown.demo.writer import Writer
from passdown.services.library import Library


def started(projects, **settings):
    return Library(Config(**settings), [projects])


def catalog_of(projects, **settings):
    return started(projects, **settings).scanner.scan()


def handoffs_of(projects):
    """Oldest first."""
    return list(reversed(catalog_of(projects).handoffs))


def stored_bytes(home):
    """Every byte that passdown has written."""
    files = [file for folder in (".cache", ".local") for file in (home / folder).rglob("*") if file.is_file()]
    return b"".join(file.read_bytes() for file in files)


def copied(session, projects, how):
    """A new session that begins with this one's records: a `fork`, an `sdk` fork, a `branch` or a `background` copy."""
    records = [orjson.loads(line) for line in session.path.read_bytes().splitlines()]
    if how == "fork":
        records = records[max(n for n, record in enumerate(records) if record.get("subtype") == "compact_boundary") :]
    copy = Writer(projects, session.cwd, clock=session.clock + 60)
    for record in records:
        record["sessionId"] = copy.id
        if how in ("sdk", "branch") and "uuid" in record:
            record["forkedFrom"] = {"sessionId": session.id, "messageUuid": record["uuid"]}
            record["uuid"] = str(uuid.uuid4()) if how == "sdk" else record["uuid"]
        if how == "background":
            record["sessionKind"] = "bg"
        if record.get("isCompactSummary"):
            copy.handoffs.append(record["uuid"])
        copy.write(orjson.dumps(record) + b"\n").last = record.get("uuid", copy.last)
    return copy
