"""Messages between a match and an agent's process. Each is a tuple that starts with its kind."""

from __future__ import annotations

import marshal
import struct
import threading
from typing import IO, Any

# To the agent's process.
LOAD = "load"  # the seed, and the seconds allowed
BOARD = "board"  # a pickle of one state of a new game, and the players' names
SEED = "seed"  # the seed of the global generators
ACT = "act"  # the bytes of a state's array, and the seconds left

# From the agent's process.
READY = "ready"  # Python has started, or the file has run
PRINTED = "printed"  # bytes
CHOSE = "chose"  # the four fields of a RiskAction
FAILED = "failed"  # the reason, and a traceback
TIMED_OUT = "timed out"  # the stack; the process then ends

Message = tuple[Any, ...]

_LENGTH = struct.Struct("<I")


class Channel:
    """One end of a pair of pipes. Both ends run the same Python, so `marshal` is compatible."""

    def __init__(self, incoming: IO[bytes], outgoing: IO[bytes]) -> None:
        self._incoming, self._outgoing = incoming, outgoing
        self._sending = threading.RLock()

    def send(self, *message: Any) -> None:
        data = marshal.dumps(message)
        with self._sending:
            self._outgoing.write(_LENGTH.pack(len(data)) + data)
            self._outgoing.flush()

    def receive(self) -> Message:
        """Wait for a message. Raise EOFError if the other end has closed."""
        header = self._incoming.read(_LENGTH.size)
        if len(header) < _LENGTH.size:
            raise EOFError
        message: Message = marshal.loads(self._incoming.read(*_LENGTH.unpack(header)))
        return message
