import itertools
import pickle
import random

import numpy as np
import pytest

from physics import (
    TABLE,
    Box,
    Dome,
    distance_moved,
    find_contacts,
    gap_mm,
    overlaps,
    patches,
    pick,
    turn_about,
)
from physics.geometry import hull_separation
from physics.patches import patch_between
from scripts.benchmarks.structures import vault
from tests.physics.pieces import SETTINGS, SIDES, box, brick, rearranged, tump


@pytest.mark.parametrize("shape", [Box((75, 25, 15)), Dome(9)])
def test_a_hull_is_closed_and_convex_with_its_faces_outwards(shape):
    hull = shape.hull
    assert len(hull.corners) - len(hull.edges) + len(hull.faces) == 2
    assert (hull.corners @ hull.normals.T - hull.offsets).max() < 1e-9


def test_a_brick_weighs_its_volume_and_a_tump_has_its_centre_three_eighths_up():
    assert brick(0, 0, 0).mass_g == pytest.approx(19.6875)
    assert tump((1, 2, 3)).centre_of_mass == (1, 2, 6.375)


def test_a_body_pickles_without_its_geometry():
    body = brick(1, 2, 3, yaw=40)
    fresh = len(pickle.dumps(body))
    assert body.hull.corners.shape == (8, 3)
    assert len(pickle.dumps(body)) == fresh
    assert pickle.loads(pickle.dumps(body)) == body


def test_a_box_is_level_on_any_face():
    on_end = box((75, 25, 15), (0, 0, 37.5), quat=turn_about((0, 1, 0), 90))
    leaning = box((75, 25, 15), (0, 0, 37.5), quat=turn_about((0, 1, 0), 80))
    assert (on_end.level_box.bottom, on_end.level_box.top, on_end.is_flat) == (0, 75, True)
    assert (leaning.level_box, leaning.tilt_deg) == (None, pytest.approx(10))


def test_the_distance_moved_is_that_of_the_furthest_corner():
    assert distance_moved(brick(0, 0, 0), brick(0, 0, 0, yaw=180)) == pytest.approx(79.057, 1e-4)


@pytest.mark.parametrize(
    ("other", "expected_mm"),
    [
        (brick(80, 0, 0), 5),
        (brick(0, 0, 18), 3),
        (brick(0, 0, 14), -1),
        (brick(0, 60, 0, yaw=90), 10),
        (tump((0, 0, 17)), 2),
    ],
)
def test_a_gap_is_positive_and_an_overlap_negative(other, expected_mm):
    assert gap_mm(brick(0, 0, 0), other) == pytest.approx(expected_mm)


def test_overlaps_name_both_bodies_or_the_table():
    bodies = [brick(0, 0, 0), brick(0, 0, 14.9), brick(70, 0, -1)]
    assert list(overlaps(bodies, 0.2)) == [(TABLE, 2, 1), (0, 2, 5)]


def test_a_contact_is_the_area_that_two_bodies_share():
    on_table, between = find_contacts([brick(50, 0, 15), brick(0, 0, 0)], SETTINGS)
    assert on_table[:3] == (TABLE, 1, (0, 0, 1))
    assert between[:3] == (0, 1, (0, 0, -1))
    assert set(between.points) == {(x, y, 15) for x in (12.5, 37.5) for y in (-12.5, 12.5)}


@pytest.mark.parametrize(
    "other", [brick(75, 0, 15), brick(75.1, 0, 15), brick(75, 25, 0), brick(0, 0, 15.3)]
)
def test_bodies_that_meet_edge_to_edge_or_not_at_all_have_no_contact(other):
    assert {c.first for c in find_contacts([brick(0, 0, 0), other], SETTINGS)} == {TABLE}


def test_the_plane_geometry_of_level_boxes_agrees_with_that_of_any_hulls():
    chance = random.Random(1)
    directions = np.array([[chance.gauss(0, 1) for _ in range(3)] for _ in range(20)]).T
    touching = 0
    for _ in range(300):
        first = brick(0, 0, 50, chance.choice(list(SIDES)), chance.uniform(0, 360))
        x, y, yaw = chance.uniform(-60, 60), chance.uniform(-60, 60), chance.uniform(0, 360)
        second = brick(x, y, first.level_box.top, chance.choice(list(SIDES)), yaw)
        general_gap_mm, _ = hull_separation(first.hull, second.hull, np.inf, 0.005)
        assert gap_mm(first, second) == pytest.approx(general_gap_mm, abs=0.01)
        contacts = find_contacts([first, second], SETTINGS)
        general = patch_between(first, second, SETTINGS.touch_mm)
        assert bool(contacts) == bool(general and general.points)
        if contacts:
            touching += 1
            reaches = [(np.array(p) @ directions).max(0) for p in (contacts[0].points, general[1])]
            assert reaches[0] == pytest.approx(reaches[1], abs=0.05)
    assert touching > 100


def test_a_ray_picks_the_first_body_that_it_enters():
    bodies = [brick(0, 0, 0), brick(30, 0, 15), tump((-20, 0, 15))]
    top = pick(bodies, (20, 0, 100), (0, 0, -2))
    side = pick(bodies, (0, -100, 5), (0, 1, 0))
    assert (top.index, top.point, top.normal, top.distance_mm) == (1, (20, 0, 30), (0, 0, 1), 70)
    assert (side.index, side.point, side.normal) == (0, (0, -12.5, 5), (0, -1, 0))
    assert pick(bodies, (-19, 0, 100), (0, 0, -1)).index == 2


def test_a_ray_that_misses_every_body_picks_the_table_or_nothing():
    hit = pick([brick(0, 0, 0)], (0, 20, 100), (0, 0, -1))
    assert (hit.index, hit.point) == (TABLE, (0, 20, 0))
    assert pick([brick(0, 0, 0)], (0, 0, 100), (0, 0, 1)) is None


def test_faces_that_lie_flat_have_the_contact_that_corners_and_crossing_edges_give(monkeypatch):
    pairs = list(itertools.combinations(rearranged(vault(2, 17), 1, 12), 2))
    clipped = [patch_between(*pair, 0.2) for pair in pairs]
    monkeypatch.setattr(patches, "_shared_face", lambda *_: None)
    assert sum(map(bool, clipped)) == 67
    for pair, patch in zip(pairs, clipped, strict=True):
        if patch:
            points = np.array(patch_between(*pair, 0.2).points)
            assert len(points) == len(patch.points)
            assert np.abs(points[:, None] - patch.points).max(axis=2).min(axis=1).max() < 1e-6
