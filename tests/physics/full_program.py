"""The textbook program with every friction ray from the start, to check the short cuts against."""

import highspy
import numpy as np

from physics import TABLE, find_contacts

RAYS = 24


def balances_in_full(bodies, settings, gravity=(0, 0, -1), friction_scale=1.0):
    columns = [
        _column(bodies, contact, np.array(point), push)
        for contact in find_contacts(bodies, settings)
        for push in _pushes(contact, friction_scale * _friction(contact, bodies, settings))
        for point in contact.points
    ]
    is_free = np.repeat([not body.fixed for body in bodies], 6)
    needed = -np.outer([body.mass_g for body in bodies], (*gravity, 0, 0, 0)).ravel()[is_free]
    matrix = np.array(columns).reshape(-1, len(is_free))[:, is_free]
    matrix = np.vstack([matrix, np.eye(len(needed)), -np.eye(len(needed))])
    costs = (np.arange(len(matrix)) >= len(columns)).astype(float)

    highs = highspy.Highs()
    highs.setOptionValue("output_flag", False)
    highs.setOptionValue("threads", 1)
    highs.addRows(len(needed), needed, needed, 0, [], [], [])
    owners, rows = matrix.nonzero()
    starts = np.searchsorted(owners, np.arange(len(matrix)))
    limits = np.zeros(len(matrix)), np.full(len(matrix), np.inf)
    highs.addCols(len(matrix), costs, *limits, len(rows), starts, rows, matrix[owners, rows])
    highs.run()
    return highs.getObjectiveValue() < 1e-4


def _friction(contact, bodies, settings):
    if contact.first == TABLE:
        return settings.friction.on_table(bodies[contact.second])
    return settings.friction.between(bodies[contact.first], bodies[contact.second])


def _pushes(contact, friction):
    normal = np.array(contact.normal)
    across = np.cross(normal, (0.3, 0.7, 0.1))
    across /= np.linalg.norm(across)
    angles = np.arange(RAYS if friction else 1)[:, None] * 2 * np.pi / RAYS
    return normal + friction * (np.cos(angles) * across + np.sin(angles) * np.cross(normal, across))


def _column(bodies, contact, point, push):
    column = np.zeros((len(bodies), 6))
    for index, sign in ((contact.first, -1), (contact.second, 1)):
        if index != TABLE:
            (x, y, z), (u, v, w) = (point - bodies[index].centre_of_mass) / 40, sign * push
            column[index] = u, v, w, y * w - z * v, z * u - x * w, x * v - y * u
    return column.ravel()
