"""The rules of tummple!, as the turn manager and the screen ask for them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar

from game.blocks.config import BlocksConfig
from game.blocks.events import PiecePlaced, PiecesMoved
from game.blocks.falls import Aftermath
from game.blocks.pieces import Kind, Pose
from game.blocks.placement import Ghost, HeldShape, Place
from game.core.chance import Chance
from game.core.errors import Refused
from game.core.rules import Result, Rules, Watcher
from game.tummple import commentary, ending, grid
from game.tummple.actions import Action, ArrangeBase, ChooseFirstPlayer, RollDie, parse_action
from game.tummple.base import base_pieces, check_base, layouts
from game.tummple.collapse import left_standing, play_out
from game.tummple.events import (
    EVENT_TYPES,
    BaseLaid,
    DieRolled,
    Event,
    FirstPlayerChosen,
    PiecesReturned,
    PiecesTaken,
    TurnBegan,
    evolve,
)
from game.tummple.placing import ghost_of
from game.tummple.rolling import Roll, roll
from game.tummple.state import Phase, Supply, TummpleState
from game.tummple.structure import Closed, Tower, tower_of
from physics import Vector


@dataclass(frozen=True)
class Draw:
    """The seat that was drawn to begin."""

    seat: int


Outcome = Draw | Roll | Aftermath

_PROMPTS = {
    Phase.FIRST_PLAYER: (ChooseFirstPlayer, "The first player has yet to be chosen."),
    Phase.BASE: (ArrangeBase, "The base has yet to be arranged."),
    Phase.ROLL: (RollDie, "The die has yet to be rolled."),
    Phase.PLACE: (Place, "What the die shows must be placed. You may not pass."),
}


class TummpleRules(Rules[TummpleState, Action, Outcome, Event]):
    revision = 3
    outcome_types: ClassVar[Mapping[str, type]] = {
        "draw": Draw,
        "roll": Roll,
        "aftermath": Aftermath,
    }
    event_types = EVENT_TYPES

    def __init__(self, config: BlocksConfig, seat_count: int) -> None:
        self.config = config
        self.seat_count = seat_count

    def initial(self) -> TummpleState:
        box = Supply(self.config.bricks.count, self.config.tumps.white, self.config.tumps.yellow)
        return TummpleState(
            Phase.FIRST_PLAYER, box, (0,) * self.seat_count, tuple(range(self.seat_count))
        )

    def actor(self, state: TummpleState) -> int | None:
        return state.seat if state.phase in (Phase.BASE, Phase.PLACE) else None

    def choices(self, state: TummpleState) -> Sequence[Action]:
        match state.phase:
            case Phase.FIRST_PLAYER:
                return [ChooseFirstPlayer()]
            case Phase.BASE:
                return list(layouts(self.config).values())
            case Phase.ROLL:
                return [RollDie()]
        structure = self.structure(state)
        return [place for shape in state.shapes for place in grid.candidates(structure, shape)]

    def check(self, state: TummpleState, action: Action) -> None:
        if state.phase is Phase.OVER:
            raise Refused("game-over", "The game has ended.")
        expected, reminder = _PROMPTS[state.phase]
        if not isinstance(action, expected):
            raise Refused("one-step-at-a-time", reminder)
        if isinstance(action, ArrangeBase):
            check_base(self.config, action)
        if isinstance(action, Place):
            if state.face and action.shape not in state.shapes:
                raise Refused("place-what-the-die-shows", f"The die shows {state.face.words}.")
            if refusal := self.ghost(state, action).refusal:
                raise refusal.with_traceback(None)

    def resolve(
        self, state: TummpleState, action: Action, chance: Chance, watch: Watcher | None = None
    ) -> Outcome | None:
        match action:
            case ChooseFirstPlayer():
                return Draw(chance.below(self.seat_count))
            case RollDie():
                return roll(self.structure(state), state.box, chance)
            case Place():
                pieces = (*state.pieces, self.ghost(state, action).piece)
                return play_out(self.config, pieces, watch)
        return None

    def judge(
        self, state: TummpleState, action: Action, outcome: Outcome | None
    ) -> Sequence[Event]:
        match action, outcome:
            case ChooseFirstPlayer(), Draw(seat):
                return [FirstPlayerChosen(seat)]
            case ArrangeBase() as arrangement, None:
                return [BaseLaid(base_pieces(self.config, arrangement)), TurnBegan(state.seat)]
            case RollDie(), Roll((*_, last)):
                if last.unplayable:
                    return ending.after_no_playable_face(state)
                return [DieRolled(last.face)]
            case Place() as place, Aftermath() as aftermath:
                return self._judge_placement(state, place, aftermath)
        raise Refused("outcome-follows", "The outcome does not belong to this action.")

    def evolve(self, state: TummpleState, event: Event) -> TummpleState:
        return evolve(state, event)

    def result(self, state: TummpleState) -> Result | None:
        return Result(state.winners, state.scores) if state.phase is Phase.OVER else None

    def scores(self, state: TummpleState) -> tuple[int, ...]:
        return state.scores

    def leaders(self, state: TummpleState, seats: Sequence[int]) -> tuple[int, ...]:
        standings = {seat: (seat not in state.still_in, state.scores[seat]) for seat in seats}
        return tuple(seat for seat in seats if standings[seat] == min(standings.values()))

    def parse_action(self, text: str) -> Action:
        return parse_action(text)

    def describe(
        self, state: TummpleState, action: Action, events: Sequence[Event], names: Sequence[str]
    ) -> str:
        return commentary.describe(state, action, events, names)

    def uses_physics(self, action: Action) -> bool:
        return isinstance(action, Place)

    def statistics(self, events: Sequence[Event]) -> dict[str, int]:
        takings = [event for event in events if isinstance(event, PiecesTaken)]
        return {"collapses": sum(bool(taken.bricks) for taken in takings)}

    def structure(self, state: TummpleState) -> Tower:
        """The table as bodies, in the order of `state.pieces`, and what the rules read from it."""
        return tower_of(self.config, state.pieces)

    def ghost(self, state: TummpleState, place: Place) -> Ghost:
        """How the piece would lie, and why it may not, whatever the die shows."""
        return ghost_of(self.structure(state), place, state.next_id)

    def closed_pieces(self, state: TummpleState) -> dict[int, Closed]:
        """The pieces that cannot be built on, by id."""
        closed = self.structure(state).closed
        return {state.pieces[index].id: why for index, why in closed.items()}

    def legal_place_near(
        self, state: TummpleState, shape: HeldShape, point: Vector, heading_deg: float = 0
    ) -> Place | None:
        return grid.legal_place_near(self.structure(state), shape, point, heading_deg)

    def _judge_placement(
        self, state: TummpleState, place: Place, aftermath: Aftermath
    ) -> list[Event]:
        placed = self.ghost(state, place).piece
        before = (*state.pieces, placed)
        after = {piece.id: piece for piece in left_standing(self.config, before, aftermath)}
        posed = {pose.id for stage in aftermath.stages for pose in stage.poses}
        moved = [piece for piece in after.values() if piece.id in posed]
        off = [piece for piece in before if piece.id not in after]
        bricks = tuple(piece.id for piece in off if piece.kind is Kind.BRICK)
        tumps = tuple(piece.id for piece in off if piece.kind.is_tump)
        events: list[Event] = [PiecePlaced(placed)]
        if moved:
            events.append(PiecesMoved(tuple(Pose(p.id, p.at_mm, p.quat) for p in moved)))
        is_to_blame = not aftermath.was_already_falling
        if off and is_to_blame:
            events.append(PiecesTaken(state.seat, bricks, tumps))
        elif off:
            events.append(PiecesReturned(bricks + tumps))
        return events + ending.after_turn(self.advance(state, events), is_to_blame and bool(bricks))
