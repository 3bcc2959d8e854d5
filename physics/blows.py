"""Measures the forces with which live bodies strike, or lean on, those that are held."""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from physics.bullet import FIRST, PUSH, SECOND
from physics.bullet_bodies import BulletBodies
from physics.bullet_units import GRAVITY
from physics.keyframes import PLACE
from physics.live_bodies import LiveBodies
from physics.load_paths import Load, plus
from physics.vectors import Array

# In the world's units: a millimetre for bricks.
_SPARE_REACH = 0.1


class _Watch(NamedTuple):
    """What stays the same for as long as no piece is released or held."""

    live: LiveBodies
    loose: Collection[int]
    leaders: list[int]
    poses: Array
    reach_mm: Array  # For each watched piece and each live one: how far apart they could touch.


class BlowMeter:
    """Call `begin`, then `read` after each step, and `mean_blows` after each tick."""

    def __init__(self, made: BulletBodies, leaders: Sequence[int], radii_mm: Array) -> None:
        self._made, self._leaders, self._radii_mm = made, leaders, radii_mm
        self._watch: _Watch | None = None
        self._ids: set[int] = set()
        self._are_few = False
        self._points: list[Any] = []  # As pybullet gives them: see `ContactPoint`.

    def begin(
        self, loose: Collection[int], live: LiveBodies, poses: Array, travel_mm: Array
    ) -> bool:
        """Says whether a live body could touch a loose piece that is not live, by going so far."""
        self._points = []
        self._ids = set()
        if len(loose) > len(live.pieces):
            self._ids = self._within_reach(loose, live, poses, travel_mm)
        self._are_few = len(self._ids) < len(live.rigid)
        return bool(self._ids)

    def read(self) -> None:
        find, client, ids = self._made.bullet.getContactPoints, self._made.client, self._ids
        if self._are_few:
            for body_id in sorted(ids):
                self._points += [p for p in find(body_id, physicsClientId=client) if p[PUSH]]
        else:
            points = find(physicsClientId=client)
            self._points += [p for p in points if p[PUSH] and (p[FIRST] in ids or p[SECOND] in ids)]

    def mean_blows(self, steps: int) -> dict[int, Load]:
        """For each body that was touched: the force in grams, and its moment about the origin."""
        if not self._points:
            return {}
        units = self._made.units
        grams, mm, (x, y, _) = units.g / GRAVITY / steps, units.mm, units.origin_mm.tolist()
        blows = {}
        for body_id, load in self._summed_loads().items():
            fx, fy, fz, mx, my, mz = (grams * part for part in load)
            moment = (mm * mx + y * fz, mm * my - x * fz, mm * mz + x * fy - y * fx)
            blows[self._made.leader_of_id[body_id]] = (fx, fy, fz, *moment)
        self._points = []
        return blows

    def _summed_loads(self) -> dict[int, Load]:
        sums: dict[int, Load] = {}
        for point in self._points:
            _, first, second, _, _, _, at, normal, _, push, rub, along, other_rub, across = point
            fx = push * normal[0] + rub * along[0] + other_rub * across[0]
            fy = push * normal[1] + rub * along[1] + other_rub * across[1]
            fz = push * normal[2] + rub * along[2] + other_rub * across[2]
            struck = first
            if first not in self._ids:
                struck, fx, fy, fz = second, -fx, -fy, -fz
            x, y, z = at
            load = (fx, fy, fz, y * fz - z * fy, z * fx - x * fz, x * fy - y * fx)
            sums[struck] = plus(sums[struck], load) if struck in sums else load
        return sums

    def _within_reach(
        self, loose: Collection[int], live: LiveBodies, poses: Array, travel_mm: Array
    ) -> set[int]:
        watch = self._watch
        if watch is None or watch.live is not live or watch.loose != loose:
            pieces, radii_mm = sorted(set(loose).difference(live.pieces.tolist())), self._radii_mm
            spare_mm = _SPARE_REACH * self._made.units.mm
            reach_mm = radii_mm[pieces, None] + radii_mm[live.pieces] + spare_mm
            leaders = [self._leaders[piece] for piece in pieces]
            watch = self._watch = _Watch(live, loose, leaders, poses[pieces, None], reach_mm)
        apart = watch.poses - poses.take(live.pieces, 0)
        reach_mm = watch.reach_mm + travel_mm.take(live.pieces)
        rows, _ = ((apart * apart) @ PLACE < reach_mm * reach_mm).nonzero()
        ids, near = self._made.ids, {watch.leaders[row] for row in set(rows.tolist())}
        return {ids[leader] for leader in near if leader in ids}
