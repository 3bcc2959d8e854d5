"""Frames and memory at the Pipeline table, late in a game of four, at 1280 × 720."""

import os
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from unittest import mock

import psutil

from benchmarks.figure import Figure
from game.core.config import load_config
from game.core.game import Terms
from game.core.paths import HOME_VARIABLE
from game.core.turns import TurnManager
from game.desktop.app import App
from game.desktop.inputs import Drag, Hover, Wheel
from game.desktop.looks import start_game
from game.desktop.pipeline import questions
from game.desktop.pipeline import targets as at
from game.desktop.pipeline.table import PipelineTable
from game.desktop.screen import Screen
from game.desktop.settings import Settings
from game.pipeline.game import GAME
from game.pipeline.names import Display

SIZE_PX = (1280, 720)
FRAMES = 60
SEED = 3


def measure() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as home, mock.patch.dict(os.environ, {HOME_VARIABLE: home}):
        app = App(Settings(quality="low"), SIZE_PX, offscreen=True)
        try:
            yield from _figures(app)
        finally:
            app.close()


def _late_game() -> TurnManager:
    """The bots' game at the start of its last round but one."""
    manager = TurnManager(Terms(GAME, load_config(GAME), GAME.seat(["bot:medium"] * 4), SEED))
    while (manager.state.year, manager.state.round) < (3, 3):
        manager.play(manager.position.automatic_action(manager.terms, manager.rules))
    return manager


def _figures(app: App) -> Iterator[Figure]:
    game = _late_game()
    people = GAME.seat(["Red", "Blue", "Violet", "Green"])
    app.push(Screen(app))
    started_s = time.perf_counter()
    start_game(app, Terms(GAME, game.terms.config, people, SEED), steps=game.steps)
    app.frame(0)
    yield Figure("Pipeline: from the menu to the table", time.perf_counter() - started_s, "s", 2.5)
    table = app.top
    assert isinstance(table, PipelineTable)
    for _ in range(30):
        app.frame(0.1)

    def pan(frame: int) -> None:
        table.handle(Drag(400, 400, 3 if frame % 20 < 10 else -3, 1, (400, 400)))

    table.handle(Wheel(400, 400, 1))
    yield from _frames(app, "while the view moves", pan)
    table.scene.tableau.go_to("Overview")
    yield from _frames(app, "while a held tile is aimed", _aiming(table))
    answers: list[object] = []
    table.ask(questions.whole_hint, answers.append)
    while not answers:
        app.frame(0.01)
        time.sleep(0.01)
    processes = [psutil.Process(), *psutil.Process().children(recursive=True)]
    megabytes = sum(process.memory_info().rss for process in processes) / 1e6
    yield Figure("Pipeline: memory, with the worker", megabytes, "MB", at_most=600)


def _aiming(table: PipelineTable) -> Callable[[int], None]:
    picking, board = table.picking, table.state.board
    assert picking
    slots = (at.DisplaySlot(d, n) for d in Display for n, t in enumerate(board.display(d)) if t)
    picking.adopt(picking.plan.holding(next(slots)))
    for _ in range(10):
        table.app.frame(0.1)
    room = table.scene.tableau.panes.network.room
    return lambda frame: table.handle(Hover(room.x + 120 + 6 * frame, room.centre[1]))


def _frames(app: App, during: str, act: Callable[[int], None]) -> Iterator[Figure]:
    """Our own time is all of a frame but Panda3D's drawing."""
    render, drawing_s, frames_s = app.display.render, [], []

    def timed_render(draw: bool = True) -> None:
        started_s = time.perf_counter()
        render(draw)
        # Software OpenGL finishes a frame only when it is asked to.
        app.display.engine.ready_flip()
        drawing_s.append(time.perf_counter() - started_s)

    with mock.patch.object(app.display, "render", timed_render):
        for frame in range(FRAMES):
            started_s = time.perf_counter()
            act(frame)
            app.redraw()
            app.frame(1 / 60)
            frames_s.append(time.perf_counter() - started_s)
    own_ms = 1000 * statistics.mean(a - b for a, b in zip(frames_s, drawing_s, strict=True))
    rate = len(frames_s) / sum(frames_s)
    yield Figure(f"Pipeline: frames {during}", rate, "a second", at_least=20)
    yield Figure(f"Pipeline: our own Python {during}", own_ms, "ms a frame", at_most=4)
