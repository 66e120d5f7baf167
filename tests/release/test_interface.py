"""Programs and notebooks written against the release keep working."""

import pytest

from tests.release import interface
from tests.release.interface import command_changes, name_changes, parameters, stored


def test_documented_names_keep_their_members_and_parameters():
    released = stored("names")
    # Unadapted prices were misleading. Every call still works, and `refit=False` still gives them.
    corrected = ["buckshot:sensitivity: refit was False, and is now None"]
    assert name_changes(released, interface.describe_names(released)) == corrected


def test_risktools_keeps_its_names_and_parameters():
    assert name_changes(stored("risktools"), interface.describe_risktools()) == []


def test_commands_keep_their_flags_and_choices():
    assert command_changes(stored("commands"), interface.describe_commands()) == []


@pytest.mark.parametrize(("statement", "attributes"), stored("notebook_imports").items())
def test_what_the_released_notebooks_import_still_resolves(statement, attributes):
    exec("\n".join([statement, *attributes]), {})


@pytest.mark.parametrize(
    ("function", "changes"),
    [
        (lambda a, b=1, *, c=2: 0, []),
        (lambda a, b=1, d=0, *, e=0, c=2: 0, []),
        (lambda a, b=1: 0, ["f: c is gone"]),
        (lambda z, b=1, *, c=2: 0, ["f: a is gone", "f: z is required"]),
        (lambda b=1, a=0, *, c=2: 0, ["f: a has moved", "f: b has moved"]),
        (lambda a, b=5, *, c=2: 0, ["f: b was 1, and is now 5"]),
        (lambda a, *, b=1, c=2: 0, ["f: b is now KEYWORD_ONLY"]),
        (lambda a, b=1, *, c=2, d: 0, ["f: d is required"]),
    ],
)
def test_only_compatible_parameters_pass_the_comparison(function, changes):
    released = {"f": parameters(lambda a, b=1, *, c=2: 0)}
    assert name_changes(released, {"f": parameters(function), "added": None}) == changes


def test_a_missing_name_or_member_fails_the_comparison():
    released = {"buckshot:absent": None, "buckshot:Table.absent": None}
    changes = name_changes(released, interface.describe_names(released))
    assert changes == ["buckshot:absent is gone", "buckshot:Table.absent is gone"]


def test_a_missing_command_or_flag_fails_the_comparison():
    released = {"run": ["--fast"]}
    assert command_changes(released, {"run": ["--fast", "--new"], "added": ["-h"]}) == []
    assert command_changes(released, {"run": ["--quick"]}) == ["run --fast is gone"]
    assert command_changes(released, {}) == ["run --fast is gone"]
