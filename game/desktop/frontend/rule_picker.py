"""The rows in which a new game's house rules are chosen."""

import functools
from collections.abc import Sequence
from pathlib import Path

from game.core.config import RULES_SUFFIXES, load_config, presets
from game.core.errors import BadInput
from game.core.files.document import Document
from game.core.files.models import Model
from game.core.files.text import read_text
from game.core.game import Game
from game.core.paths import data_path
from game.desktop.common import theme
from game.desktop.common.rect import Rect
from game.desktop.frontend.house_rules import RuleChoice, RuleOption, SeatRule
from game.desktop.frontend.registry import find_frontend
from game.desktop.ui import widgets
from game.desktop.ui.painter import Ui, paragraph_height
from game.desktop.ui.widgets import BUTTON_HEIGHT, Button
from game.desktop.window.file_dialog import FileDialog
from game.desktop.window.screen import App

TITLE_WIDTH = 110
_OPTIONS_WIDTH = 300
_TEXT_LEFT = TITLE_WIDTH + _OPTIONS_WIDTH + 22
_FILE_COLUMNS = 5
_PITCH = BUTTON_HEIGHT + 8


class RulePicker:
    """One option of each of the game's choices, and any of the user's own rules files."""

    def __init__(self, app: App, game: Game, width: float) -> None:
        self._app, self._game, self._width = app, game, width
        self._offer = find_frontend(game.name).house_rules
        self._options = [choice.options[0] for choice in self._offer.choices]
        self._files = {
            path: (name.replace("-", " ").capitalize(), _opening_comment(path))
            for name, path in presets(game).items()
            if not path.is_relative_to(data_path("configs"))
        }
        self._chosen_files: list[Path] = []
        self._scroll = widgets.Scroll()
        # What each seat may take for itself under the rules now chosen.
        self.seat_rule: SeatRule | None = None
        self._changed()

    @property
    def height(self) -> float:
        return sum(map(self._height_of, self._offer.choices)) + self._files_height

    def config(self, ruled_seats: Sequence[int] = ()) -> Model:
        """`ruled_seats` take `seat_rule`. Raises `BadInput` if a file will not do."""
        layers: list[str | Path | Document] = [o.preset for o in self._options if o.preset]
        layers += self._chosen_files
        if self.seat_rule and ruled_seats:
            layers.append(Document(self.seat_rule.keys(ruled_seats), self.seat_rule.label))
        return load_config(self._game, layers)

    def draw(self, ui: Ui, x: float, top: float) -> None:
        for number, choice in enumerate(self._offer.choices):
            _draw_title(ui, x, top, choice.title)
            cells = Rect(x + TITLE_WIDTH, top, _OPTIONS_WIDTH, BUTTON_HEIGHT)
            labels, chosen = {o: o.label for o in choice.options}, self._options[number]
            widgets.choice(ui, cells, labels, chosen, functools.partial(self._choose, number))
            width = self._width - _TEXT_LEFT
            inset = max(0, BUTTON_HEIGHT - paragraph_height(chosen.text, width, theme.SMALL)) / 2
            ui.paragraph(x + _TEXT_LEFT, top + inset, width, chosen.text, theme.SMALL, theme.MUTED)
            top += self._height_of(choice)
        _draw_title(ui, x, top, "Your own")
        room = Rect(x + TITLE_WIDTH, top, self._width - TITLE_WIDTH, self._files_height)
        self._draw_files(ui, room)

    @property
    def _files_height(self) -> float:
        return _PITCH * (1 if len(self._files) < _FILE_COLUMNS else 2)

    def _height_of(self, choice: RuleChoice) -> float:
        """That of its longest text, so that choosing moves nothing."""
        width = self._width - _TEXT_LEFT
        heights = (paragraph_height(o.text, width, theme.SMALL) + 8 for o in choice.options)
        return max(_PITCH, *heights)

    def _draw_files(self, ui: Ui, room: Rect) -> None:
        buttons = [
            Button(
                label,
                functools.partial(self._toggle, path),
                tip=comment or str(path),
                is_on=path in self._chosen_files,
            )
            for path, (label, comment) in self._files.items()
        ]
        buttons.append(Button("From a file…", self._ask_for_file))
        row_count = -(-len(buttons) // _FILE_COLUMNS)
        for index, row in self._scroll.rows(ui, room, row_count, _PITCH):
            cells = row._replace(height=BUTTON_HEIGHT).columns(_FILE_COLUMNS)
            for cell, button in zip(cells, buttons[index * _FILE_COLUMNS :], strict=False):
                button.draw(ui, cell)

    def _choose(self, number: int, option: RuleOption) -> None:
        self._options[number] = option
        self._changed()

    def _toggle(self, path: Path) -> None:
        others = [chosen for chosen in self._chosen_files if chosen != path]
        self._chosen_files = others if path in self._chosen_files else [*others, path]
        self._changed()

    def _changed(self) -> None:
        rule = self._offer.for_a_seat
        try:
            self.seat_rule = rule if rule and rule.matters(self.config()) else None
        except BadInput:
            self.seat_rule = None  # Starting the game says what is wrong.

    def _ask_for_file(self) -> None:
        def use(path: Path) -> None:
            load_config(self._game, [path])
            self._files.setdefault(path, (path.name, _opening_comment(path)))
            if path not in self._chosen_files:
                self._toggle(path)

        dialog = FileDialog(self._app, "Open a rules file", "Open", "rules", RULES_SUFFIXES, use)
        self._app.push(dialog)


def _draw_title(ui: Ui, x: float, top: float, title: str) -> None:
    ui.text(x, top + BUTTON_HEIGHT / 2, title, colour=theme.GOLD, weight=theme.MEDIUM)


def _opening_comment(path: Path) -> str:
    """What a rules file says of itself in its first line."""
    try:
        first_line = read_text(path).partition("\n")[0]
    except BadInput as problem:
        return str(problem)
    return first_line.removeprefix("#").strip()[:300] if first_line.startswith("#") else ""
