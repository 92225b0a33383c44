"""The machine's own Chromium, kept off the network."""

import shutil
from contextlib import contextmanager

PROGRAM = shutil.which("chromium") or shutil.which("chromium-browser")
_QUIET = """--disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update
--disable-sync"""


@contextmanager
def chromium():
    # The environments of `make compat` have no Playwright, and still load the fixtures that import this file.
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=PROGRAM, args=_QUIET.split())
