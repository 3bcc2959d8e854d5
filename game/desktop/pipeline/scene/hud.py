"""What anyone watching sees above the table: the round, the players and the turn order."""

import functools
import itertools
from collections.abc import Callable, Sequence

from game.desktop.common import theme
from game.desktop.common.rect import Rect
from game.desktop.frontend.scene import BUTTONS_WIDTH
from game.desktop.pipeline.art import palette
from game.desktop.render import fonts
from game.desktop.render.canvas import Canvas
from game.desktop.ui import widgets
from game.desktop.ui.controls import Control
from game.desktop.ui.painter import Ui
from game.pipeline.config import PipelineConfig
from game.pipeline.names import PromptKind
from game.pipeline.scoring import ScoreLine, score_sheet
from game.pipeline.state import PipelineState
from game.pipeline.words.things import dollars_text

BAR_HEIGHT = 62
TABS_TOP = 70
TABS_HEIGHT = 33
_TRACK_WIDTH = 246
_LOGO_WIDTH = 158
_PILL_WIDTH = 190
_BADGE_PITCH = 25
_BADGE_TAB_WIDTH = 34


class TopBar:
    """Of one position."""

    def __init__(self, config: PipelineConfig, state: PipelineState, names: Sequence[str]) -> None:
        self._config, self._state, self._names = config, state, names

    @functools.cached_property
    def _sheets(self) -> list[Sequence[ScoreLine]]:
        return [score_sheet(self._config, self._state, seat) for seat in range(len(self._names))]

    def draw(self, ui: Ui, on_player: Callable[[int], object]) -> None:
        bar = Rect(0, 0, ui.window.width, BAR_HEIGHT)
        ui.box(Rect(-2, -2, bar.width + 4, bar.height + 2), "#1d2733", 0, "#141c26", theme.HAIRLINE)
        ui.add(Control(bar))
        room, count = bar.width - BUTTONS_WIDTH - _TRACK_WIDTH - 30, len(self._names)
        left = 18
        if room >= count * _PILL_WIDTH + _LOGO_WIDTH:
            ui.picture(Rect(14, 15, 30, 30), palette.paint_drop, theme.GOLD)
            ui.text(46, 31, "Pipeline", 26, weight=780)
            left, room = left + _LOGO_WIDTH, room - _LOGO_WIDTH
        self._draw_round(ui, left)
        width = min(room, count * (_PILL_WIDTH + 20))
        pills = Rect(bar.right - BUTTONS_WIDTH - width, 6, width, 50).columns(count, 6)
        for seat, pill in enumerate(pills):
            self._draw_player(ui, pill, seat, functools.partial(on_player, seat))

    def _draw_round(self, ui: Ui, x: float) -> None:
        state, years = self._state, self._config.rounds_per_year
        end = ui.text(x, 21, f"Year {state.year}", 18, weight=theme.BOLD)
        count = f"Round {state.round} of {years[state.year - 1]}"
        ui.text(end + 9, 21, "Game over" if state.result else count, colour=theme.MUTED)
        track = Rect(x - 3, 36, _TRACK_WIDTH, 18)
        ui.picture(track, _paint_track, years, sum(years[: state.year - 1]) + state.round - 1)

    def _draw_player(self, ui: Ui, pill: Rect, seat: int, on_click: Callable[[], object]) -> None:
        state, name, sheet = self._state, self._names[seat], self._sheets[seat]
        player, total = state.players[seat], sum(line.dollars for line in sheet)
        is_acting = seat == state.turn.seat and state.stage not in (
            PromptKind.SET_UP,
            PromptKind.OVER,
        )
        lines = [f"{line.label}: {dollars_text(line.dollars)}" for line in sheet]
        tip = "\n".join([f"{name}, if the game ended now", *lines])
        ui.add(Control(pill, f"Score of {name}", on_click, tip))
        edge = theme.GOLD if is_acting else theme.HAIRLINE
        ui.box(pill, "#2c3848" if is_acting else "#212c39", 16, line=edge, line_width=1 + is_acting)
        widgets.player_badge(ui, pill.x + 22, pill.centre[1], seat, name, 15)
        cash, x = f"${player.cash}", pill.x + 43
        ink = theme.GOLD if is_acting else theme.TEXT
        ui.text(pill.right - 10, pill.y + 34, cash, 20, ink, 740, "right")
        ui.text(x, pill.y + 15, name, weight=620, max_width=pill.right - x - 8)
        room = pill.right - 16 - fonts.text_width(cash, 20, 740) - x
        score = (
            f"Score {total}"
            if fonts.text_width(f"Score {total}", 15, 470) <= room
            else f"= {total}"
        )
        ui.text(x, pill.y + 35, score, theme.SMALL, theme.MUTED, max_width=room)

    def draw_order(self, ui: Ui, left: float, right: float, limit: float) -> float:
        """This round's turn order and the next, up to `right` if they fit. Gives their end."""
        state, width = self._state, len(self._names) * _BADGE_PITCH
        orders = [("Order", state.order), ("Next", state.next_order)]
        orders = orders if left + 2 * width + 116 <= limit else orders[:1]
        whole = len(orders) * (width + 49) + 18
        panel = Rect(max(left, right - whole), TABS_TOP, whole, TABS_HEIGHT)
        ui.panel(panel, radius=17)
        tip = (
            "This round's turn order, and the next one's as it fills. You take the first free "
            "place, or any place after using an inner space of the cross."
        )
        ui.add(Control(panel, tip=tip))
        x, y = panel.x + 13, panel.centre[1]
        for title, order in orders:
            x = ui.text(x, y, title, theme.SMALL, theme.MUTED) + 5
            for place, seat in enumerate(order):
                middle = x + (place + 0.5) * _BADGE_PITCH
                if seat is None:
                    ui.dot(middle, y, 10, theme.WELL, theme.HAIRLINE)
                else:
                    widgets.player_badge(ui, middle, y, seat, self._names[seat], 11.5)
            x += width + 9
        return panel.right


