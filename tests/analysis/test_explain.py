import pytest

import buckshot as bs

GAME, CLASSIC, MP = bs.Rules.game(), bs.Rules.classic(), bs.Rules.game("mp")
QUESTIONS = [
    ("p1=2/2[mg] p2=2/2[saw] tube=1L1B turn=p2", GAME, {"seat": "p2", "opponent": "solver"}),
    ("p1=2/4[saw,mg,phone] p2=3/4[beer,mg,inv] tube=2L3B phoned=p2@6", GAME, {}),
    ("p1=2/3[inv,med,adr] p2=2/3[saw,cig] tube=2L2B known=p2:0?", GAME, {}),
    ("p1=2/2[beer] p2=2/2[saw,cuff] tube=2L2B known=p1:1L turn=p2", GAME, {"opponent": "solver"}),
    ("p1=1/2[jam,mg] p2=2/2[rem] p3=1/2[beer] tube=2L2B", MP, {"opponent": "minimiser"}),
    (
        "p1=1/2[jam,mg] p2=2/2[rem] p3=1/2[beer] tube=2L1B",
        MP.replace(items_per_load=0, loads="2L1B"),
        {},
    ),
    ("p1=2/2 p2=1/2 tube=1L2B", bs.Rules.game("story1"), {}),
    ("p1=1/2[mg] p2=1/2[beer] tube=1L1B", CLASSIC.replace(items_per_load=1), {"reloads": 1}),
]


def assert_averages(nodes, value):
    assert sum(node.chance for node in nodes) == pytest.approx(1)
    assert sum(node.chance * node.value for node in nodes) == pytest.approx(value, abs=1e-9)


def walk(nodes, depth):
    for node in nodes:
        children = node.children() if depth else ()
        yield node, children
        yield from walk(children[:2], depth - 1)


@pytest.mark.parametrize(("line", "rules", "options"), QUESTIONS)
def test_every_ranked_move_is_the_average_of_its_outcomes_all_the_way_down(line, rules, options):
    advice = bs.advise(line, rules, **options)
    assert advice.moves
    for ranked in advice.moves:
        explanation = bs.explain(line, ranked.move, rules, **options)
        assert_averages(explanation.outcomes, ranked.value)
        for node, children in walk(explanation.outcomes, 3):
            bs.advise(node.position, rules, **options)
            if children and children[0].chance is not None:
                assert_averages(children, node.value)


def test_risk_and_replies_worked_by_hand():
    # A blank at the dealer (1/3) leaves two live shells, and he fires one back.
    explanation = bs.explain("p1=1/2 p2=1/2 tube=2L1B", "shoot p2")
    assert [node.chance for node in explanation.outcomes] == pytest.approx([2 / 3, 1 / 3])
    assert [node.value for node in explanation.outcomes] == [1, 0]
    assert explanation.risk == pytest.approx(1 / 3)
    [reply] = explanation.replies
    assert (str(reply.move), reply.chance) == ("shoot p1", pytest.approx(1 / 3))


def test_risk_follows_the_rest_of_the_turn_and_stops_at_the_next():
    assert bs.explain("p1=1/2[cig] p2=1/2[saw] tube=2L1B", "use Cigarettes").risk == pytest.approx(
        1 / 3
    )
    cuffed = bs.explain("p1=1/2 p2=4/4 tube=3L1B cuffed=p2", "shoot p2")
    assert (cuffed.risk, cuffed.replies) == (0, ())


def test_what_the_dealer_sees_is_one_outcome():
    _, blank = sorted(
        bs.explain("p1=2/2 p2=1/2[mg] tube=2L3B", "shoot p2").outcomes, key=lambda n: n.chance
    )
    [glass] = blank.children()
    assert (glass.label, glass.chance) == ("p2: use Magnifying Glass.", pytest.approx(1))
    assert "known=p2:0?" in str(glass.position)
    assert {str(node.move) for node in glass.children()} == {"shoot self", "shoot p1"}


def test_a_limit_is_reported():
    line = "p1=2/4[saw,mg,phone,beer] p2=4/4[beer,cuff] tube=3L3B"
    assert "limit" in bs.explain(line, "use Beer", node_limit=20).limit


@pytest.mark.parametrize(
    ("line", "move", "complaint"),
    [
        ("p1=2 p2=2 tube=1L1B", "use Beer", "its moves: shoot self, shoot p2"),
        ("p1=2 p2=2", "shoot p2", "no seat has a move"),
        ("p1=2 p2=2[mg] tube=1L1B turn=p2", "use Magnifying Glass", "minimiser never"),
    ],
)
def test_a_move_that_is_not_ranked_is_refused(line, move, complaint):
    with pytest.raises(bs.IllegalMoveError, match=complaint):
        bs.explain(line, move, opponent="solver")


def test_every_form_shows_the_outcomes():
    explanation = bs.explain("p1=2/2[mg] p2=2/2 tube=1L3B", "use magnifying glass")
    for form in (str(explanation), explanation._repr_html_()):
        assert "The chamber is live." in form
    assert list(explanation.to_frame()["chance"]) == [0.75, 0.25]
    assert explanation.plot().data[0].width == (0.75, 0.25)
