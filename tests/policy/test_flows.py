import pytest

from cformc.pipeline.flows.flows import flows_of
from cosmic_frontends.policy.knowledge.typology import load_typologies
from cosmic_lang.diagnostics import CformcError
from tests.support.policies import arrows, read


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("We collect your name and email address.", ["you > name > we", "you > email address > we"]),
        ("You give us your phone number.", ["you > phone number > we"]),
        ("You may provide us with your date of birth.", ["you > date of birth > we"]),
        ("We share your location with advertisers.", ["we > location > advertisers"]),
        ("Your IP address is collected by our partners.", ["you > IP address > partners"]),
        ("Your address may be passed to couriers.", ["we > address > couriers"]),
        ("We receive your credit score from credit agencies.", ["credit agencies > credit score > we"]),
        ("We and our partners record your clicks.", ["you > clicks > we", "you > clicks > partners"]),
        ("We collect and share your postcode with insurers.", ["you > postcode > we", "we > postcode > insurers"]),
        ("Vendors who work for us may access your order history.", ["you > order history > Vendors"]),
        ("We allow advertisers to collect your device ID.", ["you > device ID > advertisers"]),
        ("We store your credit or debit card number.", ["you > credit or debit card number > we"]),
        ("We share your card number with banks to process your payment.", ["we > card number > banks"]),
        ("We log your usage data. This includes clicks.", ["you > usage data > we", "you > clicks > we"]),
        (
            "We collect the pages you visit and the links you click.",
            ["you > pages you visit > we", "you > links you click > we"],
        ),
        ("We'll ask for your age. We’re collecting your name.", ["you > age > we", "you > name > we"]),
        ("Our cameras record your image.", ["you > image > we"]),
        ("Your comments are visible to the public.", ["we > comments > public"]),
        ("Names are occasionally made available to sponsors.", ["we > names > sponsors"]),
        ("We never store your card number. It is passed to our bank.", ["we > card number > bank"]),
        ("We never disclose your address to anyone except our couriers.", ["we > address > couriers"]),
        ("We may disclose your data.", ["we > data > unnamed"]),
        ("Crash reports are collected.", ["unknown > crash reports > we"]),
        ("<p>We collect:</p><ul><li>Shoe size</li><li>Your age</li></ul>", ["you > shoe size > we", "you > age > we"]),
        (
            "<h2>Data we collect from you</h2><ul><li>Run data: pace, route</li></ul>",
            ["you > run data > we", "you > pace > we", "you > route > we"],
        ),
        (
            "<p>We share your name with:</p><ul><li>Couriers</li><li>Acme Pay</li></ul>",
            ["we > name > Couriers", "we > name > Acme Pay"],
        ),
        (
            "<table><tr><th>Data<th>Source<th>Shared with<tr><td>Credit score<td>Banks<td>Insurers</table>",
            ["Banks > credit score > we", "we > credit score > Insurers"],
        ),
    ],
)
def test_who_passes_what_to_whom(text, expected):
    assert arrows(read(text)) == expected


@pytest.mark.parametrize(
    "text",
    [
        '"Personal data" means your name, address and phone number.',
        "This policy explains how we collect your personal data.",
        "You have the right to obtain your personal data from us.",
        "Please send an email to our office.",
        "We will send you information about our products.",
        "You can browse without giving us your name.",
        "Cookies are small files that store information.",
        "Do we sell your personal data?",
        "You may lodge a complaint with the supervisory authority.",
        "Your data may be transferred to the United States.",
    ],
)
def test_sentences_that_state_no_flow(text):
    assert arrows(read(text)) == []


@pytest.mark.parametrize(
    ("text", "denied"),
    [
        ("We do not collect your location.", "you > location > we"),
        ("We don’t sell or rent your email address to anyone.", "we > email address > anyone"),
        ("We never share your photos with advertisers, unless you agree.", "we > photos > advertisers"),
        ("No banking data is collected from you.", "you > banking data > we"),
        ("Under no circumstances will we sell your phone number.", "we > phone number > unnamed"),
        ("We collect no health data from you.", "you > health data > we"),
        ("We do not allow partners to collect your contacts.", "you > contacts > partners"),
    ],
)
def test_denials_are_kept_apart(text, denied):
    policy = read(text)
    assert (arrows(policy), arrows(policy, denied=True)) == ([], [denied])


def test_a_denial_covers_its_examples():
    policy = read("We do not collect your sensitive data. This includes your health and your religion.")
    assert (arrows(policy), len(arrows(policy, denied=True))) == ([], 3)


def test_a_lead_in_inside_a_cell_names_the_receivers():
    row = "<tr><td>Maps<td>We and Routewise process the following data:<br>GPS position"
    assert "you > GPS position > Routewise" in arrows(read(f"<table><tr><th>Purpose<th>Data{row}</table>"))


