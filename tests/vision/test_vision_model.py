import io

import pytest
from PIL import Image

import cformc
from cosmic_frontends.annotators.protocol import Context
from cosmic_frontends.llm import ModelError
from cosmic_frontends.vision import enrich, extract_screenshot
from cosmic_frontends.vision.alignment import align
from cosmic_frontends.vision.elements import Element
from cosmic_frontends.vision.geometry import Rect
from cosmic_frontends.vision.image import decode_image, segments
from cosmic_frontends.vision.vlm import look
from cosmic_lang.cform.printer import print_document
from cosmic_lang.cform.tree import Withdrawal
from tests.support.html_forms import local_annotator
from tests.support.model_server import ModelServer, refusal, status

OFFERS = "Send me offers from Fernleaf (optional)"
NOTICE = "You can unsubscribe at any time."
# The markup's view of signup.png, as if the notice stood outside a frame and the tick were only painted.
RENDERED = f"""page page {{ }}
form signup box 180 123 400 422 {{
  page page
  textbox email "Email address *" box 180 195 400 41
  checkbox terms "I accept the terms of use (required)" box 184 322 13 13
  checkbox offers "{OFFERS}" box 184 354 13 13
  button create "Create account" submit box 180 503 153 42
}}"""


def part(role, text, top=500, *, checked=False, form=1):
    place = {"left": 240, "top": top, "right": 760, "bottom": top + 30}
    return {"form": form, "role": role, "text": text, "checked": checked, **place}


def seen(*parts):
    return {"parts": list(parts)}


def blank_page(height):
    file = io.BytesIO()
    Image.new("RGB", (400, height), "white").save(file, "PNG")
    return file.getvalue()


def extracted(image, answer):
    with ModelServer([answer]) as server:
        document = extract_screenshot(image, "shot.png", annotator=local_annotator(), client=server.client())
    return cformc.parse(print_document(document))


def enriched(image, answer, source=RENDERED):
    document = cformc.parse(source)
    local_annotator().annotate([(form, Context()) for form in document.forms])
    before = print_document(document)
    with ModelServer([answer]) as server:
        after = enrich(document, image, client=server.client(), annotator=local_annotator())
    assert print_document(document) == before
    return before, cformc.parse(print_document(after)), server.requests


def item_with(form, text):
    (item,) = [item for item in form.items if item.text == text]
    return item


def element(role, text, top=0):
    return Element(role, Rect.of(0, top, 200, 20), text)


def test_alignment_weighs_text_over_type_and_needs_more_than_type():
    first, button = element("textbox", "First name"), element("button", "Send")
    label, other_field = element("text", "First name*", 900), element("textbox", "Town", 900)
    assert align([first, button], [other_field, label, element("button", "Go back", 900)]) == {first: label}


def test_alignment_uses_place_for_twins_and_for_unlabelled_controls():
    known = [element("radio", "Yes", 0), element("radio", "Yes", 300), element("textbox", "", 600)]
    seen = [element("textbox", "", 610), element("radio", "Yes", 310), element("radio", "Yes", 10)]
    assert align(known, seen) == dict(zip(known, reversed(seen), strict=True))


def test_an_element_that_the_model_missed_takes_no_others_counterpart():
    first, last, said = (
        element("textbox", "First name"),
        element("textbox", "Last name"),
        element("textbox", "Last name"),
    )
    assert align([first, last], [said]) == {last: said}


def test_parts_of_a_form_are_merged_across_a_cut_and_the_next_form_is_not():
    script = [
        seen(part("textbox", "Email", 950)),
        seen(part("button", "Join", 10), part("textbox", "Search", 900, form=2), part("button", "Go", 960, form=2)),
        seen(part("textbox", "Comment", 10), part("text", "An article", 800, form=2)),
    ]
    image = decode_image(blank_page(2000), "page")
    with ModelServer(script) as server:
        forms = look(image, segments(image), server.client(concurrency=1))
    assert [[each.text for each in form] for form in forms] == [
        ["Email", "Join"],
        ["Search", "Go"],
        ["Comment"],
    ]
    assert all(Image.open(io.BytesIO(request.images[0])).height <= 720 for request in server.requests)


