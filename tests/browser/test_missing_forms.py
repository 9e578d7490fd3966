"""A form that is late is waited for, one behind a gate is reached, and one that never comes is not passed over."""

import json
import queue
import threading
import time

import pytest

from cosmic_frontends.browser.crawl import arrivals
from cosmic_frontends.browser.crawl.redirects import is_elsewhere, is_login
from cosmic_frontends.browser.page import tab
from cosmic_lang.cform.tree import Unread
from tests.support.sites import Reply, WebServer, gaps, hang, links, newsletter, redirect

LOGIN = "<form><h2>Log in</h2><input type=email><input type=password><button>Log in</button></form>"
SHOW = f"a.innerHTML = {json.dumps(newsletter())}"
FETCH = f"fetch('/slow').then(() => {SHOW})"
SCRIPT = {"Content-Type": "text/javascript"}


def unread(document):
    return [part.reason for part in document.pages[0].parts if isinstance(part, Unread)]


def has_newsletter(document):
    return any("Our newsletter" in form.text for form in document.forms)


@pytest.fixture
def waited_for(monkeypatch):
    """`waited_for(reply)` answers only once the reader has chosen to wait for it."""
    waiting = threading.Event()
    real_sleep = arrivals.sleep

    async def sleep(seconds):
        waiting.set()
        await real_sleep(seconds)

    monkeypatch.setattr(arrivals, "sleep", sleep)
    monkeypatch.setattr(tab, "_PATIENCE_SECONDS", 0.2)
    return lambda reply: lambda _: reply if waiting.wait(20) else None


@pytest.mark.parametrize(
    ("page", "reply"),
    [
        (f"<div id=a></div><script>{FETCH}</script>", "{}"),
        ("<div id=a></div><script async src=/slow></script>", Reply(SHOW, headers=SCRIPT)),
        ("<iframe src=/slow width=500 height=300></iframe>", newsletter()),
        (
            f"<div id=a></div><p><button onclick='go()'>Join</button><script>go = () => {FETCH}</script>",
            "{}",
        ),
        (f"<div id=a></div><script>new Worker('/worker.js').onmessage = () => {SHOW}</script>", "{}"),
    ],
    ids=["fetch", "script", "frame", "after a press", "worker"],
)
def test_a_slow_form_is_waited_for(read, waited_for, page, reply):
    worker = Reply("fetch('/slow').then(() => postMessage(''))", headers=SCRIPT)
    document, _ = read(
        f"<header>{LOGIN}</header><main>{page}</main>", {"/slow": waited_for(reply), "/worker.js": worker}
    )
    assert has_newsletter(document)
    assert not unread(document)


def test_a_form_is_waited_for_through_two_questions_to_one_endpoint(read, monkeypatch):
    answers = queue.SimpleQueue()
    worth_waiting_for = arrivals.Arrivals._worth_waiting_for

    async def answer_when_awaited(self):
        loads = await worth_waiting_for(self)
        if loads:
            answers.put("{}")
        return loads

    monkeypatch.setattr(arrivals.Arrivals, "_worth_waiting_for", answer_when_awaited)
    monkeypatch.setattr(tab, "_PATIENCE_SECONDS", 0.2)
    script = f"fetch('/slow?user').then(() => {FETCH})"
    page = f"<header>{LOGIN}</header><main><div id=a></div><script>{script}</script></main>"
    document, _ = read(page, {"/slow": lambda _: answers.get(timeout=20)})
    assert has_newsletter(document)


def test_a_box_that_a_timer_demands_is_required(read):
    script = "setTimeout(() => offers.setCustomValidity('Tick this'), 8000)"
    box = "<label><input type=checkbox id=offers> Email me offers</label>"
    document, _ = read(f"{LOGIN.replace('<button>', box + '<button>')}<script>{script}</script>")
    (form,) = document.forms
    assert [item.required for item in form.items if item.role == "checkbox"] == [True]


@pytest.mark.parametrize(
    "inner",
    [
        f"<div id=a></div><script>setTimeout(() => {SHOW}, 8000)</script>",
        "<div style='height: 9000px'></div><iframe loading=lazy src=/form width=500 height=300></iframe>",
    ],
    ids=["timer", "lazy frame"],
)
def test_a_page_without_scripts_is_waited_on_for_what_its_frame_may_bring(read, inner):
    pages = {"/inner": inner, "/form": newsletter()}
    document, _ = read("<iframe src=/inner width=600 height=400></iframe>", pages)
    assert has_newsletter(document)


def test_a_frame_with_an_empty_source_is_held_back_and_said_to_be(read):
    document, _ = read(f"{LOGIN}<iframe src='' data-src=/signup width=500 height=300></iframe>")
    assert unread(document) == ["the page holds back the frame `/signup`"]


def test_a_request_that_never_ends_is_reported_and_waited_for_once(audit, monkeypatch):
    polls = []

    async def sleep(seconds):
        polls.append(seconds)

    monkeypatch.setattr(arrivals, "sleep", sleep)
    monkeypatch.setattr(arrivals, "monotonic", lambda: time.monotonic() + 1000 * len(polls))
    monkeypatch.setattr(tab, "_PATIENCE_SECONDS", 0.2)
    page = "<div id=signup></div><script>fetch('/never?' + Math.random())</script>"
    with WebServer({"/": page + links("/a"), "/a": page, "/never": hang}) as server:
        site = audit(server.url, max_pages=2)
    assert len(polls) == 1
    assert sum("/never` had not arrived at the time-out" in reason for reason in gaps(site)) == 1


