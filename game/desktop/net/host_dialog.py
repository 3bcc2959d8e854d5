"""Host, in the menu: which game, with which seats and rules."""

import functools
from pathlib import Path

from game.catalog import GAME_NAMES, find_game
from game.core.errors import BadInput
from game.core.game import Game
from game.core.players import Player
from game.core.records.format import SUFFIX
from game.core.words import listed
from game.desktop.common import theme
from game.desktop.common.rect import Rect
from game.desktop.frontend.rule_picker import TITLE_WIDTH, RulePicker
from game.desktop.frontend.seating import Seating
from game.desktop.net.game_rows import (
    NONE_UNFINISHED,
    ROW_HEIGHT,
    GameRow,
    draw_rows,
    last_played,
    title_of,
)
from game.desktop.net.lobby import ask_to_take_over, host_from, open_hosted
from game.desktop.ui import widgets
from game.desktop.ui.painter import Ui
from game.desktop.ui.widgets import BUTTON_HEIGHT, Button
from game.desktop.window.dialogs import Dialog
from game.desktop.window.file_dialog import FileDialog
from game.desktop.window.screen import App
from game.net.addresses import DEFAULT_PORT
from game.net.clock import parse_time_control
from game.net.hosting import HostOptions, host_new, plan_seats
from game.net.private_files import HostedGame, each_private, hosted_with

_WIDTH = 1040
# Each field's label, its width, and what it says while empty.
_FIELDS = (
    ("Clock", 270, "None, or such as 10+5"),
    ("Port", 110, str(DEFAULT_PORT)),
    ("Outside address", 310, "Of your router or tunnel, if any"),
)


class HostDialog(Dialog):
    WIDTH = 760

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self._games = [game for game in map(find_game, GAME_NAMES) if game.seats[-1] > 1]
        self._scroll = widgets.Scroll()
        self._rows = [
            GameRow(
                title_of(hosted.game),
                f"{listed([seat.name for seat in hosted.seats])}, {when}",
                [Button("Carry on", functools.partial(host_from, app, Path(hosted.record)))],
            )
            for hosted in each_private(HostedGame, "hosted")
            if not hosted.has_ended and (when := last_played(hosted.record))
        ]

    def draw(self, ui: Ui) -> None:
        buttons = [Button("Back", self.back), Button("From a record…", self._ask_for_record)]
        room = self.frame(ui, "Host a game", self.WIDTH, 112 + 3 * ROW_HEIGHT, buttons)
        cells = room._replace(height=56).columns(len(self._games))
        for cell, game in zip(cells, self._games, strict=True):
            set_up = functools.partial(self._set_up, game)
            Button(f"Host {game.title}", set_up, is_primary=True).draw(ui, cell)
        below = Rect(room.x, room.y + 76, room.width, room.height - 76)
        draw_rows(ui, below, "Unfinished", self._rows, NONE_UNFINISHED, self._scroll)

    def _set_up(self, game: Game) -> None:
        self.app.pop()
        self.app.push(HostSetUp(self.app, game))

    def _ask_for_record(self) -> None:
        def use(path: Path) -> None:
            (host_from if hosted_with(path) else ask_to_take_over)(self.app, path)

        self.app.push(FileDialog(self.app, "Host from a record", "Open", "records", [SUFFIX], use))


class HostSetUp(Dialog):
    def __init__(self, app: App, game: Game) -> None:
        super().__init__(app)
        self._game = game
        self._seating = Seating(game, [Player(""), Player("")], is_resizable=True)
        self._seating.offer_elsewhere(open_seat=1)
        self._rules = RulePicker(app, game, _WIDTH)
        self._texts = [""] * len(_FIELDS)
        self._problem = ""

    def draw(self, ui: Ui) -> None:
        seating, rules = self._seating, self._rules
        seating.seat_rule = rules.seat_rule
        buttons = [
            Button("Back", self.back),
            Button("Open the lobby", self._open, key="enter", is_primary=True),
        ]
        height = seating.height + 12 + rules.height + BUTTON_HEIGHT
        room = self.frame(ui, f"Host {self._game.title}", _WIDTH, height, buttons)
        seating.draw(ui, room)
        rules.draw(ui, room.x, room.y + seating.height + 12)
        x, top = room.x, room.bottom - BUTTON_HEIGHT
        for index, (label, width, if_empty) in enumerate(_FIELDS):
            end = ui.text(x, top + BUTTON_HEIGHT / 2, label, colour=theme.GOLD, weight=theme.MEDIUM)
            field = Rect(max(end + 12, room.x + TITLE_WIDTH), top, width, BUTTON_HEIGHT)
            edit = functools.partial(self._edit, index)
            widgets.text_field(ui, field, label, self._texts[index], edit, if_empty, 300)
            x = field.right + 22
        ui.paragraph(room.x, room.bottom + 14, _WIDTH - 280, self._problem, theme.SMALL, theme.BAD)

    def _edit(self, index: int, text: str) -> None:
        self._texts[index], self._problem = text, ""

    def _open(self) -> None:
        try:
            seats = plan_seats(self._game, self._seating.entries(), "Players")
            config = self._rules.config(self._seating.ruled_seats)
            server = host_new(self._game, config, seats, None, self._options())
        except BadInput as problem:
            self._problem = str(problem)[:300]
        else:
            open_hosted(self.app, server)

    def _options(self) -> HostOptions:
        clock, port, outside = (text.strip() for text in self._texts)
        if port and not (port.isdecimal() and int(port) < 2**16):
            raise BadInput(f"expected a number up to 65535, but found {port!r}", "Port")
        return HostOptions(
            port=int(port) if port else None,
            advertised=[outside] if outside else [],
            clock=parse_time_control(clock, "Clock") if clock else None,
        )
