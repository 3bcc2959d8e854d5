"""Kills real processes in the middle of a game."""

import random
import subprocess
import time

import pytest

from tests.cli.running import COMMAND, tabletop, words_of


def kill_once_past(arguments, path, size, generator):
    with subprocess.Popen([*COMMAND, *words_of(arguments)], stdout=subprocess.DEVNULL) as process:
        while process.poll() is None and not (path.exists() and path.stat().st_size > size):
            time.sleep(0.0005)
        time.sleep(generator.uniform(0, 0.003))
        process.kill()


@pytest.mark.parametrize("game", ["tummple --rules short", "pipeline"])
def test_a_game_killed_again_and_again_ends_as_if_nothing_had_happened(game, tmp_path):
    simulate = f"simulate {game} --players bot:easy,bot:random,bot:easy --seed 3 --record"
    tabletop(simulate, tmp_path / "whole")
    (whole,) = (tmp_path / "whole").iterdir()
    content, path = whole.read_bytes(), tmp_path / "killed" / whole.name
    generator, start = random.Random(game), content.index(b"\n")
    moments = sorted(generator.sample(range(start, (start + len(content)) // 2), 3))

    kill_once_past([simulate, path.parent], path, moments[0], generator)
    assert path.stat().st_size < len(content)
    for size in moments[1:]:
        kill_once_past(["resume --headless", path], path, size, generator)

    assert tabletop("resume --headless", path).status == 0
    assert path.read_bytes() == content
