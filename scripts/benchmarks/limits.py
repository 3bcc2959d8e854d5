"""Time and memory of the commands, past a limit and at ten times the usual size."""

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import psutil

from benchmarks.measurement import Measurement

BRICK = '{"kind":"brick","at":[%d,0,7.5]}'
ALIASES = "a0: &a0 [x, x, x, x, x, x, x, x]\n" + "".join(
    f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 8)}]\n" for n in range(20)
)
PAST_A_LIMIT = {
    "a file of 70 MB": "x" * 70_000_000,
    "YAML of 60 MB": "# a comment\n" * 5_000_000,
    "a million YAML values": "pieces: [" + "1," * 1_000_000 + "]",
    "JSON of 60 MB": '{"pieces":[' + "[]," * 20_000_000 + "[]]}",
    "100,000 pieces": '{"pieces":[' + ",".join(BRICK % (80 * n) for n in range(100_000)) + "]}",
    "two million JSON values": '{"pieces":[' + "1," * 1_900_000 + "1]}",
    "99,000 wrong pieces": '{"pieces":[' + "1," * 99_000 + "1]}",
    "nesting a million deep": "[" * 1_000_000,
    "an alias bomb": ALIASES,
    "a billion bricks": "bricks: {count: 1000000000}",
    "a trillion trials": "structure: cantilever\ntrials: 1000000000000",
}


def measure() -> Iterator[Measurement]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        refusals = {}
        for what, text in PAST_A_LIMIT.items():
            (folder / "file.yaml").write_text(text, encoding="utf-8")
            refusals[what] = _run(folder, "check file.yaml", status=2)
        for index, (unit, limit) in enumerate((("s", 2), ("MB", 300))):
            worst = max(refusals, key=lambda what: refusals[what][index])
            label = f"The worst of {len(refusals)} refusals: {worst}"
            yield Measurement(label, refusals[worst][index], unit, at_most=limit)
        for what, command in _ten_times_the_usual(folder):
            seconds, megabytes = _run(folder, command, status=0)
            yield Measurement(f"{what}: time", seconds, "s")
            yield Measurement(f"{what}: memory", megabytes, "MB")


def _ten_times_the_usual(folder: Path) -> Iterator[tuple[str, str]]:
    row = '{"pieces":[' + ",".join(BRICK % (80 * n) for n in range(54)) + "]}\n"
    (folder / "many.jsonl").write_text(row * 1200, encoding="utf-8")
    yield "1,200 structures of 54 bricks", "stability many.jsonl --quick --json"
    (folder / "long.yaml").write_text(
        json.dumps({"rounds_per_year": [50, 50, 50, 30]}), encoding="utf-8"
    )
    yield "Pipeline over 180 rounds", "simulate pipeline --rules long.yaml --record ."
    yield "Verifying its record", "replay pipeline-0.jsonl --verify"
    (folder / "big.yaml").write_text("bricks: {count: 500}", encoding="utf-8")
    yield "tummple! with 500 bricks", "simulate tummple --rules big.yaml --record ."
    yield "Verifying its record", "replay tummple-0.jsonl --verify"


def _run(folder: Path, command: str, status: int) -> tuple[float, float]:
    """The seconds and the most megabytes that a command takes."""
    started_s, most_bytes = time.perf_counter(), 0
    arguments = [sys.executable, "-m", "game.cli", *command.split()]
    quiet = subprocess.DEVNULL
    with psutil.Popen(arguments, cwd=folder, stdout=quiet, stderr=quiet) as process:
        while process.poll() is None:
            most_bytes = max(most_bytes, process.memory_info().rss)
            time.sleep(0.005)
    if process.returncode != status:
        raise SystemExit(f"tabletop {command} ended with status {process.returncode}")
    return time.perf_counter() - started_s, most_bytes / 1e6
