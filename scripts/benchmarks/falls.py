"""Large and long falls, through the command line, and beside another release.

`BENCHMARK_RELEASE` names the Python of that release's own environment. `BENCHMARK_FALLS` keeps only
the rows whose names hold its text, and `BENCHMARK_RECORD_S` cuts the earthquake short.
Times are processor seconds, less those of starting up.
"""

import json
import os
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy import signal

from benchmarks.measurement import Measurement
from benchmarks.survey import command_seconds
from game import lab

_RECORD_S, _RECORD_HZ = int(os.environ.get("BENCHMARK_RECORD_S", "40")), 100
_OPENINGS = [{"left": 4, "width": 3, "height": 7}, {"left": 12, "width": 3, "sill": 3, "height": 4}]


class _ShakenWall(NamedTuple):
    """About 205 blocks in ten courses. The heading is from the wall's length."""

    name: str
    parameters: dict[str, Any]
    towards_deg: float
    peak_g: float
    error_mm: float = 0.0
    is_quick: bool = False


_WALLS = [
    _ShakenWall("shaken along", {}, 0, 0.7),
    _ShakenWall("shaken across till it falls", {}, 90, 0.5),
    _ShakenWall("the same, verdict only", {}, 90, 0.5, is_quick=True),
    _ShakenWall("of building blocks, rocked", {"brick_mm": [440, 215, 215]}, 90, 0.15),
    _ShakenWall("with a door and a window", {"width": 24, "openings": _OPENINGS}, 45, 0.3),
    _ShakenWall("with gaps and placement errors", {"gap_mm": 4}, 10, 0.8, error_mm=0.5),
    _ShakenWall("with a corner", {"width": 14, "corners": 1, "side_width": 6}, 90, 0.3),
]


def measure() -> Iterator[Measurement]:
    release, wanted = os.environ.get("BENCHMARK_RELEASE"), os.environ.get("BENCHMARK_FALLS", "")
    with tempfile.TemporaryDirectory() as name:
        for row, command, start, target in _rows(Path(name)):
            if wanted in row:
                seconds = _less_the_start(sys.executable, command, start)
                yield Measurement(row, seconds, "s")
                if release:
                    ratio = _less_the_start(release, command, start) / seconds
                    yield Measurement("  quicker than the release", ratio, "times", None, target)


def _less_the_start(python: str, command: list[str], start: list[str]) -> float:
    return command_seconds(python, command) - command_seconds(python, start)


def _rows(folder: Path) -> Iterator[tuple[str, list[str], list[str], float]]:
    """Each row's name, its command, one like it with next to no work, and the gain aimed at."""

    def experiment(name: str, **plan: Any) -> list[str]:
        (path := folder / f"{name}.json").write_text(json.dumps(plan), encoding="utf-8")
        return ["experiment", str(path), "--workers", "1", "--out", "out"]

    def fall(name: str, structure: lab.Structure) -> list[str]:
        lab.save_structure(structure, path := folder / f"{name}.json")
        return ["stability", str(path), "--json"]

    overhang = {"structure": {"generator": "harmonic", "bricks": 6, "reach": 0.98}}
    one_trial = experiment("one", **overhang, sweep={"error_mm": 2}, trials=1)
    record = _earthquake(folder)
    for wall in _WALLS:
        parameters: dict[str, Any] = {"courses": 10, "width": 20} | wall.parameters
        structure = lab.generate("wall", **parameters)
        lab.save_structure(structure, path := folder / f"built {wall.name}.json")
        levels = {"shake_towards_deg": wall.towards_deg, "scale": wall.peak_g}
        sweep = levels | {"error_mm": wall.error_mm}
        plan = {"ground_motion": {"file": record}, "sweep": sweep, "quick": wall.is_quick}
        command = experiment(wall.name, structure=str(path), trials=1, **plan)
        yield f"a wall under {_RECORD_S} s of shaking: {wall.name}", command, one_trial, 10
    one_fall = fall("small", lab.generate("harmonic", bricks=1, reach=1.1))
    dome = lab.generate("dome", courses=8, lunes=18, thickness=0.035)
    yield "the collapse of a dome of 145", fall("dome", dome), one_fall, 5
    bricks = [
        {"kind": "brick", "side": "wide", "at": [0.5 * k, 0, 7.5 + 15 * k]} for k in range(200)
    ]
    (column := folder / "column.json").write_text(json.dumps({"pieces": bricks}), encoding="utf-8")
    yield "the fall of a leaning column of 200", ["stability", str(column), "--json"], one_fall, 4
    trials = experiment("overhang", **overhang, sweep={"error_mm": 2}, trials=100)
    yield "100 trials of a six-brick overhang", trials, one_trial, 4
    games = ["simulate", "tummple", "--players", "bot:random,bot:random", "--seed", "11", "--games"]
    yield "ten random games of tummple!", [*games, "10"], ["--version"], 3


def _earthquake(folder: Path) -> str:
    """Seeded noise from 0.5 to 8 Hz that swells for 3 s and then fades, with a peak of 1 g."""
    times_s = np.arange(_RECORD_S * _RECORD_HZ) / _RECORD_HZ
    band = signal.butter(2, (0.5, 8), "bandpass", fs=_RECORD_HZ, output="sos")
    noise = signal.sosfilt(band, np.random.default_rng(1).normal(size=len(times_s)))
    samples = noise * times_s * np.exp(-times_s / 3)
    rows, path = np.c_[times_s, samples / np.abs(samples).max()], folder / "quake.csv"
    np.savetxt(path, rows, "%.5f", ",", header="time (s),acceleration (g)", comments="")
    return str(path)
