"""Install the lowest allowed version of each dependency, and rank a position in `lab` and `app`.

Run it from an environment with the `dev` extra. It takes minutes, since the old numba compiles the
solver afresh.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from check_wheel import NOTEBOOK, ROOT, TIMEOUT_SECONDS, User, build
from playwright.sync_api import Page, expect, sync_playwright

from buckshot.notebooks.refresh import find_browser

_UV = [sys.executable, "-m", "uv", "--quiet"]


def install(wheel: Path, folder: Path) -> Path:
    """Make an environment of the lowest versions, and return the folder of its commands."""
    subprocess.run([*_UV, "venv", "--python", sys.executable, folder], check=True)
    pip = [*_UV, "pip", "install", "--python", str(folder)]
    lowest = ["--resolution", "lowest-direct", "--requirements", str(ROOT / "pyproject.toml")]
    subprocess.run([*pip, *lowest], check=True)
    subprocess.run([*pip, "--no-deps", wheel], check=True)
    return folder / "bin"


def rank_a_position(page: Page) -> None:
    editor = page.locator(".bs-editor").first
    notation = editor.get_by_label("Position notation")
    notation.fill("p1=1/2[inv] p2=1/2 tube=1L2B")
    notation.press("Enter")
    expect(editor.locator(".bs-bars")).to_contain_text("use Inverter")
    expect(editor.locator(".bs-ranking")).to_have_attribute("data-state", "done")


def check_lab(user: User, page: Page) -> None:
    with user.serving("lab", "--LabApp.expose_app_in_browser=True") as address:
        page.goto(address)
        page.wait_for_function(
            """() => window.jupyterapp?.shell.currentWidget
                ?.sessionContext?.session?.kernel?.status === "idle" """
        )
        page.evaluate(
            "void jupyterapp.commands.execute('notebook:run-all-cells').then(() => window.ran = 1)"
        )
        page.wait_for_function("window.ran")
        page.evaluate("jupyterapp.shell.currentWidget.content.scrollToItem(0)")
        outputs = page.evaluate(
            """jupyterapp.shell.currentWidget.model.toJSON().cells
                .flatMap(cell => cell.outputs ?? [])"""
        )
        if errors := [output["evalue"] for output in outputs if output["output_type"] == "error"]:
            sys.exit(f"{NOTEBOOK} fails: {errors[0]}")
        rank_a_position(page)


def check_app(user: User, page: Page) -> None:
    with user.serving("app") as address:
        page.goto(address)
        rank_a_position(page)


def main() -> None:
    expect.set_options(timeout=TIMEOUT_SECONDS * 1000)
    with tempfile.TemporaryDirectory() as name, sync_playwright() as playwright:
        folder = Path(name)
        commands = install(build(folder / "source"), folder / "environment")
        # A fresh account: no setting of the caller's says where Jupyter or buckshot keep files.
        account = {"HOME": str(folder / "home"), "PATH": f"{commands}{os.pathsep}{os.defpath}"}
        user = User(commands, folder / "home", account)
        browser = playwright.chromium.launch(executable_path=find_browser())
        for check in (check_lab, check_app):
            # Tall, since JupyterLab draws only the cells that are in view.
            page = browser.new_page(viewport={"width": 1280, "height": 3000})
            page.set_default_timeout(TIMEOUT_SECONDS * 1000)
            check(user, page)
            page.close()
    print("The lowest versions work.")


if __name__ == "__main__":
    main()
