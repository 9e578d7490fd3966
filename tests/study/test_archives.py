"""Studies of archives, on one cluster that all the tests share."""

import gzip
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from distributed import LocalCluster

from cformc.commands.study.archives import passes
from cformc.commands.study.lists.paths import read_paths
from cformc.pipeline.store import WritableStore
from cosmic_frontends.archive.index import Index
from cosmic_lang.diagnostics import CformcError
from tests.support.archives import POLICY_PAGE, TIME, by_record, page, record, ticked
from tests.support.sites import Reply, WebServer, started_browser
from tests.support.studies import TICKED, figures_of, run, table_of

LINK = '<a href="/privacy">Privacy policy</a>'
FILES = {
    "crawl-data/1/a.warc.gz": by_record(
        [record("https://a.example/join", ticked(extra=LINK)), record("https://b.example/tea", page("Tee", "de"))]
    ),
    "crawl-data/1/b.warc.gz": by_record(
        [
            record("https://www.a.example/privacy", POLICY_PAGE),
            record("https://a.example/shop", ticked(extra=LINK)),
            record("https://c.example/", ticked("Email me news").replace(" checked", "")),
        ]
    ),
}


@pytest.fixture(scope="module")
def scheduler():
    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "scheduler_kwargs": {"dashboard": False}}
    with LocalCluster(n_workers=1, threads_per_worker=2, **loopback) as cluster:
        yield cluster.scheduler_address


@pytest.fixture
def study(scheduler, write):
    for name, data in FILES.items():
        write(name, data)
    return lambda *more, out="out": run("study", *more, "--out", out, "--scheduler", scheduler, "--annotator", "local")


def table(name, out="out"):
    return table_of(Path(out, "tables", f"{name}.csv"))


def test_a_study_has_the_findings_of_check_and_tables_to_publish_from(study, cli):
    assert study(*FILES).status == 1
    checked = cli("check", *FILES, "--format", "json", "--annotator", "local")
    assert sorted(row["rule"] for row in table("findings")) == checked.rules
    sites = [(row["site"], row["outcome"], row["pages_read"], row["language"]) for row in table("sites")]
    assert sites == [
        ("a.example", "audited", "3", "en"),
        ("b.example", "no form", "1", "de"),
        ("c.example", "no policy", "1", "en"),
    ]
    verdicts = {row["site"]: row["verdict"] for row in table("verdicts") if row["rule"] == TICKED}
    assert verdicts == {"a.example": "violation", "c.example": "clear"}
    form = table("forms")[0]
    assert (form["url"], form["other_pages"], form["captured"], form["offset"]) == (
        "https://a.example/join",
        "1",
        TIME,
        "0",
    )
    flows = [(row["data"], row["receiver"]) for row in table("flows") if row["claim"] == "flow"]
    (policy,) = cli("policy", "out", "--format", "json").json["policies"]
    assert flows and flows == [(flow["data"], flow["receiver"]["name"]) for flow in policy["flows"]]
    assert figures_of(Path("out"))["versions"]["annotator"] == ["local"]
    assert run("study", "export", "a.example", "--out", "out").status == 0
    assert run("study", "sample", 2, "--out", "out").status == 0
    assert "&lt;form&gt;" in Path("out/sample-1/forms.html").read_text(encoding="utf-8")
    assert run("study", "retry", "--out", "out").codes == ["bad-option"]


@pytest.mark.parametrize(("owner", "step"), [(Index, "add"), (WritableStore, "save"), (Index, "finish")])
def test_a_study_that_stops_at_any_step_resumes_to_the_same_tables(study, monkeypatch, owner, step):
    monkeypatch.setattr(passes, "_MOST_PAGES_IN_A_TASK", 1)
    study(*FILES, out="whole")
    original, calls = getattr(owner, step), []

    def once(*arguments):
        calls.append(step)
        if len(calls) == 2:
            raise KeyboardInterrupt
        return original(*arguments)

    monkeypatch.setattr(owner, step, once)
    assert study(*FILES).status == 130
    assert study(*FILES).status == 1
    for name in ("verdicts", "forms", "findings", "flows", "prevalence"):
        assert table(name) == table(name, "whole")


