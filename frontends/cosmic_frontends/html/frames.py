"""The documents of one input: the page itself, and the frames that were saved with it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from cosmic_frontends.dom.elements import Element
from cosmic_frontends.dom.parsing import Markup, parse_markup
from cosmic_frontends.html.locating import Locating
from cosmic_frontends.html.survey import Survey
from cosmic_frontends.html.templates.dialects import PLAIN, dialect_by_name, dialect_by_text
from cosmic_frontends.html.templates.rewriting import rewrite
from cosmic_frontends.nlp.vocabulary import Vocabulary
from cosmic_lang.cform.tree import Locator, Unread
from cosmic_lang.diagnostics import Source

_MOST_FRAMES = 200


@dataclass(eq=False)
class Frame:
    """One document."""

    survey: Survey
    locating: Locating
    unrendered: Unread | None = None
    """What to say of it, if it is a template or a component."""
    is_part: bool = False
    """It is a template that others may surround with more text."""


def frames_of(source: Source, vocabulary: Vocabulary, resources: Mapping[str, str]) -> tuple[list[Frame], set[Element]]:
    """The page, then its frames; and the elements of those that were read."""
    frames = [_top_frame(source, vocabulary, resources)]
    entered: set[Element] = set()
    for frame in frames:
        for element, text in _saved_frames(frame.survey, resources):
            if len(frames) <= _MOST_FRAMES:
                entered.add(element)
                survey = Survey(parse_markup(text, source.name, resources), vocabulary)
                frames.append(Frame(survey, frame.locating.inside(element)))
    return frames, entered


def _top_frame(source: Source, vocabulary: Vocabulary, resources: Mapping[str, str]) -> Frame:
    markup = parse_markup(source.text, source.name, resources)
    named = None if markup.is_rendered else dialect_by_name(source.name)
    dialect, offset = (named, None) if named else dialect_by_text(markup) or (None, None)
    if dialect is None and not _is_xhtml(source, markup):
        return Frame(Survey(markup, vocabulary), Locating(source, rendered=markup.is_rendered))
    rewritten = rewrite(source.text.replace("\r\n", " \n"), dialect or PLAIN)
    markup = parse_markup(rewritten.text, source.name, resources)
    frame = Frame(Survey(markup, vocabulary), Locating(source, rendered=False, origins=rewritten.origins))
    offset = rewritten.first_code if offset is None else offset
    if dialect and (offset is not None or dialect.components or not markup.is_whole):
        frame.unrendered = Unread(dialect.advice, at=Locator(*source.position(offset or 0)))
        frame.is_part = dialect.components or not markup.is_whole
    return frame


def _is_xhtml(source: Source, markup: Markup) -> bool:
    """A browser reads such a file as XML, in which any tag may close itself."""
    return source.name.lower().endswith(".xhtml") and not markup.is_rendered


def _saved_frames(survey: Survey, resources: Mapping[str, str]) -> Iterator[tuple[Element, str]]:
    for element in () if survey.markup.is_rendered else survey.markup.tags.all("iframe", "frame"):
        text = element.get("srcdoc", resources.get(element.get("src") or ""))
        if text is not None and not survey.exclusion_of(element):
            yield element, text
