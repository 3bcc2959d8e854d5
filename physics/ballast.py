"""Inertia that is lent to light bodies while a heavy one bears on them.

pybullet's solver passes a push from body to body, a little with each round, and a body that is far
lighter than its load passes on almost nothing: it is squeezed into whatever is beneath. With a
small share of the heavy body's inertia it holds. Its weight stays its own.
"""

import numpy as np
from numpy.typing import NDArray

from physics.vectors import Array

# The solver bears a body this many times heavier than all that is under it.
BEARABLE_RATIO = 20


def inertial_masses(masses_g: Array, heights_mm: Array, meeting: NDArray[np.bool_]) -> Array:
    """`meeting` says of each pair of live bodies whether they may touch within a tick."""
    inertial_g = masses_g.copy()
    passed_g = masses_g / BEARABLE_RATIO
    is_over = meeting & (heights_mm < heights_mm[:, None])
    if not (is_over & (masses_g < passed_g[:, None])).any():
        return inertial_g
    for upper in np.argsort(-heights_mm, kind="stable").tolist():
        beneath = np.flatnonzero(is_over[upper])
        if len(beneath):
            share_g = passed_g[upper] / len(beneath)
            passed_g[beneath] += share_g * (masses_g[beneath] < passed_g[upper])
            inertial_g[beneath] = np.maximum(masses_g[beneath], passed_g[beneath])
    return inertial_g
