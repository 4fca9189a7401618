"""A summary as a hook is told it: the model's raw reply."""

from passdown.handoff.sections import split_sections

_SECTIONS = 3


def as_stored(reply: str) -> str | None:
    """The part that Claude Code keeps, or None when the reply is no summary.

    It drops the analysis, and keeps the rest.
    """
    before, _, rest = reply.partition("<analysis>")
    text = reply if "<summary>" in before else before + rest.partition("</analysis>")[2]
    tagged = text.lstrip().startswith("<summary>")
    # What the model wrote outside the tags is kept too.
    text = text.replace("<summary>", "Summary:\n", 1).replace("</summary>", "", 1).strip()
    known = sum(section.key != "other" for section in split_sections(text))
    return text if known >= _SECTIONS or (tagged and text != "Summary:") else None
