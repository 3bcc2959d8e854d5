"""Bricks, base pieces and tumps as things to see."""

import functools
import math
from collections.abc import Collection, Mapping, Sequence

from panda3d.core import NodePath, Quat

from game.blocks.pieces import Kind, Piece
from game.desktop.blocks.pose_tracks import Placement
from game.desktop.common import theme
from game.desktop.render import meshes
from game.desktop.render.materials import Finish, Material, put, refinish
from physics import Vector

BEECH = ("#efd0a2", "#dca974")
BASE_WOOD = ("#b98250", "#a56b3f")
TUMP_COLOURS = {Kind.WHITE: "#dfdfdd", Kind.YELLOW: "#f5b90f"}
OUT_OF_PLAY = "#e6c03c"
BEVEL_MM = 1.1

_GOLDEN_SHARE = 0.618034


@functools.lru_cache(maxsize=64)
def mesh_of(kind: Kind, size_mm: Vector) -> meshes.Mesh:
    if not kind.is_tump:
        return meshes.box(*size_mm, BEVEL_MM)
    radius_mm = size_mm[2]
    angles = [0.05 + (math.pi / 2 - 0.05) * step / 7 for step in range(8)]
    dome = [(radius_mm * math.cos(angle), radius_mm * math.sin(angle)) for angle in angles]
    tump = meshes.lathe([(0, 0), (radius_mm * 0.97, 0), *dome], sides=20)
    if kind is Kind.WHITE:
        return tump
    # A dark spot on top tells yellow from white without colour.
    spot = meshes.lathe([(radius, height * 1.01) for radius, height in dome[-3:]], sides=20)
    return meshes.merged([tump, spot.coloured("#8a6a48")])


def finish_of(kind: Kind, number: int, is_closed: bool = False) -> Finish:
    """Each number has its own tone and grain."""
    if kind.is_tump:
        return Finish(TUMP_COLOURS[kind], gloss=1, glow=0.04)
    colour = theme.mix(*(BASE_WOOD if kind is Kind.BASE else BEECH), number * _GOLDEN_SHARE % 1)
    if is_closed:
        colour = theme.faded(theme.mix(colour, OUT_OF_PLAY, 0.4), 0.81)
    return Finish(colour, Material.WOOD, gloss=0.35, seed=1.3 + number * 2.417 % 8)


def set_placement(node: NodePath, placement: Placement) -> None:
    x, y, z, w = placement.quat
    node.set_pos_quat(placement.at_mm, Quat(w, x, y, z))


class PieceNodes:
    """Keeps one node for each piece, and touches only those that change."""

    def __init__(self, parent: NodePath) -> None:
        self._parent = parent
        self._nodes: dict[tuple[int, Kind, Vector], NodePath] = {}
        self._looks: dict[tuple[int, Kind, Vector], tuple[Placement, bool]] = {}

    def show(
        self, pieces: Sequence[Piece], moving: Mapping[int, Placement], closed: Collection[int] = ()
    ) -> bool:
        """Tells whether anything changed."""
        looks = {
            (piece.id, piece.kind, piece.size_mm): (
                moving.get(piece.id) or Placement(piece.at_mm, piece.quat),
                piece.id in closed,
            )
            for piece in pieces
        }
        if looks == self._looks:
            return False
        for key in self._looks.keys() - looks.keys():
            self._nodes.pop(key).remove_node()
        for key, (placement, is_closed) in looks.items():
            (number, kind, size_mm), before = key, self._looks.get(key)
            if before is None:
                finish = finish_of(kind, number, is_closed)
                self._nodes[key] = put(self._parent, mesh_of(kind, size_mm), finish)
            elif before[1] != is_closed:
                refinish(self._nodes[key], finish_of(kind, number, is_closed))
            if before is None or before[0] != placement:
                set_placement(self._nodes[key], placement)
        self._looks = looks
        return True
