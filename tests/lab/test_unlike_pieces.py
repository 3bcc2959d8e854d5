"""The factors that make each piece differ from the others."""

import math
import statistics
from statistics import NormalDist

import numpy as np
import pytest

from game import lab
from game.blocks.bodies import body_of
from game.blocks.building.actions import LayOut, parse_action
from game.blocks.limits import first_overlap
from game.core.errors import BadInput
from physics import TABLE, find_contacts, stands
from tests.lab.test_trials import share_falling, trials_with

BRICK = {"kind": "brick", "at": [0, 0, 7.5]}


def scenes(structure, count, **levels):
    """Each trial's bodies and settings."""
    for trial in trials_with(structure, count, **levels):
        scene = trial.scene()
        assert not first_overlap(scene.structure.config, scene.placed)
        bodies = [body_of(piece, scene.structure.config) for piece in scene.placed]
        yield bodies, scene.structure.settings


def test_each_loose_piece_has_its_own_draws_with_the_stated_deviations():
    row = [BRICK | {"at": [0, 30 * n, 7.5], "fixed": n == 0} for n in range(300)]
    levels = {"error_size_mm": 0.2, "error_density": 0.1, "error_friction": 0.2}
    [((fixed, *loose), settings)] = scenes({"pieces": row}, 1, **levels)
    assert (fixed.shape.size_mm, fixed.friction_scale) == ((75, 25, 15), 1)
    for values, mean, deviation in (
        ([body.shape.size_mm[2] for body in loose], 15, 0.2),
        ([1e6 * body.mass_g / body.shape.volume_mm3 for body in loose], 700, 70),
        ([settings.friction.between(body, body) for body in loose], 0.5, 0.1),
    ):
        assert statistics.mean(values) == pytest.approx(mean, abs=deviation / 5)
        assert statistics.stdev(values) == pytest.approx(deviation, rel=0.15)
    assert max(abs(body.bounds[0][2]) for body in loose) < 0.01


def test_a_plank_on_three_posts_lies_on_their_upper_hull_and_clears_the_short_one():
    posts = [{"kind": "box", "size": [2, 60, 20], "at": [x, 0, 10]} for x in (-60, -20, 60)]
    plank = {"kind": "box", "size": [140, 20, 10], "at": [0, 0, 25]}
    cleared = 0
    for bodies, settings in scenes({"pieces": [*posts, plank]}, 8, error_size_mm=0.18):
        tops = [(post.at[0], post.bounds[1][2]) for post in bodies[:3]]
        # Of the two lines from the east post, the plank's is the higher under its centre.
        slopes = [(tops[2][1] - z) / (tops[2][0] - x) for x, z in tops[:2]]
        assert bodies[3].rows[2][0] == pytest.approx(min(slopes), abs=4e-4)
        if abs(slopes[0] - slopes[1]) > 1e-3:
            touched = {each.first for each in find_contacts(bodies, settings)} - {TABLE}
            assert touched == {slopes.index(min(slopes)), 2}
            cleared += 1
    assert cleared >= 3


@pytest.mark.parametrize("generator", ["crossed", "diamond", "arch"])
@pytest.mark.parametrize("error_mm", [0.01, 0.18])
def test_a_sound_structure_of_unlike_pieces_stands(generator, error_mm):
    for bodies, settings in scenes({"generator": generator}, 2, error_size_mm=error_mm):
        assert stands(bodies, settings)


def test_an_overhang_is_not_saved_by_resting():
    assert share_falling({"generator": "harmonic", "reach": 1.1}, 2, error_size_mm=0.18) == 1


def test_a_brick_slides_off_a_slope_with_the_probability_that_its_friction_gives():
    # On the table its friction is 0.6 times the root of its draw.
    variance = math.log1p(0.3**2)
    expected = NormalDist(-variance / 2, variance**0.5).cdf(2 * math.log(0.55 / 0.6))
    tilt = {"tilt_deg": math.degrees(math.atan(0.55)), "tilt_towards_deg": 0}
    found = share_falling({"pieces": [BRICK]}, 800, error_friction=0.3, **tilt)
    assert found == pytest.approx(expected, abs=0.05)


def test_the_friction_factor_replaces_a_materials_friction_but_not_its_weight():
    [([body], settings)] = scenes({"pieces": [BRICK | {"material": "steel"}]}, 1, friction=0.2)
    assert (settings.friction.of(body), body.restitution) == (0.2, 0.6)
    assert body.mass_g == pytest.approx(7.8 * 7.5 * 2.5 * 1.5)


def test_a_record_holds_the_drawn_pieces():
    [trial] = trials_with({"pieces": [BRICK]}, error_friction=0.2, error_size_mm=0.2)
    pieces = trial.scene().released
    assert parse_action(str(LayOut(pieces))).pieces == pieces


def test_an_error_too_large_for_the_pieces_is_refused():
    with pytest.raises(BadInput, match=r"at most 1\.5"):
        trials_with({"pieces": [BRICK]}, error_size_mm=2)


def test_an_overhang_of_resized_bricks_stands_just_when_each_load_is_over_its_support():
    places_mm = [body.at[0] for body in lab.generate("harmonic", bricks=4, reach=1).bodies]
    overhang = {"generator": "harmonic", "bricks": 4, "reach": 1}
    for bodies, settings in scenes(overhang, 60, error_size_mm=0.25, error_density=0.07):
        masses_g = [body.mass_g for body in bodies]
        loads_mm = [np.average(places_mm[k:], weights=masses_g[k:]) for k in range(1, 5)]
        edges_mm = [places_mm[k] + bodies[k].shape.size_mm[0] / 2 for k in range(4)]
        assert stands(bodies, settings) == np.less(loads_mm, edges_mm).all()


def test_a_brick_that_would_tip_on_to_a_lower_one_is_rested_there():
    post = {"kind": "box", "size": [20, 40, 20], "at": [-15, 0, 10], "fixed": True}
    lower = {"kind": "box", "size": [20, 40, 19], "at": [30, 0, 9.5], "fixed": True}
    pieces = [post, lower, BRICK | {"at": [0, 0, 27.5]}]

    assert all(stands(*scene) for scene in scenes({"pieces": pieces}, 4, error_size_mm=0.25))
