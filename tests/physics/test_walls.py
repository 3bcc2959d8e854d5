"""A straight wall is shaken course by course, and does what theory and its bricks say."""

import math
from dataclasses import replace

import numpy as np
import pytest

from game import lab
from game.lab.experiments.collapse import certain_collapse, visibly_fallen
from physics import Shaking, compose, rotate, settle, stands, step_size, yaw_quat
from physics.section import Course, Section
from physics.statics import balance_of
from physics.walls import wall_of
from scripts.benchmarks.structures import shifted
from tests.physics.pieces import SETTINGS, box, brick, column

GRAVITY = 9810
DOOR = [{"left": 2, "width": 1, "height": 4}]


def wall(**parameters):
    return lab.generate("wall", **{"courses": 6, "width": 4} | parameters).bodies


def misplaced(bodies, error_mm):
    errors = np.random.default_rng(1).normal(0, error_mm, (len(bodies), 3)) * (1, 1, 0)
    return [b.posed(b.at + error, b.quat) for b, error in zip(bodies, errors, strict=True)]


def pulse(peak_g, towards_deg, period_s=0.2):
    samples = tuple(peak_g * math.sin(math.tau * n / 40) for n in range(21))
    return Shaking(samples, period_s / 40, towards_deg)


def as_wall(bodies, towards_deg=0):
    return wall_of(balance_of(bodies, SETTINGS), pulse(1, towards_deg).gravities())


def peaks(leans, count):
    """The greatest lean of each swing."""
    leans = leans[np.abs(leans) > 1e-6]
    swings = np.split(leans, np.flatnonzero(np.diff(np.sign(leans))) + 1)
    return [np.abs(swing).max() for swing in swings[:count]]


def housner_leans(blocks, shaking, seconds, step_s=2e-5):
    """Housner's equation, not linearised, for the blocks as one body that rocks about x."""
    masses = np.array([block.mass_g for block in blocks])
    heights = np.array([block.at[2] for block in blocks]) - blocks[0].bounds[0][2]
    _, thickness, course = blocks[0].shape.size_mm
    half, height = thickness / 2, float(np.average(heights, weights=masses))
    inertia = (
        float(np.average(heights**2, weights=masses)) + half**2 + (thickness**2 + course**2) / 12
    )
    lean, spin, side, leans = 0.0, 0.0, 1, []
    samples_s = shaking.step_s * np.arange(len(shaking.acceleration_g))
    for push in np.interp(
        np.arange(0, seconds, step_s), samples_s, shaking.acceleration_g
    ).tolist():
        cos, sin = math.cos(lean), math.sin(lean)
        moment = push * (height * cos + side * half * sin) + height * sin - side * half * cos
        spin += step_s * GRAVITY * (moment if lean else max(moment, 0)) / inertia
        lean += step_s * spin
        if side * lean < 0:
            side, spin = -side, spin * (1 - 2 * half**2 / inertia)
        leans.append(lean)
    return np.array(leans)


@pytest.mark.parametrize(
    ("parameters", "peak_g", "period_s"),
    [
        ({"courses": 20, "width": 1}, 0.15, 0.3),
        ({"width": 5, "openings": DOOR}, 0.38, 0.3),
        ({"brick_mm": [440, 215, 215], "gap_mm": 10}, 0.25, 0.6),
    ],
)
def test_a_wall_rocks_as_housners_block_does(parameters, peak_g, period_s):
    bodies, shaking = wall(**parameters), pulse(peak_g, 90, period_s)
    settings = replace(SETTINGS, longest_fall_s=1)
    settled = settle(bodies, settings, disturbance=shaking, rate_hz=100)
    leans = [2 * math.asin(frame.poses[-1].quat[0]) for frame in settled.frames if frame.poses]
    expected = peaks(housner_leans(bodies[1:], shaking, period_s + 0.8), 3)
    assert peaks(np.array(leans), 3) == pytest.approx(expected, rel=0.02)


