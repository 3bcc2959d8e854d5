"""The sandbox, as the catalog lists it."""

from collections.abc import Sequence
from pathlib import Path

from game.core.errors import RunFailed
from game.core.game import Game, Terms
from game.core.players import Player
from game.core.records.sitting import Sitting
from game.sandbox.actions import LayOut, LetGo
from game.sandbox.rules import SandboxRules
from game.tummple.config import Config
from game.tummple.pieces import Piece
from physics import NO_SHOVE, Shove

GAME = Game(
    name="sandbox",
    title="Sandbox",
    seats=range(1, 2),
    config_model=Config,
    make_rules=SandboxRules,
    bots={},
    is_always_practice=True,
    configured_as="tummple",
)


def sandbox_terms(config: Config) -> Terms:
    """`config` is tummple!'s. The sandbox draws no chance, and anything can be undone."""
    return Terms(GAME, config, (Player("Builder"),), seed=0, practice=True)


def record_fall(
    path: Path, config: Config, pieces: Sequence[Piece], shove: Shove = NO_SHOVE
) -> None:
    """Writes a record of two actions: the pieces are laid out, and then let go."""
    with Sitting.begin(sandbox_terms(config), path) as sitting:
        sitting.manager.play(LayOut(tuple(pieces)))
        sitting.manager.play(LetGo(shove))
    if sitting.writer.warning:
        raise RunFailed(sitting.writer.warning)
