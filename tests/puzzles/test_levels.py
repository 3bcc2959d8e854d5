import collections
import random

import pytest

from game.core.config import load_config
from game.puzzles.actions import MovePiece
from game.puzzles.board import Form, Mount, Terrain
from game.puzzles.config import par_of
from game.puzzles.drawing import read_board
from game.puzzles.game import GAME
from game.puzzles.solver import TooHard, solve
from game.puzzles.state import PuzzleState
from tests.puzzles.playing import puzzle

CONFIG = load_config(GAME)
RULES = GAME.make_rules(CONFIG, 1)
LEVEL_COUNT = len(CONFIG.levels)
ANY_PUZZLE = puzzle().state.puzzle


def assert_solvable_at_par(game):
    assert not game.state.board.flow().arrives
    for move in solve(game.state.board):
        game.play(move)
    assert (game.state.moves, game.state.points) == (game.state.puzzle.par_moves, 250)


def fewest_moves_by_trying_all(board, most):
    """A breadth-first search that knows only the rules."""
    seen, front = {board}, [board]
    for moves in range(most + 1):
        if any(each.flow().arrives for each in front):
            return moves
        states = [PuzzleState(ANY_PUZZLE, each) for each in front]
        reached = {RULES.after(s, choice).board for s in states for choice in RULES.choices(s)}
        front = reached - seen
        seen |= reached
    return None


def features(board):
    pipes = board.pipes().values()
    found = {piece.form for piece in pipes} | {piece.mount for piece in pipes}
    found |= {"arrow" for piece in pipes if piece.one_way}
    return found | {held for _, held in board.contents() if held is Terrain.BLOCKED}


@pytest.mark.parametrize("level", range(1, LEVEL_COUNT + 1))
def test_each_level_starts_unsolved_and_can_be_solved_at_par(level):
    game = puzzle(level=level)
    assert game.state.puzzle.tip
    assert_solvable_at_par(game)


def test_there_are_24_levels_of_rising_difficulty():
    pars = [par_of(level.grid) for level in CONFIG.levels]
    assert len(pars) >= 24
    assert pars == sorted(pars)


def test_the_levels_bring_in_the_pieces_one_at_a_time():
    known, brought = {Mount.TURNS}, []
    for level in CONFIG.levels:
        new = features(read_board(level.grid)) - known
        assert len(new) <= 1
        brought += new
        known |= new
    later = [Terrain.BLOCKED, Form.CROSSING, Form.DOUBLE_ELBOW, "arrow", Mount.MOVABLE]
    assert brought == [Form.STRAIGHT, Form.ELBOW, Mount.FIXED, *later]


@pytest.mark.parametrize("past_the_last", [*range(1, 30), 100, 999_000])
def test_a_generated_level_starts_unsolved_and_can_be_solved_at_par(past_the_last):
    game = puzzle(seed=past_the_last, level=LEVEL_COUNT + past_the_last)
    assert game.state.puzzle.par_moves >= 12
    assert_solvable_at_par(game)


@pytest.mark.parametrize("percent", [0, 50])
@pytest.mark.parametrize("side", [4, 16])
def test_levels_are_generated_at_the_limits_of_the_configuration(percent, side):
    generated = {
        "first_size": [side, side],
        "largest_size": [side, side],
        "percent": dict.fromkeys(CONFIG.generated.percent.model_dump(), percent),
        "movable": 4,
        "hardest_of": 1,
    }
    assert_solvable_at_par(puzzle(levels=[], generated=generated))


def test_a_generated_level_depends_on_the_seed_alone():
    grids = [puzzle(seed, level=LEVEL_COUNT + 1).state.puzzle.grid for seed in (1, 1, 2)]
    assert grids[0] == grids[1] != grids[2]


def test_par_is_the_fewest_moves_that_trying_everything_finds():
    generator, outcomes = random.Random(1), collections.Counter()
    signs = [".", ".", "─*", "│v*", "┐*", "└>", "┌", "/", "\\*", "┼*", "─!", "#"]
    for _ in range(150):
        a, b, c, d = generator.choices(signs, k=4)
        board = read_board(f"S> {a} {b}\n{c} {d} D{generator.choice('<^')}")
        plan = solve(board)
        moves = None if plan is None else len(plan)
        assert moves == fewest_moves_by_trying_all(board, most=moves or 3)
        outcomes[plan and any(isinstance(move, MovePiece) for move in plan)] += 1
    assert min(outcomes[kind] for kind in (None, True, False)) >= 10


@pytest.mark.parametrize(
    ("grid", "par"),
    [
        ("S> ┐* ─* .\n# # D^ #", 3),  # Two pieces swap by way of the empty cell.
        ("S> ┐* D<\n─* . #", 2),  # One must make way.
    ],
)
def test_par_counts_the_moves_that_clear_the_way(grid, par):
    board = read_board(grid)
    assert len(solve(board)) == par == fewest_moves_by_trying_all(board, most=par)


def test_the_solver_gives_up_when_its_steps_run_out():
    with pytest.raises(TooHard):
        solve(read_board(CONFIG.levels[-1].grid), most_steps=10)


def test_the_bot_solves_a_level_at_par():
    state = puzzle(player="bot:hard", level=20).state
    assert state.moves == state.puzzle.par_moves
    assert state.points == 250
