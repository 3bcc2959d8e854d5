"""What anyone watching sees above the table: the round, the players and the turn order."""

import functools
from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar

from game.core.words import counted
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
from game.pipeline.state import PipelineState, PlayerState
from game.pipeline.words.things import dollars_text

T = TypeVar("T")

BAR_HEIGHT = 62
TABS_TOP = 70
TABS_HEIGHT = 33
_TRACK_WIDTH = 246
_LOGO_WIDTH = 158
_PILL_WIDTH = 190
_BADGE_PITCH = 25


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

    def draw_order(self, ui: Ui, right: float) -> None:
        """This round's turn order and the next one's, ending at `right`."""
        state, width = self._state, len(self._names) * _BADGE_PITCH
        panel = Rect(right - 2 * width - 116, TABS_TOP, 2 * width + 116, TABS_HEIGHT)
        ui.panel(panel, radius=17)
        tip = (
            "This round's turn order, and the next one's as it fills. You take the first free "
            "place, or any place after using an inner space of the cross."
        )
        ui.add(Control(panel, tip=tip))
        x, y = panel.x + 13, panel.centre[1]
        for title, order in (("Order", state.order), ("Next", state.next_order)):
            x = ui.text(x, y, title, theme.SMALL, theme.MUTED) + 5
            for place, seat in enumerate(order):
                middle = x + (place + 0.5) * _BADGE_PITCH
                if seat is None:
                    ui.dot(middle, y, 10, theme.WELL, theme.HAIRLINE)
                else:
                    widgets.player_badge(ui, middle, y, seat, self._names[seat], 11.5)
            x += width + 9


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
    ui: Ui,
    x: float,
    titles: Mapping[T, str],
    chosen: T | None,
    on_choose: Callable[[T], object],
    widest: float = 200,
) -> None:
    shown = {key: fonts.fitted(text, widest - 24, theme.BODY, 620) for key, text in titles.items()}
    widths = {key: fonts.text_width(text, theme.BODY, 620) + 24 for key, text in shown.items()}
    ui.panel(Rect(x, TABS_TOP, sum(widths.values()) + 6, TABS_HEIGHT), radius=17)
    x += 3
    for key, text in shown.items():
        tab = Rect(x, TABS_TOP + 3, widths[key], TABS_HEIGHT - 6)
        touch = ui.add(Control(tab, titles[key], functools.partial(on_choose, key)))
        if key == chosen or touch.is_hovered:
            ui.box(tab, theme.TEXT if key == chosen else "#ffffff20", 14)
        widgets.focus_ring(ui, tab, touch, 14)
        ink = theme.INK if key == chosen else "#ccd5df"
        ui.text(*tab.centre, text, colour=ink, weight=620, align="centre")
        x = tab.right


def ledger_text(player: PlayerState) -> str:
    parts = [counted(len(player.orders), "order")] if player.orders else []
    if player.penalties:
        parts.append(f"{player.penalties} {'penalty' if player.penalties == 1 else 'penalties'}")
    return ", ".join(parts)
