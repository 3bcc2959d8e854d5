"""A fall as a short film that a record can store."""

from dataclasses import dataclass

from physics.vectors import Quat, Vector


@dataclass(frozen=True, slots=True)
class BodyPose:
    index: int
    at: Vector
    quat: Quat


@dataclass(frozen=True, slots=True)
class Keyframe:
    """The poses that differ from those of the frame before. Other bodies have stood still."""

    time_s: float
    poses: tuple[BodyPose, ...]


def rounded(at: Vector, quat: Quat, decimals: int) -> tuple[Vector, Quat]:
    # A piece reaches some 50 mm from its centre, so its turn needs two more decimals.
    x, y, z = (round(part, decimals) + 0.0 for part in at)
    qx, qy, qz, qw = (round(part, decimals + 2) + 0.0 for part in quat)
    return (x, y, z), (qx, qy, qz, qw)
