from game.blocks.pieces import Kind
from game.core.rules import Result
from game.tummple.state import Ending, Phase, Supply
from tests.tummple.table import Table, refused, tump, upright, wide

ONE_BRICK_LEFT = Supply(bricks=1, white=5, yellow=5)
SAFE = wide(-10, -30, 10)
# It topples from a brick at the base's edge, and lands well clear.
PERCH, TOPPLES = upright(52, 30, 10, 90), upright(66, 30, 85, 90)


def result(table):
    return table.rules.result(table.state)


def in_knockout(*things, still_in, seat, bricks=9):
    scores = tuple(2 if each in still_in else 7 for each in range(4))
    fields = {"final_scores": scores, "box": Supply(bricks, 5, 5), "still_in": still_in}
    return Table(*things, seats=4, seat=seat, knockout_round=1, **fields)


def test_the_game_goes_on_while_the_box_has_bricks():
    table = Table(box=Supply(bricks=2, white=0, yellow=0))
    table.place(SAFE)
    assert result(table) is None


def test_the_game_ends_when_the_box_has_no_bricks_and_fewest_in_hand_wins():
    table = Table(box=ONE_BRICK_LEFT, hands=(4, 2))
    table.place(SAFE)
    assert result(table) == Result(winners=(1,), scores=(4, 2))
    with refused("game-over"):
        table.rules.check(table.state, SAFE)


def test_if_no_one_holds_a_brick_everybody_wins():
    table = Table(seats=3, box=ONE_BRICK_LEFT)
    table.place(SAFE)
    assert (table.state.winners, table.state.ending) == ((0, 1, 2), Ending.NOBODY_HOLDS_A_BRICK)
    assert table.words.endswith("everybody wins.")


def test_the_last_turns_collapse_counts():
    table = Table(PERCH, box=ONE_BRICK_LEFT)
    table.place(TOPPLES)
    assert result(table) == Result(winners=(1,), scores=(1, 0))
    assert table.words.endswith("Red takes 1 fallen brick. Blue wins with no bricks in hand.")


def test_only_a_tie_for_fewest_matters():
    table = Table(seats=3, box=ONE_BRICK_LEFT, hands=(5, 5, 1))
    table.place(SAFE)
    assert result(table).winners == (2,)


def test_a_tie_goes_to_a_knockout_in_which_the_structure_stays_and_every_hand_goes_back():
    table = Table(PERCH, seats=3, box=ONE_BRICK_LEFT, hands=(2, 6, 2))
    table.place(SAFE)
    state = table.state
    assert (state.phase, state.knockout_round, state.still_in) == (Phase.ROLL, 1, (0, 2))
    assert (state.box.bricks, state.hands, state.scores) == (10, (0, 0, 0), (2, 6, 2))
    assert table.ids == [0, 1, 2, 3]
    assert table.words.endswith("Red and Green play a knockout round.")


def test_the_knockout_starts_after_the_player_who_moved_last():
    for last_mover, starter in enumerate([2, 2, 0, 0]):
        table = Table(seats=4, seat=last_mover, box=ONE_BRICK_LEFT, hands=(0, 6, 0, 1))
        table.place(SAFE)
        assert table.state.seat == starter


def test_only_the_tied_players_take_turns_in_a_knockout():
    table = in_knockout(still_in=(1, 3), seat=3)
    table.place(SAFE)
    assert table.state.seat == 1


def test_the_first_to_knock_a_brick_down_is_out_and_the_last_one_in_wins():
    table = in_knockout(PERCH, still_in=(1, 3), seat=3)
    table.place(TOPPLES)
    assert result(table) == Result(winners=(1,), scores=(7, 2, 7, 2))
    assert table.words.endswith("Violet is out. Blue wins the knockout.")


def test_rounds_repeat_with_the_fallen_bricks_back_in_the_box():
    table = in_knockout(PERCH, still_in=(0, 1, 3), seat=1, bricks=1)
    table.place(TOPPLES)
    state = table.state
    assert (state.knockout_round, state.still_in, state.seat) == (2, (0, 3), 3)
    assert (state.box.bricks, state.hands, state.scores) == (1, (0, 0, 0, 0), (2, 2, 7, 2))


def test_knocking_down_only_a_tump_puts_nobody_out():
    table = in_knockout(tump(Kind.WHITE, (100, 0, 20)), still_in=(1, 3), seat=1)
    table.place(SAFE)
    assert (table.state.box.white, table.state.still_in, table.state.seat) == (6, (1, 3), 3)


def test_if_a_knockout_empties_the_box_with_no_brick_off_those_still_in_share_the_win():
    table = in_knockout(still_in=(1, 3), seat=1, bricks=1)
    table.place(SAFE)
    assert (result(table).winners, table.state.ending) == ((1, 3), Ending.KNOCKOUT_SHARED)
