"""The boards and the pieces as nodes of a stage."""

import functools
import pickle
from collections.abc import Iterable

import numpy as np
from panda3d.core import NodePath, Texture

from game.desktop.common.rect import Rect
from game.desktop.pipeline.art import board_prints
from game.desktop.pipeline.art import layout as floor
from game.desktop.pipeline.scene.arrangement import (
    CARD_HEIGHT,
    NETWORK_ZONE,
    CardFace,
    ShownPiece,
    ShownPose,
    SolidModel,
)
from game.desktop.pipeline.scene.network_fit import NetworkFit
from game.desktop.render import meshes
from game.desktop.render.canvas import Canvas
from game.desktop.render.materials import SHADOW_MASK, Finish, Material, put
from game.desktop.render.meshes import Mesh
from game.desktop.render.stage import Lighting, Stage
from game.desktop.render.table_surface import put_table
from game.desktop.render.textures import make_texture
from game.pipeline.config import PipelineConfig
from game.pipeline.state import PipelineState

LIGHTING = Lighting(
    towards_sun=(-0.5, -0.12, 0.86),
    sun=0.78,
    sky=0.53,
    fill=0.12,
    vignette=0.12,
    centre=(floor.WHOLE.centre[0], -floor.WHOLE.centre[1], 0),
    reach=1750,
    softness=0.09,
    occlusion_radius=12,
    pool_radius=4000,
    outside_pool=0.7,
)
PIECE_FINISH = Finish(gloss=0.8, metal=0.12, glow=0.02)
_BOARD_HEIGHT = 9
_GROUND_HEIGHT = 0.3


def set_pose(node: NodePath, pose: ShownPose) -> None:
    """The stage's y grows north."""
    size = max(pose.size, 1e-3)
    node.set_pos_hpr_scale(pose.x, -pose.y, pose.z, pose.heading_deg, 0, 0, size, size, size)


class BoardNodes:
    def __init__(self, config: PipelineConfig, state: PipelineState, print_scale: float) -> None:
        self.stage = Stage(LIGHTING)
        self._print_scale = print_scale
        root = self.stage.root
        put_table(root, -_BOARD_HEIGHT)
        for rect, texture in _board_prints(pickle.dumps(config), state, print_scale).items():
            _put_board(root, rect, texture)
        # In cells of the network's grid: for the pieces, and for what lights them.
        self.grid = root.attach_new_node("network")
        self.grid_overlay = self.stage.overlay.attach_new_node("network")
        self.moving = root.attach_new_node("moving")
        self.fit: NetworkFit | None = None
        self._ground: NodePath = NodePath("ground")
        self._groups: dict[tuple[ShownPiece, ...], NodePath] = {}
        # What the last change took away, since Undo and a replay often come straight back.
        self._stashed: dict[tuple[ShownPiece, ...], NodePath] = {}

    def set_fit(self, fit: NetworkFit) -> None:
        if fit == self.fit:
            return
        self.fit = fit
        for node in (self.grid, self.grid_overlay):
            set_pose(node, ShownPose(*fit.on_table(0, 0), _GROUND_HEIGHT, fit.side))
        self._ground.remove_node()
        finish = Finish(material=Material.FELT, texture=_grid_texture())
        self._ground = put(self.stage.root, _ground_mesh(fit), finish)
        self._ground.set_bin("opaque", 0)
        self.stage.changed()

    def stand(self, pieces: Iterable[ShownPiece]) -> None:
        """Shows just these pieces at rest. Only the zones that differ are built again."""
        zones: dict[object, list[ShownPiece]] = {}
        for piece in pieces:
            zones.setdefault(piece if isinstance(piece.model, CardFace) else piece.zone, []).append(
                piece
            )
        wanted = set(map(tuple, zones.values()))
        if wanted == self._groups.keys():
            return
        self.stage.changed()
        for group in wanted - self._groups.keys():
            if node := self._stashed.pop(group, None):
                node.unstash()
            self._groups[group] = node or self._put_group(group)
        for node in self._stashed.values():
            node.remove_node()
        self._stashed = {group: self._groups.pop(group) for group in self._groups.keys() - wanted}
        for node in self._stashed.values():
            node.stash()

    def clear_moving(self) -> None:
        if self.moving.get_num_children():
            self.moving.get_children().detach()
            self.stage.changed()

    def put_model(self, parent: NodePath, model: SolidModel | CardFace) -> NodePath:
        if isinstance(model, SolidModel):
            return put(parent, model.make(*model.arguments), PIECE_FINISH)
        finish = Finish(material=Material.FELT, texture=_face_texture(model, self._print_scale))
        card = put(parent, _card_mesh(model.width, model.height), finish)
        card.show(SHADOW_MASK)
        card.set_bin("opaque", 0)
        return card

    def _put_group(self, group: tuple[ShownPiece, ...]) -> NodePath:
        first = group[0]
        if isinstance(first.model, CardFace):
            card = self.put_model(self.stage.root, first.model)
            set_pose(card, first.pose)
            return card
        solids = [_posed(p.model, p.pose) for p in group if isinstance(p.model, SolidModel)]
        parent = self.grid if first.zone == NETWORK_ZONE else self.stage.root
        return put(parent, meshes.merged(solids), PIECE_FINISH)


