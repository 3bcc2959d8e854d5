"""The rows in which the players of a new game are named and chosen."""

import functools
from collections.abc import Sequence

from game.core.game import Game
from game.core.players import BOT_PREFIX, MAX_NAME_LENGTH, Player
from game.desktop.common import theme
from game.desktop.common.rect import Rect
from game.desktop.frontend.house_rules import SeatRule
from game.desktop.frontend.registry import find_frontend
from game.desktop.ui import widgets
from game.desktop.ui.painter import Ui
from game.desktop.ui.widgets import BUTTON_HEIGHT, Button

# After the seats' colours.
DEFAULT_NAMES = ("Rose", "Blue", "Violet", "Green")
ROW_HEIGHT = 50
PERSON = ""
# A seat for someone at another machine.
ELSEWHERE = "open"
_SWITCH_WIDTH = 124


class Seating:
    def __init__(self, game: Game, players: Sequence[Player], is_resizable: bool) -> None:
        self._game = game
        self._is_resizable = is_resizable
        self._names = ["" if player.bot else player.name for player in players]
        self._bots = [p.bot if p.bot and p.bot in game.bots else PERSON for p in players]
        # While there is one, each row has a switch for it.
        self.seat_rule: SeatRule | None = None
        self._is_ruled = [False] * len(players)
        self._kinds = {PERSON: "Person"}

    def offer_elsewhere(self, open_seat: int) -> None:
        self._kinds = {PERSON: "Here", ELSEWHERE: "Elsewhere"}
        self._bots[open_seat] = ELSEWHERE

    @property
    def people(self) -> list[str]:
        return [self._name(seat) for seat, bot in enumerate(self._bots) if not bot]

    @property
    def ruled_seats(self) -> list[int]:
        """The seats that take `seat_rule`."""
        return [seat for seat, is_ruled in enumerate(self._is_ruled) if is_ruled]

    @property
    def height(self) -> float:
        return ROW_HEIGHT * (self._game.seats[-1] if self._is_resizable else len(self._names))

    def entries(self) -> list[str]:
        """As `--players` would have them."""
        return [
            (kind or self._name(seat)) if kind in self._kinds else BOT_PREFIX + kind
            for seat, kind in enumerate(self._bots)
        ]

    def players(self) -> tuple[Player, ...]:
        """Raises `BadInput` if the names will not do."""
        return self._game.seat(self.entries(), source="Players")

    def draw(self, ui: Ui, room: Rect) -> None:
        for seat in range(len(self._names)):
            self._draw_seat(
                ui, Rect(room.x, room.y + seat * ROW_HEIGHT, room.width, BUTTON_HEIGHT), seat
            )
        if self._is_resizable and len(self._names) + 1 in self._game.seats:
            top = room.y + len(self._names) * ROW_HEIGHT
            widgets.button_row(ui, room.x + 52, top, [Button("Add a player", self._add, "plus")])

    def _name(self, seat: int) -> str:
        return self._names[seat].strip() or DEFAULT_NAMES[seat]

    def _draw_seat(self, ui: Ui, row: Rect, seat: int) -> None:
        bot, y = self._bots[seat], row.centre[1]
        widgets.player_badge(ui, row.x + 20, y, seat, bot or self._name(seat), 20)
        field = Rect(row.x + 52, row.y, 240, row.height)
        if bot:
            who = "Open to a friend" if bot == ELSEWHERE else f"{bot.capitalize()} bot"
            ui.text(field.x + 14, y, who, colour=theme.MUTED)
        else:
            rename = functools.partial(self._names.__setitem__, seat)
            label, default = f"Name {seat + 1}", DEFAULT_NAMES[seat]
            widgets.text_field(
                ui, field, label, self._names[seat], rename, default, MAX_NAME_LENGTH
            )
        kinds = self._kinds | {name: name.capitalize() for name in self._game.bots}
        options = Rect(field.right + 14, row.y, row.right - field.right - 68, row.height)
        if rule := self.seat_rule:
            options = options._replace(width=options.width - _SWITCH_WIDTH - 8)
            place = Rect(options.right + 12, row.y, _SWITCH_WIDTH, row.height)
            change = functools.partial(self._is_ruled.__setitem__, seat)
            widgets.switch(ui, place, rule.label, self._is_ruled[seat], change, rule.tip)
        choose = functools.partial(self._bots.__setitem__, seat)
        tips = find_frontend(self._game.name).bot_descriptions
        widgets.choice(ui, options, kinds, bot, choose, tips)
        if self._is_resizable and len(self._names) - 1 in self._game.seats:
            remove = Button(
                "Remove", functools.partial(self._remove, seat), "cross", icon_only=True
            )
            widgets.button_row(ui, row.right, row.y, [remove], share_left=1)

    def _add(self) -> None:
        self._names.append("")
        self._bots.append(ELSEWHERE if ELSEWHERE in self._kinds else PERSON)
        self._is_ruled.append(False)

    def _remove(self, seat: int) -> None:
        del self._names[seat], self._bots[seat], self._is_ruled[seat]
