"""From records to sites: each form once, with its record and its site's policy."""

import bz2
import gzip
import io
import json
import lzma
import os
import shutil
import subprocess
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import pytest
from warcio import StatusAndHeaders, WARCWriter

from cosmic_frontends.html.screening import may_hold_form
from tests.support.archives import POLICY_PAGE, TIME, by_record, page, record, ticked
from tests.support.sites import DEMO_SITE, WebServer, started_browser

TICKED = "gdpr/preselected-consent"
FOOTER = '<footer><a href="/p?id=7">Privacy policy</a></footer>'
A, B = "https://www.a.example", "https://b.example"


@pytest.fixture
def check(cli):
    return lambda *inputs: cli("check", *inputs, "--format", "json", "--annotator", "local")


def lacks_policy(run):
    return {each["form"] for each in run.json["not_checked"] if each["reason"] == "needs a privacy policy"}


def test_a_site_spans_archives_and_has_each_form_once_with_its_record(check, write):
    first = [record(f"{A}/tea", page("Tea")), record(f"{A}/join", ticked(extra=FOOTER)), record(f"{B}/x", ticked())]
    second = [
        record("http://a.example/shop", ticked(extra=FOOTER)),
        record(f"{A}/p?id=7", status=301, headers={"Location": "/8"}),
        record(f"{A}/8", POLICY_PAGE),
    ]
    run = check(write("1.warc.gz", by_record(first)), write("2.warc", b"".join(second)))
    b, a = sorted(run.json["forms"], key=lambda form: form["source"])
    assert (a["source"], a["seen"], b["source"]) == (f"{A}/join", ["http://a.example/shop"], f"{B}/x")
    assert a["captured"] == {"time": TIME, "archive": "1.warc.gz", "offset": len(by_record(first[:1])), "skip": 0}
    assert {each["page"] for each in run.json["findings"] if each["rule"] == TICKED} == {a["source"], b["source"]}
    assert lacks_policy(run) == {b["name"]}


def test_forms_of_one_page_stay_apart_and_a_link_to_itself_makes_it_no_policy(check, write):
    html = ticked("Send me 5 offers", '<a href="#">Privacy policy</a>') + ticked("Send me 6 offers") + POLICY_PAGE
    run = check(write("a.warc", record(f"{A}/join", html)))
    assert len(run.json["forms"]) == len(lacks_policy(run)) == 2


def test_extract_then_check_gives_the_same(check, cli, write):
    records = [record(f"{A}/", ticked(extra=FOOTER)), record(f"{A}/p?id=7", POLICY_PAGE), record(f"{B}/", ticked())]
    archive = write("a.warc", b"".join(records))
    source = write("a.cform", cli("extract", archive, "--annotator", "local").out)
    direct, later = check(archive), check(source)
    assert later.rules == direct.rules and TICKED in direct.rules
    assert [each["captured"] for each in later.json["forms"]] == [each["captured"] for each in direct.json["forms"]]
    assert lacks_policy(later) == lacks_policy(direct) != set()


@pytest.mark.parametrize(
    "link", [{"WARC-Payload-Digest": "sha1:X"}, {"WARC-Refers-To": "<urn:1>"}, {"WARC-Refers-To-Target-URI": f"{A}/1"}]
)
def test_a_revisit_stands_for_the_page_that_it_repeats(check, write, link):
    original = record(f"{A}/1", ticked(), fields={"WARC-Payload-Digest": "sha1:X", "WARC-Record-ID": "<urn:1>"})
    revisits = write("1.warc", b"".join(record(url, kind="revisit", fields=link) for url in (f"{A}/2", f"{B}/3")))
    forms = check(revisits, write("2.warc", original)).json["forms"]
    assert {each["source"]: each["seen"] for each in forms} == {f"{A}/1": [f"{A}/2"], f"{B}/3": []}
    assert "in none of these archives" in check(revisits).json["not_checked"][0]["reason"]


def test_the_http_charset_decides(check, write):
    words = "Хочу получать новости"
    headers = {"Content-Type": "text/html; charset=KOI8-R"}
    html = ticked(words).replace("<title>", '<meta charset="windows-1251"><title>')
    (form,) = check(write("a.warc", record(f"{A}/", html.encode("koi8-r"), headers=headers))).json["forms"]
    assert words in form["text"]


def test_damage_gives_status_2_and_the_rest_is_still_read(check, cli, write):
    archive = write("a.warc", record(f"{A}/", ticked()) + record(f"{B}/", ticked())[:-99])
    run = check(archive)
    assert (run.status, TICKED in run.rules) == (2, True)
    assert [(each["code"], B in each["message"]) for each in run.json["errors"]] == [("damaged-record", True)]
    extracted = cli("extract", archive, "--annotator", "local")
    assert extracted.status == 2 and "checkbox" in extracted.out and B in extracted.err


def test_what_has_no_field_and_may_hide_a_form_is_not_passed_over(check, write):
    embed = page('<p>Write to us</p><iframe src="https://share.hsforms.com/1"></iframe>')
    records = [record(f"{A}/c", embed), record(f"{B}/", ticked(), status=403), record("https://c.example/t", page("T"))]
    reasons = [each["reason"] for each in check(write("a.warc", b"".join(records))).json["not_checked"]]
    for words in (f"on `{A}/c`", "status 403", "no form was found on the captured pages of `c.example`"):
        assert any(words in reason for reason in reasons), reasons


