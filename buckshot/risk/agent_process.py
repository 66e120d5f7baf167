"""An agent file's own process, which may hang, crash or print without harming its caller."""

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
from buckshot.risk.toolkit import wire

Output = Callable[[str], object]

OUT_OF_TIME = "ran out of time"

_START_SECONDS = 120.0
# Long enough for the process to report where it hangs, or to save its files as it exits.
_GRACE_SECONDS = 2.0
_POLL_SECONDS = 0.1
_LAST_WORDS_BYTES = 4000


class AgentError(BuckshotError):
    """An agent crashed, hung or played illegally. `details` is its traceback, if it left one."""

    def __init__(self, reason: str, details: str = "") -> None:
        super().__init__(reason, details)
        self.reason, self.details = reason, details.rstrip()
        self.faults = (f"{reason}\n{self.details}".rstrip(),)


class AgentProcess:
    """Runs `toolkit.host`. Waits are plain blocking reads, which a watchdog ends by killing it:
    that works on every system, and costs an action nothing."""

    def __init__(self, path: Path, output: Output | None) -> None:
        self._output = output
        self._decode = codecs.getincrementaldecoder("utf-8")("replace").decode
        self._deadline = math.inf
        self._timed_out = False
        self._last_words = b""
        self._closed = threading.Event()
        printing = "shown" if output else "hidden"
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "buckshot.risk.toolkit.host", str(path), printing],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            # Otherwise the order of a set of names would differ from run to run.
            env=os.environ | {"PYTHONHASHSEED": "0"},
        )
        pipes = (self._process.stdout, self._process.stdin, self._process.stderr)
        self._incoming, self._outgoing, self._errors = cast(tuple[IO[bytes], ...], pipes)
        self._channel = wire.Channel(self._incoming, self._outgoing)
        self._listener = threading.Thread(target=self._listen, daemon=True)
        self._listener.start()
        threading.Thread(target=self._watch, daemon=True).start()
        self.ask([], _START_SECONDS)

    @property
    def is_running(self) -> bool:
        return not self._closed.is_set()

    def ask(self, messages: list[wire.Message], seconds: float) -> wire.Message:
        """Send messages, and wait for the answer to the last, or raise an `AgentError`."""
        self._deadline = time.monotonic() + seconds + _GRACE_SECONDS
        try:
            answer = self._exchange(messages)
        except BaseException:
            # An answer may still come, and would be taken for the next question's.
            self._process.kill()
            self.close()
            raise
        self._deadline = math.inf
        if answer[0] == wire.FAILED:
            raise AgentError(*answer[1:])
        if answer[0] == wire.TIMED_OUT:
            self.close()
            raise AgentError(OUT_OF_TIME, answer[1])
        return answer

    def close(self) -> None:
        """Let the process end by itself, or else kill it."""
        self._closed.set()
        with contextlib.suppress(OSError):
            self._outgoing.close()
        self._wait_for_end()
        self._incoming.close()

    def _exchange(self, messages: list[wire.Message]) -> wire.Message:
        # If the process has died, receiving says how.
        with contextlib.suppress(OSError):
            for message in messages:
                self._channel.send(*message)
        while (answer := self._receive())[0] == wire.PRINTED:
            if self._output and answer[1]:
                self._output(self._decode(answer[1]))
        return answer

    def _receive(self) -> tuple[Any, ...]:
        try:
            return self._channel.receive()
        except (EOFError, OSError, ValueError):
            code = self._wait_for_end()
        reason = OUT_OF_TIME if self._timed_out else f"ended its process, with exit code {code}"
        raise AgentError(reason, self._last_words.decode("utf-8", "replace"))

    def _wait_for_end(self) -> int:
        try:
            self._process.wait(_GRACE_SECONDS)
        except subprocess.TimeoutExpired:
            self._process.kill()
        self._listener.join(_GRACE_SECONDS)
        return self._process.wait()

    def _watch(self) -> None:
        while not self._closed.wait(_POLL_SECONDS):
            if time.monotonic() > self._deadline:
                self._timed_out = True
                self._process.kill()
                return

    def _listen(self) -> None:
        """Drain what is written below Python's streams, such as the report of a fatal error."""
        with self._errors:
            while data := os.read(self._errors.fileno(), 2**16):
                self._last_words = (self._last_words + data)[-_LAST_WORDS_BYTES:]
                if self._output:
                    with contextlib.suppress(OSError):
                        self._output(data.decode("utf-8", "replace"))
