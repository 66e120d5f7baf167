import asyncio
from queue import Empty

import pytest
import zmq.asyncio
from jupyter_client.session import Session

from buckshot.publish.connection import PollingChannel, kernel_manager


@pytest.fixture
def sockets():
    context = zmq.asyncio.Context()
    with context, context.socket(zmq.PAIR) as ours, context.socket(zmq.PAIR) as kernels:
        ours.bind("inproc://shell")
        kernels.connect("inproc://shell")
        yield ours, kernels


def test_a_reply_is_read_even_if_its_signal_was_swallowed(sockets):
    ours, kernels = sockets
    session = Session()

    async def exchange():
        waiting = asyncio.create_task(PollingChannel(ours, session).get_msg())
        await asyncio.sleep(0.01)
        session.send(kernels, "execute_reply")
        zmq.Socket.shadow(ours.underlying).get(zmq.EVENTS)  # Clears the signal, as a send does.
        return await asyncio.wait_for(waiting, 20)

    assert asyncio.run(exchange())["msg_type"] == "execute_reply"


@pytest.mark.parametrize("timeout", [0, 0.3])
def test_a_wait_with_a_limit_ends(sockets, timeout):
    with pytest.raises(Empty):
        asyncio.run(PollingChannel(sockets[0], Session()).get_msg(timeout))


def test_notebooks_are_run_over_that_channel():
    assert kernel_manager().client_factory().shell_channel_class is PollingChannel
