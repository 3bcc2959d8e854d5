"""Applies a trial's factors to a structure. What is done to a piece is done to its whole group."""

import random
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from game.blocks.bodies import body_of
from game.blocks.building.actions import LetGo
from game.blocks.limits import first_overlap
from game.blocks.pieces import Piece
from game.core.errors import BadInput
from game.lab.experiments.factors import Disturbance
from game.lab.experiments.unlike_pieces import check_size_error, made_unlike
from game.lab.structures.structure import Structure
from physics import TABLE, Vector, compose, overlaps, rotate, yaw_quat
from physics.vectors import ORIGIN

MOST_DRAWS = 1000
# A hand cannot push one piece into another, so a draw may overlap by no more than rounding does.
ROUNDING_MM = 0.02

# For each piece that is first in its rigid body: the shift along x and y, and the turn in degrees.
Errors = list[Vector]


class NoRoom(Exception):
    """No draw of the placement errors was free of overlaps."""


class Hand(NamedTuple):
    """How a structure's pieces are misplaced."""

    piece_count: int
    loose_bodies: list[list[int]]  # The indexes of the pieces of each that gets an error.
    deviations: Vector  # Of `Errors`.


class Directions(NamedTuple):
    """A trial's three directions, named as their factors are."""

    tilt_towards_deg: float
    bump_towards_deg: float
    shake_towards_deg: float


@dataclass(frozen=True)
class DisturbedStructure:
    """One trial of a structure. Pieces keep the ids that they have in the structure."""

    structure: Structure
    placed: tuple[Piece, ...]  # Where they are meant to stay.
    released: tuple[Piece, ...]  # The same, but that the last may be held high.
    let_go: LetGo

    @property
    def is_dynamic(self) -> bool:
        """Whether things may move a little without anything collapsing."""
        is_pushed = any(piece.is_thrown for piece in self.placed)
        is_jolted = bool(self.let_go.disturbance.bump_mm_s or self.let_go.shaking)
        return is_jolted or is_pushed or self.released != self.placed


def check_disturbance(structure: Structure, disturbance: Disturbance) -> None:
    """Raises `BadInput` if these levels cannot be applied to the structure."""
    last = len(structure.pieces) - 1
    if disturbance.remove is not None and disturbance.remove > last:
        raise BadInput(f"there is no such piece to remove: they are numbered 0 to {last}")
    if disturbance.error_deg and structure.in_plane_xz:
        raise BadInput("error_deg would turn the pieces out of their plane")
    check_size_error(structure, disturbance.error_size_mm)
    if disturbance.drop_mm:
        pieces = kept_pieces(structure, disturbance)
        if not pieces or pieces[-1].fixed:
            raise BadInput("the last piece is the one that is dropped, so it must be a loose one")
        if overlap := first_overlap(structure.config, _raised(pieces, disturbance.drop_mm)):
            raise BadInput(f"at the height that it is dropped from, {overlap[1]}")


