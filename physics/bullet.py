"""pybullet, imported on first use, and used so that it leaves nothing behind in the process.

`contactBreakingThreshold` and `enableFileCaching` are shared by all its worlds, and are never set.
"""

import contextlib
import functools
import threading
from typing import Any, NamedTuple

from physics.native_output import silenced_stderr
from physics.vectors import Array, Vector

# pybullet never lets go of a list of vertices or of its rows, so it is always given the same ones.
_VERTICES: list[list[float]] = []
_ROWS: list[list[float]] = []
_VERTICES_IN_USE = threading.Lock()
_IDLE_CLIENTS: list[int] = []


class ContactPoint(NamedTuple):
    """pybullet's description of one point of contact, in the world's units."""

    flag: int
    first: int  # The ids of the two bodies.
    second: int
    first_link: int
    second_link: int
    on_first: Vector
    on_second: Vector
    normal: Vector  # From the second towards the first.
    gap: float  # Negative where they overlap.
    # The force on the first body: along the normal, and along two directions of friction.
    push: float
    friction: float
    friction_direction: Vector
    other_friction: float
    other_friction_direction: Vector


# For loops that run in every step, where making a `ContactPoint` of each tuple is too slow.
FIRST, SECOND, GAP, PUSH = map(ContactPoint._fields.index, ("first", "second", "gap", "push"))


@functools.cache
def load_pybullet() -> Any:
    with silenced_stderr():
        import pybullet

    return pybullet


def borrow_client() -> int:
    """An empty world. Connecting takes longer than a small fall, so worlds are used again.

    It is never client 0, to which all calls go that name no client.
    """
    bullet = load_pybullet()
    with contextlib.suppress(IndexError):
        while not bullet.isConnected(client := _IDLE_CLIENTS.pop()):
            pass
        return client
    made: int = bullet.connect(bullet.DIRECT)
    if made == 0:
        made = bullet.connect(bullet.DIRECT)
        bullet.disconnect(0)
    return made


def return_client(client: int) -> None:
    """Empties a world, and keeps it for the next fall."""
    load_pybullet().resetSimulation(physicsClientId=client)
    _IDLE_CLIENTS.append(client)


def mesh_shape(client: int, corners: Array) -> int:
    """The collision shape of the corners' convex hull."""
    bullet = load_pybullet()
    with _VERTICES_IN_USE:
        _ROWS.extend([] for _ in range(len(corners) - len(_ROWS)))
        _VERTICES[:] = _ROWS[: len(corners)]
        for row, corner in zip(_VERTICES, corners.tolist(), strict=True):
            row[:] = corner
        shape: int = bullet.createCollisionShape(
            bullet.GEOM_MESH, vertices=_VERTICES, physicsClientId=client
        )
    return shape