def _posed(solid: SolidModel, pose: ShownPose) -> Mesh:
    mesh = solid.make(*solid.arguments).turned(pose.heading_deg)
    return mesh.scaled(pose.size).moved(pose.x, -pose.y, pose.z)


@functools.lru_cache(maxsize=1)
def _board_prints(packed_config: bytes, state: PipelineState, scale: float) -> dict[Rect, Texture]:
    """Kept for the next game or replay. A configuration is a key only when pickled."""
    config, prints = pickle.loads(packed_config), {}
    for rect, (paint, sharpness) in board_prints.PRINTS.items():
        printer = board_prints.Printer(config, state, rect, scale * sharpness)
        paint(printer)
        prints[rect] = make_texture(printer.canvas.image)
    return prints


def _put_board(root: NodePath, rect: Rect, texture: Texture) -> None:
    slab = meshes.slab(rect.width, rect.height, _BOARD_HEIGHT, 15, 2)
    board = put(root, slab, Finish(material=Material.FELT, texture=texture))
    board.set_pos(rect.centre[0], -rect.centre[1], -_BOARD_HEIGHT)
    board.show(SHADOW_MASK)


@functools.lru_cache(maxsize=64)
def _card_mesh(width: float, height: float) -> Mesh:
    radius = min(5, width / 4, height / 4)
    return meshes.slab(width, height, CARD_HEIGHT, radius, radius / 6).scaled(1 / width)


@functools.lru_cache(maxsize=100)
def _face_texture(face: CardFace, scale: float) -> Texture:
    canvas = Canvas(face.width, face.height, scale)
    face.paint(canvas, *face.arguments)
    return make_texture(canvas.image)


@functools.cache
def _grid_texture() -> Texture:
    canvas = Canvas(64, 64, 1, "#c8ccae")
    canvas.box(Rect(-0.5, -0.5, 64.5, 64.5), "#adb395", line_width=1.4)
    return make_texture(canvas.image, repeat=True)


def _ground_mesh(fit: NetworkFit) -> Mesh:
    area = floor.NETWORK
    corners = [
        (area.x, area.y),
        (area.right, area.y),
        (area.right, area.bottom),
        (area.x, area.bottom),
    ]
    flat = meshes.polygon([(x, -y, _GROUND_HEIGHT) for x, y in corners], (0, 0, 1))
    cells = np.array([fit.on_grid(*corner) for corner in corners]) + 0.5
    return Mesh.of(flat.points, flat.normals, flat.triangles, cells)
