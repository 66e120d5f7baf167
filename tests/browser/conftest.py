"""A real JupyterLab in a real Chromium. A missing browser is a failure, and no skip."""

import functools

import pytest
from filelock import FileLock
from playwright.sync_api import expect, sync_playwright

from benchmarks.lab import running_lab
from buckshot import BuckshotError, cli
from buckshot.notebooks.refresh import find_browser
from buckshot.web.site.runtime import check_tools

# Generous, because the first search may have to compile the solver.
TIMEOUT_SECONDS = 120


@pytest.fixture(scope="session")
def lab(tmp_path_factory):
    with running_lab(*map(tmp_path_factory.mktemp, ("jupyter", "notebooks"))) as server:
        yield server


# Not for the whole session: while Playwright runs, its thread can start no other event loop.
@pytest.fixture(scope="module")
def browser():
    expect.set_options(timeout=TIMEOUT_SECONDS * 1000)
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=find_browser())
        yield chromium
        chromium.close()


@pytest.fixture
def console_errors():
    """What the page has logged as an error or thrown. The test fails if any is left in it."""
    errors = []
    yield errors
    assert errors == []


@pytest.fixture
def page(browser, console_errors):
    context = browser.new_context(
        viewport={"width": 1280, "height": 900}, permissions=["clipboard-read", "clipboard-write"]
    )
    page = context.new_page()
    page.set_default_timeout(TIMEOUT_SECONDS * 1000)

    def record(message):
        # A page keeps trying to reach a server that a test has stopped.
        is_reconnecting = "/socket?token=" in message.text and "ERR_CONNECTION" in message.text
        if message.type == "error" and not is_reconnecting:
            console_errors.append(message.text)

    page.on("console", record)
    page.on("pageerror", lambda error: console_errors.append(str(error)))
    yield page
    context.close()


@pytest.fixture
def lab_command(page):
    """Run one of JupyterLab's commands, such as `apputils:change-theme`."""

    def run(command, **arguments):
        script = "async ([id, args]) => { await jupyterapp.commands.execute(id, args); }"
        page.evaluate(script, [command, arguments])

    return run


@pytest.fixture
def run_cells(lab, page):
    """Open a new notebook with these code cells in `page`, and run them all."""
    yield functools.partial(lab.run_cells, page)
    page.goto("about:blank")
    for session in lab.request("api/sessions"):
        lab.request(f"api/sessions/{session['id']}", "DELETE")


@pytest.fixture(scope="session")
def site_folder(tmp_path_factory):
    """What `buckshot site` writes. Only these tests need its tools, so without them they skip."""
    try:
        check_tools()
    except BuckshotError as error:
        pytest.skip(str(error))
    folder = tmp_path_factory.mktemp("site")
    # One of the parallel workers builds the runtime, and the others find it in the cache.
    with FileLock(tmp_path_factory.getbasetemp().parent / "buckshot-site.lock"):
        assert cli.main(["site", "--out", str(folder)]) == 0
    return folder
