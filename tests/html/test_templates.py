"""An unrendered file gets one line, and only the findings that its literal text shows."""

import json

import pytest

from tests.support.html_forms import box, extract_html, faults, newsletter, registration, report_of

OFFERS = "Email me offers"
THEME_SECTION = """{{ 'footer.css' | asset_url | stylesheet_tag }}
{%- comment -%} <input type="checkbox" checked> Email me offers {%- endcomment -%}
<div class="signup {% if section.settings.narrow %}hidden{% endif %}">
  <h2>{{ section.settings.title | escape }}</h2>
  {%- form 'customer', class: 'signup__form' -%}
    <input type="email" name="contact[email]" placeholder="{{ 'signup.email' | t }}"
      {% if form.errors %}aria-invalid="true"{% endif %} required>
    <button aria-label="{{ 'signup.button' | t }}">{% render 'icon-arrow' %}</button>
  {%- endform -%}
</div>
<form class="filters">{% for value in filter.values %}
  <label><input type="checkbox" {% if value.active %}checked{% endif %}> {{ value.label }}</label>
{% endfor %}<input name="{{ filter.min }}" placeholder="{{ 'filters.from' | t }}"></form>
{% schema %}{"name": "Sign-up", "default": "<p>We will send you offers.</p>"}{% endschema %}"""


def checked(source, name):
    report = report_of(extract_html(source, name))
    (line,) = report.not_checked
    assert "check the page that it renders" in line.reason
    return [finding.rule.removeprefix("gdpr/") for finding in report.findings]


def component(inner, state=""):
    form = registration(inner).replace('type="password">', 'type="password" />').replace('"Email">', '"Email" />')
    form = form.replace('"new-password">', '"new-password" />')
    return f"export function Join() {{\n  {state}\n  const few = a < b && c > d\n  return ({form})\n}}"


def test_a_themes_section_is_calm():
    assert checked(THEME_SECTION, "footer.liquid") == []


@pytest.mark.parametrize(
    ("name", "state", "is_ticked"),
    [
        ("a.html", "{% if offers %} checked {% endif %}", False),
        ("a.html", "{{#if offers}}checked{{/if}}", False),
        ("a.html", 'checked="@Model.Offers"', False),
        ("a.html", 'th:checked="${offers}"', False),
        ("a.php", "<?php if ($a->b > 1) echo 'checked' ?>", False),
        ("a.erb", '<%= "checked" if offers %>', False),
        ("a.twig", 'value="{{ get("id") }}" checked', True),
        ("a.blade.php", "@checked(true)", True),
        ("a.blade.php", "@checked(old('offers', false))", False),
        ("a.blade.php", "@if($user->offers) checked @endif", False),
        ("a.blade.php", "@auth checked @endauth", False),
        ("a.blade.php", "@guest required @endguest", False),
        ("a.blade.php", "@role('member') @if($busy) disabled @endif checked @endrole", False),
        ("a.blade.php", "checked @guest disabled @endguest", True),
        ("a.blade.php", "@guest disabled @endguest checked", True),
        ("a.liquid", "{% if include.offers %}checked{% endif %}", False),
        ("a.vm", "#if($user.wants('offers')) checked #end", False),
        ("a.vm", "#if($busy) disabled #end checked", True),
        ("a.html", '[checked]="offers"', False),
        ("a.html", '[(ngModel)]="offers"', False),
        ("a.vue", 'v-model="unset"', False),
        ("a.vue", ':checked="true"', True),
        ("a.vue", 'v-model="wanted"', True),
        ("a.svelte", "bind:checked={wanted}", True),
        ("a.svelte", "checked={!wanted}", False),
    ],
)
def test_only_a_literal_tick_is_a_finding(name, state, is_ticked):
    source = "<script>let wanted = true</script>" + registration(box(OFFERS, state))
    assert checked(source, name) == ["preselected-consent"] * is_ticked


