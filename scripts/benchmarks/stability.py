"""Verdicts, falls and margins, beside stock pybullet and, if it is installed, stock MuJoCo.

Times are the processor's, so that a busy machine disturbs them less. `BENCHMARK_RELEASE` names
the Python of another release, to time the large vault's margin beside it.
"""

import functools
import importlib.util
import itertools
import math
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from benchmarks.measurement import Measurement
from benchmarks.near_limits import near_limit
from benchmarks.structures import leaning_row, solid, vault, wall
from game import lab
from game.core.files.load import read_documents
from physics import (
    STILL_TABLE,
    Body,
    Box,
    PhysicsSettings,
    quick_verdict,
    settle,
    stands,
    tilt_margin,
)
from physics.bullet import load_pybullet
from physics.equilibrium import Proof
from physics.fall import Release
from physics.statics import forget_proofs

STACKS = Path(__file__).parents[2] / "tests" / "data" / "stacks" / "game.jsonl"
FULL_TOWER = 56  # Pieces: 54 bricks on the two of the base.
SETTINGS = PhysicsSettings()
BRICK = Box((75, 25, 15))
# So many seeded structures, at these sizes in turn. The smallest has sides of about 0.1 mm.
NEAR_LIMITS, SIZES = 900, (1, 0.0125, 100)

# The usual way to ask a simulator: has anything moved 5 mm within 1.5 s?
STOCK_S, STOCK_MOVE_MM = 1.5, 5.0
STOCK_STEPS_A_SECOND, STOCK_STEPS_A_LOOK = 240, 12

# Prints the time of the large vault's margin, in whichever release runs it.
_TIMING_THE_VAULT = f"""
import runpy, time, physics
stones = runpy.run_path({str(Path(__file__).with_name("structures.py"))!r})["vault"](14, 35)
started_s = time.process_time()
physics.tilt_margin(stones, physics.PhysicsSettings())
print(time.process_time() - started_s)
"""

# Whether nothing moves so many millimetres in so many seconds.
Peer = Callable[[Sequence[Body], float, float], bool]


def measure() -> Iterator[Measurement]:
    labels = [document.data["expect"] == "stands" for document in read_documents(STACKS)]
    settle([solid(BRICK, (0, 0, 20))], SETTINGS)  # Imports pybullet, as a run does only once.
    yield from _quick_verdicts(labels)
    stacks = [structure.bodies for structure in lab.load_structures(STACKS)]
    standing = [bodies for bodies, label in zip(stacks, labels, strict=True) if label]
    falling = [bodies for bodies, label in zip(stacks, labels, strict=True) if not label]
    yield from _collapses(falling)
    yield from _near_their_limits()
    yield from _margins([bodies for bodies in standing if len(bodies) == FULL_TOWER])
    yield from _large_structures()


def _timed(work: Callable[..., Any], *arguments: Any) -> tuple[float, Any]:
    forget_proofs()
    started_s = time.process_time()
    result = work(*arguments)
    return time.process_time() - started_s, result


def _fresh(bodies: Sequence[Body]) -> list[Body]:
    """Copies, which have none of their geometry worked out."""
    return [body.posed(body.at, body.quat) for body in bodies]


def _quick_verdicts(labels: Sequence[bool]) -> Iterator[Measurement]:
    # Nothing has seen these stacks yet, and reading them, which checks for overlaps, is timed too.
    read_s, structures = _timed(lab.load_structures, STACKS)
    ours_s, ours = _timed(lambda: [lab.judge(each, quick=True).verdict for each in structures])
    count, agreed = len(labels), "verdicts that agree with the labels"
    right = sum((verdict == "stands") == label for verdict, label in zip(ours, labels, strict=True))
    yield Measurement(f"quick {agreed}", right, f"of {count}", at_least=count)
    yield Measurement("a quick verdict", 1000 * ours_s / count, "ms")
    for name, peer in _peers().items():
        runs = [_timed(peer, each.bodies, STOCK_S, STOCK_MOVE_MM) for each in structures]
        peer_s = sum(seconds for seconds, _ in runs)
        right = sum(found == label for (_, found), label in zip(runs, labels, strict=True))
        least = 27 if name == "pybullet" else None
        yield Measurement(f"{name}'s {agreed}", right, f"of {count}")
        yield Measurement(f"a verdict of {name}'s", 1000 * peer_s / count, "ms")
        yield Measurement(f"quick verdicts against {name}", peer_s / ours_s, "times", None, least)
        yield Measurement("the same, with reading the file", peer_s / (ours_s + read_s), "times")


