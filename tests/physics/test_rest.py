"""Statics and the played fall agree: what cannot stand moves, and where it ends it can stand."""

import math
from dataclasses import replace

import pytest

import physics.cluster_balance
from game import lab
from physics import (
    Cylinder,
    MaterialFriction,
    Sphere,
    TableMotion,
    bedding_mm,
    decide,
    full_verdict,
    overlaps,
    rotate,
    settle,
    stands,
    tilt_margin,
    turn_about,
)
from physics.equilibrium import Proof
from physics.fall import Release
from physics.held import HeldBodies
from physics.scale import scale_of
from physics.sleep import Sleepers
from physics.statics import balance_of, forget_proofs
from physics.world import World
from scripts.benchmarks.near_limits import near_limit, resized
from scripts.benchmarks.structures import arch, solid
from tests.physics.pieces import BOARD, LEDGE, SETTINGS, box, brick

SIZED = replace(SETTINGS, touch_follows_size=True)


@pytest.mark.parametrize("size", [0.0125, 1, 100])
def test_what_cannot_stand_moves_and_ends_where_it_can(size):
    cases = [near_limit(seed, size)[1:] for seed in range(3, 10)]
    falling = [case for case in cases if not stands(*case)]
    assert falling
    for bodies, settings in falling:
        settled = settle(bodies, settings)
        assert settled.moved
        assert stands(settled.bodies, settings)


def test_a_brick_that_is_past_its_balance_by_microns_falls():
    assert settle([LEDGE, brick(0.002, 0, 100)], SETTINGS).peak_drop_mm[1] > 60


@pytest.mark.parametrize("seed", [2, 8, 35, 46, 112])
def test_a_tilt_just_past_the_margin_moves_something(seed):
    _, bodies, settings = near_limit(seed)
    margin = tilt_margin(bodies, settings)
    release = Release(bodies, settings, TableMotion(margin.tilt_deg + 0.1, margin.towards_deg))
    assert release.anything_travels(0.05 * bedding_mm(bodies, settings))


def test_an_undecided_proof_is_no_fall_and_moves_nothing(monkeypatch):
    """The arch stands, but not with a fifth less friction."""
    bodies = arch(0.3, 5, radius_mm=100, depth_mm=50)
    settings = replace(SETTINGS, friction=MaterialFriction(0.36, 0.36, 0.36))
    assert stands(bodies, settings)
    assert not stands(bodies, replace(SETTINGS, friction=MaterialFriction(0.29, 0.29, 0.29)))
    solve = physics.cluster_balance.equilibrium
    monkeypatch.setattr(
        physics.cluster_balance,
        "equilibrium",
        lambda *arguments: replace(solve(*arguments), proof=Proof.NONE),
    )
    forget_proofs()

    verdict, quick = full_verdict(bodies, settings), decide(bodies, settings)

    assert (verdict.stands, verdict.by_pybullet_alone, verdict.settled.moved) == (True, True, ())
    assert (quick.stands, quick.by_pybullet_alone) == (True, True)
    assert verdict.settled.came_to_rest


@pytest.mark.parametrize("size", [0.1 / 15, 1000])
def test_a_fall_is_the_same_from_sides_of_a_tenth_of_a_millimetre_up(size):
    bodies = [LEDGE, brick(-20, 0, 100), brick(22, 0, 115)]
    usual, other = settle(bodies, SIZED), settle([resized(b, size) for b in bodies], SIZED)
    assert other.moved == usual.moved != ()
    assert other.peak_drop_mm[2] / size == pytest.approx(usual.peak_drop_mm[2], abs=5)
    assert stands(other.bodies, SIZED)


@pytest.mark.parametrize("towards", [1, -1])
def test_in_a_large_structure_a_distant_wall_is_there_when_a_brick_reaches_it(towards):
    crowd = [brick(-3000, 40 * row, 0) for row in range(90)]
    wall = box((20, 200, 100), (-2000 + towards * 210, 0, 50), fixed=True)
    thrown = replace(brick(-2000, 0, 0), velocity_mm_s=(towards * 2000, 0, 0))
    settled = settle([*crowd, wall, thrown], SETTINGS)
    assert settled.peak_slide_mm[-1] == pytest.approx(200 - 37.5, abs=3)


def test_a_pair_of_surfaces_with_too_little_friction_is_not_given_the_benefit_of_the_doubt():
    slope = turn_about((0, 1, 0), 20)
    ramp = replace(box((200, 100, 10), (0, 0, 60), fixed=True, quat=slope), surface="ramp")
    x, y, z = rotate(slope, (0, 0, 12.5))
    sled = replace(box((75, 25, 15), (x, y, z + 60), quat=slope), surface="sled")
    slippery = MaterialFriction(pairs=(("ramp", "sled", 0.3),))
    hasty = replace(SETTINGS, friction=slippery, longest_fall_s=0.02)
    assert not decide([ramp, sled], hasty).stands


def test_a_playing_card_falls_flat():
    card = box((88, 63, 0.3), (0, 0, 40), quat=turn_about((0, 1, 0), 60))
    settled = settle([card], SIZED)
    assert settled.bodies[0].at[2] == pytest.approx(0.15, abs=0.03)
    assert stands(settled.bodies, SIZED)


