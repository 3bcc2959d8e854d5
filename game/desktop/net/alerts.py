"""Calls a player back to the window when it is their turn."""

from game.desktop.play.screen import PlayScreen

FLASH_S = 0.7
YOUR_TURN = "Your turn"


class TurnAlert:
    """A chime, and a title that flashes until the pointer moves."""

    def __init__(self, screen: PlayScreen) -> None:
        self._screen, self._app = screen, screen.app
        self._is_my_turn = self._is_seen = False
        self._began_s = 0.0
        self._pointer: tuple[float, float] | None = None
        self._title = ""

    def update(self, is_covered: bool) -> None:
        screen, app, manager = self._screen, self._app, self._screen.manager
        if manager.result or manager.actor not in (None, *screen.connection.seats):
            self._is_my_turn = False
        elif not self._is_my_turn and screen.can_act and (is_covered or not screen.is_animating):
            self._is_my_turn, self._is_seen = True, False
            self._began_s, self._pointer = app.time_s, app.ui.pointer
            app.sounds.play("chime", 0.6)
        self._is_seen |= app.ui.pointer not in (None, self._pointer)
        is_lit = self._is_seen or int((app.time_s - self._began_s) / FLASH_S) % 2 == 0
        title = YOUR_TURN if self._is_my_turn and is_lit else ""
        if title != self._title:
            self._title = title
            app.set_title(title)
