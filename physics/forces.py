"""The contact forces of a standing structure."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from physics.body import Body
from physics.cluster_balance import ClusterBalance
from physics.settings import PhysicsSettings
from physics.statics import balance_of
from physics.vectors import DOWN, Array, Vector, as_vector

# As a share of the lighter body's weight.
_LEAST_FORCE = 2e-3


@dataclass(frozen=True, slots=True)
class ContactForce:
    """What `first`, which may be the table, exerts on `second`, at the centre of pressure."""

    first: int
    second: int
    point: Vector
    force_g: Vector  # As the weight of so many grams.


def contact_forces(
    bodies: Sequence[Body], settings: PhysicsSettings, gravity: Vector = DOWN
) -> tuple[ContactForce, ...]:
    """Forces that balance all that can stand. Bodies that would fall are left out.

    Rigid bodies can share a load in many ways. This is the way that equal springs would.
    """
    forces = []
    for part in balance_of(bodies, settings).standing(gravity).parts:
        resultants = _on_one_joint if part.is_single else _of_springs
        for joint, (point, force) in zip(
            part.cluster.joints, resultants(part, gravity), strict=True
        ):
            first, second, _, points = joint.contact
            if settings.in_plane_xz:
                point[1] = np.mean(points, axis=0)[1]
            if force @ joint.normal > _LEAST_FORCE * min(bodies[i].mass_g for i in (first, second)):
                forces.append(ContactForce(first, second, as_vector(point), as_vector(force)))
    return tuple(sorted(forces, key=lambda force: (force.first, force.second)))


def _on_one_joint(part: ClusterBalance, gravity: Vector) -> Iterator[tuple[Array, Array]]:
    _, (member,), (joint,) = part.cluster
    weight, centre = np.array(part.loads(gravity)[member][:3]), np.array(part.centre(member))
    along = (joint.points[0] - centre) @ joint.normal / (weight @ joint.normal)
    yield centre + along * weight, (weight if member == joint.first else -weight) + 0.0


def _of_springs(part: ClusterBalance, gravity: Vector) -> Iterator[tuple[Array, Array]]:
    springs = part.springs
    along_axes = part.equilibrium(gravity).forces[: len(springs.points)] * springs.unit_g
    pushes, forces = along_axes[:, :1], (along_axes[:, None] @ springs.axes)[:, 0]
    sums = np.zeros((len(part.cluster.joints), 7))
    np.add.at(sums, springs.joint_of, np.hstack([forces, springs.points * pushes, pushes]))
    return ((row[3:6] / (row[6] or 1.0), row[:3]) for row in sums)
