from passdown.demo.invoices import future
from passdown.demo.stage import set_stage


def test_the_live_session_grows_and_compacts_while_the_others_rest(home, cli, library):
    session = set_stage(home / ".claude", library)
    before = cli("list", "--json").json
    assert {handoff["title"] for handoff in before} >= {"CSV exporter", "Fix login", "料金ページの翻訳"}
    assert "credit notes" in cli("draft").out
    assert list(future(session, library))[-1] == "idle"
    assert {handoff["id"] for handoff in cli("list", "--json").json} == {
        *(h["id"] for h in before),
        session.handoffs[3],
    }
