"""What stands on the table, as the rules read it: what rests on what, what is off, what is open.

Everything is worked out when first asked for. Pieces are named by their index in `pieces`.
"""

import functools
from collections.abc import Callable, Iterable
from enum import StrEnum
from functools import cached_property

import numpy as np

from game.tummple.bodies import body_of, physics_settings
from game.tummple.config import Config
from game.tummple.pieces import Kind, Piece
from game.tummple.tops import Top, top_of
from physics import TABLE, Body, Box, find_contacts, separation
from physics.vectors import Array

# A contact carries a piece if its normal rises by this much: about 6°, so never a level side.
LEAST_LIFT = 0.1
_CACHED_STRUCTURES = 8


class Closed(StrEnum):
    """Why nothing may be placed on a piece. Each value is also the code of the refusal."""

    BLOCKED = "yellow-tump-blocks"
    TILTED = "tilted-pieces-carry-nothing"
    GROUNDED = "grounded-bricks-carry-nothing"
    ON_GROUNDED = "nothing-above-a-grounded-brick"

    @property
    def reason(self) -> str:
        return _REASONS[self]


_REASONS = {
    Closed.BLOCKED: "A yellow tump blocks that brick.",
    Closed.TILTED: "Nothing may be built on a tilted piece.",
    Closed.GROUNDED: "Nothing may be built on a brick that touches the table.",
    Closed.ON_GROUNDED: "That piece lies on a brick that touches the table.",
}


class Structure:
    def __init__(self, config: Config, pieces: tuple[Piece, ...]) -> None:
        self.config = config
        self.pieces = pieces
        self.settings = physics_settings(config)
        self.touch_mm = config.physics.touch_mm
        self.bodies = [body_of(piece, config) for piece in pieces]
        self._carriers: dict[int, list[int]] = {}

    @cached_property
    def bounds(self) -> Array:
        """For each piece, its least and its greatest x, y and z."""
        return np.array([body.bounds for body in self.bodies]).reshape(-1, 2, 3)

    def within(self, least: Iterable[float], greatest: Iterable[float]) -> list[int]:
        """The pieces that may touch something inside these bounds."""
        below = self.bounds[:, 0] <= np.array(greatest) + self.touch_mm
        above = self.bounds[:, 1] >= np.array(least) - self.touch_mm
        indexes: list[int] = np.flatnonzero((below & above).all(axis=1)).tolist()
        return indexes

    def touches(self, first: Body, second: Body) -> bool:
        return separation(first, second, self.touch_mm)[0] < self.touch_mm

    def carries(self, lower: Body, upper: Body) -> bool:
        return any(
            contact.first != TABLE and contact.normal[2] > LEAST_LIFT
            for contact in find_contacts([lower, upper], self.settings)
        )

    def carriers(self, index: int) -> list[int]:
        """The pieces that a piece rests on."""
        if index not in self._carriers:
            body = self.bodies[index]
            near = self._neighbours(index)
            self._carriers[index] = [i for i in near if self.carries(self.bodies[i], body)]
        return self._carriers[index]

    def piece_under_centre(self, tump: Body, among: Iterable[int]) -> int | None:
        """The piece that touches the centre of a tump's flat side. On a seam, the nearer one."""
        gaps = [(_gap_to_point_mm(self.bodies[index], tump), index) for index in among]
        gap_mm, index = min(gaps, default=(self.touch_mm, None))
        return index if gap_mm < self.touch_mm else None

    @cached_property
    def tops(self) -> list[Top]:
        """The top of every level box, the highest first."""
        tops = [
            top_of(index, body, body.shape)
            for index, body in enumerate(self.bodies)
            if isinstance(body.shape, Box) and body.tilt_deg <= self.config.placing.level_deg
        ]
        return sorted(tops, key=lambda top: -round(top.centre[2]))

    @cached_property
    def closed(self) -> dict[int, Closed]:
        """The bricks and base pieces that cannot be built on."""
        boxes = [index for index, piece in enumerate(self.pieces) if not piece.kind.is_tump]
        level = {top.index for top in self.tops}
        grounded = [i for i in boxes if self._is(i, Kind.BRICK) and self._touches_table(i)]
        above_grounded = self._with_all_above(grounded, lambda index: True)
        return {
            **{index: Closed.ON_GROUNDED for index in boxes if index in above_grounded},
            **dict.fromkeys(grounded, Closed.GROUNDED),
            **{index: Closed.TILTED for index in boxes if index not in level},
            **dict.fromkeys(self._blocked(), Closed.BLOCKED),
        }

    @cached_property
    def open_tops(self) -> list[Top]:
        return [top for top in self.tops if top.index not in self.closed]

    @cached_property
    def off(self) -> list[int]:
        """The pieces that have come off: those on the table, and those that only they carry."""
        on_table = [i for i in range(len(self.pieces)) if self._touches_table(i)]
        fallen = [index for index in on_table if self._can_come_off(index)]
        off = self._with_all_above(fallen, self._can_come_off)
        # Pieces that lean on each other are off together, so start from all and strike out.
        while held := {i for i in off.difference(fallen) if not off.issuperset(self.carriers(i))}:
            off -= held
        return sorted(off)

    def _blocked(self) -> list[int]:
        yellow = [index for index in range(len(self.pieces)) if self._is(index, Kind.YELLOW)]
        return [i for tump in yellow for i in self._hosts(tump) if self._is(i, Kind.BRICK)]

    def _hosts(self, index: int) -> list[int]:
        """The pieces that a tump is on."""
        tump = self.bodies[index]
        lies_on_flat_side = tump.rows[2][2] > LEAST_LIFT
        host = self.piece_under_centre(tump, self._neighbours(index)) if lies_on_flat_side else None
        return self.carriers(index) if host is None else [host]

    def _can_come_off(self, index: int) -> bool:
        if not self._is(index, Kind.BRICK):
            return self.pieces[index].kind.is_tump
        bases = [self.bodies[i] for i in self._neighbours(index) if self._is(i, Kind.BASE)]
        return not any(self.touches(base, self.bodies[index]) for base in bases)

    def _with_all_above(self, lowest: list[int], counts: Callable[[int], bool]) -> set[int]:
        found, waiting = set(lowest), list(lowest)
        while waiting:
            lower = waiting.pop()
            for upper in self._neighbours(lower):
                if upper not in found and counts(upper) and lower in self.carriers(upper):
                    found.add(upper)
                    waiting.append(upper)
        return found

    def _neighbours(self, index: int) -> list[int]:
        return [other for other in self.within(*self.bodies[index].bounds) if other != index]

    def _touches_table(self, index: int) -> bool:
        return self.bodies[index].bounds[0][2] < self.touch_mm

    def _is(self, index: int, kind: Kind) -> bool:
        return self.pieces[index].kind is kind


@functools.lru_cache(maxsize=_CACHED_STRUCTURES)
def structure_of(config: Config, pieces: tuple[Piece, ...]) -> Structure:
    """The same object for the same position, so that nothing is worked out twice."""
    return Structure(config, pieces)


def _gap_to_point_mm(body: Body, tump: Body) -> float:
    return float((body.hull.normals @ tump.at - body.hull.offsets).max())
