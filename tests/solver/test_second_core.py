import threading
from dataclasses import replace

import pytest

import buckshot as bs
from buckshot.solver import second_core

LONG = "p1=3/4[med,saw,cig,inv,adr,cuff,saw] p2=4/4[cig,phone,saw,cuff,adr,saw] tube=3L4B"
HEADLINE = "p1=2/4[saw,mg] p2=4/4[beer,cuff] tube=2L3B"


@pytest.fixture
def helped_states(monkeypatch):
    """How many states the helper examined in each of its slices."""
    counts, search = [], second_core.enter_search

    def counting(*arguments):
        search(*arguments)
        counts.append(int(arguments[-2]["nodes"]))

    monkeypatch.setattr(second_core, "enter_search", counting)
    return counts


@pytest.mark.parametrize(
    ("line", "options"),
    [
        (LONG, {}),
        (f"{LONG} phoned=p2@8", {"memory": 1}),
        (HEADLINE, {"rules": bs.Rules.classic(), "reloads": 1}),
    ],
)
def test_a_helper_changes_no_value_and_no_order(line, options, helped_states):
    alone = bs.advise(line, threads=1, **options)
    assert not helped_states and bs.advise(line, threads=1, **options).states == alone.states
    helped = bs.advise(line, threads=2, **options)
    assert sum(helped_states) > 0
    assert [row.move for row in helped.moves] == [row.move for row in alone.moves]
    assert [row.value for row in helped.moves] == pytest.approx(
        [row.value for row in alone.moves], abs=1e-12
    )
    assert replace(helped, moves=alone.moves, value=alone.value) == alone


def test_a_search_that_nears_its_limit_repeats_exactly(helped_states):
    options = {"rules": bs.Rules.classic(), "reloads": 2, "node_limit": 700_000}
    limited = bs.advise(HEADLINE, threads=2, **options)
    assert helped_states and not limited.complete
    assert limited.to_dict() == bs.advise(HEADLINE, threads=1, **options).to_dict()


def test_a_cancelled_search_leaves_no_thread(helped_states):
    class OnceHelped(threading.Event):
        def is_set(self):
            return bool(helped_states)

    with pytest.raises(bs.SearchCancelled):
        bs.advise(LONG, threads=2, cancel=OnceHelped())
    assert "buckshot search" not in [thread.name for thread in threading.enumerate()]


def test_a_bad_number_of_threads_is_refused():
    with pytest.raises(bs.BuckshotError, match="threads"):
        bs.advise(HEADLINE, threads=0)


def test_where_no_thread_can_start_the_search_goes_on_alone(helped_states, monkeypatch):
    def refuse(_thread):
        raise RuntimeError("can't start new thread")

    monkeypatch.setattr(threading.Thread, "start", refuse)
    assert bs.advise(LONG, threads=2).complete and not helped_states
