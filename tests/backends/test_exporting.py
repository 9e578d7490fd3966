"""`cformc facts` and `cformc compile`, and their outputs together without cformc."""

import json
import os
import re
import shutil
import subprocess
from contextlib import nullcontext
from pathlib import Path
from unittest.mock import Mock

import pytest
from pycozo.client import Client

from cformc.api import facts
from cformc.commands.crosscheck.dice import AWKWARD_STRINGS
from cformc.commands.crosscheck.strategies import draw_forms
from cformc.model.units import cform_unit
from cosmic_backends.souffle.fact_files import unescaped
from cosmic_lang.cform.printer import print_document
from cosmic_lang.syntax.layout import quoted
from tests.support.engines import SOUFFLE, needs_souffle

SNAPSHOTS = Path(__file__).parent / "snapshots"
DOCS = Path(__file__).parents[2] / "docs"
FORM = """form signup {
  checkbox offers "Offers from our partners\\tand\\\\us\\r\\n" maybe checked { purpose sharing }
}
"""
TARGETS = [pytest.param("souffle", marks=needs_souffle), "cozo"]


def run_souffle(program):
    has_preprocessor = shutil.which("mcpp") or shutil.which("gcc")
    command = [SOUFFLE, "-F", "facts", "-D", ".", program, *([] if has_preprocessor else ["--no-preprocessor"])]
    subprocess.run(command, check=True, capture_output=True)


def run_alone(cli, target, inputs, packs, facts_packs=None):
    """The rows of `result` and `unchecked`, by the commands that the program's heading gives."""
    options = [word for pack in packs for word in ("--pack", pack)]
    assert cli("compile", "--target", target, "--out", ".", *options).status == 0
    options = [word for pack in facts_packs or packs for word in ("--pack", pack)]
    format = "facts" if target == "souffle" else "json"
    assert cli("facts", *inputs, "--format", format, "--out", "facts", *options).status == 0
    if target == "cozo":
        relations = json.loads(Path("facts/facts.json").read_bytes())["relations"]
        rows = Client(dataframe=False).run(Path("rules.cozo").read_bytes().decode(), relations)["rows"]
        return [{tuple(row) for each, row in rows if each == name} for name in ("result", "unchecked")]
    run_souffle("rules.dl")
    files = (Path(f"{name}.csv").read_bytes().decode().split("\n")[:-1] for name in ("result", "unchecked"))
    return [{tuple(map(unescaped, line.split("\t"))) for line in lines} for lines in files]


@pytest.mark.parametrize(("target", "name"), [("souffle", "shop.dl"), ("cozo", "shop.cozo")])
def test_snapshot(cli, target, name):
    """To accept new output, run with CFORMC_ACCEPT=1."""
    source = cli("compile", "--target", target, "--pack", SNAPSHOTS / "shop").out.partition("\n")[2]
    if os.environ.get("CFORMC_ACCEPT"):
        (SNAPSHOTS / name).write_bytes(source.encode())
    assert source == (SNAPSHOTS / name).read_text(encoding="utf-8")


@pytest.mark.parametrize("target", TARGETS)
def test_the_shipped_packs_give_the_findings_of_check(cli, write, shipped, target):
    for number, document in enumerate(draw_forms(shipped.vocabulary, 60, "export")):
        write(f"forms/{number} é.cform", print_document(document))
    packs = shipped.packs.names
    report = cli("check", "forms", "--format", "json", *(word for pack in packs for word in ("--pack", pack))).json
    result, unchecked = run_alone(cli, target, ["forms"], packs)
    keys = ("file", "form", "item", "rule", "severity")
    assert result and result == {tuple(each[key] or "" for key in keys) for each in report["findings"]}
    lacking = {(each["file"], each["form"] or "", each["rule"]) for each in report["not_checked"] if each["rule"]}
    assert {row[:3] for row in unchecked} == lacking


@pytest.mark.parametrize("target", TARGETS)
def test_no_text_breaks_a_program_or_its_facts(cli, write, target):
    strings = list(enumerate(map(quoted, AWKWARD_STRINGS)))
    rules = (f'rule r{n}: error {{ cite {text} when text(E, {text}) at E say "x" }}' for n, text in strings)
    write("odd/odd.crule", "\n".join(rules))
    write("a.cform", "form f {\n" + "\n".join(f"text t{n} {text}" for n, text in strings) + "}")
    result, _ = run_alone(cli, target, ["a.cform"], ["./odd"])
    assert result == {("a.cform", "f", f"t{n}", f"odd/r{n}", "error") for n, _ in strings}


