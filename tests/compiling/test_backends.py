"""Every back end gives the same answers. Each runs in a process of its own."""

import os
import subprocess
import sys

import pytest

import buckshot as bs

NO_NUMBA = "import sys; sys.modules['numba'] = sys.modules['llvmlite'] = None\n"
NO_PRIVATE_PART = "import numba.core.compiler as c; del c.CompileResult._rebuild\n"
BROKEN_NUMBA = """
import sys
class Broken:
    def find_spec(self, name, *_):
        if name == "numba":
            raise ImportError("it needs an older NumPy")
sys.meta_path.insert(0, Broken())
"""

INTRINSICS = """
import numpy as np
from buckshot.compiling import jit
from buckshot.compiling.intrinsics import *

@jit.routine
def depth(word):
    return 0 if word == 0 else 1 + depth(word >> 1)

@jit.helper
def second(words):
    pointer = data_pointer(words)
    return prefetch(pointer, 1) + pointer[1]

@jit.kernel
def run(word, words):
    bits = bit_count(word), lowest_bit(word), bit_length(word), depth(word)
    floats = float_to_word(1.5), word_to_float(0x3FE0 << 48)
    return bits, floats, wrapping_multiply(word, 2**62 + 2**58 + 1), int(second(words))

ready = jit.is_ready(run)
jit.load(run, 44, np.array([7, 8]))
print(jit.ENABLED, ready, run(44, np.array([7, 8])))
"""
ANSWERS = ((3, 2, 6, 6), (0x3FF8 << 48, 0.5), 12 * 2**58 + 44, 8)

POSITIONS = [
    ("p1=2/3[saw,mg] p2=2/3[beer,cig] tube=2L1B", "don"),
    ("p1=1/2[jam] p2=1/2[inv] p3=1/2 tube=1L1B", "mp"),
]
ADVICE = f"""
import buckshot as bs
for line, mode in {POSITIONS}:
    advice = bs.advise(line, bs.Rules.game(mode))
    print(advice.best, round(advice.value, 12), advice.states)
"""


def run(script, **environment):
    done = subprocess.run(
        [sys.executable, "-W", "error", "-c", script],
        env=os.environ | environment,
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 0, done.stderr
    return done


@pytest.mark.parametrize(
    ("setting", "environment", "compiles", "caches"),
    [
        ("", {}, True, True),
        (NO_PRIVATE_PART, {}, True, False),
        ("", {"NUMBA_DISABLE_JIT": "1"}, False, False),
        (NO_NUMBA, {}, False, False),
    ],
    ids=["numba", "plain njit", "disabled", "missing"],
)
def test_the_decorators_and_intrinsics_agree(tmp_path, setting, environment, compiles, caches):
    done = run(setting + INTRINSICS, BUCKSHOT_CACHE_DIR=str(tmp_path), **environment)
    assert (done.stdout, done.stderr) == (f"{compiles} {not compiles} {ANSWERS}\n", "")
    assert any(tmp_path.rglob("*.bin")) == caches


def test_a_numba_that_is_installed_but_broken_is_mentioned():
    done = run(BROKEN_NUMBA + INTRINSICS)
    assert done.stdout == f"False True {ANSWERS}\n"
    assert "it needs an older NumPy" in done.stderr


def test_advice_is_the_same_without_numba():
    compiled = [bs.advise(line, bs.Rules.game(mode)) for line, mode in POSITIONS]
    expected = [f"{each.best} {round(each.value, 12)} {each.states}" for each in compiled]
    assert run(NO_NUMBA + ADVICE).stdout.splitlines() == expected
