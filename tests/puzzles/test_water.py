import pytest

from game.puzzles.board import Cell, Side, WetSegment
from game.puzzles.drawing import draw_board, read_board

N, E, S, W = Side


def flow(*rows):
    return read_board("\n".join(rows)).flow()


def wet_cells(*rows):
    return " ".join(str(segment.cell) for segment in flow(*rows).wet)


def test_water_runs_through_joined_pipes_in_order():
    water = flow("S> ─ ┐ .", ". . └ D<")
    assert water.arrives
    assert water.wet == (
        WetSegment(Cell(1, 0), W, E),
        WetSegment(Cell(2, 0), W, S),
        WetSegment(Cell(2, 1), N, E),
    )


@pytest.mark.parametrize("obstacle", ["│", ".", "#", "─<"])
def test_water_stops_at_a_closed_side_an_empty_or_blocked_cell_and_an_opposing_arrow(obstacle):
    assert wet_cells(f"S> ─ {obstacle} ─ D<") == "B1"
    assert not flow(f"S> ─ {obstacle} ─ D<").arrives


def test_water_that_leaves_the_grid_does_not_come_back_on_the_other_side():
    assert wet_cells("S> ┘ .", ". └ D<") == "B1"


def test_an_arrow_carries_water_its_own_way():
    assert flow("S> ─> ┐v", ". D> ┘<").arrives
    assert not flow("S> ─> ┐<", ". D> ┘<").arrives


def test_the_destination_takes_water_only_through_its_opening():
    assert not flow("S> ─ D^").arrives


def test_the_streams_in_a_crossing_do_not_mix():
    assert wet_cells(". ┌ ┐", "S> ┼ ┘", ". D^ .") == "B2 C2 C1 B1 B2"


def test_a_double_elbow_holds_two_separate_bends():
    assert wet_cells(". ┌ ┐", "S> / ┘", ". D^ .") == "B2 B1 C1 C2 B2"
    assert wet_cells(". ┌ ┐", "S> \\ ┘", ". D^ .") == "B2"


def test_a_grid_may_be_typed_without_the_line_signs():
    assert read_board("s> - 7V!\n+* | J\nL F d^") == read_board("S> ─ ┐v!\n┼* │ ┘\n└ ┌ D^")


def test_a_drawn_board_reads_back():
    board = read_board("S> ─>* ┐<!\n┼ / \\*\n# . D^")
    assert read_board(draw_board(board)) == board
