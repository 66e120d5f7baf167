"""Seeds, legality, and what a seat is shown."""

import random

import pytest

from buckshot import IllegalMoveError, Position, PositionError, Rules, RulesError, Seat, Table
from buckshot.common.streams import stream
from buckshot.engine.calls import outcomes
from buckshot.engine.state import PINNED, SEEN, of_seat, shared
from buckshot.knowledge.request import make_request
from buckshot.knowledge.starts import starts_of
from buckshot.model.events import Acted, Loaded, Thought
from buckshot.play.round import play_round
from buckshot.solver.advise import choices

SET_UPS = [
    (Rules.game(), 2, "dealer"),
    (Rules.game("story3"), 2, "dealer"),
    (Rules.game("story2", item_pool="mg, beer, inv, adr, phone"), 2, "dealer"),
    (Rules.game(), 3, "solver"),
    (Rules.game("mp"), 4, "solver"),
    (Rules.classic(clear_cuffs=False, reload_turn="dealer"), 2, "dealer"),
    (Rules.classic("mp"), 3, "solver"),
]


def moments(table, rng):
    """Play at random, stopping before each act and at the end."""
    while not table.is_over:
        yield table
        if table.dealer_to_move:
            table.play_dealer()
        else:
            table.play(rng.choice(table.legal_moves()))
    yield table


def loads_of(table):
    return [event for event in table.events() if isinstance(event, Loaded)]


def test_a_seed_replays_exactly_and_another_differs():
    first, again, other = (
        play_round(["random", "dealer"], seed=seed).table.events()
        for seed in ((7, 2**70), (7, 2**70), (7, 1))
    )
    assert first == again != other


def test_the_streams_never_change():
    assert stream((1, 2), "deal", 3, Seat.P2).random() == 0.40636808861169227


@pytest.mark.parametrize("seed", [-1, 1.5, "3", (), (1, -1), True, None])
def test_a_bad_seed_is_refused(seed):
    with pytest.raises(RulesError, match="seed"):
        Table(seed=seed)


def test_two_players_meet_the_same_loads_and_uncapped_deals():
    rules, compared = Rules.classic(items_per_load=1, charges=8), 0
    for seed in range(10):
        players = ("random", "baseline")
        tables = [play_round([player, "dealer"], rules, seed=seed).table for player in players]
        for one, other in zip(*map(loads_of, tables), strict=False):
            assert one == other or one.number > 8
            compared += 1
    assert compared > 30


@pytest.mark.parametrize(("rules", "seats", "opponent"), SET_UPS)
def test_every_view_can_be_advised_and_offers_the_tables_moves(rules, seats, opponent):
    for seed in range(4):
        table = Table(rules, seed=seed, seats=seats, opponent=opponent)
        for _ in moments(table, random.Random(seed)):
            for seat in list(Seat)[:seats]:
                view = table.view(seat)
                assert Position.parse(str(view)) == view
                request = make_request(view, rules, opponent if seat is Seat.P1 else "solver", seat)
                if seat is table.mover and not table.dealer_to_move:
                    offered = choices(request, starts_of(request))
                    assert offered == list(table.choices().values())


@pytest.mark.parametrize(("rules", "seats", "opponent"), SET_UPS)
def test_steps_follow_the_engine_and_pin_only_what_was_seen(rules, seats, opponent):
    for seed in range(8):
        players = ["random", "dealer"] if opponent == "dealer" else ["random"] * seats
        table = play_round(players, rules, seed=seed).table
        for before, move, branch, after, _ in table.steps:
            assert (branch, after) in [
                (o.branch, o.state) for o in outcomes(before, move, table.constants)
            ]
            seen = 0
            for seat in range(seats):
                seen |= of_seat(after, seat, SEEN)
            assert shared(after, PINNED) == seen


