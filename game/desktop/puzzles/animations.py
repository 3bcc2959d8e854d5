"""A move in motion: the piece turns or is carried, and then the water runs on."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from game.desktop.frontend.scene import Animation, Cue, eased
from game.puzzles.actions import MovePiece, TurnPiece
from game.puzzles.board import Cell
from game.puzzles.state import PuzzleState

TURN_S, CARRY_S = 0.16, 0.3
CHANNEL_S, LONGEST_RUN_S = 0.13, 1.8
FILL_S, ADMIRE_S = 0.7, 0.5
_CARRY_HEIGHT = 0.5


class CellPose(NamedTuple):
    """Where a piece is, in cells."""

    column: float
    row: float
    height: float = 0
    quarters: float = 0


@dataclass(frozen=True)
class PuzzleMoment:
    """The board at one moment."""

    state: PuzzleState
    reach: float  # How many channels the water has filled.
    basin_share: float = 0
    moving: tuple[Cell, CellPose] | None = None

    @staticmethod
    def at_rest(state: PuzzleState) -> "PuzzleMoment":
        return PuzzleMoment(state, len(state.wet), basin_share=state.points is not None)


class Moving(Animation):
    def __init__(
        self,
        show: Callable[[PuzzleMoment], None],
        move: TurnPiece | MovePiece,
        before: PuzzleState,
        after: PuzzleState,
        is_instant: bool,
    ) -> None:
        """With `is_instant`, only the water moves."""
        self._show, self._move, self._before, self._after = show, move, before, after
        self._kept = _channels_kept(before, after, move.cell)
        self._gained = len(after.wet) - self._kept
        self._hand_s = 0 if is_instant else TURN_S if isinstance(move, TurnPiece) else CARRY_S
        self._run_s = min(LONGEST_RUN_S, CHANNEL_S * self._gained)
        self._is_solved = after.points is not None
        self.duration_s = self._hand_s + self._run_s + (FILL_S + ADMIRE_S) * self._is_solved
        self.duration_s = max(self.duration_s, TURN_S)
        self.cues = [Cue(0, "tap", 0.5)] + (
            [Cue(self._hand_s, "flow", 0.6)] if self._gained else []
        )

    def seek(self, time_s: float) -> None:
        if time_s < self._hand_s:
            moving = self._move.cell, self._pose(eased(time_s / self._hand_s))
            self._show(PuzzleMoment(self._before, self._kept, moving=moving))
            return
        running_s = time_s - self._hand_s
        share = min(1, running_s / self._run_s) if self._run_s else 1
        basin_share = eased((running_s - self._run_s) / FILL_S) * self._is_solved
        self._show(PuzzleMoment(self._after, self._kept + self._gained * share, basin_share))

    def _pose(self, share: float) -> CellPose:
        move, hop = self._move, math.sin(math.pi * share)
        if isinstance(move, TurnPiece):
            return CellPose(*move.cell, height=0.1 * hop, quarters=move.quarters * share)
        column, row = (a + (b - a) * share for a, b in zip(move.cell, move.to, strict=True))
        return CellPose(column, row, _CARRY_HEIGHT * hop)


def _channels_kept(before: PuzzleState, after: PuzzleState, touched: Cell) -> int:
    """How many channels, from the source on, stay wet throughout the move."""
    kept = 0
    for old, new in zip(before.wet, after.wet, strict=False):
        if old != new or old.cell == touched:
            break
        kept += 1
    return kept
