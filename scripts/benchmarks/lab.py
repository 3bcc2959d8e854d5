"""Experiments: the rate of quick trials, memory over many of them, and the rocking spectrum.

`BENCHMARK_RELEASE` names the Python of another release, to run the quick trials beside it.
"""

import json
import math
import os
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import psutil

from benchmarks.measurement import Measurement
from benchmarks.survey import command_seconds
from game import lab
from game.lab.experiments.trials import trial_at
from game.lab.ground.rocking import RockingBlock

DISCS = [{"kind": "cylinder", "size": [80, 80, 16], "at": [7 * n, 0, 8 + 16 * n]} for n in range(6)]
SIX_BRICKS: dict[str, Any] = {
    "an overhang": ({"generator": "harmonic", "bricks": 6, "reach": 0.95}, {}),
    "it turned and tilted": (
        {"generator": "harmonic", "bricks": 6, "reach": 0.8},
        {"error_deg": 3, "tilt_deg": 4},
    ),
    "a crossed tower": ({"generator": "crossed", "bricks": 6}, {"error_deg": 2}),
    "a column that is only tilted": (
        {"generator": "column", "bricks": 6},
        {"error_mm": 0, "tilt_deg": 17},
    ),
    "random towers": ({"generator": "random", "bricks": 6}, {"error_mm": 0}),
    "a diamond of nine": ({"generator": "diamond", "width": 3, "gap_mm": 6}, {}),
    "discs": ({"pieces": DISCS}, {"error_mm": 8}),
}
OUR_TRIALS, RELEASE_TRIALS = 30_000, 5_000
LEDGE: dict[str, Any] = {
    "structure": {"generator": "harmonic", "bricks": 1},
    "sweep": {"error_mm": 2},
    "trials": 100_000,
    "quick": True,
}
WARM_AFTER_TRIALS = 10_000


def measure() -> Iterator[Measurement]:
    yield from _memory()
    yield from _quick_trials()
    yield _spectrum()


def _quick_trials() -> Iterator[Measurement]:
    for name, (structure, factors) in SIX_BRICKS.items():
        plan = {"structure": structure, "sweep": {"error_mm": 2} | factors, "quick": True}
        ours = _trials_a_second(sys.executable, plan, OUR_TRIALS)
        yield Measurement(f"quick trials of six bricks: {name}", ours, "a second")
        if release := os.environ.get("BENCHMARK_RELEASE"):
            ratio = ours / _trials_a_second(release, plan, RELEASE_TRIALS)
            yield Measurement("  quicker than the release", ratio, "times", at_least=5)


def _trials_a_second(python: str, plan: dict[str, Any], trials: int) -> float:
    """Through the command, in processor time, less that of its start and its report."""
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "plan.json")).write_text(json.dumps(plan), encoding="utf-8")
        command = ["experiment", str(path), "--workers", "1", "--out", "out", "--trials"]
        many_s, one_s = (command_seconds(python, [*command, str(n)]) for n in (trials + 1, 1))
    return trials / (many_s - one_s)


def _spectrum() -> Measurement:
    """The theory is linear, so it parts from any full simulation at the shortest pulses."""
    experiment = lab.load_experiment("rocking")
    with tempfile.TemporaryDirectory() as folder:
        summary = lab.run_experiment(experiment, folder).summary
    block = RockingBlock.of(trial_at(experiment, 0).structure().bodies[-1], 0)
    assert block
    rows = [(row["period_s"], row["amplitude_g"], row["collapses"]) for row in summary]
    periods_s, amplitudes_g, collapses = np.transpose(rows)
    frequencies = math.tau / periods_s / block.frequency_rad_s
    theory = block.overturns("sine", frequencies, amplitudes_g / block.lifting_g)
    what = f"pulses of the rocking experiment, of {len(rows)}, that end as linear theory says"
    return Measurement(what, int((theory == collapses).sum()), "pulses")


def _memory() -> Iterator[Measurement]:
    process, used_mb = psutil.Process(), []

    def note_memory(done: int, total: int) -> None:
        if done >= WARM_AFTER_TRIALS:
            used_mb.append(process.memory_info().rss / 2**20)

    with tempfile.TemporaryDirectory() as folder:
        lab.run_experiment(LEDGE, folder, progress=note_memory)
    growth_mb = max(used_mb) - used_mb[0]
    yield Measurement("memory gained from trial 10,000 to 100,000", growth_mb, "MB", at_most=5)