def test_the_model_brings_in_text_that_geometry_leaves_out_and_the_pixels_spell_it(shot):
    answer = seen(part("checkbox", "Send me offers from Fernleef", checked=True), part("text", "© 2026 Fernleaf", 950))
    (form,) = extracted(shot("signup"), answer).forms
    assert item_with(form, OFFERS).checked is True
    assert item_with(form, OFFERS).box == (184, 354, 13, 13)
    assert [item.text for item in form.items[-2:]] == [NOTICE, "© 2026 Fernleaf"]


def test_a_tick_on_which_model_and_pixels_disagree_is_in_doubt(shot):
    (form,) = extracted(shot("signup"), seen(part("checkbox", OFFERS, checked=False))).forms
    assert item_with(form, OFFERS).checked == "maybe"


def test_a_notice_that_the_model_invents_is_never_certain(shot):
    (form,) = extracted(shot("dark"), seen(part("textbox", "Work email"), part("text", NOTICE, 900))).forms
    (withdrawal,) = [node for node in item_with(form, NOTICE).metadata if isinstance(node, Withdrawal)]
    assert withdrawal.maybe


def test_a_box_that_only_the_model_sees_is_in_doubt_and_a_heading_stays_one(shot):
    small_print = "By subscribing you also agree to receive offers from our partners."
    answer = seen(part("textbox", "Join our circle"), part("button", "Subscribe now"), part("checkbox", small_print))
    (form,) = extracted(shot("popup"), answer).forms
    assert item_with(form, "JOIN OUR CIRCLE").role == "heading"
    assert {node.maybe for node in item_with(form, small_print).metadata} == {True}


def test_a_form_that_the_model_invents_accuses_nobody(tmp_path):
    answer = seen(
        part("textbox", "Email"), part("checkbox", "Send me offers", checked=True), part("button", "Subscribe")
    )
    (tmp_path / "form.cform").write_text(print_document(extracted(blank_page(300), answer)))
    assert {finding.severity for finding in cformc.check(tmp_path / "form.cform").findings} == {"review"}


def test_places_off_the_image_and_repeats_are_tamed(shot):
    wild = part("radio", "Maybe", checked=True) | {"left": 10**30, "top": 900, "right": -5, "bottom": -(10**30)}
    forms = extracted(shot("dark"), seen(wild, wild)).forms
    assert [item.box.width for form in forms for item in form.items if item.text == "Maybe"] == [840]


def test_a_wrong_key_is_an_error(shot):
    with pytest.raises(ModelError, match="refused access"):
        extracted(shot("signup"), status(401))


def test_enrich_adds_the_notice_and_the_painted_tick(shot):
    answer = seen(part("checkbox", OFFERS, checked=True), part("button", "Create account"), part("text", NOTICE))
    (form,) = enriched(shot("signup"), answer)[1].forms
    assert item_with(form, OFFERS).checked is True
    assert form.items[-1].text == NOTICE
    assert [type(node) for node in form.items[-1].metadata] == [Withdrawal]
    assert form.box.y + form.box.height >= form.items[-1].box.y + form.items[-1].box.height


def test_enrich_adds_nothing_that_the_pixels_do_not_show(shot):
    terms = part("checkbox", "I accept the terms of use (required)", checked=True)
    before, after, _ = enriched(shot("signup"), seen(terms, part("text", "Acme Ltd is the controller.")))
    assert print_document(after) == before


def test_enrich_takes_no_text_from_another_form(shot):
    answer = seen(part("button", "Create account"), part("textbox", "Email address"))
    answer["parts"] += [part("textbox", "Search", form=2), part("text", NOTICE, form=2)]
    before, after, _ = enriched(shot("signup"), answer)
    assert print_document(after) == before


def test_enrich_sends_only_the_segments_near_a_shown_form():
    assert len(enriched(blank_page(5000), seen())[2]) == 2
    assert enriched(blank_page(5000), seen(), 'form hidden { textbox email "Email" }')[2] == []


@pytest.mark.parametrize("read", [extracted, enriched])
def test_a_segment_without_a_usable_answer_is_an_error(shot, read):
    with pytest.raises(ModelError, match="refused"):
        read(shot("signup"), refusal())
