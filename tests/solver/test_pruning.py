"""The shortcuts' switch, and the shortcuts under a fitted horizon, which the oracle lacks."""

from pathlib import Path

import pytest

import buckshot as bs
from buckshot.solver.kernels import shortcuts

OPENINGS = Path(__file__).parents[2] / "benchmarks" / "openings.txt"


def values_of(advice):
    return {row.move: row.value for row in advice.moves}


@pytest.mark.parametrize(("mode", "opponent"), [("don", "dealer"), ("mp", "minimiser")])
def test_shortcuts_save_states_and_change_no_value_under_a_fitted_horizon(
    mode, opponent, monkeypatch
):
    positions = map(bs.Position.parse, OPENINGS.read_text(encoding="utf-8").splitlines())
    small = [p for p in positions if sum(len(seat.hand) for seat in p.seats) <= 7][:120]
    pruned = [bs.advise(position, bs.Rules.game(mode), opponent=opponent) for position in small]
    monkeypatch.setattr(shortcuts, "ENABLED", False)
    whole = [bs.advise(position, bs.Rules.game(mode), opponent=opponent) for position in small]
    for fast, slow in zip(pruned, whole, strict=True):
        assert values_of(fast) == pytest.approx(values_of(slow), abs=1e-12)
    assert sum(each.states for each in pruned) < sum(each.states for each in whole)


@pytest.mark.parametrize(
    ("rival_hand", "reloads", "in_play"), [("mg", 0, False), ("beer", 0, True), ("mg", 1, True)]
)
def test_no_shortcut_is_taken_while_an_unknown_item_is_held_or_dealt(
    monkeypatch, rival_hand, reloads, in_play
):
    line = f"p1=2/3[saw,cig,cuff] p2=3/3[{rival_hand}] tube=2L1B"

    def states():
        return bs.advise(line, bs.Rules.classic(), reloads=reloads).states

    with_shortcuts = states()
    monkeypatch.setattr(shortcuts, "UNKNOWN_ITEMS", 2**bs.Item.BEER)
    with_unknown_beer = states()
    monkeypatch.setattr(shortcuts, "ENABLED", False)
    without_shortcuts = states()
    assert with_shortcuts < without_shortcuts
    assert with_unknown_beer == (without_shortcuts if in_play else with_shortcuts)
