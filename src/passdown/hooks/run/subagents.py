"""Telling a subagent's compaction from the session's, on a client that does not say whose it is."""

import os

from passdown.hooks.client import MARKS_SUBAGENTS_SINCE, parse_version
from passdown.hooks.run.job import Job
from passdown.transcript.jsonl.records import open_transcript
from passdown.transcript.scan.ending import read_ending
from passdown.transcript.scan.last_turn import read_last_turn


def is_unmarked_subagent(job: Job) -> bool:
    """The session cannot compact by itself while it waits for a subagent, and a subagent never compacts by hand."""
    announced = job.previous if job.given.starts_agent and job.previous.event == "PreCompact" else job.given
    if announced.trigger == "manual" or not job.path:
        return False
    with open_transcript(job.path) as file:
        size = os.fstat(file.fileno()).st_size
        version = parse_version(read_ending(file, size, subagent=False).version)
        if version is None or version >= MARKS_SUBAGENTS_SINCE:
            return False
        return any(call.kind == "subagent" for call in read_last_turn(file, size).calls)
