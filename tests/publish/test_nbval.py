import subprocess
import sys
from pathlib import Path

from nbformat.v4 import new_code_cell, new_output

from buckshot.publish.running import PLOTLY

ROOT = Path(__file__).resolve().parents[2]


def test_a_changed_number_fails_under_the_projects_own_settings(tmp_path, write_notebook):
    def cells(stored):
        def shown(kind, now, then):
            source = f"display({ {kind: now}!r}, raw=True)"
            return source, new_output("display_data", {kind: then})

        pairs = [
            ("print(0.8258)", new_output("stream", name="stdout", text=f"{stored}\n")),
            shown("text/html", "<td>0.8258</td>", f"<td>{stored}</td>"),
            shown(PLOTLY, {"data": [{"y": [0.8258]}]}, {"data": [{"y": [stored]}]}),
        ]
        return [new_code_cell(code, outputs=[out], execution_count=1) for code, out in pairs]

    path = write_notebook(tmp_path / "study.ipynb", *cells(0.8258), *cells(0.8259))
    run = subprocess.run(
        [sys.executable, "-m", "pytest", "-c", "pyproject.toml", "--noconftest", "-q", path],
        cwd=ROOT,
        capture_output=True,
        encoding="utf-8",
    )
    assert run.stdout.startswith("...FFF"), run.stdout