def test_a_light_body_gives_back_the_inertia_that_a_heavy_one_lent_it():
    """The heavy brick slides off. The light one then meets its twin, and they share its speed."""
    heavy = replace(brick(0, 0, 15), mass_g=5000, friction=0, velocity_mm_s=(0, 1500, 0))
    light = replace(brick(0, 0, 0), friction=0, velocity_mm_s=(200, 0, 0))
    twin = replace(brick(115, 0, 0), friction=0)
    frames = settle([light, twin, heavy], replace(SETTINGS, longest_fall_s=0.6)).frames
    early, late = (next(p.at[0] for p in frames[k].poses if p.index == 1) for k in (9, 19))
    assert (late - early) / 0.3 == pytest.approx(100, rel=0.1)


def test_bearing_a_shake_along_x_says_nothing_of_one_along_y():
    held = HeldBodies(balance_of([brick(0, 0, 0, "upright")], SETTINGS), is_shaking=False)
    assert held.under([(-0.3, 0, -1), (0.3, 0, -1)]) == set()
    assert held.under([(0, 0.3, -1)]) == {0}


@pytest.mark.parametrize("ground", [[], [BOARD]], ids=["table", "board"])
def test_a_rolling_drum_keeps_its_speed_until_it_is_braked_and_then_stops(ground):
    speed_mm_s, radius_mm, floor_mm = 20, 5, 10 * len(ground)
    motion = {"velocity_mm_s": (speed_mm_s, 0, 0), "spin_deg_s": (0, math.degrees(4), 0)}
    lying, at = turn_about((1, 0, 0), 90), (300, 200, floor_mm + radius_mm)
    drum = replace(solid(Cylinder(radius_mm, 60), at, lying), **motion)
    settled = settle([drum, brick(-300, 0, floor_mm), *ground], SETTINGS)
    free = [frame for frame in settled.frames if frame.time_s < settled.damped_from_s][-1]
    assert free.poses[0].at[0] - at[0] == pytest.approx(speed_mm_s * free.time_s, rel=0.01)
    assert settled.came_to_rest


def test_dominoes_sleep_behind_the_wave_until_they_are_struck(monkeypatch):
    dominoes = [brick(45 * place, 0, 0, "upright", yaw=90) for place in range(50)]
    dominoes[0] = replace(dominoes[0], velocity_mm_s=(300, 0, 0))
    # It arrives after 2.4 s, when the wave is far ahead, and would stop dead at a held domino.
    sledge = replace(box((60, 60, 20), (200, -1240, 10)), mass_g=500, friction=0.0)
    sleeping, wake = [], Sleepers.wake

    def counted_wake(sleepers):
        sleeping.append(len(sleepers.pieces))
        return wake(sleepers)

    monkeypatch.setattr(Sleepers, "wake", counted_wake)
    bodies = [*dominoes, replace(sledge, velocity_mm_s=(0, 500, 0))]
    settled = settle(bodies, SETTINGS, until=lambda peaks: peaks.slide_mm[-1] > 1240)
    assert max(sleeping) >= 12
    assert settled.was_stopped
    assert settled.duration_s < 2.7


def test_a_ball_that_is_braked_late_is_given_time_to_stop():
    ball = solid(Sphere(10), (0, 0, 10), velocity_mm_s=(100, 0, 0))
    settled = settle([ball], replace(SETTINGS, longest_fall_s=4))
    assert settled.came_to_rest
    assert settled.duration_s > 4 * scale_of([ball], SETTINGS).time


def test_a_braked_ball_that_drops_off_a_board_is_given_time_to_be_braked_again():
    ball = solid(Sphere(10), (400, 0, 20), velocity_mm_s=(50, 0, 0), spin_deg_s=(0, 286, 0))
    settled = settle([ball, BOARD], replace(SETTINGS, longest_fall_s=6))
    assert (settled.came_to_rest, settled.bodies[0].at[2]) == (True, pytest.approx(10, abs=0.05))


def test_no_stone_of_a_dome_that_falls_ends_under_its_thin_board():
    stone = {"bricks": {"density_kg_m3": 2300}, "friction": {"wood_on_wood": 0.7}}
    dome = lab.generate("dome", rules=[stone], radius_mm=3500, thickness=0.03, courses=8, lunes=16)
    board, *stones = settle(dome.bodies, dome.settings, rate_hz=0).bodies
    assert min(stone.bounds[0][2] for stone in stones) > board.at[2]


def test_a_large_heap_is_not_dug_up_again_by_what_only_leans_on_it(monkeypatch):
    arch, released = lab.generate("arch", voussoirs=90, radius_mm=1500, thickness=0.08), []
    release = World.release

    def counted_release(world, pieces):
        released.extend(pieces)
        release(world, pieces)

    monkeypatch.setattr(World, "release", counted_release)
    assert settle(arch.bodies, arch.settings, rate_hz=0).came_to_rest
    assert len(released) < 3 * len(arch.bodies)


def test_a_pile_of_cards_comes_to_rest_without_sinking_into_itself():
    cards = [box((90, 60, 2), (2 * level, 0, 1 + 2 * level)) for level in range(60)]
    settled = settle(cards, SETTINGS, rate_hz=0)
    assert settled.came_to_rest
    assert not list(overlaps(settled.bodies, SETTINGS.touch_mm))
