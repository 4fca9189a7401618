from datetime import date, datetime

from passdown.demo.writer import Writer, summary
from passdown.services.stats import Week, week_bar

WEDNESDAY = datetime(2026, 1, 7, 12).timestamp()


def test_stats_count_the_habits(projects, library, cli):
    first = Writer(projects, clock=WEDNESDAY).prompt("Export invoices").reply(tokens=100_000)
    first.compact(pending=["Write the tests"], next="Run them").reply(tokens=300_000).compact(focus="keep tests")
    first.command("compact", "again", "Not enough messages", failed=True)
    second = Writer(projects, "/home/dev/website", version="2.0.77", clock=WEDNESDAY + 7 * 86_400)
    library.store.supply(second.id, 0, "keep decisions")
    second.prompt("Restyle").reply(tokens=200_000).compact("Rate limit reached")
    assert cli("stats", "--json").json == {
        "compactions": 3,
        "auto": 2,
        "manual": 1,
        "focused": 1,
        "hook_focused": 1,
        "versions": 2,
        "nine_headings": 2,
        "median_length": len(summary()),
        "with_pending": 1,
        "with_next_step": 1,
        "median_pre_tokens": 200_000,
        "median_post_tokens": 9_000,
        "failed": 1,
        "restored": 0,
        "median_restored_length": None,
        "weeks": [
            {"start": "2026-01-05", "compactions": 2, "focused": 1, "hook_focused": 0},
            {"start": "2026-01-12", "compactions": 1, "focused": 0, "hook_focused": 1},
        ],
    }
    assert f"2026-01-05  {'█' * 15}{'·' * 15}  1 of 2" in cli("stats").out
    assert cli("stats", "--project", "website", "--json").json["compactions"] == 1
    assert "No project is called shop" in cli("stats", "--project", "shop").err


def test_stats_of_nothing(cli):
    result = cli("stats")
    assert "Compactions      0" in result.out
    assert "No transcripts in" in result.err


def test_one_focus_among_many_still_shows():
    assert week_bar(Week(date(2026, 1, 5), 200, 1, 0), 10) == ("█", "", "·" * 9)
    assert week_bar(Week(date(2026, 1, 5), 200, 1, 1), 10) == ("█", "▒", "·" * 8)
    assert week_bar(Week(date(2026, 1, 5), 200, 199, 1), 10) == ("█" * 9, "▒", "")
