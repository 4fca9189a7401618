"""The note that gives the agent back what a handoff lost."""

from collections.abc import Callable

from passdown.audit.model import Audit, Finding
from passdown.text.display import shorten

_MOST_OF_A_KIND, _LONGEST = 12, 300


def _kept(finding: Finding) -> str:
    return shorten(finding.keep, _LONGEST)


_PARTS: tuple[tuple[str, str, str, Callable[[Finding], str]], ...] = (
    ("claim", "contradicted", "It makes claims that the transcript contradicts:", lambda f: f'"{f.text}": {f.reason}'),
    (
        "message",
        "unmatched",
        "It quotes words that are in none of my messages:",
        lambda f: f'"{shorten(f.text, _LONGEST)}"',
    ),
    ("rule", "missing", "These still apply:", _kept),
    ("task", "missing", "These tasks were still open:", _kept),
    ("file", "missing", "These files were edited too:", _kept),
    ("message", "missing", "I had also said this, and it may have been dealt with:", lambda f: f'"{_kept(f)}"'),
)


def recovery_note(audit: Audit) -> str:
    """In the person's voice. It states facts and gives no order, since an old request must not be carried out twice."""
    paragraphs = []
    if any(finding.verdict == "broken" for finding in audit.findings):
        paragraphs.append("It failed, and holds nothing of our conversation. The transcript still has all of it.")
    for kind, verdict, heading, wording in _PARTS:
        lines = [f"- {wording(f)}" for f in audit.findings if (f.kind, f.verdict) == (kind, verdict)]
        if len(lines) > _MOST_OF_A_KIND:
            lines[_MOST_OF_A_KIND - 1 :] = [f"- and {len(lines) - _MOST_OF_A_KIND + 1} more"]
        if lines:
            paragraphs.append("\n".join([heading, *lines]))
    return "\n\n".join(["A note on the summary from the compaction.", *paragraphs]) if paragraphs else ""
