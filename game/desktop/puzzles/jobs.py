"""What the puzzles' screens ask the worker about a position."""

from dataclasses import replace

from game.core.words import counted
from game.desktop.frontend.jobs import Reading
from game.desktop.puzzles.words import clock_text
from game.puzzles.actions import Action, TurnPiece
from game.puzzles.rules import PuzzleRules
from game.puzzles.solver import TooHard, solve
from game.puzzles.state import PuzzleState


def readings(rules: PuzzleRules, state: PuzzleState) -> list[Reading]:
    return [Reading("Pipes with water", len(state.wet), "")]


def progress_text(rules: PuzzleRules, state: PuzzleState) -> str:
    return f"{counted(state.moves, 'move')} in {clock_text(state.clock_s)}"


def hint(rules: PuzzleRules, state: PuzzleState) -> tuple[Action | None, str]:
    try:
        plan = solve(state.board)
    except TooHard:
        return None, "No solution could be found from here. Undo a few moves."
    if not plan:
        return None, "There is nothing left to do."
    move = replace(plan[0], clock_s=state.clock_s)
    if isinstance(move, TurnPiece):
        advice = f"Turn {move.cell} to the {'right' if move.clockwise else 'left'}"
    else:
        advice = f"Carry {move.cell} to {move.to}"
    return move, f"{advice}. It can be solved in {counted(len(plan), 'move')}."
