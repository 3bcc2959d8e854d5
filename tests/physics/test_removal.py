"""Taking out each body in turn gives what judging the whole structure without it gives."""

import itertools
import random
from dataclasses import replace

import pytest

from physics import compose, geometry, loose_bodies, stands
from physics.balance import Balance
from physics.mending import LevelForces, is_nearly_level
from physics.removal import loose_without_each
from physics.statics import balance_of
from physics.upright_forces import upright_forces
from tests.physics.pieces import BOARD, SETTINGS, box, brick, labelled, rearranged


def judged_afresh(bodies, settings):
    answers = []
    for taken, body in enumerate(bodies):
        kept = [i for i, b in enumerate(bodies) if i != taken and not b.is_joined_to(body)]
        answers.append(tuple(kept[i] for i in loose_bodies([bodies[i] for i in kept], settings)))
    return answers


def courses(seed):
    """A stepped wall or a crossed tower, with holes, uneven joints and unequal weights."""
    chance = random.Random(seed)
    gap_mm, is_wall, bodies = chance.choice((0, 0.5, 3)), chance.random() < 0.6, [BOARD]
    for course in range(chance.randint(3, 6)):
        for place in range(6 - course if is_wall else 3):
            shift_mm = chance.uniform(-gap_mm, gap_mm) / 3
            if is_wall:
                x, y, yaw = (75 + gap_mm) * (place + course / 2) + shift_mm, 0, 0
            else:
                across_mm = (25 + gap_mm) * (place - 1) + shift_mm
                x, y, yaw = (across_mm, 0, 90) if course % 2 else (0, across_mm, 0)
            new = brick(x, y, 10 + 15 * course, yaw=yaw)
            new = replace(new, mass_g=new.mass_g * chance.choice((1, 1, 0.3, 4)))
            if chance.random() < 0.9 and not loose_bodies([*bodies, new], SETTINGS):
                bodies.append(new)
    return bodies


@pytest.mark.parametrize("seed", range(16))
def test_walls_and_crossed_towers(seed):
    bodies, settings = courses(seed), replace(SETTINGS, in_plane_xz=seed % 8 == 7)
    assert loose_without_each(bodies, settings) == judged_afresh(bodies, settings)


@pytest.mark.parametrize("count", [3, 4])
def test_a_wall_with_gaps_and_no_half_bricks_at_its_ends(count):
    places = [(place + course % 2 / 2, course) for course in range(count) for place in range(5)]
    bodies = [brick(77 * place, 0, 15 * course) for place, course in places if place <= 4]
    bodies = [body for i, body in enumerate(bodies) if i not in loose_bodies(bodies, SETTINGS)]
    assert loose_without_each(bodies, SETTINGS) == judged_afresh(bodies, SETTINGS)


def ragged_wall(seed):
    chance, bodies = random.Random(seed), [BOARD]
    gap_mm = chance.choice((1, 2, 6))
    for course in range(chance.randint(3, 5)):
        for place in range(4 - course % 2):
            x = (75 + gap_mm) * (place + course % 2 / 2) + chance.uniform(-gap_mm, gap_mm) / 3
            new = brick(x, chance.choice((0, 0, chance.uniform(-5, 5))), 10 + 15 * course)
            bodies.append(replace(new, mass_g=new.mass_g * chance.choice((1, 1, 1, 0.3, 4))))
    loose = loose_bodies(bodies, SETTINGS)
    return [body for index, body in enumerate(bodies) if index not in loose]


@pytest.mark.parametrize("seed", range(6))
def test_ragged_walls(seed):
    bodies = ragged_wall(seed)
    assert loose_without_each(bodies, SETTINGS) == judged_afresh(bodies, SETTINGS)


def misplaced(chance, size, x, y, bottom, error_mm, yaw=0):
    x, y = (each + chance.uniform(-error_mm, error_mm) for each in (x, y))
    return box(size, (x, y, bottom + size[2] / 2), yaw + chance.uniform(-error_mm, error_mm))


def gapped_wall(chance):
    """Its bond may be uneven, and its ends may overhang or have half bricks."""
    gap_mm, lap = chance.choice((0.3, 1, 4, 15)), chance.choice((0.5, 0.5, 0.5, 0.4, 0.3))
    width, has_halves, pitch_mm = chance.randint(2, 5), chance.random() < 0.5, 75 + gap_mm
    for course in range(chance.randint(3, 8)):
        ends = [place + lap * (course % 2) for place in range(width + 1)]
        if has_halves and course % 2:
            ends = [0, *ends[:-1], width]
        for left, right in itertools.pairwise(ends):
            size, x = ((right - left) * pitch_mm - gap_mm, 25, 15), pitch_mm * (left + right) / 2
            yield misplaced(chance, size, x, 0, 15 * course, min(gap_mm / 3, 3))


