"""How long `cformc audit` takes, against merely loading the same pages in the same Chromium.

    python benchmarks/audit_speed.py [SITE_FOLDER...] [--runs N] [--max-ratio 1.5]

Each folder is served on loopback; the default is examples/demo-site. Both sides are whole processes, from start to
exit, and take turns. The fastest run of each counts, since a busy machine only ever adds time. CPU time is that of the
process and of all that it starts, and is the steadier figure on such a machine.

The same pages are all that the audit read: in the browser, or by scouting. The last column sets the audit's CPU time,
scouting included, against loading only those that it read in the browser. `--max-ratio` bounds that column, since
the other ratios flatter the audit: scouting a page costs far less than loading it.

Loading is one tab that goes from page to page and waits for `load`. The audit reads with the phrase lists, and also
takes pictures, writes the capture, reads the policy and checks the rules. Both sides run from bytecode, as installed
packages do: an uncounted first run compiles it.
"""

import argparse
import contextlib
import functools
import json
import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any, NamedTuple

import psutil

DEMO_SITE = Path(__file__).parents[1] / "examples" / "demo-site"
SAMPLE_SECONDS = 0.1
AUDIT = "from cformc.cli import main; main()"
# On a busy machine a page may take longer than the usual limit.
AUDIT_FLAGS = ("--same-origin", "--timeout", "300", "--annotator", "local")
LOAD = """
import json, sys
from playwright.sync_api import sync_playwright

executable, flags, urls = json.loads(sys.argv[1])
with sync_playwright() as driver:
    page = driver.chromium.launch(executable_path=executable, args=flags).new_page()
    for url in urls:
        page.goto(url, timeout=0)
"""


class StaticHost(SimpleHTTPRequestHandler):
    """Serves /about from about.html, and forbids pages to load anything from elsewhere."""

    def translate_path(self, path: str) -> str:
        file = super().translate_path(path)
        page = file.rstrip("/") + ".html"
        return page if os.path.isfile(page) and not os.path.isfile(file) else file

    def __init__(self, *arguments: Any, directory: str, served: list[str]) -> None:
        self._served = served
        super().__init__(*arguments, directory=directory)

    def send_header(self, keyword: str, value: str) -> None:
        # Only a file that was found is given a type in this spelling.
        if (keyword, value) == ("Content-type", "text/html"):
            self._served.append(self.path)
        super().send_header(keyword, value)

    def end_headers(self) -> None:
        self.send_header("Content-Security-Policy", "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:")
        super().end_headers()

    def handle(self) -> None:
        with contextlib.suppress(ConnectionError):
            super().handle()

    def log_message(self, format: str, *arguments: object) -> None:
        pass


@contextlib.contextmanager
def serving(folder: Path, served: list[str] | None = None, handler: type[StaticHost] = StaticHost) -> Iterator[str]:
    """The address of a folder, while it is served. The path of each page that is sent is added to `served`."""
    host = functools.partial(handler, directory=str(folder), served=[] if served is None else served)
    with ThreadingHTTPServer(("127.0.0.1", 0), host) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


class Cost(NamedTuple):
    """In seconds."""

    wall: float
    cpu: float


def cost_of(program: str, *arguments: str, statuses: tuple[int, ...] = (0,)) -> Cost:
    """Run a Python program. The browser's processes are not all waited for, so their CPU time is sampled."""
    start = time.monotonic()
    cpu: dict[int, float] = {}
    with tempfile.TemporaryFile("w+") as errors:
        process = psutil.Popen([sys.executable, "-c", program, *arguments], stdout=subprocess.DEVNULL, stderr=errors)
        while process.poll() is None:
            with contextlib.suppress(psutil.Error):
                for member in (process, *process.children(recursive=True)):
                    cpu[member.pid] = sum(member.cpu_times()[:2])
            time.sleep(SAMPLE_SECONDS)
        errors.seek(0)
        complaints = errors.read()
    if process.returncode not in statuses or "Traceback" in complaints:
        sys.exit(complaints)
    return Cost(time.monotonic() - start, sum(cpu.values()))


def measure(folder: Path, runs: int) -> tuple[float, ...]:
    """The pages read in the browser and scouted; the cost of the audit, of loading both, and of loading the first."""
    from cosmic_frontends.browser.page.launch import FLAGS, find_chromium
    from cosmic_frontends.net.urls import page_key

    def load(urls: list[str]) -> Cost:
        return cost_of(LOAD, json.dumps([find_chromium(), FLAGS, urls]))

    audits, loads, browser_loads = [], [], []
    served: list[str] = []
    with serving(folder, served) as url, tempfile.TemporaryDirectory() as out:
        for _ in range(runs):
            served.clear()
            audits.append(cost_of(AUDIT, "audit", url, "--out", out, *AUDIT_FLAGS, statuses=(0, 1)))
            evidence = json.loads(Path(out, "evidence.json").read_text(encoding="utf-8"))
            read = [page["url"] for page in evidence["pages"] if page["trouble"] is None]
            known = set(map(page_key, read))
            others = [other for path in dict.fromkeys(served) if page_key(other := url + path[1:]) not in known]
            scouted = others[: evidence["pages_scouted"]]
            browser_loads.append(load(read))
            loads.append(load(read + scouted) if scouted else browser_loads[-1])
    return len(read), len(scouted), *min(audits), *min(loads), min(browser_loads).cpu


@contextlib.contextmanager
def compiled() -> Iterator[None]:
    """Let the programs keep bytecode in a folder of their own, since a checkout may have none."""
    with tempfile.TemporaryDirectory() as cache:
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["PYTHONPYCACHEPREFIX"] = cache
        measure(DEMO_SITE, runs=1)
        yield


def show(name: str, row: Sequence[float]) -> None:
    """Print one row."""
    pages, scouted, audit, audit_cpu, load, load_cpu, browser_cpu = row
    wall = f"{audit:9.1f}{load:9.1f}{audit / load:7.2f}"
    cpu = f"{audit_cpu:11.1f}{load_cpu:10.1f}{audit_cpu / load_cpu:7.2f}{audit_cpu / browser_cpu:14.2f}"
    print(f"{name:16}{pages:6}{scouted:9}{wall}{cpu}", flush=True)


def main() -> None:
    """Print a row for each site, and fail if the total's last column is past the bound."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", nargs="*", type=Path, default=[DEMO_SITE], metavar="SITE_FOLDER")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--max-ratio", type=float)
    arguments = parser.parse_args()
    print("site             pages  scouted  audit s   load s  ratio  audit cpu  load cpu  ratio  browser only")
    rows = []
    with compiled():
        for folder in arguments.folders:
            rows.append(measure(folder, arguments.runs))
            show(folder.resolve().name, rows[-1])
    totals = [sum(column) for column in zip(*rows, strict=True)]
    show("total", totals)
    _, _, _, audit_cpu, _, _, browser_cpu = totals
    sys.exit(arguments.max_ratio is not None and audit_cpu / browser_cpu > arguments.max_ratio)


if __name__ == "__main__":
    main()
