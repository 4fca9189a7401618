"""Entries in Claude Code's registry of running sessions."""

import json
import os

from passdown.host.processes import process


def register(session, *, pid=None, status="idle", pane=None, **fields):
    """Mark a writer's session as running in that process, by default this one."""
    pid = pid or os.getpid()
    entry = session.path.parents[2] / "sessions" / f"{pid}.json"
    entry.parent.mkdir(parents=True, exist_ok=True)
    alive = process(pid)
    facts = {"pid": pid, "sessionId": session.id, "cwd": session.cwd, "status": status}
    facts |= {"procStart": alive.ticks if alive else "1", "tmux": pane and f"0:@0.{pane}"}
    entry.with_suffix(".tmp").write_text(json.dumps(facts | fields))
    entry.with_suffix(".tmp").replace(entry)
    return entry
