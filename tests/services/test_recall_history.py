import json
import shlex

import pytest

from passdown.demo.writer import Writer
from passdown.store.store import Origin

GONE, OTHER = "7d1f0c52-0000-4000-8000-000000000001", "9e2a1d63-0000-4000-8000-000000000002"


@pytest.fixture
def history(projects):
    def add(text, session=GONE, project="/home/dev/invoices", at=1e9, **fields):
        row = {"display": text, "timestamp": int(at * 1000), "project": project, "sessionId": session, **fields}
        with (projects.parent / "history.jsonl").open("a") as file:
            file.write(json.dumps(row) + "\n")

    projects.mkdir(parents=True, exist_ok=True)
    return add


@pytest.fixture
def said(cli):
    return lambda *arguments: [hit["text"] for hit in cli("recall", *arguments, "--json").json]


def test_a_prompt_outlives_its_transcript_and_is_marked(projects, history, cli):
    session = Writer(projects, clock=1.1e9).prompt("otter present")
    history("otter gone")
    history("otter present", session.id)
    history("otter later", at=1.2e9)
    hits = cli("recall", "otter", "--json").json
    assert [(hit["text"], hit["from_history"]) for hit in hits] == [
        ("otter later", True),
        ("otter present", False),
        ("otter gone", True),
    ]
    assert (hits[2]["session_id"], hits[2]["line"], hits[2]["project"]) == (GONE, 1, "/home/dev/invoices")
    assert "history.jsonl line 1\ninvoices › Its transcript is gone\n  otter gone" in cli("recall", "gone").out


def test_only_prompts_count_with_their_short_pastes_and_no_secret(history, said):
    for text in ("/clear", "/compact otter", "!ls otter", "/review otter", "otter ghp_" + "a1B2" * 9, " "):
        history(text)
    pastes = {"1": {"id": 1, "type": "text", "content": "a\\1\nzebra"}, "2": {"id": 2, "contentHash": "ab"}}
    history("See [Pasted text #1 +1 lines] and [Pasted text #2 +90 lines]", pastedContents=pastes)
    history("otter of an old client", session=None)
    history(["wrong shape"], timestamp=1e30, pastedContents=3)
    pasted = "See a\\1\nzebra and [Pasted text #2 +90 lines]"
    assert said("--speaker", "user") == [pasted, "otter [secret]", "/review otter"]
    assert said("zebra") == [pasted] and said("otter", "--speaker", "assistant") == []


def test_every_filter_applies(projects, history, library, said):
    heir = Writer(projects, clock=1.3e9).prompt("otter heir")
    history("otter ancestor")
    history("otter elsewhere", OTHER, "/home/dev/website", at=1.2e9)
    assert said("otter", "--session", heir.id) == ["otter heir"]
    library.store.inherit(heir.id, Origin(GONE, "gone.jsonl", ""), "")
    assert said("otter", "--session", heir.id) == ["otter heir", "otter ancestor"]
    assert said("otter", "--project", "invoices") == ["otter heir", "otter ancestor"]
    assert said("otter", "--project", "website") == said("--session", OTHER[:8]) == ["otter elsewhere"]
    assert said("otter", "--since", "2005-01-01") == ["otter heir", "otter elsewhere"]


@pytest.mark.parametrize("what", [("--session", GONE[:8]), ("--project", "invoices")])
def test_what_was_forgotten_stays_so(history, cli, said, what):
    history("otter private")
    history("otter public", OTHER, "/home/dev/website")
    assert cli("forget", *what, "--json").json["sessions"] == [GONE]
    assert said("otter") == ["otter public"]
    assert "No session has an id" in cli("recall", "--session", GONE).err


def test_another_projects_directory_has_its_own_history(history, said, tmp_path):
    history("otter at home")
    Writer(tmp_path / "copy").prompt("otter copied")
    assert said("otter", "--projects", tmp_path / "copy") == ["otter copied"]


def test_a_prompt_that_a_fork_still_holds_is_found_once(projects, history, said):
    Writer(projects, clock=1e9).prompt("otter forked")
    history("otter forked")
    assert said("otter") == ["otter forked"]


def test_a_long_prompt_that_is_cut_can_be_printed_whole(history, cli):
    history("otter short")
    history("otter " + "word " * 6000 + "end")
    command = cli("recall", "otter").out.partition("For all of it: passdown")[2].partition("\n")[0]
    assert cli(*shlex.split(command)).out.endswith("word end\n")
