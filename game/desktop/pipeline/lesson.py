"""A guided first year. The player acts and the real rules run; a note says what to try."""

from game.core.config import load_config
from game.core.files.document import Document
from game.core.game import MatchSetup
from game.core.records.recorded_game import RecordedGame
from game.desktop.common import theme
from game.desktop.common.rect import Rect
from game.desktop.pipeline.art import layout as floor
from game.desktop.pipeline.planning.coach import GOALS, CoachAdvice, Goal, counsel_for, goals_met
from game.desktop.pipeline.planning.plan import Plan
from game.desktop.pipeline.screen import PipelineScreen
from game.desktop.ui import widgets
from game.desktop.ui.painter import Ui, paragraph_height
from game.desktop.ui.widgets import Button
from game.desktop.window.screen import App
from game.pipeline.game import GAME
from game.pipeline.names import PromptKind

LEARNER = 0
LESSON_SEED = 0  # The learner goes first.
# Gentle enough that every goal fits into the first year.
_HOUSE_RULES = {
    "starting_cash": 80,
    "refinement_markers": [4] * 9,
    "contracts": {"shown": {"two": 3}, "stacked": 0, "tiles": {"low": ["T1", "O1", "S1"]}},
}
_WIDTH = 350
_FAREWELL = (
    "That is the heart of the game. Longer pipelines, orders and upgrades build on it, and "
    "Rules explains each. Play on with Hint to help you, or start a full game from the menu: it "
    "gives you less cash and asks for longer pipelines."
)


def lesson_setup() -> MatchSetup:
    config = load_config(GAME, ["beginner", Document(_HOUSE_RULES, "the lesson")])
    return MatchSetup(GAME, config, GAME.seat(["Rose", "bot:easy"]), LESSON_SEED, practice=True)


def begin_lesson(app: App) -> None:
    app.go_home(then=PipelineLesson(app, RecordedGame.begin(lesson_setup())))


class PipelineLesson(PipelineScreen):
    def __init__(self, app: App, recorded_game: RecordedGame) -> None:
        super().__init__(app, recorded_game)
        self.goal: Goal | None = GOALS[0]
        self._skipped: set[Goal] = set()
        self._counsel: CoachAdvice | None = None
        self._is_dismissed = False
        self.coach = None

    def position_changed(self) -> None:
        super().position_changed()
        self._consult()

    def draw_prompt(self, ui: Ui) -> None:
        super().draw_prompt(ui)
        if self._is_dismissed or self.manager.result:
            return
        if self.goal is None:
            title, text = "You know enough to play", _FAREWELL
            buttons = [Button("Play on", self._dismiss), Button("Main menu", self.app.go_home)]
        else:
            title = f"{GOALS.index(self.goal) + 1} of {len(GOALS)}: {self.goal.title}"
            title = "Welcome to the oil trade" if self.state.stage is PromptKind.TANKS else title
            counsel = self._counsel if self.picking else None
            text = (
                counsel.text if counsel else "Your opponent's moves are logged at the bottom left."
            )
            why_not = "" if counsel and counsel.show else "There is nothing to lay out just now."
            buttons = [
                Button("Skip", self._skip),
                Button("Show me", self._show, "bulb", why_not=why_not),
            ]
        self._draw_panel(ui, title, text, buttons)

    def _draw_panel(self, ui: Ui, title: str, text: str, buttons: list[Button]) -> None:
        """Over the orders, which the lesson does not use."""
        panes = self.scene.viewport.panes
        top = (
            panes.board.room.centre[1]
            + (floor.ORDERS.y - floor.BOARD.centre[1]) * panes.board.home.scale
        )
        height = paragraph_height(text, _WIDTH - 32) + 112
        panel = Rect(panes.board.frame.right - _WIDTH - 20, top + 6, _WIDTH, height)
        ui.panel(panel, theme.GOOD, 2)
        ui.text(panel.x + 16, panel.y + 26, title, 19, theme.GOOD, theme.BOLD)
        bottom = ui.paragraph(panel.x + 16, panel.y + 46, _WIDTH - 32, text)
        widgets.button_row(ui, panel.right - 14, bottom + 10, buttons, share_left=1)

    def _consult(self) -> None:
        done = goals_met(self.manager.steps, LEARNER) | self._skipped
        self.goal = next((goal for goal in GOALS if goal not in done), None)
        self._counsel = None
        if self.goal and self.can_act:
            self._counsel = counsel_for(self.goal, Plan.at_start(self.rules, self.state))

    def _show(self) -> None:
        if self._counsel and self._counsel.show and not self.is_animating:
            self.adopt(self._counsel.show)

    def _skip(self) -> None:
        self._skipped |= {self.goal} if self.goal else set()
        self._consult()

    def _dismiss(self) -> None:
        self._is_dismissed = True
