"""The sandbox drawn from its state. It also shows the falls that the lab records."""

import contextlib
import functools
import itertools
import math
from collections.abc import Iterable

import numpy as np
from panda3d.core import Quat, Vec3

from game.blocks.film import Frame, unpack
from game.blocks.pieces import Piece
from game.blocks.stack import Stack, stack_of
from game.core.game import MatchSetup
from game.core.turns import Step
from game.desktop.blocks.aiming import hit_under
from game.desktop.blocks.mat import scale_of
from game.desktop.blocks.tabletop import Tabletop, lighting_for
from game.desktop.common.inputs import Hover, Input
from game.desktop.common.rect import Rect
from game.desktop.frontend.scene import Animation
from game.desktop.render.materials import SHADOW_MASK
from game.desktop.sandbox import hud
from game.desktop.sandbox.animations import Falling, LayingOut, SandboxMoment
from game.desktop.sandbox.fixed import FixedNodes
from game.desktop.sandbox.framing import Framing
from game.desktop.sandbox.mat_placement import MatPlacement, bounds_of
from game.desktop.ui.painter import Ui
from game.desktop.window.screen import App
from game.sandbox.actions import LayOut, LetGo, Pull, Put
from game.sandbox.events import SandboxState
from physics import Vector


class SandboxScene(Tabletop):
    orbit: Framing

    def __init__(self, app: App, setup: MatchSetup) -> None:
        super().__init__(app, setup)
        self.scale = scale_of(self.config)
        self.orbit = Framing(self.scale)
        self.site = MatPlacement()
        self.moment = SandboxMoment(SandboxState())
        self._at_rest = self.moment.state
        self._fixed = FixedNodes(self.tray)
        self._pointed: tuple[Rect, Piece] | None = None
        self._table_surface_mm = self.table_surface.get_z()
        self._mat_corners = list(itertools.product(*np.array(self.mat.get_tight_bounds()).T))
        self._swayed: object = None
        self.mat.show(SHADOW_MASK)

    @property
    def structure(self) -> Stack:
        """What is at rest on the table, in the site's coordinates."""
        return stack_of(self.config, self.site.local_pieces(self._at_rest.pieces))

    def show(self, state: SandboxState) -> None:
        self._show(state, is_new=_make_up(state) != _make_up(self._at_rest))

    def animation(self, step: Step) -> Animation:
        action = step.move.action
        if isinstance(action, LayOut):
            return LayingOut(functools.partial(self._show, is_new=True), step.after)
        self._take_in((*step.before.pieces, *step.after.pieces), is_new=False)
        falling = self.live_animation(step.before, action)
        # Damaged keyframes cost only the motion: the events still say how it ended.
        with contextlib.suppress(ValueError):
            for frame in _frames(step):
                falling.add(frame)
        falling.complete(step)
        return falling

    def live_animation(self, state: SandboxState, action: Put | Pull | LetGo) -> Falling:
        return Falling(self._present, state, action, self.app.settings.reduced_motion)

    def handle(self, event: Input) -> None:
        super().handle(event)
        self._pointed = None
        is_still = self.moment == SandboxMoment(self._at_rest)
        if isinstance(event, Hover) and is_still and (piece := self.piece_at(event.x, event.y)):
            self._pointed = Rect.around(event.x, event.y, 40, 50), piece

    def piece_at(self, x: float, y: float) -> Piece | None:
        hit = hit_under(self.structure, self.camera, x, y)
        return self._at_rest.pieces[hit.index] if hit else None

    def draw(self, ui: Ui) -> None:
        hud.draw_heading(ui, self.moment.state)
        hud.draw_shove(ui, self.moment)
        if self._pointed:
            hud.draw_piece_note(ui, *self._pointed)

    def _show(self, state: SandboxState, is_new: bool) -> None:
        is_first_sight = not self._at_rest.pieces and len(state.pieces) > 1
        self._at_rest, self._pointed = state, None
        self._take_in(state.pieces, is_new, at_once=is_first_sight)
        self._present(SandboxMoment(state))

    def _take_in(self, pieces: Iterable[Piece], is_new: bool, at_once: bool = False) -> None:
        """New pieces get a mat that takes them. Pieces that merely fall may spill over its edge."""
        bounds, before = bounds_of(self.config, pieces), self.site
        if is_new or not before.is_near(bounds, self.scale):
            self.site = before.fitted_to(bounds, self.scale)
        site = self.site
        self.orbit.take_in_bounds(None if bounds is None else np.array([*map(site.local, bounds)]))
        if site != before:
            self.mat.set_scale(site.growth)
            self.table_surface.set_scale(max(1, site.growth / 4))
            self.stage.lighting = lighting_for(self.scale * site.growth)
        if at_once or (site.x_mm, site.y_mm) != (before.x_mm, before.y_mm):
            self.orbit.glide(math.inf)
            self.update(0)

    def _present(self, moment: SandboxMoment) -> None:
        self.moment = moment
        pieces = self.site.local_pieces(moment.state.pieces)
        moving = {
            piece_id: placement._replace(at_mm=self.site.local(placement.at_mm))
            for piece_id, placement in moment.moving.items()
        }
        self.show_pieces([piece for piece in pieces if not piece.fixed], moving)
        if self._fixed.show(pieces):
            self.stage.changed()
        self._sway(moment, [placement.at_mm for placement in moving.values()])

    def _sway(self, moment: SandboxMoment, moving_mm: list[Vector]) -> None:
        """Tilts the mat like a tray. The camera goes with it, so the walnut seems to sink."""
        shove, growth = moment.shove, self.site.growth
        dip = _towards(shove.tilt_towards_deg)
        on_tray = [np.multiply(corner, growth) for corner in self._mat_corners] + moving_mm
        reach_mm = max(dip.x * x + dip.y * y for x, y, _ in on_tray)
        sunk_mm = reach_mm * math.sin(math.radians(moment.tilt_deg))
        swayed = moment.tilt_deg, moment.jolt_mm, sunk_mm, self.site
        if swayed == self._swayed:
            return
        self._swayed = swayed
        turn = Quat()
        turn.set_from_axis_angle(moment.tilt_deg, Vec3.up().cross(dip))
        self.tray.set_pos_quat(_towards(shove.bump_towards_deg) * moment.jolt_mm, turn)
        self.table_surface.set_z(self._table_surface_mm * growth - sunk_mm)
        self.stage.changed()


def _make_up(state: SandboxState) -> list[tuple[int, Vector]]:
    return [(piece.id, piece.size_mm) for piece in state.pieces]


def _towards(heading_deg: float) -> Vec3:
    return Vec3(math.cos(math.radians(heading_deg)), math.sin(math.radians(heading_deg)), 0)


def _frames(step: Step) -> Iterable[Frame]:
    stages = step.move.outcome.stages if step.move.outcome else ()
    return (frame for stage in stages for frame in unpack(stage.film))
