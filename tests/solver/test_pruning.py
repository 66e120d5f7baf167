"""The shortcuts' switch, and the shortcuts under a fitted horizon, which the oracle lacks."""

import random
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
        return bs.advise(line, bs.Rules.classic(), reloads=reloads, threads=1).states

    with_shortcuts = states()
    monkeypatch.setattr(shortcuts, "UNKNOWN_ITEMS", 2**bs.Item.BEER)
    with_unknown_beer = states()
    monkeypatch.setattr(shortcuts, "ENABLED", False)
    without_shortcuts = states()
    assert with_shortcuts < without_shortcuts
    assert with_unknown_beer == (without_shortcuts if in_play else with_shortcuts)


DEALERS = [{}, {"dealer_counts": False}, {"dealer_beer_memory": "belief"}, {"reload_turn": "keep"}]


def table_with_phones(rng):
    """Return a position in which the dealer may call several times, and may have called already."""
    items = ["phone", "phone", "adr", "beer", "inv", "saw", "mg", "cuff", "cig", "med"]
    ours, his = (",".join(rng.choices(items, k=rng.randint(1, 3))) for _ in range(2))
    live, blank = rng.randint(1, 3), rng.randint(2, 4)
    calls = ",".join(str(rng.randint(live + blank + 1, 8)) for _ in range(rng.randint(1, 3)))
    extras = [f"phoned=p2@{calls}", f"known=p1:{rng.randint(0, 2)}B", "cuffed=p2", "inverted"]
    seats = f"p1={rng.randint(1, 3)}/3[{ours}] p2={rng.randint(1, 3)}/3[{his},phone]"
    return f"{seats} tube={live}L{blank}B " + " ".join(e for e in extras if rng.random() < 0.3)


@pytest.mark.parametrize("dealer", DEALERS, ids=str)
def test_leaving_the_place_of_his_calls_open_changes_no_value(dealer, monkeypatch):
    rng, rules = random.Random(str(dealer)), bs.Rules.game(**dealer)
    lines = [table_with_phones(rng) for _ in range(150)]
    merged = [bs.advise(line, rules) for line in lines]
    monkeypatch.setattr(shortcuts, "ENABLED", False)
    for line, advice in zip(lines, merged, strict=True):
        assert values_of(advice) == pytest.approx(values_of(bs.advise(line, rules)), abs=1e-10), (
            line
        )


@pytest.mark.parametrize("tube", ["0L8B", "0L8B inverted", "8L0B", "1L7B"])
def test_a_dealer_may_know_every_shell(tube, monkeypatch):
    known = "known=p2:0?,1?,2?,3?,4?,5?,6? phoned=p2@8"
    line = f"p1=2/3[inv,beer] p2=3/3[inv,saw] tube={tube} {known}"
    merged = bs.advise(line)
    monkeypatch.setattr(shortcuts, "ENABLED", False)
    assert values_of(merged) == pytest.approx(values_of(bs.advise(line)), abs=1e-10)
