"""Load paths that grow a body at a time, against the full statics."""

import random
from dataclasses import replace

import pytest

from physics import Body, Box, Cylinder, PhysicsSettings, loose_bodies, stands, yaw_quat
from physics.contacts import contacts_of_last, find_contacts
from physics.level_paths import LevelPaths

SETTINGS = PhysicsSettings()


def is_proved(bodies, room_mm=1e-3, settings=SETTINGS):
    paths = LevelPaths()
    for count in range(1, len(bodies) + 1):
        so_far = bodies[:count]
        paths = paths and paths.extended(so_far, contacts_of_last(so_far, settings), settings)
    return bool(paths and paths.proved(room_mm))


def test_a_pile_is_proved_just_when_the_statics_says_that_it_stands():
    generator, verdicts = random.Random(0), []
    for _ in range(60):
        bodies = [
            Body(
                Cylinder(20, 15) if generator.random() < 0.1 else Box((75, 25, 15)),
                (generator.uniform(-12, 12), generator.uniform(-12, 12), 7.5 + 15 * level),
                yaw_quat(generator.uniform(0, 360)),
                generator.uniform(5, 50),
            )
            for level in range(4)
        ]
        verdicts.append(stands(bodies, SETTINGS))
        assert is_proved(bodies) == verdicts[-1]
    assert 10 < sum(verdicts) < 50


def test_what_it_proves_of_bricks_on_several_others_stands():
    generator, proved, standing = random.Random(0), 0, 0
    for _ in range(60):
        bodies, shift_mm = [], generator.uniform(0, 25)
        for level, places in enumerate([(-27, 0, 27), (-20, 20), (generator.uniform(-36, 36),)]):
            for place in places:
                along = shift_mm * level + generator.uniform(-14, 14)
                x, y = (place, along) if level % 2 else (along, place)
                turn, mass_g = yaw_quat(90 * level), generator.uniform(5, 50)
                bodies.append(Body(Box((75, 25, 15)), (x, y, 7.5 + 15 * level), turn, mass_g))
        it_stands, is_sure = stands(bodies, SETTINGS), is_proved(bodies)
        assert it_stands or not is_sure
        proved, standing = proved + is_sure, standing + it_stands
    assert 10 < proved <= standing < 55


def test_a_brick_that_it_sheds_is_the_only_one_that_the_statics_lets_go():
    generator, shed, dragging = random.Random(0), 0, 0
    for _ in range(80):
        places = [(-38, 0, 7.5), (38, 0, 7.5), (generator.uniform(-20, 20), 6, 22.5)]
        bodies = [
            Body(Box((75, 25, 15)), at, mass_g=20) for at in places[: generator.randint(2, 3)]
        ]
        paths = LevelPaths().extended(bodies, find_contacts(bodies, SETTINGS), SETTINGS).proved()
        at = (generator.uniform(-20, 20), generator.uniform(5, 24), bodies[-1].at[2] + 15)
        bodies.append(Body(Box((75, 25, 15)), at, mass_g=generator.uniform(5, 60)))
        loose = loose_bodies(bodies, SETTINGS)
        if paths.sheds(bodies, contacts_of_last(bodies, SETTINGS)):
            shed += 1
            assert loose == (len(bodies) - 1,)
        dragging += len(loose) > 1
    assert min(shed, dragging) > 5


def test_it_proves_nothing_near_an_edge_or_where_more_than_weight_acts():
    lower, upper = Body(Box((40, 40, 10)), (0, 0, 5)), Body(Box((40, 40, 10)), (19, 0, 15))

    assert is_proved([lower, upper], room_mm=0.9)
    assert not is_proved([lower, upper], room_mm=1.1)
    assert not is_proved([lower, replace(upper, velocity_mm_s=(500, 0, 0))])
    assert not is_proved([lower, replace(upper, group="glued")])
    assert not is_proved([lower, upper], settings=replace(SETTINGS, bullet_only=True))


def test_paths_that_are_redone_beneath_each_change_are_those_found_afresh():
    generator, answers = random.Random(1), []
    for _ in range(12):
        places = [(78 * k + 39 * (row % 2), row) for row in range(4) for k in range(4 - row % 2)]
        bodies = [
            Body(Box((75, 25, 15)), (x, generator.uniform(-7, 7), 7.5 + 15 * row), mass_g=mass_g)
            for x, row in places
            for mass_g in [generator.uniform(5, 50)]
        ]
        generator.shuffle(bodies)
        whole = LevelPaths().extended(bodies, find_contacts(bodies, SETTINGS), SETTINGS)
        paths, left = whole.proved() or whole, set(whole.members)
        for member in sorted(left, key=lambda i: generator.uniform(0, 20) - bodies[i].at[2])[:-1]:
            left.remove(member)
            paths, afresh = paths.without([member]), whole.without(whole.members.keys() - left)
            proved, paths = paths.proved(), paths.proved() or paths
            answers.append(proved is not None)
            assert answers[-1] == (afresh.proved() is not None)
            if proved:
                assert stands([bodies[index] for index in left], SETTINGS)
                for lower, handed in afresh.proved().handed.items():
                    expected = {upper: pytest.approx(load) for upper, load in handed}
                    assert dict(proved.handed[lower]) == expected
    assert 10 < answers.count(False) < answers.count(True)
