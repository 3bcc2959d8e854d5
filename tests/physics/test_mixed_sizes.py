"""A loose piece of quite another size, far away on the table, changes nothing in a fall."""

import math
import random
from dataclasses import replace

import pytest

from game import lab
from game.lab.experiments.collapse import fallen_bodies
from physics import (
    Box,
    PhysicsSettings,
    Shaking,
    TableMotion,
    full_verdict,
    overlaps,
    quick_verdict,
    settle,
)
from physics.scale import scale_of
from scripts.benchmarks.structures import leaning, shifted, solid
from scripts.benchmarks.theory import housners_peaks, rocking_peaks
from tests.physics.pieces import SETTINGS, box, brick, tump

POST = box((16, 30, 80), (0, 0, 40))


def far_block(times):
    return box((75 * times, 25 * times, 15 * times), (3000 + 100 * times, 0, 7.5 * times))


def scene(chance):
    """One piece that moves, with the table's motion."""
    speed_mm_s = (chance.uniform(300, 600), 0, 0)
    pulse = Shaking((0, chance.uniform(0.25, 0.45), 0), 0.05)
    return chance.choice(
        [
            (leaning(Box((16, 30, 80)), chance.uniform(3, 9)), TableMotion()),
            (brick(0, 0, chance.uniform(2, 30)), TableMotion()),
            (replace(brick(0, 0, 0), velocity_mm_s=speed_mm_s), TableMotion()),
            (POST, TableMotion(tilt_deg=chance.uniform(12, 20))),
            (POST, pulse),
        ]
    )


@pytest.mark.parametrize("seed", range(25))
def test_a_piece_that_lies_still_changes_no_fall(seed):
    chance = random.Random(seed)
    piece, motion = scene(chance)
    bodies = [piece, far_block(chance.uniform(4, 100) ** chance.choice([1, 1, -1]))]
    settings = PhysicsSettings(touch_follows_size=True).fitted_to(bodies)
    alone, beside = full_verdict([piece], SETTINGS, motion), full_verdict(bodies, settings, motion)
    assert beside.stands == alone.stands == quick_verdict(bodies, settings, motion)
    assert (beside.moved, beside.settled.came_to_rest) == (alone.moved, True)
    assert beside.settled.peak_tilt_deg[0] == pytest.approx(alone.settled.peak_tilt_deg[0], abs=0.3)
    assert beside.settled.bodies[0].at == pytest.approx(alone.settled.bodies[0].at, abs=0.3)


@pytest.mark.parametrize("times", [10, 100])
@pytest.mark.parametrize(("bump_mm_s", "topples"), [(140, False), (170, True)])
def test_a_large_piece_does_not_soften_a_bump(times, bump_mm_s, topples):
    settled = settle([POST, far_block(times)], SETTINGS, None, TableMotion(bump_mm_s=bump_mm_s))
    assert (settled.peak_tilt_deg[0] > 45) == topples


def test_a_block_rocks_as_housner_says_while_a_speck_falls():
    angle, speck = math.atan(0.2), solid(Box((3, 1, 1)), (500, 0, 50))
    peaks = rocking_peaks(Box((20, 50, 100)), angle, [speck])
    assert peaks == pytest.approx(housners_peaks(angle), rel=0.03)


def test_a_brick_that_drops_beside_a_large_piece_has_fallen_by_the_legacy_rule():
    bodies = [brick(0, 0, 15), far_block(40)]
    assert fallen_bodies("legacy", bodies, settle(bodies, SETTINGS), (), SETTINGS) == [0]


def test_tumps_and_the_slivers_of_a_group_leave_the_scale_alone():
    bricks = [body for body in lab.generate("crossed", bricks=6).bodies if not body.fixed]
    parts = [shifted(bricks[0], (200, 0, 0)), solid(Box((1, 1, 1)), (200, 0, 30))]
    others = [tump((100, 0, 0)), *(replace(part, group="one") for part in parts)]
    assert scale_of(bricks + others, SETTINGS) == scale_of(bricks, SETTINGS)


@pytest.mark.parametrize("times", [12, 16, 20])
def test_a_large_block_that_topples_on_bricks_does_not_leave_them_sunk_in(times):
    block = leaning(Box((15 * times, 25 * times, 75 * times)), 20)
    settled = settle([block, brick(40 * times, 0, 0), brick(40 * times, 0, 15)], SETTINGS)
    assert settled.came_to_rest
    assert not list(overlaps(settled.bodies, SETTINGS.touch_mm))
