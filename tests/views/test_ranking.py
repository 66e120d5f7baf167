import pytest

import buckshot as bs
from buckshot.knowledge.request import make_request
from buckshot.model.limits import ADVICE_LIMITS, Limits
from buckshot.solver.advise import advise_in_slices
from buckshot.views import ranking as module
from buckshot.views.base.tasks import SerialRunner
from buckshot.views.ranking import RankingView
from tests.views.page import Page

OLD = make_request("p1=1/2[mg] p2=1/2 tube=1L1B")
NEW = make_request("p1=1/2[beer] p2=1/2 tube=1L1B")


@pytest.fixture
def ranking():
    return RankingView(SerialRunner())


@pytest.fixture
def shown(ranking):
    """Each different state and text that the ranking has shown, in order."""
    screens = {}
    ranking.runner.redraw = lambda: screens.setdefault((ranking.state, Page(ranking).text))
    return screens


def test_a_newer_request_cancels_the_older_whose_answer_is_never_shown(ranking, shown, monkeypatch):
    events = []

    def old_one_is_slow(request, limits, **_):
        try:
            while request == OLD:
                events.append("searching")
                yield
        except GeneratorExit:
            events.append("cancelled")
            raise
        return (yield from advise_in_slices(request, limits))

    monkeypatch.setattr(module, "advise_in_slices", old_one_is_slow)
    ranking.ask(OLD)
    ranking.runner.wait_until(lambda: events)
    ranking.ask(NEW)
    assert ranking.wait().position == NEW.position
    assert events == ["searching", "cancelled"]
    assert "use Beer" in Page(ranking).text
    assert "use Magnifying Glass" not in str(shown)


@pytest.mark.parametrize("calls", ["5", "5,5"])
def test_a_slow_search_first_shows_a_look_that_says_what_it_left_out(
    ranking, shown, monkeypatch, calls
):
    own_sights = "p1=2/2[mg] p2=2/2 tube=2L3B known=p1:3L"
    request, looked_at = make_request(f"{own_sights} known=p2:2? phoned=p2@{calls}"), set()

    def slow_unless_limited(request, limits, **_):
        if limits != ADVICE_LIMITS:
            looked_at.add(request.position)
        else:
            yield from [None] * 30
        return (yield from advise_in_slices(request, limits))

    monkeypatch.setattr(module, "advise_in_slices", slow_unless_limited)
    ranking.ask(request)
    assert ranking.wait().value == bs.advise(request.position).value
    ranking.runner.wait()
    assert looked_at == {bs.Position.parse(own_sights)}
    states, texts = zip(*shown, strict=True)
    assert states == ("searching", "provisional", "done")
    assert "provisional" in texts[1]
    assert "without what other seats have seen" in texts[1]


def test_the_limits_are_those_asked_for(ranking):
    line = "p1=4/4[mg,beer,saw,cuff] p2=4/4[mg,beer,saw,cuff] tube=4L4B"
    ranking.ask(make_request(line), Limits(node_limit=500))
    assert ranking.wait() == bs.advise(line, node_limit=500)
    assert "limit met" in Page(ranking).text


def test_each_move_has_a_bar_with_its_chance_and_loss(ranking):
    ranking.ask(make_request(OLD.position, opponent="solver"))
    ranking.wait()
    bars = ranking.markup().partition("bs-below")[0]
    assert (bars.count("width:100.00%"), bars.count("width:50.00%")) == (1, 2)
    assert (bars.count("★"), bars.count("\N{MINUS SIGN}50.00")) == (1, 2)
    assert Page(ranking).controls == {}


def test_compiling_and_failure_are_both_reported(ranking, monkeypatch):
    def fails(*_, **options):
        yield
        raise MemoryError("no room")

    ranking.ask(OLD)
    ranking.wait()
    monkeypatch.setattr("buckshot.solver.exhaustive.ExhaustiveSearch.is_compiled", lambda: False)
    monkeypatch.setattr(module, "advise_in_slices", fails)
    ranking.ask(OLD)
    assert "Compiling" in Page(ranking).text
    with pytest.raises(MemoryError):
        ranking.wait()
    assert "no room" in Page(ranking).text
    assert "Magnifying Glass" not in Page(ranking).text
