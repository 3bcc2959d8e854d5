"""Renders a record to a picture or a film, with no display."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from PIL import Image

from game.catalog import find_game
from game.core.errors import BadInput
from game.core.files.keep import written_whole
from game.core.records.reader import Record, read_record
from game.core.rules import Watcher
from game.core.words import counted, listed
from game.desktop.common.settings import Settings
from game.desktop.frontend.registry import find_frontend
from game.desktop.frontend.scene import BOTTOM_BAR_HEIGHT
from game.desktop.render.renderer import Quality
from game.desktop.ui import widgets
from game.desktop.ui.painter import Ui
from game.desktop.viewer.movies import why_no_mp4, write_gif, write_mp4
from game.desktop.viewer.timeline import Timeline
from game.desktop.window.app import DesktopApp
from game.desktop.window.screen import Screen

SIZES_PX = {".png": (1600, 900), ".gif": (800, 450), ".mp4": (1280, 720)}
FRAMES_PER_S = {".gif": 15, ".mp4": 24}
FINAL_PAUSE_S = 1
# Long enough for any camera to have glided to where it is going.
_SETTLING_S = 60


@dataclass(frozen=True)
class Export:
    """Actions count from 1. A picture shows the table after `last`, by default the very last."""

    record: Path
    out: Path
    first: int | None = None
    last: int | None = None
    size_px: tuple[int, int] | None = None
    speed: float = 1
    viewpoint: Any = None

    @property
    def suffix(self) -> str:
        return self.out.suffix.lower()

    def check(self) -> None:
        if self.suffix not in SIZES_PX:
            raise BadInput(f"an export's name ends in {listed(list(SIZES_PX), 'or')}", self.out)
        if self.suffix == ".mp4" and (reason := why_no_mp4()):
            raise BadInput(reason, self.out)
        if self.out.is_dir():
            raise BadInput("this is a folder, not a file", self.out)
        if self.out.exists() and self.record.exists() and self.out.samefile(self.record):
            raise BadInput("this is the record itself, which is never overwritten", self.out)


class _Film(Screen):
    app: DesktopApp

    def __init__(self, app: DesktopApp, record: Record) -> None:
        super().__init__(app)
        self.scene = find_frontend(record.setup.game.name).scene(app, record.setup)
        self.stage = self.scene.stage
        self.timeline = Timeline(self.scene, record.setup, record.steps, app.sounds)

    def layout(self) -> None:
        self.scene.layout()

    def draw(self, ui: Ui) -> None:
        self.scene.draw(ui)
        if caption := self.timeline.caption:
            y = ui.window.bottom - BOTTOM_BAR_HEIGHT / 2
            widgets.pill(ui, ui.window.centre[0], y, caption, colour="#ffffff40")


def export(order: Export, watch: Watcher) -> str:
    """Reports (actions done, actions in all) as it goes. Gives the record's warning, if any."""
    order.check()
    record = read_record(order.record, find_game)
    first, last = _range_of(order, len(record.steps))
    app = DesktopApp(Settings(), order.size_px or SIZES_PX[order.suffix], offscreen=True)
    try:
        film = _Film(app, record)
        app.push(film)
        film.timeline.seek(last if order.suffix == ".png" else first - 1)
        if order.viewpoint is not None:
            film.scene.viewpoint = order.viewpoint
        film.scene.update(_SETTLING_S)
        with written_whole(order.out) as draft:
            if order.suffix == ".png":
                app.screenshot().save(draft, "PNG")
            else:
                write = write_gif if order.suffix == ".gif" else write_mp4
                write(draft, _frames(film, order, last, watch), FRAMES_PER_S[order.suffix])
    finally:
        app.close()
    return record.file.warning


def _range_of(order: Export, count: int) -> tuple[int, int]:
    first, last = max(1, order.first or 1), count if order.last is None else order.last
    for number in (order.first or 0, last):
        if not 0 <= number <= count:
            cause = f"there is no action {number}: the record has {counted(count, 'action')}"
            raise BadInput(cause, order.record)
    if order.suffix != ".png" and first > last:
        raise BadInput(f"there are no actions from {first} to {last}", order.record)
    return first, last


def _frames(film: _Film, order: Export, last: int, watch: Watcher) -> Iterator[Image.Image]:
    timeline, start = film.timeline, film.timeline.done
    frames_per_s = FRAMES_PER_S[order.suffix]
    quality = Quality.MEDIUM if film.app.display.is_software else Quality.HIGH
    # Into the first step, or a film of a recorded fall would open on an empty table.
    timeline.advance(0)
    while timeline.done < last:
        watch((timeline.done - start, last - start))
        yield film.app.screenshot(quality)
        timeline.advance(order.speed / frames_per_s)
        film.scene.update(1 / frames_per_s)
    watch((last - start, last - start))
    yield from [film.app.screenshot(quality)] * (FINAL_PAUSE_S * frames_per_s)
