"""The game so far in plain words: a line for each step, and a short one for each turn."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

from game.core.turns import Step, TurnManager
from game.core.words import counted, listed
from game.desktop.common import theme
from game.desktop.common.rect import Rect
from game.desktop.render import fonts
from game.desktop.ui import widgets
from game.desktop.ui.painter import Ui
from game.desktop.ui.widgets import Button, Scroll
from game.desktop.window.dialogs import Dialog
from game.desktop.window.screen import App
from game.pipeline import events as ev
from game.pipeline.names import UPGRADE_TITLES

_WIDTH, _HEIGHT, _ROW_HEIGHT = 860, 560, 28


class LogLine(NamedTuple):
    seat: int | None
    text: str


def latest_turns(steps: Sequence[Step], count: int) -> list[LogLine]:
    """What was done in each of the last turns, the latest last."""
    entries: list[LogLine] = []
    events: list[ev.Event] = []
    for index in reversed(range(len(steps))):
        step = steps[index]
        events[:0] = step.events
        is_first = index == 0 or any(isinstance(e, ev.TurnOpened) for e in steps[index - 1].events)
        if is_first or step.seat is None or steps[index - 1].seat is None:
            entries[:0] = [LogLine(step.seat, text)] if (text := turn_summary(events)) else []
            events = []
            if len(entries) == count:
                break
    return entries


def turn_summary(events: Sequence[ev.Event]) -> str:
    parts = []
    if sales := [e.price for e in events if isinstance(e, ev.Sold)]:
        parts.append(f"sold {counted(len(sales), 'barrel')} for ${sum(sales)}")
    pieces = {
        "barrel": ev.Bought,
        "tile": ev.TileLaid,
        "tank": ev.TankTaken,
        "machine": ev.MachineTaken,
    }
    pieces["contract"] = ev.ContractTaken
    counts = {noun: sum(isinstance(e, kind) for e in events) for noun, kind in pieces.items()}
    got = [counted(count, noun) for noun, count in counts.items() if count]
    got += [
        f"{UPGRADE_TITLES[e.upgrade]} {e.level}" for e in events if isinstance(e, ev.UpgradeBought)
    ]
    got += ["a loan" for e in events if isinstance(e, ev.LoanTaken)]
    if got:
        parts.append(f"got {listed(got)}")
    if refined := sum(len(e.loads) for e in events if isinstance(e, ev.Refined)):
        parts.append(f"refined {counted(refined, 'barrel')}")
    if pays := [e.pay for e in events if isinstance(e, ev.Delivered | ev.OrderFilled)]:
        parts.append(f"delivered for ${sum(pays)}")
    return ", ".join(parts) or next(filter(None, map(_plain_deed, events)), "")


def _plain_deed(event: ev.Event) -> str:
    if isinstance(event, ev.YearBegan):
        return f"Year {event.year} began"
    deeds = {ev.Passed: "passed", ev.TanksPlaced: "placed tanks", ev.TableSet: "The table is set"}
    return deeds.get(type(event), "")


def draw_latest(ui: Ui, panel: Rect, entries: Sequence[LogLine], names: Sequence[str]) -> None:
    for number, (seat, text) in enumerate(entries):
        x, y = panel.x + 12, panel.y + 17 + 23 * number
        if seat is not None:
            widgets.player_badge(ui, x + 9, y, seat, names[seat], 10)
            x = ui.text(x + 24, y, names[seat], theme.SMALL, weight=650, max_width=84) + 5
        ink = theme.TEXT if number == len(entries) - 1 else theme.MUTED
        ui.text(x, y, text, theme.SMALL, ink, max_width=panel.right - x - 30)
    widgets.icon(ui, panel.right - 17, panel.y + 17, "up", theme.MUTED)


class LogDialog(Dialog):
    def __init__(self, app: App, manager: TurnManager) -> None:
        super().__init__(app)
        self._names = names = manager.setup.names
        entries = (
            LogLine(
                step.seat, manager.rules.describe(step.before, step.move.action, step.events, names)
            )
            for step in manager.steps
        )
        self._lines = []
        for (seat, text), repeats in itertools.groupby(entry for entry in entries if entry.text):
            count = len(list(repeats))
            whole = text if count == 1 else f"{text.removesuffix('.')}, {count} times."
            lines = fonts.wrapped(whole, _WIDTH - 80, theme.BODY, theme.REGULAR)
            self._lines += [LogLine(None if n else seat, line) for n, line in enumerate(lines)]
        self._scroll = Scroll()
        self._scroll.move(len(self._lines))

    def draw(self, ui: Ui) -> None:
        close = Button("Close", self.back, key="enter", is_primary=True)
        room = self.frame(ui, "The game so far", _WIDTH, _HEIGHT, [close])
        for index, row in self._scroll.rows(ui, room, len(self._lines), _ROW_HEIGHT):
            (seat, text), y = self._lines[index], row.centre[1]
            if seat is not None:
                widgets.player_badge(ui, row.x + 12, y, seat, self._names[seat], 11)
            ui.text(row.x + 34, y, text)
