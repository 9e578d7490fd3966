"""What stands around a sentence may change its meaning, and must never silence it."""

import pytest

from tests.support.html_forms import EMAIL, box, faults, newsletter, only_form, registration

NOTICE = "<p>Lumio Ltd. Unsubscribe at any time.</p>"
PASSWORD = '<input type="password" placeholder="Password">'


def login(inner):
    return f"<form><h2>Log in</h2>{EMAIL}{PASSWORD}{box('Remember me', 'checked')}{inner}<button>Log in</button></form>"


@pytest.mark.parametrize(
    ("inner", "expected"),
    [
        ("", set()),
        ("<p>No account yet? Members also get our newsletter.</p>", set()),
        (box("Send me offers", "checked") + NOTICE, {"preselected"}),
        (f"<p>By logging in you agree to receive our offers.</p>{NOTICE}", {"bundled"}),
    ],
)
def test_a_login_form_is_read(inner, expected):
    assert faults(login(inner)) == expected


@pytest.mark.parametrize(
    ("controls", "expected"),
    [
        (box("Count me among the Lumio regulars", "checked"), {"preselected?"}),
        (box("Count me among the Lumio regulars", "required"), {"forced?"}),
        (box("Count me among the Lumio regulars"), set()),
        (box("I accept the terms", "required") + box("Keep me signed in", "checked"), set()),
    ],
)
def test_a_box_that_is_not_understood_cannot_agree_in_silence(controls, expected):
    assert faults(registration(controls + NOTICE)) - {"purpose?"} == expected


def test_many_boxes_that_are_not_understood_are_one_doubt():
    lists = "".join(box(name, "checked") for name in ("Harbour", "Old Town", "Riverside"))
    form = only_form(newsletter(f"<h2>Our newsletters</h2>{lists}{NOTICE}"))
    assert [bool(item.metadata) for item in form.items if item.role == "checkbox"] == [True, False, False]


@pytest.mark.parametrize(
    ("label", "is_certain"),
    [
        ("I accept the Daily Deals Terms of Service", False),
        ("I agree to the Marketing Week Terms and Conditions", False),
        ("I accept the Offers Hub terms of use", False),
        ("I agree to receive Marketing Emails and accept the Terms", True),
        ("I agree to the Newsletter and Terms", True),
        ("I agree to Marketing, Terms and Privacy Policy", True),
    ],
)
def test_a_word_in_the_title_of_the_terms_may_be_a_brand(label, is_certain):
    assert faults(registration(box(label) + NOTICE)) - {"purpose?"} == {"bundled" if is_certain else "bundled?"}


@pytest.mark.parametrize("event", ["when my parcel ships", "once my order is on its way", "as my repair progresses"])
def test_alerts_about_ones_own_order_are_no_marketing(event):
    assert faults(registration(box(f"Send me SMS alerts {event}", "checked"))) == set()


def test_a_required_newsletter_box_on_a_checkout_is_forced():
    controls = EMAIL + box("Subscribe to our newsletter", "required")
    assert faults(f"<form><h2>Checkout</h2>{controls}{NOTICE}<button>Place order</button></form>") == {"forced"}


def test_small_print_under_a_box_speaks_of_the_box():
    small_print = "<p>By signing up I agree to receive marketing emails.</p>"
    assert faults(registration(box("Be the first to hear about sales") + small_print + NOTICE)) == set()
    assert faults(registration(small_print + NOTICE)) == {"bundled"}


def test_a_wish_with_two_buttons_is_asked_for():
    buttons = "<button type=button>Agree</button><button type=button>Decline</button>"
    assert faults(registration(f"<p>I want to receive offers from Lumio Ltd.</p>{buttons}")) == {"withdrawal"}


def test_a_poll_is_no_subscription():
    answers = "".join(f"<label><input type=radio name=vote> {answer}</label>" for answer in ("Yes", "No"))
    assert faults(f"<form><h2>Should the old mill be restored?</h2>{answers}<button>Vote</button></form>") == set()


def test_an_announcement_in_a_fields_label_counts():
    field = "<label>Phone. We will also send you our offers. <input type=tel></label>"
    assert faults(registration(field + NOTICE)) == {"announced"}


@pytest.mark.parametrize("button", ["Request a demo", "Send an inquiry", "Get a quote"])
def test_a_button_that_names_another_job_outweighs_the_markup(button):
    form = only_form(f'<div id="signup"><form class="signup">{EMAIL}<button>{button}</button></form></div>')
    assert form.job.name == "service"
