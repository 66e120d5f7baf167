"""The opponent "rivals": exact where it can be checked, and consistent everywhere."""

import itertools
import random

import numpy as np
import pytest

import buckshot as bs
from tests.oracle.rivals import solve_rivals
from tests.solver.rivals_positions import MP, played, small_table

LOADS = [(1, 1), (2, 1), (3, 2)]
NO_DEAL = MP.replace(items_per_load=0, loads=",".join(f"{live}L{blank}B" for live, blank in LOADS))
ITEMS = [item.token for item in MP.item_pool]


def by_move(advice):
    return {str(row.move): row.value for row in advice.moves}


def test_rivals_are_the_default_in_the_games_multiplayer_only():
    line = "p1=2/3 p2=2/3 p3=2/3 tube=2L1B"
    assert bs.advise(line, MP).opponent == "rivals"
    assert bs.advise(line, bs.Rules.classic("mp"), reloads=0).opponent == "solver"
    assert bs.advise(line, MP, opponent="minimiser").chances is None


def test_a_table_worked_by_hand():
    # Shooting p3 leaves p2 to shoot p1. Shooting p2 leaves it lost whatever it does, and two of
    # its three shots hand the gun to p3.
    advice = bs.advise("p1=1/2 p2=2/2 p3=1/2 tube=3L0B", MP)
    assert by_move(advice) == pytest.approx({"shoot p2": 1 / 3, "shoot p3": 0, "shoot self": 0})
    assert advice.chances == pytest.approx((1 / 3, 0, 2 / 3))


def test_four_seats_on_their_last_charge_are_not_lost():
    advice = bs.advise("p1=1/3 p2=1/3 p3=1/3 p4=1/3 tube=4L1B", MP)
    exact, _ = solve_rivals("p1=1/3 p2=1/3 p3=1/3 p4=1/3 tube=4L1B", LOADS)
    assert advice.value == pytest.approx(exact[0], abs=0.02) and advice.value > 0.2


def test_a_rivals_glasses_lower_our_chance_in_a_duel():
    # At a larger table they may not: the other seats turn on whoever leads.
    for seed in range(10):
        table = bs.Table(MP, seed=seed)
        bare = table.view("p1")
        armed = bare.replace_seat("p2", hand=(*bare.seat("p2").hand, "mg", "mg"))
        usual = bs.advise(bare, MP).value
        assert bs.advise(armed, MP).value < usual or usual == 1


@pytest.mark.parametrize("seed", range(30))
def test_it_agrees_with_the_oracle_when_no_items_are_dealt(seed):
    line = small_table(random.Random(seed), ITEMS, most_items=seed % 2, most_shells=3)
    chances, after_moves = solve_rivals(line, LOADS)
    mover = bs.Position.parse(line).turn
    advice = bs.advise(line, NO_DEAL, seat=mover)
    assert advice.complete and "network" not in advice.assumptions
    assert advice.chances == pytest.approx(chances, abs=1e-8), line
    assert by_move(advice) == pytest.approx({m: row[mover] for m, row in after_moves.items()})


@pytest.mark.parametrize(
    ("line", "best"),
    [
        ("p1=1/4[saw] p2=2/4[saw,saw,beer] tube=1L0B", "use Hand Saw"),
        ("p1=1/4[mg,inv] p2=1/4[adr,med] tube=3L4B", "use Magnifying Glass"),
        ("p1=1/4[adr,mg] p2=1/4[inv] p3=0/4 tube=3L4B", None),
        ("p1=1/4[jam,saw] p2=3/4[saw,cig] tube=2L0B", None),
        ("p1=1/4[adr,adr,mg,beer,cig,phone] p2=2/4[saw,med,rem] p3=0/4[inv] tube=4L4B", None),
        ("p1=3/3 p2=1/3 p3=1/3 tube=4L0B", None),
    ],
)
def test_a_certain_win_is_quoted_at_one_and_then_won(line, best):
    advice = bs.advise(line, MP)
    assert advice.value == 1 and advice.chances[0] == 1
    assert best in (None, str(advice.best))
    seats = len(advice.chances)
    assert bs.batch(8, MP, start=line, opponent="random", seats=seats, progress=False).wins == 8


