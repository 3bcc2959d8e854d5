"""Finds upright pushes that carry some bodies on their level joints.

They need no friction, so no motion of the bodies can gain from their weight. That proves that they
stand, whatever else touches them. Load paths find most. Where a body needs a counterweight, the
pushes at the joints' corners are the unknowns of a linear program, which Clarabel solves.
"""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from physics.body import Body
from physics.cone_program import solver_options
from physics.load_paths import NO_LOAD, Load, Order, hands_down

# Shares of a body's radius and of its weight, by which a load may miss its support or stay
# unbalanced. They allow for rounding, and are well inside what a verdict allows.
MISS, _UNBALANCED = 1e-7, 1e-6

# For each body: the loads that are handed to it, and by whom.
Handed = dict[int, list[tuple[int, Load]]]
# A member's first equation, the x and y about which its moments are taken, and its radius.
_Frame = tuple[int, float, float, float]


def upright_forces(
    order: Order, loads: Mapping[int, Load], bodies: Mapping[int, Body]
) -> Handed | None:
    """What the members hand to each other and to their supports. None if no balance is found.

    `loads` has an upright load for each member, and `bodies` one of its pieces, to set the scale.
    """
    handed: Handed = {s.lower: [] for _, supports in order for s in supports}
    miss_mm = MISS * min(bodies[member].radius_mm for member in loads)
    nothing = dict.fromkeys(handed, NO_LOAD)
    if hands_down(order, {**nothing, **loads}, miss_mm, handed):
        return handed
    has_counterweights = not handed.keys().isdisjoint(loads)
    return _by_linear_program(order, loads, bodies) if has_counterweights else None


def _by_linear_program(
    order: Order, loads: Mapping[int, Load], bodies: Mapping[int, Body]
) -> Handed | None:
    """Each member has three equations: for its load, and for that load's moments about it."""
    import clarabel
    from scipy import sparse

    frames: dict[int, _Frame] = {}
    wanted_g: list[float] = []
    for member, (_, _, fz, mx, my, _) in loads.items():
        (x, y, _), radius_mm = bodies[member].at, bodies[member].radius_mm
        frames[member] = (len(wanted_g), x, y, radius_mm)
        wanted_g += (-fz, (my + fz * x) / radius_mm, (fz * y - mx) / radius_mm)
    matrix, unit_g = _conditions(order, frames), max(wanted_g[::3])
    equations, corners = len(wanted_g), matrix.shape[1]
    limits = np.array(wanted_g + [0.0] * corners) / unit_g
    cones = [clarabel.ZeroConeT(equations), clarabel.NonnegativeConeT(corners)]
    no_cost = sparse.csc_array((corners, corners)), np.zeros(corners)
    found = clarabel.DefaultSolver(*no_cost, matrix, limits, cones, solver_options()).solve()
    # The forces are checked here, so the proof does not depend on what the solver says of them.
    pushes_g = unit_g * np.maximum(found.x, 0.0)
    unbalanced_g = np.abs((matrix @ pushes_g)[:equations] - wanted_g).reshape(-1, 3).max(axis=1)
    is_balanced = all(unbalanced_g <= [_UNBALANCED * bodies[member].mass_g for member in loads])
    return _handed_by(order, iter(pushes_g.tolist())) if is_balanced else None


def _conditions(order: Order, frames: Mapping[int, _Frame]) -> Any:
    """A sparse matrix with a column for each corner. Under the equations, rows forbid pulling."""
    from scipy import sparse

    values: list[float] = []
    rows: list[int] = []
    starts, last_row = [0], 3 * len(frames) - 1
    for member, supports in order:
        for joint, lower, _, _ in supports:
            sides = [(frames[member], 1.0)]
            if lower in frames:
                sides = sorted([*sides, (frames[lower], -1.0)])
            for u, v, _ in joint.points:
                for (row, x, y, radius_mm), sense in sides:
                    values += (sense, sense * (u - x) / radius_mm, sense * (v - y) / radius_mm)
                    rows += (row, row + 1, row + 2)
                values.append(-1.0)
                rows.append(last_row := last_row + 1)
                starts.append(len(rows))
    return sparse.csc_array((values, rows, starts), (last_row + 1, len(starts) - 1))


def _handed_by(order: Order, pushes_g: Iterator[float]) -> Handed:
    """Sums the pushes at each joint's corners."""
    handed: Handed = {}
    for member, supports in order:
        for joint, lower, _, _ in supports:
            fz = mx = my = 0.0
            for (x, y, _), push_g in zip(joint.points, pushes_g, strict=False):
                fz, mx, my = fz - push_g, mx - push_g * y, my + push_g * x
            handed.setdefault(lower, []).append((member, (0.0, 0.0, fz, mx, my, 0.0)))
    return handed
