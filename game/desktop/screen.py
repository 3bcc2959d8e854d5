"""One page of the window. The app keeps a stack of them, and only the top one is live."""

from dataclasses import replace
from typing import TYPE_CHECKING

from game.desktop.inputs import Input
from game.desktop.render.stage import Stage
from game.desktop.ui.ui import Ui
from game.desktop.worker import Job

if TYPE_CHECKING:
    from game.desktop.app import App


class Screen:
    # A dialog is drawn over the screen below it, which is dimmed and paused.
    is_dialog = False
    arrows_move_focus = True
    # Without a stage of its own, a screen shows that of the one below.
    stage: Stage | None = None

    def __init__(self, app: "App") -> None:
        self.app = app

    def submit(self, job: Job) -> Job:
        """Gives the worker a job, whose answer is dropped if this screen closes first."""
        return self.app.worker.submit(replace(job, owner=self))

    def layout(self) -> None:
        """The screen has come into sight, or the window's size has changed."""

    def uncovered(self) -> None:
        """The screen has become the top one."""

    def covered(self) -> None:
        """Another screen has opened over it."""

    def update(self, elapsed_s: float) -> None:
        """Called every frame. Call `app.redraw()` when something flat changes with time."""

    def draw(self, ui: Ui) -> None:
        """Describes all that is flat. Called after any input and after `app.redraw()`."""

    def handle(self, event: Input) -> None:
        """Input that no control took."""

    def back(self) -> None:
        """Esc."""
        self.app.pop()

    def close(self) -> None:
        """The screen is gone for good."""
