"""The start and the end of commands and agents that run in the background."""

from passdown.text.patterns import lazy
from passdown.transcript.events import Delegated, JobEnded, Place
from passdown.transcript.jsonl.fields import mapping, string
from passdown.transcript.jsonl.records import Record

# Command running in background with ID: b9gpbvci2
_STARTED = lazy(
    r"Command (?:running in|was manually|was moved to the|exceeded the [^\n]{0,80}?|did not complete [^\n]{0,80}?)"
    r" background\w*(?: by user)? (?:with |\()ID: ([\w-]+)|Async agent launched[^\n]{0,300}\nagentId: ([\w-]+)"
)
_JOB_ID = lazy(r"<(?:task|shell|agent)-id>([\w-]{1,100})<")  # <task-id>b9gpbvci2</task-id>
_STATUS = lazy(r"<status>(\w{1,20})</status>")  # <status>completed</status>
_REPORT = lazy(r"<(?:result|event|output|stdout)>")  # <result>, after which the text is the job's own
_ENDINGS = ("completed", "failed", "killed", "stopped", "cancelled", "error", "expired", "timeout")
_STATUS_ATTACHMENTS = ("task_status", "background_shell_status", "async_agent_status")


def started_job(details: Record, output: str) -> str:
    """The id of the job that a tool's result says was started, or empty."""
    if details.get("isAsync") or details.get("status") == "async_launched":
        return string(details.get("agentId") or details.get("taskId"))
    if job := string(details.get("backgroundTaskId") or details.get("taskId")):
        return job
    # A structured result that names no job shows that such words are only what the command printed.
    told = None if "stdout" in details else _STARTED.match(output)
    return told[1] or told[2] if told else ""


def has_ended(result: Record, output: str) -> bool:
    """Whether the answer to TaskOutput or BashOutput says that the job is over."""
    told = _STATUS.search(_before_report(output))
    return (result.get("status") or (told and told[1])) in _ENDINGS


def ended_jobs(notification: Delegated) -> list[JobEnded]:
    """The jobs whose end a record of notifications reports. A monitor's events have no status, and end nothing."""
    heads = map(_before_report, notification.report.split("-notification>"))
    return [JobEnded(notification.at, job) for head in heads if has_ended({}, head) for job in _JOB_ID.findall(head)]


def ended_by_attachment(record: Record, at: Place) -> list[JobEnded]:
    attachment = mapping(record.get("attachment"))
    if attachment.get("type") not in _STATUS_ATTACHMENTS or attachment.get("status") not in _ENDINGS:
        return []
    job = string(attachment.get("taskId") or attachment.get("agentId") or attachment.get("shellId"))
    return [JobEnded(at, job)] if job else []


def _before_report(text: str) -> str:
    return _REPORT.split(text[:4000], 1)[0]
