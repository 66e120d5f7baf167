"""The program that an agent's process runs: it loads one file, and answers for it."""

from __future__ import annotations

import faulthandler
import gc
import io
import math
import operator
import os
import pickle
import random
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import numpy as np

from buckshot.risk.game import Game
from buckshot.risk.state import State
from buckshot.risk.toolkit import source, surroundings, wire
from buckshot.risk.toolkit.bridge import Bridge, unpack

_POLL_SECONDS = 0.1
_ACTION_FIELDS = operator.attrgetter("type", "to_territory", "from_territory", "troops")


class Refusal(Exception):
    """The agent ran, and did not keep to the interface."""


class Host:
    def __init__(self, path: Path, channel: wire.Channel) -> None:
        self._path, self._channel = path, channel
        self._module = surroundings.prepare(path)
        self._bridge: Bridge
        self._first: State
        self._deadline = math.inf

    def serve(self) -> None:
        threading.Thread(target=self._watch, daemon=True).start()
        self._channel.send(wire.READY)
        while True:
            try:
                kind, *body = self._channel.receive()
            except EOFError:
                return
            if kind == wire.ACT:
                self._answer(self._act, *body)
            elif kind == wire.LOAD:
                self._answer(self._load, *body)
            elif kind == wire.BOARD:
                self._first, names = pickle.loads(body[0])
                self._bridge = Bridge(self._first.rules, self._first.cards, names)
            else:
                _seed_globals(*body)

    def _answer(self, work: Callable[[Any, float], wire.Message], given: Any, left: float) -> None:
        self._deadline = time.monotonic() + left
        try:
            answer = work(given, left)
        except Refusal as refusal:
            answer = (wire.FAILED, str(refusal), "")
        except BaseException as error:
            answer = (wire.FAILED, f"raised {type(error).__name__}", _traceback_of(error))
        deadline, self._deadline = self._deadline, math.inf
        # Once late, `_watch` may be about to end this process, and the match must expect that.
        self._channel.send(*(answer if time.monotonic() < deadline else (wire.TIMED_OUT, "")))

    def _load(self, seed: int, _: float) -> wire.Message:
        _seed_globals(seed)
        exec(source.compile_agent(self._path), vars(self._module))
        if not callable(vars(self._module).get("getAction")):
            raise Refusal("defines no getAction(state, time_left), so it cannot play matches")
        return (wire.READY,)

    def _act(self, packed: bytes, seconds_left: float) -> wire.Message:
        state = self._bridge.toolkit_state(unpack(packed, self._first))
        action = self._module.getAction(state, seconds_left)
        try:
            return (wire.CHOSE, *map(_plain, _ACTION_FIELDS(action)))
        except AttributeError:
            raise Refusal(f"returned {action!r:.200}, which is not a RiskAction") from None

    def _watch(self) -> None:
        """End a hung agent from within, where its stack can be read, or one left by its match."""
        try:
            while time.monotonic() < self._deadline:
                time.sleep(_POLL_SECONDS)
                if self._deadline < math.inf:
                    # This fails if the match has gone, which Windows tells in no simpler way. It
                    # also ends the match's wait, which there an interrupt cannot.
                    self._channel.send(wire.PRINTED, b"")
            frame = sys._current_frames()[threading.main_thread().ident or 0]
            self._channel.send(wire.TIMED_OUT, _stack_text(traceback.extract_stack(frame)))
        finally:
            os._exit(1)


class _Forwarded(io.RawIOBase):
    """Sends prints down the channel, so that they stay in order with the actions."""

    def __init__(self, channel: wire.Channel) -> None:
        self._channel, self._process = channel, os.getpid()

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 2

    def write(self, data: Any) -> int:
        if os.getpid() != self._process:
            return os.write(self.fileno(), data)
        self._channel.send(wire.PRINTED, bytes(data))
        return len(data)


def _plain(field: Any) -> str | int | float | None:
    """numpy's numbers and strings as Python's own."""
    if field is None or type(field) in (str, int, float):
        return field  # type: ignore[no-any-return]
    if isinstance(field, str):
        return str(field)
    return operator.index(field) if hasattr(field, "__index__") else repr(field)[:200]


def _seed_globals(seed: int) -> None:
    random.seed(seed)
    np.random.seed(seed % 2**32)


def _traceback_of(error: BaseException) -> str:
    report = traceback.TracebackException.from_exception(error)
    report.stack[:] = _from_the_agent_on(report.stack)
    return "".join(report.format()) + source.PYTHON_2_ADVICE * source.smells_of_python_2(error)


def _stack_text(stack: traceback.StackSummary) -> str:
    lines = traceback.format_list(_from_the_agent_on(stack))
    return "".join(["Stopped at (most recent call last):\n", *lines])


def _from_the_agent_on(stack: Iterable[traceback.FrameSummary]) -> list[traceback.FrameSummary]:
    return [frame for frame in stack if frame.filename not in (__file__, "<frozen runpy>")]


def _take_the_pipes(shows_prints: bool) -> wire.Channel:
    """Move the channel off the standard streams, which the agent may use as it likes."""
    ends = os.dup(0), os.dup(1)
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(2, 1)
    if hasattr(os, "register_at_fork"):
        # A forked worker that held the pipes open would hide this process's death.
        os.register_at_fork(after_in_child=lambda: [os.dup2(nowhere, end) for end in ends])
    channel = wire.Channel(os.fdopen(ends[0], "rb"), os.fdopen(ends[1], "wb"))
    sink: Any = _Forwarded(channel) if shows_prints else io.FileIO(nowhere, "w", closefd=False)
    sys.stdout, sys.stderr = (
        io.TextIOWrapper(sink, "utf-8", "backslashreplace", "\n", write_through=shows_prints)
        for _ in range(2)
    )
    return channel


def _load_kernels() -> None:
    """Before the agent's clock starts, and before its folder can shadow a module."""
    game = Game(seed=0)
    game.play(game.state.actions()[0]).income(0)
    # Otherwise every full collection, and the exit, would walk all of numba's objects.
    gc.freeze()


def main(path: str, printing: str) -> None:
    # Ctrl-C ends this process silently, whatever the agent catches.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    faulthandler.enable(2, all_threads=False)
    channel = _take_the_pipes(printing == "shown")
    _load_kernels()
    Host(Path(path), channel).serve()


if __name__ == "__main__":
    main(*sys.argv[1:])
