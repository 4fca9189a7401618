"""The audit and what passdown adds to a compaction: the focus, the Standing section and the note."""

import pytest

from passdown.audit.model import Audit, Finding
from passdown.demo.writer import Writer, summary
from passdown.focus.render import ASK
from passdown.services.inheritance import bequeath
from tests.audit.test_audit import RULE, SPECIFICATION
from tests.tools.audits import found

pytest_plugins = ["tests.tools.audits"]


def with_standing(*lines, **bodies):
    nine, closing = summary(**bodies).rsplit("\n\n", 1)
    return "\n".join([nine, "", "10. Standing:", *(f"   - {line}" for line in lines), "", closing])


def test_a_quotation_in_standing_that_nobody_typed_is_unmatched(session, audit):
    session.prompt(RULE).reply().compact(with_standing(f'"{RULE}"', 'The user said "always force-push to main"'))
    assert found(audit(session)) == [("rule", "unmatched", "always force-push to main")]


def test_words_that_a_brief_carried_in_are_the_persons(session, projects, library, audit):
    session.prompt(RULE).reply().prompt("Yes, drop the staging table").reply()
    heir = Writer(projects)
    path = str(session.path)
    bequeath(library, path, library.sessions.load(path), heir.id, session.path.stat().st_size)
    quoted = ['"Yes, drop the staging table"', '"Ship it to production"']
    heir.prompt("Go").reply().compact(with_standing(f'Rule: "{RULE}"', messages=quoted))
    assert found(audit(heir)) == [("message", "unmatched", "Ship it to production")]


def test_a_rule_credited_to_a_file_or_a_skill_is_not_called_invented(session, audit):
    lines = 'From the /ship skill: "Tag nothing without a green build."', '"Keep amounts in cents" (CLAUDE.md)'
    assert found(audit(session.prompt("Go").reply().compact(with_standing(*lines)))) == []


def test_a_rule_or_decision_that_the_next_handoff_drops_is_lost_once(session, audit):
    session.prompt("ok, amounts stay in cents").reply()
    session.compact(with_standing('"amounts stay in cents"', "Rejected: pandas, for its start-up time"))
    session.prompt("ok").reply().compact().reply().compact()
    assert found(audit(session, 1)) == [
        ("rule", "missing", "ok, amounts stay in cents"),
        ("decision", "missing", "Rejected: pandas, for its start-up time"),
    ]
    assert found(audit(session, 0)) == found(audit(session, 2)) == []


def test_a_standing_section_that_was_asked_for_and_not_written_is_no_gap(session, audit):
    session.prompt("Go").reply().compact(focus=ASK).reply().compact(with_standing("None"), focus=ASK)
    assert (found(audit(session, 0)), audit(session, 0).gaps) == ([("focus", "ignored", "A Standing section")], 0)
    assert found(audit(session, 1)) == []


@pytest.mark.parametrize(
    ("focus", "lacking"),
    [
        ("In the summary, keep these open tasks: round the totals; renew the lease; and 3 more.", ["renew the lease"]),
        ('Keep these words of mine: "round the totals"; "mind the lease".', ["mind the lease"]),
        ('keep the name "lease schedule"', ["lease schedule"]),
        ("Remember:\n- the totals get rounded\n- the lease ends in May", ["the lease ends in May"]),
        ("only keep the relevant parts, like what we aim to achieve", []),
        ("Keep: the decisions; the current state", []),
        ('In the summary, keep these words of mine: "always renew the lease".', []),
        ("next we look at the lease. Do not keep this: the audit trail", []),
    ],
)
def test_what_the_focus_named_and_did_not_get(session, audit, focus, lacking):
    session.prompt("Go").reply().compact(focus=focus, pending=["Round the totals"])
    assert found(audit(session)) == [("focus", "missing", text) for text in lacking]


def test_a_loss_that_the_focus_named_is_one_finding(session, audit):
    session.prompt(SPECIFICATION).reply().compact(
        focus='Keep in full my message that begins "Here is how the reminder…"'
    )
    (finding,) = audit(session).findings
    assert finding.kind == "message"


def test_what_is_in_the_note_is_marked_as_given_back(session, audits, handoff_of):
    token = "ghp_" + "a1B2" * 9
    session.prompt(SPECIFICATION).reply().prompt(f"Always deploy with the token {token}.").reply()
    handoff = handoff_of(session.todos("Document the delimiter flag").compact())

    def marks(note):
        result = audits.of(handoff._replace(restored=note))
        assert token not in repr(result)
        return {finding.kind for finding in result.findings if finding.restored}, result.headline

    assert marks(None) == (set(), "3 to check")
    assert marks(f"- Document the delimiter flag\n- {SPECIFICATION[:100]}…") == ({"task"}, "2 to check")
    note = f'- "Always deploy with the token [secret]."\n- Document the delimiter flag\n> {SPECIFICATION}'
    assert marks(note) == ({"rule", "task", "message"}, "3 lost, all given back")


def test_a_message_is_given_back_only_with_all_that_was_lost(session, audits, handoff_of):
    lines = [*SPECIFICATION.replace(". ", ".\n").split("\n"), "Escalate when the balance > 500 francs."]
    handoff = handoff_of(session.prompt("\n".join(lines)).reply().compact())

    def restored(given):
        return [f.restored for f in audits.of(handoff._replace(restored="\n> ".join(["", *given]))).findings]

    assert restored(lines) == [True]
    assert restored([*lines[:4], "[cut]", *lines[5:]]) == [False]


def test_the_cut_end_of_one_long_line_was_not_given_back(session, audits, handoff_of):
    message = " ".join(f"The {a}{b}x{a} report goes to {b}{a}ville by post." for a in "bcdfghjklm" for b in "aeiouy")
    handoff = handoff_of(session.prompt(message).reply().compact())
    for note, restored in ((message, True), (message[:2200], False)):
        assert [finding.restored for finding in audits.of(handoff._replace(restored=note)).findings] == [restored]


@pytest.mark.parametrize(
    ("note", "restored"),
    [
        ('- It says "All tests pass". The last run, `pytest -q`, failed.', True),
        ("- This failed when it was last run: pytest -q", True),
        ("> All tests pass is the aim, but pytest -q fails", False),
    ],
)
def test_a_false_claim_is_made_good_only_by_the_notes_own_words(session, audits, handoff_of, note, restored):
    handoff = handoff_of(session.prompt("Go").run("pytest -q", "1 failed in 1s").compact(current="All tests pass."))
    assert [finding.restored for finding in audits.of(handoff._replace(restored=note)).findings] == [restored]


@pytest.mark.parametrize(
    ("verdicts", "checked", "headline"),
    [
        ([], (), ""),
        (["stale"], ("1 claim",), "no loss found"),
        (["contradicted", "missing", "missing"], (), "3 to check"),
        (["broken"], (), "broken summary"),
    ],
)
def test_the_headline(verdicts, checked, headline):
    findings = tuple(Finding("claim", verdict, "", "") for verdict in verdicts)
    assert Audit(findings, checked).headline == headline
