"""Against answers that our own method did not make. docs/validation.md has the sources."""

import pytest

from physics import MaterialFriction, PhysicsSettings, quick_verdict
from scripts.benchmarks import theory
from scripts.benchmarks.leaning import leaning_structure

# Whether seeds 0, 1, 2 ... stand in MuJoCo with stiff contacts, so that no test needs MuJoCo.
# `python -m scripts.benchmarks.second_opinion 140 --labels` prints them.
MUJOCO_STANDS = (
    "1011100110001110111011111110111011010100110100010111110010011100010110"
    "1010110101111010100101001011101111110111111001011111110011110110001110"
)


@pytest.mark.parametrize("topic", theory.TOPICS)
def test_our_answers_match_closed_forms_and_published_values(topic):
    checks = list(topic())
    assert checks
    for name, ours, theirs, tolerance in checks:
        assert ours == pytest.approx(theirs, rel=tolerance), name


def test_leaning_structures_get_mujocos_verdicts():
    differing = []
    for seed, label in enumerate(MUJOCO_STANDS):
        _, bodies, friction = leaning_structure(seed)
        settings = PhysicsSettings(MaterialFriction(friction, friction, friction))
        if quick_verdict(bodies, settings) != (label == "1"):
            differing.append(seed)
    # In the first five a piece that is pinned to a wall slips in MuJoCo, and not in pybullet. In
    # the last MuJoCo holds a brick in the air between two fixed walls.
    assert differing == [6, 27, 34, 48, 125, 132]
