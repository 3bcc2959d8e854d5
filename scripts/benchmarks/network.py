"""How soon a move is on the other screen, how long rejoining takes, and what watchers cost.

The host is the real command. Each client reaches it through a line of its own, on loopback.
"""

import contextlib
import json
import os
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from unittest import mock

from benchmarks.bad_line import BadLine
from benchmarks.frames import menu_window
from benchmarks.measurement import Measurement
from game.catalog import find_game
from game.core.paths import HOME_VARIABLE
from game.desktop.net.lobby import open_joined
from game.desktop.play.screen import PlayScreen
from game.desktop.window.app import FRAME_S, LONGEST_STEP_S
from game.net.addresses import DISCOVERY_VARIABLE
from game.net.bots import bot_choice, bot_position
from game.net.client import GameClient
from game.net.invitation import Invitation, parse_invitation
from game.net.joining import join_game

DELAY_S = 0.02
MOVES = 20
WATCHERS = 50
# They only read, as the work of following a game is done on a watcher's own machine.
_WATCHING = """
import asyncio, contextlib, secrets, sys
from websockets.asyncio.client import connect
from game.net import keys
from game.net.invitation import parse_invitation
from game.net.messages import Hello

async def watch(invitation):
    url, tls = f"wss://{invitation.addresses[0]}/", keys.client_context()
    async with connect(url, ssl=tls, proxy=None, max_size=None) as socket:
        secret, token = invitation.secret.hex(), secrets.token_hex(16)
        hello = Hello(secret=secret, token=token, name="", watches=True)
        await socket.send(hello.model_dump_json())
        async for _ in socket:
            pass

async def main():
    await asyncio.gather(*(watch(parse_invitation(sys.argv[1])) for _ in range(int(sys.argv[2]))))

with contextlib.suppress(KeyboardInterrupt):
    asyncio.run(main())
"""


def measure() -> Iterator[Measurement]:
    with (
        tempfile.TemporaryDirectory() as home,
        mock.patch.dict(os.environ, {HOME_VARIABLE: home, DISCOVERY_VARIABLE: "off"}),
    ):
        for name in ("pipeline", "tummple"):
            yield from _on_the_other_screen(name)
            yield _rejoining(name)
        yield from _with_watchers()


@contextlib.contextmanager
def _running(*arguments: str) -> Iterator[subprocess.Popen[str]]:
    with subprocess.Popen([sys.executable, *arguments], stdout=subprocess.PIPE, text=True) as child:
        try:
            yield child
        finally:
            child.send_signal(signal.SIGINT if os.name == "posix" else signal.SIGTERM)
            with contextlib.suppress(subprocess.TimeoutExpired):
                child.wait(5)
            child.kill()


@contextlib.contextmanager
def _hosted(name: str, players: str) -> Iterator[Invitation]:
    options = ["--players", players, "--listen", "127.0.0.1", "--port", "0", "--headless", "--json"]
    with _running("-m", "game.cli", "host", name, *options) as host:
        assert host.stdout
        yield parse_invitation(json.loads(host.stdout.readline())["invitation"])


@contextlib.contextmanager
def _joined(invitation: Invitation, name: str) -> Iterator[GameClient]:
    with (
        BadLine(invitation, DELAY_S) as line,
        contextlib.closing(join_game(line.invitation, name, uses_proxy=False)) as client,
    ):
        yield client


def _until(is_done: Callable[[], object], *clients: GameClient) -> None:
    deadline_s = time.monotonic() + 120
    while not is_done():
        assert time.monotonic() < deadline_s, [client.failure for client in clients]
        for client in clients:
            client.wait(0.001)


def _move(client: GameClient) -> float:
    """Gives the moment at which it was sent."""
    manager = client.game.manager
    action = bot_choice(manager.rules, bot_position(manager), manager.setup.game.bots["easy"])
    sent_s = time.perf_counter()
    client.act(manager.actor or 0, manager.line, [action])
    return sent_s


def _ms_beyond_the_line(sent_s: float) -> float:
    return 1000 * (time.perf_counter() - sent_s - 2 * DELAY_S)


