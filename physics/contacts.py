"""Who touches whom, and over what area, from geometry alone."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from physics.body import TABLE, Body
from physics.geometry import are_near, near_pairs
from physics.level_boxes import LevelBox, Outline, side_gaps
from physics.patches import GRAZE_COSINE, GRAZE_MM, Patch, patch_between, patch_on_table
from physics.settings import PhysicsSettings
from physics.shapes import DOME_SIDES, Dome
from physics.vectors import DOWN, UP, Vector


class Contact(NamedTuple):
    """`first` pushes `second` along `normal`, anywhere within the convex outline `points`."""

    first: int  # May be `TABLE`. Always less than `second`.
    second: int
    normal: Vector
    points: tuple[Vector, ...]


def find_contacts(
    bodies: Sequence[Body],
    settings: PhysicsSettings,
    among: Sequence[int] | None = None,
    involving: Collection[int] | None = None,
) -> list[Contact]:
    """Every contact that could carry a load, the table's included.

    Bodies that can slip past each other, edge to edge, have none, nor have a group's parts.
    With `among`, a rising list of indexes, all other bodies are ignored. With `involving`, only
    the contacts of those bodies are found.
    """
    touch_mm = settings.touch_mm
    indexes = range(len(bodies)) if among is None else among
    contacts = [
        Contact(TABLE, index, UP, _on_table(bodies[index], touch_mm))
        for index in indexes
        if bodies[index].bounds[0][2] < touch_mm and (involving is None or index in involving)
    ]
    for one, other in near_pairs([bodies[index] for index in indexes], touch_mm):
        first, second = indexes[one], indexes[other]
        if involving is not None and first not in involving and second not in involving:
            continue
        if patch := _patch(bodies[first], bodies[second], settings):
            contacts.append(Contact(first, second, *patch))
    return contacts


def in_order(contacts: Iterable[Contact]) -> list[Contact]:
    """As `find_contacts` would give them, so that a proof has the same bits."""
    return sorted(contacts, key=lambda contact: contact[:2])


def contacts_of_last(bodies: Sequence[Body], settings: PhysicsSettings) -> list[Contact]:
    """The contacts that the last body adds to those of the others."""
    last, body, touch_mm = len(bodies) - 1, bodies[-1], settings.touch_mm
    contacts = []
    if body.bounds[0][2] < touch_mm:
        contacts.append(Contact(TABLE, last, UP, _on_table(body, touch_mm)))
    for index, other in enumerate(bodies[:-1]):
        if are_near(other, body, touch_mm) and (patch := _patch(other, body, settings)):
            contacts.append(Contact(index, last, *patch))
    return contacts


def _patch(first: Body, second: Body, settings: PhysicsSettings) -> Patch | None:
    if first.is_joined_to(second):
        return None
    one, other, touch_mm = first.level_box, second.level_box, settings.touch_mm
    if one and other:
        return _between_level_boxes(one, other, touch_mm)
    if one and _is_dome_on(second, one, touch_mm):
        return _level_patch(UP, one.clip(_rim(second)), one.top)
    if other and _is_dome_on(first, other, touch_mm):
        return _level_patch(DOWN, other.clip(_rim(first)), other.top)
    return patch_between(first, second, touch_mm)


def _between_level_boxes(first: LevelBox, second: LevelBox, touch_mm: float) -> Patch | None:
    gaps = side_gaps(first, second)
    beside, x, y = max(gaps)
    above = max(second.bottom - first.top, first.bottom - second.top)
    if max(beside, above) >= touch_mm or min(beside, above) > -GRAZE_MM:
        return None
    if above > beside:
        lower, upper = (first, second) if first.bottom < second.bottom else (second, first)
        return _level_patch(UP if lower is first else DOWN, lower.clip(upper.outline()), lower.top)
    if any(gap > -GRAZE_MM and abs(u * x + v * y) < GRAZE_COSINE for gap, u, v in gaps):
        return None
    return _side_patch(first, second, x, y, touch_mm)


def _level_patch(normal: Vector, outline: Outline, height: float) -> Patch | None:
    return (normal, tuple([(x, y, height) for x, y in outline])) if outline else None


def _side_patch(
    first: LevelBox, second: LevelBox, x: float, y: float, touch_mm: float
) -> Patch | None:
    overlap = first.clip([(u - x * touch_mm, v - y * touch_mm) for u, v in second.outline()])
    if not overlap:
        return None
    depth = max(u * x + v * y for u, v in overlap)
    along = [v * x - u * y for u, v in overlap]
    left, right = [(depth * x - end * y, depth * y + end * x) for end in (min(along), max(along))]
    bottom, top = max(first.bottom, second.bottom), min(first.top, second.top)
    return (x, y, 0.0), ((*left, bottom), (*right, bottom), (*right, top), (*left, top))


def _is_dome_on(body: Body, box: LevelBox, touch_mm: float) -> bool:
    return isinstance(body.shape, Dome) and body.is_flat and abs(body.at[2] - box.top) < touch_mm


def _rim(dome: Body) -> Outline:
    return [(x, y) for x, y, _ in dome.corners[:DOME_SIDES].tolist()]


def _on_table(body: Body, touch_mm: float) -> tuple[Vector, ...]:
    if body.level_box:
        return tuple([(x, y, 0.0) for x, y in body.level_box.outline()])
    return patch_on_table(body, touch_mm)
