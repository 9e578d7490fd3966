"""The stages of the HTML frontend, in order."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

from cosmic_frontends.annotators.protocol import Annotator, Context
from cosmic_frontends.annotators.wording import read_wording
from cosmic_frontends.dom.elements import Element
from cosmic_frontends.html.account import account_for
from cosmic_frontends.html.corrections import Corrections
from cosmic_frontends.html.discovery import find_groups
from cosmic_frontends.html.forms import Draft, draft_form
from cosmic_frontends.html.frames import Frame, frames_of
from cosmic_frontends.html.hidden import note_hidden_consent
from cosmic_frontends.html.page_parts import PageParts
from cosmic_frontends.html.relevance import ASKS_NOTHING, asks_for_consent
from cosmic_frontends.html.site_names import own_addresses, site_names
from cosmic_frontends.html.unread import EMPTY_SHELL, is_shell, unread_parts
from cosmic_frontends.html.unrendered import mark_unrendered
from cosmic_frontends.naming import Namer
from cosmic_lang.cform.tree import VERSION, Document, Item, LeftOut, Page, Unread
from cosmic_lang.diagnostics import Source

_Drafts = list[tuple[Draft, Frame]]
_UNFILLED = "a script fills in part of this form, so only its literal text was checked; check the live URL"


def extract_html(
    text: str,
    source: str,
    *,
    annotator: Annotator,
    controllers: Sequence[str] = (),
    resources: Mapping[str, str] | None = None,
) -> Document:
    """One page block and its forms, annotated, with locators into `text`.

    `resources` are the frames and style sheets that were saved with the page, by their address as it is written.
    """
    frames, entered = frames_of(Source(source, text), annotator.vocabulary, resources or {})
    top = frames[0].survey
    namer = Namer()
    page = Page(namer.name("page"), source=source, language=top.language_at(top.root))
    drafts = _distinct([(draft, frame) for frame in frames for draft in _drafts(frame)])
    names = site_names(top, source) if drafts else ()
    _annotate(drafts, annotator, Context(page.language, names, tuple(controllers)))
    drafts = _relevant(drafts, annotator)
    for draft, frame in drafts:
        form = draft.form
        kind = form.kinds[0].name if form.kinds and form.kinds[0].name != "other" else None
        form.name = namer.name(draft.root.get("data-cformc-form"), kind, "form")
        form.source, form.page = source, page.name
        mark_unrendered(draft, frame)
        note_hidden_consent(draft, frame.locating)
    _describe_page(page, frames, entered, drafts)
    document = Document([page, *(draft.form for draft, _ in drafts)], VERSION)
    read_wording(document.blocks, (*names, *controllers), next(iter(own_addresses(top.markup.tags)), None))
    return document


def _drafts(frame: Frame) -> list[Draft]:
    drafts = (draft_form(frame.survey, group, frame.locating) for group in find_groups(frame.survey))
    return [draft for draft in drafts if draft]


def _distinct(drafts: _Drafts) -> _Drafts:
    """Pages repeat a form for phones and for desktops. The first copy that is displayed stands for all."""
    kept: dict[object, tuple[Draft, Frame]] = {}
    for pair in drafts:
        draft = pair[0]
        items = tuple((item.role, item.text, item.checked, item.required) for item in draft.form.items)
        key = items, frozenset(draft.hidden.values())
        first = kept.setdefault(key, pair)
        if first is not pair:
            kept[key], (copy, frame) = (pair, first) if draft.form.box and not first[0].form.box else (first, pair)
            frame.survey.leave_out(copy.controls, "its form is a copy of another")
    return list(kept.values())


def _annotate(drafts: _Drafts, annotator: Annotator, page: Context) -> None:
    corrected = {frame for frame in {frame for _, frame in drafts} if frame.survey.markup.has_corrections()}
    corrections = [
        Corrections(draft, frame.locating, annotator.taxonomy) for draft, frame in drafts if frame in corrected
    ]
    for correction in corrections:
        correction.before_annotating()
    everything = [draft.form.items for draft, _ in drafts]
    for draft, _ in drafts:
        draft.form.items = _without_likely_traps(draft.form.items)
    annotator.annotate(
        [
            (draft.form, replace(page, language=draft.language or page.language, hints=draft.hints))
            for draft, _ in drafts
        ]
    )
    for (draft, _), items in zip(drafts, everything, strict=True):
        draft.form.items = items
    for correction in corrections:
        correction.after_annotating()


def _without_likely_traps(items: list[Item]) -> list[Item]:
    """A field that may be a honeypot stays in its form, but a decoy "Comment" must not make that a comment form."""
    sure = [item for item in items if item.collapsed != "maybe"]
    return sure if any(item.role == "textbox" and item.collects for item in sure) else items


def _relevant(drafts: _Drafts, annotator: Annotator) -> _Drafts:
    kept = []
    for draft, frame in drafts:
        if draft.is_certain or asks_for_consent(draft.form, annotator.taxonomy.needs_consent):
            kept.append((draft, frame))
        else:
            frame.survey.leave_out(draft.controls, ASKS_NOTHING)
    return kept


def _describe_page(page: Page, frames: list[Frame], entered: set[Element], drafts: _Drafts) -> None:
    top = frames[0]
    parts = PageParts(top.survey, top.locating)
    page.parts = [*parts.links(), *parts.small_print()]
    placed = {control.element for draft, _ in drafts for control in draft.controls}
    unread = [Unread(_UNFILLED, at=draft.form.at) for draft, _ in drafts if draft.form.unrendered][:1]
    for frame in frames:
        unread += unread_parts(frame, entered, [draft for draft, home in drafts if home is frame])
        for entry in account_for(frame.survey, frame.locating, placed):
            if isinstance(entry, LeftOut):
                page.left_out.append(entry)
            else:
                unread.append(entry)
    page.whole = top.survey.markup.is_whole
    if top.unrendered:
        page.unrendered, page.whole, unread = True, False, [top.unrendered]
    elif not (drafts or unread) and is_shell(top.survey):
        page.whole, unread = False, [Unread(EMPTY_SHELL, at=top.locating.at(0))]
    page.parts += sorted(unread, key=lambda part: part.at or (0, 0))
