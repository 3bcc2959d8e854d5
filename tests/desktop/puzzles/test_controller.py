from game.desktop.common.inputs import Click, Drag, Drop, Key, Leave
from game.desktop.puzzles.controller import Hand
from game.desktop.puzzles.words import explain
from game.puzzles.actions import MovePiece, TurnPiece
from game.puzzles.board import Cell
from game.puzzles.drawing import read_board

BOARD = read_board("S> │ . D<\n─* ─! ┌v* #")
PLAIN, GAP, MOVABLE = Cell(1, 0), Cell(2, 0), Cell(0, 1)


def moves_from(*events):
    """The screen of these tests counts in cells."""
    hand = Hand(lambda x, y: (x, y))
    return [move for event in events if (move := hand.handle(event, BOARD))]


def drag(start, end):
    return Drag(*end, 0, 0, start)


def test_a_click_turns_a_piece_and_a_right_click_turns_it_the_other_way():
    assert moves_from(Click(*PLAIN), Click(*PLAIN, "right")) == [
        TurnPiece(PLAIN),
        TurnPiece(PLAIN, False),
    ]


def test_clicks_beside_the_board_or_on_an_empty_cell_do_nothing():
    assert moves_from(Click(-1, 0), Click(4, 0, "right"), Click(*GAP)) == []


def test_two_clicks_carry_a_movable_piece_in_one_move():
    assert moves_from(Click(*MOVABLE), Click(*GAP)) == [MovePiece(MOVABLE, GAP)]


def test_a_piece_that_is_picked_up_turns_at_the_next_click():
    moves = moves_from(Click(*MOVABLE), Click(*MOVABLE), Click(*GAP))

    assert moves == [TurnPiece(MOVABLE), MovePiece(MOVABLE, GAP)]


def test_only_a_movable_piece_is_dragged():
    assert moves_from(drag(MOVABLE, GAP), Drop(*GAP)) == [MovePiece(MOVABLE, GAP)]
    assert moves_from(drag(PLAIN, GAP), Drop(*GAP)) == []


def test_a_piece_dragged_off_the_board_or_out_of_the_window_stays_where_it_was():
    assert moves_from(drag(MOVABLE, (9, 9)), Drop(9, 9), Click(*GAP)) == []
    assert moves_from(drag(MOVABLE, GAP), Leave(), Drop(*GAP)) == []


def test_the_keys_start_at_the_water_and_stop_at_the_edge():
    keys = map(Key, ("arrow_up", "arrow_up", "space", "q", "e"))

    assert moves_from(*keys) == [TurnPiece(PLAIN), TurnPiece(PLAIN, False), TurnPiece(PLAIN)]


def test_a_key_held_down_turns_once():
    assert moves_from(Key("arrow_up"), Key("e"), Key("e", is_repeat=True)) == [TurnPiece(PLAIN)]


def test_every_kind_of_cell_has_a_name_of_its_own():
    assert [explain(content).title for _, content in BOARD.contents()] == [
        "Source",
        "Straight",
        "Empty cell",
        "Destination",
        "Movable straight",
        "Fixed straight",
        "Movable one-way elbow",
        "Blocked cell",
    ]
