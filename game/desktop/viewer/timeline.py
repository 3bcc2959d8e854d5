"""Moves a scene through recorded steps, forwards or backwards. Nothing is computed again."""

from collections.abc import Sequence
from typing import Any

from game.core.game import MatchSetup
from game.core.turns import Step
from game.desktop.frontend.scene import Playback, Scene
from game.desktop.window.sounds import Sounds


class Timeline:
    def __init__(
        self, scene: Scene, setup: MatchSetup, steps: Sequence[Step], sounds: Sounds
    ) -> None:
        self.scene = scene
        self.steps = steps
        rules = self.rules = setup.rules()
        self.states: list[Any] = [rules.initial(), *(step.after for step in steps)]
        self.captions = [
            rules.describe(step.before, step.move.action, step.events, setup.names)
            for step in steps
        ]
        # How many steps are behind us. The next one may be part of the way through.
        self.done = 0
        self._sounds = sounds
        self._playback: Playback | None = None

    @property
    def state(self) -> Any:
        return self.states[self.done]

    @property
    def begun(self) -> int:
        """The number of the step on view, counted from 1."""
        return self.done + (self._playback is not None)

    @property
    def progress(self) -> float:
        """`done`, with the share of the step that is under way."""
        playback = self._playback
        if playback is None or not playback.animation.duration_s:
            return self.done
        return self.done + playback.time_s / playback.animation.duration_s

    @property
    def caption(self) -> str:
        return next(filter(None, reversed(self.captions[: self.begun])), "")

    def seek(self, done: int) -> None:
        self.done, self._playback = min(max(0, done), len(self.steps)), None
        self.scene.show(self.state)

    def advance(self, elapsed_s: float) -> bool:
        """Plays on, or back if the time is negative. False when there is no further to go."""
        is_forwards = elapsed_s >= 0
        if self._playback is None:
            if self.done == (len(self.steps) if is_forwards else 0):
                return False
            if not is_forwards:
                self.seek(self.done - 1)
            animation = self.scene.animation(self.steps[self.done])
            start_s = 0 if is_forwards else animation.duration_s
            self._playback = Playback(animation, self._sounds, start_s)
        self._playback.advance(elapsed_s)
        if self._playback.is_over if is_forwards else self._playback.time_s == 0:
            self.seek(self.done + is_forwards)
        return True
