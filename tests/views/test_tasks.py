"""Tasks behave alike with threads and without."""

import itertools
import threading

import pytest

from buckshot import RulesError
from buckshot.views.base.replay import ReplayControls
from buckshot.views.base.tasks import SerialRunner, call, compute, sleep
from buckshot.views.base.view import View
from buckshot.widgets.host import ThreadRunner
from tests.views.page import Page


@pytest.fixture(params=[SerialRunner, ThreadRunner])
def view(request):
    return View(request.param())


def count_to(last):
    for _ in range(last):
        yield
    return last


def test_a_task_gets_its_results_and_each_is_drawn(view):
    results, drawn, slot = [], [], view.task_slot()
    view.runner.redraw = lambda: drawn.append((len(results), slot.busy))

    async def work():
        results.append(await compute(count_to(3)))
        await sleep(0.001)
        results.append(await call(lambda _: "called"))

    with view.runner.updating():
        slot.start(work())
    slot.wait()
    assert results == [3, "called"]
    assert (1, True) in drawn
    assert drawn[-1] == (2, False)


def test_a_newer_task_stops_the_older_one_and_hides_its_result(view):
    events, slot = [], view.task_slot()

    def endless():
        try:
            events.append("started")
            yield from itertools.repeat(None)
        finally:
            events.append("work closed")

    async def work(steps):
        try:
            events.append(await compute(steps))
        finally:
            events.append("ended")

    slot.start(work(endless()))
    view.runner.wait_until(lambda: "started" in events)
    with view.runner.updating():
        slot.start(work(count_to(2)))
    view.runner.wait_until(lambda: events.count("ended") == 2)
    assert sorted(map(str, events)) == ["2", "ended", "ended", "started", "work closed"]


@pytest.mark.parametrize(
    ("error", "shown"),
    [(RulesError("a", "b"), ("a", "b")), (KeyError(1), ("Something failed: KeyError(1)",))],
)
def test_a_failure_is_shown(view, error, shown):
    def fail(_task):
        raise error

    async def work():
        await call(fail)

    view.task_slot().start(work())
    view.runner.wait()
    assert view.errors == shown


def test_progress_ends_the_work_once_it_is_cancelled(view):
    seen, slot = [], view.task_slot()

    def count(task):
        for number in range(10):
            task.report(number, 10)
            seen.append(slot.progress[0])
            if number == 2:
                slot.cancel()

    async def work():
        try:
            await call(count)
        finally:
            seen.append("ended")

    slot.start(work())
    view.runner.wait_until(lambda: "ended" in seen)
    assert (seen, view.errors) == ([0, 1, 2, "ended"], ())


def test_a_message_is_handled_while_a_thread_works():
    view, release = View(ThreadRunner()), threading.Event()
    view.handle = lambda _name: release.set()

    async def work():
        await call(lambda _: release.wait())

    slot = view.task_slot()
    slot.start(work())
    view.receive("go")
    slot.wait()
    assert not slot.busy


def test_auto_play_waits_for_more_frames_and_starts_again_from_the_end():
    replay = ReplayControls(SerialRunner(), length=2)
    replay.complete = False
    replay.receive("play")
    for _ in range(10):
        replay.runner.step()
    assert (replay.index, "Pause" in Page(replay).controls) == (1, True)
    replay.length, replay.complete = 4, True
    replay.runner.wait()
    assert (replay.index, "Auto-play" in Page(replay).controls) == (3, True)
    replay.receive("play")
    assert replay.index == 0
    replay.runner.wait()
