import re
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from passdown.demo.writer import HEADINGS, summary
from passdown.handoff.sections import KEYS, body_of, split_sections

LEAD_IN = "This session is being continued from a previous conversation that ran out of context."
OLD_LEAD_IN = f"{LEAD_IN} The conversation is summarized below:\n"
CARRY_ON = "Please continue the conversation from where we left it off without asking the user any further questions."
CHINESE = [
    "主要请求和意图",
    "关键技术概念",
    "文件和代码部分",
    "错误和修复",
    "问题解决",
    "所有用户消息",
    "待办任务",
    "当前工作",
    "下一步",
]
GERMAN = [
    "Anliegen",
    "Konzepte",
    "Dateien",
    "Fehler",
    "Lösungen",
    "Nachrichten",
    "Offene Aufgaben",
    "Stand",
    "Nächster Schritt",
]
PLAIN = {key: f"about {key}" for key in KEYS}


def written(spelling="{n}. {title}:\n   {body}", titles=None, gap="\n\n", **bodies):
    titles = list(titles or HEADINGS.values())[:9]
    parts = zip(range(1, 10), titles, (PLAIN | bodies).values(), strict=True)
    return gap.join(spelling.format(n=n, title=title, body=body) for n, title, body in parts)


def bodies(text):
    return {section.key: section.body for section in split_sections(text)}


def keys(text):
    return [section.key for section in split_sections(text)]


@pytest.mark.parametrize("gap", ["\n\n", "\n", "\r\n\r\n"])
@pytest.mark.parametrize(
    "spelling",
    [
        "{n}. {title}:\n   {body}",
        "{n}. {title}\n{body}",
        "{n}) {title}:\n{body}",
        "{n}. **{title}:**\n   {body}",
        "{n}. **{title}**:\n\n   {body}",
        "{n}. **{title}**\n   {body}",
        "**{n}. {title}:**\n{body}",
        "**{n}. {title}**\n{body}",
        "## {n}. {title}:\n{body}",
        "## {n}. {title}\n\n{body}",
        "### {n}. {title}:\n{body}",
        "### {n}. **{title}**\n{body}",
        "{n}. {title} (from todo list):\n   {body}",
        "{n}. {title} (note: all of them):\n   {body}",
        "{n}. **{title}** (from the plan):\n   {body}",
        "{n}. {title}: {body}",
        "{n}. **{title}:** {body}",
        "{n}. **{title}**: {body}",
        "## {title}\n{body}",
        "**{title}:**\n{body}",
        "{title}:\n{body}",
    ],
)
def test_every_spelling_of_the_headings(spelling, gap):
    assert bodies(f"{OLD_LEAD_IN}Summary:\n{written(spelling, gap=gap)}") == PLAIN


@pytest.mark.parametrize("case", [str.lower, str.upper, str.title])
def test_headings_in_any_case(case):
    assert bodies(written(titles=[case(title) for title in HEADINGS.values()])) == PLAIN


def test_a_summary_that_the_model_indented_throughout():
    assert bodies("Summary:\n" + written("    {n}. {title}:\n       {body}").strip()) == PLAIN


def test_one_heading_a_space_off_the_margin():
    assert bodies(written().replace("\n7.", "\n 7.")) == PLAIN


@pytest.mark.parametrize(
    "opening",
    [
        "",
        f"{LEAD_IN}\n\n",
        f"{OLD_LEAD_IN}Summary:\n# Conversation Summary\n\n",
        f"{OLD_LEAD_IN}<system-reminder>\n<tools>Read</tools>\n</system-reminder>\nSummary:\n",
        f"{OLD_LEAD_IN}Analysis:\nIn order:\n1. They asked\n2. I answered\n\nSummary:\n",
        f"{OLD_LEAD_IN}Analysis:\n1. **Go**: a\n\n2. **Errors and fixes**:\nb\n\n3. Pending Tasks:\nc\n\nSummary:\n",
        f"{OLD_LEAD_IN}Analysis:\n1. They asked\n\n2. Current Work:\n   x\n\n",
        f"{OLD_LEAD_IN}Analysis:\n{written(pending='a draft')}\n\nSummary:\n",
        f"{OLD_LEAD_IN}Analysis:\n{written(pending='a draft')}\n\n",
        f"{OLD_LEAD_IN}Analysis:\nSummary:\nSo far so good.\n\n{written(pending='a draft')}\n\nSummary:\n",
        f"{OLD_LEAD_IN}I will summarise.\n\nAnalysis:\n1. They asked\n\n",
        f"{OLD_LEAD_IN}<analysis>\n1. Pending Tasks:\nx\n</analysis>\n\n<summary>\n",
        f"{OLD_LEAD_IN}<analysis>\nThought.\n</analysis>\n<summary>",
        f"{OLD_LEAD_IN}Analysis:\nA stray ``` and\n```python\nno end\n\nSummary:\n",
    ],
)
def test_lead_in_and_analysis_are_in_no_section(opening):
    assert bodies(opening + written()) == PLAIN


