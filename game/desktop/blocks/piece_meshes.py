"""Pieces as things to see. A piece's shape gives its mesh, and its kind or colour the finish."""

import functools
import zlib
from collections.abc import Collection, Mapping, Sequence

from panda3d.core import NodePath, Quat

from game.blocks.pieces import Kind, Piece
from game.desktop.blocks.pose_tracks import Placement
from game.desktop.blocks.screws import screws_of
from game.desktop.blocks.shape_meshes import detail_of, dome_profile, solid_mesh
from game.desktop.common import theme
from game.desktop.render import meshes
from game.desktop.render.materials import Finish, Material, put, refinish
from physics import Solid

BEECH = ("#efd0a2", "#dca974")
BASE_WOOD = ("#b98250", "#a56b3f")
TUMP_COLOURS = {Kind.WHITE: "#dfdfdd", Kind.YELLOW: "#f5b90f"}
OUT_OF_PLAY = "#e6c03c"
SLATE = "#66748a"
# Parts of a group overlap, and two grains in one plane would flicker. So each group is painted.
GROUP_PAINTS = ("#c9705a", "#7fa9c9", "#9dbb7c", "#d9b05f", "#a98bc0", "#6fb8ad")

_GOLDEN_SHARE = 0.618034


def put_piece(parent: NodePath, piece: Piece, is_closed: bool = False) -> NodePath:
    fixed_paint = (piece.color or SLATE) if piece.fixed else None
    mesh = _marked_mesh(piece.shape, piece.kind is Kind.YELLOW, fixed_paint)
    node = put(parent, mesh, _finish(piece, is_closed))
    node.set_scale(detail_of(piece.shape))
    set_placement(node, Placement(piece.at_mm, piece.quat))
    return node


def set_placement(node: NodePath, placement: Placement) -> None:
    x, y, z, w = placement.quat
    turn = Quat(w, x, y, z)
    turn.normalize()
    node.set_pos_quat(placement.at_mm, turn)


@functools.lru_cache(maxsize=256)
def _marked_mesh(shape: Solid, has_spot: bool, fixed_paint: str | None) -> meshes.Mesh:
    """At about a brick's size, because the shader lays the grain on in the mesh's own units."""
    parts = [solid_mesh(shape)]
    if fixed_paint:
        parts = [parts[0].coloured(fixed_paint), *screws_of(shape)]
    elif has_spot:
        # A dark spot on top tells a yellow tump from a white one without colour.
        cap = [(radius, height * 1.01) for radius, height in dome_profile(shape.reach_mm)[-3:]]
        parts.append(meshes.lathe(cap, sides=20).coloured("#8a6a48"))
    return meshes.merged(parts).scaled(1 / detail_of(shape))


def _finish(piece: Piece, is_closed: bool) -> Finish:
    if piece.fixed:
        return Finish(gloss=0.45)
    if piece.color:
        return Finish(piece.color)
    if piece.group:
        digits = "".join(filter(str.isdecimal, piece.group))[-3:]
        number = int(digits) if digits else zlib.crc32(piece.group.encode())
        return Finish(GROUP_PAINTS[number % len(GROUP_PAINTS)])
    if piece.kind in TUMP_COLOURS:
        return Finish(TUMP_COLOURS[piece.kind], gloss=1, glow=0.04)
    # Each number has its own tone and grain.
    tones = BASE_WOOD if piece.kind is Kind.BASE else BEECH
    colour = theme.mix(*tones, piece.id * _GOLDEN_SHARE % 1)
    if is_closed:
        colour = theme.faded(theme.mix(colour, OUT_OF_PLAY, 0.4), 0.81)
    return Finish(colour, Material.WOOD, gloss=0.35, seed=1.3 + piece.id * 2.417 % 8)


def _make_up(piece: Piece) -> tuple[object, ...]:
    return piece.kind, piece.size_mm, piece.vertices_mm, piece.fixed, piece.color, piece.group


class PieceNodes:
    """Keeps one node for each piece, and touches only those that change."""

    def __init__(self, parent: NodePath) -> None:
        self._parent = parent
        self._nodes: dict[int, NodePath] = {}
        self._shown: dict[int, tuple[tuple[object, ...], Placement, bool]] = {}

    def show(
        self, pieces: Sequence[Piece], moving: Mapping[int, Placement], closed: Collection[int] = ()
    ) -> bool:
        """Tells whether anything changed."""
        shown = {
            piece.id: (
                _make_up(piece),
                moving.get(piece.id) or Placement(piece.at_mm, piece.quat),
                piece.id in closed,
            )
            for piece in pieces
        }
        if shown == self._shown:
            return False
        for number, (make_up, _, _) in self._shown.items():
            if number not in shown or shown[number][0] != make_up:
                self._nodes.pop(number).remove_node()
        for piece in pieces:
            _, placement, is_closed = shown[piece.id]
            before = self._shown[piece.id] if piece.id in self._nodes else None
            if before is None:
                self._nodes[piece.id] = put_piece(self._parent, piece, is_closed)
            elif before[2] != is_closed:
                refinish(self._nodes[piece.id], _finish(piece, is_closed))
            if before is None or before[1] != placement:
                set_placement(self._nodes[piece.id], placement)
        self._shown = shown
        return True
