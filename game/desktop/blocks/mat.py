"""The felt mat on which blocks are built."""

import functools
import math

import numpy as np
from panda3d.core import NodePath, Texture
from PIL import Image, ImageChops

from game.blocks.config import BlocksConfig
from game.desktop.common import theme
from game.desktop.common.rect import Rect
from game.desktop.render import meshes
from game.desktop.render.canvas import XY, Canvas, arc
from game.desktop.render.materials import Finish, Material, put
from game.desktop.render.table_surface import put_table
from game.desktop.render.textures import make_texture

# The sizes for which the table is laid out.
USUAL_BRICK_MM, USUAL_BASE_MM = 75, 120


def scale_of(config: BlocksConfig) -> float:
    brick, base = config.bricks.size_mm[0], max(config.base.size_mm)
    return max(brick / USUAL_BRICK_MM, base / USUAL_BASE_MM)


FELT = "#24525c"
STITCH = "#d9c08c"
# The mat lies off centre, so that it takes the box and the hands too.
_MAT = Rect(-350, -230, 770, 650)
# Physics has one level plane, so the mat is thin: a piece beside it must not be seen to hover.
_MAT_RADIUS_MM, _MAT_MM = 34, 0.8
_RING_MM = 150


def lay_mat(parent: NodePath, scale: float) -> tuple[NodePath, NodePath]:
    """Gives the table and the mat."""
    table = put_table(parent, top_mm=-_MAT_MM * scale, heading_deg=-4)
    mesh = meshes.slab(_MAT.width, _MAT.height, _MAT_MM, _MAT_RADIUS_MM, _MAT_MM)
    mesh = mesh.moved(*_MAT.centre, -_MAT_MM).scaled(scale)
    return table, put(parent, mesh, Finish(material=Material.FELT, texture=_felt()))


@functools.cache
def _felt() -> Texture:
    canvas = Canvas(_MAT.width, _MAT.height, 2, FELT)
    for start, end in _stitches(Rect(0, 0, _MAT.width, _MAT.height).inset(8), _MAT_RADIUS_MM - 8):
        canvas.line([start, end], STITCH, 1.1)
    x, y = -_MAT.x, _MAT.bottom
    canvas.dot(x, y, _RING_MM, "#ffffff09")
    canvas.dot(x, y, _RING_MM, theme.faded(STITCH, 0.45), line_width=1)
    canvas.dot(x, y, _RING_MM + 6, theme.faded(STITCH, 0.22), line_width=0.7)
    for tick in range(48):
        inner_mm = _RING_MM - (3 if tick % 6 else 8)
        ends = [arc(x, y, radius, tick * 7.5, tick * 7.5)[0] for radius in (inner_mm, _RING_MM)]
        canvas.line(ends, theme.faded(STITCH, 0.4), 0.8)
    nap = np.random.default_rng(3).integers(226, 256, canvas.image.size[::-1], np.uint8)
    return make_texture(ImageChops.multiply(canvas.image, Image.fromarray(nap).convert("RGBA")))


def _stitches(seam: Rect, radius: float) -> list[tuple[XY, XY]]:
    core = seam.inset(radius)
    corners = [
        (core.right, core.bottom),
        (core.x, core.bottom),
        (core.x, core.y),
        (core.right, core.y),
    ]
    path = [
        p for turn, at in enumerate(corners) for p in arc(*at, radius, 90 * turn, 90 * turn + 90)
    ]
    xs, ys = np.array([*path, path[0]]).T
    along = np.concatenate([[0], np.hypot(np.diff(xs), np.diff(ys)).cumsum()])

    def point(distance: float) -> XY:
        return float(np.interp(distance, along, xs)), float(np.interp(distance, along, ys))

    return [(point(start), point(start + 4)) for start in range(0, math.floor(along[-1]) - 4, 7)]
