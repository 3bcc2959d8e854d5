import math

import pytest

from game import lab
from game.core.errors import BadInput
from physics import overlaps


def verdict(structure):
    return lab.judge(structure, quick=True).verdict


@pytest.mark.parametrize(
    ("generator", "parameters", "bricks", "height_mm"),
    [
        ("harmonic", {"bricks": 6}, 6, 190),
        ("column", {"bricks": 4, "side": "upright"}, 4, 310),
        ("crossed", {"bricks": 10, "gap_mm": 2}, 10, 70),
        ("crossed", {"bricks": 540}, 540, 2710),
        ("diamond", {"width": 4}, 16, 115),
    ],
)
def test_a_generator_builds_a_standing_structure_on_a_fixed_board(
    generator, parameters, bricks, height_mm
):
    structure = lab.generate(generator, **parameters)
    assert [piece.fixed for piece in structure.pieces] == [True] + [False] * bricks
    assert max(body.bounds[1][2] for body in structure.bodies) == height_mm
    assert not list(overlaps(structure.bodies, 1e-6))
    assert verdict(structure) == "stands"


@pytest.mark.parametrize("rules", [{}, {"bricks": {"size_mm": [100, 20, 8]}}])
def test_a_harmonic_stack_balances_up_to_a_reach_of_one_with_any_brick(rules):
    stacks = (lab.generate("harmonic", [rules], bricks=7, reach=reach) for reach in (1, 1.005))
    assert list(map(verdict, stacks)) == ["stands", "falls"]


def test_random_towers_never_overlap_and_some_of_them_stand():
    towers = [lab.generate("random", bricks=6, seed=seed) for seed in range(40)]
    assert not any(list(overlaps(tower.bodies, 1e-6)) for tower in towers)
    assert set(map(verdict, towers)) == {"stands", "falls"}
    assert lab.generate("random", bricks=6, seed=0) == towers[0] != towers[1]


def test_a_large_random_tower_has_no_overlap_either():
    assert not list(overlaps(lab.generate("random", bricks=300, spread=1).bodies, 1e-6))


@pytest.mark.parametrize(
    ("generator", "parameters", "cause"),
    [
        ("harmonik", {}, "Did you mean 'harmonic'"),
        ("column", {"reach": 1}, "unknown key 'reach'"),
        ("column", {"bricks": 10**9}, "less than 2000"),
        ("diamond", {"width": 2.5}, "a whole number"),
    ],
)
def test_a_wrong_generator_or_parameter_is_refused(generator, parameters, cause):
    with pytest.raises(BadInput, match=cause):
        lab.generate(generator, **parameters)


def test_a_wall_has_straight_ends_and_no_joint_over_another():
    wall = lab.generate("wall", courses=4, width=3, gap_mm=2)
    courses = {}
    for body in wall.bodies[1:]:
        courses.setdefault(body.at[2], []).append((body.bounds[0][0], body.bounds[1][0]))
    assert [(len(c), c[0][0], c[-1][1]) for c in courses.values()] == [
        (count, -114.5, 114.5) for count in (3, 4, 3, 4)
    ]
    assert [c[0][1] for c in courses.values()] == [-39.5, -78, -39.5, -78]
    margin = lab.judge(wall, margin=True).margin
    assert margin.tilt_deg == pytest.approx(math.degrees(math.atan(25 / 60)), abs=0.2)


@pytest.mark.parametrize(("gap_mm", "last"), [(30, 4), (80, 1)])
def test_dominoes_fall_as_far_as_each_reaches_the_next(gap_mm, last):
    judged = lab.judge(lab.generate("dominoes", bricks=4, gap_mm=gap_mm))
    assert judged.moved == tuple(range(1, last + 1))


@pytest.mark.parametrize("radius_mm", [100, 10_000])
def test_an_arch_of_any_size_needs_the_published_thickness(radius_mm):
    arches = (
        lab.generate("arch", voussoirs=36, radius_mm=radius_mm, thickness=thickness)
        for thickness in (0.106, 0.109)
    )
    assert list(map(verdict, arches)) == ["falls", "stands"]