def test_the_number_of_flows_is_limited(monkeypatch):
    monkeypatch.setattr("cosmic_frontends.policy.flows.local.MAX_FLOWS", 3)
    with pytest.raises(CformcError, match="more than 3 flows"):
        read("We share your name and your age with couriers and banks.")


def test_a_denial_ends_at_but():
    policy = read("We do not store your card number, but we keep your billing address.")
    assert [flow.data for flow, _ in flows_of(policy)] == ["billing address"]


@pytest.mark.parametrize(
    ("text", "category", "purposes", "method"),
    [
        ("We ask for your postal address to deliver your order.", "contact", ["basic_service"], "active"),
        ("We automatically log your IP address to prevent fraud.", "online_identifier", ["security"], "passive"),
        (
            "We collect your GPS position. We use this information to show you ads.",
            "location",
            ["advertising"],
            "passive",
        ),
        ("We disclose your personal data to a buyer in a merger.", "generic", ["merger"], "unspecified"),
        ("We collect information about your browser.", "device", ["unspecified"], "passive"),
    ],
)
def test_typologies(text, category, purposes, method):
    flow = flows_of(read(text))[0].flow
    assert (flow.category, flow.purposes, flow.method) == (category, purposes, method)


def test_plurals_and_abbreviations_are_one_thing():
    policy = read(
        "<p>We collect your Customer Reference Number (CRN) and email addresses.</p>"
        "<p>We share your CRN and e-mail address with our dealers.</p><p>We send your CRN to a dealer.</p>"
    )
    assert {flow.data for flow, _ in flows_of(policy)} == {"customer reference number (CRN)", "email addresses"}
    assert {flow.receiver.name for flow, _ in flows_of(policy)} == {"we", "dealers"}


def test_the_owner_is_the_first_party_under_any_of_its_names():
    policy = read(
        '<p>Acme Ltd ("Rocket", "we") is the controller.</p>'
        "<p>Rocket logs your IP address. Hotjar records your clicks.</p>"
    )
    assert [flow.receiver.party for flow, _ in flows_of(policy)] == ["first", "third"]


def test_a_users_typology_replaces_the_built_in_one(tmp_path):
    (tmp_path / "data.toml").write_text(
        '[health]\ndescription = "Feet."\nexamples = "shoe size"\n', encoding="utf-8-sig"
    )
    policy = read(
        "We collect your shoe size and your email address for marketing.", typologies=load_typologies(tmp_path)
    )
    assert [(flow.category, flow.purposes) for flow, _ in flows_of(policy)] == [
        ("health", ["marketing"]),
        ("other", ["marketing"]),
    ]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("notes.txt", "", "there is no typology here"),
        ("data.toml", "[health", "not valid TOML: expected .\\]."),
        ("data.toml", "[health]\nexample = 'x'", "`health.example`"),
        ("method.toml", "[active]\ndescription = 'x'", "`passive`"),
    ],
)
def test_a_bad_typology_is_explained(tmp_path, name, content, cause):
    (tmp_path / name).write_text(content)
    with pytest.raises(CformcError, match=cause):
        load_typologies(tmp_path)


@pytest.mark.parametrize(
    ("text", "data"),
    [
        ("For this we need your name and licence plate.", {"name", "licence plate"}),
        ("You can add your height and religion to your profile.", {"height", "religion"}),
        ("You'll be asked for your phone number and gender.", {"phone number", "gender"}),
        ("Data processed: age, email address.", {"age", "email address"}),
        ("Usage data such as chat duration, clicks and location are stored.", {"chat duration", "clicks", "location"}),
        ("We log the pages that you view or share, the features you use and your country.", {"features you use"}),
    ],
)
def test_less_plain_ways_to_name_data(text, data):
    assert data <= {flow.data for flow, _ in flows_of(read(text))}


def test_the_head_of_a_phrase_tells_its_category():
    flows = flows_of(read("We collect the IP address of a website visitor and the date of your purchase."))
    assert [flow.category for flow, _ in flows] == ["online_identifier", "finance"]


@pytest.mark.parametrize(("newline", "encoding"), [("\r\n", "utf-16"), ("\r", "utf-8")])
def test_a_typology_reads_the_same_however_it_was_saved(tmp_path, newline, encoding):
    (tmp_path / "data.toml").write_text('[footwear]\ncues = "shoe*"\n', encoding=encoding, newline=newline)
    assert load_typologies(tmp_path).data["footwear"].cues == ("shoe*",)


def test_a_typology_of_version_1_may_be_in_windows_1252(tmp_path):
    (tmp_path / "data.toml").write_text(
        '[career]\nexamples = "résumé, café visits, employer’s name"\n', encoding="cp1252"
    )
    assert load_typologies(tmp_path).data["career"].examples == ("résumé", "café visits", "employer’s name")
