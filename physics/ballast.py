"""Inertia that is lent to light bodies while a heavy one bears on them.

pybullet's solver passes a push from body to body, a little with each round, and a body that is far
lighter than its load passes on almost nothing: it is squeezed into whatever is beneath. With a
small share of the heavy body's inertia it holds. Its weight stays its own.
"""

import numpy as np
from numpy.typing import NDArray

from physics.bullet_bodies import BASE_LINK, BulletBodies
from physics.bullet_units import GRAVITY, TICK_S
from physics.live_bodies import LiveBodies
from physics.rigid_bodies import RigidBody
from physics.vectors import Array, Vector

# The solver bears a body this many times heavier than all that is under it.
BEARABLE_RATIO = 20


class Ballast:
    def __init__(self, made: BulletBodies) -> None:
        self.is_lent = False
        self._made = made
        self._inertial_g: dict[int, float] = {}  # By leader, for those that were ever lent any.
        self._borrowers: list[RigidBody] = []
        self._live: LiveBodies | None = None
        self.is_uneven = False

    def forget(self, rigid: RigidBody) -> None:
        """Call it when a body is released, which gives it its own mass."""
        self._inertial_g.pop(rigid.pieces[0], None)

    def lend(self, live: LiveBodies, travel_mm: Array) -> None:
        """Gives each live body the inertia that it needs for the next tick."""
        if live is self._live and not (self.is_uneven or self.is_lent):
            return
        wanted_g = masses_g = [rigid.mass_g for rigid in live.rigid]
        self._live, self.is_uneven = live, max(masses_g) > BEARABLE_RATIO * min(masses_g)
        if self.is_uneven:
            reach = 2 * travel_mm[live.pieces] / self._made.units.mm + GRAVITY * TICK_S**2
            least, most = live.boxes(reach)
            meeting = np.asarray((least[:, :, None] <= most[:, None]).all(axis=0))
            heights = (least[2] + most[2]) / 2
            wanted_g = inertial_masses(np.array(masses_g), heights, meeting & meeting.T).tolist()
        self._borrowers = []
        for rigid, mass_g in zip(live.rigid, wanted_g, strict=True):
            if mass_g != self._inertial_g.get(rigid.pieces[0], rigid.mass_g):
                self._inertial_g[rigid.pieces[0]] = mass_g
                self._made.weigh(rigid, mass_g)
            if mass_g > rigid.mass_g:
                self._borrowers.append(rigid)
        self.is_lent = bool(self._borrowers)

    def take_weight_off(self, gravity: Vector) -> None:
        """Cancels the weight of the lent inertia, for one step."""
        made = self._made
        for rigid in self._borrowers:
            lift = (rigid.mass_g - self._inertial_g[rigid.pieces[0]]) / made.units.g * GRAVITY
            force, body_id = [part * lift for part in gravity], made.id_of(rigid)
            centre, _ = made.call("getBasePositionAndOrientation", body_id)
            made.call(
                "applyExternalForce", body_id, BASE_LINK, force, centre, made.bullet.WORLD_FRAME
            )


def inertial_masses(masses_g: Array, heights: Array, meeting: NDArray[np.bool_]) -> Array:
    """The mass that each body should seem to have, passed down from the highest.

    `meeting` says of each pair of live bodies whether they may touch within a tick.
    """
    inertial_g = masses_g.copy()
    passed_g = masses_g / BEARABLE_RATIO
    is_over = meeting & (heights < heights[:, None])
    if not (is_over & (masses_g < passed_g[:, None])).any():
        return inertial_g
    for upper in np.argsort(-heights, kind="stable").tolist():
        beneath = np.flatnonzero(is_over[upper])
        if len(beneath):
            share_g = passed_g[upper] / len(beneath)
            passed_g[beneath] += share_g * (masses_g[beneath] < passed_g[upper])
            inertial_g[beneath] = np.maximum(masses_g[beneath], passed_g[beneath])
    return inertial_g
