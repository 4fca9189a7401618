"""Tool calls joined to their results. Nothing counts until its result says that it happened."""

import shlex
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from passdown.text.patterns import lazy
from passdown.transcript.decode.answers import ANSWERED, REFUSALS, answers_in, answers_told, refusal_in
from passdown.transcript.decode.jobs import has_ended, started_job
from passdown.transcript.decode.plans import feedback_in
from passdown.transcript.events import (
    Change,
    Delegated,
    Edited,
    Event,
    JobEnded,
    JobStarted,
    Place,
    Planned,
    Ran,
    TaskChanged,
    TodosWritten,
    UserMessage,
)
from passdown.transcript.jsonl.fields import mapping, sequence, string, text_of
from passdown.transcript.jsonl.records import Record

_KINDS = {
    **dict.fromkeys(("Edit", "MultiEdit", "Write", "NotebookEdit", "edit_block", "edit_file", "write_file"), "edit"),
    **dict.fromkeys(("Bash", "PowerShell", "start_process", "execute_command"), "shell"),
    **dict.fromkeys(("Task", "Agent"), "delegate"),
    **dict.fromkeys(("Monitor", "Workflow"), "launch"),
    **dict.fromkeys(("TaskOutput", "BashOutput", "AgentOutputTool"), "collect"),
    **dict.fromkeys(("TaskStop", "KillShell", "KillBash"), "stop"),
    **dict.fromkeys(("SlashCommand", "Skill"), "invoke"),
    **dict.fromkeys(("CronCreate", "ScheduleWakeup"), "schedule"),
    **dict.fromkeys(("ExitPlanMode", "exit_plan_mode"), "plan"),
    **dict.fromkeys(("move_file", "delete_file"), "move"),
    "git_commit": "commit",
    "TodoWrite": "todos",
    "TaskCreate": "create",
    "TaskUpdate": "update",
}
# The names of tools that ask the person: AskUserQuestion, ask_human, request_user_input
_ASKING_TOOL = lazy(
    r"(?i)ask[-_]?(?:the[-_])?(?:user|human|follow)|(?:request|get)[-_]?(?:user|human)[-_]?(?:input|feedback)"
)
_KILLED = lazy(r"Command timed out|\[Request interrupted|^Exit code (?:124|130|137|143)\b")  # Exit code 137
_NOT_RUNNING = lazy(r"No \w+ found with ID|is not running")  # No task found with ID: b9gpbvci2
_CREATED = lazy(r"Task #(\w+) created")  # Task #3 created
_JOB_KEYS = ("task_id", "bash_id", "shell_id", "agentId")
_MOST_OPEN = 256
_MOST_CHANGES = 200


@dataclass(slots=True)
class _CallInput:
    """What is kept of a call until its result comes. `subject` is its command, path, plan or task's subject."""

    kind: str
    subject: str = ""
    description: str = ""
    cwd: str = ""
    task: str = ""
    status: str = ""
    todos: tuple[tuple[str, str], ...] = ()
    questions: tuple[str, ...] = ()


_OTHER_CALL = _CallInput("")


class Tools:
    """The calls that still wait for a result, and the commands that still run in the background."""

    def __init__(self) -> None:
        self._calls: dict[str, _CallInput] = {}
        self._background_commands: dict[str, str] = {}

    def called(self, block: Record, cwd: str) -> str:
        """Takes a `tool_use` block, and returns the kind of tool."""
        kind, given = kind_of(string(block.get("name"))), mapping(block.get("input"))
        if not kind and "questions" in given:
            kind = "may ask"
        self._calls[string(block.get("id"))] = _open_call(kind, given, cwd) if kind else _OTHER_CALL
        if len(self._calls) > _MOST_OPEN:
            del self._calls[next(iter(self._calls))]
        return kind

    def returned(self, block: Record, record: Record, at: Place) -> list[Event]:
        """Takes a `tool_result` block and its record."""
        call = self._calls.pop(string(block.get("tool_use_id")), None)
        if block.get("is_error"):
            return _failed(call or _OTHER_CALL, record, text_of(block.get("content")), at)
        if call and not call.kind:
            return []
        details = mapping(record.get("toolUseResult"))
        if call is None:  # Reading began after the call. Only structured answers are known without it.
            return [*answers_in(details, at)]
        if call.kind == "edit":
            return [Edited(at, call.subject, details.get("type") == "create")] if call.subject else []
        output = text_of(block.get("content"))
        if call.kind == "shell":
            return self._ran(call, output, details, at)
        if call.kind == "collect":
            return self._collected(call.task, output, details, at)
        return _succeeded(call, record, output, at)

    def _ran(self, call: _CallInput, output: str, details: Record, at: Place) -> list[Event]:
        command = call.subject
        if job := started_job(details, output):
            self._background_commands[job] = command
            if len(self._background_commands) > _MOST_OPEN:
                del self._background_commands[next(iter(self._background_commands))]
            return [Ran(at, command, output, "background"), JobStarted(at, job, call.description or command)]
        if output.startswith("Process started"):  # An MCP server's, whose end is never reported.
            return [Ran(at, command, output, "background")]
        ending: Literal["killed", "finished"] = "killed" if details.get("interrupted") else "finished"
        changes = _changes(mapping(details["bashEditDiff"])) if "bashEditDiff" in details else ()
        return [Ran(at, command, output, ending, call.cwd, changes, tuple(mapping(details.get("gitOperation"))))]

    def _collected(self, job: str, report: str, details: Record, at: Place) -> list[Event]:
        """A background command is reported again, with its ending, once the agent has asked how it came out."""
        result = mapping(details.get("task")) or details
        ended = [JobEnded(at, job)] if has_ended(result, report) else []
        status = result.get("status")
        if job not in self._background_commands or status not in ("completed", "failed", "killed"):
            return [Delegated(at, report), *ended]
        output = "\n".join(filter(None, (string(result.get(key)) for key in ("output", "stdout", "stderr"))))
        ending: Literal["finished", "error"] = "error" if status == "failed" or result.get("exitCode") else "finished"
        command = self._background_commands.pop(job)
        return [Ran(at, command, output or report, "killed" if status == "killed" else ending), *ended]


