import pytest

import buckshot as bs
from buckshot.knowledge.request import make_request
from buckshot.solver.choose import best_move

TIES = {
    "lost": ("don", "p1=1/2 p2=2/2 tube=2L0B", ["shoot p2"]),
    "lost at three": ("mp", "p1=1/3 p2=1/3 p3=1/3 tube=3L0B", ["shoot p2", "shoot p3"]),
    "lost, with charges to spare": ("don", "p1=2 p2=4 tube=5L0B", ["shoot p2"]),
    "lost, but later with cuffs": ("don", "p1=1[cuff] p2=4 tube=4L0B", ["use Handcuffs on p2"]),
    "lost, but later with a smoke": ("don", "p1=1/2[cig] p2=4 tube=5L0B", ["use Cigarettes"]),
    "lost, with medicine": ("don", "p1=1/1[med] p2=4 tube=3L0B", ["shoot p2"]),
    "lost and sawed": ("don", "p1=2 p2=6 tube=5L0B sawed", ["shoot p2"]),
    "won": ("don", "p1=4 p2=1 tube=3L0B", ["shoot p2"]),
    "won, with medicine": ("don", "p1=3/4[med] p2=1 tube=3L0B", ["shoot p2"]),
    "won and sawed": ("don", "p1=4 p2=1 tube=3L0B sawed", ["shoot p2"]),
    "even": ("don", "p1=1 p2=1 tube=1L1B", ["shoot p2"]),
    "even, by way of an item": ("don", "p1=1[saw] p2=2 tube=1L1B", ["use Hand Saw"]),
}


@pytest.mark.parametrize(("mode", "line", "starred"), TIES.values(), ids=TIES)
def test_a_tie_goes_to_survival_and_then_to_hurting_a_rival(mode, line, starred):
    rules = bs.Rules.game(mode)
    advice = bs.advise(line, rules)
    assert [str(row.move) for row in advice.moves if row.is_best] == starred
    assert best_move(make_request(line, rules)).move == advice.best

    listed = bs.advise(line, rules.replace(tie_break="listed"))
    assert str(listed.best) == "shoot self"
    assert {r.move: r.value for r in listed.moves} == {r.move: r.value for r in advice.moves}


def test_a_seat_that_the_minimiser_beats_puts_a_rival_out():
    advice = bs.advise("p1=2 p2=4 p3=4 p4=1 tube=8L0B", bs.Rules.game("mp"), opponent="minimiser")
    assert [str(row.move) for row in advice.moves if row.is_best] == ["shoot p4"]


def test_a_rival_does_not_shoot_itself_on_a_tie():
    advice = bs.advise(
        "p1=1 p2=3 p3=3 tube=3L0B turn=p2", bs.Rules.game("mp"), opponent="minimiser"
    )
    assert [str(row.move) for row in advice.moves] == ["shoot p1", "shoot p3", "shoot self"]


def test_the_barrel_is_not_sawed_merely_to_put_off_a_shot_at_oneself():
    advice = bs.advise("p1=1[saw] p2=1 tube=1L2B known=p1:1L", bs.Rules.game("story1"))
    first, second = advice.moves[:2]
    assert (str(first.move), str(second.move)) == ("shoot self", "use Hand Saw")
    assert first.value == pytest.approx(second.value)


def test_the_tie_break_ignores_what_only_a_rival_has_seen():
    lines = (f"p1=1 p2=1 tube=1L1B known=p2:0{shell}" for shell in "LB?")
    assert len({bs.advise(line, bs.Rules.game("mp")).moves for line in lines}) == 1


def test_an_explanation_follows_the_same_order():
    explanation = bs.explain("p1=1/2[beer] p2=2/2 tube=3L0B", "use Beer")
    assert explanation.replies[0].move == bs.Move(target=bs.Seat.P1)
    [outcome] = explanation.outcomes
    assert [node.label for node in outcome.children()] == ["shoot p2", "shoot self"]


def test_the_classic_rules_keep_the_listed_order():
    advice = bs.advise("p1=1/2 p2=2/2 tube=2L0B", bs.Rules.classic())
    assert [(str(row.move), row.is_best) for row in advice.moves] == [
        ("shoot self", True),
        ("shoot p2", True),
    ]


def test_the_tie_break_is_no_part_of_a_fingerprint():
    assert bs.Rules.game(tie_break="listed").fingerprint == bs.Rules.game().fingerprint
