"""How stable a position is, worked out in the worker. Nothing here imports Panda3D."""

from dataclasses import dataclass
from typing import Protocol

from game.blocks.config import BlocksConfig
from game.blocks.pieces import Piece
from game.blocks.stack import stack_of
from game.core.errors import RunFailed
from game.desktop.frontend.jobs import Reading
from physics import ContactForce, Margin, Undecided, contact_forces, tilt_margin


class HasConfig(Protocol):
    config: BlocksConfig


class HasPieces(Protocol):
    @property
    def pieces(self) -> tuple[Piece, ...]: ...


@dataclass(frozen=True)
class Stability:
    margin: Margin
    forces: tuple[ContactForce, ...]

    @property
    def words(self) -> str:
        if self.margin.towards_deg is None:
            return "Nothing here can move." if self.margin.tilt_deg else "This does not stand."
        return f"The outlined pieces give way at a tilt of {self.margin.tilt_deg:.1f}°."


def stability(rules: HasConfig, state: HasPieces) -> Stability:
    structure = stack_of(rules.config, state.pieces)
    bodies, settings = structure.bodies, structure.settings
    try:
        return Stability(tilt_margin(bodies, settings), contact_forces(bodies, settings))
    except Undecided:
        raise RunFailed("This structure is too large for its margin to be found.") from None


def margin_readings(rules: HasConfig, state: HasPieces) -> list[Reading]:
    if not state.pieces:
        return []
    structure = stack_of(rules.config, state.pieces)
    try:
        tilt_deg = tilt_margin(structure.bodies, structure.settings).tilt_deg
    except Undecided:
        return []
    return [Reading("Stability margin", tilt_deg, "°")]
