"""Whether a new piece may lie where it is put. The screen's ghost and the rules share this."""

import functools
import math
from dataclasses import replace

from game.blocks.bodies import body_of
from game.blocks.pieces import Kind, Piece
from game.blocks.placement import (
    Ghost,
    Place,
    flush_piece,
)
from game.core.errors import Refused
from game.tummple.structure import Tower
from physics import (
    Body,
    Dome,
    separation,
)
from physics.levers import LEAST_RISE

# Rounded poses may overlap by this share of the touching distance.
OVERLAP_SHARE = 0.25


def ghost_of(structure: Tower, place: Place, piece_id: int) -> Ghost:
    """The piece as it would lie at a place, with the refusal if it may not."""
    ghost = trial_ghost(structure, place)
    return replace(ghost, piece=replace(ghost.piece, id=piece_id))


@functools.lru_cache(maxsize=8)
def trial_ghost(structure: Tower, place: Place) -> Ghost:
    """With no id of its own. A place that was found legal is often wanted again at once."""
    piece = flush_piece(structure, place, piece_id=0)
    try:
        carriers = _legal_carriers(structure, piece)
    except Refused as refusal:
        return Ghost(piece, refusal.with_traceback(None))
    return Ghost(piece, None, tuple(structure.pieces[index].id for index in carriers))


def is_legal(structure: Tower, place: Place) -> bool:
    return trial_ghost(structure, place).refusal is None


def _legal_carriers(structure: Tower, piece: Piece) -> list[int]:
    body = body_of(piece, structure.config)
    if body.bounds[0][2] < structure.touch_mm:
        raise Refused("not-on-the-table", "Nothing may be placed on the table.")
    carriers = [
        index
        for index in _touched_from_below(structure, body)
        if structure.carries(structure.bodies[index], body)
    ]
    for index in carriers:
        if closed := structure.closed.get(index):
            raise Refused(closed.value, closed.reason)
    if not carriers:
        raise Refused("rest-on-something", "A piece must rest on the base or on a brick.")
    if piece.kind.is_tump:
        _check_host(structure, piece, structure.piece_under_centre(body, carriers))
    return carriers


def _touched_from_below(structure: Tower, body: Body) -> list[int]:
    """Refuses a body that overlaps anything or touches a tump."""
    touched = []
    for index in structure.within(*body.bounds):
        other = structure.bodies[index]
        # Two domes have thousands of pairs of edges, and their faces tell nearly as much.
        faces_suffice = isinstance(other.shape, Dome) and isinstance(body.shape, Dome)
        enough_mm = -math.inf if faces_suffice else structure.touch_mm
        gap_mm, direction = separation(other, body, enough_mm)
        if gap_mm >= structure.touch_mm:
            continue
        if structure.pieces[index].kind.is_tump:
            raise Refused("keep-clear-of-tumps", "A new piece may not touch a tump.")
        if gap_mm < -structure.touch_mm * OVERLAP_SHARE:
            raise Refused("no-overlap", "Another piece is in the way.")
        if direction[2] > -LEAST_RISE:
            touched.append(index)
    return touched


def _check_host(structure: Tower, tump: Piece, host: int | None) -> None:
    if host is None:
        raise Refused("tump-on-a-piece", "The middle of a tump must be on a piece.")
    if tump.kind is Kind.YELLOW and structure.pieces[host].kind is Kind.BASE:
        raise Refused("yellow-on-a-brick", "A yellow tump goes on a brick, never on the base.")
