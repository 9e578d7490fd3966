"""What the HTML report says of each form, read without a browser."""

import re

from cformc.commands.audit import write_folder
from cformc.model.settings import Settings
from cformc.pipeline.checking.checker import Checker
from tests.support.archives import json_lines, page, ticked
from tests.support.samples import CLEAN, CORE
from tests.support.studies import form, visit


def words(html):
    return " ".join(re.sub(r"(?s)<style.*?</style>|<[^>]+>", " ", html).split())


def test_a_form_from_an_archive_has_its_own_findings(cli, write):
    write("crawl.jsonl", json_lines({"https://a.example/": ticked()}))
    text = words(cli("check", "crawl.jsonl", "--format", "html", *CORE).out)
    assert "Preselected consent" in text
    assert "The page as a whole" not in text
    assert "Forms without findings" not in text


def test_an_unread_form_has_not_passed(cli, write):
    write("forms.cform", CLEAN + CLEAN.replace("form signup {", 'form polish { unread "it is in Polish"'))
    text = words(cli("check", "forms.cform", "--format", "html", *CORE).out)
    assert text.count("asks for consent, no findings") == 1
    assert text.count("could not be read, and was not checked") == 1


def test_the_headline_does_not_blame_a_consent_form_for_another(cli, write):
    write("clean.cform", CLEAN)
    fields = "<label>Email <input type=email></label><label>Message <textarea></textarea></label>"
    write("contact.html", page(f'<a href="/">Home</a><form><h2>Contact us</h2>{fields}<button>Send</button></form>'))
    assert "1 of 2 forms breaks a rule." in words(cli("check", ".", "--format", "html").out)


def test_what_a_policy_only_hints_at_is_shown_as_in_doubt(tmp_path):
    site = visit("a.example", form())
    site.sources["site.cform"] = """policy policy { site "a.example"
      passage hints "Surveys. Leave." { maybe consent research "Surveys" maybe withdrawal "Leave" }
      passage sure "Offers. Unsubscribe." { consent marketing "Offers" withdrawal "Unsubscribe" } }"""
    write_folder(tmp_path, site, Checker(Settings()).check(site.units()))
    text = words((tmp_path / "report.html").read_text(encoding="utf-8"))
    assert "Withdrawal Unsubscribe Purposes" in text
    assert "Marketing Offers Research Surveys (in doubt)" in text
