"""`--recheck` on stored audits, which needs no browser."""

import json
import shutil
from dataclasses import replace

import pytest

from cformc.commands.audit import write_folder
from cformc.model.settings import Settings
from cformc.pipeline.checking.checker import Checker
from cformc.pipeline.lock import sole_writer
from tests.support.reports import HOME, PAGE_RULES, audited_shop, edit
from tests.support.studies import CONTROLLER, TICKED, form, run, visit

INVENTED = '  checkbox news "Send me news" checked { purpose marketing "news" }\n  button go'


@pytest.fixture
def folder(tmp_path):
    return audited_shop(tmp_path / "audit")


def recheck(folder, *options):
    return run("audit", "--recheck", "--out", folder, *options)


def report_of(folder):
    return json.loads((folder / "report.json").read_text())


def packs_of(folder):
    return {rule.partition("/")[0] for rule in report_of(folder)["rules"]}


def test_an_invented_box_is_marked_in_every_report(folder, tmp_path):
    recheck(folder)
    before = shutil.copytree(folder, tmp_path / "before")
    edit(folder / "home.cform", "  button go", INVENTED)
    line = '+  checkbox news "Send me news" checked'
    assert line in recheck(folder).out
    (correction,) = report_of(folder)["corrections"]
    assert (correction["form"], correction["change"]) == ("signup_0", "changed")
    assert line in correction["difference"]
    marked = {each["form"] for each in report_of(folder)["findings"] if "corrected" in "".join(each["notes"])}
    assert marked == {"signup_0"}
    for page in (
        (folder / "report.html").read_text(),
        run("check", folder, "--format", "html").out,
        run("diff", before, folder, "--format", "html").out,
    ):
        assert "<ins>+  checkbox news" in page
    assert line in run("diff", before, folder).out
    for format in ("sarif", "junit", "github"):
        assert "a person corrected this" in run("check", folder, "--format", format).out
    verified = run("verify", folder)
    assert (verified.status, verified.out.split()[:2]) == (1, ["corrected", "home.cform"])


def test_added_and_removed_sources_are_corrections(folder):
    (folder / "site.cform").unlink()
    (folder / "mine.cform").write_text('form mine { button go "Go" submit }')
    recheck(folder)
    changes = [(each["file"], each["change"]) for each in report_of(folder)["corrections"]]
    assert changes == [("mine.cform", "added"), ("site.cform", "removed")]
    assert [line.split()[:2] for line in run("verify", folder).out.splitlines()[:2]] == [
        ["corrected", "mine.cform"],
        ["corrected", "site.cform"],
    ]


def test_other_line_ends_are_no_correction(folder):
    path = folder / "home.cform"
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    recheck(folder)
    assert report_of(folder)["corrections"] == []


@pytest.mark.parametrize(("name", "old"), [("evidence.json", "Send me offers"), ("manifest.json", "shop.example")])
def test_a_recheck_does_not_vouch_for_changed_evidence(folder, name, old):
    recheck(folder)
    edit(folder / name, old, "other")
    assert recheck(folder).codes == ["changed-evidence"]
    assert run("verify", folder).status == 1


def test_a_folder_without_a_manifest_keeps_its_packs_and_gets_late_hashes(tmp_path):
    folder = audited_shop(tmp_path, packs=("ccpa", "casl"))
    assert run("verify", folder).codes == ["no-manifest"]
    assert recheck(folder, "--from-capture").codes == ["missing-file"]
    recheck(folder)
    assert packs_of(folder) == {"ccpa", "casl"}
    verified = run("verify", folder)
    assert verified.status == 0
    assert "say nothing of changes before that" in verified.out


def test_packs_rules_and_names_stay_until_others_are_given(folder, tmp_path, monkeypatch):
    (tmp_path / "act.crule").write_text(PAGE_RULES)
    monkeypatch.chdir(tmp_path)
    recheck(folder, "--pack", "act.crule", "--pack", "ccpa", "--ignore", "act/bare-0", "--client", "Shop <Ltd>")
    first = report_of(folder)
    monkeypatch.chdir(folder)
    recheck(".")
    assert report_of(folder) == first
    assert (packs_of(folder), first["audit"]["client"]) == ({"act", "ccpa"}, "Shop <Ltd>")
    assert "Shop &lt;Ltd&gt;" in (folder / "report.html").read_text()
    (tmp_path / "act.crule").unlink()
    assert recheck(folder).codes == ["unknown-pack"]
    recheck(folder, "--pack", "gdpr")
    assert packs_of(folder) == {"gdpr"}


def test_two_audits_on_one_folder_are_refused(folder):
    with sole_writer(folder, "audit"):
        assert recheck(folder).codes == ["audit-in-use"]
        assert run("audit", "http://127.0.0.1:9", "--out", folder).codes == ["audit-in-use"]
    assert recheck(folder).status == 1


def decide(folder, rule, index=0, *, visited=None, **changes):
    data = report_of(folder)
    finding = [each for each in data["findings"] if each["rule"] == rule][index]
    entry = {key: finding[key] for key in ("file", "form", "page", "rule", "item", "fingerprint")}
    entry |= {"verdict": "dismissed", "reviewer": "A reviewer", "time": "2026-03-02T10:00:00Z", "reason": "see logo"}
    file = {"schema": 1, "url": HOME, "visited": visited or data["audit"]["started"], "decisions": [entry | changes]}
    path = folder.parent / "decisions (1).json"
    path.write_text(json.dumps(file), "utf-8-sig")
    return recheck(folder, "--decisions", path)


def test_decisions_add_up_and_stay(folder):
    decide(folder, CONTROLLER)
    decide(folder, CONTROLLER, verdict="confirmed", reason="")
    shown = recheck(folder).out
    assert "confirmed by A reviewer" in shown
    assert "1 dismissed by a reviewer" in shown
    assert [each["decision"]["reason"] for each in report_of(folder)["suppressed"] if "decision" in each] == [
        "see logo"
    ]
    assert run("verify", folder).status == 0


def test_decisions_hold_however_the_time_of_the_visit_is_spelt(folder):
    assert "1 dismissed by a reviewer" in decide(folder, CONTROLLER, visited="2026-03-01 10:00:00.000+01:00").out


def test_no_decision_dismisses_a_violation(folder):
    assert "warning[unused-decision]" in decide(folder, TICKED).out
    assert [each["rule"] for each in report_of(folder)["findings"]].count(TICKED) == 4


@pytest.mark.parametrize(
    ("changes", "code"),
    [
        ({"reason": " "}, "bad-decisions"),
        ({"reviewer": ""}, "bad-decisions"),
        ({"verdict": "fine"}, "bad-decisions"),
        ({"time": "today"}, "bad-decisions"),
        ({"item": []}, "bad-decisions"),
        ({"visited": "2020-01-01T00:00:00+00:00"}, "stale-decisions"),
    ],
)
def test_a_bad_decision_changes_nothing(folder, changes, code):
    before = report_of(folder)
    assert decide(folder, CONTROLLER, **changes).codes == [code]
    assert report_of(folder) == before
    assert not (folder / "decisions.json").exists()


@pytest.mark.parametrize("left", [0, 7])
def test_the_terminal_is_told_of_pages_that_were_left(tmp_path, left):
    site = replace(visit("a.example", form()), pages_left=left)
    write_folder(tmp_path, site, Checker(Settings()).check(site.units()))
    assert (f"with {left} known pages unread" in recheck(tmp_path).err) == bool(left)
