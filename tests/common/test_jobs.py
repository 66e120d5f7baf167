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

from buckshot.common.jobs import progress
from buckshot.common.jobs.checkpoints import Checkpoint
from buckshot.common.jobs.chunks import run_chunks, spans, stop_if_cancelled
from buckshot.common.jobs.fingerprints import fingerprint
from buckshot.common.jobs.options import JobOptions

RESUME = JobOptions(resume=True)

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
print(sum(run_chunks(work, range(5), JobOptions(threads=1, resume=True))))
"""


def test_results_come_in_order_whichever_finishes_first():
    second_done = threading.Event()

    def work(chunk):
        assert chunk.start or second_done.wait(30)
        second_done.set()
        return list(chunk)

    assert list(run_chunks(work, spans(5, 2), JobOptions(threads=2))) == [[0, 1], [2, 3], [4]]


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
    script = SCRIPT.format(factor=1).replace("True", "False") + "assert 'tqdm' not in sys.modules"
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_failure_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        list(run_chunks(lambda chunk: 1 / chunk, [1, 0]))


def test_ctrl_c_stops_the_chunk_that_is_running():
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


def test_a_killed_job_resumes_unless_its_function_changed(job_folder):
    def run(factor, *argv):
        command = [sys.executable, "-c", SCRIPT.format(factor=factor), *argv]
        return subprocess.run(command, capture_output=True, encoding="utf-8").stdout.split()

    assert run(10, "die") == ["0", "1", "2"]
    assert run(11) == ["0", "1", "2", "3", "4", "110"]
    assert run(10) == ["3", "4", "100"]
    assert not list(job_folder.iterdir())


def test_a_damaged_chunk_is_done_again(job_folder):
    assert list(run_chunks(abs, [-1, -2], RESUME, checkpoint=Checkpoint(keep=True))) == [1, 2]
    first, _ = job_folder.glob("*/*.json")
    first.write_bytes(b'{"format": "buck')
    assert list(run_chunks(abs, [-1, -2], RESUME)) == [1, 2]


@pytest.mark.parametrize(
    "source",
    [
        "def f(x): return x + {}",
        "def f(x, y={}): return x + y",
        "limit = {}\ndef f(x): return [limit for _ in x]",
        "def helper(): return helper() + {}\ndef f(x): return helper()",
        "f = (lambda y: lambda x: y)({})",
        "f = functools.partial(max, {})",
        "weights = np.full(5000, 1.0); weights[2500] = {}\ndef f(x): return weights",
        "class F:\n def __call__(self): return {}\nf = F()",
        "class F:\n def play(self): return self.y\ng = F(); g.y = {}; f = g.play",
    ],
)
def test_a_fingerprint_follows_everything_that_a_function_uses(source):
    def key(number):
        names = {"__name__": "__main__", "functools": functools, "np": np}
        exec(source.format(number), names)
        return fingerprint(names["f"])

    assert None is not key(2) == key(2) != key(3)


def test_what_cannot_be_fingerprinted_is_not_stored(job_folder):
    lock = threading.Lock()
    results = run_chunks(lambda chunk: lock.locked(), [0], RESUME, checkpoint=Checkpoint(keep=True))
    assert list(results) == [False]
    assert not job_folder.exists()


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
