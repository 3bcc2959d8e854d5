"""Pipeline drawn from its state, for play, replay and exports alike."""

from collections.abc import Callable

from game.core.game import MatchSetup
from game.core.turns import Step
from game.core.words import initials
from game.desktop.common import theme
from game.desktop.common.inputs import Click, Drag, Drop, Hover, Input, Key, Leave, Wheel
from game.desktop.common.rect import Rect
from game.desktop.frontend.scene import Animation, Playback, Scene
from game.desktop.pipeline.art import layout as floor
from game.desktop.pipeline.art import palette
from game.desktop.pipeline.planning import targets as at
from game.desktop.pipeline.scene import hud, tooltips
from game.desktop.pipeline.scene.animations import PAUSE_S, Snapshot
from game.desktop.pipeline.scene.arrangement import NETWORK_ZONE
from game.desktop.pipeline.scene.hover_highlights import HeldGhost, tile_ghost
from game.desktop.pipeline.scene.target_highlights import TargetHighlights, draw_marks, load_labels
from game.desktop.pipeline.scene.tooltip_text import Note, explain
from game.desktop.pipeline.scene.viewport import PaneViewpoint, Viewport
from game.desktop.render.canvas import XY
from game.desktop.ui.controls import Control
from game.desktop.ui.painter import Ui
from game.desktop.ui.widgets import Button
from game.desktop.window.screen import App
from game.pipeline.actions import Action, Lay
from game.pipeline.network import Pipeline
from game.pipeline.oil import CRUDE, GRADE_NAMES
from game.pipeline.state import PipelineState

_BOOKMARK_KEYS = {str(number): name for number, name in enumerate(floor.BOOKMARKS, 1)}