@pytest.mark.parametrize("seed", range(40))
def test_exactly_the_wins_that_no_rival_can_prevent_in_this_load_are_certain(seed):
    rng = random.Random(seed)
    hand, rivals = (",".join(rng.choices(ITEMS, k=size)) for size in (4, 1))
    rival = f"p2={rng.randint(1, 2)}/3[{rivals}]"
    line = f"p1=2/3[{hand}] {rival} tube={rng.randint(1, 2)}L{rng.randint(0, 1)}B"
    # By share of the charges, only a finished round is worth 1. A rival with no glass or phone has
    # the same moves as the minimiser, and with one it cannot undo a certain win.
    proved = bs.advise(line, MP.replace(horizon="charge_share"), opponent="minimiser")
    certain = {move for move, value in by_move(proved).items() if value > 1 - 1e-12}
    assert {move for move, value in by_move(bs.advise(line, MP)).items() if value == 1} == certain


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_the_chances_add_up_and_so_do_the_seats_own_quotes(seats):
    shared_views = 0
    for table in itertools.islice(played(seats, 5), 0, 120, 3):
        views = [table.view(seat) for seat in list(bs.Seat)[:seats]]
        answers = [
            bs.advise(view, MP, seat=seat) for seat, view in zip(bs.Seat, views, strict=False)
        ]
        for advice in answers:
            assert sum(advice.chances) == pytest.approx(1)
            assert advice.chances[advice.seat] == advice.value
        if not any(seat.known or seat.phoned for view in views for seat in view.seats):
            shared_views += 1
            assert sum(advice.value for advice in answers) == pytest.approx(1, abs=1e-6)
    assert shared_views > 5


def renumbered(position, order):
    """Return the same table with the seat `order[i]` numbered i, by a rotation or a reflection."""
    kept = (order[1] - order[0]) % len(order) == 1
    seats = tuple(position.seats[seat] for seat in order)
    turn = bs.Seat(order.index(position.turn))
    return position.replace(seats=seats, turn=turn, clockwise=position.clockwise == kept)


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_no_answer_depends_on_how_the_seats_are_numbered(seats):
    for number, table in enumerate(itertools.islice(played(seats, 5), 0, 120, 4)):
        seat, step = number % seats, (1, -1)[number // seats % 2]
        order = [(1 + number // 2 + step * place) % seats for place in range(seats)]
        view = table.view(bs.Seat(seat))
        first = bs.advise(view, MP, seat=bs.Seat(seat))
        second = bs.advise(renumbered(view, order), MP, seat=bs.Seat(order.index(seat)))
        assert second.chances == pytest.approx(np.take(first.chances, order), abs=1e-6), str(view)
        values = [[row.value for row in each.moves] for each in (first, second)]
        assert values[0] == pytest.approx(values[1], abs=1e-6), str(view)


@pytest.mark.parametrize("turn", ["p1", "p2", "p3"])
def test_no_answer_depends_on_a_shell_that_only_a_rival_has_seen(turn):
    line = f"p1=2/3[mg,saw] p2=3/3[beer,inv] p3=2/3[jam] tube=2L2B turn={turn} known=p2:0"
    live, blank, untold = (bs.advise(line + shell, MP) for shell in "LB?")
    assert by_move(live) == by_move(blank) == by_move(untold)
    assert live.chances == blank.chances == untold.chances


def test_the_small_print_names_the_opponent_and_any_fallback():
    line = "p1=2/3[saw] p2=3/3 p3=3/3 tube=2L2B"
    usual = bs.advise(line, MP)
    assert "rivals" in usual.assumptions and "learnt these rules" in usual.assumptions
    assert "no forecast against people" in usual.full_assumptions
    house = bs.advise(line, MP.replace(item_limit=4)).assumptions
    assert "the network of standard multiplayer" in house
    assert "buckshot fit --quick --mode mp --opponent rivals --seats 3 --item-limit 4" in house
    assert "scaled down to 8" in bs.advise("p1=20/20 p2=12/20 tube=2L2B", MP).assumptions


@pytest.mark.parametrize(
    ("line", "chances"),
    [
        ("p1=0/3 p2=2/3 p3=0/3 tube=1L1B turn=p2", (0, 1, 0)),
        ("p1=0/3 p2=1/3 p3=1/3 tube=1L0B turn=p2", (0, 1, 0)),
    ],
)
def test_a_seat_that_is_out_has_no_chance(line, chances):
    assert bs.advise(line, MP).chances == chances


def test_an_empty_tube_is_valued_for_every_seat():
    advice = bs.advise("p1=3/3 p2=3/3 p3=1/3 tube=0L0B", MP)
    assert not advice.moves and advice.chances[2] < min(advice.chances[:2])


def test_a_horizon_serves_only_its_own_kind_of_opponent():
    from buckshot.solver.horizon_store import nearest_shipped

    line, old = "p1=2/3 p2=3/3 tube=1L1B", nearest_shipped(MP, "solver", 2)
    assert bs.advise(line, MP, horizon=old).opponent == "solver"
    with pytest.raises(bs.RulesError, match="only rivals use a value network"):
        bs.advise(line, MP, opponent="rivals", horizon=old)
