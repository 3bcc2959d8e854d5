"""Real commands with workers, stopped from outside."""

import signal
import subprocess
import sys
import time

import psutil
import pytest

from tests.cli.running import COMMAND

if sys.platform != "linux":
    pytest.skip("only Linux ends a worker that is stuck in native code", allow_module_level=True)

# Not a measure of speed: without the mend, these processes never end.
PATIENCE_S = 30
LOOPS = {"in Python": "while True: pass", "holding the lock": "sum(range(10**15))"}


def is_running(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.mark.parametrize(
    ("sent", "status", "loop"),
    [
        (signal.SIGINT, 130, "in Python"),
        (signal.SIGINT, 130, "holding the lock"),
        (signal.SIGTERM, -signal.SIGTERM, "in Python"),
        (signal.SIGKILL, -signal.SIGKILL, "holding the lock"),
    ],
)
def test_no_worker_outlives_the_command_even_in_an_endless_bot(sent, status, loop, tmp_path):
    bot = tmp_path / "loop.py"
    code = f"class B:\n  def choose(*_):\n    print('looping', flush=True)\n    {LOOPS[loop]}\n"
    bot.write_text(code, "utf-8")
    arguments = f"simulate pipeline --games 8 --workers 2 --players bot:{bot}:B,bot:easy".split()
    with psutil.Popen([*COMMAND, *arguments], stderr=subprocess.PIPE, text=True) as command:
        assert "looping" in command.stderr.readline()
        family = [command, *command.children(recursive=True)]
        try:
            command.send_signal(sent)
            assert command.wait(PATIENCE_S) == status
            deadline = time.monotonic() + PATIENCE_S
            while any(map(is_running, family)):
                assert time.monotonic() < deadline
                time.sleep(0.05)
        finally:
            for process in filter(is_running, family):
                process.kill()
        assert len(family) >= 3
        assert "Traceback" not in command.stderr.read()
