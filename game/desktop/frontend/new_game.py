"""The dialogs that start a game: a new one, or one from a position of a replay."""

import dataclasses
import functools
from collections.abc import Sequence
from pathlib import Path

from game.core.chance import fresh_seed
from game.core.config import load_config, presets
from game.core.errors import BadInput
from game.core.files.text import read_text
from game.core.game import Game, MatchSetup
from game.core.players import Player
from game.core.turns import Step
from game.desktop.common import theme
from game.desktop.common.rect import Rect
from game.desktop.frontend.registry import start_game
from game.desktop.frontend.seating import Seating
from game.desktop.ui import widgets
from game.desktop.ui.painter import Ui, paragraph_height
from game.desktop.ui.widgets import BUTTON_HEIGHT, Button
from game.desktop.window.dialogs import Dialog, PathPrompt
from game.desktop.window.screen import App

_WIDTH = 860
_HEADING_HEIGHT = 30
_PRESET_COLUMNS = 5
_PRESET_PITCH = 48
_PRACTICE_TIP = "Take back any move, ask for hints and see more than a player could."


class _StartDialog(Dialog):
    def __init__(self, app: App, seating: Seating) -> None:
        super().__init__(app)
        self._seating = seating
        self._problem = ""

    def _begin(self) -> None:
        """Starts the game, or raises `BadInput`."""

    def _start(self) -> None:
        try:
            self._begin()
        except BadInput as problem:
            self._problem = str(problem)[:300]

    def _draw_seating(self, ui: Ui, title: str, height_below: float) -> Rect:
        """Gives the room below the players."""
        buttons = [
            Button("Back", self.back),
            Button("Start", self._start, key="enter", is_primary=True),
        ]
        problem_height = paragraph_height(self._problem, _WIDTH) if self._problem else 0
        height = self._seating.height + height_below
        room = self.frame(ui, title, _WIDTH, height + problem_height, buttons)
        self._seating.draw(ui, room)
        ui.paragraph(room.x, room.y + height + 8, _WIDTH, self._problem, colour=theme.BAD)
        return Rect(room.x, room.y + self._seating.height, _WIDTH, height_below)


class NewGame(_StartDialog):
    def __init__(self, app: App, game: Game) -> None:
        super().__init__(app, Seating(game, [Player(""), Player("", "easy")], is_resizable=True))
        self._game = game
        self._presets = presets(game)
        self._tips = {path: _opening_comment(path) for path in self._presets.values()}
        self._chosen: list[Path] = []
        self._is_practice = False
        self._scroll = widgets.Scroll()

    def draw(self, ui: Ui) -> None:
        rows_height = _PRESET_PITCH * (1 if len(self._presets) < _PRESET_COLUMNS else 2)
        height = _HEADING_HEIGHT + rows_height + BUTTON_HEIGHT + 12
        room = self._draw_seating(ui, f"New game of {self._game.title}", height)
        x = ui.text(room.x, room.y + 14, "House rules", colour=theme.GOLD, weight=theme.MEDIUM)
        note = "Choose any that you like. With none, the rulebook holds."
        ui.text(x + 14, room.y + 14, note, theme.SMALL, theme.MUTED)
        self._draw_presets(ui, Rect(room.x, room.y + _HEADING_HEIGHT + 4, _WIDTH, rows_height))
        place = Rect(room.x, room.bottom - BUTTON_HEIGHT, 220, BUTTON_HEIGHT)
        widgets.switch(ui, place, "Practice game", self._is_practice, self._practise, _PRACTICE_TIP)

    def _draw_presets(self, ui: Ui, room: Rect) -> None:
        buttons = [
            Button(
                name.replace("-", " ").capitalize(),
                functools.partial(self._toggle, path),
                tip=self._tips.get(path) or str(path),
                is_on=path in self._chosen,
            )
            for name, path in self._presets.items()
        ]
        buttons.append(Button("From a file…", self._ask_for_file))
        row_count = -(-len(buttons) // _PRESET_COLUMNS)
        for index, row in self._scroll.rows(ui, room, row_count, _PRESET_PITCH):
            cells = row._replace(height=BUTTON_HEIGHT).columns(_PRESET_COLUMNS)
            for cell, button in zip(cells, buttons[index * _PRESET_COLUMNS :], strict=False):
                button.draw(ui, cell)

    def _toggle(self, path: Path) -> None:
        others = [chosen for chosen in self._chosen if chosen != path]
        self._chosen, self._problem = others if path in self._chosen else [*others, path], ""

    def _practise(self, is_practice: bool) -> None:
        self._is_practice = is_practice

    def _ask_for_file(self) -> None:
        def use(path: Path) -> None:
            load_config(self._game, [path])
            self._presets[path.name] = path
            if path not in self._chosen:
                self._toggle(path)

        suggestion = Path.home() / "rules.yaml"
        self.app.push(PathPrompt(self.app, "Open a rules file", "Open", suggestion, use))

    def _begin(self) -> None:
        config, players = load_config(self._game, self._chosen), self._seating.players()
        start_game(
            self.app, MatchSetup(self._game, config, players, fresh_seed(), self._is_practice)
        )


class PlayFromHere(_StartDialog):
    def __init__(self, app: App, setup: MatchSetup, steps: Sequence[Step]) -> None:
        rules = setup.rules()
        # A finished game has no next move, so go back to its last decision.
        if steps and rules.result(steps[-1].after):
            decisions = [number for number, step in enumerate(steps) if step.seat is not None]
            steps = steps[: max(decisions, default=0)]
        players = list(setup.players)
        if all(player.bot for player in players):
            players[(rules.actor(steps[-1].after) or 0) if steps else 0] = Player("")
        super().__init__(app, Seating(setup.game, players, is_resizable=False))
        self._setup, self._steps = setup, steps

    def draw(self, ui: Ui) -> None:
        room = self._draw_seating(ui, "Play from here", _HEADING_HEIGHT)
        note = (
            f"A new practice game starts after action {len(self._steps)}, in a record of its own."
        )
        ui.text(room.x, room.centre[1], note, colour=theme.MUTED)

    def _begin(self) -> None:
        setup = dataclasses.replace(self._setup, players=self._seating.players(), practice=True)
        start_game(self.app, setup, steps=self._steps)


def _opening_comment(path: Path) -> str:
    """What a rules file says of itself in its first line."""
    try:
        first_line = read_text(path).partition("\n")[0]
    except BadInput as problem:
        return str(problem)
    return first_line.removeprefix("#").strip()[:300] if first_line.startswith("#") else ""
