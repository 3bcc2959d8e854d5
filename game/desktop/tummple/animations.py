"""Each kind of step in motion. An animation only says what the table looks like at each moment."""

import bisect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from game.blocks.events import PiecePlaced
from game.blocks.falls import Progress, TakenOff
from game.blocks.pieces import Kind, Piece
from game.core.turns import Step
from game.desktop.blocks.overlays import LIFT_MM
from game.desktop.blocks.pose_tracks import BREATH_S, CARRY_S, SET_DOWN_S, Placement, PoseTracks
from game.desktop.frontend.scene import Animation, Cue, LiveAnimation
from game.desktop.tummple import die
from game.desktop.tummple.places import Places
from game.tummple.events import PiecesTaken, evolve
from game.tummple.rolling import Roll
from game.tummple.state import TummpleState

TUMBLE_S = 0.8
READING_S = 1.3
MOST_THROWS_SHOWN = 3
FLIGHT_S, ALL_FLIGHTS_START_S = 0.7, 0.9


@dataclass(frozen=True)
class TummpleMoment:
    """The table at one moment of an animation."""

    state: TummpleState
    moving: Mapping[int, Placement] = field(default_factory=dict)
    die: Placement | None = None
    note: str = ""


Show = Callable[[TummpleMoment], None]


class Still(Animation):
    """A step with nothing to move: its result stays in view for a moment."""

    def __init__(self, show: Show, moment: TummpleMoment, duration_s: float) -> None:
        self._show, self._moment, self.duration_s = show, moment, duration_s

    def seek(self, time_s: float) -> None:
        self._show(self._moment)


class Rolling(Animation):
    def __init__(
        self, show: Show, step: Step, start: Placement, places: Places, is_calm: bool
    ) -> None:
        roll: Roll = step.move.outcome
        self._show, self._state, self._places, self._is_calm = show, step.before, places, is_calm
        self._throws = roll.throws[-MOST_THROWS_SHOWN:]
        self._rests = [start, *(die.lying_on(throw.side, places) for throw in self._throws)]
        self._pitch_s = TUMBLE_S + READING_S
        self.cues = [Cue(self._pitch_s * n + 0.2, "die") for n in range(len(self._throws))]
        last_pause_s = READING_S if roll.throws[-1].unplayable else 0.1
        self.duration_s = self._pitch_s * len(self._throws) - READING_S + last_pause_s

    def seek(self, time_s: float) -> None:
        number = min(int(time_s / self._pitch_s), len(self._throws) - 1)
        share, throw = (time_s - number * self._pitch_s) / TUMBLE_S, self._throws[number]
        start, end = self._rests[number : number + 2]
        if share < 1:
            placement = start if self._is_calm else die.tumbling(start, end, share, self._places)
            self._show(TummpleMoment(self._state, die=placement))
        else:
            note = f"Roll again: {throw.unplayable.words}." if throw.unplayable else ""
            self._show(TummpleMoment(replace(self._state, face=throw.face), die=end, note=note))


class Placing(LiveAnimation):
    """A piece is set down, whatever falls falls, and what is off goes to its keeper."""

    def __init__(
        self,
        show: Show,
        state: TummpleState,
        piece: Piece,
        places: Places,
        is_calm: bool,
        by_hand: bool,
    ) -> None:
        self._show, self._places, self._is_calm = show, places, is_calm
        placed = evolve(state, PiecePlaced(piece))
        self._tracks = PoseTracks(placed.pieces)
        self.cues, self.fall_times = self._tracks.cues, self._tracks.fall_times
        self._times_s, self._states = [0.0], [placed]
        self._set_down(piece, placed, by_hand)
        self._tracks.let_go()

    def add(self, progress: Progress) -> None:
        if isinstance(progress, TakenOff):
            self._take(progress.ids)
        else:
            self._tracks.add_frame(progress)
        self.duration_s = self._tracks.end_s

    def complete(self, step: Step) -> None:
        self.duration_s = self._tracks.end_s + (BREATH_S if len(self._states) > 1 else 0.05)
        self.is_complete = True

    def seek(self, time_s: float) -> None:
        state = self._states[bisect.bisect_right(self._times_s, time_s) - 1]
        self._show(TummpleMoment(state, self._tracks.at(time_s)))

    def _set_down(self, piece: Piece, placed: TummpleState, by_hand: bool) -> None:
        """A person's piece starts where its ghost was, and a bot's in the box."""
        rest = Placement(piece.at_mm, piece.quat)
        x, y, z = piece.at_mm
        held = Placement((x, y, z + LIFT_MM), piece.quat)
        if not (by_hand or self._is_calm):
            slot = self._places.in_box(piece.kind, placed.box.count(piece.kind))
            self._tracks.fly(piece.id, (slot, held), (0, CARRY_S), self._arc_mm(placed))
        start_s = self._tracks.end_s
        self._tracks.fly(piece.id, (held, rest), (start_s, start_s + SET_DOWN_S), 0)
        self._tracks.cues.append(
            Cue(self._tracks.end_s - 0.01, "tap" if piece.kind.is_tump else "knock", 0.3)
        )
        self.duration_s = self._tracks.end_s

    def _take(self, ids: tuple[int, ...]) -> None:
        tracks, state = self._tracks, self._states[-1]
        tracks.wait(BREATH_S)
        start_s, stagger_s = tracks.end_s, min(0.12, ALL_FLIGHTS_START_S / len(ids))
        for number, piece in enumerate(piece for piece in state.pieces if piece.id in ids):
            if piece.kind is Kind.BRICK:
                home = self._places.in_hand(state.seat, state.hands[state.seat])
                state = evolve(state, PiecesTaken(state.seat, (piece.id,), ()))
            else:
                home = self._places.in_box(piece.kind, state.box.count(piece.kind))
                state = evolve(state, PiecesTaken(state.seat, (), (piece.id,)))
            leaves_s = start_s + number * stagger_s
            lying = tracks.last(piece.id)
            route, arc_mm = (
                ((lying, lying), 0.0) if self._is_calm else ((lying, home), self._arc_mm(state))
            )
            tracks.fly(piece.id, route, (leaves_s, leaves_s + FLIGHT_S), arc_mm)
            tracks.cues.append(Cue(leaves_s + FLIGHT_S, "tap", 0.4))
            self._times_s.append(leaves_s + FLIGHT_S)
            self._states.append(state)

    def _arc_mm(self, state: TummpleState) -> float:
        return (
            max((piece.at_mm[2] for piece in state.pieces), default=0) / 2 + 70 * self._places.scale
        )
