"""Keeps working the internal imports that users' copies of released notebooks make."""

from __future__ import annotations

import pkgutil
import sys
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType

# For each module that no longer exists, where each name that a notebook took from it is now.
_MOVED = {
    "buckshot.analysis.intervals": {
        "Moments": "buckshot.common.estimates:Moments",
        "wilson": "buckshot.common.estimates:wilson",
    },
    "buckshot.analysis.reports": {"points": "buckshot.common.formatting:format_difference"},
    "buckshot.draw.batches": {"estimates_figure": "buckshot.draw.figures:estimates_figure"},
    "buckshot.draw.risk_charts": {
        name: f"buckshot.risk.draw.charts:{name}"
        for name in ("battle_figure", "changes_figure", "exchange_figure")
    },
}


class _MovedModules(MetaPathFinder, Loader):
    """Builds a module of `_MOVED` when it is imported."""

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name in _MOVED else None

    def exec_module(self, module: ModuleType) -> None:
        for name, place in _MOVED[module.__name__].items():
            setattr(module, name, pkgutil.resolve_name(place))


def install() -> None:
    """Let Python import the modules that have moved."""
    sys.meta_path.append(_MovedModules())
