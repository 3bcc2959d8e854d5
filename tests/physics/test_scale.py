"""Falls at any size and any mass ratio, under a shaken table, and in someone else's process."""

import math
import sys
from dataclasses import replace

import numpy as np
import pytest

from physics import (
    Box,
    ConvexHull,
    Shaking,
    Sphere,
    TableMotion,
    bullet,
    full_verdict,
    quick_verdict,
    settle,
    tilt_margin,
)
from physics.bullet import load_pybullet
from physics.statics import forget_proofs
from scripts.benchmarks.structures import leaning_row, solid, vault, wall
from tests.physics.pieces import LEDGE, SETTINGS, box, brick, harmonic, tump


def scaled(bodies, times):
    return [
        solid(Box(tuple(times * np.array(b.shape.size_mm))), times * np.array(b.at), fixed=b.fixed)
        for b in bodies
    ]


@pytest.mark.parametrize("times", [0.13, 130])
def test_a_structure_of_any_size_falls_alike_in_scaled_time(times):
    bodies = harmonic(2, 1.1)
    usual, other = settle(bodies, SETTINGS), settle(scaled(bodies, times), SETTINGS)
    assert (other.came_to_rest, other.moved) == (True, usual.moved)
    for ours, theirs in zip(usual.frames[:10], other.frames, strict=False):
        assert theirs.time_s == pytest.approx(ours.time_s * math.sqrt(times))
        places = np.array([pose.at for pose in theirs.poses]) / times
        assert places == pytest.approx(np.array([pose.at for pose in ours.poses]), abs=0.05)


@pytest.mark.parametrize("bump_mm_s", [20, 100, 400])
def test_a_heavy_cube_on_two_bricks_survives_a_bump(bump_mm_s):
    bodies = [brick(0, -137, 0), brick(0, 137, 0), box((300, 300, 300), (0, 0, 165))]
    settled = settle(
        bodies, SETTINGS, disturbance=TableMotion(bump_mm_s=bump_mm_s, bump_towards_deg=20)
    )
    assert [body.at[2] for body in settled.bodies] == pytest.approx([7.5, 7.5, 165], abs=0.2)


@pytest.mark.parametrize("bullet_only", [False, True])
@pytest.mark.parametrize("cubes", [1, 2])
def test_a_cube_ten_thousand_times_heavier_presses_none_into_the_table(cubes, bullet_only):
    light = [box((20, 20, 20), (0, 0, 11 + 21 * level)) for level in range(cubes)]
    heavy = replace(box((400, 400, 400), (0, 0, 205 + 20 * cubes)), mass_g=1e4 * light[0].mass_g)
    settled = settle([*light, heavy], replace(SETTINGS, bullet_only=bullet_only))
    assert settled.bodies[-1].at[2] == pytest.approx(200 + 20 * cubes, abs=0.3)


def half_sine(amplitude_g, duration_s):
    samples = amplitude_g * np.sin(np.linspace(0, math.pi, 101))
    return Shaking(tuple(samples.tolist()), duration_s / 100)


@pytest.mark.parametrize(("share", "topples"), [(0.97, False), (1.03, True)])
def test_a_steady_push_of_the_table_topples_a_block_as_housner_says(share, topples):
    # A constant acceleration a, for a time t, just overturns it at cosh(pt) = 1 + 1 / (2a(a - 1)).
    block, angle = box((100, 300, 2000), (0, 0, 1000)), math.atan(0.05)
    frequency = math.sqrt(3 * 9810 / (2 * math.hypot(100, 2000)))
    duration_s = math.acosh(1 + 1 / (2 * 2 * (2 - 1))) / frequency
    push = Shaking((2 * angle,) * 201, share * duration_s / 200)
    settled = settle([block], replace(SETTINGS, longest_fall_s=1), disturbance=push)
    assert (settled.peak_tilt_deg[0] > 10) == topples


def test_shaking_that_statics_can_bear_moves_nothing_and_a_little_more_rocks():
    block = [box((20, 50, 100), (0, 0, 50))]
    assert quick_verdict(block, SETTINGS, half_sine(0.19, 0.1))
    verdict = full_verdict(block, SETTINGS, half_sine(0.25, 0.1))
    assert not verdict.stands
    assert 0 < verdict.settled.peak_tilt_deg[0] < 11