@pytest.mark.parametrize(
    "closing",
    [
        f"\n{CARRY_ON}",
        f"\n</summary>.\n{CARRY_ON}",
        "</summary>",
        "\n\nIf you need specific details from before compaction, read the full transcript at: /a/b.jsonl\n"
        "Continue the conversation from where it left off.\n\nThe messages after this summary are kept verbatim.",
        "\n\nIf you need specific details from before compaction, read it.\n\nA paragraph that a later client adds.",
        "\n\nRecent messages are preserved verbatim.\n",
    ],
)
def test_closing_paragraphs_are_in_no_section(closing):
    assert bodies(written() + closing) == PLAIN


LIST = "\n".join(f"{n}. Item {n}" for n in range(1, 13))
QUOTED = written(pending="an older task")


@pytest.mark.parametrize("key", KEYS)
@pytest.mark.parametrize(
    "look_alike",
    [
        LIST,
        "\n\n".join(f'{n}. "please do thing {n}."' for n in range(1, 13)),
        "\n".join(f"{n}. **Step {n}**: done" for n in range(1, 13)),
        "# a comment\n## Notes\ntext",
        "Next steps:\n- one",
        "Summary:\nIt went well.",
        "```\n7. Pending Tasks:\n8. Current Work:\nSummary:\n```",
        f"```markdown\n{QUOTED}\n```",
        "````\n```\n1. Primary Request and Intent:\n```\n````",
        "```markdown\n# Doc\n```bash\nls\n```\n```",
        "```python\nnever closed",
        "- earlier:\n" + "\n".join(f"  {line}".rstrip() for line in QUOTED.split("\n")),
        f"{OLD_LEAD_IN}Summary:\n{QUOTED}",
        f"  {CARRY_ON}",
        "<Tags> and [/green]",
    ],
)
def test_a_look_alike_stays_in_its_section(look_alike, key):
    code = "Code:\n```\nx = 1\n```"
    expected = PLAIN | {"solving": code, key: f"First line\n{look_alike}"}
    text = f"{OLD_LEAD_IN}Summary:\n" + written("{n}. {title}:\n{body}", **expected)
    assert bodies(text) == expected


def test_fences_nested_in_two_sections_hide_no_heading():
    nested = "```markdown\n```sh\nls\n```\n```"
    assert keys(written("{n}. {title}:\n{body}", files=nested, current=f"```\nx\n```\n{nested}")) == list(KEYS)


def test_bodies_lose_their_indentation_and_keep_their_nesting():
    text = summary(pending="- Write the tests\n  - for CSV\n\n```python\nif x:\n    y()\n```")
    assert bodies(text)["pending"] == "- Write the tests\n  - for CSV\n\n```python\nif x:\n    y()\n```"


def test_the_seven_sections_of_version_0_2():
    seven = [key for key in KEYS if key not in ("errors", "messages")]
    text = "\n\n".join(f"{n}. {HEADINGS[key]}:\n   about {key}" for n, key in enumerate(seven, 1))
    assert bodies(f"{OLD_LEAD_IN}<analysis>\n1. x\n</analysis>\n\n<summary>\n{text}\n</summary>.\n{CARRY_ON}") == {
        key: PLAIN[key] for key in seven
    }


