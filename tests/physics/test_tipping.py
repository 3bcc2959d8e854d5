"""Pieces that tip over an edge or land, against their equations of motion."""

import math
from dataclasses import replace

import numpy as np
import pytest

from physics import Box, ConvexHull, overlaps, settle, turn_about
from physics.settings import GRAVITY_MM_S2
from scripts.benchmarks.structures import solid
from scripts.benchmarks.tipping import flight_as_played, flight_in_theory
from tests.physics.pieces import LEDGE, SETTINGS, SIDES, box, brick

LYING = [brick(400, 100 * k, 0) for k in range(4)]
PUSHED = replace(brick(900, 0, 0), velocity_mm_s=(5, 0, 0))


@pytest.mark.parametrize("others", [[], LYING, [*LYING, PUSHED]], ids=["alone", "among", "jolted"])
@pytest.mark.parametrize("side", ["wide", "small"])
@pytest.mark.parametrize("past_mm", [0.5, 3, 12])
def test_a_brick_slips_off_an_edge_and_does_not_swing_round_it(others, side, past_mm):
    played = flight_as_played(Box(SIDES[side]), past_mm, others)
    theory = flight_in_theory(Box(SIDES[side]), past_mm)
    assert played.spin_rad_s == pytest.approx(theory.spin_rad_s, rel=0.07)
    assert played.outward_mm_s == pytest.approx(theory.outward_mm_s, abs=12)


def turn_rad(bodies, index, at_s):
    frames = settle(bodies, replace(SETTINGS, longest_fall_s=2 * at_s), rate_hz=1 / at_s).frames
    (pose,) = (pose for pose in frames[0].poses if pose.index == index)
    return 2 * math.asin(pose.quat[1])


def rigid_turn_rad(length_mm, height_mm, past_mm, at_s):
    """A level box on an edge is an inverted pendulum. This holds while it turns little."""
    inertia_mm2 = (length_mm**2 + height_mm**2) / 12 + past_mm**2 + height_mm**2 / 4
    rate = math.sqrt(GRAVITY_MM_S2 * height_mm / 2 / inertia_mm2)
    return past_mm / (height_mm / 2) * (math.cosh(rate * at_s) - 1)


@pytest.mark.parametrize(("count", "within"), [(4, 0.1), (6, 0.1), (8, 0.25)])
def test_a_column_that_is_just_past_an_edge_starts_to_tip_with_no_jolt(count, within):
    column = [brick(0.3, 0, 100 + 15 * layer) for layer in range(count)]
    turned_rad = turn_rad([LEDGE, *column], count, 0.2)
    assert turned_rad == pytest.approx(rigid_turn_rad(75, 15 * count, 0.3, 0.2), rel=within)


@pytest.mark.parametrize("times_a_brick", [0.02, 1, 300])
def test_a_piece_starts_to_tip_alike_whatever_it_weighs_beside_the_others(times_a_brick):
    piece = box(SIDES["wide"], (2, 0, 107.5))
    bodies = [LEDGE, replace(piece, mass_g=times_a_brick * piece.mass_g), *LYING]
    assert turn_rad(bodies, 1, 0.05) == pytest.approx(rigid_turn_rad(75, 15, 2, 0.05), rel=0.07)


@pytest.mark.parametrize("others", [[], LYING], ids=["alone", "among"])
def test_a_tumbling_stone_that_lands_on_a_loose_block_is_not_fired_away(others):
    for seed in range(12):
        chance = np.random.default_rng(seed)
        corners = chance.normal(size=(12, 3))
        corners *= 22 / np.linalg.norm(corners, axis=1, keepdims=True)
        stone = solid(ConvexHull(corners), (*chance.uniform(-35, 35, 2), 215))
        bodies = [stone, box((75, 75, 45), (0, 0, 22.5)), *others]
        frames = settle(bodies, replace(SETTINGS, longest_fall_s=0.6)).frames
        later = (pose for frame in frames if frame.time_s > 0.2 for pose in frame.poses)
        assert max(pose.at[2] for pose in later) < 100


@pytest.mark.parametrize("seed", range(6))
def test_a_sheet_is_not_held_while_a_block_has_it_sunk_in(seed):
    x, y = np.random.default_rng(seed).uniform(-10, 10, 2)
    sheets = [box((75, 24, 0.5), (0, 25 * k, 15.25)) for k in (-1, 0, 1)]
    bricks = [brick(26 * k, 0, 0, yaw=90) for k in (-1, 0, 1)]
    block = box((30, 30, 30), (x, y, 100), quat=turn_about((1, 2, 0), 20))
    settings = replace(SETTINGS, touch_mm=0.05)
    assert not list(overlaps(settle([*bricks, *sheets, block], settings).bodies, 0.05))
