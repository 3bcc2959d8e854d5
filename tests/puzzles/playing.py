from game.core.config import load_config
from game.core.files.document import Document
from game.core.game import MatchSetup
from game.core.host import Host
from game.core.turns import TurnManager
from game.puzzles.game import GAME


def puzzle(seed=0, player="Red", **overrides):
    """A puzzle that has been set up."""
    config = load_config(GAME, [Document(overrides, "test")])
    game = TurnManager(MatchSetup(GAME, config, GAME.seat([player]), seed))
    Host(game).play_on()
    return game


def own_level(grid):
    return puzzle(levels=[{"title": "Mine", "grid": grid}])


def play(game, *texts):
    for text in texts:
        game.play(game.rules.parse_action(text))
