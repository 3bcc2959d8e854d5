"""Plays a network game with the mouse. Run as a module, it joins in a window of its own."""

import sys
import time

from game.desktop.play.result import ResultDialog
from game.desktop.play.screen import PlayScreen
from tests.desktop.driver import Driver, virtual_screen

# The first of these that can be pressed moves the game on.
BUTTONS = (
    "End turn anyway",
    "Do it anyway",
    "Close",
    "Use this base",
    "Place",
    "Show a legal place",
    "Confirm",
    "End turn",
    "Pass",
)


def join(window, invitation, name):
    window.press("Join")
    window.type(str(invitation))
    window.press("Your name")
    window.key("a", "control")
    window.type(name)
    window.key("enter")


def at_the_table(window):
    window.wait_until(lambda: any(isinstance(s, PlayScreen) for s in window.app.screens))
    return window.app.screens[1]


def press_on(window):
    usable = (b for b in BUTTONS for control in window.controls(b) if not control.why_not)
    if label := next(usable, None):
        window.press(label)


def play_to_the_end(window):
    table = at_the_table(window)

    def has_ended():
        return table.connection.is_complete and isinstance(window.screen, ResultDialog)

    while not has_ended():
        window.wait_until(lambda: table.can_act or window.screen is not table or time.sleep(0.02))
        press_on(window)
    return table


if __name__ == "__main__":
    with virtual_screen():
        driver = Driver()
        join(driver, sys.argv[1], "Zoë")
        print(play_to_the_end(driver).recorded_game.writer.path)
        driver.app.close()