def tight_wall(chance):
    """Its bricks touch end to end, or nearly, and are out of line. Some pairs are glued."""
    lap, width = chance.choice((0.5, 0.5, 0.35)), chance.randint(2, 4)
    error_mm = chance.choice((0, 0.02, 0.09))
    for course in range(chance.randint(3, 6)):
        ends = [0, *(place + lap for place in range(width)), width]
        ends = ends if course % 2 else range(width + 1)
        for left, right in itertools.pairwise(ends):
            x, y = 75 * (left + right) / 2, chance.uniform(-2, 2)
            new = misplaced(chance, (75 * (right - left), 25, 15), x, y, 15 * course, error_mm)
            yield replace(new, group=str(course)) if course % 3 == 2 and right <= 2 else new


def played_tower(chance):
    """A crossed tower, from which some bricks have been drawn."""
    for course in range(chance.randint(4, 10)):
        for place in chance.choice([(-1, 0, 1)] * 3 + [(-1, 1), (0,), (0, 1)]):
            x, y = (26 * place, 0) if course % 2 else (0, 26 * place)
            yield misplaced(chance, (75, 23, 15), x, y, 15 * course, 0.8, 90 * (course % 2))


def corbelled_piers(chance):
    """Two piers that step towards each other, each with a tail of counterweights."""
    step_mm, count = chance.uniform(5, 30), chance.randint(3, 6)
    for course, side, place in itertools.product(range(count), (-1, 1), range(2)):
        x = side * (40 + step_mm * (count - 1 - course) + 78 * place)
        yield misplaced(chance, (75, 25, 15), x, 0, 15 * course, 0.7)
    yield brick(0, 0, 15 * count)


def pyramid(chance):
    pitch_mm, count = chance.choice((43, 50, 65)), chance.randint(3, 4)
    for course in range(count):
        for i, j in itertools.product(range(count - course), repeat=2):
            x, y = pitch_mm * (i + course / 2), pitch_mm * (j + course / 2)
            yield misplaced(chance, (40, 40, 15), x, y, 15 * course, 1)


def heap(chance):
    """Bricks at any heading, each laid on the highest that it meets."""
    bodies, spread_mm = [], chance.choice((15, 40, 70))
    for _ in range(60):
        x, y, yaw = (chance.uniform(-each, each) for each in (spread_mm, spread_mm, 90))
        tries = (brick(x, y, 15 * course, yaw=yaw) for course in range(len(bodies), -1, -1))
        clear = itertools.takewhile(
            lambda new: all(geometry.gap_mm(new, b) > -0.01 for b in bodies), tries
        )
        *_, new = clear
        if len(bodies) < 25 and stands([*bodies, new], SETTINGS):
            bodies.append(new)
    return bodies


def imperfect(build, seed):
    """What stands of a structure with placement errors, in one of several variants."""
    chance = random.Random(seed)
    bodies, settings = list(build(chance)), replace(SETTINGS, in_plane_xz=seed % 8 == 7)
    if chance.random() < 0.5:
        bodies = [replace(b, mass_g=b.mass_g * chance.choice((1, 1, 0.2, 5))) for b in bodies]
    if chance.random() < 0.3:
        bodies = [replace(b, friction_scale=chance.choice((1, 0.05, 2))) for b in bodies]
    if chance.random() < 0.2:  # As after settling.
        tilts = ((chance.gauss(0, 1e-4), chance.gauss(0, 1e-4), 0, 1) for _ in bodies)
        bodies = [
            b.posed(b.at, compose(tilt, b.quat)) for b, tilt in zip(bodies, tilts, strict=True)
        ]
    if chance.random() < 0.3 and not settings.in_plane_xz:
        bodies = rearranged(bodies, seed, 6)
    while loose := loose_bodies(bodies, settings):
        bodies = [body for index, body in enumerate(bodies) if index not in loose]
    return bodies, settings


BUILDS = [gapped_wall, tight_wall, played_tower, corbelled_piers, pyramid, heap]


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("build", BUILDS)
def test_structures_with_placement_errors_and_near_their_limits(build, seed):
    bodies, settings = imperfect(build, seed)
    assert loose_without_each(bodies, settings) == judged_afresh(bodies, settings)


