"""Opening and seeking full games in the viewer."""

import functools
import random
import statistics
import time
from collections.abc import Iterator

from benchmarks.frames import FrameTimer, menu_window
from benchmarks.measurement import Measurement
from game.catalog import find_game
from game.core.config import load_config
from game.core.game import MatchSetup
from game.core.records.recorded_game import RecordedGame
from game.desktop.viewer.screen import Viewer, open_viewer
from game.desktop.window.app import DesktopApp

PLAYERS = ["bot:easy", "bot:medium", "bot:easy", "bot:medium"]
SEEKS = 60


def measure() -> Iterator[Measurement]:
    with menu_window() as app:
        for name in ("tummple", "pipeline"):
            yield from _figures(app, name)


def _figures(app: DesktopApp, name: str) -> Iterator[Measurement]:
    game = find_game(name)
    with RecordedGame.begin(
        MatchSetup(game, load_config(game), game.seat(PLAYERS), seed=1)
    ) as recorded_game:
        recorded_game.manager.play_on()
    path, count = recorded_game.writer.path, len(recorded_game.manager.steps)
    title = game.title
    yield Measurement(
        f"{title}: a record of {count} actions", path.stat().st_size / 1e6, "MB", at_most=2
    )

    started_s = time.perf_counter()
    open_viewer(app, path)
    app.frame(0)
    yield Measurement(
        f"{title}: from the menu to its first frame", time.perf_counter() - started_s, "s", 1
    )

    viewer, timer = app.top, FrameTimer(app)
    assert isinstance(viewer, Viewer)
    for done in [count, 0, *random.Random(0).sample(range(count), SEEKS)]:
        timer.frame(functools.partial(viewer.seek, done))
    yield Measurement(
        f"{title}: the slowest of {SEEKS} seeks", 1000 * max(timer.own_s), "ms", at_most=50
    )
    drawn_ms = 1000 * statistics.median(timer.whole_s)
    yield Measurement(f"{title}: a seek with its frame drawn, median", drawn_ms, "ms")
    app.go_home()
