"""Groups lines into segments, whatever format they came from."""

import re
from dataclasses import replace
from itertools import groupby

from cosmic_frontends.policy.knowledge.english import words
from cosmic_frontends.policy.reading.segments import Line, Segment

BULLET = re.compile(r"(?:[•·▪◦●○■□‣⁃➢►✓\uf0b7\uf0a7]\s*|[-–—*+o]\s+|\(?(?:[a-z]|[ivx]{1,4})\)\s+|\(\d{1,2}\)\s+)")
_NUMBER = re.compile(r"(\d{1,2}(?:\.\d{1,2}){0,4})[.)]?\s|[A-Za-z]\.\s|[IVX]{1,4}\.\s")
_SECTION_NUMBER = re.compile(r"\d{1,2}\.(?:\d{1,2}\.?){0,4} [A-Z]")
_MAX_HEADING_WORDS = 14
_MAX_BARE_ITEM_WORDS = 12
_MIN_MENU_LINKS = 3
_MAX_ITEMS = 200
_UNMARKED_RANK = 7


def group(lines: list[Line]) -> list[Segment]:
    """Segments in reading order, each with the headings above it."""
    segments: list[Segment] = []
    headings: list[Line] = []
    for line in _mark_items(_rejoin_sentences(_drop_menus(_read_bullets(lines)))):
        if line.kind == "heading":
            headings = [above for above in headings if above.level < line.level]
        above = tuple(heading.text for heading in headings)
        if line.kind == "heading":
            segments.append(Segment(line.text, headings=above, is_heading=True))
            headings.append(line)
        elif line.kind == "row":
            segments.append(Segment(cells=line.cells, headings=above))
        elif line.kind == "text":
            segments.append(Segment(line.text, headings=above))
        elif not segments or segments[-1].cells or len(segments[-1].items) >= _MAX_ITEMS:
            segments.append(Segment(items=[line], headings=above))
        else:
            segments[-1].is_heading = False
            segments[-1].headings = above
            segments[-1].items.append(line)
    return segments


def without_bullet(text: str) -> str:
    """A line, less the bullet that it was typed with."""
    bullet = BULLET.match(text)
    return text[bullet.end() :] if bullet else text


def _read_bullets(lines: list[Line]) -> list[Line]:
    """Turn typed bullets into items, also where the bullet stands in an element of its own."""
    read = []
    pending = False
    for line in lines:
        bullet = BULLET.match(f"{line.text} ") if line.kind in ("text", "item") else None
        text = line.text[bullet.end() :] if bullet else line.text
        if line.kind == "row":
            read.append(line)
        elif text:
            is_item = bullet or (pending and line.kind == "text")
            read.append(replace(line, text=text, kind="item", level=max(line.level, 1)) if is_item else line)
        pending = not text and line.kind != "row"
    return read


def _drop_menus(lines: list[Line]) -> list[Line]:
    """Drop runs of bare links, unless a lead-in makes them part of a sentence."""
    kept: list[Line] = []
    for is_link, grouped in groupby(lines, key=lambda line: line.link and line.kind != "heading"):
        run = list(grouped)
        if not is_link or len(run) < _MIN_MENU_LINKS or (kept and kept[-1].text.endswith(":")):
            kept.extend(run)
    return kept


def _rejoin_sentences(lines: list[Line]) -> list[Line]:
    """Join a sentence that is broken across elements."""
    sentences: list[list[Line]] = []
    for line in lines:
        if sentences and _continues(sentences[-1][-1], line):
            sentences[-1].append(line)
        else:
            sentences.append([line])
    return [replace(parts[0], text=_joined(parts)) for parts in sentences]


def _joined(parts: list[Line]) -> str:
    rest = (part.text if part.text[0] in ",.;:)" else f" {part.text}" for part in parts[1:])
    return parts[0].text + "".join(rest)


def _continues(before: Line, line: Line) -> bool:
    if line.kind != "text" or before.kind == "row" or _NUMBER.match(line.text):
        return False
    if line.text[0] in ",.;:)":
        return True
    if before.text[-1] in ".:;!?":
        return False
    earlier = before.text.split()
    if earlier[-1] in words("layout.never_last") and len(earlier) > 1:
        return True
    is_long = before.kind == "text" and len(earlier) > _MAX_HEADING_WORDS and not _NUMBER.match(before.text)
    is_cut = is_long and earlier[-1].isalpha() and not line.after_break
    return is_cut or (before.kind != "heading" and line.text[0].islower())


def _mark_items(lines: list[Line]) -> list[Line]:
    """Find the lists and headings that have no markup."""
    marked: list[Line] = []
    in_bare_list = False
    for line, following in zip(lines, [*lines[1:], None], strict=False):
        opens = bool(marked) and _opens_a_list(marked[-1], line)
        in_bare_list = line.kind == "text" and (opens or in_bare_list) and _is_bare_item(line, following)
        if in_bare_list:
            line = replace(line, kind="item", level=1)
        elif line.kind == "text" and following and _is_bare_heading(line.text):
            line = replace(line, kind="heading", level=_UNMARKED_RANK + 1)
        if line.kind == "heading" and line.level >= _UNMARKED_RANK:
            line = replace(line, level=_rank(line))
        marked.append(line)
    return marked


def _opens_a_list(before: Line, line: Line) -> bool:
    """It ends in a colon, or its first item follows the colon on the same line."""
    has_first_item = line.after_break and ": " in before.text.rpartition(". ")[2] and not before.text.endswith(".")
    return before.kind != "row" and (before.text.endswith(":") or has_first_item)


def _rank(heading: Line) -> int:
    """Among headings that are only bold or short, a number tells the rank, and the others rank lowest."""
    number = _NUMBER.match(heading.text)
    deepest = _UNMARKED_RANK + 6
    return _UNMARKED_RANK + number[1].count(".") if number and number[1] else deepest - bool(number)


def _is_bare_item(line: Line, following: Line | None) -> bool:
    if line.text.endswith(":"):
        return False
    if line.after_break or line.text[0].islower() or line.text.endswith((";", ",", "; and", "; or")):
        return True
    heads_a_paragraph = following is not None and len(following.text.split()) > 2 * _MAX_BARE_ITEM_WORDS
    return len(line.text.split()) <= _MAX_BARE_ITEM_WORDS and not (heads_a_paragraph and _is_bare_heading(line.text))


def _is_bare_heading(text: str) -> bool:
    if _SECTION_NUMBER.match(text) and len(text.split()) <= 2 * _MAX_HEADING_WORDS and text[-1] not in ".;,":
        return text[-1] != ":"
    if len(text.split()) > _MAX_HEADING_WORDS or not (text[0].isupper() or _NUMBER.match(text)):
        return False
    return text.isupper() or (text[-1] not in ".:;,!" and ":" not in text)
