"""The oracle itself, against known answers."""

import json
from fractions import Fraction
from pathlib import Path

import pytest

from tests.oracle import TooManyStates, solve
from tests.oracle.effects import phone_odds
from tests.oracle.notation import read
from tests.oracle.rules import make_rules

CASES = Path(__file__).parent.parent / "cases" / "classic-values.jsonl"
MOST_STATES = 2000
ROWS = [json.loads(line) for line in CASES.read_text(encoding="utf-8").splitlines()]


@pytest.mark.parametrize(
    "row", [row for row in ROWS if row["states"] <= MOST_STATES], ids=lambda row: row["position"]
)
def test_matches_the_reference_solver(row):
    settings = {flag.replace("-", "_"): text for flag, text in row["flags"].items()}
    answer = solve(
        row["position"],
        mode=row["mode"],
        opponent=row["opponent"],
        reloads=row["reloads"],
        **settings,
    )
    values = {label: float(move_value) for label, move_value in answer.moves.items()}
    assert float(answer.value) == pytest.approx(row["value"], abs=1e-9)
    assert values == pytest.approx(row["moves"], abs=1e-9)
    assert answer.spends_only == set(row["spends_only"])


def test_gives_up_past_the_state_limit():
    with pytest.raises(TooManyStates):
        solve("p1=4[mg,saw] p2=4[beer] tube=3L3B", max_states=10)


# The reference solver knows only the classic model, so the game's rules are checked by reasoning.


def test_multiplayer_phone_is_useless_with_two_shells():
    line = "p1=1[phone] p2=1 tube=1L1B"
    assert solve(line, mode="mp").moves["use Burner Phone"] == 1
    game = solve(line, rules="game", mode="mp")
    assert game.moves["use Burner Phone"] == Fraction(1, 2)
    assert game.spends_only == {"use Burner Phone"}


def test_multiplayer_phone_names_the_third_to_the_seventh_shell():
    table = read("p1=1 p2=1 tube=4L4B").table
    odds = phone_odds(make_rules("game", "mp"), table, seat=1, size=8)
    assert {offset: 6 * chance for chance, offset in odds} == {2: 1, 3: 1, 4: 1, 5: 1, 6: 2}


@pytest.mark.parametrize(
    ("line", "label", "in_game"),
    [
        ("p1=2[jam] p2=2 p3=2 tube=1L1B cuffed=p2 restraintused", "use Jammer on p3", True),
        ("p1=2[rem] p2=2 tube=1L1B", "use Remote", True),
        ("p1=2[adr] p2=2 p3=0/2[saw] tube=1L1B", "steal Hand Saw from p3 and use it", True),
        ("p1=2[adr] p2=2 tube=1L1B", "use Adrenaline", False),
    ],
)
def test_multiplayer_moves_that_only_one_rule_set_allows(line, label, in_game):
    assert (label in solve(line, rules="game", mode="mp").moves) == in_game
    assert (label in solve(line, rules="classic", mode="mp").moves) != in_game


@pytest.mark.parametrize(("six", "five"), [(6, 5), (3, 2), (2, 1), (1, 1)])
def test_stage_three_is_valued_on_the_five_charge_scale(six, five):
    answer = solve(f"p1={six}/6 p2=4/6", rules="game", mode="story3")
    assert answer.value == Fraction(five, five + 3)


@pytest.mark.parametrize(("load", "lives", "shells"), [(1, 3, 5), (3, 3, 6), (4, 5, 7), (9, 5, 7)])
def test_stage_one_takes_the_next_load_from_its_list(load, lives, shells):
    options = {"rules": "game", "mode": "story1", "opponent": "dealer"}
    reloaded = solve(f"p1=2 p2=2 load={load}", reloads=1, **options)
    assert reloaded.value == solve(f"p1=2 p2=2 tube={lives}L{shells - lives}B", **options).value


def test_a_shell_of_unknown_type_is_still_known_to_the_seat_that_saw_it():
    # p2 fires a live chamber at p1, and a blank one at itself, followed by the live one at p1.
    assert solve("p1=1 p2=1 tube=1L1B turn=p2 known=p2:0?", rules="game").value == 0
    assert solve("p1=1 p2=1 tube=1L1B turn=p2", rules="game").value == Fraction(1, 2)