def _on_the_other_screen(name: str) -> Iterator[Measurement]:
    """With the window at its own pace, until the move's animation begins."""
    with (
        menu_window(animation_speed=8) as app,
        _hosted(name, "open,open") as invitation,
        _joined(invitation, "Ann") as mover,
        _joined(invitation, "Bob") as other,
    ):

        def frame(elapsed_s: float = LONGEST_STEP_S) -> None:
            began_s = time.perf_counter()
            app.frame(elapsed_s)
            mover.poll()
            if not began_at:
                time.sleep(max(0.001, FRAME_S - (time.perf_counter() - began_s)))

        began_at: list[float] = []
        open_joined(app, other)
        while not isinstance(screen := app.top, PlayScreen):
            frame()
        taken_ms: list[float] = []
        drawn_ms: list[float] = []
        note_time = mock.Mock(side_effect=lambda: began_at.append(time.perf_counter()))
        with mock.patch.object(screen, "step_began", note_time):
            while len(drawn_ms) < MOVES and not screen.manager.result:
                began_at.clear()
                frame()
                if app.top is not screen:
                    app.pop()
                elif other.is_to_move:
                    _move(other)
                elif mover.is_to_move and screen.manager.line == mover.game.manager.line:
                    if screen.is_animating:
                        continue
                    began_at.clear()
                    sent_s = _move(mover)
                    while not began_at:
                        frame(FRAME_S)
                    drawn_ms.append(_ms_beyond_the_line(sent_s))
                    taken_ms.append(1000 * (began_at[0] - sent_s - 2 * DELAY_S))
    title = find_game(name).title
    what = f"{title}: a move begins to show, less the delay"
    yield Measurement(f"{what}, median", statistics.median(taken_ms), "ms", at_most=50)
    yield Measurement(f"{title}: the slowest of {len(taken_ms)}", max(taken_ms), "ms")
    yield Measurement(f"{title}: with that frame drawn, median", statistics.median(drawn_ms), "ms")


def _rejoining(name: str) -> Measurement:
    """With no copy left, so that every line of a game for four is fetched, checked and written."""
    with _hosted(name, "open,bot:easy,bot:easy,bot:easy") as invitation:
        with contextlib.closing(join_game(invitation, "Ann", uses_proxy=False)) as client:
            # It leaves without its goodbye, so that the host waits for it.
            with mock.patch.object(GameClient, "is_complete", False):
                while not (client.has_game and client.game.seed is not None):
                    client.wait(0.01)
                    if client.is_to_move:
                        _move(client)
            path: Path = client.game.writer.path
        path.unlink()
        started_s = time.perf_counter()
        with _joined(invitation, "Ann") as again:
            _until(lambda: again.has_game, again)
            taken_s = time.perf_counter() - started_s
    what = f"{find_game(name).title}: rejoining, and fetching all {len(again.copy.lines)} lines"
    return Measurement(what, taken_s, "s", at_most=1)


def _with_watchers() -> Iterator[Measurement]:
    with (
        _hosted("pipeline", "open,open") as invitation,
        _joined(invitation, "Ann") as ann,
        _joined(invitation, "Bob") as bob,
    ):

        def move_ms() -> float:
            _until(lambda: ann.has_game and bob.has_game, ann, bob)
            lines = ann.copy.lines, bob.copy.lines
            _until(
                lambda: len(lines[0]) == len(lines[1]) and any(c.is_to_move for c in pair), *pair
            )
            mover, other = pair if ann.is_to_move else pair[::-1]
            line, sent_s = other.game.manager.line, _move(mover)
            _until(lambda: other.game.manager.line > line, other)
            return _ms_beyond_the_line(sent_s)

        pair = ann, bob
        alone_ms = statistics.median(move_ms() for _ in range(2 * MOVES))
        with (
            _running("-c", _WATCHING, str(invitation), str(WATCHERS - 1)),
            BadLine(invitation) as line,
            contextlib.closing(join_game(line.invitation, watches=True, uses_proxy=False)),
        ):
            _until(lambda: ann.status.watchers == WATCHERS, *pair)
            line.fault = lambda to_host: "stall"
            watched_ms = statistics.median(move_ms() for _ in range(2 * MOVES))
            assert ann.status.watchers == WATCHERS
    yield Measurement("A move reaches the other player, less the delay, median", alone_ms, "ms")
    what = f"{WATCHERS} watchers, one of them stalled, add"
    yield Measurement(what, watched_ms - alone_ms, "ms", at_most=5)
