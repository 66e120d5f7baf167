import pytest

import buckshot as bs
from buckshot.knowledge.steps import UNSEEN


def one_side(record, seat):
    return bs.Record(record.rules, record.opponent, record.replay().events(seat))


def small_round(players, mode, seed):
    rules = bs.Rules.game(mode, items_per_load=1)
    return bs.play_round(players, rules, seed=seed).record()


@pytest.mark.parametrize(
    ("players", "mode", "seat"),
    [
        (["random", "dealer"], "don", "p1"),
        (["baseline", "dealer"], "story3", "p1"),
        (["random"] * 3, "mp", "p2"),
    ],
)
def test_luck_and_skill_add_up_and_one_seats_record_gives_the_same_review(players, mode, seat):
    unseen = 0
    for seed in range(6):
        record = small_round(players, mode, seed)
        review = bs.review(record, seat=seat, node_limit=20_000)
        assert review.result == (record.winner is bs.Seat.parse(seat))
        assert review.start + review.luck + review.skill == pytest.approx(review.result)
        own = [e for e in record.events[1:] if getattr(e, "seat", None) is review.seat]
        assert [decision.played.move for decision in review.decisions] == [e.move for e in own]

        tracked = one_side(record, seat)
        unseen += sum(step.branch == UNSEEN for step in tracked.replay().steps)
        assert bs.review(tracked, seat=seat, node_limit=20_000).to_dict() == review.to_dict()
    assert unseen


def test_a_tracked_round_is_reviewed_for_its_own_seat():
    rules = bs.Rules.game("mp", items_per_load=0)
    table = bs.Table(rules, seed=2)
    tracker, start = bs.Tracker(rules, seat="p2"), table.started.position
    tracker.tell(f"charges {start.seats[0].maximum}", f"turn {start.turn}")
    for _ in range(3):
        table.play("shoot self")
    tracker.tell(*table.events("p2")[1:5])
    review = bs.review(tracker.record())
    assert review.seat is bs.Seat.P2
    assert review.result == pytest.approx(bs.advise(tracker.position, rules, seat="p2").value)


def test_the_solver_loses_nothing():
    review = bs.review(bs.play_round(["solver", "dealer"], bs.Rules.game("story2"), seed=7))
    assert review.skill == 0
    assert {decision.grade for decision in review.decisions} == {"best"}


def test_a_blunder_that_pays_off_is_still_a_blunder():
    start = "p1=1/2 p2=1/2 tube=2L1B"
    tables = [bs.Table(start=start, seed=seed) for seed in range(12)]
    for table in tables:
        table.play("shoot self")
    table = next(table for table in tables if not table.is_over)
    assert bs.review(table).outcome == "unfinished"
    table.play("shoot p2")

    review = bs.review(table)
    assert [decision.grade for decision in review.decisions] == ["blunder", "best"]
    assert (review.start, review.skill, review.luck) == pytest.approx((2 / 3, -1 / 3, 2 / 3))
    assert "Best: shoot p2." in str(review)
    assert "best was shoot p2" in review._repr_html_()
    assert list(review.to_frame()["value"]) == pytest.approx([2 / 3, 1, 1])
    assert review.plot().data[1].name == "blunder"


def test_a_round_with_no_load_yet_has_nothing_to_judge():
    record = bs.Table().record()
    review = bs.review(bs.Record(record.rules, record.opponent, record.events[:1]))
    assert (review.decisions, review.luck, review.outcome) == ((), 0, "unfinished")


def test_a_seat_that_cannot_be_judged_is_refused():
    table = bs.Table(start="p1=2[mg] p2=2 tube=2L2B", opponent="solver")
    table.play("use Magnifying Glass")
    with pytest.raises(bs.PositionError, match="does not hold what it saw"):
        bs.review(one_side(table.record(), "p2"), seat="p1")
    assert bs.review(one_side(table.record(), "p2")).seat is bs.Seat.P2
    with pytest.raises(bs.PositionError, match="scripted dealer"):
        bs.review(bs.Table(), seat="p2")
    with pytest.raises(bs.PositionError, match="2 seats"):
        bs.review(table, seat="p3")
    with pytest.raises(bs.FileFormatError, match="needs a Record"):
        bs.review(3)
