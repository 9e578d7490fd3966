"""Leads from a live page's finding to source, by looking its words and its field's name up in the repository."""

import html
import os
import re
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from cformc.model.results import Finding, Report, SourcePlace
from cformc.model.settings import Settings
from cformc.pipeline.files import read_bytes, relative_path
from cformc.pipeline.inputs.captures import is_own_report
from cformc.pipeline.inputs.formats import PAGES, TEMPLATES
from cformc.pipeline.inputs.walking import files_in
from cosmic_frontends.decoding import decode_html
from cosmic_lang.diagnostics import CformcError, Source, Span
from cosmic_lang.text.words import WORD, casefold, fold, plain_words, spaced

_MESSAGES = (".json", ".yaml", ".yml", ".po", ".properties", ".ftl", ".xlf", ".resx", ".arb")
_CODE = (
    *(".js", ".mjs", ".cjs", ".ts", ".mdx", ".py", ".rb", ".go", ".java", ".cs", ".ex", ".elm", ".rs"),
    *(".pug", ".haml", ".slim", ".heex", ".razor", ".gohtml", ".tmpl", ".tpl", ".mustache", ".phtml"),
)
_LARGEST_FILE = 1_000_000
_TEST = re.compile(r"(?i)(?:^|[/._-])(?:tests?|specs?|cy|cypress|e2e|stories|fixtures?|mocks?|snapshots?)[/._-]")
_BUILT = re.compile(r"(?:^|/)(?:dist|build|out|_site|vendor|coverage)/|\.min\.")
_MINIFIED = re.compile(r"^.{2000}", re.MULTILINE)
_OWN_JSON = re.compile(r'\s*\{\s*"(?:baseline|schema)":')
_ESCAPE = re.compile(r"&#?\w{2,8};|\\u[0-9a-fA-F]{4}|\\n|</?(?:a|b|i|u|em|strong|span|br|Link)\b[^<>]{0,300}>")
"""Escapes, and the tags that stand inside a sentence."""
_ACCENT = re.compile("[\u0300-\u036f]")
_MESSAGE_KEY = re.compile(r"""([\w.-]{3,})["']?\s*[:=]\s*["']?\W*$""")
_NAMED_BY_SELECTOR = re.compile(r'\[name="(.+)"\]$')
_NAMING = r"""(?:\b(?:name|id|register|(?:v-)?model|formControlName|getInputProps|check_?box\w*)\W{1,4}(?:\w+\.)?)"""
_ENOUGH_OF_THE_WORDS = 0.6
_SOME_OF_THE_FORM = 0.2
_TELLING_WORDS = 4
"""A shorter text, such as a button's, proves nothing without the field or the rest of the form."""
_WORDS_OF_MARKUP = 10
_NEAR_FIELD, _NEAR_FORM = 400, 2500
"""In characters."""


class _File:
    """A file that may hold the source of a form."""

    def __init__(self, name: str, path_from_root: str, text: str) -> None:
        self.source = Source(name, text)
        self.text = _ESCAPE.sub(_unescaped, text)
        self.is_messages = name.lower().endswith(_MESSAGES)
        self.is_copy = bool(_TEST.search(path_from_root) or _BUILT.search(path_from_root))
        """Tests and build output repeat the words, and are seldom what has to change."""

    @cached_property
    def folded(self) -> str:
        """To look for a word in this is many times faster than to split the file, and most files are of no interest."""
        decomposed = unicodedata.normalize("NFD", casefold(self.text))
        return decomposed if decomposed.isascii() else _ACCENT.sub("", decomposed)

    @cached_property
    def words(self) -> list[tuple[str, Span]]:
        return [(word, match.span()) for match in WORD.finditer(self.text) if (word := fold(match[0])).isalnum()]

    def message_key(self, span: Span) -> list[str]:
        """The key under which a file of messages has this text, if it is one."""
        line, column = self.source.position(span[0])
        return _MESSAGE_KEY.findall(self.source.line(line)[: column - 1][-100:]) if self.is_messages else []

    def around(self, span: Span, reach: int) -> str:
        return self.text[max(0, span[0] - reach) : span[1] + reach]


class _Candidate(NamedTuple):
    score: float
    file: _File
    span: Span


def add_likely_sources(report: Report, findings: Sequence[Finding], root: Path, settings: Settings) -> None:
    """Give each of a report's live findings the place under `root` that is most likely to have made it, if any is."""
    forms = {(form.file, form.name): form.text for form in report.forms}
    clues = [_Clues(finding, forms.get((finding.file, finding.form or ""), "")) for finding in findings]
    files = [file for file in _files(root, settings) if any(each.may_be_in(file) for each in clues)]
    for finding, each in zip(findings, clues, strict=True):
        if best := max(each.candidates(files), key=lambda candidate: candidate.score, default=None):
            source = best.file.source
            finding.likely_source = SourcePlace(
                source.name, *source.position(best.span[0]), *source.position(best.span[1])
            )


