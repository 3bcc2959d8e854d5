import math
import random
from dataclasses import replace

import numpy as np
import pytest

from physics import (
    CandidateChecker,
    Decision,
    MaterialFriction,
    TableMotion,
    decide,
    loose_bodies,
    overlaps,
    quick_verdict,
    rotate,
    stands,
    turn_about,
)
from physics.joints import Joint
from physics.linear import BlockSolver
from physics.load_paths import _divided, as_support
from physics.statics import forget_proofs
from scripts.benchmarks.structures import arch
from tests.physics.full_program import balances_in_full
from tests.physics.pieces import (
    BOARD,
    LEDGE,
    SETTINGS,
    SIDES,
    box,
    brick,
    diamond,
    harmonic,
    labelled,
    rearranged,
    tump,
)

FRICTIONLESS = replace(SETTINGS, friction=MaterialFriction(wood=0))

# Each brick's centre in brick lengths beyond the ledge, and its layer. They were found by numerical
# optimisation, and reach the best overhangs of Paterson and Zwick's problem.
BEST_OVERHANGS = {
    1.0: [(0, 0), (-0.5, 1), (0.5, 1)],
    1.16789: [(0.02144661, 0), (-0.58082851, 1), (0.66789322, 1), (-0.10851132, 2)],
    1.30455: [
        (-0.14772256, 0),
        (-0.7387904, 1),
        (0.30455488, 1),
        (-0.22259682, 2),
        (0.80455488, 2),
    ],
    1.4367: [
        (-0.12768462, 0),
        (-0.8311913, 1),
        (0.32796409, 1),
        (-0.45102675, 2),
        (0.93670021, 2),
        (0.14523836, 3),
    ],
    1.53005: [
        (-0.08405052, 0),
        (-0.85359705, 1),
        (0.40332752, 1),
        (-0.44903454, 2),
        (1.03004524, 2),
        (0.14698061, 3),
        (-0.19367126, 4),
    ],
    1.78713: [
        (-0.1686893, 0),
        (-0.78739746, 1),
        (0.21262141, 1),
        (-0.32525187, 2),
        (0.67474813, 2),
        (-0.22367131, 3),
        (1.28712586, 3),
        (-0.56077039, 4),
        (0.44053244, 4),
        (-0.54924751, 5),
    ],
}


@pytest.mark.parametrize("file", ["game", "classics", "heaps"])
def test_every_labelled_stack_gets_its_label_from_statics_alone(file):
    wrong = [name for name, label, bodies in labelled(file) if stands(bodies, SETTINGS) != label]
    assert wrong == []


@pytest.mark.parametrize("file", ["game", "classics", "heaps"])
@pytest.mark.parametrize("decimals", [1, 2, 6])
def test_a_verdict_survives_mirroring_turning_moving_rounding_and_reordering(file, decimals):
    wrong = [
        name
        for name, label, bodies in labelled(file)
        if quick_verdict(rearranged(bodies, f"{name} {decimals}", decimals), SETTINGS) != label
    ]
    assert wrong == []


@pytest.mark.parametrize("count", [1, 2, 5, 20, 54])
def test_a_harmonic_stack_reaches_half_the_harmonic_sum_and_no_further(count):
    at_the_limit = harmonic(count, 1)
    overhang = at_the_limit[-1].bounds[1][0] / 75
    assert overhang == pytest.approx(sum(1 / k for k in range(1, count + 1)) / 2)
    assert stands(at_the_limit, SETTINGS)
    assert not stands(harmonic(count, 1.002), SETTINGS)


@pytest.mark.parametrize("overhang", BEST_OVERHANGS)
def test_the_best_overhangs_without_friction_just_balance(overhang):
    def stack(further_mm):
        places = BEST_OVERHANGS[overhang]
        return [LEDGE, *(brick(75 * x + further_mm, 0, 100 + 15 * layer) for x, layer in places)]

    assert max(body.bounds[1][0] for body in stack(0)) / 75 == pytest.approx(overhang, abs=1e-5)
    assert not list(overlaps(stack(0), 1e-4))
    assert stands(stack(0), FRICTIONLESS)
    assert not stands(stack(0.05), FRICTIONLESS)


@pytest.mark.parametrize(("width", "balances"), [(2, True), (3, True), (4, True), (5, False)])
def test_without_friction_a_diamond_balances_up_to_four_bricks_wide(width, balances):
    assert stands(diamond(width), FRICTIONLESS) == balances


@pytest.mark.parametrize(
    ("make", "friction"),
    [
        (lambda quat: box(SIDES["wide"], (0, 0, 0), quat=quat), 0.5),
        (lambda quat: tump((0, 0, 0), quat), 0.4),
    ],
)
def test_a_piece_holds_on_a_slope_up_to_the_friction_of_its_material(make, friction):
    def on_slope(angle_deg):
        quat = turn_about((1, 2, 0), angle_deg)
        piece = make(quat)
        x, y, z = rotate(quat, (0, 0, 5 + (7.5 if friction == 0.5 else 0)))
        ramp = box((200, 200, 10), (0, 0, 100), fixed=True, quat=quat)
        return [ramp, piece.posed((x, y, 100 + z), quat)]

    limit_deg = math.degrees(math.atan(friction))
    assert stands(on_slope(limit_deg - 0.1), SETTINGS)
    assert not stands(on_slope(limit_deg + 0.1), SETTINGS)


