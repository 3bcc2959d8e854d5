from pathlib import Path

import pytest

from game.core.config import load_config
from game.core.errors import BadInput, Refused
from game.core.records.format import decode, encode
from game.core.rules import Result
from game.puzzles.board import Cell, Terrain
from game.puzzles.config import par_of
from game.puzzles.game import GAME
from tests.puzzles.playing import own_level, play, puzzle

WORKSHOP = "S> ─! . ┌ #\n│* ┼ ─ └ D<"
SOLUTION = ("move A2 to C1 at 2s", "turn C1 left at 3s", "turn D1 right at 5s")


def test_the_level_is_chosen_by_the_configuration():
    state = puzzle(level=2).state
    assert (state.puzzle.number, state.puzzle.title) == (2, "Round the bend")


def test_a_level_is_solved_when_the_water_reaches_the_destination():
    game = own_level(WORKSHOP)
    play(game, *SOLUTION[:-1])
    assert (game.result, len(game.state.wet)) == (None, 2)
    play(game, SOLUTION[-1])
    assert game.result == Result(winners=(0,), scores=(250,))
    assert len(game.state.wet) == 4


def test_a_moved_piece_keeps_its_turn_and_leaves_an_empty_cell():
    game = own_level(WORKSHOP)
    piece = game.state.board[Cell(0, 1)]
    play(game, SOLUTION[0])
    assert (game.state.board[Cell(0, 1)], game.state.board[Cell(2, 0)]) == (Terrain.EMPTY, piece)


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        ("turn B1 left at 9s", "fixed-pieces-stay"),
        ("move B1 to C1 at 9s", "fixed-pieces-stay"),
        ("turn A1 left at 9s", "only-pipes-move"),
        ("turn C1 left at 9s", "only-pipes-move"),
        ("turn Z99 left at 9s", "only-pipes-move"),
        ("turn B2 left at 9s", "crossings-need-no-turn"),
        ("move C2 to C1 at 9s", "only-movable-pieces-move"),
        ("move A2 to E1 at 9s", "move-to-an-empty-cell"),
        ("move A2 to D1 at 9s", "move-to-an-empty-cell"),
        ("move A2 to A9 at 9s", "move-to-an-empty-cell"),
        ("turn C2 left at 3s", "time-runs-forward"),
        ("set up", "set-up-once"),
        ("turn C2 left at nans", "not-an-action"),
        ("turn C0 left at 9s", "not-an-action"),
    ],
)
def test_a_refused_move_names_its_rule_and_changes_nothing(text, rule):
    game = own_level(WORKSHOP)
    play(game, "turn C2 left at 4s")
    before = game.state
    with pytest.raises(Refused) as refusal:
        play(game, text)
    assert (refusal.value.rule, game.state) == (rule, before)


def test_every_choice_is_accepted_and_its_text_reads_back():
    game = puzzle(level=24)
    assert len(game.choices()) > 100
    for choice in game.choices():
        game.rules.check(game.state, choice)
        assert game.rules.parse_action(str(choice)) == choice


def test_more_moves_earn_fewer_points():
    game = own_level(WORKSHOP)
    play(game, *["turn C2 left at 0s"] * 3, *SOLUTION)
    assert game.result.scores == (100 + 50 + 50,)


def test_more_time_earns_fewer_points():
    game = own_level(WORKSHOP)
    play(game, *SOLUTION[:-1], "turn D1 right at 30s")
    assert game.result.scores == (100 + 100 + 25,)


def test_a_move_can_be_undone_but_not_the_set_up():
    game = own_level(WORKSHOP)
    start = game.state
    play(game, SOLUTION[0])
    game.undo()
    assert game.state == start
    with pytest.raises(Refused):
        game.undo()


def test_steps_are_told_in_plain_words_and_pass_through_a_record():
    game = own_level(WORKSHOP)
    play(game, *SOLUTION)
    rules = game.rules
    assert [rules.describe(s.before, s.move.action, s.events, ["Red"]) for s in game.steps] == [
        "Level 1: Mine.",
        "Red moves A2 to C1.",
        "Red turns C1 to the left.",
        "Red turns D1 to the right. The water gets through after 3 moves, for 250 points.",
    ]
    for event in (event for step in game.steps for event in step.events):
        assert decode(encode(event, rules.event_types), rules.event_types) == event


@pytest.mark.parametrize(
    ("grid", "cause"),
    [
        ("S> ─ D<", "starts solved"),
        ("S> ┐ D<", "no moves bring the water"),
        ("S> │", "needs one destination"),
        ("S> │ D<\nS> . .", "needs one source"),
        ("S> │ D<\n. .", "row 2 of the grid has 2 cells"),
        ("S> ─^ D<", "'─^' in row 1"),
        ("S> " + "│ " * 20 + "D<", "at most 16"),
        (" ", "empty"),
    ],
)
def test_a_users_level_that_is_no_puzzle_is_refused(grid, cause):
    with pytest.raises(BadInput) as refusal:
        own_level(grid)
    assert "grid" in refusal.value.place
    assert cause in refusal.value.cause


def test_the_level_in_the_manual_can_be_played(tmp_path):
    manual = (Path(__file__).parents[2] / "docs" / "puzzles.md").read_text(encoding="utf-8")
    path = tmp_path / "detour.yaml"
    path.write_text(manual.split("```yaml")[1].split("```")[0], encoding="utf-8")
    (level,) = load_config(GAME, [path]).levels
    assert (level.title, par_of(level.grid)) == ("Detour", 4)


def test_a_title_may_have_any_script_or_emoji_but_no_control_character():
    title = "水道 👩\u200d🔧"
    assert puzzle(levels=[{"title": title, "grid": WORKSHOP}]).state.puzzle.title == title
    with pytest.raises(BadInput, match="cannot be shown"):
        puzzle(levels=[{"title": "Red\x1b[2J", "grid": WORKSHOP}])
