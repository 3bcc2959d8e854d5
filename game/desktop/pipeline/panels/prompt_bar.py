"""The prompt along the bottom of the window, and the small menu that a click can open."""

import functools
from collections.abc import Callable, Sequence

from game.desktop.common import theme
from game.desktop.common.rect import Rect
from game.desktop.frontend.scene import BOTTOM_BAR_HEIGHT
from game.desktop.pipeline.panels.prompt_text import Prompt
from game.desktop.pipeline.planning.controller import Controller
from game.desktop.pipeline.planning.plan import Plan
from game.desktop.render import fonts
from game.desktop.render.canvas import XY
from game.desktop.ui import widgets
from game.desktop.ui.controls import Control
from game.desktop.ui.painter import Ui
from game.desktop.ui.widgets import Button
from game.pipeline.words.things import ORDINALS

SLOT_WIDTH = 142
_MENU_ROW = 42
_MOST_MENU_ROWS = 12


def panels(window: Rect) -> tuple[Rect, Rect]:
    """For the log, and for the prompt."""
    bar = Rect(12, window.bottom - BOTTOM_BAR_HEIGHT + 4, window.width - 24, BOTTOM_BAR_HEIGHT - 12)
    log = bar._replace(width=min(520, max(310, bar.width - 1170)))
    return log, Rect(log.right + 8, bar.y, bar.right - log.right - 8, bar.height)


def draw_words(ui: Ui, area: Rect, prompt: Prompt, seat: int | None, name: str) -> None:
    x = area.x + 20
    if seat is not None:
        widgets.player_badge(ui, area.x + 33, area.centre[1], seat, name)
        x += 44
    width = area.right - x
    lines = fonts.wrapped(prompt.detail, width, theme.SMALL, theme.REGULAR)
    lines = (lines[0], " ".join(lines[1:])) if len(lines) > 1 else lines
    top = area.y + (19 if len(lines) > 1 else 28)
    ink = theme.BAD if prompt.is_warning else theme.TEXT
    ui.text(x, top, prompt.headline, theme.PROMPT, ink, theme.BOLD, max_width=width)
    for number, line in enumerate(lines):
        ui.text(x, top + 25 + 19 * number, line, theme.SMALL, theme.MUTED, max_width=width)


def draw_buttons(ui: Ui, panel: Rect, buttons: Sequence[Button]) -> float:
    """Gives the x at which they begin. Each keeps its place whatever its label says."""
    x = panel.right - 4
    for button in reversed(buttons):
        width = button.width if button.icon_only else max(104, button.width)
        x -= width + 7
        button.draw(ui, Rect(x, panel.centre[1] - 25, width, 50))
    return x


def draw_cost(ui: Ui, slot: Rect, plan: Plan, items: str) -> None:
    ui.box(slot, theme.WELL, 10)
    ui.add(Control(slot, tip=items))
    cost, right, room = plan.cost, slot.right - 12, slot.width - 18
    text, ink = (f"Cost ${cost}", theme.GOLD) if cost >= 0 else (f"Earn ${-cost}", theme.GOOD)
    ui.text(right, slot.y + 18, text, 20, ink, 740, "right", room)
    left = f"${plan.shown.player.cash} {'left' if cost >= 0 else 'after'}"
    ui.text(right, slot.y + 41, left, theme.SMALL, theme.MUTED, align="right", max_width=room)


def draw_places(ui: Ui, slot: Rect, controller: Controller) -> None:
    ui.text(slot.centre[0], slot.y + 5, "Next round I go", theme.SMALL, theme.MUTED, align="centre")
    cells = Rect(slot.x, slot.y + 19, slot.width, 38).columns(len(controller.places), 3)
    for place, cell in zip(controller.places, cells, strict=True):
        want = functools.partial(controller.want_place, place)
        tip = f"Take {ORDINALS[place]} place when the turn ends. Whoever holds it moves along."
        Button(str(place + 1), want, tip=tip, is_on=place == controller.place).draw(ui, cell)


class OptionMenu:
    """The ways to do what was clicked. Enter takes the first."""

    def __init__(self, at: XY, entries: Sequence[tuple[str, Callable[[], object]]]) -> None:
        self._at, self._entries = at, entries
        self._scroll = widgets.Scroll()

    def draw(self, ui: Ui) -> None:
        buttons = [Button(label, choose) for label, choose in self._entries]
        rows = min(len(buttons), _MOST_MENU_ROWS)
        width = max(button.width for button in buttons) + 16 + 40 * (rows < len(buttons))
        room = ui.window._replace(height=ui.window.height - BOTTOM_BAR_HEIGHT).inset(6)
        panel = Rect(self._at[0] - 30, self._at[1] + 16, width, rows * _MENU_ROW + 12).kept_inside(
            room
        )
        ui.panel(panel, theme.GOLD, radius=12)
        area = Rect(panel.x + 8, panel.y + 8, width - 16, rows * _MENU_ROW + 1)
        for index, row in self._scroll.rows(ui, area, len(buttons), _MENU_ROW):
            label, choose = self._entries[index]
            button = Button(label, choose, key="" if index else "enter", is_primary=not index)
            button.draw(ui, row._replace(height=_MENU_ROW - 4))


def draw_hand_over(ui: Ui, seat: int, name: str) -> None:
    """Clicks pass through it, so that it never costs one."""
    text = f"{fonts.fitted(name, 420, 36, theme.BOLD)}, your turn"
    panel = Rect.around(*ui.window.centre, fonts.text_width(text, 36, theme.BOLD) + 150, 108)
    ui.panel(panel, theme.PLAYER_COLOURS[seat], 4, 26, blocks=False)
    widgets.player_badge(ui, panel.x + 58, panel.centre[1], seat, name, 32)
    ui.text(panel.x + 108, panel.centre[1], text, 36, weight=theme.BOLD)
