"""What an audit tells the terminal."""

import sys
from collections.abc import Iterable
from pathlib import Path

from cformc.commands.audit.folder import HTML_FILE, PDF_FILE
from cformc.model.results import Report
from cformc.reports.terminal import progress, wants_colour
from cformc.reports.terminal_text import counted
from cformc.reports.text import as_text
from cosmic_frontends.browser.results import PageRecord


def show_page(page: PageRecord) -> None:
    """A line for a page that was just visited."""
    remarks = [counted(page.new_forms, "new form")] * bool(page.new_forms) + [page.trouble] * bool(page.trouble)
    progress("  ".join([page.url, *filter(None, remarks)]))


def show_kept(paths: Iterable[Path]) -> None:
    """Where a person's files went."""
    for path in paths:
        progress(f"your work on an earlier audit is kept in {path}")


def show_report(report: Report, folder: Path, pages_left: int) -> None:
    """The findings, how much of the site they leave out, and where the reports are."""
    sys.stdout.write(as_text(report, colour=wants_colour()))
    sys.stdout.flush()
    if pages_left:
        progress(f"the crawl ended with {counted(pages_left, 'known page')} unread")
    printed = f", and {folder / PDF_FILE}" if (folder / PDF_FILE).exists() else ""
    progress(f"the report is {folder / HTML_FILE}{printed}")
