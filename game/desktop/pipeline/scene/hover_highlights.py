"""What follows the pointer over a network: lit pipelines, and the ghost of a held piece."""

import dataclasses
import functools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from panda3d.core import NodePath

from game.desktop.pipeline.art import palette, tile_art
from game.desktop.pipeline.art.piece_meshes import machine_mesh
from game.desktop.pipeline.scene.arrangement import ShownPose, SolidModel
from game.desktop.pipeline.scene.nodes import BoardNodes, set_pose
from game.desktop.pipes.paths import TILE_HEIGHT
from game.desktop.render import meshes
from game.desktop.render.materials import Finish, Material, put
from game.desktop.render.meshes import Mesh
from game.pipeline.network import Pipeline
from game.pipeline.tiles import Cell, Tile, TilePlace

# Across a halo, in cells from the pipe's axis, and its opacity there.
_HALO_OFFSETS = np.array([-0.3, -0.17, -0.14, 0.14, 0.17, 0.3])
_HALO_OPACITIES = np.array([0, 0.5, 1, 1, 0.5, 0])


class HeldGhost(NamedTuple):
    model: SolidModel
    pose: ShownPose  # In cells of the grid.
    is_legal: bool = True


def tile_ghost(tile: Tile, place: TilePlace, is_legal: bool = True) -> HeldGhost:
    pose = ShownPose(*tile_art.place_centre(place), 0 if is_legal else 0.3, 1, -90 * place.turns)
    return HeldGhost(SolidModel(tile_art.tile_mesh, (tile, True)), pose, is_legal)


def machine_ghost(cell: Cell, is_legal: bool) -> HeldGhost:
    return HeldGhost(
        SolidModel(machine_mesh), ShownPose(*cell, tile_art.PIPE_HEIGHT, 1.04), is_legal
    )


class HoverHighlights:
    def __init__(self, tabletop: BoardNodes) -> None:
        self._stage = tabletop.stage
        self._grids = [player.grid_overlay for player in tabletop.players]
        self._root = NodePath("lights")
        self._shown: object = None

    def show(
        self, seat: int, pipelines: Sequence[Pipeline], ghost: HeldGhost | None = None
    ) -> None:
        if self._shown == (seat, tuple(pipelines), ghost):
            return
        self._shown = seat, tuple(pipelines), ghost
        self._root.reparent_to(self._grids[seat])
        self._root.get_children().detach()
        if ghost:
            self._put_ghost(ghost)
        for pipeline in pipelines:
            # A ghost hides nothing, so a halo would wash its pipes out if it lay on top.
            self._put(_halo(pipeline), palette.OIL_GLOW[pipeline.colour], Material.FLAT, order=3)
        self._stage.overlay_changed()

    def _put_ghost(self, ghost: HeldGhost) -> None:
        tint = "#ffffffe0" if ghost.is_legal else "#ff8a7ab0"
        mesh = ghost.model.make(*ghost.model.arguments)
        set_pose(self._put(mesh, tint, Material.GHOST, order=4), ghost.pose)

    def _put(self, mesh: Mesh, colour: str, material: Material, order: int) -> NodePath:
        node = put(self._root, mesh, Finish(colour, material, glow=material is Material.GHOST))
        node.set_bin("fixed", order)
        return node


@functools.lru_cache(maxsize=64)
def _halo(pipeline: Pipeline) -> Mesh:
    """A soft ribbon under the pipe. The overlay lets it shine faintly through the pipe itself."""
    path = tile_art.pipeline_path(pipeline) * (1, -1)
    along = np.gradient(path, axis=0)
    across = along[:, ::-1] * (1, -1) / np.linalg.norm(along, axis=1, keepdims=True)
    flat = path[:, None] + across[:, None] * _HALO_OFFSETS[:, None]
    points = np.pad(flat, ((0, 0), (0, 0), (0, 1)), constant_values=TILE_HEIGHT + 0.03)
    ribbon = meshes.sheet(points, np.broadcast_to((0, 0, 1), points.shape))
    colours = np.ones((len(ribbon.points), 4))
    colours[:, 3] = np.tile(_HALO_OPACITIES, len(path))
    return dataclasses.replace(ribbon, colours=colours)
