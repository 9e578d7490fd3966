"""Every command, against each fault that applies to it: none passes, and none leaves a stored result worse."""

import errno
import json
import os
import re
import resource
import shlex
import socket
import sqlite3
import sys
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import pytest
import typer
from distributed import LocalCluster

from cformc.cli.app import build_app
from cformc.commands.audit import read_folder, write_folder
from cformc.commands.study.archives import worker
from cformc.commands.study.site_checker import SiteChecker
from cformc.commands.study.validation.sample import ID_COLUMN
from cformc.model.settings import Settings
from cformc.pipeline import tools
from cformc.pipeline.checking.checker import Checker
from cformc.pipeline.inputs.policies import PolicyReader
from cformc.pipeline.store import STORE_FILE, Store
from cosmic_frontends.annotators.local import LocalAnnotator
from cosmic_frontends.llm import ModelError
from cosmic_frontends.nlp.readers.model.location import file_name
from cosmic_frontends.policy.llm import embedding
from cosmic_lang.cform.tree import Policy
from tests.policy.test_llm import LetterCounts
from tests.support.archives import POLICY_PAGE, by_record, page, record, ticked
from tests.support.model_server import ModelServer, Response, cut_off, refusal, status
from tests.support.sites import WebServer, links, started_browser
from tests.support.studies import TICKED, build_study, form, table_of, visit

CAUSES = {
    "dead model": "no credit left",
    "refusal": "refused to answer",
    "refused policy": "read only in part",
    "damaged model": "cannot load the model|is damaged or is another model",
    "dead site": "connection",
    "cut archive": "new.warc.gz|capture.wacz",
    "garbled archive": "new.warc.gz|capture.wacz",
    "full output": "no space left",
    "full folder": "cannot ",
}
DEAD, REFUSAL, POLICY, DAMAGED, SITE, CUT, GARBLED, OUTPUT, FOLDER = CAUSES
READER = (DEAD, REFUSAL, DAMAGED)
ARCHIVE = (CUT, GARBLED)
# The sound input beside the faulty one keeps "nothing was checked" from being what fails the run.
CHECK = "check sound.cform --write-baseline baseline.json"
QUERY = "query 'collects(E, email)' sound.cform"
COMMANDS = {
    f"{CHECK} page.html": (*READER, OUTPUT, FOLDER),
    f"{CHECK} URL/join": (*READER, SITE),
    f"{CHECK} URL/join --probe": (*READER, SITE),
    f"{CHECK} URL/new.warc.gz": (SITE,),
    f"{CHECK} new.warc.gz": (*READER, POLICY, *ARCHIVE),
    f"{CHECK} --policy policy.html": READER,
    f"{CHECK} --policy URL/privacy": (SITE,),
    f"{CHECK} form.png": (DEAD, REFUSAL),
    "check --serve . /page.html --write-baseline baseline.json": READER,
    "extract page.html": (*READER, OUTPUT),
    "extract URL/join": (*READER, SITE),
    "extract new.warc.gz": (*READER, POLICY, *ARCHIVE),
    "facts sound.cform page.html --out facts": (*READER, FOLDER),
    "facts sound.cform page.html --out facts --format json": (REFUSAL, FOLDER),
    "facts sound.cform URL/join --out facts": (SITE,),
    "facts sound.cform --policy policy.html --out facts": READER,
    "facts sound.cform new.warc.gz --out facts": (*READER, POLICY, *ARCHIVE),
    f"{QUERY} page.html": (*READER, OUTPUT),
    f"{QUERY} URL/join": (SITE,),
    f"{QUERY} new.warc.gz": (*READER, POLICY, *ARCHIVE),
    "policy policy.html": (*READER, OUTPUT),
    "policy URL/privacy": (SITE,),
    "fix page.html --write": (*READER, OUTPUT, FOLDER),
    "fmt sound.cform": (FOLDER,),
    "audit URL/ --out audit": (*READER, POLICY, SITE, FOLDER),
    "audit URL/ --out audit --agent llm": (DEAD, REFUSAL),
    "audit URL/join --out audit --vision": (DEAD, REFUSAL),
    "audit --recheck --out audit": (OUTPUT, FOLDER),
    "audit --recheck --from-capture --out recorded": READER,
    "audit --recheck --from-capture --out checked": ARCHIVE,
    "verify checked": (*ARCHIVE, OUTPUT),
    "diff live live": (OUTPUT,),
    "study run sites.txt --out live --scheduler CLUSTER": (*READER, SITE, OUTPUT),
    "study run URL/new.warc.gz --out remote --scheduler CLUSTER": (SITE,),
    "study retry --out live --scheduler CLUSTER": (*READER, POLICY, SITE),
    "study recheck --out live": (OUTPUT, FOLDER),
    "study report --out live": (OUTPUT, FOLDER),
    "study export a.example --out live": (OUTPUT, FOLDER),
    "study correct a.example --out live": (OUTPUT, FOLDER),
    "study sample 1 --out live": (OUTPUT, FOLDER),
    "study score labels.csv --out live": (OUTPUT, FOLDER),
    "study run old.warc.gz new.warc.gz --out captured --scheduler CLUSTER": (*READER, *ARCHIVE, OUTPUT, FOLDER),
    "study run new.warc.gz --out captured --scheduler CLUSTER": (DEAD, REFUSAL, POLICY, *ARCHIVE),
    "compile --target souffle": (OUTPUT,),
    "compile --target souffle --out program": (FOLDER,),
    "rules": (OUTPUT,),
    f"explain {TICKED}": (OUTPUT,),
    "test mine": (OUTPUT,),
    "crosscheck --pack ./mine --examples 1": (OUTPUT,),
    "new pack other": (OUTPUT, FOLDER),
    "model install --from .": (DAMAGED,),
    "model path": (OUTPUT,),
    "doctor": (OUTPUT,),
}
SERVERS = {"lsp", "adapter"}
"""They store nothing, and give their errors to a client, not as an exit status."""
SCREENSHOT = Path(__file__).parents[1] / "examples/screenshots/popup.png"
SOURCES = ("page.html", "sound.cform")
POLICY_LINK = '<a href="/privacy">Privacy policy</a>'
PAGES = {"/": page(links("/join") + POLICY_LINK), "/privacy": POLICY_PAGE, "/join": ticked()}
NEW = by_record([record(f"https://new.example{path}", html) for path, html in PAGES.items()])


