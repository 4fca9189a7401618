import pytest
from hypothesis import given
from hypothesis import strategies as st

from passdown.ledger.work import Work
from passdown.shell.actions import actions_in
from passdown.transcript.events import Edited, Place, Ran

FILES = ["a.py", "src/a.py", "src/b.py", "src/deep/c.md"]
MADE = "[main 1a2b3c4] Round\n 1 file changed"


def paths(edits):
    return " ".join(sorted(edit.path for edit in edits))


def create(session, path):
    return session.tool("Write", {"file_path": f"{session.cwd}/{path}"}, details={"type": "create"})


@pytest.mark.parametrize(
    ("command", "left"),
    [
        ("rm a.py", "src/a.py src/b.py src/deep/c.md"),
        ("cd src && rm -f a.py ../a.py", "src/b.py src/deep/c.md"),
        ("/bin/rm './a.py'", "src/a.py src/b.py src/deep/c.md"),
        ("rm src/*.py", "a.py src/deep/c.md"),
        ("rm -f src/*", "a.py src/deep/c.md"),
        ("rm src/{a,b}.py", "a.py src/deep/c.md"),
        ("rm -rf ~/invoices/src/", "a.py"),
        ("rm src/**/*.md", "a.py src/a.py src/b.py"),
        ("git -C src rm -q a.py", "a.py src/b.py src/deep/c.md"),
        ("find . -name '*.py' -delete", "src/deep/c.md"),
        ("Remove-Item -Recurse -Force src\\deep", "a.py src/a.py src/b.py"),
        ("mv a.py /tmp/", "src/a.py src/b.py src/deep/c.md"),
        ("mv a.py z.py", "src/a.py src/b.py src/deep/c.md z.py"),
        ("git mv src/deep docs", "a.py docs/c.md src/a.py src/b.py"),
        ("mv src/*.py lib", "a.py lib/a.py lib/b.py src/deep/c.md"),
    ],
)
def test_a_file_that_is_gone_is_not_in_play(session, fold, command, left):
    assert paths(fold(session.edit(*FILES).run(command)).files) == left


@pytest.mark.parametrize(
    ("command", "output", "error"),
    [
        ("cd /tmp/copy && rm -rf a.py src", "", False),
        ('cd "$(mktemp -d)" && rm a.py', "", False),
        ("cd src && rm a.py; ls", "bash: cd: src: No such file or directory", False),
        ('rm -rf "$OUT/"', "", False),
        ("docker compose rm src", "", False),
        ("ssh box 'rm a.py'", "", False),
        ("echo rm a.py", "", False),
        ("git rm --cached a.py", "", False),
        ("git checkout src", "Switched to branch 'src'", False),
        ("find . -name '*.py' -mtime +9 -delete", "", False),
        ("mv a.py a.bak && pytest; mv a.bak a.py", "", False),
        ("rm a.py", "rm: cannot remove 'a.py': Permission denied", True),
        ("pytest && rm a.py", "1 failed", True),
        ("pytest || rm a.py", "1 passed", False),
        ("rm a.py", "The user doesn't want to proceed", True),
    ],
)
def test_what_was_not_removed_stays(session, fold, command, output, error):
    assert paths(fold(session.edit(*FILES).run(command, output, error=error)).files) == " ".join(FILES)


def test_a_removal_counts_though_a_later_step_fails(session, fold):
    assert fold(session.edit("a.py").run("rm a.py && pytest", "1 failed", error=True)).files == ()


@pytest.mark.parametrize(
    ("command", "edited"),
    [
        ("cat > src/a.py <<'EOF'\nrm b.py > c.py\nEOF", "src/a.py"),
        ("cd src && sed -i '' 's/a/b/' a.py b.py", "src/a.py src/b.py"),
        ("perl -pi -e 's/a/b/' a.py", "a.py"),
        ("echo out/ | tee -a .gitignore >/dev/null", ".gitignore"),
        ("sed -n 1,9p a.py; pytest > run.log 2>&1; echo hi > /tmp/x; cat a.py 2> err", ""),
    ],
)
def test_a_shell_command_edits_too(session, fold, command, edited):
    assert paths(fold(session.run(command)).files) == edited


