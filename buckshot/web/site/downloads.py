"""Fetches the pinned Pyodide and its numpy, through npm and pip, and keeps them in the cache."""

from __future__ import annotations

import hashlib
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from buckshot.common import storage
from buckshot.common.errors import BuckshotError


class Download(NamedTuple):
    """A file, its SHA-256, and the program and arguments that put it in the current folder."""

    name: str
    sha256: str
    program: str
    arguments: str


# The two must agree on the platform and the version of Python.
PYODIDE = Download(
    "pyodide-314.0.8.tgz",
    "9a52704e0ae5b07aaacb8e4fed9f1658e8024694a078695ea45ac79dee4cefcb",
    "npm",
    "pack pyodide@314.0.8 --ignore-scripts",
)
NUMPY = Download(
    "numpy-2.6.0rc1-cp314-cp314-pyemscripten_2026_0_wasm32.whl",
    "e716de8a724cf127b8a0accf200d13cc1f985021dfa99894085ea60c16755da8",
    "pip",
    "download numpy==2.6.0rc1 --no-deps --only-binary :all: "
    "--platform pyemscripten_2026_0_wasm32 --python-version 3.14",
)


def find_node_program(name: str) -> str:
    if path := shutil.which(name):
        return path
    raise BuckshotError(
        f"this needs {name}, from Node.js, on PATH. Install it with `sudo apt install nodejs npm`, "
        "`brew install node`, `conda install -c conda-forge nodejs` or "
        "`winget install OpenJS.NodeJS`"
    )


def fetch(download: Download, tell: Callable[[str], None]) -> Path:
    """Return the path of a download whose hash has been checked."""
    path = storage.cache_folder() / "downloads" / download.name
    if path.is_file() and _matches(path.read_bytes(), download):
        return path
    tell(f"downloading {download.name}")
    is_pip = download.program == "pip"
    program = [sys.executable, "-m", "pip"] if is_pip else [find_node_program(download.program)]
    with tempfile.TemporaryDirectory() as folder:
        command = [*program, *download.arguments.split()]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
        if "No module named pip" in done.stderr:
            raise BuckshotError(f"this needs pip. Install it with `{sys.executable} -m ensurepip`")
        if done.returncode or not (fetched := Path(folder, download.name)).is_file():
            reason = "\n".join(done.stderr.strip().splitlines()[-5:])
            raise BuckshotError(f"{download.program} could not fetch {download.name}:\n{reason}")
        data = fetched.read_bytes()
    if not _matches(data, download):
        raise BuckshotError(f"the {download.name} that was fetched has the wrong SHA-256")
    storage.write_bytes(path, data)
    return path


def _matches(data: bytes, download: Download) -> bool:
    return hashlib.sha256(data).hexdigest() == download.sha256
