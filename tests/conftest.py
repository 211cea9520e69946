import os
import threading
from contextlib import contextmanager
from pathlib import Path

# Test files run side by side, so more threads would only wait for each other.
os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import numpy as np
import pandas as pd
import pytest

pytest_plugins = ["tests.scratch"]
LEGIBILITY = (Path(__file__).parent / "legibility.js").read_text("utf-8")


def pytest_collection_modifyitems(items):
    for item in items:
        if "browser" in item.fixturenames:
            item.add_marker(pytest.mark.slow)


def skip_or_fail(reason):
    """CI sets XAI_SKIP_NOTHING, so that a missing browser cannot pass unnoticed there."""
    (pytest.fail if os.environ.get("XAI_SKIP_NOTHING") else pytest.skip)(reason)


@contextmanager
def serving(server):
    threading.Thread(target=server.serve_forever, daemon=True).start()
    try:
        yield f"http://127.0.0.1:{server.server_port}"
    finally:
        server.shutdown()
        server.server_close()


def serious_faults(page, within):
    from axe_playwright_python.sync_playwright import Axe

    options = {"resultTypes": ["violations"], "preload": False}  # it misreads a style's @import
    found = Axe().run(page, within, options).response["violations"]
    serious = [fault for fault in found if fault["impact"] in ("serious", "critical")]
    return [(fault["id"], fault["nodes"][0]["html"][:160]) for fault in serious]


def illegible(part, least):
    """Text of under `least` px, and what is cut off with no sign, in a locator's element."""
    return part.evaluate(LEGIBILITY, least)


def faults_on_paper(pdf):
    """Text of under 7 pt, words off the page's edge, and pages that are nearly empty."""
    from pypdfium2 import PdfDocument, raw

    faults = []
    pages = PdfDocument(pdf)
    matrix = raw.FS_MATRIX()
    for number, page in enumerate(pages, start=1):
        text = page.get_textpage()
        width, height = page.get_size()
        small = ""
        lost = ""
        lowest = height
        for i in range(text.count_chars()):
            if not (letter := chr(raw.FPDFText_GetUnicode(text, i))).strip():
                continue
            raw.FPDFText_GetMatrix(text, i, matrix)
            size = raw.FPDFText_GetFontSize(text, i) * np.hypot(matrix.a, matrix.b)
            _, bottom, right, _ = text.get_charbox(i)
            small += letter * bool(size < 6.95)
            lost += letter * (right > width)
            lowest = min(lowest, bottom) if bottom > 45 else lowest  # above the page's number
        found = {"small": small, "off the page": lost}
        faults += [(number, fault, letters[:60]) for fault, letters in found.items() if letters]
        if number < len(pages) and lowest > 0.75 * height:
            faults.append((number, "nearly empty", ""))
    return faults


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture(scope="session")
def zoo():
    import xai_lib as xai  # not above, since test_floors.py runs before it is installed

    return xai.load_dataset("zoo")


@pytest.fixture(scope="session")
def loans():
    return make_loans()


def make_loans():
    """A table with every kind of column, and missing values in two of them."""
    rng = np.random.default_rng(1)
    n = 600
    X = pd.DataFrame(
        {
            "age": rng.integers(18, 80, n),
            "income": np.where(rng.random(n) < 0.1, np.nan, rng.lognormal(3, 0.5, n).round(1)),
            "job": rng.choice(np.array(["clerk", "nurse", "NA", "pilot", None]), n),
            "owner": rng.random(n) < 0.4,
            "since": pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.integers(0, 1500, n), "D"),
        }
    )
    return X, decide_loan(X)


def decide_loan(X):
    steady = X["job"].isin(["nurse", "NA"]) & (X["age"] > 30)
    rich = (X["income"].astype(float) > 25) & X["owner"].astype(bool)
    late = X["income"].isna() & (X["since"] > pd.Timestamp("2022-03-01"))
    return pd.Series(np.select([late, steady | rich], ["ask", "yes"], "no"), X.index)


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import sync_playwright

    from xai_book.build.printing import find_chromium

    if not (program := find_chromium()):
        skip_or_fail("Chromium is not installed, so pages were not tested in a browser.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def page(browser):
    """A page with the network blocked. `page.faults` lists what went wrong on it."""
    context = browser.new_context(viewport={"width": 390, "height": 800})
    page = context.new_page()
    page.faults = []

    def local_only(route):
        if route.request.url.startswith(("http://127.0.0.1:", "file:")):
            return route.continue_()
        page.faults.append(f"asked for {route.request.url}")
        return route.abort()

    def note_error(error):
        if "THEBE_JS_URL" not in str(error):  # the theme's own, and harmless
            page.faults.append(str(error))

    context.route("**/*", local_only)
    page.on("pageerror", note_error)
    page.on("response", lambda r: r.status >= 400 and page.faults.append(f"{r.status} {r.url}"))
    yield page
    context.close()
