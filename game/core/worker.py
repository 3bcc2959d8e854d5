"""Slow work for a program that must not wait, such as the window or a network host."""

import concurrent.futures
import functools
import itertools
import multiprocessing
import pickle
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from game.core.errors import BadInput, Refused, RunFailed
from game.core.worker_pool import WorkerPool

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
    """A pool of one process, whose jobs report their progress and can be dropped."""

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
        try:
            while len(answers) < _MOST_ANSWERS_A_FRAME and self._answers.poll():
                answers.append(self._answers.recv_bytes())
        except (EOFError, OSError):
            self._has_died = True
        # Only now, because a callback may close this worker.
        for answer in answers:
            self._deliver(*pickle.loads(answer))
        return bool(answers) or self._recover()

    def wait(self, timeout_s: float) -> None:
        """Sleeps until there is something to poll, or for that long."""
        if self._has_died or self._answers.closed:
            time.sleep(timeout_s)
        else:
            self._answers.poll(timeout_s)

    def close(self, grace_s: float = 0) -> None:
        """With `grace_s`, a job has that long to stop by itself and tidy up."""
        self._jobs = {}
        self._publish_oldest_wanted()
        self._answers.close()
        concurrent.futures.wait(self._unfinished.values(), grace_s)
        self._pool.close()

    def _start(self) -> None:
        self._answers, their_end = multiprocessing.Pipe(duplex=False)
        self._oldest_wanted = multiprocessing.RawValue("q", 0)
        self._unfinished: dict[int, concurrent.futures.Future[None]] = {}
        self._last_useful_s = time.monotonic()
        self._has_died = False
        self._pool = WorkerPool(1, functools.partial(_connect, their_end, self._oldest_wanted))
        self._started = self._pool.submit(bool)
        # Now only the process holds that end, so its death shows as the end of the answers.
        their_end.close()

    def _send(self, ticket: int) -> None:
        job = self._jobs[ticket]
        request = pickle.dumps((job.function, job.arguments))
        try:
            self._unfinished[ticket] = self._pool.submit(_run, ticket, request)
        except concurrent.futures.BrokenExecutor:
            self._has_died = True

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
        self._unfinished = {t: run for t, run in self._unfinished.items() if not run.done()}
        if not self._started.done() or min(self._unfinished, default=0) in (0, *self._jobs):
            self._last_useful_s = time.monotonic()
        is_stuck = time.monotonic() - self._last_useful_s > _DROPPED_JOB_GRACE_S
        has_died = self._has_died and bool(self._jobs)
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


# In the worker: where answers go, and the first ticket that is still wanted.
_channel: list[Any] = []


def _connect(answers: Any, oldest_wanted: Any) -> None:
    _channel[:] = answers, oldest_wanted


def _run(ticket: int, request: bytes) -> None:
    answers, oldest_wanted = _channel

    def send(kind: str, value: Any) -> None:
        answers.send_bytes(pickle.dumps((ticket, kind, value)))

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
