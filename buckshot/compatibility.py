"""Serves the internal imports that users' copies of released notebooks make."""

from __future__ import annotations

import sys
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from pkgutil import resolve_name
from types import ModuleType

# Each module that no longer exists, and the modules that now hold its contents.
_MOVED = {
    "analysis.intervals": ["common.estimates"],
    "analysis.reports": [],
    "draw.batches": ["draw.figures"],
    "draw.items": ["draw.comparisons", "draw.cheat_sheet"],
    "draw.reliability": ["draw.comparisons", "draw.rounds"],
    "draw.risk_charts": ["risk.draw.charts"],
    "studies.cheat_sheet": ["studies.item_worth.cheat_sheet"],
    "studies.items": ["studies.item_worth.items"],
    "studies.items_mistakes": ["studies.item_worth.mistakes"],
    "studies.items_words": ["studies.wording"],
    "studies.printed": ["studies.cpp_solver.published_values"],
    "studies.published": ["studies.cpp_solver.replication"],
    "studies.quirks": ["studies.item_worth.quirks"],
}
# The functions of those modules that now have another name.
_RENAMED = {
    "analysis.reports": {"points": "common.formatting:format_difference"},
    "studies.cheat_sheet": {"won": "studies.summaries:win_rate"},
    "studies.published": {
        "beside": "studies.cpp_solver.replication:compare_values",
        "chair": "studies.cpp_solver.replication:reload_turn_values",
        "percent": "studies.wording:short_percent",
        "points": "studies.wording:unsigned_points",
    },
}


class _MovedModules(MetaPathFinder, Loader):
    """Builds a module of `_MOVED` when it is imported."""

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        package, _, old = name.partition(".")
        return ModuleSpec(name, self) if package == "buckshot" and old in _MOVED else None

    def exec_module(self, module: ModuleType) -> None:
        old = module.__name__.removeprefix("buckshot.")
        for new in _MOVED[old]:
            members = vars(resolve_name(f"buckshot.{new}"))
            vars(module).update({name: members[name] for name in members if name[0] != "_"})
        for name, place in _RENAMED.get(old, {}).items():
            setattr(module, name, resolve_name(f"buckshot.{place}"))


def install() -> None:
    """Let Python import the modules that have moved."""
    sys.meta_path.append(_MovedModules())
