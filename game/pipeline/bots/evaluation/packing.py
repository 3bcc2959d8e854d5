"""Packs numbers into bytes, which join into an array several times quicker than numbers do."""

import functools
import struct
from collections.abc import Callable


@functools.cache
def doubles_packer(count: int) -> Callable[..., bytes]:
    return struct.Struct(f"{count}d").pack


@functools.cache
def singles_packer(count: int) -> Callable[..., bytes]:
    return struct.Struct(f"{count}f").pack


def doubles(*values: float) -> bytes:
    """As `np.float64`."""
    return doubles_packer(len(values))(*values)


def singles(*values: float) -> bytes:
    """As `np.float32`."""
    return singles_packer(len(values))(*values)
