"""The arrow on the mat that shows which way the table will be tilted or bumped."""

import functools

from game.desktop.common import theme
from game.desktop.render import meshes
from game.desktop.render.materials import Finish, Material, put
from game.desktop.render.stage import Stage

# Just outside the ring that is stitched on the mat.
_START_MM, _NECK_MM, _TIP_MM = 160, 184, 208


class DirectionMark:
    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        self._node = put(
            stage.overlay, _arrow(), Finish(theme.faded(theme.GOLD, 0.8), Material.FLAT)
        )
        self._shown: object = ()

    def show(self, heading_deg: float | None, scale: float) -> None:
        if self._shown == (heading_deg, scale):
            return
        self._shown = heading_deg, scale
        if heading_deg is None:
            self._node.hide()
        else:
            self._node.show()
            self._node.set_hpr_scale((heading_deg, 0, 0), (scale, scale, scale))
        self._stage.overlay_changed()


@functools.cache
def _arrow() -> meshes.Mesh:
    shaft = meshes.quad(_NECK_MM - _START_MM, 12).moved((_START_MM + _NECK_MM) / 2)
    head = meshes.polygon([(_NECK_MM, -18, 0), (_TIP_MM, 0, 0), (_NECK_MM, 18, 0)], (0, 0, 1))
    return meshes.merged([shaft, head]).moved(z=0.5)
