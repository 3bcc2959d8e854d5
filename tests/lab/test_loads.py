"""Loads, thrust and moving supports, against closed forms and a separate linear program."""

import math
import random
from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import brentq

from game import lab
from game.blocks.building.actions import LayOut, parse_action
from game.core.errors import BadInput
from game.lab.pictures.thrust_lines import line_of_thrust
from physics import Proof, cone_program, load_factor, moving_supports
from tests.lab.plane_arch import LOAD, THRUST, PlaneArch

G_M_S2, DENSITY_KG_M3, DEPTH_MM = 9.81, 2000, 1000
WEIGHT_N_MM2 = DENSITY_KG_M3 * G_M_S2 * DEPTH_MM * 1e-9


def stone(friction):
    friction = {"wood_on_wood": friction, "table": friction}
    return [{"friction": friction, "bricks": {"density_kg_m3": DENSITY_KG_M3}}]


def box(width, height, x, bottom, **keys):
    size, at = [width, DEPTH_MM, height], [x, 0, bottom + height / 2]
    return {"kind": "box", "size": size, "at": at, **keys}


def pier(friction, **keys):
    """500 mm wide and 3 m high, in three drums."""
    drums = [box(500, 1000, 0, 1000 * n) for n in range(3)]
    return lab.build_structure(drums, rules=stone(friction), **keys)


def arches(count, thickness_mm, friction, **keys):
    """Ours, whose springings are `thickness_mm` + 10 high, and the second method's."""
    sizes = {"span_mm": 4000, "rise_mm": 2000, "thickness_mm": thickness_mm, "voussoirs": count}
    ours = lab.generate("segmental-arch", stone(friction), **sizes, **keys)
    return ours, PlaneArch(count, 2000, 2000 + thickness_mm, WEIGHT_N_MM2)


def beam(x=0, friction=0.5, **keys):
    """Centred, it bears on 150 mm of each support."""
    supports = [box(400, 1000, at, 0, fixed=True) for at in (-1000, 1000)]
    return lab.build_structure([*supports, box(1900, 200, x, 1000)], rules=stone(friction), **keys)


def push(piece, force_n, at=None):
    return [{"piece": piece, "force_n": force_n, "at": at}]


PIER_N = 500 * 3000 * WEIGHT_N_MM2
SIDE_LOAD = push(2, [1000, 0, 0], [-250, 0, 2800])


@pytest.mark.parametrize("plane", [None, "xz"])
def test_a_pier_under_a_side_load_tips_about_its_toe(plane):
    limit = lab.judge(pier(0.7, loads=SIDE_LOAD, plane=plane), quick=True).load_limit
    assert 1000 * limit.factor == pytest.approx(PIER_N * 250 / 2800, rel=1e-5)
    [hinge] = limit.cracks
    assert (hinge.kind, hinge.pieces) == ("hinge", (-1, 0))
    assert hinge.point_mm == pytest.approx((250, 0, 0))


def test_the_top_of_a_smooth_pier_slides_off():
    limit = lab.judge(pier(0.2, loads=SIDE_LOAD), quick=True).load_limit
    assert 1000 * limit.factor == pytest.approx(0.2 * PIER_N / 3, rel=1e-5)
    assert ([joint.pieces for joint in limit.sliding], limit.hinges) == ([(1, 2)], ())


@pytest.mark.parametrize(("share", "verdict"), [(0.995, "stands"), (1.005, "falls")])
def test_the_verdict_turns_at_the_load_factor(share, verdict):
    loads = push(2, [share * PIER_N * 250 / 2800, 0, 0], [-250, 0, 2800])
    assert lab.judge(pier(0.7, loads=loads), quick=True).verdict == verdict


def test_a_load_that_only_presses_has_no_limit_and_what_falls_unloaded_has_none_to_spare():
    assert lab.judge(pier(0.7, loads=push(2, [0, 0, -1000]))).load_factor == math.inf
    too_far = lab.load_structure("too-far", loads=push(1, [0.001, 0, 0]))
    assert lab.judge(too_far, quick=True).load_factor == 0


