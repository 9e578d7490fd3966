import pytest

from cformc.pipeline.flows.flows import claims_of, controller_of
from cformc.pipeline.flows.summary import summarise
from cosmic_frontends.nlp.readers.lists import ListReader
from cosmic_frontends.nlp.vocabulary import Vocabulary, built_in_vocabulary
from cosmic_frontends.policy import extract_policy
from cosmic_frontends.policy.extract import LocalMethod
from cosmic_lang.cform.tree import Withdrawal
from tests.support.policies import EXAMPLES, arrows, consent_categories, read

POLICIES = {
    "de": """<p>Verantwortlich für die Verarbeitung ist die Farnberg GmbH.</p><h2>Newsletter</h2>
        <p>Wir senden Ihnen unseren Newsletter. Rechtsgrundlage ist Ihre Einwilligung.</p><h2>Ihre Rechte</h2>
        <p>Sie können Ihre Einwilligung jederzeit widerrufen.</p>
        <p>Umfragen führen wir aus berechtigtem Interesse durch.</p>""",
    "fr": """<p>Le responsable du traitement est la société Farnberg SAS.</p>
        <table><tr><th>Finalité<th>Base légale<tr><td>Envoi de la newsletter<td>Consentement
        <tr><td>Enquêtes de satisfaction<td>Intérêt légitime</table>
        <p>Vous pouvez retirer votre consentement à tout moment.</p>""",
    "es": """<p>El responsable del tratamiento es Farnberg S.L.</p>
        <p>Con su consentimiento, le enviaremos comunicaciones comerciales.</p>
        <p>Usted puede retirar su consentimiento en cualquier momento.</p>""",
    "it": """<p>Il titolare del trattamento è Farnberg S.r.l.</p>
        <p>Previo suo consenso, useremo i dati per le finalità di marketing.</p>
        <p>Può revocare il consenso in ogni momento, anche con una email.</p>""",
    "nl": """<p>Farnberg B.V. is de verwerkingsverantwoordelijke voor uw gegevens.</p>
        <p>Met uw toestemming sturen wij u onze nieuwsbrief.</p><p>U kunt uw toestemming altijd intrekken.</p>""",
    "pt": """<p>O responsável pelo tratamento dos seus dados é a Farnberg Lda.</p>
        <p>Com o seu consentimento, enviamos ofertas e não mais do que isso.</p>
        <p>Você pode retirar o seu consentimento a qualquer momento.</p>""",
}


@pytest.mark.parametrize("language", POLICIES)
def test_consent_controller_and_withdrawal(language):
    policy = read(POLICIES[language])
    assert (policy.language, consent_categories(policy)) == (language, {"marketing"})
    assert controller_of(policy).startswith("Farnberg ")
    assert len(claims_of(policy, Withdrawal)) == 1
    assert summarise([("p.html", policy)])[0]["not_checked"] == ["flows"]


def test_a_german_noun_is_not_taken_for_the_brand():
    assert controller_of(read("<p>Wir schützen die Daten, die Sie für unsere Angebote angeben.</p>" * 4)) is None


def test_each_page_of_a_policy_is_read_in_its_own_language():
    english = b"<p>We collect your name. With your consent, we invite you to surveys.</p>"
    policy = extract_policy([("de.html", POLICIES["de"].encode()), ("en.html", english)])
    assert consent_categories(policy) == {"marketing", "research"}
    assert "you > name > we" in arrows(policy)


def test_a_language_file_for_forms_does_not_make_its_policies_readable(tmp_path):
    (tmp_path / "fi.toml").write_text('format = 1\nlanguage = "fi"\n[purpose]\nmarketing = "uutiskirje"')
    reader = ListReader(Vocabulary([tmp_path / "fi.toml"]))
    assert reader.reads("fi") and not reader.reads("fi", "passage")


def test_hundreds_of_partners_names_are_no_other_language():
    endings = ["S.A. de C.V.", "GmbH und Co. KG", "de la Publicidad S.L.", "di Milano S.p.A.", "van der Berg B.V."]
    partners = "".join(f"<li>Vela{number} {endings[number % 5]}</li>" for number in range(800))
    policy = read((EXAMPLES / "fernhill.html").read_text() + f"<p>Our partners are:</p><ul>{partners}</ul>")
    assert (policy.language, controller_of(policy)) == ("en", "Fernhill Horticulture Ltd")


def test_a_policy_is_read_once_and_in_one_batch():
    batches = []

    class Counting(ListReader):
        def read(self, texts):
            batches.append([text.text for text in texts])
            return super().read(texts)

    read((EXAMPLES / "fernhill.html").read_text(), method=LocalMethod(Counting(built_in_vocabulary())))
    sentences = [text for batch in batches for text in batch]
    assert len(sentences) == len(set(sentences))
    assert len(batches[0]) > 0.8 * len(sentences)
