"""The position on view, the cameras on it, and what lies under each point of the screen."""

from collections.abc import Sequence
from typing import NamedTuple

from game.core.game import MatchSetup
from game.desktop.common.inputs import Drag, Input, Wheel
from game.desktop.common.rect import Rect
from game.desktop.frontend.scene import Animation
from game.desktop.pipeline.art import layout as floor
from game.desktop.pipeline.art.tile_art import PIPE_HEIGHT
from game.desktop.pipeline.planning import targets as at
from game.desktop.pipeline.scene.animations import Hold, Motion, Snapshot
from game.desktop.pipeline.scene.arrangement import Arrangement
from game.desktop.pipeline.scene.cameras import Panes, View
from game.desktop.pipeline.scene.hover_highlights import HoverHighlights
from game.desktop.pipeline.scene.network_fit import NetworkFit, ground_at, spot_point
from game.desktop.pipeline.scene.nodes import BoardNodes
from game.desktop.render.canvas import XY
from game.desktop.window.screen import App
from game.pipeline.events import Event, TilesTaken
from game.pipeline.rules import PipelineRules
from game.pipeline.state import PipelineState

ZOOM_PER_NOTCH = 1.22
# Pieces are picked at about half their height, since they lean north on the screen.
_PICK_HEIGHT = 4


class PaneViewpoint(NamedTuple):
    """Each view's scale is a multiple of the overview's, so that it suits any window."""

    board: View
    network: View
    pinned_seat: int | None


class Viewport:
    def __init__(self, app: App, setup: MatchSetup) -> None:
        self.app = app
        rules = setup.rules()
        assert isinstance(rules, PipelineRules)
        self.config, initial = rules.config, rules.initial()
        self._printed = floor.printed_spots(self.config, initial)
        self.tabletop = BoardNodes(self.config, initial, min(3.4, max(0.8, 1.85 * app.ui.scale)))
        self.lights = HoverHighlights(self.tabletop)
        self._window = app.ui.window
        self.panes = Panes.tiling(self._window)
        # The player in view is whoever's turn it is, unless another was asked for.
        self.pinned_seat: int | None = None
        self.still = self.still_of(initial)
        self._found: tuple[object, at.Target | None] = None, None

    @property
    def table(self) -> Arrangement:
        return self.still.arrangement

    # The position.

    def still_of(
        self, state: PipelineState, is_laying: bool = False, seat: int | None = None
    ) -> Snapshot:
        if seat is None:
            seat = state.turn.seat if self.pinned_seat is None else self.pinned_seat
        is_laying |= bool(state.turn.deeds_of(TilesTaken)) and seat == state.turn.seat
        fit = NetworkFit.of(state.players[seat].network, is_laying)
        return Snapshot(Arrangement(self.config, state, seat, self._printed), fit)

    def settle(self, still: Snapshot) -> None:
        self.still = still
        self.tabletop.clear_moving()
        self.tabletop.stand(still.arrangement.pieces)
        self.tabletop.set_fit(still.fit)

    def motion_to(self, after: Snapshot, events: Sequence[Event]) -> Animation:
        if self.app.settings.reduced_motion:
            return Hold(lambda: self.settle(after), events)
        return Motion(self.tabletop, self.still, after, events, self.lights.show)

    # The cameras.

    @property
    def viewpoint(self) -> PaneViewpoint:
        board, network = (
            p.view._replace(scale=p.view.scale / p.home.scale) for p in self.panes[:2]
        )
        return PaneViewpoint(board, network, self.pinned_seat)

    @viewpoint.setter
    def viewpoint(self, viewpoint: PaneViewpoint) -> None:
        self.pinned_seat = viewpoint.pinned_seat
        for pane, view in (
            (self.panes.board, viewpoint.board),
            (self.panes.network, viewpoint.network),
        ):
            pane.go_to(view._replace(scale=view.scale * pane.home.scale), is_at_once=True)
        self._aim()

    def layout(self) -> None:
        if self._window != self.app.ui.window:
            self._window = self.app.ui.window
            viewpoint, self.panes = self.viewpoint, Panes.tiling(self._window)
            self.viewpoint = viewpoint
        self._aim()

    def update(self, elapsed_s: float) -> None:
        for pane in self.panes:
            pane.update(elapsed_s)
        self._aim()

    @property
    def bookmark(self) -> str | None:
        pane = self.panes.board
        return next((name for name in floor.BOOKMARKS if self._view_of(name) == pane.aim), None)

    def go_to(self, bookmark: str) -> None:
        self.panes.board.go_to(self._view_of(bookmark), self.app.settings.reduced_motion)

    def fit_network(self) -> None:
        self.panes.network.go_to(self.panes.network.home, self.app.settings.reduced_motion)

    def move_camera(self, event: Input) -> None:
        if isinstance(event, Wheel) and (pane := self.panes.under(event.x, event.y)):
            if pane is not self.panes.mat:
                pane.zoom(ZOOM_PER_NOTCH**event.steps, (event.x, event.y))
        elif isinstance(event, Drag) and (pane := self.panes.under(*event.start)):
            pane.pan(event.dx, event.dy)
        self._aim()

    def _view_of(self, bookmark: str) -> View:
        pane, area = self.panes.board, floor.BOOKMARKS[bookmark]
        if area.width < floor.BOARD.width:
            return pane.fitting(area)
        return pane.home._replace(y=pane.home.y + area.y)

    def _aim(self) -> None:
        self.tabletop.stage.cameras = tuple(pane.camera for pane in self.panes)

    # Between the screen and the table.

    def grid_point(self, x: float, y: float) -> XY | None:
        """The point of the network's grid under a point of the screen, if there is one."""
        pane, fit = self.panes.network, self.still.fit
        point = pane.on_table(x, y, PIPE_HEIGHT * fit.side)
        is_inside = pane.frame.contains(x, y) and floor.NETWORK.contains(*point)
        return fit.on_grid(*point) if is_inside else None

    def target_at(self, x: float, y: float) -> at.Target | None:
        question = x, y, self.still, self.tabletop.stage.cameras
        if self._found[0] != question:
            self._found = question, self._search(x, y)
        return self._found[1]

    def _search(self, x: float, y: float) -> at.Target | None:
        pane = self.panes.under(x, y)
        if pane is None:
            return None
        point = pane.on_table(x, y, _PICK_HEIGHT)
        for target, area in reversed(self.table.spots.items()):
            if area.contains(*point):
                return target
        on_grid = self.grid_point(x, y)
        return ground_at(self.table.player.network, on_grid) if on_grid else None

    def area_of(self, target: at.Target) -> Rect | None:
        """On the table. None for what the position does not have."""
        fit, network = self.still.fit, self.table.player.network
        if isinstance(target, at.Berth):
            return fit.place_rect(target.place)
        if isinstance(target, at.NetworkCell):
            is_piped = target.spot in network.pipeline_at
            point = spot_point(network, target.spot) if target.spot and is_piped else target.cell
            return fit.cell_rect(*point)
        return self.table.spots.get(target)

    def screen_rect(self, target: at.Target) -> Rect | None:
        """None if it is out of sight."""
        area = self.area_of(target)
        if area and isinstance(target, at.NetworkCell | at.Berth):
            return self.panes.screen_rect(area, PIPE_HEIGHT * self.still.fit.side)
        return self.panes.screen_rect(area) if area else None
