"""Each kind of step in motion. An animation only says what the table looks like at each moment."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from game.blocks.events import PiecePlaced
from game.blocks.film import Frame
from game.blocks.pieces import Piece
from game.core.turns import Step
from game.desktop.blocks.overlays import LIFT_MM
from game.desktop.blocks.pose_tracks import BREATH_S, SET_DOWN_S, Placement, PoseTracks
from game.desktop.frontend.scene import Animation, Cue, LiveAnimation, eased
from game.desktop.window.sounds import SoundName
from game.sandbox.actions import LetGo, Pull, Put
from game.sandbox.events import PiecePulled, SandboxState, evolve
from physics import STILL_TABLE, TableMotion
from physics.table_motion import TILT_S

LAYING_S = 0.8
# Physics tilts the table in an instant. The picture takes this long, before and after.
SWING_S = 0.45
JOLT_S = 0.4
# A bumped table is seen to move as far as it would in this time.
_JOLT_REACH_S = 0.05
_FURTHEST_JOLT_MM = 40


@dataclass(frozen=True)
class SandboxMoment:
    """The table at one moment."""

    state: SandboxState
    moving: Mapping[int, Placement] = field(default_factory=dict)
    shove: TableMotion = STILL_TABLE
    tilt_deg: float = 0
    jolt_mm: float = 0


class LayingOut(Animation):
    """A structure that has been laid out stays in view for a moment."""

    duration_s = LAYING_S

    def __init__(self, show: Callable[[SandboxState], None], state: SandboxState) -> None:
        self._show, self._state = show, state

    def seek(self, time_s: float) -> None:
        self._show(self._state)


class Falling(LiveAnimation):
    """The hand does its part, and then whatever falls falls."""

    def __init__(
        self,
        show: Callable[[SandboxMoment], None],
        state: SandboxState,
        action: Put | Pull | LetGo,
        is_calm: bool,
    ) -> None:
        self._show, self._is_calm = show, is_calm
        self._shove = action.shove if isinstance(action, LetGo) else STILL_TABLE
        self._state = _handled(state, action)
        self._tracks = PoseTracks(self._state.pieces)
        self.cues = self._tracks.cues
        if isinstance(action, Put):
            self._set_down(action.piece)
        elif isinstance(action, Pull):
            self._tracks.cues.append(Cue(0, "tap", 0.4))
            self._tracks.wait(SET_DOWN_S)
        else:
            self._tracks.wait(SWING_S if self._shove.tilt_deg else SET_DOWN_S)
        self.duration_s = self._release_s = self._tracks.end_s
        if self._shove.bump_mm_s:
            self._tracks.cues.append(Cue(self._release_s, "knock", 0.6))

    def add(self, progress: Frame) -> None:
        self._tracks.add_frame(progress)
        self.duration_s = self._tracks.end_s

    def complete(self, step: Step) -> None:
        shove_s = TILT_S + SWING_S if self._shove.tilt_deg else JOLT_S * bool(self._shove.bump_mm_s)
        pause_s = BREATH_S if self._tracks.end_s > self._release_s else 0
        self.duration_s = max(self._tracks.end_s + pause_s, self._release_s + shove_s)
        self.is_complete = True

    def seek(self, time_s: float) -> None:
        shove, since_s = self._shove, time_s - self._release_s
        tilt_share = eased(time_s / SWING_S) - eased((since_s - TILT_S) / SWING_S)
        jolt_share = 0 if self._is_calm else _jolt(since_s / JOLT_S)
        jolt_mm = min(_FURTHEST_JOLT_MM, shove.bump_mm_s * _JOLT_REACH_S) * jolt_share
        moving = self._tracks.at(time_s)
        self._show(SandboxMoment(self._state, moving, shove, shove.tilt_deg * tilt_share, jolt_mm))

    def _set_down(self, piece: Piece) -> None:
        x, y, z = piece.at_mm
        route = Placement((x, y, z + LIFT_MM), piece.quat), Placement(piece.at_mm, piece.quat)
        self._tracks.fly(piece.id, route, (0, SET_DOWN_S), 0)
        sound: SoundName = "tap" if piece.kind.is_tump else "knock"
        self._tracks.cues.append(Cue(SET_DOWN_S - 0.01, sound, 0.3))


def _handled(state: SandboxState, action: Put | Pull | LetGo) -> SandboxState:
    match action:
        case Put(piece):
            return evolve(state, PiecePlaced(piece))
        case Pull(piece_id):
            return evolve(state, PiecePulled(piece_id))
    return state


def _jolt(share: float) -> float:
    """Out sharply, and back gently."""
    return math.sin(math.pi * share**0.4) if 0 < share < 1 else 0
