from dataclasses import replace

import pytest

import buckshot as bs
from buckshot.analysis.reviewing.grading import reviewable_seats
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
    assert "best was to shoot the dealer" in review._repr_html_()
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


BLUNDERED = ("charges 3", "load 2L2B p1=mg", "mg live", "shot self live", "shot p1 blank")


@pytest.mark.parametrize(
    "correction",
    [
        *("give p1 saw", "hp p2 2", "saw", "cuff p2", "rule med-heal 1", "opponent solver"),
        *("mode story2", "seats 3", "load 2L3B", "set p1=2/3 p2=3/3 tube=1L2B"),
    ],
)
def test_a_corrected_round_is_graded_whole_and_the_correction_is_no_luck(correction, tmp_path):
    tracker = bs.Tracker()
    tracker.tell(*BLUNDERED)
    before = bs.review(tracker.record())
    tracker.tell(correction)
    corrected = bs.review(tracker.record())
    assert (corrected.start, corrected.skill) == (before.start, before.skill)
    assert corrected.luck == before.luck
    tracker.tell("shot p2 live")
    tracker.record().save(tmp_path / "round.json")
    review = bs.review(tmp_path / "round.json")
    assert [decision.played.move.item for decision in review.decisions] == [
        bs.Item.GLASS,
        None,
        None,
    ]
    assert review.decisions[1].grade == "blunder"
    total = review.start + review.luck + review.skill + review.corrections
    assert total == pytest.approx(review.result)
    assert "1 correction of the table" in str(review)


def test_a_corrected_round_of_version_1_is_graded_whole_from_its_narration():
    tracker = bs.Tracker()
    tracker.tell(*BLUNDERED, "give p1 saw")
    old = replace(tracker.record(), earlier=(), round_number=None)
    assert bs.review(old).to_dict() == bs.review(tracker.record()).to_dict()


def test_a_correction_before_the_first_move_only_changes_the_start():
    tracker = bs.Tracker()
    tracker.tell("load 2L2B", "hp p2 1")
    review = bs.review(tracker.record())
    assert (review.start, review.caveats) == (tracker.advise().value, ())


@pytest.mark.parametrize("at", [0, 2, 4, 5])
def test_a_round_tracked_after_a_seat_line_is_reviewed_for_that_seat(at):
    lines = ["mode mp", "seats 3", "turn p1", "load 2L3B p1=mg", "mg unseen", "shot p3 blank"]
    tracker = bs.Tracker()
    tracker.tell(*lines[:at], "seat p2", *lines[at:], "shot p1 live", "hp p3 2")
    record = tracker.record()
    review = bs.review(record, node_limit=20_000)
    assert (record.seat, review.seat, len(review.decisions)) == (bs.Seat.P2, bs.Seat.P2, 1)
    assert reviewable_seats(record) == [bs.Seat.P2, bs.Seat.P3]


def test_other_seats_of_a_persons_round_are_secret_until_it_ends():
    table = bs.Table(bs.Rules.game("mp", items_per_load=1), seats=3, seed=3)
    players = ("solver", "you", "solver")
    assert reviewable_seats(table.record(players)) == [bs.Seat.P2]
    assert bs.review(table.record(players), node_limit=1000).seat is bs.Seat.P2
    with pytest.raises(bs.PositionError, match="secret from p2 until the round ends"):
        bs.review(table.record(players), seat="p3")
    while not table.is_over:
        table.play("shoot self")
    assert bs.review(table.record(players), seat="p3", node_limit=1000).seat is bs.Seat.P3
