"""Applies a trial's factors to a structure."""

import random
from dataclasses import dataclass, replace

from game.blocks.bodies import body_of
from game.blocks.config import BlocksConfig
from game.blocks.limits import first_overlap
from game.blocks.pieces import Piece
from game.core.errors import BadInput
from game.lab.factors import Disturbance
from game.lab.structures import Structure
from physics import TABLE, TableMotion, compose, overlaps, yaw_quat

MOST_DRAWS = 1000
# A hand cannot push one piece into another, so a draw may overlap by no more than rounding does.
_ROUNDING_MM = 0.02


class NoRoom(Exception):
    """No draw of the placement errors was free of overlaps."""


@dataclass(frozen=True)
class DisturbedStructure:
    """One trial of a structure. Pieces keep the ids that they have in the structure."""

    config: BlocksConfig
    placed: tuple[Piece, ...]  # Where they are meant to stay.
    released: tuple[Piece, ...]  # The same, but that the last may be held high.
    shove: TableMotion

    @property
    def is_dynamic(self) -> bool:
        """Whether things may move a little without anything collapsing."""
        return bool(self.shove.bump_mm_s) or self.released != self.placed


def check_disturbance(structure: Structure, disturbance: Disturbance) -> None:
    last = len(structure.pieces) - 1
    if disturbance.remove is not None and disturbance.remove > last:
        raise BadInput(f"there is no such piece to remove: they are numbered 0 to {last}")
    if disturbance.drop_mm:
        pieces = _kept(structure, disturbance)
        if not pieces or pieces[-1].fixed:
            raise BadInput("the last piece is the one that is dropped, so it must be a loose one")
        if overlap := first_overlap(structure.config, _raised(pieces, disturbance.drop_mm)):
            raise BadInput(f"at the height that it is dropped from, {overlap[1]}")


def disturbed(
    structure: Structure, disturbance: Disturbance, chance: random.Random
) -> DisturbedStructure:
    """Raises `NoRoom` if the pieces are too tightly packed for such placement errors."""
    tilt_towards_deg, bump_towards_deg = chance.uniform(0, 360), chance.uniform(0, 360)
    shove = TableMotion(
        disturbance.tilt_deg,
        tilt_towards_deg if disturbance.tilt_deg else 0.0,
        disturbance.bump_mm_s,
        bump_towards_deg if disturbance.bump_mm_s else 0.0,
    )
    placed = _kept(structure, disturbance)
    if disturbance.error_mm or disturbance.error_deg:
        placed = _with_errors(structure.config, placed, disturbance, chance)
    return DisturbedStructure(structure.config, placed, _raised(placed, disturbance.drop_mm), shove)


def _kept(structure: Structure, disturbance: Disturbance) -> tuple[Piece, ...]:
    return tuple(piece for piece in structure.pieces if piece.id != disturbance.remove)


def _raised(pieces: tuple[Piece, ...], drop_mm: float) -> tuple[Piece, ...]:
    if not drop_mm:
        return pieces
    x, y, z = pieces[-1].at_mm
    return (*pieces[:-1], replace(pieces[-1], at_mm=(x, y, z + drop_mm)))


def _with_errors(
    config: BlocksConfig, pieces: tuple[Piece, ...], disturbance: Disturbance, chance: random.Random
) -> tuple[Piece, ...]:
    """Both pieces of an overlapping pair are drawn again, so that neither is favoured."""
    given = _overlaps_mm(config, pieces, disturbance.drop_mm)
    drawn, wrong = list(pieces), set(range(len(pieces)))
    for _ in range(MOST_DRAWS):
        for index in sorted(wrong):
            drawn[index] = _misplaced(pieces[index], disturbance, chance)
        found = _overlaps_mm(config, tuple(drawn), disturbance.drop_mm)
        allowed_mm = {pair: given.get(pair, 0.0) + _ROUNDING_MM for pair in found}
        wrong = {index for pair in found if found[pair] > allowed_mm[pair] for index in pair}
        if not wrong:
            return tuple(drawn)
    raise NoRoom(f"pieces still overlapped after {MOST_DRAWS} draws; leave gaps between them")


def _overlaps_mm(
    config: BlocksConfig, pieces: tuple[Piece, ...], drop_mm: float
) -> dict[tuple[int, int], float]:
    found: dict[tuple[int, int], float] = {}
    for each in [pieces, _raised(pieces, drop_mm)] if drop_mm else [pieces]:
        bodies = [body_of(piece, config) for piece in each]
        found |= {(a, b): depth for a, b, depth in overlaps(bodies, _ROUNDING_MM) if a != TABLE}
    return found


def _misplaced(piece: Piece, disturbance: Disturbance, chance: random.Random) -> Piece:
    if piece.fixed:
        return piece
    x, y, z = piece.at_mm
    at_mm = (chance.gauss(x, disturbance.error_mm), chance.gauss(y, disturbance.error_mm), z)
    turn = yaw_quat(chance.gauss(0, disturbance.error_deg))
    return replace(piece, at_mm=at_mm, quat=compose(turn, piece.quat))
