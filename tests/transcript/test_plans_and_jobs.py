import pytest

from passdown.transcript.decode.decoder import Decoder
from passdown.transcript.events import Continued, Planned, UserMessage
from passdown.transcript.jsonl.records import Cursor

PLAN = "# Export\n\nUser feedback on this plan: is quoted in it\n\n1. Add the writer"
WORDS = "Keep the old flag."
FEEDBACK = f"\n\nUser feedback on this plan: {WORDS}"
CLEARED = f"Implement the following plan:\n\n{PLAN}\n\n\nIf you need specific details from before exiting plan mode"


def decoded(session):
    with session.path.open("rb") as file:
        events = list(Decoder().read(file, Cursor()))
    return [(type(event), event[1]) for event in events if isinstance(event, Continued | Planned | UserMessage)]


@pytest.mark.parametrize("folder", ["/home/dev/my projects/-shop/", "C:\\Users\\dev\\C--shop\\"])
@pytest.mark.parametrize(
    "fields",
    [{}, {"planContent": PLAN}, {"planContent": PLAN, "planFeedback": WORDS, "origin": {"kind": "auto-continuation"}}],
)
def test_a_session_begun_by_a_plan_has_its_origin_the_plan_and_the_persons_words(session, folder, fields):
    session.prompt(f"{CLEARED}, read the full transcript at: {folder}6f99-74b6.jsonl{FEEDBACK}", **fields)
    assert decoded(session) == [(Continued, "6f99-74b6"), (Planned, PLAN), (UserMessage, WORDS)]


def test_a_plan_is_not_the_persons_words_even_from_the_queue(session):
    session.queue("enqueue", CLEARED).queue("dequeue").prompt(CLEARED, planContent=PLAN)
    assert decoded(session) == [(Planned, PLAN)]


@pytest.mark.parametrize(
    ("output", "beside", "details"),
    [("", [{"type": "text", "text": WORDS}], {}), (FEEDBACK, [], {}), ("", [], {"planFeedback": WORDS})],
)
def test_words_typed_at_an_approval_that_keeps_the_context_are_the_persons(session, output, beside, details):
    session.reply([{"type": "tool_use", "id": "a", "name": "ExitPlanMode", "input": {}}])
    result = {"type": "tool_result", "tool_use_id": "a", "content": f"User has approved your plan.\n{PLAN}{output}"}
    session.prompt([result, *beside], toolUseResult={"plan": PLAN, **details})
    assert decoded(session) == [(Planned, PLAN), (UserMessage, WORDS)]


@pytest.fixture
def running(session, fold):
    return lambda: [(job.id, job.what) for job in fold(session).jobs]


@pytest.mark.parametrize(
    ("tool", "given", "output", "details"),
    [
        ("Bash", {"command": "npm start", "description": "Serve"}, "", {"backgroundTaskId": "b1"}),
        ("Bash", {"command": "Serve"}, "Command running in background with ID: b1. Output is…", {}),
        ("Bash", {"command": "Serve"}, "Command was manually backgrounded by user with ID: b1", {}),
        ("Agent", {"description": "Serve"}, "", {"isAsync": True, "status": "async_launched", "agentId": "b1"}),
        ("Task", {"description": "Serve"}, "Async agent launched successfully.\nagentId: b1 (internal)", {}),
        ("Monitor", {"description": "Serve"}, "", {"taskId": "b1"}),
        ("Workflow", {}, "", {"status": "async_launched", "taskId": "b1", "workflowName": "Serve"}),
    ],
)
def test_a_job_starts(session, running, tool, given, output, details):
    session.tool(tool, given, output, details=details)
    assert running() == [("b1", "Serve")]


def test_a_finished_agent_or_a_commands_output_starts_no_job(session, running):
    session.tool("Agent", {"description": "Look"}, "Found it", details={"status": "completed", "agentId": "a1"})
    session.tool("Bash", {"command": "cat log"}, "Command running in background with ID: b1", details={"stdout": "…"})
    assert running() == []


def notification(job="b1", status="<status>completed</status>", result=""):
    return f"<task-notification>\n<task-id>{job}</task-id>\n{status}\n<result>{result}</result>\n</task-notification>"


@pytest.mark.parametrize(
    "end",
    [
        lambda s: s.prompt(notification(), origin={"kind": "task-notification"}),
        lambda s: s.prompt(notification("b2") + notification(status="<status>failed</status>")),
        lambda s: s.queue("enqueue", notification()),
        lambda s: s.record("attachment", attachment={"type": "queued_command", "prompt": notification()}),
        lambda s: s.record("attachment", attachment={"type": "task_status", "taskId": "b1", "status": "killed"}),
        lambda s: s.tool("TaskOutput", {"task_id": "b1"}, details={"task": {"status": "completed"}}),
        lambda s: s.tool("BashOutput", {"bash_id": "b1"}, "<status>failed</status>"),
        lambda s: s.tool("KillShell", {"shell_id": "b1"}),
        lambda s: s.tool("TaskStop", {"task_id": "b1"}, "No task found with ID: b1", error=True),
    ],
)
def test_a_job_runs_until_its_end_is_reported(session, running, end):
    session.tool("Bash", {"command": "npm start"}, details={"backgroundTaskId": "b1"})
    session.tool("TaskOutput", {"task_id": "b1"}, details={"task": {"status": "running"}})
    session.prompt(notification(status="")).prompt(notification(), promptSource="typed")
    session.prompt(notification("b2", result="<task-id>b1</task-id><status>failed</status>"))
    session.tool("TaskStop", {"task_id": "b1"}, "Permission to use TaskStop has been denied", error=True)
    assert running() == [("b1", "npm start")]
    end(session)
    assert running() == []
