"""The solver's work, in counts with a third to spare. More would leave large clusters undecided."""

import pytest

from physics import cluster_balance, tilt_margin
from physics.statics import balance_of
from physics.vectors import DOWN
from scripts.benchmarks.structures import arch, leaning_row, vault
from tests.physics.pieces import SETTINGS, diamond, rearranged


@pytest.mark.parametrize(
    ("bodies", "most_steps"),
    [
        (leaning_row(10), 3),
        (arch(0.2, 9), 4),
        (arch(0.08, 9), 17),
        (diamond(5), 24),
        (diamond(7), 27),
    ],
)
def test_newton_s_method_ends_in_few_steps(bodies, most_steps):
    largest = max(balance_of(bodies, SETTINGS).parts, key=lambda part: len(part.cluster.members))
    assert largest.equilibrium(DOWN).steps <= most_steps


# The vault's rings slide on each other, so it is also searched for notches.
@pytest.mark.parametrize(
    ("bodies", "most_trials", "most_steps"), [(arch(0.15, 12), 23, 280), (vault(3, 9), 85, 1180)]
)
def test_a_margin_takes_few_trials(bodies, most_trials, most_steps, monkeypatch):
    solve, solved = cluster_balance.equilibrium, []

    def counting(*arguments):
        solved.append(solve(*arguments))
        return solved[-1]

    monkeypatch.setattr(cluster_balance, "equilibrium", counting)
    assert tilt_margin(rearranged(bodies, 1, 9), SETTINGS).tilt_deg
    assert len(solved) <= most_trials
    assert sum(each.steps for each in solved) <= most_steps
