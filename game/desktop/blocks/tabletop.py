"""The mat, the pieces on it and the camera round them. The sandbox builds on it too."""

import math
from collections.abc import Collection, Mapping, Sequence
from typing import cast

from game.blocks.config import BlocksConfig
from game.blocks.pieces import Piece
from game.core.game import MatchSetup
from game.desktop.blocks.mat import lay_mat, scale_of
from game.desktop.blocks.orbit import Orbit, Viewpoint
from game.desktop.blocks.overlays import GhostMark, StabilityMarks, put_outline
from game.desktop.blocks.piece_meshes import PieceNodes
from game.desktop.blocks.pose_tracks import Placement
from game.desktop.common import theme
from game.desktop.common.camera import Camera
from game.desktop.common.inputs import Input
from game.desktop.frontend.scene import Scene
from game.desktop.render.stage import Lighting, Stage
from game.desktop.window.screen import App


def lighting_for(scale: float) -> Lighting:
    return Lighting(
        centre=(30 * scale, 40 * scale, 90 * scale),
        reach=1150 * scale,
        occlusion_radius=22 * scale,
        pool_radius=520 * scale,
    )


class Tabletop(Scene):
    def __init__(self, app: App, setup: MatchSetup) -> None:
        super().__init__(app, setup)
        self.config = cast(BlocksConfig, setup.config)
        scale = scale_of(self.config)
        self.stage = Stage(lighting_for(scale))
        self.table_surface, self.mat = lay_mat(self.stage.root, scale)
        # All that tilts and moves with the mat.
        self.tray = self.stage.root.attach_new_node("tray")
        self.mat.reparent_to(self.tray)
        self.orbit = Orbit(scale)
        self.ghost = GhostMark(self.stage)
        self.stability = StabilityMarks(self.stage, scale)
        self._pieces = PieceNodes(self.tray)
        self._outlined: Piece | None = None
        self._outline = self.stage.overlay.attach_new_node("outline")

    @property
    def viewpoint(self) -> Viewpoint:
        return self.orbit.viewpoint

    @viewpoint.setter
    def viewpoint(self, viewpoint: Viewpoint) -> None:
        self.orbit.viewpoint = viewpoint

    @property
    def camera(self) -> Camera:
        return self.stage.cameras[0]

    def layout(self) -> None:
        self.orbit.frame = self.app.ui.window
        self.update(math.inf)

    def update(self, elapsed_s: float) -> None:
        self.orbit.glide(math.inf if self.app.settings.reduced_motion else elapsed_s)
        cameras = (self.orbit.camera,)
        # The old camera is kept while it can be, with all that it has worked out.
        if cameras != self.stage.cameras:
            self.stage.cameras = cameras

    def handle(self, event: Input) -> None:
        self.orbit.handle(event)
        self.update(0)

    def outline(self, piece: Piece | None) -> None:
        """Marks the one piece that the player can act on."""
        if piece != self._outlined:
            self._outlined = piece
            self._outline.get_children().detach()
            if piece:
                put_outline(self._outline, piece, theme.GOLD)
            self.stage.overlay_changed()

    def show_pieces(
        self, pieces: Sequence[Piece], moving: Mapping[int, Placement], closed: Collection[int] = ()
    ) -> None:
        if self._pieces.show(pieces, moving, closed):
            self.stage.changed()
