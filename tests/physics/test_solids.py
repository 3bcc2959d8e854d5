"""Hulls, cylinders, spheres and groups, and each body's own mass and friction."""

import math
import random
from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import minimize

from physics import (
    Body,
    Box,
    ConvexHull,
    Cylinder,
    MaterialFriction,
    Sphere,
    TableMotion,
    contact_forces,
    curved,
    find_contacts,
    full_verdict,
    gap_mm,
    mass_ratio_warning,
    near_pairs,
    overlaps,
    quick_verdict,
    rotate,
    settle,
    stands,
    tilt_margin,
    turn_about,
)
from physics.geometry import separation
from physics.settings import GRAVITY_MM_S2
from scripts.benchmarks.structures import slid, solid, wall
from scripts.benchmarks.theory import housners_peaks, rocking_peaks
from tests.physics.pieces import BOARD, LEDGE, SETTINGS, box, brick, tump

LYING = turn_about((1, 0, 0), 90)
IN_PLANE = replace(SETTINGS, in_plane_xz=True)


def test_a_hull_has_the_centroid_and_inertia_of_its_solid_not_of_its_points():
    base = [(x, y, 0) for x in (-15, 15) for y in (-10, 10)]
    pyramid = ConvexHull([*base, (0, 0, 40), (1, 1, 1), (0, 10, 0), base[0]])
    assert (len(pyramid.hull.corners), len(pyramid.hull.faces)) == (5, 5)
    assert pyramid.volume_mm3 == pytest.approx(30 * 20 * 40 / 3)
    assert pyramid.centroid_mm == pytest.approx((0, 0, 10))
    x, y, z = 30**2 / 20, 20**2 / 20, 3 * 40**2 / 80
    assert pyramid.inertia_mm2 == pytest.approx(np.diag((y + z, z + x, x + y)))


@pytest.mark.parametrize("shape", [Cylinder(10, 30), Sphere(10)])
def test_a_round_solid_has_nearly_the_mass_properties_of_its_facets(shape):
    faceted = ConvexHull(shape.hull.corners)
    assert shape.volume_mm3 == pytest.approx(faceted.volume_mm3, rel=0.03)
    assert shape.inertia_mm2 == pytest.approx(faceted.inertia_mm2, rel=0.03, abs=1e-9)


@pytest.mark.parametrize(
    "points", [[(0, 0, 0)] * 5, [(0, 0, 0), (1, 0, 0), (0, 1, 0), (1, 1, 0)], [(0, 0, 0)]]
)
def test_points_that_enclose_nothing_are_no_hull(points):
    with pytest.raises(ValueError, match="hull"):
        ConvexHull(points)


def _distance_mm(first, second):
    """By a general optimiser, from each solid's own inequalities."""

    def room(body, point):
        local, shape = (point - body.at) @ body.rotation, body.shape
        if isinstance(shape, Sphere):
            return [shape.radius_mm - np.linalg.norm(local)]
        if isinstance(shape, Cylinder):
            half = shape.height_mm / 2
            return [shape.radius_mm - np.hypot(*local[:2]), half - local[2], half + local[2]]
        return shape.hull.offsets - shape.hull.normals @ local

    inside = {"type": "ineq", "fun": lambda v: [*room(first, v[:3]), *room(second, v[3:])]}
    start = np.array([*first.at, *second.at]) + 0.1
    found = minimize(
        lambda v: np.sum((v[:3] - v[3:]) ** 2) / 100, start, constraints=inside, tol=1e-10
    )
    return 10 * math.sqrt(found.fun)


def test_bodies_slid_together_touch_and_have_a_contact_whatever_their_shapes():
    chance = random.Random(4)
    cloud = ConvexHull([[chance.gauss(0, 9) for _ in range(3)] for _ in range(60)])
    shapes = [Box((30, 20, 10)), Cylinder(10, 30), Sphere(10), cloud]
    for one in shapes:
        for other in shapes * 2:
            turns = [turn_about([chance.gauss(0, 1) for _ in range(3)], 100) for _ in range(2)]
            first = solid(one, (0, 0, 100), turns[0])
            second = slid(solid(other, (3, 2, 200), turns[1]), (0, 0, -1), [first])
            assert gap_mm(first, second) == pytest.approx(0, abs=1e-6)
            assert _distance_mm(first, second) < 0.03
            (contact,) = find_contacts([first, second], SETTINGS)
            assert np.ptp(contact.points, axis=0).max() < 8  # Nowhere flush, so small.


@pytest.mark.parametrize("shape", [Sphere(20), Cylinder(20, 50)])
@pytest.mark.parametrize("base", [[], [box((400, 400, 10), (0, 0, 5))]])
def test_a_sphere_or_a_lying_cylinder_stands_on_the_level_and_rolls_on_any_slope(shape, base):
    bodies = [*base, solid(shape, (0, 0, 20 + 10 * len(base)), LYING)]
    assert stands(bodies, SETTINGS)
    assert tilt_margin(bodies, SETTINGS).tilt_deg == pytest.approx(0, abs=1e-6)
    assert not quick_verdict(bodies, SETTINGS, TableMotion(0.01))