def test_a_leaning_brick_is_proved_by_friction_and_slips_without_it():
    quat = turn_about((0, 1, 0), -60)
    leaning = box(SIDES["wide"], (0, 0, 0), quat=quat)
    leaning = leaning.posed((-leaning.bounds[1][0], 0, -leaning.bounds[0][2]), quat)
    wall = box((20, 200, 200), (10, 0, 100), fixed=True)
    assert stands([wall, leaning], SETTINGS)
    assert not stands([wall, leaning], replace(SETTINGS, friction=MaterialFriction(table=0.05)))


def test_a_brick_cannot_hang_wedged_between_level_neighbours():
    walls = [box((20, 100, 100), (x, 0, 50), fixed=True) for x in (-47.5, 47.5)]
    assert not stands([*walls, brick(0, 0, 50)], SETTINGS)


def test_pieces_in_the_air_do_not_stand_even_on_each_other():
    assert not stands([brick(0, 0, 0.3)], SETTINGS)
    assert not stands([brick(0, 0, 50), brick(0, 0, 65)], SETTINGS)
    assert not stands(
        [brick(0, 0, 0), box((50, 50, 10), (0, 0, 90), fixed=True), brick(0, 0, 70)], SETTINGS
    )


def test_a_counterweight_holds_what_would_fall_without_it():
    overhanging = [LEDGE, brick(5, 0, 100)]
    assert loose_bodies(overhanging, SETTINGS) == (1,)
    assert loose_bodies([*overhanging, brick(-20, 0, 115, "upright")], SETTINGS) == ()


def test_only_the_bodies_that_cannot_stand_are_loose():
    bodies = [BOARD, brick(0, 0, 10), brick(45, 0, 25), brick(50, 0, 40), brick(200, 0, 10)]
    assert loose_bodies(bodies, SETTINGS) == (2, 3)


def test_a_prospect_judges_each_candidate_as_the_whole_would_be_judged():
    _, _, bodies = labelled("game")[8]
    prospect, chance, verdicts = CandidateChecker(bodies, SETTINGS), random.Random(2), []
    while len(verdicts) < 40:
        under = chance.choice(bodies)
        x, y = (place + chance.uniform(-30, 30) for place in under.at[:2])
        extra = brick(x, y, under.level_box.top, yaw=chance.uniform(0, 180))
        if not list(overlaps([*bodies, extra], 0.01)):
            verdicts.append(prospect.stands_with(extra))
            assert verdicts[-1] == stands([*bodies, extra], SETTINGS)
            assert prospect.loose_with(extra) == loose_bodies([*bodies, extra], SETTINGS)
    assert set(verdicts) == {True, False}


def random_bridges(chance):
    """Three layers of bricks at random, many of them on several supports or side by side."""
    bodies = [BOARD, brick(0, -12.5, 10), brick(chance.uniform(-20, 20), 12.5, 10)]
    for layer in [1, 1, 1, 2, 2]:
        x, y = chance.uniform(-35, 35), chance.uniform(-25, 25)
        new = brick(x, y, 10 + 15 * layer, yaw=chance.choice([90, chance.uniform(0, 180)]))
        if not list(overlaps([*bodies, new], 0)):
            bodies.append(new)
    return bodies


def test_the_short_cuts_agree_with_the_full_program_on_new_structures():
    chance, verdicts = random.Random(3), []
    for _ in range(80):
        bodies = random_bridges(chance)
        tilt = TableMotion(chance.choice([0, 0, chance.uniform(0, 30)]), chance.uniform(0, 360))
        verdicts.append(stands(bodies, SETTINGS, tilt.gravity_at(0)))
        # Each program's friction cone is exact only to about a percent.
        scale = 1.02 if verdicts[-1] else 0.98
        assert balances_in_full(bodies, SETTINGS, tilt.gravity_at(0), scale) == verdicts[-1]
    assert 15 < sum(verdicts) < 65


def test_a_solvers_error_is_no_verdict_and_the_answer_says_that_pybullet_decided(monkeypatch):
    def fail(*_):
        raise np.linalg.LinAlgError

    assert decide(diamond(7), SETTINGS) == Decision(stands=False, by_pybullet_alone=False)
    monkeypatch.setattr(BlockSolver, "factorised", fail)
    forget_proofs()
    assert decide(diamond(7), SETTINGS) == Decision(stands=False, by_pybullet_alone=True)
    assert decide(arch(0.3, count=5, radius_mm=80), SETTINGS) == Decision(True, True)


def test_a_load_that_is_shared_among_supports_keeps_its_size_and_its_place():
    chance, shared = random.Random(5), 0
    for _ in range(200):
        supports = []
        for _ in range(chance.choice((2, 3))):
            x, y, yaw = chance.uniform(-40, 40), chance.uniform(-40, 40), chance.uniform(0, 180)
            points = [(*corner, 0) for corner in brick(x, y, 0, yaw=yaw).level_box.outline()]
            supports.append(as_support(Joint(0, 1, (0, 0, 1), points, 0.5, None))[0])
        x, y = chance.uniform(-40, 40), chance.uniform(-40, 40)
        fits, parts = _divided(supports, x, y, 0, 0, 5e-4)
        if fits:
            shared += 1
            assert np.sum(parts, axis=0) == pytest.approx((1, x, y), abs=1e-3)
            assert min(share for share, _, _ in parts) >= -1e-15
    assert shared > 50
