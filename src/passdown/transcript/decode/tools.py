"""Tool calls joined to their results. Nothing counts until its result says that it happened."""

import re
import shlex
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from passdown.text.patterns import lazy
from passdown.transcript.decode.answers import ANSWERED, REFUSALS, answers_in, answers_told, refusal_in
from passdown.transcript.events import (
    Change,
    Delegated,
    Edited,
    Event,
    Place,
    Planned,
    Ran,
    TaskChanged,
    TodosWritten,
    UserMessage,
)
from passdown.transcript.jsonl.fields import mapping, sequence, string, text_of

_KINDS = {
    **dict.fromkeys(("Edit", "MultiEdit", "Write", "NotebookEdit", "edit_block", "edit_file", "write_file"), "edit"),
    **dict.fromkeys(("Bash", "PowerShell", "start_process", "execute_command"), "shell"),
    **dict.fromkeys(("Task", "Agent"), "delegate"),
    **dict.fromkeys(("TaskOutput", "BashOutput"), "collect"),
    **dict.fromkeys(("SlashCommand", "Skill"), "invoke"),
    "git_commit": "commit",
    "TodoWrite": "todos",
    "TaskCreate": "create",
    "TaskUpdate": "update",
    "ExitPlanMode": "plan",
    "exit_plan_mode": "plan",
    **dict.fromkeys(("move_file", "delete_file"), "move"),
}
# The names that MCP servers give to a tool that asks the person.
_ASKS = lazy(
    r"ask[-_]?(?:the[-_])?(?:user|human|follow)|(?:request|get)[-_]?(?:user|human)[-_]?(?:input|feedback)", re.I
)
_KILLED = lazy(r"Command timed out|\[Request interrupted|^Exit code (?:124|130|137|143)\b")
_CREATED = lazy(r"Task #(\w+) created")
_DETACHED = lazy(r"Command (?:running in|was manually) background\w*(?: by user)? with ID: (\w+)|Process started")
_OPEN_CALLS, _OPEN_JOBS = 256, 32


class _Call(NamedTuple):
    kind: str
    subject: str = ""
    task: str = ""
    status: str = ""
    todos: tuple[tuple[str, str], ...] = ()
    cwd: str = ""
    questions: tuple[str, ...] = ()


class Tools:
    """The calls that still wait for a result, and the commands that still run in the background."""

    def __init__(self) -> None:
        self.calls: dict[str, _Call] = {}
        self._jobs: dict[str, str] = {}

    def called(self, block: dict[str, Any], cwd: str) -> str:
        """Returns the kind of tool."""
        kind = kind_of(string(block.get("name")))
        if kind and (call := _call(kind, mapping(block.get("input")), cwd)):
            self.calls[string(block.get("id"))] = call
            if len(self.calls) > _OPEN_CALLS:
                del self.calls[next(iter(self.calls))]
        return kind

    def returned(self, block: dict[str, Any], details: object, at: Place) -> list[Event]:
        call = self.calls.pop(string(block.get("tool_use_id")), None)
        if not block.get("is_error"):
            if call is None or call.kind == "ask":
                return [*_answers(call, block, details, at)]
            if call.kind == "shell":
                return [self._ran(call, text_of(block.get("content")), mapping(details), at)]
            if call.kind == "collect":
                return [self._collected(call.task, text_of(block.get("content")), mapping(details), at)]
            return _succeeded(call, block, mapping(details), at)
        output = text_of(block.get("content"))
        refused = output.startswith(REFUSALS)
        events: list[Event] = []
        if call and call.kind == "shell":
            never_ran = refused or output.startswith("<tool_use_error>")
            ending: Literal["killed", "error"] = "killed" if _KILLED.search(output[:300]) else "error"
            events.append(Ran(at, call.subject, output, "refused" if never_ran else ending, call.cwd))
        # A command's own output follows its exit code, so it cannot pass for a refusal.
        return [*events, *refusal_in(output, at)] if refused else events

    def _ran(self, call: _Call, output: str, details: dict[str, Any], at: Place) -> Ran:
        command = call.subject
        detached = _DETACHED.match(output)
        if job := string(details.get("backgroundTaskId")) or (detached and detached[1]):
            self._jobs[job] = command
            if len(self._jobs) > _OPEN_JOBS:
                del self._jobs[next(iter(self._jobs))]
        if job or detached:
            return Ran(at, command, output, "background")
        return Ran(
            at,
            command,
            output,
            "killed" if details.get("interrupted") else "finished",
            call.cwd,
            _changes(details),
            tuple(mapping(details.get("gitOperation"))),
        )

    def _collected(self, job: str, report: str, details: dict[str, Any], at: Place) -> Ran | Delegated:
        """A background command is reported again, with its ending, once the agent has asked how it came out."""
        result = mapping(details.get("task")) or details
        status = result.get("status")
        if job not in self._jobs or status not in ("completed", "failed", "killed"):
            return Delegated(at, report)
        output = "\n".join(filter(None, (string(result.get(key)) for key in ("output", "stdout", "stderr"))))
        ending: Literal["finished", "error"] = "error" if status == "failed" or result.get("exitCode") else "finished"
        return Ran(at, self._jobs.pop(job), output or report, "killed" if status == "killed" else ending)