def test_summarize_up_to_here():
    titles = [*list(HEADINGS.values())[:7], "Work Completed", "Context for Continuing Work"]
    assert bodies(written(titles=titles)) == PLAIN


@pytest.mark.parametrize(
    ("key", "title"),
    [
        ("messages", "All user messages in this session"),
        ("files", "Key Files Modified"),
        ("errors", "Errors Encountered and Their Fixes"),
        ("pending", "Remaining Work"),
        ("current", "Current Work State"),
        ("next", "Immediate Next Step"),
    ],
)
def test_a_reworded_heading_keeps_its_key(key, title):
    assert bodies(written(titles=(HEADINGS | {key: title}).values())) == PLAIN


def test_a_heading_that_a_focus_replaced_is_another_section():
    sections = split_sections(written(titles=(HEADINGS | {"concepts": "Database Schema"}).values()))
    assert [(s.key, s.title) for s in sections[1:3]] == [("other", "Database Schema"), ("files", HEADINGS["files"])]


def test_sections_that_a_focus_added_or_dropped():
    text = (
        "1. Primary Request and Intent:\n a\n\n2. Decisions:\n b\n\n3. Pending Tasks:\n c\n\n"
        "4. Pending Questions:\n d\n\n9. Optional Next Step:\n e\n\n10. Rejected approaches:\n f"
    )
    found = [(s.key, s.number, s.body) for s in split_sections(text)]
    assert found == [
        ("intent", 1, "a"),
        ("other", 2, "b"),
        ("pending", 3, "c"),
        ("other", 4, "d"),
        ("next", 9, "e"),
        ("other", 10, "f"),
    ]


def test_a_further_heading_with_no_number():
    last = split_sections(written("## {n}. {title}\n{body}") + "\n\n## Rules\nNo force pushes")[-1]
    assert (last.key, last.title, last.body) == ("other", "Rules", "No force pushes")


RULES = '- "amounts stay in cents"\n- Rejected: pandas'
STANDING = [
    "10. Standing:",
    "10. **Standing:**",
    "**10. Standing**",
    '10. "Standing":',
    "10. Standing instructions and decisions:",
    "10. Standing (quoted exactly):",
    "10. 常设指令 (Standing):",
    "11. Standing:",
    "## Standing",
    "### Standing instructions",
    "**Standing**",
    "Standing:",
    "STANDING RULES:",
]


@pytest.mark.parametrize("heading", STANDING)
@pytest.mark.parametrize("titles", [None, CHINESE])
def test_standing_after_the_nine(heading, titles):
    text = f"{OLD_LEAD_IN}Summary:\n{written(titles=titles)}\n\n{heading}\n{RULES}\n{CARRY_ON}"
    assert bodies(text) == PLAIN | {"standing": RULES}


@pytest.mark.parametrize("titles", [list(HEADINGS.values())[:9], GERMAN])
@pytest.mark.parametrize("place", [0, 1, 6, 8])
@pytest.mark.parametrize("heading", ["{n}. Standing:", "10. Standing:", "Standing:", "## Standing"])
def test_standing_first_or_in_the_middle(heading, place, titles):
    takes_a_number = "{n}" in heading
    parts = [
        f"{n + (takes_a_number and n > place)}. {title}:\n   {body}"
        for n, title, body in zip(range(1, 10), titles, PLAIN.values(), strict=True)
    ]
    parts.insert(place, f"{heading.format(n=place + 1)}\n{RULES}")
    assert bodies(f"{OLD_LEAD_IN}Summary:\n" + "\n\n".join(parts)) == PLAIN | {"standing": RULES}


@pytest.mark.parametrize(
    ("form", "body"),
    [
        ("<summary>\n{nine}\n</summary>\n\n10. Standing:\n{body}", RULES),
        ("<summary>\n{nine}\n</summary>\n\nStanding:\n{body}", "None."),
        ("<summary>\n{nine}\n</summary>\n<standing>\n{body}\n</standing>", RULES),
        ("## Standing\n{body}\n\n<summary>\n{nine}\n</summary>", RULES),
        ("<summary>\n{nine}\n\nStanding: {body}\n</summary>", '"amounts stay in cents"'),
    ],
)
def test_standing_beside_the_tags(form, body):
    text = "<analysis>\n10. Standing:\na draft\n</analysis>\n\n" + form.format(nine=written(), body=body)
    assert bodies(text) == PLAIN | {"standing": body}


