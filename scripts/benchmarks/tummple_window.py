"""Frames and memory at the tummple! table."""

import time
from collections.abc import Iterator

from benchmarks.frames import FrameTimer, frame_measurements, megabytes_in_all, menu_window
from benchmarks.measurement import Measurement
from game.blocks.placement import HeldShape, Place
from game.core.config import load_config
from game.core.files.document import Document
from game.core.game import MatchSetup
from game.core.host import Host
from game.core.turns import TurnManager
from game.desktop.common.inputs import Drag, Hover
from game.desktop.frontend.registry import start_game
from game.desktop.tummple.screen import TummpleScreen
from game.desktop.window.app import DesktopApp
from game.tummple.game import GAME

LAYERS = 18
WARM_UP_GAMES, GAMES, SHORT_BRICKS = 5, 30, 6
SMALL_PX = (480, 270)
SHAKY = {"sway_mm": 4}


def measure() -> Iterator[Measurement]:
    with menu_window() as app:
        yield from _full_tower(app)
        yield from _bots_at_play(app)
        yield Measurement(
            "tummple!: memory, with the worker", megabytes_in_all(), "MB", at_most=600
        )
    with menu_window(SMALL_PX, animation_speed=8) as app:
        used_mb = [_memory_after_a_game(app, seed) for seed in range(WARM_UP_GAMES + GAMES)]
    name = f"tummple!: memory gained over {GAMES} games from menu to result"
    yield Measurement(name, used_mb[-1] - used_mb[WARM_UP_GAMES - 1], "MB", at_most=20)


def _setup(players: str, seed: int, **rules: object) -> MatchSetup:
    config = load_config(GAME, [Document(rules, "benchmark")])
    return MatchSetup(GAME, config, GAME.seat(players.split(",")), seed)


def _sit(app: DesktopApp, setup: MatchSetup, game: TurnManager | None = None) -> TummpleScreen:
    start_game(app, setup, steps=game.steps if game else ())
    assert isinstance(app.top, TummpleScreen)
    return app.top


def _full_tower(app: DesktopApp) -> Iterator[Measurement]:
    die = {"wide": 12, "small": 0, "upright": 0, "choice": 0, "white": 0, "yellow": 0}
    bricks = {"count": 3 * LAYERS + 1}
    game = TurnManager(_setup("Red,Blue", 0, bricks=bricks, die=die, placing=SHAKY))
    Host(game).play_on()
    game.play(game.choices()[0])
    for layer in range(LAYERS):
        for offset_mm in (0, -25, 25):
            x_mm, y_mm, heading_deg = (offset_mm, 0, 90) if layer % 2 else (0, offset_mm, 0)
            Host(game).play_on()
            game.play(Place(HeldShape.WIDE, x_mm, y_mm, 10 + 15 * layer, heading_deg))
    Host(game).play_on()
    screen = _sit(app, game.setup, game)
    for _ in range(20):
        app.frame(0.1)
    orbit = Drag(800, 450, 12, 0, (800, 450))
    yield from frame_measurements(
        app, "tummple!", "orbiting 54 bricks", lambda _: screen.handle(orbit)
    )
    x, y = screen.scene.camera.project((0, 0, 10 + 15 * LAYERS))
    yield from frame_measurements(
        app,
        "tummple!",
        "aiming on them, with sway",
        lambda frame: screen.handle(Hover(x - 60 + 2 * frame, y)),
    )


def _bots_at_play(app: DesktopApp) -> Iterator[Measurement]:
    """While the worker thinks and simulates, no frame of ours may wait for it."""
    screen, timer = (
        _sit(app, _setup("bot:hard,bot:random", 1, bricks={"count": 20}, placing=SHAKY)),
        FrameTimer(app),
    )
    app.frame(0)
    while screen.manager.result is None:
        timer.frame(elapsed_s=0.1)
    yield timer.own_time("tummple!: our own Python while bots play and bricks fall")
    yield Measurement("tummple!: the longest of those", 1000 * max(timer.own_s), "ms", at_most=50)


def _memory_after_a_game(app: DesktopApp, seed: int) -> float:
    screen = _sit(app, _setup("bot:random,bot:easy", seed, bricks={"count": SHORT_BRICKS}))
    while app.top is screen:
        app.frame(0.1)
        time.sleep(0.002)
    app.go_home()
    app.frame(0.1)
    return megabytes_in_all()
