"""Open the notebooks in JupyterLab, on 127.0.0.1. A checkout's own notebooks are opened in place.
Those of an installed package are copied to the working folder, and your edits are kept."""

from __future__ import annotations

import argparse
import hashlib
import os
import subprocess
import sys
from pathlib import Path
from urllib.parse import quote

from buckshot.common import storage
from buckshot.common.errors import BuckshotError, FileFormatError

COPY_FOLDER = "buckshot-notebooks"
RECORD_NAME = ".buckshot-copies.json"

_RECORD_VERSION = 1


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [Jupyter's options]"
    parser.epilog = "Other options go to JupyterLab, such as --no-browser or --port 8890."
    parser.set_defaults(passed_on=[])


def run(args: argparse.Namespace) -> int:
    from jupyterlab import labapp

    import buckshot.notebooks

    shipped = Path(buckshot.notebooks.__file__).resolve().parent
    folder = working_notebooks(shipped)
    trust(unedited_notebooks(shipped, folder))
    try:
        labapp.main(jupyter_options(folder, args.passed_on))  # type: ignore[no-untyped-call]
    except SystemExit as stop:
        if stop.code:
            raise BuckshotError("JupyterLab did not start, for the reason above") from None
    return 0


def working_notebooks(shipped: Path) -> Path:
    """Return the folder to open: `shipped` itself in a checkout, or else an updated copy."""
    if (shipped.parent / "pyproject.toml").is_file():
        return shipped
    # Started from inside the copy, it opens that copy and does not nest another.
    folder = Path.cwd() if Path(RECORD_NAME).is_file() else Path.cwd() / COPY_FOLDER
    for name in copy_notebooks(shipped, folder):
        print(f"Kept your {name}. Rename it to get this release's too.", file=sys.stderr)
    return folder


def copy_notebooks(shipped: Path, folder: Path) -> list[str]:
    """Copy notebooks that are missing, and update those still exactly as they were copied.

    Return the names of the edited notebooks of which a newer version ships.
    """
    copied = _read_record(folder / RECORD_NAME)
    kept = []
    for source in sorted(shipped.glob("*.ipynb")):
        target, latest = folder / source.name, _digest(source)
        present = _digest(target) if target.exists() else None
        if present in (None, latest, copied.get(source.name)):
            try:
                if present != latest:
                    storage.write_bytes(target, source.read_bytes())
                copied[source.name] = latest
            except FileFormatError:
                if present is None:
                    raise
                kept.append(source.name)  # The user has made it read-only.
        elif copied.get(source.name) != latest:
            kept.append(source.name)
    storage.write_document(folder / RECORD_NAME, "copies", _RECORD_VERSION, {"sha256": copied})
    return kept


def unedited_notebooks(shipped: Path, folder: Path) -> list[Path]:
    """List the notebooks in `folder` that are exactly as shipped. In a checkout, ask git."""
    if folder == shipped:
        try:
            tracked = _git_names(folder, "ls-files", "-z")
            edited = _git_names(folder, "diff", "-z", "--name-only", "--relative", "HEAD")
        except (OSError, subprocess.CalledProcessError):
            return []
        return [path for path in sorted(folder.glob("*.ipynb")) if path.name in tracked - edited]
    pairs = ((source, folder / source.name) for source in sorted(shipped.glob("*.ipynb")))
    return [copy for source, copy in pairs if copy.is_file() and _digest(copy) == _digest(source)]


def trust(notebooks: list[Path]) -> None:
    """Sign notebooks as `jupyter trust` does, so that their stored drawings keep their styles."""
    import nbformat
    from nbformat.sign import NotebookNotary

    notary = NotebookNotary()  # type: ignore[no-untyped-call]
    for path in notebooks:
        notary.sign(nbformat.read(path, as_version=4))  # type: ignore[no-untyped-call]
    notary.store.close()


def jupyter_options(folder: Path, passed_on: list[str]) -> list[str]:
    """Return buckshot's default options, except those that the user overrides, then the user's."""
    from jupyter_client.manager import KernelManager
    from jupyter_server.services.kernels.kernelmanager import MappingKernelManager

    from buckshot.publish.connection import can_encrypt

    first = min((path.name for path in folder.glob("[0-9]*.ipynb")), default=None)
    as_root = hasattr(os, "geteuid") and os.geteuid() == 0
    # Each default, with the other options that override it. Jupyter refuses a repeated option.
    defaults = {
        "--ServerApp.ip=127.0.0.1": ["--ip"],
        f"--ServerApp.root_dir={folder}": ["--notebook-dir"],
        "--LabApp.news_url=None": [],
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate": [],
    }
    if first:
        start_page = f"--LabApp.default_url=/lab/tree/{quote(first)}"
        defaults[start_page] = ["--notebook-dir", "--ServerApp.root_dir"]
    # The server passes the option on, and a jupyter_client that lacks it starts no kernel.
    if can_encrypt(MappingKernelManager) and can_encrypt(KernelManager):
        defaults["--MappingKernelManager.transport_encryption=auto"] = []
    if as_root:
        defaults["--ServerApp.allow_root=True"] = ["--allow-root"]
    given = {option.partition("=")[0] for option in passed_on}
    kept = [
        option
        for option, others in defaults.items()
        if given.isdisjoint([option.partition("=")[0], *others])
    ]
    return kept + passed_on


def _read_record(path: Path) -> dict[str, str]:
    """Return each notebook's hash when it was copied. With none, any difference is an edit."""
    try:
        with storage.loading(path, "copies", _RECORD_VERSION, {"sha256": {str: str}}) as body:
            return dict(body["sha256"])
    except FileFormatError:
        return {}


def _git_names(folder: Path, *command: str) -> set[str]:
    listed = subprocess.run(["git", *command], cwd=folder, capture_output=True, check=True)
    return set(os.fsdecode(listed.stdout).split("\0"))


def _digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()
