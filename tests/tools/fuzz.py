"""Coverage-guided fuzzing of the record reader and the section parser: `make fuzz ARGS="--seconds 300"`."""

import argparse
import io
import re
import subprocess
import sys
import tempfile
from itertools import pairwise
from pathlib import Path

import atheris
import orjson

with atheris.instrument_imports(include=["passdown"]):
    from passdown.catalog.files import TranscriptFile, read_text
    from passdown.demo.writer import HEADINGS, Writer, summary
    from passdown.handoff.sections import split_sections
    from passdown.transcript import salvage  # noqa: F401  The reader imports it late, which would not be instrumented.
    from passdown.transcript.decode.decoder import LEAD_IN, Decoder
    from passdown.transcript.jsonl.records import Cursor, read_records

# Inputs that fail are kept here.
FINDINGS = Path(__file__).parents[2] / ".bench" / "fuzz"
_WORDS = {
    "records": [
        "\n",
        "\0",
        "null",
        "[]",
        "{}",
        "true",
        "NaN",
        r"\ud800",
        "\ufeff",
        '"isSidechain":true,',
        LEAD_IN[:60],
    ],
    "sections": [
        "\n\n",
        "\r\n",
        "```",
        "## ",
        "**",
        "：",
        "Summary:\n",
        "<summary>",
        "Analysis:\n",
        *HEADINGS.values(),
    ],
}


def records(data):
    """Nothing raises, what is found can be stored, and two pieces give the same records as one."""
    data += b"\n"
    whole, pieces = Cursor(), Cursor()
    found = list(read_records(io.BytesIO(data), whole))
    cut = sum(data[:8]) * 7 % len(data)
    assert [*read_records(io.BytesIO(data[:cut]), pieces), *read_records(io.BytesIO(data), pieces)] == found
    assert whole.offset == pieces.offset == len(data)
    for event in Decoder().read(io.BytesIO(data), Cursor()):
        orjson.dumps(event, default=tuple)
    Path("session.jsonl").write_bytes(data)
    file = TranscriptFile("session.jsonl")
    file.update(glance=True)
    file.update()
    assert file.scanned
    if entry := file.entry({}):
        orjson.dumps(entry, default=tuple)
        assert all(read_text(handoff) is not None for handoff in entry.handoffs)


def sections(data):
    """The sections lie end to end, and each holds every word of its span."""
    text = data.decode(errors="replace")
    found = split_sections(text)
    assert all(before.end == after.start for before, after in pairwise(found))
    for section in found:
        assert 0 <= section.start < section.end <= len(text)
        kept = iter(_letters(section.title + section.body))
        assert all(letter in kept for letter in _letters(text[section.start : section.end]))


def _letters(text):
    return re.findall(r"[^\W\d]", text)


def _seeds(target, folder):
    if target == "sections":
        text = summary(files="- a.py\n```python\nx = 1\n```", pending=["Test"], messages='1. "Go"')
        marked = (re.sub(r"(?m)^(\d\. .*):$", form, text) for form in (r"## \1", r"**\1**: x", r"\1 (all):"))
        return [each.encode() for each in (text, *marked, f"{LEAD_IN}.\n<analysis>a</analysis>\n<summary>b</summary>")]
    stories = (
        lambda w: w.prompt("Export the invoices as CSV").reply().title("CSV").compact("Short", focus="tests"),
        lambda w: w.compact("7. Pending Tasks:\n- a").command("compact", "x", "Error", failed=True),
        lambda w: w.todos("Test").task("Ship").update_task(1, status="completed"),
        lambda w: w.edit("a.py").refuse("rm x", "no").note("relocated", relocatedCwd="/home/dev/x"),
        lambda w: w.note("queue-operation", operation="enqueue", content="Go").write(b'{"a":"b').prompt("é"),
    )
    return [story(Writer(folder / "seeds")).path.read_bytes() for story in stories]


def _fuzz(target, seconds):
    folder = Path.cwd()
    (folder / "corpus").mkdir()
    for number, seed in enumerate(_seeds(target, folder)):
        (folder / "corpus" / str(number)).write_bytes(seed)
    escaped = ("".join(f"\\x{byte:02x}" for byte in word.encode()) for word in _WORDS[target])
    (folder / "words").write_text("".join(f'"{word}"\n' for word in escaped))
    options = [f"-max_total_time={seconds}", "-timeout=10", "-dict=words", f"-artifact_prefix={FINDINGS}/{target}-"]
    atheris.Setup([target, "corpus", "-verbosity=0", "-print_final_stats=1", *options], globals()[target])
    atheris.Fuzz()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=60, help="for each target")
    parser.add_argument("--target", choices=list(_WORDS), help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.target:
        _fuzz(options.target, max(1, options.seconds))
    FINDINGS.mkdir(parents=True, exist_ok=True)
    failed = False
    # libFuzzer ends its process, so each target gets one.
    for target in _WORDS:
        with tempfile.TemporaryDirectory() as folder:
            command = [sys.executable, "-P", __file__, "--target", target, f"--seconds={options.seconds}"]
            failed |= subprocess.run(command, cwd=folder).returncode != 0
    sys.exit(failed)


if __name__ == "__main__":
    main()
