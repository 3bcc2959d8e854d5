"""What counts as a collapse, once the fall of a trial has been played.

By default it is what anyone would call one on seeing the end: a piece has come off, or lies on
another face. Rocking, sliding, rolling and sagging are no collapse. Every length in that rule is a
share of the piece's own size, so it holds at any scale.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Annotated, Literal, NamedTuple, Self

import numpy as np
from pydantic import Field, model_validator

from game.core.files.models import Model, problem
from game.lab.structures.joints import rigid_owners
from physics import (
    TABLE,
    Body,
    Cylinder,
    PhysicsSettings,
    Settled,
    Sphere,
    bedding_mm,
    find_contacts,
    separation,
)
from physics.levers import LEAST_RISE
from physics.peaks import Peaks
from physics.vectors import DOWN, UP, Vector

# A piece that leans by more than this is nearer to lying on its side than to standing as it did.
_OVERTURNED_DEG = 45.0
# A lean of less than this does not look like a fall, however slender the piece.
_VISIBLE_LEAN_DEG = 10.0
# These two are shares of the piece's least width. A piece that sinks less has only bedded in,
# and one that is nearer to its support is still on it.
_VISIBLE_DROP_SHARE, _STILL_ON_SHARE = 0.01, 0.1
# One that has overturned and sunk by this share of it has fallen for good.
_CERTAIN_DROP_SHARE = 0.5
# A piece that has slid off its support may still touch its side, but then at about a right angle.
_SAME_JOINT_COSINE = math.cos(math.radians(60))


class CollapseLimits(Model):
    """A researcher's own rule: a piece has fallen if it passes any of these at any time."""

    drop_mm: Annotated[float, Field(gt=0)] | None = None
    tilt_deg: Annotated[float, Field(gt=0, lt=180)] | None = None
    slide_mm: Annotated[float, Field(gt=0)] | None = None

    @model_validator(mode="after")
    def _has_a_limit(self) -> Self:
        if not (self.drop_mm or self.tilt_deg or self.slide_mm):
            raise problem("give at least one limit: drop_mm, tilt_deg or slide_mm")
        return self


# `legacy` is the rule of results that were stored before an experiment could name one.
NamedRule = Literal["visible", "legacy"]
CollapseRule = NamedRule | CollapseLimits


class Peak(NamedTuple):
    """The furthest that a piece went during a fall. The names are those of the results' columns."""

    peak_tilt_deg: float = 0.0
    peak_drop_mm: float = 0.0
    peak_slide_mm: float = 0.0


def peaks_of(
    rule: CollapseRule, placed: Sequence[Body], released: Sequence[Body], settled: Settled
) -> list[Peak]:
    """Each body's peaks. The drop of one that was let go from a height counts from its place."""
    if not settled.peak_tilt_deg:
        return [Peak()] * len(placed)
    tilts_deg = list(settled.peak_tilt_deg)
    if rule == "legacy":  # Those results count spin too.
        for pose in (pose for frame in settled.frames for pose in frame.poses):
            cosine = abs(np.dot(pose.quat, placed[pose.index].quat)) / math.hypot(*pose.quat)
            turn_deg = 2 * math.degrees(math.acos(min(1.0, cosine)))
            tilts_deg[pose.index] = max(tilts_deg[pose.index], turn_deg)
    drops_mm = np.subtract(settled.peak_drop_mm, _raised_mm(placed, released)).clip(0.0).tolist()
    return list(map(Peak, tilts_deg, drops_mm, settled.peak_slide_mm))


