"""A short guided first game. The real rules run; a note says what to try and why."""

from game.blocks.placement import Place
from game.core.config import load_config
from game.core.files.document import Document
from game.core.game import MatchSetup
from game.core.records.recorded_game import RecordedGame
from game.core.words import counted
from game.desktop.common import theme
from game.desktop.common.inputs import Drag, Input, Key, Wheel
from game.desktop.common.rect import Rect
from game.desktop.tummple.screen import TummpleScreen
from game.desktop.ui.painter import Ui, paragraph_height
from game.desktop.window.screen import App
from game.tummple.die import Face
from game.tummple.events import PiecesTaken
from game.tummple.game import GAME
from game.tummple.state import Phase

LESSON_BRICKS = 10
# With this seed the learner begins, and soon meets every face of the die.
LESSON_SEED = 24676
_WIDTH = 340

_FACE_NOTES = {
    Face.WHITE: (
        "A white tump",
        "No piece may ever touch it. Put it in the middle of the best place that is left, "
        "and your opponent cannot use that place.",
    ),
    Face.YELLOW: (
        "A yellow tump",
        "It closes the whole brick that it sits on. Pick the brick that your opponent "
        "would most like to build on.",
    ),
    Face.CHOICE: (
        "You choose",
        "On tummple! the brick goes any way up: pick one of the three pictures. "
        "Upright leaves the next player the least to build on.",
    ),
}


def begin_lesson(app: App) -> None:
    config = load_config(GAME, [Document({"bricks": {"count": LESSON_BRICKS}}, "the lesson")])
    setup = MatchSetup(GAME, config, GAME.seat(["Rose", "bot:easy"]), LESSON_SEED, practice=True)
    app.go_home(then=TummpleLesson(app, RecordedGame.begin(setup)))


class TummpleLesson(TummpleScreen):
    def __init__(self, app: App, recorded_game: RecordedGame) -> None:
        super().__init__(app, recorded_game)
        self._has_orbited = self._has_turned = False

    def handle(self, event: Input) -> None:
        if self.aim:
            self._has_orbited |= isinstance(event, Drag)
            self._has_turned |= isinstance(event, Wheel) or event in (Key("q"), Key("e"))
        super().handle(event)

    def draw_prompt(self, ui: Ui) -> None:
        title, text = self._note()
        height = paragraph_height(text, _WIDTH - 36) + 66
        panel = Rect(theme.MARGIN, 88 + 2 * 78 + 4, _WIDTH, height)
        ui.panel(panel, theme.GOOD)
        ui.text(panel.x + 18, panel.y + 28, title, 19, theme.GOOD, theme.BOLD)
        ui.paragraph(panel.x + 18, panel.y + 50, _WIDTH - 36, text)
        super().draw_prompt(ui)

    def _note(self) -> tuple[str, str]:
        state = self.scene.moment.state
        if state.phase in (Phase.FIRST_PLAYER, Phase.BASE):
            return "Lay the base", (
                "You take turns to build on it, and keep every brick that you bring down. "
                "Fewest bricks wins. Pick a base, then press Enter."
            )
        if state.phase is Phase.OVER:
            return "That is the whole game", "A full one has more bricks, and far taller towers."
        if self.aim is None:
            return "Watch", "Each turn starts with the die, which says what must be placed."
        return self._turn_note()

    def _turn_note(self) -> tuple[str, str]:
        steps, face = self.manager.steps, self.state.face
        turns = sum(step.seat == 0 and isinstance(step.move.action, Place) for step in steps)
        taken = [
            e for step in steps[-4:] for e in step.events if isinstance(e, PiecesTaken) and e.bricks
        ]
        if not turns:
            return "Place your first piece", (
                "Point at the base. The green ghost shows where the piece will go; "
                "a red one says why it cannot. Click to let go."
            )
        if taken:
            return "A collapse", (
                f"That cost {counted(len(taken[-1].bricks), 'brick')}. Whoever placed the last "
                "piece keeps all that lands clear of the base. Undo takes a move back in this "
                "practice game."
            )
        if face in _FACE_NOTES:
            return _FACE_NOTES[face]
        if not self._has_turned:
            return "Turn the brick", (
                "Roll the wheel, or press Q or E. The arrow keys nudge it. "
                "Try a place on top of another brick."
            )
        if not self._has_orbited:
            return (
                "Look before you place",
                "Drag anywhere to walk round the table. A drag never places.",
            )
        return "Set a trap", (
            "Green means legal, not safe. A brick whose middle is only just over its support "
            "stands, but may tip under the next one. The stability overlay shows what is weakest."
        )
