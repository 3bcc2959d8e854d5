"""Shares loads among level joints so that each passes inside its own, in many copies at once.

Loads flow through the joints as through a network, so they stay balanced if any load is sent round
a ring of joints. That each passes inside its joint is a set of linear inequalities in those loads.
They are solved by Han's method: Newton steps on the sum of the squares of what is violated.
"""

import numpy as np

from physics.vectors import Array, Indexes, Mask

# Most copies that can be proved are so within five steps.
_MOST_STEPS = 12
# The steps aim for this many times the room that a proof needs, and so reach that sooner.
_AIM = 3
# Keeps a step finite, and short, in the directions that no violated side has a say in.
_DAMPING = 1e-6


def can_be_shared(ends: Indexes, sides: Array, loads: Array, room_mm: Array) -> Mask:
    """For each copy, whether loads were found that pass inside their joints by `room_mm`.

    `ends` has each joint's lower and upper body, with `TABLE` for any that is fixed. `loads`
    balance the bodies. They and `sides` go by copy and then by joint, as in `copy_verdicts`.
    """
    rings = _rings(ends)
    ring_pairs = np.einsum("ja,jb->abj", rings, rings).reshape(-1, len(rings))
    count = rings.shape[1]
    sides, loads, size_mm = _centred(sides, loads)
    sides[..., 2] += (room_mm / size_mm)[:, None, None]
    spare = ((_AIM - 1) * room_mm / size_mm)[:, None, None]
    is_proved, copies = np.zeros(len(loads), bool), np.arange(len(loads))
    for _ in range(_MOST_STEPS):
        outside = (sides @ loads[..., None])[..., 0]
        fits = (outside.max(axis=(1, 2)) <= 0) & (loads[..., 2].min(axis=1) >= 0)
        is_proved[copies[fits]] = True
        if fits.all():
            break
        copies, sides, loads, spare = copies[~fits], sides[~fits], loads[~fits], spare[~fits]
        violations = np.maximum(outside[~fits] + spare, 0)
        active = (sides * (violations > 0)[..., None]).swapaxes(2, 3)
        gradients = rings.T @ (active @ violations[..., None])[..., 0]
        blocks = (active @ sides + _DAMPING * np.eye(3)).reshape(len(copies), -1, 9)
        hessians = (ring_pairs @ blocks).reshape(-1, count, count, 3, 3).swapaxes(2, 3)
        hessians = hessians.reshape(-1, 3 * count, 3 * count)
        steps = np.linalg.solve(hessians, gradients.reshape(-1, 3 * count, 1))
        loads = loads - rings @ steps.reshape(-1, count, 3)
    return is_proved


def _rings(ends: Indexes) -> Array:
    """Columns that span the loads on the joints that leave every body balanced."""
    bodies = np.unique(ends[:, 1])[:, None]
    incidence = (ends[:, 0] == bodies).astype(float) - (ends[:, 1] == bodies)
    return np.linalg.svd(incidence)[2][len(bodies) :].T


def _centred(sides: Array, loads: Array) -> tuple[Array, Array, Array]:
    """Both about the middle of each copy's loads, in its size and its mean load. And that size."""
    total = loads.sum(axis=1)
    centres = (total[:, :2] / total[:, 2:])[:, None]
    offsets = sides[..., 2] + (sides[..., :2] @ centres[..., None])[..., 0]
    size_mm = np.abs(offsets).mean(axis=(1, 2))
    moments = (loads[..., :2] - loads[..., 2:] * centres) / size_mm[:, None, None]
    loads = np.concatenate([moments, loads[..., 2:]], axis=2) * loads.shape[1] / total[:, None, 2:]
    offsets /= size_mm[:, None, None]
    return np.concatenate([sides[..., :2], offsets[..., None]], axis=3), loads, size_mm