def test_only_pages_without_a_field_are_skipped():
    assert not may_hold_form(page('<input type="search" name="q"><input type=hidden name=a>').encode())
    for field in ("<INPUT>", "<input title='a > b' type=email>", "<textarea>", '<div role="switch">', "<sl-checkbox>"):
        assert may_hold_form(page(field).encode()), field
    assert may_hold_form(ticked().encode("utf-16"))
    assert may_hold_form(page('<div id="signup" hx-get="/a"></div>').encode())
    assert not may_hold_form(page('<div hx-get="/weather">Prices include a form of tax</div>').encode())


def test_an_archive_is_never_read_as_one_page(cli, check, write):
    data = record(f"{A}/", ticked()) + record(f"{B}/", ticked())
    assert len(check(write("crawl.dat", data)).json["forms"]) == 2
    assert cli("check", "-", "--format", "json", stdin=data).json["errors"][0]["code"] == "not-a-form"
    (form,) = check(write("a.html.gz", gzip.compress(ticked().encode()))).json["forms"]
    assert form["file"] == "a.html.gz"


@pytest.mark.parametrize(
    ("name", "data", "advice"),
    [
        ("a.arc", b"filedesc://a.arc 0.0.0.0 20000101000000 text/plain 0\n\n" + ticked().encode(), "recompress"),
        ("a.arc.gz", gzip.compress(b"filedesc://a.arc\n\n" + ticked().encode()), "recompress"),
        ("a.warc.xz", lzma.compress(record(f"{A}/", ticked())), "unpack"),
        ("a.warc.bz2", bz2.compress(record(f"{A}/", ticked())), "unpack"),
    ],
    ids=["arc", "gzipped arc", "xz", "bzip2"],
)
def test_an_archive_of_another_format_is_refused_with_advice(check, write, name, data, advice):
    run = check(write(name, data))
    assert (run.status, run.json["forms"]) == (2, [])
    assert advice in run.json["errors"][0]["help"]


def test_a_mirror_is_a_site_whose_findings_keep_their_files_and_lines(check, write):
    write("mirror/www.acme.org/index.html", "\n" + ticked(extra='<a href="legal/a.html">Privacy policy</a>'))
    write("mirror/www.acme.org/shop.php?p=2", ticked())
    write("mirror/www.acme.org/legal/a.html", POLICY_PAGE)
    run = check("mirror")
    ((source, seen),) = [(each["source"], each["seen"]) for each in run.json["forms"]]
    assert (source, seen) == ("https://www.acme.org/", ["https://www.acme.org/shop.php?p=2"])
    (finding,) = [each for each in run.json["findings"] if each["rule"] == TICKED]
    assert (Path(finding["file"]), finding["line"]) == (Path("mirror/www.acme.org/index.html"), 2)
    assert not lacks_policy(run)


def test_facts_take_a_saved_site_for_one_site_with_its_policy(cli, tmp_path):
    assert cli("facts", DEMO_SITE, "--out", tmp_path, "--annotator", "local").status == 0
    assert [len((tmp_path / f"{name}.facts").read_text().splitlines()) for name in ("site", "has_policy")] == [1, 1]


def by_wget(urls, folder):
    if not shutil.which("wget") and os.environ.get("CI") != "true":
        pytest.skip("wget is not installed")
    subprocess.run(["wget", "-q", "--no-proxy", "-x", "--warc-file=demo", *urls], cwd=folder, check=True)
    return [folder / "demo.warc.gz", next(each for each in folder.iterdir() if each.is_dir())]


def by_warcio(urls, folder):
    with (folder / "demo.warc.gz").open("wb") as file:
        writer = WARCWriter(file)
        for url in urls:
            with build_opener(ProxyHandler({})).open(url) as answer:
                head = StatusAndHeaders("200 OK", answer.headers.items(), "HTTP/1.0")
                writer.write_record(
                    writer.create_warc_record(url, "response", io.BytesIO(answer.read()), http_headers=head)
                )
    return [folder / "demo.warc.gz"]


def by_playwright(urls, folder):
    async def visit(path):
        chromium = await browser.chromium()
        async with await chromium.new_context(record_har_path=path, java_script_enabled=False) as context:
            tab = await context.new_page()
            for url in urls:
                await tab.goto(url)
        return path

    with started_browser() as browser:
        return [browser.run(visit(folder / name)) for name in ("demo.har", "demo.har.zip")]


@pytest.mark.parametrize("recorder", [by_wget, by_warcio, by_playwright])
def test_real_recorders_give_the_findings_of_the_demo_site_s_files(cli, check, tmp_path, recorder):
    def findings(run):
        assert not run.json["errors"]
        return {
            json.dumps([each[key] for key in ("rule", "severity", "item", "quote")]) for each in run.json["findings"]
        }

    files = sorted(DEMO_SITE.rglob("*.html"))
    expected = findings(check(*files, "--policy", DEMO_SITE / "legal" / "notice.html"))
    with WebServer(folder=DEMO_SITE) as server:
        archives = recorder([f"{server.url}/{each.relative_to(DEMO_SITE).as_posix()}" for each in files], tmp_path)
    assert expected
    for archive in archives:
        assert findings(check(archive)) == expected, archive
