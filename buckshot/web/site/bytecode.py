"""Packs the site's Python. The build runs this in Pyodide, whose bytecode no other Python writes.

Compiling source is most of Pyodide's start. So each module that the views import is stored as
bytecode without its docstrings, and the others as source, in case they are
imported later.
"""

from __future__ import annotations

import importlib
import marshal
import pkgutil
import sys
import zipfile
from collections.abc import Iterable
from importlib.util import MAGIC_NUMBER
from pathlib import Path

import buckshot.views
from buckshot.common import storage

# The large parts of the standard library that nothing here can reach.
_UNUSED = (
    *("_pyrepl", "email", "html/parser", "http", "multiprocessing", "unittest", "wsgiref", "xml"),
    *("_pydatetime", "_pyio", "argparse", "bdb", "doctest", "ftplib", "imaplib", "mailbox"),
    *("optparse", "pdb", "pickletools", "plistlib", "poplib", "pydoc", "smtplib", "trace.py"),
)
# The flags, time and size in a .pyc file's header: with zeros, no source is looked for.
_UNCHECKED_HEADER = MAGIC_NUMBER + bytes(12)


def pack(packages: Path, out: Path) -> None:
    """Write `stdlib.zip`, and the folder `packages` as `packages.zip`."""
    for module in pkgutil.walk_packages(buckshot.views.__path__, "buckshot.views."):
        importlib.import_module(module.name)
    importlib.import_module("buckshot.web.site.host")
    storage.read_text(__file__)  # Loads the text decoder.
    imported = {getattr(module, "__file__", None) for module in list(sys.modules.values())}

    def write(name: str, root: object, files: Iterable[tuple[str, bytes]]) -> None:
        with zipfile.ZipFile(out / name, "w") as archive:
            for path, data in sorted(files):
                if f"{root}/{path}" in imported and path.endswith(".py"):
                    code = compile(data, path, "exec", dont_inherit=True, optimize=2)
                    path, data = f"{path}c", _UNCHECKED_HEADER + marshal.dumps(code)
                elif name == "stdlib.zip" and path.startswith(_UNUSED):
                    continue
                # A bare ZipInfo has a fixed date, so that every build gives the same bytes.
                archive.writestr(zipfile.ZipInfo(path), data, zipfile.ZIP_DEFLATED, 9)

    with zipfile.ZipFile(next(path for path in sys.path if path.endswith(".zip"))) as stdlib:
        write("stdlib.zip", stdlib.filename, ((n, stdlib.read(n)) for n in stdlib.namelist()))
    paths = (path for path in packages.rglob("*") if path.is_file())
    write("packages.zip", packages, ((str(p.relative_to(packages)), p.read_bytes()) for p in paths))
