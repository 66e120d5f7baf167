from buckshot.compiling import jit
from buckshot.risk.kernels import play
from buckshot.tournament import kernels as duel_kernels


def test_games_share_no_kernel_source_but_the_decorators():
    risk, duel, roulette = (set(jit._kernel_sources(g)) for g in ("risk", "tournament", "roulette"))
    assert {path.name for path in risk & roulette | duel & roulette | risk & duel} == {"jit.py"}
    assert {"rule_kernels.py", "layout_kernels.py"} <= {path.name for path in risk}


def test_a_kernel_is_cached_with_its_own_game():
    assert jit._game_of(play.step) == "risk"
    assert jit._game_of(duel_kernels.back_up) == "tournament"
    assert jit._game_of(jit.kernel) == "roulette"
