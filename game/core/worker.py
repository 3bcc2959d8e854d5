"""The one process that does the slow work, so that the window never waits.

A thread would not do: pybullet holds the interpreter's lock while it steps.
"""

import contextlib
import itertools
import multiprocessing
import os
import pickle
import queue
import signal
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from game.core.errors import BadInput, Refused, RunFailed
from game.core.garbage import collect_seldom

_MOST_ANSWERS_A_FRAME = 200
# A new process takes about this long to be of use, so a dropped job gets as long to finish.
_DROPPED_JOB_GRACE_S = 1.5


@dataclass(frozen=True, eq=False)
class Job:
    """Calls `function(*arguments, watch)` in the worker. All of them must pickle."""

    function: Callable[..., Any]
    arguments: tuple[Any, ...]
    on_done: Callable[[Any], object]
    on_failure: Callable[[Exception], object]
    on_progress: Callable[[Any], object] | None = None
    owner: object = None


class _Dropped(Exception):
    pass


class Worker:
    def __init__(self) -> None:
        self._tickets = itertools.count(1)
        self._jobs: dict[int, Job] = {}
        self._start()

    @property
    def is_busy(self) -> bool:
        return bool(self._jobs)

    def submit(self, job: Job) -> Job:
        """Jobs run in the order given, and `poll` delivers their answers."""
        ticket = next(self._tickets)
        self._jobs[ticket] = job
        self._send(ticket)
        return job

    def drop(self, job: Job | None) -> None:
        """Its answer will never be delivered, and it stops at its next report of progress.

        One that reports none is killed, if it keeps another waiting.
        """
        self._jobs = {ticket: other for ticket, other in self._jobs.items() if other is not job}
        self._publish_oldest_wanted()

    def drop_all_of(self, owner: object) -> None:
        for job in [job for job in self._jobs.values() if job.owner is owner]:
            self.drop(job)

    def poll(self) -> bool:
        """Calls back with whatever has arrived. Tells whether anything had."""
        answers: list[bytes] = []
        with contextlib.suppress(queue.Empty):
            while len(answers) < _MOST_ANSWERS_A_FRAME:
                answers.append(self._answers.get_nowait())
        # Only now, because a callback may close this worker.
        for answer in answers:
            self._deliver(*pickle.loads(answer))
        return bool(answers) or self._recover()

    def close(self, grace_s: float = 0) -> None:
        """With `grace_s`, a job has that long to stop by itself and tidy up."""
        self._jobs = {}
        self._publish_oldest_wanted()
        self._requests.put(None)
        self._process.join(grace_s)
        self._process.kill()
        self._process.join()
        self._requests.cancel_join_thread()
        self._requests.close()
        self._answers.close()

    def _start(self) -> None:
        context = multiprocessing.get_context("spawn")
        self._requests: multiprocessing.Queue[tuple[int, bytes] | None] = context.Queue()
        self._answers: multiprocessing.Queue[bytes] = context.Queue()
        self._oldest_wanted = context.RawValue("q", 0)
        self._running = context.RawValue("q", 0)
        self._last_useful_s = time.monotonic()
        arguments = self._requests, self._answers, self._oldest_wanted, self._running
        self._process = context.Process(target=_serve, args=arguments, daemon=True)
        self._process.start()

    def _send(self, ticket: int) -> None:
        job = self._jobs[ticket]
        self._requests.put((ticket, pickle.dumps((job.function, job.arguments))))

    def _publish_oldest_wanted(self) -> None:
        self._oldest_wanted.value = min(self._jobs, default=next(self._tickets))

    def _deliver(self, ticket: int, kind: str, value: Any) -> None:
        job = self._jobs.get(ticket)
        if job is None:
            return
        if kind == "progress":
            if job.on_progress:
                job.on_progress(value)
            return
        self.drop(job)
        (job.on_done if kind == "done" else job.on_failure)(value)

    def _recover(self) -> bool:
        """Replaces a process that has died, or is stuck in a dropped job. Tells if jobs failed."""
        if self._running.value in (0, *self._jobs):
            self._last_useful_s = time.monotonic()
        is_stuck = time.monotonic() - self._last_useful_s > _DROPPED_JOB_GRACE_S
        has_died = bool(self._jobs) and not self._process.is_alive()
        if not (has_died or (is_stuck and self._jobs)):
            return False
        waiting = self._jobs
        self.close()
        self._start()
        for ticket, job in waiting.items():
            if has_died:
                job.on_failure(RunFailed("The process that does the thinking has stopped."))
            else:
                self._jobs[ticket] = job
                self._send(ticket)
        return has_died


def _serve(requests: Any, answers: Any, oldest_wanted: Any, running: Any) -> None:
    # Ctrl-C is the window's to handle.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    collect_seldom()
    threading.Thread(target=_end_with_parent, daemon=True).start()
    answers.cancel_join_thread()
    for ticket, request in iter(requests.get, None):
        running.value = ticket
        _run(ticket, request, answers, oldest_wanted)
        running.value = 0


def _run(ticket: int, request: bytes, answers: Any, oldest_wanted: Any) -> None:
    def send(kind: str, value: Any) -> None:
        answers.put(pickle.dumps((ticket, kind, value)))

    def watch(progress: Any) -> None:
        if ticket < oldest_wanted.value:
            raise _Dropped
        send("progress", progress)

    if ticket < oldest_wanted.value:
        return
    try:
        function, arguments = pickle.loads(request)
        send("done", function(*arguments, watch))
    except (BadInput, Refused, RunFailed) as failure:
        send("failure", failure)
    except Exception as error:
        send("failure", RunFailed(f"{type(error).__name__}: {error}"))


def _end_with_parent() -> None:
    """Even a window that was killed leaves no process behind."""
    parent = multiprocessing.parent_process()
    if parent:
        parent.join()
        os._exit(0)
