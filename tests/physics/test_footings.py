"""Judging groups apart on their footings gives the answers of the whole cluster's springs."""

import math
import random
from collections import Counter
from dataclasses import replace

import numpy as np

from physics import Proof, compose, settle, turn_about, yaw_quat
from physics.statics import balance_of, forget_proofs
from physics.vectors import DOWN
from scripts.benchmarks.validation.cases import Case
from scripts.benchmarks.validation.properties import faults_in_evidence
from tests.physics.pieces import SETTINGS, box, brick

PLATES = [box((120, 50, 10), (0, y, 5)) for y in (-25, 25)]


def leaning(x, side, slope_deg):
    """A brick with its foot on the table, which lies on the outer edge of one plate."""
    sin, cos = math.sin(math.radians(slope_deg)), math.cos(math.radians(slope_deg))
    y = 50 + 10 * cos / sin - 37.5 * cos + 7.5 * sin
    quat = compose(yaw_quat(90 * side), turn_about((0, 1, 0), slope_deg))
    return box((75, 25, 15), (x, side * y, 37.5 * sin + 7.5 * cos), quat=quat)


def ramps(chance):
    """Some are too steep to be held by upright pushes, and some tip or slip."""
    places = [(x, side) for x in (-40, 0, 40) for side in (-1, 1)]
    bricks = [leaning(*place, chance.uniform(8, 15)) for place in chance.sample(places, 4)]
    bricks = [replace(each, friction=chance.choice((0.04, 0.08, 0.5))) for each in bricks]
    return [*PLATES, *bricks, brick(chance.uniform(-20, 20), 0, 10, yaw=90)]


def whole_cluster(bodies):
    [part] = balance_of(bodies, SETTINGS).parts
    return part


def test_what_stands_on_its_footings_stands_on_springs_and_nearly_always_the_reverse():
    chance, kinds = random.Random(1), Counter()
    for _ in range(40):
        part = whole_cluster(ramps(chance))
        stands = part.equilibrium(DOWN).proof is Proof.STANDS
        kinds[part.hands_down(DOWN), part.plainly_stands(DOWN), stands] += 1
    assert not kinds[False, True, False]
    assert kinds[False, False, True] <= 2
    assert min(kinds[False, True, True], kinds[False, False, False]) >= 5


def test_a_footing_must_bear_what_its_groups_hand_it():
    """The steep brick needs friction at its top, which drags a slippery plate along."""
    bricks = [leaning(-20, 1, 15), leaning(20, 1, 9)]
    assert whole_cluster([PLATES[1], *bricks]).plainly_stands(DOWN)
    part = whole_cluster([replace(PLATES[1], friction=0.0), *bricks])
    assert not part.plainly_stands(DOWN)
    assert part.equilibrium(DOWN).proof is Proof.FALLS


def test_a_blow_that_is_borne_on_footings_is_borne_by_the_springs_of_the_whole():
    chance, kinds = random.Random(2), Counter()
    bodies = [*PLATES, leaning(-40, 1, 9), leaning(0, 1, 14), leaning(30, -1, 12), brick(0, 0, 10)]
    part = whole_cluster(bodies)
    for _ in range(80):
        blows = {}
        for struck in chance.sample(range(len(bodies)), 2):
            force = np.array([chance.gauss(0, 12), chance.gauss(0, 12), -chance.uniform(0, 40)])
            at = np.add(bodies[struck].at, [chance.gauss(0, 5) for _ in range(3)])
            blows[struck] = (*force.tolist(), *np.cross(at, force).tolist())
        bears = part.struck(DOWN, blows, {}).proof is Proof.STANDS
        kinds[not part.giving_way_to(blows, DOWN, {}), bears] += 1
    assert not kinds[True, False]
    assert kinds[False, True] <= 5  # A group must have friction to spare.
    assert min(kinds[True, True], kinds[False, False]) >= 15


def test_where_the_whole_finds_no_balance_the_groups_and_footings_give_the_forces():
    bodies = [*PLATES, leaning(-40, 1, 9), leaning(0, 1, 15), leaning(30, -1, 12), brick(0, 0, 10)]
    part = whole_cluster(bodies)
    found = part.equilibrium(DOWN)
    part.adopt(replace(found, proof=Proof.FALLS, forces=0 * found.forces))
    assert faults_in_evidence(Case(bodies, SETTINGS), Proof.STANDS) == []


def test_a_fall_is_the_same_whatever_was_proved_before():
    tower = [*PLATES, leaning(-40, 1, 9), leaning(0, 1, 14), leaning(30, -1, 12), brick(0, 0, 10)]
    falls = [[*tower, brick(x, 70, 40, yaw=20)] for x in (-20, -10)]
    afresh = settle(falls[0], SETTINGS)
    forget_proofs()
    settle(falls[1], SETTINGS)
    assert settle(falls[0], SETTINGS) == afresh
    assert afresh.moved
