"""The forces overlay: arrows to one scale, their sizes, and the pieces that give way first."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from panda3d.core import NodePath

from game.blocks.config import BlocksConfig
from game.blocks.pieces import Piece
from game.core.errors import RunFailed
from game.core.worker import Job
from game.desktop.blocks import measuring, shape_meshes
from game.desktop.blocks.jobs import Loading, Stability, stability_of
from game.desktop.blocks.measuring import ForceArrow
from game.desktop.blocks.overlays import WEAKEST, put_outline
from game.desktop.blocks.pose_tracks import Placement
from game.desktop.common import theme
from game.desktop.render.materials import Finish, Material, put
from game.desktop.render.stage import Stage
from game.desktop.window.screen import App
from physics import Vector
from physics.vectors import DOWN, as_vector

PUSH, WEIGHT = "#3fc6ff", "#ff7a2e"

_X_RAY = 1
# Of the longest arrow's length.
_SHAFT_SHARE, _SHORTEST_SHARE = 1 / 70, 1e-4


class ForceOverlay:
    """Follows the pieces that are shown, and asks the worker whenever they have come to a stop."""

    def __init__(self, app: App, stage: Stage, parent: NodePath, config: BlocksConfig) -> None:
        self.node = parent.attach_new_node("forces")
        self.is_on = self.at_once = False
        self.gravity: Vector = DOWN
        self.in_plane_xz = self.is_shaken = False
        self.stability: Stability | None = None
        self.problem = ""
        self.arrows: list[ForceArrow] = []
        self.mm_per_n = 1.0
        self._app, self._stage, self._config = app, stage, config
        self._chosen: frozenset[int] = frozenset()
        self._shown: tuple[Sequence[Piece], Mapping[int, Placement]] = (), {}
        self._has_changed = False
        self._asked: Loading | None = None
        self._job: Job | None = None

    @property
    def words(self) -> str:
        if self.stability:
            return self.stability.words
        if not self._shown[0]:
            return "The table is empty."
        return self.problem or ("Working out the forces…" if self._job else "Pieces are moving.")

    def switch(self, is_on: bool, at_once: bool = False) -> None:
        self.at_once = at_once
        if is_on != self.is_on:
            self.is_on = is_on
            self._forget()

    def follow(self, pieces: Sequence[Piece], moving: Mapping[int, Placement]) -> None:
        """Call it when the pieces that are shown have changed."""
        self._shown, self._has_changed = (pieces, moving), True
        self._forget()

    def show(self, pieces: Sequence[Piece], found: Stability | None) -> None:
        self._mark(found)

    def choose(self, ids: frozenset[int]) -> None:
        """With some pieces chosen, it shows their weight and only the forces on them."""
        if ids != self._chosen:
            self._chosen = ids
            self._mark(self.stability)

    def update(self) -> None:
        has_changed, self._has_changed = self._has_changed, False
        if not (self.is_on and self._shown[0]) or self._job or (has_changed and not self.at_once):
            return
        loading = self._loading()
        if loading == self._asked:
            return
        self._asked = loading
        if not self.at_once:
            job = Job(stability_of, (loading,), self._mark, self._failed)
            self._job = self._app.top.submit(job)
            self._app.redraw()
            return
        try:
            self._mark(stability_of(loading))
        except RunFailed as failure:
            self._failed(failure)

    def _loading(self) -> Loading:
        pieces, moving = self._shown
        posed = tuple(_posed(piece, moving.get(piece.id)) for piece in pieces)
        is_moving = self.is_shaken or posed != tuple(pieces)
        return Loading(self._config, posed, self.gravity, self.in_plane_xz, is_moving)

    def _forget(self) -> None:
        if self._job:
            self._app.worker.drop(self._job)
        self._job, self._asked, self.problem = None, None, ""
        if self.stability:
            self._mark(None)

    def _failed(self, failure: Exception) -> None:
        self._mark(None)
        self._job, self.problem = None, str(failure)

    def _mark(self, found: Stability | None) -> None:
        if found is not self.stability:
            self._job = None
        self.stability, self.arrows = found, []
        self.node.get_children().detach()
        self._stage.overlay_changed()
        if found is None:
            return
        pieces = found.loading.pieces
        chosen = {index for index, piece in enumerate(pieces) if piece.id in self._chosen}
        for index in set(found.giving_way) - chosen:
            put_outline(self.node, pieces[index], WEAKEST)
        self._put_arrows(found, chosen)

    def _put_arrows(self, found: Stability, chosen: set[int]) -> None:
        bodies, settings = found.loading.bodies, found.loading.settings
        pushes = measuring.contact_arrows(found.forces, settings, chosen)
        level = measuring.contact_arrows(found.level_forces, settings, chosen)
        longest_mm, weights = measuring.longest_arrow_mm(bodies), []
        if chosen:
            weight = measuring.weight_of([bodies[index] for index in chosen], settings)
            force_n = as_vector(np.multiply(found.loading.gravity, weight.weight_n))
            weights = [ForceArrow(weight.centre_mm, force_n, None)]
            self._put_plumb_line(weights[0], longest_mm)
        largest_n = max((arrow.size_n for arrow in level + weights or pushes), default=1)
        self.mm_per_n = longest_mm / largest_n
        pushes = [arrow for arrow in pushes if arrow.size_n > largest_n * _SHORTEST_SHARE]
        self.arrows = weights + sorted(pushes, key=lambda arrow: -arrow.size_n)
        for name, arrows, colour in (("pushes", pushes, PUSH), ("weights", weights, WEIGHT)):
            if arrows:
                starts, forces_n = np.array([arrow[:2] for arrow in arrows]).transpose(1, 0, 2)
                radius_mm = longest_mm * _SHAFT_SHARE
                mesh = shape_meshes.arrows(starts, forces_n * self.mm_per_n, radius_mm)
                node = put(self.node, mesh, Finish(colour, Material.GHOST, glow=_X_RAY))
                node.set_name(name)
                node.set_bin("fixed", arrows is weights)

    def _put_centre(self, weight: ForceArrow, longest_mm: float) -> None:
        """From the centre of mass to the table."""
        centre, radius_mm = np.array(weight.point), longest_mm * _SHAFT_SHARE
        if weight.force_n[2] < 0 < centre[2]:
            drop = np.multiply(weight.force_n, centre[2] / -weight.force_n[2])
            line = shape_meshes.rods([(centre, centre + drop)], radius_mm / 3)
            put(self.node, line, Finish(theme.faded(theme.TEXT, 0.8), Material.FLAT, glow=_X_RAY))


def _posed(piece: Piece, placement: Placement | None) -> Piece:
    if placement is None or math.dist(sum(placement, ()), piece.at_mm + piece.quat) < 1e-6:
        return piece
    return replace(piece, at_mm=placement.at_mm, quat=placement.quat, holding_force=())
