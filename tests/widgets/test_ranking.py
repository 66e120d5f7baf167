import dataclasses
import threading

import pytest

import buckshot as bs
from buckshot.widgets.query import Query
from buckshot.widgets.ranking import Ranking

OLD = Query(bs.Position.parse("p1=1/2[mg] p2=1/2 tube=1L1B"), bs.Rules.game())
NEW = Query(bs.Position.parse("p1=1/2[beer] p2=1/2 tube=1L1B"), bs.Rules.game())


def watched_ranking():
    ranking, views = Ranking(), []
    ranking.observe(lambda change: views.append(change.new), "view")
    return ranking, views


def test_a_newer_query_cancels_the_older_whose_late_answer_is_never_shown(monkeypatch):
    advise, started, cancelled = bs.advise, threading.Event(), []

    def finishes_too_late(position, rules, cancel, **options):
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


def test_a_first_look_that_meets_its_limit_is_provisional_and_then_refined(monkeypatch):
    whole = bs.advise(OLD.position)
    partial = dataclasses.replace(whole, exact=False, limit="Stopped.")
    monkeypatch.setattr(
        bs, "advise", lambda *_, **asked: partial if "node_limit" in asked else whole
    )
    ranking, views = watched_ranking()
    ranking.ask(OLD)
    assert ranking.wait() is whole
    assert [view["state"] for view in views] == ["searching", "provisional", "done"]
    assert "provisional" in views[1]["above"]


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
