"""Sets up what an agent file expects: the toolkit's modules, sibling modules and data files.

This changes the whole interpreter, so only an agent's own process may call it.
"""

from __future__ import annotations

import builtins
import functools
import io
import json
import math
import os
import random
import re
import sys
import xml.dom.minidom
import zipfile
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

from buckshot.risk.toolkit import classes, functions

_GUI_MODULES = ("aihelper", "turbohelper", "riskengine", "riskgui")


def prepare(path: Path) -> ModuleType:
    """Install the toolkit's modules, and return the empty module in which the file will run."""
    _install_modules()
    # In the toolkit, agents are in a folder `ai` inside the working directory.
    folders = [path.parent, *([path.parent.parent] if path.parent.name == "ai" else [])]
    sys.path[:0] = [str(folder) for folder in (*folders, Path.cwd())]
    sys.argv = [str(path)]
    _add_read_fallback(folders)
    module = sys.modules["ai"] = ModuleType("ai")
    module.__file__ = str(path)
    module.__path__ = [str(path.parent), str(Path.cwd() / "ai")]
    return module


def _install_modules() -> None:
    gui = sys.modules["gui"] = ModuleType("gui")
    gui.__path__ = []
    for name in _GUI_MODULES:
        sys.modules[name] = sys.modules[f"gui.{name}"] = vars(gui)[name] = ModuleType(name)
    risktools = sys.modules["risktools"] = ModuleType("risktools")
    vars(risktools).update(
        {name: each for name, each in vars(classes).items() if name.startswith("Risk")},
        **{name: each for name, each in vars(functions).items() if re.match("[a-z]+[A-Z]", name)},
        # The original leaks its own imports, and agents rely on that.
        **{each.__name__: each for each in (json, math, random, xml, zipfile)},
        riskengine=sys.modules["riskengine"],
    )


def _add_read_fallback(folders: list[Path]) -> None:
    """Look in `folders` when reading a relative path that the working directory lacks."""
    exists = functools.partial(os.access, mode=os.F_OK)

    def locate(path: Any) -> Any:
        name = os.fspath(path) if isinstance(path, os.PathLike) else path
        if not isinstance(name, str) or not name or exists(name):
            return path
        return next((str(folder / name) for folder in folders if exists(folder / name)), path)

    def open_file(file: Any, mode: str = "r", *args: Any, **kwargs: Any) -> Any:
        only_reads = "r" in mode and "+" not in mode
        return plain_open(locate(file) if only_reads else file, mode, *args, **kwargs)

    def with_fallback(test: Callable[..., bool]) -> Callable[..., bool]:
        # Files only: a folder that exists only elsewhere would break a later write into it.
        return lambda path, **options: test(path, **options) or is_file(locate(path))

    plain_open, is_file, list_folder = builtins.open, os.path.isfile, os.listdir
    vars(builtins)["open"] = vars(io)["open"] = open_file
    vars(os)["listdir"] = lambda path=".": list_folder(locate(path))
    # numpy's text readers kept the plain `open` when they were imported.
    if reader := sys.modules.get("numpy.lib._datasource"):
        open_text = reader.open
        vars(reader)["open"] = lambda path, *args, **kwargs: open_text(
            locate(path) if args[:1] == ("rt",) else path, *args, **kwargs
        )
    for owner, tests in ((os.path, ("exists", "isfile")), (Path, ("exists", "is_file"))):
        for test in tests:
            setattr(owner, test, with_fallback(getattr(owner, test)))
