"""Pushovers, against closed forms, verdicts and the checker; and the limits that they give."""

import math
from dataclasses import replace

import numpy as np
import pytest

from game import lab
from physics import MaterialFriction, Proof, equilibrium, notches, pushover, tilt_margin
from physics.cluster_balance import ClusterBalance
from physics.load_factor import LoadLimit, _LoadSearch, load_limit
from physics.statics import balance_of
from physics.tilt_trials import TiltTrials, gravity_on
from scripts.benchmarks.structures import arch, groove, leaning_row, vault, wedge
from scripts.benchmarks.validation import checker
from scripts.benchmarks.validation.cases import Case
from scripts.benchmarks.validation.properties import blocks_of
from tests.physics.pieces import SETTINGS, box

ROUGH = replace(SETTINGS, friction=MaterialFriction(2, 2, 2))
SLICK = replace(SETTINGS, friction=MaterialFriction(0.2, 0.2, 0.2))


@pytest.fixture
def no_notch_search(monkeypatch):
    monkeypatch.setattr(notches, "_MOST_WORK", 0)


def only_part(bodies, settings=SETTINGS):
    [part] = balance_of(bodies, settings).parts
    return part


@pytest.mark.parametrize(
    ("bodies", "settings", "heading_deg", "slope"),
    [
        ([box((20, 50, 50), (0, 0, 25))], SETTINGS, 0, 20 / 50),
        ([box((40, 50, 50), (0, 0, 25))], SETTINGS, 33, 0.6),
        (arch(0.15, 36), ROUGH, 180, math.tan(math.radians(8.25))),
        ([*groove(30, fixed=True), wedge(30)], SLICK, 90, 0.2 / math.sin(math.radians(30))),
    ],
    ids=["a box tips", "a box slides", "an arch hinges", "a wedge slides along its groove"],
)
def test_a_pushover_ends_at_the_textbook_limit(bodies, settings, heading_deg, slope):
    part, heading = only_part(bodies, settings), math.radians(heading_deg)
    factor, end, *_ = part.pushed_over(gravity_on(3 * slope, heading))
    assert (3 * factor, end.proof) == (pytest.approx(1, rel=0.003), Proof.FALLS)
    factor, end, *_ = part.pushed_over(gravity_on(0.98 * slope, heading))
    assert (factor, end.proof) == (1, Proof.STANDS)


def test_the_checker_accepts_the_forces_and_the_mechanism_at_a_vault_s_limit(monkeypatch):
    monkeypatch.setattr(pushover, "_BALANCED", 1e-9)  # The checker asks more than a margin needs.
    stones = vault(3, 7)
    part, blocks = only_part(stones), blocks_of(Case(stones, SETTINGS, (0, 0, -1)))
    factor, end, borne, _ = part.pushed_over(gravity_on(1, 2))
    gravity, springs = np.array([factor * math.cos(2), factor * math.sin(2), -1]), part.springs
    forces_g = springs.unit_g * (borne.forces[:, None] @ springs.axes)[:, 0]
    joints = [
        j for j, size in zip(part.cluster.joints, springs.sizes, strict=True) for _ in range(size)
    ]
    forces = [
        checker.Force(*joint.contact[:2], point, np.array(joint.normal), force_g, joint.friction)
        for joint, point, force_g in zip(joints, springs.points, forces_g, strict=True)
        if force_g @ joint.normal > 1e-5 * springs.unit_g
    ]
    assert checker.faults_in_forces(blocks, forces, gravity) == []
    assert checker.faults_in_forces(blocks, forces, gravity * (1.01, 1.01, 1)) != []
    motion = np.hstack([end.motion[:, :3], end.motion[:, 3:] / springs.radii_mm[:, None]])
    assert checker.faults_in_motion(blocks, motion / np.abs(motion).max(), gravity) == []