@pytest.mark.parametrize(
    ("part", "cause"),
    [
        ("<div id=a></div><script src=/widget.js></script>", "/widget.js` failed: the server answered HTTP 404"),
        ("<div id=a></div><script src=/page></script>", "the server sent a page in its place"),
        ("<div id=a></div><script>fetch('/broken')</script>", "/broken` failed: the server answered HTTP 500"),
        ("<h2>From our desk</h2><div id=a></div><script src=http://cdn.test/w.js></script>", "its name is unknown"),
        ("<script src=http://cdn.test/newsletter-popup.js></script>", "its name is unknown"),
        ("<div class=signup-box></div><script>render()</script>", "render is not defined"),
        ("<iframe src=/signup style='height: 0'></iframe>", "the frame `"),
    ],
)
def test_a_failure_where_a_form_may_belong_is_said(read, part, cause):
    document, _ = read(LOGIN + part, {"/page": "<p>Not found", "/broken": Reply(status=500)})
    (reason,) = unread(document)
    assert cause in reason


def test_the_usual_failures_of_a_sound_page_are_not_said(read):
    document, _ = read(
        f"""{newsletter(extra="<div class=form-errors></div>")}<div id=fb-root></div><img src=/gone.png>
        <h2>Contact</h2><p>Call us.</p><div class=clear></div><div class=contact-icon></div>
        <script src=http://tracker.test/t.js></script><iframe src=http://tracker.test/sync width=1 height=1></iframe>
        <script>fetch('/me'); track()</script>""",
        {"/me": Reply(status=401)},
    )
    assert unread(document) == []


def test_a_failed_frame_is_said_on_a_page_whose_forms_are_known(audit):
    pages = {"/": newsletter() + links("/a"), "/a": newsletter() + "<iframe src=/gone></iframe>"}
    with WebServer(pages) as server:
        assert any("/gone` was not read" in reason for reason in gaps(audit(server.url, max_pages=2)))


def layer(words, *buttons):
    pressed = "".join(f"<button onclick='{action}'>{text}</button>" for text, action in buttons)
    shown = f"<div id=g role=dialog style='position: fixed; inset: 0; background: #fff'>{words}{pressed}</div>"
    script = f"enter = () => (g.remove(), {SHOW}); shut = () => g.replaceChildren('Sorry')"
    return f"{shown}<div id=a></div><script>{script}</script>"


@pytest.mark.parametrize(
    "page",
    [
        layer("<h2>Are you 21 or older?</h2>We use cookies.", ("No", "shut()"), ("Yes", "enter()")),
        layer("Bist du volljährig? Wir nutzen Cookies.", ("Ablehnen", "shut()"), ("Ja", "enter()")),
        layer("We use cookies.", ("I am under 18", "shut()"), ("I am over 18", "enter()")),
        layer("<label><input type=checkbox id=b> I am 18+</label> Cookies", ("Enter", "b.checked && enter()")),
        layer("No entry without cookies.", ("Reject", 'location = "/bye"'), ("Accept", "enter()")),
        layer("No entry without cookies.", ("Reject", ""), ("Accept", "enter()")),
        layer("We use cookies. If you are under 18, ask a parent.", ("Accept", "shut()"), ("Reject", "enter()")),
    ],
    ids=["no comes first", "German", "on the buttons", "a box", "sent away", "kept out", "a banner that mentions age"],
)
def test_a_gate_is_passed_and_a_banner_refused(read, page):
    document, _ = read(page)
    assert has_newsletter(document)
    assert not unread(document)


def test_a_gate_that_reloads_the_page_is_passed(read):
    gate = layer("Are you over 18?", ("Yes", 'document.cookie = "adult=1"; location.reload()'))
    document, _ = read("", {"/": lambda handler: newsletter() if handler.headers["Cookie"] else gate})
    assert has_newsletter(document)


def test_a_gate_that_stays_is_said(read):
    document, _ = read(LOGIN + layer("Are you over 18?", ("Yes", "")))
    assert unread(document) == ["an age gate or a cookie wall was not passed, and may hide forms"]


def test_an_offer_with_a_number_is_no_gate(read):
    document, _ = read(layer("10% off orders over £18", ("See the range", ""), ("Get my code", "enter()")))
    assert has_newsletter(document)
    assert not unread(document)


def test_a_dialog_with_a_marketing_box_is_no_cookie_banner(read):
    box = "<label><input type=checkbox checked> Email me offers</label><button>Save</button>"
    document, _ = read(f"<form class=consent role=dialog>See our cookie policy. {box}</form><script></script>")
    assert [item.text for item in document.forms[0].items if item.checked] == ["Email me offers"]


@pytest.mark.parametrize(
    "home",
    [redirect("/users/sign_in?next=1"), f"{LOGIN}<script>history.replaceState(null, '', '/users/sign_in')</script>"],
)
def test_a_redirect_to_a_login_is_said(read, home):
    document, server = read("", {"/": home, "/users/sign_in": LOGIN})
    (reason,) = unread(document)
    assert f"redirects to the login at `{server.url}/users/sign_in`" in reason


def test_a_crawl_says_once_which_pages_lie_behind_a_login(audit):
    pages = {"/a": redirect("/login"), "/b": redirect("http://sso.test/start"), "/old": redirect("/"), "/login": LOGIN}
    with WebServer({"/": links("/a", "/b", "/old"), **pages}) as server:
        (reason,) = [reason for reason in gaps(audit(server.url)) if "redirects" in reason]
    assert "the same goes for 1 more" in reason


def test_another_spelling_of_an_address_is_not_elsewhere():
    asked = "http://shop.test/signup"
    same = ["https://www.shop.test/signup/", "http://shop.test/de/signup.html?a=1", "http://shop.test/signup/step-1"]
    other = ["http://shop.test/", "http://shop.test/closed", "http://other.test/signup"]
    assert [url for url in same + other if is_elsewhere(asked, url)] == other
    assert not is_login("http://shop.test/login", "http://shop.test/auth/login")
