import os
import subprocess
import sys
import time

import psutil
import pytest

from game.core.worker import Job, Worker


def count_to(limit, watch):
    for number in range(limit):
        watch(number)
    return "done"


def hang(watch):
    watch("begun")
    time.sleep(3600)


def die(watch):
    os._exit(1)


@pytest.fixture
def worker():
    worker = Worker()
    yield worker
    worker.close()


def submit(worker, heard, function, *arguments):
    return worker.submit(Job(function, arguments, heard.append, heard.append, heard.append))


def wait(worker):
    deadline = time.monotonic() + 60
    while worker.is_busy and time.monotonic() < deadline:
        worker.poll()
        time.sleep(0.005)


def test_progress_arrives_in_order_before_the_answer(worker):
    heard = []
    submit(worker, heard, count_to, 3)
    wait(worker)

    assert heard == [0, 1, 2, "done"]


def test_a_dropped_job_stops_and_is_never_heard_from_again(worker):
    stale, fresh = [], []
    endless = submit(worker, stale, count_to, 10**12)
    while not stale:
        worker.poll()
    worker.drop(endless)
    heard_before = len(stale)
    submit(worker, fresh, count_to, 0)
    wait(worker)

    assert (len(stale), fresh) == (heard_before, ["done"])


def test_a_dropped_job_that_never_reports_does_not_hold_up_the_next(worker):
    stale, fresh = [], []
    stuck = submit(worker, stale, hang)
    while not stale:
        worker.poll()
    worker.drop(stuck)
    submit(worker, fresh, count_to, 0)
    wait(worker)

    assert fresh == ["done"]


def test_a_worker_that_dies_is_reported_and_replaced(worker):
    heard = []
    submit(worker, heard, die)
    wait(worker)
    submit(worker, heard, count_to, 0)
    wait(worker)

    assert "has stopped" in str(heard[0])
    assert heard[1] == "done"


def test_the_worker_ends_when_the_window_is_killed():
    code = "from game.core.worker import Worker; w = Worker(); print(flush=True); input()"
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with psutil.Popen([sys.executable, "-c", code], **pipes) as window:
        window.stdout.readline()
        children = window.children()
        window.kill()
        # The pipes close only when every process that inherited them has ended.
        window.communicate(timeout=60)

    assert children
