"""Run notebooks and store their outputs: `python -m buckshot.notebooks.refresh [NOTEBOOK...]`.

What is stored is small and repeatable: no widget state and no timings. Each plotly chart gets a PNG
beside it, which is what GitHub shows. Drawing those needs Playwright and a Chromium.
"""

import argparse
import os
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import nbformat
from plotly.offline import get_plotlyjs

from buckshot.common import storage
from buckshot.common.errors import BuckshotError
from buckshot.publish.running import PLOTLY, WIDGET_VIEW, execute, read_notebook
from buckshot.solver import compile_kernels

PICTURE_WIDTH = 720
CELL_SECONDS = 600

# Windows and macOS do not put a browser on PATH.
_BROWSERS = (
    *("chromium", "chromium-browser", "google-chrome", "chrome", "microsoft-edge"),
    *(
        f"${{{folder}}}/{program}.exe"
        for program in ("Google/Chrome/Application/chrome", "Microsoft/Edge/Application/msedge")
        for folder in ("ProgramFiles", "ProgramFiles(x86)", "LocalAppData")
    ),
    *(
        f"/Applications/{name}.app/Contents/MacOS/{name}"
        for name in ("Google Chrome", "Chromium", "Microsoft Edge")
    ),
)

_TO_PNG = """([figure, width]) =>
    Plotly.toImage(figure, {format: "png", width, height: figure.layout?.height ?? 450})"""


def refresh(path: Path) -> None:
    """Execute one notebook in its own folder, and replace it only if every cell succeeds."""
    notebook = read_notebook(path)
    execute(notebook, path, cell_seconds=CELL_SECONDS)
    notebook.metadata.pop("widgets", None)
    notebook.metadata["language_info"] = {"name": "python"}

    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    bundles = [output["data"] for output in outputs if "data" in output]
    for bundle in bundles:
        # Without its state a view is an error message, and would hide the static rendering.
        bundle.pop(WIDGET_VIEW, None)
    _add_pictures([bundle for bundle in bundles if PLOTLY in bundle])

    storage.write_text(path, nbformat.writes(notebook) + "\n")  # type: ignore[no-untyped-call]


def find_browser() -> str | None:
    """Return the path of Chromium, Chrome or Edge, or None to let Playwright use its own."""
    return next(filter(None, map(shutil.which, map(os.path.expandvars, _BROWSERS))), None)


def _add_pictures(charts: Sequence[dict[str, Any]]) -> None:
    if not charts:
        return
    try:
        from playwright.sync_api import sync_playwright
    except ImportError:
        raise BuckshotError("a chart's picture needs Playwright: pip install playwright") from None

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=find_browser()).new_page()
        page.add_script_tag(content=get_plotlyjs())
        for chart in charts:
            address = page.evaluate(_TO_PNG, [chart[PLOTLY], PICTURE_WIDTH])
            chart["image/png"] = address.partition("base64,")[2]


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="python -m buckshot.notebooks.refresh",
        description="Run notebooks again and store their outputs.",
    )
    parser.add_argument("notebooks", nargs="*", type=Path, help="default: all of the project's")
    paths = parser.parse_args(arguments).notebooks or sorted(Path(__file__).parent.glob("*.ipynb"))
    if missing := [str(path) for path in paths if not path.is_file()]:
        parser.error(f"no such notebook: {', '.join(missing)}")
    compile_kernels()  # Otherwise a notebook would store the notice about compiling.
    for path in paths:
        print(f"Running {path.name}", file=sys.stderr)
        try:
            refresh(path)
        except BuckshotError as error:
            print(f"{error}\n{path.name} is unchanged.", file=sys.stderr)
            return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
