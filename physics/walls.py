"""Recognises a straight, free-standing wall whose courses move as rigid bodies when it is shaken.

Such a wall has the same section all along, so the blocks of a course all do the same: they slide,
and rock about the wall's length. Whether that is also true of a wall with openings, gaps or
misplaced blocks is left to statics: its blocks must bear what its courses bear.

A pillar, or a single block, counts as a short wall if it is shaken square to a face.
"""

import functools
import math
from collections.abc import Iterator, Sequence
from itertools import pairwise, starmap
from typing import NamedTuple

import numpy as np

from physics.balance import Balance
from physics.body import TABLE, Body
from physics.contacts import find_contacts
from physics.equilibrium import Proof
from physics.graphs import connected_sets
from physics.level_boxes import LevelBox
from physics.levers import LEAST_RISE
from physics.load_paths import Support, as_support
from physics.rigid_bodies import combined_mass
from physics.section import Course, Section
from physics.statics import prove
from physics.tolerances import LEVEL
from physics.vectors import UP, Array, Vector, as_vector

# With fewer blocks in the average course it is a pillar, which may twist and tip any way.
_LEAST_BLOCKS = 4
# The cost of a step grows with at least the square of the courses.
_MOST_COURSES = 64
# No corner of a block is further from its course's mean face than this share of the thickness.
_MOST_MISPLACED = 0.15
# No bed joint has less than this share of the most friction in its course.
_LEAST_GRIP = 0.7
# With no friction, opposite slips would cancel, and `Section` would have no one answer.
_LEAST_FRICTION = 0.01
# The blocks must bear this share of the shaking that the courses bear.
_BORNE_SHARE = 0.95
# Two directions are parallel or square if they are so to within this many radians.
_SQUARE = 1e-6
# The runs of a search ask for the same proofs, near the limit, where they are dear.
_PROOFS_KEPT, _SLIDES_KEPT = 4, 32
# A slip is rounded up to a multiple of this share of the shortest bearing, to need few proofs,
# unless it passes one by under the second share of it.
_STRIDE, _SLIGHT_SLIP = 0.4, 0.1


class Wall(NamedTuple):
    pieces: Balance
    axes: Array  # Its rows point across the wall, along it, and up.
    rows: list[list[int]]  # The blocks of each course, from the lowest up.
    section: Section
    bearing_mm: float  # The least length along which a block is supported on a side of its centre.
    room_mm: float  # From the wall to the nearest edge of its base.
    # The gravities that its blocks were proved to bear, each way along it.
    gravities_along: tuple[Vector, ...]

    def bears_slips(self, along_mm: Sequence[float]) -> bool:
        """Whether its blocks still bear those once each bed joint has slipped so far along."""
        stride_mm = _STRIDE * self.bearing_mm
        strides = np.sign(along_mm) * np.ceil(np.abs(along_mm) / stride_mm - _SLIGHT_SLIP)
        shifts_mm = map(as_vector, np.outer(strides.cumsum() * stride_mm, self.axes[1]))
        shifts = tuple(zip(map(tuple, self.rows), shifts_mm, strict=True))
        return _bears_shifted(self.pieces, shifts, self.gravities_along)


def wall_of(pieces: Balance, gravities: Sequence[Vector]) -> Wall | None:
    """The wall, if the loose pieces are one, and none of them gives way before its course."""
    bodies, settings = pieces.bodies, pieces.settings
    bases = [body for body in bodies if body.fixed]
    if len(bases) > 1 or not all(map(_is_plain, bodies)):
        return None
    tolerance_mm = LEVEL * settings.typical_touch_mm(bodies)
    rows = _rows(bodies, _box(bases[0]).top if bases else 0.0, tolerance_mm)
    room_mm, supports = _room_mm(bodies, bases[0]) if bases else math.inf, _supports(pieces)
    if not 0 < len(rows) <= _MOST_COURSES or room_mm < 0:
        return None
    if not all(_grips_evenly(row, supports) for row in rows):
        return None
    felt = np.array(gravities) * (1, not settings.in_plane_xz, 1)
    blocks = [[bodies[piece] for piece in row] for row in rows]
    is_pillar = len(pieces.free) < _LEAST_BLOCKS * len(rows)
    axes = _pillar_axes(blocks, felt, tolerance_mm) if is_pillar else _wall_axes(blocks)
    if axes is None or (settings.in_plane_xz and abs(axes[0, 0] * axes[0, 1]) > _SQUARE):
        return None
    courses = [_course(pieces, row, supports, axes) for row in rows]
    if any(starmap(_overhangs, pairwise(courses))) or _has_piers(bodies, rows, courses, supports):
        return None
    section = Section(courses, settings.gravity_mm_s2)
    across, along = (tuple(_borne(section, axes, felt, axis)) for axis in (0, 1))
    if not all(_bears(pieces, gravity) for gravity in across + along):
        return None
    x, y, _ = axes[1].tolist()
    bearing_mm = min(_bearing_mm(bodies[piece], supports[piece], x, y) for piece in supports)
    return Wall(pieces, axes, rows, section, bearing_mm, room_mm, along) if bearing_mm else None


