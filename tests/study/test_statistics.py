"""A small study whose figures are worked out here by other means.

site         category     consent forms (C: no controller, W: no withdrawal, T: ticked, ?: controller in doubt)
a.example    Shop         CWT  W  clear     (a-alias.example leads to it, and is listed under News)
b.example    Shop         W                 (and a login form)
c.example    News         clear             (no policy)
d.example    News         ?  ?W
e.example    Shop         no form
f.example    Shop         failed
g.example    Bank         blocked
h.example                 not visited
"""

import re
from fractions import Fraction

import pytest
from pytest import approx

from cformc.model.results import Finding, Report
from cformc.model.settings import Settings
from cformc.model.study import StudyRule
from cformc.pipeline.statistics.rates import Rate, Verdict, wilson
from cformc.pipeline.statistics.verdicts import Verdicts
from tests.support.studies import (
    CONTROLLER,
    LOGIN,
    RULES,
    TICKED,
    WITHDRAWAL,
    build_study,
    figures_of,
    form,
    run,
    table_of,
    visit,
)

A = visit(
    "a.example", form("one", broken=RULES, collects=("email", "phone")), form("two", broken=[WITHDRAWAL]), form("three")
)
VISITS = {
    "a.example": A,
    "b.example": visit("b.example", form(broken=[WITHDRAWAL], collects=("email", "name")), LOGIN),
    "c.example": visit("c.example", form(), policy=False),
    "d.example": visit("d.example", form("one", doubt=True), form("two", doubt=True, broken=[WITHDRAWAL])),
    "e.example": visit("e.example"),
    "f.example": visit("f.example", outcome="failed", reason="`f.example` does not answer"),
    "g.example": visit("g.example", outcome="blocked", reason="robots.txt forbids it"),
    "a-alias.example": A,
}
CATEGORIES = {f"{name}.example": ["Shop"] for name in "abef"} | {"g.example": ["Bank"]}
CATEGORIES |= {f"{name}.example": ["News"] for name in ("c", "d", "a-alias")}


def reported(folder, *flags):
    run("study", "--out", folder, *flags)
    return figures_of(folder)


@pytest.fixture
def study(tmp_path):
    return build_study(tmp_path / "study", VISITS, CATEGORIES, unvisited=["h.example"])


def prevalence(figures, rules, population):
    (row,) = (row for row in figures["prevalence"] if (row["rules"], row["population"]) == (rules, population))
    return row


def counts(row):
    return row["violations"], row["denominator"], row["review"], row["not_checked"]


def score_interval(proportion, size):
    """The proportions that a z-test at 5% would not reject, found by trying them."""
    steps = (step / 20_000 for step in range(20_001))
    kept = [p for p in steps if (proportion - p) ** 2 <= 1.959964**2 * p * (1 - p) / size]
    return approx((kept[0], kept[-1]), abs=1e-4)


def test_every_site_is_counted_once_and_the_unchecked_apart(study):
    figures = reported(study)
    outcomes = {row["outcome"]: row["sites"] for row in figures["outcomes"]}
    assert outcomes == {"audited": 3, "no policy": 1, "no form": 1, "blocked": 1, "failed": 1, "not visited": 1}
    coverage = figures["study"]
    assert [coverage[key] for key in ("addresses", "aliases", "consent_forms", "other_forms")] == [9, 1, 7, 1]


def test_prevalence(study):
    figures = reported(study)
    assert counts(prevalence(figures, [WITHDRAWAL], "consent forms")) == (4, 7, 0, 0)
    assert counts(prevalence(figures, [TICKED], "consent forms")) == (1, 7, 0, 0)
    assert counts(prevalence(figures, list(RULES), "consent forms")) == (4, 6, 1, 0)
    assert counts(prevalence(figures, list(RULES), "sites with a consent form")) == (3, 4, 0, 0)
    controller = prevalence(figures, [CONTROLLER], "consent forms")
    assert counts(controller) == (1, 5, 2, 0)
    assert [controller[key] for key in ("rate", "at_least", "at_most")] == approx([1 / 5, 1 / 7, 3 / 7], abs=1e-6)
    by_site = prevalence(figures, [CONTROLLER], "sites with a consent form")
    assert counts(by_site) == (1, 3, 1, 0)
    assert (by_site["low"], by_site["high"]) == score_interval(1 / 3, 3)


