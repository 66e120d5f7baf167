"""Starting a kernel in this Python, with a connection that cannot miss a reply."""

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

_LOOK_AGAIN_MS = 250


class WakefulChannel(AsyncZMQSocketChannel):
    """Waits in short spells.

    nbclient answers Output widgets on the socket where it awaits a cell's reply. A send there can
    swallow the signal that the reply has come, and one long wait would then never end.
    """

    async def get_msg(self, timeout: float | None = None) -> dict[str, Any]:  # type: ignore[override]
        assert self.socket is not None
        deadline = math.inf if timeout is None else time.monotonic() + timeout
        while time.monotonic() + _LOOK_AGAIN_MS / 1000 < deadline:
            if await self.socket.poll(_LOOK_AGAIN_MS):
                break
        return await super().get_msg(timeout and _LOOK_AGAIN_MS / 1000)


class _Client(AsyncKernelClient):
    shell_channel_class = Type(WakefulChannel)


def can_encrypt(manager: type[HasTraits]) -> bool:
    """A kernel that could encrypt its messages warns at each start if it does not."""
    return "transport_encryption" in manager.class_traits() and zmq.has("curve")


def kernel_manager() -> AsyncKernelManager:
    specs = KernelSpecManager(kernel_dirs=[])
    manager = AsyncKernelManager(kernel_spec_manager=specs, client_factory=_Client)
    if can_encrypt(AsyncKernelManager):
        manager.transport_encryption = "auto"
    return manager