class PipelineScene(Scene):
    buttons_top = 10
    hint_middle = 126

    def __init__(self, app: App, setup: MatchSetup) -> None:
        super().__init__(app, setup)
        self.viewport = Viewport(app, setup)
        self.stage = self.viewport.tabletop.stage
        self.pointer: XY | None = None
        # A table that is being played sets these five.
        self.marks = TargetHighlights()
        self.aiming: tuple[list[Pipeline], HeldGhost] | None = None
        self.advise: Callable[[at.Target], tooltips.ClickAdvice | None] = lambda target: (
            tooltips.ClickAdvice()
        )
        self.on_player: Callable[[int], object] = self.view_seat
        self.draw_guide: Callable[[Ui], None] = lambda ui: None
        self._suggested: tuple[at.Target, ...] = ()
        self._suggested_ghost: HeldGhost | None = None
        self._proposal: Playback | None = None
        self._is_in_motion = self._is_laying = False
        self._noted: tuple[object, Note | None] = None, None
        self._state = self.viewport.table.state
        self._bar = hud.TopBar(self.viewport.config, self._state, setup.names)

    @property
    def viewpoint(self) -> PaneViewpoint:
        return self.viewport.viewpoint

    @viewpoint.setter
    def viewpoint(self, viewpoint: PaneViewpoint) -> None:
        self.viewport.viewpoint = viewpoint

    @property
    def pointed(self) -> at.Target | None:
        if self.pointer is None:
            return None
        labels = load_labels(self.viewport.panes.network.room, self.marks)
        listed = (target for target, label in labels.items() if label.contains(*self.pointer))
        return next(listed, None) or self.viewport.target_at(*self.pointer)

    def layout(self) -> None:
        self.viewport.layout()

    def show(self, state: PipelineState) -> None:
        if state is not self._state:
            self._bar = hud.TopBar(self.viewport.config, state, self.setup.names)
        self._state, self._is_laying = state, False
        self._settle(self.viewport.still_of(state))

    def animation(self, step: Step) -> Animation:
        viewport = self.viewport
        after = viewport.still_of(step.after, seat=viewport.table.seat)
        animation = viewport.motion_to(after, step.events)
        animation.duration_s = max(animation.duration_s, PAUSE_S)
        self._is_in_motion = True
        viewport.lights.show(())
        return animation

    def propose(self, state: PipelineState, is_laying: bool) -> None:
        """Moves the pieces to where a plan would put them. The top bar keeps to the real game."""
        viewport, self._is_laying = self.viewport, is_laying
        after = viewport.still_of(state, is_laying)
        if state is viewport.table.state and (after.arrangement.seat, after.fit) == (
            viewport.table.seat,
            viewport.still.fit,
        ):
            return
        if after.arrangement.seat != viewport.table.seat or self.app.settings.reduced_motion:
            self._settle(after)
            return
        self._proposal = Playback(viewport.motion_to(after, ()), self.app.sounds)
        viewport.still, self._is_in_motion = after, False

    def view_seat(self, seat: int) -> None:
        viewport, state = self.viewport, self.viewport.table.state
        viewport.pinned_seat = None if seat == state.turn.seat else seat
        viewport.fit_network()
        self._settle(viewport.still_of(state, self._is_laying and seat == state.turn.seat))

    def update(self, elapsed_s: float) -> None:
        self.viewport.update(elapsed_s)
        if self._proposal:
            self._proposal.advance(elapsed_s * self.app.settings.animation_speed)
            if self._proposal.is_over:
                self._settle(self.viewport.still)
        if not self._is_in_motion:
            self._light()

    def suggest(self, state: PipelineState, action: Action | None) -> None:
        self._suggested = at.targets_of(state, action) if action else ()
        self._suggested_ghost = None
        if isinstance(action, Lay):
            self._suggested_ghost = tile_ghost(action.tile, action.place)
        if any(isinstance(each, at.PERSONAL) for each in self._suggested):
            self.view_seat(state.turn.seat)
        self.bring_into_sight(self._suggested)

    def bring_into_sight(self, targets: tuple[at.Target, ...]) -> None:
        viewport = self.viewport
        for target in targets[:1]:
            area = viewport.area_of(target)
            if area and viewport.screen_rect(target) is None:
                viewport.go_to("Upgrades" if floor.SHEET.overlaps(area) else "Overview")
                viewport.fit_network()

    def handle(self, event: Input) -> None:
        if isinstance(event, Hover | Click | Drop | Wheel):
            self.pointer = event.x, event.y
        elif isinstance(event, Leave | Drag):
            self.pointer = None
        elif isinstance(event, Key) and event.name in _BOOKMARK_KEYS:
            self.viewport.go_to(_BOOKMARK_KEYS[event.name])
        self.viewport.move_camera(event)

    def draw(self, ui: Ui) -> None:
        viewport = self.viewport
        self._draw_seams(ui)
        self._draw_headers(ui)
        if not (self._is_in_motion or any(pane.is_gliding for pane in viewport.panes)):
            self._draw_worker_initials(ui)
            draw_marks(ui, viewport, self.marks)
            for rect in filter(None, map(viewport.screen_rect, self._suggested)):
                ui.box(rect.inset(-3), theme.faded(theme.GOOD, 0.2), 9, None, theme.GOOD, 4)
        self._bar.draw(ui, self.on_player)
        self._draw_tabs(ui)
        self.draw_guide(ui)
        self._draw_note(ui)

    def _settle(self, still: Snapshot) -> None:
        self._proposal, self._is_in_motion = None, False
        self.viewport.settle(still)
        self._light()
        self.app.redraw()

    def _light(self) -> None:
        if self.aiming:
            self.viewport.lights.show(*self.aiming)
            return
        lit, pointed = [pipeline for pipeline, _ in self.marks.running], self.pointed
        network = self.viewport.table.player.network
        if (
            isinstance(pointed, at.NetworkCell)
            and pointed.spot
            and pointed.spot in network.pipeline_at
        ):
            lit = [network.pipeline_at[pointed.spot]]
        elif isinstance(pointed, at.NetworkCell) and pointed.cell in network.machines:
            lit = [line for line in network.attached if pointed.cell in line.machines]
        self.viewport.lights.show(lit, self._suggested_ghost)

    def _draw_seams(self, ui: Ui) -> None:
        """Only a camera that has moved shows where its picture ends."""
        board, network, _ = self.viewport.panes
        is_network_moved = network.view != network.home
        if is_network_moved or board.view != board.home:
            ui.box(Rect(board.frame.right - 3, 0, 6, ui.window.height), "#141c26")
        if is_network_moved:
            ui.box(
                Rect(network.frame.x, network.frame.bottom - 3, network.frame.width, 6), "#141c26"
            )
            fit = Button("Fit the network", self.viewport.fit_network, "target", key="f")
            fit.draw(
                ui, Rect(network.room.right - fit.width - 12, network.room.y + 4, fit.width, 36)
            )

    def _draw_worker_initials(self, ui: Ui) -> None:
        """A worker in a network needs none: it can only be its owner's."""
        if self._proposal:
            return
        for seat, name in enumerate(self.setup.names):
            _, _, pose, zone = self.viewport.table.worker(seat)
            head = Rect.around(pose.x, pose.y, pose.size, pose.size)
            if zone != NETWORK_ZONE and (rect := self.viewport.panes.screen_rect(head, pose.size)):
                ui.text(*rect.centre, initials(name), theme.SMALL, theme.INK, 750, "centre")

    def _draw_headers(self, ui: Ui) -> None:
        """The parts of the printed headers that change."""
        viewport, table = self.viewport, self.viewport.table
        ledger = viewport.panes.mat.screen_rect(table.spots[at.Ledger()])
        text, room = hud.ledger_text(table.player), ledger.width * 0.62
        ui.text(ledger.right - 9, ledger.centre[1], text, 15, palette.CREAM, 620, "right", room)
        pane = viewport.panes.network
        if pane.view != pane.home:
            return
        header = pane.screen_rect(floor.NETWORK_CARD._replace(height=floor.HEADER))
        name, y, x = self.setup.names[table.seat], header.centre[1], header.right - 200
        ui.text(
            header.x + 10,
            y,
            f"{name}'s network",
            17,
            palette.CREAM,
            680,
            max_width=x - header.x - 90,
        )
        ui.text(x - 4, y, "Longest", theme.SMALL, palette.CREAM, align="right")
        for colour, rated in table.longest.items():
            value, grade = (rated.value, rated.best_grade) if rated else (0, CRUDE)
            ui.picture(Rect.around(x + 13, y, 17, 17), palette.paint_chip, colour)
            end = ui.text(x + 25, y, str(value), theme.SMALL, palette.CREAM, theme.BOLD)
            ui.picture(Rect(end + 3, y - 6, 15, 12), palette.paint_bars, grade)
            makes = f"takes crude to {GRADE_NAMES[grade]}" if grade else "cannot refine crude"
            tip = f"The longest {colour} pipeline is worth {value}, and {makes}."
            ui.add(Control(Rect(x, header.y, 64, header.height), tip=tip))
            x += 65

    def _draw_tabs(self, ui: Ui) -> None:
        viewport = self.viewport
        seam = viewport.panes.board.frame.right
        left = max(8, seam - (floor.BOARD.width + 9) * viewport.panes.board.home.scale)
        left = max(6, min(left, seam - 840))
        bookmarks = {name: name for name in floor.BOOKMARKS}
        hud.draw_tabs(ui, left, bookmarks, viewport.bookmark, viewport.go_to)
        self._bar.draw_order(ui, seam - 9)
        names = dict(enumerate(self.setup.names))
        widest = (ui.window.right - seam - 210) / len(names)
        hud.draw_tabs(ui, seam + 9, names, viewport.table.seat, self.view_seat, widest)

    def _draw_note(self, ui: Ui) -> None:
        viewport, target = self.viewport, self.pointed
        if target is None or self._is_in_motion or not self._is_pointer_free():
            return
        if self._noted[0] != (viewport.table, target):
            self._noted = (viewport.table, target), explain(viewport.table, target)
        note, advice, rect = self._noted[1], self.advise(target), viewport.screen_rect(target)
        if advice is None or rect is None or not (note or any(advice)):
            return
        if isinstance(target, at.NetworkCell):
            rect = viewport.panes.network.room.moved(0, -6)
        else:
            ui.box(rect.inset(-2), "#ffffff24", 7, line="#ffffff", line_width=2)
        area = viewport.area_of(target)
        card = area and floor.card_around(area)
        clear_of = viewport.panes.screen_rect(card) if card else None
        tooltips.draw_note(ui, rect, clear_of, note or Note("An empty place"), advice)

    def _is_pointer_free(self) -> bool:
        return self.app.top.stage is self.stage and not any(
            p.is_gliding for p in self.viewport.panes
        )
