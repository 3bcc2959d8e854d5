"""Who plays next, knockout rounds, and who wins."""

from collections.abc import Sequence

from game.tummple.events import Event, GameEnded, KnockedOut, KnockoutBegan, TurnBegan
from game.tummple.state import Ending, TummpleState


def after_turn(state: TummpleState, bricks_came_off: bool) -> list[Event]:
    """What follows a turn, given the state once its fallen pieces have been taken."""
    if state.knockout_round and bricks_came_off:
        others = tuple(seat for seat in state.still_in if seat != state.seat)
        return [KnockedOut(state.seat), *_decide(state, others, state.seat, Ending.LAST_ONE_IN)]
    if state.box.bricks:
        return [TurnBegan(_next_seat(state.still_in, after=state.seat))]
    return _end_of_play(state, last_mover=state.seat)


def after_no_playable_face(state: TummpleState) -> list[Event]:
    # The player who rolled has not moved, so a knockout may begin with them.
    return _end_of_play(state, last_mover=state.seat - 1)


def _end_of_play(state: TummpleState, last_mover: int) -> list[Event]:
    if state.knockout_round:
        return [GameEnded(state.still_in, state.scores, Ending.KNOCKOUT_SHARED)]
    if not any(state.hands):
        return [GameEnded(state.still_in, state.scores, Ending.NOBODY_HOLDS_A_BRICK)]
    fewest = tuple(seat for seat, held in enumerate(state.hands) if held == min(state.hands))
    return _decide(state, fewest, last_mover, Ending.FEWEST_BRICKS)


def _decide(
    state: TummpleState, seats: tuple[int, ...], last_mover: int, ending: Ending
) -> list[Event]:
    """One seat has won; several play a knockout round."""
    if len(seats) == 1:
        return [GameEnded(seats, state.scores, ending)]
    return [KnockoutBegan(seats), TurnBegan(_next_seat(seats, after=last_mover))]


def _next_seat(seats: Sequence[int], after: int) -> int:
    return next((seat for seat in seats if seat > after), seats[0])
