import random

import pytest

import buckshot as bs
from buckshot.engine.calls import dealer_moves, legal_moves, outcomes
from buckshot.engine.packing import constants_of, pack, unpack, unpack_move
from buckshot.engine.state import DEALER, MOVER, living_count, shared
from buckshot.engine.tube import shell_count


def random_position(rng, seats):
    hands = [",".join(map(str, rng.choices(list(bs.Item), k=rng.randint(0, 8)))) for _ in range(4)]
    tokens = [f"p{n + 1}={rng.randint(1, 4)}/4[{hands[n]}]" for n in range(seats)]
    live = rng.randint(1, 8)
    return bs.Position.parse(f"{' '.join(tokens)} tube={live}L{rng.randint(0, 8 - live)}B")


def after(line, label, rules):
    position = bs.Position.parse(line)
    state, constants = pack(position, rules), constants_of(position, rules)
    (move,) = (m for m in legal_moves(state, constants) if str(unpack_move(m, state)) == label)
    maxima = [seat.maximum for seat in position.seats]
    return {str(unpack(o.state, rules, maxima)): o.chance for o in outcomes(state, move, constants)}


@pytest.mark.parametrize("preset", [bs.Rules.game, bs.Rules.classic])
@pytest.mark.parametrize(
    ("mode", "seats", "scripted"),
    [("don", 2, True), ("story3", 2, True), ("don", 3, False), ("mp", 2, False), ("mp", 4, False)],
)
def test_chances_sum_to_one_and_states_survive_notation(preset, mode, seats, scripted):
    rng, rules = random.Random(1), preset(mode, med_success=0.3)
    for _ in range(60):
        position = random_position(rng, seats)
        state, constants = pack(position, rules), constants_of(position, rules)
        while shell_count(state) and living_count(state) > 1:
            written = bs.Position.parse(str(unpack(state, rules, [4] * seats)))
            assert pack(written, rules) == state
            if scripted and shared(state, MOVER) == DEALER:
                moves, chances = zip(*dealer_moves(state, constants), strict=True)
                assert sum(chances) == 1
            else:
                moves = legal_moves(state, constants)
            results = [outcomes(state, move, constants) for move in moves]
            for branches in results:
                assert sum(branch.chance for branch in branches) == pytest.approx(1, abs=1e-12)
            state = rng.choice(rng.choice(results)).state


def test_beer_on_the_last_shell_passes_the_turn_only_in_the_games_multiplayer():
    line = "p1=2[beer] p2=2 tube=1L0B"
    assert after(line, "use Beer", bs.Rules.game("mp")) == {"p1=2/2 p2=2/2 tube=0L0B turn=p2": 1}
    assert after(line, "use Beer", bs.Rules.classic("mp")) == {"p1=2/2 p2=2/2 tube=0L0B turn=p1": 1}


@pytest.mark.parametrize(("charges", "left"), [(6, 4), (5, 3), (4, 1), (3, 1), (2, 0), (1, 0)])
def test_a_sawed_shot_in_stage_three_cuts_the_wire_before_it_kills(charges, left):
    (line,) = after(f"p1=6 p2={charges}/6 tube=1L0B sawed", "shoot p2", bs.Rules.game("story3"))
    assert bs.Position.parse(line).seat("p2").charges == left


@pytest.mark.parametrize(
    ("mode", "mover", "shares"),
    [
        ("don", "p1", [1, 1, 1, 1, 1, 2, 0]),
        ("don", "p2", [1, 1, 1, 1, 1, 1, 1]),
        ("mp", "p2", [0, 1, 1, 1, 1, 2, 0]),
    ],
)
def test_which_of_eight_shells_a_phone_names(mode, mover, shares):
    line = f"p1=2[phone] p2=2[phone] tube=8L0B turn={mover}"
    results = after(line, "use Burner Phone", bs.Rules.game(mode))
    named = {bs.Position.parse(at).seat(mover).known[0][0]: p for at, p in results.items()}
    expected = [share / sum(shares) for share in shares]
    assert [named.get(offset, 0) for offset in range(1, 8)] == pytest.approx(expected)
