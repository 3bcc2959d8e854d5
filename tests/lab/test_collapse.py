"""What counts as a collapse."""

import math
import random
from dataclasses import replace

import pytest

from game import lab
from game.core.errors import BadInput
from game.lab.experiments.collapse import visibly_fallen
from game.lab.experiments.trials import Verdict, trial_at
from physics import Body, Box, ConvexHull, Cylinder, PhysicsSettings, Sphere, turn_about, yaw_quat
from tests.lab.test_running import rows_of

ARCH = {
    "structure": {"generator": "arch", "voussoirs": 12, "radius_mm": 2000, "thickness": 0.25},
    "plane": "xz",
    "ground_motion": {"pulse": "sine", "period_s": 0.3},
}
PILLAR = {"pieces": [{"kind": "brick", "side": "upright", "at": [0, 0, 37.5]}]}


def finding(plan, **sweep):
    return trial_at(lab.load_experiment(plan | {"sweep": sweep, "trials": 1}), 0).run()


def pitched(degrees):
    return turn_about((0, 1, 0), degrees)


def box(size, x, z, degrees=0, fixed=False):
    return Body(Box(size), (x, 0, z), pitched(degrees), fixed=fixed)


def on_its_edge(size, edge_x, edge_z, degrees):
    """A box that is tipped about its lower edge on the side of +x."""
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    x, z = -size[0] / 2, size[2] / 2
    return box(size, edge_x + x * cos + z * sin, edge_z - x * sin + z * cos, degrees)


def jaws(gap_mm):
    """A V with faces at 45 degrees, whose two halves are drawn this far apart."""
    x, z = 50 + gap_mm / 2 + 5 / math.sqrt(2), 50 - 5 / math.sqrt(2)
    return [box((100, 100, 10), side * x, z, -side * 45, fixed=True) for side in (1, -1)]


CUBE, POST, PLANK = (40, 40, 40), (15, 25, 75), (100, 20, 4)
PLINTH, TILE = box((100, 100, 3), 0, 1.5, fixed=True), box((100, 100, 3), 100, 1.5, fixed=True)
LOG = Body(Cylinder(10, 60), (0, 0, 13), turn_about((1, 0, 0), 90))
DRUM, BALL = Body(Cylinder(20, 60), (0, 0, 30)), Body(Sphere(10), (0, 0, 13))
DECAGON = ConvexHull(
    [
        (20 * math.sin(turn), y, 20 * math.cos(turn))
        for turn in (math.tau * (corner + 0.5) / 10 for corner in range(10))
        for y in (-30, 30)
    ]
)
PRISM = Body(DECAGON, (0, 0, 20 * math.cos(math.pi / 10)))

# The bodies before, the last of them as they are afterwards, and the indexes of those that fell.
ENDINGS = {
    "slid along its plinth": ([PLINTH, box(CUBE, 0, 23)], [box(CUBE, 45, 23)], []),
    "slid onto a flush tile": ([PLINTH, TILE, box(CUBE, 0, 23)], [box(CUBE, 90, 23)], []),
    "slid off a low plinth": ([PLINTH, box(CUBE, 0, 23)], [box(CUBE, 70, 20)], [1]),
    "came off with its load": (
        [PLINTH, box(CUBE, 0, 23), box(CUBE, 0, 63)],
        [box(CUBE, 90, 20), box(CUBE, 90, 60)],
        [1, 2],
    ),
    "spun": ([box(CUBE, 0, 20)], [Body(Box(CUBE), (9, 0, 20), yaw_quat(120))], []),
    "turned onto its next face": ([box(CUBE, 0, 20)], [box(CUBE, 40, 20, 90)], [0]),
    "rolled to the next of ten faces": ([PRISM], [replace(PRISM, quat=pitched(36))], [0]),
    "leans a little": ([box(POST, 0, 37.5)], [on_its_edge(POST, 7.5, 0, 6)], []),
    "leans like a domino": ([box(POST, 0, 37.5)], [on_its_edge(POST, 7.5, 0, 25)], [0]),
    "a ladder that slipped": ([on_its_edge(PLANK, 0, 0, 30)], [box(PLANK, 0, 2)], [0]),
    "turned level as it sank between its props, as a voussoir does": (
        [*jaws(0), on_its_edge(PLANK, 35.355, 35.355, 15)],
        [*jaws(40), box(PLANK, 0, 32)],
        [],
    ),
    "a log that rolled": ([PLINTH, LOG], [replace(LOG, at=(40, 0, 13))], []),
    "a log that rolled off": ([PLINTH, LOG], [replace(LOG, at=(90, 0, 10))], [1]),
    "a drum on its side": ([DRUM], [replace(DRUM, at=(50, 0, 20), quat=pitched(90))], [0]),
    "a ball that rolled": ([PLINTH, BALL], [replace(BALL, at=(30, 0, 13), quat=pitched(170))], []),
    "a ball that rolled off": ([PLINTH, BALL], [replace(BALL, at=(80, 0, 10))], [1]),
}


