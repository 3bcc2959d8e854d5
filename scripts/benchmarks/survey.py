"""Every command on a small input and on ten times that, and beside another release.

`BENCHMARK_RELEASE` names the Python of that release's own environment. Only documented commands
are used, so any release will do. Times are processor seconds, with those of the workers.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import psutil

from benchmarks.measurement import Measurement
from benchmarks.misplaced import crossed_tower, gapped_wall
from game import lab

# Two runs of the same program differ by about this much.
_NOISE = 1.1
_STRUCTURE_JOBS: dict[str, tuple[str, str, dict[str, Any], dict[str, Any]]] = {
    "a wall's quick verdict": ("--quick", "wall", {"courses": 20, "width": 9}, {"width": 95}),
    "a wall's forces": ("--quick --forces", "wall", {"courses": 5, "width": 4}, {"courses": 50}),
    "--why on a wall": ("--quick --why", "wall", {"courses": 4, "width": 5}, {"courses": 40}),
    "--why on a tower": ("--quick --why", "crossed", {"bricks": 21}, {"bricks": 210}),
    "a tower's margin": ("--quick --margin", "crossed", {"bricks": 21}, {"bricks": 210}),
    "an arch's margin": ("--quick --margin", "arch", {"voussoirs": 11}, {"voussoirs": 110}),
    "an overhang's fall": ("", "harmonic", {"bricks": 4, "reach": 1.1}, {"bricks": 40}),
    "a wave of dominoes": ("", "dominoes", {"bricks": 10}, {"bricks": 100}),
    "a picture": ("--picture out.png", "wall", {"courses": 5, "width": 4}, {"courses": 50}),
}
_MISPLACED = {"a misplaced wall": gapped_wall, "a misplaced tower": crossed_tower}
_OVERHANG = {"generator": "harmonic", "bricks": 6, "reach": 0.95}
# With `{count}` at its small value.
_COUNTED_JOBS = {
    "quick trials": ("experiment quick.json --workers 1 --out out --trials {count}", 1000),
    "trials with falls": ("experiment played.json --workers 1 --out out --trials {count}", 15),
    "Pipeline, medium bots": ("simulate pipeline --players bot:medium,bot:easy --games {count}", 1),
    "tummple!, easy bots": ("simulate tummple --rules short --games {count}", 1),
}


def measure() -> Iterator[Measurement]:
    release = os.environ.get("BENCHMARK_RELEASE")
    with tempfile.TemporaryDirectory() as name:
        for job, small, large in _jobs(Path(name)):
            small_s, large_s = (command_seconds(sys.executable, each) for each in (small, large))
            yield Measurement(f"{job}, small", small_s, "s")
            yield Measurement(f"{job}, ten times that", large_s, "s", at_most=10 * small_s)
            for size, command, seconds in (("small", small, small_s), ("large", large, large_s)):
                if release:
                    ratio = seconds / command_seconds(release, command)
                    yield Measurement(f"  {size}, over the release's", ratio, "times", _NOISE)
    yield from _why_at_the_limit()


def _why_at_the_limit() -> Iterator[Measurement]:
    """For the most pieces that a structure may have. Version 0.1.0 takes too long to compare."""
    for name, build in _MISPLACED.items():
        structure, start = build(2000), time.process_time()
        pieces = len(lab.judge(structure, quick=True).why)
        seconds = time.process_time() - start
        yield Measurement(f"`why` on {name} of {pieces:,} bricks", seconds, "s", at_most=10)


def _jobs(folder: Path) -> Iterator[tuple[str, list[str], list[str]]]:
    """Each job's name, with the arguments for its small and its large input."""
    for number, (job, flags, structures) in enumerate(_structure_jobs()):
        commands = []
        for size, structure in zip(("small", "large"), structures, strict=True):
            path = folder / f"{number}-{size}.json"
            lab.save_structure(structure, path)
            commands.append(["stability", str(path), "--json", *flags.split()])
        yield job, commands[0], commands[1]
    for stem in ("quick", "played"):
        plan = {"structure": _OVERHANG, "sweep": {"error_mm": 2}, "quick": stem == "quick"}
        (folder / f"{stem}.json").write_text(json.dumps(plan), encoding="utf-8")
    for job, (command, count) in _COUNTED_JOBS.items():
        words = [str(folder / word) if word.endswith(".json") else word for word in command.split()]
        yield job, _with_count(words, count), _with_count(words, 10 * count)


def _structure_jobs() -> Iterator[tuple[str, str, list[lab.Structure]]]:
    """Each job's name and flags, with its small and its large structure."""
    for job, (flags, generator, small, larger) in _STRUCTURE_JOBS.items():
        yield job, flags, [lab.generate(generator, **each) for each in (small, small | larger)]
    for name, build in _MISPLACED.items():
        yield f"--why on {name}", "--quick --why", [build(21), build(210)]


def _with_count(words: list[str], count: int) -> list[str]:
    return [word.replace("{count}", str(count)) for word in words]


def command_seconds(python: str, arguments: list[str]) -> float:
    environment = dict(os.environ)
    if python != sys.executable:
        environment.pop("PYTHONPATH", None)
    before = psutil.Process().cpu_times()
    with tempfile.TemporaryDirectory() as folder:
        command = [python, "-m", "game.cli", *arguments]
        environment["TABLETOP_HOME"] = folder
        subprocess.run(command, cwd=folder, env=environment, capture_output=True, check=True)
    after = psutil.Process().cpu_times()
    return sum(
        getattr(after, kind) - getattr(before, kind)
        for kind in ("children_user", "children_system")
    )
