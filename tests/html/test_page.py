"""The page block: links, small print, and what could not be read."""

import gc

import pytest

from cosmic_frontends.html.survey import Survey
from cosmic_lang.cform.tree import PageLink, PageText, Unread
from tests.support.html_forms import EMAIL, box, extract_html, newsletter, registration


def page_of(html):
    (page,) = extract_html(html, "page.html").pages
    return page


def parts(html, kind):
    return [part for part in page_of(html).parts if isinstance(part, kind)]


def test_links_have_regions_and_icons():
    html = """<header><a href="/">Home</a></header><nav><a href="/a" aria-label="Shop"></a></nav><a href="/b">B</a>
        <div class="site-footer"><nav><a href="/c">Your Privacy Choices <img alt=""></a></nav>
        <button>Do Not Sell or Share My Personal Information</button><button>Back to top</button></div>"""
    assert [(link.text, link.href, link.region, link.icon) for link in parts(html, PageLink)] == [
        ("Home", "/", "header", False),
        ("Shop", "/a", "navigation", False),
        ("B", "/b", None, False),
        ("Your Privacy Choices", "/c", "footer", True),
        ("Do Not Sell or Share My Personal Information", None, "footer", False),
    ]


def test_the_footers_address_is_kept():
    html = "<main><p>Room 12</p></main><footer><p>Hello</p><p>Lumio Ltd, <b>1 High Street</b></p></footer>"
    assert [text.text for text in parts(html, PageText)] == ["Lumio Ltd, 1 High Street"]


def test_only_a_complete_page_is_whole():
    assert page_of(f"<html><body>{newsletter()}</body></html>").whole
    assert not page_of(newsletter()).whole
    assert not page_of('<html><body><div id="root"></div><script src="app.js"></script></body></html>').whole


@pytest.mark.parametrize(
    ("html", "words"),
    [
        ('<script>hbspt.forms.create({formId: "1"})</script>', "HubSpot"),
        ('<form id="mktoForm_12"></form>', "Marketo"),
        ('<div class="klaviyo-form-AbC"></div>', "Klaviyo"),
        ('<iframe src="https://docs.google.com/forms/d/1"></iframe>', "Google Forms"),
        ('<iframe src="/widget" title="Newsletter"></iframe>', "live URL"),
        ('<script type="text/template"><input name="email"></script>', "template"),
        (f'{newsletter()}<iframe src="https://w.example/embed/1"></iframe>', "may hold a form"),
        (f"{newsletter()}" + "<script>document.write('\\x3cform action=/join>')</script>", "document.write"),
        (f'{newsletter()}<div hx-get="/newsletter/form" hx-trigger="load"></div>', "loaded into"),
        (f'{newsletter()}<turbo-frame id="sign_up_form" src="/users/new"></turbo-frame>', "loaded into"),
        (f'{newsletter()}<esi:include src="/consent-boxes"/>', "loaded into"),
        (f'{newsletter()}<!--#include virtual="/signup.html" -->', "unrendered template"),
        (registration('<p><span class="checkbox checked"></span> Email me offers</p>'), "only drawn"),
        ("<html>" + newsletter('<p data-i18n="legal.unsubscribe"></p>'), "fills in part"),
        ('<script>slot.innerHTML = `<input type="email">`</script><p>Hello</p>', "may insert"),
        (f"<html>{registration(box('Email me offers', 'ng-model=offers'))}", "whether this box is ticked"),
        ("<html>" + newsletter("<p>{{ notice }}</p>"), "fills in part"),
        ('<body><div id="app"></div><script src="a.js"></script></body>', "empty shell"),
        ("<form>{% if eu %}<input type=email>{% endif %}</form>", "unrendered template"),
        ("<form>{{ form.as_p }}</form>", "unrendered template"),
        ("<?php include 'form.php'; ?>", "PHP"),
        ('export default () => <form className="a" onSubmit={go}></form>', "JSX"),
        ('<template><form @submit="go"><input v-model="email"></form></template>', "Vue"),
    ],
)
def test_what_cannot_be_read_is_reported(html, words):
    (unread,) = parts(html, Unread)
    assert words in unread.reason
    assert unread.at is not None


@pytest.mark.parametrize(
    "html",
    [
        '<div hx-get="/weather"></div>',
        '<div hx-get="/cookie-consent"></div>',
        '<div data-include="form-errors"></div>',
        '<a href="/contact" hx-get="/contact">Contact</a>',
        f'<turbo-frame src="/subscribe">{newsletter()}</turbo-frame>',
        registration('<label><input type="checkbox"><span class="checkbox"></span> Email me offers</label>'),
        registration('<label><input type="checkbox"><b><i class="checkbox"></i> Email me offers</b></label>'),
        registration('<p data-i18n="intro">Welcome</p><p data-i18n="spare"></p>'),
        registration('<input type="checkbox" id="a"><label for="a"><i class="icon-checkbox"></i> Offers</label>'),
    ],
)
def test_what_only_looks_like_a_missing_part_is_not_reported(html):
    assert parts(newsletter() + html, Unread) == []


@pytest.mark.parametrize(
    "html",
    [
        '<iframe src="https://video.example/embed/1"></iframe>',
        f'<script>hbspt.forms.create({{}})</script><form class="hs-form">{EMAIL}</form>',
        f'<div class="klaviyo-form-AbC">{newsletter()}</div>',
        "<pre>{% if user %}{{ form }}{% endif %}</pre>",
        '<html data-cformc-rendered><script>hbspt.forms.create({})</script><iframe src="/form"></iframe></html>',
    ],
)
def test_what_is_not_an_unread_form(html):
    assert parts(html, Unread) == []


def test_a_frame_that_the_browser_could_not_read():
    html = '<html data-cformc-rendered><iframe data-cformc-unread="it timed out" data-cformc-selector="#f"></iframe>'
    assert parts(html, Unread) == [Unread("it timed out", selector="#f")]


def test_an_unread_frame_leaves_the_page_whole_whatever_its_address():
    frame = '<iframe data-cformc-unread="the frame `https://a.test/page` was not read"></iframe>'
    assert page_of(f"<html data-cformc-rendered>{frame}").whole


def test_a_consent_tools_button_is_a_link_and_its_icon_is_not_its_text():
    icon = "<svg><title>The official opt-out icon, as the regulations prescribe it</title></svg>"
    (link,) = parts(f'<main><a class="ot-sdk-show-settings">Your Privacy Choices {icon}</a></main>', PageLink)
    assert (link.text, link.href, link.icon) == ("Your Privacy Choices", None, True)


def test_a_pages_tree_is_freed_without_the_collector():
    """The collector cannot see how large a tree is, so trees would pile up in a study."""
    cards = "".join(f"<div><p>{'Tea from the hills. ' * 20}</p></div>" for _ in range(30))
    gc.collect()
    gc.disable()
    try:
        before = sum(type(each) is Survey for each in gc.get_objects())
        page_of(f"<main>{cards}<div>{newsletter()}</div></main>")
        assert sum(type(each) is Survey for each in gc.get_objects()) == before
    finally:
        gc.enable()
