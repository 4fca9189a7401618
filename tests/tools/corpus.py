"""Hold passdown to its figures on real transcripts, which are not part of the project.

python -m tests.tools.corpus FOLDER, where FOLDER has `tools`, `cases` and `corpus`.
"""

import asyncio
import json
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from passdown.config import Config
from passdown.handoff.sections import split_sections
from passdown.services.library import Library
from passdown.ui.draw.markdown import markdown
from tests.tools.pilot import piloted
from tests.tools.scratch import PASSDOWN, scratch_environment

AT_LEAST = {
    "handoffs": {"found": 1, "trigger": 1, "focus": 1, "sections": 1, "body": 1},
    "recent": {"found": 1, "trigger": 1, "focus": 1, "sections": 1, "body": 1},
    "pending": {"open_kept": 0.99, "closed_dropped": 0.96},
    "draft": {"valid": 1, "related": 0.75, "lift": 0.19},
    "survival": {"lasting_restored": 0.98, "long_restored": 0.90, "all_restored": 0.96, "listed": 0.99},
}
AT_MOST = {
    "handoffs": {"extra": 0},
    "recent": {"extra": 0},
    # Recall has no floor: the cues find plainly worded rules only, and the labelled ones are worded otherwise.
    "rules": {"false_alarms": 0.002, "ticked_wrongly": 0.002},
    "survival": {"failed": 0, "foreign": 0, "median_size": 3999, "largest": 9500},
}
RECORDED = {"2.1.358": 14, "2.0.77": 6}
STATISTICS = {"compactions": 114, "auto": 89, "manual": 21, "focused": 5, "nine_headings": 114}
SIZES = ((40, 12), (60, 40), (160, 45))


def output(*command):
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def check_figures(shared):
    score = (sys.executable, shared / "tools/score", "--command", PASSDOWN)
    scores = output(*score)
    scores["recent"] = output(*score, "--corpus", shared / "corpus/recent", "handoffs")["handoffs"]
    scores["survival"] = output(sys.executable, shared / "tools/survival", "--command", PASSDOWN)
    print(json.dumps(scores))
    for limits, sign in ((AT_LEAST, 1), (AT_MOST, -1)):
        for part, figures in limits.items():
            for name, limit in figures.items():
                assert sign * scores[part][name] >= sign * limit, f"{part} {name} is {scores[part][name]}, past {limit}"
    for version, count in RECORDED.items():
        listed = output(PASSDOWN, "list", "--json", "--projects", shared / "corpus/recorded" / version / "projects")
        assert len(listed) == count, f"{version} lists {len(listed)} handoffs"
        assert not any("will fail" in (handoff["focus"] or "") for handoff in listed)
    stats = output(PASSDOWN, "stats", "--json", "--projects", shared / "corpus/public/projects")
    assert {name: stats[name] for name in STATISTICS} == STATISTICS


def letters(text):
    return Counter(re.findall(r"[^\W_]", text))


def check_no_word_is_dropped(library):
    for handoff in library.scanner.scan().handoffs:
        for section in split_sections(library.text(handoff)):
            drawn = "".join(text for block in markdown(section.body) for line in block.draw(36) for text, _ in line)
            assert letters(drawn) == letters(section.body), f"{handoff.id} loses text in {section.key}"


async def open_every_handoff(library, size):
    async with piloted(library, size) as screen:
        catalog, navigator = screen.app.state.snapshot.catalog, screen.app.navigator
        for handoff in catalog.handoffs:
            navigator.open_at(catalog.sessions[handoff.path], handoff)
            screen.app.redraw()
            await screen.until(lambda handoff=handoff: navigator.panes.subject == (handoff.id, False))
            assert "Pending" in {section.tab for section in navigator.panes.contents}
            await screen.shows(navigator.panes.content.title)
        print(f"{len(catalog.handoffs)} handoffs opened at {size[0]}x{size[1]}")


def main():
    shared = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory() as home:
        environment = scratch_environment(home)
        os.environ.clear()
        os.environ.update(environment)
        subprocess.run([sys.executable, shared / "tools/cases", "--all", "--command", PASSDOWN], check=True)
        check_figures(shared)
        projects = [shared / "corpus/public/projects"]
        check_no_word_is_dropped(Library(Config(), projects))
        for size in SIZES:
            asyncio.run(open_every_handoff(Library(Config(), projects), size))


if __name__ == "__main__":
    main()
