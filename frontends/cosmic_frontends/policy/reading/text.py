"""Reads plain text and Markdown."""

from cosmic_frontends.policy.reading.grouping import BULLET
from cosmic_frontends.policy.reading.segments import Line, tidy

_FULL_LINE_SHARE = 0.75
_MIN_WRAP_WIDTH = 40
_MAX_WRAP_WIDTH = 160


def markdown_lines(text: str) -> list[Line]:
    """The lines of a Markdown document, tables included."""
    from markdown_it import MarkdownIt

    from cosmic_frontends.policy.reading.html import html_lines

    return html_lines(MarkdownIt("commonmark").enable("table").render(text))


def text_lines(text: str) -> list[Line]:
    """The lines of a plain text, with those that were wrapped at the margin joined again."""
    rows = [tidy(row) for row in text.splitlines()]
    lengths = sorted(len(row) for row in rows if row)
    width = max(lengths[len(lengths) * 9 // 10], _MIN_WRAP_WIDTH) if lengths else 0
    paragraphs: list[list[str]] = []
    before = ""
    for row in rows:
        if not row.strip("=-_* "):
            row = ""
        elif before and width <= _MAX_WRAP_WIDTH and _was_wrapped(before, row, width):
            paragraphs[-1].append(row)
        else:
            paragraphs.append([row])
        before = row
    return [Line(_unwrapped(paragraph)) for paragraph in paragraphs]


def _was_wrapped(before: str, row: str, width: int) -> bool:
    if BULLET.match(row):
        return False
    next_word_would_fit = len(before) + len(row.split()[0]) < _FULL_LINE_SHARE * width
    return not next_word_would_fit and not before.endswith(":")


def _unwrapped(rows: list[str]) -> str:
    # A hyphen at the margin stays: "third-party" is commoner in a policy than a word split by the typesetter.
    return "".join(row if row.endswith("-") and row[-2:-1].isalpha() else f"{row} " for row in rows).rstrip()
