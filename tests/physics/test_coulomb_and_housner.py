"""Falls against closed forms, in the cases where pybullet alone goes wrong."""

import math
from dataclasses import replace

import numpy as np
import pytest

from physics import (
    Box,
    ConvexHull,
    Cylinder,
    MaterialFriction,
    TableMotion,
    rotate,
    settle,
    stands,
    turn_about,
)
from physics.settings import GRAVITY_MM_S2
from scripts.benchmarks.structures import leaning, shifted, solid
from scripts.benchmarks.theory import housners_peaks, rocking_peaks
from tests.physics.pieces import SETTINGS, box, brick, harmonic

BLOCK, ANGLE = Box((20, 50, 100)), math.atan(0.2)


def as_hull(shape):
    return ConvexHull(shape.hull.corners)


@pytest.mark.parametrize("shape", [as_hull(BLOCK), Cylinder(10, 100)])
def test_a_hull_or_a_cylinder_rocks_on_a_piece_as_housner_says(shape):
    peaks = rocking_peaks(shape, ANGLE, [box((200, 200, 20), (0, 0, 10))], floor_mm=20)
    assert peaks == pytest.approx(housners_peaks(ANGLE), rel=0.03)


def test_a_slender_block_loses_no_more_at_its_impacts_than_housner_says():
    shape, angle = Box((10, 50, 100)), math.atan(0.1)
    assert rocking_peaks(shape, angle) == pytest.approx(housners_peaks(angle), rel=0.015)


def test_a_block_rocks_as_housner_says_among_others_that_rock_or_lie_still():
    rocking = [shifted(leaning(BLOCK, 3 + k), (0, 100 * k, 0)) for k in range(1, 5)]
    lying = [brick(300, 100 * k, 0) for k in range(4)]
    peaks = rocking_peaks(BLOCK, ANGLE, rocking + lying)
    assert peaks == pytest.approx(housners_peaks(ANGLE), rel=0.02)


@pytest.mark.parametrize("shape", [Box((75, 25, 15)), Box((40, 40, 60)), Cylinder(20, 60)])
@pytest.mark.parametrize("towards_deg", [0, 35])
def test_a_bumped_piece_skids_straight_and_as_far_as_coulomb_says(shape, towards_deg):
    piece = solid(shape, (0, 0, shape.hull.corners[:, 2].max()))
    bump = TableMotion(bump_mm_s=500, bump_towards_deg=180 + towards_deg)
    x, y, _ = settle([piece], SETTINGS, disturbance=bump).bodies[0].at
    skid_mm = 500**2 / (2 * 0.6 * GRAVITY_MM_S2) - 500 * 0.01 / 2
    assert math.hypot(x, y) == pytest.approx(skid_mm, rel=0.025)
    assert math.degrees(math.atan2(y, x)) == pytest.approx(towards_deg, abs=3)


@pytest.mark.parametrize("seed", range(3))
def test_a_tumbling_brick_gets_no_more_friction_than_coulombs_law_allows(seed):
    chance = np.random.default_rng(seed)
    turn = turn_about(tuple(chance.normal(size=3)), 50)
    spin_deg_s = tuple(chance.normal(0, 600, 3))
    tossed = solid(BLOCK, (0, 0, 80), turn, velocity_mm_s=(900, 300, 0), spin_deg_s=spin_deg_s)
    slippery = replace(SETTINGS, friction=MaterialFriction(table=0.2), longest_fall_s=0.3)
    places = [frame.poses[0].at for frame in settle([tossed], slippery, rate_hz=50).frames[:15]]
    pushes = np.diff(places, 2, axis=0) * 50**2 + (0, 0, GRAVITY_MM_S2)
    pushes = pushes[pushes[:, 2] > GRAVITY_MM_S2]
    assert (np.hypot(*pushes.T[:2]) / pushes[:, 2]).max() == pytest.approx(0.2, rel=0.05)


def test_a_brick_slides_off_another_that_tips_with_it():
    """In MuJoCo with stiff contacts, the lower one's centre rises by 3.3 mm and falls back."""
    fall = settle(harmonic(2, 1.1), SETTINGS)
    lower = [pose.at[2] for frame in fall.frames for pose in frame.poses if pose.index == 1]
    assert (max(lower), fall.bodies[1].at[2]) == pytest.approx((110.8, 107.5), abs=0.2)


@pytest.mark.parametrize("shape", [Box((75, 25, 15)), as_hull(Box((75, 25, 15)))])
@pytest.mark.parametrize(("slope_deg", "overlap_mm"), [(35, 0.05), (70, 0.15)])
def test_a_piece_that_overlaps_both_sides_of_a_slot_slides_down_it(shape, slope_deg, overlap_mm):
    turn, middle = turn_about((0, 1, 0), slope_deg), np.array((0, 0, 400))
    offsets = (rotate(turn, (0, 0, side * (17.5 - overlap_mm))) for side in (-1, 1))
    sides = [box((600, 100, 20), middle + offset, fixed=True, quat=turn) for offset in offsets]
    bodies = [solid(shape, middle, turn), *sides]
    fall = settle(bodies, replace(SETTINGS, longest_fall_s=0.2))
    slope = math.radians(slope_deg)
    slide_mm = GRAVITY_MM_S2 * (math.sin(slope) - 0.5 * math.cos(slope)) * fall.duration_s**2 / 2
    assert not stands(bodies, SETTINGS)
    assert math.dist(fall.bodies[0].at, middle) == pytest.approx(slide_mm, rel=0.02)


def test_a_piece_that_drops_between_two_walls_has_its_friction_once_it_has_landed():
    walls = [box((20, 400, 100), (side * 20, 0, 50), fixed=True) for side in (-1, 1)]
    piece = box((20.1, 20, 20), (0, 0, 13))
    fall = settle([piece, *walls], SETTINGS, disturbance=TableMotion(10, tilt_towards_deg=90))
    assert fall.bodies[0].at == pytest.approx((0, 0, 10), abs=3)


def test_a_heap_is_held_soon_after_it_has_fallen():
    fall = settle([brick(2 * level, 0, 15 * level) for level in range(40)], SETTINGS)
    assert fall.came_to_rest
    assert fall.duration_s < 2.5
    assert stands(fall.bodies, SETTINGS)


@pytest.mark.parametrize("spin_rad_s", [60, 150])
def test_a_group_that_tumbles_through_the_air_keeps_its_spin(spin_rad_s):
    spin_deg_s = np.degrees([0.6 * spin_rad_s, 0, 0.8 * spin_rad_s])
    group = [replace(brick(0, 0, z), spin_deg_s=tuple(spin_deg_s), group="a") for z in (5000, 5015)]
    frames = settle(group, replace(SETTINGS, longest_fall_s=0.9), rate_hz=2000).frames
    quats = np.array([frame.poses[0].quat for frame in frames[1600:1750]])
    turns = 2 * np.arccos(np.abs((quats[1:] * quats[:-1]).sum(axis=1)).clip(0, 1))
    assert 2000 * turns.mean() == pytest.approx(spin_rad_s, rel=0.2)
