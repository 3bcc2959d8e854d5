"""The panels beside a puzzle's board."""

import functools

from game.desktop.common import theme
from game.desktop.common.rect import Rect
from game.desktop.frontend.scene import BOTTOM_BAR_HEIGHT, BUTTONS_WIDTH
from game.desktop.puzzles import art
from game.desktop.puzzles.words import clock_text, explain
from game.desktop.ui.controls import Control
from game.desktop.ui.painter import Ui
from game.puzzles.board import (
    Cell,
    Content,
    Destination,
    Mount,
    Pipe,
    PuzzleBoard,
    Side,
    Source,
    Terrain,
    pipe,
)
from game.puzzles.state import PuzzleState

BAR_HEIGHT = 62
BUTTONS_TOP = 10
PANEL_LEFT, PANEL_WIDTH = 14, 292

_PANELS_TOP = BAR_HEIGHT + 14
_COUNTERS_HEIGHT = 104
_EXPLANATION_HEIGHT = 140
_KEY_ROW = 41
_ACROSS = Side.WEST, Side.EAST

KEY: dict[str, Content] = {
    "Source": Source(Side.EAST),
    "Destination": Destination(Side.WEST),
    "Straight": pipe(_ACROSS),
    "Elbow": pipe((Side.WEST, Side.SOUTH)),
    "Crossing": pipe(_ACROSS, (Side.NORTH, Side.SOUTH)),
    "Double elbow": pipe((Side.WEST, Side.SOUTH), (Side.NORTH, Side.EAST)),
    "One way": pipe(_ACROSS, one_way=True),
    "Fixed": pipe(_ACROSS, mount=Mount.FIXED),
    "Movable": pipe(_ACROSS, mount=Mount.MOVABLE),
    "Blocked": Terrain.BLOCKED,
    "Empty": Terrain.EMPTY,
}


def board_room(room: Rect) -> Rect:
    left = PANEL_LEFT + PANEL_WIDTH
    height = room.height - BAR_HEIGHT - BOTTOM_BAR_HEIGHT
    return Rect(left, BAR_HEIGHT, room.width - left, height).inset(14)


def bottom_bar(window: Rect) -> Rect:
    return Rect(
        PANEL_LEFT, window.bottom - BOTTOM_BAR_HEIGHT + 4, window.width - 2 * PANEL_LEFT, 78
    )


def draw_bar(ui: Ui) -> float:
    """The bar along the top, with the game's name. Gives the x at which there is room again."""
    ui.panel(Rect(-8, -8, ui.window.width + 16, BAR_HEIGHT + 8), radius=0)
    ui.picture(Rect.around(38, BAR_HEIGHT / 2, 36, 36), art.paint_content, KEY["Source"])
    x = ui.text(66, BAR_HEIGHT / 2, "Pipe puzzles", 26, weight=theme.BOLD) + 20
    ui.box(Rect(x, 16, 1, BAR_HEIGHT - 32), theme.HAIRLINE)
    return x + 20


def draw_heading(ui: Ui, state: PuzzleState) -> None:
    x, y = draw_bar(ui), BAR_HEIGHT / 2
    if puzzle := state.puzzle:
        x = ui.text(x, y, f"Level {puzzle.number}", theme.PROMPT, weight=theme.BOLD) + 14
        room = ui.window.right - BUTTONS_WIDTH - x - 24
        ui.text(x, y, puzzle.title, theme.PROMPT, theme.MUTED, max_width=room)


def draw_counters(ui: Ui, state: PuzzleState, clock_s: int) -> None:
    if state.puzzle is None:
        return
    panel = Rect(PANEL_LEFT, _PANELS_TOP, PANEL_WIDTH, _COUNTERS_HEIGHT)
    ui.panel(panel)
    counters = (
        ("Moves", state.moves, state.puzzle.par_moves, "Par is the fewest moves that solve it."),
        ("Time", clock_text(clock_s), clock_text(state.puzzle.par_s), "Past par, points shrink."),
    )
    for cell, (name, count, par, tip) in zip(panel.columns(2, 0), counters, strict=True):
        x, width = cell.centre[0], cell.width - 12
        ui.add(Control(cell, name, tip=tip))
        ui.text(x, cell.y + 22, name, theme.SMALL, theme.GOLD, theme.MEDIUM, "centre")
        ui.text(x, cell.y + 52, str(count), 32, theme.TEXT, theme.BOLD, "centre", width)
        ui.text(x, cell.y + 83, f"par {par}", theme.SMALL, theme.MUTED, align="centre")
    ui.box(Rect(panel.centre[0], panel.y + 16, 1, panel.height - 32), theme.HAIRLINE)


def draw_key(ui: Ui, board: PuzzleBoard) -> None:
    """The kinds of thing that this board has."""
    names = _kinds_on(board)
    top = _PANELS_TOP + _COUNTERS_HEIGHT + 10
    panel = Rect(PANEL_LEFT, top, PANEL_WIDTH, (len(names) + 1) // 2 * _KEY_ROW + 22)
    ui.panel(panel)
    for index, name in enumerate(names):
        row = Rect(panel.x + 10, panel.y + 11 + index // 2 * _KEY_ROW, panel.width - 14, _KEY_ROW)
        # The longer names are in the second column.
        cell = row._replace(x=row.x + 124 * (index % 2), width=124 + 26 * (index % 2))
        ui.add(Control(cell, name, tip=explain(KEY[name]).text))
        icon = Rect.around(cell.x + 18, cell.centre[1], 36, 36)
        ui.picture(icon, art.paint_content, KEY[name])
        ui.text(icon.right + 5, cell.centre[1], name, theme.SMALL, weight=theme.MEDIUM)


def draw_explanation(ui: Ui, room: Rect, cell: Cell, content: Content) -> None:
    """In a corner, because a note at the pointer would hide the very pipes that matter."""
    title, text = explain(content)
    top = room.bottom - BOTTOM_BAR_HEIGHT - 10 - _EXPLANATION_HEIGHT
    panel = Rect(PANEL_LEFT, top, PANEL_WIDTH, _EXPLANATION_HEIGHT)
    ui.panel(panel, blocks=False)
    ui.text(panel.x + 16, top + 26, title, weight=theme.BOLD)
    ui.text(panel.right - 16, top + 26, str(cell), theme.SMALL, theme.GOLD, theme.MEDIUM, "right")
    ui.paragraph(panel.x + 16, top + 44, panel.width - 32, text, theme.SMALL, theme.MUTED)


@functools.lru_cache(maxsize=4)
def _kinds_on(board: PuzzleBoard) -> list[str]:
    found = {name for _, content in board.contents() for name in _kinds_of(content)}
    return [name for name in KEY if name.lower() in found]


def _kinds_of(content: Content) -> list[str]:
    if isinstance(content, Pipe):
        return [content.form.value, content.mount.value, "one way" if content.one_way else ""]
    return [content.value if isinstance(content, Terrain) else explain(content).title.lower()]
