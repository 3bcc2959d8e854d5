"""The figures that the caller chooses: friction, tolerances, and what counts as rest."""

from dataclasses import dataclass, field

from physics.body import Material

GRAVITY_MM_S2 = 9810.0


@dataclass(frozen=True, slots=True)
class Friction:
    wood: float = 0.5  # Wood on wood.
    plastic: float = 0.4  # Plastic on any piece.
    table: float = 0.6  # Any piece on the table.

    def between(self, first: Material, second: Material) -> float:
        return self.wood if first is second is Material.WOOD else self.plastic


@dataclass(frozen=True, slots=True)
class Settings:
    friction: Friction = field(default_factory=Friction)
    # Bodies nearer than this touch, and bodies that overlap by less only touch.
    touch_mm: float = 0.2
    # A body within this angle of lying on a face is level.
    level_deg: float = 2.0
    # All is at rest once nothing has been faster than this for `rest_s`.
    rest_speed_mm_s: float = 1.0
    rest_s: float = 0.5
    # A fall is cut off after this much table time.
    longest_fall_s: float = 10.0
    # Skips the statics, so that pybullet decides alone.
    bullet_only: bool = False
