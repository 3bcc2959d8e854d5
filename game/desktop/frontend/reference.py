"""The rules of a game, a page at a time."""

import functools
from collections.abc import Sequence

from game.desktop.common import theme
from game.desktop.common.rect import Rect
from game.desktop.frontend.registry import PAGE_PICTURE_SIZE, Page
from game.desktop.render import fonts
from game.desktop.ui.painter import LINE_SPACING, Ui
from game.desktop.ui.widgets import Button, Scroll
from game.desktop.window.dialogs import Dialog
from game.desktop.window.screen import App

_CONTENTS_WIDTH = 250
_HEIGHT = 600
_TEXT_WIDTH = PAGE_PICTURE_SIZE[0] - 44

REVIEW_PAGE = Page(
    "Review",
    [
        "After a game, or in a replay ({v}), Review rates each decision by what it lost against "
        "the best one found: best (a star), good (a tick), inaccuracy (?!), mistake (?) or blunder "
        "(??). Forced moves are not graded, and the luck of rolls and draws is rated apart.",
        "{k} goes to the next mistake and {p} to the previous one. {i} switches the table between "
        "what was played and what was better. {m} lists the moves with their grades, and {g} "
        "hides or shows the graph of who was ahead.",
        "Try again sets up each of a player's mistakes with the answer hidden. Any move that is "
        "nearly as good as the best will do, and nothing is recorded. {k} goes on to the next, "
        "and Esc back to the review.",
    ],
)


class Reference(Dialog):
    def __init__(self, app: App, pages: Sequence[Page]) -> None:
        super().__init__(app)
        self._pages = pages
        self._turn_to(0)

    def draw(self, ui: Ui) -> None:
        page = self._pages[self._open]
        close = Button("Close", self.back, key="enter", is_primary=True)
        room = self.frame(
            ui, "Rules", _CONTENTS_WIDTH + 28 + PAGE_PICTURE_SIZE[0], _HEIGHT, [close]
        )
        pitch = min(48, _HEIGHT / len(self._pages))
        for index, each in enumerate(self._pages):
            turn = functools.partial(self._turn_to, index)
            place = Rect(room.x, room.y + index * pitch, _CONTENTS_WIDTH, pitch - 6)
            Button(each.title, turn, is_on=each is page).draw(ui, place)
        text = Rect(room.right - PAGE_PICTURE_SIZE[0], room.y, PAGE_PICTURE_SIZE[0], room.height)
        if page.paint:
            picture = Rect(text.x, text.y, *PAGE_PICTURE_SIZE)
            ui.box(picture, theme.WELL, 12)
            ui.picture(picture, page.paint, *page.paint_arguments)
            text = Rect(text.x, picture.bottom + 14, text.width, text.bottom - picture.bottom - 14)
        words = self.app.with_keys("\n\n".join(page.paragraphs))
        lines = fonts.wrapped(words, _TEXT_WIDTH, theme.BODY, theme.REGULAR)
        for index, row in self._scroll.rows(ui, text, len(lines), theme.BODY * LINE_SPACING):
            ui.text(row.x, row.centre[1], lines[index])

    def _turn_to(self, index: int) -> None:
        self._open, self._scroll = index, Scroll()
