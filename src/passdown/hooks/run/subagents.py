"""Telling a subagent's compaction from the session's, on a client that does not say whose it is."""

from passdown.hooks.client import MARKS_SUBAGENTS_SINCE, parse_version
from passdown.hooks.run.job import Job
from passdown.transcript.scan.delegation import delegating_version


def is_unmarked_subagent(job: Job) -> bool:
    """The session cannot compact by itself while it waits for a subagent, and a subagent never compacts by hand."""
    announced = job.previous if job.given.starts_agent and job.previous.event == "PreCompact" else job.given
    if announced.trigger == "manual" or not job.path:
        return False
    version = parse_version(delegating_version(job.path))
    return version is not None and version < MARKS_SUBAGENTS_SINCE
