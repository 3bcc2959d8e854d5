"""The tower as the rules read it: which pieces are closed, and which are off."""

from collections.abc import Callable
from enum import StrEnum
from functools import cached_property

from game.blocks.pieces import Kind
from game.blocks.stack import Stack
from game.blocks.tops import Top
from game.core.errors import Refused
from physics import Body
from physics.geometry import are_near
from physics.levers import LEAST_RISE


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


# A piece that may be in a new one's way, and whether it is closed.
Obstacle = tuple[Body, bool]


class Tower(Stack):
    """A stack, with what tummple!'s rules make of it: which pieces may be built on."""

    @cached_property
    def closed(self) -> dict[int, Closed]:
        """The bricks and base pieces that cannot be built on."""
        boxes = [index for index, piece in enumerate(self.pieces) if not piece.kind.is_tump]
        level = {top.index for top in self.tops}
        grounded = [i for i in boxes if self._is(i, Kind.BRICK) and self.touches_table(i)]
        above_grounded = self._with_all_above(grounded, lambda index: True)
        return {
            **{index: Closed.ON_GROUNDED for index in boxes if index in above_grounded},
            **dict.fromkeys(grounded, Closed.GROUNDED),
            **{index: Closed.TILTED for index in boxes if index not in level},
            **dict.fromkeys(self._blocked(), Closed.BLOCKED),
        }

    @property
    def refusals(self) -> dict[int, Refused]:
        """What a player is told of each closed piece."""
        return {index: Refused(why.value, why.reason) for index, why in self.closed.items()}

    def obstacle(self, index: int) -> Obstacle:
        return self.bodies[index], index in self.closed

    @cached_property
    def obstacles(self) -> frozenset[Obstacle]:
        return frozenset(map(self.obstacle, range(len(self.pieces))))

    @cached_property
    def open_tops(self) -> list[Top]:
        return [top for top in self.tops if top.index not in self.closed]

    @cached_property
    def off(self) -> list[int]:
        """The pieces that have come off: those on the table, and those that only they carry."""
        on_table = [i for i in range(len(self.pieces)) if self.touches_table(i)]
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
        lies_on_flat_side = tump.rows[2][2] > LEAST_RISE
        host = self.piece_under_centre(tump, self.neighbours(index)) if lies_on_flat_side else None
        return self.carriers(index) if host is None else [host]

    def _can_come_off(self, index: int) -> bool:
        if not self._is(index, Kind.BRICK):
            return self.pieces[index].kind.is_tump
        brick = self.bodies[index]
        return not any(
            are_near(base, brick, self.touch_mm) and self.touches(base, brick)
            for base in self._bases
        )

    @cached_property
    def _bases(self) -> list[Body]:
        return [body for index, body in enumerate(self.bodies) if self._is(index, Kind.BASE)]

    def _with_all_above(self, lowest: list[int], counts: Callable[[int], bool]) -> set[int]:
        found, waiting = set(lowest), list(lowest)
        while waiting:
            lower = waiting.pop()
            for upper in self.neighbours(lower):
                if upper not in found and counts(upper) and self.rests_on(upper, lower):
                    found.add(upper)
                    waiting.append(upper)
        return found

    def _is(self, index: int, kind: Kind) -> bool:
        return self.pieces[index].kind is kind


tower_of = Tower.of