def _is_plain(body: Body) -> bool:
    has_own_mass = body.own_centre_mm is not None or body.inertia_g_mm2 is not None
    is_special = has_own_mass or body.is_thrown or body.loads or body.group is not None
    return bool(body.level_box) and not is_special


def _rows(bodies: Sequence[Body], ground_mm: float, tolerance_mm: float) -> list[list[int]]:
    """The loose blocks of each course, from the lowest up. Empty unless each lies on the last."""
    heights = {i: (_box(b).bottom, _box(b).top) for i, b in enumerate(bodies) if not b.fixed}
    rows: list[list[int]] = []
    for piece in sorted(heights, key=heights.__getitem__):
        if rows and math.dist(heights[piece], heights[rows[-1][0]]) < tolerance_mm:
            rows[-1].append(piece)
        else:
            rows.append([piece])
    levels_mm = [(0.0, ground_mm), *(heights[row[0]] for row in rows)]
    gaps_mm = (bottom_mm - top_mm for (_, top_mm), (bottom_mm, _) in pairwise(levels_mm))
    return rows if all(abs(gap_mm) < tolerance_mm for gap_mm in gaps_mm) else []


def _wall_axes(courses: list[list[Body]]) -> Array | None:
    """Those of the line that best fits each course's blocks, if they are all near it."""
    centres = (np.array([block.at[:2] for block in blocks]) for blocks in courses)
    arms = np.concatenate([each - each.mean(axis=0) for each in centres])
    (xx, xy), (_, yy) = arms.T @ arms
    axes = _axes(math.atan2(2 * xy, xx - yy) / 2)  # Their principal axis.
    faces_mm = (_faces_mm(blocks, axes) for blocks in courses)
    is_straight = all(_misplaced_mm(f) <= _MOST_MISPLACED * np.ptp(f.mean(1)) for f in faces_mm)
    return axes if is_straight else None


def _pillar_axes(courses: list[list[Body]], gravities: Array, tolerance_mm: float) -> Array | None:
    """Those of the plane in which it is shaken, if nothing would turn it out of that plane."""
    x, y, _ = max(gravities.tolist(), key=lambda gravity: math.hypot(*gravity[:2]))
    axes = _axes(math.atan2(x, -y))
    stays_in_it = (
        np.abs(gravities @ axes[1]).max() < _SQUARE
        and all(_misplaced_mm(_faces_mm(blocks, axes)) < tolerance_mm for blocks in courses)
        and np.ptp([combined_mass(blocks)[0] @ axes[1] for blocks in courses]) < tolerance_mm
    )
    return axes if stays_in_it else None


def _axes(heading_rad: float) -> Array:
    x, y = math.cos(heading_rad), math.sin(heading_rad)
    return np.array([(-y, x, 0.0), (x, y, 0.0), UP])


def _faces_mm(blocks: Sequence[Body], axes: Array) -> Array:
    """How far across the wall the blocks' front corners are, and then their back ones."""
    places_mm = np.sort(np.array([_box(block).outline() for block in blocks]) @ axes[0, :2])
    return np.array([places_mm[:, :2].ravel(), places_mm[:, 2:].ravel()])


def _misplaced_mm(faces_mm: Array) -> float:
    """How far the furthest corner is from the mean of its face."""
    return float(np.abs(faces_mm - faces_mm.mean(axis=1, keepdims=True)).max())


def _overhangs(lower: Course, upper: Course) -> bool:
    """Whether the upper could tip against something else than the lower, before it overturns."""
    jut_mm = max(lower.front_mm - upper.front_mm, upper.back_mm - lower.back_mm)
    return jut_mm > upper.bed_mm - lower.bed_mm


def _room_mm(bodies: Sequence[Body], base: Body) -> float:
    """From the wall to the nearest edge of its base. Negative if it is not wholly on it."""
    x, y, cos, sin, half_length, half_width, *_ = _box(base)
    corners = np.array([_box(body).outline() for body in bodies if not body.fixed]) - (x, y)
    places_mm = np.abs(corners @ [[cos, -sin], [sin, cos]])
    return float(((half_length, half_width) - places_mm).min())


def _supports(pieces: Balance) -> dict[int, list[Support]]:
    """The bed joints under each block."""
    supports: dict[int, list[Support]] = {piece: [] for piece in pieces.free}
    for part in pieces.parts:
        for support, upper in map(as_support, part.cluster.joints):
            if support.upward[2] > LEAST_RISE:
                supports[upper].append(support)
    return supports