@pytest.mark.parametrize(
    ("parameters", "peak_g", "period_s"),
    [({"courses": 10, "width": 12}, 0.36, 0.2), ({"courses": 16, "width": 3}, 0.195, 0.3)],
)
def test_brick_by_brick_a_wide_or_tall_wall_still_rocks_as_housners_block_does(
    parameters, peak_g, period_s, monkeypatch
):
    monkeypatch.setattr("physics.fall.wall_of", lambda *_: None)
    bodies, shaking = wall(**parameters), pulse(peak_g, 90, period_s)
    settled = settle(bodies, replace(SETTINGS, longest_fall_s=0.15), disturbance=shaking)
    expected_deg = math.degrees(housner_leans(bodies[1:], shaking, 0.3).max())
    assert max(settled.peak_tilt_deg) == pytest.approx(expected_deg, rel=0.15)


@pytest.mark.parametrize(
    ("count", "thickness_mm", "other_mm", "falls_at_g"),
    [
        (15, 15, (2000, 2000, 10), 0.233),
        (20, 15, (1500, 1500, 300), 0.191),
        (30, 5, (9, 9, 9), 0.315),
    ],
    ids=["beside a sheet", "beside a slab", "of thin layers"],
)
def test_a_column_bears_nearly_what_housners_block_does_whatever_lies_far_away(
    count, thickness_mm, other_mm, falls_at_g
):
    layers = [box((75, 25, thickness_mm), (0, 0, thickness_mm * (n + 0.5))) for n in range(count)]
    bodies = [*layers, box(other_mm, (5000, 0, other_mm[2] / 2))]
    assert as_wall(bodies, 90) is None
    critical = math.atan(25 / (count * thickness_mm))
    assert housner_leans(layers, pulse(1.02 * falls_at_g, 90, 0.3), 0.8, 1e-4).max() > critical
    settled = settle(bodies, SETTINGS, disturbance=pulse(0.9 * falls_at_g, 90, 0.3), rate_hz=0)
    assert max(settled.peak_tilt_deg) < math.degrees(critical)


def test_the_slightest_rocking_lasts_as_long_as_housners_impacts_allow():
    """Weak shaking can build it up, so it must not be lost between the steps."""
    settled = settle(wall(courses=10), SETTINGS, disturbance=pulse(0.25, 90, 0.03))
    lean = math.radians(max(settled.peak_tilt_deg))
    assert lean < 0.002
    # The swings shorten in a geometric series, by the share of the spin that an impact leaves.
    slenderness = 25 / 150
    swing_s = 2 * math.sqrt(2 * lean / (1.5 * GRAVITY / 150 * slenderness))
    assert settled.duration_s == pytest.approx(swing_s / (1.5 * slenderness**2), rel=0.25)


@pytest.mark.parametrize("towards_deg", [0, 11, 56])
def test_a_low_wall_slides_as_coulombs_law_says(towards_deg):
    bodies, shaking = wall(courses=2), Shaking((0.9, 0.9), 0.1, towards_deg)
    settled = settle(bodies, SETTINGS, disturbance=shaking)
    slid_mm = (0.9 - 0.5) * GRAVITY * 0.1**2 / 2 * 0.9 / 0.5
    for before, after in zip(bodies[1:], settled.bodies[1:], strict=True):
        x, y, z = np.subtract(before.at, after.at)
        assert (math.hypot(x, y), z) == pytest.approx((slid_mm, 0), rel=0.05, abs=1e-6)
        assert math.degrees(math.atan2(y, x)) == pytest.approx(towards_deg, abs=2)
    assert settled.came_to_rest


def test_a_wall_that_is_thrown_up_bounces_by_its_restitution():
    bodies, settings = wall(courses=1), replace(SETTINGS, restitution=0.5)
    falling_away = Shaking((0, 0), 0.05, upward_g=(-3, -3))
    settled = settle(bodies, settings, disturbance=falling_away, rate_hz=100)
    heights = np.array([frame.poses[0].at[2] for frame in settled.frames if frame.poses]) - 17.5
    first, second, *_ = heights[1:-1][np.diff(np.sign(np.diff(heights))) < 0]
    assert (first, second) == pytest.approx(np.array([3, 0.75]) * GRAVITY * 0.05**2, rel=0.03)
    assert settled.came_to_rest


