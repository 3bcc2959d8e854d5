"""Structures of prisms and cylinders that stand on a level end, as arrays. Boxes are prisms too."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from physics.body import Body
from physics.cluster_balance import EDGE
from physics.level_boxes import LevelBox
from physics.patches import END_SIDES
from physics.settings import PhysicsSettings
from physics.shapes import ConvexHull, Cylinder, prism
from physics.tolerances import GRAZE
from physics.vectors import Array, Mask, rotate

# Structures are limited to far less.
_ENDLESS_MM = 1e12
_TABLE = LevelBox(0.0, 0.0, 1.0, 0.0, _ENDLESS_MM, _ENDLESS_MM, -_ENDLESS_MM, 0.0)
# What a face of a level prism may lean by, in radians. It is no more than floating point does.
_LEAN = 1e-9
# A contact's outline loses its slightest corners one by one, which may add up to a few grazes.
_LOST_GRAZES = 10


class LevelPrisms(NamedTuple):
    """Each array has a row for each body, and a last one for the table."""

    boxes: Array  # The fields of the least `LevelBox` that is centred where the body is.
    # The sides that cut a body out of its box: x and y of the normal, in the box's axes, and the
    # distance from its middle. All rows are filled up with sides that cut nothing.
    cuts: Array
    is_cut: Mask
    centres: Array  # Of mass, from the middle of the box and in its axes.
    masses_g: Array  # Zero for what is fixed.
    frictions: Array  # With a column for each body that may lie on it.
    # The touching distances between which those of all the body's pairs lie.
    least_touch_mm: Array
    most_touch_mm: Array
    # More than the tolerances by which the statics of a single structure could answer otherwise.
    doubt_mm: Array


def level_prisms(bodies: Sequence[Body], settings: PhysicsSettings) -> LevelPrisms | None:
    """None unless all are level prisms, each by itself and at rest, with only its own weight."""
    if settings.bullet_only or all(body.fixed for body in bodies):
        return None
    if settings.in_plane_xz and not _is_its_own_mirror_image(bodies):
        return None
    if any(b.group is not None or b.loads or b.is_thrown or any(b.moves_mm) for b in bodies):
        return None
    outlines = list(filter(None, map(_box_and_cuts, bodies)))
    if len(outlines) < len(bodies):
        return None
    boxes, cuts = zip(*outlines, (_TABLE, []), strict=True)
    most_cuts = max(map(len, cuts))
    filled = [
        own + [(1.0, 0.0, box.half_length)] * (most_cuts - len(own))
        for box, own in zip(boxes, cuts, strict=True)
    ]
    touches_mm = [settings.touch_between(body) for body in bodies if not body.fixed]
    radius_mm = max(body.radius_mm for body in bodies)
    doubt_mm = 2 * (GRAZE * max(touches_mm) + EDGE * radius_mm)
    if most_cuts:  # A cylinder's polygon may also be turned otherwise.
        facets_mm = [
            body.shape.radius_mm * (1 - math.cos(math.pi / END_SIDES))
            for body in bodies
            if isinstance(body.shape, Cylinder)
        ]
        doubt_mm += _LOST_GRAZES * GRAZE * max(touches_mm) + max(facets_mm, default=0.0)
    return LevelPrisms(
        np.array(boxes),
        np.array(filled).reshape(len(boxes), most_cuts, 3),
        np.array(list(map(bool, cuts))),
        np.array([*map(_centre_in_box, bodies, boxes), (0.0, 0.0, 0.0)]),
        np.array([*(0.0 if body.fixed else body.mass_g for body in bodies), 0.0]),
        _frictions(bodies, settings),
        *(np.full(len(boxes), mm) for mm in (min(touches_mm), max(touches_mm), doubt_mm)),
    )


def _is_its_own_mirror_image(bodies: Sequence[Body]) -> bool:
    """In a plane along x and z. It then stands in space just when it stands in that plane."""
    boxes = [body.level_box for body in bodies]
    places_mm = {y for body in bodies for y in (body.at[1], body.centre_of_mass[1])}
    return len(places_mm) == 1 and all(box and abs(box.cos * box.sin) < _LEAN for box in boxes)


def _box_and_cuts(body: Body) -> tuple[LevelBox, list[tuple[float, ...]]] | None:
    if body.level_box:
        return body.level_box, []
    if isinstance(body.shape, Cylinder):
        fine = prism(body.shape.radius_mm, body.shape.height_mm, END_SIDES)
        hull = fine.posed(body.rotation, np.array(body.at))
    elif isinstance(body.shape, ConvexHull):
        hull = body.hull
    else:
        return None
    rises = np.abs(hull.normals[:, 2])
    is_side = rises < _LEAN
    leans = np.hypot(*hull.normals[~is_side, :2].T)
    if leans.max() > _LEAN or is_side.sum() > END_SIDES:
        return None
    cos, sin, _ = hull.normals[is_side][0].tolist()
    axes = np.array([(cos, sin), (-sin, cos)]).T
    normals, corners = hull.normals[is_side, :2] @ axes, (hull.corners - body.at)[:, :2] @ axes
    halves = np.abs(corners).max(axis=0).tolist()
    if isinstance(body.shape, Cylinder):
        halves = [body.shape.radius_mm] * 2
    (_, _, bottom), (_, _, top) = body.bounds
    box = LevelBox(body.at[0], body.at[1], cos, sin, halves[0], halves[1], bottom, top)
    cuts = np.column_stack([normals, (corners @ normals.T).max(axis=0)])
    return box, list(map(tuple, cuts.tolist()))


def _centre_in_box(body: Body, box: LevelBox) -> tuple[float, float, float]:
    x, y, z = rotate(body.quat, body.local_centre_mm)
    rise_mm = body.at[2] + z - (box.bottom + box.top) / 2
    return x * box.cos + y * box.sin, y * box.cos - x * box.sin, rise_mm


def _frictions(bodies: Sequence[Body], settings: PhysicsSettings) -> Array:
    """Most bodies are alike in all that friction depends on, so one is asked for each kind."""
    kinds = [(body.friction, body.friction_scale, body.material, body.surface) for body in bodies]
    examples, friction = dict(zip(kinds, bodies, strict=True)), settings.friction
    between = [[friction.between(a, b) for b in examples.values()] for a in examples.values()]
    on_table = list(map(friction.on_table, examples.values()))
    kind_of = list(map(list(examples).index, kinds))
    frictions: Array = np.array([*between, on_table])[[*kind_of, -1]][:, [*kind_of, 0]]
    return frictions
