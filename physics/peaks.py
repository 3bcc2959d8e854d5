"""The furthest that each body leans, drops and slides during a fall."""

from collections.abc import Callable, Sequence

import numpy as np

from physics.body import Body
from physics.shapes import Cylinder, Sphere
from physics.vectors import UP, Array, Vector


class Peaks:
    """Follows poses that have a row for each body: its centre of mass, then its quaternion.

    A body's lean is the angle between the vertical and the line through it that began vertical,
    so spin about the vertical adds nothing. Nor does rolling: a cylinder leans by as much as its
    axis rises or dips, and a ball never leans. The pieces of a group cannot roll.
    """

    def __init__(self, bodies: Sequence[Body], start: Array) -> None:
        self._start = start
        self._can_lean = np.array([not _rolls(body, Sphere) for body in bodies])
        self._lines = np.array([_followed_line(body) for body in bodies])
        self._start_rad = self._angles_from_vertical(start)
        self._tilt_rad, self._drop_mm, self._slide_mm = np.zeros((3, len(bodies)))

    @property
    def tilt_deg(self) -> tuple[float, ...]:
        return tuple(np.degrees(self._tilt_rad * self._can_lean).tolist())

    @property
    def drop_mm(self) -> tuple[float, ...]:
        return tuple(self._drop_mm.tolist())

    @property
    def slide_mm(self) -> tuple[float, ...]:
        return tuple(self._slide_mm.tolist())

    def note(self, passed: Array) -> None:
        """Raises the peaks by a run of poses, one for each tick."""
        shifts_mm = passed[..., :3] - self._start[:, :3]
        tilts_rad = np.abs(self._angles_from_vertical(passed) - self._start_rad)
        slides_mm = np.hypot(shifts_mm[..., 0], shifts_mm[..., 1])
        self._tilt_rad = np.maximum(self._tilt_rad, tilts_rad.max(axis=0))
        self._drop_mm = np.maximum(self._drop_mm, -shifts_mm[..., 2].min(axis=0))
        self._slide_mm = np.maximum(self._slide_mm, slides_mm.max(axis=0))

    def _angles_from_vertical(self, poses: Array) -> Array:
        x, y, z, w = (poses[..., column] for column in range(3, 7))
        line_x, line_y, line_z = self._lines.T
        # The last row of the rotation matrix gives the height of the turned line.
        height = line_z + 2 * (
            (x * z - y * w) * line_x + (y * z + x * w) * line_y - (x * x + y * y) * line_z
        )
        angles: Array = np.arccos(np.maximum(np.minimum(height, 1.0), -1.0))
        return angles


# Says from the peaks so far whether enough of a fall has been seen.
Enough = Callable[[Peaks], bool]


def _followed_line(body: Body) -> Vector:
    """In the body's own axes: a cylinder's axis, or else the line that points up at the start."""
    return UP if _rolls(body, Cylinder) else body.rows[2]


def _rolls(body: Body, shape: type) -> bool:
    return isinstance(body.shape, shape) and body.group is None