def test_a_ball_rolls_off_a_loose_wedge_of_a_tenth_of_a_degree():
    ramp = ConvexHull(
        [(x, y, z * (10 + x * 0.00175)) for x in (-50, 50) for y in (-50, 50) for z in (0, 1)]
    )
    under = solid(ramp, (0, 0, 0))
    ball = slid(solid(Sphere(10), (0, 0, 50)), (0, 0, -1), [under])
    assert not quick_verdict([under, ball], SETTINGS)


@pytest.mark.parametrize(("friction", "holds"), [(0.28, True), (0.26, False)])
def test_three_logs_stand_in_a_pile_above_the_textbook_friction(friction, holds):
    # Between the logs it takes 2 - sqrt(3), which is 0.268.
    places = [(-10, 10), (10, 10), (0, 10 + math.sqrt(300))]
    logs = [solid(Cylinder(10, 60), (x, 0, z), LYING) for x, z in places]
    assert stands(logs, replace(SETTINGS, friction=MaterialFriction(wood=friction))) == holds


@pytest.mark.parametrize(("offset_mm", "holds"), [(19.5, True), (20.5, False)])
def test_a_drum_stands_on_a_drum_while_its_centre_is_over_it(offset_mm, holds):
    upper = solid(Cylinder(20, 10), (offset_mm * 0.6, offset_mm * 0.8, 35))
    assert stands([solid(Cylinder(20, 30), (0, 0, 15)), upper], SETTINGS) == holds


def test_the_rims_are_left_unsearched_only_where_that_changes_no_gap(monkeypatch):
    chance, pairs = random.Random(3), []
    for _ in range(150):
        shape = chance.choice((Cylinder(30, 20), Box((70, 30, 20))))
        at = (chance.uniform(-55, 55), chance.uniform(-30, 30), chance.choice((30, 29.9, 33)))
        turn = turn_about((1, 0, 0), chance.choice((0, 0, 0.1, 20)))
        pairs.append((Body(Cylinder(25, 20), (0, 0, 10)), Body(shape, at, turn)))
    searches, rim_axes = [], curved._rim_axes
    monkeypatch.setattr(curved, "_rim_axes", lambda *pair: searches.append(pair) or rim_axes(*pair))

    found = [separation(*pair) for pair in pairs]
    assert 30 < len(searches) < 120

    monkeypatch.setattr(curved, "_comes_within", lambda *_: False)
    assert found == [separation(*pair) for pair in pairs]


def test_a_hull_rocks_as_the_box_that_it_is():
    angle = math.atan(0.2)
    hull = ConvexHull(Box((20, 50, 100)).hull.corners)
    assert rocking_peaks(hull, angle) == pytest.approx(housners_peaks(angle), rel=0.03)


@pytest.mark.parametrize(
    ("bodies", "friction"),
    [
        ([replace(BOARD, friction=0.8), replace(brick(0, 0, 10), friction=0.05)], 0.2),
        ([BOARD, replace(brick(0, 0, 10), friction=0.18)], 0.3),
        ([replace(brick(0, 0, 0), friction=0.15)], 0.3),
        ([replace(BOARD, material=tump((0, 0, 0)).material), tump((0, 0, 10))], 0.32),
    ],
)
def test_statics_and_pybullet_both_take_the_geometric_mean_of_two_frictions(bodies, friction):
    limit_deg = math.degrees(math.atan(friction))
    assert tilt_margin(bodies, SETTINGS).tilt_deg == pytest.approx(limit_deg)
    alone = replace(SETTINGS, bullet_only=True)
    assert quick_verdict(bodies, alone, TableMotion(0.93 * limit_deg))
    assert not quick_verdict(bodies, alone, TableMotion(1.07 * limit_deg))


@pytest.mark.parametrize("plastic", [0, 0.001])
def test_a_slippery_tump_has_the_tables_friction_on_the_table(plastic):
    alone = replace(SETTINGS, friction=MaterialFriction(plastic=plastic), bullet_only=True)
    assert quick_verdict([tump((0, 0, 0))], alone, TableMotion(25))
    assert not quick_verdict([tump((0, 0, 0))], alone, TableMotion(35))


def test_a_heavy_counterweight_holds_what_a_light_one_does_not():
    overhanging, weight = [LEDGE, brick(10, 0, 100)], box((10, 10, 10), (-20, 0, 120))
    assert stands([*overhanging, replace(weight, mass_g=9.9)], SETTINGS)
    assert not stands([*overhanging, replace(weight, mass_g=9.8)], SETTINGS)


def grouped(bodies):
    return [replace(body, group="one") for body in bodies]


def test_a_group_is_one_rigid_body_whose_parts_may_overlap():
    hook = [brick(-30, 0, 100), brick(20, 0, 110)]
    assert not list(overlaps(grouped(hook), 0.2))
    assert stands([LEDGE, *grouped(hook)], SETTINGS)
    (force,) = contact_forces([LEDGE, *grouped(hook)], SETTINGS)
    assert (force.point[0], force.force_g[2]) == pytest.approx((-5, 2 * 19.6875))
    assert stands(grouped([replace(hook[0], fixed=True), brick(200, 0, 300)]), SETTINGS)