@pytest.mark.parametrize(("share", "verdict"), [(0.98, "falls"), (1.02, "stands")])
def test_a_load_holds_a_block_against_a_wall(share, verdict):
    pieces = [box(400, 3000, -200, 0, fixed=True), box(100, 1000, 50, 1000)]
    loads = push(1, [-share * 100 * 1000 * WEIGHT_N_MM2 / 0.5, 0, 0])
    structure = lab.build_structure(pieces, rules=stone(0.5), loads=loads)
    assert lab.judge(structure, quick=True).verdict == verdict


def test_a_load_counts_in_the_forces_the_margin_and_what_falls_without_a_piece():
    judgement = lab.judge(pier(0.7, loads=push(2, [0, 0, -PIER_N])), margin=True)
    assert judgement.forces.force_n[0] == pytest.approx([0, 0, 2 * PIER_N], abs=5)
    # The load stays square to the table: 1500 sin = 250 (cos + 1).
    assert judgement.margin.tilt_deg == pytest.approx(2 * math.degrees(math.atan(1 / 6)), rel=0.01)
    assert lab.judge(beam(loads=push(2, [0, 0, -1e6], [-900, 0, 1200]))).why[1] == ()


def test_a_load_drives_a_fall_by_newtons_second_law():
    weight_n = 1000 * 200 * WEIGHT_N_MM2
    loads = push(0, [0.6 * weight_n, 0, 0])
    brief = [*stone(0.5), {"physics": {"longest_fall_s": 1}}]
    slab = lab.build_structure([box(1000, 200, 0, 0)], rules=brief, loads=loads)
    time_s, poses = lab.judge(slab, quick=True).trajectory(rate_hz=1)
    assert poses[2, 0, 0] == pytest.approx(0.1 * 1000 * G_M_S2 * time_s[2] ** 2 / 2, rel=0.02)