def test_the_headline_does_not_leave_out_the_undecided(study):
    out = run("study", "--out", study).out
    assert "at least 57.1% of consent forms break an error rule; with the 1 undecided form, at most 71.4%" in out
    page = " ".join((study / "report.html").read_text(encoding="utf-8").split())
    assert '<p class="lead">At least 57.1% of consent forms break' in page
    assert "would be 71.4%. That is an upper bound, and no confidence interval" in page


def test_site_and_category_rates(study):
    third, half = Fraction(1, 3), Fraction(1, 2)
    # d's controller is in doubt on both forms, which leaves it two rules.
    a, b, c, d = (third + 2 * third + third) / 3, Fraction(0 + 1 + 0, 3), 0, (half + 0) / 2
    figures = reported(study)
    rates = [row["rate"] for row in figures["sites"]]
    assert rates == approx([float(a), float(b), c, float(d), None, None, None], abs=1e-6)
    shop, news = figures["categories"]
    assert (shop["category"], shop["sites"], shop["sites_without_rate"], shop["rules"]) == ("Shop", 2, 2, list(RULES))
    assert (shop["rate"], news["rate"]) == approx((float(a + b) / 2, float(a + c + d) / 3), abs=1e-6)


def test_co_occurrence(study):
    rows = reported(study)["co_occurrence"]
    assert [(row["forms"], row["perhaps_more"]) for row in rows] == [(2, 0), (3, 1), (0, 0), (1, 0)]
    assert [row["cumulative"] for row in rows] == approx([2 / 6, 5 / 6, 5 / 6, 1], abs=1e-6)


def test_personal_data_by_principle(study):
    rows = reported(study)["personal_data"]
    assert [(row["principle"], row["data_type"], row["forms"], row["denominator"]) for row in rows] == [
        ("specific and informed", "email", 4, 4),
        ("specific and informed", "name", 1, 4),
        ("specific and informed", "phone", 1, 4),
        ("unambiguous", "email", 1, 1),
        ("unambiguous", "phone", 1, 1),
    ]


@pytest.mark.parametrize(("hits", "size"), [(0, 10), (3, 10), (81, 263), (7, 7)])
def test_wilson(hits, size):
    assert wilson(hits / size, size) == score_interval(hits / size, size)


def test_copies_of_a_form_on_one_site_do_not_narrow_the_interval():
    verdicts = [Verdict.VIOLATION] * 3 + [Verdict.CLEAR] * 7
    rate = Rate.of([verdict] * 5 for verdict in verdicts)
    assert rate.denominator == 50
    assert (rate.low, rate.high) == score_interval(0.3, 10)


def test_a_site_that_was_cut_short_is_never_clear(tmp_path):
    visits = [visit("a.example", form(), reason="time ran out"), visit("b.example", form(broken=RULES), reason="too")]
    figures = reported(build_study(tmp_path, visits))
    assert counts(prevalence(figures, list(RULES), "sites with a consent form")) == (1, 1, 0, 1)


def test_rules_about_sites_and_other_forms_and_missing_inputs(tmp_path):
    pack = tmp_path / "own"
    pack.mkdir()
    (pack / "rules.crule").write_text(
        """
        import std.inputs
        rule always: error per site { needs policy  when 1 = 1  say "every site with a policy" }
        rule asks-user: warning { when collects(E, username)  at E  say "it asks for a user name" }
        rule unsure: review { when checked(E)  at E  say "look at this" }
        """
    )
    figures = reported(build_study(tmp_path / "study", VISITS, settings=Settings(packs=(str(pack),))))
    assert counts(prevalence(figures, ["own/always"], "sites that were read")) == (4, 4, 0, 1)
    assert counts(prevalence(figures, ["own/asks-user"], "other forms")) == (1, 1, 0, 0)
    unsure = prevalence(figures, ["own/unsure"], "consent forms")
    assert (unsure["review"], unsure["rate"]) == (1, None)
    assert prevalence(figures, [], "consent forms")["rate"] is None


def test_an_error_that_was_lowered_or_subsumed_is_neither_a_violation_nor_clear():
    rules = [StudyRule(name, "form", "error", None) for name in ("firm", "lowered", "subsumed", "waived")]
    results = [("error", None), ("warning", None), ("error", "firm"), ("error", "waiver")]
    findings = [
        Finding("a.cform", "signup", rule.id, severity, None, 1, 1, "", "", None, (), suppressed_by=cause)
        for rule, (severity, cause) in zip(rules, results, strict=True)
    ]
    verdicts = Verdicts(Report(findings=findings[:2], suppressed=findings[2:]), rules)
    found = [verdicts.of(("a.cform", "signup"), rule.id) for rule in rules]
    assert found == [Verdict.VIOLATION, Verdict.WARNING, Verdict.NOT_CHECKED, Verdict.CLEAR]


