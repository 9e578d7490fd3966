import json

import pytest

from cformc.commands.audit import write_folder
from cformc.model.settings import Settings
from cformc.pipeline.checking.checker import Checker
from cformc.pipeline.comparison.changes import STATES
from tests.support.studies import CONTROLLER, LOGIN, RULES, TICKED, WITHDRAWAL, build_study, form, run, visit

BAD = form(broken=[TICKED, WITHDRAWAL])
BOTH = [WITHDRAWAL, TICKED]


def changes(before, after):
    data = json.loads(run("diff", before, after, "--format", "json").out)
    return {state: sorted(row["rule"] for row in data[state]) for state in STATES if data[state]}


@pytest.fixture(params=["audits", "studies"])
def compare(request, tmp_path):
    def write(folder, site, rules):
        if request.param == "studies":
            return build_study(folder, [site], settings=Settings(select=rules))
        write_folder(folder, site, Checker(Settings(select=rules)).check(site.units()))
        return folder

    def compare(before, after, rules=RULES):
        return changes(write(tmp_path / "before", before, RULES), write(tmp_path / "after", after, rules))

    return compare


def test_mended_new_and_unchanged(compare):
    found = compare(visit("a.example", BAD), visit("a.example", form(broken=[CONTROLLER, WITHDRAWAL])))
    assert found == {"mended": [TICKED], "new": [CONTROLLER], "unchanged": [WITHDRAWAL]}


@pytest.mark.parametrize(
    "after",
    [
        visit("localhost:2", BAD),
        visit("localhost:1", LOGIN, form("signup_2", broken=BOTH)),
        visit("localhost:1", form(broken=BOTH, words="Please send me offers")),
        visit("localhost:1", BAD, path="/join"),
        visit("localhost:1", form(words="Post me your offers and catalogues"), form("signup_2", broken=BOTH)),
    ],
    ids=["port", "name and line", "wording", "page", "another form takes its name"],
)
def test_what_is_no_change(compare, after):
    assert compare(visit("localhost:1", BAD), after) == {"unchanged": BOTH}


@pytest.mark.parametrize(
    "after",
    [
        visit("a.example", outcome="failed", reason="it does not answer"),
        visit("a.example", outcome="blocked", reason="a CAPTCHA"),
        visit("a.example", LOGIN, troubles=[("/join", "HTTP 500")]),
        visit("a.example", LOGIN),
        visit("a.example", form(broken=[])),
        visit("a.example", LOGIN, path="/join", policy=False, reason="a frame could not be read"),
        visit("b.example", form(), path="/join"),
    ],
    ids=["failed", "blocked", "page failed", "page not visited", "look-alike elsewhere", "unread part", "other site"],
)
def test_what_was_not_checked_again_is_never_mended(compare, after):
    assert compare(visit("a.example", BAD, path="/join"), after) == {"not_checked": BOTH}


def test_a_form_that_can_no_longer_be_read_is_not_mended(compare):
    unread = BAD.replace("{", '{ unread "it is in Polish"', 1)
    assert compare(visit("a.example", BAD), visit("a.example", unread)) == {"not_checked": BOTH}


def test_a_form_that_could_never_be_probed_can_be_mended(compare):
    before, after = (each.replace("submit", 'submit probe { failed "a CAPTCHA" }') for each in (BAD, form()))
    assert compare(visit("a.example", before), visit("a.example", after)) == {"mended": BOTH}


def test_reports_with_the_requests_of_a_probe(cli, write):
    probe = 'probe { refusing offers says_yes from sent request sent "refusing" "POST https://a.example/" "offers=1" }'
    write("a.cform", form().replace("submit", f"submit {probe}"))
    report = write("report.json", cli("check", "a.cform", "--select", "refusal-ignored", "--format", "json").out)
    assert '"evidence"' in report.read_text()
    assert changes(report, report) == {"unchanged": ["gdpr/refusal-ignored"]}