@pytest.mark.parametrize(
    "label", ["**Standing instructions:**", "Standing rules: none", "Outstanding:", "### Standing constraints"]
)
def test_a_label_inside_a_section_is_not_standing(label):
    text = written("## {n}. {title}\n{body}", intent=f"Export it.\n\n{label}\n- no force pushes")
    assert keys(f"{OLD_LEAD_IN}Summary:\n{text}") == list(KEYS)


def test_a_section_written_twice_keeps_both_texts():
    text = written(pending="first\n\n7. Pending Tasks:\n   second")
    assert {"first", "second"} <= set(body_of(split_sections(text), "pending").split())


@pytest.mark.parametrize(
    "titles", [CHINESE, GERMAN, [f"{a} ({b})" for a, b in zip(CHINESE, HEADINGS.values(), strict=True)]]
)
@pytest.mark.parametrize(
    "spelling",
    ["{n}. {title}：\n{body}", "## {n}. {title}\n{body}", "{n}. **{title}:**\n{body}", "{n}. **{title}**: {body}"],
)
def test_translated_headings_are_known_by_their_numbers(spelling, titles):
    lists = {"intent": "x\n1. eins\n2. zwei\n3. drei", "messages": f"x\n{LIST}", "pending": "x\n1. eins\n2. zwei"}
    text = f"{OLD_LEAD_IN}Analysis:\n1. Zuerst:\n a\n\n2. Dann:\n b\n\nSummary:\n{written(spelling, titles, **lists)}"
    assert bodies(text) == PLAIN | lists


@pytest.mark.parametrize(
    "body",
    [
        "I'll wait for your next instruction.",
        "You've hit your limit · resets 3pm",
        f"We did three things:\n{LIST}",
        "Long prose on the work.\nSummary:\nIt is done.",
        "# Billing\nIt is done.",
        f"The template is:\n```\n{QUOTED}\n```",
    ],
)
def test_a_summary_with_no_headings_is_one_section(body):
    assert bodies(f"{OLD_LEAD_IN}{body}\n{CARRY_ON}") == {"other": body}


def test_words_before_the_first_heading_are_kept():
    assert bodies(f"Summary:\n# Billing migration\n\n{written()}") == {"other": "# Billing migration"} | PLAIN


@pytest.mark.parametrize("text", ["", " \n", LEAD_IN])
def test_nothing_has_no_sections(text):
    assert split_sections(text) == ()


@pytest.mark.parametrize(
    "piece", ["~", "`", " ", "\n", "1. a\n", "7. Pending Tasks:\n", "**", "(", "<summary>", "```a\n"]
)
def test_hostile_repetition_finishes(piece):
    assert keys(f"{written()}\n{piece * 50_000}`x")[:9] == list(KEYS)


LINES = st.one_of(
    st.builds(
        "{}{}{}{}".format,
        st.sampled_from(["", "", "", " ", "   ", "## ", "**", "- "]),
        st.sampled_from(["", *(f"{n}. " for n in range(11))]),
        st.sampled_from([*HEADINGS.values(), *CHINESE[:2], "Notes", "word " * 30]),
        st.sampled_from(["", ":", ":**", "** tail", ": tail", " (suffix):", " - dash", "\r"]),
    ),
    st.sampled_from(
        ["", "", "```", "```py", "~~~", "   body text", "\tbody", "Summary:", "# title words", "x <summary>1. y"]
    ),
)


@settings(max_examples=300)
@given(st.lists(LINES, max_size=40).map("\n".join))
def test_sectioning_loses_no_text(text):
    sections = split_sections(f"Summary:\n1. Primary Request and Intent:\n{text}")
    kept = " ".join(f"{section.number or 0} {section.title} {section.body}" for section in sections)
    remaining = iter(re.findall(r"\w+", kept))
    assert all(word in remaining for word in re.findall(r"[^\W\d]+", text))
    assert all(before.end == after.start for before, after in pairwise(sections))
