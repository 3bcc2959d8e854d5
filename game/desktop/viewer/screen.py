"""The replay viewer: a recorded game under the controls of a video player."""

import functools
import itertools
import pickle
from pathlib import Path
from typing import Any

from game.catalog import find_game
from game.core.errors import BadInput
from game.core.records.reader import Record, read_record
from game.core.worker import Job
from game.desktop.common import theme
from game.desktop.common.inputs import Input, Key
from game.desktop.common.rect import Rect
from game.desktop.frontend import jobs
from game.desktop.frontend.new_game import PlayFromHere
from game.desktop.frontend.registry import find_frontend
from game.desktop.frontend.scene import BOTTOM_BAR_HEIGHT
from game.desktop.ui import widgets
from game.desktop.ui.painter import Ui
from game.desktop.ui.widgets import Button
from game.desktop.viewer.export_dialog import ExportDialog
from game.desktop.viewer.graph import GRAPH_HEIGHT, Graph
from game.desktop.viewer.jobs import measure_game
from game.desktop.viewer.panels import MoveList, draw_scrub_bar
from game.desktop.viewer.timeline import Timeline
from game.desktop.window.dialogs import Message
from game.desktop.window.screen import App, Screen

SPEEDS = (0.1, 0.25, 0.5, 1, 2, 4, 8)
FORWARDS, PAUSED, BACKWARDS = 1, 0, -1
ONE_FRAME_S = 1 / 30
_LIST_WIDTH = 440


def open_viewer(app: App, path: Path) -> None:
    try:
        app.push(Viewer(app, read_record(path, find_game)))
    except BadInput as problem:
        app.push(Message(app, "This record cannot be opened", str(problem)))


