"""Faults of the machine, and files as it really keeps them."""

import ntpath
import os
import subprocess
import sys

import pytest

from cformc.pipeline.files import relative_path
from cformc.reports.csv import as_csv
from tests.support.html_forms import box, registration

TICKED = registration(box("Send me offers", "checked"))


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="this system has no device that is always full")
@pytest.mark.parametrize("format", ["text", "json"])
def test_output_to_a_full_disk_is_trouble_and_not_a_finding(write, format):
    command = [sys.executable, "-m", "cformc", "check", write("page.html", TICKED), "--format", format]
    with open("/dev/full", "w") as full:
        run = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (run.returncode, "no space left" in run.stderr, "Traceback" in run.stderr) == (2, True, False)


def test_a_crash_is_trouble_and_not_a_finding(cli, write, monkeypatch):
    monkeypatch.setattr("cosmic_frontends.html.extract_html", lambda *arguments, **options: 1 / 0)
    run = cli("check", write("page.html", TICKED))
    assert (run.status, "ZeroDivisionError" in run.err) == (2, True)


def test_a_fixed_file_keeps_its_owner(cli, write):
    page = write("page.html", TICKED)
    owner = (4321, 8765) if os.geteuid() == 0 else (os.getuid(), os.getgroups()[-1])
    os.chown(page, *owner)
    cli("fix", page, "--write")
    assert "checked" not in page.read_text()
    assert (page.stat().st_uid, page.stat().st_gid) == owner


@pytest.mark.parametrize(
    ("command", "text", "cause"),
    [
        ("check page.html --baseline", '{"baseline": "1", "findings": []}', 'is `"1"`, and must be a number'),
        ("check page.html --baseline", '{"baseline": 1, "findings": [{}]}', "the key `file` is missing"),
        ("check page.html --baseline", '{"baseline": 1, "findings": null}', "of the wrong kind"),
        ("diff stored.json", '{"schema": "1"}', 'is `"1"`, and must be a number'),
    ],
)
def test_the_fault_in_a_stored_file_is_named(cli, write, command, text, cause):
    write("page.html", TICKED)
    run = cli(*command.split(), write("stored.json", text))
    assert (run.status, cause in run.err) == (2, True)


def test_a_path_on_another_drive_stays_absolute(monkeypatch):
    with monkeypatch.context() as windows:
        windows.setattr(os, "path", ntpath)
        paths = relative_path(r"D:\site\a.html", r"C:\repo"), relative_path(r"C:\repo\a.html", r"C:\repo")
    assert paths == (r"D:\site\a.html", "a.html")


def test_a_table_holds_no_terminal_escape():
    assert as_csv(["name"], [["a\x1b[2Jb\x9b\nc"]]) == '"name"\n"a\ufffd[2Jb\ufffd\nc"\n'
