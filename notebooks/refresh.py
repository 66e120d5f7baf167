"""Run notebooks and store their outputs: `python -m buckshot.notebooks.refresh [NOTEBOOK...]`.

What is stored is small and repeatable: no widget state and no timings. Each plotly chart gets a PNG
beside it, which is what GitHub shows. Drawing those needs Playwright and a Chromium.
"""

import argparse
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from plotly.offline import get_plotlyjs

PLOTLY = "application/vnd.plotly.v1+json"
WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
PICTURE_WIDTH = 720
CELL_SECONDS = 600

_TO_PNG = """([figure, width]) =>
    Plotly.toImage(figure, {format: "png", width, height: figure.layout?.height ?? 450})"""


def refresh(path: Path) -> None:
    """Execute one notebook in its own folder, and replace it only if every cell succeeds."""
    notebook = nbformat.read(path, as_version=4)  # type: ignore[no-untyped-call]
    NotebookClient(
        notebook,
        timeout=CELL_SECONDS,
        record_timing=False,
        coalesce_streams=True,
        resources={"metadata": {"path": str(path.parent)}},
    ).execute()
    notebook.metadata.pop("widgets", None)
    notebook.metadata["language_info"] = {"name": "python"}

    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    bundles = [output["data"] for output in outputs if "data" in output]
    for bundle in bundles:
        # Without its state a view is an error message, and would hide the static rendering.
        bundle.pop(WIDGET_VIEW, None)
    _add_pictures([bundle for bundle in bundles if PLOTLY in bundle])

    draft = path.with_name(f"{path.name}.partial")
    written = nbformat.writes(notebook)  # type: ignore[no-untyped-call]
    draft.write_text(written + "\n", encoding="utf-8", newline="\n")
    draft.replace(path)


def _add_pictures(charts: Sequence[dict[str, Any]]) -> None:
    if not charts:
        return
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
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
    for path in paths:
        print(f"Running {path.name}", file=sys.stderr)
        try:
            refresh(path)
        except (CellExecutionError, nbformat.reader.NotJSONError) as error:
            print(f"{path} failed, and is unchanged.\n{error}", file=sys.stderr)
            return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
