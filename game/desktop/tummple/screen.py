"""Playing tummple! with the mouse."""

import functools
import itertools
from typing import cast

from game.blocks.placement import Place
from game.core.records.recorded_game import RecordedGame
from game.core.words import listed
from game.desktop.blocks.aiming import Aim
from game.desktop.blocks.jobs import Stability, stability
from game.desktop.blocks.prompts import (
    AIMING_CONTROLS,
    CAMERA_CONTROLS,
    draw_controls,
    draw_prompt_buttons,
    draw_verdict,
    ghost_colour,
)
from game.desktop.common import theme
from game.desktop.common.inputs import Click, Hover, Input, Leave, Wheel
from game.desktop.play.result import ResultDialog
from game.desktop.play.screen import PlayScreen
from game.desktop.tummple import jobs, prompts
from game.desktop.tummple.controller import Arranger
from game.desktop.tummple.scene import TummpleScene
from game.desktop.ui import widgets
from game.desktop.ui.painter import Ui
from game.desktop.ui.widgets import Button
from game.desktop.window.dialogs import Message
from game.desktop.window.screen import App
from game.tummple.actions import Action, ArrangeBase
from game.tummple.base import base_pieces
from game.tummple.commentary import ending_words
from game.tummple.events import GameEnded, KnockedOut, KnockoutBegan, PiecesTaken
from game.tummple.state import Phase, TummpleState


