"""Lists of network games to join or to go back to."""

import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from game.catalog import GAME_NAMES, find_game
from game.desktop.common import theme
from game.desktop.common.rect import Rect
from game.desktop.ui import widgets
from game.desktop.ui.painter import Ui
from game.desktop.ui.widgets import Button

ROW_HEIGHT = 54
NONE_UNFINISHED = "No network game is unfinished. For a local one, see Continue in the menu."


class GameRow(NamedTuple):
    title: str
    note: str
    buttons: Sequence[Button]


def title_of(game_name: str) -> str:
    return find_game(game_name).title if game_name in GAME_NAMES else "Another game"


def last_played(record: str) -> str:
    """Empty if the record is not there."""
    try:
        return time.strftime("%d %B, %H:%M", time.localtime(Path(record).stat().st_mtime))
    except OSError:
        return ""


def draw_rows(
    ui: Ui, room: Rect, heading: str, rows: Sequence[GameRow], if_none: str, scroll: widgets.Scroll
) -> None:
    ui.text(room.x, room.y + 12, heading, colour=theme.GOLD, weight=theme.MEDIUM)
    shelf = Rect(room.x, room.y + 32, room.width, room.height - 32)
    if not rows:
        ui.text(shelf.x, shelf.y + 16, if_none, colour=theme.MUTED)
    for index, row in scroll.rows(ui, shelf, len(rows), ROW_HEIGHT):
        title, note, buttons = rows[index]
        row = row._replace(height=ROW_HEIGHT - 4)
        ui.box(row, theme.WELL, 12)
        left = widgets.button_row(ui, row.right - 4, row.y + 4, buttons, share_left=1).x
        x = ui.text(row.x + 14, row.centre[1], title, weight=theme.BOLD) + 14
        ui.text(x, row.centre[1], note, theme.SMALL, theme.MUTED, max_width=left - x - 12)
