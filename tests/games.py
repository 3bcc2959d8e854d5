"""Ready set-ups, positions and records for the tests of what the games share."""

from pathlib import Path

from game.catalog import find_game
from game.core.config import load_config
from game.core.files.document import Document
from game.core.game import MatchSetup
from game.core.host import Host
from game.core.records.recorded_game import RecordedGame
from game.core.turns import TurnManager

SAMPLES = Path(__file__).parent / "data" / "records"
TINY_RULES = SAMPLES.parent / "stored" / "tiny-rules.yaml"
BOARD_GAMES = ("tummple", "pipeline")
SHORT = {"tummple": {"bricks": {"count": 10}}}


def setup_for(name, players="bot:random,bot:random", seed=1, rules=None, practice=False):
    game = find_game(name)
    changes = Document(SHORT.get(name, {}) if rules is None else rules, "the test")
    return MatchSetup(
        game, load_config(game, [changes]), game.seat(players.split(",")), seed, practice
    )


def seed_where_seat_begins(name, seat=0, players="Red,Blue"):
    for seed in range(100):
        manager = TurnManager(setup_for(name, players, seed))
        while manager.actor is None:
            manager.play(manager.choices()[0])
        if manager.actor == seat:
            return seed
    raise AssertionError(f"seat {seat} never begins")


def record_game(path, setup):
    with RecordedGame.begin(setup, path) as recorded_game:
        Host(recorded_game.manager).play_on()
    return recorded_game.manager


def sample(name):
    return SAMPLES / f"{name}-format-1.jsonl"
