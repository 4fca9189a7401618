import pytest

from passdown.demo.writer import Writer
from tests.tools.catalogs import catalog_of


def title(projects):
    return catalog_of(projects).projects[0].sessions[0].title


def test_titles_rank_own_then_model_then_summary_then_prompt(session, projects):
    session.prompt("Export invoices as CSV for the accountant").reply()
    assert title(projects) == "Export invoices as CSV for the accountant"
    for kind, key, text, expected in [
        ("summary", "summary", "Old style", "Old style"),
        ("ai-title", "aiTitle", "First guess", "First guess"),
        ("ai-title", "aiTitle", "CSV exporter", "CSV exporter"),
        ("custom-title", "customTitle", "Mine", "Mine"),
        ("ai-title", "aiTitle", "Later guess", "Mine"),
    ]:
        session.note(kind, **{key: text}).reply().reply()
        assert title(projects) == expected


@pytest.mark.parametrize(
    ("prompts", "expected"),
    [
        (["<command-name>/clear</command-name>", "Fix the login"], "Fix the login"),
        (["Implement the following plan:\n\n# Plan: Split the parser\n\nSteps"], "Split the parser"),
        (["hi", "Why is the build slow?"], "Why is the build slow?"),
        (["<ide_opened_file>a.py</ide_opened_file>[Image #1] What is this?"], "What is this?"),
        (["<command-name>/review</command-name><command-args>PR 12</command-args>"], "/review PR 12"),
        (["3e11c0de-0000-4000-8000-000000000000"], "Untitled session"),
        (["Red \x1b[31malert\nsecond line"], "Red alert second line"),
        (["修复登录"], "修复登录"),
        (["ok, can you please round the totals?"], "Round the totals"),
        (["You are a careful engineer.\n\nProfile the importer."], "Profile the importer."),
        (["Good morning!\nThe nightly backup hangs"], "The nightly backup hangs"),
        (["Review https://git.example.com/dev/shop/pull/12?tab=files for races"], "Review pull/12 for races"),
        (["/home/dev/shop/src/billing/vat.py divides by zero"], "vat.py divides by zero"),
        (["continue", "yes do that again", "Now paginate the orders"], "Paginate the orders"),
        (["do it again"], "do it again"),
        (['<pasted_content id="a">\nTraceback: KeyError\n</pasted_content id="a">\nWhy the VAT?'], "Why the VAT?"),
        (['<pasted_content id="a">\n# Refund rules\n</pasted_content id="a">\nimplement this'], "Refund rules"),
    ],
)
def test_a_title_from_the_first_prompts_is_real(session, projects, prompts, expected):
    for prompt in prompts:
        session.prompt(prompt).reply()
    assert title(projects) == expected


def test_the_first_handoff_names_a_session_that_its_prompt_does_not(session, projects):
    session.prompt("Pick up the next task").reply().title("Apply findings").prompt("Now paginate the orders")
    assert title(projects) == "Paginate the orders"
    session.compact(intent="The user asked me to enforce the billing limits.").compact(intent="Something later")
    assert title(projects) == "Enforce the billing limits"
    assert title(session.note("custom-title", customTitle="work").path.parents[1]) == "work"


@pytest.mark.parametrize(
    ("intent", "expected"),
    [
        ('The user ran `/work 3` for Task 3: "Refund rules", in the shop.', "Refund rules"),
        ('The session had one request:\n- **"go on"**: Paginate the orders', "Paginate the orders"),
        ("None", "/work 3"),
    ],
)
def test_a_title_from_a_handoff_is_the_work_and_not_the_account_of_it(session, projects, intent, expected):
    session.command("work", "3").reply().compact(intent=intent)
    assert title(projects) == expected


def test_an_old_style_title_counts_once_its_record_is_in_this_file(session, projects, library):
    other = Writer(projects, clock=1e9).prompt("Tune the cache").reply()
    session.note("summary", summary="Cache tuning", leafUuid=other.last)
    session.note("summary", summary="Invoice export", leafUuid="later").note(
        "summary", summary="Bank feed", leafUuid="x"
    )
    session.prompt("Export invoices as CSV", parentUuid=other.last).run("cat log", "x" * 600_000)
    assert library.scanner.scan().session(session.id).title == "Export invoices as CSV"
    session.record("system", uuid="later")
    assert library.scanner.scan().session(session.id).title == "Invoice export"


def test_the_first_prompt_may_stand_far_into_the_file(session, projects, library):
    for _ in range(500):
        session.note("file-history-snapshot", snapshot={"trackedFileBackups": "x" * 300})
    session.prompt("Export invoices as CSV").reply()
    assert library.scanner.scan(glance=True).projects[0].path == session.cwd
    assert title(projects) == "Export invoices as CSV"


@pytest.mark.parametrize("padding", ["", "of the nightly export job for the accountant in Lyon "])
def test_a_secret_is_masked_before_the_title_is_cut(session, projects, padding):
    session.prompt(f"Rotate the deploy key {padding}ghp_{'a1B2' * 9}").reply()
    assert title(projects).startswith("Rotate the deploy key") and "a1B2" not in title(projects)
