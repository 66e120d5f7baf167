"""A bandage that heals two charges, added to a copy of the package and run as plain Python."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import buckshot as bs

ITEMS, EFFECTS = "model/items.py", "engine/effects.py"
LAST = max(bs.Item)
MEMBER = ITEMS, f"    {LAST.name} = {LAST:d}\n", f"    BANDAGE = {LAST + 1}\n"
EFFECT = (
    EFFECTS,
    "    state = pay_for(state, move)\n",
    "    if item == Item.BANDAGE:\n        return _heal(state, mover, 2, rules)\n",
)
ADVISE = """
import buckshot as bs
from buckshot.draw.icons import item_icon

# p1 shoots p2 and is shot back. Healed from 1 to 4 first, it ends with 3 charges against 3.
line = "p1=1/4[band,cig] p2=4/4 tube=2L0B"
print(bs.advise(line, bs.Rules.classic(), opponent="solver", reloads=0).value)
# The blank lets p1 keep the turn, and it heals on the last shell.
line = "p1=1/4[band] p2=4/4 tube=1L1B known=p1:0B"
print(bs.advise(line, bs.Rules.classic(), opponent="solver", reloads=0).moves[1].value)
print(">B<" in item_icon(bs.Item.BANDAGE))
"""


def row(*arguments):
    return ITEMS, "\n_TRAITS = {\n", f"    Item.BANDAGE: ItemTraits({', '.join(arguments)}),\n"


@pytest.fixture
def run_with(tmp_path):
    def run(*edits):
        package = shutil.copytree(Path(bs.__file__).parent, tmp_path / "buckshot")
        for name, anchor, addition in edits:
            source = (package / name).read_text(encoding="utf-8")
            assert source.count(anchor) == 1
            (package / name).write_text(source.replace(anchor, anchor + addition), encoding="utf-8")
        return subprocess.run(
            [sys.executable, "-c", ADVISE],
            cwd=tmp_path,
            env=os.environ | {"NUMBA_DISABLE_JIT": "1"},
            capture_output=True,
            encoding="utf-8",
        )

    return run


@pytest.mark.parametrize("traits", [[], ["effect=ItemEffect.CHANGES_OWN_CHARGES"]])
def test_a_name_and_an_effect_are_enough(run_with, traits):
    done = run_with(MEMBER, row("'band'", "'Bandage'", *traits), EFFECT)
    assert (done.stdout.split(), done.stderr) == (["0.5", "0.5", "True"], "")


@pytest.mark.parametrize(
    ("edits", "message"),
    [
        ([MEMBER, EFFECT], "has no row"),
        ([MEMBER, row("'band'", "'Bandage'")], "has no effect"),
        ([MEMBER, row("'beer'", "'Bandage'"), EFFECT], "share the name 'beer'"),
        ([MEMBER, row("'band'", "'Bandage'", "'b'"), EFFECT], "share the key 'b'"),
        ([(*MEMBER[:2], "    BANDAGE = 3\n"), row("'band'", "'Bandage'"), EFFECT], "numbered"),
    ],
)
def test_a_missing_or_clashing_step_is_refused(run_with, edits, message):
    done = run_with(*edits)
    assert done.stdout == "" and message in done.stderr.splitlines()[-1]
