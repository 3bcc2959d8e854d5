"""The game's pieces and settings, as physics knows them."""

import functools

from game.blocks.config import BlocksConfig
from game.blocks.pieces import Kind, Piece
from physics import Body, Box, Dome, MaterialFriction, PhysicsSettings, Substance, mass_of

# A body works out its geometry once, so a piece that has not moved should keep its body.
_CACHED_BODIES = 1024


def physics_settings(config: BlocksConfig) -> PhysicsSettings:
    friction, physics = config.friction, config.physics
    return PhysicsSettings(
        friction=MaterialFriction(friction.wood_on_wood, friction.plastic_on_wood, friction.table),
        touch_mm=physics.touch_mm,
        level_deg=config.placing.level_deg,
        rest_speed_mm_s=physics.rest_speed_mm_s,
        rest_s=physics.rest_s,
        longest_fall_s=physics.longest_fall_s,
        bullet_only=physics.engine == "bullet",
    )


def body_of(piece: Piece, config: BlocksConfig) -> Body:
    if piece.kind.is_tump:
        return _body(piece, config.tumps.density_kg_m3)
    wood = config.base if piece.kind is Kind.BASE else config.bricks
    return _body(piece, wood.density_kg_m3)


@functools.lru_cache(maxsize=_CACHED_BODIES)
def _body(piece: Piece, density_kg_m3: float) -> Body:
    shape = Dome(piece.size_mm[2]) if piece.kind.is_tump else Box(piece.size_mm)
    material = Substance.PLASTIC if piece.kind.is_tump else Substance.WOOD
    mass_g = mass_of(shape, density_kg_m3)
    return Body(shape, piece.at_mm, piece.quat, mass_g, material, piece.fixed, piece.holding_force)
