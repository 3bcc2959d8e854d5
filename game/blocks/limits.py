"""What the table takes. Structure files and experiments keep to the same limits."""

import math
from collections.abc import Sequence

from game.blocks.bodies import body_of
from game.blocks.config import BlocksConfig
from game.blocks.pieces import Piece
from game.blocks.stack import Stack
from game.core.errors import Refused
from physics import TABLE, Quat, TableMotion, overlaps

MOST_PIECES = 2000
FURTHEST_MM = 10_000_000
SHORTEST_SIDE_MM = 1
LONGEST_SIDE_MM = 100_000
# A quaternion may have any length between this and its inverse.
SHORTEST_QUAT = 1e-3
STEEPEST_TILT_DEG = 90
HARDEST_BUMP_MM_S = 10_000


def is_a_turn(quat: Quat) -> bool:
    return SHORTEST_QUAT <= math.hypot(*quat) <= 1 / SHORTEST_QUAT


def first_overlap(config: BlocksConfig, pieces: Sequence[Piece]) -> tuple[int, str] | None:
    """The index of the later of two pieces that overlap, and a sentence that names both by id."""
    bodies = [body_of(piece, config) for piece in pieces]
    for first, second, depth_mm in overlaps(bodies, config.physics.touch_mm):
        other = "the table" if first == TABLE else _named(pieces[first])
        return second, f"{_named(pieces[second])} overlaps {other} by {depth_mm:.2f} mm"
    return None


def check_pieces(config: BlocksConfig, pieces: Sequence[Piece]) -> None:
    _check_ids(pieces)
    _check_figures(pieces)
    _check_room(config, pieces)


def check_new_piece(structure: Stack, piece: Piece) -> None:
    """Pieces that a fall has left far away, or pressed together, are no reason to refuse it."""
    _check_ids((*structure.pieces, piece))
    _check_figures([piece])
    _check_room(structure.config, [piece])
    for index in structure.within(*body_of(piece, structure.config).bounds):
        _check_room(structure.config, [structure.pieces[index], piece])


def check_shove(shove: TableMotion) -> None:
    if not 0 <= shove.tilt_deg <= STEEPEST_TILT_DEG:
        raise Refused("within-limits", f"The table tilts by 0° to {STEEPEST_TILT_DEG}°.")
    if not 0 <= shove.bump_mm_s <= HARDEST_BUMP_MM_S:
        raise Refused("within-limits", f"A bump is 0 to {HARDEST_BUMP_MM_S:,} mm/s.")
    if not math.isfinite(shove.tilt_towards_deg + shove.bump_towards_deg):
        raise Refused("within-limits", "A direction is a number of degrees.")


def _check_ids(pieces: Sequence[Piece]) -> None:
    if len(pieces) > MOST_PIECES:
        raise Refused("table-is-full", f"The table takes at most {MOST_PIECES:,} pieces.")
    if len({piece.id for piece in pieces}) < len(pieces):
        raise Refused("one-id-a-piece", "Two pieces have the same id.")


def _check_figures(pieces: Sequence[Piece]) -> None:
    for piece in pieces:
        if not _is_within_limits(piece):
            reason = f"The size, place or turn of {_named(piece)} is out of range."
            raise Refused("within-limits", reason)


def _check_room(config: BlocksConfig, pieces: Sequence[Piece]) -> None:
    if overlap := first_overlap(config, pieces):
        raise Refused("no-overlap", f"{overlap[1].capitalize()}.")


def _is_within_limits(piece: Piece) -> bool:
    return (
        piece.id >= 0
        and all(SHORTEST_SIDE_MM <= side <= LONGEST_SIDE_MM for side in piece.size_mm)
        and all(abs(place) <= FURTHEST_MM for place in piece.at_mm)
        and is_a_turn(piece.quat)
    )


def _named(piece: Piece) -> str:
    kind = f"{piece.kind} tump" if piece.kind.is_tump else piece.kind
    return f"piece {piece.id} ({kind})"
