"""Building in the sandbox."""

import functools
from dataclasses import replace
from pathlib import Path
from typing import cast

from game.blocks.pieces import Piece
from game.core.records.recorded_game import RecordedGame
from game.desktop.blocks.jobs import Stability
from game.desktop.blocks.prompts import (
    AIMING_CONTROLS,
    CAMERA_CONTROLS,
    draw_controls,
    draw_prompt_buttons,
    draw_verdict,
    ghost_colour,
)
from game.desktop.blocks.saving import save_position
from game.desktop.common import theme
from game.desktop.common.inputs import Click, Hover, Input, Key, Leave, Wheel
from game.desktop.play.screen import PlayScreen
from game.desktop.sandbox import jobs, panels
from game.desktop.sandbox.controller import FreeAim, Tool
from game.desktop.sandbox.direction import DirectionMark
from game.desktop.sandbox.files import LoadDialog, ask_to_save
from game.desktop.sandbox.scene import SandboxScene
from game.desktop.ui import widgets
from game.desktop.ui.painter import Ui
from game.desktop.ui.widgets import BUTTON_HEIGHT, Button
from game.desktop.window.screen import App
from game.lab.structures import Structure
from game.sandbox.actions import LayOut, LetGo, Pull
from game.sandbox.events import SandboxState
from game.sandbox.rules import SandboxRules
from physics import STILL_TABLE

_PULLING_CONTROLS = (("Click", "pull out"), ("Arrows", "choose a piece"), *CAMERA_CONTROLS)
_CHOOSING_KEYS = {"arrow_left": -1, "arrow_down": -1, "arrow_right": 1, "arrow_up": 1}


