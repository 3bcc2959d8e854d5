"""The pieces on the table. Lengths are in millimetres, z is up, and the table is at z = 0."""

import math
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Annotated

from pydantic import Field

from physics import NO_TURN, Quat, Vector

_QUAT_DECIMALS = 9
_HOLDING_FORCE_PARTS = 6
_SHORTEST_QUAT = 1e-9

# A force and a torque, or nothing. Records store it under the key `prop`.
HoldingForce = Annotated[tuple[float, ...], Field(alias="prop")]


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
    quat: Quat = NO_TURN
    # Glued to the world. No piece of a game is.
    fixed: bool = False
    # The small helping force that keeps it at rest, after a fall whose end was not proved.
    holding_force: HoldingForce = ()

    def __post_init__(self) -> None:
        _check_pose(self.at_mm, self.quat, self.holding_force)
        if not all(0 < side_mm < math.inf for side_mm in self.size_mm):
            raise ValueError("a piece's sides must be longer than zero")


def tump_size_mm(radius_mm: float) -> Vector:
    return 2 * radius_mm, 2 * radius_mm, radius_mm


def rounded_quat(quat: Quat) -> Quat:
    """Without the last digits, which differ between machines and only lengthen a record."""
    x, y, z, w = (round(part, _QUAT_DECIMALS) + 0.0 for part in quat)
    return x, y, z, w


@dataclass(frozen=True)
class Pose:
    """Where a piece has got to."""

    id: int
    at_mm: Vector
    quat: Quat
    holding_force: HoldingForce = ()

    def __post_init__(self) -> None:
        _check_pose(self.at_mm, self.quat, self.holding_force)


def with_poses(pieces: tuple[Piece, ...], poses: Iterable[Pose]) -> tuple[Piece, ...]:
    """Raises `KeyError` for a pose of a piece that is not there."""
    by_id = {piece.id: piece for piece in pieces}
    for pose in poses:
        by_id[pose.id] = replace(
            by_id[pose.id], at_mm=pose.at_mm, quat=pose.quat, holding_force=pose.holding_force
        )
    return tuple(by_id.values())


def without(pieces: tuple[Piece, ...], ids: Collection[int]) -> tuple[Piece, ...]:
    return tuple(piece for piece in pieces if piece.id not in ids)


def _check_pose(at_mm: Vector, quat: Quat, holding_force: tuple[float, ...]) -> None:
    """A damaged record should fail where it is read, not when its pieces are drawn."""
    if (
        not math.isfinite(math.hypot(*at_mm, *quat, *holding_force))
        or math.hypot(*quat) < _SHORTEST_QUAT
    ):
        raise ValueError("the numbers are no pose")
    if len(holding_force) not in (0, _HOLDING_FORCE_PARTS):
        raise ValueError(f"a holding force has {_HOLDING_FORCE_PARTS} numbers")
