"""A batch that keeps its rounds: replaying, reviewing and tabulating them."""

import dataclasses

import pytest

import buckshot as bs
from buckshot.widgets import Habits

STORY, MP = bs.Rules.game("story2"), bs.Rules.game("mp")
QUIET = {"progress": False}


def reckless(position, moves, rng):
    return "Shoot  Self"


@pytest.fixture(scope="module")
def played():
    return bs.batch(12, STORY, player="baseline", seed=3, keep=True, **QUIET)


@pytest.fixture(scope="module")
def reviewed(played):
    return bs.review(played, **QUIET)


@pytest.mark.parametrize(
    ("players", "rules", "options"),
    [
        (["random", "dealer"], bs.Rules.game(), {}),
        ([reckless, "dealer"], STORY, {}),
        (["random", "cheat_sheet", "solver"], MP, {}),
        (["random", "dealer"], STORY, {"start": "p1=1/2 p2=2/2[mg] tube=2L1B turn=p2"}),
    ],
)
def test_a_kept_round_is_the_round_that_was_played(players, rules, options, tmp_path):
    first, *others = players
    batch = bs.batch(6, rules, player=first, opponent=others, keep=True, **options, **QUIET)
    batch.save(tmp_path / "batch.json")
    loaded = bs.Batch.load(tmp_path / "batch.json")
    assert loaded == batch
    for number in range(6):
        again = bs.play_round(players, rules, seed=(0, number), **options)
        assert loaded.record(number) == again.record()


def test_its_review_is_that_of_each_round(played, reviewed):
    singly = [bs.review(played.record(number)) for number in range(played.rounds)]
    losses = [decision.loss for review in singly for decision in review.decisions]
    assert [decision.loss for decision in reviewed.decisions] == pytest.approx(losses)
    assert reviewed.loss_per_decision == pytest.approx(sum(losses) / len(losses))
    costs = [habit.cost.value for habit in reviewed.habits]
    assert costs == sorted(costs, reverse=True)
    assert sum(costs) == pytest.approx(reviewed.cost.value) == pytest.approx(sum(losses) / 12)
    assert list(reviewed.to_frame()["habit"]) == [habit.name for habit in reviewed.habits]
    assert reviewed.habits[0].name in reviewed.report() and reviewed.plot().data


def test_a_habit_worked_by_hand():
    batch = bs.batch(4, player=reckless, start="p1=1/2 p2=1/2 tube=2L0B", keep=True, **QUIET)
    [habit] = bs.review(batch, **QUIET).habits
    assert habit[:3] == ("shooting yourself instead of shooting the dealer", 4, (1, 1, 1))


def test_the_solver_has_no_habits_at_any_seat():
    batch = bs.batch(2, MP, seats=3, keep=True, **QUIET)
    review = bs.review(batch, seat="p3", **QUIET)
    assert review.decisions and not review.habits
    assert "no mistakes" in Habits(review).children[0].value


def test_an_example_opens_in_the_editor(reviewed):
    widget = Habits(reviewed)
    for index, example in enumerate(reviewed.habits[0].examples):
        widget.children[0].index = index
        for advice in (widget.editor.advice, bs.advise(**bs.read_link(example.link))):
            assert (advice.position, advice.rules) == (example.position, STORY)
            assert {row.move: row.loss for row in advice.moves}[example.played] == example.loss


def test_the_values_of_a_batch_are_tidy(played, reviewed):
    frame = bs.move_values(played, **QUIET)
    assert frame.equals(bs.move_values(reviewed))
    assert not frame.duplicated(["round", "decision", "move"]).any()
    assert list(frame[frame["played"]]["loss"]) == [each.loss for each in reviewed.decisions]
    row = frame.iloc[-1]
    advised = {str(each.move): each.value for each in bs.advise(row.position, STORY).moves}
    assert advised[row.move] == row.value


def test_the_values_of_a_file_keep_its_bad_rows(tmp_path):
    path = tmp_path / "positions.txt"
    path.write_text("p1=1/2 p2=1/2 tube=2L1B\np1=oops\np1=1/2 p2=0/2 tube=1L1B\n")
    frame = bs.move_values(path, STORY, **QUIET)
    assert list(frame["line"]) == [1, 1, 2, 3]
    assert (frame.move[0], frame.value[0]) == ("shoot p2", pytest.approx(5 / 6))
    assert list(frame["error"].notna()) == [False, False, True, False] and frame.value[3] == 1


def test_what_cannot_be_reviewed_is_refused(played, reviewed, tmp_path):
    plain = dataclasses.replace(played, moves=None)
    for call in (bs.review, bs.move_values, lambda batch: batch.record(0)):
        with pytest.raises(bs.BuckshotError, match="keep=True"):
            call(plain)
    with pytest.raises(bs.BuckshotError, match="from 0 to 11"):
        played.record(12)
    with pytest.raises(bs.PositionError, match="p2 decides nothing"):
        bs.review(played, seat="p2")
    with pytest.raises(bs.RulesError, match="its own rules"):
        bs.move_values(played, MP)
    with pytest.raises(bs.RulesError, match="already searched"):
        bs.move_values(reviewed, node_limit=5)
    dataclasses.replace(played, moves=("shoot p2",)).save(tmp_path / "short.json")
    with pytest.raises(bs.FileFormatError, match="moves"):
        bs.Batch.load(tmp_path / "short.json")