@pytest.mark.parametrize("target", TARGETS)
def test_facts_made_for_other_packs_do_not_pass_silently(cli, write, target):
    _, unchecked = run_alone(cli, target, [write("a.cform", FORM)], [SNAPSHOTS / "shop"], facts_packs=["gdpr"])
    assert unchecked == {("", "", "", "facts that were searched for shop.partners")}


def test_every_relation_has_a_file_and_a_schema(cli, write):
    assert cli("facts", write("a.cform", FORM), "--out", "out", "--pack", SNAPSHOTS / "shop").status == 0
    schema = json.loads(Path("out/schema.json").read_bytes())
    assert (schema["schema"], schema["packs"]) == (1, ["shop"])
    assert {each["name"] for each in schema["relations"]} == {path.stem for path in Path("out").glob("*.facts")}
    assert Path("out/text.facts").read_bytes() == b"3\t4\tOffers from our partners\\tand\\\\us\\r\\n\n"
    assert Path("out/checked.facts").read_bytes() == b""
    assert Path("out/maybe_checked.facts").read_bytes() == b"3\t4\n"
    assert b"3\t4\tshop.partners\n" in Path("out/mentions.facts").read_bytes()
    assert Path("out/origin.facts").read_bytes().endswith(b"4\ta.cform\tsignup\toffers\t2\t3\n")


def test_the_manual_names_every_relation(write):
    manual = (DOCS / "facts.md").read_text(encoding="utf-8")
    for relation in facts(write("a.cform", FORM), packs=[SNAPSHOTS / "shop"]).schema["relations"]:
        assert f"`{relation['name'].removeprefix('maybe_')}(" in manual


def test_the_function_reads_pages_and_policies_and_reports_bad_input(write):
    page = write("a.html", "<form><label>Email <input type=email></label><button>Subscribe</button></form>")
    policy = write("p.cform", 'policy p { controller "Acme" }')
    found = facts(page, write("bad.cform", "form {"), "missing.cform", policy=policy)
    ((_, _, site),) = found.relations["form"]
    assert [row[-1] for row in found.relations["collects"]] == ["email"]
    assert found.relations["policy_controller"] == [(site, "Acme")]
    assert {each.file for each in found.errors} == {"bad.cform", "missing.cform"}


def test_an_unreadable_input_exits_2_and_the_others_are_written(cli, write):
    run = cli("facts", write("a.cform", FORM), "missing.cform", "--out", "out")
    assert run.status == 2 and "missing.cform" in run.err
    assert Path("out/form_name.facts").read_bytes() == b"3\tsignup\n"
    assert cli("facts", "missing.cform", "--out", "out").status == 2
    assert Path("out/form_name.facts").read_bytes() == b"3\tsignup\n"


def test_no_form_is_trouble_unless_it_is_allowed(cli, write):
    page = write("a.html", "<p>Nothing here</p>")
    assert cli("facts", page, "--out", "out").status == 2
    assert cli("facts", page, "--out", "out", "--allow-empty").status == 0


def test_an_unwritable_folder_is_an_error(cli, write):
    run = cli("facts", write("a.cform", FORM), "--out", "a.cform")
    assert run.status == 2 and "cannot write" in run.err


@needs_souffle
def test_the_manuals_own_program_runs(cli, write):
    (program,) = re.findall(r"```souffle.*?\n(.*?)```", (DOCS / "facts.md").read_text(encoding="utf-8"), re.DOTALL)
    cli("facts", write("a.cform", FORM.replace("maybe ", "")), "--out", "facts")
    run_souffle(write("ticked.dl", program))
    assert Path("ticked.csv").read_text() == "a.cform\t2\n"


@pytest.mark.parametrize("command", [["facts", "--out", "facts"], ["query", "checked(E)"]])
def test_same_origin_reaches_the_browser(command, cli, write, monkeypatch):
    asked = []

    def open_browser(settings):
        asked.append(settings.browser.same_origin)
        return nullcontext(Mock())

    monkeypatch.setattr("cformc.pipeline.inputs.auditor.open_browser", open_browser)
    monkeypatch.setattr("cformc.pipeline.inputs.auditor.Auditor.read_page", lambda _, url, __: cform_unit(FORM, url))
    assert (cli(*command, "http://127.0.0.1/", "--same-origin").status, asked) == (0, [True])