class _Clues:
    """What a finding says of its source."""

    def __init__(self, finding: Finding, form_text: str) -> None:
        self.texts = [words for words in dict.fromkeys(map(plain_words, (finding.words, finding.quote))) if words]
        self.form = set(_pairs(plain_words(form_text)))
        named = _NAMED_BY_SELECTOR.search(finding.selector or "")
        # An item is named after its field, in short, and with a number if that name is taken.
        name = spaced(named[1].replace("\\", "") if named else (finding.item or "").rstrip("0123456789")).split()
        self.name = [casefold(part) for part in name]
        self.field = None
        if name:
            self.field = re.compile(rf"{_NAMING}({'[^a-z0-9]?'.join(map(re.escape, name))})\b", re.IGNORECASE)

    def may_be_in(self, file: _File) -> bool:
        may_name = self.field and all(part in file.folded for part in self.name) and self.field.search(file.text)
        return bool(may_name) or any(_holds_most(file, each) for each in self.texts)

    def candidates(self, files: Sequence[_File]) -> Iterator[_Candidate]:
        """Places that hold the words, or name the field near their message's key or the form's words."""
        # A whole text weighs 3, and the field and the rest of the form 1 each. A message's user outranks the message.
        keys: set[str] = set()
        for file in files:
            for words in (each for each in self.texts if _holds_most(file, each)):
                for share, span in _occurrences(file, words):
                    has_field = bool(self.field and self.field.search(file.around(span, _NEAR_FIELD)))
                    context = self._share_of_form(file, span)
                    if len(words) >= _TELLING_WORDS or has_field or context >= _ENOUGH_OF_THE_WORDS:
                        yield _Candidate(3 * share + has_field + context - 3 * file.is_copy, file, span)
                        keys.update(file.message_key(span))
        fields = [(file, match.span(1)) for file in files if self.field for match in self.field.finditer(file.text)]
        for file, span in (each for each in fields if not each[0].is_messages):
            if any(re.search(rf"""["'`.]{re.escape(key)}["'`]""", file.around(span, _NEAR_FIELD)) for key in keys):
                yield _Candidate(4.5 - 3 * file.is_copy, file, span)
            elif (context := self._share_of_form(file, span)) >= _SOME_OF_THE_FORM:
                yield _Candidate(1 + context - 3 * file.is_copy, file, span)

    def _share_of_form(self, file: _File, span: Span) -> float:
        """The same label may stand in several forms. The nearer the rest of this one, the more it counts."""
        reaches = (_NEAR_FIELD, _NEAR_FORM)
        found = (self.form.intersection(_pairs(plain_words(file.around(span, reach)))) for reach in reaches)
        near, far = (len(pairs) / len(self.form) if self.form else 0 for pairs in found)
        return 0.2 * near + 0.8 * far


def _holds_most(file: _File, words: Sequence[str]) -> bool:
    """By their letters, since a short word is part of some word in every file."""
    return sum(len(word) for word in words if word in file.folded) >= _ENOUGH_OF_THE_WORDS * sum(map(len, words))


def _pairs(words: Sequence[str]) -> list[tuple[str, ...]]:
    return list(pairwise(words)) or [tuple(words)]


def _occurrences(file: _File, words: Sequence[str]) -> Iterator[tuple[float, Span]]:
    """Where most of a text's pairs of words stand close together. Tags and placeholders may come between them."""
    wanted, size = set(_pairs(words)), min(len(words), 2)
    spelt = [word for word, _ in file.words]
    hits = [(at, pair) for at in range(len(spelt)) if (pair := tuple(spelt[at : at + size])) in wanted]
    reach = 2 * len(words) + _WORDS_OF_MARKUP
    for number, (start, _) in enumerate(hits):
        run = [(at, pair) for at, pair in hits[number : number + len(words) - size + 1] if at - start <= reach]
        first_at = {pair: at for at, pair in reversed(run)}
        if (share := len(first_at) / len(wanted)) >= _ENOUGH_OF_THE_WORDS:
            yield share, (file.words[start][1][0], file.words[max(first_at.values()) + size - 1][1][1])


def _files(root: Path, settings: Settings) -> Iterator[_File]:
    endings = (*PAGES, *TEMPLATES, *_CODE, *_MESSAGES)
    for path in files_in(str(root), endings, settings.exclude, exclude_from=settings.folder):
        with suppress(CformcError, OSError):
            if os.path.getsize(path) <= _LARGEST_FILE and not is_own_report(data := read_bytes(path)):
                text = decode_html(data, path)
                if not (_OWN_JSON.match(text) or (not path.endswith(PAGES) and _MINIFIED.search(text))):
                    yield _File(relative_path(path), Path(path).relative_to(root).as_posix(), text)


def _unescaped(match: re.Match[str]) -> str:
    """An escape's letter, padded to its length with soft hyphens, which words pass over. Anything else is blank."""
    escape = match[0]
    letter = chr(int(escape[2:], 16)) if escape.startswith("\\u") else html.unescape(escape)
    return letter.ljust(len(escape), "\xad") if letter.isalpha() or letter == "\xad" else " " * len(escape)
