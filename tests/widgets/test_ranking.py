import threading

import pytest

import buckshot as bs
from buckshot.knowledge.request import Request
from buckshot.model.limits import ADVICE_LIMITS
from buckshot.widgets.ranking import Ranking

OLD = Request(bs.Position.parse("p1=1/2[mg] p2=1/2 tube=1L1B"), bs.Rules.game())
NEW = Request(bs.Position.parse("p1=1/2[beer] p2=1/2 tube=1L1B"), bs.Rules.game())


def watched_ranking():
    ranking, views = Ranking(), []
    ranking.observe(lambda change: views.append(change.new), "view")
    return ranking, views


def test_a_newer_query_cancels_the_older_whose_late_answer_is_never_shown(monkeypatch):
    advise, started, cancelled = bs.advise, threading.Event(), []

    def finishes_too_late(position, rules, cancel, **options):
        if options["node_limit"] < ADVICE_LIMITS.node_limit:
            raise bs.SearchCancelled
        if position == OLD.position:
            started.set()
            cancelled.append(cancel.wait(30))
        return advise(position, rules, **options)

    monkeypatch.setattr(bs, "advise", finishes_too_late)
    ranking, views = watched_ranking()
    ranking.ask(OLD)
    assert started.wait(30)
    ranking.ask(NEW)
    assert ranking.wait().position == NEW.position
    assert cancelled == [True]
    assert "use Beer" in str(views[-1])
    assert "use Magnifying Glass" not in str(views)


@pytest.mark.parametrize("calls", ["5", "5,5"])
def test_a_slow_search_first_shows_a_rough_ranking_that_says_what_it_left_out(monkeypatch, calls):
    own_sights = "p1=2/2[mg] p2=2/2 tube=2L3B known=p1:3L"
    position = bs.Position.parse(f"{own_sights} known=p2:2? phoned=p2@{calls}")
    advise, shown, rough_positions = bs.advise, threading.Event(), set()

    def slow_unless_limited(position, rules, **options):
        if options["node_limit"] < ADVICE_LIMITS.node_limit:
            rough_positions.add(position)
        else:
            assert shown.wait(30)
        return advise(position, rules, **options)

    monkeypatch.setattr(bs, "advise", slow_unless_limited)
    ranking, views = watched_ranking()
    ranking.observe(lambda change: change.new["state"] == "provisional" and shown.set(), "view")
    ranking.ask(Request(position, bs.Rules.game()))
    assert ranking.wait().value == advise(position).value
    assert rough_positions == {bs.Position.parse(own_sights)}
    assert [view["state"] for view in views] == ["searching", "provisional", "done"]
    assert "provisional" in views[1]["above"]
    assert "without what other seats have seen" in views[1]["status"]


def test_compiling_and_failure_are_both_reported(monkeypatch):
    def fails(*_, **__):
        raise MemoryError("no room")

    monkeypatch.setattr(bs.solver, "is_compiled", lambda: False)
    monkeypatch.setattr(bs, "advise", fails)
    ranking, views = watched_ranking()
    ranking.ask(OLD)
    with pytest.raises(MemoryError):
        ranking.wait()
    assert "Compiling" in views[0]["status"]
    assert "no room" in views[-1]["above"]
