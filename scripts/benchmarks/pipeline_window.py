"""Frames and memory at the Pipeline table, late in a game of four."""

import time
from collections.abc import Callable, Iterator

from benchmarks.figure import Figure
from benchmarks.frames import frame_figures, megabytes_in_all, menu_window
from game.core.config import load_config
from game.core.game import Terms
from game.core.turns import TurnManager
from game.desktop.app import App
from game.desktop.inputs import Drag, Hover, Wheel
from game.desktop.looks import start_game
from game.desktop.pipeline import questions
from game.desktop.pipeline import targets as at
from game.desktop.pipeline.table import PipelineTable
from game.pipeline.game import GAME
from game.pipeline.names import Display

SEED = 3


def measure() -> Iterator[Figure]:
    game = _late_game()
    people = GAME.seat(["Red", "Blue", "Violet", "Green"])
    with menu_window() as app:
        started_s = time.perf_counter()
        start_game(app, Terms(GAME, game.terms.config, people, SEED), steps=game.steps)
        app.frame(0)
        opening_s = time.perf_counter() - started_s
        yield Figure("Pipeline: from the menu to the table", opening_s, "s", at_most=2)
        table = app.top
        assert isinstance(table, PipelineTable)
        yield from _frames(app, table)
        _use_everything(app, table, game)
        yield Figure("Pipeline: memory, with the worker", megabytes_in_all(), "MB", at_most=600)


def _late_game() -> TurnManager:
    """The bots' game at the start of its last round but one."""
    manager = TurnManager(Terms(GAME, load_config(GAME), GAME.seat(["bot:medium"] * 4), SEED))
    while (manager.state.year, manager.state.round) < (3, 3):
        manager.play(manager.position.automatic_action(manager.terms, manager.rules))
    return manager


def _frames(app: App, table: PipelineTable) -> Iterator[Figure]:
    def pan(frame: int) -> None:
        table.handle(Drag(400, 400, 3 if frame % 20 < 10 else -3, 1, (400, 400)))

    for _ in range(30):
        app.frame(0.1)
    table.handle(Wheel(400, 400, 1))
    yield from frame_figures(app, "Pipeline", "while the view moves", pan)
    table.scene.tableau.go_to("Overview")
    yield from frame_figures(app, "Pipeline", "aiming a held tile", _aiming(table))


def _aiming(table: PipelineTable) -> Callable[[int], None]:
    picking, board = table.picking, table.state.board
    assert picking
    slots = (at.DisplaySlot(d, n) for d in Display for n, t in enumerate(board.display(d)) if t)
    picking.adopt(picking.plan.holding(next(slots)))
    for _ in range(10):
        table.app.frame(0.1)
    room = table.scene.tableau.panes.network.room
    return lambda frame: table.handle(Hover(room.x + 120 + 6 * frame, room.centre[1]))


def _use_everything(app: App, table: PipelineTable, game: TurnManager) -> None:
    """Fills the caches as the whole game would have, and has the worker think."""
    for step in game.steps:
        table.scene.show(step.after)
        if step.after.round != step.before.round:
            app.frame(0)
    answers: list[object] = []
    table.ask(questions.whole_hint, answers.append)
    while not answers:
        app.frame(0.01)
        time.sleep(0.01)
