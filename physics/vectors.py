"""Vectors and turns as plain tuples, which records can store and which are quick one at a time."""

import math

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Indexes = NDArray[np.intp]
Mask = NDArray[np.bool_]
Vector = tuple[float, float, float]
Quat = tuple[float, float, float, float]  # x, y, z, w
Rows = tuple[Vector, Vector, Vector]

ORIGIN: Vector = (0.0, 0.0, 0.0)
UP: Vector = (0.0, 0.0, 1.0)
DOWN: Vector = (0.0, 0.0, -1.0)
NO_TURN: Quat = (0.0, 0.0, 0.0, 1.0)

_NEXT = np.array([1, 2, 0])
_PREVIOUS = np.array([2, 0, 1])


def as_vector(values: Array) -> Vector:
    """An array of three numbers as a tuple of plain floats."""
    x, y, z = values.tolist()
    return (x, y, z)


def opposite(vector: Vector) -> Vector:
    return (-vector[0], -vector[1], -vector[2])


def dot(one: Vector, other: Vector) -> float:
    return one[0] * other[0] + one[1] * other[1] + one[2] * other[2]


def cross(first: Array, second: Array) -> Array:
    """Like `numpy.cross`, whose checks cost more than the product for our small arrays."""
    ahead = first.take(_NEXT, -1) * second.take(_PREVIOUS, -1)
    return ahead - first.take(_PREVIOUS, -1) * second.take(_NEXT, -1)


def unit(vectors: Array) -> Array:
    """Each vector scaled to length 1."""
    lengths: Array = np.sqrt((vectors * vectors).sum(axis=-1, keepdims=True))
    return vectors / lengths


def across(normals: Array) -> Array:
    """A unit vector at right angles to each normal."""
    return unit(cross(normals, np.eye(3)[np.abs(normals).argmin(axis=-1)]))


def frame_about(normal: Vector) -> Array:
    """Right-handed axes, as rows, whose z is a unit normal."""
    x, y, z = normal
    sign = math.copysign(1.0, z)
    factor = -1 / (sign + z)
    mixed = x * y * factor
    first = (1 + sign * x * x * factor, sign * mixed, -sign * x)
    return np.array((first, (mixed, sign + y * y * factor, -y), normal))


def turn_about(axis: Vector, angle_deg: float) -> Quat:
    """The anticlockwise turn about an axis that points at the viewer."""
    half = math.radians(angle_deg) / 2
    scale = math.sin(half) / math.hypot(*axis)
    return (axis[0] * scale, axis[1] * scale, axis[2] * scale, math.cos(half))


def yaw_quat(yaw_deg: float) -> Quat:
    """The anticlockwise turn, seen from above."""
    return turn_about(UP, yaw_deg)


def compose(then: Quat, first: Quat) -> Quat:
    """The turn `first`, followed by the turn `then`."""
    ax, ay, az, aw = then
    bx, by, bz, bw = first
    return (
        aw * bx + ax * bw + ay * bz - az * by,
        aw * by - ax * bz + ay * bw + az * bx,
        aw * bz + ax * by - ay * bx + az * bw,
        aw * bw - ax * bx - ay * by - az * bz,
    )


def inverse(quat: Quat) -> Quat:
    """The turn that undoes this one."""
    return (-quat[0], -quat[1], -quat[2], quat[3])


def normalised(quat: Quat) -> Quat:
    x, y, z, w = (part / math.hypot(*quat) for part in quat)
    return (x, y, z, w)


def rotation_rows(quat: Quat) -> Rows:
    """The rotation matrix. The quaternion need not have length 1, so rounding it is harmless."""
    x, y, z, w = quat
    scale = 2 / (x * x + y * y + z * z + w * w)
    return (
        (1 - scale * (y * y + z * z), scale * (x * y - z * w), scale * (x * z + y * w)),
        (scale * (x * y + z * w), 1 - scale * (x * x + z * z), scale * (y * z - x * w)),
        (scale * (x * z - y * w), scale * (y * z + x * w), 1 - scale * (x * x + y * y)),
    )


def rotate(quat: Quat, vector: Vector) -> Vector:
    """The vector after the turn."""
    x, y, z = (a * vector[0] + b * vector[1] + c * vector[2] for a, b, c in rotation_rows(quat))
    return (x, y, z)
