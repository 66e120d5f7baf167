"""The Python reference lists exactly the public names, arguments and members.

Each name has a fourth-level heading. A function's entry starts with its call, which lists the
positional arguments. A bullet starts with what it describes, followed by a colon: `argument`,
`argument=default`, `.attribute`, `.method(arguments)`, or the `ClassName` of an error.
"""

import ast
import importlib
import inspect
import re
from dataclasses import dataclass, fields

import nbformat
import pytest

from buckshot import Rules
from tests.docs.manual import ROOT, code_in, section
from tests.release import interface

PAGE = "docs/reference/python.md"
MODULES = [
    "buckshot",
    *(f"buckshot.{name}" for name in ("envs", "studies", "widgets", "tournament", "risk")),
]

INTERNAL_ARGUMENTS = {"buckshot.risk:Log.of": ["forfeited"]}


@dataclass
class Entry:
    module: str
    name: str
    text: str

    def __str__(self):
        return f"{self.module}:{self.name}"

    @property
    def value(self):
        return getattr(importlib.import_module(self.module), self.name)

    @property
    def call(self):
        """The arguments of the call that starts the entry, or None if it starts with prose."""
        found = re.match(rf"\s*`{self.name}\((.*?)\)`", self.text)
        return found and found[1].split(", ")

    def bullets(self, first_character):
        """Return the terms that the bullets describe, if they start with that pattern."""
        heads = re.findall(r"^- ((?:`[^`]+`,?\s*)+):", self.text, re.MULTILINE)
        return [term for term in code_in(" ".join(heads)) if re.match(first_character, term)]

    @property
    def members(self):
        """Map each `module:Class.member` to its written arguments, or to None for an attribute."""
        terms = [re.fullmatch(r"(\.\w+)(?:\((.*)\))?", term) for term in self.bullets(r"\.")]
        return {f"{self}{term[1]}": term[2] for term in terms}


def entries(module):
    """Return the module's entries. A heading may be qualified, as `widgets.Review` is."""
    parts = re.split(r"^#### `(?:\w+\.)?(\w+)`\n", section(PAGE, f"`{module}`"), flags=re.MULTILINE)
    return [Entry(module, name, text) for name, text in zip(parts[1::2], parts[2::2], strict=True)]


ENTRIES = [entry for module in MODULES for entry in entries(module)]
CALLABLES = [entry for entry in ENTRIES if entry.call or inspect.isfunction(entry.value)]
MEMBERS = {name: written for entry in ENTRIES for name, written in entry.members.items()}


@pytest.mark.parametrize("module", MODULES)
def test_it_lists_exactly_the_public_names(module):
    names = [name for entry in entries(module) for name in (entry.name, *entry.bullets("[A-Z]"))]
    assert sorted(names) == sorted(importlib.import_module(module).__all__)


def test_every_entry_has_an_example():
    assert [str(entry) for entry in ENTRIES if "```python" not in entry.text] == []


@pytest.mark.parametrize("entry", CALLABLES, ids=str)
def test_the_arguments_and_defaults_are_the_real_ones(entry):
    real = inspect.signature(entry.value).parameters
    positional = [name for name, each in real.items() if each.kind.name in interface.POSITIONAL]
    assert entry.call == positional + ["..."] * (len(positional) < len(real))

    listed = dict(term.lstrip("*").partition("=")[::2] for term in entry.bullets("[a-z*]"))
    assert {*positional, *listed} == set(real)
    defaults = {name: ast.literal_eval(written) for name, written in listed.items() if written}
    assert defaults == {name: real[name].default for name in defaults}


def test_the_members_exist_and_take_the_written_arguments():
    stars = {"VAR_POSITIONAL": "*", "VAR_KEYWORD": "**"}
    real = interface.describe_names(MEMBERS)
    for member, parameters in real.items():
        if parameters is not None:
            internal = INTERNAL_ARGUMENTS.get(member, ())
            names = [stars.get(kind, "") + name for name, kind, _ in parameters]
            real[member] = ", ".join(name for name in names if name not in internal)
    assert real == MEMBERS


def test_every_released_member_is_still_documented():
    settings = {f"buckshot:Rules.{field.name}" for field in fields(Rules)}  # on the page of rules
    released = {name for name in interface.stored("names") if "." in name.partition(":")[2]}
    assert released - settings - set(MEMBERS) == set()


def test_it_mentions_every_name_of_risktools():
    written = set(re.findall(r"\w+", " ".join(code_in(section(PAGE, "`risktools`")))))
    names = {re.split("[:.]", name)[-1] for name in interface.stored("risktools")}
    assert names - written == set()


@pytest.mark.parametrize("path", sorted(ROOT.glob("notebooks/*.ipynb")), ids=lambda path: path.stem)
def test_a_notebook_imports_only_documented_names(path):
    documented = {str(entry) for entry in ENTRIES + entries("buckshot.solver")}
    documented |= {module.replace(".", ":") for module in MODULES}
    cells = nbformat.read(path, 4).cells
    source = "\n".join(cell.source for cell in cells if cell.cell_type == "code")
    imported = set()
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}:" if isinstance(node, ast.ImportFrom) else ""
            imported |= {prefix + alias.name for alias in node.names}
    ours = {name for name in imported if name.startswith("buckshot")}
    assert ours and ours <= documented
