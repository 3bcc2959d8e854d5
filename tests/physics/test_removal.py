"""Taking out each body in turn gives what judging the whole structure without it gives."""

import random
from dataclasses import replace

import pytest

from physics import loose_bodies
from physics.removal import loose_without_each
from tests.physics.pieces import BOARD, SETTINGS, brick, labelled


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
def test_a_part_of_a_wall_that_is_judged_alone_loses_what_the_whole_would(seed, monkeypatch):
    monkeypatch.setattr("physics.removal._LARGEST_SHARE", 1)
    bodies = ragged_wall(seed)
    assert loose_without_each(bodies, SETTINGS) == judged_afresh(bodies, SETTINGS)


def test_stacks_that_stand_and_stacks_that_fall():
    for name, _, bodies in labelled("classics"):
        assert loose_without_each(bodies, SETTINGS) == judged_afresh(bodies, SETTINGS), name


def test_a_group_is_taken_out_whole():
    posts = [replace(brick(x, 0, 0, "upright"), group="gate") for x in (-25, 25)]
    assert loose_without_each([*posts, brick(0, 0, 75)], SETTINGS) == [(2,), (2,), ()]


def test_a_brick_that_drops_does_not_drag_down_the_one_that_it_only_touched():
    just_balanced, beside_it = brick(37, 0, 15), brick(112, 0, 15)
    assert loose_bodies([brick(0, 0, 0), just_balanced, beside_it], SETTINGS) == (2,)
