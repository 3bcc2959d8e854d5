"""The course's positions. Each is reached by real moves, against a rival who only passes."""

import functools
from collections.abc import Sequence
from typing import NamedTuple

from game.core.config import load_config
from game.core.files.document import Document
from game.core.game import MatchSetup
from game.core.turns import TurnManager
from game.pipeline import actions as act
from game.pipeline.game import GAME
from game.pipeline.names import PromptKind
from game.pipeline.notation import parse_action
from game.pipeline.play import rounds
from game.pipeline.state import PipelineState

LEARNER, RIVAL = 0, 1
# The rival goes first, orange is quick to refine, and Market 2 lies beside Tanks & Pipes.
SEED = 204
NAMES = "Rose", "Ben"
# The first of these is drawn. It is the only piece of the course that is not in the box.
_SMALL_ORDERS = ["O1O1O1", "S3S3T3", "O3O3T3", "S3S2O1", "S3T2O2", "T3T2O1", "O3S3T3", "S3T2O1"]


class PreparedPosition(NamedTuple):
    starting_cash: int
    tanks: str = ""  # Empty leaves them to the learner.
    # The learner's actions in each round. Where there are none, they pass.
    turns: tuple[str, ...] = ()
    upgrades: tuple[str, ...] = ()  # The types in play, if not those of a beginner's game.


def actions_in(text: str) -> list[act.Action]:
    return [parse_action(part.strip()) for part in text.split(";") if part.strip()]


def idle_turn(state: PipelineState) -> Sequence[act.Action]:
    if state.stage is PromptKind.TANKS:
        return [act.PlaceTanks((2, 1, 1, 1))]
    return [act.Pass(), act.EndTurn(rounds.places_on_offer(state)[0])]


def play_to_learner(manager: TurnManager) -> None:
    while manager.actor != LEARNER and not manager.result:
        for action in manager.choices()[:1] if manager.actor is None else idle_turn(manager.state):
            manager.play(action)


def prepared(position: PreparedPosition) -> TurnManager:
    manager = TurnManager(_setup(position.starting_cash, position.upgrades))
    play_to_learner(manager)
    if position.tanks:
        manager.play(parse_action(f"tanks {position.tanks}"))
        play_to_learner(manager)
    for turn in position.turns:
        for action in actions_in(f"{turn}; done" if turn else "pass"):
            manager.play(action)
        manager.play(act.EndTurn(manager.state.next_order.index(None)))
        play_to_learner(manager)
    return manager


@functools.lru_cache(maxsize=2)
def _setup(starting_cash: int, upgrades: tuple[str, ...]) -> MatchSetup:
    changes = {"starting_cash": starting_cash, "orders": {"tiles": {"small": _SMALL_ORDERS}}}
    changes |= {"upgrades": {"deck": list(upgrades)}} if upgrades else {}
    config = load_config(GAME, ["beginner", Document(changes, "the course")])
    return MatchSetup(GAME, config, GAME.seat(NAMES), SEED)


ORANGE_OF_4 = (
    "visit government; quadrant C 2,3; lay WS-OOS at 0,0 turns 0; lay SS-OOT at -1,0 turns 3"
)
TWO_ORANGE = "visit crude; buy crude O0 0; buy crude O0 1"
_ORANGE_TO_8 = (
    "visit government; quadrant C 6,7; lay WS-OTS at 0,-1 turns 0; lay WN-OTS at 0,1 turns 0"
)
_TEAL_OF_4 = (
    "visit government; quadrant D 0,1,2; lay WS-TTT at -2,-1 turns 1; "
    "lay SS-TOO at -1,-2 turns 0; lay WN-TTS at 1,-1 turns 2"
)
_FOUR_ORANGE = f"{TWO_ORANGE}; buy crude O0 2; buy crude O0 3"
_RUN = "run tile 1; refine O0 to low in -1,-1E"

# The expert's first turns: on a table with no upgrade that gives tiles, and on the usual one.
FIRST_TEAL = (
    "visit government; quadrant D 1,2; lay SS-TOO at 0,0 turns 0; lay WN-TTS at 0,1 turns 0"
)
THEN_ORANGE = (
    "visit government; quadrant C 2,1,3; lay WS-OOS at 0,-1 turns 0; "
    "lay SS-OSO at -1,0 turns 3; lay SS-OOT at -1,-2 turns 0"
)
OPENING_GIFTS = "gift B 0; lay SS-OTT at 0,0 turns 0; gift B 7; lay NS-OOO at 0,1 turns 0"
OPENING_TEAL = (
    "visit government; quadrant D 0,1,2; lay SS-TOO at -1,0 turns 3; "
    "lay WS-TTT at 0,-1 turns 0; lay WN-TTS at 1,-2 turns 2"
)
_NO_FREE_TILES = "engineering", "hr", "refined_markets", "contracts_and_orders", "machines"

FIRST_TURN = PreparedPosition(40, upgrades=_NO_FREE_TILES)
OPENING = PreparedPosition(40, "2,1,1,1")
TANK_FULL = PreparedPosition(
    40, "2,1,1,1", (ORANGE_OF_4, f"{TWO_ORANGE}; buy crude O0 2", _RUN, _RUN)
)
THREE_TURNS_LEFT = PreparedPosition(40, "2,1,1,1", (FIRST_TEAL, THEN_ORANGE, *[""] * 13))
WITH_OIL_TO_SELL = PreparedPosition(20, "2,1,1,1", (ORANGE_OF_4, TWO_ORANGE, _RUN, _RUN))
PENNILESS = PreparedPosition(
    40, "2,1,1,1", (f"visit upgrades; upgrade government; done; {OPENING_GIFTS}", OPENING_TEAL)
)
WELL_STOCKED = PreparedPosition(
    50, "2,3,0,0", (ORANGE_OF_4, _FOUR_ORANGE, *[_RUN] * 4, "visit crude; buy crude O0 4", _RUN)
)
TWO_PIPELINES = PreparedPosition(
    99, "2,2,1,0", (ORANGE_OF_4, _TEAL_OF_4, f"{TWO_ORANGE}; buy crude T0 0; buy crude T0 1")
)
ONE_SEGMENT_SHORT = PreparedPosition(70, "2,1,1,1", (ORANGE_OF_4, _ORANGE_TO_8, TWO_ORANGE))
_YEAR_1 = ORANGE_OF_4, _ORANGE_TO_8, TWO_ORANGE, _RUN, _RUN, "", "", ""
_YEAR_2 = "visit contracts; defer contract 0,1", *[""] * 5
LAST_ROUNDS = PreparedPosition(60, "2,1,1,1", (*_YEAR_1, *_YEAR_2, "", ""))
