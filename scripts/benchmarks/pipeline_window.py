"""Frames and memory at the Pipeline table, late in a game of four."""

import time
from collections.abc import Callable, Iterator

from benchmarks.frames import frame_measurements, megabytes_in_all, menu_window
from benchmarks.measurement import Measurement
from game.core.config import load_config
from game.core.game import MatchSetup
from game.core.turns import TurnManager
from game.desktop.common.inputs import Drag, Hover, Wheel
from game.desktop.frontend.registry import start_game
from game.desktop.pipeline.planning import jobs
from game.desktop.pipeline.planning import targets as at
from game.desktop.pipeline.screen import PipelineScreen
from game.desktop.window.app import DesktopApp
from game.pipeline.game import GAME
from game.pipeline.names import TileDisplay

SEED = 3


def measure() -> Iterator[Measurement]:
    game = _late_game()
    people = GAME.seat(["Red", "Blue", "Violet", "Green"])
    with menu_window() as app:
        started_s = time.perf_counter()
        start_game(app, MatchSetup(GAME, game.setup.config, people, SEED), steps=game.steps)
        app.frame(0)
        opening_s = time.perf_counter() - started_s
        yield Measurement("Pipeline: from the menu to the table", opening_s, "s", at_most=2)
        screen = app.top
        assert isinstance(screen, PipelineScreen)
        yield from _frames(app, screen)
        _use_everything(app, screen, game)
        yield Measurement(
            "Pipeline: memory, with the worker", megabytes_in_all(), "MB", at_most=600
        )


def _late_game() -> TurnManager:
    """The bots' game at the start of its last round but one."""
    manager = TurnManager(MatchSetup(GAME, load_config(GAME), GAME.seat(["bot:medium"] * 4), SEED))
    while (manager.state.year, manager.state.round) < (3, 3):
        manager.play(manager.position.automatic_action(manager.setup, manager.rules))
    return manager


def _frames(app: DesktopApp, screen: PipelineScreen) -> Iterator[Measurement]:
    def pan(frame: int) -> None:
        screen.handle(Drag(400, 400, 3 if frame % 20 < 10 else -3, 1, (400, 400)))

    for _ in range(30):
        app.frame(0.1)
    screen.handle(Wheel(400, 400, 1))
    yield from frame_measurements(app, "Pipeline", "while the view moves", pan)
    screen.scene.viewport.go_to("Overview")
    yield from frame_measurements(app, "Pipeline", "aiming a held tile", _aiming(app, screen))


def _aiming(app: DesktopApp, screen: PipelineScreen) -> Callable[[int], None]:
    picking, board = screen.picking, screen.state.board
    assert picking
    slots = (at.DisplaySlot(d, n) for d in TileDisplay for n, t in enumerate(board.display(d)) if t)
    picking.adopt(picking.plan.holding(next(slots)))
    for _ in range(10):
        app.frame(0.1)
    room = screen.scene.viewport.panes.network.room
    return lambda frame: screen.handle(Hover(room.x + 120 + 6 * frame, room.centre[1]))


def _use_everything(app: DesktopApp, screen: PipelineScreen, game: TurnManager) -> None:
    """Fills the caches as the whole game would have, and has the worker think."""
    for step in game.steps:
        screen.scene.show(step.after)
        if step.after.round != step.before.round:
            app.frame(0)
    answers: list[object] = []
    screen.ask(jobs.whole_hint, answers.append)
    while not answers:
        app.frame(0.01)
        time.sleep(0.01)