@pytest.mark.parametrize(
    ("start", "opponent"),
    [
        ("p1=3/3[beer,inv] p2=2/3[phone,mg,cig,cuff,inv] tube=2L3B turn=p2", "dealer"),
        ("p1=3/3[cig] p2=2/3[cig,phone,adr] tube=2L2B turn=p2 inverted phoned=p2@5", "dealer"),
        ("p1=2/2[mg] p2=2/2[mg,phone] tube=2L2B turn=p2 known=p2:1?", "solver"),
    ],
)
def test_a_view_depends_only_on_what_that_seat_has_seen(start, opponent):
    views, secrets = {}, {}
    for seed in range(60):
        table = Table(seed=seed, start=start, opponent=opponent)
        for _ in moments(table, random.Random(seed % 2)):
            if table.load > 1:
                break
            seen = table.events("p1")
            assert views.setdefault(seen, table.view("p1")) == table.view("p1")
            secrets.setdefault(seen, set()).add(table.events())
    assert sum(len(hidden) > 1 for hidden in secrets.values()) >= 3


def test_another_seats_looks_show_without_their_results():
    table = Table(start="p1=2 p2=2[phone,mg] tube=2L3B turn=p2")
    private = [*table.play_dealer(), *table.play_dealer()]
    seen = "p1=2/2 p2=2/2 tube=2L3B turn=p2 known=p2:0? phoned=p2@5 dealer=seen"
    assert str(table.view("p1")) == seen
    assert all("[private to p2" in str(event) for event in private)
    assert list(map(str, table.events("p1")[1:])) == [
        "p2: use Burner Phone.",
        "p2: use Magnifying Glass.",
    ]


def test_the_dealer_gives_his_thoughts_and_his_rule():
    table = Table(start="p1=2 p2=2[saw] tube=2L0B turn=p2")
    thought, act = table.play_dealer()
    assert isinstance(thought, Thought) and thought.reason == "counts"
    assert isinstance(act, Acted) and "believes that the chamber is live" in act.rule
    assert not table.view("p1").seat("p2").known


def test_an_illegal_move_changes_nothing():
    table = Table(start="p1=2[saw,beer,saw] p2=2 tube=1L1B sawed")
    before = table.events(), table.state
    for move in ("use Hand Saw", "shoot p3", "use Beer #2", "", 3, None):
        with pytest.raises(IllegalMoveError):
            table.play(move)
    with pytest.raises(IllegalMoveError, match="p1's choice"):
        table.play_dealer()
    assert (table.events(), table.state) == before


@pytest.mark.parametrize(
    ("label", "left"), [("USE hand saw", "beer,saw"), ("use Hand Saw #2", "saw,beer")]
)
def test_a_label_picks_a_copy(label, left):
    table = Table(start="p1=2[saw,beer,saw] p2=2 tube=1L1B")
    table.play(label)
    assert f"p1=2/2[{left}]" in str(table.view("p1"))


def test_nobody_moves_for_the_dealer_or_after_the_end():
    table = Table(start="p1=1 p2=1 tube=1L0B turn=p2")
    with pytest.raises(IllegalMoveError, match="play_dealer"):
        table.play("shoot self")
    table.play_dealer()
    assert (table.winner, table.legal_moves()) == (Seat.P2, ())
    with pytest.raises(IllegalMoveError, match="over"):
        table.play("shoot self")


def test_an_empty_tube_takes_the_next_load():
    table = Table(Rules.game("story2"), start="p1=1/4[saw] p2=3/4 turn=p2 load=2")
    view = table.view("p1")
    assert (str(view.tube), view.load, view.turn, len(view.seats[0].hand)) == ("3L2B", 3, 0, 3)


def test_stage_three_shows_six_charges_and_cuts_the_wire():
    table = Table(Rules.game("story3"), start="p1=6/6 p2=3/6 tube=2L0B")
    table.play("shoot p2")
    assert table.view("p1").seat("p2").charges == 1
    assert Table(Rules.game("story3")).view("p1").seat("p1").charges == 6


def test_a_table_that_does_not_fit_is_refused():
    with pytest.raises(PositionError, match="2 seats, not 3"):
        Table(seats=3, start="p1=1 p2=1")
    with pytest.raises(RulesError, match="table of two"):
        Table(seats=3, opponent="dealer")
    with pytest.raises(PositionError, match="no p3"):
        Table().view("p3")
