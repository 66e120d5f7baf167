"""A search in slices: it needs no thread, and gives the answer of an uninterrupted one."""

import itertools
import threading

import pytest

import buckshot as bs
from buckshot.common.slices import run_slices
from buckshot.knowledge import request as requests
from buckshot.knowledge.request import Request, make_request
from buckshot.knowledge.starts import starts_in_slices, starts_of
from buckshot.model.limits import Limits
from buckshot.solver import exhaustive, search
from buckshot.solver.advise import advise_in_slices, answer, first_look_request
from buckshot.solver.kernels import context

CLASSIC = bs.Rules.classic()
HEADLINE = "p1=2/4[saw,mg] p2=4/4[beer,cuff] tube=2L3B turn=p1"
LONG = make_request(HEADLINE, CLASSIC, "dealer", reloads=1)
SHORT = make_request("p1=3/4[saw,mg,beer] p2=3/4[beer,cuff,phone] tube=3L3B")
ENDLESS = make_request(
    " ".join([*(f"p{n}=5[mg,beer,saw,phone,adr,inv,med,jam]" for n in range(1, 5)), "tube=4L4B"]),
    bs.Rules.classic("mp"),
)


def values(advice):
    return {str(row.move): row.value for row in advice.moves}


def set_slice_size(monkeypatch, nodes):
    monkeypatch.setattr(search, "SHORT_SLICE_NODES", nodes)
    monkeypatch.setattr(exhaustive, "SHORT_SLICE_NODES", nodes)
    monkeypatch.setattr(exhaustive, "_SLICE_NODES", nodes)


@pytest.mark.parametrize(("asked", "memory"), [(LONG, 512), (LONG, 1), (SHORT, 0)])
def test_slices_change_no_value_whatever_the_table_holds(monkeypatch, asked, memory):
    set_slice_size(monkeypatch, 10**15)
    whole = answer(asked)
    set_slice_size(monkeypatch, 200)
    count = itertools.count()
    sliced = run_slices(advise_in_slices(asked, Limits(memory=memory)), count.__next__)
    assert next(count) > 3
    assert sliced.complete
    assert values(sliced) == pytest.approx(values(whole), abs=1e-12)


def test_with_no_table_repeated_states_do_not_use_up_the_node_limit(monkeypatch):
    set_slice_size(monkeypatch, 10**15)
    needed = answer(SHORT, Limits(memory=0)).states
    set_slice_size(monkeypatch, 200)
    assert answer(SHORT, Limits(needed + 200, memory=0)).complete
    assert not answer(SHORT, Limits(needed // 2, memory=0)).complete


def test_interleaved_searches_give_the_blocking_answer_without_a_thread(monkeypatch):
    monkeypatch.delattr(threading.Thread, "start")
    set_slice_size(monkeypatch, 2000)
    other = advise_in_slices(ENDLESS, Limits(10**15))
    assert run_slices(advise_in_slices(LONG), other.__next__) == answer(LONG)
    other.close()
    assert answer(SHORT).complete


def test_listing_the_cases_of_unheard_calls_yields():
    asked = make_request("p1=2 p2=2 tube=4L4B phoned=p2@8,8,8,8", opponent="minimiser")
    count = itertools.count()
    assert run_slices(starts_in_slices(asked), count.__next__) == starts_of(asked)
    assert next(count) > 1


def test_a_request_may_be_invalid_until_it_is_searched():
    typed = Request(bs.Position.parse("p1=2 p2=2 tube=1L1B"), bs.Rules.game("mp"), "dealer")
    with pytest.raises(bs.RulesError, match="does not play multiplayer"):
        next(advise_in_slices(typed))


def test_a_first_look_leaves_out_only_what_others_alone_have_seen():
    own = "p1=2/2[mg] p2=2/2 tube=2L3B known=p1:3L"
    asked = make_request(f"{own} known=p2:2? phoned=p2@5")
    assert first_look_request(asked) == make_request(own)


def test_the_request_and_the_kernel_agree_on_a_search_to_the_end():
    assert requests.TO_THE_END == context.TO_THE_END