@pytest.mark.usefixtures("no_notch_search")
def test_a_large_vault_stands_just_under_its_margin_and_falls_just_over_it(monkeypatch):
    stones = vault(6, 17)
    margin, balance = tilt_margin(stones, SETTINGS), balance_of(stones, SETTINGS)
    slope, heading = math.tan(math.radians(margin.tilt_deg)), math.radians(margin.towards_deg)
    for turn in (0, 0.3, math.pi):
        assert balance.prove(gravity_on(0.99 * slope, heading + turn)) is Proof.STANDS
    assert balance.prove(gravity_on(1.01 * slope, heading)) is Proof.FALLS
    assert len(margin.first_to_move) < len(stones) / 2  # Rings peel off one end.
    # Where Newton's method gives up, a pushover proves a fall, but never that it stands.
    monkeypatch.setattr(equilibrium, "_MOST_STEPS_OF_MANY_BODIES", 2)
    assert balance.prove(gravity_on(1.02 * slope, heading)) is Proof.FALLS
    assert balance.prove(gravity_on(0.9 * slope, heading)) is Proof.NONE


@pytest.mark.usefixtures("no_notch_search")
@pytest.mark.parametrize("fault", ["it jams", "it is undecided", "so are the trials after it"])
def test_a_margin_is_found_without_a_pushover_that_fails(fault, monkeypatch):
    books, push = leaning_row(101), ClusterBalance.pushed_over
    expected_deg = tilt_margin(books, SETTINGS).tilt_deg

    def bearing_twice_as_much(part, gravity):
        return push(part, (gravity[0] / 2, gravity[1] / 2, gravity[2]))

    if fault == "it jams":
        monkeypatch.setattr(ClusterBalance, "pushed_over", bearing_twice_as_much)
    else:
        monkeypatch.setattr(pushover, "_MOST_STEPS", 1)
    if fault == "so are the trials after it":
        solve = TiltTrials._solve

        def undecided_until_begun_again(trials, *at):
            found = solve(trials, *at)
            return replace(found, proof=Proof.NONE) if trials._may_push else found

        monkeypatch.setattr(TiltTrials, "_solve", undecided_until_begun_again)
    assert tilt_margin(books, SETTINGS).tilt_deg == pytest.approx(expected_deg, rel=0.005)


def loaded(factor):
    loads = [{"piece": 34, "force_n": [0, 0, -1000 * factor]}]
    return lab.generate("barrel-vault", voussoirs=11, rings=9, loads=loads)


def test_a_large_bonded_vault_has_a_load_factor_that_the_verdict_bears_out():
    limit = lab.judge(loaded(1), quick=True).load_limit
    assert not limit.doubt
    assert limit.cracks
    for share, proof in (0.98, Proof.STANDS), (1.02, Proof.FALLS):
        structure = loaded(share * limit.factor)
        assert balance_of(structure.bodies, structure.settings).prove() is proof


def test_a_load_factor_creeps_past_trials_that_long_strides_leave_undecided(monkeypatch):
    def proof(search, factor):
        is_in_reach = factor <= max(1.0, 1.025 * search._stands_at)
        return Proof.STANDS if is_in_reach and factor <= 1.2 else Proof.NONE

    monkeypatch.setattr(_LoadSearch, "_proof", proof)
    monkeypatch.setattr(pushover, "_MOST_STEPS", 1)
    structure = loaded(1)
    assert 1.18 < load_limit(structure.bodies, structure.settings).factor <= 1.2


@pytest.mark.parametrize(
    ("engine", "at_most", "bounds", "warning"),
    [
        ({}, 0.97, (1, 1.3), "proved to stand at 1, and to fall at 1.3"),
        ({}, 1.05, (1, 1.05), "proved to stand at 1, and to fall at 1.05"),
        ({"engine": "bullet"}, 1.05, (0.96, 1.05), "1 only since the simulation stands"),
    ],
)
def test_what_stands_has_no_load_factor_under_1(engine, at_most, bounds, warning, monkeypatch):
    found = LoadLimit(0.96, 0.96, at_most, upper_bound=1.3)
    monkeypatch.setattr("game.lab.analysis.judging.load_limit", lambda *_: found)
    block = {"kind": "box", "size": [50, 50, 20], "at": [0, 0, 10]}
    loads = [{"piece": 0, "force_n": [0.01, 0, 0]}]
    structure = lab.build_structure([block], rules={"physics": engine}, loads=loads)
    judged = lab.judge(structure, quick=True, load_factor=True)
    assert (judged.verdict, judged.load_factor) == ("stands", 1)
    assert (judged.load_limit.at_least, judged.load_limit.at_most) == bounds
    assert warning in judged.warnings[-1]
