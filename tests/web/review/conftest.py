"""A small pair of ontologies, an alignment with known faults, a server for them, and a browser."""

import shutil
from contextlib import ExitStack
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from benchmarks.harness.threaded import serving
from graphkin import api
from graphkin.formats.alignments import read_alignment
from graphkin.web.review.decisions import DecisionFile, beside
from graphkin.web.review.server import review_app
from graphkin.web.review.session import Review
from tests.web.review.browsing import press

EXAMPLES = Path(__file__).parents[3] / "examples"
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
]
# Only a failing test waits this long, so a busy machine may have its time.
PATIENCE = 120_000
expect.set_options(timeout=PATIENCE)
# As another tool might write it: two pairs are wrong, and two are missing.
PAIRS = [
    ("01", "MusicalInstrument", 0.99),
    ("02", "StringInstrument", 0.9),
    ("03", "Violin", 0.98),
    ("04", "Cello", 0.7),
    ("06", "WoodwindInstrument", 0.97),
    ("07", "Oboe", 0.96),
    ("09", "BassClarinet", 0.55),
    ("10", "Conductor", 0.5),
]


class Files:
    """The files of one review."""

    def __init__(self, folder):
        self.source, self.target = (
            Path(shutil.copy(EXAMPLES / name, folder)) for name in ("instruments.obo", "orchestra.ttl")
        )
        self.alignment = folder / "pairs.csv"
        rows = [",".join([*self.pair(number, name), str(confidence)]) for number, name, confidence in PAIRS]
        self.alignment.write_text("\n".join(["source,target,confidence", *rows]))
        self.decisions = beside(self.alignment)

    @staticmethod
    def pair(number, name):
        return (
            f"https://example.org/instruments/INS_{number}",
            name and f"https://example.org/orchestra#{name}",
        )

    def review(self):
        task = api.prepare(self.source, self.target, model="none")
        return Review(task, read_alignment(self.alignment), DecisionFile(self.decisions), str(self.alignment))

    def saved(self, path=None):
        """The rows of the decisions, or of another file, as (end of source, relation, end of target)."""
        frame = read_alignment(path or self.decisions).frame
        return {
            (source and source[-2:], relation, target and target.partition("#")[2])
            for source, relation, target in frame.select("source", "relation", "target").rows()
        }


@pytest.fixture
def files(tmp_path):
    (tmp_path / "work").mkdir()
    return Files(tmp_path / "work")


@pytest.fixture
def serve(files):
    """Starts a server on the files as they are then, and gives its URL."""
    with ExitStack() as servers:
        yield lambda: servers.enter_context(serving(review_app(files.review())))


@pytest.fixture(scope="module")
def window():
    """Tests share it, since a window costs a second to open and the page keeps its state by tab."""
    if not CHROMIUM:
        pytest.skip("needs Chromium on PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=OFFLINE)
        context = browser.new_context(viewport={"width": 800, "height": 720})
        context.set_default_timeout(PATIENCE)
        context.new_page()  # The window would close with its last tab.
        yield context


@pytest.fixture
def visit(window):
    """Opens a tab. The test fails if a script does, or if the page asks another server for anything."""
    faults = []

    def visit(url):
        tab = window.new_page()
        tab.on("pageerror", lambda error: faults.append(error))
        tab.on("request", lambda request: url in request.url or faults.append(request.url))
        tab.goto(url)
        return press(tab)

    yield visit
    for tab in window.pages[1:]:
        tab.close()
    assert not faults


@pytest.fixture
def tab(serve, visit):
    return visit(serve())