def everything_written(folder):
    paths = [folder / "report.html", folder / "report.json", *sorted(folder.glob("tables/*"))]
    return {path.name: path.read_text(encoding="utf-8") for path in paths}


def test_anonymous_reports_have_the_same_figures_and_no_names(study):
    named = reported(study)
    assert "a.example" in everything_written(study)["findings.csv"]
    anonymous = reported(study, "--anonymous")
    assert not [name for name, text in everything_written(study).items() if re.search("example|Acme|offers", text)]
    assert {key for key in named if named[key] != anonymous[key]} == {"anonymous", "sites", "categories"}
    assert anonymous["categories"] == [row for row in named["categories"] if row["category"] == "News"]


def test_a_category_that_is_the_name_of_a_site_is_not_published(tmp_path):
    folder = build_study(tmp_path, VISITS, {"b.example": ["Bramble Ltd"]})
    run("study", "--out", folder, "--anonymous")
    assert not [name for name, text in everything_written(folder).items() if "Bramble" in text]


def test_names_do_not_come_back_unannounced(study):
    said = ["now name the sites" in run("study", "--out", study, *flags).err for flags in ([], ["--anonymous"], [])]
    assert said == [False, False, True]


def test_anonymous_rows_do_not_follow_the_list(tmp_path):
    written = []
    # This site's row equals b's, and its findings do not.
    visits = VISITS | {"twin.example": visit("twin.example", form(broken=[TICKED]), LOGIN)}
    for name, order in (("forwards", list(visits)), ("backwards", list(visits)[::-1])):
        folder = build_study(tmp_path / name, {address: visits[address] for address in order})
        run("study", "--out", folder, "--anonymous")
        written.append(everything_written(folder))
    assert written[0] == written[1]


def test_text_stays_text(tmp_path):
    visits = [visit("a.example", form(broken=[TICKED], words="=1+1 offers;=2+2"))]
    folder = build_study(tmp_path, visits, {"a.example": ["=SUM(A1)", "<script>alert(1)</script>"]})
    assert "'=SUM(A1)" in [row["category"] for row in reported(folder)["categories"]]
    cells = [cell for path in folder.glob("tables/*") for row in table_of(path) for cell in row.values()]
    assert "'=1+1 offers;'=2+2" in cells
    assert not [cell for cell in cells if cell.startswith(("=", "+", "-", "@"))]
    page = (folder / "report.html").read_text(encoding="utf-8")
    assert "&lt;script&gt;" in page
    assert not re.search(r"<script|\b(?:src|href)=", page)


@pytest.mark.parametrize(
    ("visits", "flags", "status"),
    [
        ([visit("a.example", form())], [], 0),
        ([visit("a.example", form(doubt=True))], [], 0),
        ([visit("a.example", form(doubt=True))], ["--fail-on", "review"], 1),
        ([VISITS["b.example"], VISITS["e.example"]], [], 1),
        ([VISITS["b.example"]], ["--fail-on", "never"], 0),
        ([VISITS["b.example"], VISITS["f.example"]], [], 2),
        ([VISITS["e.example"]], [], 2),
        ([VISITS["e.example"]], ["--allow-empty"], 0),
    ],
)
def test_exit_status(tmp_path, visits, flags, status):
    result = run("study", "--out", build_study(tmp_path, visits), *flags)
    assert (result.status, result.codes) == (status, [])


def test_a_form_that_could_not_be_probed_is_judged_and_an_unread_one_is_not(tmp_path):
    unprobed = form("unprobed").replace("submit", 'submit probe { failed "a CAPTCHA" }')
    unread = form("unread").replace("{", '{ unread "it is in Polish"', 1)
    figures = reported(build_study(tmp_path, [visit("a.example", unprobed, unread)]))
    verdicts = {(row["form"], row["verdict"]) for row in table_of(tmp_path / "tables" / "verdicts.csv")}
    assert verdicts == {("unprobed", "clear"), ("unread", "not_checked")}
    assert figures["study"]["forms_unread"] == 1


def test_a_site_without_a_policy_is_not_clear_of_missing_disclosures(tmp_path):
    settings = Settings(select=("missing-disclosure",))
    reported(build_study(tmp_path, [visit("a.example", form(), policy=False)], settings=settings))
    assert [row["verdict"] for row in table_of(tmp_path / "tables" / "site_verdicts.csv")] == ["not_checked"]
