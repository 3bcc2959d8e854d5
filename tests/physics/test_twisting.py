"""Friction against twisting, which is that of a pressure spread over the joint."""

import numpy as np
import pytest

from physics import (
    TABLE,
    Body,
    Box,
    Cylinder,
    MaterialFriction,
    PhysicsSettings,
    find_contacts,
    stands,
    turn_about,
)
from physics.balance import Balance
from physics.equilibrium import Proof
from physics.statics import balance_of, prove
from physics.vectors import DOWN
from scripts.benchmarks.leaning import leaning_structure

FRICTION, MASS_G = 0.5, 100
SETTINGS = PhysicsSettings(MaterialFriction(FRICTION, FRICTION, FRICTION))


def mean_distance_mm(length_mm, width_mm):
    """From a rectangle's middle, by the midpoint rule."""
    steps = (np.arange(400) + 0.5) / 800
    return np.hypot(length_mm * steps[:, None], width_mm * steps).mean()


@pytest.mark.parametrize(
    ("body", "arm_mm"),
    [
        (Body(Box((40, 40, 10)), (0, 0, 5), mass_g=MASS_G), mean_distance_mm(40, 40)),
        (Body(Box((75, 5, 10)), (0, 0, 5), mass_g=MASS_G), mean_distance_mm(75, 5)),
        (Body(Cylinder(30, 10), (0, 0, 5), mass_g=MASS_G), 2 / 3 * 30),
        (Body(Cylinder(2, 80), (0, 0, 2), turn_about((1, 0, 0), 90), MASS_G), 80 / 4),
    ],
    ids=["square", "strip", "disc", "line"],
)
def test_an_evenly_pressed_joint_turns_at_the_torque_of_a_spread_pressure(body, arm_mm):
    [part] = balance_of([body], SETTINGS).parts
    limit_g_mm = FRICTION * MASS_G * arm_mm
    for share, proof in ((0.98, Proof.STANDS), (1.02, Proof.FALLS)):
        assert part.struck(DOWN, {0: (0, 0, 0, 0, 0, share * limit_g_mm)}, {}).proof is proof


@pytest.mark.parametrize("seed", [3429, 6936])
def test_a_cylinder_pinned_behind_its_centre_needs_no_friction_against_twisting(seed):
    _, bodies, friction = leaning_structure(seed)
    settings = PhysicsSettings(MaterialFriction(friction, friction, friction))
    pins = [
        each if each.first == TABLE else each._replace(points=(tuple(np.mean(each.points, 0)),))
        for each in find_contacts(bodies, settings)
    ]
    assert prove(Balance(bodies, pins, settings), [DOWN]) is Proof.STANDS
    assert stands(bodies, settings)
