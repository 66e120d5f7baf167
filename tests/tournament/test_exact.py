import functools
import os
import subprocess
import sys
from fractions import Fraction

import pytest

import buckshot as bs
from buckshot import tournament as t
from buckshot.common.estimates import wilson
from buckshot.tournament import Duel
from buckshot.tournament.builtin import HEURISTICS


@pytest.fixture(scope="module")
def result():
    return t.run(trials=20_000)


def test_known_values(result):
    assert result.cell("greedy", "safe", Duel()).exact == pytest.approx(0.347755, abs=5e-7)
    assert result.cell("Safe", "Greedy", Duel()).exact == pytest.approx(0.700816, abs=5e-7)
    assert result.cell("optimal", "optimal", Duel()).exact == pytest.approx(93 / 175)


def test_the_mirror_cell_is_not_the_complement(result):
    duel = Duel(blank=1, health=5)
    both = result.cell("scared", "safe", duel).exact + result.cell("safe", "scared", duel).exact
    assert both - 1 == pytest.approx(0.28)


def test_every_simulated_cell_agrees_with_its_exact_value(result):
    assert len(result.cells) == 6 * 11 * 11
    confidence = 1 - 0.001 / len(result.cells)
    for cell in result.cells:
        assert wilson(cell.first_wins, cell.trials, confidence).covers(cell.exact), cell


def test_exact_values_match_a_recursion_in_fractions():
    def solve(names):
        @functools.cache
        def wins(seat, live, blank, own, other):
            if not own or not other:
                return Fraction(own > 0)
            if not live + blank:
                live, blank = 2, 3
            aim = Fraction(HEURISTICS[names[seat]](t.GameState(live, blank, own, other)))
            total = 0
            if live:
                total += live * aim * (1 - wins(1 - seat, live - 1, blank, other, own - 1))
                total += live * (1 - aim) * (1 - wins(1 - seat, live - 1, blank, other - 1, own))
            if blank:
                total += blank * aim * wins(seat, live, blank - 1, own, other)
                total += blank * (1 - aim) * (1 - wins(1 - seat, live, blank - 1, other, own))
            return total / (live + blank)

        return wins(0, 2, 3, 3, 3)

    for cell in t.run(list(HEURISTICS), Duel(live=2, blank=3), trials=0).cells:
        assert cell.exact == pytest.approx(float(solve((cell.first, cell.second))), abs=1e-12)


@pytest.mark.parametrize("duel", [*t.EXPERIMENTS, Duel(live=1, blank=3, health=2)], ids=str)
def test_the_main_engine_gives_the_same_minimax_value(duel):
    load = f"{duel.live}L{duel.blank}B"
    rules = bs.Rules.game("story1", loads=load, reload_turn="keep")
    seat = f"{duel.health}/{duel.health}"
    advice = bs.advise(f"p1={seat} p2={seat} tube={load} turn=p1", rules, opponent="solver")
    assert advice.exact
    assert t.run("optimal", duel, trials=0).cells[0].exact == pytest.approx(advice.value, abs=1e-9)


def test_nobody_does_better_than_the_best_response(result):
    table = t.exploitability(duels=Duel()).set_index("strategy")
    assert table.exploitability["optimal"] == 0
    assert table.exploitability["suicidal"] == 0.5
    for cell in result.cells[:121]:
        assert table.as_first[cell.first] <= cell.exact + 1e-12
        assert table.as_second[cell.second] <= 1 - cell.exact + 1e-12


def test_a_sweep_and_the_first_movers_edge():
    edges = t.sweep(live=1, blank=[0, 1, 2], health=1).first_mover_edge()
    assert list(edges.edge) == pytest.approx([1 / 2, 0, 1 / 6])


def test_a_count_depends_on_the_seed_and_not_on_threads_or_the_field(result):
    def count(**options):
        small = t.run(["safe", "random"], Duel(), trials=20_000, **options)
        return small.cell("random", "safe").first_wins

    assert count(threads=1) == count(threads=3) == result.cell("random", "safe", Duel()).first_wins
    assert count(seed=1) != count()


def test_plain_python_gives_the_same_counts():
    call = "t.run(['random', 'optimal'], t.Duel(health=2), trials=1100).cells"
    printed = subprocess.run(
        [
            sys.executable,
            "-W",
            "error::RuntimeWarning",
            "-c",
            f"import buckshot.tournament as t; print({call})",
        ],
        env=os.environ | {"NUMBA_DISABLE_JIT": "1"},
        capture_output=True,
        encoding="utf-8",
    )
    assert printed.stdout.strip() == str(eval(call)), printed.stderr
