"""What the model and the lists together make of consent wording."""

import tomllib
from fnmatch import filter as matching
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cosmic_frontends.nlp.meaning import Text
from cosmic_lang.cform.tree import Controller, Purpose, Withdrawal
from tests.support.html_forms import box, extract_html, faults, newsletter, only_form, registration, report_of
from tests.support.model import model_annotator, model_reader, needs_model

pytestmark = needs_model

WORDING = Path(__file__).with_name("wording")
CASES = tomllib.loads((WORDING / "expected.toml").read_text(encoding="utf-8"))

# None of these is among the training texts: a request for marketing, and a notice of withdrawal.
LANGUAGES = {
    "bg": ("Искам да получавам новини и промоции от Lumio", "Можете да се отпишете по всяко време."),
    "cs": ("Chci od Lumio dostávat novinky a slevy", "Odběr můžete kdykoli zrušit."),
    "da": ("Send mig nyheder og gode tilbud fra Lumio", "Du kan altid afmelde dig igen."),
    "el": ("Θέλω να λαμβάνω νέα και προσφορές από τη Lumio", "Μπορείτε να διαγραφείτε όποτε θέλετε."),
    "et": ("Soovin saada Lumio uudiseid ja pakkumisi", "Saate tellimusest igal ajal loobuda."),
    "fi": ("Haluan saada Lumio-kaupan uutiskirjeen ja tarjouksia", "Voit perua tilauksen milloin tahansa."),
    "ga": ("Ba mhaith liom nuacht agus tairiscintí a fháil ó Lumio", "Is féidir leat díliostáil am ar bith."),
    "hr": ("Želim primati novosti i ponude tvrtke Lumio", "Odjaviti se možete u bilo kojem trenutku."),
    "hu": ("Kérem a Lumio hírlevelét és ajánlatait", "Bármikor leiratkozhat."),
    "lt": ("Noriu gauti Lumio naujienas ir pasiūlymus", "Prenumeratos galite atsisakyti bet kada."),
    "lv": ("Vēlos saņemt Lumio jaunumus un piedāvājumus", "Jūs varat atteikties jebkurā laikā."),
    "mt": ("Nixtieq nirċievi aħbarijiet u offerti minn Lumio", "Tista' tneħħi l-abbonament fi kwalunkwe ħin."),
    "pl": ("Chcę dostawać nowości i promocje od Lumio", "Zgodę możesz wycofać w każdej chwili."),
    "pt": ("Quero receber as novidades e promoções da Lumio", "Pode cancelar a subscrição quando quiser."),
    "ro": ("Vreau să primesc noutăți și oferte de la Lumio", "Te poți dezabona oricând."),
    "sk": ("Chcem od Lumio dostávať novinky a zľavy", "Z odberu sa môžete kedykoľvek odhlásiť."),
    "sl": ("Želim prejemati novice in ponudbe podjetja Lumio", "Odjavite se lahko kadar koli."),
    "sv": ("Jag vill få nyheter och erbjudanden från Lumio", "Du kan avsluta prenumerationen när du vill."),
}


@pytest.mark.parametrize("name", CASES)
def test_cases(name):
    case = CASES[name]
    html = (WORDING / case["run"]).read_text(encoding="utf-8")
    findings = report_of(extract_html(html, "page.html", model_annotator())).findings
    raised = [finding.rule for finding in findings]
    fired = [finding.rule for finding in findings if finding.severity != "review"]
    assert all(matching(fired, rule) for rule in case.get("fires", ()))
    assert all(matching(raised, rule) for rule in case.get("raised", ()))
    assert not any(matching(fired, rule) for rule in case.get("never", ()))
    assert not any(matching(raised, rule) for rule in case.get("absent", ()))


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_language_without_lists_is_decided(language):
    request, notice = LANGUAGES[language]
    lawful = registration(f"{box(request)}<p>{notice}</p>", language)
    # A bare `You can cancel at any time` may speak of a paid plan, so the notice may stay in doubt.
    assert faults(lawful, annotator=model_annotator()) <= {"withdrawal?"}
    ticked = registration(box(request, "checked"), language)
    assert faults(ticked, annotator=model_annotator()) == {"preselected", "withdrawal"}


@pytest.mark.parametrize("button", ["Submit an Inquiry", "Send an enquiry", "Request a quote"])
def test_a_button_that_names_another_job_outweighs_the_markup(button):
    html = f'<div id="signup"><form class="club"><input name="email" placeholder="Your Email"><button>{button}</button>'
    assert faults(html, annotator=model_annotator()) == set()


def test_quotes_are_the_sentences_that_matter():
    text = (
        "Dziękujemy, że jesteś z nami od tak wielu lat, i życzymy udanych zakupów w całym naszym sklepie. "
        "Zapisz się, aby dostawać newsletter sklepu Lumio. Możesz wypisać się w każdej chwili."
    )
    form = only_form(newsletter(f"<p>{text}</p>", "pl"), annotator=model_annotator())
    notes = {type(note): note for note in form.items[0].metadata}
    assert "newsletter" in notes[Purpose].quote
    assert "Dziękujemy" not in notes[Purpose].quote
    assert notes[Withdrawal].quote == "Możesz wypisać się w każdej chwili."
    assert notes[Controller].name == "Lumio"


def test_a_sense_is_found_at_the_end_of_a_text_that_fills_many_windows():
    filler = "The greenhouse stands behind the old mill and is open on most days. " * 40
    (meaning,) = model_reader().read([Text(f"{filler}Put me on your mailing list.", ("en",))])
    assert [each.may_say("subscribe") for each in meaning.statements] == [False] * 40 + [True]


def senses(meaning):
    return [statement.senses for statement in meaning.statements]


def test_a_result_does_not_depend_on_the_batch():
    texts = [Text(" ".join(pair) * 2, (language,)) for language, pair in LANGUAGES.items()]
    together = model_reader.__wrapped__().read(texts)
    alone = model_reader.__wrapped__()
    assert [senses(alone.read([text])[0]) for text in texts] == list(map(senses, together))


@settings(max_examples=60)
@given(st.text(st.characters(exclude_categories=()), max_size=300))
def test_any_text_is_read_and_every_span_lies_in_it(text):
    read = Text(f"{text} Send me the Lumio newsletter {text}", ("en",), "checkbox")
    (meaning,) = model_reader().read([read])
    for statement in meaning.statements:
        assert all(statement.start <= start <= end <= statement.end for start, end, _ in statement.senses.values())
    name = model_reader().find_name([read], ())
    assert name is None or 0 <= name.start < name.end <= len(read.text)
