"""Make `screenshots/beside-claude-code.png`: make e2e ARGS=tests/e2e/beside.py

The client is the real one. The model's replies are scripted, and its summary is the demo's.
"""

from passdown.demo.invoices import handoff_text
from tests.e2e.client import FULL
from tests.e2e.model import Turn
from tests.tools.scratch import PASSDOWN
from tests.tools.screenshots import save
from tests.tools.tmux import PrivateTmux

BEFORE = (
    (
        "Export invoices as CSV for the accountant, one row per line item, with totals that match the PDF",
        "The exporter writes one row per line item, and its totals are a cent off on 31 invoices.",
        120_000,
    ),
    ("leave drafts out, they have no number yet", "Drafts stay out.", 130_000),
    (
        "Never change the stored amounts. Round only when writing the file.",
        "Rounding now happens in the writer. Should the PDF use the same function?",
        190_000,
    ),
    ("yes, share it with the PDF code", "They share it now, and all totals match.", 195_000),
    (
        "Never email anyone from staging, it has real customer addresses.",
        "Understood. The export sends no mail.",
        200_000,
    ),
    ("the copy of last year is on port 5433", "Against that copy, the download takes 4 s.", 290_000),
    (
        "The accountant opens it in Excel and the umlauts are garbled",
        "The file now starts with a byte order mark, and Excel reads the umlauts.",
        FULL,
    ),
)
AFTER = (
    (
        "Good. Credit notes next",
        "Credit notes now export as negative rows, each with the number of the invoice that it corrects. I checked "
        "them against last year's copy on port 5433, and all 212 add up to their printed totals.",
        64_000,
    ),
    (
        "Now the date range for the quarterly run",
        "The command takes `--from` and `--to`, both inclusive:\n\n"
        "    ./manage.py export --from 2026-07-01 --to 2026-09-30\n\n"
        "Should it take a quarter too, such as 2026-Q3?",
        118_000,
    ),
)


def test_a_handoff_shows_beside_the_session_that_made_it(claude):
    claude.passdown("hooks", "install")
    # Without focus events, the client shows a hint about them.
    claude.tmux("start-server", ";", "set", "-g", "exit-empty", "off", ";", "set", "-g", "focus-events", "on")
    claude.start()
    claude.tmux("set", "-g", "status", "off")
    claude.tmux("set", "-ga", "terminal-overrides", ",*:Tc")
    claude.model.handoffs.append(handoff_text(3, standing=True))
    with PrivateTmux(claude.tmux.environment) as outer:
        outer.start("env", "-u", "TMUX", "tmux", "-u", "-S", claude.tmux.socket, "attach", size=(144, 46))
        outer.shows("invoices")
        pane = claude.tmux.split("-d", "-l", 64, "-c", claude.project, PASSDOWN)
        for prompt, reply, context in (*BEFORE, *AFTER):
            claude.model.script.append(Turn(reply, context=context))
            claude.type(prompt)
            claude.enter()
            claude.until(lambda reply=reply: reply[:15] in claude.screen and claude.running.status == "idle")
        claude.tmux.shows("Handoff 1 auto", pane)
        claude.tmux.press("j", pane=pane)
        claude.tmux.shows("messages given back", pane)
        save(outer, "beside-claude-code")
