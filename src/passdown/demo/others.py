"""The demo's other sessions: some at rest, and three that are running but say nothing more."""

import time
from pathlib import Path

from passdown.demo.writer import Writer
from passdown.services.brief import after_clear, carry
from passdown.services.library import Library

_DAY = 86_400


def write_others(projects: Path, library: Library) -> list[tuple[Writer, str]]:
    """Returns the running ones, each with its status."""

    def start(cwd: str, days_ago: float, branch: str = "main") -> Writer:
        return Writer(projects, f"/home/dev/{cwd}", branch=branch, clock=time.time() - days_ago * _DAY, pace=40)

    _login(login := start("invoices/.worktrees/login", 3.2, "fix-login"))
    _logout(logout := start("invoices/.worktrees/login", 0.008, "fix-login"), login, library)
    _reminders(reminders := start("invoices", 0.02))
    _search(search := start("website", 0.012, "site-search"))
    _translation(start("website", 16.2, "ja"))
    return [(reminders, "idle"), (search, "waiting"), (logout, "busy")]


def _login(session: Writer) -> None:
    request = "People are signed out after about a minute on staging. Find out why and fix it"
    session.title("Fix login").prompt(request).reply("The cookie's expiry is set in seconds but read as milliseconds.")
    session.edit("auth/cookies.py").reply("I'll add a regression test.", tokens=366_000)
    session.compact(
        intent="Stop people from being signed out after about a minute on staging.",
        concepts=["Signed session cookies", "`max_age` is in seconds"],
        files=["`auth/cookies.py`: reads the expiry"],
        errors=["The expiry was written in seconds and read as milliseconds."],
        messages=[f'"{request}"'],
        pending=["Add a regression test for the expiry", "Commit the fix"],
        current="The unit is fixed in `auth/cookies.py`.",
        next="Write the regression test.",
    )
    session.todos(("Add a regression test for the expiry", "completed"), ("Commit the fix", "completed"))
    session.edit("tests/test_cookies.py").run("pytest", "41 passed in 1.92s")
    session.run("git commit -am 'Read the expiry in seconds'", "[fix-login 4e1f0c2] Read the expiry in seconds")
    session.reply("The fix and its regression test are committed.")


def _logout(session: Writer, before: Writer, library: Library) -> None:
    carry(library, str(before.path))
    after_clear(library, str(before.path), session.id, session.cwd)
    session.title("Sign out everywhere").prompt("Add a button that signs a person out on every device")
    session.todos("Store a version with each cookie", "Add the button").edit("auth/sessions.py")
    session.reply("Each cookie now has a version. I'm adding the button.", tokens=203_000)


def _reminders(session: Writer) -> None:
    session.title("Payment reminders").prompt("Send a reminder when an invoice is 14 days overdue")
    session.todos(("Find overdue invoices", "completed"), "Write the reminder email", "Schedule the daily job")
    session.edit("invoices/reminders.py")
    session.reply("The query is ready. Should a reminder also go to customers who have paid in part?", tokens=74_000)


def _search(session: Writer) -> None:
    request = "Add search to the docs site without a server"
    session.title("Search without a server").prompt(request).reply("I'll have the pages surveyed first.")
    survey = session.subagent().prompt("Survey the headings of every docs page").reply("Reading.", tokens=166_000)
    survey.compact(
        intent="Survey the headings of every docs page.",
        pending=["Read the 40 pages under `reference/`"],
        current="The guides are done: 112 headings, 9 of them repeated.",
    )
    session.edit("src/search/index.ts").reply("The index builds.", tokens=367_000)
    session.compact(
        intent=f"{request}.",
        concepts=["An index built with the site", "Loaded on the first key press"],
        files="- `src/search/index.ts`\n  ```ts\n  export const load = () => import('./index.json');\n  ```",
        solving="| Index | Size |\n|---|---|\n| Whole text | 2.1 MB |\n| Headings and first lines | 140 kB |",
        messages=[f'"{request}"'],
        pending=["Move through results with the arrow keys", "Highlight the matched words"],
        current="The index builds with the site, and the box returns results.",
        next="Add keyboard movement to the results.",
    )
    session.reply("I'm adding keyboard movement to the results.", tokens=141_000)
    asked = {"command": "npm install --save-dev @testing-library/user-event"}
    session.reply([{"type": "tool_use", "id": "toolu_waiting", "name": "Bash", "input": asked}])


def _translation(session: Writer) -> None:
    request = "料金ページを日本語に翻訳して、通貨を円で表示してください"
    session.title("料金ページの翻訳").prompt(request).edit("src/pages/ja/pricing.mdx").reply(
        "翻訳しました。", tokens=240_000
    )
    session.compact(
        focus="用語の選び方を残す",
        intent="料金ページを日本語に翻訳し、通貨を円で表示する。",
        concepts=["「プラン」と「料金」を使い分ける", "`Intl.NumberFormat` で円を整形する"],
        files=["`src/pages/ja/pricing.mdx`"],
        messages=[f"「{request}」"],
        pending=["よくある質問を翻訳する", "税込み表示を確認する"],
        current="本文と料金表の翻訳が終わり、よくある質問に取りかかるところです。",
        next="よくある質問を翻訳する。",
    )