@pytest.fixture(scope="module")
def cluster():
    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "scheduler_kwargs": {"dashboard": False}}
    # In this process, so that the worker has each test's environment.
    with LocalCluster(n_workers=1, threads_per_worker=1, processes=False, protocol="tcp", **loopback) as running:
        yield running.scheduler_address


@pytest.fixture(scope="module")
def with_browser():
    with started_browser():
        pass


@pytest.fixture
def project(write, monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.setattr(embedding, "OnnxEmbedder", lambda folder: LetterCounts())
    write("sound.cform", form().replace("PAGE", "https://a.example/").replace("SITE", "a.example"))
    write("page.html", ticked())
    write("form.png", SCREENSHOT.read_bytes())
    write("policy.html", POLICY_PAGE)
    write("old.warc.gz", by_record([record("https://old.example/", ticked("Send me news by email"))]))
    write("new.warc.gz", NEW)
    worker._tools.cache_clear()


def store_results(command, url, cli, cluster):
    """What earlier, sound runs have left."""
    files = ("page.html", "new.warc.gz", "form.png", f"{url}/join")
    entries = [{"file": file, "rule": TICKED, "severity": "error", "fingerprint": "0"} for file in files]
    Path("baseline.json").write_text(json.dumps({"baseline": 1, "findings": entries}))
    Path("sites.txt").write_text(f"{url}/\n{url}/join\n")
    words = shlex.split(command)
    if words[0] in ("facts", "compile"):
        assert cli(*(word.replace("URL/join", "page.html") for word in words)).status == 0
    for folder in {"audit", "checked"}.intersection(words):
        site = visit("a.example", form())
        write_folder(Path(folder), site, Checker(Settings()).check(site.units()))
    if "checked" in words:
        Path("checked/capture.wacz").write_bytes(NEW)
        assert cli("audit", "--recheck", "--out", "checked").status == 0
    if "recorded" in words:
        assert cli("audit", f"{url}/join", "--out", "recorded", "--max-pages", "1").status == 1
    if "live" in words:
        visits = {f"{url}/": visit("a.example", form(), reason="the time limit was reached")}
        build_study(Path("live"), visits, settings=Settings())
    if "report" in words or "recheck" in words:
        assert cli("study", "report", "--out", "live").status == 0
    if "correct" in words:
        assert cli("study", "export", "a.example", "--out", "live").status == 0
    if "score" in words:
        assert cli("study", "sample", "1", "--out", "live").status == 0
        (row,) = table_of(Path("live/sample-1/labels.csv"))
        Path("labels.csv").write_text(f"{ID_COLUMN},{TICKED}\n{row[ID_COLUMN]},no\n")
    if "captured" in words:
        assert cli("study", words[2], "--out", "captured", "--scheduler", cluster).status == 1
    if "mine" in command:
        assert cli("new", "pack", "mine").status == 0


def stored():
    """The facts that the stored results hold. A result is worse if it has lost one."""
    facts = {("baseline", entry["file"]) for entry in json.loads(Path("baseline.json").read_text())["findings"]}
    facts |= {(name, "".join(Path(name).read_text().replace(" checked", "").split())) for name in SOURCES}
    facts |= {(path.name, path.read_bytes()) for path in Path().glob("*/*.cform")}
    exports = [path for folder in ("facts", "program") for path in Path(folder).glob("*.*") if path.is_file()]
    facts |= {(path.name, line) for path in exports for line in path.read_text(encoding="utf-8").splitlines()}
    facts |= {
        path for each in ("*/*.html", "*/*.json", "*/*/*.csv") for path in Path().glob(each) if path.stat().st_size
    }
    for path in Path().glob(f"*/{STORE_FILE}"):
        with closing(sqlite3.connect(path)) as db:
            facts |= {*db.execute("SELECT * FROM sources"), *db.execute("SELECT address, outcome, reason FROM visits")}
    return facts


def no_space(*arguments):
    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


@contextmanager
def suffering(fault, command=""):
    worker._tools.cache_clear()
    with ExitStack() as stack:
        patch = stack.enter_context(pytest.MonkeyPatch.context())
        if fault in (DEAD, REFUSAL, POLICY):
            server = stack.enter_context(ModelServer([status(402) if fault == DEAD else refusal()]))
            for name, value in server.environment.items():
                patch.setenv(name, value)
            if fault == POLICY:
                lists = tools.annotator(Settings())
                patch.setattr(tools, "annotator", lambda *arguments: lists)
            if "--agent" not in command and "--vision" not in command:
                Path("cformc.toml").write_text('annotator = "llm"\n')
                stack.callback(Path("cformc.toml").unlink)
        elif fault == DAMAGED:
            patch.setenv("CFORMC_MODELS", os.getcwd())
            for name in (file_name(), "model.safetensors"):
                Path(name).write_bytes(b"PK\x03\x04 and no more")
        elif fault in ARCHIVE:
            for archive in (Path("new.warc.gz"), *Path().glob("checked/capture.wacz")):
                archive.write_bytes(NEW[:-120] + (bytes(120) if fault == GARBLED else b""))
        elif fault == OUTPUT:
            if not os.path.exists("/dev/full"):
                pytest.skip("this system has no device that is always full")
            patch.setattr(sys, "stdout", stack.enter_context(open("/dev/full", "w")))
        elif fault == FOLDER and "URL" in command:
            patch.setattr(os, "fsync", no_space)  # A browser would inherit the limit below.
        elif fault == FOLDER:
            limits = resource.getrlimit(resource.RLIMIT_FSIZE)
            stack.callback(resource.setrlimit, resource.RLIMIT_FSIZE, limits)
            resource.setrlimit(resource.RLIMIT_FSIZE, (0, limits[1]))
        yield


@contextmanager
def site(*, dead=False):
    if dead:
        with socket.socket() as deaf:
            deaf.bind(("127.0.0.1", 0))
            yield f"http://127.0.0.1:{deaf.getsockname()[1]}"
    else:
        with WebServer(PAGES) as server:
            yield server.url.rstrip("/")


@pytest.mark.parametrize(("command", "fault"), [(each, fault) for each in COMMANDS for fault in COMMANDS[each]])
def test_a_fault_never_passes_and_costs_nothing_stored(project, cli, request, command, fault):
    if re.search("URL|serve|retry|sites.txt|recorded", command):
        request.getfixturevalue("with_browser")
    cluster = request.getfixturevalue("cluster") if "CLUSTER" in command else ""
    with site(dead=fault == SITE) as url:
        store_results(command, url, cli, cluster)
        before = stored()
        with suffering(fault, command):
            run = cli(*shlex.split(command.replace("URL", url).replace("CLUSTER", cluster)))
    said = run.out + run.err
    # To `verify`, a changed file is a finding.
    expected = 1 if command.startswith("verify") and fault in ARCHIVE else 2
    assert (run.status, bool(re.search(CAUSES[fault], said)), "Traceback" in said) == (expected, True, False), said
    assert before - stored() == set()
    if fault in (DEAD, DAMAGED):
        # The run ended there and then: with one error, and no report.
        assert (len(re.findall(CAUSES[fault], said)), run.out) == (1, "")


def test_every_command_is_tried():
    commands = typer.main.get_command(build_app()).commands
    names = {*commands, *(f"study {name}" for name in commands["study"].commands)} - SERVERS
    assert [name for name in names if not any(f"{each} ".startswith(f"{name} ") for each in COMMANDS)] == []


def forms_in(export):
    return len(Path(export, "form.facts").read_text().splitlines())


def test_facts_of_the_other_inputs_wait_beside_an_export_that_has_more(project, cli):
    command = ("facts", "sound.cform", "page.html", "--out", "facts")
    cli(*command)
    with suffering(REFUSAL):
        assert "the earlier export in facts is kept" in cli(*command).err
    assert (forms_in("facts"), forms_in("facts/.attempt")) == (2, 1)
    # An input that was never read costs the export nothing.
    assert cli(*command, "old.warc.gz", "missing.cform").status == 2
    assert forms_in("facts") == 3 and not Path("facts/.attempt").exists()


def outcomes(folder):
    with Store.open(Path(folder, STORE_FILE)) as store:
        return store.unvisited(), [each.outcome for each in store.sites()], store.worth_retrying()


def test_a_site_that_the_model_did_not_read_is_visited_again(project, cli, cluster, with_browser):
    with site() as url:
        Path("sites.txt").write_text(f"{url}/\n")
        study = ("sites.txt", "--out", "live", "--scheduler", cluster)
        with suffering(DEAD):
            assert (cli("study", *study).status, outcomes("live")) == (2, ([f"{url}/"], [], []))
        with suffering(REFUSAL):
            assert (cli("study", *study).status, outcomes("live")) == (2, ([], ["failed"], [f"{url}/"]))


def test_a_refused_form_beside_one_that_was_read_is_no_site_without_consent(project, cli, with_browser, monkeypatch):
    annotate = LocalAnnotator.annotate

    def refusing_offers(self, forms):
        if any("offers" in each.text for each, _ in forms):
            raise ModelError.of("model-refused", "the model refused to answer")
        annotate(self, forms)

    monkeypatch.setattr(LocalAnnotator, "annotate", refusing_offers)
    login = "<form><label>Email <input type=email></label><label>Password <input type=password></label>"
    with WebServer({"/": page(f"{login}<button>Log in</button></form>{links('/join')}"), "/join": ticked()}) as server:
        assert cli("audit", server.url, "--out", "audit", "--fail-on", "never").status == 2
    result = SiteChecker(Settings()).check(read_folder(Path("audit")))
    assert (result.outcome, len(result.report.forms), "refused" in result.reason) == ("failed", 1, True)


def test_a_captured_form_that_the_model_refused_is_asked_for_again(project, cli, cluster, monkeypatch):
    study = ("study", "old.warc.gz", "--out", "captured", "--scheduler", cluster)
    with suffering(REFUSAL):
        assert (cli(*study).status, outcomes("captured")[1]) == (2, ["failed"])
        worker._tools.cache_clear()
        lists = tools.annotator(Settings())
        monkeypatch.setattr(tools, "annotator", lambda *arguments: lists)
        assert (cli(*study).status, outcomes("captured")[1]) == (1, ["no policy"])


def test_a_captured_policy_that_the_model_refused_is_asked_for_again(project, cli, cluster, monkeypatch):
    study = ("study", "new.warc.gz", "--out", "captured", "--scheduler", cluster)
    with suffering(POLICY):
        assert cli(*study).status == 2
        monkeypatch.setattr(PolicyReader, "read", lambda self, parts: Policy("policy"))
        worker._tools.cache_clear()
        assert cli(*study).status == 1


def test_a_site_whose_policy_was_refused_is_worth_retrying_and_no_recheck_passes_it(project, cli, with_browser):
    with site() as url, suffering(POLICY):
        assert cli("audit", url, "--out", "audit", "--fail-on", "never").status == 2
    assert cli("audit", "--recheck", "--out", "audit", "--fail-on", "never").status == 2
    build_study(Path("live"), {url: read_folder(Path("audit"))})
    assert outcomes("live") == ([], ["audited"], [url])


def test_a_category_brings_no_escape_to_the_terminal_or_a_table(project, cli):
    build_study(Path("live"), [visit("a.example", form())])
    Path("sites.csv").write_text("domain,category\na.example,sh\x1b[2Jop\x9b1m\x07s\n", encoding="utf-8")
    run = cli("study", "recheck", "sites.csv", "--out", "live")
    assert table_of(Path("live/tables/categories.csv"))[0]["category"].startswith("sh")
    shown = run.out + run.err + "".join(path.read_text(encoding="utf-8") for path in Path("live").rglob("*.csv"))
    assert set(shown).isdisjoint("\x1b\x9b\x07")


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (Response(429, {"error": {"message": "Check your plan", "code": "insufficient_quota"}}), "no credit left"),
        (Response(400, [{"error": {"message": "API key not valid. Please pass a valid API key."}}]), "refused access"),
        (Response(402, [{"error": {"message": "Pay up"}}]), "(HTTP 402: Pay up)"),
    ],
)
def test_a_fault_of_the_account_ends_the_run_at_the_first_question(project, cli, write, monkeypatch, answer, cause):
    pages = "page.html", write("other.html", ticked("Send me news by post"))
    with ModelServer([answer]) as server:
        for name, value in server.environment.items():
            monkeypatch.setenv(name, value)
        run = cli("check", *pages, "--annotator", "llm")
    assert (run.status, run.err.count(cause), run.out, len(server.requests)) == (2, 1, "", 1)


def test_the_settings_bound_a_models_tokens_and_effort(project, cli, write, monkeypatch):
    write("cformc.toml", 'annotator = "llm"\n[llm]\nmax-tokens = 900\nreasoning-effort = "low"\n')
    with ModelServer([cut_off()]) as server:
        for name, value in server.environment.items():
            monkeypatch.setenv(name, value)
        run = cli("check", "page.html")
    assert (run.status, "llm.max-tokens" in run.out) == (2, True)
    assert {(each.body["max_tokens"], each.body["reasoning_effort"]) for each in server.requests} == {(900, "low")}


def test_a_policy_brings_no_escape_to_its_table(project, cli, write):
    source = 'policy p { passage p1 "Offers" { consent marketing "off\\u001b[2Jers\\u009b" } }'
    run = cli("policy", write("policy.cform", source), "--format", "csv")
    assert "off\ufffd[2Jers\ufffd" in run.out, run.err
