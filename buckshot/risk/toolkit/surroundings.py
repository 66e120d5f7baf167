"""What an agent file expects to find around it: modules, siblings and data files.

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
    """Install the stand-in modules, and return the empty module that the file is to run in."""
    _install_stand_ins()
    # In the toolkit, agents lie in a folder `ai` inside the working directory.
    homes = [path.parent, *([path.parent.parent] if path.parent.name == "ai" else [])]
    sys.path[:0] = [str(folder) for folder in (*homes, Path.cwd())]
    sys.argv = [str(path)]
    _also_read_from(homes)
    module = sys.modules["ai"] = ModuleType("ai")
    module.__file__ = str(path)
    module.__path__ = [str(path.parent), str(Path.cwd() / "ai")]
    return module


def _install_stand_ins() -> None:
    gui = sys.modules["gui"] = ModuleType("gui")
    gui.__path__ = []
    for name in _GUI_MODULES:
        sys.modules[name] = sys.modules[f"gui.{name}"] = vars(gui)[name] = ModuleType(name)
    risktools = sys.modules["risktools"] = ModuleType("risktools")
    vars(risktools).update(
        {name: each for name, each in vars(classes).items() if name.startswith("Risk")},
        **{name: getattr(functions, name) for name in functions.__all__},
        # The original leaks its own imports, and agents rely on that.
        **{each.__name__: each for each in (json, math, random, xml, zipfile)},
        riskengine=sys.modules["riskengine"],
    )


def _also_read_from(homes: list[Path]) -> None:
    """Look in `homes` for a relative path that the working directory lacks. Writing is as usual."""
    exists = functools.partial(os.access, mode=os.F_OK)

    def located(path: Any) -> Any:
        name = os.fspath(path) if isinstance(path, os.PathLike) else path
        if not isinstance(name, str) or not name or exists(name):
            return path
        return next((str(home / name) for home in homes if exists(home / name)), path)

    def open_file(file: Any, mode: str = "r", *args: Any, **kwargs: Any) -> Any:
        only_reads = "r" in mode and "+" not in mode
        return plain_open(located(file) if only_reads else file, mode, *args, **kwargs)

    def or_file_at_home(test: Callable[..., bool]) -> Callable[..., bool]:
        # Files alone: a folder that exists only elsewhere would break a later write into it.
        return lambda path, **options: test(path, **options) or is_file(located(path))

    plain_open, is_file, list_folder = builtins.open, os.path.isfile, os.listdir
    vars(builtins)["open"] = vars(io)["open"] = open_file
    vars(os)["listdir"] = lambda path=".": list_folder(located(path))
    # numpy's text readers kept the plain `open` when they were imported.
    if reader := sys.modules.get("numpy.lib._datasource"):
        open_text = reader.open
        vars(reader)["open"] = lambda path, *args, **kwargs: open_text(
            located(path) if args[:1] == ("rt",) else path, *args, **kwargs
        )
    for owner, tests in ((os.path, ("exists", "isfile")), (Path, ("exists", "is_file"))):
        for test in tests:
            setattr(owner, test, or_file_at_home(getattr(owner, test)))
