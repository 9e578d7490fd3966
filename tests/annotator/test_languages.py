"""Telling a form's language, doubt where it is not known, and languages that a user adds."""

import pytest

from cosmic_frontends.annotators.protocol import Context
from cosmic_frontends.nlp.concepts import TABLES, concept_name
from cosmic_frontends.nlp.language_file import read_language_file
from cosmic_frontends.nlp.vocabulary import HERE, built_in_vocabulary
from cosmic_lang.cform.tree import Form, Item, Purpose, Tag
from cosmic_lang.diagnostics import CformcError
from cosmic_lang.text.dialects import language_phrase
from cosmic_lang.text.phrases import PhraseBook, find_concepts
from cosmic_lang.text.words import words_of
from tests.support.html_forms import (
    assert_sound,
    box,
    extract_html,
    faults,
    local_annotator,
    newsletter,
    only_form,
    registration,
    report_of,
)

PORTUGUESE = """
format = 1
language = "pt"
frequent = "quero receber as nossas e da você pode a qualquer momento"

[purpose]
marketing = "novidades, ofertas"

[grammar]
withdrawal = "cancelar ... qualquer momento"
"""
PORTUGUESE_FORM = registration(box("Quero receber as novidades da Lumio", "checked"), "pt")


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "Get the news in your inbox"),
        ("de", "Wir senden Ihnen die Neuigkeiten"),
        ("fr", "Recevez nos offres par courriel"),
        ("es", "Recibe nuestras ofertas en tu correo"),
        ("it", "Iscriviti per ricevere le offerte"),
        ("nl", "Ontvang onze nieuwsbrief"),
        ("pt", "Receba as nossas novidades no seu email"),
        ("pl", "Zapisz się do naszego newslettera"),
        ("ja", "ニュースレター を 購読 する"),
        ("und", "订阅 我们的 通讯"),
    ],
)
def test_the_text_outranks_the_declared_language(language, text):
    assert only_form(newsletter(f"<p>{text}</p>", "en")).language == language


def test_an_unknown_language_is_neither_passed_nor_failed():
    report = report_of(extract_html(PORTUGUESE_FORM, "page.html"))
    assert report.findings == []
    (gap,) = [gap for gap in report.not_checked if gap.form]
    assert (gap.form, gap.rule) == ("registration", None)
    assert "`pt`" in gap.reason
    assert_sound(PORTUGUESE_FORM)


@pytest.mark.parametrize(
    ("markup", "more", "certain"),
    [
        ('action="https://lumio.example/subscribe/post"', "", True),
        ('id="newsletter"', box("お知らせを受け取る", "checked"), True),
        ('id="footer"', "", False),
    ],
)
def test_markup_tells_a_newsletter_in_any_language(markup, more, certain):
    html = f'<form {markup}><input type="email" placeholder="メールアドレス">{more}<button>登録する</button></form>'
    form = only_form(html)
    assert (form.kinds == [Tag("newsletter")] and form.job == Tag("marketing")) == certain
    assert form.unread


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_user_adds_a_language(tmp_path, encoding):
    path = tmp_path / "pt.toml"
    path.write_text(PORTUGUESE, encoding=encoding, newline="\r\n")
    assert faults(PORTUGUESE_FORM, annotator=local_annotator(path)) == {"preselected", "withdrawal"}


def test_a_user_adds_phrases_to_a_built_in_language(tmp_path):
    path = tmp_path / "more.toml"
    path.write_text('format = 1\nlanguage = "en"\n[grammar]\nwithdrawal = ["bail out"]')
    html = newsletter("<p>Bail out when you like.</p>")
    assert "withdrawal" not in faults(html, annotator=local_annotator(path))
    assert "withdrawal" in faults(html)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("format = 1", "format = 2", "must say `format = 1`"),
        ('"pt"', '"Portuguese"', "ISO 639"),
        ("marketing", "marketting", "unknown key `marketting` in `[purpose]`"),
        ("[grammar]", "[gramar]", "unknown key `gramar`"),
        ('"novidades, ofertas"', "3", "must be a string"),
        ("novidades", "<news>", "the set `news`"),
        ("novidades", "... novidades", "must begin with a word"),
        ("[purpose]", "[purpose", "not valid TOML"),
    ],
)
def test_a_faulty_language_file(tmp_path, old, new, words):
    path = tmp_path / "pt.toml"
    path.write_text(PORTUGUESE.replace(old, new), encoding="utf-8")
    with pytest.raises(CformcError) as caught:
        local_annotator(path)
    assert words in caught.value.diagnostics[0].message
    assert caught.value.diagnostics[0].file == str(path)


def test_a_language_file_as_typed_or_pasted(tmp_path):
    path = tmp_path / "pt.toml"
    path.write_text('format = "1"\nlanguage = "PT"\n[grammar]\nagree = "^\u00a0eu\u00a0aceito"', encoding="utf-8")
    file = read_language_file(path)
    (phrase,) = file.phrases()
    assert (file.code, phrase.anchored, phrase.places) == ("pt", True, ["eu", "aceito"])


def test_english_has_every_key():
    (english,) = built_in_vocabulary().languages["en"].files
    keys = {concept_name(table, key) for table, keys in TABLES.items() for key in keys}
    for_policies = read_language_file(HERE / "languages" / "policies" / "en.toml")
    assert keys - {*english.lists, *for_policies.lists} == {"field.other"}


@pytest.mark.parametrize(
    ("phrases", "text", "found"),
    [
        (["opt out"], "Opt-out now", True),
        (["cafe"], "CAFÉ", True),
        (["email"], "E-Mail", True),
        (["send* me|us"], "sending us", True),
        (["*brief"], "Rundbrief", True),
        (["a .. b"], "a 1 2 3 b", True),
        (["a .. b"], "a 1 2 3 4 b", False),
        (["a the? b"], "a b", True),
        (["a * b"], "a b", False),
        (["over # years"], "over 18 years", True),
        (["^ no $$"], "No!", True),
        (["^ no $$"], "no spam", False),
        (["as_well|also"], "as well", True),
        (["<verb> it"], "take it", True),
        (["updates", "!order updates"], "order updates", False),
    ],
)
def test_phrase_patterns(phrases, text, found):
    book = PhraseBook([language_phrase("concept", phrase, {"verb": "get|take"}) for phrase in phrases])
    assert bool(find_concepts([book], words_of(text))) == found


def test_a_form_with_no_markup_behind_it():
    items = [
        Item("heading", "h", "Our newsletter"),
        Item("textbox", "e", "Email"),
        Item("button", "b", "Go", submit=True),
    ]
    form = Form("form", items)
    local_annotator().annotate([(form, Context())])
    assert (form.language, form.kinds[0].name, items[1].collects[0].name) == ("en", "newsletter", "email")
    assert items[0].metadata == [Purpose("marketing", "Our newsletter")]
