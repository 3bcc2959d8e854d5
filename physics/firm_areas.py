"""Where each body bears any weight from above, with no help from any other weight.

The table is firm all over. The firm part of a joint is that which lies in the firm area of its
lower body, and a body's firm area is the outline round the firm parts of its supports. So a load
within it can be shared among those, and so on down to the table.
"""

from collections.abc import Iterable, Mapping

from physics.body import TABLE, Body
from physics.load_paths import Order, Support, as_support
from physics.outlines import Outline, Point, convex_order, overlap

# A corner that stands out by less than this share of the body's radius is cut off. Otherwise
# placement errors add corners with every course.
_SLIGHT = 2e-3


class FirmAreas:
    def __init__(self, order: Order, bodies: Mapping[int, Body]) -> None:
        """`bodies` has a piece of each member, to set the scale."""
        self.areas: dict[int, Outline] = {}  # Empty where there is none.
        self.supports: dict[int, list[Support]] = {}  # Cut down to their firm parts.
        for member, supports in reversed(order):
            slight_mm = _SLIGHT * bodies[member].radius_mm
            parts = [part for each in supports if (part := self._firm_part(each, slight_mm))]
            corners = [(x, y) for part in parts for x, y, _ in part.joint.points]
            self.supports[member], self.areas[member] = parts, _outline_round(corners, slight_mm)

    def _firm_part(self, support: Support, slight_mm: float) -> Support | None:
        if support.lower == TABLE:
            return support
        # About the joint's middle, since cutting loses digits far from the origin.
        x, y, z = support.middle
        whole = _outline_round((u - x, v - y) for u, v, _ in support.joint.points)
        area = [(u - x, v - y) for u, v in self.areas[support.lower]]
        if not area or not (part := _outline_round(overlap(whole, area), slight_mm)):
            return None
        points = tuple([(x + u, y + v, z) for u, v in part])
        return as_support(support.joint._replace(points=points))[0]


def _outline_round(points: Iterable[Point], slight_mm: float = 0.0) -> Outline:
    """The convex outline of some points. Empty if it has no width."""
    points = list(points)
    corners = convex_order(points, slight_mm) if points else []
    return [points[index] for index in corners] if len(corners) > 2 else []
