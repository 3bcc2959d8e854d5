"""Verdicts, falls and margins, on the labelled stacks of the tests."""

import math
import statistics
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks.measurement import Measurement
from game import lab
from game.blocks.bodies import physics_settings
from game.core.files.load import read_documents
from physics import Body, Box, settle, tilt_margin
from physics.bullet import load_pybullet

STACKS = Path(__file__).parents[2] / "tests" / "data" / "stacks" / "game.jsonl"
FULL_TOWER = 56  # Pieces: 54 bricks on the two of the base.

# The usual way to ask a simulator: has anything moved 5 mm within 1.5 s?
STOCK_STEPS = 360
STOCK_STEPS_A_LOOK = 12
STOCK_MOVE_M = 0.005


def measure() -> Iterator[Measurement]:
    labels = [document.data["expect"] for document in read_documents(STACKS)]
    lab.judge(lab.generate("diamond"), quick=True)  # Imports the solver, as a run does only once.
    load_pybullet()
    yield from _quick_verdicts(labels)
    towers = [
        (structure, label)
        for structure, label in zip(lab.load_structures(STACKS), labels, strict=True)
        if len(structure.pieces) == FULL_TOWER
    ]
    yield from _full_towers(towers)
    yield from _large_structures()


def _quick_verdicts(labels: Sequence[str]) -> Iterator[Measurement]:
    # Nothing has seen these stacks yet, and reading them, which checks for overlaps, is timed too.
    started_s = time.perf_counter()
    structures = lab.load_structures(STACKS)
    read_s = time.perf_counter()
    ours = [lab.judge(structure, quick=True).verdict for structure in structures]
    judged_s = time.perf_counter()
    stock = [_stock_verdict(structure.bodies) for structure in structures]
    stock_s = time.perf_counter() - judged_s
    count = len(labels)
    for name, verdicts, least in (("quick", ours, count), ("pybullet's default", stock, None)):
        right = sum(verdict == label for verdict, label in zip(verdicts, labels, strict=True))
        yield Measurement(f"{name} verdicts that are right", right, f"of {count}", at_least=least)
    yield Measurement("a quick verdict", 1000 * (judged_s - read_s) / count, "ms")
    yield Measurement("a verdict of pybullet's defaults", 1000 * stock_s / count, "ms")
    yield Measurement(
        "quick verdicts against pybullet", stock_s / (judged_s - read_s), "times", at_least=10
    )
    yield Measurement(
        "the same, with reading the file", stock_s / (judged_s - started_s), "times", at_least=10
    )


def _full_towers(towers: Sequence[tuple[lab.Structure, str]]) -> Iterator[Measurement]:
    settings = physics_settings(towers[0][0].config)
    verdicts_s, margins_s, paces = [], [], []
    for tower, label in towers:
        # Copies, which have none of their geometry worked out.
        bodies = [body.posed(body.at, body.quat) for body in tower.bodies]
        started_s = time.perf_counter()
        settled = settle(bodies, settings)
        settled_s = time.perf_counter()
        if label == "stands":
            tilt_margin(bodies, settings)
            verdicts_s.append(settled_s - started_s)
            margins_s.append(time.perf_counter() - settled_s)
        else:
            paces.append(settled.duration_s / (settled_s - started_s))
    yield Measurement(
        "release to verdict, 54 bricks, slowest", 1000 * max(verdicts_s), "ms", at_most=50
    )
    yield Measurement(
        "a collapse computed against played, median", statistics.median(paces), "times"
    )
    yield Measurement(
        "a collapse computed against played, slowest", min(paces), "times", at_least=1
    )
    yield Measurement(
        "the tilt margin of 54 bricks, median", 1000 * statistics.median(margins_s), "ms"
    )


def _large_structures() -> Iterator[Measurement]:
    for name, structure in (
        ("a crossed tower of 540 bricks", lab.generate("crossed", bricks=540)),
        ("a random tower of 540 bricks", lab.generate("random", bricks=540)),
        ("a diamond of 529 bricks", lab.generate("diamond", width=23)),
    ):
        seconds = lab.judge(structure, quick=True).seconds
        yield Measurement(f"a quick verdict on {name}", seconds, "s", at_most=2)


def _stock_verdict(bodies: Sequence[Body]) -> str:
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
        for step in range(1, STOCK_STEPS + 1):
            bullet.stepSimulation()
            if step % STOCK_STEPS_A_LOOK == 0:
                places = (bullet.getBasePositionAndOrientation(index)[0] for index in starts)
                if max(map(math.dist, places, starts.values())) > STOCK_MOVE_M:
                    return "falls"
        return "stands"
    finally:
        bullet.disconnect()
