"""The main program of an agent's process: it loads one agent file and serves requests."""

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
from buckshot.risk.toolkit import environment, functions, protocol, source
from buckshot.risk.toolkit.bridge import Bridge

_POLL_SECONDS = 0.1
_ACTION_FIELDS = operator.attrgetter("type", "to_territory", "from_territory", "troops")


class InterfaceError(Exception):
    """The agent file ran, but does not follow the toolkit's interface."""


class AgentServer:
    """Reads requests from the channel, calls the agent, and sends the replies."""

    def __init__(self, path: Path, channel: protocol.Channel) -> None:
        self._path, self._channel = path, channel
        self._module = environment.prepare(path)
        self._bridge: Bridge
        self._first: State
        self._deadline = math.inf

    def serve(self) -> None:
        threading.Thread(target=self._watchdog, daemon=True).start()
        self._channel.send(protocol.READY)
        while True:
            try:
                kind, *body = self._channel.receive()
            except EOFError:
                return
            if kind == protocol.ACT:
                self._reply(self._act, *body)
            elif kind == protocol.LOAD:
                self._reply(self._load, *body)
            elif kind == protocol.BOARD:
                self._first, names = pickle.loads(body[0])
                self._bridge = Bridge(self._first.rules, self._first.cards, names)
            else:
                _seed_globals(*body)

    def _reply(
        self, work: Callable[[Any, float], protocol.Message], argument: Any, seconds: float
    ) -> None:
        self._deadline = time.monotonic() + seconds
        try:
            reply = work(argument, seconds)
        except InterfaceError as error:
            reply = (protocol.FAILED, str(error), "")
        except BaseException as error:
            reply = (protocol.FAILED, f"raised {type(error).__name__}", _traceback_of(error))
        deadline, self._deadline = self._deadline, math.inf
        # After the deadline, `_watchdog` may exit at any moment, so report a timeout.
        self._channel.send(*(reply if time.monotonic() < deadline else (protocol.TIMED_OUT, "")))

    def _load(self, seed: int, _: float) -> protocol.Message:
        _seed_globals(seed)
        exec(source.compile_agent(self._path), vars(self._module))
        if not callable(vars(self._module).get("getAction")):
            raise InterfaceError(
                "defines no getAction(state, time_left), so it cannot play matches"
            )
        return (protocol.READY,)

    def _act(self, packed: bytes, seconds_left: float) -> protocol.Message:
        array = np.ndarray(self._first._array.shape, self._first._array.dtype, bytearray(packed))
        state = self._bridge.toolkit_state(self._first._with_array(array))
        action = self._module.getAction(state, seconds_left)
        try:
            return (protocol.CHOSE, *map(_to_builtin, _ACTION_FIELDS(action)))
        except AttributeError:
            raise InterfaceError(f"returned {action!r:.200}, which is not a RiskAction") from None

    def _watchdog(self) -> None:
        """Exit if the agent runs out of time, reporting its stack, or if the parent has died."""
        try:
            while time.monotonic() < self._deadline:
                time.sleep(_POLL_SECONDS)
                if self._deadline < math.inf:
                    # A heartbeat, for Windows: it fails if the parent has died, and it wakes the
                    # parent's blocking read, which Ctrl-C cannot interrupt there.
                    self._channel.send(protocol.PRINTED, b"")
            frame = sys._current_frames()[threading.main_thread().ident or 0]
            stack = "".join(traceback.format_list(_agent_frames(traceback.extract_stack(frame))))
            self._channel.send(protocol.TIMED_OUT, f"Stopped at (most recent call last):\n{stack}")
        finally:
            os._exit(1)


class _ForwardedOutput(io.RawIOBase):
    """Sends prints down the channel, so that they stay in order with the actions."""

    def __init__(self, channel: protocol.Channel) -> None:
        self._channel, self._process = channel, os.getpid()

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 2

    def write(self, data: Any) -> int:
        if os.getpid() != self._process:
            return os.write(self.fileno(), data)
        self._channel.send(protocol.PRINTED, bytes(data))
        return len(data)


def _to_builtin(field: Any) -> str | int | float | None:
    """Convert numpy's numbers and strings to built-in types, which `marshal` can send."""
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
    report.stack[:] = _agent_frames(report.stack)
    return "".join(report.format()) + source.PYTHON_2_ADVICE * source.suggests_python_2(error)


def _agent_frames(stack: Iterable[traceback.FrameSummary]) -> list[traceback.FrameSummary]:
    return [frame for frame in stack if frame.filename not in (__file__, "<frozen runpy>")]


def _open_channel(shows_prints: bool) -> protocol.Channel:
    """Move the channel off the standard streams, which the agent may use as it likes."""
    ends = os.dup(0), os.dup(1)
    devnull = os.open(os.devnull, os.O_RDWR)
    os.dup2(devnull, 0)
    os.dup2(2, 1)
    if hasattr(os, "register_at_fork"):
        # A forked worker that held the pipes open would hide this process's death.
        os.register_at_fork(after_in_child=lambda: [os.dup2(devnull, end) for end in ends])
    channel = protocol.Channel(os.fdopen(ends[0], "rb"), os.fdopen(ends[1], "wb"))
    sink: Any = (
        _ForwardedOutput(channel) if shows_prints else io.FileIO(devnull, "w", closefd=False)
    )
    sys.stdout, sys.stderr = (
        io.TextIOWrapper(sink, "utf-8", "backslashreplace", "\n", write_through=shows_prints)
        for _ in range(2)
    )
    return channel


def _load_kernels() -> None:
    """Load the kernels before the agent's clock starts, and before it can shadow a module."""
    game = Game(seed=0)
    state = Bridge(game.rules, game.state.cards, "ab").toolkit_state(game.state)
    [after], _ = functions.simulateAction(state, functions.getAllowedActions(state)[0])
    functions.getAllowedActions(after)
    game.play(game.state.actions()[0]).income(0)
    # Otherwise every full collection, and the exit, would walk all of numba's objects.
    gc.freeze()


def main(path: str, printing: str) -> None:
    # Ctrl-C ends this process silently, whatever the agent catches.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    faulthandler.enable(2, all_threads=False)
    channel = _open_channel(printing == "shown")
    _load_kernels()
    AgentServer(Path(path), channel).serve()


if __name__ == "__main__":
    main(*sys.argv[1:])