class SandboxScreen(PlayScreen):
    scene: SandboxScene
    keeps_empty_record = False

    def __init__(self, app: App, recorded_game: RecordedGame) -> None:
        super().__init__(app, recorded_game)
        self.tool, self.is_fixing = Tool.WIDE, False
        self.aim: FreeAim | None = None
        self.to_pull: Piece | None = None
        self.stability: Stability | None = None
        self.shoves = panels.ShovePanel()
        self._direction = DirectionMark(self.scene.stage)
        self._heading_deg = 0.0
        self._shows_stability = False
        self._file: Path | None = None

    @property
    def state(self) -> SandboxState:
        return cast(SandboxState, self.manager.state)

    @property
    def is_held(self) -> bool:
        """A structure that was laid out is held until the next action."""
        steps = self.manager.steps
        return bool(self.state.pieces) and isinstance(steps[-1].move.action, LayOut)

    def position_changed(self) -> None:
        self._take_tool(self.tool, self.is_fixing)
        self._measure_stability()

    def step_began(self) -> None:
        self._close_prompt()
        self._show_stability(None)

    def update(self, elapsed_s: float) -> None:
        super().update(elapsed_s)
        scene, ghost = self.scene, self.aim.ghost if self.aim else None
        if self.aim:
            scene.ghost.show(ghost.piece if ghost else None, ghost_colour(self.aim))
        scene.outline(scene.site.local_pieces((self.to_pull,))[0] if self.to_pull else None)
        is_level = scene.moment.shove == STILL_TABLE
        heading_deg = self.shoves.direction.value if self.state.pieces and is_level else None
        self._direction.show(heading_deg, scene.scale * scene.site.growth)

    def handle(self, event: Input) -> None:
        camera = self.scene.camera
        if self.aim and isinstance(event, Click) and event.button == "left":
            if self.aim.click(event, camera, self.app.settings.confirm_before_placing):
                self._put()
        elif self.aim and self.aim.handle(event, camera):
            self.scene.handle(Leave())
        elif self.tool is Tool.PULL:
            self._point_at_piece(event)
            self.scene.handle(event)
        # The wheel turns a brick, so it must not zoom while the last one still falls.
        elif not isinstance(event, Wheel) or event.ctrl:
            self.scene.handle(event)

    def why_no_undo(self) -> str:
        return super().why_no_undo() if self.can_act else ""

    def undo(self) -> None:
        """A fall that is still being worked out is called off, and that is all."""
        if self.can_act:
            super().undo()
        else:
            self._stop_work()
            self._catch_up()

    def buttons(self) -> list[Button]:
        overlay = Button(
            "Stability overlay", self._toggle_stability, "balance", "o", is_on=self._shows_stability
        )
        return [self.undo_button(), overlay, *super().buttons()]

    def draw_prompt(self, ui: Ui) -> None:
        tools = panels.draw_tools(ui, self.tool, self.is_fixing, self._take_tool)
        row = tools._replace(y=tools.bottom + 10, height=BUTTON_HEIGHT)
        for cell, button in zip(row.columns(3, 6), self._file_buttons(), strict=True):
            button.draw(ui, cell)
        self.shoves.draw(ui, lambda s: self.play(LetGo(s)), self._why_not(), self._weakest_button())
        draw_prompt_buttons(ui, self._prompt_buttons())
        is_pulling = self.tool is Tool.PULL
        draw_controls(ui, _PULLING_CONTROLS if is_pulling else AIMING_CONTROLS)
        if self.aim:
            draw_verdict(ui, self.aim, self.scene.camera)
        if note := self._note():
            y = ui.window.bottom - 120
            widgets.pill(ui, ui.window.centre[0], y, note, "balance", theme.MUTED)

    def _note(self) -> str:
        if self.stability:
            return self.stability.words
        if self.is_animating or not self.can_act:
            return ""
        if not self.state.pieces:
            return "Click on the mat to put a piece down, or load a structure."
        if self._shows_stability:
            return "Working out the forces…"
        return "The structure is held until you let go or change it." if self.is_held else ""

    def _why_not(self, needs_pieces: bool = True) -> str:
        if not self.can_act:
            return "Wait until all is at rest."
        return "The table is empty." if needs_pieces and not self.state.pieces else ""

    def _file_buttons(self) -> list[Button]:
        clear, tip = functools.partial(self.play, LayOut(())), "Undo brings it all back."
        return [
            Button("Load", self._ask_to_load, key="ctrl+o", why_not=self._why_not(False)),
            Button("Save", self._ask_to_save, key="ctrl+s", why_not=self._why_not()),
            Button("Clear", clear, tip=tip, why_not=self._why_not()),
        ]

    def _weakest_button(self) -> Button:
        margin = self.stability.margin if self.stability else None
        why_not = "The stability overlay finds it, for a structure that stands."
        if margin is None or margin.towards_deg is None:
            return Button("The weakest way", self.app.redraw, "target", why_not=why_not)
        aim = functools.partial(
            setattr, self.shoves.direction, "value", round(margin.towards_deg) % 360
        )
        return Button("The weakest way", aim, "target", tip="Where the least tilt moves something.")

    def _prompt_buttons(self) -> list[Button]:
        if self.tool is Tool.PULL:
            label, act, why_not = (
                "Pull it out",
                self._pull,
                "" if self.to_pull else "Choose a piece.",
            )
        else:
            is_legal = self.aim and self.aim.is_legal
            label, act, why_not = (
                "Place",
                self._put,
                "" if is_legal else "First aim at a free place.",
            )
        main = Button(label, act, "check", "enter", why_not=why_not, is_primary=True)
        if not (self.is_held and self.can_act):
            return [main]
        let_go = Button("Let go", functools.partial(self.play, LetGo()), "play")
        if self.to_pull or (self.aim and self.aim.is_pinned):
            return [let_go, main]
        return [
            replace(let_go, key="enter", is_primary=True),
            replace(main, key="", is_primary=False),
        ]

    def _take_tool(self, tool: Tool, is_fixing: bool) -> None:
        self._close_prompt()
        self.tool, self.is_fixing = tool, is_fixing
        if self.is_animating or not self.can_act:
            return
        if tool is not Tool.PULL:
            rules, site = cast(SandboxRules, self.manager.rules), self.scene.site
            self.aim = FreeAim(rules, self.state, site, tool, is_fixing, self._heading_deg)
        pointer = self.app.ui.pointer
        if pointer and not self.app.ui.controls.at(*pointer):
            self.handle(Hover(*pointer))

    def _close_prompt(self) -> None:
        if self.aim:
            self._heading_deg = self.aim.place.heading_deg
        self.aim = self.to_pull = None
        self.scene.ghost.show(None)

    def _put(self) -> None:
        if self.aim and (put := self.aim.put()):
            self.play(put)

    def _point_at_piece(self, event: Input) -> None:
        pieces = self.state.pieces
        if self.is_animating or not self.can_act or not pieces:
            return
        match event:
            case Hover(x, y):
                self.to_pull = self.scene.piece_at(x, y)
            case Click(x, y, "left"):
                self.to_pull = self.scene.piece_at(x, y)
                self._pull()
            case Key(name) if name in _CHOOSING_KEYS:
                index = pieces.index(self.to_pull) + _CHOOSING_KEYS[name] if self.to_pull else -1
                self.to_pull = pieces[index % len(pieces)]

    def _pull(self) -> None:
        if self.to_pull:
            self.play(Pull(self.to_pull.id))

    def _toggle_stability(self) -> None:
        self._shows_stability = not self._shows_stability
        self._show_stability(None)
        self._measure_stability()

    def _measure_stability(self) -> None:
        if self._shows_stability and self.state.pieces and self.can_act and not self.is_animating:
            question = functools.partial(jobs.stability_on, self.scene.site)
            self.ask(question, self._show_stability)

    def _show_stability(self, stability: Stability | None) -> None:
        self.stability = stability if self._shows_stability else None
        self.scene.stability.show(self.scene.site.local_pieces(self.state.pieces), self.stability)

    def _ask_to_save(self) -> None:
        ask_to_save(self.app, self._file, self.recorded_game.writer.path, self._save)

    def _save(self, path: Path) -> None:
        save_position(path, self.scene.config, self.state)
        self._file = path
        self.app.notify(f"Saved {path}")

    def _ask_to_load(self) -> None:
        self.app.push(LoadDialog(self.app, self.scene.config, self._file, self._lay_out))

    def _lay_out(self, structure: Structure) -> None:
        self.play(LayOut(structure.pieces))
