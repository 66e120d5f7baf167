"""The imports that are forbidden. docs/architecture.md gives the reasons."""

import ast
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]

# A package must not import one that comes after it.
LAYERS = [
    *("common", "compiling", "model", "engine", "knowledge", "solver", "play", "analysis"),
    *("envs", "draw", "views", "tournament", "risk", "studies", "web", "publish", "widgets", "cli"),
]
# All that RISK and the tournament may import. None of it may import the main game.
SHARED = (
    *("common", "compiling", "draw.theme", "draw.markup", "draw.figures", "draw.forms"),
    "views.base",
)
SEPARATE_GAMES = ("risk", "tournament")
# Each of these libraries is forbidden everywhere but in the modules that start so.
CONFINED = {
    **dict.fromkeys(("numba", "llvmlite"), ("compiling",)),
    **dict.fromkeys(("gymnasium", "pettingzoo"), ("envs",)),
    **dict.fromkeys(("anywidget", "ipywidgets", "traitlets"), ("widgets", "publish", "cli")),
}


def within(module, *packages):
    return any(f"{module}.".startswith(f"{package}.") for package in packages)


def imports(node, in_function=False):
    """Yield each name that running this code imports, and whether a function does so."""
    match node:
        case ast.If(test=ast.Name(id="TYPE_CHECKING")):
            return
        case ast.Import():
            yield from ((alias.name, in_function) for alias in node.names)
        case ast.ImportFrom():
            yield from ((f"{node.module}.{alias.name}", in_function) for alias in node.names)
        case _:
            in_function |= isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)
            for child in ast.iter_child_nodes(node):
                yield from imports(child, in_function)


def is_forbidden(module, imported, in_function):
    """Whether `module`, named without `buckshot.`, must not import this full name."""
    library, _, target = imported.partition(".")
    if library == "threading":
        is_view = "views" in module.split(".") and module != "views.base.tasks"
        return is_view and target != "Event"
    if library != "buckshot":
        return not within(module, *CONFINED.get(library, [module]))
    package, target_package = module.partition(".")[0], target.partition(".")[0]
    if target_package in ("__version__", "notebooks"):
        return False
    if target_package not in LAYERS:  # A public name, which could come from any layer.
        return package not in ("studies", "widgets", "cli")
    if package in SEPARATE_GAMES:
        return not within(target, package, *SHARED)
    if within(module, *SHARED) and not within(target, *SHARED):
        return True
    if target_package == "draw" and in_function:  # A value's `plot()` or notebook display.
        return False
    return LAYERS.index(target_package) > LAYERS.index(package)


def forbidden_imports(module, source):
    found = imports(ast.parse(source))
    return [name for name, in_function in found if is_forbidden(module, name, in_function)]


def sources():
    for folder, root in (("buckshot", ROOT / "buckshot"), ("widgets", ROOT)):
        for path in (ROOT / folder).rglob("*.py"):
            parts = path.relative_to(root).with_suffix("").parts
            if len(parts) > 1:
                yield ".".join(parts), path.read_bytes()


def test_every_package_has_a_layer():
    assert {module.partition(".")[0] for module, _ in sources()} == set(LAYERS)


def test_no_module_makes_a_forbidden_import():
    found = {module: forbidden_imports(module, source) for module, source in sources()}
    assert {module: names for module, names in found.items() if names} == {}


@pytest.mark.parametrize(
    ("module", "source"),
    [
        ("model.rules", "from buckshot.engine import state"),
        ("model.position", "from buckshot.draw.table import table_html"),
        ("knowledge.request", "def search():\n    import buckshot.solver.search"),
        ("solver.advise", "import buckshot as bs"),
        ("risk.game", "from buckshot.model.rules import Rules"),
        ("risk.game", "def plot():\n    from buckshot.draw.advice import percent"),
        ("tournament.duel", "from buckshot.risk import Game"),
        ("draw.markup", "from buckshot.model.seats import Seat"),
        ("engine.bits", "import numba"),
        ("views.editor", "import ipywidgets"),
        ("risk.views.play", "from threading import Thread"),
    ],
)
def test_a_forbidden_import_is_found(module, source):
    assert len(forbidden_imports(module, source)) == 1


@pytest.mark.parametrize("game", SEPARATE_GAMES)
def test_a_separate_game_loads_nothing_of_the_main_one(game):
    code = f"import sys; from buckshot.{game} import *; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    ours = [name.removeprefix("buckshot.") for name in loaded if name.startswith("buckshot.")]
    allowed = (game, "compatibility", "data", *SHARED)
    assert game in ours
    assert [name for name in ours if name != "draw" and not within(name, *allowed)] == []


def test_the_manual_lists_the_layers_in_order():
    page = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
    assert re.findall(r"^\| `(\w+)` \|", page, re.MULTILINE) == LAYERS
