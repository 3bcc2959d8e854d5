import pytest

from game.core.errors import BadInput
from game.core.players import Player, seat_players


def seat(text):
    return seat_players(text.split(","), ("random", "easy"), range(2, 5))


def test_people_keep_their_names_and_bots_are_named_after_their_level():
    assert seat(" Zoë , BOT:Easy") == (Player("Zoë"), Player("Easy bot", "easy"))


def test_equal_bots_are_numbered():
    assert [player.name for player in seat("bot:easy,bot:easy")] == ["Easy bot 1", "Easy bot 2"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Red", "--players: this game takes 2 to 4 players, not 1"),
        ("a,b,c,d,e", "not 5"),
        ("Red,", "player 2: the name is empty"),
        ("Red,red", "player 2: two players are called 'red'"),
        ("Red,bot:eazy", "player 2: there is no bot called 'bot:eazy'. Did you mean 'bot:easy'?"),
        ("Red,\x1b[2J", "cannot be shown"),
        ("Red," + "x" * 101, "at most 100 characters"),
    ],
)
def test_a_wrong_list_is_refused_with_the_place_and_the_cause(text, message):
    with pytest.raises(BadInput) as problem:
        seat(text)

    assert message in str(problem.value)
