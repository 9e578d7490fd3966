import csv
import io
import json
import os
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from cformc.cli.app import build_app
from tests.support.policies import EXAMPLES

FERNHILL, STRIDEWELL = EXAMPLES / "fernhill.html", EXAMPLES / "stridewell.md"


def run(*arguments, **options):
    return CliRunner().invoke(build_app("policy"), ["policy", *map(str, arguments)], catch_exceptions=False, **options)


def report(*arguments, **options):
    return json.loads(run(*arguments, "--format", "json", **options).stdout)


def test_json():
    result = report(FERNHILL)
    [policy] = result["policies"]
    assert (result["schema"], result["errors"], policy["file"]) == (1, [], str(FERNHILL))
    assert policy["controller"] == "Fernhill Horticulture Ltd"
    assert [claim["category"] for claim in policy["consent"]] == ["marketing", "sharing"]
    assert {
        "sender": {"name": "you", "party": "user"},
        "data": "email address",
        "category": "contact",
        "special": False,
        "receiver": {"name": "we", "party": "first"},
        "purposes": ["marketing"],
        "method": "active",
        "evidence": "Purpose: To send you our newsletter\nData: Email address\nLegal basis: Your consent",
    } in policy["flows"]
    assert [flow["data"] for flow in policy["denied"]] == ["health data", "email address"]


def test_cform_source_gives_the_same_report_and_can_be_corrected(tmp_path):
    source = run(FERNHILL, "--format", "cform").stdout
    assert report("-", input=source)["policies"][0] | {"file": str(FERNHILL)} == report(FERNHILL)["policies"][0]
    corrected = tmp_path / "fernhill.cform"
    corrected.write_text(source.replace("consent sharing", "consent research"), encoding="utf-8")
    assert report(corrected)["policies"][0]["consent"][1]["category"] == "research"


def test_files_of_one_name_become_blocks_of_two(tmp_path):
    for folder in "ab":
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "privacy.txt").write_text("We collect your name.")
    source = run(tmp_path, "--format", "cform").stdout
    assert [policy["name"] for policy in report("-", input=source)["policies"]] == ["privacy", "privacy_2"]


def test_join():
    assert [len(report(FERNHILL, STRIDEWELL, *flag)["policies"]) for flag in ([], ["--join"])] == [2, 1]


def test_an_unreadable_input_leaves_the_others_reported(tmp_path):
    result = run(tmp_path / "missing.html", FERNHILL, "--format", "json")
    body = json.loads(result.stdout)
    assert (result.exit_code, [error["code"] for error in body["errors"]], len(body["policies"])) == (
        2,
        ["missing-file"],
        1,
    )


def test_an_excerpt_that_says_nothing_is_read_with_a_warning():
    result = run("-", input="Mash the bananas.")
    assert result.exit_code == 0
    assert "nothing here reads like a privacy policy" in result.stderr


def test_text_compares_with_a_declared_list():
    text = run(STRIDEWELL, "--declared", EXAMPLES / "stridewell-store-label.txt").stdout
    assert "not declared, health: heart rate" in text
    assert "declared, and not in the policy: Purchase history" in text


HOSTILE = r"""policy p { passage a "=cmd() \u001b[2J</script>" {
  flow contact "@name\u001b[2J" from user "you" to third "+they" for marketing
} }"""


def test_a_policys_words_stay_words():
    assert "\x1b" not in run("-", input=HOSTILE).stdout
    [row] = csv.DictReader(io.StringIO(run("-", "--format", "csv", input=HOSTILE).stdout))
    assert [row[key][:2] for key in ("data", "receiver", "evidence")] == ["'@", "'+", "'="]
    assert run("-", "--format", "html", input=HOSTILE).stdout.count("</script>") == 2


@pytest.mark.parametrize("format", ["json", "graphml"])
def test_output_is_the_same_in_every_run_and_needs_no_model(format):
    program = "import sys; sys.modules['onnxruntime'] = sys.modules['huggingface_hub'] = None\n"
    program += "from cformc.cli import main; main()"
    command = [sys.executable, "-c", program, "policy", FERNHILL, STRIDEWELL, "--format", format]
    outputs = {subprocess.check_output(command, env=os.environ | {"PYTHONHASHSEED": seed}) for seed in "12"}
    assert len(outputs) == 1


def test_the_local_method_needs_no_embeddings_extra():
    program = (
        "import sys; from cformc.pipeline.tools import EXTRAS; sys.modules.update(dict.fromkeys(EXTRAS['embeddings']));"
        "from cformc.cli import main; main()"
    )
    arguments = [sys.executable, "-c", program, "policy", str(FERNHILL), "--format", "json"]
    done = subprocess.run(arguments, capture_output=True, text=True, check=True)
    assert json.loads(done.stdout) == report(FERNHILL)


def test_a_stored_policy_is_read_for_its_claims_without_the_policy_extra(tmp_path):
    stored = tmp_path / "policy.cform"
    stored.write_text('policy p { passage sale "We sell your personal information to data brokers." }')
    program = (
        "import sys; from cformc.pipeline.tools import EXTRAS; sys.modules.update(dict.fromkeys(EXTRAS['policy']));"
        "from cformc.cli import main; main()"
    )
    arguments = [sys.executable, "-c", program, "query", "policy_claim(_, Claim, _)", str(stored)]
    assert "sells" in subprocess.run(arguments, capture_output=True, text=True, check=True).stdout


def test_flows_that_were_not_read_are_not_compared_with_a_declared_list():
    stored = 'policy p { unknown flow "it is in German" passage a "Wir erheben Ihren Standort." }'
    [policy] = report("-", "--declared", EXAMPLES / "stridewell-store-label.txt", input=stored)["policies"]
    assert policy["declared"] is None
