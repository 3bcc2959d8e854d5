"""What a player can do, and the text form of each action.

Rules have no clock, so a move says when it was made, in whole seconds since the level began.
"""

import re
from dataclasses import dataclass
from string import ascii_lowercase

from game.core.errors import Refused
from game.core.words import shortened
from game.puzzles.board import Cell

LONGEST_CLOCK_S = 999_999_999


@dataclass(frozen=True)
class LayLevel:
    def __str__(self) -> str:
        return "set up"


@dataclass(frozen=True)
class TurnPiece:
    """A quarter turn."""

    cell: Cell
    clockwise: bool = True
    clock_s: int = 0

    @property
    def quarters(self) -> int:
        return 1 if self.clockwise else -1

    def __str__(self) -> str:
        return f"turn {self.cell} {'right' if self.clockwise else 'left'} at {self.clock_s}s"


@dataclass(frozen=True)
class MovePiece:
    cell: Cell
    to: Cell
    clock_s: int = 0

    def __str__(self) -> str:
        return f"move {self.cell} to {self.to} at {self.clock_s}s"


Action = LayLevel | TurnPiece | MovePiece

_CELL = r"([a-z][1-9][0-9]?)"
_CLOCK = r"at ([0-9]{1,9})s"
_TURN = re.compile(rf"turn {_CELL} (left|right) {_CLOCK}")
_MOVE = re.compile(rf"move {_CELL} to {_CELL} {_CLOCK}")


def parse_action(text: str) -> Action:
    words = " ".join(text.lower().split())
    if words == str(LayLevel()):
        return LayLevel()
    if found := _TURN.fullmatch(words):
        return TurnPiece(_cell(found[1]), found[2] == "right", int(found[3]))
    if found := _MOVE.fullmatch(words):
        return MovePiece(_cell(found[1]), _cell(found[2]), int(found[3]))
    raise Refused("not-an-action", f"{shortened(text)!r} is not an action of the pipe puzzles.")


def _cell(name: str) -> Cell:
    return Cell(ascii_lowercase.index(name[0]), int(name[1:]) - 1)
