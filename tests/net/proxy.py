"""A bad line between two sockets on loopback: it delays, cuts and stalls what passes."""

import asyncio
import contextlib
import socket
import threading
import time

from game.net.addresses import Address


class BadLine:
    """Listens at `address`. Set `target` before the first connection."""

    def __init__(self, target=None, delay_s=0.0):
        self.target = target
        self.delay_s = delay_s
        self.connection_count = 0
        self.bytes_passed = 0
        # Asked about each chunk, with whether it is bound for the host: "cut", "stall" or None.
        self.fault = lambda to_host: None
        self._writers = set()
        self._stalled = set()
        self._loop = asyncio.new_event_loop()
        listener = socket.create_server(("127.0.0.1", 0))
        self.address = Address(*listener.getsockname())
        self._server = self._loop.run_until_complete(
            asyncio.start_server(self._join, sock=listener)
        )
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()

    def cut(self):
        """Breaks every open connection. What was on its way is lost."""
        self._loop.call_soon_threadsafe(lambda: self._abort(*self._writers))

    def stall(self):
        """Every open connection stays open, and is never read again."""
        self._loop.call_soon_threadsafe(lambda: self._stalled.update(self._writers))

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        asyncio.run_coroutine_threadsafe(self._close(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    async def _close(self):
        self._server.close()
        self._abort(*self._writers)
        others = asyncio.all_tasks() - {asyncio.current_task()}
        for task in others:
            task.cancel()
        await asyncio.gather(*others, return_exceptions=True)

    def _abort(self, *writers):
        for writer in writers:
            self._writers.discard(writer)
            writer.transport.abort()

    async def _join(self, from_client, to_client):
        self.connection_count += 1
        self._writers.add(to_client)
        ends = [to_client]
        with contextlib.suppress(OSError, asyncio.CancelledError):
            from_host, to_host = await asyncio.open_connection(*self.target)
            self._writers.add(to_host)
            ends.append(to_host)
            await asyncio.gather(
                self._pass(from_client, to_host, ends), self._pass(from_host, to_client, ends)
            )
        self._abort(*ends)

    async def _pass(self, reader, writer, ends):
        on_its_way = asyncio.Queue()
        delivery = asyncio.create_task(self._deliver(on_its_way, writer))
        with contextlib.suppress(OSError):
            while chunk := await reader.read(65_536):
                fault = self.fault(writer is ends[1])
                if fault == "cut":
                    self._abort(*ends)
                    break
                if fault == "stall" or writer in self._stalled:
                    await asyncio.Future()
                on_its_way.put_nowait((time.monotonic() + self.delay_s, chunk))
        on_its_way.put_nowait(None)
        await delivery

    async def _deliver(self, on_its_way, writer):
        while parcel := await on_its_way.get():
            due_s, chunk = parcel
            await asyncio.sleep(due_s - time.monotonic())
            if not writer.is_closing():
                self.bytes_passed += len(chunk)
                writer.write(chunk)
        if writer not in self._stalled:
            writer.close()