@pytest.mark.parametrize("seed", range(8))
def test_an_arch_under_a_point_load_agrees_with_the_linear_program(seed):
    chance = random.Random(seed)
    count, thickness_mm = chance.randint(8, 24), chance.uniform(260, 450)
    friction, voussoir = chance.uniform(0.5, 1), chance.randrange(count // 5, count // 2)
    plane = arches(count, thickness_mm, friction)[1]
    point = (plane.joints[voussoir][1] + plane.joints[voussoir + 1][1]) / 2
    force = complex(chance.uniform(-200, 200), -1000)
    at = [point.real, 0, point.imag + thickness_mm + 10]
    loads = push(voussoir + 1, [force.real, 0, force.imag], at)
    limit = lab.judge(arches(count, thickness_mm, friction, loads=loads)[0], quick=True).load_limit
    expected = plane.extreme(LOAD, -1, friction, (voussoir, point, force))
    assert limit.factor == pytest.approx(expected, rel=1e-4)
    assert len(limit.hinges) == 4 or limit.sliding or math.isinf(expected)


def test_the_worst_place_is_no_better_than_any_that_the_linear_program_tries():
    ours, plane = arches(7, 350, 1, loads=push(1, [0, 0, -1000]))
    tried = [
        plane.extreme(LOAD, -1, 1, (n, left[1] + share * (right[1] - left[1]), -1000j))
        for n, (left, right) in enumerate(zip(plane.joints, plane.joints[1:5], strict=False))
        for share in (0, 0.3, 0.7, 1)
    ]
    worst = lab.judge(ours, quick=True, worst_place="x").worst_place
    assert worst.load_factor == pytest.approx(min(tried), rel=1e-3)


def test_an_undecided_trial_is_no_fall_and_leaves_the_safe_bound(monkeypatch):
    search = load_factor._LoadSearch
    monkeypatch.setattr(search, "_proof", lambda _, at: Proof.STANDS if at < 2 else Proof.NONE)
    judgement = lab.judge(pier(0.7, loads=SIDE_LOAD), quick=True, load_factor=True)
    assert judgement.load_factor == judgement.load_limit.at_least == pytest.approx(2, rel=0.005)
    assert 1000 * judgement.load_limit.at_most == pytest.approx(PIER_N * 250 / 2800)
    assert "safe bound" in judgement.warnings[0]


@pytest.mark.parametrize(("count", "thickness_mm", "friction"), [(18, 400, 1), (11, 600, 0.4)])
def test_the_least_and_greatest_thrust_agree_with_the_linear_program(count, thickness_mm, friction):
    ours, plane = arches(count, thickness_mm, friction)
    thrust = lab.judge(ours).thrust
    expected_n = [plane.extreme(THRUST, sign, friction) for sign in (1, -1)]
    assert [thrust.least_n, thrust.greatest_n] == pytest.approx(expected_n, rel=1e-5)
    for support, inward in zip(thrust.supports, (1, -1), strict=True):
        assert support.least_n <= support.thrust_n <= support.greatest_n
        carried_n = [inward * support.thrust_n, 0, sum(plane.weights_n) / 2]
        assert support.reaction_n == pytest.approx(carried_n, abs=2)


def test_the_line_of_least_thrust_touches_the_crown_outside_and_the_haunches_inside():
    ours, _ = arches(18, 400, 1)
    least = lab.judge(ours).thrust.least
    radii_mm = [math.dist(hinge.point_mm, (0, 0, 410)) for hinge in least.cracks]
    assert radii_mm == pytest.approx([2000, 2400, 2000])
    line_mm = np.linalg.norm(line_of_thrust(ours.bodies, least.forces) - (0, 0, 410), axis=2)
    assert (len(line_mm), line_mm.min(), line_mm.max()) == pytest.approx((18, 2000, 2400))


def test_a_flat_arch_needs_the_thrust_of_its_moment_and_can_take_any_more():
    flat = lab.generate("flat-arch", stone(1), span_mm=2000, thickness_mm=300, voussoirs=10)
    half = [body for body in flat.bodies if not body.fixed and body.at[0] < 0]
    moment = sum(b.mass_g * G_M_S2 / 1000 * (b.centre_of_mass[0] + 1000) for b in half)
    thrust = lab.judge(flat).thrust
    assert (thrust.least_n, thrust.greatest_n) == pytest.approx((moment / 300, math.inf), rel=1e-5)


@pytest.mark.parametrize("x", [0, 60, -60])
def test_a_beam_drops_once_its_shorter_bearing_is_used_up(x):
    judgement = lab.judge(beam(x, moves_mm={1: [400, 0, 0]}), quick=True)
    assert judgement.verdict == "falls"
    assert 400 * judgement.collapse_at == pytest.approx(150 - abs(x), rel=0.005)
    assert [crack.kind for crack in judgement.stages[-1].cracks] == ["sliding"]


@pytest.mark.parametrize("side_mm", [20, 220, 2000])
def test_a_block_that_lies_far_away_does_not_keep_a_beam_up(side_mm):
    support = {"kind": "box", "size": [30, 30, 30], "fixed": True}
    pieces = [
        support | {"at": [-40, 0, 15]},
        support | {"at": [40, 0, 15], "moves_mm": [20, 0, 0]},
        {"kind": "brick", "at": [0, 0, 37.5]},
        {"kind": "box", "size": [side_mm] * 3, "at": [0, -5000, side_mm / 2]},
    ]
    judgement = lab.judge(lab.build_structure(pieces), quick=True)
    assert 20 * judgement.collapse_at == pytest.approx(12.5, rel=0.005)


def test_a_beam_on_a_settling_support_tilts_and_stands():
    judgement = lab.judge(beam(moves_mm={1: [0, 0, -100]}))
    assert (judgement.verdict, judgement.collapse_at, judgement.moved) == ("stands", None, ())
    # It turns about the high support's edge, and its end bears on the low one.
    assert 2 * judgement.poses[2, 4] == pytest.approx(100 / 1750, rel=0.005)
    assert judgement.trajectory(10).poses[25, 1, 2] == pytest.approx(450, abs=0.1)


@pytest.mark.parametrize("plane", [None, "xz"])
def test_an_arch_on_spreading_supports_follows_its_three_hinges_until_no_line_of_thrust_fits(plane):
    ours, _ = arches(12, 400, 1, moves_mm={"left": [-500, 0, 0], "right": [500, 0, 0]})
    judgement = lab.judge(replace(ours, in_plane_xz=bool(plane)), quick=True)

    def thrust_n(spread_mm):
        second = PlaneArch(12, 2000, 2400, WEIGHT_N_MM2)
        rise_mm, hinge = second.spread(2, spread_mm), second.joints[2][0]
        parts = list(zip(second.weights_n, second.centres, strict=True))[2:6]
        closed_form_n = sum(weight * (at - hinge).real for weight, at in parts) / rise_mm
        return closed_form_n, second.extreme(THRUST, 1, 1)

    for stage in judgement.stages[1:-3:6]:
        assert thrust_n(1000 * stage.share) == pytest.approx([stage.thrust_n] * 2, rel=0.002)
        hinges = [("hinge", (2, 3)), ("hinge", (6, 7)), ("hinge", (10, 11))]
        assert [crack[:2] for crack in stage.cracks] == hinges
    last_mm = brentq(lambda spread_mm: 1 if thrust_n(spread_mm)[1] else -1, 100, 800, xtol=0.5)
    assert 1000 * judgement.collapse_at == pytest.approx(last_mm, rel=0.005)


@pytest.mark.parametrize("friction", [0.4, 0.56, 0.572])
def test_a_flat_arch_that_is_squeezed_up_its_skewbacks_has_the_thrust_of_a_wedge(friction):
    flat = lab.generate("flat-arch", stone(friction), moves_mm={"right": [-100, 0, 0]})
    half_n = sum(body.mass_g for body in flat.bodies if not body.fixed) * G_M_S2 / 2000
    wedge_n = half_n / math.tan(math.radians(30) - math.atan(friction))
    thrusts_n = [stage.thrust_n for stage in lab.judge(flat, quick=True).stages]
    # Next to locking, the thrust takes two stages to build up.
    assert [min(thrusts_n[2 * (friction > 0.56) :]), max(thrusts_n)] == pytest.approx(
        [wedge_n] * 2, rel=0.015 if friction > 0.56 else 0.01
    )


def test_an_arch_that_slips_and_comes_to_rest_is_followed_on():
    closing = lab.generate("segmental-arch", stone(0.3), moves_mm={"right": [-1500, 0, 0]})
    assert lab.judge(closing, quick=True).stopped_at is None


def test_supports_that_close_on_a_block_jam_it_so_it_neither_stands_nor_falls(tmp_path, no_charts):
    pieces = [box(400, 1000, x, 0, fixed=bool(x)) for x in (-450, 0, 400)]
    squeezed = lab.build_structure(pieces, moves_mm={0: [100, 0, 0]})
    judgement = lab.judge(squeezed)
    assert (judgement.verdict, judgement.collapse_at) == ("jams", None)
    assert judgement.stopped_at == pytest.approx(0.5, abs=0.05)
    plan = {"structure": squeezed, "sweep": {"move_scale": [0.4, 1]}, "trials": 1, "quick": True}
    assert [row["failed"] for row in lab.run_experiment(plan, tmp_path).summary] == [0, 1]


def test_a_support_with_a_move_of_zero_can_be_swept(tmp_path, no_charts):
    moves = {"moves_mm": [[0, 0, 0], [400, 0, 0]]}
    plan = {"structure": beam(moves_mm={1: [0, 0, 0]}), "sweep": moves, "trials": 1, "quick": True}
    still, moved = (row["collapse_at"] for row in lab.run_experiment(plan, tmp_path).summary)
    assert still in (None, math.inf)
    assert 0 < moved < 1
    slippery = lab.generate("segmental-arch", stone(0), moves_mm={"right": [0, 0, 0]})
    assert lab.judge(slippery, quick=True).collapse_at == 0


def test_a_solver_that_gives_up_leaves_the_verdict_undecided(monkeypatch):
    undecided = cone_program.Outcome.UNDECIDED
    monkeypatch.setattr(cone_program.ConeProgram, "_solve", lambda s, *_: s._solution(undecided))
    judgement = lab.judge(beam(moves_mm={1: [401, 0, 0]}), quick=True)
    moving_supports._followed.cache_clear()
    assert (judgement.verdict, judgement.collapse_at, judgement.stopped_at) == (
        "undecided",
        None,
        0,
    )
    assert "the solver then gave up" in judgement.warnings[0]


def test_loads_and_moves_survive_saving_and_a_records_text(tmp_path):
    turned = [{**box(400, 1000, 0, 0), "fixed": True}, {**box(300, 200, 0, 1000), "yaw": 30}]
    loads = push(1, [1, 2, -3], [40, 50, 1200]) + push(1, [0, 0, -4])
    structure = lab.build_structure(turned, loads=loads, moves_mm={0: [0, 0, -5]})
    lab.save_structure(structure, tmp_path / "saved.yaml")
    saved = lab.load_structure(tmp_path / "saved.yaml")
    assert saved.loads == [loads[0], {"piece": 1, "force_n": [0, 0, -4]}]
    assert saved.pieces[0].moves_mm == (0, 0, -5)
    assert parse_action(str(LayOut(structure.pieces))).pieces == structure.pieces
    with pytest.raises(BadInput, match="MJCF cannot keep loads"):
        lab.save_structure(structure, tmp_path / "saved.xml")


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"loads": push(0, [0, 0, -1])}, "piece 0 is fixed"),
        ({"loads": push(3, [0, 0, -1])}, "no piece 3 to load"),
        ({"loads": push("lintel", [0, 0, -1])}, "no piece named 'lintel' to load"),
        ({"loads": push(2, [0, -1])}, "force_n"),
        ({"loads": push(2, [0, 0, math.nan])}, "force_n"),
        ({"loads": push(2, [1, 0, 0], [0, 0, 100])}, "line misses piece 2"),
        ({"loads": push(2, [0, 1, 0]), "plane": "xz"}, "out of the plane"),
        ({"loads": push(2, [0, 0, -1]), "fixed": [2]}, "piece 2 is fixed"),
        ({"moves_mm": {2: [1, 0, 0]}}, "only a fixed piece"),
        ({"moves_mm": {0: [1, 0, 0], "0-1": [2, 0, 0]}}, "two different moves"),
    ],
)
def test_a_load_or_a_move_that_cannot_act_is_refused(keys, cause):
    with pytest.raises(BadInput, match=cause):
        beam(**keys)


