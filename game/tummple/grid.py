"""The search for legal places, on a fixed grid of points and headings.

All the points over one face are tested at once, by the separating axis theorem. What passes is
then put to the rules themselves, so the search never offers a place that they would refuse.
"""

import functools
import itertools
import math
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.blocks.bodies import body_of
from game.blocks.config import BlocksConfig
from game.blocks.pieces import Kind
from game.blocks.placement import HeldShape, Place, extents_mm, posed
from game.blocks.tops import Top
from game.tummple.placing import OVERLAP_SHARE, is_legal
from game.tummple.structure import Obstacle, Tower
from physics import Body, Vector
from physics.vectors import Array, Indexes, Mask, cross

HALF_TURN_DEG = 180
MOST_CANDIDATES_PER_SHAPE = 16
_CANDIDATES_PER_FACE = 2
# Bounds the size of the arrays, however crowded the table.
_SOLIDS_AT_ONCE = 16
# The nearest few go first, since they rule out most points.
_NEAREST_SOLIDS = 6
# Edges that are more nearly parallel than this give no axis.
_PARALLEL_SINE = 1e-3
_GOLDEN_SHARE = (math.sqrt(5) - 1) / 2
_DECIMALS = 3
_CACHED_POSES = 256
_CACHED_FACES = 64


class _Held(NamedTuple):
    """The piece in hand, with the centre of its underside at the origin."""

    corners: Array
    axes: Array  # The normals of its faces.
    is_box: bool
    is_level: bool


@functools.lru_cache(maxsize=_CACHED_POSES)
def _held(config: BlocksConfig, shape: HeldShape, heading_deg: float, normal: Vector) -> _Held:
    body = body_of(posed(config, Place(shape, 0, 0, 0, heading_deg), 0, normal, 0), config)
    is_box = shape.kind is Kind.BRICK
    axes = body.hull.edge_directions if is_box else body.hull.normals
    return _Held(body.corners, axes, is_box, body.level_box is not None)


@dataclass(frozen=True)
class _Solids:
    """Pieces of one shape. Each is taken to reach `lifts_mm` higher, and to need `gap_mm`."""

    indexes: list[int]
    corners: Array
    normals: Array
    edges: Array | None  # Only boxes': a dome has so many faces that its edges add nothing.
    lifts_mm: Array
    gap_mm: float
    are_level: Mask

    def met_by(self, piece: _Held, points: Array) -> Mask:
        """For each solid and point, whether the piece meets the solid when moved to the point."""
        axes = self._axes(piece)
        # With the corners first: numpy is slow to reduce along a short last axis.
        spans = np.ascontiguousarray((self.corners @ axes.transpose(0, 2, 1)).swapaxes(0, 1))
        reaches = (piece.corners @ axes.reshape(-1, 3).T).reshape(-1, *axes.shape[:2])
        lifts = axes[:, :, 2] * self.lifts_mm[:, None]
        least = spans.min(axis=0) + np.minimum(lifts, 0) - reaches.max(axis=0) - self.gap_mm
        most = spans.max(axis=0) + np.maximum(lifts, 0) - reaches.min(axis=0) + self.gap_mm
        along = axes @ points.T
        met: Mask = ((along > least[:, :, None]) & (along < most[:, :, None])).all(axis=1)
        return met

    def _axes(self, piece: _Held) -> Array:
        own = piece.axes
        axes = [self.normals, own[None].repeat(len(self.normals), axis=0)]
        # The edges of two level boxes give no axis that their faces have not given.
        are_level = self.are_level & piece.is_level
        if piece.is_box and self.edges is not None and not are_level.all():
            across = cross(self.edges[:, :, None], own).reshape(len(self.edges), -1, 3)
            sines = np.sqrt((across * across) @ np.ones((3, 1)))
            skew = across / np.maximum(sines, _PARALLEL_SINE)
            is_new = (sines > _PARALLEL_SINE) & ~are_level[:, None, None]
            axes.append(np.where(is_new, skew, own[0]))
        return np.concatenate(axes, axis=1)