def test_a_rate_changes_only_how_a_fall_is_filmed():
    bodies = [LEDGE, brick(5, 0, 100)]
    plain, fine = settle(bodies, SETTINGS), settle(bodies, SETTINGS, rate_hz=70)
    assert replace(fine, frames=()) == replace(plain, frames=())
    times_s = [frame.time_s for frame in fine.frames]
    assert times_s == pytest.approx([k / 70 for k in range(1, len(times_s) + 1)])
    assert times_s[-1] >= fine.duration_s


@pytest.mark.parametrize(
    ("bodies", "slope", "towards_deg"),
    [
        (wall(10, 6), 25 / 150, (90, 270)),
        (wall(2, 20), 0.5, None),
        ([brick(100 * place, 0, 0, "upright") for place in range(200)], 0.2, (90, 270)),
    ],
)
def test_walls_and_scattered_bricks_have_their_textbook_margins(bodies, slope, towards_deg):
    margin = tilt_margin(bodies, SETTINGS)
    assert math.tan(math.radians(margin.tilt_deg)) == pytest.approx(slope, rel=0.005)
    assert towards_deg is None or round(margin.towards_deg) in towards_deg


def test_a_leaning_row_tips_back_where_one_book_would():
    # Each book leans 20 degrees, and its diagonal is 11.3 degrees from its side.
    margin = tilt_margin(leaning_row(60), SETTINGS)
    assert margin.tilt_deg == pytest.approx(20 - math.degrees(math.atan(0.2)), rel=0.005)
    assert margin.towards_deg == pytest.approx(180, abs=0.5)


def test_the_sparse_solver_agrees_with_the_band_solver(monkeypatch):
    def verdicts():
        return [quick_verdict(vault(3, 11), SETTINGS, TableMotion(tilt)) for tilt in (0, 40)]

    by_band = verdicts()
    monkeypatch.setattr("physics.linear._WIDEST_BAND", 0)
    forget_proofs()
    assert verdicts() == by_band == [True, False]


def test_a_brick_dropped_beside_or_on_a_large_wall_moves_nothing_else():
    bricks = wall(10, 20)
    settled = settle([*bricks, brick(300, 40, 100), brick(600, 0, 155)], SETTINGS)
    assert settled.moved == (len(bricks), len(bricks) + 1)
    assert [body.at[2] for body in settled.bodies[-2:]] == pytest.approx([7.5, 157.5], abs=0.1)


def test_a_fall_leaves_a_users_own_pybullet_world_as_it_was():
    pybullet = load_pybullet()

    def contacts_across_a_gap():
        assert pybullet.connect(pybullet.DIRECT) == 0
        ball = pybullet.createCollisionShape(pybullet.GEOM_SPHERE, 1)
        for x in (0, 2.015):
            pybullet.createMultiBody(1, ball, -1, (x, 0, 0))
        pybullet.performCollisionDetection()
        bounds = pybullet.getOverlappingObjects((-2, 0, 0), (-1.01, 0, 0))
        found = (len(pybullet.getContactPoints()), bounds)
        pybullet.disconnect()
        return found

    settle([brick(0, 0, 5)], SETTINGS)
    # Its own threshold of 0.02 reaches 0.01 beyond a body.
    assert contacts_across_a_gap()[1] == ((0, -1),)


def test_pybullet_is_given_no_new_lists_of_vertices_to_keep():
    def fall(size):
        hull = solid(ConvexHull(Box((size, 10, 10)).hull.corners), (50, 0, 6))
        settle([tump((0, 0, 1)), hull], replace(SETTINGS, longest_fall_s=0.01))

    fall(10)
    rows, references = list(bullet._ROWS), sys.getrefcount(bullet._VERTICES)
    fall(11)
    assert sys.getrefcount(bullet._VERTICES) > references  # This is the leak.
    assert list(map(id, bullet._ROWS)) == list(map(id, rows))
    assert len(bullet._IDLE_CLIENTS) == 1


def test_a_fall_says_from_when_it_braked_a_ball_that_would_roll_for_ever():
    ball = solid(Sphere(10), (0, 0, 10), velocity_mm_s=(700, 0, 0))
    settled = settle([ball], SETTINGS)
    assert settled.came_to_rest
    assert settled.damped_from_s == pytest.approx(1.3, abs=0.1)
    assert settle([LEDGE, brick(5, 0, 100)], SETTINGS).damped_from_s is None