def scaled(body, scale):
    match body.shape:
        case Box(size_mm=size_mm):
            shape = Box(tuple(scale * side for side in size_mm))
        case Cylinder(radius_mm=radius_mm, height_mm=height_mm):
            shape = Cylinder(scale * radius_mm, scale * height_mm)
        case Sphere(radius_mm=radius_mm):
            shape = Sphere(scale * radius_mm)
        case _:
            shape = ConvexHull((scale * body.shape.hull.corners).tolist())
    return replace(body, shape=shape, at=tuple(scale * part for part in body.at))


@pytest.mark.parametrize("ending", ENDINGS)
def test_a_piece_has_fallen_if_it_came_off_or_lies_on_another_face_at_any_size(ending):
    before, ends, fallen = ENDINGS[ending]
    moved = range(len(before) - len(ends), len(before))
    after = [*before[: moved.start], *ends]
    chance = random.Random(ending)
    for scale in (1, 0.1, chance.uniform(2, 200)):
        both = ([scaled(body, scale) for body in bodies] for bodies in (before, after))
        assert visibly_fallen(*both, moved, PhysicsSettings(touch_follows_size=True)) == fallen


def test_an_arch_that_sags_is_still_an_arch_until_it_comes_down():
    sagged = finding(ARCH, amplitude_g=1.6, shake_towards_deg=0)
    assert (sagged.verdict, sagged.fell) == (Verdict.STANDS, [])
    assert sagged.peak.peak_drop_mm == pytest.approx(218, rel=0.15)
    down = finding(ARCH, amplitude_g=2, shake_towards_deg=0)
    assert down.verdict is Verdict.FALLS
    assert {6, 7} <= set(down.fell)


def test_voussoirs_that_turn_level_as_an_arch_sags_do_not_lie_on_another_face():
    fine = ARCH | {"structure": ARCH["structure"] | {"voussoirs": 25}}
    sagged = [finding(fine, amplitude_g=each, shake_towards_deg=0) for each in (1.7, 1.75, 1.8)]
    assert max(each.peak.peak_tilt_deg for each in sagged) > 10
    assert [(each.verdict, each.fell) for each in sagged] == [(Verdict.STANDS, [])] * 3


@pytest.mark.parametrize("limit", ["drop_mm", "tilt_deg", "slide_mm"])
def test_a_researchers_own_limit_is_held_against_the_peak(limit):
    plan, bump = {"structure": PILLAR}, {"bump_mm_s": 220, "bump_towards_deg": 90}
    peak = getattr(finding(plan, **bump).peak, f"peak_{limit}")
    for share, verdict in ((0.99, Verdict.FALLS), (1.01, Verdict.STANDS)):
        assert finding(plan | {"collapse": {limit: share * peak}}, **bump).verdict is verdict


@pytest.mark.parametrize("quick", [False, True])
def test_an_own_limit_also_judges_what_gives_way_by_itself(quick):
    plan = {"structure": "too-far", "quick": quick}
    assert finding(plan | {"collapse": {"drop_mm": 5}}, tilt_deg=0).verdict is Verdict.FALLS
    assert finding(plan | {"collapse": {"drop_mm": 5000}}, tilt_deg=0).verdict is Verdict.STANDS


def test_the_results_have_the_peaks_and_a_drop_counts_from_the_pieces_place(tmp_path, no_charts):
    sweep = {"bump_mm_s": [0, 220], "bump_towards_deg": 90, "drop_mm": [0, 20]}
    lab.run_experiment({"structure": PILLAR, "sweep": sweep, "trials": 1}, tmp_path)
    still, dropped, toppled, _ = (
        [float(row[f"peak_{name}"]) for name in ("tilt_deg", "drop_mm", "slide_mm")]
        for row in rows_of(tmp_path / "results.csv")
    )
    assert still == [0, 0, 0]
    assert dropped == pytest.approx([0, 0, 0], abs=0.5)
    assert toppled[:2] == pytest.approx([90, 37.5 - 7.5], abs=1)
    assert toppled[2] > 20


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"collapse": {}}, "at least one limit"),
        ({"collapse": {"drop": 5}}, "Did you mean 'drop_mm'"),
        ({"collapse": {"drop_mm": -5}}, "greater than 0"),
        ({"collapse": 5}, "expected limits"),
        ({"structure": None, "game": {}, "collapse": {"drop_mm": 5}}, "not for a game"),
    ],
)
def test_a_wrong_rule_for_a_collapse_is_refused(keys, cause):
    plan = {
        key: value for key, value in ({"structure": PILLAR} | keys).items() if value is not None
    }
    with pytest.raises(BadInput, match=cause):
        lab.load_experiment(plan)
