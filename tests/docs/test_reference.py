"""docs/python.md against what the package exports."""

import importlib
import inspect
import re

import pytest

from tests.docs.manual import code_in, rows, section

MODULES = ["buckshot", "buckshot.widgets", "buckshot.tournament", "buckshot.risk"]


def listed(module):
    """Each row's entries, such as `Tube` or `advise(position, ...)`, with its description."""
    table = rows(section("docs/python.md", f"`{module}`"))
    return [(code_in(entries), description) for entries, description in table]


def name_of(entry):
    return entry.partition("(")[0]


def parameters(function):
    """As the page writes them, with no defaults or types."""
    signature = inspect.signature(function)
    bare = [p.replace(default=p.empty, annotation=p.empty) for p in signature.parameters.values()]
    return str(inspect.Signature(bare))


@pytest.mark.parametrize("module", MODULES)
def test_it_lists_exactly_the_public_names(module):
    names = [name_of(entry) for entries, _ in listed(module) for entry in entries]
    assert sorted(names) == sorted(importlib.import_module(module).__all__)


def test_the_arguments_are_the_real_ones():
    package = importlib.import_module("buckshot")
    calls = [entry for entries, _ in listed("buckshot") for entry in entries if "(" in entry]
    assert calls
    assert calls == [name + parameters(getattr(package, name)) for name in map(name_of, calls)]


def test_the_members_exist():
    members = [
        (getattr(importlib.import_module(module), name_of(entries[0])), member)
        for module in MODULES
        for entries, description in listed(module)
        for member in re.findall(r"`\.(\w+)", description)
    ]
    assert members
    missing = [
        (owner, member)
        for owner, member in members
        if not hasattr(owner, member) and member not in inspect.signature(owner).parameters
    ]
    assert missing == []
