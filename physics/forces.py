"""The contact forces of a standing structure, for drawing."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from physics.body import Body
from physics.contacts import Contact, find_contacts
from physics.grips import Grips
from physics.settings import PhysicsSettings
from physics.statics import whole_program
from physics.vectors import Array, Indexes, Vector, as_vector

_LEAST_FORCE_G = 1e-3
# Evening out solves dense systems of six rows a body. Past this many bodies it is skipped.
_MOST_BODIES_EVENED = 150
_EVENING_ROUNDS = 40
_IMBALANCE = 1e-7
_DAMPING = 1e-9
_HALVINGS = 30


@dataclass(frozen=True, slots=True)
class ContactForce:
    """What `first`, which may be the table, exerts on `second`, at the centre of pressure."""

    first: int
    second: int
    point: Vector
    force_g: Vector  # As the weight of so many grams.


def contact_forces(bodies: Sequence[Body], settings: PhysicsSettings) -> tuple[ContactForce, ...]:
    """Forces that balance all that can stand. Bodies that would fall are left out.

    Rigid bodies can share a load in many ways. This is the most even way, much as springs would.
    """
    contacts = find_contacts(bodies, settings)
    program = whole_program(bodies, contacts, settings)
    program.shed(program.weights())
    if not program.free:
        return ()
    grips, pushes, amounts = program.pushes()
    if len(program.free) <= _MOST_BODIES_EVENED:
        matrix = _balance_matrix(program.grips, grips, pushes, sorted(program.free), len(bodies))
        amounts = _evened(matrix, amounts / program.unit_g) * program.unit_g
    return _resultants(contacts, program.grips, grips, pushes * amounts[:, None])


def _balance_matrix(
    table: Grips, grips: Indexes, pushes: Array, free: list[int], count: int
) -> Array:
    columns = np.zeros((len(grips), count + 1, 6))
    columns[np.arange(len(grips))[:, None], table.bodies[grips]] = table.wrenches(grips, pushes)
    matrix = columns[:, free].reshape(len(grips), -1).T
    used: Array = matrix[matrix.any(axis=1)]
    return used


def _evened(matrix: Array, amounts: Array) -> Array:
    """The pushes with the same effect and the least sum of squares, by Newton's method."""
    effect = matrix @ amounts

    def energy(sinking: Array) -> float:
        pushes = (sinking @ matrix).clip(0.0)
        return float(pushes @ pushes / 2 - effect @ sinking)

    sinking = np.zeros(len(matrix))
    for _ in range(_EVENING_ROUNDS):
        pressure = sinking @ matrix
        imbalance = effect - matrix @ pressure.clip(0.0)
        if np.abs(imbalance).max() < _IMBALANCE * np.abs(amounts).max():
            return pressure.clip(0.0)
        pressed = matrix[:, pressure >= 0]
        step = np.linalg.solve(pressed @ pressed.T + _DAMPING * np.eye(len(matrix)), imbalance)
        sinking = min((sinking + step / 2**halving for halving in range(_HALVINGS)), key=energy)
    return amounts


def _resultants(
    contacts: Sequence[Contact], table: Grips, grips: Indexes, forces: Array
) -> tuple[ContactForce, ...]:
    pressing = (forces * table.normals[grips]).sum(axis=1, keepdims=True)
    sums = np.zeros((len(contacts), 7))
    np.add.at(
        sums, table.contact[grips], np.hstack([forces, table.points[grips] * pressing, pressing])
    )
    return tuple(
        ContactForce(*contact[:2], as_vector(row[3:6] / row[6]), as_vector(row[:3]))
        for contact, row in zip(contacts, sums, strict=True)
        if row[6] > _LEAST_FORCE_G
    )