def drawn_directions(
    disturbance: Disturbance, chance: random.Random, is_shaken: bool, in_plane_xz: bool
) -> Directions:
    """The directions that the levels give, with the others drawn at random."""
    drawn = [chance.uniform(0, 360), chance.uniform(0, 360)]
    drawn.append(chance.uniform(0, 360) if is_shaken else 0.0)
    if in_plane_xz:
        drawn = [heading_deg // 180 * 180 for heading_deg in drawn]
    given = (
        disturbance.tilt_towards_deg,
        disturbance.bump_towards_deg,
        disturbance.shake_towards_deg,
    )
    return Directions(*[d if g is None else g for g, d in zip(given, drawn, strict=True)])


def disturbed(
    structure: Structure, disturbance: Disturbance, let_go: LetGo, chance: random.Random
) -> DisturbedStructure:
    """Removes, misplaces, varies and raises pieces. Raises `NoRoom` if they are too tight."""
    placed = kept_pieces(structure, disturbance)
    if disturbance.misplaces_pieces:
        placed = _with_errors(structure, placed, disturbance, chance)
    if disturbance.varies_pieces:
        structure, placed = made_unlike(structure, placed, disturbance, chance)
    return DisturbedStructure(structure, placed, _raised(placed, disturbance.drop_mm), let_go)


def _body_key(piece: Piece) -> str | int:
    return piece.group or piece.id


def kept_pieces(structure: Structure, disturbance: Disturbance) -> tuple[Piece, ...]:
    """The pieces that are left once the `remove` factor has taken out its piece, or its group."""
    if disturbance.remove is None or disturbance.remove >= len(structure.pieces):
        return structure.pieces
    removed = _body_key(structure.pieces[disturbance.remove])
    return tuple(piece for piece in structure.pieces if _body_key(piece) != removed)


def _raised(pieces: tuple[Piece, ...], drop_mm: float) -> tuple[Piece, ...]:
    if not drop_mm:
        return pieces
    return tuple(
        replace(piece, at_mm=(*piece.at_mm[:2], piece.at_mm[2] + drop_mm))
        if _body_key(piece) == _body_key(pieces[-1])
        else piece
        for piece in pieces
    )


def hand_of(pieces: Sequence[Piece], disturbance: Disturbance, in_plane_xz: bool) -> Hand:
    members = _members(pieces) if disturbance.misplaces_pieces else []
    loose_bodies = [indexes for indexes in members if not pieces[indexes[0]].fixed]
    x_mm, turn_deg = disturbance.error_mm, disturbance.error_deg
    return Hand(len(pieces), loose_bodies, (x_mm, 0.0 if in_plane_xz else x_mm, turn_deg))


def draw_errors(
    hands: Sequence[Hand],
    chances: Sequence[random.Random],
    place: Callable[[dict[int, Errors]], dict[int, set[int]]],
) -> list[int]:
    """Draws the placement errors of some trials. Gives the trials whose pieces find no room.

    `place` applies the errors of each trial, and gives the pieces that then overlap another, for
    the trials that have any. Both of a pair are drawn again, so that neither is favoured.
    """
    errors = [[ORIGIN] * hand.piece_count for hand in hands]
    wrong = {trial: set(range(hand.piece_count)) for trial, hand in enumerate(hands)}
    for _ in range(MOST_DRAWS):
        for trial, again in wrong.items():
            gauss, own = chances[trial].gauss, errors[trial]
            _, loose_bodies, (x_mm, y_mm, turn_deg) = hands[trial]
            for indexes in loose_bodies:
                if not again.isdisjoint(indexes):
                    own[indexes[0]] = (gauss(0.0, x_mm), gauss(0.0, y_mm), gauss(0.0, turn_deg))
        if not (wrong := place({trial: errors[trial] for trial in wrong})):
            break
    return list(wrong)


def _allowed_overlaps_mm(
    structure: Structure, pieces: tuple[Piece, ...], drop_mm: float
) -> defaultdict[tuple[int, int], float]:
    """How far each pair may overlap in a draw: hardly further than it does as given."""
    given = _overlaps_mm(structure, pieces, drop_mm)
    return defaultdict(lambda: ROUNDING_MM, {pair: given[pair] + ROUNDING_MM for pair in given})


def _members(pieces: Sequence[Piece]) -> list[list[int]]:
    """The indexes of each rigid body's pieces."""
    members: dict[str | int, list[int]] = {}
    for index, piece in enumerate(pieces):
        members.setdefault(_body_key(piece), []).append(index)
    return list(members.values())


def _with_errors(
    structure: Structure, pieces: tuple[Piece, ...], disturbance: Disturbance, chance: random.Random
) -> tuple[Piece, ...]:
    drawn, applied, members = list(pieces), [ORIGIN] * len(pieces), _members(pieces)
    allowed_mm = None

    def place(trials: dict[int, Errors]) -> dict[int, set[int]]:
        nonlocal applied, allowed_mm
        [errors] = trials.values()
        for indexes in members:
            if (error := errors[indexes[0]]) != applied[indexes[0]]:
                parts = _misplaced([pieces[index] for index in indexes], error)
                for index, part in zip(indexes, parts, strict=True):
                    drawn[index] = part
        applied = list(errors)
        if not (found := _overlaps_mm(structure, tuple(drawn), disturbance.drop_mm)):
            return {}
        if allowed_mm is None:
            allowed_mm = _allowed_overlaps_mm(structure, pieces, disturbance.drop_mm)
        wrong = {index for pair in found if found[pair] > allowed_mm[pair] for index in pair}
        return {0: wrong} if wrong else {}

    if draw_errors([hand_of(pieces, disturbance, structure.in_plane_xz)], [chance], place):
        raise NoRoom(f"pieces still overlapped after {MOST_DRAWS} draws; leave gaps between them")
    return tuple(drawn)


def _overlaps_mm(
    structure: Structure, pieces: tuple[Piece, ...], drop_mm: float
) -> dict[tuple[int, int], float]:
    found: dict[tuple[int, int], float] = {}
    for each in [pieces, _raised(pieces, drop_mm)] if drop_mm else [pieces]:
        bodies = [body_of(piece, structure.config) for piece in each]
        found |= {(a, b): depth for a, b, depth in overlaps(bodies, ROUNDING_MM) if a != TABLE}
    return found


def _misplaced(parts: list[Piece], error: Vector) -> list[Piece]:
    """Shifts and turns one rigid body. It turns about its first piece."""
    (x, y, _), (shift_x, shift_y, turn_deg) = parts[0].at_mm, error
    new_x, new_y, turn = x + shift_x, y + shift_y, yaw_quat(turn_deg)

    def moved(at_mm: Vector) -> Vector:
        along_x, along_y, _ = rotate(turn, (at_mm[0] - x, at_mm[1] - y, 0))
        return new_x + along_x, new_y + along_y, at_mm[2]

    return [replace(part, at_mm=moved(part.at_mm), quat=compose(turn, part.quat)) for part in parts]
