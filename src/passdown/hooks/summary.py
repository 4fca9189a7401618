"""A summary as a hook is told it: the model's raw reply."""

from passdown.handoff.sections import split_sections

_SECTIONS = 3


def as_stored(reply: str) -> str | None:
    """The part that Claude Code keeps, or None when the reply is no summary.

    What only the analysis mentions is lost, so it must not count as kept.
    """
    text = reply.strip()
    tagged = text.startswith(("<analysis>", "<summary>"))
    before, opened, rest = text.partition("<analysis>")
    if opened and "<summary>" not in before:
        text = before + rest.partition("</analysis>")[2]
    before, opened, rest = text.partition("<summary>")
    if opened and (tagged or not any(section.key != "other" for section in split_sections(before))):
        text = rest.rpartition("</summary>")[0] or rest
    text = f"Summary:\n{text.strip()}"
    known = sum(section.key != "other" for section in split_sections(text))
    return text if known >= _SECTIONS or (tagged and opened and text != "Summary:\n") else None


def only_summary(replies: list[str]) -> str | None:
    """With two, nothing says which is this compaction's, and a note checked against the wrong one loses things."""
    summaries = set(filter(None, map(as_stored, replies)))
    return summaries.pop() if len(summaries) == 1 else None