@lru_cache(maxsize=256)
def kind_of(name: str) -> str:
    """What a tool does, if it matters. Those of MCP servers go by their last name."""
    name = name.rpartition("__")[2]
    return _KINDS.get(name) or ("ask" if _ASKING_TOOL.match(name) else "")


def _open_call(kind: str, given: Record, cwd: str) -> _CallInput:
    match kind:
        case "shell" | "delegate" | "launch":
            return _CallInput(kind, string(given.get("command")), string(given.get("description")), cwd)
        case "edit":
            return _CallInput(kind, string(given.get("file_path") or given.get("notebook_path") or given.get("path")))
        case "commit":
            return _CallInput("shell", "git commit", cwd=string(given.get("repo_path")) or cwd)
        case "move" if "repo" not in given:  # A file tool that takes a repository works on a server.
            paths = [string(given[key]) for key in ("source", "destination", "path", "file_path") if key in given]
            return _CallInput("shell", shlex.join(["mv" if paths[1:] else "rm", *paths]), cwd=cwd)
        case "ask" | "may ask":
            asked = map(mapping, sequence(given.get("questions")) or [given])
            return _CallInput(kind, questions=tuple(string(one.get("question") or one.get("prompt")) for one in asked))
        case "todos" if isinstance(given.get("todos"), list):
            todos = ((string(todo.get("content")), string(todo.get("status"))) for todo in map(mapping, given["todos"]))
            return _CallInput(kind, todos=tuple(todo for todo in todos if todo[0]))
        case "create" | "update":
            task, status = _task_id(given.get("taskId")), string(given.get("status"))
            return _CallInput(kind, string(given.get("subject")), task=task, status=status)
        case "collect" | "stop":
            return _CallInput(kind, task=next((string(given[key]) for key in _JOB_KEYS if key in given), ""))
        case "plan":
            return _CallInput(kind, string(given.get("plan")))
    return _OTHER_CALL


def _failed(call: _CallInput, record: Record, output: str, at: Place) -> list[Event]:
    # A command's own output follows its exit code, so it cannot pass for a refusal.
    refused = output.startswith(REFUSALS)
    events: list[Event] = []
    if call.kind == "shell":
        never_ran = refused or output.startswith("<tool_use_error>")
        ending: Literal["killed", "error"] = "killed" if _KILLED.search(output[:300]) else "error"
        events.append(Ran(at, call.subject, output, "refused" if never_ran else ending, call.cwd))
    elif call.kind in ("collect", "stop") and _NOT_RUNNING.search(output[:300]):
        events.append(JobEnded(at, call.task))
    return [*events, *refusal_in(record, output, at)] if refused else events


def _succeeded(call: _CallInput, record: Record, output: str, at: Place) -> list[Event]:
    details = mapping(record.get("toolUseResult"))
    match call.kind:
        case "ask" | "may ask":
            return [*_answers(call, details, output.strip(), at)]
        case "delegate" | "launch":
            job = started_job(details, output)
            what = call.description or call.subject or string(details.get("summary") or details.get("workflowName"))
            started = [JobStarted(at, job, what)] if job else []
            return [Delegated(at, output), *started] if call.kind == "delegate" else [*started]
        case "stop":
            return [JobEnded(at, call.task)]
        case "todos":
            return [TodosWritten(at, call.todos)]
        case "create":
            named = _CREATED.match(output)
            task = _task_id(mapping(details.get("task")).get("id")) or (named[1] if named else "")
            return [TaskChanged(at, task, call.subject, "pending", created=True)] if task else []
        case "update" if details.get("success") is not False:
            return [TaskChanged(at, call.task, call.subject, call.status)]
        case "plan":
            plan = string(details.get("plan")) or call.subject
            return [*([Planned(at, plan)] if plan else []), *feedback_in(record | details, output, plan, at)]
    return []


def _answers(call: _CallInput, details: Record, output: str, at: Place) -> list[UserMessage]:
    """A tool with another name asks the person only if it takes questions and its result is worded as an answer."""
    if call.kind == "may ask" and not output.startswith(ANSWERED):
        return []
    if "answers" in details or "afkTimeoutMs" in details:
        return answers_in(details, at)
    return answers_told(output, at, call.questions)


def _changes(diff: Record) -> tuple[tuple[str, Change], ...]:
    """The files that the client saw a command change. `changedFiles` also names those that it had no room to show."""
    changes: dict[str, Change] = dict.fromkeys(map(string, sequence(diff.get("changedFiles"))), "write")
    for file in map(mapping, sequence(diff.get("files"))):
        change: Change = "remove" if file.get("deleted") else "create" if file.get("created") else "write"
        changes[string(file.get("filePath"))] = change
    return tuple(pair for pair in changes.items() if pair[0])[:_MOST_CHANGES]


def _task_id(value: object) -> str:
    return str(value) if type(value) in (str, int) else ""
