"""What lies on the table without being part of the structure: the mat, the box, the hands."""

import math
from collections.abc import Sequence

from panda3d.core import NodePath

from game.blocks.config import BlocksConfig
from game.blocks.pieces import Kind, Piece, tump_size_mm
from game.core.words import initials
from game.desktop.blocks.mat import FELT
from game.desktop.blocks.piece_meshes import put_piece
from game.desktop.blocks.pose_tracks import Placement
from game.desktop.common import theme
from game.desktop.render import meshes
from game.desktop.render.canvas import Canvas
from game.desktop.render.materials import Finish, Material, put
from game.desktop.render.textures import make_texture
from game.desktop.tummple.places import (
    COASTER_MM,
    MOST_BRICKS_IN_A_PILE,
    TRAY_FLOOR_MM,
    WALL_MM,
    Places,
)
from game.tummple.state import Supply
from physics import Vector

BOX_WOOD = "#8d5c3a"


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
            piece = Piece(index, self._kind, self._size_mm, *self._places[index])
            self._nodes.append(put_piece(self._parent, piece))
        return count != before


class Supplies:
    """The box as it empties, and each player's pile of fallen bricks."""

    def __init__(self, parent: NodePath, config: BlocksConfig, names: Sequence[str]) -> None:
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
            slots = [places.in_hand(seat, index) for index in range(MOST_BRICKS_IN_A_PILE)]
            self._hands.append(_Pile(parent, Kind.BRICK, brick_mm, slots))

    def show(self, box: Supply, hands: Sequence[int]) -> bool:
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
        x - math.copysign(side / 2 + across / 3, x), y - side / 3
    )
    put(parent, tab, Finish(colour, Material.PRINT, texture=make_texture(canvas.image)))