@pytest.mark.parametrize("seed", range(4))
def test_joints_that_open_slip_and_strike_never_add_energy(seed):
    chance, step_s = np.random.default_rng(seed), 1e-3
    halves, frictions = chance.uniform(10, 15, 5), chance.uniform(0.2, 0.8, 5)
    masses = chance.uniform(1, 3, 5)
    section = Section(
        [
            Course(masses[n], 20j * n + 10j, 9, 20 * n, -halves[n], halves[n], frictions[n], 0)
            for n in range(5)
        ],
        GRAVITY,
    )
    energies, ways_used = [], set()
    for step in range(300):
        push_g = 1.5 * np.sign(math.sin(step / 12)) * (step < 75)
        section.step(step_s, np.array([push_g, push_g / 4, -1]) * GRAVITY * step_s)
        velocities, spins, speeds_along = section.velocities()
        layout = section.layout(section.joints - section.rates * step_s / 2)
        heights = (layout.turns * section.centres_mm + layout.shifts_mm).imag
        kinetic = (abs(velocities) ** 2 + (9 * spins) ** 2 + speeds_along**2) / 2
        energies.append(masses @ (kinetic + GRAVITY * (heights - section.centres_mm.imag)))
        ways_used.update(np.flatnonzero(section.rates).tolist())
        if abs(layout.rolls).max() > math.radians(45):
            break
    assert len(ways_used) > 6
    assert np.diff(energies[75:]).max() < 0.002 * max(energies)
    assert energies[-1] < energies[75]


@pytest.mark.parametrize(
    ("bodies", "peak_g", "towards_deg"),
    [(wall(width=5, openings=DOOR), 0.55, 50), (misplaced(wall(gap_mm=4), 0.3), 1.2, 0)],
)
def test_a_wall_does_course_by_course_what_it_does_brick_by_brick(
    bodies, peak_g, towards_deg, monkeypatch
):
    turn = yaw_quat(30)
    bodies = [b.posed(rotate(turn, b.at), compose(turn, b.quat)) for b in bodies]
    assert as_wall(bodies, 30 + towards_deg)
    shaking = pulse(peak_g, 30 + towards_deg)
    whole = settle(bodies, SETTINGS, disturbance=shaking, rate_hz=50)
    monkeypatch.setattr("physics.fall.wall_of", lambda *_: None)
    converged = step_size._CAREFUL._replace(steps=40, work=10**6)
    monkeypatch.setattr(step_size, "_CAREFUL", converged)
    parted = settle(bodies, replace(SETTINGS, longest_fall_s=0.1), disturbance=shaking)
    assert max(whole.peak_tilt_deg) == pytest.approx(max(parted.peak_tilt_deg), rel=0.1, abs=0.2)
    assert max(whole.peak_slide_mm) == pytest.approx(max(parted.peak_slide_mm), rel=0.1)
    assert whole.came_to_rest
    assert stands(whole.bodies, SETTINGS)
    assert [frame.time_s for frame in whole.frames[:2]] == [0.02, 0.04]


def test_a_slender_wall_that_rocks_on_is_braked_to_rest():
    bodies = wall(courses=20)
    settled = settle(bodies, SETTINGS, disturbance=pulse(0.16, 90, 0.4))
    assert settled.came_to_rest
    assert settled.damped_from_s == pytest.approx(5.2)
    assert not settled.moved


def test_a_wall_that_goes_over_is_parted_into_its_bricks_without_a_jolt():
    bodies = wall(courses=8)
    settled = settle(bodies, SETTINGS, disturbance=pulse(0.45, 90, 0.6), rate_hz=100)
    top = len(bodies) - 1
    path = np.array([p.at for frame in settled.frames for p in frame.poses if p.index == top])
    falling = path[path[:, 2] > 40]
    # Gravity adds 1 mm to what a brick travels in a hundredth of a second.
    assert np.abs(np.diff(falling, 2, axis=0)).max() < 1.5
    assert max(body.at[2] for body in settled.bodies) < 50
    assert stands(settled.bodies, SETTINGS)


