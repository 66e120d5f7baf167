"""Builds the runtime: Pyodide, the package, its kernels and the scripts that start them.

The site and live reports load it from a folder whose name is a hash of what it is built from, so a
browser can never mix the files of two builds.
"""

from __future__ import annotations

import hashlib
import json
import subprocess
import tarfile
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from importlib import resources
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from buckshot.common import storage
from buckshot.common.errors import BuckshotError
from buckshot.compiling import jit
from buckshot.engine import calls
from buckshot.solver.kernels import root
from buckshot.solver.kernels.move_effects import move_effect
from buckshot.solver.rivals import root as rivals_root
from buckshot.solver.searches import compile_kernels
from buckshot.views.base.view import View
from buckshot.web.page import static_text
from buckshot.web.site import downloads

SCRIPT, STYLES = "screens.js", "screens.css"

# The installed packages that go to the browser, each with the folders in it that do not.
_PACKAGES = {
    "buckshot": (
        *("cli", "data", "envs", "notebooks", "publish"),
        *("risk", "studies", "tournament", "widgets"),
    ),
    "buckshot.data": ("batches", "maps", "results", "studies"),
    "chardet": ("cli",),
    "lazy_loader": ("tests",),
    "platformdirs": (),
}
_SUFFIXES = (".py", ".json", ".css", ".js", ".mjs", ".bin", ".txt")
_UNUSED_NUMPY = {
    "_pyinstaller",
    "f2py",
    "fft",
    "include",
    "polynomial",
    "random",
    "testing",
    "tests",
}
# Some hosts do not serve .mjs as JavaScript.
_FROM_PYODIDE = {
    "pyodide.js": "pyodide.mjs",
    "pyodide.asm.js": "pyodide.asm.mjs",
    "pyodide.asm.wasm": "pyodide.asm.wasm",
}

Files = dict[str, bytes]


class Runtime(NamedTuple):
    """The runtime's folder name, and its files by their names in that folder."""

    folder: str
    files: Files

    def paths(self) -> Files:
        return {f"{self.folder}/{name}": data for name, data in self.files.items()}


def check_tools() -> None:
    """Raise an error that says how to install each tool that the build needs and lacks."""
    if not jit.ENABLED:
        raise BuckshotError("the kernels are built by numba, which is missing or disabled")
    from buckshot.compiling.wasm_linking import find_linker

    find_linker()
    downloads.find_node_program("node")


def build_runtime(tell: Callable[[str], None]) -> Runtime:
    """Return the runtime of the installed source, from the cache if it has been built before."""
    check_tools()
    compile_kernels()
    sources = dict(_installed_sources())
    digest = hashlib.sha256()
    for name, data in sorted(sources.items()):
        digest.update(hashlib.sha256(name.encode() + data).digest())
    folder = f"runtime-{digest.hexdigest()[:12]}"
    cached = storage.cache_folder() / "site-runtime.zip"
    try:
        with zipfile.ZipFile(cached) as archive:
            if archive.comment == folder.encode():
                return Runtime(folder, {name: archive.read(name) for name in archive.namelist()})
    except (OSError, zipfile.BadZipFile):
        pass
    files = _build(sources, tell)
    with tempfile.TemporaryFile() as file:
        with zipfile.ZipFile(file, "w") as archive:
            archive.comment = folder.encode()
            for name, data in files.items():
                archive.writestr(name, data)
        file.seek(0)
        storage.write_bytes(cached, file.read())
    return Runtime(folder, files)


def _build(sources: Files, tell: Callable[[str], None]) -> Files:
    from buckshot.compiling.wasm_linking import wasm_files

    pyodide, numpy = (downloads.fetch(each, tell) for each in (downloads.PYODIDE, downloads.NUMPY))
    tell("compiling the kernels to WebAssembly, and the Python to bytecode")
    kernels = wasm_files([*calls.KERNELS, *root.KERNELS, move_effect, rivals_root.evaluate_moves])
    packages = sources | dict(_numpy_files(numpy))
    packages |= {f"buckshot/compiling/{name}": data for name, data in kernels.items()}
    with tempfile.TemporaryDirectory() as name, tarfile.open(pyodide) as archive:
        folder = Path(name)
        archive.extractall(folder, filter="data")
        for path, data in packages.items():
            (folder / "packages" / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / "packages" / path).write_bytes(data)
        (folder / "pack.mjs").write_bytes(_static("pack.mjs"))
        command = [downloads.find_node_program("node"), "pack.mjs"]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
        if done.returncode:
            raise BuckshotError(f"Pyodide failed under Node.js:\n{done.stderr[-2000:]}")
        files = {name: (folder / name).read_bytes() for name in ("stdlib.zip", "packages.zip")}
        files |= {
            new: (folder / "package" / old).read_bytes() for new, old in _FROM_PYODIDE.items()
        }
        lock = json.loads((folder / "package" / "pyodide-lock.json").read_bytes())
    build = {"lock": lock | {"packages": {}}, "sizes": {n: len(data) for n, data in files.items()}}
    script = View.script() + static_text("page.js") + _static("screens.js").decode()
    return files | {
        "worker.js": f"const BUILD = {json.dumps(build)};\n".encode()
        + _static("storage.js")
        + _static("worker.js"),
        SCRIPT: f'(() => {{\n"use strict";\n{script}}})();\n'.encode(),
        "NOTICE.txt": _static("NOTICE.txt"),
        STYLES: View.styles().encode(),
    }


def _static(name: str) -> bytes:
    return (resources.files(__package__) / "static" / name).read_bytes()


def _installed_sources() -> Iterator[tuple[str, bytes]]:
    for package, left_out in _PACKAGES.items():
        folder = Path(str(resources.files(package)))
        for path in folder.rglob("*"):
            inside = path.relative_to(folder)
            is_wanted = path.suffix in _SUFFIXES or path.name == "__init__.pyi"
            if is_wanted and inside.parts[0] not in left_out:
                yield f"{package.replace('.', '/')}/{inside.as_posix()}", path.read_bytes()


def _numpy_files(wheel: Path) -> Iterator[tuple[str, bytes]]:
    with zipfile.ZipFile(wheel) as archive:
        for path in map(PurePosixPath, archive.namelist()):
            is_code = path.suffix == ".py" or path.name.startswith(
                ("_multiarray_umath.c", "_umath_linalg.c")
            )
            if (is_code and _UNUSED_NUMPY.isdisjoint(path.parts)) or path.name == "LICENSE.txt":
                yield str(path), archive.read(str(path))
