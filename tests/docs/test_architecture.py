"""docs/architecture.md against the source."""

import ast
import re

import pytest

from tests.docs.manual import ROOT, code_in, rows, section

PAGE = "docs/architecture.md"
ALLOWED = {
    code_in(package)[0]: set(code_in(imports))
    for package, _, imports in rows(section(PAGE, "Packages"))
}
FOLDERS = {path.parent.name: path.parent for path in ROOT.glob("buckshot/*/__init__.py")}
FOLDERS["widgets"] = ROOT / "widgets"


def imported(node, in_function=False):
    """The packages that running this code imports, except `draw` from within a function."""
    match node:
        case ast.If(test=ast.Name(id="TYPE_CHECKING")):
            return set()
        case ast.Import():
            names = [alias.name for alias in node.names]
        case ast.ImportFrom():
            names = [f"{node.module}.{alias.name}" for alias in node.names]
        case _:
            in_function |= isinstance(node, ast.FunctionDef)
            return set().union(
                *(imported(part, in_function) for part in ast.iter_child_nodes(node))
            )
    packages = {name.split(".")[1] for name in names if name.startswith("buckshot.")}
    return (packages & FOLDERS.keys()) - ({"draw"} if in_function else set())


def test_every_package_is_listed_below_those_that_it_imports():
    assert ALLOWED.keys() == FOLDERS.keys()
    order = list(ALLOWED)
    assert [name for at, name in enumerate(order) if not ALLOWED[name] <= set(order[:at])] == []


@pytest.mark.parametrize("package", ALLOWED)
def test_a_package_imports_what_its_row_says(package):
    sources = (ast.parse(file.read_bytes()) for file in FOLDERS[package].rglob("*.py"))
    assert set().union(*map(imported, sources)) - {package} == ALLOWED[package]


def test_the_steps_to_a_twelfth_item_name_real_code():
    steps = section(PAGE, "Adding a twelfth item").splitlines()
    files = {step: re.findall(r"`([\w/]+\.py)`", step) for step in steps}
    assert any(files.values())
    for step, named in files.items():
        source = "".join((ROOT / file).read_text(encoding="utf-8") for file in named)
        for name in re.findall(r"`(\w+)`", step) if named else ():
            assert name in source, step
