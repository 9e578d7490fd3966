"""A live finding leads to the file and the line that made it."""

import os
from dataclasses import replace

import pytest

import cformc
from cformc.commands.check.concluding import conclude
from cformc.model.settings import Settings
from tests.support.samples import TICKED_PAGE

URL = "http://127.0.0.1:4173/join"
LABEL = "Café Send me offers from Acme Ltd by email."
BOX = f'<Box name="offers" label="{LABEL}" />'
REST = "<h1>Create your account</h1><p>You can unsubscribe at any time.</p>"


@pytest.fixture(scope="module")
def saved():
    return cformc.check_html(TICKED_PAGE, name=URL)


@pytest.mark.parametrize(
    ("files", "place"),
    [
        ({"src/Join.jsx": f"\n{BOX}"}, ("src/Join.jsx", 2)),
        ({"a.vue": "\n\nCaf&eacute; Send me <b>offers</b>\n  from {{ brand }} Ltd by email."}, ("a.vue", 3)),
        ({"a.tsx": f"\r\n{BOX}".encode("utf-16")}, ("a.tsx", 2)),
        # Tests, builds and dependencies repeat the words.
        (dict.fromkeys(("a.test.js", "dist/a.js", "node_modules/a.js"), BOX + REST) | {"z.js": BOX}, ("z.js", 1)),
        ({"dist/index.html": BOX}, ("dist/index.html", 1)),
        ({".gitignore": "made/", "made/a.html": BOX}, None),
        ({"known.json": f'{{"baseline": 1, "findings": [{{"quote": "{LABEL}"}}]}}'}, None),
        # The rest of the form tells two uses of a label apart.
        ({"Checkout.jsx": BOX, "Join.jsx": f"{REST}\n{BOX}", "Quote.jsx": BOX}, ("Join.jsx", 2)),
        ({"en.json": '{\n"news": "Caf\\u00e9 Send me offers from Acme Ltd by email."}'}, ("en.json", 2)),
        (
            {
                "en.json": f'{{"news": "{LABEL}"}}',
                "A.jsx": 'register("offers")',
                "B.jsx": '\nt("join.news"), register("offers")',
            },
            ("B.jsx", 2),
        ),
        ({"Join.jsx": f'{REST}\n<Box name="offers" label={{cms.label}} />'}, ("Join.jsx", 2)),
        ({"Other.jsx": '<Box name="offers" label="Send me a receipt by post" />'}, None),
    ],
)
def test_the_likely_place(files, place, saved, write):
    for name, content in files.items():
        write(name, content)
    (finding,) = [replace(each, selector="#mantine-8c1d") for each in saved.findings]
    conclude(replace(saved, findings=[finding]), Settings(), [URL])
    assert (finding.likely_source and finding.likely_source[:2]) == place


def test_a_source_on_another_drive_keeps_its_whole_path(saved, write, monkeypatch):
    def across_drives(*paths):
        raise ValueError("path is on mount 'D:', start on mount 'C:'")

    source = write("Join.jsx", BOX)
    monkeypatch.setattr(os.path, "relpath", across_drives)
    (finding,) = [replace(each, selector="#mantine-8c1d") for each in saved.findings]
    conclude(replace(saved, findings=[finding]), Settings(), [URL])
    assert finding.likely_source[0] == str(source.absolute())
