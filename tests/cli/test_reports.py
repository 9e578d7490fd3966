"""The formats that CI systems read."""

import csv
import io
from xml.etree import ElementTree

import pytest

from cformc.reports.csv import as_csv
from tests.support.archives import json_lines, ticked
from tests.support.samples import CLEAN, CORE, TICKED


@pytest.fixture
def report(cli, write):
    write("a b,c.cform", TICKED.replace("Send me", "<b>100% [x](y)\\u0000\\n::error::"))
    write("clean.cform", CLEAN)
    write("doubt.cform", TICKED.replace("checked", "maybe checked"))
    write("embed.cform", 'page p { unread "a script inserts a form" }')
    write("wrong.cform", "form {")
    return lambda format: cli("check", ".", "--format", format, *CORE)


def test_sarif(report):
    (run,) = report("sarif").json["runs"]
    firm, doubtful = run["results"]
    assert (firm["level"], doubtful["level"]) == ("error", "note")
    assert run["tool"]["driver"]["rules"][firm["ruleIndex"]]["id"] == firm["ruleId"] == "gdpr/preselected-consent"
    assert firm["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "a%20b%2Cc.cform"},
        "region": {"startLine": 2, "startColumn": 3, "endLine": 2, "endColumn": 90},
    }
    assert "\\[x\\](y)" in firm["message"]["text"]
    (invocation,) = run["invocations"]
    assert not invocation["executionSuccessful"]
    assert [each["descriptor"]["id"] for each in invocation["toolExecutionNotifications"]] == ["syntax", "not-checked"]


def test_junit(report):
    root = ElementTree.fromstring(report("junit").out)
    assert [root.get(counter) for counter in ("tests", "failures", "errors", "skipped")] == ["5", "1", "1", "2"]
    assert "<b>100%" in root.find(".//failure").text


def test_github(report):
    *annotations, summary = report("github").out.splitlines()
    assert [line.split()[0] for line in annotations] == ["::error", "::error", "::notice", "::notice"]
    assert annotations[1].startswith("::error title=gdpr/preselected-consent,file=a b%2Cc.cform,line=2,col=3::")
    assert "100%25" in annotations[1]
    assert summary.startswith("checked 3 forms")


def test_no_cell_is_a_formula():
    rows = list(csv.reader(io.StringIO(as_csv(["=name"], [[" =1+1"], ["@x"], ["-y"], [-3], ["a\r=b"]]), newline="")))
    assert rows == [["'=name"], ["' =1+1"], ["'@x"], ["'-y"], ["-3"], ["a\r=b"]]


def test_sarif_keeps_what_was_waived_and_leaves_out_what_was_lifted(cli, write):
    write(
        "law.crule",
        """rule ticked: error { when checked(E) at E say "a tick" }
        rule lawful: error { when checked(E) at E say "no fault" }
        exception always { lift lawful when checked(_) say "it is allowed" }""",
    )
    path = write("a.cform", TICKED.replace("    controller", '    waive ticked "agreed before"\n    controller'))
    (result,) = cli("check", path, "--pack", "law.crule", "--format", "sarif").json["runs"][0]["results"]
    assert result["suppressions"] == [{"kind": "inSource", "justification": "waived: agreed before"}]


def test_github_says_why_it_doubts_and_names_pages_without_a_form_once(cli, write):
    write("doubt.cform", TICKED.replace("checked", "maybe checked"))
    for name in "abc":
        write(f"{name}.cform", "page p {}")
    doubt, pages, _ = cli("check", ".", "--format", "github", *CORE).out.splitlines()
    assert "in doubt" in doubt
    assert pages.endswith("file=a.cform::no form was found, here and in 2 other places")


@pytest.mark.parametrize("format", ["sarif", "junit", "github"])
def test_a_finding_in_an_archive_names_its_page(cli, write, format):
    write("crawl.jsonl", json_lines({"https://a.example/join": ticked()}))
    assert "seen at https://a.example/join" in cli("check", "crawl.jsonl", "--format", format, *CORE).out
