"""Where a new piece would lie, and whether it may. The screen's ghost and the rules share this."""

import functools
import math
from dataclasses import dataclass

from game.core.errors import Refused
from game.tummple.actions import Place, check_figures
from game.tummple.bodies import body_of
from game.tummple.config import Config
from game.tummple.die import Shape
from game.tummple.pieces import Kind, Piece, rounded_quat, tump_size_mm
from game.tummple.structure import LEAST_LIFT, Structure
from game.tummple.tops import Top, dot
from physics import (
    NO_TURN,
    Body,
    Dome,
    Quat,
    Vector,
    compose,
    rotate,
    separation,
    turn_about,
    yaw_quat,
)
from physics.shapes import DOME_SIDES
from physics.vectors import UP

# A face counts as being at the wished height when some part of it is this close.
HEIGHT_SLACK_MM = 1.0
# Rounded poses may overlap by this share of the touching distance.
OVERLAP_SHARE = 0.25
_DECIMALS = 4

# The turn from lying on the wide side, and the side of the brick that is then upright.
_ATTITUDES = {
    Shape.WIDE: (NO_TURN, 2),
    Shape.SMALL: (turn_about((1, 0, 0), 90), 1),
    Shape.UPRIGHT: (compose(yaw_quat(90), turn_about((0, 1, 0), -90)), 0),
}


@dataclass(frozen=True)
class Ghost:
    """A piece as it would lie: flush where there is a face beneath it, and otherwise level."""

    piece: Piece
    refusal: Refused | None
    rests_on: tuple[int, ...] = ()  # The ids of the pieces that would carry it, if it is legal.


def ghost_of(structure: Structure, place: Place, piece_id: int) -> Ghost:
    check_figures(place.x_mm, place.y_mm, place.height_mm, place.heading_deg)
    piece = posed(structure.config, place, *_seat(structure, place), piece_id)
    try:
        carriers = _legal_carriers(structure, piece)
    except Refused as refusal:
        return Ghost(piece, refusal.with_traceback(None))
    return Ghost(piece, None, tuple(structure.pieces[index].id for index in carriers))


def is_legal(structure: Structure, place: Place) -> bool:
    return ghost_of(structure, place, piece_id=0).refusal is None


def extents_mm(config: Config, shape: Shape) -> Vector:
    """Along its heading, across it, and upwards."""
    if shape.kind.is_tump:
        return tump_size_mm(config.tumps.radius_mm)
    sides_mm = list(config.bricks.size_mm)
    height_mm = sides_mm.pop(_ATTITUDES[shape][1])
    return sides_mm[0], sides_mm[1], height_mm


def posed(config: Config, place: Place, height_mm: float, normal: Vector, piece_id: int) -> Piece:
    """The piece with the centre of its underside at that height, on a plane with that normal."""
    quat = _lying_on(normal, place.heading_deg)
    size_mm, lift_mm = extents_mm(config, place.shape), 0.0
    if place.shape.kind is Kind.BRICK:
        size_mm, lift_mm = config.bricks.size_mm, size_mm[2] / 2
        quat = compose(quat, _ATTITUDES[place.shape][0])
    foot = (place.x_mm, place.y_mm, height_mm)
    x, y, z = (
        round(float(start + lift_mm * up), _DECIMALS) + 0.0
        for start, up in zip(foot, normal, strict=True)
    )
    return Piece(piece_id, place.shape.kind, size_mm, (x, y, z), rounded_quat(quat))


def _lying_on(normal: Vector, heading_deg: float) -> Quat:
    x, y, z = normal
    scale = math.sqrt(2 + 2 * z)
    return compose((-y / scale, x / scale, 0.0, scale / 2), yaw_quat(heading_deg))


def _seat(structure: Structure, place: Place) -> tuple[float, Vector]:
    """The height and slope at which the piece lies lowest, parallel to one of the faces beneath."""
    tops = [top for top in structure.tops if _is_at_height(top, place.height_mm)]
    footprint = _footprint(structure.config, place, UP)
    tops = [top for top in tops if top.under(footprint, structure.touch_mm)]
    seats = [
        (height_mm, normal)
        for normal in dict.fromkeys(top.normal for top in tops)
        if (height_mm := _first_touch_mm(structure, place, normal, tops)) is not None
    ]
    return min(seats, default=(place.height_mm, UP))


def _is_at_height(top: Top, height_mm: float) -> bool:
    return abs(top.centre[2] - height_mm) <= top.rise_mm + HEIGHT_SLACK_MM


def _first_touch_mm(
    structure: Structure, place: Place, normal: Vector, tops: list[Top]
) -> float | None:
    """The height at which the piece, lowered at this slope, first meets one of the faces."""
    footprint = _footprint(structure.config, place, normal)
    points = [point for top in tops for point in top.under(footprint, structure.touch_mm)]
    if not points:
        return None
    highest = max(dot(point, normal) for point in points)
    return (highest - normal[0] * place.x_mm - normal[1] * place.y_mm) / normal[2]


def _footprint(config: Config, place: Place, normal: Vector) -> list[Vector]:
    quat = _lying_on(normal, place.heading_deg)
    (ax, ay, az), (bx, by, bz) = rotate(quat, (1, 0, 0)), rotate(quat, (0, 1, 0))
    x, y, z = place.x_mm, place.y_mm, place.height_mm
    return [
        (x + a * ax + b * bx, y + a * ay + b * by, z + a * az + b * bz)
        for a, b in _outline(extents_mm(config, place.shape), place.shape.kind.is_tump)
    ]


@functools.lru_cache(maxsize=len(Shape))
def _outline(extents: Vector, is_round: bool) -> list[tuple[float, float]]:
    along, across = extents[0] / 2, extents[1] / 2
    if not is_round:
        return [(along, across), (-along, across), (-along, -across), (along, -across)]
    angles = [math.tau * side / DOME_SIDES for side in range(DOME_SIDES)]
    return [(along * math.cos(angle), across * math.sin(angle)) for angle in angles]


def _legal_carriers(structure: Structure, piece: Piece) -> list[int]:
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


def _touched_from_below(structure: Structure, body: Body) -> list[int]:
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
        if direction[2] > -LEAST_LIFT:
            touched.append(index)
    return touched


def _check_host(structure: Structure, tump: Piece, host: int | None) -> None:
    if host is None:
        raise Refused("tump-on-a-piece", "The middle of a tump must be on a piece.")
    if tump.kind is Kind.YELLOW and structure.pieces[host].kind is Kind.BASE:
        raise Refused("yellow-on-a-brick", "A yellow tump goes on a brick, never on the base.")