@lru_cache(maxsize=256)
def kind_of(name: str) -> str:
    """What a tool does, if it matters. Those of MCP servers go by their last name."""
    name = name.rpartition("__")[2]
    return _KINDS.get(name) or ("ask" if _ASKS.match(name) else "")


def _answers(call: _Call | None, block: dict[str, Any], details: object, at: Place) -> list[UserMessage]:
    """The client's own tools have a structured result, so what one of them printed is never taken for an answer."""
    if type(details) is dict and "answers" in details:
        return answers_in(details, at)
    if call is None and type(details) is dict:
        return []
    text = text_of(block.get("content")).strip()
    return answers_told(text, at, call.questions if call else ()) if call or text.startswith(ANSWERED) else []


def _call(kind: str, given: dict[str, Any], cwd: str) -> _Call | None:
    if kind == "shell":
        return _Call(kind, string(given.get("command")), cwd=cwd)
    if kind == "commit":
        return _Call("shell", "git commit", cwd=string(given.get("repo_path")) or cwd)
    if kind == "invoke":
        return None
    if kind == "move":
        paths = [string(given[key]) for key in ("source", "destination", "path", "file_path") if key in given]
        # A file tool that takes a repository works on a server.
        return None if "repo" in given else _Call("shell", shlex.join(["mv" if paths[1:] else "rm", *paths]), cwd=cwd)
    if kind == "ask":
        asked = map(mapping, sequence(given.get("questions")) or [given])
        return _Call(kind, questions=tuple(string(one.get("question") or one.get("prompt")) for one in asked))
    if kind == "edit":
        return _Call(kind, string(given.get("file_path") or given.get("notebook_path") or given.get("path")))
    if kind == "todos":
        if not isinstance(given.get("todos"), list):
            return None
        todos = ((string(todo.get("content")), string(todo.get("status"))) for todo in map(mapping, given["todos"]))
        return _Call(kind, todos=tuple(todo for todo in todos if todo[0]))
    if kind in ("create", "update"):
        return _Call(kind, string(given.get("subject")), _task_id(given.get("taskId")), string(given.get("status")))
    if kind == "collect":
        return _Call(kind, task=string(given.get("task_id") or given.get("bash_id")))
    return _Call(kind, string(given.get("plan")))


def _changes(details: dict[str, Any]) -> tuple[tuple[str, Change], ...]:
    """`changedFiles` also names those that there was no room to show."""
    diff = mapping(details.get("bashEditDiff"))
    changes: dict[str, Change] = dict.fromkeys(map(string, sequence(diff.get("changedFiles"))), "write")
    for file in map(mapping, sequence(diff.get("files"))):
        change: Change = "remove" if file.get("deleted") else "create" if file.get("created") else "write"
        changes[string(file.get("filePath"))] = change
    return tuple(pair for pair in changes.items() if pair[0])[:200]


def _task_id(value: object) -> str:
    return str(value) if type(value) in (str, int) else ""


def _succeeded(call: _Call, block: dict[str, Any], details: dict[str, Any], at: Place) -> list[Event]:
    match call.kind:
        case "edit" if call.subject:
            return [Edited(at, call.subject, details.get("type") == "create")]
        case "delegate":
            return [Delegated(at, text_of(block.get("content")))]
        case "todos":
            return [TodosWritten(at, call.todos)]
        case "create":
            named = _CREATED.match(text_of(block.get("content")))
            task = _task_id(mapping(details.get("task")).get("id")) or (named[1] if named else "")
            return [TaskChanged(at, task, call.subject, "pending", created=True)] if task else []
        case "update" if details.get("success") is not False:
            return [TaskChanged(at, call.task, call.subject, call.status)]
        case "plan" if plan := string(details.get("plan")) or call.subject:
            return [Planned(at, plan)]
    return []