def test_a_structure_keeps_its_stone_when_it_is_saved_or_put_in_an_experiment(tmp_path, no_charts):
    stony = pier(0.2, loads=SIDE_LOAD)
    lab.save_structure(stony, tmp_path / "pier.yaml")
    assert lab.load_structure(tmp_path / "pier.yaml").config == stony.config
    plan = {"structure": stony, "measure": "load_factor", "trials": 1, "quick": True}
    [row] = lab.run_experiment(plan, tmp_path / "results").summary
    assert 1000 * row["load_factor"] == pytest.approx(0.2 * PIER_N / 3, rel=1e-4)


def test_an_experiment_sweeps_loads_and_moves_and_stores_them(tmp_path, no_charts):
    loaded = beam(loads=push(2, [1000, 0, 0]), moves_mm={1: [100, 0, 0]})
    sweep = {"load_scale": [1, 2], "move_scale": [0, 2]}
    plan = {"structure": loaded, "rules": stone(0.5), "sweep": sweep, "measure": "load_factor"}
    lab.run_experiment(plan | {"trials": 2, "quick": True}, tmp_path)
    summary = lab.run_experiment(tmp_path / "experiment.yaml", tmp_path).summary
    sliding = 0.5 * 1900 * 200 * WEIGHT_N_MM2 / 1000
    expected = [sliding, sliding, sliding / 2, sliding / 2]
    assert [row["load_factor"] for row in summary] == pytest.approx(expected, rel=1e-4)
    assert [row["collapse_at"] for row in summary] == [None, pytest.approx(0.75, rel=0.01)] * 2
    assert [row["probability"] for row in summary] == [0, 1, 0, 1]


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"sweep": {"load_x_mm": [0, 5000]}}, "5000: the load would not land"),
        ({"sweep": {"load_piece": [0, 2]}}, "piece 0 is fixed"),
        ({"sweep": {"move_scale": [1]}}, "no support moves"),
        ({"measure": "load_factor", "sweep": {"tilt_deg": [0, 5]}}, "on a level table"),
        ({"structure": "gate", "measure": "load_factor"}, "needs loads"),
    ],
)
def test_an_experiment_refuses_what_it_cannot_sweep(keys, cause):
    with pytest.raises(BadInput, match=cause):
        lab.load_experiment({"structure": beam(loads=push(2, [0, 0, -1]))} | keys)