def test_a_group_falls_in_one_piece_and_comes_to_a_rest_that_needs_no_help():
    parts = grouped([brick(-10, 0, 100), brick(40, 0, 115), solid(Sphere(8), (60, 5, 135))])
    verdict = full_verdict([LEDGE, *parts], SETTINGS)
    after = verdict.settled.bodies[1:]
    assert verdict.moved == (1, 2, 3)
    for one, other in ((0, 1), (1, 2), (2, 0)):
        apart_mm = math.dist(after[one].at, after[other].at)
        assert apart_mm == pytest.approx(math.dist(parts[one].at, parts[other].at), abs=1e-3)
    assert min(part.bounds[0][2] for part in after) == pytest.approx(0, abs=0.1)
    assert stands(verdict.settled.bodies, SETTINGS)


def test_in_the_plane_nothing_tips_or_moves_along_y():
    upright = [brick(0, 0, 0, "upright"), brick(0, 15, 75)]
    assert not stands(upright, SETTINGS)
    margin = tilt_margin(upright, IN_PLANE)
    assert margin.tilt_deg == pytest.approx(math.degrees(math.atan(12.5 / 60)))
    assert margin.towards_deg in (0, 180)
    fallen = settle([upright[0], brick(20, 15, 75)], IN_PLANE).bodies[1]
    assert fallen.at[2] < 60
    assert (fallen.at[1], *rotate(fallen.quat, (0, 1, 0))) == pytest.approx((15, 0, 1, 0), abs=1e-4)


@pytest.mark.parametrize("gravity_mm_s2", [GRAVITY_MM_S2, 1620])
def test_a_thrown_brick_skids_as_far_as_its_speed_and_gravity_say(gravity_mm_s2):
    thrown = replace(brick(0, 0, 0), velocity_mm_s=(600, 0, 0))
    verdict = full_verdict([thrown], replace(SETTINGS, gravity_mm_s2=gravity_mm_s2))
    (after,) = verdict.settled.bodies
    assert (verdict.stands, after.velocity_mm_s) == (False, (0, 0, 0))
    assert after.at[0] == pytest.approx(600**2 / (2 * 0.6 * gravity_mm_s2), rel=0.03)


@pytest.mark.parametrize("restitution", [0, 0.5, 0.8])
@pytest.mark.parametrize("drop_mm", [77, 200, 331])
@pytest.mark.parametrize("shape", [Sphere(20), Box((40, 40, 40))])
def test_a_body_bounces_to_the_square_of_its_restitution(shape, drop_mm, restitution):
    bouncy = replace(SETTINGS, restitution=restitution)
    settled = settle([solid(shape, (0, 0, 20 + drop_mm))], bouncy, rate_hz=100)
    landed = [f for f in settled.frames if f.time_s > math.sqrt(2 * drop_mm / GRAVITY_MM_S2)]
    peak_mm = max((pose.at[2] - 20 for frame in landed for pose in frame.poses), default=0)
    assert peak_mm / drop_mm == pytest.approx(restitution**2, abs=0.025)
    assert settled.came_to_rest


@pytest.mark.parametrize("size_mm", [(40, 40, 20), (75, 25, 15), (30, 30, 30)])
def test_a_box_that_lands_flat_bounces_straight_up(size_mm):
    settled = settle([solid(Box(size_mm), (0, 0, 310))], replace(SETTINGS, restitution=0.5))
    assert settled.peak_tilt_deg[0] < 2
    assert settled.peak_slide_mm[0] < 2


def test_a_mass_ratio_past_ten_thousand_is_warned_of():
    def pair(ratio):
        return [replace(brick(0, 0, 0), mass_g=1), replace(brick(0, 0, 15), mass_g=ratio), LEDGE]

    assert mass_ratio_warning(pair(10_000)) is None
    assert "20,000 times" in mass_ratio_warning(pair(20_000))
    assert mass_ratio_warning(grouped(pair(20_000)[:2])) is None


def test_the_sweep_of_many_bodies_finds_the_pairs_that_testing_all_would():
    bodies = wall(12, 10)
    pairs = [(a, b) for b in range(len(bodies)) for a in range(b)]
    near = [pair for pair in pairs if gap_mm(*(bodies[index] for index in pair)) <= 0.2]
    assert near_pairs(bodies, 0.2) == sorted(near)


@pytest.mark.parametrize(
    ("piece", "short_mm"),
    [
        (solid(Cylinder(20, 30), (0, 0, 25)), 20),
        (solid(Sphere(10), (0, 0, 20)), 1),
        (solid(Cylinder(10, 30), (0, 0, 20), turn_about((1, 0, 0), 90)), 1),
    ],
)
def test_a_curved_piece_just_short_of_a_flush_seam_touches_only_its_own_tile(piece, short_mm):
    tiles = [solid(Box((100, 100, 10)), (short_mm + x, 0, 5), fixed=True) for x in (-50, 50)]
    assert [c.first for c in find_contacts([*tiles, piece], SETTINGS) if c.second == 2] == [0]
