"""tummple!, as the catalog lists it."""

from game.blocks.config import BlocksConfig
from game.core.game import Game
from game.core.rules import RandomBot
from game.tummple.bots.easy import EasyBot
from game.tummple.bots.hard import HardBot
from game.tummple.bots.medium import MediumBot
from game.tummple.rules import TummpleRules

GAME = Game(
    name="tummple",
    title="tummple!",
    seats=range(2, 5),
    config_model=BlocksConfig,
    make_rules=TummpleRules,
    bots={"random": RandomBot, "easy": EasyBot, "medium": MediumBot, "hard": HardBot},
)