class _Sifted(NamedTuple):
    """Points at which a piece would rest on a face, by their numbers in an array."""

    free: Indexes
    blocked: list[tuple[Obstacle, Indexes]]  # Each with one piece that is in the way there.

    def among(self, obstacles: frozenset[Obstacle]) -> "_Sifted":
        """With the points freed whose obstacle has gone."""
        if freed := [numbers for obstacle, numbers in self.blocked if obstacle not in obstacles]:
            kept = [entry for entry in self.blocked if entry[0] in obstacles]
            return _Sifted(np.sort(np.concatenate([self.free, *freed])), kept)
        return self


class FaceSearch:
    """Finds where one shape fits on one face."""

    def __init__(self, structure: Tower, shape: HeldShape, top: Top) -> None:
        self.structure, self.shape, self.top = structure, shape, top
        length_mm, width_mm, height_mm = extents_mm(structure.config, shape)
        self._reach_mm = math.hypot(length_mm, width_mm) / 2
        least, greatest = structure.bounds[top.index]
        slope_mm = math.hypot(*top.normal[:2]) * (2 * self._reach_mm + height_mm)
        room_mm = 2 * self._reach_mm + slope_mm
        near = structure.within(
            (least[0] - room_mm, least[1] - room_mm, top.centre[2] - top.rise_mm - slope_mm),
            greatest + np.array([room_mm, room_mm, height_mm + slope_mm]),
        )
        # The nearest rule out the most points, which the others are then spared.
        near.sort(key=lambda index: math.dist(structure.bodies[index].at, top.centre))
        self._obstacles = _obstacles(structure, [index for index in near if index != top.index])

    @functools.cached_property
    def _support(self) -> _Solids:
        touch_mm = self.structure.touch_mm
        return _solids(self.structure, [self.top.index], [2 * touch_mm], -touch_mm)

    def grid(self, centred: bool) -> Array:
        """The grid's points over the face, or else within the piece's reach of it."""
        step_mm = self.structure.config.placing.grid_mm
        beyond_mm = -self.structure.touch_mm if centred else self._reach_mm
        least, greatest = self.structure.bounds[self.top.index, :, :2]
        firsts, lasts = np.floor((least - beyond_mm) / step_mm), (greatest + beyond_mm) / step_mm
        xs, ys = (np.arange(a, b + 1) * step_mm for a, b in zip(firsts, lasts, strict=True))
        points = self.on_plane(np.repeat(xs, len(ys)), np.tile(ys, len(xs)))
        inside: Array = points[inset_mm(self.top, points) > -beyond_mm]
        return inside

    def on_plane(self, xs: Array, ys: Array) -> Array:
        (x, y, z), (nx, ny, nz) = self.top.centre, self.top.normal
        return np.column_stack([xs, ys, z - ((xs - x) * nx + (ys - y) * ny) / nz])

    def fitting(self, points: Array, heading_deg: float, centred: bool = True) -> Array:
        """The points at which the piece rests on the face and is clear of all else."""
        return points[self.sift(points, heading_deg, centred).free]

    def sift(
        self, points: Array, heading_deg: float, centred: bool, known: _Sifted | None = None
    ) -> _Sifted:
        """Sorts out the points of `fitting`. Of what is `known`, only the free ones are tried."""
        piece = _held(self.structure.config, self.shape, heading_deg, self.top.normal)
        if known:
            free, blocked = known.free, list(known.blocked)
        elif centred:
            free, blocked = np.arange(len(points)), []
        else:
            free, blocked = np.flatnonzero(self._support.met_by(piece, points)[0]), []
        for solids in self._obstacles:
            if len(free):
                met = solids.met_by(piece, points.take(free, axis=0))
                is_free = np.ones(len(free), bool)
                for row in np.flatnonzero(met.any(axis=1)).tolist():
                    if len(numbers := free[met[row] & is_free]):
                        blocked.append((self.structure.obstacle(solids.indexes[row]), numbers))
                        is_free[met[row]] = False
                free = free[is_free]
        return _Sifted(free, blocked)

    def place(self, point: Array, heading_deg: float) -> Place:
        x, y, z = (round(number, _DECIMALS) + 0.0 for number in point.tolist())
        return Place(self.shape, x, y, z, round(heading_deg, _DECIMALS))

    def legal_places(self, points: Array, heading_deg: float) -> Iterator[Place]:
        places = (self.place(point, heading_deg) for point in points)
        return (place for place in places if is_legal(self.structure, place))