def test_a_rule_that_was_left_off_is_not_mended(compare):
    found = compare(visit("a.example", BAD), visit("a.example", BAD), rules=(TICKED,))
    assert found == {"not_checked": [WITHDRAWAL], "unchanged": [TICKED]}


@pytest.mark.parametrize(("policy", "state"), [(True, "mended"), (False, "not_checked")])
def test_a_finding_about_a_site(tmp_path, policy, state):
    pack = tmp_path / "own.crule"
    pack.write_text('import std.inputs rule r: error per site { needs policy when some form (checked(_)) say "no" }')
    settings = Settings(packs=(str(pack),))
    before = build_study(tmp_path / "before", [visit("a.example", BAD)], settings=settings)
    after = build_study(tmp_path / "after", [visit("a.example", form(), policy=policy)], settings=settings)
    assert changes(before, after) == {state: ["own/r"]}


def test_a_form_that_is_gone_is_told_apart(compare):
    assert compare(visit("a.example", BAD), visit("a.example", LOGIN)) == {"gone": BOTH}


def test_doubt_and_waivers_mend_nothing(compare):
    waived = form(broken=[TICKED], doubt=True).replace("{", f'{{ waive {TICKED} "agreed with legal"', 1)
    found = compare(visit("a.example", form(broken=[CONTROLLER, TICKED])), visit("a.example", waived))
    assert found == {"not_checked": [TICKED], "unchanged": [CONTROLLER]}


def test_a_finding_on_a_site_that_failed_before_says_so(tmp_path):
    before = build_study(tmp_path / "before", [visit("a.example", outcome="failed", reason="HTTP 503")])
    result = run("diff", before, build_study(tmp_path / "after", [visit("a.example", BAD)]) / "study.sqlite")
    assert result.status == 1
    assert "it may be older" in result.out
    assert result.out.endswith("2 new, 0 mended, 0 unchanged\n")


def test_a_site_that_has_moved_is_followed_by_its_listed_address(tmp_path):
    before = build_study(tmp_path / "before", {"a.example": visit("a.example", BAD)})
    after = build_study(tmp_path / "after", {"a.example": visit("new.example", BAD)})
    assert changes(before, after) == {"unchanged": BOTH}


def test_a_correction_is_not_passed_off_as_the_work_of_the_site(tmp_path):
    before, after = (build_study(tmp_path / name, [visit("a.example", BAD)]) for name in ("before", "after"))
    run("study", "--out", after, "--export", "a.example")
    path = after / "sites" / "a.example" / "home.cform"
    path.write_text(path.read_text().replace(" checked", ""))
    run("study", "--out", after, "--correct", "a.example")
    assert "a person has corrected" in run("diff", before, after).out
    assert "a person has corrected" in run("diff", after, before).out


def test_reports_of_check(tmp_path, monkeypatch):
    def report(name, files):
        for file, text in files.items():
            (tmp_path / file).write_text(text)
        result = run("check", *files, "--select", ",".join(RULES), "--format", "json")
        (tmp_path / name).write_text(result.out, encoding="utf-16")
        return name

    monkeypatch.chdir(tmp_path)
    ticked = form(broken=[TICKED])
    before = report("before.json", dict.fromkeys(["mended.cform", "broken.cform", "left.cform", "same.cform"], ticked))
    after = report("after.json", {"mended.cform": form(), "broken.cform": "form {", "same.cform": "\n\n" + ticked})
    assert changes(before, after) == {"mended": [TICKED], "not_checked": [TICKED] * 2, "unchanged": [TICKED]}
    assert run("diff", before, after).status == 0
    assert run("diff", before, build_study(tmp_path / "study", [])).codes == ["unlike-reports"]


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("{", "not-a-report"),
        ("[]", "not-a-report"),
        ('{"schema": 1}', "not-a-report"),
        ('{"schema": 9}', "unknown-version"),
    ],
)
def test_what_is_no_report(tmp_path, text, code):
    path = tmp_path / "report.json"
    path.write_text(text)
    assert run("diff", path, path).codes == [code]
