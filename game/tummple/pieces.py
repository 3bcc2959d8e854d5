"""The pieces on the table. Lengths are in millimetres, z is up, and the table is at z = 0."""

from dataclasses import dataclass
from enum import StrEnum

Vector = tuple[float, float, float]
Quaternion = tuple[float, float, float, float]  # x, y, z, w

UNTURNED: Quaternion = (0.0, 0.0, 0.0, 1.0)


class Kind(StrEnum):
    BASE = "base"
    BRICK = "brick"
    WHITE = "white"
    YELLOW = "yellow"

    @property
    def is_tump(self) -> bool:
        return self in (Kind.WHITE, Kind.YELLOW)


@dataclass(frozen=True)
class Piece:
    """A piece and its pose. Its `id` is never used again in the same game."""

    id: int
    kind: Kind
    # The extents before `quat` turns them. A tump's are its diameter twice, then its radius.
    size_mm: Vector
    # A box's centre, or the centre of a tump's flat side.
    at_mm: Vector
    quat: Quaternion = UNTURNED
    # Glued to the world. No piece of a game is.
    fixed: bool = False


def tump_size_mm(radius_mm: float) -> Vector:
    return 2 * radius_mm, 2 * radius_mm, radius_mm