def inset_mm(top: Top, points: Array) -> Array:
    """How far inside the face's edge each point is."""
    local = np.abs((points - top.centre) @ np.array([top.along, top.across]).T)
    insets: Array = np.minimum(top.half_length_mm - local[:, 0], top.half_width_mm - local[:, 1])
    return insets


def tops_for(structure: Tower, shape: HeldShape) -> list[Top]:
    """The faces that may take this shape, the highest first."""
    return [
        top
        for top in structure.open_tops
        if shape is not HeldShape.YELLOW or structure.pieces[top.index].kind is Kind.BRICK
    ]


def has_legal_place(structure: Tower, shape: HeldShape) -> bool:
    return next(_spread_places(structure, shape), None) is not None


def candidates(structure: Tower, shape: HeldShape) -> list[Place]:
    """A spread of legal places, good and bad. Empty only if there is none."""
    return list(itertools.islice(_spread_places(structure, shape), MOST_CANDIDATES_PER_SHAPE))


def random_candidate(
    structure: Tower, shapes: Sequence[HeldShape], generator: random.Random
) -> Place:
    """One of these shapes' `candidates`, each as likely as another. There must be one.

    This is rejection sampling: a face is searched only once one of its places is drawn.
    """
    draws: list[Iterator[Place]] = []
    for shape in shapes:
        tops = tops_for(structure, shape)
        if len(tops) * _CANDIDATES_PER_FACE > MOST_CANDIDATES_PER_SHAPE:
            draws += [iter([place]) for place in candidates(structure, shape)]
            continue
        for rank, top in enumerate(tops):
            copies = itertools.tee(_places_on(structure, shape, top, rank), _CANDIDATES_PER_FACE)
            draws += [itertools.islice(each, nth, nth + 1) for nth, each in enumerate(copies)]
    generator.shuffle(draws)
    return next(itertools.chain.from_iterable(draws))


def least_overhanging(structure: Tower, shapes: Sequence[HeldShape]) -> Iterator[Place]:
    """For each face and heading, the legal place that is most over the face. The best first."""
    found = []
    for shape in shapes:
        headings = _headings(structure, shape)
        for top in tops_for(structure, shape):
            for search, heading, points in _fitting_points(
                structure, shape, top, headings, centred=False
            ):
                overhangs_mm = -inset_mm(top, points)
                best_first = points[overhangs_mm.argsort(kind="stable")]
                found.append((overhangs_mm.min(), search.legal_places(best_first, heading)))
    for _, places in sorted(found, key=lambda entry: entry[0]):
        yield from itertools.islice(places, 1)


def legal_place_near(
    structure: Tower, shape: HeldShape, point: Vector, heading_deg: float = 0
) -> Place | None:
    """A legal place near the point, turned little. If it can be, with its centre over a face."""
    tops = sorted(tops_for(structure, shape), key=lambda top: _distance_mm(top, point))
    headings = sorted(
        _headings(structure, shape),
        key=lambda heading: abs(math.remainder(heading - heading_deg, HALF_TURN_DEG)),
    )
    for centred, top in itertools.product((True, False), tops):
        for search, heading, points in _fitting_points(structure, shape, top, headings, centred):
            nearest_first = points[np.linalg.norm(points - point, axis=1).argsort(kind="stable")]
            if place := next(search.legal_places(nearest_first, heading), None):
                return place
    return None


def _spread_places(structure: Tower, shape: HeldShape) -> Iterator[Place]:
    for rank, top in enumerate(tops_for(structure, shape)):
        yield from itertools.islice(_places_on(structure, shape, top, rank), _CANDIDATES_PER_FACE)


