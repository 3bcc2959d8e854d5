"""The motion in which bodies give way, and the contacts that this motion makes."""

import numpy as np

from physics.balance import Balance, bears_on_its_base
from physics.body import Body
from physics.contacts import Contact, in_order
from physics.equilibrium import Proof
from physics.geometry import gaps_along, separation
from physics.patches import patch_of_edges
from physics.tolerances import GRAZE, SAME_FACE_COSINE
from physics.vectors import DOWN, Array, Vector, as_vector, cross

_NEARER_WAY, _FURTHER_WAY = 0, 1


def mechanism_of(balance: Balance, gravity: Vector = DOWN) -> Array | None:
    """The motion in which the bodies begin to give way, or None if none is proved.

    Each body has a row: its centre of mass's velocity, then its spin in radians. The fastest
    corner goes about 1 mm.
    """
    bodies, motions = balance.bodies, {}
    for leader in balance.floating:
        motions[leader] = np.array([*gravity, 0.0, 0.0, 0.0]), np.zeros(3)
    for part in reversed(balance.parts):
        base, members, _ = part.cluster
        if base in motions:
            row, at = motions[base]
            if not bears_on_its_base(part.cluster):  # It is pushed aside, and drops all the same.
                velocity = row[:3] + cross(row[3:], np.array(part.centre(*members)) - at)
                row = row + np.array([*gravity, 0, 0, 0]) * (1 + np.linalg.norm(velocity))
            motions.update(dict.fromkeys(members, (row, at)))
        elif movers := part.giving_way(gravity, only_proved=True):
            rows = part.equilibrium(gravity).motion
            rows = rows / (np.abs(rows).max() or 1.0)
            rows[:, 3:] /= part.springs.radii_mm[:, None]
            found = zip(members, rows, part.springs.centres, strict=True)
            motions.update({member: (row, at) for member, row, at in found if member in movers})
    if not motions:
        return None
    motion = np.zeros((len(bodies), 6))
    for leader, (row, centre) in motions.items():
        for piece in balance.pieces[leader]:
            arm = bodies[piece].centre_of_mass - centre
            motion[piece] = *(row[:3] + cross(row[3:], arm)), *row[3:]
    speeds, spins = np.linalg.norm(motion.reshape(-1, 2, 3), axis=2).T
    scaled: Array = motion / ((speeds + spins * [body.radius_mm for body in bodies]).max() or 1)
    return scaled


def with_edges_caught(balance: Balance, gravity: Vector = DOWN) -> Balance:
    """The balance, with a contact wherever giving way would run one edge into another.

    Bodies that meet edge to edge can pass each other on either side, and no one contact says
    that. So they get one only once a motion takes neither way. A real edge may be turned aside
    to either, so the bodies stand only if they do so both ways.
    """
    caught = _caught(balance, gravity, _NEARER_WAY)
    if caught is not balance and caught.prove(gravity) is Proof.STANDS:
        return _caught(balance, gravity, _FURTHER_WAY)
    return caught


def _caught(balance: Balance, gravity: Vector, way: int) -> Balance:
    bodies = balance.bodies
    while balance.passing and balance.prove(gravity) is Proof.FALLS:
        moving = balance.giving_way(gravity, only_proved=True)
        is_near_an_edge = any(moving.intersection(contact[:2]) for contact in balance.passing)
        if not is_near_an_edge or (motion := mechanism_of(balance, gravity)) is None:
            break
        settings, contacts = balance.settings.fitted_to(bodies), []
        for contact in balance.passing:
            first, second = (bodies[index] for index in contact[:2])
            touch_mm, rows = settings.touch_between(first, second), motion[list(contact[:2])]
            if rows.any() and (ways := _ways_past(first, second, rows, touch_mm)):
                contact = Contact(*contact[:2], *patch_of_edges(first, second, ways[way], touch_mm))
            contacts.append(contact)
        if not any(contact.points for contact in contacts):
            break
        contacts = in_order(balance.contacts + contacts)
        balance = Balance(bodies, contacts, balance.settings, balance.ignored, balance.parts)
    return balance


def _ways_past(
    first: Body, second: Body, rows: Array, touch_mm: float
) -> tuple[Vector, Vector] | None:
    """If a motion of `touch_mm` drives two bodies into each other, the two faces between them.

    The first is that along which they would overlap least.
    """
    one, other = (
        body.advanced(touch_mm * row, body.centre_of_mass)
        for body, row in zip((first, second), rows, strict=True)
    )
    graze_mm = GRAZE * touch_mm
    gap_mm, normal = separation(one, other, -graze_mm, graze_mm)
    if gap_mm >= -graze_mm or gap_mm >= separation(first, second)[0] - graze_mm:
        return None
    faces = np.concatenate([first.hull.normals, -second.hull.normals])
    faces = faces[gaps_along(first.hull, second.hull, faces) > -touch_mm]
    if not len(faces):
        return normal, normal
    cosines = faces @ normal
    # The motion has turned the nearer face a little.
    nearer = as_vector(faces[cosines.argmax()]) if cosines.max() > SAME_FACE_COSINE else normal
    return nearer, as_vector(faces[cosines.argmin()])
