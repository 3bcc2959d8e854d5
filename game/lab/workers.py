"""Runs batches on this machine."""

import contextlib
import functools
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing.connection import Connection

from game.core.garbage import collect_seldom
from game.lab.batches import Batch, BatchRunner, run_batch

BATCHES_A_WORKER = 8
_MOST_ON_WINDOWS = 61


def core_count() -> int:
    """The cores that this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@contextlib.contextmanager
def local_crew(workers: int) -> Iterator[BatchRunner]:
    """One worker is this process itself. More raise `BrokenProcessPool` if one of them dies."""
    if workers == 1:
        yield _Alone()
        return
    if sys.platform == "win32":
        workers = min(workers, _MOST_ON_WINDOWS)
    context = multiprocessing.get_context("spawn")
    lifeline, our_end = context.Pipe(duplex=False)
    pool = ProcessPoolExecutor(workers, context, initializer=_start_worker, initargs=(lifeline,))
    try:
        yield _Pool(pool, workers)
    finally:
        our_end.close()
        pool.shutdown()
        lifeline.close()


class _Alone:
    def capacity(self) -> int:
        return 1

    def submit(self, plan: str, start: int, stop: int) -> Callable[[], Batch]:
        return functools.partial(run_batch, plan, start, stop)


class _Pool:
    def __init__(self, pool: ProcessPoolExecutor, workers: int) -> None:
        self._pool = pool
        self._workers = workers

    def capacity(self) -> int:
        return BATCHES_A_WORKER * self._workers

    def submit(self, plan: str, start: int, stop: int) -> Callable[[], Batch]:
        with _interrupts_held_back():
            return self._pool.submit(run_batch, plan, start, stop).result


@contextlib.contextmanager
def _interrupts_held_back() -> Iterator[None]:
    """A worker that is started meanwhile inherits this, so Ctrl-C cannot catch it half awake."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _start_worker(lifeline: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    collect_seldom()
    threading.Thread(target=_end_with, args=(lifeline,), daemon=True).start()


def _end_with(lifeline: Connection) -> None:
    """The line closes when the run ends, is interrupted or is killed. No worker outlives it."""
    with contextlib.suppress(EOFError, OSError):
        lifeline.recv()
    os._exit(0)