class TummpleScreen(PlayScreen):
    scene: TummpleScene

    def __init__(self, app: App, recorded_game: RecordedGame) -> None:
        super().__init__(app, recorded_game)
        self.aim: Aim | None = None
        self.arranger: Arranger | None = None
        self._heading_deg = 0.0
        self._requests = itertools.count()
        self._layouts_scroll = widgets.Scroll()
        self._shows_stability = False
        self._stability: Stability | None = None
        self._steps_told = len(self.manager.steps)

    @property
    def state(self) -> TummpleState:
        return cast(TummpleState, self.manager.state)

    def position_changed(self) -> None:
        self._close_prompt()
        self._requests = itertools.count()
        state, rules = self.state, self.scene.rules
        if self.can_act and state.phase is Phase.BASE:
            self.arranger = Arranger(rules.config)
        elif self.can_act:
            ghost_of = functools.partial(rules.ghost, state)
            tower = rules.structure(state)
            self.aim = Aim(tower, ghost_of, state.shapes[0], self._heading_deg, tower.refusals)
            pointer = self.app.ui.pointer
            if pointer and not self.app.ui.controls.at(*pointer):
                self.aim.handle(Hover(*pointer), self.scene.camera)
        self._measure_stability()
        self._tell_news()

    def step_began(self) -> None:
        self._close_prompt()

    def update(self, elapsed_s: float) -> None:
        super().update(elapsed_s)
        self.scene.thinking_seat = self.thinking_seat
        if self.aim:
            self.scene.ghost.show(
                self.aim.ghost.piece if self.aim.ghost else None, ghost_colour(self.aim)
            )
        elif self.arranger:
            self.scene.show_base(self.arranger.arrangement)
            self.scene.outline(base_pieces(self.scene.config, self.arranger.arrangement)[1])

    def handle(self, event: Input) -> None:
        prompt, camera = self.aim or self.arranger, self.scene.camera
        if self.aim and isinstance(event, Click) and event.button == "left":
            if place := self.aim.click(event, camera, self.app.settings.confirm_before_placing):
                self._place(place)
        elif prompt and prompt.handle(event, camera):
            self.scene.handle(Leave())
        # The wheel turns a brick, so it must not zoom when a turn has just ended.
        elif not isinstance(event, Wheel) or event.ctrl or self.manager.result:
            self.scene.handle(event)

    def buttons(self) -> list[Button]:
        if not self.manager.setup.practice:
            return super().buttons()
        overlay = Button(
            "Stability overlay", self._toggle_stability, "balance", "o", is_on=self._shows_stability
        )
        return [self.undo_button(), overlay, *super().buttons()]

    def draw_prompt(self, ui: Ui) -> None:
        if self.aim:
            self._draw_aiming(ui, self.aim)
        elif arranger := self.arranger:
            prompts.draw_layouts(ui, arranger, self._layouts_scroll)
            use = Button(
                "Use this base",
                lambda: self.play(arranger.arrangement),
                "check",
                "enter",
                is_primary=True,
            )
            draw_prompt_buttons(ui, [use])
            draw_controls(ui, prompts.ARRANGING_CONTROLS)
        else:
            if self.manager.result and not self.is_animating:
                result = Button("Show the result", self.show_result, key="enter", is_primary=True)
                draw_prompt_buttons(ui, [result])
            draw_controls(ui, CAMERA_CONTROLS)
        if self._stability:
            y = ui.window.bottom - 120
            widgets.pill(ui, ui.window.centre[0], y, self._stability.words, "balance", theme.MUTED)

    def show_hint(self, action: Action, reason: str) -> None:
        self.hint_reason = reason
        if self.aim and isinstance(action, Place):
            self.aim.pin(action)
        elif self.arranger and isinstance(action, ArrangeBase):
            self.arranger.choose(action)

    def show_result(self) -> None:
        ended = next(e for e in self.manager.steps[-1].events if isinstance(e, GameEnded))
        note = ending_words(ended, self.manager.setup.names)
        if self.state.knockout_round:
            note += " The counts are those from before the knockout."
        self.app.push(ResultDialog(self.app, self.recorded_game, note))

    def _draw_aiming(self, ui: Ui, aim: Aim) -> None:
        if len(self.state.shapes) > 1:
            prompts.draw_attitudes(ui, self.state.shapes, aim.place.shape, aim.choose)
        why_not = "" if aim.is_legal else "First aim at a legal place."
        show = Button(
            "Show a legal place", self._find_legal_place, "target", "l" if aim.is_legal else "enter"
        )
        place = Button(
            "Place",
            lambda: self._place(aim.place),
            "check",
            "enter" if aim.is_legal else "",
            why_not=why_not,
            is_primary=True,
        )
        draw_prompt_buttons(ui, [show, place])
        draw_controls(ui, AIMING_CONTROLS)
        draw_verdict(ui, aim, self.scene.camera)

    def _place(self, place: Place) -> None:
        if self.aim and self.aim.ghost and self.aim.ghost.refusal:
            self.app.sounds.play("refusal")
        else:
            self._heading_deg = place.heading_deg
            self.play(place)

    def _find_legal_place(self) -> None:
        if aim := self.aim:
            question = functools.partial(jobs.legal_place, aim.place, next(self._requests))
            self.ask(question, lambda place: aim.pin(place) if place else None)

    def _close_prompt(self) -> None:
        self.aim = self.arranger = None
        self.scene.ghost.show(None)
        self.scene.outline(None)
        self._show_stability(None)

    def _toggle_stability(self) -> None:
        self._shows_stability = not self._shows_stability
        self._show_stability(None)
        self._measure_stability()

    def _measure_stability(self) -> None:
        is_worth_it = self.state.pieces and (self.can_act or self.manager.result)
        if self._shows_stability and is_worth_it and not self.is_animating:
            self.ask(stability, self._show_stability)

    def _show_stability(self, stability: Stability | None) -> None:
        self._stability = stability if self._shows_stability else None
        self.scene.stability.show(self.state.pieces, self._stability)

    def _tell_news(self) -> None:
        """Says what a collapse cost, and stops the game for the start of a knockout."""
        news, self._steps_told = self.manager.steps[self._steps_told :], len(self.manager.steps)
        setup = self.manager.setup
        for step in news:
            told = self.manager.rules.describe(
                step.before, step.move.action, step.events, setup.names
            )
            knockouts = [event for event in step.events if isinstance(event, KnockoutBegan)]
            if knockouts and not self.manager.result and not all(p.bot for p in setup.players):
                self._announce_knockout(knockouts[0], step.events)
            elif any(isinstance(event, PiecesTaken | KnockoutBegan) for event in step.events):
                self.app.notify(told)

    def _announce_knockout(self, knockout: KnockoutBegan, events: tuple[object, ...]) -> None:
        names = self.manager.setup.names
        out = [f"{names[event.seat]} is out. " for event in events if isinstance(event, KnockedOut)]
        players = listed([names[seat] for seat in knockout.seats])
        text = (
            f"{''.join(out)}{players} {'play on' if out else 'tie for the fewest bricks'}.\n"
            "Every hand goes back into the box, and the structure stays as it is. "
            "The first of them to knock a brick down is out."
        )
        self.app.push(Message(self.app, f"Knockout round {self.state.knockout_round}", text))
