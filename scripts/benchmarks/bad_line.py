"""A bad line between two sockets on loopback: it delays, cuts and stalls what passes."""

import asyncio
import contextlib
import dataclasses
import socket
from asyncio import StreamReader, StreamWriter
from collections.abc import Callable
from typing import Self

from game.net.addresses import Address
from game.net.invitation import Invitation
from game.net.loop_thread import LoopThread


class BadLine:
    def __init__(self, invitation: Invitation, delay_s: float = 0) -> None:
        """Its own `invitation` leads through it, to the host of the one given."""
        listener = socket.create_server(("127.0.0.1", 0))
        self.address = Address(*listener.getsockname())
        self.invitation = dataclasses.replace(invitation, addresses=(self.address,))
        self.connection_count = 0
        # Is told whether a chunk is bound for the host. With "cut" that chunk is lost and the
        # connection breaks. With "stall" it stays open, and nothing more is read in that direction.
        self.fault: Callable[[bool], object] = lambda to_host: None
        self._target, self._delay_s = invitation.addresses[0], delay_s
        self._thread = LoopThread(self._serve(listener))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._thread.stop()

    async def _serve(self, listener: socket.socket) -> None:
        with contextlib.closing(await asyncio.start_server(self._join, sock=listener)):
            await asyncio.Future()

    async def _join(self, from_client: StreamReader, to_client: StreamWriter) -> None:
        self.connection_count += 1
        ends = [to_client]
        with contextlib.suppress(OSError, asyncio.CancelledError):
            from_host, to_host = await asyncio.open_connection(*self._target)
            ends.append(to_host)
            for end in ends:
                end.get_extra_info("socket").setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            await asyncio.gather(
                self._pass(from_client, to_host, is_to_host=True),
                self._pass(from_host, to_client, is_to_host=False),
            )
        for end in ends:
            end.transport.abort()

    async def _pass(self, reader: StreamReader, writer: StreamWriter, is_to_host: bool) -> None:
        def deliver() -> None:
            if not writer.is_closing():
                writer.write(on_its_way.pop(0))

        on_its_way: list[bytes] = []
        while chunk := await reader.read(65_536):
            fault = self.fault(is_to_host)
            if fault == "cut":
                raise ConnectionResetError
            if fault == "stall":
                await asyncio.Future()
            on_its_way.append(chunk)
            asyncio.get_running_loop().call_later(self._delay_s, deliver)
        await asyncio.sleep(self._delay_s + 0.001)
        writer.close()
