"""Starts a kernel in this Python, with a connection that cannot miss a reply."""

from __future__ import annotations

import math
import time
from typing import Any

import zmq
from jupyter_client.asynchronous.client import AsyncKernelClient
from jupyter_client.channels import AsyncZMQSocketChannel
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from traitlets import HasTraits, Type

_POLL_MS = 250


class PollingChannel(AsyncZMQSocketChannel):
    """A channel that polls for a message instead of waiting once.

    nbclient answers Output widgets on the socket where it awaits a cell's reply. A send there can
    consume the signal that the reply has arrived, and one long wait would then never end.
    """

    async def get_msg(self, timeout: float | None = None) -> dict[str, Any]:  # type: ignore[override]
        assert self.socket is not None
        deadline = math.inf if timeout is None else time.monotonic() + timeout
        while time.monotonic() + _POLL_MS / 1000 < deadline:
            if await self.socket.poll(_POLL_MS):
                break
        return await super().get_msg(timeout and _POLL_MS / 1000)


class _Client(AsyncKernelClient):
    shell_channel_class = Type(PollingChannel)


def can_encrypt(manager: type[HasTraits]) -> bool:
    """Return whether kernels can encrypt messages. If they can and do not, they print a warning."""
    return "transport_encryption" in manager.class_traits() and zmq.has("curve")


def kernel_manager() -> AsyncKernelManager:
    """Return a manager that runs this Python, ignoring the installed kernel specs."""
    specs = KernelSpecManager(kernel_dirs=[])
    manager = AsyncKernelManager(kernel_spec_manager=specs, client_factory=_Client)
    if can_encrypt(AsyncKernelManager):
        manager.transport_encryption = "auto"
    return manager
