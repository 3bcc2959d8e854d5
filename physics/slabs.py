from physics.level_boxes import LevelBox as Slab
from physics.level_boxes import Outline, side_gaps

__all__ = ["Outline", "Slab", "side_gaps"]
