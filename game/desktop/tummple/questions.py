"""What the tummple! screens ask the worker about a position."""

from dataclasses import dataclass
from typing import Protocol

from game.core.errors import RunFailed
from game.desktop.jobs import Reading
from game.tummple.actions import Place
from game.tummple.config import Config
from game.tummple.grid import tops_for
from game.tummple.pieces import Piece
from game.tummple.rules import TummpleRules
from game.tummple.state import State
from game.tummple.structure import structure_of
from physics import ContactForce, Margin, Undecided, contact_forces, tilt_margin


class HasConfig(Protocol):
    config: Config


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
    structure = structure_of(rules.config, state.pieces)
    bodies, settings = structure.bodies, structure.settings
    try:
        return Stability(tilt_margin(bodies, settings), contact_forces(bodies, settings))
    except Undecided:
        raise RunFailed("This structure is too large for its margin to be found.") from None


def margin_readings(rules: HasConfig, state: HasPieces) -> list[Reading]:
    if not state.pieces:
        return []
    structure = structure_of(rules.config, state.pieces)
    try:
        tilt_deg = tilt_margin(structure.bodies, structure.settings).tilt_deg
    except Undecided:
        return []
    return [Reading("Stability margin", tilt_deg, "°")]


def readings(rules: TummpleRules, state: State) -> list[Reading]:
    hands = [Reading("Bricks in hand", count, "", seat) for seat, count in enumerate(state.hands)]
    return hands + margin_readings(rules, state)


def legal_place(wish: Place, asked_before: int, rules: TummpleRules, state: State) -> Place | None:
    """Near the middle of a face, a lower one each time. Of the wished shape, if it can be."""
    tops = tops_for(rules.structure(state), wish.shape)
    point = tops[asked_before % len(tops)].centre if tops else (0, 0, 0)
    shapes = sorted(state.shapes, key=lambda shape: shape is not wish.shape)
    places = (rules.legal_place_near(state, shape, point, wish.heading_deg) for shape in shapes)
    return next(filter(None, places), None)
