import json
from importlib import metadata
from types import SimpleNamespace

import pytest

from cformc.pipeline import tools
from cformc.pipeline.settings import load_settings
from cosmic_lang.diagnostics import CformcError
from tests.support.samples import SPELLINGS, TICKED

PACK = """
setting most: number = 9
setting company: text = "Nobody"
rule long: error { when count(E: item(E, _)) > most, mentions(_, company) say "too long" }
"""


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_a_file_reads_the_same_however_it_was_saved(spelling, write):
    write("cformc.toml", SPELLINGS[spelling]('version = 1\nFail-On = "Warning"\n[browser]\nmax_pages = 5\n'))
    settings = load_settings()
    assert (settings.fail_on, settings.browser.max_pages) == (("warning",), 5)


def test_a_version_in_quotes_is_that_version(write):
    write("cformc.toml", 'version = "1"\npacks = "pecr"')
    assert load_settings().packs == ("pecr",)


def test_pyproject_is_found_from_below_and_paths_count_from_it(cli, write, monkeypatch):
    write("laws/house/long.crule", PACK)
    write(
        "pyproject.toml",
        '[tool.cformc]\npacks = ["laws/house"]\n[tool.cformc.pack-settings.house]\nmost = 1\ncompany = "Acme"',
    )
    write("site/a.cform", TICKED)
    monkeypatch.chdir("site")
    assert cli("check", "a.cform", "--format", "json").rules == ["house/long"]
    assert "gdpr/preselected-consent" in cli("check", "a.cform", "--pack", "gdpr", "--format", "json").rules


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('backnd = "cozo"', "did you mean `backend`?"),
        ('backend = "sqlite"', "`backend` should be 'python', 'cozo' or 'souffle'"),
        ("[llm]\nmodle = 1", "cformc.toml:2:1"),
        ("packs = [“gdpr”]", "is a curly quote"),
        ("packs =\u00a0['gdpr']", "is a no-break space"),
        ('as-of = "30/06/2025"', "`as-of` should be a day, written as `2025-06-30`"),
        ("version = 2", "upgrade cformc"),
        ('version = "one"', "must be a number such as `1`"),
        ('packs = "house.crule"\n[pack-settings.house]\nmost = "many"', "takes a `number`"),
        ('packs = "house.crule"\n[pack-settings.house]\nmots = 1', "did you mean `most`?"),
        ("[pack-settings.gpdr]\nx = 1", "did you mean `gdpr`?"),
        ('souffle = "./tools/souffle"', "would run `./tools/souffle`"),
        ("packs = []", "no rule to check"),
        ('exclude = ["!"]', "`exclude` has `!`, which is not a pattern"),
        ("engine-timeout = inf", "`engine-timeout` should be above 0"),
        ("[browser]\nmax-pages = 0", "`browser.max-pages` should be above 0"),
        ("[browser]\ndelay = -1", "`browser.delay` should be from 0"),
        ('[tool.cformc]\npacks = ["gdpr"]', "is for pyproject.toml"),
    ],
)
def test_a_mistake_is_named(text, said, cli, write):
    write("house.crule", PACK)
    write("cformc.toml", text)
    run = cli("check", write("a.cform", TICKED))
    assert run.status == 2
    assert said in run.err


def test_a_key_in_the_file_is_refused_and_not_echoed(cli, write):
    write("cformc.toml", '[llm]\napi-key = "sk-secret"')
    run = cli("check", write("a.cform", TICKED))
    assert (run.status, "sk-secret" in run.err) == (2, False)


def test_a_file_that_was_only_found_cannot_redirect_the_key(write, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-secret")
    write("cformc.toml", '[llm]\nbase-url = "https://models.example/v1"\ntrusted = true')
    with pytest.raises(CformcError, match="would send your API key"):
        tools.model_client(load_settings())
    assert load_settings("cformc.toml").llm.trusted


def test_a_missing_extra_names_its_command(cli, write, monkeypatch):
    monkeypatch.setitem(tools.EXTRAS, "cozo", ("no_such_module",))
    run = cli("check", write("a.cform", TICKED), "--backend", "cozo")
    assert (run.status, "pip install" in run.err, "[cozo]" in run.err) == (2, True, True)
    assert any("cozo" in line and "missing" in line for line in cli("doctor").out.splitlines())


@pytest.mark.parametrize(
    ("origin", "command"),
    [
        (
            {"url": "file:///src", "vcs_info": {"vcs": "git", "commit_id": "abc"}},
            'pip install "cformc[lsp] @ git+file://localhost/src@abc"',
        ),
        ({"url": "file:///my%20src", "dir_info": {"editable": True}}, 'pip install -e "/my src[lsp]"'),
    ],
)
def test_an_extra_is_installed_from_where_cformc_came(origin, command, monkeypatch):
    monkeypatch.setattr(metadata, "distribution", lambda _: SimpleNamespace(read_text=lambda _: json.dumps(origin)))
    assert tools.install_command("lsp") == command


def test_exclude_counts_from_the_settings_file(cli, write, monkeypatch):
    write("cformc.toml", 'exclude = ["site/old/"]')
    write("site/a.cform", TICKED)
    write("site/old/b.cform", TICKED)
    monkeypatch.chdir("site")
    assert [form["file"] for form in cli("check", ".", "--format", "json").json["forms"]] == ["a.cform"]


def test_a_folder_does_not_stand_in_for_a_built_in_pack(write):
    write("gdpr/long.crule", PACK)
    write("house/long.crule", PACK)
    write("cformc.toml", 'packs = ["gdpr", "house"]')
    assert load_settings().packs == ("gdpr", "./house")


def test_a_viewport_is_written_as_its_option_is(write):
    write("cformc.toml", '[browser]\nviewport = "390x844"')
    assert load_settings().browser.viewport == (390, 844)


def test_pyproject_must_hold_a_table(cli, write):
    run = cli("check", "a.cform", "--config", write("pyproject.toml", "[tool]\ncformc = 1"))
    assert "`tool.cformc` should be a table" in run.err