def certain_collapse(
    rule: CollapseRule, placed: Sequence[Body], released: Sequence[Body]
) -> Callable[[Peaks], bool]:
    """Tells from the peaks so far that a fall will count as a collapse, however it goes on."""
    raised_mm = _raised_mm(placed, released)
    # What has overturned and come down does not stand up again, unless it swings in a group.
    down_mm = [
        math.inf if body.group else _CERTAIN_DROP_SHARE * body.shape.thickness_mm for body in placed
    ]
    # Nor does what has come off, and lies on the table, climb back.
    to_table_mm = [_drop_to_table_mm(body) for body in placed]

    def is_certain(peaks: Peaks) -> bool:
        drops_mm = np.subtract(peaks.drop_mm, raised_mm)
        if isinstance(rule, CollapseLimits):
            return _passes(rule, Peak(max(peaks.tilt_deg), drops_mm.max(), max(peaks.slide_mm)))
        is_lost = np.greater(peaks.tilt_deg, _OVERTURNED_DEG) | (drops_mm > to_table_mm)
        return bool((is_lost & (drops_mm > down_mm)).any())

    return is_certain


def fallen_bodies(
    rule: CollapseRule,
    placed: Sequence[Body],
    settled: Settled,
    peaks: Sequence[Peak],
    settings: PhysicsSettings,
) -> list[int]:
    """The indexes of the bodies that have fallen. `placed` has them where they should stay."""
    if isinstance(rule, CollapseLimits):
        return [index for index, peak in enumerate(peaks) if _passes(rule, peak)]
    if rule == "visible":
        return visibly_fallen(placed, settled.bodies, settled.moved, settings)
    least_drop_mm = bedding_mm([placed[index] for index in settled.moved], settings)
    return [
        index
        for index in settled.moved
        if _drop_mm(placed[index], settled.bodies[index]) > least_drop_mm
        or _lean_deg(placed[index], settled.bodies[index]) > settings.level_deg
    ]


def visibly_fallen(
    before: Sequence[Body], after: Sequence[Body], moved: Sequence[int], settings: PhysicsSettings
) -> list[int]:
    """Those of the moved bodies that have come off, or lie on another face."""
    owners = rigid_owners(before)
    fallen = {owners[i] for i in moved if _has_toppled(i, before, after, settings)}
    lower = {
        owners[index]
        for index in moved
        if _drop_mm(before[index], after[index]) > _visible_drop_mm(before[index])
    }
    if doubtful := lower - fallen:
        old_supports = _supports(before, doubtful, settings)
        new_supports = _supports(after, doubtful, settings)
        # From the bottom up, since what rides down on a fallen piece has fallen with it.
        for owner in sorted(doubtful, key=lambda index: before[index].centre_of_mass[2]):
            kept = [
                support
                for support in old_supports[owner]
                if (support.carrier == TABLE or owners[support.carrier] not in fallen)
                and _is_still_on(support, after)
            ]
            if not kept or _has_landed(before, old_supports[owner], new_supports[owner]):
                fallen.add(owner)
    return [index for index in moved if owners[index] in fallen]


class _Support(NamedTuple):
    carrier: int  # A body's index, or `TABLE`.
    carried: int
    push: Vector  # The direction in which it presses on the carried body.
    height_mm: float  # Of the lowest point of their contact.


def _raised_mm(placed: Sequence[Body], released: Sequence[Body]) -> list[float]:
    return [high.at[2] - low.at[2] for high, low in zip(released, placed, strict=True)]


def _passes(limits: CollapseLimits, peak: Peak) -> bool:
    return (
        peak.peak_drop_mm > (limits.drop_mm or math.inf)
        or peak.peak_tilt_deg > (limits.tilt_deg or math.inf)
        or peak.peak_slide_mm > (limits.slide_mm or math.inf)
    )


def _drop_mm(before: Body, after: Body) -> float:
    return before.centre_of_mass[2] - after.centre_of_mass[2]


def _drop_to_table_mm(body: Body) -> float:
    """How far it has sunk once it lies flat on the table. Infinite if it began near the table."""
    thickness_mm = body.shape.thickness_mm
    if body.bounds[0][2] < _CERTAIN_DROP_SHARE * thickness_mm:
        return math.inf
    return body.centre_of_mass[2] - (0.5 + _STILL_ON_SHARE) * thickness_mm


def _visible_drop_mm(body: Body) -> float:
    return _VISIBLE_DROP_SHARE * body.shape.thickness_mm


