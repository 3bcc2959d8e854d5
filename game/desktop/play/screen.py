"""A game being played. Each game's screen adds its own prompt and its own way of picking."""

import contextlib
import pickle
from collections.abc import Callable
from typing import Any

from game.core.errors import Refused
from game.core.paths import records_folder
from game.core.records.recorded_game import RecordedGame
from game.core.turns import Move, Step
from game.core.worker import Job
from game.desktop.common import theme
from game.desktop.common.inputs import Input
from game.desktop.frontend import jobs
from game.desktop.frontend.reference import Reference
from game.desktop.frontend.registry import find_frontend
from game.desktop.frontend.scene import LiveAnimation, Playback
from game.desktop.play.pause import PauseDialog, save_elsewhere
from game.desktop.play.result import ResultDialog
from game.desktop.ui import widgets
from game.desktop.ui.painter import Ui
from game.desktop.ui.widgets import Button
from game.desktop.window.dialogs import Question
from game.desktop.window.screen import App, Screen


class PlayScreen(Screen):
    """Runs chance's steps and the bots in the worker, and animates each step in turn."""

    arrows_move_focus = False
    # Whether the library keeps the record of a game in which no player did anything.
    keeps_empty_record = True

    def __init__(self, app: App, recorded_game: RecordedGame) -> None:
        super().__init__(app)
        self.recorded_game = recorded_game
        self.manager = recorded_game.manager
        self.frontend = find_frontend(self.manager.setup.game.name)
        self.scene = self.frontend.scene(app, self.manager.setup)
        self.stage = self.scene.stage
        self.hint_reason = ""
        self._packed_setup = pickle.dumps(self.manager.setup)
        self._playback: Playback | None = None
        self._job: Job | None = None
        self._queries: list[Job] = []
        # What chance or a bot does once the present animation ends: a move, or an action.
        self._next: Any = None
        self._is_halted = False
        self._is_announced = False
        self.scene.show(self.manager.state)

    # What a game's screen supplies.

    def position_changed(self) -> None:
        """The scene has caught up with the game: a prompt may have opened."""

    def step_began(self) -> None:
        """The prompt that was open is over."""

    def draw_prompt(self, ui: Ui) -> None:
        """Says what can be done now."""

    def show_result(self) -> None:
        self.app.push(ResultDialog(self.app, self.recorded_game))

    # What it may use.

    @property
    def is_animating(self) -> bool:
        return self._playback is not None

    @property
    def can_act(self) -> bool:
        """Whether a person's prompt is open. Acting cuts short whatever is still moving."""
        return self.manager.waits_for_person and self._job is None

    @property
    def thinking_seat(self) -> int | None:
        """The bot that is being waited for."""
        is_waiting = self._job and not self.is_animating and not self.manager.waits_for_person
        return self.manager.actor if is_waiting else None

    def play(self, action: Any) -> bool:
        """Plays a person's action, or says why not."""
        if not self.can_act:
            return False
        try:
            self.manager.position.check(self.manager.rules, action)
        except Refused as refusal:
            self.refuse(refusal.reason)
            return False
        self._begin(action)
        return True

    def refuse(self, reason: str) -> None:
        self.app.sounds.play("refusal")
        self.app.notify(reason)

    def ask(self, question: Callable[[Any, Any], Any], on_answer: Callable[[Any], object]) -> None:
        """Runs `question(rules, state)` in the worker. A move drops the answer."""
        arguments = self._packed_setup, question, self.manager.state
        job = Job(jobs.ask, arguments, on_answer, self._unanswered)
        self._queries.append(self.submit(job))

    def why_no_undo(self) -> str:
        try:
            self.manager.undo_depth()
        except Refused as refusal:
            return refusal.reason
        return ""

    def undo(self) -> None:
        if not self.why_no_undo():
            self._stop_work()
            self.manager.undo()
            self._catch_up()
            self.step_began()

    def undo_button(self) -> Button:
        return Button("Undo", self.undo, "undo", "ctrl+z", why_not=self.why_no_undo())

    def buttons(self) -> list[Button]:
        buttons = [
            Button("Rules", self._open_reference, "book", key="f1"),
            Button("Menu", self.back, "menu"),
        ]
        if self.manager.setup.practice and self.frontend.hint:
            why_not = "" if self.can_act else "Hints are for your own turn."
            buttons.insert(0, Button("Hint", self._ask_for_hint, "bulb", "h", why_not=why_not))
        return buttons

    # The screen.

    def layout(self) -> None:
        self.scene.layout()

    def update(self, elapsed_s: float) -> None:
        self.scene.update(elapsed_s)
        if self._playback:
            self._playback.advance(elapsed_s * self.app.settings.animation_speed)
            if self._playback.is_over:
                self._catch_up()
            self.app.redraw()
        if not self._playback and not self._is_announced:
            self._is_announced = True
            self.position_changed()
            if self.manager.result:
                self.app.sounds.play("chime")
                self.show_result()
        if not self._playback and self._next is not None:
            self._begin(self._next)
        is_idle = self._job is None and self._next is None and not self._is_halted
        if is_idle and not (self.manager.result or self.manager.waits_for_person):
            self._submit(jobs.choose, (), self._chosen)

    def draw(self, ui: Ui) -> None:
        self.scene.draw(ui)
        self.draw_prompt(ui)
        right = ui.window.right - theme.MARGIN
        row = widgets.button_row(ui, right, self.scene.buttons_top, self.buttons(), 1)
        if warning := self.recorded_game.writer.warning:
            save = Button("Not saved: save elsewhere", self._save_elsewhere, "warning", tip=warning)
            widgets.button_row(ui, right, row.bottom + 12, [save], share_left=1)
        if self.hint_reason:
            widgets.pill(ui, ui.window.centre[0], self.scene.hint_middle, self.hint_reason, "bulb")

    def handle(self, event: Input) -> None:
        self.scene.handle(event)

    def back(self) -> None:
        if self.manager.result and not self.is_animating:
            self.show_result()
        else:
            self.app.push(PauseDialog(self.app, self.recorded_game))

    def close(self) -> None:
        self._stop_work()
        self.recorded_game.close()
        path = self.recorded_game.writer.path
        is_empty = all(step.seat is None for step in self.manager.steps)
        if is_empty and not self.keeps_empty_record and path.parent == records_folder():
            with contextlib.suppress(OSError):
                path.unlink()

    # One step after another.

    def _submit(
        self,
        function: Callable[..., Any],
        arguments: tuple[Any, ...],
        on_done: Callable[[Any], object],
        on_progress: Callable[[Any], object] | None = None,
    ) -> None:
        arguments = (self._packed_setup, self.manager.position, *arguments)
        job = Job(function, arguments, on_done, self._failed, on_progress)
        self._job = self.submit(job)
        self.app.redraw()

    def _chosen(self, move_or_action: Any) -> None:
        self._job, self._next = None, move_or_action

    def _begin(self, move_or_action: Any) -> None:
        self._stop_work()
        self._catch_up()
        self.step_began()
        if isinstance(move_or_action, Move):
            self._animate(self.manager.commit(move_or_action))
        elif self.manager.rules.uses_physics(move_or_action):
            live = self.scene.live_animation(self.manager.state, move_or_action)
            self._playback = Playback(live, self.app.sounds)
            self._submit(
                jobs.resolve, (move_or_action,), lambda m: self._settled(live, m), live.add
            )
        else:
            self._animate(self.manager.play(move_or_action))

    def _settled(self, live: LiveAnimation, move: Move) -> None:
        self._job = None
        live.complete(self.manager.commit(move))

    def _animate(self, step: Step) -> None:
        self._playback = Playback(self.scene.animation(step), self.app.sounds)
        if self._playback.is_over:
            self._catch_up()

    def _catch_up(self) -> None:
        self._playback, self._is_announced = None, False
        self.scene.show(self.manager.state)
        self.app.redraw()

    def _stop_work(self) -> None:
        for job in filter(None, (self._job, *self._queries)):
            self.app.worker.drop(job)
        self._job, self._next, self._queries, self._is_halted = None, None, [], False
        if self.hint_reason:
            self.hint_reason = ""
            self.scene.suggest(self.manager.state, None)

    def _failed(self, failure: Exception) -> None:
        self._stop_work()
        self._catch_up()
        self._is_halted = True
        text = f"{failure}\nThe game so far is kept in its record."
        title = "That move could not be played"
        self.app.push(Question(self.app, title, text, "Try again", self._stop_work))

    def _unanswered(self, failure: Exception) -> None:
        self.hint_reason = ""
        self.app.notify(str(failure))

    def _ask_for_hint(self) -> None:
        if self.frontend.hint and not self.hint_reason:
            self.hint_reason = "Thinking…"
            self.ask(self.frontend.hint, lambda hint: self.show_hint(*hint))

    def show_hint(self, action: Any, reason: str) -> None:
        self.hint_reason = reason
        self.scene.suggest(self.manager.state, action)

    def _open_reference(self) -> None:
        self.app.push(Reference(self.app, self.frontend.reference(self.manager.setup.config)))

    def _save_elsewhere(self) -> None:
        save_elsewhere(self.app, self.recorded_game)
