"""Long shaking is quick, and the short cuts that make it so change no answer."""

import math

import numpy as np
import pytest

from physics import Shaking, TableMotion, settle
from physics.borne import BorneGravities
from physics.scale import BRICK_SCALE
from tests.physics.pieces import SETTINGS, brick


@pytest.mark.parametrize("axes", [(0.6, 0.8, 0, 0), (1, 0, 0, 1)], ids=["one way", "two ways"])
def test_only_what_is_borne_is_taken_as_borne_and_few_gravities_need_a_proof(axes):
    proofs = []

    def prove(gravity):
        proofs.append(gravity)
        return is_borne(gravity)

    def is_borne(gravity):
        x, y, z = gravity
        return max(abs(x) / 0.5, abs(y) / 0.17) < -z

    chance, borne = np.random.default_rng(1), BorneGravities(is_loaded=False)
    swelling = chance.normal(size=(2000, 2)) * np.linspace(0, 0.08, 2000)[:, None]
    for x, y in (swelling @ np.reshape(axes, (2, 2))).tolist():
        gravity = (x, y, chance.uniform(-1.1, -0.9))
        if gravity not in borne:
            borne.reach_past(gravity, prove)
        if gravity in borne:
            assert is_borne(gravity)
        else:
            (borne.add if prove(gravity) else borne.note_giving_way)(gravity)
    assert sum(map(is_borne, proofs)) < 60


def test_under_applied_loads_a_lighter_gravity_of_the_same_slope_is_not_taken_as_borne():
    borne = BorneGravities(is_loaded=True)
    for x in (-0.2, 0.2):
        borne.add((x, 0, -1))
    assert (0.1, 0, -1) in borne
    assert (0.05, 0, -0.5) not in borne


def test_a_pulse_after_a_long_calm_slides_a_brick_as_far_as_coulombs_law_says():
    calm = [0.3 * math.sin(n / 5) for n in range(600)]
    shaking = Shaking((*calm, 0, *[1.0] * 11, 0, *calm), 0.01)
    settled = settle([brick(0, 0, 0)], SETTINGS, disturbance=shaking)
    speed_mm_s = slid_mm = 0.0
    for step in range(10_000):
        pull_g = -shaking.gravity_at(6 + step * 1e-4)[0]
        speed_mm_s = max(0.0, speed_mm_s + (pull_g - 0.6) * 9810 * 1e-4)
        slid_mm += speed_mm_s * 1e-4
    assert -settled.bodies[0].at[0] == pytest.approx(slid_mm, rel=0.03)
    assert len(settled.frames) >= 400


def test_the_speed_that_shaking_gives_is_the_integral_of_its_gravity():
    along, across, up = map(tuple, np.random.default_rng(1).normal(size=(3, 8)).tolist())
    shaking = Shaking(along, 0.007, 30, TableMotion(5, 80, 100, 200), across, up)
    gravities = [shaking.gravity_at((n + 0.5) * 1e-3) for n in range(1600)]
    summed = np.cumsum(gravities, axis=0)[3::4] * 1e-3
    assert shaking.speed_gains(0.004, 1.6, BRICK_SCALE)[1:401] == pytest.approx(summed, abs=1e-9)
