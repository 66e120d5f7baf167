"""Runs an agent file in a child process, so that a hang or a crash cannot harm the caller."""

from __future__ import annotations

import codecs
import contextlib
import math
import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any, cast

from buckshot.common.errors import BuckshotError
from buckshot.risk.toolkit import protocol

Output = Callable[[str], object]

OUT_OF_TIME = "ran out of time"

_START_SECONDS = 120.0
# Long enough for the process to report where it hangs, or to save its files as it exits.
_GRACE_SECONDS = 2.0
_POLL_SECONDS = 0.1
_STDERR_TAIL_BYTES = 4000


class AgentError(BuckshotError):
    """An agent crashed, hung or played illegally. `details` is its traceback, if it left one."""

    def __init__(self, reason: str, details: str = "") -> None:
        super().__init__(reason, details)
        self.reason, self.details = reason, details.rstrip()
        self.faults = (f"{reason}\n{self.details}".rstrip(),)


class AgentProcess:
    """A child process that runs `toolkit.agent_main`.

    Reads block, and a watchdog thread ends a late one by killing the process. That works on every
    operating system, and adds no cost per action.
    """

    def __init__(self, path: Path, output: Output | None) -> None:
        self._output = output
        self._decode = codecs.getincrementaldecoder("utf-8")("replace").decode
        self._deadline = math.inf
        self._timed_out = False
        self._stderr_tail = b""
        self._closed = threading.Event()
        printing = "shown" if output else "hidden"
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "buckshot.risk.toolkit.agent_main", str(path), printing],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            # Otherwise the order of a set of names would differ from run to run.
            env=os.environ | {"PYTHONHASHSEED": "0"},
        )
        pipes = (self._process.stdout, self._process.stdin, self._process.stderr)
        self._incoming, self._outgoing, self._errors = cast(tuple[IO[bytes], ...], pipes)
        self._channel = protocol.Channel(self._incoming, self._outgoing)
        self._stderr_reader = threading.Thread(target=self._read_stderr, daemon=True)
        self._stderr_reader.start()
        threading.Thread(target=self._watchdog, daemon=True).start()

    def wait_until_ready(self) -> None:
        self.request([], _START_SECONDS)

    @property
    def is_running(self) -> bool:
        return not self._closed.is_set()

    def request(self, messages: list[protocol.Message], seconds: float) -> protocol.Message:
        """Send messages and return the reply to the last one, or raise an `AgentError`."""
        self._deadline = time.monotonic() + seconds + _GRACE_SECONDS
        try:
            reply = self._exchange(messages)
        except BaseException:
            # A late reply would be mistaken for the reply to the next request.
            self._process.kill()
            self.close()
            raise
        self._deadline = math.inf
        if reply[0] == protocol.FAILED:
            raise AgentError(*reply[1:])
        if reply[0] == protocol.TIMED_OUT:
            self.close()
            raise AgentError(OUT_OF_TIME, reply[1])
        return reply

    def close(self) -> None:
        """Close the process's input so that it exits. Kill it if it is busy, or does not exit."""
        self._closed.set()
        if self._deadline < math.inf:
            self._process.kill()
        with contextlib.suppress(OSError):
            self._outgoing.close()
        self._wait_for_end()
        self._incoming.close()

    def _exchange(self, messages: list[protocol.Message]) -> protocol.Message:
        # If the process has died, `_receive` reports why.
        with contextlib.suppress(OSError):
            for message in messages:
                self._channel.send(*message)
        while (reply := self._receive())[0] == protocol.PRINTED:
            if self._output and reply[1]:
                self._output(self._decode(reply[1]))
        return reply

    def _receive(self) -> tuple[Any, ...]:
        try:
            return self._channel.receive()
        except (EOFError, OSError, ValueError):
            code = self._wait_for_end()
        reason = OUT_OF_TIME if self._timed_out else f"ended its process, with exit code {code}"
        raise AgentError(reason, self._stderr_tail.decode("utf-8", "replace"))

    def _wait_for_end(self) -> int:
        try:
            self._process.wait(_GRACE_SECONDS)
        except subprocess.TimeoutExpired:
            self._process.kill()
        self._stderr_reader.join(_GRACE_SECONDS)
        return self._process.wait()

    def _watchdog(self) -> None:
        while not self._closed.wait(_POLL_SECONDS):
            if time.monotonic() > self._deadline:
                self._timed_out = True
                self._process.kill()
                return

    def _read_stderr(self) -> None:
        """Read output that bypasses `sys.stderr`, such as the report of a fatal error."""
        with self._errors:
            while data := os.read(self._errors.fileno(), 2**16):
                self._stderr_tail = (self._stderr_tail + data)[-_STDERR_TAIL_BYTES:]
                if self._output:
                    with contextlib.suppress(OSError):
                        self._output(data.decode("utf-8", "replace"))
