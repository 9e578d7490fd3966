import pytest

from cosmic_frontends.policy import extract_policy, looks_like_policy
from cosmic_frontends.policy.reading import parts
from cosmic_lang.diagnostics import CformcError
from tests.support.policies import EXAMPLES, arrows, pdf, read, texts

FERNHILL = (EXAMPLES / "fernhill.html").read_bytes()
GERMAN = "<h1>Datenschutzerklärung</h1><p>Wir verarbeiten Ihre Daten nur mit Ihrer Einwilligung und für die Zwecke.</p>"
RECIPE = "<p>Mash the bananas with a fork, and stir in the butter and the sugar.</p>"


def code_of(data, name="policy.html"):
    with pytest.raises(CformcError) as raised:
        extract_policy([(name, data)])
    [diagnostic] = raised.value.diagnostics
    assert diagnostic.file == name
    return diagnostic.code


def test_navigation_is_dropped_and_link_text_is_kept():
    menu = "".join(f"<li><a href=/{word}>{word}</a>" for word in ("Home", "Shop", "Blog"))
    page = f"<nav>Menu</nav><ul>{menu}</ul><p>We use your <a href=/x>data</a> well.</p>"
    page += "<script>x</script><footer>Bye</footer>"
    assert texts(page) == ["We use your data well."]


def test_a_wrapper_that_is_called_menu_keeps_its_text():
    assert texts('<div class="menu"><p>We use your data well.</p></div>') == ["We use your data well."]


@pytest.mark.parametrize(
    "page",
    [
        "<p>We collect:</p><ul><li>Your name</li><li>Your age</li></ul>",
        "<p>We collect:<ul><li><p>Your name</ul><ul><li>Your age</ul>",
        "<div>We collect:</div><div>• Your name</div><div>- Your age</div>",
        "<div>We collect:<br>Your name<br>Your age</div>",
        "<div>We collect:</div><div>•</div><div>Your name</div><div>•</div><div>Your age</div>",
        "<p>We collect:</p><table><tr><td>a)<td>Your name<tr><td>b)<td>Your age</table>",
    ],
)
def test_a_list_joins_its_lead_in(page):
    assert texts(page) == ["We collect:\n- Your name\n- Your age"]


def test_a_sentence_that_is_broken_across_elements_is_mended():
    assert texts("<p>We collect your</p><p>Email address</p><p>, and more.</p>") == [
        "We collect your Email address, and more."
    ]


@pytest.mark.parametrize(
    "table",
    [
        "<tr><th>Purpose<th>Data<tr><td>Billing<td>Name<tr><td>Billing<td>Address",
        "<tr><td>Purpose<td>Data<tr><td>Billing<td>Name<tr><td>Billing<td>Address",
        "<tr><th>Purpose<th>Data<tr><td rowspan=2>Billing<td>Name<tr><td>Address",
        "<tr><td>Purpose<td>Billing<tr><td>Data<td>Name<tr><td>Purpose<td>Billing<tr><td>Data<td>Address",
    ],
    ids=["headers", "no th", "rowspan", "vertical"],
)
def test_a_row_joins_its_headers(table):
    assert texts(f"<table>{table}</table>") == ["Purpose: Billing\nData: Name", "Purpose: Billing\nData: Address"]


def test_a_table_that_lays_out_the_page_is_read_as_paragraphs():
    long = "We use your data well. " * 50
    assert texts(f"<table><tr><td><p>{long}<p>That is all.<td>Ad.<tr><td>End.<td></table>")[1] == "That is all."


def test_markdown():
    source = (
        "# Privacy\n\nWe collect:\n\n* Your **name**\n\n| Purpose | Data |\n|---|---|\n| Billing | [Address](/a) |\n"
    )
    assert texts(source, "p.md") == ["Privacy", "We collect:\n- Your name", "Purpose: Billing\nData: Address"]


def test_wrapped_plain_text():
    source = "WHAT WE COLLECT\r\n\r\nWe collect the details that you give to us when you\r\n"
    source += "Order, which are:\r\n  * Your name\r\n"
    assert (
        texts(source, "p.txt")[1]
        == "We collect the details that you give to us when you Order, which are:\n- Your name"
    )


def test_a_pdf_is_read_without_its_running_heads():
    sentences = ["We collect your email address.", "We share your name with couriers.", "We keep your order history."]
    data = pdf(*[["Acme privacy notice", sentence, f"Page {n}"] for n, sentence in enumerate(sentences)])
    assert " ".join(passage.text for passage in extract_policy([("download", data)]).passages) == " ".join(sentences)


def test_a_pdf_that_only_restricts_copying_is_read():
    assert arrows(extract_policy([("p.pdf", pdf(["We collect your email address."], password=""))]))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_encodings(encoding):
    policy = extract_policy([("p.txt", "Café Zoë Ltd is the controller of your data.".encode(encoding))])
    assert policy.controllers[0].name == "Café Zoë Ltd"


def test_invisible_characters_and_ligatures_are_tidied():
    assert texts("We \x1b[1mcol\xadlect\x1b[0m your\u200b pro\ufb01le.", "p.txt") == ["We collect your profile."]


def test_a_passage_knows_its_place():
    assert read("<p>First words of all.</p>\n  <p>We collect your name.</p>").passages[1].at == (2, 6)


def test_several_pages_are_one_policy():
    banner = "<p>Free delivery this week.</p>"
    first = f"{banner}<p>Acme Ltd is the controller of your personal data.</p>"
    second = f"<html>{banner}<p>Acme keeps your order history.</p>"
    policy = extract_policy([("a.html", first.encode()), ("b.html", second.encode())])
    assert (len(policy.passages), arrows(policy)) == (3, ["we > order history > we"])


@pytest.mark.parametrize(
    ("data", "code"),
    [
        (b"", "empty-policy"),
        (b"<html><body><div id=app></div><script>start()</script>", "empty-policy"),
        (f"<html><h1>Banana bread</h1>{RECIPE}<a href=/p>Privacy policy</a>".encode(), "not-a-policy"),
        ((RECIPE * 40).encode(), "not-a-policy"),
        (
            "<p>Keräämme henkilötietojasi, kun käytät palvelua, ja se on meille tärkeää.</p>".encode(),
            "unsupported-language",
        ),
        ("<p>当社はお客様の個人情報を収集します。</p>".encode(), "unsupported-language"),
        (b"\x89PNG\r\n\x1a\n\0\0\0", "unreadable-policy"),
        (pdf([], []), "scanned-pdf"),
        (pdf(["We collect your email address."], password="secret"), "encrypted-pdf"),
        (b"%PDF-1.7 and no more", "damaged-pdf"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_analysed_says_why(data, code):
    assert code_of(data) == code


@pytest.mark.parametrize("limit", ["MAX_BYTES", "MAX_CHARACTERS"])
def test_limits(monkeypatch, limit):
    monkeypatch.setattr(parts, limit, 100)
    assert code_of(FERNHILL) == "policy-too-large"


def test_looks_like_policy():
    assert looks_like_policy(FERNHILL, "https://shop.example/privacy")
    assert looks_like_policy(GERMAN.encode(), "p.html")
    for other in (b"", b"\0\1\2\3", RECIPE.encode(), b"<h1>Privacy policy</h1><p>Page not found.</p>"):
        assert not looks_like_policy(other, "p.html")


def test_deep_nesting():
    assert arrows(read("<div>" * 3000 + "We collect your name.")) == ["you > name > we"]
