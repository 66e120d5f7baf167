import pickle

import pytest

from buckshot import PlayerError, Position, Rules, RulesError, Table, advise, play_round
from buckshot.model.limits import Limits
from buckshot.play.players import PLAYER_NAMES, make_player
from buckshot.solver.choose import Chooser


def pick(name, start, rules=None, **options):
    rules = rules or Rules.game()
    table = Table(rules, start=start)
    player = make_player(name, rules, table.opponent, **options)
    return str(player(table.view("p1"), table.legal_moves(), None))


@pytest.mark.parametrize(
    ("start", "move"),
    [
        ("p1=2[saw,cig] p2=1/2 tube=1L0B", "shoot p2"),
        ("p1=2[cig,saw] p2=2 tube=1L1B known=p1:0L", "use Hand Saw"),
        ("p1=2[mg,cig] p2=2 tube=1L1B", "use Cigarettes"),
        ("p1=2[mg,cuff,mg] p2=2 tube=1L1B", "use Magnifying Glass #1"),
        ("p1=2[saw,cuff] p2=2 tube=2L1B", "use Handcuffs on p2"),
        ("p1=2[saw] p2=2 tube=2L1B", "use Hand Saw"),
        ("p1=2[saw] p2=2 tube=2L1B inverted", "shoot self"),
        ("p1=2 p2=2 p3=2 tube=1L1B dir=ccw", "shoot p3"),
    ],
)
def test_the_baseline_follows_its_list(start, move):
    assert pick("baseline", start) == move


def test_the_solver_plays_the_advice():
    start = "p1=2/4[saw,mg] p2=4/4[beer,cuff] tube=2L3B"
    assert pick("solver", start) == str(advise(start).best)


@pytest.mark.parametrize(
    ("mode", "players", "node_limit"),
    [
        ("don", ["solver", "dealer"], 100_000),
        ("don", ["solver", "dealer"], 30),
        ("story3", ["classic", "dealer"], 2000),
        ("mp", ["solver", "solver", "solver"], 2000),
    ],
)
def test_a_shared_table_changes_no_choice(mode, players, node_limit):
    rules, saved = Rules.game(mode, items_per_load=2), 0
    for seed in range(2):
        table = Table(rules, seed=seed, seats=len(players))
        solver = make_player(
            players[0], rules, table.opponent, reloads=0, limits=Limits(node_limit)
        )
        with Chooser() as chooser:
            while not table.is_over:
                if table.dealer_to_move:
                    table.advance_dealer()
                    continue
                asked = table.view(table.mover), table.legal_moves()
                before = chooser._search
                shared, alone = solver.choose(*asked, chooser=chooser), solver.choose(*asked)
                saved += chooser._search is before
                if alone.complete or not shared.complete:
                    assert shared == alone._replace(value=pytest.approx(alone.value))
                table.play(shared.move)
    assert saved


def test_the_classic_player_reads_six_charges_as_its_five():
    rules = Rules.game("story3", med_heal=1)
    table = Table(rules, start="p1=4/6[cig] p2=3/6[saw] tube=2L2B")
    player = make_player("classic", rules, "dealer", reloads=0)
    classic = Rules.classic("story3", med_heal=1)
    advice = advise("p1=3/5[cig] p2=2/5[saw] tube=2L2B", classic, opponent="dealer", reloads=0)
    choice = player.choose(table.view("p1"), table.legal_moves())
    assert (choice.move, choice.value) == (advice.best, pytest.approx(advice.value))
    assert player.rules.med_heal == 1


def test_a_solver_whose_best_move_is_not_offered_takes_its_next_best():
    position = Position.parse("p1=2[saw] p2=2 tube=2L1B known=p1:0L")
    best, *rest = (row.move for row in advise(position).moves)
    assert make_player("solver", Rules.game())(position, tuple(rest), None) == rest[0] != best


@pytest.mark.parametrize("name", PLAYER_NAMES)
def test_built_in_players_can_be_pickled(name):
    player = make_player(name, Rules.game(), "dealer")
    assert pickle.loads(pickle.dumps(player)) == player


@pytest.mark.parametrize("mode", ["don", "story3", "mp"])
def test_searching_players_finish_a_round_in_any_seat(mode):
    played = play_round(["classic", "solver"], Rules.game(mode), reloads=0, node_limit=2000)
    assert played.table.is_over and len(played.quotes) == len(played.table.steps)


def test_a_users_function_may_answer_with_a_label():
    def always_attack(position, moves, rng):
        return "shoot p2"

    assert play_round([always_attack, "dealer"]).record().players == ("always_attack", "dealer")


@pytest.mark.parametrize("answer", [lambda: 1 / 0, lambda: None, lambda: "dance", list])
def test_a_failing_player_is_named_with_its_position(answer):
    def mine(position, moves, rng):
        return answer()

    with pytest.raises(PlayerError, match=r"mine \(p1\), at \"p1=2/2 p2=2/2 tube=1L1B"):
        play_round([mine, "dealer"], start="p1=2 p2=2 tube=1L1B")


@pytest.mark.parametrize(
    "players", [["dealer", "random"], ["random"], "solver", ["oracle", "dealer"]]
)
def test_a_bad_line_up_is_refused(players):
    with pytest.raises(RulesError):
        play_round(players)


def test_a_round_that_cannot_end_is_stopped():
    with pytest.raises(RulesError, match="did not end"):
        play_round([lambda *_: "use Beer"] * 2, Rules.game(loads="1L0B", item_pool="beer"))