@pytest.mark.parametrize(("build", "seed"), [(played_tower, 23), (corbelled_piers, 29), (heap, 48)])
def test_a_fall_that_drags_along_a_body_which_could_stand(build, seed):
    bodies, settings = imperfect(build, seed)
    assert loose_without_each(bodies, settings) == judged_afresh(bodies, settings)


@pytest.mark.parametrize(
    ("build", "seed"), [(tight_wall, 1009), (corbelled_piers, 1023), (heap, 1008)]
)
def test_a_body_that_drops_from_a_cluster_on_a_loose_base(build, seed):
    bodies, settings = imperfect(build, seed)
    assert loose_without_each(bodies, settings) == judged_afresh(bodies, settings)


def test_a_long_body_on_supports_in_a_row_and_on_a_knife_edge():
    bodies, settings = imperfect(tight_wall, 5501)
    assert loose_without_each(bodies, settings) == judged_afresh(bodies, settings)


# In the last two, a counterweight is taken from far above a hole.
@pytest.mark.parametrize(
    ("build", "seed"),
    [*itertools.product(BUILDS, range(12)), (played_tower, 172), (gapped_wall, 200)],
)
def test_mended_forces_prove_only_what_stands_with_no_friction(build, seed):
    (bodies, settings), chance = imperfect(build, seed), random.Random(seed)
    bodies = [replace(body, group=None) for body in bodies]
    forces = LevelForces.of(balance_of(bodies, settings))
    for _ in range(20 if forces else 0):
        gone = set(chance.sample(range(len(bodies)), min(chance.randint(1, 3), len(bodies))))
        if forces.stands_without(gone):
            rest = [replace(b, friction_scale=0) for i, b in enumerate(bodies) if i not in gone]
            smooth = all(is_nearly_level(j) for j in joints_in(rest, settings))
            kept = rest if smooth else [b for i, b in enumerate(bodies) if i not in gone]
            assert not loose_bodies(kept, settings), gone


def joints_in(bodies, settings):
    return [joint for part in balance_of(bodies, settings).parts for joint in part.cluster.joints]


def tall_wall(count):
    chance, bodies = random.Random(count), []
    for course in range(count):
        ends = [0, 0.5, 1.5, 2.5, 3.5, 4] if course % 2 else range(5)
        for left, right in itertools.pairwise(ends):
            size = (79 * (right - left) - 4, 25, 15)
            bodies.append(misplaced(chance, size, 79 * (left + right) / 2, 0, 15 * course, 1))
    return bodies


def test_four_times_the_misplaced_bricks_take_about_four_times_the_work(monkeypatch):
    judged = []

    def counted(order, loads, bodies):
        judged[-1] += len(order)
        return upright_forces(order, loads, bodies)

    def counted_whole(bodies, *others):
        judged[-1] += len(bodies)
        return Balance(bodies, *others)

    monkeypatch.setattr("physics.mending.upright_forces", counted)
    monkeypatch.setattr("physics.removal.Balance", counted_whole)
    for count in (12, 48):
        judged.append(0)
        loose_without_each(tall_wall(count), SETTINGS)
    assert 0 < judged[1] < 6 * judged[0]


def test_stacks_that_stand_and_stacks_that_fall():
    for name, _, bodies in labelled("classics"):
        assert loose_without_each(bodies, SETTINGS) == judged_afresh(bodies, SETTINGS), name


def test_a_group_is_taken_out_whole():
    posts = [replace(brick(x, 0, 0, "upright"), group="gate") for x in (-25, 25)]
    assert loose_without_each([*posts, brick(0, 0, 75)], SETTINGS) == [(2,), (2,), ()]


def test_a_brick_that_drops_does_not_drag_down_the_one_that_it_only_touched():
    just_balanced, beside_it = brick(37, 0, 15), brick(112, 0, 15)
    assert loose_bodies([brick(0, 0, 0), just_balanced, beside_it], SETTINGS) == (2,)


def test_a_fixed_piece_holds_down_a_brick_that_has_lost_one_support():
    lower = [brick(-78, 0, 0), brick(0, 0, 0)]
    bodies = [*lower, brick(-39, 0, 15), replace(brick(0, 0, 30), fixed=True)]
    assert loose_without_each(bodies, SETTINGS) == [(), (2,), (), ()]


@pytest.mark.parametrize("seed", range(12))
def test_walls_and_towers_with_some_fixed_bricks(seed):
    chance = random.Random(seed)
    bodies = [replace(body, fixed=body.fixed or chance.random() < 0.2) for body in courses(seed)]
    assert loose_without_each(bodies, SETTINGS) == judged_afresh(bodies, SETTINGS)