class Viewer(Screen):
    arrows_move_focus = False

    def __init__(self, app: App, record: Record) -> None:
        super().__init__(app)
        self.record = record
        self._frontend = find_frontend(record.setup.game.name)
        self.scene = self._frontend.scene(app, record.setup)
        self.stage = self.scene.stage
        self.timeline = Timeline(self.scene, record.setup, record.steps, app.sounds)
        self.direction = PAUSED
        self.speed: float = 1
        self.graph: Graph | None = None
        self.marks = {
            n: mark for n, s in enumerate(record.steps, 1) if (mark := self._frontend.mark(s))
        }
        self._moves = MoveList(self.timeline, self.marks, self.seek)
        self._open_panels: set[str] = set()
        self._hint_job: Job | None = None
        self.hint = ""
        # The last position has the most on it. Building that now keeps the first long seek quick.
        self.seek(len(record.steps))
        # Begin with the table laid.
        self.seek(len(list(itertools.takewhile(self._frontend.is_set_up, record.steps))))
        if record.file.warning:
            app.notify(record.file.warning)

    def seek(self, done: int) -> None:
        self._forget_hint()
        self.timeline.seek(done)

    def layout(self) -> None:
        self.scene.layout()

    def update(self, elapsed_s: float) -> None:
        self.scene.update(elapsed_s)
        if self.direction:
            if not self.timeline.advance(self.direction * self.speed * elapsed_s):
                self.direction = PAUSED
            self.app.redraw()

    def handle(self, event: Input) -> None:
        timeline = self.timeline
        match event:
            case Key("arrow_left" | "arrow_right" as name):
                self._step(FORWARDS if name == "arrow_right" else BACKWARDS)
            case Key("arrow_up" | "arrow_down" as name):
                self._change_speed(1 if name == "arrow_up" else -1)
            case Key("home" | "end" as name):
                self.seek(0 if name == "home" else len(timeline.steps))
            case Key("," | "." as name):
                self._run(PAUSED)
                timeline.advance(ONE_FRAME_S if name == "." else -ONE_FRAME_S)
            case _:
                self.scene.handle(event)

    def draw(self, ui: Ui) -> None:
        self.scene.draw(ui)
        window = ui.window
        bar = Rect(14, window.bottom - BOTTOM_BAR_HEIGHT + 2, window.width - 28, 82)
        track = Rect(bar.x + 22, bar.y + 4, bar.width - 44, 28)
        floor = bar.y - 10
        if self.graph and "Graph" in self._open_panels:
            floor -= GRAPH_HEIGHT + 10
            panel = Rect(bar.x, floor + 10, bar.width, GRAPH_HEIGHT)
            self.graph.draw(ui, panel, track, self.timeline.done)
        if "Moves" in self._open_panels:
            self._moves.draw(ui, Rect(bar.right - _LIST_WIDTH, 80, _LIST_WIDTH, floor - 80))
        ui.panel(bar)
        draw_scrub_bar(ui, track, self.timeline, self.marks, self.seek)
        self._draw_transport(ui, Rect(bar.x + 12, bar.y + 33, bar.width - 24, 42))
        widgets.button_row(ui, window.right - 14, self.scene.buttons_top, self._top_buttons(), 1)
        if self.hint:
            widgets.pill(ui, window.centre[0], self.scene.hint_middle, self.hint, "bulb")

    def _draw_transport(self, ui: Ui, row: Rect) -> None:
        def button(
            label: str, icon: str, act: Any, by: int, key: str = "", **frontend: Any
        ) -> Button:
            return Button(label, functools.partial(act, by), icon, key, icon_only=True, **frontend)

        is_running = self.direction != PAUSED
        play = ("Pause", "pause", PAUSED) if is_running else ("Play", "play", FORWARDS)
        buttons = [
            button("Step back", "previous", self._step, BACKWARDS),
            button(
                "Play backwards", "reverse", self._run, BACKWARDS, "j", is_on=self.direction < 0
            ),
            button(play[0], play[1], self._run, play[2], "space", is_primary=True),
            button("Step forward", "next", self._step, FORWARDS),
            button("Slower", "minus", self._change_speed, -1),
        ]
        x, y = widgets.button_row(ui, row.x, row.y, buttons).right + 34, row.centre[1]
        ui.text(x, y, f"{self.speed:g}×", weight=theme.BOLD, align="centre")
        faster = button("Faster", "plus", self._change_speed, 1)
        x = widgets.button_row(ui, x + 34, row.y, [faster]).right + 18
        ui.text(x, y, f"{self.timeline.begun} / {len(self.record.steps)}", colour=theme.MUTED)
        right = widgets.button_row(ui, row.right, row.y, self._panel_buttons(), 1).x
        ui.text(x + 110, y, self.timeline.caption, theme.HEADER, max_width=right - x - 126)

    def _panel_buttons(self) -> list[Button]:
        panels = (
            {"Graph": "graph", "Moves": "list"} if self._frontend.readings else {"Moves": "list"}
        )
        buttons = [
            Button(
                name,
                functools.partial(self._toggle, name),
                icon,
                name[0].lower(),
                is_on=name in self._open_panels,
            )
            for name, icon in panels.items()
        ]
        if self._frontend.hint:
            is_open = self.timeline.rules.actor(self.timeline.state) is not None
            why_not = "" if is_open else "Step to a position where a player decides."
            tip = "What the hard bot would do here."
            buttons.insert(0, Button("Hint", self._ask_for_hint, "bulb", "h", tip, why_not))
        return buttons

    def _top_buttons(self) -> list[Button]:
        tip = "Starts a new practice game from this position. The record stays as it is."
        return [
            Button("Play from here", self._play_from_here, tip=tip),
            Button("Export", self._export, "export"),
            Button("Close", self.back, "cross"),
        ]

    def _run(self, direction: int) -> None:
        self._forget_hint()
        if direction == FORWARDS and self.timeline.done == len(self.record.steps):
            self.seek(0)
        self.direction = direction

    def _step(self, direction: int) -> None:
        self.direction = PAUSED
        timeline = self.timeline
        self.seek(timeline.done + 1 if direction == FORWARDS else timeline.begun - 1)

    def _change_speed(self, notches: int) -> None:
        self.speed = SPEEDS[min(max(0, SPEEDS.index(self.speed) + notches), len(SPEEDS) - 1)]

    def _toggle(self, panel: str) -> None:
        self._open_panels ^= {panel}
        if panel == "Graph" and self.graph is None:
            graph = self.graph = Graph(len(self.record.steps), self.record.setup.names)
            arguments = self.record.file.path, self._frontend.readings
            self.submit(Job(measure_game, arguments, graph.add, self._failed, graph.add))

    def _ask_for_hint(self) -> None:
        self.direction = PAUSED
        self.seek(self.timeline.done)
        self.hint = "Thinking…"
        arguments = pickle.dumps(self.record.setup), self._frontend.hint, self.timeline.state
        self._hint_job = self.submit(Job(jobs.ask, arguments, self._hinted, self._failed))

    def _hinted(self, hint: tuple[Any, str]) -> None:
        action, self.hint = hint
        self.scene.suggest(self.timeline.state, action)

    def _forget_hint(self) -> None:
        if self.hint:
            self.app.worker.drop(self._hint_job)
            self.hint = ""
            self.scene.suggest(self.timeline.state, None)

    def _failed(self, failure: Exception) -> None:
        self._forget_hint()
        self.app.notify(str(failure))

    def _export(self) -> None:
        self.direction = PAUSED
        self.app.push(ExportDialog(self.app, self.record, self.timeline, self.speed))

    def _play_from_here(self) -> None:
        self.direction = PAUSED
        steps = self.record.steps[: self.timeline.done]
        self.app.push(PlayFromHere(self.app, self.record.setup, steps))