def test_a_wall_whose_end_is_held_up_by_its_bond_stays_whole_over_the_edge_of_its_base():
    bodies = [box((310, 200, 10), (0, 0, 5), fixed=True), *wall()[1:]]
    settled = settle(bodies, SETTINGS, disturbance=Shaking((0.9, 0.9), 0.1, 0))
    slid_mm = (0.9 - 0.5) * GRAVITY * 0.1**2 / 2 * 0.9 / 0.5
    assert settled.peak_slide_mm[1:] == pytest.approx([slid_mm] * 27, rel=0.002)
    assert max(settled.peak_drop_mm) == 0


@pytest.mark.parametrize(("shaken_s", "stays_whole"), [(0.07, True), (0.2, False)])
def test_a_wall_slides_on_its_lowest_course_until_its_end_has_no_bearing(shaken_s, stays_whole):
    """The table grips better than the bricks do."""
    bodies = [shifted(body, (0, 0, -10)) for body in wall(width=6)[1:]]
    settled = settle(bodies, SETTINGS, disturbance=Shaking((0.9, 0.9), shaken_s, 0))
    slid_mm = (0.9 - 0.5) * GRAVITY * shaken_s**2 / 2 * 0.9 / 0.5
    by_coulomb = pytest.approx([slid_mm] * (len(bodies) - 6), rel=0.005)
    assert (settled.peak_slide_mm[6:] == by_coulomb) == stays_whole
    assert (max(settled.peak_drop_mm) < 5) == stays_whole


def test_a_wall_that_slides_over_the_edge_of_its_base_loses_only_its_end():
    bodies = [box((310, 200, 10), (0, 0, 5), fixed=True), *wall(courses=2)[1:]]
    assert as_wall(bodies)
    shaking = pulse(1.5, 0, 0.3)
    settled = settle(bodies, SETTINGS, disturbance=shaking)
    assert 0 < sum(drop_mm > 5 for drop_mm in settled.peak_drop_mm) < 7
    # Nothing overturns, but a quick trial may stop once a brick lies on the table.
    assert max(settled.peak_tilt_deg) < 45
    assert visibly_fallen(bodies, settled.bodies, settled.moved, SETTINGS)
    until = certain_collapse("visible", bodies, bodies)
    assert settle(bodies, SETTINGS, disturbance=shaking, until=until).was_stopped


@pytest.mark.parametrize(
    ("bodies", "towards_deg"),
    [
        (wall(corners=1), 0),
        (column(65), 90),
        (column(6), 89),  # A pillar twists unless it is shaken square to a face.
        ([brick(5 * n, 0, 15 * n) for n in range(6)], 90),
        ([brick(0, 0, 0), brick(0, 0, 15, yaw=90)], 90),  # The upper tips against the table.
        ([replace(body, friction=0) for body in wall()], 0),
        (wall(side="upright", courses=2), 0),  # Its end bricks tip along it before the wall slides.
        (misplaced(wall(gap_mm=20), 3), 0),
        ([*wall(), box((20, 20, 80), (0, 40, 50), fixed=True)], 0),
        ([*wall()[:-1], replace(wall()[-1], friction=0.1)], 90),
        # Its high half goes over before the rest.
        ([body for body in wall(courses=4, width=16) if body.at[2] < 40 or body.at[0] > 0], 90),
    ],
)
def test_a_wall_whose_blocks_would_do_different_things_is_stepped_brick_by_brick(
    bodies, towards_deg
):
    assert as_wall(bodies, towards_deg) is None


def test_the_sill_of_a_window_is_no_pier():
    window = [{"left": 2, "width": 2, "sill": 2, "height": 3}]
    assert as_wall(wall(courses=10, width=7, openings=window), 90)


@pytest.mark.parametrize("on_a_sill", [False, True])
def test_piers_that_are_not_tied_at_their_tops_are_no_wall(on_a_sill):
    sill = [box((6400, 208, 100), (3000, 0, 50))] * on_a_sill
    heights = [100 * on_a_sill + 300 + 600 * course for course in range(2)]
    piers = [box((400, 204, 600), (2000 * k, 0, z)) for k in range(4) for z in heights]
    piers += [box((400, 204, 600), (2000 * k + 800, 0, z)) for k in range(3) for z in heights]
    assert as_wall([*sill, *piers], 90) is None
    lintel = box((6400, 204, 100), (3000, 0, heights[-1] + 350))
    assert as_wall([*sill, *piers, lintel], 90)
