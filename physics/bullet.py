"""pybullet, imported on first use and without its banner."""

import functools
from typing import Any

from physics.native_output import silenced_stderr


@functools.cache
def load_pybullet() -> Any:
    with silenced_stderr():
        import pybullet

    return pybullet
