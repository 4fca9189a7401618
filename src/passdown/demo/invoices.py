"""The demo's live session: a CSV exporter, three compactions in, with a fourth on its way."""

import time
import tomllib
from collections.abc import Iterator
from pathlib import Path

from passdown.demo.writer import Writer, summary
from passdown.services.draft import hook_focus
from passdown.services.library import Library
from passdown.services.restore import restore_now

_REQUEST = "Export invoices as CSV for the accountant, one row per line item, with totals that match the PDF"
_RULE = "Never change the stored amounts. Round only when writing the file."
_ASIDE = "Never email anyone from staging, it has real customer addresses."
_FORMAT = """The accountant sent the import format:
1. Columns: date, invoice, customer, net, VAT rate, VAT, gross
2. Dates as DD.MM.YYYY, in Berlin time
3. Semicolons between fields, a comma for decimals
4. Credit notes are negative, and name the invoice they correct
5. Cancelled invoices stay in, with zero amounts
6. One file a quarter, named like 2026-Q3.csv"""
_STANDING = [
    f'"{_RULE}"',
    "Decided: stream the rows, because a year does not fit in memory",
    "Rejected: rounding the sum, because the rows must add up to the printed total",
]
# The sections to which each handoff adds. It replaces the others.
_GROWING = ("concepts", "files", "errors", "solving", "messages")


def handoff_text(number: int, *, standing: bool = False) -> str:
    """The session's summary of that number, from 1. With `standing` it has the section that the hooks ask for."""
    bodies: dict[str, str] = {}
    for handoff in tomllib.loads(Path(__file__).with_name("exporter.toml").read_text("utf-8"))["handoff"][:number]:
        bodies |= {key: bodies.get(key, "") + body if key in _GROWING else body for key, body in handoff.items()}
    sections, _, closing = summary(**bodies).rpartition("\n\n")
    added = ["\n10. Standing:", *(f"   - {line}" for line in _STANDING)] if standing else []
    return "\n".join([sections, *added, "", closing])


def history(session: Writer, library: Library) -> None:
    session.title("CSV exporter").prompt(_REQUEST)
    session.reply("I'll look at how the PDF works out its totals first.", tokens=48_000)
    session.tool("Read", {"file_path": f"{session.cwd}/invoices/pdf.py"}, "def total(invoice): ...")
    _grow(session, 210_000).edit("invoices/export.py").reply("The exporter writes one row per line item.")
    session.prompt("leave drafts out, they have no number yet").reply("Drafts stay out.")
    session.compact(handoff_text(1), focus="")
    session.refuse("./manage.py makemigrations invoices", _RULE)
    session.reply("I'll round in the writer and leave the models alone. Should the PDF use the same function?")
    session.prompt("yes, share it with the PDF code").reply("They share it now.")
    _grow(session, 290_000).edit("invoices/money.py", "invoices/export.py", "tests/test_export.py")
    session.run("pytest tests/test_export.py", "12 passed in 0.41s")
    session.compact(handoff_text(2), focus="keep the rounding decision and why we rejected rounding the sum")
    session.prompt(_FORMAT).reply("I'll change the columns and the separators first.")
    session.prompt(_ASIDE).reply("Understood.")
    session.prompt("the copy of last year is on port 5433").reply("I'll measure the download against it.")
    session.prompt("The accountant opens it in Excel and the umlauts are garbled").reply("It needs a byte order mark.")
    _grow(session, 364_000).edit("invoices/export.py", "invoices/views/download.py", "tests/test_export.py")
    session.run("pytest | tail -3", "FAILED tests/test_export.py::test_credit_note\n1 failed, 14 passed in 0.52s")
    _compact_with_hooks(session, library, 3)
    session.clock, session.pace = time.time() - 15 * 60, 15
    session.prompt("Finish the CSV exporter: credit notes next, then a date range for the quarterly run")
    session.task("Export credit notes with negative amounts", "Add a date range to the command", "Document the flags")
    _grow(session, 268_000).update_task(1, status="in_progress").edit("invoices/credit.py", "invoices/export.py")
    session.reply("Credit notes now export as negative rows, but their VAT still has the wrong sign.")


def future(session: Writer, library: Library) -> Iterator[str]:
    """Each step writes a little more, and gives the status that the session then has."""
    session.prompt("Flip the sign in the writer, not in the model")
    yield "busy"
    _grow(session, 285_000).edit("invoices/export.py")
    yield "busy"
    session.run("pytest | tail -3", "16 passed in 0.55s").update_task(1, status="completed")
    _grow(session, 305_000).reply("Credit notes export with the right sign, and the tests pass.")
    yield "idle"
    session.prompt("Good. The date range should take a quarter too, like 2026-Q3").update_task(2, status="in_progress")
    yield "busy"
    _grow(session, 340_000).edit("invoices/cli.py", "invoices/periods.py")
    yield "waiting"
    _grow(session, 366_000).reply("The command takes --from and --to, and I'm adding the quarter form.")
    yield "busy"
    _compact_with_hooks(session, library, 4)
    yield "busy"
    session.reply("Quarters parse now, and only the documentation of the flags is left.", tokens=31_000)
    session.update_task(2, status="completed")
    yield "idle"


def _compact_with_hooks(session: Writer, library: Library, number: int) -> None:
    """With a focus and a note made as the hooks make them, and the Standing section that they ask for."""
    path, size = str(session.path), session.path.stat().st_size
    library.store.supply(session.id, size, hook_focus(library.store, library.sessions.load(path)).text)
    library.store.give(session.id, size, restore_now(library, path).text)
    session.compact(handoff_text(number, standing=True))


def _grow(session: Writer, tokens: int) -> Writer:
    """Read through the code until the context is that large."""
    modules = ("models", "pdf", "tax", "customers", "views/list", "money")
    for step, size in enumerate(range(session.tokens + 16_000, tokens, 16_000)):
        session.tokens = size
        session.tool("Read", {"file_path": f"{session.cwd}/invoices/{modules[step % len(modules)]}.py"}, "…")
    session.tokens = tokens
    return session
