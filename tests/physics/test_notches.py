"""Margins where friction jams a body in most headings, and the headings that are tried."""

import json
import math
import random
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from game import lab
from physics import (
    MaterialFriction,
    PhysicsSettings,
    Proof,
    cluster_balance,
    slope_search,
    tilt_margin,
)
from physics.sectors import Sector, sector_of
from physics.statics import balance_of
from physics.tilt_trials import gravity_on
from scripts.benchmarks.structures import arch, shifted, vault
from scripts.benchmarks.validation.cases import Case, case_of
from scripts.benchmarks.validation.properties import CHANGES, changed
from tests.physics.pieces import SETTINGS, SIDES, box, rearranged

# Each heap's margin is from a scan of verdicts, in steps of 0.1% of the tilt and 0.1 degrees.
_LINES = (Path(__file__).parents[1] / "data" / "notched-heaps.jsonl").read_text(encoding="utf-8")
HEAPS = {heap["name"]: heap for heap in map(json.loads, _LINES.splitlines())}


def heap(name):
    bodies = [box(SIDES["wide"], each["at"], quat=each["quat"]) for each in HEAPS[name]["pieces"]]
    friction = MaterialFriction(*[HEAPS[name]["friction"]] * 3)
    return Case(bodies, PhysicsSettings(friction, touch_follows_size=True))


def largest_part(bodies, settings=SETTINGS):
    return max(balance_of(bodies, settings).parts, key=lambda part: len(part.cluster.members))


@pytest.mark.parametrize("name", HEAPS)
def test_a_notch_is_found_wherever_the_search_begins(name, monkeypatch):
    start = random.Random(name).uniform(0, math.tau)
    monkeypatch.setattr(slope_search, "sector_of", lambda part: Sector(start, 1, math.tau))
    bodies, settings, _ = heap(name)
    margin = tilt_margin(bodies, settings)
    assert margin.tilt_deg == pytest.approx(HEAPS[name]["tilt_deg"], rel=0.01)
    assert margin.towards_deg == pytest.approx(HEAPS[name]["towards_deg"], abs=10)


def test_a_notch_that_closes_again_is_not_passed_by_a_ring_far_outside_it(monkeypatch):
    name = "a notch under a tilt that stands"
    monkeypatch.setattr(slope_search, "sector_of", lambda part: Sector(3.952, 1, math.tau))
    margin = tilt_margin(*heap(name)[:2])
    assert margin.tilt_deg == pytest.approx(HEAPS[name]["tilt_deg"], rel=0.01)


def test_a_dome_whose_stones_slide_out_has_the_same_margin_as_its_copy():
    dome = case_of(38661)
    for bodies, settings, _ in (dome, changed(dome, set(CHANGES), random.Random(1))):
        assert tilt_margin(bodies, settings).tilt_deg == pytest.approx(9.38, rel=0.005)


def test_a_heap_that_would_jam_only_after_a_long_slide_falls_where_the_slide_begins():
    name = "a jam after a long slide"
    balance, limit = balance_of(*heap(name)[:2]), HEAPS[name]
    slope, heading = math.tan(math.radians(limit["tilt_deg"])), math.radians(limit["towards_deg"])
    assert balance.prove(gravity_on(0.99 * slope, heading)) is Proof.STANDS
    for share in np.linspace(1.01, 1.1, 10):
        assert balance.prove(gravity_on(share * slope, heading)) is Proof.FALLS


def test_a_long_row_that_slides_against_a_stop_has_not_slid_away():
    stop = box((20, 100, 100), (10, 0, 50), fixed=True)
    row = [box((15, 75, 15), (-7.5 - 15 * place, 0, 7.5)) for place in range(300)]
    assert largest_part([stop, *row]).equilibrium(gravity_on(0.62, 0)).proof is Proof.STANDS


def test_a_fall_from_a_long_stride_is_overruled_if_it_stands_from_close_by(monkeypatch):
    solve, falls = cluster_balance.equilibrium, []

    def overshooting(springs, loads_g, start, *rest):
        """The first tilt seems to fall, and by far."""
        found = solve(springs, loads_g, start, *rest)
        if start is None or falls:
            return found
        falls.append(solve(springs, loads_g * [4, 4, 1, 1, 1, 1], start, *rest))
        return falls[0]

    stones = arch(0.4, 32, depth_mm=800)
    expected_deg = tilt_margin(stones, SETTINGS).tilt_deg
    monkeypatch.setattr(cluster_balance, "equilibrium", overshooting)
    assert tilt_margin(stones, SETTINGS).tilt_deg == pytest.approx(expected_deg, rel=0.005)
    assert falls[0].proof is Proof.FALLS
    assert expected_deg > 20  # Beyond the first tilt.


@pytest.mark.parametrize(
    ("bodies", "span_deg"),
    [
        (arch(0.2, 6), 90),
        (vault(2, 5), 180),
        (lab.generate("dome", courses=2, lunes=5).bodies, 36),
        ([*arch(0.2, 6)[:-1], shifted(arch(0.2, 6)[-1], (0, 0.01, 0))], 360),
        ([replace(stone, mass_g=1 + at) for at, stone in enumerate(arch(0.2, 6))], 180),
        ([replace(arch(0.2, 6)[0], friction=0.3), *arch(0.2, 6)[1:]], 180),
    ],
    ids=["arch", "vault", "dome", "one stone askew", "unequal masses", "unequal frictions"],
)
def test_mirror_planes_narrow_the_headings_to_try(bodies, span_deg):
    for each in (bodies, rearranged(bodies, 1, 12)):
        assert math.degrees(sector_of(largest_part(each)).span) == pytest.approx(span_deg)


def test_a_changed_copy_is_tried_at_the_same_headings_of_its_own():
    case = heap("a leaning notch")._replace(gravity=gravity_on(1, 2))
    angles = []
    for seed in range(4):
        bodies, settings, (x, y, _) = changed(case, set(CHANGES[seed:]), random.Random(seed))
        angles.append(sector_of(largest_part(bodies, settings)).angle_of(math.atan2(y, x)))
    assert angles == pytest.approx([angles[0]] * 4, abs=1e-3)
