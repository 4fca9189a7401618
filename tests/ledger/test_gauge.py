import json

import pytest

from passdown.config import Config
from passdown.demo.writer import Writer
from passdown.ledger.gauge import estimate
from passdown.services.gauge import gauge_of
from passdown.services.library import Library


@pytest.mark.parametrize(
    ("model", "version", "tokens", "limit"),
    [
        ("claude-opus-4-7", "2.1.358", 10_000, 367_000),
        ("claude-sonnet-5", "2.1.358", 10_000, 367_000),
        ("claude-haiku-5-5", "2.1.358", 10_000, 367_000),
        ("claude-opus-4-5-20251101", "2.1.30", 10_000, 167_000),
        ("claude-opus-4-20250514", "2.1.30", 10_000, 167_000),
        ("claude-sonnet-4-5-20250929", "2.0.77", 10_000, 155_000),
        ("claude-opus-4-6", "2.1.80", 250_000, 367_000),
        ("claude-opus-5", "2.1.219", 600_000, 967_000),
    ],
)
def test_the_table_goes_by_model_unless_the_context_has_outgrown_it(model, version, tokens, limit):
    assert estimate(tokens, model, version).limit == limit


def test_an_unknown_context_has_no_share():
    assert estimate(None, "claude-opus-5").share is None


def test_the_config_outranks_settings_which_outrank_own_compactions(projects, home, monkeypatch):
    def gauge(**settings):
        library = Library(Config(**settings), [projects])
        return gauge_of(library, library.sessions.load(str(session.path)), library.scanner.scan().handoffs)

    def settle(path, **settings):
        path.parent.mkdir(exist_ok=True)
        path.write_text(json.dumps(settings))

    session = Writer(projects, str(home / "invoices")).prompt("Export invoices")
    Writer(projects, model="claude-haiku-4-5").prompt("Another model").reply(tokens=99_000).compact().reply()
    for tokens in (240_000, 250_000, 900_000):
        session.reply(tokens=tokens).compact().reply()
    session.reply(tokens=300_000).compact(focus="").reply(tokens=125_000)
    assert (gauge().limit, gauge().share) == (250_000, 0.5)
    settle(home / ".claude/settings.json", autoCompactWindow=200_000)
    assert gauge().limit == 167_000
    (home / "invoices").mkdir()
    settle(home / "invoices/.claude/settings.local.json", modelSettings={session.model: {"autoCompactWindow": 300_000}})
    assert gauge().limit == 267_000
    monkeypatch.setenv("CLAUDE_CODE_AUTO_COMPACT_WINDOW", "500000")
    assert gauge().limit == 467_000
    settle(home / ".claude/settings.json", env={"DISABLE_AUTO_COMPACT": "1"})
    assert gauge().limit is None
    assert gauge(limit=123_000).limit == 123_000
