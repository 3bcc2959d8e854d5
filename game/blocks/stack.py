"""Pieces as they lie: what touches what, what rests on what, and which faces are level.

Everything is worked out when first asked for. Pieces are named by their index in `pieces`.
"""

import functools
from collections.abc import Iterable
from functools import cached_property
from typing import Any, ClassVar, Self, cast

import numpy as np

from game.blocks.bodies import body_of, physics_settings
from game.blocks.config import BlocksConfig
from game.blocks.pieces import Piece
from game.blocks.tops import Top, top_of
from physics import TABLE, Body, Box, PhysicsSettings, find_contacts, separation
from physics.contacts import contacts_of_last
from physics.level_paths import LevelPaths
from physics.levers import LEAST_RISE, Bearing, bearings_of
from physics.vectors import Array

_CACHED_STACKS, _CACHED_PAIRS = 8, 2048
_MOST_PIECES_FOR_A_LOOP = 30  # With more, numpy is quicker.


class Stack:
    """The geometry of one position. Get it from `stack_of`, which keeps recent ones."""

    _recent: ClassVar[tuple[Any, ...]] = ()  # Of this class, the latest first.

    def __init__(self, config: BlocksConfig, pieces: tuple[Piece, ...]) -> None:
        self.config = config
        self.pieces = pieces
        self.settings = physics_settings(config)
        self.touch_mm = config.physics.brick_touch_mm
        self._carriers: dict[int, list[int]] = {}

    @classmethod
    def of(cls, config: BlocksConfig, pieces: tuple[Piece, ...]) -> Self:
        """The same object for the same position, so that nothing is worked out twice."""
        # Positions share their pieces, so comparing them is far quicker than hashing them.
        for stack in cls._recent:
            if (len(stack.pieces), stack.pieces, stack.config) == (len(pieces), pieces, config):
                return cast(Self, stack)
        stack = cls(config, pieces)
        cls._recent = (stack, *cls._recent[: _CACHED_STACKS - 1])
        return stack

    def __init_subclass__(cls) -> None:
        cls._recent = ()

    @cached_property
    def bodies(self) -> list[Body]:
        return [body_of(piece, self.config) for piece in self.pieces]

    @cached_property
    def bounds(self) -> Array:
        """For each piece, its least and its greatest x, y and z."""
        return np.array([body.bounds for body in self.bodies]).reshape(-1, 2, 3)

    def within(self, least: Iterable[float], greatest: Iterable[float]) -> list[int]:
        """The pieces that may touch something inside these bounds."""
        if len(self.bodies) <= _MOST_PIECES_FOR_A_LOOP:
            (x0, y0, z0), (x1, y1, z1), touch_mm = least, greatest, self.touch_mm
            return [
                index
                for index, ((u0, v0, w0), (u1, v1, w1)) in enumerate(b.bounds for b in self.bodies)
                if w1 >= z0 - touch_mm and w0 <= z1 + touch_mm
                if u1 >= x0 - touch_mm and u0 <= x1 + touch_mm
                if v1 >= y0 - touch_mm and v0 <= y1 + touch_mm
            ]
        below = self.bounds[:, 0] <= np.array(greatest) + self.touch_mm
        above = self.bounds[:, 1] >= np.array(least) - self.touch_mm
        indexes: list[int] = np.flatnonzero((below & above).all(axis=1)).tolist()
        return indexes

    def touches(self, first: Body, second: Body) -> bool:
        return _touches(first, second, self.touch_mm)

    def carries(self, lower: Body, upper: Body) -> bool:
        return _rise(lower, upper, self.settings) > LEAST_RISE

    def rests_on(self, upper: int, lower: int) -> bool:
        """As `carries`. The pair is taken in the order of the statics, which has its contact."""
        if lower < upper:
            return self.carries(self.bodies[lower], self.bodies[upper])
        return _rise(self.bodies[upper], self.bodies[lower], self.settings) < -LEAST_RISE

    def bearings(self, among: list[int] | None = None) -> list[Bearing]:
        """Wherever one piece rests on another or on the table. `among` is a rising list."""
        return bearings_of(find_contacts(self.bodies, self.settings, among))

    def carriers(self, index: int) -> list[int]:
        """The pieces that a piece rests on."""
        if index not in self._carriers:
            self._carriers[index] = [i for i in self.neighbours(index) if self.rests_on(index, i)]
        return self._carriers[index]

    def piece_under_centre(self, tump: Body, among: Iterable[int]) -> int | None:
        """The piece that touches the centre of a tump's flat side. On a seam, the nearer one."""
        gaps = [(_gap_to_point_mm(self.bodies[index], tump), index) for index in among]
        gap_mm, index = min(gaps, default=(self.touch_mm, None))
        return index if gap_mm < self.touch_mm else None

    @cached_property
    def paths(self) -> LevelPaths | None:
        """The load paths, if each piece lies on level faces."""
        contacts = find_contacts(self.bodies, self.settings)
        return LevelPaths().extended(self.bodies, contacts, self.settings)

    def plainly_bears(self, piece: Piece, room_mm: float) -> bool:
        """Whether, with one more piece, load paths show that it stands with room to spare.

        Only what the new piece weighs on is judged again. False proves nothing.
        """
        if not self.paths:
            return False
        grown = stack_of(self.config, (*self.pieces, piece))
        grown.bodies = [*self.bodies, body_of(piece, self.config)]
        contacts = contacts_of_last(grown.bodies, self.settings)
        paths = self.paths.extended(grown.bodies, contacts, self.settings)
        proved = paths and paths.proved(room_mm)
        grown.paths = proved or paths
        return proved is not None

    @cached_property
    def tops(self) -> list[Top]:
        """The top of every level box, the highest first."""
        tops = [
            top_of(index, body, body.shape)
            for index, body in enumerate(self.bodies)
            if isinstance(body.shape, Box) and body.tilt_deg <= self.config.placing.level_deg
        ]
        return sorted(tops, key=lambda top: -round(top.centre[2]))

    def neighbours(self, index: int) -> list[int]:
        return [other for other in self.within(*self.bodies[index].bounds) if other != index]

    def touches_table(self, index: int) -> bool:
        return self.bodies[index].bounds[0][2] < self.touch_mm


stack_of = Stack.of


# These two are kept, since most pairs stay as they are from one position to the next.
@functools.lru_cache(maxsize=_CACHED_PAIRS)
def _touches(first: Body, second: Body, touch_mm: float) -> bool:
    return separation(first, second, touch_mm)[0] < touch_mm


@functools.lru_cache(maxsize=_CACHED_PAIRS)
def _rise(first: Body, second: Body, settings: PhysicsSettings) -> float:
    """The upward part of the first body's push on the second. Zero if they have no contact."""
    contacts = contacts_of_last([first, second], settings)
    return next((contact.normal[2] for contact in contacts if contact.first != TABLE), 0.0)


def _gap_to_point_mm(body: Body, tump: Body) -> float:
    return float((body.hull.normals @ tump.at - body.hull.offsets).max())
