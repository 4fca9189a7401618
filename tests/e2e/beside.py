"""Make `screenshots/beside-claude-code.png`: make e2e ARGS=tests/e2e/beside.py

The client is the real one, and the model's replies are scripted.
"""

from tests.e2e.model import Turn
from tests.tools.scratch import PASSDOWN
from tests.tools.screenshots import save
from tests.tools.tmux import PrivateTmux

CONVERSATION = (
    (
        "Export invoices as CSV for the accountant, one row per line item",
        "The exporter writes one row per line item, and its totals are a cent off on three invoices.",
        120_000,
    ),
    (
        "Never change the stored amounts. Round only when writing the file.",
        "Rounding now happens in the writer, and the totals match the PDF.",
        150_000,
    ),
    (
        "Export credit notes as negative rows, then add a date range to the command",
        "Credit notes are negative rows now. Should the date range take a quarter too?",
        298_000,
    ),
)


def test_the_line_is_sent_to_the_pane_next_door(claude):
    claude.passdown("hooks", "install")
    claude.start()
    claude.tmux("set", "-g", "status", "off")
    claude.tmux("set", "-ga", "terminal-overrides", ",*:Tc")
    with PrivateTmux(claude.tmux.environment) as outer:
        outer.start("env", "-u", "TMUX", "tmux", "-u", "-S", claude.tmux.socket, "attach", size=(140, 38))
        outer.shows("invoices")
        pane = claude.tmux.split("-d", "-l", 60, "-c", claude.project, PASSDOWN)
        for prompt, reply, context in CONVERSATION:
            claude.model.script.append(Turn(reply, context=context))
            claude.type(prompt)
            claude.enter()
            claude.until(lambda reply=reply: reply[:30] in claude.screen and claude.running.status == "idle")
        claude.tmux.shows("take a quarter", pane)
        claude.tmux.press("s", pane=pane)
        claude.tmux.shows("Sent", pane)
        save(outer, "beside-claude-code")
