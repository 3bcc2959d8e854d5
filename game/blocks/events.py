"""What happens to pieces in any game of blocks. Events are a file format."""

from dataclasses import dataclass

from game.blocks.pieces import Piece, Pose


@dataclass(frozen=True)
class PiecePlaced:
    piece: Piece


@dataclass(frozen=True)
class PiecesMoved:
    """Where the pieces that moved, and stay on the table, have come to rest."""

    poses: tuple[Pose, ...]
