"""Turns the pointer and the keys into the sandbox's actions."""

from dataclasses import replace
from enum import Enum

from game.blocks.bodies import body_of
from game.blocks.pieces import Kind, Piece
from game.blocks.placement import Ghost, HeldShape, Place, flush_piece
from game.blocks.stack import stack_of
from game.core.errors import Refused
from game.desktop.blocks.aiming import Aim
from game.desktop.common.camera import Camera
from game.desktop.sandbox.mat_placement import MatPlacement
from game.sandbox.actions import Put
from game.sandbox.events import SandboxState
from game.sandbox.rules import SandboxRules
from physics import Hit, pick
from physics.vectors import as_vector


class Tool(Enum):
    WIDE = "Wide"
    SMALL = "Small"
    UPRIGHT = "Upright"
    WHITE = "White"
    YELLOW = "Yellow"
    BASE = "Base"
    PULL = "Pull out"

    @property
    def shape(self) -> HeldShape:
        """A base piece is aimed like a large brick on its wide side."""
        return HeldShape.__members__.get(self.name, HeldShape.WIDE)


class FreeAim(Aim):
    """A ghost that may lie on anything, the table included. It works in the site's coordinates."""

    def __init__(
        self,
        rules: SandboxRules,
        state: SandboxState,
        site: MatPlacement,
        tool: Tool,
        is_fixed: bool,
        heading_deg: float,
    ) -> None:
        self._rules, self._state, self._site = rules, state, site
        self._kind = Kind.BASE if tool is Tool.BASE else tool.shape.kind
        self._is_fixed = is_fixed
        config, pieces = rules.config, site.local_pieces(state.pieces)
        if tool is Tool.BASE:
            bricks = config.bricks.model_copy(update={"size_mm": config.base.size_mm})
            config = config.model_copy(update={"bricks": bricks})
        super().__init__(stack_of(config, pieces), self._ghost_at, tool.shape, heading_deg)
        self.place = replace(self.place, height_mm=0)

    def put(self) -> Put | None:
        """The action that sets the ghost down."""
        return Put(self._site.in_world(self.ghost.piece)) if self.ghost else None

    def _ghost_at(self, place: Place) -> Ghost:
        piece = flush_piece(self.structure, place, self._state.next_id)
        piece = replace(piece, kind=self._kind, fixed=self._is_fixed)
        try:
            self._rules.check(self._state, Put(self._site.in_world(piece)))
        except Refused as refusal:
            return Ghost(piece, refusal.with_traceback(None))
        return Ghost(piece, None, self._carriers(piece))

    def _carriers(self, piece: Piece) -> tuple[int, ...]:
        structure, body = self.structure, body_of(replace(piece, fixed=False), self._rules.config)
        near = structure.within(*body.bounds)
        carriers = (index for index in near if structure.carries(structure.bodies[index], body))
        return tuple(structure.pieces[index].id for index in carriers)

    def _face_under(self, camera: Camera, x: float, y: float) -> Hit | None:
        face = super()._face_under(camera, x, y)
        return face or pick([], as_vector(camera.eye), as_vector(camera.ray(x, y)))

    def _levels_mm(self) -> set[float]:
        return {0, *(round(top.centre[2], 2) for top in self.structure.tops)}
