"""Pipeline's entry in the catalog."""

from game.core.game import Game
from game.core.rules import RandomBot
from game.pipeline.config import Config
from game.pipeline.config.figures import SEATS
from game.pipeline.rules import PipelineRules

GAME = Game(
    name="pipeline",
    title="Pipeline",
    seats=SEATS,
    config_model=Config,
    make_rules=PipelineRules,
    bots={"random": RandomBot},
)
