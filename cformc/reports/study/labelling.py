"""The page from which a sample is labelled. It shows no verdict."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from cformc.pipeline.packs.manual import description
from cformc.reports.shell import render
from cosmic_frontends.browser.results import FormEvidence
from cosmic_lang.crule.compiler.model import Rule

_OWN_ATTRIBUTE = re.compile(r"""\sdata-cformc-[\w-]+(?:=(?:"[^"]*"|'[^']*'|[^\s>]*))?""")


class Exhibit(NamedTuple):
    """What a labeller is shown of one form."""

    id: str
    form: FormEvidence
    policy_urls: list[str]


def labelling_page(exhibits: Sequence[Exhibit], rules: Sequence[Rule], labels_file: str) -> str:
    """The forms by id, each as it looked and as it was marked up."""
    guide = [(rule, description(rule)[0]) for rule in rules]
    return render(
        "study/labelling.html", exhibits=exhibits, guide=guide, labels_file=labels_file, as_written=_as_written
    )


def _as_written(html: str) -> str:
    """Without the measurements and marks that the browser frontend adds, which could sway a labeller."""
    return _OWN_ATTRIBUTE.sub("", html)
