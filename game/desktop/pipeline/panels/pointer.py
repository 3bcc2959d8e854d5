"""A person's prompt on the table: it turns the pointer into picks, and shows the plan."""

import functools
from collections.abc import Callable

from game.desktop.common.inputs import Click, Input, Key, Wheel
from game.desktop.common.rect import Rect
from game.desktop.pipeline.art.tile_art import paint_tile
from game.desktop.pipeline.panels import prompt_bar
from game.desktop.pipeline.panels.aiming import NetworkAim, aim_at, aimed_target
from game.desktop.pipeline.planning import targets as at
from game.desktop.pipeline.planning.controller import Controller, Offer
from game.desktop.pipeline.planning.options import priced_label
from game.desktop.pipeline.planning.plan import Plan
from game.desktop.pipeline.scene import tooltips
from game.desktop.pipeline.scene.scene import PipelineScene
from game.desktop.pipeline.scene.target_highlights import TargetHighlights, marks_of
from game.desktop.ui import widgets
from game.desktop.ui.painter import Ui
from game.desktop.window.screen import App
from game.pipeline.names import Space
from game.pipeline.tiles import TURNS

_TURN_KEYS = {"r": 1, "e": 1, "q": -1}


class PointerInput:
    def __init__(
        self,
        app: App,
        scene: PipelineScene,
        controller: Controller,
        refuse: Callable[[str], None],
    ) -> None:
        self.controller = controller
        self.turns = 0
        self.menu: prompt_bar.OptionMenu | None = None
        self._app, self._scene, self._refuse = app, scene, refuse
        self._offers: dict[at.Target, Offer] = {}
        self._marks = TargetHighlights()
        self._aim: NetworkAim | None = None
        # With "confirm before placing": the place of the first click.
        self._pinned: at.Berth | at.NetworkCell | None = None
        self._was_at_upgrades = False

    @property
    def plan(self) -> Plan:
        return self.controller.plan

    @property
    def _is_own_view(self) -> bool:
        return self._scene.viewport.table.seat == self.plan.start.turn.seat

    def adopt(self, plan: Plan) -> None:
        before = self.plan
        self.controller.adopt(plan)
        if isinstance(plan.held, at.DisplaySlot) and plan.held != before.held:
            self.turns = self._turns_as_it_lay(before, plan.held)
        self._app.sounds.play("coins" if plan.cost != before.cost else "tap", 0.5)
        self.show()

    def show(self) -> None:
        """Brings the table into line with the plan."""
        plan, viewport = self.plan, self._scene.viewport
        self.menu = self._aim = self._pinned = viewport.pinned_seat = None
        self._offers, self._marks = {}, marks_of(plan)
        self._scene.propose(plan.shown, is_laying=bool(plan.held_tile or plan.tried))
        is_at_upgrades = plan.state.turn.space is Space.UPGRADES
        if is_at_upgrades != self._was_at_upgrades:
            self._was_at_upgrades = is_at_upgrades
            viewport.go_to("Upgrades" if is_at_upgrades else "Overview")
        self.update()

    def update(self) -> None:
        scene, plan = self._scene, self.plan
        may_aim = plan.held and self._is_own_view and not isinstance(scene.pointed, at.HandTile)
        point = scene.viewport.grid_point(*scene.pointer) if scene.pointer and may_aim else None
        target = self._pinned or (aimed_target(plan, point, self.turns) if point else None)
        if target != (self._aim and self._aim.target):
            self._aim = aim_at(self.controller, target) if target else None
            self._app.redraw()
        scene.aiming = (self._aim.pipelines, self._aim.ghost) if self._aim else None
        scene.marks = self._marks if self._is_own_view else TargetHighlights(self._marks.areas)
        scene.advise = self._advice

    def put_away(self) -> None:
        scene, self.menu, self._aim = self._scene, None, None
        scene.marks, scene.aiming, scene.advise = (
            TargetHighlights(),
            None,
            lambda target: tooltips.ClickAdvice(),
        )

    def handle(self, event: Input) -> None:
        turn = self._turn_by(event) if self.plan.held_tile else 0
        if turn:
            self.turns, self._pinned = (self.turns + turn) % len(TURNS), None
        else:
            self._scene.handle(event)
        if isinstance(event, Click) and not turn and event.button != "middle":
            self._click(event)
        self.update()

    def draw(self, ui: Ui) -> None:
        tile, pointer = self.plan.held_tile, self._scene.pointer
        if self._aim:
            room = self._scene.viewport.panes.network.room
            tooltips.draw_changes(ui, room, self._aim.changes, self._aim.why_not)
            if self._pinned:
                widgets.pill(ui, room.centre[0], room.y + 60, "Click it again to place it")
        elif tile and pointer and not isinstance(self._scene.pointed, at.DisplaySlot):
            ui.picture(Rect(pointer[0] + 6, pointer[1] - 76, 80, 80), paint_tile, tile, self.turns)
        if self.menu:
            self.menu.draw(ui)

    def _turn_by(self, event: Input) -> int:
        if isinstance(event, Wheel) and not event.ctrl:
            return -event.steps
        if isinstance(event, Click) and event.button == "right":
            return 1
        return _TURN_KEYS.get(event.name, 0) if isinstance(event, Key) else 0

    def _turns_as_it_lay(self, before: Plan, source: at.DisplaySlot) -> int:
        for tried in before.tried:
            if tried.source == source:
                return tried.laid.place.turns
        area = self._scene.viewport.area_of(source)
        return int(area is not None and area.height > area.width)

    def _click(self, event: Click) -> None:
        if self.menu:
            self.menu = None
            return
        target = self._clicked()
        if target is None:
            return
        offer = self._offer(target)
        if offer.default and (event.button == "left" or len(offer.options) == 1):
            self.adopt(offer.default.plan)
        elif offer.options:
            entries = [
                (priced_label(self.plan, option), functools.partial(self.adopt, option.plan))
                for option in offer.options
            ]
            self.menu = prompt_bar.OptionMenu((event.x, event.y), entries)
        elif offer.why_not:
            self._refuse(offer.why_not)

    def _clicked(self) -> at.Target | None:
        """None for a click that only aims."""
        pinned, self._pinned = self._pinned, None
        self.update()
        if self._aim is None:
            return self._scene.pointed
        target = self._aim.target
        if self._app.settings.confirm_before_placing and target != pinned and not self._aim.why_not:
            self._pinned = target
            return None
        return target

    def _offer(self, target: at.Target) -> Offer:
        if isinstance(target, at.PERSONAL) and not self._is_own_view:
            name = self._scene.setup.names[self._scene.viewport.table.seat]
            return Offer((), f"You are looking at {name}'s things. Your own tab leads back.")
        if target not in self._offers:
            self._offers[target] = self.controller.offer(target)
        return self._offers[target]

    def _advice(self, target: at.Target) -> tooltips.ClickAdvice | None:
        """None keeps the note away altogether."""
        if self.menu or self._aim:
            return None
        if isinstance(target, at.PERSONAL) and not self._is_own_view:
            return tooltips.ClickAdvice()
        offer = self._offer(target)
        if offer.default is None:
            return tooltips.ClickAdvice(
                "Click to choose how." if offer.options else "", offer.why_not
            )
        more = " Right-click for other ways." if len(offer.options) > 1 else ""
        return tooltips.ClickAdvice(
            f"{priced_label(self.plan, offer.default)}.{more}", offer.why_not
        )
