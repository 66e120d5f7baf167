import json
import os
import signal
import subprocess
import sys
import threading

import pytest

import buckshot as bs
from buckshot.common.errors import DealNotEnumerableError

CLASSIC = bs.Rules.classic()
HEADLINE = "p1=2/4[saw,mg] p2=4/4[beer,cuff] tube=2L3B turn=p1"
PHONES = "p1=2/3[phone,adr,beer] p2=2/3[phone,saw,mg] tube=2L3B"
ENDLESS_SEARCH = " ".join(
    [*(f"p{n}=5[mg,beer,saw,phone,adr,inv,med,jam]" for n in range(1, 5)), "tube=4L4B"]
)


def values(advice):
    return {str(row.move): row.value for row in advice.moves}


def test_moves_are_ranked_with_their_losses():
    advice = bs.advise(HEADLINE, CLASSIC, reloads=1)
    assert str(advice.best) == "shoot p2"
    assert [row.is_best for row in advice.moves] == [True, False, False, False]
    assert [row.loss for row in advice.moves] == [advice.value - r.value for r in advice.moves]
    assert list(advice.to_frame()["move"]) == [str(row.move) for row in advice.moves]
    assert "use Hand Saw          0.4889  (loses 0.1004)" in str(advice)


def test_a_move_that_only_spends_an_item_follows_its_ties_unstarred():
    advice = bs.advise("p1=2[cig,saw] p2=1 tube=1L0B", CLASSIC, reloads=0)
    assert [(str(row.move), row.is_best) for row in advice.moves] == [
        ("shoot p2", True),
        ("use Hand Saw", True),
        ("use Cigarettes", False),
        ("shoot self", False),
    ]


def test_a_minimiser_lists_its_own_best_first_and_never_peeks():
    advice = bs.advise("p1=1 p2=1[mg] tube=2L1B turn=p2", CLASSIC, reloads=0)
    assert list(values(advice)) == ["shoot p1", "shoot self"]
    assert advice.moves[1].loss == pytest.approx(advice.moves[1].value - advice.moves[0].value)


def test_any_seat_can_be_advised_against_the_minimiser():
    first = bs.advise("p1=2[mg,saw] p2=3[beer] tube=2L2B", bs.Rules.classic("mp"), reloads=0)
    mirrored = "p1=3[beer] p2=2[mg,saw] tube=2L2B turn=p2"
    second = bs.advise(mirrored, bs.Rules.classic("mp"), seat="p2", reloads=0)
    assert second.value == pytest.approx(first.value)


@pytest.mark.parametrize(
    "line", ["p1=2 p2=2 tube=1L1B turn=p2", "p1=2 p2=0/2 tube=1L1B", "p1=2 p2=2"]
)
def test_with_no_choice_to_make_there_is_a_value_alone(line):
    advice = bs.advise(line, CLASSIC, opponent="dealer", reloads=0)
    assert (advice.moves, advice.best) == ((), None)
    assert 0 < advice.value <= 1


def test_an_answer_says_whether_it_is_exact():
    exact = bs.advise("p1=1 p2=1 tube=1L1B", CLASSIC, opponent="dealer", reloads=0)
    estimated = bs.advise("p1=2 p2=2 tube=1L1B", CLASSIC, reloads=0)
    assert (exact.exact, estimated.exact, estimated.complete) == (True, False, True)
    assert exact.assumptions.startswith("Classic rules (Double or Nothing), against the scripted")
    assert estimated.assumptions.splitlines()[1].startswith("Estimated")
    assert "med_success = 0.5" in estimated.full_assumptions


def test_at_a_limit_every_move_comes_from_one_shallower_pass():
    limited = bs.advise(HEADLINE, CLASSIC, reloads=2, node_limit=20_000)
    assert not limited.complete
    assert "limit of 20,000 states" in limited.assumptions
    assert values(limited) == pytest.approx(values(bs.advise(HEADLINE, CLASSIC, reloads=0)))


def test_the_smallest_limit_still_values_every_move():
    advice = bs.advise(ENDLESS_SEARCH, bs.Rules.classic("mp"), node_limit=1)
    assert "no items a turn" in advice.limit
    assert len(advice.moves) > 30
    assert all(0 <= row.value <= 1 for row in advice.moves)


def test_too_many_unheard_calls_are_a_limit():
    calls = " ".join(f"phoned=p{n}@8,8,8,8,8,8,8,8" for n in (2, 3, 4))
    line = f"p1=1 p2=1 p3=1 p4=1 tube=4L4B {calls}"
    advice = bs.advise(line, bs.Rules.classic("mp"), reloads=0, node_limit=200_000)
    assert "unheard phone calls" in advice.limit


