"""Measure each budget beside its reference, and print the table as Markdown."""

import argparse
import os
import platform
import sys
from dataclasses import replace

from tests.bench import board, commands, hook, navigator, writers
from tests.bench.corpus import corpus
from tests.bench.table import HEADER

_PARTS = {
    "start": navigator.start_rows,
    "commands": commands.rows,
    "session": commands.session_rows,
    "hook": hook.rows,
    "use": navigator.use_rows,
    "indexing": navigator.indexing_rows,
    "status": board.status_rows,
    "board": board.board_rows,
    "writers": writers.rows,
}


def main():
    parser = argparse.ArgumentParser(prog="make bench ARGS=", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(_PARTS)}; default: all but writers")
    parser.add_argument("--gigabytes", type=float, default=1, help="the corpus's size, at 1,000 sessions each")
    parser.add_argument("--repeats", type=int, default=9, help="runs of each start and command")
    options = parser.parse_args()
    if unknown := set(options.parts) - _PARTS.keys():
        parser.error(f"no such part: {', '.join(unknown)}")
    if options.gigabytes < 0.1 or options.repeats < 1:
        parser.error("--gigabytes must be 0.1 or more, and --repeats 1 or more")
    made = corpus(options.gigabytes)
    print(
        f"{made.size / 1e9:.1f} GB, {made.sessions:,} sessions, {made.handoffs:,} handoffs; lines: {made.line_sizes}."
    )
    print(f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}.\n")
    print(HEADER)
    missed = False
    for part in options.parts or [part for part in _PARTS if part != "writers"]:
        for row in _PARTS[part](made, options.repeats):
            if row.unit != "MB" and (options.gigabytes < 1 or (options.gigabytes > 1 and part != "commands")):
                row = replace(row, ratio=None, limit=None)  # Those budgets are for 1 GB.
            print(row, flush=True)
            missed |= not row.holds
    sys.exit(missed)


main()
