"""Installing the model, choosing the reader, and what happens when either goes wrong."""

import shutil
import subprocess
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

from cformc.pipeline.tools import EXTRAS
from cosmic_frontends.nlp.readers.model.location import TRAINED, file_name
from tests.support.html_forms import box, registration
from tests.support.model import PATH, needs_model

POLISH = registration(box("Chcę dostawać nowości i promocje od Lumio", "checked"), "pl")
ENGLISH = registration(box("Send me offers", "checked"))


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("CFORMC_MODELS", str(tmp_path / "models"))
    (tmp_path / "models").mkdir()
    return tmp_path / "models"


@pytest.fixture
def installed(monkeypatch):
    monkeypatch.setenv("CFORMC_MODELS", str(PATH.parent))


def test_without_the_model_the_summary_says_how_to_get_it(cli, write):
    page = write("page.html", ENGLISH)
    assert "cformc model install" in cli("check", page).out
    assert cli("check", page, "--format", "json").json["reader"] == "local"


def test_source_needs_no_reader(cli, write):
    source = write("a.cform", cli("extract", write("page.html", ENGLISH)).out)
    assert "model" not in cli("check", source).out
    assert cli("check", source, "--format", "json").json["reader"] is None


def test_asking_for_a_model_that_is_not_there_is_an_error(cli, write):
    run = cli("check", write("page.html", ENGLISH), "--annotator", "model")
    assert run.status == 2
    assert "the model is not installed" in run.err
    assert "cformc model install" in run.err


def test_another_versions_model_is_no_silent_change_of_reader(cli, write, folder):
    (folder / "reader-1-000000000000.npz").write_bytes(b"")
    page = write("page.html", ENGLISH)
    run = cli("check", page)
    assert (run.status, "another version" in run.err) == (2, True)
    assert cli("check", page, "--annotator", "local").status == 1


def test_a_model_that_another_environment_installed_is_named_as_the_cause(cli, write, folder, monkeypatch):
    (folder / file_name()).write_bytes(b"")
    monkeypatch.setitem(EXTRAS, "model", ("no_such_module",))
    run = cli("check", write("page.html", ENGLISH))
    assert (run.status, f"a model is installed in `{folder}`" in run.err) == (2, True)
    assert "--annotator local" in run.err


@needs_model
def test_auto_takes_the_model_and_reports_name_it(cli, write, installed):
    page = write("page.html", POLISH)
    run = cli("check", page, "--format", "json")
    assert (run.json["reader"], run.status) == ("model", 1)
    assert "gdpr/preselected-consent" in run.rules
    assert "read with the model" in cli("check", page).out
    assert cli("model", "install").out.startswith("already installed")


@needs_model
def test_checking_source_loads_none_of_the_model(write, installed):
    source = write("a.cform", 'form f { button go "Go" submit }')
    program = f"import sys, cformc; cformc.check('{source}'); print({{'numpy', 'onnxruntime'}} & {{*sys.modules}})"
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout == "set()\n"


@needs_model
@pytest.mark.parametrize("damage", ["one bit", "cut short", "empty"])
def test_a_damaged_model_is_an_error(cli, write, folder, damage):
    copy = shutil.copy(PATH, folder)
    with open(copy, "r+b") as file:
        middle = file.seek(PATH.stat().st_size // 2)
        if damage == "one bit":
            flipped = bytes([file.read(1)[0] ^ 1])
            file.seek(middle)
            file.write(flipped)
        else:
            file.truncate(middle if damage == "cut short" else 0)
    run = cli("check", write("page.html", ENGLISH))
    assert (run.status, run.out) == (2, "")
    assert "it is damaged" in run.err


@pytest.mark.parametrize(("content", "cause"), [(None, "no such file"), (b"other weights", "is damaged or is another")])
def test_a_folder_with_the_wrong_files_installs_nothing(cli, tmp_path, folder, content, cause):
    if content:
        (tmp_path / "model.safetensors").write_bytes(content)
    run = cli("model", "install", "--from", tmp_path)
    assert (run.status, cause in run.err) == (2, True)
    assert list(folder.iterdir()) == []


class WrongHub(BaseHTTPRequestHandler):
    """Answers every request with the same few bytes, or with the status that the server is given."""

    def do_HEAD(self):
        self.send_response(self.server.status)
        for name, value in {"ETag": '"abc"', "X-Repo-Commit": "a" * 40, "Content-Length": "4"}.items():
            self.send_header(name, value)
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        self.wfile.write(b"oops")

    def log_message(self, *arguments):
        pass


@pytest.mark.parametrize(("status", "cause"), [(404, "cannot download"), (200, "is damaged")])
def test_a_broken_download_installs_nothing(folder, monkeypatch, status, cause):
    with ThreadingHTTPServer(("127.0.0.1", 0), WrongHub) as server:
        server.status = status
        Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", "*")
        run = subprocess.run([sys.executable, "-m", "cformc", "model", "install"], capture_output=True, text=True)
        server.shutdown()
    assert (run.returncode, cause in run.stderr, "Traceback" in run.stderr) == (2, True, False)
    assert list(folder.iterdir()) == []


def test_the_trained_weights_stay_small():
    assert TRAINED.stat().st_size < 25_000_000
