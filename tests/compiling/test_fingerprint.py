"""Which edits make a kernel compile again."""

import importlib
import sys

import pytest

from buckshot.compiling.fingerprint import fingerprint
from buckshot.engine import calls, hands, tube
from buckshot.risk.kernels import dice, odds

FILES = {
    "toy_entry": '''
import toy_tables
from buckshot.compiling.jit import kernel
from toy_parts import scaled

@kernel
def entry(number):
    """Return the answer."""
    return scaled(number) + toy_tables.shifted(number) + toy_tables.TABLE[1]
''',
    "toy_parts": '''
from buckshot.compiling.jit import helper, routine
from toy_tables import FACTOR, LIMITS, Colour, Pair

@helper
def scaled(number, extra=5):
    """Scale it."""
    # A comment.
    return FACTOR * countdown(number) + extra + Colour.RED.value + Pair(1, 2).left + LIMITS.right

@routine
def countdown(number):
    return sum([each + 6 for each in range(2)]) if number == 0 else countdown(number - 1)
''',
    "toy_tables": """
import enum, typing
import numpy as np
from buckshot.compiling.jit import helper

FACTOR = 3
UNUSED = 7
TABLE = np.arange(2000)

class Colour(enum.IntEnum):
    RED = 4

class Pair(typing.NamedTuple):
    left: int; right: int

LIMITS = Pair(8, 9)

@helper
def shifted(number):
    return number << 2
""",
}


@pytest.fixture
def fingerprint_after(tmp_path_factory, monkeypatch):
    def run(old="", new=""):
        assert not old or "".join(FILES.values()).count(old) == 1
        folder = tmp_path_factory.mktemp("source")
        for name, source in FILES.items():
            (folder / f"{name}.py").write_text(source.replace(old, new), encoding="utf-8")
        monkeypatch.syspath_prepend(folder)
        try:
            return fingerprint(importlib.import_module("toy_entry").entry)
        finally:
            for name in FILES:
                sys.modules.pop(name, None)

    return run


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("scaled(number) +", "scaled(number) -"),
        ("number << 2", "number << 3"),
        ("FACTOR = 3", "FACTOR = 3.0"),
        ("extra=5", "extra=6"),
        ("each + 6", "each + 7"),
        ("RED = 4", "RED = 5"),
        ("Pair(8, 9)", "Pair(8, 10)"),
        ("left: int; right: int", "right: int; left: int"),
        ("np.arange(2000)", "np.arange(2000); TABLE[1000] = 0"),
        ("@routine", "@helper"),
    ],
)
def test_an_edit_to_anything_that_is_reached_is_noticed(fingerprint_after, old, new):
    assert fingerprint_after(old, new) != fingerprint_after()


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Return the answer.", "Return it.\n\n    Really.\n    "),
        ("Scale it.", "Multiply it."),
        ("# A comment.", "# A longer\n    # comment."),
        ("UNUSED = 7", "UNUSED = 8"),
    ],
)
def test_other_edits_are_not(fingerprint_after, old, new):
    assert fingerprint_after(old, new) == fingerprint_after()


@pytest.mark.parametrize(
    ("module", "constant", "changed"),
    [
        (hands, "SLOT_BITS", [True, False]),
        (tube, "MAX_SEATS", [True, False]),
        (dice, "ATTACK_DICE", [False, True]),
    ],
)
def test_each_game_depends_on_its_own_code_alone(monkeypatch, module, constant, changed):
    kernels = calls._outcomes, odds.fight
    before = [fingerprint(kernel) for kernel in kernels]
    monkeypatch.setattr(module, constant, 99)
    assert [fingerprint(k) != old for k, old in zip(kernels, before, strict=True)] == changed