def _has_piers(
    bodies: Sequence[Body],
    rows: list[list[int]],
    courses: list[Course],
    supports: dict[int, list[Support]],
) -> bool:
    """Whether two untied parts above some bed joint would tip before they slid, each by itself."""
    beds = [(support.lower, upper) for upper in supports for support in supports[upper]]
    for at, course in enumerate(courses):
        tipping_mm = course.bed_mm + (course.back_mm - course.front_mm) / course.friction
        parts = connected_sets((piece for row in rows[at:] for piece in row), beds)
        if sum(any(_box(bodies[piece]).top > tipping_mm for piece in part) for part in parts) > 1:
            return True
    return False


def _grips_evenly(row: list[int], supports: dict[int, list[Support]]) -> bool:
    """Whether every block lies on something, and all with about the same friction."""
    frictions = [support.joint.friction for piece in row for support in supports[piece]]
    least = max(_LEAST_GRIP * max(frictions, default=0.0), _LEAST_FRICTION)
    return all(supports[piece] for piece in row) and min(frictions) >= least


def _course(
    pieces: Balance, row: list[int], supports: dict[int, list[Support]], axes: Array
) -> Course:
    """A course with its blocks' mass, their mean faces, and the means of their bed joints."""
    bodies, restitution_of = pieces.bodies, pieces.settings.restitution_of
    blocks, (across, along, _) = [bodies[piece] for piece in row], axes
    centre_mm, gyration_mm2 = combined_mass(blocks)
    joints = [support.joint for piece in row for support in supports[piece]]
    # A piece has its own restitution on the table.
    pairs = ((b if a == TABLE else a, b) for a, b, *_ in (joint.contact for joint in joints))
    products = [restitution_of(bodies[a]) * restitution_of(bodies[b]) for a, b in pairs]
    front_mm, back_mm = _faces_mm(blocks, axes).mean(axis=1).tolist()
    return Course(
        mass_g=sum(block.mass_g for block in blocks),
        centre_mm=complex(centre_mm @ across, centre_mm[2]),
        gyration_mm=math.sqrt(along @ gyration_mm2 @ along),
        bed_mm=_box(blocks[0]).bottom,
        front_mm=front_mm,
        back_mm=back_mm,
        friction=float(np.mean([joint.friction for joint in joints])),
        restitution=float(np.sqrt(products).mean()),
    )


def _bearing_mm(block: Body, supports: list[Support], x: float, y: float) -> float:
    """The length along (x, y) of a block's supports, on that side of its centre which has less."""
    centre_x, centre_y, _ = block.centre_of_mass
    before_mm = after_mm = 0.0
    for support in supports:
        points = support.joint.contact.points
        places_mm = [(u - centre_x) * x + (v - centre_y) * y for u, v, _ in points]
        start_mm, end_mm = min(places_mm), max(places_mm)
        before_mm += min(end_mm, 0.0) - min(start_mm, 0.0)
        after_mm += max(end_mm, 0.0) - max(start_mm, 0.0)
    return min(before_mm, after_mm)


def _borne(section: Section, axes: Array, gravities: Array, axis: int) -> Iterator[Vector]:
    """Each way along one of the axes, the steepest gravity, eased until the courses bear it."""
    felt, powers = gravities @ axes.T, section.powers()
    steepest = np.arctan2(np.abs(felt[:, axis]), -felt[:, 2]).max()
    for sign in (1, -1):  # What is pushed one way also swings back.
        limit = np.arctan2(powers[2], sign * powers[axis]).min()
        slope = _BORNE_SHARE * math.tan(min(steepest, limit))
        yield as_vector(sign * slope * axes[axis] - UP)


@functools.lru_cache(maxsize=_PROOFS_KEPT)
def _bears(pieces: Balance, gravity: Vector) -> bool:
    return pieces.prove(gravity) is Proof.STANDS


@functools.lru_cache(maxsize=_SLIDES_KEPT)
def _bears_shifted(
    pieces: Balance, shifts: Sequence[tuple[Sequence[int], Vector]], gravities: Sequence[Vector]
) -> bool:
    """`shifts` has the blocks of each course, and how far they have gone."""
    bodies = list(pieces.bodies)
    for row, shift_mm in shifts:
        for piece in row:
            body = bodies[piece]
            bodies[piece] = body.posed(as_vector(np.add(body.at, shift_mm)), body.quat)
    shifted = Balance(bodies, find_contacts(bodies, pieces.settings), pieces.settings)
    return prove(shifted, gravities) is Proof.STANDS


def _box(body: Body) -> LevelBox:
    assert body.level_box
    return body.level_box
