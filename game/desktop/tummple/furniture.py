"""What lies on the table without being part of the structure: the mat, the box, the hands."""

import functools
import math
from collections.abc import Sequence

import numpy as np
from panda3d.core import NodePath, Texture
from PIL import Image, ImageChops

from game.core.words import initials
from game.desktop import theme
from game.desktop.rect import Rect
from game.desktop.render import meshes
from game.desktop.render.canvas import XY, Canvas, arc
from game.desktop.render.materials import Finish, Material, put
from game.desktop.render.textures import make_texture
from game.desktop.render.walnut import put_table
from game.desktop.tummple.places import COASTER_MM, TRAY_FLOOR_MM, WALL_MM, Places
from game.desktop.tummple.reel import Placement
from game.desktop.tummple.woodwork import finish_of, mesh_of, set_placement
from game.tummple.config import Config
from game.tummple.pieces import Kind, tump_size_mm
from game.tummple.state import Box
from physics import Vector

FELT = "#24525c"
STITCH = "#d9c08c"
BOX_WOOD = "#8d5c3a"

# The mat lies off centre, so that it takes the box and the hands too.
_MAT = Rect(-350, -230, 770, 650)
_MAT_RADIUS_MM, _MAT_MM = 34, 3
_RING_MM = 150
_MOST_BRICKS_IN_A_PILE = 60


def lay_mat(parent: NodePath, scale: float) -> tuple[NodePath, NodePath]:
    """Gives the table and the mat."""
    table = put_table(parent, top_mm=-_MAT_MM * scale, heading_deg=-4)
    mesh = meshes.slab(_MAT.width, _MAT.height, _MAT_MM, _MAT_RADIUS_MM, 2)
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


class _Pile:
    """Pieces in fixed places, of which the first so many are there."""

    def __init__(
        self, parent: NodePath, kind: Kind, size_mm: Vector, places: Sequence[Placement]
    ) -> None:
        self._parent, self._kind, self._size_mm, self._places = parent, kind, size_mm, places
        self._nodes: list[NodePath] = []

    def show(self, count: int) -> bool:
        count, before = min(max(count, 0), len(self._places)), len(self._nodes)
        while len(self._nodes) > count:
            self._nodes.pop().remove_node()
        for index in range(before, count):
            node = put(
                self._parent, mesh_of(self._kind, self._size_mm), finish_of(self._kind, index)
            )
            set_placement(node, self._places[index])
            self._nodes.append(node)
        return count != before


class Supplies:
    """The box as it empties, and each player's pile of fallen bricks."""

    def __init__(self, parent: NodePath, config: Config, names: Sequence[str]) -> None:
        places, brick_mm = Places(config), config.bricks.size_mm
        _put_box(parent, places)
        tump_mm = tump_size_mm(config.tumps.radius_mm)
        self._box = {}
        for kind, size_mm in (
            (Kind.BRICK, brick_mm),
            (Kind.WHITE, tump_mm),
            (Kind.YELLOW, tump_mm),
        ):
            slots = [places.in_box(kind, index) for index in range(places.room_in_box(kind))]
            self._box[kind] = _Pile(parent, kind, size_mm, slots)
        self._hands = []
        for seat, name in enumerate(names):
            _put_coaster(parent, places, seat, name)
            slots = [places.in_hand(seat, index) for index in range(_MOST_BRICKS_IN_A_PILE)]
            self._hands.append(_Pile(parent, Kind.BRICK, brick_mm, slots))

    def show(self, box: Box, hands: Sequence[int]) -> bool:
        """Tells whether anything changed."""
        changes = [pile.show(box.count(kind)) for kind, pile in self._box.items()]
        changes += [pile.show(count) for pile, count in zip(self._hands, hands, strict=True)]
        return any(changes)


def _put_box(parent: NodePath, places: Places) -> None:
    left, near = places.box_corner_mm
    width = places.bricks_width_mm + WALL_MM + places.tumps_width_mm
    depth, height = places.box_depth_mm, places.box_height_mm
    middle_x, middle_y, half_wall = left + width / 2, near + depth / 2, WALL_MM / 2
    boards: list[tuple[Vector, float, float, float]]
    boards = [((width, depth, TRAY_FLOOR_MM), middle_x, middle_y, 0)]
    for y in (near - half_wall, near + depth + half_wall):
        boards.append(((width + 2 * WALL_MM, WALL_MM, height), middle_x, y, 0))
    for x in (-half_wall, places.tumps_width_mm + half_wall, width + half_wall):
        boards.append(((depth, WALL_MM, height), left + x, middle_y, 90))
    for number, (size_mm, x, y, heading_deg) in enumerate(boards):
        finish = Finish(BOX_WOOD, Material.WOOD, seed=2 + 1.3 * number)
        board = put(parent, meshes.box(*size_mm, 1), finish)
        board.set_pos_hpr((x, y, size_mm[2] / 2), (heading_deg, 0, 0))
    lining = meshes.slab(places.tumps_width_mm, depth, places.tump_floor_mm, 1, 0.5)
    lining = lining.moved(left + places.tumps_width_mm / 2, middle_y)
    put(parent, lining, Finish("#1f454e", gloss=0))


def _put_coaster(parent: NodePath, places: Places, seat: int, name: str) -> None:
    """The player's colour, with their initial on a tab that the pile leaves clear."""
    side, colour = places.coaster_side_mm, theme.PLAYER_COLOURS[seat]
    x, y = places.coaster_mm(seat)
    cloth = theme.mix(colour, FELT, 0.62)
    put(
        parent,
        meshes.slab(side, side, COASTER_MM, side / 9, 0.7).moved(x, y),
        Finish(cloth, gloss=0),
    )
    canvas = Canvas(64, 64, 2, colour)
    canvas.text(32, 32, initials(name), 36, theme.INK, 750, "centre")
    across = 32 * places.scale
    tab = meshes.slab(across, across, 3 * COASTER_MM, across / 2.01).moved(
        x + side / 2 + across / 3, y - side / 3
    )
    put(parent, tab, Finish(colour, Material.PRINT, texture=make_texture(canvas.image)))