@pytest.mark.parametrize("opponent", ["dealer", "solver"])
def test_values_do_not_depend_on_the_table(opponent):
    line = "p1=2/3[phone,adr] p2=2/3[phone,saw] tube=2L2B"
    expected = values(bs.advise(line, CLASSIC, opponent=opponent, reloads=0))
    bs.advise(line, CLASSIC.replace(saw_damage=3), opponent=opponent, reloads=0)
    for memory in (512, 1, 0):
        advice = bs.advise(line, CLASSIC, opponent=opponent, reloads=0, memory=memory)
        assert values(advice) == pytest.approx(expected, abs=1e-12)


def test_a_full_table_evicts_and_changes_no_value():
    roomy = bs.advise(HEADLINE, CLASSIC, opponent="dealer", reloads=1, threads=1)
    cramped = bs.advise(HEADLINE, CLASSIC, opponent="dealer", reloads=1, threads=1, memory=1)
    assert cramped.states > roomy.states
    assert values(cramped) == pytest.approx(values(roomy), abs=1e-12)


def test_another_thread_can_cancel_a_search():
    cancel = threading.Event()
    threading.Timer(0.1, cancel.set).start()
    with pytest.raises(bs.SearchCancelled):
        bs.advise(ENDLESS_SEARCH, bs.Rules.classic("mp"), node_limit=10**15, cancel=cancel)


def test_an_interrupt_stops_the_compiled_search(compiled_kernels, interruptible):
    threading.Timer(0.2, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        bs.advise(ENDLESS_SEARCH, bs.Rules.classic("mp"), node_limit=10**15)
    assert bs.advise("p1=1 p2=1 tube=1L0B", CLASSIC).value == 1


@pytest.mark.parametrize("disable_jit", ["0", "1"])
def test_a_second_process_agrees_from_the_cache_or_uncompiled(disable_jit, compiled_kernels):
    script = f"""
import json, buckshot as bs
answers = [
    bs.advise({PHONES!r}, opponent="dealer"),
    bs.advise("p1=1[phone] p2=2 tube=1L2B", bs.Rules.classic(items_per_load=0), reloads=1),
]
print(json.dumps([row.value for advice in answers for row in advice.moves]))
"""
    environment = os.environ | {"NUMBA_DISABLE_JIT": disable_jit}
    command = [sys.executable, "-W", "error", "-c", script]
    other = subprocess.run(command, env=environment, capture_output=True, text=True, check=True)
    here = [
        bs.advise(PHONES, opponent="dealer"),
        bs.advise("p1=1[phone] p2=2 tube=1L2B", bs.Rules.classic(items_per_load=0), reloads=1),
    ]
    assert other.stderr == ""
    assert json.loads(other.stdout) == pytest.approx([r.value for a in here for r in a.moves])


@pytest.mark.parametrize(
    ("line", "options", "cause"),
    [
        ("p1=2 p2=2 p3=2 tube=1L1B", {"opponent": "dealer"}, "table of two"),
        ("p1=2 p2=2 tube=1L1B", {"opponent": "dealer", "seat": "p2"}, "only against p1"),
        ("p1=2 p2=2 tube=1L1B", {"seat": "p3"}, "no p3"),
        ("p1=2 p2=2 tube=1L1B", {"seat": 1}, "not a seat"),
        ("p1=2 p2=2 tube=1L1B", {"reloads": 7}, "reloads"),
        ("p1=2 p2=2 tube=1L1B", {"node_limit": 0}, "node_limit"),
        ("p1=2 p2=2 tube=1L1B", {"memory": -1}, "memory"),
        ("p1=2 p2=2 tube=1L1B known=p1:0?", {}, "write L or B"),
        ("p1=2 p2=2 tube=1L1B phoned=p1@3", {}, "heard its own calls"),
        ("p1=2 p2=2 tube=1L1B phoned=p2@2", {}, "3 shells or more"),
        ("p1=2 p2=2 tube=1L1B turn=p2 dealer=med", {"opponent": "solver"}, "only the scripted"),
        ("p1=2 p2=2 tube=1L1B turn=p2 dealer=believes:B", {}, "only in story mode"),
        ("p1=2 p2=2 tube=1L1B turn=p2 sawed dealer=aim:self", {}, "aiming at himself"),
    ],
)
def test_a_question_that_does_not_fit_is_refused(line, options, cause):
    with pytest.raises(bs.BuckshotError, match=cause):
        bs.advise(line, **options)


def test_a_random_deal_cannot_be_looked_through():
    with pytest.raises(DealNotEnumerableError, match="rollouts"):
        bs.advise(HEADLINE, reloads=1)
