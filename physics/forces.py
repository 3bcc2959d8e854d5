"""The contact forces of a standing structure."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from physics.body import TABLE, Body
from physics.cluster_balance import ClusterBalance
from physics.contacts import Contact
from physics.settings import PhysicsSettings
from physics.statics import balance_of
from physics.vectors import DOWN, Array, Vector, as_vector

# A contact that pushes less than this is left out. As a share of the lighter body's weight.
_LEAST_FORCE = 2e-3


@dataclass(frozen=True, slots=True)
class ContactForce:
    """What `first`, which may be the table, exerts on `second`, at the centre of pressure."""

    first: int
    second: int
    point: Vector
    force_g: Vector  # As the weight of so many grams.


class CornerForces(NamedTuple):
    """What a contact's first body exerts on its second, with a row for each point."""

    contact: Contact
    points: Array
    forces_g: Array


def contact_forces(
    bodies: Sequence[Body], settings: PhysicsSettings, gravity: Vector = DOWN
) -> tuple[ContactForce, ...]:
    """One force for each contact among the bodies that are proved to stand.

    Rigid bodies can share a load in many ways. This is the way that equal springs would.
    """
    forces = []
    for contact, points, forces_g in corner_forces(bodies, settings, gravity):
        first, second, normal, outline = contact
        pushes_g = forces_g @ normal
        lighter_g = min(bodies[index].mass_g for index in (first, second) if index != TABLE)
        if pushes_g.sum() > _LEAST_FORCE * lighter_g:
            point = pushes_g @ points / pushes_g.sum()
            if settings.in_plane_xz:
                point[1] = np.mean(outline, axis=0)[1]
            forces.append(ContactForce(first, second, as_vector(point), as_vector(forces_g.sum(0))))
    return tuple(sorted(forces, key=lambda force: (force.first, force.second)))


def corner_forces(
    bodies: Sequence[Body], settings: PhysicsSettings, gravity: Vector = DOWN
) -> Iterator[CornerForces]:
    """The forces that `contact_forces` sums. Only these show the friction against twisting."""
    for part in balance_of(bodies, settings, gravity).standing(gravity).parts:
        if part.is_single:
            yield _on_one_joint(part, gravity)
        else:
            for each in part.with_forces(gravity):
                yield from _of_springs(each, gravity)


def _on_one_joint(part: ClusterBalance, gravity: Vector) -> CornerForces:
    _, (member,), (joint,) = part.cluster
    weight, centre = np.array(part.loads(gravity)[member][:3]), np.array(part.centre(member))
    along = (joint.points[0] - centre) @ joint.normal / (weight @ joint.normal)
    force_g = (weight if member == joint.first else -weight) + 0.0
    return CornerForces(joint.contact, np.array([centre + along * weight]), force_g[None])


def _of_springs(part: ClusterBalance, gravity: Vector) -> Iterator[CornerForces]:
    springs, start = part.springs, 0
    along_axes_g = part.equilibrium(gravity).forces * springs.unit_g
    forces_g = (along_axes_g[:, None] @ springs.axes)[:, 0]
    for joint, size in zip(part.cluster.joints, springs.sizes, strict=True):
        end = start + size
        yield CornerForces(joint.contact, springs.points[start:end], forces_g[start:end])
        start = end
