"""Contacts of bricks that all but touch, against the checker, which shares no code with them."""

import json
import math
import random
from pathlib import Path

import numpy as np
import pytest

from physics import (
    MaterialFriction,
    PhysicsSettings,
    Proof,
    compose,
    find_contacts,
    stands,
    turn_about,
)
from scripts.benchmarks.validation import checker
from scripts.benchmarks.validation.cases import Case
from scripts.benchmarks.validation.properties import CHANGES, blocks_of, changed, faults_in_evidence
from tests.physics.pieces import SETTINGS, SIDES, box

_HEAPS = Path(__file__).parents[1] / "data" / "near-touching-heaps.jsonl"
HEAPS = [json.loads(line) for line in _HEAPS.read_text(encoding="utf-8").splitlines()]


def any_copy(case, chance):
    return changed(case, {"turn", *(each for each in CHANGES if chance.random() < 0.5)}, chance)


def slightly_turned(chance, way, at):
    """A brick with a face square to `way`, but for a turn of up to three degrees."""
    spun = turn_about(way, chance.choice((0, chance.uniform(0, 360))))
    slight = turn_about([chance.gauss(0, 1) for _ in range(3)], 10 ** chance.uniform(-4, 0.5))
    return box(chance.choice(list(SIDES.values())), at, quat=compose(slight, spun))


def drawn_apart(first, second, way, gap_mm):
    """The second of two overlapping boxes, moved until some axis parts them by this gap."""
    ours, theirs = first.rotation.T, second.rotation.T
    axes = np.concatenate([ours, theirs, np.cross(ours[:, None], theirs).reshape(-1, 3)])
    axes = axes[axes @ way != 0]
    axes *= (np.sign(axes @ way) / np.linalg.norm(axes, axis=1))[:, None]
    overlaps_mm = (first.corners @ axes.T).max(axis=0) - (second.corners @ axes.T).min(axis=0)
    return second.posed(
        second.at + ((overlaps_mm + gap_mm) / (axes @ way)).min() * way, second.quat
    )


def near_pair(chance):
    way = np.eye(3)[chance.choice((0, 1, 2))]
    aside_mm = [chance.uniform(-14, 14) for _ in range(3)] * (1 - way)
    first = slightly_turned(chance, way, (0, 0, 200))
    second = slightly_turned(chance, way, first.at + aside_mm)
    second = drawn_apart(first, second, way, chance.uniform(-0.19, 0.19))
    return Case([first, second], PhysicsSettings(touch_follows_size=True))


@pytest.mark.parametrize("seed", range(4))
def test_bricks_that_all_but_touch_do_so_on_both_surfaces_across_a_plane_that_parts_them(seed):
    chance, touching = random.Random(seed), 0
    for _ in range(400):
        case = any_copy(near_pair(chance), chance)
        ((first, second, normal, points),) = find_contacts(*case[:2], with_passing=True)
        normal, touching = np.array(normal), touching + bool(points)
        forces = [checker.Force(first, second, np.array(at), normal, normal, 0) for at in points]
        blocks = [block._replace(fixed=True) for block in blocks_of(case)]
        assert checker.faults_in_forces(blocks, forces, np.zeros(3)) == []
    assert touching > 390


@pytest.mark.parametrize("heap", HEAPS, ids=lambda heap: heap["name"])
def test_the_forces_of_a_heap_whose_bricks_all_but_touch_check_out(heap):
    bodies = [box(SIDES["wide"], each["at"], quat=each["quat"]) for each in heap["pieces"]]
    settings = PhysicsSettings(MaterialFriction(*[heap["friction"]] * 3), touch_follows_size=True)
    for seed in range(60):
        case = Case(bodies, settings, tuple(heap["gravity"]))
        copy = changed(case, {"turn", "shift", "scale"}, random.Random(seed))
        assert stands(*copy)
        assert faults_in_evidence(copy, Proof.STANDS) == []


@pytest.mark.parametrize(("air_mm", "is_held"), [(0, True), (0.1, False)])
def test_a_slot_that_narrows_by_a_degree_holds_a_brick_only_if_it_has_no_way_to_drop(
    air_mm, is_held
):
    brick, walls = box(SIDES["wide"], (0, 0, 207.5)), []
    for side in (-1, 1):
        across = np.array((side * math.cos(math.radians(1)), 0, -math.sin(math.radians(1))))
        at = (side * 37.5, 0, 200) + (30 + air_mm) * across
        walls.append(box((60, 80, 200), at, fixed=True, quat=turn_about((0, 1, 0), side)))
    assert [c[:2] for c in find_contacts([*walls, brick], SETTINGS)] == [(0, 2), (1, 2)]
    assert stands([*walls, brick], SETTINGS) is is_held