def _lean_deg(before: Body, after: Body) -> float:
    """How far it has tipped. Spin about the vertical is no lean, and nor is rolling."""
    if before.group is None and isinstance(before.shape, Sphere):
        return 0.0
    if before.group is None and isinstance(before.shape, Cylinder):
        return math.degrees(abs(_axis_rise_rad(before) - _axis_rise_rad(after)))
    chord = math.dist(before.rows[2], after.rows[2])
    return math.degrees(2 * math.asin(min(1.0, chord / 2)))


def _axis_rise_rad(cylinder: Body) -> float:
    return math.atan2(cylinder.rows[2][2], math.hypot(*cylinder.rows[2][:2]))


def _has_toppled(
    index: int, before: Sequence[Body], after: Sequence[Body], settings: PhysicsSettings
) -> bool:
    """Whether it is overturned, or has tipped so far from its face that only a prop holds it."""
    was, now = before[index], after[index]
    lean_deg = _lean_deg(was, now)
    if lean_deg > _OVERTURNED_DEG:
        return True
    if lean_deg < _VISIBLE_LEAN_DEG or was.group is not None:
        return False
    if _lies_flat(index, before, settings):
        return _face_beneath_centre(was) != _face_beneath_centre(now)
    # It was propped at a slant, as a ladder is, and may now lie flat and lower.
    return _drop_mm(was, now) > _visible_drop_mm(was) and _lies_flat(index, after, settings)


def _lies_flat(index: int, bodies: Sequence[Body], settings: PhysicsSettings) -> bool:
    """Whether it rests on a level face. A keystone has such a face, but does not rest on it."""
    if bodies[index].tilt_deg >= settings.level_deg:
        return False
    level_cosine = math.cos(math.radians(settings.level_deg))
    return any(each.push[2] > level_cosine for each in _supports(bodies, {index}, settings)[index])


def _face_beneath_centre(body: Body) -> int:
    """The face through which a plumb line from the centre of mass leaves the body."""
    hull = body.hull
    distances_mm = hull.offsets - hull.normals @ body.centre_of_mass
    return int((hull.normals @ DOWN / distances_mm).argmax())


def _supports(
    bodies: Sequence[Body], of_owners: set[int], settings: PhysicsSettings
) -> dict[int, list[_Support]]:
    """What carries each of these rigid bodies: all that touches it, except from above."""
    owners = rigid_owners(bodies)
    parts = {index for index, owner in enumerate(owners) if owner in of_owners}
    found = defaultdict(list)
    for first, second, (x, y, z), points in find_contacts(bodies, settings, involving=parts):
        height_mm = min(point[2] for point in points)
        for support in (
            _Support(first, second, (x, y, z), height_mm),
            _Support(second, first, (-x, -y, -z), height_mm),
        ):
            if support.carried in parts and support.push[2] > -LEAST_RISE:
                found[owners[support.carried]].append(support)
    # Upright joints count only for a body that has nothing under it, such as a keystone.
    for owner, supports in found.items():
        found[owner] = [each for each in supports if each.push[2] > LEAST_RISE] or supports
    return found


def _is_still_on(support: _Support, after: Sequence[Body]) -> bool:
    body = after[support.carried]
    if support.carrier == TABLE:
        gap_mm, push = body.bounds[0][2], UP
    else:
        gap_mm, push = separation(after[support.carrier], body)
    is_near = gap_mm < _STILL_ON_SHARE * body.shape.thickness_mm
    return is_near and float(np.dot(push, support.push)) > _SAME_JOINT_COSINE


def _has_landed(before: Sequence[Body], old: Sequence[_Support], new: Sequence[_Support]) -> bool:
    """Whether the body now rests on something else, below where any part of it was."""
    known = {support.carrier for support in old}
    bottom_mm = min(before[support.carried].bounds[0][2] for support in old)
    return any(
        support.carrier not in known
        and support.push[2] > _SAME_JOINT_COSINE
        and support.height_mm
        < bottom_mm - _STILL_ON_SHARE * before[support.carried].shape.thickness_mm
        for support in new
    )
