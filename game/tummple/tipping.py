"""Why a structure gave way, as a player would tell it: a load, and the edge that it tipped over.

A load tips when its centre of weight is not above the outline of all that holds it up.
"""

import math
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from game.blocks.stack import LEAST_LIFT, Stack
from physics import Vector, find_contacts
from physics.vectors import Array, as_vector

_ON_THE_EDGE_MM = 0.3
_SHORTEST_EDGE_MM = 16


@dataclass(frozen=True)
class Tipping:
    piece: int  # The id of the one that gave way.
    load: tuple[int, ...]  # It, and all that went with it.
    centre_of_weight_mm: Vector
    edge_mm: tuple[Vector, Vector]
    past_the_edge_mm: float


class Bearing(NamedTuple):
    """Where one piece rests on another, or on the table."""

    lower: int
    upper: int
    points: Array


def bearings_in(stack: Stack, among: list[int] | None = None) -> list[Bearing]:
    return [
        Bearing(*((first, second) if normal[2] > 0 else (second, first)), np.array(points))
        for first, second, normal, points, *_ in find_contacts(stack.bodies, stack.settings, among)
        if abs(normal[2]) > LEAST_LIFT
    ]


def nearest_edge(points: Array, outside: Array) -> Array | None:
    """The nearest point of the points' outline, seen from above. None if the point is within it."""
    spokes = (points - outside)[:, :2]
    angles = np.sort(np.arctan2(spokes[:, 1], spokes[:, 0]))
    if np.diff(angles, append=angles[0] + math.tau).max() <= math.pi:
        return None
    runs = points[None] - points[:, None]
    along = -(runs[..., :2] * spokes[:, None]).sum(axis=2)
    shares = (along / np.maximum((runs[..., :2] ** 2).sum(axis=2), 1e-9)).clip(0, 1)
    on_lines = (points[:, None] + shares[..., None] * runs).reshape(-1, 3)
    nearest: Array = on_lines[np.linalg.norm((on_lines - outside)[:, :2], axis=1).argmin()]
    return nearest


def tipping_in(stack: Stack, moved: Collection[int]) -> Tipping | None:
    """The smallest load that is out of balance, of those that the last piece has joined.

    The piece that gave way is one of `moved`, by id.
    None where no one edge is to blame, as when a leaning brick slips.
    """
    bearings = bearings_in(stack)
    suspects = [
        index
        for index, piece in enumerate(stack.pieces)
        if piece.id in moved and len(stack.pieces) - 1 in carried(bearings, index, wholly=False)
    ]
    found = [tipping for index in suspects for tipping in _tippings(stack, bearings, index)]
    return min(found, key=lambda each: (len(each.load), -each.past_the_edge_mm), default=None)


def _tippings(stack: Stack, bearings: list[Bearing], index: int) -> Iterator[Tipping]:
    """A piece that bridges to another support either goes with the load, or leans on it."""
    for group in (carried(bearings, index, wholly=True), carried(bearings, index, wholly=False)):
        beneath = [b.points for b in bearings if b.upper in group and b.lower not in group]
        if not beneath:
            continue
        supports = np.concatenate(beneath)
        centre = _centre(_weights(stack, bearings, group))
        if (pivot := nearest_edge(supports, centre)) is not None:
            past_mm = math.dist(centre[:2], pivot[:2])
            if past_mm > 0:
                ids = tuple(stack.pieces[each].id for each in sorted(group))
                edge = _edge(supports, pivot, (centre - pivot) * (1, 1, 0) / past_mm)
                yield Tipping(stack.pieces[index].id, ids, as_vector(centre), edge, past_mm)


def carried(bearings: list[Bearing], index: int, wholly: bool) -> set[int]:
    """A piece, and all that rests on it: on nothing else, or else even in part."""
    group = {index}
    while True:
        above = {b.upper for b in bearings if b.lower in group} - group
        if wholly:
            above -= {b.upper for b in bearings if b.lower not in group}
        if not above:
            return group
        group |= above


def _weights(stack: Stack, bearings: list[Bearing], group: set[int]) -> list[tuple[float, Array]]:
    """The group's own weights, and the share that each bridge puts on it, by the lever rule."""
    bodies = stack.bodies
    weights = [(bodies[index].mass_g, np.array(bodies[index].centre_of_mass)) for index in group]
    for bridge in {b.upper for b in bearings if b.lower in group} - group:
        load = carried(bearings, bridge, wholly=True)
        own = [(bodies[index].mass_g, np.array(bodies[index].centre_of_mass)) for index in load]
        centre = _centre(own)
        ends = [b for b in bearings if b.upper == bridge]
        here = np.concatenate([end.points for end in ends if end.lower in group])
        there = np.concatenate([end.points for end in ends if end.lower not in group])
        near, far = (_nearest_point(points, centre) for points in (here, there))
        near_mm, far_mm = (math.dist(point[:2], centre[:2]) for point in (near, far))
        share = far_mm / (near_mm + far_mm) if near_mm + far_mm else 0.5
        weights.append((share * sum(mass_g for mass_g, _ in own), near))
    return weights


def _nearest_point(points: Array, centre: Array) -> Array:
    edge = nearest_edge(points, centre)
    return np.array([*centre[:2], points[0, 2]]) if edge is None else edge


def _centre(weights: list[tuple[float, Array]]) -> Array:
    masses_g, points = zip(*weights, strict=True)
    centre: Array = np.average(points, axis=0, weights=masses_g)
    return centre


def _edge(supports: Array, pivot: Array, outwards: Array) -> tuple[Vector, Vector]:
    along = np.array([-outwards[1], outwards[0], 0])
    offsets = supports - pivot
    reaches_mm = offsets[offsets @ outwards > -_ON_THE_EDGE_MM] @ along
    start_mm = reaches_mm.min(initial=-_SHORTEST_EDGE_MM / 2)
    end_mm = reaches_mm.max(initial=_SHORTEST_EDGE_MM / 2)
    return as_vector(pivot + along * start_mm), as_vector(pivot + along * end_mm)
