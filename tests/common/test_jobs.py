import _thread
import functools
import itertools
import subprocess
import sys
import threading
import time
from concurrent.futures import CancelledError, ThreadPoolExecutor

import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient

from buckshot.common.jobs import fingerprints, progress
from buckshot.common.jobs.checkpoints import Checkpoint
from buckshot.common.jobs.chunks import run_chunks, spans, stop_if_cancelled
from buckshot.common.jobs.fingerprints import fingerprint
from buckshot.common.jobs.options import JobOptions
from buckshot.play.players import random_player

RESUME = JobOptions(resume="job")

# It prints each chunk that it works on. With "die" it is killed at the fourth.
SCRIPT = """
import os, sys
from buckshot.common.jobs.chunks import run_chunks
from buckshot.common.jobs.options import JobOptions
def work(chunk):
    if chunk == 3 and "die" in sys.argv:
        os._exit(1)
    print(chunk, flush=True)
    return chunk * {factor}
print(sum(run_chunks(work, range(5), JobOptions(threads=1, resume=sys.argv[1]))))
"""


def test_results_come_in_order_whichever_finishes_first():
    second_done = threading.Event()

    def work(chunk):
        assert chunk.start or second_done.wait(30)
        second_done.set()
        return list(chunk)

    assert list(run_chunks(work, spans(5, 2), JobOptions(threads=2))) == [[0, 1], [2, 3], [4]]


@pytest.mark.parametrize("count", [0, 1, 9, 100, 124, 125, 1003])
def test_the_last_spans_can_be_shorter_and_still_cover_every_number_once(count):
    chunks = list(spans(count, 25, 10))
    assert [number for chunk in chunks for number in chunk] == list(range(count))
    assert all(len(chunk) == 25 for chunk in chunks if chunk.start < count - 125)
    assert all(len(chunk) <= 10 for chunk in chunks if chunk.stop > count - 100)


def test_a_long_job_is_not_submitted_all_at_once():
    started = []
    with ThreadPoolExecutor(2) as pool:
        results = run_chunks(started.append, spans(10**12, 1), JobOptions(2, pool))
        next(results)
        results.close()
    assert 1 <= len(started) <= 64


def test_a_worker_goes_on_while_its_last_chunk_is_reported():
    third_started, workers = threading.Event(), set()

    def work(chunk):
        workers.add(threading.current_thread())
        if chunk == 2:
            third_started.set()

    def progress(done, total):
        assert third_started.wait(30)

    list(run_chunks(work, range(20), JobOptions(threads=2, progress=progress)))
    for worker in workers:
        worker.join(30)
        assert not worker.is_alive()


@pytest.mark.parametrize("threads", [1, 4])
def test_a_job_runs_inline_with_one_thread_or_when_none_can_start(threads, monkeypatch):
    def refuse(thread):
        raise RuntimeError("can't start new thread")

    if threads > 1:
        monkeypatch.setattr(threading.Thread, "start", refuse)
    results = run_chunks(lambda n: (n, threading.get_ident()), range(3), JobOptions(threads))
    assert list(results) == [(n, threading.get_ident()) for n in range(3)]


@pytest.mark.parametrize(
    ("option", "message"),
    [("threads", "threads: expected"), ("executor", "an executor is"), ("progress", "a label")],
)
def test_a_bad_option_is_named(option, message):
    with pytest.raises(ValueError, match=message):
        JobOptions(**{option: 0})


def test_tqdm_is_not_imported_without_a_bar():
    script = (
        SCRIPT.format(factor=1).replace("sys.argv[1]", "False") + "assert 'tqdm' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_failure_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        list(run_chunks(lambda chunk: 1 / chunk, [1, 0]))


def test_ctrl_c_stops_the_chunk_that_is_running(interruptible):
    stopped = threading.Event()

    def work(chunk):
        time.sleep(0.05)
        _thread.interrupt_main()
        try:
            for _ in range(3000):
                time.sleep(0.01)
                stop_if_cancelled()
        except CancelledError:
            stopped.set()

    with pytest.raises(KeyboardInterrupt):
        list(run_chunks(work, [0], JobOptions(threads=2)))
    assert stopped.wait(20)


def test_a_killed_job_resumes_under_its_own_name_and_says_so(job_folder):
    def run(factor, *argv):
        command = [sys.executable, "-c", SCRIPT.format(factor=factor), *argv]
        done = subprocess.run(command, capture_output=True, encoding="utf-8")
        return done.stdout.split(), done.stderr.count("Resuming 'ten'")

    assert run(10, "ten", "die") == (["0", "1", "2"], 0)
    assert run(11, "eleven") == (["0", "1", "2", "3", "4", "110"], 0)
    assert run(10, "ten") == (["3", "4", "100"], 1)
    assert not list(job_folder.iterdir())


def test_a_damaged_chunk_is_done_again(job_folder):
    assert list(run_chunks(abs, [-1, -2], RESUME, checkpoint=Checkpoint(keep=True))) == [1, 2]
    first, _ = job_folder.glob("*/*.json")
    first.write_bytes(b'{"format": "buck')
    assert list(run_chunks(abs, [-1, -2], RESUME)) == [1, 2]


@functools.wraps(random_player)
def disguised(position, moves, rng):
    return moves[0]


@pytest.mark.parametrize(
    "theirs", [abs, disguised, lambda: 0, functools.partial(max, 1), threading.Lock(), np.sum]
)
def test_what_is_not_buckshots_has_a_fingerprint_only_in_a_named_job(theirs):
    assert fingerprint([random_player, theirs]) is None
    assert None is not fingerprint([1, theirs], "a") != fingerprint([2, theirs], "a")
    assert fingerprint(theirs, "a") != fingerprint(theirs, "b")


@pytest.mark.parametrize("name", [None, "job"])
@pytest.mark.parametrize("change", [("__version__", "99"), ("_own_source", lambda: b"edited")])
def test_another_version_of_buckshot_has_other_fingerprints(monkeypatch, name, change):
    before = fingerprint(random_player, name)
    monkeypatch.setattr(fingerprints, *change)
    assert None is not before != fingerprint(random_player, name)


def test_progress_may_be_false_or_true(capsys, monkeypatch):
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    for shown in (False, True):
        list(run_chunks(abs, range(3), JobOptions(progress=shown)))
        assert bool(capsys.readouterr().err) is shown


def test_progress(capsys, monkeypatch):
    calls = []
    list(run_chunks(abs, range(3), JobOptions(progress=lambda *call: calls.append(call))))
    assert calls == list(zip([1, 2, 3], itertools.repeat(3)))
    monkeypatch.setattr(progress, "QUIET_SECONDS", 600)
    list(run_chunks(abs, range(3), JobOptions(progress="Working")))
    assert capsys.readouterr() == ("", "")
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    list(run_chunks(abs, range(3), JobOptions(progress="Working")))
    assert "left" in capsys.readouterr().err


def test_a_notebook_run_by_a_program_shows_no_bar():
    cell = nbformat.v4.new_code_cell(
        "from buckshot.common.jobs import progress\n"
        "progress.QUIET_SECONDS = 0\n"
        "with progress.reporting('Working', 1) as advance: advance(resumed=False)"
    )
    executed = NotebookClient(nbformat.v4.new_notebook(cells=[cell])).execute()
    assert executed.cells[0].outputs == []
