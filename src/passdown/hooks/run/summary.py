"""A summary as a hook is told it: the model's raw reply."""

from passdown.handoff.sections import split_sections

_SECTIONS = 3


def as_stored(reply: str) -> str | None:
    """The part that Claude Code keeps, or None when the reply is no summary.

    What only the analysis mentions is lost, so it must not count as kept.
    """
    before, _, rest = reply.partition("<analysis>")
    text = reply if "<summary>" in before else before + rest.partition("</analysis>")[2]
    tagged = text.lstrip().startswith("<summary>")
    # What the model wrote outside the tags is kept too.
    text = text.replace("<summary>", "Summary:\n", 1).replace("</summary>", "", 1).strip()
    known = sum(section.key != "other" for section in split_sections(text))
    return text if known >= _SECTIONS or (tagged and text != "Summary:") else None


def only_summary(replies: list[str]) -> str | None:
    """With two, nothing says which is this compaction's, and a note checked against the wrong one loses things."""
    summaries = set(filter(None, map(as_stored, replies)))
    return summaries.pop() if len(summaries) == 1 else None