def _places_on(structure: Tower, shape: HeldShape, top: Top, rank: int) -> Iterator[Place]:
    """A place for each heading that has one. The golden ratio scatters them without chance."""
    headings, turn = _headings(structure, shape), len(structure.pieces) + rank
    order = [headings[index] for index in _scattered(len(headings), turn)]
    for search, heading, points in _fitting_points(structure, shape, top, order, centred=False):
        scattered = points[_scattered(len(points), turn)]
        yield from itertools.islice(search.legal_places(scattered, heading), 1)


def _scattered(count: int, start: int) -> NDArray[np.intp]:
    return (np.arange(start, start + count) * (start + 1) * _GOLDEN_SHARE % 1).argsort()


def _fitting_points(
    structure: Tower, shape: HeldShape, top: Top, headings: Sequence[float], centred: bool
) -> Iterator[tuple[FaceSearch, float, Array]]:
    """Each heading at which the piece fits anywhere on the grid, with the points."""
    # A tump that is not over its face is not on it.
    centred = centred or shape.kind.is_tump
    earlier = _earlier_searches(structure.config, shape, structure.bodies[top.index], centred)
    search = grid = None
    for heading in headings:
        known = earlier[heading].among(structure.obstacles) if heading in earlier else None
        if known and not len(known.free):
            continue
        if search is None or grid is None:
            search = FaceSearch(structure, shape, top)
            grid = search.grid(centred)
        earlier[heading] = sifted = search.sift(grid, heading, centred, known)
        if len(sifted.free):
            yield search, heading, grid[sifted.free]


@functools.lru_cache(maxsize=_CACHED_FACES)
def _earlier_searches(
    config: BlocksConfig, shape: HeldShape, box: Body, centred: bool
) -> dict[float, _Sifted]:
    """For each heading, the last search of the grid on a box's face.

    A point stays blocked for as long as the piece that blocks it stays, so most are tried once.
    """
    return {}


def _headings(structure: Tower, shape: HeldShape) -> list[float]:
    if shape.kind.is_tump:
        return [0.0]
    step_deg = structure.config.placing.grid_deg
    return [step * step_deg for step in range(math.ceil(HALF_TURN_DEG / step_deg))]


def _distance_mm(top: Top, point: Vector) -> float:
    along, across = top.local(point)
    along = max(-top.half_length_mm, min(top.half_length_mm, along))
    across = max(-top.half_width_mm, min(top.half_width_mm, across))
    return math.dist(point, top.point(along, across))


def _obstacles(structure: Tower, indexes: list[int]) -> list[_Solids]:
    touch_mm = structure.touch_mm
    overlap_mm = touch_mm * OVERLAP_SHARE
    tumps = [index for index in indexes if structure.pieces[index].kind.is_tump]
    boxes = [index for index in indexes if index not in tumps]
    # Resting on a closed piece is like overlapping one that is a little higher.
    lifts_mm = dict.fromkeys(structure.closed, touch_mm + overlap_mm)
    return [
        _solids(structure, batch, [lifts_mm.get(index, 0) for index in batch], gap_mm)
        for group, gap_mm in ((boxes, -overlap_mm), (tumps, touch_mm))
        for batch in _batches(group)
    ]


def _batches(indexes: list[int]) -> list[list[int]]:
    starts = [0, *range(_NEAREST_SOLIDS, len(indexes), _SOLIDS_AT_ONCE), len(indexes)]
    return [indexes[start:end] for start, end in itertools.pairwise(starts) if start < end]


def _solids(structure: Tower, indexes: list[int], lifts_mm: list[float], gap_mm: float) -> _Solids:
    hulls = [structure.bodies[index].hull for index in indexes]
    corners = np.array([hull.corners for hull in hulls])
    if structure.pieces[indexes[0]].kind.is_tump:
        normals, edges = np.array([hull.normals for hull in hulls]), None
    else:
        normals = edges = np.array([hull.edge_directions for hull in hulls])
    are_level = np.array([structure.bodies[index].level_box is not None for index in indexes])
    return _Solids(indexes, corners, normals, edges, np.array(lifts_mm), gap_mm, are_level)
