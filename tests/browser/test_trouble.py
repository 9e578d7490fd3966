"""Bad pages cost only themselves, and a site that was not read never looks clean."""

import asyncio

import pytest

from cformc.model.exit_status import exit_status
from cformc.model.settings import Settings
from cformc.pipeline.inputs.auditor import Auditor
from cformc.reports.html import as_html
from cosmic_frontends.browser.page.launch import Browser, quietly
from cosmic_frontends.html import extract_html
from cosmic_lang.diagnostics import CformcError
from tests.support.sites import Reply, WebServer, form_texts, gaps, hang, links, newsletter, redirect


@pytest.fixture
def overdue(monkeypatch):
    """`overdue(seconds)` is a page that never arrives, and on arrival makes the limit of that length run out."""
    limits = {}
    real_timeout = asyncio.timeout

    def recorded(seconds):
        limits[seconds] = real_timeout(seconds), asyncio.get_running_loop()
        return limits[seconds][0]

    def page_for(seconds):
        def page(handler):
            limit, loop = limits[seconds]
            loop.call_soon_threadsafe(limit.reschedule, 0)
            hang(handler)

        return page

    monkeypatch.setattr(asyncio, "timeout", recorded)
    return page_for


def test_each_bad_page_costs_only_itself(audit, overdue):
    bad = {
        "/silent": overdue(99),
        "/spinning": "<script>fetch('/silent'); for (;;);</script>",
        "/loop": redirect("/loop"),
        "/script-loop": "<script>location.reload()</script>",
        "/broken": Reply("Oops", 500),
        "/download": Reply("data", headers={"Content-Disposition": "attachment"}),
        "/dialogs": newsletter("Behind dialogs")
        + "<script>alert(1); confirm(2); print(); onbeforeunload = () => 3</script>",
    }
    with WebServer({"/": links(*bad, "/last"), **bad, "/last": newsletter("The last page")}) as server:
        site = audit(server.url, timeout=99)
    assert {page.url.removeprefix(server.url): page.trouble for page in site.pages if page.trouble} == {
        "/silent": "it did not load within 99 s",
        "/spinning": "it did not load within 99 s",
        "/loop": "it redirects in a loop",
        "/script-loop": "it redirects in a loop",
        "/broken": "the server answered HTTP 500",
        "/download": "it is a file of type `text/html`, not a page",
    }
    assert sorted(text.split()[0] for text in form_texts(site)) == ["Behind", "The"]


@pytest.mark.parametrize("command", ["Page.crash", "Browser.close"])
def test_a_crash_costs_one_page(audit, browser, command):
    async def crash():
        (page,) = [page for context in (await browser.chromium()).contexts for page in context.pages]
        devtools = await page.context.new_cdp_session(page)
        await quietly(devtools.send(command), 1)

    def fatal(handler):
        browser.run(crash())
        return ""

    pages = {"/": links("/fatal", "/last"), "/fatal": "<script src=/crash.js></script>", "/crash.js": fatal}
    with WebServer({**pages, "/last": newsletter()}) as server:
        site = audit(server.url)
    assert [page.url for page in site.pages if page.trouble] == [f"{server.url}/fatal"]
    assert len(site.forms) == 1


@pytest.mark.parametrize(
    ("home", "outcome", "cause"),
    [
        (Reply(newsletter(), 403), "blocked", "HTTP 403"),
        (Reply(newsletter(), 500), "failed", "HTTP 500"),
        ("<div id=app></div><script src=/missing.js></script>", "failed", "it stayed blank"),
        ("<title>Just a moment...</title><p>Checking your browser", "blocked", "bot wall"),
        ("<form><div class=g-recaptcha></div><button>Go on</button></form>", "blocked", "CAPTCHA"),
    ],
)
def test_a_site_that_was_not_read_never_passes(audit, checker, home, outcome, cause):
    with WebServer({"/": home}) as server:
        site = audit(server.url)
    report = checker.check(site.units())
    assert (site.outcome, exit_status(report, Settings())) == (outcome, 2)
    (entry,) = [each for each in report.not_checked if each.rule is None]
    assert "could not check" in entry.reason
    assert cause in entry.reason
    assert "This site could not be checked" in as_html(report, site)


def test_a_form_with_its_own_captcha_is_no_wall(read):
    document, _ = read(newsletter(extra="<div class=g-recaptcha>I'm not a robot</div>"))
    assert len(document.forms) == 1


def test_an_unreachable_page_is_an_error(browser):
    with WebServer() as server:
        pass
    for url, cause in ((server.url, "connection refused"), ("http://nowhere.test/", "its name is unknown")):
        with pytest.raises(CformcError, match=cause):
            Auditor(Settings()).read_page(url, browser)


def test_a_bare_name_falls_back_to_http(audit, browser):
    browser.network.names = {"old.test": "127.0.0.1"}
    with WebServer({"/": newsletter()}) as server:
        site = audit(f"old.test:{server.port}", delay=0, max_pages=1)
    assert (site.final_url, len(site.forms)) == (f"http://old.test:{server.port}/", 1)


def test_too_many_requests_ends_the_crawl(audit):
    with WebServer({"/": newsletter() + links("/a", "/b"), "/a": Reply(status=429)}) as server:
        site = audit(server.url)
    assert "/b" not in server.paths
    assert any("ended early" in reason for reason in gaps(site))


def test_the_time_limit_keeps_what_was_found(audit, overdue):
    with WebServer({"/": newsletter() + links("/silent"), "/silent": overdue(300)}) as server:
        site = audit(server.url, time_limit=300, timeout=600)
    assert (len(site.forms), site.reason) == (1, "the time limit of 300 s was reached")


def test_a_missing_browser_names_the_command_that_gets_one(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("PLAYWRIGHT_BROWSERS_PATH", str(tmp_path))
    with pytest.raises(CformcError, match="no Chromium was found") as raised, Browser() as browser:
        browser.run(browser.chromium())
    assert "playwright install" in raised.value.diagnostics[0].help
    with pytest.raises(CformcError, match="there is no browser at"):
        Browser(tmp_path / "chrome")


def test_a_fault_in_reading_one_page_costs_that_page(audit, monkeypatch):
    def faulty(text, source, **options):
        return extract_html(text, source, **options) if source.endswith("/good") else [][0]

    monkeypatch.setattr("cosmic_frontends.html.extract_html", faulty)
    with WebServer({"/": links("/good"), "/good": newsletter()}) as server:
        site = audit(server.url)
    assert len(site.forms) == 1
    assert "IndexError" in site.pages[0].trouble


def test_another_video_is_no_reason_to_read_a_page_again(audit, monkeypatch):
    sources = []

    def counted(text, source, **options):
        sources.append(source)
        return extract_html(text, source, **options)

    monkeypatch.setattr("cosmic_frontends.html.extract_html", counted)
    video = "<iframe data-src=https://www.youtube.com/embed/a></iframe>"
    home = newsletter() + links("/video", "/widget")
    pages = {"/": home, "/video": home + video, "/widget": home + "<iframe data-src=/signup></iframe>"}
    with WebServer(pages) as server:
        site = audit(server.url)
    assert len(site.pages) == 3
    assert sources == [f"{server.url}/", f"{server.url}/widget"]