@pytest.mark.parametrize(
    ("inner", "is_ticked"),
    [
        (f"<Checkbox onChange={{e => set(e)}} defaultChecked>{OFFERS}</Checkbox>", True),
        (f'<FormControlLabel control={{<Switch defaultChecked />}} label="{OFFERS}" />', True),
        (f'{{eu && <label><input type="checkbox" checked={{on}} /> {OFFERS}, they\'re good</label>}}', True),
        (f"<Checkbox defaultChecked={{false}}>{OFFERS}</Checkbox>", False),
        (f"<Checkbox defaultChecked={{user.offers}}>{OFFERS}</Checkbox>", False),
        (f"{{/* <Checkbox defaultChecked>{OFFERS}</Checkbox> */}}", False),
        ('<Checkbox defaultChecked label={t("join.offers")} />', False),
    ],
)
def test_components(inner, is_ticked):
    source = component(inner, "const [on, setOn] = useState(true)")
    assert checked(source, "Join.tsx") == ["preselected-consent"] * is_ticked


@pytest.mark.parametrize("partial", ["{% include 'consent' %}", '<!--#include virtual="/consent.html" -->'])
def test_a_partial_may_hold_the_box_and_the_notices(partial):
    assert checked(registration(f"<p>We will also send you offers.</p>{partial}"), "a.html") == []


def test_a_partial_may_name_the_recipients():
    label = "Share my details with our partners for their marketing: {% render 'partner-names' %}"
    assert checked(registration(box(label)), "a.liquid") == []


def test_two_branches_of_a_condition_show_no_tick():
    on, off = (box(OFFERS, f'name="offers" {state}') for state in ("checked", ""))
    assert checked(registration(f"{{% if a %}}{on}{{% else %}}{off}{{% endif %}}"), "a.html") == []


def test_a_whole_page_with_code_far_from_its_form_is_checked_in_full():
    assert "withdrawal" in faults(f"<?php session_start() ?><html><body><div>{newsletter()}</div></body></html>")


def test_default_checked_is_found_at_its_tag_and_fixed(cli, write):
    inner = '<FormControlLabel control={<Checkbox onChange={e => set(e)}%s />} label="Email me offers" />'
    source = component(inner % " defaultChecked")
    path = write("Join.tsx", source)
    (finding,) = cli("check", path, "--format", "json").json["findings"]
    assert source.splitlines()[finding["line"] - 1][finding["column"] - 1 :].startswith("<Checkbox")
    assert cli("fix", path, "--write").status == 0
    with open(path, encoding="utf-8") as file:
        assert file.read() == component(inner % "")


def test_a_folders_files_are_taken_by_what_they_hold(cli, write):
    ticked = registration(box(OFFERS, "checked"))
    write("app/join.unheard-of", ticked)
    write("app/new.html.erb", "<%= form_with model: @user do |f| %><%= f.check_box :offers %><% end %>")
    write("app/new.haml", "%form\n  %input{type: 'email'}")
    write("app/data.json", json.dumps({"body": ticked}))
    write("app/index.html.erb", "<p><%= notice %></p>")
    write("app/package.json", '{"name": "app"}')
    report = cli("check", "app", "--format", "json").json
    assert ([form["file"] for form in report["forms"]], report["errors"]) == (["app/join.unheard-of"], [])
    unread = [entry["file"] for entry in report["not_checked"] if not entry["rule"]]
    assert unread == ["app/data.json", "app/new.haml", "app/new.html.erb"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.ftl", '<@spring.formCheckbox "user.offers"/>'),
        ("a.njk", '{{ govukCheckboxes({name: "offers"}) }}'),
        ("a.tpl", '{html_checkboxes name="offers"}'),
        ("a.elm", 'input [ type_ "checkbox", checked True ] []'),
    ],
)
def test_a_macro_for_a_checkbox_gets_its_line(cli, write, name, text):
    write(f"app/{name}", text)
    report = cli("check", "app", "--format", "json").json
    assert [entry["file"] for entry in report["not_checked"]] == [f"app/{name}"]


def test_a_partial_whose_only_field_is_a_drop_down_gets_its_line(cli, write):
    write("theme/footer.liquid", THEME_SECTION)
    write("theme/choice.liquid", "<select\n name=\"offers\"><option>{{ 'offers.yes' | t }}</option></select>")
    report = cli("check", "theme", "--format", "json").json
    assert [entry["file"] for entry in report["not_checked"]] == ["theme/choice.liquid", "theme/footer.liquid"]
