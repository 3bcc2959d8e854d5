import collections

from game.blocks.placement import HeldShape
from game.core.chance import Chance
from game.tummple.actions import RollDie
from game.tummple.die import Face
from game.tummple.rolling import Unplayable
from game.tummple.state import Ending, Phase, Supply
from tests.tummple.table import Table, config_with, small, wide, yellow

# One brick hides the whole of this base.
TINY_BASE = config_with(base={"size_mm": [70, 12, 10]})
NOTHING_FITS = (wide(0, 0, 10), yellow(0, 0, 25))


def reasons(table):
    return [throw.unplayable for throw in table.outcome.throws]


def test_the_table_rolls_and_the_player_places():
    table = Table(seat=1)
    assert table.rules.actor(table.state) is None
    table.roll("small")
    assert (table.rules.actor(table.state), table.state.shapes) == (1, (HeldShape.SMALL,))
    assert table.words == "Blue rolls a brick on its small side."


def test_each_of_the_twelve_sides_is_equally_likely():
    table = Table(wide(0, 0, 10), box=Supply(bricks=9, white=0, yellow=0))
    rolls = (table.rules.resolve(table.state, RollDie(), Chance(seed)) for seed in range(600))
    counts = collections.Counter(roll.throws[0].side for roll in rolls)
    assert sorted(counts) == list(range(12))
    assert all(25 < count < 75 for count in counts.values())


def test_with_no_brick_in_play_a_yellow_tump_is_rolled_again():
    table = Table()
    table.roll("yellow", "yellow", "white")
    assert reasons(table) == [Unplayable.NO_BRICK_IN_PLAY] * 2 + [None]
    assert table.state.face is Face.WHITE


def test_roll_again_when_the_box_has_no_tump_of_that_colour():
    table = Table(wide(0, 0, 10), box=Supply(bricks=9, white=0, yellow=1))
    table.roll("white", "yellow")
    assert reasons(table) == [Unplayable.NONE_IN_THE_BOX, None]


def test_roll_again_when_the_piece_has_no_legal_place():
    table = Table(wide(0, 0, 10), yellow(0, 0, 25))
    table.roll("yellow", "wide")
    assert reasons(table) == [Unplayable.NO_LEGAL_PLACE, None]


def test_tummple_can_be_played_while_one_attitude_fits():
    roof = (wide(0, 0, 35), yellow(0, 0, 50))
    table = Table(small(0, 5, 10), *roof, config=TINY_BASE)
    table.roll("upright", "choice")
    assert reasons(table) == [Unplayable.NO_LEGAL_PLACE, None]


def test_if_no_face_can_be_played_the_game_ends_and_is_scored():
    table = Table(*NOTHING_FITS, config=TINY_BASE, hands=(3, 1))
    table.roll("wide")
    assert (table.state.phase, table.state.winners) == (Phase.OVER, (1,))
    assert table.words == "No face of the die can be played. Blue wins with 1 brick in hand."


def test_a_tie_with_no_face_to_play_is_shared_after_a_knockout_that_cannot_be_played():
    table = Table(*NOTHING_FITS, config=TINY_BASE, seats=3, seat=1, hands=(2, 2, 5))
    table.roll("wide")
    assert (table.state.knockout_round, table.state.seat) == (1, 1)
    table.roll("white")
    assert (table.state.winners, table.state.ending) == ((0, 1), Ending.KNOCKOUT_SHARED)


def test_a_face_that_the_die_lacks_does_not_keep_the_game_going():
    only_upright = config_with(
        base={"size_mm": [70, 12, 10]},
        die={"wide": 0, "small": 0, "choice": 0, "white": 0, "upright": 10},
    )
    roof = (wide(0, 0, 35), yellow(0, 0, 50))
    table = Table(small(0, 5, 10), *roof, config=only_upright)
    assert table.allows(wide(0, -20, 10))
    table.roll("upright")
    assert table.state.phase is Phase.OVER