def _collapses(stacks: Sequence[Sequence[Body]]) -> Iterator[Measurement]:
    runs = [_timed(settle, _fresh(bodies), SETTINGS) for bodies in stacks]
    full = [(seconds, fall) for seconds, fall in runs if len(fall.bodies) == FULL_TOWER]
    paces = [fall.duration_s / seconds for seconds, fall in full]
    name = "a collapse of 54 bricks, played against computed"
    yield Measurement(f"{name}, median", statistics.median(paces), "times", at_least=8)
    yield Measurement(f"{name}, slowest", min(paces), "times", at_least=1)
    towers = [bodies for bodies in stacks if len(bodies) == FULL_TOWER]
    for peer_name, peer in _peers().items():
        paces = [2 / _timed(peer, bodies, 2, math.inf)[0] for bodies in towers]
        yield Measurement(
            f"two seconds of it in {peer_name}, median", statistics.median(paces), "times"
        )
    yield from _disagreements("game towers", [(bodies, SETTINGS) for bodies in stacks])


def _near_their_limits() -> Iterator[Measurement]:
    sizes = itertools.cycle(SIZES)
    cases = [near_limit(seed, next(sizes))[1:] for seed in range(NEAR_LIMITS)]
    yield from _disagreements("structures near their limits", cases)


def _disagreements(
    name: str, cases: Sequence[tuple[Sequence[Body], PhysicsSettings]]
) -> Iterator[Measurement]:
    """Statics and the played fall must agree, both on what falls and on where it rests."""
    releases = (Release(bodies, settings, STILL_TABLE) for bodies, settings in cases)
    falls = [(r.play_out(None, None), r.settings) for r in releases if r.proof is Proof.FALLS]
    of_all = f"of {len(falls)}"
    unmoved = sum(not fall.moved for fall, _ in falls)
    yield Measurement(f"{name} that should fall but do not move", unmoved, of_all, at_most=0)
    rests = [(fall.bodies, settings) for fall, settings in falls if fall.came_to_rest]
    unproved = sum(not stands(bodies, settings) for bodies, settings in rests)
    yield Measurement(f"{name} whose rest is not proved", unproved, of_all, at_most=0)
    yield Measurement(f"{name} whose fall is cut off", len(falls) - len(rests), of_all)


def _margins(towers: Sequence[Sequence[Body]]) -> Iterator[Measurement]:
    slowest_s = max(_timed(settle, _fresh(bodies), SETTINGS)[0] for bodies in towers)
    yield Measurement("release to verdict, 54 bricks, slowest", 1000 * slowest_s, "ms", at_most=50)
    median_s = statistics.median(_timed(tilt_margin, bodies, SETTINGS)[0] for bodies in towers)
    yield Measurement("the margin of 54 bricks, median", 1000 * median_s, "ms", at_most=10)
    for name, bodies, most_s in (
        ("200 bricks lying apart", [solid(BRICK, (100 * k, 0, 7.5)) for k in range(200)], 0.2),
        ("a wall of 210 bricks", wall(20, 10), 2),
        ("a crossed tower of 210 bricks", lab.generate("crossed", bricks=210).bodies, 2),
        ("a dome of 50 blocks", lab.generate("dome", courses=5, lunes=10).bodies, 2),
        ("a row of 500 leaning blocks", leaning_row(500), 10),
        ("a vault of 497 blocks", vault(14, 35), 2),
    ):
        seconds, _ = _timed(tilt_margin, bodies, SETTINGS)
        yield Measurement(f"the margin of {name}", seconds, "s", at_most=most_s)
    if release := os.environ.get("BENCHMARK_RELEASE"):
        ratios = [_vault_s(release, "-I") / _vault_s(sys.executable) for _ in range(3)]
        name = "that vault's, quicker than the release, median"
        yield Measurement(name, statistics.median(ratios), "times", at_least=5)


