"""The proofs that need no solver."""

import random

import numpy as np
import pytest

from physics.contacts import Contact
from physics.joints import Joint
from physics.load_paths import NO_LOAD, as_support, hands_down, weight_of
from physics.statics import balance_of
from physics.vectors import UP, rotate, yaw_quat
from tests.physics.pieces import BOARD, SETTINGS, box, brick

DOWN = (0.0, 0.0, -1.0)


def bears(bodies, blow):
    return not balance_of(bodies, SETTINGS).giving_way_to({len(bodies) - 1: blow}, DOWN, {})


@pytest.mark.parametrize("way", [1, -1])
def test_twisting_costs_friction(way):
    lying = brick(0, 0, 10)
    # Friction does most at the corners. No pressure could resist more than this.
    most_g_mm = 0.5 * lying.mass_g * np.hypot(37.5, 12.5)
    assert bears([BOARD, lying], (0, 0, 0, 0, 0, way * 0.4 * most_g_mm))
    assert not bears([BOARD, lying], (0, 0, 0, 0, 0, way * 1.01 * most_g_mm))


def test_a_push_and_a_twist_share_the_friction():
    lying = brick(0, 0, 0)
    push_g, twist_g_mm = 0.59 * lying.mass_g, 0.25 * lying.mass_g * 39.5
    assert bears([lying], (push_g, 0, 0, 0, 0, 0))
    assert bears([lying], (0, 0, 0, 0, 0, twist_g_mm))
    assert not bears([lying], (push_g, 0, 0, 0, 0, twist_g_mm))


def test_a_twist_is_handed_down_to_what_lies_beneath():
    plate, post = box((200, 200, 10), (0, 0, 25)), box((4, 4, 20), (0, 0, 10))
    wide = box((180, 180, 10), (0, 0, 35))
    assert bears([post, plate, wide], (0, 0, 0, 0, 0, 0.1 * wide.mass_g))
    assert not bears([post, plate, wide], (0, 0, 0, 0, 0, 10 * wide.mass_g))


def test_a_blow_that_lifts_a_body_is_not_borne():
    lying = brick(0, 0, 0)
    assert bears([lying], (0, 0, 0.99 * lying.mass_g, 0, 0, 0))
    assert not bears([lying], (0, 0, 1.01 * lying.mass_g, 0, 0, 0))


@pytest.mark.parametrize("seed", range(5))
def test_a_load_that_supports_in_a_row_share_keeps_its_place(seed):
    """Their corners are in line but for rounding, so many sides of their outline look alike."""
    chance = random.Random(seed)
    for _ in range(40):
        turn, count, supports = yaw_quat(chance.uniform(0, 360)), chance.randint(3, 5), []
        for lower in range(count):
            corners = [(30 * lower + u, v, 0) for u, v in ((0, 0), (25, 0), (25, 20), (0, 20))]
            points = tuple(rotate(turn, corner) for corner in corners)
            joint = Joint(lower, count, UP, points, 0.5, Contact(lower, count, UP, points))
            supports.append(as_support(joint)[0])
        place = rotate(turn, (chance.uniform(0, 30 * count - 5), chance.uniform(0, 20), 0))
        weight, handed = weight_of((1, *place), DOWN), {lower: [] for lower in range(count)}
        loads = dict.fromkeys(handed, NO_LOAD) | {count: weight}
        assert hands_down([(count, supports)], loads, 1e-4, handed)
        total = np.sum([load for each in handed.values() for _, load in each], axis=0)
        assert total == pytest.approx(weight, abs=1e-9)
