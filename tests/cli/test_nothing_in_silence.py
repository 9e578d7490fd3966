"""A run says when it could evaluate nothing, and a form past the limit costs only itself."""

from cosmic_backends.python import evaluator
from tests.support.html_forms import box, registration
from tests.support.samples import CLEAN, CORE


def test_a_run_in_which_no_rule_could_be_evaluated(cli, write):
    page = write("a.html", registration(box("Email me offers")))
    run = cli("check", page, "--select", "data-not-in-policy")
    assert (run.status, "no rule could be evaluated" in run.out) == (2, True)
    assert cli("check", page, "--select", "data-not-in-policy", "--allow-empty").status == 0
    assert cli("check", page, "--select", "data-not-in-policy,preselected-consent").status == 0
    assert cli("check", write("a.cform", 'form f { unread "in Klingon" text t "nuqneH" }')).status == 2


def test_a_form_past_the_limit_is_named_and_the_others_are_checked(cli, write, monkeypatch):
    monkeypatch.setattr(evaluator, "MAX_DERIVED", 1000)
    pairs = "relation pair(A: item, B: item) { when item(A, _), item(B, _) }"
    write("law.crule", pairs + 'rule r: error { when pair(A, B), A != B say "r" }')
    small = 'form small { text a "A" text b "B" }'
    large = "form large { " + " ".join(f'text t{number} "T"' for number in range(400)) + " }"
    files = write("a.cform", large + small), write("b.cform", small)
    run = cli("check", *files, "--pack", "law.crule", "--format", "json")
    (error,) = run.json["errors"]
    assert (run.status, error["file"], "`large`" in error["message"]) == (2, "a.cform", True)
    assert [(each["file"], each["form"]) for each in run.json["findings"]] == [
        ("a.cform", "small"),
        ("b.cform", "small"),
    ]


def test_a_form_that_could_not_be_probed_was_checked_all_the_same(cli, write):
    write("a.cform", CLEAN.replace("form signup {", 'form signup { probe { failed "a CAPTCHA" }'))
    run = cli("check", "a.cform")
    assert (run.status, "could not be probed" in run.out) == (0, True)
    assert cli("check", "a.cform", *CORE, "--fail-on", "not-checked").status == 1
