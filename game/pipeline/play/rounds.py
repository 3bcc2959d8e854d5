"""The first tanks, the end of a turn, turn order, and what comes next."""

import functools
import itertools
from collections.abc import Sequence

from game.core.errors import Refused
from game.core.words import counted
from game.pipeline.actions import EndTurn, PlaceTanks
from game.pipeline.config import PipelineConfig
from game.pipeline.events import (
    Event,
    FinalScores,
    Prompted,
    RoundBegan,
    TanksPlaced,
    TurnEnded,
    TurnOpened,
)
from game.pipeline.names import INNER_SPACES, PromptKind
from game.pipeline.oil import GRADES
from game.pipeline.perks import yearly_gifts
from game.pipeline.play import contracts, gifts
from game.pipeline.play.refusals import no_such, require_stage
from game.pipeline.play.work import has_worked
from game.pipeline.scoring import score
from game.pipeline.state import PipelineState, item_at

_end_turn = functools.lru_cache(maxsize=8)(EndTurn)


@functools.lru_cache(maxsize=8)
def tank_offers(total: int, suggested: tuple[int, ...]) -> tuple[PlaceTanks, ...]:
    """Every way to place the first tanks, those nearest to the suggestion first."""
    rows = itertools.combinations_with_replacement(GRADES, total)
    ways = [tuple(map(chosen.count, GRADES)) for chosen in rows]
    ways.sort(key=lambda way: sum((a - b) ** 2 for a, b in zip(way, suggested, strict=True)))
    return tuple(map(PlaceTanks, ways))


def check_tanks(config: PipelineConfig, state: PipelineState, placing: PlaceTanks) -> None:
    require_stage(state, PromptKind.TANKS)
    counts = placing.counts
    if len(counts) != len(GRADES) or min(counts) < 0 or sum(counts) != config.starting_tanks:
        tanks = counted(config.starting_tanks, "tank")
        raise Refused("wrong-tank-count", f"Place exactly {tanks} in your four grade rows.")


def judge_tanks(config: PipelineConfig, state: PipelineState, placing: PlaceTanks) -> list[Event]:
    placed, following = TanksPlaced(placing.counts), _following_seat(state)
    if following is None:
        return [placed, TurnOpened(state.order[0])]
    return [placed, TurnOpened(following), Prompted(PromptKind.TANKS)]


def _following_seat(state: PipelineState) -> int | None:
    return item_at(state.order, state.order.index(state.turn.seat) + 1)


def places_on_offer(state: PipelineState) -> Sequence[int]:
    if any(space in INNER_SPACES for space in state.turn.worked):
        return range(len(state.next_order))
    return (state.next_order.index(None),)


def offers(state: PipelineState) -> list[EndTurn]:
    return [_end_turn(place) for place in places_on_offer(state)] if has_worked(state) else []


def order_with(order: tuple[int | None, ...], seat: int, place: int) -> tuple[int | None, ...]:
    """Those in the way shift towards the next free place behind, or else the nearest in front."""
    free = [index for index, holder in enumerate(order) if holder is None]
    gap = next((index for index in free if index >= place), free[-1])
    shifted = [*order[:gap], *order[gap + 1 :]]
    shifted.insert(place, seat)
    return tuple(shifted)


def check_end(config: PipelineConfig, state: PipelineState, end: EndTurn) -> None:
    require_stage(state, PromptKind.TURN)
    if not has_worked(state):
        raise Refused("work-comes-first", "Take an action or pass before you end your turn.")
    if not 0 <= end.place < len(state.next_order):
        raise no_such("place in the turn order")
    if end.place not in places_on_offer(state):
        reason = "You take the first free place, unless you used an inner space of the cross."
        raise Refused("first-free-place", reason)


def judge_end(config: PipelineConfig, state: PipelineState, end: EndTurn) -> list[Event]:
    ended = TurnEnded(order_with(state.next_order, state.turn.seat, end.place))
    following = _following_seat(state)
    if following is not None:
        return [ended, *turn_start(config, state, following)]
    order = seats_in(ended.next_order)
    if not is_last_round(config, state):
        return [ended, RoundBegan(state.round + 1, order), TurnOpened(order[0])]
    if state.year < config.years:
        return [ended, Prompted(PromptKind.REFRESH)]
    scores = tuple(score(config, state, seat) for seat in range(len(order)))
    winner = max(order, key=scores.__getitem__)  # The first of equals.
    return [ended, *contracts.failures(state), FinalScores((winner,), scores)]


def seats_in(order: tuple[int | None, ...]) -> tuple[int, ...]:
    return tuple(seat for seat in order if seat is not None)


def is_last_round(config: PipelineConfig, state: PipelineState) -> bool:
    """Of the year."""
    return state.round == config.rounds_per_year[state.year - 1]


def first_turn(config: PipelineConfig, state: PipelineState, seat: int) -> list[Event]:
    """Begins a player's first turn of a later year."""
    return [TurnOpened(seat), *gifts.granting(yearly_gifts(config, state.players[seat].upgrades))]


def turn_start(config: PipelineConfig, state: PipelineState, seat: int) -> list[Event]:
    """Begins a player's turn in the present round."""
    starts_year = state.round == 1 and state.year > 1
    return first_turn(config, state, seat) if starts_year else [TurnOpened(seat)]
