"""Each kind of step in motion. An animation only says what the table looks like at each moment."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from game.core.turns import Step
from game.desktop.scene import Animation, Cue, LiveAnimation, eased
from game.desktop.sounds import SoundName
from game.desktop.tummple.animations import BREATH_S, SET_DOWN_S
from game.desktop.tummple.marks import LIFT_MM
from game.desktop.tummple.reel import Placement, Reel
from game.sandbox.actions import LetGo, Pull, Put
from game.sandbox.events import PiecePulled, State, evolve
from game.tummple.events import PiecePlaced
from game.tummple.film import Frame
from game.tummple.pieces import Piece
from physics import NO_SHOVE, Shove
from physics.shove import TILT_S

LAYING_S = 0.8
# Physics tilts the table in an instant. The picture takes this long, before and after.
SWING_S = 0.45
JOLT_S = 0.4
# A bumped table is seen to move as far as it would in this time.
_JOLT_REACH_S = 0.05
_FURTHEST_JOLT_MM = 40


@dataclass(frozen=True)
class Tableau:
    """The table at one moment."""

    state: State
    moving: Mapping[int, Placement] = field(default_factory=dict)
    shove: Shove = NO_SHOVE
    tilt_deg: float = 0
    jolt_mm: float = 0


class Laying(Animation):
    """A structure that has been laid out stays in view for a moment."""

    duration_s = LAYING_S

    def __init__(self, show: Callable[[State], None], state: State) -> None:
        self._show, self._state = show, state

    def seek(self, time_s: float) -> None:
        self._show(self._state)


class Falling(LiveAnimation):
    """The hand does its part, and then whatever falls falls."""

    def __init__(
        self,
        show: Callable[[Tableau], None],
        state: State,
        action: Put | Pull | LetGo,
        is_calm: bool,
    ) -> None:
        self._show, self._is_calm = show, is_calm
        self._shove = action.shove if isinstance(action, LetGo) else NO_SHOVE
        self._state = _handled(state, action)
        self._reel = Reel(self._state.pieces)
        self.cues = self._reel.cues
        if isinstance(action, Put):
            self._set_down(action.piece)
        elif isinstance(action, Pull):
            self._reel.cues.append(Cue(0, "tap", 0.4))
            self._reel.wait(SET_DOWN_S)
        else:
            self._reel.wait(SWING_S if self._shove.tilt_deg else SET_DOWN_S)
        self.duration_s = self._release_s = self._reel.end_s
        if self._shove.bump_mm_s:
            self._reel.cues.append(Cue(self._release_s, "knock", 0.6))

    def add(self, progress: Frame) -> None:
        self._reel.add_frame(progress)
        self.duration_s = self._reel.end_s

    def complete(self, step: Step) -> None:
        shove_s = TILT_S + SWING_S if self._shove.tilt_deg else JOLT_S * bool(self._shove.bump_mm_s)
        pause_s = BREATH_S if self._reel.end_s > self._release_s else 0
        self.duration_s = max(self._reel.end_s + pause_s, self._release_s + shove_s)
        self.is_complete = True

    def seek(self, time_s: float) -> None:
        shove, since_s = self._shove, time_s - self._release_s
        tilt_share = eased(time_s / SWING_S) - eased((since_s - TILT_S) / SWING_S)
        jolt_share = 0 if self._is_calm else _jolt(since_s / JOLT_S)
        jolt_mm = min(_FURTHEST_JOLT_MM, shove.bump_mm_s * _JOLT_REACH_S) * jolt_share
        moving = self._reel.at(time_s)
        self._show(Tableau(self._state, moving, shove, shove.tilt_deg * tilt_share, jolt_mm))

    def _set_down(self, piece: Piece) -> None:
        x, y, z = piece.at_mm
        route = Placement((x, y, z + LIFT_MM), piece.quat), Placement(piece.at_mm, piece.quat)
        self._reel.fly(piece.id, route, (0, SET_DOWN_S), 0)
        sound: SoundName = "tap" if piece.kind.is_tump else "knock"
        self._reel.cues.append(Cue(SET_DOWN_S - 0.01, sound, 0.3))


def _handled(state: State, action: Put | Pull | LetGo) -> State:
    match action:
        case Put(piece):
            return evolve(state, PiecePlaced(piece))
        case Pull(piece_id):
            return evolve(state, PiecePulled(piece_id))
    return state


def _jolt(share: float) -> float:
    """Out sharply, and back gently."""
    return math.sin(math.pi * share**0.4) if 0 < share < 1 else 0