def test_the_clients_account_of_a_command_is_believed(session, fold):
    def diff(command, *files):
        listed = [{"filePath": f"{session.cwd}/{name}", "deleted": gone} for name, gone in files]
        return session.tool("Bash", {"command": command}, details={"bashEditDiff": {"files": listed}})

    session.edit("old.py")
    assert paths(fold(diff("python codemod.py", ("old.py", True), ("new.py", False))).files) == "new.py"
    assert paths(fold(diff("git pull", ("theirs.py", False))).files) == "new.py"
    assert fold(diff("ruff format . && git commit -qam x", ("b.py", False))).uncommitted == ()


def test_temporary_files_and_plans_are_not_in_play(session, fold):
    session.edit("/tmp/probe.py", "/home/dev/.config/claude/plans/calm.md", "/home/dev/.zshrc", "plans/q3.md")
    assert (paths(fold(session).files), paths(fold(session).uncommitted)) == (
        "/home/dev/.zshrc plans/q3.md",
        "plans/q3.md",
    )


def test_windows_spellings_are_one_path(session, fold):
    session.cwd = "D:\\shop"
    session.tool("Write", {"file_path": "d:\\shop\\a.cs"}).tool("Write", {"file_path": "D:\\shop\\b.cs"})
    assert paths(fold(session.run("cd /d/shop && rm a.cs")).files) == "b.cs"


@pytest.mark.parametrize(
    ("commands", "left"),
    [
        (["git add -A && git commit -m x"], ""),
        (["git commit -m 'staged by the person'"], ""),
        (["git commit -am x"], "src/new.py"),
        (["git add a.py", "git commit -m x"], "src/b.py src/new.py"),
        (["cd src && git add . && git commit -m 'Say a.py'"], "a.py"),
        (["git commit -m x src/b.py"], "a.py src/new.py"),
        (["git add $(git diff --name-only) && git commit -F - <<EOF\nx\nEOF"], ""),
        (["git -C ../other commit -am x"], "a.py src/b.py src/new.py"),
        (["cd .. && git add invoices/a.py", "git commit -m x"], "src/b.py src/new.py"),
        (["node tools.js commit 'Round'"], ""),
    ],
)
def test_a_commit_closes_the_edits_that_it_holds(session, fold, commands, left):
    create(session.edit("a.py", "src/b.py"), "src/new.py")
    for command in commands:
        session.run(command, MADE if "commit" in command else "")
    assert paths(fold(session).uncommitted) == left
    assert paths(fold(session).files) == "a.py src/b.py src/new.py"


@pytest.mark.parametrize(
    ("commands", "committed"),
    [
        ([("git add a.py && git commit -m x", MADE)], ("a.py",)),
        ([("git commit -qm x a.py", "")], ("a.py",)),
        ([("git add -A && git commit -m x", f"{MADE}\n create mode 100644 a.py")], ("a.py",)),
        ([("git status -s", " M a.py"), ("git commit -am x", MADE)], ("a.py",)),
        ([("git status", "Changes not staged:\n\tmodified:   a.py"), ("git add . && git commit", MADE)], ("a.py",)),
        ([("git add -A && git commit -m x", MADE)], ()),
        ([("git status", "nothing to commit, working tree clean")], ()),
        ([("git status -s", " M a.py"), ("git commit -m 'What was staged before'", MADE)], ()),
        ([("git status -s", "?? a.py"), ("git commit -am x", MADE)], ()),
        ([("git add .env; git commit -m x", f"The following paths are ignored by one of your files:\n{MADE}")], ()),
        ([("git add -p a.py && git commit -m x", MADE)], ()),
        ([("git add a.py && git commit -m x | tail -1", "mypy....Failed")], ()),
        ([("git add a.py", ""), ("git restore --staged a.py", ""), ("git commit -m x", MADE)], ()),
        ([("git checkout -- a.py", ""), ("git add a.py && git commit -m x", MADE)], ()),
        ([("git add a.py && git commit -m x", MADE), ("git reset --soft HEAD~1", "")], ()),
        ([("git add a.py && git commit -m x", MADE), ("sed -i s/a/b/ a.py", "")], ()),
    ],
)
def test_a_file_is_committed_only_where_a_commit_is_seen_to_hold_it(session, fold, commands, committed):
    session.edit("a.py", ".env")
    for command, output in commands:
        session.run(command, output)
    assert fold(session).committed == committed