def _paint_track(canvas: Canvas, years: tuple[int, ...], now: int) -> None:
    pitch = min(14, canvas.width / (sum(years) + 0.9 * len(years)))
    x, y, number = 0.0, canvas.height / 2, 0
    for rounds in years:
        canvas.box(Rect(x, 0, (rounds + 0.5) * pitch, canvas.height), theme.WELL, y)
        for step in range(rounds):
            middle = x + (step + 0.75) * pitch
            if number == now:
                canvas.dot(middle, y, max(2, pitch * 0.46), theme.GOLD)
            else:
                canvas.dot(middle, y, pitch * 0.3, "#8493a5", line_width=1.2 * (number > now))
            number += 1
        x += (rounds + 0.9) * pitch


def draw_tabs(
    ui: Ui, x: float, titles: Sequence[str], chosen: str | None, on_choose: Callable[[str], object]
) -> float:
    """Gives the x at which they end."""
    for title, tab in zip(titles, _tab_row(ui, x, list(map(_tab_width, titles))), strict=True):
        ink = _tab(ui, Control(tab, title, functools.partial(on_choose, title)), title == chosen)
        ui.text(*tab.centre, title, colour=ink, weight=620, align="centre")
    return tab.right + 3


def least_seats_width(names: Sequence[str]) -> float:
    return len(names) * _BADGE_TAB_WIDTH + 6


def draw_seats(
    ui: Ui,
    x: float,
    end: float,
    names: Sequence[str],
    chosen: int | None,
    on_choose: Callable[[int], object],
) -> None:
    """A tab for each player: the badge, and the name too if all the names fit."""
    widths = [_tab_width(name) + 22 for name in names]
    has_names = x + sum(widths) + 6 <= end
    tabs = _tab_row(ui, x, widths if has_names else [_BADGE_TAB_WIDTH] * len(names))
    for seat, (name, tab) in enumerate(zip(names, tabs, strict=True)):
        choose = functools.partial(on_choose, seat)
        ink = _tab(ui, Control(tab, name, choose, "" if has_names else name), seat == chosen)
        ui.dot(tab.x + _BADGE_TAB_WIDTH / 2, tab.centre[1], 12.5, theme.PANEL_TOP)
        widgets.player_badge(ui, tab.x + _BADGE_TAB_WIDTH / 2, tab.centre[1], seat, name, 10.5)
        if has_names:
            ui.text(tab.x + 33, tab.centre[1], name, colour=ink, weight=620)


def _tab_width(title: str) -> float:
    return fonts.text_width(title, theme.BODY, 620) + 20


def _tab_row(ui: Ui, x: float, widths: Sequence[float]) -> list[Rect]:
    ui.panel(Rect(x, TABS_TOP, sum(widths) + 6, TABS_HEIGHT), radius=17)
    starts = itertools.accumulate(widths, initial=x + 3)
    return [Rect(s, TABS_TOP + 3, w, TABS_HEIGHT - 6) for s, w in zip(starts, widths, strict=False)]


def _tab(ui: Ui, control: Control, is_chosen: bool) -> str:
    """Gives the colour for its title."""
    touch = ui.add(control)
    if is_chosen or touch.is_hovered:
        ui.box(control.rect, theme.TEXT if is_chosen else "#ffffff20", 14)
    widgets.focus_ring(ui, control.rect, touch, 14)
    return theme.INK if is_chosen else "#ccd5df"