def _vault_s(*python: str) -> float:
    """In a process of its own, so that each release pays for its imports."""
    return float(subprocess.check_output([*python, "-c", _TIMING_THE_VAULT]))


def _large_structures() -> Iterator[Measurement]:
    for name, bodies in (
        ("a crossed tower of 540 bricks", lab.generate("crossed", bricks=540).bodies),
        ("a random tower of 540 bricks", lab.generate("random", bricks=540).bodies),
        ("a diamond of 529 bricks", lab.generate("diamond", width=23).bodies),
    ):
        seconds, _ = _timed(quick_verdict, bodies, SETTINGS)
        yield Measurement(f"a quick verdict on {name}", seconds, "s", at_most=2)
    small_s, large_s = (
        min(_timed(quick_verdict, wall(*size), SETTINGS)[0] for _ in range(3))
        for size in ((10, 20), (40, 50))
    )
    yield Measurement("a quick verdict on a wall of 2,020 bricks", large_s, "s")
    yield Measurement("the same, against a wall of 205", large_s / small_s, "times", at_most=15)
    seconds, _ = _timed(settle, [*wall(40, 50), solid(BRICK, (1000, 40, 300))], SETTINGS)
    yield Measurement("a brick dropped beside that wall", seconds, "s", at_most=10)


@functools.cache
def _peers() -> dict[str, Peer]:
    if not importlib.util.find_spec("mujoco"):
        return {"pybullet": _stands_in_pybullet}
    from benchmarks.mujoco_peer import STOCK, mujoco_stands

    def stands_in_mujoco(bodies: Sequence[Body], duration_s: float, moved_mm: float) -> bool:
        return mujoco_stands(bodies, 0.5, STOCK._replace(duration_s=duration_s, moved_mm=moved_mm))

    return {"pybullet": _stands_in_pybullet, "MuJoCo": stands_in_mujoco}


def _stands_in_pybullet(bodies: Sequence[Body], duration_s: float, moved_mm: float) -> bool:
    """pybullet as it comes: metres, kilograms, 240 steps a second, and a friction of 0.5."""
    bullet = load_pybullet()
    bullet.connect(bullet.DIRECT)
    bullet.setGravity(0, 0, -9.81)
    bullet.createMultiBody(0, bullet.createCollisionShape(bullet.GEOM_PLANE))
    starts = {}
    for body in bodies:
        assert isinstance(body.shape, Box)
        halves = [side / 2000 for side in body.shape.size_mm]
        shape = bullet.createCollisionShape(bullet.GEOM_BOX, halfExtents=halves)
        at = [place / 1000 for place in body.at]
        index = bullet.createMultiBody(
            0 if body.fixed else body.mass_g / 1000, shape, -1, at, body.quat
        )
        bullet.changeDynamics(index, -1, lateralFriction=math.sqrt(0.5))
        starts[index] = at
    try:
        for step in range(1, round(duration_s * STOCK_STEPS_A_SECOND) + 1):
            bullet.stepSimulation()
            if step % STOCK_STEPS_A_LOOK == 0:
                places = (bullet.getBasePositionAndOrientation(index)[0] for index in starts)
                if max(map(math.dist, places, starts.values())) > moved_mm / 1000:
                    return False
        return True
    finally:
        bullet.disconnect()
