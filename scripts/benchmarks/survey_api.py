"""Every call of the Python API on a wall of 95 bricks, and on one ten times as long."""

import gc
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from benchmarks.measurement import Measurement
from game import lab
from game.lab.structures.structure import structure_data
from physics.statics import forget_proofs

Jobs = Iterator[tuple[str, Callable[[], object]]]

# The first run pays for the imports, and is not reported.
_WIDTHS = (2, 9, 95)
# Ten times the pieces should cost about ten times as much. A single run can be off by half, and
# shorter times than this are all noise.
_MOST_GROWTH, _LEAST_S = 20, 0.005


def measure() -> Iterator[Measurement]:
    yield from small_and_large(_jobs)


def small_and_large(jobs_on: Callable[[lab.Structure, Path], Jobs]) -> Iterator[Measurement]:
    """The processor time of each job on the two walls. The jobs get an empty folder."""
    seconds: dict[str, list[float]] = {}
    for width in _WIDTHS:
        with tempfile.TemporaryDirectory() as folder:
            for name, job in jobs_on(lab.generate("wall", courses=10, width=width), Path(folder)):
                forget_proofs()  # So that no job gains by what the others left, or pays for it.
                gc.collect()
                started_s = time.process_time()
                job()
                seconds.setdefault(name, []).append(time.process_time() - started_s)
    for name, (_, small_s, large_s) in seconds.items():
        most_ms = round(1000 * _MOST_GROWTH * max(small_s, _LEAST_S))
        yield Measurement(f"{name}, small", 1000 * small_s, "ms")
        yield Measurement(f"{name}, ten times that", 1000 * large_s, "ms", at_most=most_ms)


def _jobs(wall: lab.Structure, folder: Path) -> Jobs:
    entries, (x, y, _) = structure_data(wall)["pieces"], wall.pieces[-2].at_mm
    yield "build_structure", partial(lab.build_structure, entries)
    for suffix in ("yaml", "json", "xml"):
        path = folder / f"wall.{suffix}"
        yield f"save_structure, {suffix}", partial(lab.save_structure, wall, path)
        yield f"load_structure, {suffix}", partial(lab.load_structure, path)
    yield "load_structure, settled", partial(lab.load_structure, folder / "wall.json", settle=True)
    yield "judge", partial(lab.judge, wall)
    yield "judge, with the margin", partial(lab.judge, wall, margin=True)
    for answer in ("forces", "why", "only_by_friction", "knife_edge", "warnings"):
        yield f"a judgement's {answer}", partial(getattr, lab.judge(wall), answer)
    yield "save_picture", partial(lab.judge(wall).save_picture, folder / "wall.png")
    bricks = [{"kind": "brick", "at": [x - step, y]} for step in range(20)]
    yield "add_piece", partial(lab.add_piece, wall, bricks[0])
    yield "judge_candidates, 20", partial(lab.judge_candidates, wall, bricks)
    tipping = [{"kind": "brick", "at": [x - step, y + 15]} for step in range(20)]
    yield "judge_candidates, 20 that fall", partial(lab.judge_candidates, wall, tipping)
    overhung = lab.add_piece(wall, tipping[0])
    yield "judge, with a brick's fall", partial(lab.judge, overhung)
    yield "that fall's trajectory", partial(lab.judge(overhung).trajectory, 100)
    lower_half = lab.build_structure(entries[: len(entries) // 2])  # It takes 500 at most.
    yield "build_order, of half the wall", partial(lab.build_order, lower_half)
    plan = {"structure": wall, "sweep": {"tilt_deg": 2}, "trials": 5, "quick": True}
    yield "run_experiment, 5 tilts", partial(lab.run_experiment, plan, folder / "out")
    yield "record_trial", partial(lab.record_trial, folder / "out", 1, folder / "trial.jsonl")
