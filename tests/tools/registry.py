"""Entries in Claude Code's registry of running sessions, and the ends of transcripts that wait."""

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


def calls(session, *uses):
    """Tool calls, each a name and its input, that have no result yet. Their ids are call-0, call-1 and so on."""
    for number, (name, given) in enumerate(uses):
        session.reply([{"type": "tool_use", "id": f"call-{number}", "name": name, "input": given}])
    return session


def fails(session, text, **fields):
    """The client's own message in place of a reply."""
    message = {"role": "assistant", "model": "<synthetic>", "content": [{"type": "text", "text": text}]}
    return session.record("assistant", message=message, isApiErrorMessage=True, **fields)
