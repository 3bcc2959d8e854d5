"""Brakes rolling and rocking, which pybullet would keep up for ever.

It begins only once nothing new has happened for a while: no body has begun to move, and none has
sunk lower than it has been. Lengths and times are for bricks, and grow with the `Scale`.
"""

import math

import numpy as np

from physics.places import Places
from physics.vectors import Array
from physics.world import World

# A shorter wait would brake a tower that is slowly going over.
_UNDAMPED_S = 2.5
# What stands taller than a brick is long swings more slowly, as a pendulum does, and is given up to
# twice as long.
_BRICK_MM, _MOST_PATIENCE = 75.0, 2.0
LONGEST_UNDAMPED_S = _UNDAMPED_S * _MOST_PATIENCE
# A body that moves or sinks by less has only bedded in.
_NEW_MM = 1.0


class Damping:
    def __init__(self, world: World, places: Places, not_before_s: float) -> None:
        self.began_s: float | None = None
        self.last_switched_s = -math.inf  # It is switched off whenever something new happens.
        self.last_spread_s = not_before_s  # When a body last began to move.
        self._last_sunk_s = not_before_s
        self._world, self._places = world, places
        self._lowest_mm = world.poses[:, 2].copy()
        self._has_moved = np.zeros(len(world.poses), bool)
        self._damped: set[int] = set()

    @property
    def is_on(self) -> bool:
        return bool(self._damped)

    def update(self, time_s: float, passed: Array) -> None:
        """Switches the damping on or off, given the poses of each tick since the last update."""
        world = self._world
        self._note_news(time_s, passed)
        quiet_s = (time_s - max(self.last_spread_s, self._last_sunk_s)) / world.scale.time
        damped = set(world.live) if quiet_s >= _UNDAMPED_S * self._patience() else set()
        world.damp(self._damped - damped, is_on=False)
        world.damp(damped - self._damped, is_on=True)
        if bool(damped) != self.is_on:
            self.last_switched_s = time_s
        self._damped = damped
        if damped and self.began_s is None:
            self.began_s = time_s

    def _note_news(self, time_s: float, passed: Array) -> None:
        new_mm = _NEW_MM * self._world.scale.length
        is_away = self._places.moved_mm() > new_mm
        if (is_away & ~self._has_moved).any():
            self._has_moved |= is_away
            self.last_spread_s = max(self.last_spread_s, time_s)
        lowest_mm = passed[:, :, 2].min(axis=0)
        if (has_sunk := lowest_mm < self._lowest_mm - new_mm).any():
            self._lowest_mm[has_sunk], self._last_sunk_s = lowest_mm[has_sunk], time_s

    def _patience(self) -> float:
        world = self._world
        height_mm = 2 * max(world.poses[list(world.live), 2], default=0.0) / world.scale.length
        most = _MOST_PATIENCE * world.scale.slowest_time / world.scale.time
        return min(most, math.sqrt(max(1.0, height_mm / _BRICK_MM)))