def test_a_failed_commit_and_an_edit_after_staging_are_not_held(session, fold):
    session.edit("a.py").run("git add -A && git commit -m x", "husky - pre-commit script failed", error=True)
    assert paths(fold(session).uncommitted) == "a.py"
    assert paths(fold(session.edit("b.py").run("git commit -m x", MADE)).uncommitted) == "b.py"


@pytest.mark.parametrize(
    ("command", "output", "left"),
    [
        ("git status | tail -1", "nothing to commit, working tree clean", ""),
        ("git status --short", "M a.py\n?? src/", "a.py src/b.py"),
        ("git status", "On branch main\nChanges not staged:\n\tmodified:   src/b.py", "src/b.py"),
        ("git status -s | head -1", " M a.py", "a.py ignored.env src/b.py"),
    ],
)
def test_a_status_shows_what_someone_else_committed(session, fold, command, output, left):
    assert paths(fold(session.edit("a.py", "src/b.py", "ignored.env").run(command, output)).uncommitted) == left


def test_the_branch_is_that_of_the_worktree_with_the_last_edit(session, fold):
    session.edit("a.py").run("git worktree add -b vat ../invoices-vat").edit("/home/dev/invoices-vat/a.py")
    assert fold(session).branch == "vat"
    assert fold(session.edit(".worktrees/old/a.py")).branch == ""
    assert fold(session.run("cd .worktrees/old && git switch -c fix/old")).branch == "fix/old"
    assert fold(session.edit("a.py")).branch == "main"


def test_a_checkout_changes_the_branch_before_the_records_do(session, fold):
    assert fold(session.run("git checkout -b vat").edit("a.py")).branch == "vat"
    assert fold(session.run("git switch nope", "fatal: invalid reference: nope", error=True)).branch == "vat"
    session.branch = "next"
    assert fold(session.reply()).branch == "next"


PIECES = "git rm mv find sed cd for in add commit stash reset checkout worktree push -- -u -b -C -i -name".split()  # noqa: SIM905


@given(st.lists(st.sampled_from([*PIECES, "a", "''", "$A", "A=$A$A", "{a,b}", "**", *"|;()>.-*[~/"]), max_size=9))
def test_any_line_can_be_read(pieces):
    at, work = Place(1, 0, "", ""), Work("/srv", "main")
    work.edit(Edited(at, "/srv/a"))
    for action in actions_in(Ran(at, " ".join(pieces), "", "finished", "/srv")):
        work.act(action, at)
    assert {edit.path for edit in work.uncommitted} <= {edit.path for edit in work.files}


def test_the_file_and_git_tools_of_mcp_servers_count(session, fold):
    session.edit("a.py", "b.py").tool("mcp__files__move_file", {"source": "a.py", "destination": "my docs/a.py"})
    session.tool("mcp__files__delete_file", {"path": "b.py"}).tool("mcp__git__git_commit", {"message": "x"})
    assert (paths(fold(session).files), fold(session).uncommitted) == ("my docs/a.py", ())


def test_a_pull_request_in_another_repository_is_not_the_sessions(session, fold):
    session.prompt("Export invoices").note("pr-link", prNumber=8, prRepository="acme/Invoices")
    assert fold(session.note("pr-link", prNumber=3, prRepository="acme/handbook")).pull_request == 8
