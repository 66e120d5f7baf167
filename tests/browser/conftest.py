"""A real JupyterLab in a real Chromium. A missing browser is a failure, and no skip."""

import json
import os
import secrets
import socket
import subprocess
import sys
import time
import urllib.request
from dataclasses import dataclass
from pathlib import Path

import nbformat
import pytest
from filelock import FileLock
from playwright.sync_api import expect, sync_playwright

from buckshot import BuckshotError, cli
from buckshot.notebooks.refresh import find_browser
from buckshot.web.site.runtime import check_tools

# Generous, because the first search may have to compile the solver.
TIMEOUT_SECONDS = 120

LAB_SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "notebook-extension/tracker": {"windowingMode": "none"},
}


@dataclass
class Lab:
    url: str
    token: str
    folder: Path

    def request(self, path, method="GET"):
        headers = {"Authorization": f"token {self.token}"}
        request = urllib.request.Request(f"{self.url}/{path}", headers=headers, method=method)
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(request, timeout=30) as response:
            return json.loads(response.read() or "null")

    def is_running(self):
        try:
            return bool(self.request("api/status"))
        except OSError:
            return False


def free_port():
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return listener.getsockname()[1]


@pytest.fixture(scope="session")
def lab(tmp_path_factory):
    """A JupyterLab on 127.0.0.1, apart from the user's own settings and workspaces."""
    home, folder = tmp_path_factory.mktemp("jupyter"), tmp_path_factory.mktemp("notebooks")
    for plugin, settings in LAB_SETTINGS.items():
        file = home / "settings" / "@jupyterlab" / f"{plugin}.jupyterlab-settings"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(settings), encoding="utf-8")
    port = free_port()
    server = Lab(f"http://127.0.0.1:{port}", secrets.token_hex(16), folder)
    environment = os.environ | {
        "JUPYTER_TOKEN": server.token,
        "JUPYTER_CONFIG_DIR": str(home / "config"),
        "JUPYTER_DATA_DIR": str(home / "data"),
        "JUPYTER_RUNTIME_DIR": str(home / "runtime"),
        "JUPYTERLAB_SETTINGS_DIR": str(home / "settings"),
        "JUPYTERLAB_WORKSPACES_DIR": str(home / "workspaces"),
    }
    command = [
        *(sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root"),
        *("--ip=127.0.0.1", f"--port={port}", "--ServerApp.port_retries=0"),
        *("--LabApp.expose_app_in_browser=True", "--LabApp.extension_manager=readonly"),
    ]
    log = home / "server.log"
    with log.open("wb") as output:
        process = subprocess.Popen(
            command, cwd=folder, env=environment, stdout=output, stderr=output
        )
    try:
        deadline = time.monotonic() + TIMEOUT_SECONDS
        while not server.is_running():
            if process.poll() is not None or time.monotonic() > deadline:
                pytest.fail(f"JupyterLab did not start:\n{log.read_text(encoding='utf-8')}")
            time.sleep(0.2)
        yield server
    finally:
        process.terminate()
        process.wait(timeout=30)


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
def run_cells(lab, page, lab_command):
    """Open a new notebook with these code cells in `page`, and run them all."""

    def run(*sources):
        name = f"test-{secrets.token_hex(4)}"
        notebook = nbformat.v4.new_notebook(
            cells=[nbformat.v4.new_code_cell(source) for source in sources],
            metadata={"kernelspec": {"name": "python3", "display_name": "Python 3"}},
        )
        nbformat.write(notebook, lab.folder / f"{name}.ipynb")
        page.goto(f"{lab.url}/lab/workspaces/{name}/tree/{name}.ipynb?token={lab.token}")
        page.wait_for_function(
            """() => window.jupyterapp?.shell.currentWidget
                ?.sessionContext?.session?.kernel?.status === "idle" """
        )
        lab_command("notebook:run-all-cells")

    yield run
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
