"""The coach, who speaks up before a plain blunder."""

from collections.abc import Callable, Sequence

from game.core.errors import BadInput
from game.desktop.common import theme
from game.desktop.pipeline.planning.progress import change_learning, load_learning
from game.desktop.ui.widgets import Button
from game.desktop.window.dialogs import Question
from game.desktop.window.screen import App


class Coach:
    def __init__(self, app: App) -> None:
        self._app = app
        learning, notice = load_learning()
        self._stay: str = learning.coach
        if notice:
            app.notify(notice)

    @property
    def is_on(self) -> bool:
        return self._stay != "never"

    def button(self) -> Button:
        tip = f"The coach speaks up before a plain blunder. It is {'on' if self.is_on else 'off'}."
        switch = "never" if self.is_on else "always"
        return Button(
            "Coach", lambda: self._keep(switch), tip=tip, is_on=self.is_on, size=theme.SMALL
        )

    def check(self, blunders: Sequence[str], go_on: Callable[[], object]) -> None:
        if self.is_on and blunders:
            self._app.push(_CoachQuestion(self._app, blunders, go_on, lambda: self._keep("never")))
        else:
            go_on()

    def game_ended(self) -> None:
        if self._stay == "first game":
            self._keep("never")

    def _keep(self, stay: str) -> None:
        self._stay = stay
        try:
            change_learning(coach=stay)
        except BadInput as problem:
            self._app.notify(str(problem))


class _CoachQuestion(Question):
    def __init__(
        self,
        app: App,
        blunders: Sequence[str],
        go_on: Callable[[], object],
        switch_off: Callable[[], object],
    ) -> None:
        super().__init__(app, "A word from the coach", "\n".join(blunders), "Do it anyway", go_on)
        self._switch_off = switch_off

    def buttons(self) -> list[Button]:
        return [Button("Switch the coach off", self._dismiss), *super().buttons()]

    def _dismiss(self) -> None:
        self._switch_off()
        self.back()