def test_a_study_follows_its_archives_as_they_come_and_change(study, write):
    first, second = FILES
    study(first)
    assert [row["outcome"] for row in table("sites")] == ["no policy", "no form"]
    assert "1 part of the archives read before" in study(first, second).err
    assert table("sites")[0]["outcome"] == "audited"
    assert "still in the study from earlier runs: 1 archive" in study(second).err and len(table("sites")) == 3
    whole = table("sites")
    write(second, FILES[second][:-30])
    assert study(first, second).status == 2 and table("sites") == whole
    write(second, FILES[second] + FILES[first][:-30])
    assert study(first, second).status == 2 and study(first, second, "gone.warc").status == 2
    counts = figures_of(Path("out"))["study"]
    assert (counts["records_damaged"], counts["archives_failed"]) == (1, 1)


def test_a_list_of_paths_by_http_and_a_sample_by_rank(study, write):
    served = {f"/{name}": Reply(data) for name, data in FILES.items()}
    served["/crawl-data/1/warc.paths.gz"] = Reply(gzip.compress("\n".join(FILES).encode()))
    ranks = write("top.csv", "1,x.example\n2,c.example\n3,b.example\n4,a.example\n")
    with WebServer(served) as server:
        study(f"{server.url}/crawl-data/1/warc.paths.gz", "--only", ranks, "--first", 2, "--language", "en")
    assert [(row["site"], row["rank"]) for row in table("sites")] == [("c.example", "2")]
    assert figures_of(Path("out"))["study"]["left_out_in_another_language"] == 1
    assert table("forms")[0]["archive"] == f"{server.url}/crawl-data/1/b.warc.gz"


def test_a_list_of_paths_on_disk_finds_its_root_or_asks_for_it(study, write):
    listed = write("crawl-data/1/warc.paths", "path\r\n" + "\r\n".join([*FILES, "crawl-data/1/oops"]))
    paths, (problem,) = read_paths(str(listed), None)
    assert (paths, problem.line) == ([str(Path(name).absolute()) for name in FILES], 4)
    shutil.move(listed, "warc.paths")
    shutil.rmtree("crawl-data")
    with pytest.raises(CformcError, match="none of the archives"):
        read_paths("warc.paths", None)
    assert read_paths("warc.paths", "https://mirror.example/cc").paths[0] == f"https://mirror.example/cc/{min(FILES)}"


def test_a_folder_of_saved_pages_and_sites(study, write):
    write("saved/loose.html.gz", gzip.compress(ticked().encode()))
    write("saved/acme/index.html", ticked(extra=LINK))
    write("saved/acme/privacy/index.html", POLICY_PAGE)
    write("saved/shop.org/join", ticked())
    study("saved")
    outcomes = {row["site"]: row["outcome"] for row in table("sites")}
    assert outcomes == {"acme": "audited", "loose": "no policy", "shop.org": "no policy"}
    with closing(sqlite3.connect("out/study.sqlite")) as store:
        assert not store.execute("SELECT 1 FROM sources WHERE extracted LIKE '%.invalid%'").fetchall()
    assert run("study", "export", "acme", "--out", "out").status == 0  # A saved page has no time of capture.


def test_render_finds_what_a_script_writes(study, write):
    with started_browser():
        pass
    script = record(
        "https://cdn.example/a.js", f"document.write(`{ticked()}`)", headers={"Content-Type": "text/javascript"}
    )
    scripts = '<script src="https://cdn.example/a.js"></script><script src="/lost.js"></script>'
    archive = write(
        "app.warc", record("https://a.example/", page("Hello")) + record("https://a.example/x", page(scripts)) + script
    )
    assert study(archive).status == 2 and not table("forms")
    assert study(archive, "--render").status == 1
    assert [(row["url"], row["captured"]) for row in table("forms")] == [("https://a.example/x", TIME)]
    assert figures_of(Path("out"))["method"]["pages_from"] == ["archives, replayed in a browser"]
    with closing(sqlite3.connect("out/study.sqlite")) as store:
        assert store.execute("SELECT 1 FROM not_checked WHERE reason LIKE '%lost.js%'").fetchall()
