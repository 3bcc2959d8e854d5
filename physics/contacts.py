"""Who touches whom, and over what area, from geometry alone."""

import functools
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from physics.body import TABLE, Body
from physics.geometry import are_near, near_pairs
from physics.level_boxes import LevelBox, side_gaps
from physics.outlines import Outline, cut_to_strip, simplified
from physics.patches import PASSING, Patch, patch_between, patch_on_table
from physics.settings import PhysicsSettings
from physics.shapes import DOME_SIDES, Dome
from physics.tolerances import GRAZE, SLIPPING_COSINE
from physics.vectors import DOWN, UP, Vector

# Most pairs stay as they are from one position to the next.
_CACHED_PAIRS = 4096


class Contact(NamedTuple):
    """`first` pushes `second` along `normal`, anywhere within the convex outline `points`."""

    first: int  # May be `TABLE`. Always less than `second`.
    second: int
    normal: Vector
    points: tuple[Vector, ...]  # Empty if the two meet only edge to edge, and can slip past.


def find_contacts(
    bodies: Sequence[Body],
    settings: PhysicsSettings,
    among: Sequence[int] | None = None,
    involving: Collection[int] | None = None,
    with_passing: bool = False,
) -> list[Contact]:
    """Every contact that could carry a load, the table's included.

    A group's parts have none. Bodies that meet edge to edge are listed only `with_passing`.
    With `among`, a rising list of indexes, all other bodies are ignored. With `involving`, only
    the contacts of those bodies are found.
    """
    indexes = range(len(bodies)) if among is None else among
    present = [bodies[index] for index in indexes]
    settings = settings.fitted_to(present)
    widest_mm = settings.widest_touch_mm(present)
    contacts = [
        Contact(TABLE, index, UP, outline)
        for index, body in zip(indexes, present, strict=True)
        if body.bounds[0][2] < widest_mm
        and (involving is None or index in involving)
        and (outline := _on_table(body, settings))
    ]
    for one, other in near_pairs(present, widest_mm):
        first, second = indexes[one], indexes[other]
        if involving is not None and first not in involving and second not in involving:
            continue
        patch = _patch(bodies[first], bodies[second], settings)
        if patch and (patch.points or with_passing):
            contacts.append(Contact(first, second, *patch))
    return contacts


def in_order(contacts: Iterable[Contact]) -> list[Contact]:
    """Sorts contacts as `find_contacts` does, so that the statics repeats to the last bit."""
    return sorted(contacts, key=lambda contact: contact[:2])


def contacts_of_last(
    bodies: Sequence[Body], settings: PhysicsSettings, with_passing: bool = False
) -> list[Contact]:
    """The contacts that the last body adds to those of the others."""
    settings = settings.fitted_to(bodies)
    last, body, widest_mm = len(bodies) - 1, bodies[-1], settings.widest_touch_mm(bodies)
    contacts = []
    if body.bounds[0][2] < widest_mm and (outline := _on_table(body, settings)):
        contacts.append(Contact(TABLE, last, UP, outline))
    for index, other in enumerate(bodies[:-1]):
        patch = _patch(other, body, settings) if are_near(other, body, widest_mm) else None
        if patch and (patch.points or with_passing):
            contacts.append(Contact(index, last, *patch))
    return contacts


def _on_table(body: Body, settings: PhysicsSettings) -> tuple[Vector, ...]:
    touch_mm = settings.touch_between(body)
    if body.bounds[0][2] >= touch_mm:
        return ()
    if body.level_box:
        return tuple([(x, y, 0.0) for x, y in body.level_box.outline()])
    return patch_on_table(body, touch_mm)


def _patch(first: Body, second: Body, settings: PhysicsSettings) -> Patch | None:
    """Level boxes, and domes on them, take a short cut to what `patch_between` would find."""
    if first.is_joined_to(second):
        return None
    one, other, touch_mm = first.level_box, second.level_box, settings.touch_between(first, second)
    if one and other:
        return _between_level_boxes(one, other, touch_mm)
    return _between_others(first, second, touch_mm)


@functools.lru_cache(maxsize=_CACHED_PAIRS)
def _between_others(first: Body, second: Body, touch_mm: float) -> Patch | None:
    one, other = first.level_box, second.level_box
    if one and _is_dome_on(second, one, touch_mm):
        return _level_patch(UP, one.clip(_rim(second)), one.top, touch_mm)
    if other and _is_dome_on(first, other, touch_mm):
        return _level_patch(DOWN, other.clip(_rim(first)), other.top, touch_mm)
    return patch_between(first, second, touch_mm)


def _between_level_boxes(first: LevelBox, second: LevelBox, touch_mm: float) -> Patch | None:
    gaps, graze_mm = side_gaps(first, second), GRAZE * touch_mm
    beside, x, y = widest = max(gaps)
    above = max(second.bottom - first.top, first.bottom - second.top)
    if max(beside, above) >= touch_mm:
        return None
    # Edge to edge: they do not overlap either way, or by as much each way.
    if min(beside, above) > -graze_mm or abs(above - beside) < graze_mm:
        return PASSING
    if above > beside:
        if first.bottom < second.bottom:
            return _level_patch(UP, first.clip(second.outline()), first.top, touch_mm)
        return _level_patch(DOWN, second.clip(first.outline()), second.top, touch_mm)
    tied_mm = min(beside, 0) - graze_mm
    if any(gap > tied_mm and u * x + v * y < SLIPPING_COSINE for gap, u, v in gaps):
        return PASSING
    if widest in gaps[:2]:
        ends = _along_side(first, second, x, y, touch_mm)
    else:
        ends = _along_side(second, first, -x, -y, touch_mm)
    if not ends:
        return PASSING
    bottom, top = max(first.bottom, second.bottom), min(first.top, second.top)
    points = [(*end, bottom) for end in ends] + [(*end, top) for end in reversed(ends)]
    return Patch((x, y, 0.0), tuple(points))


def _level_patch(normal: Vector, outline: Outline, height: float, touch_mm: float) -> Patch | None:
    if len(outline) > 4:  # Clipping along a flush side leaves spare corners on it.
        outline = simplified(outline, GRAZE * touch_mm)
    return Patch(normal, tuple([(x, y, height) for x, y in outline])) if outline else None


def _along_side(box: LevelBox, other: LevelBox, x: float, y: float, touch_mm: float) -> Outline:
    """Seen from above, the one or two ends of the contact on the side of `box` that faces x, y."""
    corners = box.outline()
    side = max([u * x + v * y for u, v in corners])
    along = [v * x - u * y for u, v in corners]
    facing = cut_to_strip(other.outline(), -y, x, min(along), max(along))
    places = [v * x - u * y for u, v in facing if u * x + v * y - side <= touch_mm]
    if not places:
        return []
    left, right = min(places), max(places)
    ends = (left, right) if right - left >= GRAZE * touch_mm else (left,)
    return [(side * x - end * y, side * y + end * x) for end in ends]


def _is_dome_on(body: Body, box: LevelBox, touch_mm: float) -> bool:
    return isinstance(body.shape, Dome) and body.is_flat and abs(body.at[2] - box.top) < touch_mm


def _rim(dome: Body) -> Outline:
    return [(x, y) for x, y, _ in dome.corners[:DOME_SIDES].tolist()]
